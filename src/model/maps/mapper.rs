//! Finds, links and runs the maps that a process calls, and tells its steps what they read and make.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::call::{MapCall, Maps, Unfound};
use super::evaluation::{Given, Schemas, Typed, evaluate};
use super::linking::Linked;
use super::narrowing::Divided;
use super::reading::MapSort;
use super::requests::{Convention, Request};
use super::run::Location;
use super::search::Search;
use crate::limits::Lease;
use crate::model::access::Value;
use crate::model::assumptions::Assumptions;
use crate::model::definitions::Definitions;
use crate::model::files::{Home, Locator};
use crate::model::ids::{CallId, MapId};
use crate::model::place::{Place, Segment};
use crate::model::process::Step;
use crate::model::variable::{Content, Variable};
use crate::sorting::Arrange;

/// The approximate memory for one term of a map, and below for one field, step or feed of a run.
const BYTES_PER_TERM: usize = 300;
const BYTES_PER_ENTRY: usize = 150;

pub struct Mapper<'m> {
    pub maps: Maps,
    search: Search<'m>,
    schemas: Schemas<'m>,
    variables: &'m [Variable],
    assumptions: &'m Assumptions,
    lease: &'m mut Lease,
    indices: FxHashMap<(PathBuf, MapSort), MapId>,
    divided: Divided,
}

impl<'m> Mapper<'m> {
    pub fn new(
        locator: Locator<'m>,
        home: &'m Home,
        definitions: &'m Definitions,
        variables: &'m [Variable],
        assumptions: &'m Assumptions,
        lease: &'m mut Lease,
    ) -> Self {
        let (maps, indices, divided) = Default::default();
        Mapper {
            maps,
            search: Search { locator, home },
            schemas: Schemas::new(definitions),
            variables,
            assumptions,
            lease,
            indices,
            divided,
        }
    }

    /// Records the places that a step writes. Call it for every step before the first call of `add`.
    pub fn note_writes(&mut self, step: &Step) {
        step.accesses.iter().filter(|access| access.is_write()).for_each(|write| self.divided.add(&write.place));
    }

    /// Finds and runs the map of a call, and attaches it to the step. `is_copied` says that the step writes its result.
    pub fn add(&mut self, step: &mut Step, Request { mut call, convention }: Request, is_copied: bool) {
        let (id, caller) = (CallId(self.maps.calls.len() as u32), self.search.home.process.clone());
        let write =
            step.accesses.iter_mut().rfind(|it| it.is_write()).filter(|_| is_copied && call.sort != MapSort::ValueMap);
        if let Some(write) = write {
            (call.destination, write.value) = (Some(write.place.clone()), Some(Value::Mapped(id)));
        }
        self.push(call, &caller);
        if let (Ok(file), MapSort::Stylesheet | MapSort::Query) = (&self.maps.calls[id].map, self.maps.calls[id].sort) {
            self.run(id, *file, convention);
            self.divided.narrow(&self.maps.calls[id], &mut step.accesses);
        }
        step.maps.extend((id.0..self.maps.calls.len() as u32).map(CallId));
    }

    fn push(&mut self, mut call: MapCall, caller: &Path) -> Option<MapId> {
        if let Some(location) = &call.location {
            call.map = self.search.find(caller, location, call.sort).and_then(|file| self.load(file, call.sort));
        }
        self.maps.calls.push(call);
        self.maps.calls.last()?.map.as_ref().ok().copied()
    }

    fn load(&mut self, path: PathBuf, sort: MapSort) -> Result<MapId, Unfound> {
        if let Some(&known) = self.indices.get(&(path.clone(), sort)) {
            return Ok(known);
        }
        let read = self.search.locator.library.map(&path, sort, self.search.locator.project.as_deref());
        let file = read.map_err(|error| Unfound { expected_at: None, cause: error.cause, similar: None })?;
        self.lease.grow(file.document.source().text().len() + BYTES_PER_TERM * file.module.terms);
        let id = MapId(self.maps.files.len() as u32);
        self.indices.insert((path, sort), id);
        self.maps.files.push(file);
        Ok(id)
    }

    fn run(&mut self, id: CallId, main: MapId, convention: Convention) {
        let (parts, lacks_a_part) = self.include_all(id, main);
        let call = &self.maps.calls[id];
        let mut typed = |place: &Option<Place>| {
            place.as_ref().map_or_else(Typed::default, |it| {
                self.schemas.of_place(&self.variables[it.variable.0 as usize].content, it)
            })
        };
        let arguments = call.arguments.iter().map(|it| (it.name.as_str(), typed(&it.value))).collect();
        let source = call.arguments.first().filter(|it| it.name.is_empty()).and_then(|it| it.value.as_ref());
        let has_inner_source = source.is_some_and(|it| matches!(it.segments.last(), Some(Segment::Child(..))));
        let destination = typed(&call.destination);
        let given = Given { arguments, has_inner_source, is_open: convention == Convention::Open, destination };
        let mut run =
            evaluate(&Linked::new(&self.maps, &parts, lacks_a_part), given, self.assumptions, &mut self.schemas);
        self.lease.grow(BYTES_PER_ENTRY * (run.fields.len() + run.steps.len() + run.feeds.len()));
        // A path into a whole message cannot be told from one into its part.
        for (index, argument) in call.arguments.iter().enumerate() {
            let is_message =
                |it: &Place| matches!(self.variables[it.variable.0 as usize].content, Content::Message { .. });
            run.fields[index].is_read |=
                argument.value.as_ref().is_some_and(|it| it.segments.is_empty() && is_message(it));
        }
        let mut lookups = std::mem::take(&mut run.lookups);
        lookups.arrange_by_key(|lookup| lookup.place);
        lookups.dedup_by(|one, other| {
            (one.place, &one.location, &one.columns) == (other.place, &other.location, &other.columns)
        });
        self.maps.calls[id].run = run;
        for lookup in lookups {
            let holder = self.maps.files[lookup.place.map.unwrap_or(main)].document.clone();
            self.push(MapCall { caller: Some(id), ..Request::of_lookup(lookup).call }, &holder.path);
        }
    }

    /// The files of a stylesheet, each with its import depth, and whether any is missing.
    fn include_all(&mut self, id: CallId, main: MapId) -> (Vec<(MapId, usize)>, bool) {
        let (mut parts, mut lacks_a_part, mut next) = (vec![(main, 0)], false, 0);
        while let Some(&(index, imports)) = parts.get(next) {
            let file = self.maps.files[index].clone();
            for include in &file.module.includes {
                let place = Location { map: Some(index), span: include.span };
                let call = MapCall::new(MapSort::Stylesheet, "include", Some(include.location.clone()), place);
                match self.push(MapCall { caller: Some(id), ..call }, &file.document.path) {
                    Some(part) if parts.iter().all(|it| it.0 != part) => {
                        parts.push((part, imports + usize::from(include.is_import)))
                    }
                    part => lacks_a_part |= part.is_none(),
                }
            }
            next += 1;
        }
        (parts, lacks_a_part)
    }
}
