//! Decisions: the boolean facts that keep the analyses path-sensitive, and the nodes that set, test and kill them.

use super::ids::NodeId;
use crate::model::{Atom, Formula, VarId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DecisionId(pub u32);

#[derive(Clone, Copy)]
pub struct TermId(pub u32);

#[derive(Default)]
pub struct Decisions {
    pub all: Vec<Decision>,
    pub terms: Vec<Term>,
    /// Control passes the node only if the term has this value.
    pub assumptions: Vec<(NodeId, TermId, bool)>,
    /// Each test of a variable that is tracked as a decision, and whether every write of the variable presets its
    /// outcome.
    pub followed: Vec<(NodeId, VarId, bool)>,
    /// The first node where precision was given up for cost: an untracked test, or a `compensate` with shared calls.
    pub first_skipped: Option<NodeId>,
}

#[derive(Clone, Default)]
pub struct Decision {
    /// Nodes that kill the decision: after them, its earlier outcome no longer holds.
    pub forgotten_at: Vec<NodeId>,
    /// Nodes that control passes only with this outcome.
    pub decided_at: Vec<(NodeId, bool)>,
    /// Nodes that write a constant which gives this outcome.
    pub preset_at: Vec<(NodeId, bool)>,
}

#[derive(Clone)]
pub struct Test<'p> {
    /// `evaluated_at` evaluates the condition. Control passes `node` only if the result is `outcome`.
    pub evaluated_at: NodeId,
    pub node: NodeId,
    pub formula: &'p Formula<Atom>,
    pub outcome: bool,
    pub is_loop_test: bool,
}

pub enum Term {
    Free,
    Outcome { decision: DecisionId, loose: bool },
    Not(TermId),
    And(TermId, TermId),
    Or(TermId, TermId),
}

impl Decisions {
    pub fn visit_term(&self, term: TermId, visit: &mut impl FnMut(DecisionId)) {
        match self.terms[term.0 as usize] {
            Term::Free => {}
            Term::Outcome { decision, .. } => visit(decision),
            Term::Not(inner) => self.visit_term(inner, visit),
            Term::And(left, right) | Term::Or(left, right) => {
                self.visit_term(left, visit);
                self.visit_term(right, visit);
            }
        }
    }

    pub(super) fn add_term(
        &mut self,
        formula: &Formula<Atom>,
        decision_of: &impl Fn(&Atom) -> Option<DecisionId>,
    ) -> TermId {
        let term = match formula {
            Formula::Constant(_) | Formula::Unknown => Term::Free,
            Formula::Leaf(atom) => {
                decision_of(atom).map_or(Term::Free, |decision| Term::Outcome { decision, loose: atom.loose })
            }
            Formula::Not(inner) => Term::Not(self.add_term(inner, decision_of)),
            Formula::And(left, right) => Term::And(self.add_term(left, decision_of), self.add_term(right, decision_of)),
            Formula::Or(left, right) => Term::Or(self.add_term(left, decision_of), self.add_term(right, decision_of)),
        };
        self.terms.push(term);
        TermId(self.terms.len() as u32 - 1)
    }
}
