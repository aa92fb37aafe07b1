//! Where in the source a node, an element or a location lies.

use super::analysis::Analysis;
use super::finding::{Place, Spot};
use crate::model::maps::{Location, MapSort};
use crate::syntax::{Element, Node, Span};
use crate::xcfg::{Class, Construct, Role};

impl<'a> Analysis<'a> {
    pub(super) fn locate(&self, spot: Spot) -> Place {
        let (graph, numbering) = (self.graph, &self.numbering);
        let (file, span, owner, is_declaration) = match spot {
            Spot::Location(location) => return self.of_location(location),
            Spot::Node(node) => {
                let id = self.node(node);
                (None, graph.node(id).span, Some(graph.owner(id)), graph.node(id).role == Role::Declaration)
            }
            Spot::Element(element) => {
                let (file, span) = (numbering.import_of(element), numbering.element(element).span());
                let owner = file.is_none().then(|| self.owner(element)).flatten();
                let is_in_scope =
                    |it: &Construct<'_>| matches!(it.kind, "scope" | "process") && it.extent.start_tag != span;
                (file, span, owner, owner.is_some_and(is_in_scope))
            }
        };
        let activity = owner.filter(|owner| !is_declaration && (owner.class != Class::Handler || owner.implicit));
        Place {
            activity: activity.and_then(|owner| owner.activity.name.clone()),
            spot: Some(spot),
            element: owner.map_or(span, |owner| owner.extent.start_tag),
            ..Place::new(file, &graph.process.source, span)
        }
    }

    /// The span starts at the enclosing tag, since directives apply to tags. In XQuery it is the location itself.
    fn of_location(&self, number: u32) -> Place {
        let process = self.graph.process;
        let Some(Location { map, span }) = self.numbering.location(number) else {
            return self.locate(Spot::Node(number));
        };
        let Some(file) = map.map(|map| &process.maps.files[map]) else {
            let holds_it = |element: &Node<'_>| element.range().contains(&span.start());
            let around = std::iter::successors(Some(process.root_element()), |it| it.elements().find(holds_it));
            return self
                .locate(Spot::Element(around.last().map_or(0, |it| it.id().get())))
                .marking(span, &process.source);
        };
        let text = file.document.source().text();
        let tag = text[..text.ceil_char_boundary(span.start() + 1)].rfind('<').filter(|_| file.sort != MapSort::Query);
        let whole =
            Place::new(Some(&file.document), &process.source, Span::new(tag.unwrap_or(span.start()), span.end()));
        Place { spot: Some(Spot::Location(number)), ..whole }.marking(span, &process.source)
    }

    /// The activity, branch or handler that an element of the process belongs to.
    fn owner(&self, element: u32) -> Option<&'a Construct<'a>> {
        let graph = self.graph;
        let written = || Vec::from_iter(graph.construct_ids().filter(|&id| !graph.construct(id).implicit));
        let by_offset = |id| (graph.construct(id).extent.start_tag.start(), id);
        let by_start_tag = self.by_start_tag.get_or_init(|| written().into_iter().rev().map(by_offset).collect());
        let mut around = self.numbering.element(element).ancestors();
        around.find_map(|it| Some(graph.construct(*by_start_tag.get(&it.range().start)?)))
    }
}
