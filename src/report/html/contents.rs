//! The data that the page holds for each file. The page parses a file's contents only when it shows that file.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::excerpt::{self, Excerpt};
use crate::audit::{Finding, Hidden, NotUnderstood};
use crate::model::maps::MapCall;
use crate::model::{FieldId, MapId, Process};
use crate::report::picture::Picture;
use crate::sorting::{Arrange, distinct, grouped};
use crate::syntax::{Source, Span};
use crate::xcfg::Xcfg;

/// The parts of the report that need the process's model, built while that model is in memory.
pub struct View {
    pub(super) picture: Picture,
    /// The fields of each map that the process calls, in the order of their paths.
    pub(super) maps: Vec<(String, Fields)>,
}

/// What a map writes. A field is an index into `names`.
#[derive(Serialize)]
pub struct Fields {
    /// The name of each field, with the index of its parent.
    names: Vec<(String, Option<u32>)>,
    /// For each write: its line, the field, whether it is written whenever its parent is, and its source fields.
    writes: Vec<(usize, u32, bool, Vec<u32>)>,
}

/// A file in the report. The serialised fields are the metadata that the page has without parsing `contents`.
#[derive(Default, Serialize)]
pub struct Document {
    pub path: String,
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The index of an identical process, whose contents this document shares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub composite: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub maps: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<Hidden>,
    #[serde(skip)]
    pub text: Option<Text>,
    #[serde(skip)]
    pub contents: Contents,
}

pub enum Text {
    /// The full text, for a file that was audited.
    Whole(Source),
    Around(Source, Vec<Span>),
}

#[derive(Default, Serialize)]
pub struct Contents {
    #[serde(flatten)]
    excerpt: Excerpt,
    pub picture: Option<Picture>,
    pub fields: Option<Fields>,
    pub gaps: Vec<NotUnderstood>,
}

impl View {
    pub fn new(graph: &Xcfg<'_>, findings: &[Finding]) -> Self {
        let process = graph.process;
        let calls = process.maps.calls.iter().filter_map(|call| Some((call, *call.map.as_ref().ok()?)));
        let by_path = grouped(calls.map(|(call, map)| (&process.maps.files[map].document.name, (call, map))));
        let maps =
            by_path.into_iter().map(|(path, calls)| (path.clone(), fields(process, calls[0].0, calls[0].1))).collect();
        View { picture: Picture::new(graph, findings, None), maps }
    }
}

/// The fields that a map writes. Only leaves and fields that have a source are listed as writes.
fn fields(process: &Process, call: &MapCall, map: MapId) -> Fields {
    let (run, text) = (&call.run, process.maps.files[map].document.source());
    let mut sources: IndexMap<FieldId, Vec<u32>> = IndexMap::new();
    run.feeds.iter().for_each(|(from, to)| sources.entry(*to).or_default().push(from.field.0));
    let (mut writes, mut seen) = (Vec::new(), FxHashSet::default());
    for &(id, place, _) in run.writes.iter().filter(|(id, place, _)| place.map == Some(map) && seen.insert(*id)) {
        let (field, from) = (&run.fields[id], distinct(sources.swap_remove(&id).unwrap_or_default()));
        if field.children.is_empty() || !from.is_empty() {
            writes.push((text.line_of(place.span.start()), id.0, field.is_certain, from));
        }
    }
    writes.arrange();
    let name = |id: FieldId| (call.name(id).to_owned(), run.fields[id].parent.map(|it| it.0));
    Fields { names: (0..run.fields.len() as u32).map(FieldId).map(name).collect(), writes }
}

impl Document {
    /// Makes sure that the page has the lines around the place.
    pub fn cover(&mut self, source: &Source, place: Span) {
        if let Text::Around(_, places) = self.text.get_or_insert_with(|| Text::Around(source.clone(), Vec::new())) {
            places.push(place);
        }
    }

    pub fn into_contents(self) -> Contents {
        let excerpt = match &self.text {
            Some(Text::Whole(source)) => excerpt::whole(source),
            Some(Text::Around(source, places)) => excerpt::around(source, places),
            None => Excerpt::default(),
        };
        Contents { excerpt, ..self.contents }
    }
}
