//! The elements and attributes that the schemas allow in one place.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::component::{Component, Rank, Site};
use super::lookup::Definitions;
use super::typing::{Type, Typing, Typings, is_abstract};
use crate::limits;
use crate::model::namespaces::is_xsd;
use crate::model::place::Name;
use crate::syntax::{Element, QName, Symbol};

/// Bounds the types and groups followed for one outline, since each can add a level of recursion.
const MAX_FOLLOWED: usize = 10_000;

#[derive(Default)]
pub struct Outline<'d> {
    /// The declared children and attributes. Those that a derived type or a substitution may bring are optional.
    pub members: Vec<Member<'d>>,
    /// The `any` and `anyAttribute` elements.
    pub wildcards: Vec<Component<'d>>,
    /// A definition is missing, or the type is open to anything.
    pub is_incomplete: bool,
}

pub struct Member<'d> {
    pub name: Name,
    pub typing: Typing<'d>,
    pub occurs: Occurs,
}

/// `minOccurs` and `maxOccurs`. `u32::MAX` stands for unbounded.
#[derive(Clone, Copy)]
pub struct Occurs(pub u32, pub u32);

struct Outliner<'d> {
    definitions: &'d Definitions,
    outline: Outline<'d>,
    /// The named definitions that are being expanded. `added` has those that are finished.
    open: FxHashSet<(Site, Symbol)>,
    added: FxHashSet<(Site, Symbol)>,
    /// False in the base of a restriction, which restates its elements and inherits only attributes.
    takes_elements: bool,
}

impl Definitions {
    pub fn outline<'d>(&'d self, typings: &[Typing<'d>]) -> Outline<'d> {
        let (outline, open, added) = Default::default();
        let mut outliner = Outliner { definitions: self, outline, open, added, takes_elements: true };
        for typing in typings {
            match self.type_of(typing) {
                Type::Named(name, rank) => outliner.add_with_heirs(name, rank),
                Type::Inline(definition) => outliner.add_content(definition, Occurs::ONCE),
                Type::Any => outliner.outline.is_incomplete = true,
            }
        }
        outliner.outline.is_incomplete |= is_abstract(typings);
        outliner.outline
    }

    /// What a child of this name is declared as. One that a wildcard admits has the global declaration of its name.
    pub fn typings_in<'d>(&'d self, outline: &Outline<'d>, name: &Name) -> Typings<'d> {
        let mut typings: Typings<'d> = outline.named(name).map(|member| member.typing.clone()).collect();
        if let Some(wildcard) = outline.admitting(name).filter(|_| typings.is_empty()) {
            let is_checked = wildcard.node.value("processContents") != Some("skip") && !name.is_attribute();
            let global = name.namespace.filter(|_| is_checked).map(|namespace| QName { namespace, local: name.local });
            typings.extend(global.into_iter().flat_map(|global| self.of_element(&global, wildcard.rank)));
        }
        typings
    }
}

impl<'d> Outline<'d> {
    pub fn named<'o>(&'o self, name: &'o Name) -> impl Iterator<Item = &'o Member<'d>> {
        self.members.iter().filter(|member| member.name.matches(name))
    }

    /// A wildcard that allows an element or an attribute of this name.
    pub fn admitting(&self, name: &Name) -> Option<Component<'d>> {
        let admits = |wildcard: &Component<'_>| {
            let Some(namespace) = name.namespace.as_deref() else { return true };
            wildcard.node.value("namespace").unwrap_or("##any").split_whitespace().any(|allowed| match allowed {
                "##any" => true,
                "##other" => !namespace.is_empty() && namespace != wildcard.namespace,
                "##targetNamespace" => namespace == wildcard.namespace,
                "##local" => namespace.is_empty(),
                _ => namespace == allowed,
            })
        };
        self.wildcards
            .iter()
            .copied()
            .filter(|it| (it.node.local() == "anyAttribute") == name.is_attribute())
            .find(admits)
    }
}

impl Occurs {
    const ONCE: Occurs = Occurs(1, 1);

    /// The bounds of a particle inside a group that has these bounds.
    fn times(self, particle: Component<'_>) -> Self {
        let [least, most] = particle.attributes().bounds;
        Occurs(self.0.saturating_mul(least), self.1.saturating_mul(most))
    }

    fn optional(self) -> Self {
        Occurs(0, self.1)
    }
}

