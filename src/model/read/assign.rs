//! Assigns: the from-spec and the to-spec of each copy.

use super::dialects::{abstract_process, open_esb};
use super::expressions::Evaluation;
use super::reader::Reader;
use super::values;
use crate::model::access::{Access, Certainty, Manner, Purpose, Value};
use crate::model::elements::{self, is_bpel};
use crate::model::expression::{Environment, Language, Walker};
use crate::model::ids::VarId;
use crate::model::namespaces::{OPAQUE, Version};
use crate::model::place::{Place, Segment, Selector};
use crate::model::process::Step;
use crate::model::variable::Content;
use crate::syntax::expression::{Kind, Start, parse};
use crate::syntax::{Element, Node, Written};

/// What a from-spec reads and yields.
#[derive(Default)]
pub struct From {
    pub reads: Vec<Access>,
    value: Option<Value>,
    /// The source, if it is just a place.
    pub place: Option<Place>,
    calls_out: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn assign(&mut self, node: Node<'a>) -> Vec<Step> {
        let mut steps = Vec::new();
        for child in node.elements() {
            match child.local() {
                "copy" if is_bpel(child) => steps.push(self.copy(child)),
                "extensionAssignOperation" => {
                    steps.extend(child.elements().filter_map(|it| self.extension_operation(it)))
                }
                _ => steps.extend(self.extension_operation(child)),
            }
        }
        if node.is_set("validate") {
            let written = steps.iter().flat_map(|step| &step.accesses).filter(|access| access.is_write());
            let accesses =
                written.map(|write| Access::new(Place::whole(write.place.variable), Purpose::Inspect)).collect();
            steps.push(Step::new(node.span(), accesses));
        }
        steps
    }

    pub(super) fn initialiser(&mut self, declaration: Node<'a>, variable: VarId) -> Option<Step> {
        let mut from = self.from(declaration.child("from")?);
        let write = from.write_to(Place::whole(variable));
        from.reads.push(write);
        Some(self.step(declaration.span(), from.reads))
    }

    fn copy(&mut self, node: Node<'a>) -> Step {
        let has = |name| has_option(node, name);
        let excuses_unset = has("ignoreUninitializedFromVariable");
        let mut from = node.child("from").or(node.child("opaqueFrom")).map(|from| self.from(from)).unwrap_or_default();
        if excuses_unset {
            from.reads.iter_mut().for_each(|read| read.purpose = Purpose::Inspect);
        }
        let query = node.child("from").and_then(|from| from.child("query"));
        let is_strict = self.assumptions.needs_xpath1_query_result
            && query.is_some_and(|query| self.language(query).0 == Language::XPath1);
        let may_skip = (excuses_unset || (has("ignoreMissingFromData") && !is_strict)) && !from.reads.is_empty();
        if may_skip {
            from.reads
                .iter_mut()
                .filter(|read| read.manner == Manner::Sole)
                .for_each(|read| read.manner = Manner::Plain);
        }
        let to = node.child("to");
        if to.is_some_and(abstract_process::is_opaque) {
            from.reads.extend(abstract_process::any_variable(self, node, true));
        } else if let Some((to, place)) = to.and_then(|to| Some((to, self.destination(to, &mut from.reads)?))) {
            let creates = self.leniency.creates_paths || (has("insertMissingToData") && self.can_insert(to, &place));
            let manner = if creates { Manner::Creating } else { Manner::Plain };
            let certainty = if may_skip { Certainty::Conditional } else { Certainty::Sure };
            from.reads.push(Access { manner, certainty, ..from.write_to(place) });
        }
        self.step(node.range().into(), from.reads)
    }

    fn can_insert(&self, to: Node<'a>, place: &Place) -> bool {
        let has_predicate = |it: &Segment| matches!(it, Segment::Child(_, selector) if *selector != Selector::All);
        !self.assumptions.inserts_only_by_xpath2
            || (self.language(to).0 != Language::XPath1
                && to.value("variable").is_none()
                && !place.segments.iter().any(has_predicate))
    }

    pub(super) fn from(&mut self, node: Node<'a>) -> From {
        if abstract_process::is_opaque(node) {
            return From { reads: abstract_process::any_variable(self, node, false), ..From::default() };
        }
        let mut reads = Vec::new();
        if let Some(place) = self.named_place(node, &mut reads) {
            let value = place.segments.is_empty().then_some(Value::Variable(place.variable));
            let is_property = open_esb::message_property(node, &place).is_some();
            let read = Access::new(place.clone(), if is_property { Purpose::Inspect } else { Purpose::Evaluate });
            reads.insert(0, Access { manner: Manner::Sole, ..read });
            return From { reads, value, place: Some(place), calls_out: false };
        }
        if elements::attribute(node, "partnerLink").is_some() {
            return From::default();
        }
        let Some(written) = self.copied_expression(node) else {
            return From { value: values::of_literal(node.child("literal").unwrap_or(node)), ..From::default() };
        };
        let Evaluation { tree, reads, calls_out } = self.evaluate_as(&written, Manner::Sole);
        let value = tree.as_deref().and_then(|tree| values::of_expression(tree, &reads, self.assumptions));
        let place = reads.iter().find(|read| read.manner == Manner::Sole).map(|read| read.place.clone());
        From { reads, value, place, calls_out }
    }

