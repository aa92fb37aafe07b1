//! Conditions. A test goes either way, unless an equal one was decided and its variables have not been written since.

use super::builder::Builder;
use super::state::frames::Declared;
use super::survey;
use super::tail::Tail;
use crate::bvm::automaton::{Event, Kind};
use crate::bvm::predicate::Var;
use crate::model::{Activity, Atom, Condition, Formula};

/// Each test doubles the number of draft transitions, so past this many they are joined at a new location.
const MAX_DRAFTS: usize = 16;

impl<'p> Builder<'p, '_> {
    /// Starts the step that evaluates these conditions.
    pub(super) fn open_occasion(&mut self, conditions: impl IntoIterator<Item = &'p Condition>) {
        self.step();
        self.tests.local.clear();
        for condition in conditions {
            condition.formula.visit_leaves(&mut |atom| {
                if survey::is_local(self.process, atom) {
                    let test = self.test_variable(condition);
                    self.tests.local.insert(&atom.key, test);
                    self.tail.assign(test, 0);
                }
            });
        }
    }

    /// Evaluates a condition of the activity, and returns the paths on which it is false and true.
    pub(super) fn decide(&mut self, activity: &'p Activity, condition: &'p Condition) -> [Tail<'p>; 2] {
        self.read_for(condition);
        self.outcomes(activity, condition)
    }

    pub(super) fn read_for(&mut self, condition: &'p Condition) {
        self.may_fail_reading(&condition.step);
        self.perform(&condition.step);
    }

    pub(super) fn outcomes(&mut self, activity: &'p Activity, condition: &'p Condition) -> [Tail<'p>; 2] {
        let (mut outcomes, offset) = (self.evaluate(&condition.formula, condition), condition.step.span.start());
        for (tail, outcome) in outcomes.iter_mut().zip([false, true]) {
            let detail = Some(format!("{} is {outcome}", condition.text));
            tail.tell(Event { activity, offset, what: "tested", detail });
        }
        outcomes
    }

    fn evaluate(&mut self, formula: &'p Formula<Atom>, condition: &'p Condition) -> [Tail<'p>; 2] {
        if self.tail.drafts.len() > MAX_DRAFTS {
            self.step();
        }
        let mut is_followed = false;
        let offset = condition.step.span.start();
        formula.visit_leaves(&mut |atom| is_followed |= self.survey.shared_tests.contains(&(&atom.key, offset)));
        match formula {
            Formula::Not(inner) if is_followed => {
                let [no, yes] = self.evaluate(inner, condition);
                [yes, no]
            }
            Formula::And(left, right) | Formula::Or(left, right) if is_followed => {
                let decisive = usize::from(matches!(formula, Formula::Or(..)));
                let mut first = self.evaluate(left, condition);
                self.tail = std::mem::take(&mut first[1 - decisive]);
                let mut both = self.evaluate(right, condition);
                both[decisive].merge(std::mem::take(&mut first[decisive]));
                both
            }
            Formula::Leaf(atom) if is_followed => {
                let (test, tail) = (self.test_of(atom, condition), std::mem::take(&mut self.tail));
                [(1, 2), (2, 1)].map(|(outcome, opposite)| {
                    let mut tail = tail.clone();
                    tail.assume(&!test.is(opposite));
                    tail.assign(test, outcome);
                    tail
                })
            }
            _ => {
                let tail = std::mem::take(&mut self.tail);
                [false, true].map(|outcome| if formula.can_be(outcome) { tail.clone() } else { Tail::default() })
            }
        }
    }

    fn test_of(&mut self, atom: &'p Atom, condition: &Condition) -> Var {
        let copies: Vec<_> = atom.reads.iter().map(|read| self.data.find(Declared::Variable(read.variable))).collect();
        let key = (atom.key.as_str(), copies);
        if let Some(&test) = self.tests.local.get(key.0).or(self.tests.shared.get(&key)) {
            return test;
        }
        let test = self.test_variable(condition);
        for (read, copy) in atom.reads.iter().zip(&key.1) {
            copy.inspect(|&copy| self.tests.readers.entry(copy).or_default().push((read, test)));
        }
        self.tests.shared.insert(key, test);
        test
    }

    fn test_variable(&mut self, condition: &Condition) -> Var {
        let name: String = condition.text.chars().take(32).collect();
        self.enumeration(Kind::Condition, format!("test_{name}"), &["open", "no", "yes"])
    }
}
