//! Builds the atlas from the descriptors and from the relations of `rules/lib/atlas.dl`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::parts::{Atlas, Call, Component, Composite, Operation, Resource, Service, Shape, Site, Unresolved};
use crate::audit::estate::{EstateAnalysis, Survey};
use crate::audit::finding::Spot;
use crate::audit::rules::RuleSet;
use crate::audit::subject::Subject;
use crate::model::estate::{self, Destination, Estate, Holder, Mention};
use crate::sorting::Arrange;
use crate::syntax::InputError;

/// The relations that the atlas is built from, each with its arity.
const RELATIONS: [(&str, usize); 11] = [
    ("accepts", 4),
    ("invokes", 4),
    ("call_port", 2),
    ("chooses_address", 2),
    ("raises_event", 2),
    ("notifies", 2),
    ("leads_to_call", 2),
    ("process_shape", 3),
    ("has_feature", 2),
    ("atlas_way", 4),
    ("atlas_arrival", 3),
];

/// A port, and the operation of a message that leaves it.
type Departure = (usize, String);

pub(super) struct Chart<'a> {
    pub atlas: Atlas,
    analysis: &'a EstateAnalysis<'a>,
    estate: &'a Estate,
    /// The index in `atlas.operations` of each receive node.
    pub operation_at: FxHashMap<u32, usize>,
    call_at: FxHashMap<u32, usize>,
    /// Indexed by port.
    at_port: Vec<AtPort>,
    ways: IndexMap<Departure, Vec<(usize, String)>>,
    arrivals: FxHashMap<Departure, Vec<usize>>,
}

#[derive(Clone, Default)]
struct AtPort {
    service: Option<usize>,
    /// The wildcard operation of the port, if it is a service of a component that is not analysed.
    operation: Option<usize>,
    resources: Vec<usize>,
    outside: Vec<String>,
}

impl Atlas {
    /// The relations that the estate analysis must derive for [`Atlas::new`].
    pub fn relations(rules: &RuleSet) -> Result<Vec<usize>, InputError> {
        RELATIONS.iter().map(|&(name, columns)| rules.built_in_relation(name, columns)).collect()
    }

    pub fn new(analysis: &EstateAnalysis<'_>, survey: &Survey<'_>) -> Self {
        Chart::new(analysis, survey).atlas
    }
}

impl<'a> Chart<'a> {
    pub fn new(analysis: &'a EstateAnalysis<'a>, survey: &Survey<'_>) -> Self {
        let (estate, (atlas, operation_at, call_at, ways, arrivals)) = (analysis.estate, Default::default());
        let at_port = vec![AtPort::default(); estate.ports.len()];
        let mut chart = Chart { atlas, analysis, estate, operation_at, call_at, at_port, ways, arrivals };
        chart.add_components(survey);
        chart.add_operations();
        chart.add_addresses(survey);
        chart.add_ways();
        chart.add_resources();
        chart.add_calls();
        chart
    }

    pub fn rows(&self, name: &str) -> Vec<Vec<u32>> {
        self.analysis.evaluation().rules.program.exported(name).map(|it| self.analysis.rows(it)).unwrap_or_default()
    }

    pub fn text(&self, value: u32) -> String {
        self.analysis.evaluation().text(value).into_owned()
    }

    pub fn site_at(&self, spot: Spot) -> Site {
        let place = self.analysis.place(spot);
        Site { path: place.path("").to_owned(), line: place.line }
    }

    pub fn component_of(&self, node: u32) -> usize {
        self.analysis.component_of(node).unwrap_or_default()
    }

    fn add_components(&mut self, survey: &Survey<'_>) {
        let composite = |it: &estate::Composite| Composite {
            name: it.name.clone(),
            kind: it.kind.map_or("lone", |kind| kind.name()),
            path: it.place.file.name.clone(),
        };
        self.atlas.composites = self.estate.composites.iter().map(composite).collect();
        for it in &self.estate.components {
            let site =
                it.source.as_ref().map_or_else(|| site(&it.place), |file| Site { path: survey.name_of(file), line: 1 });
            let (name, kind, project) = (it.name.clone(), it.kind.clone(), it.project.clone());
            self.atlas.components.push(Component { name, kind, composite: it.composite, project, site, shape: None });
        }
        for row in self.rows("process_shape") {
            let (component, skeleton) = (self.component_of(row[0]), self.text(row[2]));
            self.atlas.components[component].shape =
                Some(Shape { activities: row[1] as usize, skeleton, features: BTreeMap::new() });
        }
        for row in self.rows("has_feature") {
            let (component, feature) = (self.component_of(row[0]), self.text(row[1]));
            self.atlas.components[component]
                .shape
                .iter_mut()
                .for_each(|it| *it.features.entry(feature.clone()).or_default() += 1);
        }
    }

