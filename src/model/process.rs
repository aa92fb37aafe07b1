//! A process, the same for every version of BPEL.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use roxmltree::NodeId;

use super::access::Access;
use super::assumptions::Assumptions;
use super::conversation::{Channel, Operation, Signal};
use super::definitions::{Definitions, Load, Outcome};
use super::expression::{Atom, Expression};
use super::fault::{Fault, Raiser};
use super::files::Document;
use super::formula::Formula;
use super::ids::{CallId, ExpressionId, LinkId, VarId};
use super::maps::{MapCall, Maps};
use super::names::Names;
use super::place::Place;
use super::profile::{Leniency, Profile};
use super::sensors::Sensors;
use super::variable::{Content, Variable};
use crate::limits::Lease;
use crate::syntax::{Element, Extent, Node, QName, Source, Span, Xml};

pub struct Process {
    pub source: Source,
    pub(super) xml: Xml,
    pub names: Names,
    /// The process as a scope.
    pub root: Activity,
    pub variables: Vec<Variable>,
    pub links: Vec<Link>,
    pub channels: Vec<Channel>,
    pub expressions: Vec<Expression>,
    pub definitions: Definitions,
    pub maps: Maps,
    pub sensors: Sensors,
    pub profile: Profile,
    pub leniency: Leniency,
    /// The process is older than WS-BPEL 2.0: in BPEL4WS 1.0 or 1.1, in a draft of 2.0, or without a namespace.
    pub is_legacy: bool,
    /// The file is an Oracle mediator, and not BPEL.
    pub is_mediator: bool,
    pub assumptions: Arc<Assumptions>,
    pub not_understood: Vec<Gap>,
    pub(super) _lease: Lease,
}

/// Something that the analysis could not take into account.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub span: Span,
    pub what: String,
    pub lack: Lack,
    /// For an import, the argument of `--import-map` that would resolve it.
    pub mapping: Option<String>,
}

/// What a gap leaves unknown, from the least harmful to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    Import,
    /// What some part of a map reads and makes.
    Map,
    /// What some code reads and writes, and whether it faults.
    Data,
    /// Which activities run, and in what order.
    Control,
}

pub struct Link {
    pub name: String,
    /// Where it is declared, if it is.
    pub declaration: Option<Span>,
    pub element: Option<NodeId>,
    /// The numbers of the activities that name the link. A valid link has one source and one target.
    pub sources: Vec<u32>,
    pub targets: Vec<u32>,
    /// The kind of construct, such as a loop, whose boundary the link crosses although the standard forbids it.
    pub crosses: Option<&'static str>,
}

pub struct Activity {
    /// The activity's element name in WS-BPEL 2.0, whatever the version.
    pub kind: &'static str,
    /// The name of its element as written, such as `switch`.
    pub element: String,
    pub name: Option<String>,
    pub extent: Extent,
    /// Activities are numbered in pre-order. The range starts with this one's number and covers its descendants.
    pub numbers: Range<u32>,
    /// Whether it is, or contains, an activity that creates the instance.
    pub starts: bool,
    pub join: Option<Box<Join>>,
    pub skip: Option<Box<Condition>>,
    pub sources: Vec<LinkSource>,
    pub body: Body,
    pub raises: Raises,
    /// What is logged when it completes.
    pub trace: Option<Box<Step>>,
}

/// The faults of an activity's timeout and assertions.
#[derive(Default)]
pub struct Raises {
    /// The faults that it may raise instead of doing its work.
    pub before: Vec<Fault>,
    pub after: Vec<Fault>,
}

pub struct Join {
    pub links: Vec<LinkId>,
    pub condition: Formula<LinkId>,
    pub expressions: Vec<ExpressionId>,
    pub suppresses_failure: bool,
}

pub struct LinkSource {
    pub link: LinkId,
    pub condition: Option<Condition>,
}

/// Activities that run one after another, or the branches of a flow.
#[derive(Default)]
pub struct Block {
    pub activities: Vec<Activity>,
    pub numbers: Range<u32>,
}

