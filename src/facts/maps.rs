//! The calls of maps, and the fields that each reads and writes.

use super::imports::failure_name;
use super::inputs::{Access, Expression, Field, Inputs, Location, Path};
use super::paths::Paths;
use crate::model::maps::{self, Hint, Influence, Listing, MapCall, MapSort, Presence, Run};
use crate::model::{CallId, FieldId, MapId, Occurs};
use crate::xcfg::NodeId;

impl Inputs<'_, '_> {
    pub fn add_maps(&mut self, paths: &Paths) {
        let (graph, maps) = (self.graph, &self.graph.process.maps);
        if graph.process.is_mediator {
            self.mediator();
        }
        if !self.wants_any(Self::ALL_MAPS) {
            return;
        }
        for (file, id) in maps.files.iter().zip((0..).map(MapId)) {
            self.map_name(id, &file.document.path.file_name().unwrap_or_default().to_string_lossy());
            for (column, span) in &file.columns {
                self.map_column(id, column, self.location(maps::Location { map: Some(id), span: *span }));
            }
        }
        for &node in graph.visible() {
            for &id in graph.node(node).step.iter().flat_map(|step| &step.maps) {
                let call = &maps.calls[id];
                self.add_call(node, id, call);
                self.add_arguments(id, call, paths);
                self.add_fields(id, &call.run);
                self.add_effects(id, &call.run);
                self.add_strays(id, &call.run);
            }
        }
    }

    pub(super) fn add_map_result(&mut self, call: CallId, write: Access, destination: Path, paths: &Paths) {
        self.call_write(call, write);
        let (run, depth) = (&self.graph.process.maps.calls[call].run, paths.place(destination.0).segments.len());
        for path in paths.below(destination) {
            match run.presence(&paths.place(path.0).segments[depth..]) {
                Some(Presence::Always) => self.map_gives(write, path, "always"),
                Some(Presence::Sometimes) => self.map_gives(write, path, "sometimes"),
                Some(Presence::Never) => self.map_gives(write, path, "never"),
                None => {}
            }
        }
    }

    fn add_call(&mut self, node: NodeId, id: CallId, call: &MapCall) {
        let sort = match call.sort {
            MapSort::Stylesheet => "stylesheet",
            MapSort::Query => "query",
            MapSort::ValueMap => "value map",
        };
        self.map_call(id, node, sort, &call.function);
        call.term
            .into_iter()
            .for_each(|(it, term)| self.call_term(id, Expression(self.numbering.first_term(it) + term)));
        call.caller.into_iter().for_each(|outer| self.call_within(id, outer));
        call.columns.iter().for_each(|(column, place)| self.call_column(id, column, self.location(*place)));
        let Some(location) = &call.location else { return };
        self.call_location(id, location, self.location(call.place));
        let file = match &call.map {
            Ok(file) => *file,
            Err(unfound) => {
                unfound.similar.iter().for_each(|similar| self.call_hint(id, similar));
                return self.call_fails(id, failure_name(unfound.expected_at), &unfound.cause);
            }
        };
        self.call_finds(id, file);
        call.run.parameters.iter().for_each(|parameter| self.map_parameter(file, &parameter.name));
        let own = self.graph.process.maps.files[file].module.flaws.iter().map(|flaw| (file, flaw));
        for (file, flaw) in own.chain(call.run.flaws.iter().map(|(file, flaw)| (*file, flaw))) {
            let place = self.location(maps::Location { map: Some(file), span: flaw.span });
            self.map_flaw(id, file, place, flaw.kind, &flaw.cause);
        }
        if call.run.has_match {
            self.call_matches(id);
        }
    }

    fn add_arguments(&mut self, id: CallId, call: &MapCall, paths: &Paths) {
        for (index, argument) in (0..).zip(&call.arguments).filter(|_| !call.run.fields.is_empty()) {
            let field = self.field(id, FieldId(index));
            self.call_argument(id, &argument.name, field, self.location(argument.place));
            argument.value.iter().filter_map(|it| paths.find(it)).for_each(|path| self.field_path(field, path));
            if let Some(((expression, _), term)) = call.term.zip(argument.term) {
                self.field_term(field, Expression(self.numbering.first_term(expression) + term));
            }
        }
        for parameter in &call.run.parameters {
            let Some(field) = parameter.field.map(|field| self.field(id, field)) else { continue };
            self.call_parameter(id, &parameter.name, field, self.location(parameter.place));
            parameter.element.iter().for_each(|element| self.field_expected(field, &element.local));
            if parameter.needs_an_item {
                self.field_needed(field);
            }
        }
        if let Some(result) = call.run.result.map(|field| self.field(id, field)) {
            self.call_result(id, result);
            call.run.destination.iter().for_each(|element| self.field_expected(result, &element.local));
            call.destination.iter().filter_map(|it| paths.find(it)).for_each(|path| self.field_path(result, path));
        }
    }

