//! The lists of an inventory. The serialised fields are the JSON format.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;

use crate::audit::atlas::{self, Atlas, Site, Unresolved};
use crate::sorting::{Arrange, distinct, grouped};

type Names<'a> = BTreeSet<&'a str>;

#[derive(Serialize)]
pub struct Inventory<'a> {
    version: u32,
    pub composites: Vec<Composite<'a>>,
    pub processes: Vec<Process<'a>>,
    /// The components that are not BPEL processes: mediators, human tasks, Service Bus components and so on.
    pub components: Vec<Component<'a>>,
    pub operations: Vec<Operation<'a>>,
    pub resources: Vec<Resource<'a>>,
    /// Groups of two or more processes with the same skeleton, as paths. The largest group comes first.
    pub skeletons: Vec<Vec<&'a str>>,
    pub unresolved: Vec<&'a Unresolved>,
}

#[derive(Serialize)]
pub struct Composite<'a> {
    pub name: &'a str,
    pub kind: &'a str,
    pub path: &'a str,
    pub calls: Names<'a>,
    pub called_by: Names<'a>,
}

#[derive(Serialize)]
pub struct Process<'a> {
    pub name: &'a str,
    pub composite: &'a str,
    pub path: &'a str,
    /// None if it could not be analysed.
    pub activities: Option<usize>,
    pub features: IndexMap<&'a str, usize>,
    /// The number of its group in `skeletons`, from 1.
    pub skeleton: Option<usize>,
}

#[derive(Serialize)]
pub struct Component<'a> {
    pub name: &'a str,
    pub kind: &'a str,
    pub composite: &'a str,
    #[serde(flatten)]
    pub site: &'a Site,
}

/// An operation that creates a process instance.
#[derive(Serialize)]
pub struct Operation<'a> {
    pub name: &'a str,
    pub composite: &'a str,
    pub process: &'a str,
    pub link: &'a str,
    #[serde(flatten)]
    pub site: &'a Site,
    pub called_by: Names<'a>,
    /// The proxies and the inbound adapters that lead to the operation.
    pub exposed_by: Names<'a>,
}

#[derive(Serialize)]
pub struct Resource<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub access: Names<'a>,
    /// The composites that use the resource, directly or through Service Bus, and the project of each adapter in
    /// Service Bus that no composite uses.
    pub used_by: Names<'a>,
    pub adapters: Vec<&'a Site>,
}

impl<'a> Inventory<'a> {
    pub fn new(atlas: &'a Atlas) -> Self {
        let (mut processes, mut others): (Vec<_>, Vec<_>) =
            atlas.components.iter().partition(|it| it.kind.ends_with("bpel"));
        processes.arrange_by_key(|it| &it.site);
        others.arrange_by_key(|it| &it.site);
        let skeletons = skeletons(&processes);
        let numbers: IndexMap<_, _> =
            skeletons.iter().zip(1..).flat_map(|(group, number)| group.iter().map(move |&it| (it, number))).collect();
        let process = |it: &'a atlas::Component| Process {
            name: &it.name,
            composite: &it.project,
            path: &it.site.path,
            activities: it.shape.as_ref().map(|shape| shape.activities),
            features: it
                .shape
                .iter()
                .flat_map(|shape| &shape.features)
                .map(|(name, count)| (name.as_str(), *count))
                .collect(),
            skeleton: numbers.get(it.site.path.as_str()).copied(),
        };
        let component = |it: &'a atlas::Component| Component {
            name: &it.name,
            kind: &it.kind,
            composite: &it.project,
            site: &it.site,
        };
        let mut unresolved = Vec::from_iter(&atlas.unresolved);
        unresolved.arrange_by_key(|it| &it.site);
        Inventory {
            version: 1,
            composites: composites(atlas),
            processes: processes.into_iter().map(process).collect(),
            components: others.into_iter().map(component).collect(),
            operations: operations(atlas),
            resources: resources(atlas),
            skeletons,
            unresolved,
        }
    }
}

impl Operation<'_> {
    pub fn is_uncalled(&self) -> bool {
        self.called_by.is_empty() && self.exposed_by.is_empty()
    }
}

fn composites(atlas: &Atlas) -> Vec<Composite<'_>> {
    let mut composites = Vec::new();
    for atlas::Composite { name, kind, path } in &atlas.composites {
        composites.push(Composite { name, kind, path, calls: Names::new(), called_by: Names::new() });
    }
    for (from, to, _) in atlas.calls_between_composites() {
        composites[from].calls.insert(&atlas.composites[to].name);
        composites[to].called_by.insert(&atlas.composites[from].name);
    }
    composites.retain(|it| it.kind != "lone");
    composites.arrange_by_key(|it| it.path);
    composites
}

fn operations(atlas: &Atlas) -> Vec<Operation<'_>> {
    let mut operations = Vec::new();
    for it in &atlas.operations {
        let (component, (called_by, exposed_by)) = (&atlas.components[it.component], Default::default());
        let (name, composite, process) =
            (it.name.rsplit('}').next().unwrap_or_default(), &component.project, &component.name);
        operations.push(Operation { name, composite, process, link: &it.link, site: &it.site, called_by, exposed_by });
    }
    for call in &atlas.calls {
        let caller = &atlas.components[call.component];
        for &target in &call.targets {
            let Operation { called_by, exposed_by, .. } = &mut operations[target];
            _ = if call.kind == "proxy" { exposed_by.insert(&caller.name) } else { called_by.insert(&caller.project) };
        }
    }
    for resource in &atlas.resources {
        resource.starts.iter().for_each(|&it| _ = operations[it].exposed_by.insert(&resource.name));
    }
    let listed = operations.into_iter().zip(&atlas.operations).filter(|(_, it)| it.creates_instance && it.name != "*");
    let mut operations: Vec<_> = listed.map(|(operation, _)| operation).collect();
    operations.arrange_by_key(|it| it.site);
    operations
}

fn resources(atlas: &Atlas) -> Vec<Resource<'_>> {
    let mut users = vec![Names::new(); atlas.resources.len()];
    for (call, caller) in
        atlas.calls.iter().map(|it| (it, &atlas.components[it.component])).filter(|it| it.1.composite.is_some())
    {
        call.resources.iter().for_each(|&it| _ = users[it].insert(&caller.project));
    }
    let uses = grouped(atlas.resources.iter().zip(users).map(|it| ((it.0.kind, it.0.name.as_str()), it)));
    let mut resources = Vec::new();
    for ((kind, name), uses) in uses {
        let own = uses.iter().filter(|(adapter, callers)| adapter.composite.is_some() || callers.is_empty());
        let owners = own.map(|(adapter, _)| adapter.project.as_str());
        let used_by = uses.iter().flat_map(|(_, callers)| callers).copied().chain(owners).collect();
        let (access, adapters): (_, Vec<_>) = uses.iter().map(|(it, _)| (it.access, &it.site)).unzip();
        resources.push(Resource { kind, name, access, used_by, adapters: distinct(adapters) });
    }
    resources
}

fn skeletons<'a>(processes: &[&'a atlas::Component]) -> Vec<Vec<&'a str>> {
    let shapes = processes.iter().filter_map(|it| Some((&it.shape.as_ref()?.skeleton, it.site.path.as_str())));
    let mut groups: Vec<_> = grouped(shapes).into_iter().map(|(_, paths)| paths).filter(|it| it.len() > 1).collect();
    groups.arrange_by_key(|it| (std::cmp::Reverse(it.len()), it[0]));
    groups
}