    /// The expression of a from-spec, or None where it holds a literal. In 1.1 all content is literal.
    fn copied_expression(&self, node: Node<'a>) -> Option<Written<'a>> {
        if let Some(written) = self.written(node, "expression") {
            return Some(written);
        }
        let written = Written::inside(node);
        let has_markup = node.elements().any(|child| child.local() != "documentation");
        let is_expression = match self.version {
            _ if node.child("literal").is_some() => false,
            _ if node.value("expressionLanguage").is_some() => true,
            _ if has_markup => false,
            Version::One => false,
            Version::Mixed => parse(&written.text).is_ok_and(|parsed| parsed.newer.is_none()),
            Version::Two => true,
        };
        is_expression.then_some(written)
    }

    /// The place that a to-spec writes. What it reads to find that place is added to `reads`.
    pub(super) fn destination(&mut self, node: Node<'a>, reads: &mut Vec<Access>) -> Option<Place> {
        let first = reads.len();
        let place = self.named_place(node, reads).or_else(|| self.computed_place(node, reads))?;
        // The engine creates the destination before it looks inside it.
        for read in reads[first..].iter_mut().filter(|read| read.place.variable == place.variable) {
            read.purpose = Purpose::Inspect;
        }
        Some(place)
    }

    fn computed_place(&mut self, node: Node<'a>, reads: &mut Vec<Access>) -> Option<Place> {
        if elements::attribute(node, "partnerLink").is_some() {
            return None;
        }
        let written = self.written(node, "expression").unwrap_or_else(|| Written::inside(node));
        let mut found = match self.parse(&written) {
            Some(id) => {
                let (place, mut evaluation) = self.walk(id, &written, |walker, tree| walker.select(tree, None));
                if place.is_some() {
                    reads.append(&mut evaluation.reads);
                    return place;
                }
                evaluation.reads
            }
            None => self.scan(&written),
        };
        // The variable that a destination starts with is the one that is written.
        let offset = |read: &Access| written.text.find(&self.variables.all[read.place.variable.0 as usize].name);
        let leading = (0..found.len()).min_by_key(|&index| offset(&found[index])).map(|index| found.remove(index));
        reads.append(&mut found);
        leading.map(|read| read.place.then(Segment::Any))
    }

    /// The place that the attributes `variable`, `part`, `property` and a query name together.
    pub(super) fn named_place(&mut self, node: Node<'a>, reads: &mut Vec<Access>) -> Option<Place> {
        let variable = elements::attribute(node, "variable").filter(|&name| name != OPAQUE)?;
        if let Some(property) = open_esb::message_property(node, &self.at(node).place(variable, None)) {
            return Some(property);
        }
        if let Some(property) = node.value("property") {
            return Some(Walker::new(&mut self.at(node)).property(variable, property));
        }
        let base = self.at(node).place(variable, node.value("part").or(node.value("header")));
        let attribute = || Written::attribute(node, None, "query");
        let query = node.child("query").map(Written::inside).or_else(attribute);
        let Some(written) = query.filter(|written| !written.text.trim().is_empty()) else { return Some(base) };
        let Some(id) = self.parse(&written) else {
            reads.extend(self.scan(&written));
            return Some(base.then(Segment::Any));
        };
        // Engines disagree on where a query starts if it names no part of a message, or is a relative path in an
        // attribute.
        let is_absolute = self.expressions.all[id.0 as usize].tree.kind == Kind::Path(Start::Root);
        let lacks_part = base.segments.is_empty() && matches!(self.content_of(base.variable), Content::Message { .. });
        let base = if lacks_part || (written.node == node && !is_absolute) { base.then(Segment::Any) } else { base };

        let (place, mut evaluation) = self.walk(id, &written, |walker, tree| walker.query(base, tree));
        reads.append(&mut evaluation.reads);
        Some(place)
    }
}

impl From {
    pub fn write_to(&self, place: Place) -> Access {
        let purpose = if self.calls_out { Purpose::CopyOfCall } else { Purpose::Copy };
        Access { value: self.value.clone(), copy_of: self.place.clone(), ..Access::new(place, purpose) }
    }
}

/// Whether an option of a copy is set. Vendors put options in their own namespaces, and on the assign as well.
pub(super) fn has_option(copy: Node<'_>, name: &str) -> bool {
    let mut attributes = copy.ancestors().take(2).flat_map(|holder| holder.attributes());
    attributes.any(|attribute| attribute.name() == name && matches!(attribute.value(), "yes" | "true"))
}
