//! A forEach, and the passes that its bounds give it.

use std::rc::Rc;

use super::reader::{Closed, Reader};
use crate::model::access::{Access, Purpose, Value};
use crate::model::elements;
use crate::model::expression::{self, constant, exceeds};
use crate::model::place::Place;
use crate::model::process::{Condition, ForEach, Step};
use crate::model::variable::{Content, Origin};
use crate::syntax::expression::Expr;
use crate::syntax::{Element, Node, Written};

/// What the bounds of a forEach say of its counter.
pub struct Counting<'a> {
    pub counter: Option<&'a str>,
    pub first: Option<f64>,
    pub last: Option<Rc<Expr>>,
    pub reads: Vec<Access>,
}

impl<'a> Reader<'a> {
    pub(super) fn for_each(&mut self, node: Node<'a>) -> ForEach {
        let range = elements::child(node, "iterator").unwrap_or(node);
        let completion = elements::child(node, "completionCondition").and_then(|it| elements::child(it, "branches"));
        let mut reads = self.extension_accesses(node);
        let bounds = ["startCounterValue", "finalCounterValue"].map(|name| self.written(range, name));
        let [first, last] = bounds.map(|written| self.tree_of(written, &mut reads));
        let needed = number(&self.tree_of(completion.map(Written::inside), &mut reads)).map(|count| count as u64);
        let counting = Counting { counter: node.value("counterName"), first: number(&first), last, reads };
        let for_each = self.passes(node, counting, node.is_set("parallel"));
        ForEach { has_completion_condition: completion.is_some(), needed, ..for_each }
    }

    pub(super) fn tree_of(&mut self, written: Option<Written<'a>>, reads: &mut Vec<Access>) -> Option<Rc<Expr>> {
        let evaluation = self.evaluate(&written?);
        reads.extend(evaluation.reads);
        evaluation.tree
    }

    /// Reads the element's activities as the body of a loop, in which each pass has its own counter variable.
    pub(super) fn passes(&mut self, node: Node<'a>, counting: Counting<'a>, parallel: bool) -> ForEach {
        let (first, last) = (counting.first, number(&counting.last));
        let bounds = self.step(node.span(), counting.reads);
        let varying = first.zip(counting.last).filter(|_| last.is_none());
        let has_passes = varying.map(|(first, last)| Condition {
            text: "that there is a pass".to_owned(),
            step: Step::new(node.span(), Vec::new()),
            formula: expression::condition(&exceeds(last.bare().clone(), first - 1.0), &mut self.outside(node)),
        });
        let value = Some(Value::Between(first.map_or(0, |it| it as i64), last.map_or(i64::MAX, |it| it as i64)));
        let entry = |reader: &mut Self| {
            let counter = counting.counter.map(|name| reader.declare(node, name, Origin::Implicit, Content::Unknown));
            let write = counter.map(|it| Access { value, ..Access::new(Place::whole(it), Purpose::Counter) });
            (counter.into_iter().collect(), Step::new(node.span(), write.into_iter().collect()))
        };
        self.open_channels(node, parallel);
        let mut pass = self.closed_to_links("loop", Closed::BothWays, |reader| reader.handler("forEach", node, entry));
        pass.entry.signals = self.close_channels();
        let passes = first.zip(last).map(|(first, last)| (last - first + 1.0) as u64);
        ForEach { bounds, passes, has_passes, parallel, has_completion_condition: false, needed: None, pass }
    }
}

fn number(tree: &Option<Rc<Expr>>) -> Option<f64> {
    constant(tree.as_deref()?).map(|value| value.number).filter(|number| number.is_finite())
}
