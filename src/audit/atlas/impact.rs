//! What depends on a target: its direct uses, and then their callers, by operation.

use std::collections::VecDeque;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::charting::{Chart, site};
use super::parts::{Atlas, Call, Resource, Site};
use super::target::Target;
use crate::audit::estate::{EstateAnalysis, Survey};
use crate::audit::finding::Spot;
use crate::audit::rules::RuleSet;
use crate::datalog::compiler::suggestion;
use crate::model::estate::Estate;
use crate::sorting::Arrange;
use crate::syntax::InputError;

/// The serialised fields are the JSON format.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Use {
    /// The number of calls between this use and the target.
    pub distance: usize,
    /// The name of the composite, or of the Service Bus project.
    pub composite: String,
    pub component: Option<String>,
    #[serde(flatten)]
    pub site: Site,
    pub kind: String,
    /// The called operation as `link.operation`, if the use is a call.
    pub operation: Option<String>,
}

struct Search<'a> {
    atlas: &'a Atlas,
    uses: Vec<Use>,
    /// By operation: the calls that reach it.
    callers: Vec<Vec<usize>>,
    /// By call: the operations that lead to that call.
    entries: Vec<Vec<usize>>,
    is_listed: Vec<bool>,
    /// The queue of the breadth-first search: operations whose callers are not yet listed, each with its distance.
    pending: VecDeque<(usize, usize)>,
}

/// The relations that the estate analysis must derive for [`uses`].
pub fn relations(target: &Target, rules: &RuleSet) -> Result<Vec<usize>, InputError> {
    let own = [("asked_use", 4), ("leads_to_use", 2), ("asked_import", 1)];
    let own = own.into_iter().filter(|_| matches!(target, Target::Field(_) | Target::File(_)));
    own.map(|(name, columns)| rules.built_in_relation(name, columns))
        .chain(Atlas::relations(rules)?.into_iter().map(Ok))
        .collect()
}

/// The uses of the target, nearest first. An unknown target is an error, since an empty list would look like a safe
/// change.
pub fn uses(target: &Target, analysis: &EstateAnalysis<'_>, survey: &Survey<'_>) -> Result<Vec<Use>, String> {
    let chart = Chart::new(analysis, survey);
    let mut search = Search::new(&chart.atlas);
    match target {
        Target::Field(field) => {
            let meant = Some(field.meant()).filter(|it| !it.is_empty());
            let meant =
                meant.ok_or("no schema that a process uses declares such a field, and there is no such file")?;
            search.add_in_processes(&chart, |name| meant.contains(name));
        }
        Target::File(file) => {
            search.add_in_processes(&chart, |_| true);
            search.add_file(&chart, file, analysis.estate, &survey.name_of(file));
        }
        Target::Service(names) => search.add_service(names)?,
        Target::Resource { kind, name } => search.add_resource(kind, name)?,
    }
    Ok(search.finish())
}

impl<'a> Search<'a> {
    fn new(atlas: &'a Atlas) -> Self {
        let (mut callers, mut entries) =
            (vec![Vec::new(); atlas.operations.len()], vec![Vec::new(); atlas.calls.len()]);
        for (index, call) in atlas.calls.iter().enumerate() {
            atlas.receivers(call).for_each(|operation| callers[operation].push(index));
        }
        for (index, operation) in atlas.operations.iter().enumerate() {
            operation.leads_to.iter().for_each(|&call| entries[call].push(index));
        }
        Search {
            atlas,
            uses: Vec::new(),
            callers,
            entries,
            is_listed: vec![false; atlas.calls.len()],
            pending: VecDeque::new(),
        }
    }

    fn finish(mut self) -> Vec<Use> {
        self.pending.make_contiguous().arrange_by_key(|&(_, distance)| distance);
        while let Some((operation, distance)) = self.pending.pop_front() {
            std::mem::take(&mut self.callers[operation]).into_iter().for_each(|call| self.add_call(call, distance + 1));
        }
        self.uses.arrange();
        self.uses.dedup();
        self.uses
    }

    fn add_call(&mut self, index: usize, distance: usize) {
        if !std::mem::replace(&mut self.is_listed[index], true) {
            let call = &self.atlas.calls[index];
            let operation = Some(format!("{}.{}", call.link, call.operation.rsplit('}').next().unwrap_or_default()));
            self.uses.push(Use {
                operation,
                distance,
                ..self.in_component(call.component, call.site.clone(), call.kind)
            });
            self.pending.extend(self.entries[index].iter().map(|&operation| (operation, distance)));
        }
    }

    fn add_calls(&mut self, is_direct: impl Fn(&Call) -> bool) {
        (0..self.atlas.calls.len()).filter(|&it| is_direct(&self.atlas.calls[it])).for_each(|it| self.add_call(it, 1));
    }

    fn in_component(&self, component: usize, site: Site, kind: &str) -> Use {
        let component = &self.atlas.components[component];
        Use { component: Some(component.name.clone()), ..in_project(&component.project, site, kind) }
    }

    /// Records a use that affects the whole component, and queues all of its operations.
    fn add_whole(&mut self, component: usize, site: Site, kind: &str) {
        self.uses.push(self.in_component(component, site, kind));
        let operations = self.atlas.operations.iter().enumerate().filter(|(_, it)| it.component == component);
        self.pending.extend(operations.map(|(index, _)| (index, 0)));
    }

