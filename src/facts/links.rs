//! Links and their ends.

use super::inputs::Inputs;
use crate::model::LinkId;

impl Inputs<'_, '_> {
    pub fn add_links(&mut self) {
        let graph = self.graph;
        for ((link, nodes), id) in graph.process.links.iter().zip(&graph.links).zip((0..).map(LinkId)) {
            self.link_name(id, &link.name);
            nodes.declaration.into_iter().for_each(|node| self.link_declaration(node, id));
            link.crosses.into_iter().for_each(|boundary| self.link_crosses(id, boundary));
            nodes
                .status
                .into_iter()
                .zip(0..)
                .for_each(|(node, status)| self.link_status(id, nodes.opened, node, status));
            nodes.sources.iter().for_each(|source| self.link_source(graph.construct(source.activity).start, id));
            let holder = nodes.held_by.map(|scope| graph.construct(scope));
            holder.into_iter().for_each(|scope| self.link_held(scope.start, id));
            if graph.runs_back(nodes) {
                self.runs_back(id);
            }

            for target in &nodes.targets {
                let start = graph.construct(target.activity).start;
                self.link_target(start, id);
                for source in &nodes.sources {
                    self.link(id, source.node, start);
                    self.link_wait(target.node, id, source.node);
                }
            }
        }
    }
}