/// One indivisible step. It reads before it writes.
#[derive(Clone, Default)]
pub struct Step {
    pub span: Span,
    pub accesses: Vec<Access>,
    pub operation: Option<Box<Operation>>,
    /// The business event that it publishes, or that it takes.
    pub event: Option<Box<QName>>,
    pub signals: Vec<Signal>,
    /// Where the properties of its correlation sets lie in its message.
    pub correlated: Vec<Place>,
    pub timers: Vec<Timer>,
    pub expressions: Vec<ExpressionId>,
    /// The step's calls of maps, including the calls that those maps make.
    pub maps: Vec<CallId>,
}

/// A duration or a deadline that is a constant.
#[derive(Clone)]
pub struct Timer {
    /// `for`, `until` or `repeatEvery`.
    pub clause: &'static str,
    pub written: String,
    /// The XML Schema type (`duration`, `dateTime` or `date`) that accepts the value, if any does.
    pub valid_as: Option<&'static str>,
}

pub struct Condition {
    /// The condition for display: as written, on one line and with secrets masked.
    pub text: String,
    pub step: Step,
    pub formula: Formula<Atom>,
}

pub enum Body {
    /// An activity that only reads and writes.
    Basic(Step),
    Receive(Step),
    Invoke {
        request: Step,
        response: Option<Box<Step>>,
    },
    Assign(Vec<Step>),
    Throw {
        step: Step,
        fault: Fault,
    },
    Rethrow,
    /// Starts an enclosing scope again: the one of this name, or the nearest.
    Replay {
        scope: Option<String>,
    },
    Exit,
    Compensate {
        target: Option<String>,
    },
    Sequence(Block),
    Flow {
        links: Vec<LinkId>,
        branches: Block,
    },
    If(Vec<Alternative>),
    While {
        condition: Condition,
        body: Block,
    },
    RepeatUntil {
        condition: Condition,
        body: Block,
    },
    ForEach(Box<ForEach>),
    Pick {
        timers: Step,
        branches: Vec<Handler>,
    },
    Scope(Box<Scope>),
    /// Code that may raise any fault, with any standard activities inside it.
    Opaque {
        step: Step,
        nested: Block,
    },
    Call(Box<Call>),
}

/// A call of a subprocess.
pub struct Call {
    pub target: String,
    /// The target's index among the inline subprocesses. None if it is not one of them.
    pub routine: Option<usize>,
    pub arguments: Step,
    /// The parameters whose argument is a single place: the name, the place, and whether it is passed by reference.
    pub bindings: Vec<(String, Place, bool)>,
    /// The arguments, and a guess at what the subprocess does to the caller's variables.
    pub step: Step,
    /// False if every path through the subprocess plainly ends in an exit or a fault.
    pub returns: bool,
}

/// A branch of an `if`. The `else` has no condition.
pub struct Alternative {
    pub extent: Extent,
    pub condition: Option<Condition>,
    pub body: Block,
}

pub struct ForEach {
    pub bounds: Step,
    /// The number of passes, where the bounds are constant.
    pub passes: Option<u64>,
    /// The condition that there is at least one pass, where only the start value is constant.
    pub has_passes: Option<Condition>,
    pub parallel: bool,
    pub has_completion_condition: bool,
    /// How many passes the completion condition needs, where that is a constant.
    pub needed: Option<u64>,
    /// One pass, which starts by writing the counter.
    pub pass: Handler,
}

#[derive(Default)]
pub struct Scope {
    pub variables: Vec<VarId>,
    pub start: Step,
    pub initialisers: Vec<Step>,
    pub isolated: bool,
    pub exits_on_standard_fault: bool,
    pub catches: Vec<Catch>,
    pub events: Vec<EventHandler>,
    pub compensation: Option<Handler>,
    pub termination: Option<Handler>,
    /// Subprocesses, which stand apart from the body.
    pub subprocesses: Vec<Handler>,
    pub body: Block,
}

/// A block that is entered by a step of its own: a handler, a branch of a pick, or a pass of a forEach.
pub struct Handler {
    pub kind: &'static str,
    pub extent: Extent,
    pub variables: Vec<VarId>,
    pub entry: Step,
    pub body: Block,
}

pub struct EventHandler {
    /// What is evaluated when the handler is installed.
    pub timers: Vec<Step>,
    pub repeats: bool,
    pub handler: Handler,
}

