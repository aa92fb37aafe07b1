//! Numbers the elements of a process and of its files in one series, and the terms of its expressions in another.

use std::sync::Arc;

use roxmltree::NodeId;

use crate::model::{Document, ExpressionId, Process, Site};
use crate::syntax::{Node, Span};

pub struct Numbering<'p> {
    process: &'p Process,
    /// The number of the first node of each file. Those of the process start at 0.
    files: Vec<u32>,
    /// The number of the first term of each expression, and then the next free one.
    expressions: Vec<u32>,
}

impl<'p> Numbering<'p> {
    pub(super) fn new(process: &'p Process) -> Self {
        let size = |root: Node<'_>| root.document().descendants().next_back().map_or(0, |last| last.id().get()) + 1;
        let sizes = process.definitions.files.iter().map(|file| size(file.document.root()));
        let terms = process.expressions.iter().map(|expression| expression.terms);
        let mut files = starts(size(process.root_element()), sizes);
        files.pop();
        Numbering { process, files, expressions: starts(0, terms) }
    }

    pub(super) fn element_number(&self, site: Site) -> u32 {
        site.file.map_or(0, |file| self.files[file]) + site.node.get()
    }

    pub(super) fn first_term(&self, expression: ExpressionId) -> u32 {
        self.expressions[expression.0 as usize]
    }

    pub(super) fn term_count(&self) -> u32 {
        self.expressions[self.expressions.len() - 1]
    }

    /// The file that an element lies in, if it is not the process's own.
    pub fn import_of(&self, element: u32) -> Option<&'p Arc<Document>> {
        self.file_of(element).map(|file| &self.process.definitions.files[file].document)
    }

    pub fn element(&self, element: u32) -> Node<'p> {
        match self.file_of(element) {
            Some(file) => self.process.definitions.files[file].document.node(NodeId::new(element - self.files[file])),
            None => self.process.element(NodeId::new(element)),
        }
    }

    /// Where a term lies in the source, if it is one of the process's own.
    pub fn span_of_term(&self, term: u32) -> Option<Span> {
        let index = self.expressions.partition_point(|&first| first <= term) - 1;
        let (expression, mut span) = (self.process.expressions.get(index)?, None);
        expression
            .tree
            .walk(&mut |it| span = span.or((it.number == term - self.expressions[index]).then_some(it.span)));
        expression.whereabouts.in_source(self.process.element(expression.whereabouts.element), span?)
    }

    fn file_of(&self, element: u32) -> Option<usize> {
        self.files.partition_point(|&first| first <= element).checked_sub(1)
    }
}

/// Where each of these lengths starts, and where the last one ends.
fn starts(first: u32, lengths: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut starts = vec![first];
    lengths.for_each(|length| starts.push(starts[starts.len() - 1] + length));
    starts
}
