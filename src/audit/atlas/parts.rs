//! The parts of an atlas. They refer to each other by index, and the serialised fields are what the HTML report reads.

use std::collections::BTreeMap;

use serde::Serialize;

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
    /// That of its descriptor, or of the lone process.
    pub path: String,
}

#[derive(Serialize)]
pub struct Component {
    pub name: String,
    pub kind: String,
    /// None in Service Bus.
    pub composite: Option<usize>,
    /// The name of its composite, or of its project in Service Bus.
    pub project: String,
    /// Its own file, or else its place in a descriptor.
    #[serde(flatten)]
    pub site: Site,
    /// That of a process or a mediator which has been analysed.
    pub shape: Option<Shape>,
}

#[derive(Serialize)]
pub struct Shape {
    pub activities: usize,
    pub skeleton: String,
    /// How often it has each word of the enum `Feature`.
    pub features: BTreeMap<String, usize>,
}

/// What a component takes: a receive, or a service of one that is not analysed.
#[derive(Serialize)]
pub struct Operation {
    pub component: usize,
    pub link: String,
    /// `*` for any.
    pub name: String,
    pub creates_instance: bool,
    /// The calls that an instance which it has created can make.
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
    /// The operations that it reaches.
    pub targets: Vec<usize>,
    /// The services that it passes, each with its operation there.
    pub services: Vec<(usize, String)>,
    pub resources: Vec<usize>,
    /// The components of Service Bus that it passes.
    #[serde(skip)]
    pub through: Vec<usize>,
    /// The addresses outside the estate that it goes to.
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

/// One of a composite, or of a process of ODE or of Oracle's release 10g.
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
    /// That of a reference, or of a process.
    pub name: String,
    pub address: String,
    pub reason: String,
    #[serde(flatten)]
    pub site: Site,
}

impl Atlas {
    /// The operations that take what the call sends, also by way of a queue.
    pub fn receivers<'a>(&'a self, call: &'a Call) -> impl Iterator<Item = usize> + 'a {
        let readers = call.resources.iter().flat_map(|&it| &self.resources[it].feeds);
        call.targets.iter().chain(readers.flat_map(|&it| &self.resources[it].starts)).copied()
    }

    /// Each call that leaves its composite, with that and with one that it comes to.
    pub fn calls_between_composites(&self) -> impl Iterator<Item = (usize, usize, &Call)> {
        self.calls.iter().flat_map(move |call| {
            let receivers =
                self.receivers(call).filter_map(|it| self.components[self.operations[it].component].composite);
            let mut callees: Vec<_> =
                receivers.chain(call.services.iter().map(|&(it, _)| self.services[it].composite)).collect();
            callees.sort_unstable();
            callees.dedup();
            let caller = self.components[call.component].composite;
            callees.into_iter().filter_map(move |callee| Some((caller.filter(|it| *it != callee)?, callee, call)))
        })
    }
}
