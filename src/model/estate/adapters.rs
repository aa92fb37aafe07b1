//! The tables, procedures, queues and folders of Oracle's adapters.

use rustc_hash::FxHashSet;

use super::parts::{Holder, Mention, Resource};
use super::plans::Plans;
use super::reader::{Reader, value_of};
use super::sql;
use crate::sorting::distinct;
use crate::syntax::{Element, Node};

/// One operation of an adapter.
struct Specification<'a> {
    node: Node<'a>,
    /// The name of its Java class, without the package.
    class: &'a str,
    operation: &'a str,
    is_inbound: bool,
}

/// A kind of resource, its name, how it is used, and the element that says so.
type Use<'a> = (&'static str, String, &'static str, Node<'a>);

impl Reader<'_> {
    /// Reads the settings and resources of an adapter from a `.jca` file or a 10g WSDL. `end` is the port's element in
    /// a composite, with that composite's plans.
    pub fn read_adapter(&mut self, port: usize, file: &Mention, end: Option<(Node<'_>, &Plans)>) {
        let root = file.file.root();
        let connections = root.descendants().filter(|it| matches!(it.local(), "connection-factory" | "address"));
        let connection = { connections }.find_map(|it| it.value("location")).unwrap_or_default();
        for property in root.descendants().filter(|it| it.local() == "property" && it.has_attribute("value")) {
            let name = property.value("name").unwrap_or_default();
            let is_replaced =
                end.is_some_and(|(_, plans)| plans.change_adapter(&file.file.path, name, &value_of(property)));
            self.add_setting(Holder::Port(port), property, is_replaced, file);
        }
        for specification in root.descendants().filter_map(Specification::of) {
            let mut uses = specification.uses(end.map(|(node, _)| node));
            // The built-in rules ask only about queues, and the tables take far longer to find.
            if self.followed.is_none() {
                uses.splice(..0, specification.database_uses());
                uses.extend(self.mapped_tables(&specification, file));
            }
            for (kind, name, access, node) in uses.into_iter().filter(|it| !it.1.is_empty()) {
                let (operation, connection) = (specification.operation.to_owned(), connection.to_owned());
                let (name, place) = (crate::syntax::without_secrets(&name).into_owned(), file.at(node));
                self.estate.resources.push(Resource { port, operation, kind, name, access, connection, place });
            }
        }
    }

    /// The tables in a database adapter's mappings file, which is looked for from the adapter's folder and its parent.
    fn mapped_tables<'a>(&self, specification: &Specification<'a>, file: &Mention) -> Vec<Use<'a>> {
        let Some((node, location)) = specification.property("MappingsMetaDataURL") else { return Vec::new() };
        let loader = &self.library.loader;
        let mut folders = file.file.path.ancestors().skip(1).take(2);
        let mappings = folders.find_map(|folder| loader.file(&folder.join(&location)));
        let Some(Ok(mappings)) = mappings.map(|it| self.library.load(&it)) else { return Vec::new() };
        let tables = mappings.root().descendants().filter(|it| it.local() == "table").filter_map(|it| it.value("name"));
        let names = distinct(FxHashSet::from_iter(tables).into_iter().map(sql::plain_name));
        let access = if specification.class.starts_with("DBWrite") { "write" } else { "read" };
        names.into_iter().map(|name| ("table", name, access, node)).collect()
    }
}

impl<'a> Specification<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        let class = match node.local() {
            "interaction-spec" | "activation-spec" => node.value("className"),
            "operation" => node.value("InteractionSpec").or(node.value("ActivationSpec")),
            _ => None,
        }?;
        let (class, parent) = (class.rsplit('.').next()?, node.parent_element()?);
        let operation = parent.value("operation").or(parent.value("name")).unwrap_or_default();
        Some(Specification { node, class, operation, is_inbound: class.contains("Activation") })
    }

    fn property(&self, name: &str) -> Option<(Node<'a>, String)> {
        let stated = self.node.all("property").find(|it| it.value("name") == Some(name)).map(|it| (it, value_of(it)));
        stated.or_else(|| Some((self.node, self.node.value(name)?.to_owned()))).filter(|(_, value)| !value.is_empty())
    }

    fn database_uses(&self) -> Vec<Use<'a>> {
        let mut uses = Vec::new();
        if let Some((node, procedure)) = self.property("ProcedureName") {
            let package = self.property("PackageName").map(|(_, name)| format!("{}.", sql::plain_name(&name)));
            uses.push(("procedure", package.unwrap_or_default() + &sql::plain_name(&procedure), "call", node));
        }
        if let Some((node, statement)) = self.property("SqlString") {
            uses.extend(sql::names_in(&statement).into_iter().map(|(kind, name, access)| (kind, name, access, node)));
        }
        uses
    }

    /// The queues and the folders.
    fn uses(&self, end: Option<Node<'_>>) -> Vec<Use<'a>> {
        let is_reading =
            self.is_inbound || ["Read", "List", "Receive", "Dequeue"].iter().any(|it| self.class.contains(it));
        let (usual, mut uses) = (if is_reading { "read" } else { "write" }, Vec::new());
        for (start, access) in
            [("", usual), ("Request", "write"), ("Reply", "read"), ("Source", "read"), ("Target", "write")]
        {
            let named = |name: &str| self.property(&format!("{start}{name}"));
            let queue = named("DestinationName").or_else(|| named("QueueName"));
            uses.extend(queue.map(|(node, name)| ("queue", name, access, node)));
            let logical = named("LogicalDirectory").map(|(node, name)| {
                let property =
                    end.into_iter().flat_map(|it| it.all("property")).find(|it| it.value("name") == Some(&name));
                (node, property.map_or(name, value_of))
            });
            uses.extend(named("PhysicalDirectory").or(logical).map(|(node, name)| ("folder", name, access, node)));
        }
        uses
    }
}
