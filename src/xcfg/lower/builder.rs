//! Appends nodes and edges to the end of the path that is being built.

use rustc_hash::FxHashMap;

use super::state::{Frame, LateHandlers, Raised, Round, Routine, Tail};
use crate::datalog::Set;
use crate::limits;
use crate::model::{Activity, LinkSources, Process, Step, VarId};
use crate::syntax::{Extent, Span};
use crate::xcfg::choosing::{self, Candidates};
use crate::xcfg::graph::{Class, Construct, Edge, Gate, LinkNodes, Node, Xcfg};
use crate::xcfg::ids::{ConstructId, NodeId};
use crate::xcfg::kinds::{EdgeKind, Role};
use crate::xcfg::{numbering, visits};

/// Each call of a compensation handler has nodes of its own, so a small process can have a huge graph.
const MAX_NODES: usize = 1_000_000;

pub fn lower(process: &Process) -> Xcfg<'_> {
    let mut builder = Builder {
        graph: Xcfg {
            process,
            nodes: Vec::new(),
            edges: Vec::new(),
            constructs: Vec::new(),
            links: vec![LinkNodes::default(); process.links.len()],
            declarations: Vec::new(),
            waits: Vec::new(),
            tests: Vec::new(),
            decisions: Default::default(),
            by_rank: Vec::new(),
            sweep: Vec::new(),
            visits: Vec::new(),
            pauses: Vec::new(),
            delays: Vec::new(),
            lease: Default::default(),
        },
        tail: Tail { live: false, ..Tail::at(NodeId(0)) },
        open: Vec::new(),
        frame: Default::default(),
        candidates: Candidates { links: vec![Vec::new(); process.links.len()], ..Candidates::default() },
        link_inputs: Vec::new(),
        sources: LinkSources::new(process),
        routines: Vec::new(),
        compensable: Vec::new(),
        calls: 0,
        rounds: FxHashMap::default(),
        caught: None,
        late_handlers: Vec::new(),
        parallel_depth: 0,
        before_start: false,
    };
    builder.activity(&process.root);
    let Builder { mut graph, candidates, .. } = builder;
    numbering::number(&mut graph);
    visits::order_visits(&mut graph);
    graph.tests = candidates.tests.clone();
    graph.decisions = Set::with_own_store(|| choosing::choose(&graph, candidates));
    graph
}

pub(super) struct Builder<'p> {
    pub(super) graph: Xcfg<'p>,
    pub(super) tail: Tail,
    /// The constructs that are being built, the innermost last.
    pub(super) open: Vec<ConstructId>,
    pub(super) frame: Frame,
    pub(super) candidates: Candidates<'p>,
    /// By `LinkId`: the nodes to connect to in order to make the link false (index 0) and true (index 1).
    pub(super) link_inputs: Vec<[NodeId; 2]>,
    pub(super) sources: LinkSources<'p>,
    /// The compensation handlers found so far directly inside the scope that is being built.
    pub(super) routines: Vec<Routine<'p>>,
    /// The compensation handlers that a `compensate` can call from here.
    pub(super) compensable: Vec<Routine<'p>>,
    /// The number of calls of compensation handlers built so far.
    pub(super) calls: usize,
    /// The shared call sequences, keyed by the handlers that each calls.
    pub(super) rounds: FxHashMap<Vec<ConstructId>, Round>,
    /// The faults that a `rethrow` can raise from here.
    pub(super) caught: Option<Vec<Raised>>,
    pub(super) late_handlers: Vec<LateHandlers<'p>>,
    pub(super) parallel_depth: usize,
    /// True until the start activity has created the instance. No engine fault is raised before then.
    pub(super) before_start: bool,
}

impl<'p> Builder<'p> {
    pub(super) fn current(&self) -> ConstructId {
        *self.open.last().expect("every node lies in the process")
    }

