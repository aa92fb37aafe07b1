//! The parts of an atlas. They refer to each other by index, and the serialised fields are what the HTML report reads.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::sorting::distinct;

#[derive(Default, Serialize)]
pub struct Atlas {
    pub composites: Vec<Composite>,
    pub components: Vec<Component>,
    pub operations: Vec<Operation>,
    pub calls: Vec<Call>,
    pub resources: Vec<Resource>,
    pub services: Vec<Service>,
    pub unresolved: Vec<Unresolved>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Site {
    pub path: String,
    pub line: usize,
}

#[derive(Serialize)]
pub struct Composite {
    pub name: String,
    /// A word of the enum `Packaging`.
    pub kind: &'static str,
    /// The path of its descriptor, or of the process if no descriptor names that process.
    pub path: String,
}

#[derive(Serialize)]
pub struct Component {
    pub name: String,
    pub kind: String,
    /// None for a Service Bus component.
    pub composite: Option<usize>,
    /// The name of its composite, or of its project in Service Bus.
    pub project: String,
    /// The component's own file, or else its declaration in a descriptor.
    #[serde(flatten)]
    pub site: Site,
    /// Present only for a process or a mediator that has been analysed.
    pub shape: Option<Shape>,
}

#[derive(Serialize)]
pub struct Shape {
    pub activities: usize,
    pub skeleton: String,
    /// How often each word of the enum `Feature` occurs in the process.
    pub features: BTreeMap<String, usize>,
}

/// An entry point of a component: a receive, or a service of a component that is not analysed.
#[derive(Serialize)]
pub struct Operation {
    pub component: usize,
    pub link: String,
    /// `*` for any.
    pub name: String,
    pub creates_instance: bool,
    /// The calls that an instance created by this operation can make.
    pub leads_to: Vec<usize>,
    #[serde(flatten)]
    pub site: Site,
}

/// An invoke, an event that is published, a reference of a component that is not analysed, or a proxy.
#[derive(Serialize)]
pub struct Call {
    pub component: usize,
    pub link: String,
    /// `*` for any.
    pub operation: String,
    /// `call`, `event`, `may-call` or `proxy`.
    pub kind: &'static str,
    #[serde(flatten)]
    pub site: Site,
    /// The operations that the call reaches.
    pub targets: Vec<usize>,
    /// The services that the call passes through, each with the operation called there.
    pub services: Vec<(usize, String)>,
    pub resources: Vec<usize>,
    /// The Service Bus components that the call passes through.
    #[serde(skip)]
    pub through: Vec<usize>,
    /// The addresses outside the estate that the call goes to.
    #[serde(skip)]
    pub outside: Vec<String>,
}

/// One use of a table, a procedure, a queue or a folder by an adapter.
#[derive(Serialize)]
pub struct Resource {
    pub kind: &'static str,
    pub name: String,
    pub access: &'static str,
    pub composite: Option<usize>,
    pub project: String,
    #[serde(flatten)]
    pub site: Site,
    /// The operations that an inbound adapter starts.
    pub starts: Vec<usize>,
    /// For a queue that is written, the uses that read it.
    pub feeds: Vec<usize>,
}

/// A service of a composite, of an Apache ODE process or of an Oracle 10g process.
#[derive(Serialize)]
pub struct Service {
    pub composite: usize,
    pub name: String,
    #[serde(flatten)]
    pub site: Site,
}

#[derive(Serialize)]
pub struct Unresolved {
    pub project: String,
    /// The name of the unresolved reference, or of the process that could not be analysed.
    pub name: String,
    pub address: String,
    pub reason: String,
    #[serde(flatten)]
    pub site: Site,
}

impl Atlas {
    /// The operations that receive the call's message, directly or through a queue.
    pub fn receivers<'a>(&'a self, call: &'a Call) -> impl Iterator<Item = usize> + 'a {
        let readers = call.resources.iter().flat_map(|&it| &self.resources[it].feeds);
        call.targets.iter().chain(readers.flat_map(|&it| &self.resources[it].starts)).copied()
    }

    /// Each call from one composite to another, as (calling composite, called composite, call).
    pub fn calls_between_composites(&self) -> impl Iterator<Item = (usize, usize, &Call)> {
        self.calls.iter().flat_map(move |call| {
            let receivers =
                self.receivers(call).filter_map(|it| self.components[self.operations[it].component].composite);
            let callees = distinct(receivers.chain(call.services.iter().map(|&(it, _)| self.services[it].composite)));
            let caller = self.components[call.component].composite;
            callees.into_iter().filter_map(move |callee| Some((caller.filter(|it| *it != callee)?, callee, call)))
        })
    }
}
