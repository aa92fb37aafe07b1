//! The names that an expression can see.

use crate::model::assumptions::Assumptions;
use crate::model::definitions::Alias;
use crate::model::ids::VarId;
use crate::model::place::{Name, Place};
use crate::syntax::Symbol;

pub trait Environment {
    fn declared(&self, name: &str) -> Option<VarId>;

    /// A variable, or one part of it. An undeclared name becomes a variable of its own.
    fn place(&mut self, name: &str, part: Option<&str>) -> Place;

    /// The part and the query at which a variable holds a property.
    fn alias(&self, variable: VarId, property: &str) -> Option<Alias>;

    /// The assumptions about functions. None where only the places matter, and not what a function does.
    fn assumptions(&self) -> Option<&Assumptions> {
        None
    }

    /// The namespace of a prefix in a query that is embedded in other code, such as Java, if it is known.
    fn namespace(&self, _prefix: &str) -> Option<&str> {
        None
    }

    /// Whether a step without a prefix finds an element of any namespace.
    fn matches_bare_steps(&self) -> bool {
        false
    }

    /// The local name of the element that a variable or a part is declared to hold.
    fn root_name(&self, _unit: &Place) -> Option<Symbol> {
        None
    }

    /// Whether a variable of a complex type has a child of this name.
    fn has_child(&self, _unit: &Place, _name: &Name) -> bool {
        false
    }

    /// The built-in XML Schema type that a variable or a part has, directly or through restrictions.
    fn simple_type(&self, _unit: &Place) -> Option<Symbol> {
        None
    }

    /// The place that `$name` or `$name.part` stands for.
    fn reference(&mut self, name: &str) -> Place {
        let (variable, part) = split_reference(name, |name| self.declared(name).is_some());
        self.place(variable, part)
    }
}

/// The variable and the part in `name.part`. Some engines let the name of a variable have a dot.
pub fn split_reference(name: &str, is_declared: impl Fn(&str) -> bool) -> (&str, Option<&str>) {
    name.split_once('.').filter(|_| !is_declared(name)).map_or((name, None), |(variable, part)| (variable, Some(part)))
}