    pub(super) fn construct(&mut self) -> &mut Construct<'p> {
        self.construct_mut(self.current())
    }

    pub(super) fn construct_mut(&mut self, id: ConstructId) -> &mut Construct<'p> {
        &mut self.graph.constructs[id.0 as usize]
    }

    pub(super) fn node_mut(&mut self, id: NodeId) -> &mut Node<'p> {
        &mut self.graph.nodes[id.0 as usize]
    }

    pub(super) fn open_construct(
        &mut self,
        class: Class,
        kind: &'static str,
        activity: &'p Activity,
        extent: Extent,
    ) -> ConstructId {
        let (id, parent) = (ConstructId(self.graph.constructs.len() as u32), self.open.last().copied());
        self.graph.constructs.push(Construct {
            class,
            kind,
            activity,
            extent,
            parent,
            children: Vec::new(),
            start: NodeId(0),
            end: NodeId(0),
            last: NodeId(0),
            forks: Vec::new(),
            branch: None,
            linked: false,
            has_links_out: false,
            overlaps_itself: false,
            repeats: false,
            isolated: false,
            implicit: false,
            callers: Vec::new(),
            calls: Vec::new(),
            snapshot: None,
            ranks: 0..0,
        });
        if let Some(parent) = parent {
            self.construct_mut(parent).children.push(id);
        }
        self.open.push(id);
        id
    }

    /// Opens a branch or a handler of the current activity.
    pub(super) fn open_part(&mut self, class: Class, kind: &'static str, extent: Extent) -> ConstructId {
        let activity = self.construct().activity;
        self.open_construct(class, kind, activity, extent)
    }

    pub(super) fn close_part(&mut self) {
        self.construct().end = self.tail.node;
        self.close_construct();
    }

    pub(super) fn close_construct(&mut self) {
        self.construct().last = self.tail.via.unwrap_or(self.tail.node);
        self.open.pop();
    }

    /// Adds a node to the current construct, without edges.
    pub(super) fn node(&mut self, role: Role) -> NodeId {
        let (owner, span) = (self.current(), self.construct().extent.start_tag);
        let (settles, interrupts) = (Vec::new(), Vec::new());
        limits::require(self.graph.nodes.len() < MAX_NODES, "1,000,000 nodes in its graph");
        self.graph.lease.reserve(&mut self.graph.nodes, 1);
        self.graph.nodes.push(Node { owner, role, span, step: None, gate: None, settles, interrupts, rank: 0 });
        NodeId(self.graph.nodes.len() as u32 - 1)
    }

    pub(super) fn declaration(&mut self, span: Span) -> NodeId {
        let node = self.node(Role::Declaration);
        self.node_mut(node).span = span;
        node
    }

    pub(super) fn declare(&mut self, variables: &[VarId]) {
        for &variable in variables {
            let node = self.declaration(self.graph.process.variable(variable).span);
            self.graph.declarations.push((variable, node));
        }
    }

    pub(super) fn append(&mut self, role: Role) -> NodeId {
        self.merge(role, &[self.tail])
    }

    pub(super) fn append_step(&mut self, role: Role, step: &'p Step) -> NodeId {
        let id = self.append(role);
        let node = self.node_mut(id);
        (node.span, node.step) = (step.span, Some(step));
        id
    }

    /// Appends a node that any one of these paths reaches.
    pub(super) fn merge(&mut self, role: Role, tails: &[Tail]) -> NodeId {
        let (node, current) = (self.node(role), self.current());
        for &tail in tails {
            self.connect(tail, node);
            self.wait(node, tail.node);
        }
        match role {
            Role::Start => self.construct().start = node,
            Role::End if self.parallel_depth > 0 => self.node_mut(node).settles.push(current),
            _ => {}
        }
        self.tail = Tail::at(node);
        node
    }

    pub(super) fn wait(&mut self, node: NodeId, earlier: NodeId) {
        if self.parallel_depth > 0 {
            self.graph.waits.push((node, earlier));
        }
    }

    pub(super) fn connect(&mut self, tail: Tail, to: NodeId) {
        if tail.live && tail.via.is_some() {
            self.draw(tail.node, to, tail.kind);
        }
        self.feed(tail, to);
    }

    /// Adds a data-flow edge from the end of the path to `to`, unless the path is dead.
    pub(super) fn feed(&mut self, tail: Tail, to: NodeId) {
        if tail.live {
            self.add_edge(Edge { from: tail.via.unwrap_or(tail.node), to, kind: tail.kind, carries: true });
        }
    }

    pub(super) fn draw(&mut self, from: NodeId, to: NodeId, kind: EdgeKind) {
        self.add_edge(Edge { from, to, kind, carries: false });
    }

    pub(super) fn add_edge(&mut self, edge: Edge) {
        self.graph.lease.reserve(&mut self.graph.edges, 1);
        self.graph.edges.push(edge);
    }

    /// Adds a helper node that any one of these paths reaches.
    pub(super) fn helper(&mut self, tails: &[Tail]) -> NodeId {
        let helper = self.node(Role::Helper);
        tails.iter().for_each(|&tail| self.feed(tail, helper));
        helper
    }

    pub(super) fn append_helper(&mut self) -> NodeId {
        let helper = self.helper(&[self.tail]);
        self.tail = self.tail.via(helper);
        helper
    }

    /// The node whose exit state is the state at the end of the path. For a dead path, a new unreachable node.
    pub(super) fn state(&mut self, tail: Tail) -> NodeId {
        if tail.live { tail.via.unwrap_or(tail.node) } else { self.helper(&[]) }
    }

    pub(super) fn gate(&mut self, gate: Gate) -> NodeId {
        let node = self.node(Role::Helper);
        self.node_mut(node).gate = Some(gate);
        node
    }

    /// Returns a node that is reached once all of `nodes` are, built as a balanced tree of gates.
    pub(super) fn all_of(&mut self, nodes: &[NodeId]) -> NodeId {
        if let [only] = nodes {
            return *only;
        }
        let (left, right) = nodes.split_at(nodes.len() / 2);
        let gate = Gate::Awaits(self.all_of(left), self.all_of(right));
        self.gate(gate)
    }
}
