//! Folds the tuples of a rule into findings, and attaches their evidence.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::chain::Chain;
use super::finding::{Alone, Cause, Finding, Origin, Place, Related, Severity, Spot};
use super::relocation;
use super::rule::Rule;
use super::steps::Steps;
use super::subject::Subject;
use super::tuple::Tuple;
use super::underlines::Underlines;
use crate::datalog::compiler::roles::{self, Bearing, Message, Role};
use crate::datalog::compiler::types::Type;
use crate::sorting::{Arrange, grouped};

/// The findings of these rules, in the order of the source.
pub fn collect<'r>(subject: &dyn Subject, rules: impl Iterator<Item = &'r Arc<Rule>>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in rules {
        let groups = folded(subject, rule);
        if !groups.is_empty() {
            let writer = Writer::new(subject, rule);
            findings.extend(groups.into_iter().map(|group| writer.finding(group)));
        }
    }
    findings.arrange_by_key(Finding::order);
    findings.dedup_by(|one, other| {
        (&one.rule.id, &one.place, &one.message, &one.related)
            == (&other.rule.id, &other.place, &other.message, &other.related)
    });
    subject.assign_fingerprints(&mut findings, &[]);
    relocation::to_their_causes(findings, subject)
}

/// A tuple of a `#[rule]` relation.
type Claim<'a> = (&'a roles::Finding, Tuple<'a>);

/// The tuples of the rule's relations whose role satisfies `wanted`, each with that role.
fn tuples<'a>(subject: &'a dyn Subject, rule: &Rule, wanted: fn(&Role) -> bool) -> Vec<(&'a Role, Tuple<'a>)> {
    let mut tuples = Vec::new();
    for &index in &rule.relations {
        let relation = &subject.evaluation().rules.program.relations[index];
        if let Some(role) = relation.role.as_ref().filter(|role| wanted(role)) {
            tuples.extend(subject.rows(index).into_iter().map(|row| (role, Tuple { index, relation, row })));
        }
    }
    tuples
}

/// Groups the rule's claims by their `fold` columns, one group per finding, sorted by severity and then by place.
fn folded<'a>(subject: &'a dyn Subject, rule: &Rule) -> Vec<Vec<Claim<'a>>> {
    let (mut keyed, mut alone) = (Vec::new(), Vec::new());
    for (role, tuple) in tuples(subject, rule, |role| matches!(role, Role::Finding(_))) {
        let Role::Finding(metadata) = role else { continue };
        match &metadata.fold {
            Some(columns) => {
                let key: Vec<_> =
                    columns.iter().map(|&at| (tuple.relation.columns[at].kind.to_string(), tuple.row[at])).collect();
                keyed.push((key, (&**metadata, tuple)));
            }
            None => alone.push(vec![(&**metadata, tuple)]),
        }
    }
    let mut groups = Vec::from_iter(grouped(keyed).into_iter().map(|(_, group)| group));
    for group in &mut groups {
        group.arrange_by_key(|(metadata, tuple)| (Reverse(metadata.severity), tuple.spots()[0]));
        // A note rests on a weak assumption, so it is not listed as a repeat of an error or a warning.
        let is_firm = group[0].0.severity > Severity::Note;
        group.retain(|(metadata, _)| !is_firm || metadata.severity > Severity::Note);
    }
    groups.extend(alone);
    groups
}

/// The key that joins a `#[related]` tuple to its finding: the leading nodes, and the variable.
type Anchor = (Vec<Spot>, Option<u32>);

struct Writer<'a> {
    subject: &'a dyn Subject,
    rule: &'a Arc<Rule>,
    related: FxHashMap<Anchor, Vec<(&'a Role, Tuple<'a>)>>,
    chain: Chain<'a>,
    steps: Steps<'a>,
    underlines: Underlines<'a>,
}

