//! Implements [`Subject`] for one process: maps its ids to names and lines in the source.

use super::analysis::Analysis;
use super::evaluation::Evaluation;
use super::finding::{Finding, Place, Spot};
use super::fingerprinting;
use super::subject::Subject;
use crate::datalog::OnDemandRelations;
use crate::datalog::compiler::types::Type;
use crate::model::maps::Location;
use crate::model::{LinkId, MapId, VarId};
use crate::syntax::{Element, Source, without_any_of};

impl Subject for Analysis<'_> {
    fn evaluation(&self) -> &Evaluation<'_> {
        &self.evaluation
    }

    fn rows(&self, relation: usize) -> Vec<Vec<u32>> {
        if self.evaluation.rules.program.relations[relation].on_demand.is_none() {
            return self.evaluation.stored_rows(relation);
        }
        self.evaluation
            .sorted(relation, self.on_demand.pairs(relation, [None, None], false).into_iter().map(Vec::from).collect())
    }

    fn name(&self, kind: &str, value: u32) -> Option<String> {
        let process = self.graph.process;
        let file_name = |map: MapId| {
            process.maps.files[map].document.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
        };
        Some(match kind {
            "Node" => self.graph.title(self.node(value)).to_owned(),
            "Element" => {
                let element = self.numbering.element(value);
                element.label().unwrap_or(element.local()).to_owned()
            }
            "Var" => process.variable(VarId(value)).name.clone(),
            "Path" => process.describe(self.paths.place(value)),
            "Link" => process.link(LinkId(value)).name.clone(),
            "Channel" => process.channels[value as usize].name.clone(),
            "Map" => file_name(MapId(value)),
            "Field" => self.numbering.field_title(value),
            "Location" => {
                let map = self.numbering.location(value).and_then(|location| location.map);
                map.map_or_else(|| process.root.name.clone().unwrap_or_default(), file_name)
            }
            _ => return None,
        })
    }

    fn line(&self, kind: &str, value: u32) -> Option<usize> {
        let own = &self.graph.process.source;
        match kind {
            "Node" => Some(own.line_of(self.graph.node(self.node(value)).span.start())),
            "Location" => match self.numbering.location(value) {
                Some(Location { map, span }) => Some(
                    map.map_or(own, |it| self.graph.process.maps.files[it].document.source()).line_of(span.start()),
                ),
                None => self.line("Node", value),
            },
            "Element" => {
                let source = self.numbering.import_of(value).map_or(own, |file| file.source());
                Some(source.line_of(self.numbering.element(value).range().start))
            }
            _ => None,
        }
    }

    fn role(&self, node: u32) -> &str {
        self.graph.role_name(self.node(node))
    }

    fn without_secrets(&self, text: &str) -> String {
        let process = self.graph.process;
        let sources = process.documents().map(|file| file.source()).chain([&process.source]);
        let secrets = self.secrets.get_or_init(|| sources.flat_map(Source::secrets).map(String::from).collect());
        without_any_of(text, secrets).into_owned()
    }

    fn place(&self, spot: Spot) -> Place {
        self.locate(spot)
    }

    fn narrowed(&self, place: &Place, mark: &Type, value: u32) -> Option<Place> {
        let span = match (mark, place.spot?) {
            (Type::Text, Spot::Element(element)) => {
                let (mut attributes, name) =
                    (self.numbering.element(element).attributes(), self.evaluation.text(value));
                attributes.find(|it| it.name() == name && it.namespace().is_none())?.range().into()
            }
            (Type::Text, Spot::Node(_) | Spot::Location(_)) => return None,
            _ => self.numbering.span_of_term(value).filter(|_| place.file.is_none())?,
        };
        Some(place.clone().marking(span, &self.graph.process.source))
    }

    fn assign_fingerprints(&self, findings: &mut [Finding], marker: &[&str]) {
        fingerprinting::assign(self, findings, marker);
    }
}