    fn add_fields(&mut self, call: CallId, run: &Run) {
        for (index, field) in (0..).zip(&run.fields) {
            let id = self.field(call, FieldId(index));
            self.field_call(id, call);
            match (field.parent, &field.name) {
                (Some(parent), Some(name)) => self.field_step(id, self.field(call, parent), &name.local),
                (None, Some(name)) => self.field_root(id, &name.local),
                (_, None) => {}
            }
            if let Some(namespace) = field.name.and_then(|name| name.namespace) {
                self.field_namespace(id, &namespace);
                if field.is_stray() {
                    self.stray_namespace(id, &namespace);
                }
            }
            field.declaration.into_iter().for_each(|site| self.field_declaration(id, self.element_at(site)));
            self.add_listing(id, &field.listing);
            let is_of_result = run.result.is_some_and(|result| index >= result.0);
            if field.is_read {
                self.map_reads(id);
            }
            if field.is_tested {
                self.map_tests(id);
            }
            if field.is_certain {
                self.field_certain(id);
            }
            if field.is_open && is_of_result {
                self.field_open(id);
            }
        }
    }

    fn add_listing(&mut self, field: Field, listing: &Listing) {
        let hint = match listing {
            Listing::Unknown => return,
            Listing::Declared(Occurs(least, most)) => return self.field_occurs(field, *least, *most),
            Listing::Undeclared(hint) => {
                self.field_undeclared(field);
                hint
            }
            Listing::OtherRoot(hint) => {
                self.field_other_root(field);
                hint
            }
        };
        match hint {
            Hint::None => {}
            Hint::Similar(name) => self.field_hint(field, "name", name),
            Hint::Namespace(namespace) => self.field_hint(field, "namespace", namespace),
        }
    }

    fn add_effects(&mut self, call: CallId, run: &Run) {
        for &(field, place) in run.steps.iter().filter(|_| self.wanted[Self::MAP_STEP]) {
            self.map_step(self.field(call, field), self.location(place));
        }
        for &(field, place, is_copy) in run.writes.iter().filter(|_| self.wanted[Self::MAP_WRITES]) {
            self.map_writes(self.field(call, field), self.location(place), is_copy);
        }
        for (source, to) in &run.feeds {
            let from = self.field(call, source.field);
            if self.wants(Self::MAP_FEEDS) {
                self.map_feeds(
                    from,
                    self.field(call, *to),
                    influence_name(source.influence),
                    self.location(source.place),
                );
            }
            let holds_it = |(_, outer): &&(_, maps::Location)| {
                outer.map == source.place.map && outer.span.range().contains(&source.place.span.start())
            };
            for (function, _) in run.functions.iter().take_while(|_| self.wanted[Self::MAP_APPLIES]).filter(holds_it) {
                self.map_applies(self.location(source.place), function);
            }
            if let Some((rows, list)) =
                source.bypassed.filter(|_| source.influence != Influence::Tests).map(|it| run.loops[it as usize])
            {
                self.map_bypasses(self.field(call, rows), self.location(list), from, self.location(source.place));
            }
        }
        for (field, place, parameter) in &run.demands {
            self.map_demands(self.field(call, *field), parameter, self.location(*place));
        }
    }

    fn add_strays(&mut self, call: CallId, run: &Run) {
        if !run.fields.iter().any(maps::Field::is_stray) {
            return;
        }
        for &(field, place) in run.steps.iter().filter(|(field, _)| run.fields[*field].is_stray()) {
            self.stray_step(self.field(call, field), self.location(place));
        }
        for &(field, place, is_copy) in run.writes.iter().filter(|(field, ..)| run.fields[*field].is_stray()) {
            self.stray_write(self.field(call, field), self.location(place), is_copy);
        }
    }

    fn field(&self, call: CallId, field: FieldId) -> Field {
        Field(self.numbering.field_number(call, field))
    }

    fn location(&self, location: maps::Location) -> Location {
        Location(self.numbering.location_number(location))
    }
}

fn influence_name(influence: Influence) -> &'static str {
    match influence {
        Influence::Passes => "passes",
        Influence::Computes => "computes",
        Influence::Tests => "tests",
    }
}
