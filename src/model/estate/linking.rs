//! Resolves each address, event and queue to the ports and components that it reaches, reading those on demand.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::bus::contents_behind;
use super::endpoint::Endpoint;
use super::parts::{Composite, Destination, Holder, Mention};
use super::reader::{Pending, Reader};
use crate::model::files::{Deployable, Locator, Project, ProjectKind, UNREADABLE, folder_of};
use crate::syntax::Element;

/// WSDL files may import each other in a circle.
const MAX_WRAPPERS: usize = 8;

impl<'l> Reader<'l> {
    /// Reads the project of a descriptor, if it is new.
    pub fn composite(&mut self, descriptor: &Path) -> Option<usize> {
        if !self.composites.contains_key(descriptor) {
            let composite = self.read_project(descriptor);
            self.composites.insert(descriptor.to_owned(), composite);
        }
        self.composites[descriptor]
    }

    pub fn follow_all(&mut self) {
        while let Some(pending) = self.pending.pop_front() {
            match pending {
                Pending::Address(index, ..) if !self.follows_all_from(&self.estate.bindings[index].place) => {
                    let binding = &mut self.estate.bindings[index];
                    binding.destination = Destination::Elsewhere;
                    self.unfollowed_addresses.entry(binding.port).or_default().push(pending);
                }
                Pending::Address(..) => self.follow_address(pending),
                Pending::Event(event) if self.follows_all_from(&self.estate.events[event].place) => self.deliver(event),
                Pending::Event(_) => {}
                Pending::Routes(port, document) => {
                    self.follow_routes(port, &document, &self.locator(&document.path, None))
                }
            }
        }
    }

    pub fn follow_address(&mut self, pending: Pending) {
        if let Pending::Address(binding, endpoint, service) = pending {
            self.estate.bindings[binding].destination = self.destination(binding, endpoint, service);
        }
    }

    /// Removes links from a service back to the proxy that routes to it. They arise because hosts are ignored, and a
    /// proxy often has the same URL path as its service.
    pub fn unlink_mirrors(&mut self) {
        let mut earlier: FxHashMap<_, Vec<_>> = FxHashMap::default();
        self.estate.forwards.iter().for_each(|it| earlier.entry(it.to).or_default().push(it.from));
        let before = |port: usize| earlier.get(&port).into_iter().flatten().copied();
        for binding in &mut self.estate.bindings {
            let mut leading_here = before(binding.port).flat_map(|port| before(port).chain([port]));
            if matches!(&binding.destination, Destination::Ports(ports) if leading_here.any(|it| ports.contains(&it))) {
                binding.destination = Destination::Elsewhere;
            }
        }
    }

    /// Pairs the ports that write and read the same queue, unless they state different connections.
    pub fn join_queues(&mut self) {
        let queues = || self.estate.resources.iter().filter(|it| it.kind == "queue");
        let mut readers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        queues().filter(|it| it.access == "read").for_each(|it| readers.entry(&it.name).or_default().push(it));
        let mut joined = Vec::new();
        for writer in queues().filter(|it| it.access == "write") {
            let others = readers.get(&writer.name).into_iter().flatten().filter(|reader| {
                let connections = [&writer.connection, &reader.connection];
                (connections[0] == connections[1] || connections.iter().any(|it| it.is_empty()))
                    && !self.library.lie_in_rival_branches(&writer.place.file.path, &reader.place.file.path)
            });
            joined.extend(others.map(|reader| (writer.port, reader.port)));
        }
        self.estate.queues = joined;
    }