impl<'d> Outliner<'d> {
    /// Adds a type and all types derived from it, since `xsi:type` lets a value be of any of them.
    fn add_with_heirs(&mut self, name: QName, rank: Rank) {
        let definitions = self.definitions;
        self.add_named("type", &name, rank, Occurs::ONCE);
        let needs_an_heir = definitions.find_from(rank, "type", &name).iter().any(|it| it.attributes().is_abstract);
        let (mut bases, mut seen) = (SmallVec::from_buf([name]), FxHashSet::default());
        while let Some(base) = bases.pop() {
            let derives = |heir: &Component<'_>| {
                heir.children().flat_map(Component::children).any(|it| it.reference("base").as_ref() == Some(&base))
            };
            for heir in definitions.heirs(base.local).into_iter().filter(derives) {
                let derived = heir.qualified_name();
                if derived != name && seen.insert(derived) {
                    self.add_named("type", &derived, heir.rank, Occurs::ONCE.optional());
                    bases.push(derived);
                }
            }
        }
        self.outline.is_incomplete |= needs_an_heir && seen.is_empty();
    }

    fn add_named(&mut self, kind: &str, name: &QName, rank: Rank, occurs: Occurs) {
        if is_xsd(&name.namespace) {
            self.outline.is_incomplete |= name.local == "anyType";
            return;
        }
        let found = self.definitions.in_force(kind, name, rank, |it| self.open.contains(&it.key()));
        self.outline.is_incomplete |= found.is_empty();
        for definition in found {
            if self.added.contains(&definition.key()) {
                // Adding a group for each use could take exponential time, so its elements lose their bound instead.
                let members = self.outline.members.iter_mut().filter(|it| kind == "group" && !it.name.is_attribute());
                members.for_each(|member| member.occurs.1 = u32::MAX);
                continue;
            }
            limits::count_steps(1);
            limits::require(self.added.len() + self.open.len() < MAX_FOLLOWED, "10,000 types and groups in one type");
            self.open.insert(definition.key());
            self.add_content(definition, occurs);
            self.open.remove(&definition.key());
            self.added.extend(self.takes_elements.then(|| definition.key()));
        }
    }

    fn add_content(&mut self, parent: Component<'d>, occurs: Occurs) {
        let is_particle = |it: &Component<'_>| it.node.local() != "annotation";
        let is_choice = parent.node.local() == "choice" && parent.children().filter(is_particle).count() > 1;
        for child in parent.children() {
            let occurs = if is_choice { occurs.optional() } else { occurs }.times(child);
            match (child.node.local(), child.referred()) {
                ("attribute", reference) => self.add_attribute(child, reference, occurs),
                ("anyAttribute", _) => self.outline.wildcards.push(child),
                ("attributeGroup", Some(name)) => self.add_named("attributeGroup", &name, child.rank, occurs),
                ("complexContent" | "simpleContent", _) => self.add_content(child, occurs),
                ("extension" | "restriction", _) if parent.node.local() != "simpleType" => {
                    self.add_derived(child, occurs)
                }
                _ if !self.takes_elements => {}
                ("element", reference) => self.add_element(child, reference, occurs),
                ("any", _) => self.outline.wildcards.push(child),
                ("group", Some(name)) => self.add_named("group", &name, child.rank, occurs),
                ("sequence" | "choice" | "all", None) => self.add_content(child, occurs),
                // `ref` is not allowed on these, and `openContent` is not modelled, so the content is unknown.
                ("sequence" | "choice" | "all" | "openContent", _) => self.outline.is_incomplete = true,
                _ => {}
            }
        }
    }

    fn add_derived(&mut self, derivation: Component<'d>, occurs: Occurs) {
        let is_extension = derivation.node.local() == "extension";
        let first = self.outline.members.len();
        if let Some(base) = derivation.reference("base").filter(|base| is_extension || !is_xsd(&base.namespace)) {
            // The elements of a SOAP array are not listed again.
            self.outline.is_incomplete |= !is_extension && base.local == "Array";
            let takes_elements = self.takes_elements;
            self.takes_elements &= is_extension;
            self.add_named("type", &base, derivation.rank, occurs);
            self.takes_elements = takes_elements;
        }
        for restated in derivation.all("attribute").filter(|_| !is_extension) {
            let local = restated.referred().map_or(restated.name().into(), |name| name.local);
            self.outline.members.extract_if(first.., |it| it.name.local.strip_prefix('@') == Some(&local)).count();
        }
        self.add_content(derivation, occurs);
    }

    fn add_element(&mut self, element: Component<'d>, reference: Option<QName>, occurs: Occurs) {
        let Some(global) = reference else {
            return self.add_member(local_name(element, false), Typing::Declared(element), occurs);
        };
        let typings = self.definitions.of_element(&global, element.rank);
        let has_others = typings.iter().any(|it| matches!(it, Typing::Declared(it) if it.qualified_name() != global));
        for typing in typings {
            let (name, is_known) = match typing {
                Typing::Declared(it) => (it.qualified_name(), has_others || !it.attributes().is_abstract),
                _ => (global, false),
            };
            self.outline.is_incomplete |= !is_known;
            self.add_member(name.into(), typing, if has_others { occurs.optional() } else { occurs });
        }
    }

    fn add_attribute(&mut self, attribute: Component<'d>, reference: Option<QName>, around: Occurs) {
        let occurs = match attribute.node.value("use") {
            Some("prohibited") => return,
            Some("required") => Occurs(around.0.min(1), 1),
            _ => Occurs(0, 1),
        };
        let Some(global) = reference else {
            return self.add_member(local_name(attribute, true), Typing::Declared(attribute), occurs);
        };
        let declaration = self.definitions.find_from(attribute.rank, "attribute", &global).into_iter().next();
        let name = Name::new(global.local, Some(global.namespace), true);
        self.add_member(name, declaration.map_or(Typing::Unknown, Typing::Declared), occurs);
    }

    fn add_member(&mut self, name: Name, typing: Typing<'d>, occurs: Occurs) {
        limits::count_steps(1);
        self.outline.members.push(Member { name, typing, occurs });
    }
}

/// The name that a local declaration gives, which has a namespace only if its form is qualified.
fn local_name(local: Component<'_>, is_attribute: bool) -> Name {
    let by_default = if is_attribute { local.section.qualifies_attributes } else { local.section.qualifies_elements };
    let is_qualified = local.attributes().is_qualified.unwrap_or(by_default);
    let namespace = if is_qualified { local.namespace } else { Symbol::default() };
    Name::new(local.attributes().name, Some(namespace), is_attribute)
}
