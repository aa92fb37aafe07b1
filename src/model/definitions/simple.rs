//! Simple types: the built-in type behind each, and the facets that narrow it.

use super::component::Component;
use super::lookup::{Definitions, agreed};
use super::typing::{Type, Typing};
use crate::model::namespaces::is_xsd;
use crate::syntax::{Element, Symbol};

pub const BUILT_IN_TYPES: &str = "\
    anyType anySimpleType string boolean decimal float double duration dateTime time date gYearMonth gYear gMonthDay \
    gDay gMonth hexBinary base64Binary anyURI QName NOTATION normalizedString token language NMTOKEN NMTOKENS Name \
    NCName ID IDREF IDREFS ENTITY ENTITIES integer nonPositiveInteger negativeInteger long int short byte \
    nonNegativeInteger unsignedLong unsignedInt unsignedShort unsignedByte positiveInteger";
/// Only a cyclic derivation is this long.
const MAX_DERIVATIONS: usize = 100;

/// What the text of an element or an attribute may be.
#[derive(Default, PartialEq)]
pub struct Simple<'d> {
    /// The built-in base type. None for a list or a union.
    pub built_in: Option<Symbol>,
    /// The facets as pairs of a name and a value. `fixed`, `default`, `list` and `union` are listed as facets too.
    pub facets: Vec<(&'d str, &'d str)>,
}

impl Definitions {
    /// None unless all the typings have the same simple content.
    pub fn simple<'d>(&'d self, typings: &[Typing<'d>]) -> Option<Simple<'d>> {
        agreed(typings.iter().map(|typing| self.simple_of(typing)))?
    }

    fn simple_of<'d>(&'d self, typing: &Typing<'d>) -> Option<Simple<'d>> {
        let (mut simple, mut next, mut passed) = (Simple::default(), self.type_of(typing), Vec::new());
        if let Typing::Declared(it) = typing {
            simple.facets.extend(["fixed", "default"].into_iter().filter_map(|key| Some((key, it.node.value(key)?))));
        }
        while passed.len() < MAX_DERIVATIONS {
            let definition = match next {
                Type::Named(name, _) if is_xsd(&name.namespace) => {
                    return (name.local != "anyType").then_some(Simple { built_in: Some(name.local), ..simple });
                }
                Type::Named(name, rank) => {
                    match self.in_force("type", &name, rank, |it| passed.contains(&it.key()))[..] {
                        [only] => only,
                        _ => return None,
                    }
                }
                Type::Inline(definition) => definition,
                Type::Any => return None,
            };
            passed.push(definition.key());
            let holder =
                if definition.node.local() == "complexType" { definition.child("simpleContent")? } else { definition };
            let derivation = holder.children().find(|it| it.node.local() != "annotation")?;
            if let variety @ ("list" | "union") = derivation.node.local() {
                let members = derivation.node.value("itemType").or(derivation.node.value("memberTypes"));
                simple.facets.push((variety, members.unwrap_or_default()));
                return Some(simple);
            }
            simple.narrow(derivation);
            let base = derivation.reference("base").map(|name| Type::Named(name, derivation.rank));
            next = derivation.child("simpleType").map(Type::Inline).or(base)?;
        }
        None
    }
}

impl<'d> Simple<'d> {
    /// Adds the facets of a base. A facet of the derived type replaces them, except that all patterns hold.
    fn narrow(&mut self, restriction: Component<'d>) {
        let facets = restriction.node.elements().filter_map(|facet| Some((facet.local(), facet.attribute("value")?)));
        let mut derived: Vec<_> = self.facets.iter().map(|&(name, _)| name).collect();
        derived.dedup();
        self.facets.extend(facets.filter(|(name, _)| *name == "pattern" || !derived.contains(name)));
    }
}
