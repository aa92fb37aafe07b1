//! What each test compares, and its outcome for representative values.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::inputs::{Inputs, Subject};
use super::paths::Paths;
use crate::model::{self, Atom, Formula, Place, Value, ValueSort, finite_number};
use crate::sorting::Arrange;
use crate::xcfg::{NodeId, TermId};

/// Each leaf is evaluated on each value, so larger tests and further constants are left unknown.
const MAX_LEAVES: usize = 32;
const MAX_CONSTANTS: usize = 32;

type Constants<'p> = FxHashMap<&'p Place, IndexSet<&'p str>>;

impl<'a> Inputs<'a, '_> {
    pub fn add_comparisons(&mut self, paths: &Paths) {
        if !self.wants_any(Self::ALL_COMPARISONS) {
            return;
        }
        let (graph, mut constants) = (self.graph, Constants::default());
        for write in graph.visible().iter().flat_map(|&node| graph.node(node).accesses()) {
            if let Some(Value::Constant(text)) = &write.value {
                let known = constants.entry(&write.place).or_default();
                known.extend((known.len() < MAX_CONSTANTS).then_some(text.as_str()));
            }
        }
        let (mut terms, mut subjects) = ((graph.decisions.terms.len() as u32..).map(TermId), (0..).map(Subject));
        for ways in graph.tests.chunk_by(|one, other| one.evaluated_at == other.evaluated_at) {
            let (test, formula) = (ways[0].evaluated_at, ways[0].formula);
            let mut atoms = Vec::new();
            formula.visit_leaves(&mut |atom| atoms.push(atom));
            if atoms.len() > MAX_LEAVES || atoms.iter().all(|atom| atom.subject.is_none() && atom.order.is_none()) {
                continue;
            }
            let mut leaves = Vec::new();
            let whole = self.add_formula(test, formula, &mut terms, &mut leaves);
            ways.iter().for_each(|way| self.test_way(test, whole, way.outcome, way.node));
            let mut by_subject: IndexMap<_, Vec<_>> = IndexMap::new();
            for (leaf, atom) in leaves {
                if let Some([Some(less), Some(more)]) =
                    atom.order.as_ref().map(|it| it.each_ref().map(|it| paths.find(it)))
                {
                    self.orders(leaf, test, less, more);
                }
                atom.subject
                    .iter()
                    .for_each(|subject| by_subject.entry(&subject.key).or_default().push((leaf, subject)));
            }
            for (leaves, id) in by_subject.into_values().zip(&mut subjects) {
                let place = &leaves[0].1.place;
                let Some(path) = paths.find(place) else { continue };
                self.subject(id, test, path, place.is_exact());
                self.add_outcomes(id, &leaves, constants.get(place).into_iter().flatten().copied());
            }
        }
    }

    fn add_formula(
        &mut self,
        test: NodeId,
        formula: &'a Formula<Atom>,
        terms: &mut impl Iterator<Item = TermId>,
        leaves: &mut Vec<(TermId, &'a Atom)>,
    ) -> TermId {
        let id = terms.next().expect("the numbers do not end");
        self.test_condition(test, id);
        match formula {
            Formula::Constant(_) | Formula::Unknown => self.test_leaf(id),
            Formula::Leaf(atom) => {
                self.test_leaf(id);
                leaves.push((id, atom));
            }
            Formula::Not(inner) => {
                let inner = self.add_formula(test, inner, terms, leaves);
                self.condition_not(id, inner);
            }
            Formula::And(left, right) | Formula::Or(left, right) => {
                let [left, right] = [left, right].map(|side| self.add_formula(test, side, terms, leaves));
                let add = if matches!(formula, Formula::And(..)) { Self::condition_and } else { Self::condition_or };
                add(self, id, left, right);
            }
        }
        id
    }

    fn add_outcomes(
        &mut self,
        id: Subject,
        leaves: &[(TermId, &model::Subject)],
        written: impl Iterator<Item = &'a str>,
    ) {
        let samples = samples(leaves.iter().filter_map(|(_, it)| it.literal.as_deref()), leaves[0].1.sort);
        for (value, kind) in written.map(|it| (it, "constant")).chain(samples.iter().map(|it| (&**it, "sample"))) {
            self.subject_value(id, value, kind);
            for &(leaf, subject) in leaves {
                let is_settled = kind == "constant" || subject.literal.is_some() || subject.sort == ValueSort::Boolean;
                let outcome = is_settled.then(|| subject.outcome_given(value)).flatten();
                outcome.into_iter().for_each(|outcome| self.leaf_outcome(leaf, id, value, kind, outcome));
            }
        }
    }
}

/// Representative values: any other value compares with all the literals in the same way as one of these.
pub(super) fn samples<'l>(literals: impl Iterator<Item = &'l str> + Clone, sort: ValueSort) -> IndexSet<String> {
    if sort == ValueSort::Boolean {
        return ["false", "true"].map(str::to_owned).into();
    }
    let numbers = literals.clone().filter_map(finite_number);
    let mut around: Vec<_> =
        numbers.flat_map(|it| [it.floor() - 1.0, it.floor(), it, it.ceil(), it.ceil() + 1.0]).collect();
    around.arrange_by(f64::total_cmp);
    around.dedup();
    let between: Vec<_> = around.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    let numbers = around.into_iter().chain(between).map(|number| number.to_string());
    let other = literals.clone().fold("?".to_owned(), |text, literal| text + literal);
    let is_only_numbers = sort == ValueSort::Number && numbers.clone().next().is_some();
    numbers.chain(literals.map(str::to_owned).chain([other]).filter(|_| !is_only_numbers)).collect()
}
