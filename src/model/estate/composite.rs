//! Reads an Oracle `composite.xml`.

use rustc_hash::FxHashMap;

use super::endpoint::Endpoint;
use super::parts::{Destination, Event, Holder, Import, Mention, MissingFile, Wire};
use super::plans::Plans;
use super::reader::{Pending, Reader, source_of, value_of};
use crate::model::files::{End, Expected, Locator, Project, Unresolved, wires};
use crate::model::policies::Policies;
use crate::syntax::{Element, Node};

/// One composite, while it is being read.
pub struct Surroundings<'a> {
    pub index: usize,
    pub file: &'a Mention,
    pub locator: &'a Locator<'a>,
    pub plans: Plans,
}

impl Reader<'_> {
    pub fn read_composite(&mut self, project: &Project, file: &Mention, locator: &Locator<'_>) {
        let (root, index) = (file.file.root(), self.estate.composites.len() - 1);
        let plans = self.plans_for(&project.descriptor, root.value("name").unwrap_or_default());
        let (around, policies) = (Surroundings { index, file, locator, plans }, Policies::of(project, locator));
        let composite = &mut self.estate.composites[index];
        composite
            .files
            .extend([&policies.definitions, &policies.bindings, &around.plans.0].into_iter().flatten().cloned());
        composite.policies = policies;
        composite.imports = root.all("import").filter_map(|import| around.import(import)).collect();
        self.add_properties(Holder::Composite(index), root, &around);
        for (node, end) in root.elements().filter_map(|node| Some((node, End::of(node)?))) {
            self.add_outer_port(node, end, &around);
        }
        let read = |node| Some((Node::attribute(&node, "name")?.trim(), self.read_component(node, &around)));
        let components: FxHashMap<_, _> = root.all("component").filter_map(read).collect();
        for (node, source, target) in wires(root) {
            let place = file.at(node);
            let ends = [(source, true), (target, false)]
                .map(|(uri, is_source)| self.wired_port(&uri, is_source, &components, &place).ok_or(uri));
            self.estate.wires.push(Wire { ends, place });
        }
    }

    fn add_properties(&mut self, holder: Holder, node: Node<'_>, around: &Surroundings<'_>) {
        for property in node.all("property") {
            let name = property.value("name").unwrap_or_default();
            let is_replaced = !around.plans.replacements(node, "property", name, &value_of(property)).is_empty();
            self.add_setting(holder, property, is_replaced, around.file);
        }
    }

    fn add_outer_port(&mut self, node: Node<'_>, end: End, around: &Surroundings<'_>) {
        let is_service = end.is_service;
        let port = self.add_port(Holder::Composite(around.index), end, around.file.at(node));
        self.add_properties(Holder::Port(port), node, around);
        for (binding, kind) in node.elements().filter_map(|it| Some((it, it.local().strip_prefix("binding.")?))) {
            self.add_properties(Holder::Port(port), binding, around);
            if let Some(config) = binding.value("config").filter(|_| kind == "jca") {
                self.add_binding(port, kind, "", None, around.file.at(binding));
                let adapter = self.open_adapter(config, around.file.at(binding), around.locator);
                adapter.iter().for_each(|it| self.read_adapter(port, it, Some((node, &around.plans))));
            } else if is_service {
                self.add_binding(port, kind, "", None, around.file.at(binding));
            } else {
                self.add_address(port, binding, kind, around);
            }
        }
    }

    fn open_adapter(&mut self, location: &str, place: Mention, locator: &Locator<'_>) -> Option<Mention> {
        match locator.locate(&place.file.path, location) {
            Ok(located) => return self.open(located.file(), &place),
            Err(Unresolved { expected_at: Expected::Local, cause, .. }) => {
                self.estate.missing_files.push(MissingFile { file: location.to_owned(), cause, place })
            }
            Err(_) => {}
        }
        None
    }

    fn add_address(&mut self, port: usize, binding: Node<'_>, kind: &str, around: &Surroundings<'_>) {
        let is_for_bus =
            binding.value("connection-factory").is_some_and(|it| it.ends_with("OSBDirectConnectionFactory"));
        let endpoint = |address: &str| match kind {
            "direct" => Endpoint::of_direct(address, is_for_bus),
            "ws" | "rest" => Endpoint::of_url(address),
            _ => Endpoint::Foreign,
        };
        let attribute = if kind == "direct" { "address" } else { "location" };
        let overriding = binding.all("property").find(|it| it.value("name") == Some("endpointURI")).map(value_of);
        let (sort, name, address) = match overriding.filter(|it| !it.is_empty()) {
            Some(address) => ("property", "endpointURI", address),
            None => ("attribute", attribute, binding.value(attribute).unwrap_or_default().to_owned()),
        };
        let replacements = around.plans.replacements(binding, sort, name, &address);
        let index = self.add_binding(port, kind, &address, None, around.file.at(binding));
        self.estate.bindings[index].is_replaced = !replacements.is_empty();
        if replacements.iter().any(|it| endpoint(it) != endpoint(&address)) {
            self.estate.bindings[index].destination = Destination::Replaced;
            return;
        }
        let named = binding.value("port").and_then(|it| it.rsplit_once("#wsdl.endpoint(")?.1.split('/').next());
        self.pending.push_back(Pending::Address(index, endpoint(&address), named.map(str::to_owned)));
    }

    fn read_component(&mut self, node: Node<'_>, around: &Surroundings<'_>) -> usize {
        let implementation = node.elements().find_map(|it| Some((it, it.local().strip_prefix("implementation.")?)));
        let (kind, location) = implementation.map_or(("", None), |(it, kind)| (kind, it.value("src")));
        let file = location.and_then(|it| source_of(&around.file.file.path, it, around.locator));
        let source = file.clone().filter(|_| matches!(kind, "bpel" | "sbpel" | "mediator"));
        let component = self.add_component(node.value("name").unwrap_or_default(), kind, source, around.file.at(node));
        self.add_properties(Holder::Component(component), node, around);
        let inline = node.child("componentType");
        let apart = file
            .filter(|_| inline.is_none())
            .and_then(|it| self.open(&it.with_extension("componentType"), &around.file.at(node)));
        let types = inline.map(|it| (it, around.file)).into_iter().chain(apart.iter().map(|it| (it.file.root(), it)));
        for (holder, file) in types {
            for (node, end) in holder.elements().filter_map(|node| Some((node, End::of(node)?))) {
                let port = self.add_port(Holder::Component(component), end, file.at(node));
                node.all("property").for_each(|it| self.add_setting(Holder::Port(port), it, false, file));
            }
            holder.all("property").for_each(|it| self.add_setting(Holder::Component(component), it, false, file));
        }
        for event in node.all("business-events").flat_map(Element::elements) {
            let (Some(name), is_published) = (event.qname("name"), event.local() == "publishes") else { continue };
            self.pending.extend(is_published.then_some(Pending::Event(self.estate.events.len())));
            self.estate.events.push(Event { component, name, is_published, place: around.file.at(event) });
        }
        component
    }

    /// The port at one end of a wire. A `componentType` may be stale or absent, so a port that it lacks is created.
    fn wired_port(
        &mut self,
        uri: &str,
        is_source: bool,
        components: &FxHashMap<&str, usize>,
        wire: &Mention,
    ) -> Option<usize> {
        let Some((component, name)) = uri.split_once('/') else {
            return self.port_named(Holder::Composite(wire.owner?), uri, is_source);
        };
        let holder = Holder::Component(*components.get(component)?);
        self.port_named(holder, name, !is_source)
            .or_else(|| Some(self.add_bare_port(holder, name, !is_source, wire.clone())))
    }
}

impl Surroundings<'_> {
    fn import(&self, node: Node<'_>) -> Option<Import> {
        let location = node.value("location")?;
        let relocations = self.plans.relocations(node.parent_element()?, location);
        let is_served = Endpoint::is_served(location) && relocations.iter().all(|it| Endpoint::is_served(it));
        Some(Import {
            location: crate::syntax::without_secrets(location).into_owned(),
            is_served,
            place: self.file.at(node),
        })
    }
}
