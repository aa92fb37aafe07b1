//! The elements of a process and of what it imports, numbered in one series.

use std::sync::Arc;

use crate::bpel::markup::{Markup, Tag};
use crate::bpel::{Document, Process};
use crate::source::Span;

/// Empty unless a rule reads the markup.
#[derive(Default)]
pub struct Documents {
    own: Markup,
    /// Each with the number of its root. They have the order of `Definitions::files`.
    imported: Vec<(u32, Arc<Document>)>,
}

impl Documents {
    pub(super) fn new(process: &Process) -> Self {
        let own = Markup::of(&process.source);
        let mut next = own.tags.len() as u32;
        let numbered = |document: &Arc<Document>| {
            let root = next;
            next += document.markup().tags.len() as u32;
            (root, document.clone())
        };
        Documents { imported: process.definitions.files.iter().map(numbered).collect(), own }
    }

    /// Each document with the number of its root, the process first.
    pub(super) fn all(&self) -> impl Iterator<Item = (u32, &Markup)> {
        [(0, &self.own)].into_iter().chain(self.imported.iter().map(|(root, document)| (*root, document.markup())))
    }

    /// The element with this start tag, in an import or in the process.
    pub(super) fn at(&self, import: Option<usize>, span: Span) -> Option<u32> {
        let (root, markup) = import.map_or((0, &self.own), |it| (self.root(it), self.imported[it].1.markup()));
        markup.tags.binary_search_by_key(&span, |tag| tag.span).ok().map(|index| root + index as u32)
    }

    pub(super) fn root(&self, import: usize) -> u32 {
        self.imported[import].0
    }

    /// The import that an element lies in, if it is not the process's own.
    pub fn import_of(&self, element: u32) -> Option<&Arc<Document>> {
        self.home(element).map(|(_, document)| document)
    }

    pub fn tag(&self, element: u32) -> &Tag {
        let (root, markup) = self.home(element).map_or((0, &self.own), |(root, document)| (*root, document.markup()));
        &markup.tags[(element - root) as usize]
    }

    /// The element, and those around it from the inside out.
    pub fn outward(&self, element: u32) -> impl Iterator<Item = &Tag> {
        let root = self.home(element).map_or(0, |(root, _)| *root);
        std::iter::successors(Some(self.tag(element)), move |tag| Some(self.tag(root + tag.parent? as u32)))
    }

    fn home(&self, element: u32) -> Option<&(u32, Arc<Document>)> {
        self.imported[..self.imported.partition_point(|(root, _)| *root <= element)].last()
    }
}
