//! What is known while the descriptors of an estate are being read.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::endpoint::Endpoint;
use super::parts::{Binding, Component, Destination, Estate, Holder, Mention, MissingFile, Port, Setting};
use crate::model::files::{Document, End, Expected, Library, Locator, as_path, folder_of, steps};
use crate::syntax::{Element, InputError, Node, Span};

pub struct Reader<'l> {
    pub library: &'l Library,
    pub estate: Estate,
    /// The index of each composite that has been read, by its descriptor. None if reading failed.
    pub composites: FxHashMap<PathBuf, Option<usize>>,
    /// The port of each Service Bus file that has been read. None if reading failed.
    pub bus_ports: FxHashMap<OsString, Option<usize>>,
    pub ports_of: FxHashMap<Holder, Vec<usize>>,
    /// The range of each composite's bindings in `Estate::bindings`.
    pub bindings_of: FxHashMap<usize, std::ops::Range<usize>>,
    /// The plans that the projects of an application share, by the application's folder.
    pub shared_plans: FxHashMap<PathBuf, Vec<Arc<Document>>>,
    /// What is still to be looked up. A queue keeps a long chain of calls off the stack.
    pub pending: VecDeque<Pending>,
    /// The descriptors whose addresses are all followed. None for all descriptors.
    pub followed: Option<FxHashSet<PathBuf>>,
    /// By port: the addresses and the routes of other files, which are followed only when a message takes them.
    pub unfollowed_addresses: FxHashMap<usize, Vec<Pending>>,
    pub unfollowed_routes: FxHashMap<usize, Vec<Route>>,
}

/// A [`Forward`](super::parts::Forward) whose target has not been read.
pub struct Route {
    pub target: PathBuf,
    pub reference: String,
    pub operations: Vec<Option<String>>,
    pub sent: Option<String>,
    pub is_new_message: bool,
    pub place: Mention,
}

pub enum Pending {
    /// A binding, where it leads, and the service that its port names.
    Address(usize, Endpoint, Option<String>),
    /// The index of an event that is published.
    Event(usize),
    /// The port and the document of a Service Bus file whose routes are still to be followed.
    Routes(usize, Arc<Document>),
}

impl<'l> Reader<'l> {
    pub fn new(library: &'l Library, followed: Option<FxHashSet<PathBuf>>) -> Self {
        let (estate, composites, bus_ports, ports_of, bindings_of, shared_plans, pending) = Default::default();
        let (unfollowed_addresses, unfollowed_routes) = Default::default();
        Reader {
            library,
            estate,
            composites,
            bus_ports,
            ports_of,
            bindings_of,
            shared_plans,
            pending,
            followed,
            unfollowed_addresses,
            unfollowed_routes,
        }
    }

    /// Whether every address and route in the file of this place is followed, and not only those that a call takes.
    pub fn follows_all_from(&self, place: &Mention) -> bool {
        let owner = place.owner.map(|owner| &self.estate.composites[owner].place.file.path);
        self.followed.as_ref().zip(owner).is_none_or(|(followed, owner)| followed.contains(owner))
    }

    /// Adds a process, a mediator or another component of the composite that the place belongs to.
    pub fn add_component(&mut self, name: &str, kind: &str, source: Option<PathBuf>, place: Mention) -> usize {
        let project = place.owner.map(|it| self.estate.composites[it].name.clone()).unwrap_or_default();
        let (name, kind, composite) = (name.to_owned(), kind.to_owned(), place.owner);
        let (lacks_source, reshapes) =
            (source.as_ref().is_some_and(|it| self.library.loader.file(it).is_none()), false);
        self.estate.components.push(Component {
            name,
            kind,
            composite,
            project,
            source,
            lacks_source,
            reshapes,
            place,
        });
        self.estate.components.len() - 1
    }

    pub fn add_port(
        &mut self,
        holder: Holder,
        End { name, is_service, interface, callback }: End,
        place: Mention,
    ) -> usize {
        self.ports_of.entry(holder).or_default().push(self.estate.ports.len());
        self.estate.ports.push(Port { name, holder, is_service, interface, callback, place });
        self.estate.ports.len() - 1
    }

    /// Adds a port whose port types are not stated.
    pub fn add_bare_port(&mut self, holder: Holder, name: &str, is_service: bool, place: Mention) -> usize {
        self.add_port(holder, End { name: name.to_owned(), is_service, interface: None, callback: None }, place)
    }

    pub fn ports(&self, holder: Holder) -> impl Iterator<Item = (usize, &Port)> {
        self.ports_of.get(&holder).into_iter().flatten().map(|&it| (it, &self.estate.ports[it]))
    }

    pub fn port_named(&self, holder: Holder, name: &str, is_service: bool) -> Option<usize> {
        self.ports(holder).find(|(_, it)| it.name == name && it.is_service == is_service).map(|(index, _)| index)
    }

    /// Adds a binding. If it has an endpoint, that is queued to be resolved later.
    pub fn add_binding(
        &mut self,
        port: usize,
        kind: &str,
        address: &str,
        endpoint: Option<Endpoint>,
        place: Mention,
    ) -> usize {
        let index = self.estate.bindings.len();
        self.pending.extend(endpoint.map(|endpoint| Pending::Address(index, endpoint, None)));
        let address = crate::syntax::without_secrets(address.trim()).into_owned();
        let (kind, destination) = (kind.to_owned(), Destination::Itself);
        self.estate.bindings.push(Binding { port, kind, address, is_replaced: false, destination, place });
        index
    }

    /// Adds a setting from an element with a `name`, and a `value` or a text.
    pub fn add_setting(&mut self, holder: Holder, node: Node<'_>, is_replaced: bool, file: &Mention) {
        let name = node.value("name").unwrap_or(node.local()).to_owned();
        let value = match file.file.source().has_secret_in(Span::from(node.range())) {
            true => "********".to_owned(),
            false => value_of(node),
        };
        self.estate.settings.push(Setting { holder, name, value, is_replaced, place: file.at(node) });
    }

    /// Records a file that cannot be read, with the place that needs it.
    pub fn add_unreadable(&mut self, file: &Path, error: InputError, place: &Mention) {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.estate.missing_files.push(MissingFile { file: name, cause: error.with_line(), place: place.clone() });
        self.estate.unreadable_files.insert(file.to_owned(), error);
    }

    /// Reads a further file of the composite that the place belongs to, and gives the place of its root.
    pub fn open(&mut self, file: &Path, from: &Mention) -> Option<Mention> {
        let file = self.library.descriptor(file)?.map_err(|error| self.add_unreadable(file, error, from)).ok()?;
        let files = &mut self.estate.composites[from.owner?].files;
        files.extend((!files.contains(&file)).then(|| file.clone()));
        Some(Mention { span: file.root().span(), file, owner: from.owner })
    }
}

pub fn value_of(setting: Node<'_>) -> String {
    setting.attribute("value").map_or_else(|| setting.own_text(), str::to_owned).trim().to_owned()
}

/// The file that a descriptor names, or where it would be. None if it lies on a server.
pub fn source_of(descriptor: &Path, location: &str, locator: &Locator<'_>) -> Option<PathBuf> {
    match locator.locate(descriptor, location) {
        Ok(located) => Some(located.file().clone()),
        Err(unresolved) => (unresolved.expected_at == Expected::Local)
            .then(|| folder_of(descriptor).join(steps(&as_path(location)).join("/"))),
    }
}
