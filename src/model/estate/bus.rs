//! The files of Oracle Service Bus, as components: proxies, pipelines, split-joins and business services.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::endpoint::Endpoint;
use super::parts::{Component, Destination, Forward, Holder, Mention};
use super::reader::{Pending, Reader, Route};
use super::routing::{Routing, Sending, template_of};
use crate::model::files::formats::{is_bus_root, may_be_of_bus};
use crate::model::files::{Document, Loaded, Locator, referred_projects, steps, without_servers};
use crate::model::grammar::directives;
use crate::syntax::{Element, InputError, Node};

/// The type of a reference, the extension of its file, and the kind of component.
const KINDS: [(&str, &str, &str); 5] = [
    ("ProxyRef", "proxy", "proxy"),
    ("PipelineRef", "pipeline", "pipeline"),
    ("FlowRef", "flow", "split-join"),
    ("BusinessServiceRef", "bix", "business-service"),
    ("BusinessServiceRef", "biz", "business-service"),
];

pub fn bus_extensions() -> [&'static str; KINDS.len()] {
    KINDS.map(|(_, extension, _)| extension)
}

/// Whether the file has an extension of Service Bus. Other tools use some of those too.
pub fn is_named_like_bus_file(path: &Path) -> bool {
    kind_of(path).is_some()
}

impl Reader<'_> {
    /// The port of a Service Bus file, which is read on first use. `owner` is the composite whose call led to it.
    pub fn bus_port(&mut self, path: &Path, owner: Option<usize>) -> Option<usize> {
        if let Some(&port) = self.bus_ports.get(path.as_os_str()) {
            return port;
        }
        let port = self.read_bus_file(path, owner);
        self.bus_ports.insert(path.into(), port);
        port
    }

    fn read_bus_file(&mut self, path: &Path, owner: Option<usize>) -> Option<usize> {
        let kind = kind_of(path)?;
        // A proxy has been loaded to find its address. Nothing asks for the other files twice.
        let read = || Document::read(path, &*self.library.loader);
        let loaded = if kind == "proxy" { self.library.load(path) } else { read() };
        let document = loaded.map_err(|error| self.note_if_of_bus(path, error)).ok();
        let document = document.filter(|it| is_bus_root(&it.root_name))?;
        let (root, name) = (document.root(), path.file_stem()?.to_string_lossy().into_owned());
        let place = Mention { file: document.without_tree(directives), span: root.span(), owner };
        let holder = Holder::Component(self.estate.components.len());
        let (reshapes, kind, project) = (kind == "split-join", kind.to_owned(), project_of(path, root));
        let component = Component {
            name: name.clone(),
            kind,
            composite: None,
            project,
            source: None,
            lacks_source: false,
            reshapes,
            place: place.clone(),
        };
        self.estate.components.push(component);
        let port = self.add_bare_port(holder, &name, true, place);
        self.estate.bus_files.push((path.to_owned(), port));
        // Its routes are followed before other pending work, so that few XML trees are in memory at a time.
        self.pending.push_front(Pending::Routes(port, document));
        Some(port)
    }

    fn note_if_of_bus(&mut self, path: &Path, error: InputError) {
        if may_be_of_bus(path, &*self.library.loader) {
            self.estate.unreadable_files.insert(path.to_owned(), error);
        }
    }

    pub fn follow_routes(&mut self, port: usize, document: &Document, locator: &Locator<'_>) {
        let (root, file) = (document.root(), self.estate.ports[port].place.clone());
        for transport in root.all("endpointConfig") {
            self.read_transport(port, transport, &file);
            let path = adapter_file(transport, document, locator);
            if let Some(adapter) =
                path.and_then(|it| self.record_file(port, Document::read(&it, &*self.library.loader), it))
            {
                let place = Mention { span: adapter.root().span(), file: adapter, owner: file.owner };
                self.read_adapter(port, &place, None);
            }
        }
        let template = self.read_template(port, document, locator);
        let routing = Routing::new(root, template.as_deref().map(Document::root));
        if let Holder::Component(component) = self.estate.ports[port].holder {
            self.estate.components[component].reshapes |= routing.may_change_the_body();
        }
        for sending in routing.sendings() {
            let inherited = template.as_deref().filter(|_| sending.is_inherited);
            let holder = inherited.map_or_else(|| file.file.clone(), |it| it.without_tree(directives));
            let place = Mention { file: holder, span: sending.node.span(), owner: file.owner };
            match target_of(&sending, document, locator) {
                Some(target) => self.add_route(port, Route::new(&sending, &routing, target, place)),
                None => self.add_dead_end(port, sending.reference, Destination::Elsewhere, place),
            }
        }
    }

    /// A template that is missing or unreadable is a dead end, since it may send messages anywhere.
    fn read_template(&mut self, port: usize, pipeline: &Document, locator: &Locator<'_>) -> Option<Arc<Document>> {
        let (node, reference) = template_of(pipeline.root())?;
        let file = template_file(pipeline, locator);
        let cause = if file.is_some() { Destination::Unreadable } else { Destination::Elsewhere };
        let template = file.and_then(|file| self.record_file(port, self.library.load(&file), file));
        if template.is_none() {
            self.add_dead_end(port, reference, cause, self.estate.ports[port].place.at(node));
        }
        template
    }

    /// Records a template or an adapter as a file of the port, or as unreadable.
    fn record_file(&mut self, port: usize, loaded: Loaded, file: PathBuf) -> Option<Arc<Document>> {
        match &loaded {
            Ok(_) => self.estate.bus_files.push((file, port)),
            Err(error) => self.add_unreadable(&file, error.clone(), &self.estate.ports[port].place.clone()),
        }
        loaded.ok()
    }

    fn add_route(&mut self, port: usize, route: Route) {
        match self.follows_all_from(&route.place) {
            true => self.follow_route(port, route),
            false => self.unfollowed_routes.entry(port).or_default().push(route),
        }
    }

    pub fn follow_route(
        &mut self,
        from: usize,
        Route { target, reference, operations, sent, is_new_message, place }: Route,
    ) {
        let Some(to) = self.bus_port(&target, place.owner) else {
            let error = Document::read(&target, &*self.library.loader).err();
            error.into_iter().for_each(|error| self.add_unreadable(&target, error, &place));
            return self.add_dead_end(from, &reference, Destination::Unreadable, place);
        };
        let forward =
            |operation| Forward { from, to, operation, sent: sent.clone(), is_new_message, place: place.clone() };
        self.estate.forwards.extend(operations.into_iter().map(forward));
    }

    fn add_dead_end(&mut self, port: usize, reference: &str, cause: Destination, place: Mention) {
        let binding = self.add_binding(port, "reference", reference, None, place);
        self.estate.bindings[binding].destination = cause;
    }

    fn read_transport(&mut self, port: usize, transport: Node<'_>, file: &Mention) {
        let provider = transport.child("provider-id").map(Element::own_text).unwrap_or_default();
        let (provider, is_inbound) =
            (provider.trim(), file.file.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("proxy")));
        for uri in transport.all("URI").filter_map(|it| it.child("value")) {
            let address = uri.own_text();
            let endpoint = match provider {
                _ if is_inbound => None,
                "jca" | "jms" | "file" | "ftp" | "sftp" => None,
                "soa-direct" | "sb" => Some(Endpoint::of_direct(&address, provider == "sb")),
                "http" | "ws" => Some(Endpoint::of_url(&address)),
                _ => Some(Endpoint::Foreign),
            };
            self.add_binding(port, provider, &address, endpoint, file.at(uri));
            self.add_transported(port, provider, address.trim(), is_inbound, file.at(uri));
        }
    }

    /// Adds the queue or the folder that a transport's URI names, as a resource.
    fn add_transported(&mut self, port: usize, provider: &str, uri: &str, is_inbound: bool, place: Mention) {
        let path = uri.split_once("://").and_then(|(_, rest)| Some(&rest[rest.find('/')?..])).unwrap_or_default();
        let (kind, name) = match provider {
            "jms" => ("queue", steps(path).get(1..).unwrap_or_default().join("/")),
            "file" | "ftp" | "sftp" => ("folder", path.to_owned()),
            _ => return,
        };
        let (access, (operation, connection)) = (if is_inbound { "read" } else { "write" }, Default::default());
        let resource = super::parts::Resource { port, operation, kind, name, access, connection, place };
        self.estate.resources.extend(Some(resource).filter(|it| !it.name.is_empty()));
    }
}