    fn add_operations(&mut self) {
        for row in self.rows("accepts") {
            let (component, link, name) = (self.component_of(row[0]), self.text(row[1]), self.text(row[2]));
            let (creates_instance, site) = (row[3] == 1, self.site_at(Spot::Node(row[0])));
            self.operation_at.insert(row[0], self.atlas.operations.len());
            self.atlas.operations.push(Operation {
                component,
                link,
                name,
                creates_instance,
                leads_to: Vec::new(),
                site,
            });
        }
        for (index, port) in self.estate.ports.iter().enumerate().filter(|(_, port)| port.is_service) {
            let (Some(composite), name, site) =
                (self.estate.composite_of(port.holder), port.name.clone(), site(&port.place))
            else {
                continue;
            };
            if let Some(component) = self.opaque(port.holder) {
                self.at_port[index].operation = Some(self.atlas.operations.len());
                let (link, name, site) = (name.clone(), "*".to_owned(), site.clone());
                self.atlas.operations.push(Operation {
                    component,
                    link,
                    name,
                    creates_instance: true,
                    leads_to: Vec::new(),
                    site,
                });
            }
            if matches!(port.holder, Holder::Composite(_)) || self.atlas.composites[composite].kind != "composite" {
                self.at_port[index].service = Some(self.atlas.services.len());
                self.atlas.services.push(Service { composite, name, site });
            }
        }
    }

    /// The index of the holder, if it is a component of a composite and has not been analysed.
    fn opaque(&self, holder: Holder) -> Option<usize> {
        let Holder::Component(index) = holder else { return None };
        Some(index)
            .filter(|&it| self.atlas.components[it].shape.is_none() && self.atlas.components[it].composite.is_some())
    }

    fn project_of(&self, port: usize) -> String {
        match self.estate.ports[port].holder {
            Holder::Component(component) => self.estate.components[component].project.clone(),
            holder => {
                self.estate.composite_of(holder).map(|it| self.estate.composites[it].name.clone()).unwrap_or_default()
            }
        }
    }

    fn add_addresses(&mut self, survey: &Survey<'_>) {
        for binding in &self.estate.bindings {
            let reason = match &binding.destination {
                Destination::Ports(_) | Destination::Itself => continue,
                Destination::Elsewhere => {
                    "nothing that was searched has this address, unless in another branch".to_owned()
                }
                Destination::Tie => "several that are equally near have this address".to_owned(),
                Destination::Replaced => "a configuration plan sends its calls to something else".to_owned(),
                Destination::Unreadable => "a file that may describe its target cannot be read".to_owned(),
                Destination::NoService(_, service) => format!("the composite has no service `{service}`"),
            };
            let (project, name) = (self.project_of(binding.port), self.estate.ports[binding.port].name.clone());
            let address = binding.address.clone();
            self.at_port[binding.port].outside.push(if address.is_empty() { name.clone() } else { address.clone() });
            self.atlas.unresolved.push(Unresolved { project, name, address, reason, site: site(&binding.place) });
        }
        let failures: FxHashMap<_, _> = survey.failures().collect();
        for component in self.atlas.components.iter().filter(|it| failures.contains_key(&it.site.path)) {
            let (project, name, site) = (component.project.clone(), component.name.clone(), component.site.clone());
            let reason = crate::syntax::without_secrets(&failures[&site.path].cause).into_owned();
            self.atlas.unresolved.push(Unresolved { project, name, address: String::new(), reason, site });
        }
    }

    fn add_ways(&mut self) {
        for row in self.rows("atlas_way") {
            let (departure, step) = ((row[0] as usize, self.text(row[1])), (row[2] as usize, self.text(row[3])));
            self.ways.entry(departure).or_default().push(step);
        }
        for row in self.rows("atlas_arrival") {
            self.arrivals.entry((row[0] as usize, self.text(row[1]))).or_default().push(self.operation_at[&row[2]]);
        }
    }

