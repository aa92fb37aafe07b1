//! Lowers parallel constructs: the branches of a flow, event handlers, and the passes of a forEach.

use super::builder::Builder;
use super::state::{Frame, LateHandlers, Tail};
use crate::model::{Block, EventHandler, ForEach, LinkId, Scope};
use crate::xcfg::graph::{Class, Construct};
use crate::xcfg::ids::{ConstructId, NodeId};
use crate::xcfg::kinds::{EdgeKind, Role};

/// A branch of a parallel construct that has been lowered.
struct Branch {
    end: Tail,
    frame: Frame,
    overlaps_itself: bool,
}

impl<'p> Builder<'p> {
    pub(super) fn flow(&mut self, links: &[LinkId], branches: &'p Block) {
        let start = self.append(Role::Start);
        for &link in links {
            let declaration = self.graph.process.link(link).declaration.map(|span| self.declaration(span));
            let nodes = &mut self.graph.links[link.0 as usize];
            (nodes.declaration, nodes.opened) = (declaration, start);
        }
        self.fork(start, &branches.numbers);
        let mut finished = Vec::new();
        for activity in &branches.activities {
            self.tail = Tail::at(start).by(EdgeKind::Concurrency);
            finished.push(self.branch(finished.len(), |builder| builder.activity(activity)));
        }
        let ends: Vec<_> = finished.iter().map(|branch| branch.end).collect();
        self.cut_short(finished, None);
        self.await_all(Role::End, &ends);
        self.parallel_depth -= 1;
    }

    /// Lowers the body of a scope in parallel with its event handlers.
    pub(super) fn body_with_events(&mut self, scope: &'p Scope) {
        let late = scope.body.starts();
        if !late {
            self.evaluate_timers(&scope.events);
        }
        let fork = self.append_helper();
        let entry = self.tail.by(EdgeKind::Concurrency);
        self.fork(fork, &scope.body.numbers);
        let mut installed = entry;
        if late {
            installed = entry.via(self.helper(&[]));
            self.construct().linked = true;
            self.construct().forks.extend(installed.via);
            self.late_handlers
                .extend(installed.via.map(|installed| LateHandlers { handlers: &scope.events, installed }));
        }
        self.tail = entry;
        let mut finished = vec![self.branch(0, |builder| builder.block(&scope.body))];
        if late {
            self.late_handlers.pop();
        }
        for event in &scope.events {
            finished.push(self.branch(finished.len(), |builder| builder.event_handler(event, installed)));
        }
        let ends: Vec<_> = finished.iter().map(|branch| branch.end).collect();
        self.cut_short(finished, None);
        self.await_all(Role::Resume, &ends);
        self.parallel_depth -= 1;
    }

    fn event_handler(&mut self, event: &'p EventHandler, installed: Tail) {
        let idle = self.helper(&[installed]);
        self.tail = installed.via(idle);
        self.open_part(Class::Handler, event.handler.kind, event.handler.extent);
        let construct = self.construct();
        (construct.overlaps_itself, construct.repeats) = (event.repeats, event.repeats);
        self.handler_body(&event.handler);
        if event.repeats {
            self.feed(self.tail, idle);
        }
        self.close_part();
        // The handler may never run, so the scope can end even if the handler cannot.
        let quiet = self.helper(&[Tail::at(idle), self.tail]);
        self.tail = Tail::at(self.tail.node).via(quiet);
    }

    fn evaluate_timers(&mut self, handlers: &'p [EventHandler]) {
        for timer in handlers.iter().flat_map(|handler| &handler.timers) {
            self.fallible(Role::Timer, timer);
        }
    }

    pub(super) fn install_late_handlers(&mut self) {
        for late in self.late_handlers.clone() {
            self.evaluate_timers(late.handlers);
            self.feed(self.tail, late.installed);
        }
    }