    fn locator(&self, file: &Path, project: Option<&Project>) -> Locator<'l> {
        Locator::new(self.library, &self.library.loader.home(file), project, true)
    }

    fn project(&self, descriptor: &Path) -> Option<Project> {
        Some(Project {
            kind: ProjectKind::of(descriptor)?,
            document: self.library.descriptor(descriptor)?,
            descriptor: descriptor.to_owned(),
        })
    }

    fn read_project(&mut self, descriptor: &Path) -> Option<usize> {
        let project = self.project(descriptor)?;
        let (file, index) = (project.document.clone().ok()?, self.estate.composites.len());
        let root = Some(file.root()).filter(|it| it.local() == project.kind.root())?;
        let stated = root.value("name").or_else(|| root.child("BPELProcess")?.value("id")).map(str::to_owned);
        let name = stated.or_else(|| Some(folder_of(descriptor).file_name()?.to_string_lossy().into_owned()))?;
        let (place, (policies, imports)) =
            (Mention { file: file.clone(), span: root.span(), owner: Some(index) }, Default::default());
        let files = vec![file.clone()];
        self.estate.composites.push(Composite {
            name,
            kind: Some(project.kind),
            place: place.clone(),
            files,
            policies,
            imports,
        });
        let locator = self.locator(descriptor, Some(&project));
        let first_binding = self.estate.bindings.len();
        match project.kind {
            ProjectKind::Composite => self.read_composite(&project, &place, &locator),
            ProjectKind::Suitcase => self.read_suitcase(&place, &locator),
            ProjectKind::Unit => self.read_unit(&place),
        }
        self.bindings_of.insert(index, first_binding..self.estate.bindings.len());
        Some(index)
    }

    /// Resolves a binding's endpoint. `named` is the service that the binding's `port` attribute names.
    fn destination(&mut self, binding: usize, endpoint: Endpoint, named: Option<String>) -> Destination {
        let Mention { file, owner, .. } = self.estate.bindings[binding].place.clone();
        let locator = self.locator(&file.path, self.project(&file.path).as_ref());
        let endpoint = served_address(endpoint, &file.path, named.as_deref(), &locator);
        let (what, name) = match &endpoint {
            Endpoint::Composite { name, .. } => (Deployable::Composite, name),
            Endpoint::Suitcase(name) => (Deployable::Suitcase, name),
            Endpoint::Proxy(uri) => (Deployable::Proxy, uri),
            Endpoint::Service(name) => (Deployable::Service, name),
            Endpoint::File(_) | Endpoint::Foreign => return Destination::Elsewhere,
        };
        let mut nearest = locator.nearest_deployed(&file.path, what, name);
        if let Endpoint::Composite { service: Some(service), .. } = &endpoint
            && nearest.len() > 1
        {
            let offering: Vec<_> = nearest.iter().filter(|it| self.may_offer(it, service)).cloned().collect();
            if !offering.is_empty() {
                nearest = offering;
            }
        }
        let target = match &nearest[..] {
            [] if locator.nearest_deployed(&file.path, what, UNREADABLE).is_empty() => return Destination::Elsewhere,
            [] => return Destination::Unreadable,
            [only] => only.clone(),
            [first, others @ ..] => {
                let contents = |proxy: &PathBuf| contents_behind(proxy, &self.locator(proxy, None));
                let expected = (what == Deployable::Proxy).then(|| contents(first));
                if expected.is_none_or(|expected| others.iter().any(|it| contents(it) != expected)) {
                    return Destination::Tie;
                }
                first.clone()
            }
        };
        if what == Deployable::Proxy {
            return self
                .bus_port(&target, owner)
                .map_or(Destination::Unreadable, |port| Destination::Ports(vec![port]));
        }
        let Some(composite) = self.composite(&target) else { return Destination::Unreadable };
        let Endpoint::Composite { service, .. } = &endpoint else {
            return Destination::Ports(self.provided(composite, (what == Deployable::Service).then_some(name)));
        };
        let names = || service.iter().chain(&named);
        match (names().find_map(|name| self.port_named(Holder::Composite(composite), name, true)), service) {
            (Some(port), _) => Destination::Ports(vec![port]),
            (None, Some(service)) => Destination::NoService(composite, service.clone()),
            (None, None) => Destination::Elsewhere,
        }
    }

    /// Whether the composite has a service of this name, or cannot be read.
    fn may_offer(&self, descriptor: &Path, service: &str) -> bool {
        let composite = self.library.descriptor(descriptor).and_then(Result::ok);
        composite.is_none_or(|it| it.root().all("service").any(|it| it.value("name") == Some(service)))
    }

    /// The services of a unit that have this address, or all those of a suitcase.
    fn provided(&self, composite: usize, address: Option<&String>) -> Vec<usize> {
        let (bindings, ports) = (&self.estate.bindings, &self.estate.ports);
        let own = self.bindings_of.get(&composite).cloned().unwrap_or_default().map(|it| &bindings[it]);
        own.filter(|it| ports[it.port].is_service && address.is_none_or(|address| it.address == *address))
            .map(|it| it.port)
            .collect()
    }

    fn deliver(&mut self, event: usize) {
        let super::parts::Event { component, name, place, .. } = &self.estate.events[event];
        let (publisher, name, path) = (*component, *name, place.file.path.clone());
        let locator = self.locator(&path, self.project(&path).as_ref());
        for descriptor in locator.all_deployed(&path, Deployable::Subscriber, &name.to_string()) {
            // Of several copies of a subscriber, only the nearest counts.
            let is_nearest = |name: &String| {
                locator.nearest_deployed(&path, Deployable::Composite, name) == [PathBuf::from(&descriptor)]
            };
            if !self.library.deployed_names(&descriptor, Deployable::Composite).iter().all(is_nearest) {
                continue;
            }
            let composite = self.composite(&descriptor);
            let events = self
                .estate
                .events
                .iter()
                .filter(|it| !it.is_published && it.name == name && it.place.owner == composite);
            let deliveries: Vec<_> = events.map(|it| (publisher, name, it.component)).collect();
            self.estate.deliveries.extend(deliveries);
        }
    }
}

/// Replaces a WSDL file by the address of its service. A wrapper has none, and stands for the WSDL that it imports.
fn served_address(mut endpoint: Endpoint, descriptor: &Path, service: Option<&str>, locator: &Locator<'_>) -> Endpoint {
    let mut holder = descriptor.to_owned();
    for _ in 0..MAX_WRAPPERS {
        let Endpoint::File(location) = &endpoint else { break };
        let wsdl = locator.locate(&holder, location).ok().and_then(|it| locator.library.load(it.file()).ok());
        let Some(wsdl) = wsdl else { break };
        let services = wsdl.root().all("service").filter(|it| service.is_none() || it.value("name") == service);
        let addresses = services.flat_map(|it| it.all("port")).flat_map(|it| it.all("address"));
        let address = addresses.chain(wsdl.root().all("import")).find_map(|it| it.value("location"));
        (endpoint, holder) = (address.map_or(Endpoint::Foreign, Endpoint::of_url), wsdl.path.clone());
    }
    endpoint
}
