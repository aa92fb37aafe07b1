//! Finds the elements that may order activities, and that the reader has passed over.

use rustc_hash::FxHashSet;

use super::activities::{COMPANIONS, kind_of};
use super::extensions::REMARKS;
use super::{Node, Reader};
use crate::bpel::xml::Element;
use crate::bpel::{Activity, Gap, Lack};

/// The standard's elements, in any version, that are neither activities nor their companions.
const INNER_ELEMENTS: &str = "\
    process extension partnerLink partner messageExchange variable container correlationSet correlation link copy \
    onEvent onMessage onAlarm transitionCondition branches extensionAssignOperation opaqueFrom";
/// What lies in these is data or an expression.
const LEAVES: [&str; 7] = ["from", "to", "literal", "query", "condition", "transitionCondition", "joinCondition"];

impl<'a> Reader<'a> {
    /// Records each misspelt element, such as `<Targets>`, and each activity that is not in the model.
    pub(super) fn record_unread(&mut self, process: &Activity) {
        let mut read = FxHashSet::default();
        process.walk(&mut |activity| _ = read.insert(activity.offset()));
        let mut pending = vec![self.root];
        let reported: FxHashSet<_> =
            self.not_understood.iter().filter(|gap| gap.lack == Lack::Control).map(|gap| gap.span.start).collect();
        let mut unread = Vec::new();
        while let Some(node) = pending.pop() {
            let (name, offset) = (node.local(), node.range().start);
            if LEAVES.contains(&name) || REMARKS.contains(&name) || reported.contains(&offset) {
                continue;
            }
            match self.complaint(node, read.contains(&offset)) {
                Some(what) => unread.push(Gap { span: node.span(), what, lack: Lack::Control }),
                None => pending.extend(node.elements()),
            }
        }
        let spans: FxHashSet<_> = unread.iter().map(|gap| gap.span).collect();
        self.not_understood.retain(|gap| !spans.contains(&gap.span));
        self.not_understood.extend(unread);
    }

    fn complaint(&self, node: Node<'a>, is_read: bool) -> Option<String> {
        let (name, parent) = (node.local(), node.parent_element()?);
        let is_known = || COMPANIONS.split(' ').chain(INNER_ELEMENTS.split(' ')).any(|known| known == name);
        match kind_of(name) {
            _ if is_read || !self.is_bpel(node) => None,
            Some("extensionActivity") => None,
            Some(_) => Some(format!("activity {name} in {}", parent.local())),
            // The children of a vendor's element often have the standard's namespace by default.
            None if is_known() || node.ancestors().any(|it| it.is_element() && !self.is_bpel(it)) => None,
            None => Some(format!("element {name}")),
        }
    }
}
