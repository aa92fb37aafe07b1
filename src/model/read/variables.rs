//! Gives each declared variable its id, and finds that id for a name.

use super::dialects::{abstract_process, ode, oracle};
use super::reader::Reader;
use crate::model::access::{Access, Purpose};
use crate::model::assumptions::Assumptions;
use crate::model::definitions::{Alias, Typing};
use crate::model::elements;
use crate::model::expression::Environment;
use crate::model::ids::VarId;
use crate::model::names::{Declaration, VARIABLE};
use crate::model::namespaces::OPAQUE;
use crate::model::place::{Name, Place, Segment};
use crate::model::process::Step;
use crate::model::variable::{Content, Origin, Variable};
use crate::sorting::distinct;
use crate::syntax::{Element, Node, Symbol, Written};

/// The names that are visible at one element.
pub struct Visible<'r, 'a> {
    reader: &'r mut Reader<'a>,
    node: Node<'a>,
    /// The element's own declarations are not visible.
    is_outside: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn at(&mut self, node: Node<'a>) -> Visible<'_, 'a> {
        Visible { reader: self, node, is_outside: false }
    }

    pub(super) fn outside(&mut self, node: Node<'a>) -> Visible<'_, 'a> {
        Visible { reader: self, node, is_outside: true }
    }

    pub(super) fn around(&mut self, written: &Written<'a>) -> Visible<'_, 'a> {
        Visible { reader: self, node: written.node, is_outside: written.is_attribute() }
    }

    pub(super) fn variable_at(&self, node: Node<'a>, name: &str) -> Option<VarId> {
        self.variable_of(self.names.find(node, VARIABLE, name)?)
    }

    pub(super) fn variable_of(&self, declaration: &Declaration) -> Option<VarId> {
        let own = self.variables.declared.get(&declaration.element)?;
        Some(*self.borrowed.get(own).unwrap_or(own))
    }

    pub(super) fn visible_variables(&self, node: Node<'a>) -> Vec<VarId> {
        distinct(self.names.around(node, VARIABLE).filter_map(|it| self.variable_at(node, &it.name)))
    }

    /// The variables of a scope, and the steps that initialise them.
    pub(super) fn declarations(&mut self, scope: Node<'a>) -> (Vec<VarId>, Vec<Step>) {
        let nodes = elements::listed(scope, "variables", "variable");
        let external = ode::external_variables(&nodes);
        let mut declared = Vec::new();
        for (node, name) in nodes.into_iter().filter_map(|node| Some((node, node.value("name")?))) {
            let is_external = external.contains(&name) || oracle::subprocess::is_parameter(scope, name);
            let origin = if is_external { Origin::External } else { Origin::Declared };
            declared.push((node, self.declare(node, name, origin, self.content(node, "messageType", "element"))));
        }
        let effective = if self.assumptions.ignores_initial_values { &[] } else { &declared[..] };
        let initialisers = effective.iter().filter_map(|&(node, variable)| self.initialiser(node, variable)).collect();
        (declared.into_iter().map(|(_, variable)| variable).collect(), initialisers)
    }

    pub(super) fn declare(&mut self, node: Node<'a>, name: &str, origin: Origin, content: Content) -> VarId {
        let (name, element) = (name.to_owned(), Some(node.id()));
        let id = self.add_variable(Variable { name, span: node.span(), element, origin, content, is_borrowed: false });
        self.variables.declared.insert(node.id(), id);
        id
    }

    pub(super) fn add_variable(&mut self, variable: Variable) -> VarId {
        self.variables.all.push(variable);
        VarId(self.variables.all.len() as u32 - 1)
    }

    /// The type that an element gives a variable. `message` and `element` name the attributes that may state it.
    pub(super) fn content(&self, node: Node<'a>, message: &str, element: &str) -> Content {
        let named = |attribute| Some(self.definitions.name_at(node, node.value(attribute)?));
        if let Some(name) = named(message) {
            return Content::Message { parts: self.definitions.parts(&name), name };
        }
        named(element).map(Content::Element).or_else(|| named("type").map(Content::Type)).unwrap_or(Content::Unknown)
    }

    pub(super) fn content_of(&self, variable: VarId) -> &Content {
        &self.variables.all[variable.0 as usize].content
    }

    /// An access to all of the variable that an attribute names.
    pub(super) fn whole(&mut self, node: Node<'a>, attribute: &str, purpose: Purpose) -> Vec<Access> {
        match elements::attribute(node, attribute) {
            Some(OPAQUE) => abstract_process::any_variable(self, node, purpose.is_write()),
            name => name.map(|name| Access::new(self.at(node).place(name, None), purpose)).into_iter().collect(),
        }
    }
}

impl Environment for Visible<'_, '_> {
    fn assumptions(&self) -> Option<&Assumptions> {
        Some(self.reader.assumptions)
    }

    fn declared(&self, name: &str) -> Option<VarId> {
        match self.is_outside {
            true => self.reader.variable_of(self.reader.names.find_outside(self.node, VARIABLE, name)?),
            false => self.reader.variable_at(self.node, name),
        }
    }

    fn place(&mut self, name: &str, part: Option<&str>) -> Place {
        let known = self.declared(name).or_else(|| self.reader.variables.undeclared.get(name).copied());
        let variable = known.unwrap_or_else(|| {
            let (span, origin, content) = (self.node.span(), Origin::Undeclared, Content::Unknown);
            let variable = Variable { name: name.to_owned(), span, element: None, origin, content, is_borrowed: false };
            let id = self.reader.add_variable(variable);
            self.reader.variables.undeclared.insert(name.to_owned(), id);
            id
        });
        match (part, self.reader.content_of(variable)) {
            (None, _) => Place::whole(variable),
            (Some(part), Content::Message { .. } | Content::Unknown) => {
                Place::whole(variable).then(Segment::Part(part.into()))
            }
            (Some(_), _) => Place::whole(variable).then(Segment::Any),
        }
    }

    fn namespace(&self, prefix: &str) -> Option<&str> {
        self.node.namespace_of(prefix)
    }

    fn matches_bare_steps(&self) -> bool {
        self.reader.leniency.matches_bare_steps
    }

    fn root_name(&self, unit: &Place) -> Option<Symbol> {
        self.reader.definitions.root_element(self.reader.content_of(unit.variable), unit.part()).map(|name| name.local)
    }

    fn has_child(&self, unit: &Place, name: &Name) -> bool {
        let (definitions, content) = (self.reader.definitions, self.reader.content_of(unit.variable));
        // Oracle names the root of such a value after its variable.
        let is_root = name.local == *self.reader.variables.all[unit.variable.0 as usize].name;
        matches!(content, Content::Type(_))
            && !is_root
            && definitions.outline(&definitions.typings(content, None)).named(name).next().is_some()
    }

    fn simple_type(&self, unit: &Place) -> Option<Symbol> {
        let definitions = self.reader.definitions;
        let typings = definitions.typings(self.reader.content_of(unit.variable), unit.part());
        definitions.simple(&typings).filter(|_| matches!(typings[0], Typing::Value(..)))?.built_in
    }

    fn alias(&self, variable: VarId, property: &str) -> Option<Alias> {
        let (Content::Message { name, .. } | Content::Element(name) | Content::Type(name)) =
            self.reader.content_of(variable)
        else {
            return None;
        };
        self.reader.definitions.alias(&self.node.resolve(property), name)
    }
}
