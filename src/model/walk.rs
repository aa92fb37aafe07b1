//! The parts of an activity, whatever its kind.

use std::ops::Range;

use super::process::{Activity, Alternative, Block, Body, Condition, EventHandler, Handler, Scope, Step};

impl Activity {
    /// The offset of the start tag. It is unique, except that an invoke shares it with the scope of its inline
    /// handlers.
    pub fn offset(&self) -> usize {
        self.extent.start_tag.start()
    }

    /// Whether it is the scope of an invoke's inline handlers.
    pub fn wraps_invoke(&self) -> bool {
        self.kind == "scope" && self.element == "invoke"
    }

    /// Whether this is an `empty` without accesses, in which the engine cannot fault.
    pub fn is_idle(&self) -> bool {
        matches!(&self.body, Body::Basic(step) if self.kind == "empty" && step.accesses.is_empty())
    }

    pub fn inner_numbers(&self) -> Range<u32> {
        self.numbers.start + 1..self.numbers.end
    }

    /// Visits this activity and its descendants, in pre-order.
    pub fn walk<'p>(&'p self, visit: &mut impl FnMut(&'p Activity)) {
        visit(self);
        self.blocks().into_iter().flat_map(|block| &block.activities).for_each(|inner| inner.walk(visit));
    }

    /// The conditions that it evaluates itself.
    pub fn conditions(&self) -> Vec<&Condition> {
        let own = match &self.body {
            Body::If(alternatives) => alternatives.iter().filter_map(|it| it.condition.as_ref()).collect(),
            Body::While { condition, .. } | Body::RepeatUntil { condition, .. } => vec![condition],
            Body::ForEach(for_each) => for_each.has_passes.iter().collect(),
            _ => Vec::new(),
        };
        self.skip
            .as_deref()
            .into_iter()
            .chain(own)
            .chain(self.sources.iter().filter_map(|source| source.condition.as_ref()))
            .collect()
    }

    /// Its own steps, without those of the activities inside it.
    pub fn steps(&self) -> Vec<&Step> {
        let mut steps = match &self.body {
            Body::Basic(step) | Body::Receive(step) | Body::Throw { step, .. } | Body::Opaque { step, .. } => {
                vec![step]
            }
            Body::Invoke { request, response } => [request].into_iter().chain(response.as_deref()).collect(),
            Body::Call(call) => vec![&call.step],
            Body::Assign(copies) => copies.iter().collect(),
            Body::ForEach(for_each) => vec![&for_each.bounds],
            Body::Pick { timers, .. } => vec![timers],
            Body::Scope(scope) => {
                let timers = scope.events.iter().flat_map(|event| &event.timers);
                [&scope.start].into_iter().chain(&scope.initialisers).chain(timers).collect()
            }
            _ => Vec::new(),
        };
        steps.extend(self.handlers().into_iter().map(|handler| &handler.entry));
        steps.extend(self.conditions().into_iter().map(|condition| &condition.step).chain(self.trace.as_deref()));
        steps
    }

    fn handlers(&self) -> Vec<&Handler> {
        match &self.body {
            Body::ForEach(for_each) => vec![&for_each.pass],
            Body::Pick { branches, .. } => branches.iter().collect(),
            Body::Scope(scope) => {
                let events = scope.events.iter().map(|event| &event.handler);
                scope.endings().chain(events).chain(&scope.compensation).chain(&scope.subprocesses).collect()
            }
            _ => Vec::new(),
        }
    }

    fn blocks(&self) -> Vec<&Block> {
        let mut blocks = match &self.body {
            Body::Sequence(block) | Body::Flow { branches: block, .. } | Body::Opaque { nested: block, .. } => {
                vec![block]
            }
            Body::While { body, .. } | Body::RepeatUntil { body, .. } => vec![body],
            Body::If(alternatives) => alternatives.iter().map(|alternative| &alternative.body).collect(),
            Body::Scope(scope) => vec![&scope.body],
            _ => Vec::new(),
        };
        blocks.extend(self.handlers().into_iter().map(|handler| &handler.body));
        blocks
    }
}

impl Scope {
    /// The fault and termination handlers, of which at most one runs.
    fn endings(&self) -> impl Iterator<Item = &Handler> {
        self.catches.iter().map(|catch| &catch.handler).chain(&self.termination)
    }

    /// The ranges of activity numbers of the fault and termination handlers, except the one that runs.
    pub fn unused_handlers(&self, running: Option<&Handler>) -> Vec<&Range<u32>> {
        let is_unused = |handler: &&Handler| running.is_none_or(|running| !std::ptr::eq(*handler, running));
        self.endings().filter(is_unused).map(|handler| &handler.body.numbers).collect()
    }
}

impl Activity {
    /// Visits each step that can evaluate an expression, in this activity and its descendants.
    pub(super) fn each_step(&mut self, visit: &mut impl FnMut(&mut Step)) {
        let (mut steps, mut blocks, mut handlers) = (Vec::new(), Vec::new(), Vec::new());
        match &mut self.body {
            Body::Basic(step) | Body::Receive(step) | Body::Throw { step, .. } => steps.push(step),
            Body::Invoke { request, response } => steps.extend([request].into_iter().chain(response.as_deref_mut())),
            Body::Assign(copies) => steps.extend(copies),
            Body::Call(call) => steps.push(&mut call.step),
            Body::Sequence(block) | Body::Flow { branches: block, .. } => blocks.push(block),
            Body::Opaque { step, nested: body }
            | Body::While { condition: Condition { step, .. }, body }
            | Body::RepeatUntil { condition: Condition { step, .. }, body } => {
                (steps, blocks) = (vec![step], vec![body])
            }
            Body::If(alternatives) => {
                for Alternative { condition, body, .. } in alternatives {
                    steps.extend(condition.as_mut().map(|condition| &mut condition.step));
                    blocks.push(body);
                }
            }
            Body::ForEach(for_each) => (steps, handlers) = (vec![&mut for_each.bounds], vec![&mut for_each.pass]),
            Body::Pick { timers, branches } => (steps, handlers) = (vec![timers], branches.iter_mut().collect()),
            Body::Scope(scope) => {
                let Scope { initialisers, catches, events, compensation, termination, subprocesses, body, .. } =
                    &mut **scope;
                (steps, blocks) = (initialisers.iter_mut().collect(), vec![body]);
                for EventHandler { timers, handler, .. } in events {
                    steps.extend(timers);
                    handlers.push(handler);
                }
                let catches = catches.iter_mut().map(|catch| &mut catch.handler);
                handlers.extend(catches.chain(compensation).chain(termination).chain(subprocesses));
            }
            Body::Rethrow | Body::Replay { .. } | Body::Exit | Body::Compensate { .. } => {}
        }
        for Handler { entry, body, .. } in handlers {
            steps.push(entry);
            blocks.push(body);
        }
        let conditions =
            self.skip.as_deref_mut().into_iter().chain(self.sources.iter_mut().filter_map(|it| it.condition.as_mut()));
        steps.extend(self.trace.as_deref_mut());
        steps.into_iter().chain(conditions.map(|condition| &mut condition.step)).for_each(&mut *visit);
        blocks.into_iter().flat_map(|block| &mut block.activities).for_each(|inner| inner.each_step(visit));
    }
}