    pub(super) fn for_each(&mut self, for_each: &'p ForEach) {
        let start = self.fallible(Role::Start, &for_each.bounds);
        let several = for_each.passes.is_none_or(|passes| passes > 1);
        let overlaps = for_each.parallel && several;
        self.construct().repeats = several;
        if overlaps {
            self.fork(start, &(0..0));
        }
        let kind = if overlaps { EdgeKind::Concurrency } else { EdgeKind::Choice };
        let mut ways =
            [(for_each.passes.is_none_or(|passes| passes == 0), EdgeKind::Choice), (for_each.passes != Some(0), kind)]
                .map(|(live, kind)| Tail { live, ..Tail::at(start).by(kind) });
        if let Some(condition) = &for_each.has_passes {
            ways = [false, true].map(|outcome| self.assuming(ways[usize::from(outcome)], start, condition, outcome));
        }
        let no_pass;
        [no_pass, self.tail] = ways;
        let pass = |builder: &mut Self| {
            builder.open_part(Class::Branch, for_each.pass.kind, for_each.pass.extent);
            builder.construct().overlaps_itself = overlaps;
            builder.handler_body(&for_each.pass);
            let first = builder.construct().start;
            if several {
                builder.connect(builder.tail, first);
            }
            builder.close_part();
        };
        let stops_early = overlaps && for_each.has_completion_condition;
        if overlaps {
            let branch = self.branch(0, pass);
            self.cut_short(vec![branch], stops_early.then_some(self.tail));
            self.parallel_depth -= 1;
        } else {
            pass(self);
        }
        let (end, construct) = (self.merge(Role::End, &[self.tail, no_pass]), self.current());
        if stops_early {
            self.node_mut(end).interrupts.push(construct);
        }
    }

    fn fork(&mut self, node: NodeId, activities: &std::ops::Range<u32>) {
        let is_in_linked =
            self.open.iter().map(|&outer| self.graph.construct(outer)).any(|it| it.linked && it.kind == "flow");
        self.construct().linked =
            is_in_linked || (self.sources.has_links_in(activities) && self.construct().kind == "flow");
        self.construct().forks.push(node);
        self.parallel_depth += 1;
    }

    fn branch(&mut self, index: usize, build: impl FnOnce(&mut Self)) -> Branch {
        let known = self.construct().children.len();
        let frame = self.framed(build);
        let mut overlaps_itself = false;
        let children = self.construct().children[known..].to_vec();
        for child in children {
            let Construct { class, activity, .. } = self.graph.construct(child);
            let has_links_out = *class == Class::Activity && !self.sources.links_out_of(&activity.numbers).is_empty();
            let construct = self.construct_mut(child);
            (construct.branch, construct.has_links_out) = (Some(index), has_links_out);
            overlaps_itself |= self.graph.construct(child).overlaps_itself;
        }
        Branch { end: self.tail, frame, overlaps_itself }
    }

    fn await_all(&mut self, role: Role, ends: &[Tail]) {
        if ends.is_empty() {
            self.append(role);
            return;
        }
        let states: Vec<_> = ends.iter().map(|&end| self.state(end)).collect();
        let (all, node) = (self.all_of(&states), self.merge(role, &[]));
        self.feed(Tail::at(all), node);
        for end in ends {
            self.wait(node, end.node);
            if end.live {
                self.draw(end.node, node, EdgeKind::Concurrency);
            }
        }
    }

    /// Adds termination: a fault that leaves one branch stops the others wherever they are, and so does `early_end`.
    fn cut_short(&mut self, branches: Vec<Branch>, early_end: Option<Tail>) {
        if branches.iter().any(|branch| !branch.frame.stops.is_empty()) {
            self.terminate_siblings(&branches, early_end);
        }
        let escapes = branches.into_iter().flat_map(|branch| branch.frame.escapes).collect();
        let stopped: Vec<ConstructId> = self.construct().children.clone();
        for (class, node) in self.collect(escapes) {
            self.node_mut(node).interrupts.clone_from(&stopped);
            // A fault edge skips its node's effects, so leave from a helper: `node` must complete to kill its
            // decisions.
            let after = self.helper(&[Tail::at(node)]);
            self.raise(Tail::at(node).by(EdgeKind::Fault).via(after), class);
        }
    }

    /// Connects the termination entries of each branch to the faults of its siblings. One pass in each direction keeps
    /// the number of edges linear.
    fn terminate_siblings(&mut self, branches: &[Branch], early_end: Option<Tail>) {
        let from_outside = self.helper(&Vec::from_iter(early_end));
        self.frame.stops.push(from_outside);
        let mut sides = Vec::new();
        for branch in branches {
            let faulted = self.helper(&branch.frame.escapes.iter().map(|&(_, tail)| tail).collect::<Vec<_>>());
            sides.push((branch, Tail::at(faulted)));
        }
        for _direction in 0..2 {
            let mut others = Tail::at(from_outside);
            for &(branch, faulted) in &sides {
                let with_own = Tail::at(self.helper(&[others, faulted]));
                for &stop in &branch.frame.stops {
                    self.feed(if branch.overlaps_itself { with_own } else { others }, stop);
                }
                others = with_own;
            }
            sides.reverse();
        }
    }
}
