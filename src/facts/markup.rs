//! The process, its WSDL and its schemas as they are written.

use super::Documents;
use super::inputs::{Element, Expression, Inputs};
use crate::bpel::markup::{Parsed, Tag, Term, Tie, is_ncname};
use crate::bpel::{QName, vocabulary};

impl Inputs<'_, '_> {
    pub fn add_markup(&mut self) -> Documents {
        if !(Self::XML..=Self::XPATH_COUNT).any(|relation| self.wants(relation)) {
            return Documents::default();
        }
        let (graph, documents) = (self.graph, Documents::new(self.graph.process));
        let mut terms = 0;
        for (root, markup) in documents.all() {
            for (element, tag) in (root..).map(Element).zip(&markup.tags) {
                self.add_tag(element, tag, root);
                if let Some(parsed) = &tag.expression {
                    self.add_expression(element, parsed, terms);
                    terms += parsed.terms.len() as u32;
                }
            }
        }
        for load in &graph.process.definitions.loads {
            if let Some(import) = documents.at(load.importer, load.span) {
                self.xml_loads(Element(import), Element(documents.root(load.file)));
            }
        }
        for construct in graph.constructs.iter().filter(|construct| !construct.implicit) {
            if let Some(element) = documents.at(None, construct.extent.start_tag) {
                self.written_as(construct.start, Element(element));
            }
        }
        documents
    }

    fn add_tag(&mut self, element: Element, tag: &Tag, root: u32) {
        self.xml(element, vocabulary(&tag.name.namespace), &tag.name.local);
        match tag.parent {
            Some(parent) => self.xml_parent(element, Element(root + parent as u32)),
            None => self.xml_root(element, &tag.name.namespace),
        }
        if let Some(previous) = tag.previous {
            self.xml_next(Element(root + previous as u32), element);
        }
        tag.attributes.iter().for_each(|(name, value)| self.add_attribute(element, name, value));
        for (attribute, name) in &tag.references {
            let name = self.spell(name);
            self.xml_reference(element, attribute, &name);
        }
        if !tag.text.is_empty() {
            self.xml_text(element, &tag.text);
        }
        if let Some((name, digest)) = &tag.component {
            let name = self.spell(name);
            self.xml_defines(element, &name, &format!("{digest:016x}"));
        }
    }

    fn add_attribute(&mut self, element: Element, name: &QName, value: &str) {
        if !name.namespace.is_empty() {
            return self.xml_qualified_attribute(element, vocabulary(&name.namespace), &name.local, value);
        }
        self.xml_attribute(element, &name.local, value);
        if name.local == "namespace" {
            self.xml_vocabulary(value, vocabulary(value));
        } else if is_ncname(value) {
            self.xml_ncname(value, value.matches('.').count() as u32);
        }
    }

    fn add_expression(&mut self, holder: Element, parsed: &Parsed, first: u32) {
        let id = |index: usize| Expression(first + index as u32);
        for (index, term) in parsed.terms.iter().enumerate() {
            match term.tie {
                Tie::Whole => self.xpath(holder, id(index)),
                Tie::Operand(of, position) => self.xpath_operand(id(of), position, id(index)),
                Tie::Predicate(of) => self.xpath_predicate(id(of), id(index)),
            }
            self.add_term(id(index), holder, term);
        }
        if let Some(value) = &parsed.value {
            self.xpath_value(holder, value);
            value.trim().parse().into_iter().for_each(|count| self.xpath_count(holder, count));
        }
    }

    fn add_term(&mut self, id: Expression, holder: Element, term: &Term) {
        self.xpath_term(id, holder, term.kind, &term.text);
        if term.kind == "variable" {
            let (variable, part) = term.text.split_once('.').unwrap_or((&term.text, ""));
            self.xpath_variable(id, variable, part);
        }
        match &term.name {
            Some(name) if term.kind == "call" => self.xpath_call(id, vocabulary(&name.namespace), &name.local),
            Some(name) => {
                let name = self.spell(name);
                self.xpath_name(id, &name);
            }
            None => {}
        }
    }

    fn spell(&mut self, name: &QName) -> String {
        let text = ["{", &name.namespace, "}", &name.local].concat();
        self.xml_qname(&text, &name.namespace, &name.local);
        text
    }
}
