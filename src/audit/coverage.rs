//! What an audit assumed, lacked and could not check.

use std::rc::Rc;

use super::analysis::Analysis;
use super::finding::{Finding, Spot};
use super::outcome::{Coverage, LostPrecision, NotChecked, NotUnderstood};
use super::rule::Rule;
use super::subject::Subject;
use super::tuple::Tuple;
use crate::datalog::compiler::roles::Role;
use crate::model::{Origin, Process};

pub fn of(process: &Process, not_checked: Vec<NotChecked>, lost_precision: Option<LostPrecision>) -> Coverage {
    let declared = process.variables.iter().filter(|variable| variable.origin != Origin::External);
    let undefined = declared.filter(|variable| !process.definitions.defines(&variable.content));
    Coverage {
        profile: Some(process.profile.name()),
        not_understood: process.not_understood.iter().map(|gap| NotUnderstood::new(gap, &process.source)).collect(),
        undefined_variables: undefined.map(|variable| variable.name.clone()).collect(),
        not_checked,
        lost_precision,
        references: None,
    }
}

pub fn lost_precision(analysis: &Analysis<'_>) -> Option<LostPrecision> {
    let graph = analysis.graph;
    analysis.first_loss.map(|node| LostPrecision { line: graph.process.source.line_of(graph.node(node).span.start()) })
}

/// A tuple of an `#[unchecked]` relation marks as not checked each rule that depends on its file and found nothing.
pub fn not_checked(analysis: &Analysis<'_>, findings: &[Finding]) -> Vec<NotChecked> {
    obstacles(analysis).iter().filter_map(|it| it.stops(findings)).collect()
}

/// A tuple of an `#[unchecked]` relation.
pub struct Obstacle<'s> {
    /// The first place of the tuple.
    pub spot: Option<Spot>,
    pub reason: String,
    /// The chosen rules that depend on its file.
    rules: Rc<[&'s Rule]>,
}

pub fn obstacles<'s>(subject: &'s dyn Subject) -> Vec<Obstacle<'s>> {
    let (all, mut obstacles) = (subject.evaluation().rules, Vec::new());
    for &index in &all.unchecked {
        let (relation, rows) = (&all.program.relations[index], subject.rows(index));
        let Some(Role::Unchecked { message }) = relation.role.as_ref().filter(|_| !rows.is_empty()) else { continue };
        let depends = |rule: &&Rule| all.program.schedule([rule.file]).contains(&relation.file);
        let rules: Rc<[_]> = all.chosen().map(|rule| &**rule).filter(depends).collect();
        for row in rows {
            let reason = subject.fill(message, relation, &row);
            let spot = Tuple { index, relation, row }.spots().first().copied();
            obstacles.push(Obstacle { spot, reason, rules: rules.clone() });
        }
    }
    obstacles
}

impl Obstacle<'_> {
    /// None if each of its rules has a finding.
    pub fn stops(&self, findings: &[Finding]) -> Option<NotChecked> {
        let quiet = self.rules.iter().filter(|rule| findings.iter().all(|it| it.rule.id != rule.id));
        let rules = Vec::from_iter(quiet.map(|rule| rule.id.clone()));
        (!rules.is_empty()).then(|| NotChecked { reason: self.reason.clone(), rules })
    }
}