impl<'a> Writer<'a> {
    fn new(subject: &'a dyn Subject, rule: &'a Arc<Rule>) -> Self {
        let mut related: FxHashMap<Anchor, Vec<_>> = FxHashMap::default();
        for (role, tuple) in tuples(subject, rule, |role| matches!(role, Role::Related { .. })) {
            let mut leading = tuple.spots();
            leading.pop();
            related.entry((leading, tuple.variable())).or_default().push((role, tuple));
        }
        let chain = Chain::new(tuples(subject, rule, |role| matches!(role, Role::Chain { .. })));
        let marks = tuples(subject, rule, |role| matches!(role, Role::Underline { .. }));
        let underlines = Underlines::new(marks.into_iter().map(|(_, tuple)| tuple));
        let steps = Steps::new(tuples(subject, rule, |role| matches!(role, Role::Step { .. })));
        Writer { subject, rule, related, chain, steps, underlines }
    }

    fn finding(&self, group: Vec<Claim>) -> Finding {
        let (metadata, tuple) = &group[0];
        let word = |(metadata, tuple): &Claim| Alone::new(self.fill(&metadata.message, tuple), self.place(tuple));
        let worded: Vec<_> = group.iter().map(word).collect();
        let (nodes, message, place) = (tuple.spots(), worded[0].message.clone(), worded[0].claimed_at.clone());

        let mut related = self.cycle(nodes[0]);
        related.extend(self.path(tuple));
        related.extend(self.attached(tuple, Bearing::Evidence));
        let label = metadata.evidence.as_ref().map_or("related to this".to_owned(), |it| self.fill(it, tuple));
        let on_path: Vec<_> = related
            .iter()
            .filter(|it| it.step.is_some() && metadata.evidence.is_none())
            .map(|it| it.place.spot)
            .collect();
        let further = nodes[1..].iter().filter(|&&node| node != nodes[0] && !on_path.contains(&Some(node)));
        related.extend(further.map(|&node| self.evidence(label.clone(), node)));
        related.extend(self.repeats(&group, &worded));

        // A place is often claimed at several severities, of which the highest comes first.
        let (mut causes, mut seen) = (Vec::new(), FxHashSet::default());
        let is_new = |it: &Cause| seen.insert((it.kind.clone(), it.place.span, it.alone.claimed_at.span));
        causes.extend(group.iter().zip(&worded).flat_map(|(claim, alone)| self.causes(claim, alone)).filter(is_new));

        let optional = |template: &Option<Message>| template.as_ref().map(|template| self.fill(template, tuple));
        let variable = tuple.relation.columns_of("Var").next();
        Finding {
            restates: metadata.restates.clone(),
            claim: (tuple.index, tuple.row.clone()),
            variable: variable.map(|at| self.subject.show(&tuple.relation.columns[at].kind, tuple.row[at])),
            label: optional(&metadata.label),
            help: optional(&metadata.help),
            related,
            causes,
            origins: self.origins(tuple),
            consequence: metadata.consequence.or(self.rule.consequence),
            ..Finding::new(self.rule.clone(), self.severity(metadata), message, place)
        }
    }

    /// The other places of a folded finding. `worded` has the message and the place of each claim.
    fn repeats(&self, group: &[Claim], worded: &[Alone]) -> Vec<Related> {
        let (mut repeats, Alone { message, claimed_at: place, .. }) = (Vec::new(), &worded[0]);
        for (index, ((metadata, tuple), Alone { message: own, claimed_at, .. })) in group.iter().zip(worded).enumerate()
        {
            let repeat = |label: String, place: Place, message: String| {
                Related::repeat(self.severity(metadata), label, place, Alone::new(message, claimed_at.clone()))
            };
            let label = if own == message { "the same here" } else { own };
            repeats.extend((index > 0).then(|| repeat(label.to_owned(), claimed_at.clone(), own.clone())));
            for Related { message: label, place, .. } in self.attached(tuple, Bearing::Repeat) {
                repeats.push(repeat(label.clone(), place, format!("{own}; {label}")));
            }
        }
        let mut seen = FxHashSet::from_iter([(place.path("").to_owned(), place.span)]);
        repeats.retain(|repeat| seen.insert((repeat.place.path("").to_owned(), repeat.place.span)));
        repeats.arrange_by_key(|repeat| repeat.place.span);
        repeats
    }