/// A fault handler. With neither a name nor data, it is a `catchAll`.
pub struct Catch {
    pub name: Option<QName>,
    pub data: Option<Content>,
    /// Who raises a fault of that name.
    pub raiser: Raiser,
    /// In 1.1 the name alone matches a fault without data, even if the catch has a variable.
    pub is_legacy: bool,
    pub handler: Handler,
}

impl Gap {
    pub fn new(span: Span, what: String, lack: Lack) -> Self {
        Gap { span, what, lack, mapping: None }
    }
}

impl Process {
    /// A key that is equal for two processes with the same text, profile, imports, maps and fault policies.
    pub fn identity(&self) -> impl std::hash::Hash {
        let Definitions { files, loads, project, .. } = &self.definitions;
        let outcome = |load: &Load| {
            let detail = match &load.outcome {
                Outcome::Read { file, is_exact, is_miscased } => {
                    (u8::from(*is_exact), is_miscased.then(|| files[*file].document.name.clone()))
                }
                Outcome::Unresolved(unresolved) => (unresolved.expected_at as u8, load.failure()),
                Outcome::Unreadable(_) | Outcome::Unlocated => (u8::MAX, load.failure()),
            };
            FxBuildHasher.hash_one((load.file(), load.paths.len(), &load.import.location, detail))
        };
        let loads: Vec<_> = loads.iter().map(outcome).collect();
        let files: Vec<_> = files.iter().map(|file| (file.rank as u8, file.document.digest())).collect();
        let digest = |call: &MapCall| {
            let found = call.map.as_ref().map(|&it| (it, self.maps.files[it].document.digest()));
            found.map_err(|it| (it.expected_at.map(|at| at as u8), it.cause.clone(), it.similar.clone()))
        };
        let maps: Vec<_> = self.maps.calls.iter().map(digest).collect();
        let project = project.as_ref().map(|(kind, _)| kind.name());
        let recoveries: Vec<_> = self.channels.iter().map(|it| it.recoveries.clone()).collect();
        let deployment = (self.profile.name(), self.leniency, project, recoveries, self.sensors.clone());
        (FxBuildHasher.hash_one(self.source.text()), deployment, files, loads, maps)
    }

    /// The imported files, descriptors and maps that the process depends on.
    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.definitions
            .files
            .iter()
            .map(|file| &file.document)
            .chain(self.maps.files.iter().map(|file| &file.document))
    }

    pub fn root_element(&self) -> Node<'_> {
        self.xml.root().expect("the process has been parsed")
    }

    pub fn element(&self, id: NodeId) -> Node<'_> {
        self.root_element().document().get_node(id).expect("the id is of this tree")
    }

    pub fn variable(&self, id: VarId) -> &Variable {
        &self.variables[id.0 as usize]
    }

    /// A place as a user would write it.
    pub fn describe(&self, place: &Place) -> String {
        let mut text = self.variable(place.variable).name.clone();
        place.segments.iter().for_each(|segment| _ = write!(text, "{segment}"));
        text
    }

    pub fn link(&self, id: LinkId) -> &Link {
        &self.links[id.0 as usize]
    }
}

impl Activity {
    /// An activity without links, conditions or faults of its own.
    pub(super) fn bare(kind: &'static str, node: Node<'_>, numbers: Range<u32>, body: Body) -> Self {
        Activity {
            kind,
            element: node.local().to_owned(),
            name: node.value("name").map(str::to_owned),
            extent: node.extent(),
            numbers,
            starts: false,
            join: None,
            skip: None,
            trace: None,
            sources: Vec::new(),
            raises: Raises::default(),
            body,
        }
    }
}

impl Step {
    pub fn new(span: Span, accesses: Vec<Access>) -> Self {
        Step { span, accesses, ..Step::default() }
    }
}

impl Body {
    pub fn code(step: Step) -> Self {
        Body::Opaque { step, nested: Block::default() }
    }
}

impl Block {
    /// Each activity, with whether it precedes the start activity. In a block without one, all get `inherited`.
    pub fn around_start(&self, inherited: bool) -> impl Iterator<Item = (&Activity, bool)> {
        let start = self.activities.iter().position(|activity| activity.starts);
        self.activities.iter().zip((0..).map(move |position| start.map_or(inherited, |start| position < start)))
    }

    pub fn starts(&self) -> bool {
        self.activities.iter().any(|activity| activity.starts)
    }
}