impl Route {
    fn new<'d>(sending: &Sending<'d>, routing: &Routing<'d>, target: PathBuf, place: Mention) -> Self {
        let (reference, operations) = (sending.reference.to_owned(), routing.operations_at(sending.node));
        Route {
            target,
            reference,
            operations,
            sent: sending.operation(),
            is_new_message: sending.is_new_message(),
            place,
        }
    }
}

fn kind_of(path: &Path) -> Option<&'static str> {
    let own = path.extension()?;
    KINDS.into_iter().find(|(_, extension, _)| own.eq_ignore_ascii_case(extension)).map(|(.., kind)| kind)
}

/// The text, without server names, of each file that a message can reach from this one. Two copies of a proxy route
/// alike if these lists are equal.
pub fn contents_behind(start: &Path, locator: &Locator<'_>) -> Vec<Option<String>> {
    let (mut files, mut contents) = (vec![start.to_owned()], Vec::new());
    while let Some(path) = files.get(contents.len()) {
        let document = Document::read(path, &*locator.library.loader).ok();
        contents.push(document.as_ref().map(|it| without_servers(it.source().text()).into_owned()));
        let Some(document) = document else { continue };
        let adapter = adapter_file(document.root(), &document, locator);
        let template = template_file(&document, locator).and_then(|file| locator.library.load(&file).ok());
        let routing = Routing::new(document.root(), template.as_deref().map(Document::root));
        let template = template.as_ref().map(|it| it.path.clone());
        for next in
            routing.sendings().filter_map(|it| target_of(&it, &document, locator)).chain(adapter).chain(template)
        {
            if !files.contains(&next) {
                files.push(next);
            }
        }
    }
    contents
}

fn template_file(pipeline: &Document, locator: &Locator<'_>) -> Option<PathBuf> {
    let (_, reference) = template_of(pipeline.root())?;
    locator.bus_file(pipeline, &format!("{reference}.ptx"))
}

fn target_of(sending: &Sending<'_>, from: &Document, locator: &Locator<'_>) -> Option<PathBuf> {
    let mut kinds = KINDS.into_iter().filter(|(reference_type, ..)| sending.reference_type.ends_with(reference_type));
    kinds.find_map(|(_, extension, _)| locator.bus_file(from, &format!("{}.{extension}", sending.reference)))
}

fn adapter_file(around: Node<'_>, file: &Document, locator: &Locator<'_>) -> Option<PathBuf> {
    let reference = around.descendants().find(|it| it.local() == "jca-file")?.value("ref")?;
    locator.bus_file(file, &format!("{reference}.jca"))
}

/// The name of a file's Service Bus project: the one that it refers to and that names a folder around it.
fn project_of(path: &Path, root: Node<'_>) -> String {
    let projects: FxHashSet<_> = referred_projects(root).collect();
    let path = path.to_string_lossy();
    let mut names = path.rsplit(std::path::is_separator);
    let own = names.clone().find(|name| projects.contains(name));
    own.or_else(|| names.nth(1)).unwrap_or_default().to_owned()
}
