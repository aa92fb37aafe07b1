//! Folds the tuples of a rule into findings, and attaches their evidence.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::chain::Chain;
use super::places::{Locator, Spot};
use super::{Alone, Analysis, Finding, Place, Related, RelatedKind, Rule, Severity, fingerprint};
use crate::datalog::compiler::program::{self, Relation, Role};

/// The findings of the chosen rules, in the order of the source.
pub fn collect(analysis: &Analysis<'_>) -> Vec<Finding> {
    let (locator, mut findings) = (Locator::new(analysis), Vec::new());
    for rule in analysis.rules.chosen() {
        let groups = folded(analysis, rule);
        if !groups.is_empty() {
            let writer = Writer::new(analysis, &locator, rule);
            findings.extend(groups.into_iter().map(|group| writer.finding(group)));
        }
    }
    findings
        .sort_by_cached_key(|it: &Finding| (it.place.path("").to_owned(), it.place.span.start, Reverse(it.severity)));
    findings.dedup_by(|one, other| {
        (&one.rule.id, &one.place, &one.message, &one.related)
            == (&other.rule.id, &other.place, &other.message, &other.related)
    });
    fingerprint::assign(analysis, &mut findings);
    findings
}

/// A row, and the relation that it is a row of.
pub struct Tuple<'a> {
    pub index: usize,
    pub relation: &'a Relation,
    pub row: Vec<u32>,
}

impl Tuple<'_> {
    pub fn spots(&self) -> Vec<Spot> {
        let is_node = |column: usize| self.relation.columns_of("Node").any(|node| node == column);
        let spot = |at: usize| if is_node(at) { Spot::Node(self.row[at]) } else { Spot::Element(self.row[at]) };
        self.relation.places().map(spot).collect()
    }

    fn paths(&self) -> impl Iterator<Item = u32> {
        self.relation.columns_of("Path").map(|column| self.row[column])
    }

    fn variable(&self) -> Option<u32> {
        self.relation.columns_of("Var").next().map(|column| self.row[column])
    }
}

/// A tuple of a `#[rule]` relation.
type Claim<'a> = (&'a program::Finding, Tuple<'a>);

/// Every tuple of the rule's file whose relation has a role, with that role.
fn tuples<'a>(analysis: &Analysis<'a>, rule: &Rule, wanted: fn(&Role) -> bool) -> Vec<(&'a Role, Tuple<'a>)> {
    let mut tuples = Vec::new();
    for (index, relation) in analysis.rules.program.relations_of(rule.unit) {
        if let Some(role) = relation.role.as_ref().filter(|role| wanted(role) && role.rule_id() == Some(&rule.id)) {
            tuples.extend(analysis.rows(index).into_iter().map(|row| (role, Tuple { index, relation, row })));
        }
    }
    tuples
}

/// The claims that make up each finding, the most severe and then the first place in front.
fn folded<'a>(analysis: &Analysis<'a>, rule: &Rule) -> Vec<Vec<Claim<'a>>> {
    let mut groups: BTreeMap<Vec<(String, u32)>, Vec<Claim>> = BTreeMap::new();
    let mut alone = Vec::new();
    for (role, tuple) in tuples(analysis, rule, |role| matches!(role, Role::Finding(_))) {
        let Role::Finding(metadata) = role else { continue };
        match &metadata.fold {
            Some(columns) => {
                let key = columns.iter().map(|&at| (tuple.relation.columns[at].to_string(), tuple.row[at])).collect();
                groups.entry(key).or_default().push((metadata, tuple));
            }
            None => alone.push(vec![(metadata, tuple)]),
        }
    }
    for group in groups.values_mut() {
        group.sort_by_cached_key(|(metadata, tuple)| (Reverse(metadata.severity), tuple.spots()[0]));
        // What rests on a weak assumption is no repeat of a firm defect.
        let is_firm = group[0].0.severity > Severity::Note;
        group.retain(|(metadata, _)| !is_firm || metadata.severity > Severity::Note);
    }
    groups.into_values().chain(alone).collect()
}

/// What a `#[related]` tuple has in common with its finding: the leading nodes, and the variable.
type Anchor = (Vec<Spot>, Option<u32>);

struct Writer<'a> {
    analysis: &'a Analysis<'a>,
    locator: &'a Locator<'a>,
    rule: &'a Arc<Rule>,
    related: FxHashMap<Anchor, Vec<(&'a Role, Tuple<'a>)>>,
    chain: Chain<'a>,
}

