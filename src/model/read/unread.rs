//! Finds the elements that the reader skipped and that may affect control flow.

use rustc_hash::FxHashSet;

use super::reader::Reader;
use crate::model::elements::is_bpel;
use crate::model::grammar::{attributes_of, is_leaf, kind_of};
use crate::model::process::{Activity, Gap, Lack};
use crate::syntax::{Element, Node};

impl<'a> Reader<'a> {
    /// Records each misspelt element, such as `<Targets>`, and each activity that is not in the model.
    pub(super) fn record_unread(&mut self, process: &Activity) {
        let mut read = FxHashSet::default();
        process.walk(&mut |activity| _ = read.insert(activity.offset()));
        let mut pending = vec![self.root];
        let reported: FxHashSet<_> =
            self.not_understood.iter().filter(|gap| gap.lack == Lack::Control).map(|gap| gap.span.start()).collect();
        let mut unread = Vec::new();
        while let Some(node) = pending.pop() {
            let (name, offset) = (node.local(), node.range().start);
            if is_leaf(name) || reported.contains(&offset) {
                continue;
            }
            match self.complaint(node, read.contains(&offset)) {
                Some(what) => unread.push(Gap::new(node.span(), what, Lack::Control)),
                None => pending.extend(node.elements()),
            }
        }
        let spans: FxHashSet<_> = unread.iter().map(|gap| gap.span).collect();
        self.not_understood.retain(|gap| !spans.contains(&gap.span));
        self.not_understood.extend(unread);
    }

    fn complaint(&self, node: Node<'a>, is_read: bool) -> Option<String> {
        let (name, parent) = (node.local(), node.parent_element()?);
        match kind_of(name) {
            _ if is_read || !is_bpel(node) => None,
            Some("extensionActivity") => None,
            Some(_) => Some(format!("activity {name} in {}", parent.local())),
            // The children of a vendor's element often have the standard's namespace by default.
            None if attributes_of(name).is_some() || node.ancestors().any(|it| it.is_element() && !is_bpel(it)) => None,
            None => Some(format!("element {name}")),
        }
    }
}
