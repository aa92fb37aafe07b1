//! What an audit assumed, lacked and could not check.

use super::analysis::Analysis;
use super::finding::Finding;
use super::outcome::{Coverage, LostPrecision, NotChecked, NotUnderstood};
use super::subject::Subject;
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
    let (program, mut stopped) = (&analysis.evaluation.rules.program, Vec::new());
    for &index in &analysis.evaluation.rules.unchecked {
        let relation = &program.relations[index];
        let Some(Role::Unchecked { message }) = &relation.role else { continue };
        for row in analysis.rows(index) {
            let quiet =
                analysis.evaluation.rules.chosen().filter(|rule| findings.iter().all(|it| it.rule.id != rule.id));
            let dependent = quiet.filter(|rule| program.schedule([rule.file]).contains(&relation.file));
            let rules = dependent.map(|rule| rule.id.clone()).collect();
            stopped.push(NotChecked { reason: analysis.fill(message, relation, &row), rules });
        }
    }
    stopped.retain(|it| !it.rules.is_empty());
    stopped
}
