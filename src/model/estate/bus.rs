//! The routing of Oracle Service Bus: proxies, pipelines, split-joins and business services.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::endpoint::Endpoint;
use super::parts::{Component, Destination, Forward, Holder, Mention};
use super::reader::{Pending, Reader, Route};
use crate::model::files::{Document, Locator, referred_projects, steps, without_servers};
use crate::model::grammar::directives;
use crate::model::namespaces::XSI;
use crate::syntax::{Element, Node};

/// The type of a reference, the extension of its file, and the kind of component.
const KINDS: [(&str, &str, &str); 4] = [
    ("ProxyRef", "proxy", "proxy"),
    ("PipelineRef", "pipeline", "pipeline"),
    ("FlowRef", "flow", "split-join"),
    ("BusinessServiceRef", "bix", "business-service"),
];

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
        let (_, _, kind) =
            KINDS.into_iter().find(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it.1)))?;
        // A proxy has been loaded to find its address. Nothing asks for the other files twice.
        let read = || Document::read(path, &*self.library.loader);
        let document = if kind == "proxy" { self.library.load(path) } else { read() }.ok()?;
        let (root, name) = (document.root(), path.file_stem()?.to_string_lossy().into_owned());
        let place = Mention { file: document.without_tree(directives), span: root.span(), owner };
        let holder = Holder::Component(self.estate.components.len());
        let reshapes = kind == "split-join" || root.descendants().any(changes_the_body);
        let (kind, project) = (kind.to_owned(), project_of(path, root));
        let component = Component {
            name: name.clone(),
            kind,
            composite: None,
            project,
            source: None,
            reshapes,
            place: place.clone(),
        };
        self.estate.components.push(component);
        let port = self.add_bare_port(holder, &name, true, place);
        // Its routes are followed before other pending work, so that few XML trees are in memory at a time.
        self.pending.push_front(Pending::Routes(port, document));
        Some(port)
    }

    pub fn follow_routes(&mut self, port: usize, document: &Document, locator: &Locator<'_>) {
        let (root, file) = (document.root(), self.estate.ports[port].place.clone());
        for transport in root.all("endpointConfig") {
            self.read_transport(port, transport, &file);
            let path = adapter_file(transport, document, locator);
            if let Some(adapter) = path.and_then(|it| Document::read(&it, &*self.library.loader).ok()) {
                let place = Mention { span: adapter.root().span(), file: adapter, owner: file.owner };
                self.read_adapter(port, &place, None);
            }
        }
        let pipeline_uses =
            Vec::from_iter(root.descendants().filter(|it| matches!(it.local(), "request" | "response")));
        for (node, reference, target) in references(document, locator) {
            let (place, action) = (file.at(node), node.parent_element().unwrap_or(node));
            let Some(target) = target else {
                self.add_dead_end(port, reference, place);
                continue;
            };
            let stated = action.child("operation").map(|it| it.own_text().trim().to_owned());
            let sent = stated.or_else(|| Some(node.ancestors().find_map(|it| it.value("operation"))?.to_owned()));
            let is_aside = node.local() == "service" && !node.ancestors().any(|it| it.local() == "route-node");
            let (reference, operations, sent) =
                (reference.to_owned(), operations_at(node, &pipeline_uses), sent.filter(|it| !it.is_empty()));
            let route = Route { target, reference, operations, sent, is_aside, place };
            match self.follows_all_from(&file) {
                true => self.follow_route(port, route),
                false => self.unfollowed_routes.entry(port).or_default().push(route),
            }
        }
    }

    pub fn follow_route(&mut self, from: usize, Route { target, reference, operations, sent, is_aside, place }: Route) {
        let Some(to) = self.bus_port(&target, place.owner) else { return self.add_dead_end(from, &reference, place) };
        let forward = |operation| Forward { from, to, operation, sent: sent.clone(), is_aside, place: place.clone() };
        self.estate.forwards.extend(operations.into_iter().map(forward));
    }

    fn add_dead_end(&mut self, port: usize, reference: &str, place: Mention) {
        let binding = self.add_binding(port, "reference", reference, None, place);
        self.estate.bindings[binding].destination = Destination::Elsewhere;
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

/// The text, without server names, of each file that a message can reach from this one. Two copies of a proxy route
/// alike if these lists are equal.
pub fn contents_behind(start: &Path, locator: &Locator<'_>) -> Vec<Option<String>> {
    let (mut files, mut contents) = (vec![start.to_owned()], Vec::new());
    while let Some(path) = files.get(contents.len()) {
        let document = Document::read(path, &*locator.library.loader).ok();
        contents.push(document.as_ref().map(|it| without_servers(it.source().text()).into_owned()));
        let Some(document) = document else { continue };
        let adapter = adapter_file(document.root(), &document, locator);
        for next in references(&document, locator).filter_map(|(.., target)| target).chain(adapter) {
            if !files.contains(&next) {
                files.push(next);
            }
        }
    }
    contents
}

/// Each element that passes a message on, with the name that it gives and the file of that name.
fn references<'d>(
    document: &'d Document,
    locator: &Locator<'_>,
) -> impl Iterator<Item = (Node<'d>, &'d str, Option<PathBuf>)> {
    let nodes = document.root().descendants().filter(|it| matches!(it.local(), "service" | "invoke"));
    nodes.filter(|it| !is_disabled(*it)).filter_map(|node| {
        let kind = node.attribute((XSI, "type"))?;
        let (reference, (_, extension, _)) = (node.value("ref")?, KINDS.into_iter().find(|it| kind.ends_with(it.0))?);
        Some((node, reference, locator.bus_file(document, &format!("{reference}.{extension}"))))
    })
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

fn is_disabled(node: Node<'_>) -> bool {
    node.ancestors().any(|it| it.child("disabled").is_some_and(|flag| flag.own_text().trim() == "true"))
}

fn changes_the_body(node: Node<'_>) -> bool {
    let is_edit = matches!(node.local(), "assign" | "replace" | "insert" | "delete" | "rename" | "mflTransform");
    let is_for_faults = || node.ancestors().any(|it| it.local() == "pipeline" && it.value("type") == Some("error"));
    is_edit && node.value("varName") == Some("body") && !is_disabled(node) && !is_for_faults()
}

/// The operations for which an action runs. An action in a pipeline runs for those of each node that uses the pipeline.
fn operations_at(action: Node<'_>, pipeline_uses: &[Node<'_>]) -> Vec<Option<String>> {
    let operation = |node: Node<'_>| {
        let is_by_operation =
            |it: &Node<'_>| it.ancestors().nth(2).and_then(|it| it.value("type")) == Some("operation");
        let branch =
            node.ancestors().filter(|it| matches!(it.local(), "branch" | "default-branch")).find(is_by_operation)?;
        Some(branch.value("name").unwrap_or_default().to_owned())
    };
    let pipeline = action.ancestors().find(|it| it.local() == "pipeline").and_then(|it| it.value("name"));
    let users = pipeline_uses.iter().copied().filter(|it| pipeline.is_some() && it.text().map(str::trim) == pipeline);
    let operations: Vec<_> = users.map(operation).collect();
    if operations.is_empty() { vec![operation(action)] } else { operations }
}