impl<'a> Writer<'a> {
    fn new(analysis: &'a Analysis<'a>, locator: &'a Locator<'a>, rule: &'a Arc<Rule>) -> Self {
        let mut related: FxHashMap<Anchor, Vec<_>> = FxHashMap::default();
        for (role, tuple) in tuples(analysis, rule, |role| matches!(role, Role::Related { .. })) {
            let mut leading = tuple.spots();
            leading.pop();
            related.entry((leading, tuple.variable())).or_default().push((role, tuple));
        }
        let chain = Chain::new(tuples(analysis, rule, |role| matches!(role, Role::Chain { .. })));
        Writer { analysis, locator, rule, related, chain }
    }

    fn finding(&self, group: Vec<Claim>) -> Finding {
        let (metadata, tuple) = &group[0];
        let (nodes, message) = (tuple.spots(), self.fill(&metadata.message, tuple));
        let place = self.locator.place(nodes[0]);

        let mut related = self.cycle(nodes[0]);
        related.extend(self.attached(tuple, RelatedKind::Evidence));
        let label = self.fill(metadata.evidence.as_deref().unwrap_or("related to this"), tuple);
        let further = nodes[1..].iter().filter(|&&node| node != nodes[0]);
        related.extend(further.map(|&node| self.related(RelatedKind::Evidence, label.clone(), node)));
        related.extend(self.repeats(&group, &place, &message));

        let optional = |template: &Option<String>| template.as_ref().map(|template| self.fill(template, tuple));
        let variable = tuple.relation.columns_of("Var").next();
        Finding {
            restates: metadata.restates.clone(),
            claim: (tuple.index, tuple.row.clone()),
            variable: variable.map(|at| self.analysis.show(&tuple.relation.columns[at], tuple.row[at])),
            label: optional(&metadata.label),
            help: optional(&metadata.help),
            related,
            ..Finding::new(self.rule.clone(), self.severity(metadata), message, place)
        }
    }

    fn repeats(&self, group: &[Claim], place: &Place, message: &str) -> Vec<Related> {
        let mut repeats = Vec::new();
        for (metadata, tuple) in group {
            let own = self.fill(&metadata.message, tuple);
            let differs = tuple.paths().next().is_some() && tuple.paths().ne(group[0].1.paths());
            let repeat = |related: Related, message: String| Related {
                severity: Some(self.severity(metadata)),
                alone: Some(Alone { message, fingerprint: String::new(), differs }),
                ..related
            };
            let label = if own == message { "the same here" } else { &own };
            repeats.push(repeat(self.related(RelatedKind::Repeat, label.to_owned(), tuple.spots()[0]), own.clone()));
            for attached in self.attached(tuple, RelatedKind::Repeat) {
                let message = format!("{own}; {}", attached.message);
                repeats.push(repeat(attached, message));
            }
        }
        let mut seen = FxHashSet::from_iter([place.span]);
        repeats.retain(|repeat| seen.insert(repeat.place.span));
        repeats.sort_by_key(|repeat| repeat.place.span);
        repeats
    }

    /// The `#[related]` places of one kind that belong to a tuple.
    fn attached(&self, finding: &Tuple, kind: RelatedKind) -> Vec<Related> {
        let (nodes, mut places) = (finding.spots(), Vec::new());
        let variables = [None].into_iter().chain(finding.variable().map(Some));
        for anchor in variables.flat_map(|variable| (0..=nodes.len()).map(move |length| (length, variable))) {
            for (role, tuple) in self.related.get(&(nodes[..anchor.0].to_vec(), anchor.1)).into_iter().flatten() {
                if let (Role::Related { message, repeat, .. }, Some(&node)) = (role, tuple.spots().last())
                    && *repeat == (kind == RelatedKind::Repeat)
                {
                    places.push(self.related(kind, self.fill(message, tuple), node));
                }
            }
        }
        places.dedup();
        places
    }

    /// The steps of the shortest cycle through the node, apart from those within one activity.
    fn cycle(&self, node: Spot) -> Vec<Related> {
        let owner = |node: u32| self.analysis.graph.node(self.analysis.node(node)).owner;
        let mut steps = self.chain.cycle_through(node);
        let is_inner = |tuple: &Tuple| tuple.row.len() == 2 && owner(tuple.row[0]) == owner(tuple.row[1]);
        steps.retain(|(_, tuple)| !is_inner(tuple));
        let step = |(number, (message, tuple)): (u32, (&str, &Tuple))| {
            self.related(RelatedKind::Evidence, format!("{number}. {}", self.fill(message, tuple)), tuple.spots()[0])
        };
        (1..).zip(steps).map(step).collect()
    }

    fn severity(&self, metadata: &program::Finding) -> Severity {
        self.analysis.rules.severity(self.rule, metadata.severity)
    }

    fn fill(&self, template: &str, tuple: &Tuple) -> String {
        self.analysis.fill(template, tuple.relation, &tuple.row)
    }

    fn related(&self, kind: RelatedKind, message: String, node: Spot) -> Related {
        Related { kind, severity: None, message, place: self.locator.place(node), alone: None }
    }
}
