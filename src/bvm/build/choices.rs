//! `if` and `pick`.

use std::ops::Range;

use super::builder::Builder;
use super::tail::Tail;
use crate::bvm::automaton::Mark;
use crate::model::{Alternative, Handler, Step};

impl<'p> Builder<'p, '_> {
    pub(super) fn choice(&mut self, alternatives: &'p [Alternative]) {
        self.open_occasion(alternatives.iter().filter_map(|alternative| alternative.condition.as_ref()));
        let mut entries = Vec::new();
        for alternative in alternatives {
            let [otherwise, taken] = match &alternative.condition {
                Some(condition) => self.decide(self.current(), condition),
                None => [Tail::default(), std::mem::take(&mut self.tail)],
            };
            entries.push(taken);
            self.tail = otherwise;
        }
        self.falsify_other_branches(&(0..0));
        let mut ends = std::mem::take(&mut self.tail);
        for (alternative, entry) in alternatives.iter().zip(entries) {
            self.tail = entry;
            self.tail.mark(Mark::Enters(alternative.extent.start_tag.start()));
            self.falsify_other_branches(&alternative.body.numbers);
            self.block(&alternative.body);
            ends.merge(std::mem::take(&mut self.tail));
        }
        self.tail = ends;
    }

    pub(super) fn pick(&mut self, timers: &'p Step, branches: &'p [Handler]) {
        let is_the_start = self.current().starts && !branches.iter().any(|branch| branch.body.starts());
        self.step();
        if !is_the_start {
            self.may_fail_reading(timers);
        }
        if !timers.accesses.is_empty() {
            self.perform(timers);
            self.step();
        }
        let (waiting, mut ends) = (self.tail.clone(), Tail::default());
        for branch in branches {
            self.tail = waiting.clone();
            self.falsify_other_branches(&branch.body.numbers);
            self.handler(branch, |builder| {
                if is_the_start {
                    builder.install_late_listeners();
                }
            });
            ends.merge(std::mem::take(&mut self.tail));
        }
        self.tail.merge(ends);
    }

    fn falsify_other_branches(&mut self, taken: &Range<u32>) {
        let all = self.current().inner_numbers();
        let others = if taken.is_empty() { [all, 0..0] } else { [all.start..taken.start, taken.end..all.end] };
        self.falsify_links_out_of(&[&others[0], &others[1]]);
    }
}
