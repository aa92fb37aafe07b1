//! The routing of Oracle Service Bus: proxies, pipelines, split-joins and business services.

use std::path::Path;

use super::endpoint::Endpoint;
use super::parts::{Component, Destination, Forward, Holder, Mention};
use super::reader::{Pending, Reader};
use crate::model::files::{Document, Locator, folder_of, steps};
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
    /// The one port of a file, which is read if it is new. `owner` is the composite that leads there.
    pub fn bus_port(&mut self, path: &Path, owner: Option<usize>) -> Option<usize> {
        if !self.bus_ports.contains_key(path) {
            let port = self.read_bus_file(path, owner);
            self.bus_ports.insert(path.to_owned(), port);
        }
        self.bus_ports[path]
    }

    fn read_bus_file(&mut self, path: &Path, owner: Option<usize>) -> Option<usize> {
        let (_, _, kind) =
            KINDS.into_iter().find(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it.1)))?;
        let document = Document::read(path, &*self.library.loader).ok()?;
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
        // It goes first, so that few trees are held at a time.
        self.pending.push_front(Pending::Routes(port, document));
        Some(port)
    }

    pub fn follow_routes(&mut self, port: usize, document: &Document, locator: &Locator<'_>) {
        let (root, file) = (document.root(), self.estate.ports[port].place.clone());
        root.all("endpointConfig").for_each(|it| self.read_transport(port, it, &file, locator));
        for node in root.descendants().filter(|it| matches!(it.local(), "service" | "invoke") && !is_disabled(*it)) {
            let kind = node.attribute((XSI, "type")).and_then(|it| KINDS.into_iter().find(|kind| it.ends_with(kind.0)));
            let Some((reference, (_, extension, _))) = node.value("ref").zip(kind) else { continue };
            let target = locator.bus_file(&document.path, &format!("{reference}.{extension}"));
            let Some(to) = target.and_then(|it| self.bus_port(&it, file.owner)) else {
                let binding = self.add_binding(port, "reference", reference, None, file.at(node));
                self.estate.bindings[binding].destination = Destination::Elsewhere;
                continue;
            };
            let action = node.parent_element().unwrap_or(node);
            let stated = action.child("operation").map(|it| it.own_text().trim().to_owned());
            let sent = stated.or_else(|| Some(node.ancestors().find_map(|it| it.value("operation"))?.to_owned()));
            let is_aside = node.local() == "service" && !node.ancestors().any(|it| it.local() == "route-node");
            for operation in operations_at(node) {
                let sent = sent.clone().filter(|it| !it.is_empty());
                self.estate.forwards.push(Forward { from: port, to, operation, sent, is_aside, place: file.at(node) });
            }
        }
    }

    fn read_transport(&mut self, port: usize, transport: Node<'_>, file: &Mention, locator: &Locator<'_>) {
        let provider = transport.child("provider-id").map(Element::own_text).unwrap_or_default();
        let (provider, is_inbound) = (provider.trim(), file.file.path.extension().is_some_and(|it| it == "proxy"));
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
        let reference = transport.descendants().find(|it| it.local() == "jca-file").and_then(|it| it.value("ref"));
        let path = reference.and_then(|it| locator.bus_file(&file.file.path, &format!("{it}.jca")));
        if let Some(adapter) = path.and_then(|it| Document::read(&it, &*self.library.loader).ok()) {
            self.read_adapter(port, &Mention { span: adapter.root().span(), file: adapter, owner: file.owner }, None);
        }
    }

    /// The queue or the folder that a URI names.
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

/// A reference starts with the name of a project, so the one that names a folder around the file is its own.
fn project_of(path: &Path, root: Node<'_>) -> String {
    let projects = root.descendants().filter_map(|it| it.attribute("ref")?.split('/').next());
    let own = projects.filter_map(|name| path.ancestors().find(|it| it.ends_with(name))).max();
    own.unwrap_or(folder_of(path)).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_disabled(node: Node<'_>) -> bool {
    node.ancestors().any(|it| it.child("disabled").is_some_and(|flag| flag.own_text().trim() == "true"))
}

fn changes_the_body(node: Node<'_>) -> bool {
    let is_edit = matches!(node.local(), "assign" | "replace" | "insert" | "delete" | "rename" | "mflTransform");
    let is_for_faults = || node.ancestors().any(|it| it.local() == "pipeline" && it.value("type") == Some("error"));
    is_edit && node.value("varName") == Some("body") && !is_disabled(node) && !is_for_faults()
}

/// The operations for which an action runs. One in a pipeline runs for those of each node that uses the pipeline.
fn operations_at(action: Node<'_>) -> Vec<Option<String>> {
    let operation = |node: Node<'_>| {
        let is_by_operation =
            |it: &Node<'_>| it.ancestors().nth(2).and_then(|it| it.value("type")) == Some("operation");
        let branch =
            node.ancestors().filter(|it| matches!(it.local(), "branch" | "default-branch")).find(is_by_operation)?;
        Some(branch.value("name").unwrap_or_default().to_owned())
    };
    let pipeline = action.ancestors().find(|it| it.local() == "pipeline").and_then(|it| it.value("name"));
    let all = action.document().descendants().take_while(|_| pipeline.is_some());
    let users = all.filter(|it| matches!(it.local(), "request" | "response") && it.text().map(str::trim) == pipeline);
    let operations: Vec<_> = users.map(operation).collect();
    if operations.is_empty() { vec![operation(action)] } else { operations }
}
