//! Declares variables, and resolves the names that refer to them.

use super::dialects::{abstract_process, ode, oracle};
use super::{Node, Reader};
use crate::bpel::expression::Environment;
use crate::bpel::xml::Element;
use crate::bpel::{Access, Content, Origin, Place, Purpose, Segment, Step, Type, VarId, Variable};

/// The names that are visible at one element.
pub struct Visible<'r, 'a> {
    reader: &'r mut Reader<'a>,
    node: Node<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn at(&mut self, node: Node<'a>) -> Visible<'_, 'a> {
        Visible { reader: self, node }
    }

    /// The variables of a scope, and the steps that initialise them.
    pub(super) fn declarations(&mut self, scope: Node<'a>) -> (Vec<VarId>, Vec<Step>) {
        let nodes = self.listed(scope, "variables", "variable");
        let external = ode::external_variables(&nodes);
        let mut declared = Vec::new();
        for (node, name) in nodes.into_iter().filter_map(|node| Some((node, node.value("name")?))) {
            let is_external = external.contains(&name) || oracle::subprocess::is_parameter(scope, name);
            let origin = if is_external { Origin::External } else { Origin::Declared };
            declared.push((node, self.declare(node, name, origin, self.content(node, "messageType", "element"))));
        }
        let initialisers = declared.iter().filter_map(|&(node, variable)| self.initialiser(node, variable)).collect();
        (declared.into_iter().map(|(_, variable)| variable).collect(), initialisers)
    }

    pub(super) fn declare(&mut self, node: Node<'a>, name: &str, origin: Origin, content: Content) -> VarId {
        let id = VarId(self.variables.len() as u32);
        self.variables.push(Variable { name: name.to_owned(), span: node.span(), origin, content, is_borrowed: false });
        self.variable_names.declare(name, id);
        id
    }

    /// The type that an element gives a variable, by the attributes that it uses for a message and an element.
    pub(super) fn content(&self, node: Node<'a>, message: &str, element: &str) -> Content {
        if let Some(name) = node.qname(message) {
            let parts =
                self.definitions.message(&name).map(|parts| parts.iter().map(|part| part.name.clone()).collect());
            return Content::Message { name, parts };
        }
        node.qname(element)
            .map(Content::Element)
            .or_else(|| node.qname("type").map(Content::Type))
            .unwrap_or(Content::Unknown)
    }

    pub(super) fn content_of(&self, variable: VarId) -> &Content {
        &self.variables[variable.0 as usize].content
    }

    /// An access to all of the variable that an attribute names.
    pub(super) fn whole(&mut self, node: Node<'a>, attribute: &str, purpose: Purpose) -> Vec<Access> {
        match self.attribute(node, attribute) {
            Some(abstract_process::OPAQUE) => abstract_process::any_variable(self, purpose.is_write()),
            name => name.map(|name| Access::new(self.at(node).place(name, None), purpose)).into_iter().collect(),
        }
    }
}

impl Environment for Visible<'_, '_> {
    fn declared(&self, name: &str) -> Option<VarId> {
        self.reader.variable_names.get(name)
    }

    fn place(&mut self, name: &str, part: Option<&str>) -> Place {
        let Reader { variable_names, variables, .. } = &mut *self.reader;
        let variable = variable_names.get_or_invent(name, || {
            let (name, span) = (name.to_owned(), self.node.span());
            let (origin, content) = (Origin::Undeclared, Content::Unknown);
            variables.push(Variable { name, span, origin, content, is_borrowed: false });
            VarId(variables.len() as u32 - 1)
        });
        match (part, self.reader.content_of(variable)) {
            (None, _) => Place::whole(variable),
            (Some(part), Content::Message { .. } | Content::Unknown) => {
                Place::whole(variable).then(Segment::Part(part.to_owned()))
            }
            (Some(_), _) => Place::whole(variable).then(Segment::Any),
        }
    }

    fn namespace(&self, prefix: &str) -> Option<String> {
        self.node.lookup_namespace_uri(Some(prefix)).map(|uri| uri.trim().to_owned())
    }

    fn root_name(&self, unit: &Place) -> Option<String> {
        let declared = self.reader.definitions.type_in(self.reader.content_of(unit.variable), unit.part());
        if let Some(Type::OfElement(name)) = declared { Some(name.local) } else { None }
    }

    fn alias(&self, variable: VarId, property: &str) -> Option<(Option<String>, Option<String>)> {
        let (Content::Message { name, .. } | Content::Element(name) | Content::Type(name)) =
            self.reader.content_of(variable)
        else {
            return None;
        };
        let alias = self.reader.definitions.alias(self.node.resolve(property), name.clone())?;
        Some((alias.part.clone(), alias.query.clone()))
    }
}
