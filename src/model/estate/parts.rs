//! What an estate is made of. Its parts refer to each other by index.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::model::files::{Document, ProjectKind};
use crate::model::policies::Policies;
use crate::syntax::{Element, InputError, Node, QName, Span};

#[derive(Default)]
pub struct Estate {
    pub composites: Vec<Composite>,
    pub components: Vec<Component>,
    pub ports: Vec<Port>,
    pub wires: Vec<Wire>,
    pub bindings: Vec<Binding>,
    pub forwards: Vec<Forward>,
    pub resources: Vec<Resource>,
    pub settings: Vec<Setting>,
    pub events: Vec<Event>,
    /// A component that publishes the event, and one that gets it.
    pub deliveries: Vec<(usize, QName, usize)>,
    /// A port that writes to a queue, and one that reads it.
    pub queues: Vec<(usize, usize)>,
    /// Each file of Service Bus, with its own port, or with a port whose template or adapter it is.
    pub bus_files: Vec<(PathBuf, usize)>,
    /// The adapters, component types and files of Service Bus that cannot be read.
    pub unreadable_files: BTreeMap<PathBuf, InputError>,
    pub missing_files: Vec<MissingFile>,
}

/// A file that does not exist or cannot be read, with the place that needs it.
pub struct MissingFile {
    pub file: String,
    pub cause: String,
    pub place: Mention,
}

/// A place in a descriptor.
#[derive(Clone)]
pub struct Mention {
    pub file: Arc<Document>,
    pub span: Span,
    /// The composite that the file belongs to. For a Service Bus file, the first composite that leads to it.
    pub owner: Option<usize>,
}

/// A unit of deployment: an Oracle composite or suitcase, an ODE unit, or a lone process.
pub struct Composite {
    pub name: String,
    /// None for a lone process.
    pub kind: Option<ProjectKind>,
    /// The root of its descriptor, or of the lone process.
    pub place: Mention,
    /// Its descriptor, and then its policies, plans, adapters and component types.
    pub files: Vec<Arc<Document>>,
    pub policies: Policies,
    pub imports: Vec<Import>,
}

pub struct Import {
    pub location: String,
    /// The location is the URL of a running service, whichever plan is applied.
    pub is_served: bool,
    pub place: Mention,
}

/// A process, a mediator or any other part of a composite, or a service or a pipeline of Service Bus.
pub struct Component {
    pub name: String,
    pub kind: String,
    /// None in Service Bus.
    pub composite: Option<usize>,
    /// The name of its composite, or of its project in Service Bus.
    pub project: String,
    /// The file of a process or a mediator.
    pub source: Option<PathBuf>,
    /// No file lies at `source`.
    pub lacks_source: bool,
    /// The component is a split-join, or a Service Bus pipeline that changes the body of the message.
    pub reshapes: bool,
    pub place: Mention,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Composite(usize),
    Component(usize),
    Port(usize),
}

/// A service or a reference.
pub struct Port {
    pub name: String,
    pub holder: Holder,
    pub is_service: bool,
    pub interface: Option<QName>,
    pub callback: Option<QName>,
    pub place: Mention,
}

pub struct Wire {
    /// The source and the target port. An end that matches no port is an `Err` with its name.
    pub ends: [Result<usize, String>; 2],
    pub place: Mention,
}

/// How a port meets the world outside its composite.
pub struct Binding {
    pub port: usize,
    pub kind: String,
    /// The address with its secrets masked. It may be empty.
    pub address: String,
    /// A plan replaces the address.
    pub is_replaced: bool,
    pub destination: Destination,
    pub place: Mention,
}

pub enum Destination {
    Ports(Vec<usize>),
    /// There is nothing to resolve: the binding is inbound, or is an adapter.
    Itself,
    /// Nothing in the searched folders has the address.
    Elsewhere,
    /// Several equally near projects or proxies have the address.
    Tie,
    /// A plan sends the calls to something else.
    Replaced,
    /// The project or proxy cannot be read, or the address matches nothing and an unreadable file might declare it.
    Unreadable,
    /// The address names this composite, which has no service of this name.
    NoService(usize, String),
}

/// In Service Bus, a message goes on from one port to the next.
pub struct Forward {
    pub from: usize,
    pub to: usize,
    /// The incoming operation that it applies to: `Some("")` for the default branch, or None for all.
    pub operation: Option<String>,
    /// The operation that is called on `to`. None if it is the incoming one.
    pub sent: Option<String>,
    /// The message is a new one, as in a callout.
    pub is_new_message: bool,
    pub place: Mention,
}

/// A table, a procedure, a queue or a folder that an adapter works on.
pub struct Resource {
    pub port: usize,
    /// The operation that uses the resource. Empty for all operations.
    pub operation: String,
    pub kind: &'static str,
    pub name: String,
    pub access: &'static str,
    /// The JNDI name of its connection, which may be empty.
    pub connection: String,
    pub place: Mention,
}

pub struct Setting {
    pub holder: Holder,
    pub name: String,
    /// The value, masked if it holds a secret.
    pub value: String,
    /// A plan replaces the value.
    pub is_replaced: bool,
    pub place: Mention,
}

pub struct Event {
    pub component: usize,
    pub name: QName,
    pub is_published: bool,
    pub place: Mention,
}

impl Mention {
    /// The start tag of another element of the same file.
    pub fn at(&self, node: Node<'_>) -> Self {
        Mention { span: node.span(), ..self.clone() }
    }

    pub fn line(&self) -> usize {
        self.file.source().line_of(self.span.start())
    }
}

impl Estate {
    pub fn composite_of(&self, holder: Holder) -> Option<usize> {
        match holder {
            Holder::Composite(composite) => Some(composite),
            Holder::Component(component) => self.components[component].composite,
            Holder::Port(port) => self.composite_of(self.ports[port].holder),
        }
    }
}