    fn add_in_processes(&mut self, chart: &Chart<'_>, is_meant: impl Fn(&str) -> bool) {
        let mut starts: FxHashMap<_, Vec<_>> = FxHashMap::default();
        chart
            .rows("leads_to_use")
            .into_iter()
            .for_each(|row| starts.entry(row[1]).or_default().push(chart.operation_at[&row[0]]));
        for row in chart.rows("asked_use").into_iter().filter(|row| is_meant(&chart.text(row[3]))) {
            let site = chart.site_at(Spot::Location(row[1]));
            self.uses.push(self.in_component(chart.component_of(row[0]), site, &chart.text(row[2])));
            self.pending.extend(starts.remove(&row[0]).into_iter().flatten().map(|operation| (operation, 0)));
        }
    }

    /// `name` is the file's path as it appears in the atlas.
    fn add_file(&mut self, chart: &Chart<'_>, file: &Path, estate: &Estate, name: &str) {
        for row in chart.rows("asked_import") {
            self.add_whole(chart.component_of(row[0]), chart.site_at(Spot::Element(row[0])), "import");
        }
        let atlas = self.atlas;
        let is_adapter = atlas.resources.iter().any(|it| it.site.path == name);
        for (index, component) in estate.components.iter().enumerate() {
            let files = component.composite.iter().flat_map(|&it| &estate.composites[it].files);
            if component.source.as_deref() == Some(file) || (!is_adapter && { files }.any(|it| it.path == file)) {
                self.add_whole(index, site(&component.place), "component");
            }
        }
        self.add_calls(|call| call.through.iter().any(|&it| atlas.components[it].site.path == name));
        self.add_adapters(|resource| resource.site.path == name);
    }

    fn add_service(&mut self, names: &[String]) -> Result<(), String> {
        let (atlas, [composite, service, operation]) = (self.atlas, [0, 1, 2].map(|it| names.get(it)));
        let in_composite = |composite_at: usize| Some(&atlas.composites[composite_at].name) == composite;
        known("composite", composite, atlas.composites.iter().map(|it| &it.name))?;
        known("service", service, atlas.services.iter().filter(|it| in_composite(it.composite)).map(|it| &it.name))?;
        let own = |component: usize| atlas.components[component].composite.is_some_and(in_composite);
        let names: Vec<_> = atlas.operations.iter().filter(|it| own(it.component)).map(|it| &it.name).collect();
        known("operation", operation.filter(|_| names.iter().all(|it| *it != "*")), names.into_iter())?;
        let is_it = |(index, sent): &(usize, String)| {
            let it = &atlas.services[*index];
            in_composite(it.composite)
                && service.is_none_or(|name| *name == it.name)
                && operation.is_none_or(|name| name == sent || sent == "*")
        };
        let starts_it =
            |call: &Call| call.kind == "event" && call.targets.iter().any(|&it| own(atlas.operations[it].component));
        self.add_calls(|call| call.services.iter().any(is_it) || (service.is_none() && starts_it(call)));
        Ok(())
    }

    /// The name of a table or procedure may have more or fewer qualifiers than in the adapter's settings.
    fn add_resource(&mut self, kind: &str, name: &str) -> Result<(), String> {
        let is_in_database = matches!(kind, "table" | "procedure");
        let ends_so = |long: &str, short: &str| {
            long.to_uppercase().ends_with(&format!(
                "{}{}",
                if is_in_database { '.' } else { '/' },
                short.to_uppercase()
            ))
        };
        let fits =
            |own: &str| own.eq_ignore_ascii_case(name) || ends_so(own, name) || (is_in_database && ends_so(name, own));
        let names = self.atlas.resources.iter().filter(|it| it.kind == kind).map(|it| it.name.as_str());
        if !names.clone().any(fits) {
            return Err(format!("no adapter works on a {kind} `{name}`{}", suggestion(name, names)));
        }
        self.add_adapters(|it| it.kind == kind && fits(&it.name));
        Ok(())
    }

    fn add_adapters(&mut self, is_wanted: impl Fn(&Resource) -> bool) {
        let atlas = self.atlas;
        for resource in atlas.resources.iter().filter(|it| is_wanted(it)) {
            self.uses.push(in_project(
                &resource.project,
                resource.site.clone(),
                &format!("adapter-{}", resource.access),
            ));
            for operation in resource.starts.iter().map(|&it| &atlas.operations[it]) {
                self.uses.push(Use {
                    distance: 1,
                    ..self.in_component(operation.component, operation.site.clone(), "receive")
                });
            }
        }
        self.add_calls(|call| call.resources.iter().any(|&it| is_wanted(&atlas.resources[it])));
    }
}

fn in_project(project: &str, site: Site, kind: &str) -> Use {
    Use { distance: 0, composite: project.to_owned(), component: None, site, kind: kind.to_owned(), operation: None }
}

fn known<'n>(what: &str, name: Option<&String>, names: impl Iterator<Item = &'n String> + Clone) -> Result<(), String> {
    match name.filter(|name| names.clone().all(|it| it != *name)) {
        Some(name) => Err(format!("there is no {what} `{name}`{}", suggestion(name, names.map(String::as_str)))),
        None => Ok(()),
    }
}