    fn add_resources(&mut self) {
        for (index, it) in self.estate.resources.iter().enumerate() {
            self.at_port[it.port].resources.push(index);
            let (composite, project) = (self.estate.composite_of(Holder::Port(it.port)), self.project_of(it.port));
            let starts = self.arrivals.get(&(it.port, "*".to_owned())).cloned().unwrap_or_default();
            let (kind, name, access, site) = (it.kind, it.name.clone(), it.access, site(&it.place));
            self.atlas.resources.push(Resource {
                kind,
                name,
                access,
                composite,
                project,
                site,
                starts,
                feeds: Vec::new(),
            });
        }
        for &(writer, reader) in &self.estate.queues {
            for &written in &self.at_port[writer].resources {
                let is_same = |&&it: &&usize| self.estate.resources[it].name == self.estate.resources[written].name;
                self.atlas.resources[written].feeds.extend(self.at_port[reader].resources.iter().filter(is_same));
            }
        }
    }

    fn add_calls(&mut self) {
        let mut ports: FxHashMap<_, _> =
            self.rows("call_port").into_iter().map(|row| (row[0], row[1] as usize)).collect();
        self.rows("chooses_address").into_iter().for_each(|row| _ = ports.remove(&row[0]));
        for row in self.rows("invokes") {
            let call = self.call_from(row[0], self.text(row[1]), self.text(row[2]), "call");
            self.push(call, ports.get(&row[0]).copied());
        }
        for row in self.rows("raises_event") {
            let call = self.call_from(row[0], "(event)".to_owned(), self.text(row[1]), "event");
            self.push(call, None);
        }
        for row in self.rows("notifies") {
            self.atlas.calls[self.call_at[&row[0]]].targets.push(self.operation_at[&row[1]]);
        }
        for row in self.rows("leads_to_call") {
            self.atlas.operations[self.operation_at[&row[0]]].leads_to.push(self.call_at[&row[1]]);
        }
        self.add_open_calls();
    }

    /// Adds calls whose operation is unknown: those from proxies, and from components that are not analysed.
    fn add_open_calls(&mut self) {
        let mut made: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, port) in self.estate.ports.iter().enumerate() {
            let (component, kind) = match (port.holder, self.opaque(port.holder)) {
                (_, Some(component)) if !port.is_service => (component, "may-call"),
                (Holder::Component(it), _) if self.estate.components[it].kind == "proxy" => (it, "proxy"),
                _ => continue,
            };
            made.entry(component).or_default().push(self.atlas.calls.len());
            self.push(call(component, port.name.clone(), "*".to_owned(), kind, site(&port.place)), Some(index));
        }
        for operation in self.atlas.operations.iter_mut().filter(|it| it.name == "*") {
            operation.leads_to = made.get(&operation.component).cloned().unwrap_or_default();
        }
    }

    fn call_from(&mut self, node: u32, link: String, operation: String, kind: &'static str) -> Call {
        self.call_at.insert(node, self.atlas.calls.len());
        call(self.component_of(node), link, operation, kind, self.site_at(Spot::Node(node)))
    }

    fn push(&mut self, mut call: Call, port: Option<usize>) {
        let departure = port.map(|port| (port, call.operation.clone()));
        call.targets.extend(departure.iter().filter_map(|it| self.arrivals.get(it)).flatten());
        for (reached, sent) in departure.iter().filter_map(|it| self.ways.get(it)).flatten() {
            let at = &self.at_port[*reached];
            let is_used = |&&it: &&usize| sent == "*" || ["", sent].contains(&&*self.estate.resources[it].operation);
            call.resources
                .extend(at.resources.iter().filter(|_| Some(*reached) != port || call.kind != "proxy").filter(is_used));
            call.targets.extend(at.operation);
            call.services.extend(at.service.map(|service| (service, sent.clone())));
            call.outside.extend(at.outside.iter().cloned());
            if let Holder::Component(it) = self.estate.ports[*reached].holder {
                call.through.extend(Some(it).filter(|&it| self.estate.components[it].composite.is_none()));
            }
        }
        for list in [&mut call.targets, &mut call.resources, &mut call.through] {
            list.arrange();
            list.dedup();
        }
        self.atlas.calls.push(call);
    }
}

fn call(component: usize, link: String, operation: String, kind: &'static str, site: Site) -> Call {
    let (targets, services, resources, through, outside) = Default::default();
    Call { component, link, operation, kind, site, targets, services, resources, through, outside }
}

pub(super) fn site(mention: &Mention) -> Site {
    Site { path: mention.file.name.clone(), line: mention.line() }
}
