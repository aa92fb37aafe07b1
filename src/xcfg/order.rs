//! Answers how two nodes are ordered, without storing any pair.
//!
//! The innermost construct that contains both nodes decides. If links order its branches, the answer comes from the set
//! of nodes that may still run when each of the two is reached.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::graph::{Class, Construct, Xcfg};
use super::ids::{ConstructId, NodeId};
use super::kinds::Role;
use super::lanes::Lanes;
use super::pending::Pending;
use crate::datalog::Set;
use crate::limits;

/// Ordering two nodes takes about as long as this many look-ups in a table.
const STEPS_PER_PAIR: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Before,
    After,
    /// The nodes are mutually exclusive within one iteration, or are the same node.
    Apart,
    Unordered,
}

pub struct Order<'g> {
    graph: &'g Xcfg<'g>,
    pub lanes: Lanes,
    /// By construct: the innermost compensation handler, and the innermost isolated scope, that it is or lies in.
    handlers: Vec<Option<ConstructId>>,
    isolations: Vec<Option<ConstructId>>,
    open: OnceCell<Pending>,
}

impl<'g> Order<'g> {
    pub fn new(graph: &'g Xcfg<'g>) -> Self {
        let (mut handlers, mut isolations) = (Vec::new(), Vec::new());
        for id in graph.construct_ids() {
            let construct = graph.construct(id);
            let inherited =
                |known: &[Option<ConstructId>]| construct.parent.and_then(|parent| known[parent.0 as usize]);
            let compensates = construct.snapshot.is_some();
            handlers.push(if compensates { Some(id) } else { inherited(&handlers) });
            // A compensation handler is outside the isolation of its own scope.
            let isolation = inherited(&isolations).filter(|&scope| !compensates || construct.parent != Some(scope));
            isolations.push(isolation.or(construct.isolated.then_some(id)));
        }
        Order { graph, lanes: Lanes::new(graph), handlers, isolations, open: OnceCell::new() }
    }

    pub fn before(&self, first: NodeId, second: NodeId) -> bool {
        let relations = self.relations(first, second);
        relations.contains(&Relation::Before)
            && relations.iter().all(|it| matches!(it, Relation::Before | Relation::Apart))
    }

    /// Whether the nodes lie in different branches of one instance of a parallel construct, and either may run first.
    pub fn unordered(&self, first: NodeId, second: NodeId) -> bool {
        self.relations(first, second).contains(&Relation::Unordered)
    }

    /// Whether the nodes are unordered, and not kept apart by isolation.
    pub fn interleaved(&self, first: NodeId, second: NodeId) -> bool {
        let isolated =
            matches!((self.isolation(first), self.isolation(second)), (Some(one), Some(other)) if one != other);
        !isolated && self.unordered(first, second)
    }

    pub fn concurrent(&self, first: NodeId, second: NodeId) -> bool {
        let in_two_instances = |body: ConstructId| {
            self.overlapping_around(second).any(|other| other == body)
                && !(self.is_isolated_in(first, body) && self.is_isolated_in(second, body))
        };
        self.overlapping_around(first).any(in_two_instances) || self.interleaved(first, second)
    }

    /// The constructs around the node of which several instances can be under way at once.
    pub fn overlapping_around(&self, node: NodeId) -> impl Iterator<Item = ConstructId> {
        self.lanes
            .of(self.graph, node)
            .iter()
            .map(|lane| lane.child)
            .filter(|&child| self.graph.construct(child).overlaps_itself)
    }

    /// Whether the node lies in an isolated scope that is inside the construct.
    pub fn is_isolated_in(&self, node: NodeId, construct: ConstructId) -> bool {
        self.isolation(node).is_some_and(|scope| self.graph.contains(construct, self.graph.construct(scope).start))
    }

    fn isolation(&self, node: NodeId) -> Option<ConstructId> {
        let node = self.graph.node(node);
        // The join, skip and transition nodes of a scope run outside its isolation.
        let is_outside =
            matches!(node.role, Role::Join | Role::SkipCondition | Role::Transition | Role::Skip | Role::JoinFailure);
        self.isolations[node.owner.0 as usize].filter(|&scope| !is_outside || scope != node.owner)
    }

