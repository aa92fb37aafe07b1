//! Assigns the ids that facts use for XML elements, terms of expressions, and the locations and fields of maps.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexSet;
use roxmltree::NodeId;
use rustc_hash::FxBuildHasher;

use crate::model::maps::Location;
use crate::model::{CallId, Document, ExpressionId, FieldId, Process, Site};
use crate::syntax::{Node, Span};

pub struct Numbering<'p> {
    process: &'p Process,
    /// The id of the first XML node of each imported file. The ids of the process's own file start at 0.
    files: Vec<u32>,
    /// The id of the first term of each expression, followed by the next free id.
    expressions: Vec<u32>,
    /// The id of the first field of each map call, followed by the next free id.
    fields: Vec<u32>,
    /// The number of visible nodes. Location ids below it are ranks of nodes, and the others index `locations`.
    nodes: usize,
    locations: RefCell<IndexSet<Location, FxBuildHasher>>,
}

impl<'p> Numbering<'p> {
    pub(super) fn new(process: &'p Process, nodes: usize) -> Self {
        let size = |root: Node<'_>| root.document().descendants().next_back().map_or(0, |last| last.id().get()) + 1;
        let sizes = process.definitions.files.iter().map(|file| size(file.document.root()));
        let terms = process.expressions.iter().map(|expression| expression.terms);
        let mut files = starts(size(process.root_element()), sizes);
        files.pop();
        let fields = starts(0, process.maps.calls.iter().map(|call| call.run.fields.len() as u32));
        Numbering { process, files, expressions: starts(0, terms), fields, nodes, locations: RefCell::default() }
    }

    pub(super) fn field_number(&self, call: CallId, field: FieldId) -> u32 {
        self.fields[call.0 as usize] + field.0
    }

    /// The path of the field within its argument or result, such as `order/line/@id`.
    pub fn field_title(&self, field: u32) -> String {
        let call = self.fields.partition_point(|&first| first <= field) - 1;
        self.process.maps.calls[call].title(FieldId(field - self.fields[call]))
    }

    pub(super) fn location_number(&self, location: Location) -> u32 {
        (self.nodes + self.locations.borrow_mut().insert_full(location).0) as u32
    }

    /// The map location with this id. None if the id is the rank of a node.
    pub fn location(&self, location: u32) -> Option<Location> {
        Some(self.locations.borrow()[(location as usize).checked_sub(self.nodes)?])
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

/// The prefix sums of `lengths`, starting at `first` and including the total.
fn starts(first: u32, lengths: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut starts = vec![first];
    lengths.for_each(|length| starts.push(starts[starts.len() - 1] + length));
    starts
}
