//! Joins nodes, variables, links and channels to their elements.

use roxmltree::NodeId;

use super::inputs::{Element, Inputs, Location};
use crate::model::{ChannelId, LinkId, Site, VarId, oddities};
use crate::syntax::Node;

impl Inputs<'_, '_> {
    pub fn add_elements(&mut self) {
        let (graph, process) = (self.graph, self.graph.process);
        if self.wants(Self::WRITTEN_AS) || self.wants(Self::NODE_ELEMENT) {
            let elements: Vec<_> = process.root_element().descendants().filter(Node::is_element).collect();
            let at =
                |offset| elements.binary_search_by_key(&offset, |it| it.range().start).ok().map(|it| elements[it].id());
            for construct in graph.constructs.iter().filter(|construct| !construct.implicit) {
                at(construct.extent.start_tag.start())
                    .into_iter()
                    .for_each(|it| self.written_as(construct.start, self.own(it)));
            }
            for &node in graph.visible() {
                at(graph.node(node).span.start()).into_iter().for_each(|it| self.node_element(node, self.own(it)));
            }
        }
        graph.visible().iter().for_each(|&node| self.node_location(node, Location(graph.node(node).rank)));
        for (variable, id) in process.variables.iter().zip((0..).map(VarId)) {
            variable.element.into_iter().for_each(|it| self.variable_element(id, self.own(it)));
        }
        for (link, id) in process.links.iter().zip((0..).map(LinkId)) {
            link.element.into_iter().for_each(|it| self.link_element(id, self.own(it)));
        }
        for (channel, id) in process.channels.iter().zip((0..).map(ChannelId)) {
            channel.element.into_iter().for_each(|it| self.channel_element(id, self.own(it)));
        }
        if self.wants(Self::FOREIGN_MARKUP) {
            for oddity in oddities(process.root_element()) {
                self.foreign_markup(
                    self.own(oddity.element.id()),
                    oddity.sort,
                    oddity.name,
                    oddity.nearest.unwrap_or_default(),
                );
            }
        }
    }

    /// The id of an element in the process's own file.
    pub(super) fn own(&self, node: NodeId) -> Element {
        self.element_at(Site { file: None, node })
    }
}