    /// The relation of the two nodes for each call site: a node in a compensation handler is ordered as its caller.
    fn relations(&self, first: NodeId, second: NodeId) -> SmallVec<[Relation; 1]> {
        let callers = |node: NodeId, other: NodeId| {
            let handler =
                self.handlers[self.graph.node(node).owner.0 as usize].filter(|&it| !self.graph.contains(it, other))?;
            Some(&self.graph.construct(handler).callers)
        };
        let (mut pairs, mut relations) = (SmallVec::from_buf([(first, second)]), SmallVec::new());
        let mut next = 0;
        while let Some(&(first, second)) = pairs.get(next) {
            next += 1;
            limits::count_steps(STEPS_PER_PAIR * pairs.len());
            let moved: Vec<_> = match (callers(first, second), callers(second, first)) {
                (Some(callers), _) => callers.iter().map(|&caller| (caller, second)).collect(),
                (None, Some(callers)) => callers.iter().map(|&caller| (first, caller)).collect(),
                (None, None) => {
                    relations.push(self.relation(first, second));
                    continue;
                }
            };
            for pair in moved {
                if !pairs.contains(&pair) {
                    pairs.push(pair);
                }
            }
        }
        relations
    }

    fn relation(&self, first: NodeId, second: NodeId) -> Relation {
        let graph = self.graph;
        let below_common = |node: NodeId, other: NodeId| {
            graph.outward(graph.node(node).owner).take_while(|&it| !graph.contains(it, other)).last()
        };
        if let (Some(one), Some(other)) = (below_common(first, second), below_common(second, first)) {
            let (left, right) = (graph.construct(one), graph.construct(other));
            match (left.branch, right.branch) {
                (Some(mine), Some(theirs)) if mine != theirs => {
                    return self.across_branches((first, one), (second, other));
                }
                (None, None) if left.class != Class::Activity && right.class != Class::Activity => {
                    return Relation::Apart;
                }
                _ => {}
            }
        }
        match first.cmp(&second) {
            std::cmp::Ordering::Less => Relation::Before,
            std::cmp::Ordering::Equal => Relation::Apart,
            std::cmp::Ordering::Greater => Relation::After,
        }
    }

    fn across_branches(&self, first: (NodeId, ConstructId), second: (NodeId, ConstructId)) -> Relation {
        if self.follows_the_stop(first) && !self.outlives_the_stop(second) {
            return Relation::After;
        }
        if self.follows_the_stop(second) && !self.outlives_the_stop(first) {
            return Relation::Before;
        }
        if !self.graph.construct(first.1).parent.is_some_and(|parallel| self.graph.construct(parallel).linked) {
            return Relation::Unordered;
        }
        let may_follow = |late: NodeId, early: NodeId| self.open_at(early).has(self.graph.node(late).rank);
        match (may_follow(first.0, second.0), may_follow(second.0, first.0)) {
            (true, true) => Relation::Unordered,
            (false, true) => Relation::Before,
            (true, false) => Relation::After,
            (false, false) => Relation::Apart,
        }
    }

    /// The ranks of the nodes that may not have run when this one is reached.
    fn open_at(&self, node: NodeId) -> Set {
        self.open.get_or_init(|| Pending::new(self.graph, |ranks| ranks)).at(node)
    }

    /// Whether the node lies in a compensation handler, and so runs wherever that handler is called.
    pub fn is_in_compensation(&self, node: NodeId) -> bool {
        self.handlers[self.graph.node(node).owner.0 as usize].is_some()
    }

    fn path_to(&self, (node, branch): (NodeId, ConstructId)) -> impl Iterator<Item = &Construct<'g>> {
        let beyond = self.graph.construct(branch).parent;
        self.graph
            .outward(self.graph.node(node).owner)
            .take_while(move |&it| Some(it) != beyond)
            .map(|it| self.graph.construct(it))
    }

    /// Whether the node lies in a termination handler that runs only once the whole of this branch is stopped.
    pub fn follows_the_stop(&self, place: (NodeId, ConstructId)) -> bool {
        let mut outside = self.path_to(place).skip_while(|construct| construct.kind != "terminationHandler").peekable();
        outside.peek().is_some()
            && outside.skip(2).skip_while(|it| it.forks.is_empty()).all(|it| it.kind != "scope" && it.kind != "forEach")
    }

    fn outlives_the_stop(&self, place: (NodeId, ConstructId)) -> bool {
        self.path_to(place).any(|construct| construct.class == Class::Handler && construct.branch.is_none())
    }
}
