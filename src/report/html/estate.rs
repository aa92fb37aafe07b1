//! The estate in the page: its composites, their call graph with the findings marked, and the inventory.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::report::Report;
use crate::audit::Severity;
use crate::audit::atlas::Atlas;
use crate::report::call_graph::CallGraph;
use crate::report::inventory::Inventory;
use crate::report::wording::counted;
use crate::sorting::distinct;

impl Report {
    /// Assigns each document to its composite, and returns the list of composites.
    pub(super) fn place_in(&mut self, atlas: &Atlas) -> Vec<Value> {
        let mut composites = Vec::new();
        for (index, composite) in atlas.composites.iter().enumerate() {
            let document = self.document(&composite.path);
            self.documents[document].composite = Some(index);
            composites.push(json!({"name": composite.name, "document": document}));
        }
        for component in &atlas.components {
            let document = self.documents.get_mut(&component.site.path);
            document.into_iter().for_each(|it| it.composite = it.composite.or(component.composite));
        }
        composites
    }

    pub(super) fn estate(&self, atlas: &Atlas) -> Value {
        let mut counts = vec![BTreeMap::<Severity, usize>::new(); atlas.composites.len()];
        for finding in self.findings.values() {
            let composites = distinct(finding.owners.iter().filter_map(|&it| self.documents[it].composite));
            composites.into_iter().for_each(|it| *counts[it].entry(finding.severity).or_default() += 1);
        }
        let graph = CallGraph::new(atlas);
        let mut network = graph.network();
        for (vertex, counts) in network.vertices.iter_mut().zip(counts) {
            vertex.class = match counts.keys().last() {
                Some(Severity::Error) => "step error",
                Some(Severity::Warning) => "step warning",
                Some(Severity::Note) => "step note",
                None => continue,
            };
            let words = counts.iter().rev().map(|(severity, &count)| counted(count, &severity.to_string()));
            vertex.lines.push(Vec::from_iter(words).join(", "));
        }
        let mut inventory = Inventory::new(atlas);
        inventory.components.clear();
        let edges = Vec::from_iter(graph.edges());
        json!({"graph": network.embedded(), "edges": edges, "atlas": atlas, "inventory": inventory})
    }
}