    /// One cause per `Path` column of a folded claim. Folding keeps one repeat per place, which would lose the paths.
    fn causes(&self, (metadata, tuple): &Claim, alone: &Alone) -> Vec<Cause> {
        if metadata.fold.is_none() {
            return Vec::new();
        }
        let severity = self.severity(metadata);
        let cause = |kind: String| Cause { kind, severity, place: alone.claimed_at.clone(), alone: alone.clone() };
        let show = |at: usize| self.subject.show(&tuple.relation.columns[at].kind, tuple.row[at]);
        let variable = tuple.relation.columns_of("Var").next().map(show);
        let paths = tuple.relation.columns_of("Path").map(show);
        paths.filter(|path| Some(path) != variable.as_ref()).map(cause).collect()
    }

    fn origins(&self, finding: &Tuple) -> Vec<Origin> {
        let origin = |(role, tuple): &(&Role, Tuple)| {
            let Role::Related { message, bearing: Bearing::Cause, label, help, .. } = role else { return None };
            let [label, help] = [label, help].map(|text| text.as_ref().map(|text| self.fill(text, tuple)));
            let place = self.subject.place(*tuple.spots().last()?);
            Some(Origin { message: self.fill(message, tuple), label, help, place })
        };
        self.related_to(finding).filter_map(origin).collect()
    }

    fn attached(&self, finding: &Tuple, wanted: Bearing) -> Vec<Related> {
        let place = |(role, tuple): &(&Role, Tuple)| match role {
            Role::Related { message, bearing, .. } if *bearing == wanted => {
                Some(self.evidence(self.fill(message, tuple), *tuple.spots().last()?))
            }
            _ => None,
        };
        let mut places: Vec<_> = self.related_to(finding).filter_map(place).collect();
        places.dedup();
        places
    }

    /// The `#[related]` tuples that belong to a finding.
    fn related_to(&self, finding: &Tuple) -> impl Iterator<Item = &(&'a Role, Tuple<'a>)> {
        let (nodes, variables) = (finding.spots(), [None].into_iter().chain(finding.variable().map(Some)));
        let lengths = 0..=nodes.len();
        let anchors = variables.flat_map(move |variable| lengths.clone().map(move |length| (length, variable)));
        anchors.filter_map(move |(length, variable)| self.related.get(&(nodes[..length].to_vec(), variable))).flatten()
    }

    /// The steps of the shortest cycle through the node, apart from those within one activity.
    fn cycle(&self, node: Spot) -> Vec<Related> {
        let owner = |node: u32| {
            let Place { file, element, .. } = self.subject.place(Spot::Node(node));
            (file, element)
        };
        let mut steps = self.chain.cycle_through(node);
        let is_inner = |tuple: &Tuple| tuple.row.len() == 2 && owner(tuple.row[0]) == owner(tuple.row[1]);
        steps.retain(|(_, tuple)| !is_inner(tuple));
        self.numbered(steps.into_iter())
    }

    /// The `#[step]` path to the value in the finding's first `Key` column.
    fn path(&self, finding: &Tuple) -> Vec<Related> {
        let key = finding.relation.columns.iter().position(|column| column.kind == Type::Key);
        let steps = key.into_iter().flat_map(|at| self.steps.path_to(finding.row[at], self.subject));
        self.numbered(steps.map(|(message, tuple)| (*message, tuple)))
    }

    fn numbered<'t>(&self, steps: impl Iterator<Item = (&'t Message, &'t Tuple<'t>)>) -> Vec<Related> {
        let step = |(number, (message, tuple)): (usize, (&Message, &Tuple))| Related {
            step: Some(number),
            ..self.evidence(format!("{number}. {}", self.fill(message, tuple)), tuple.spots()[0])
        };
        (1..).zip(steps).map(step).collect()
    }

    fn place(&self, claim: &Tuple) -> Place {
        self.underlines.narrowed(self.subject.place(claim.spots()[0]), claim, self.subject)
    }

    fn severity(&self, metadata: &roles::Finding) -> Severity {
        self.subject.evaluation().rules.severity(self.rule, metadata.severity)
    }

    fn fill(&self, template: &Message, tuple: &Tuple) -> String {
        self.subject.fill(template, tuple.relation, &tuple.row)
    }

    fn evidence(&self, message: String, node: Spot) -> Related {
        Related::evidence(message, self.subject.place(node))
    }
}
