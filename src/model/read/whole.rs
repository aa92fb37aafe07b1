//! From a file to a process, with its project and its definitions.

use std::path::Path;

use super::dialects::{self, oracle};
use super::mediator::{Data, Interfaces, Mediator, is_mediator};
use super::reader::{Reader, expanded_name};
use super::{conversations, faults, maps};
use crate::limits::Lease;
use crate::model::assumptions::Assume;
use crate::model::conversation::{Channel, ChannelKind};
use crate::model::definitions::{Conventions, Definitions, Load, Outcome, gather};
use crate::model::expression::Expression;
use crate::model::files::netbeans::{MODULE_NAMESPACE, Module};
use crate::model::files::{Expected, Home, Library, Locator, Project};
use crate::model::grammar::kind_of;
use crate::model::maps::{Mapper, Request};
use crate::model::names::Names;
use crate::model::namespaces::{Vendor, Version, vendor_of, version_of};
use crate::model::policies::Policies;
use crate::model::process::{Activity, Body, Gap, Lack, Link, Process};
use crate::model::profile::Profile;
use crate::model::sensors::Sensors;
use crate::model::variable::Variable;
use crate::sorting::Arrange;
use crate::syntax::{Element, InputError, Node, Xml};

const MAX_ACTIVITIES: usize = 200_000;

/// Where a process lies, and which engine it is for.
struct Surroundings<'a> {
    home: Home,
    /// The namespaces that the process declares, and that of its module in NetBeans.
    namespaces: Vec<&'a str>,
    project: Option<Project>,
    profile: Profile,
    conventions: Conventions,
}

/// What is read from the elements of the file itself.
struct Parts {
    root: Activity,
    variables: Vec<Variable>,
    links: Vec<Link>,
    channels: Vec<Channel>,
    expressions: Vec<Expression>,
    gaps: Vec<Gap>,
    transforms: Vec<(usize, Request)>,
}

/// Reads a BPEL process or a mediator into the model. If `profile` is None, it is detected. Unless it `follows_maps`,
/// the process has none, and each call of one reads all of its arguments.
pub fn read_process(
    xml: &Xml,
    path: &Path,
    profile: Option<Profile>,
    library: &Library,
    assume: Assume<'_>,
    follows_maps: bool,
) -> Result<Process, InputError> {
    let mut lease = Lease::new(xml.weight());
    let root = xml.root()?;
    let refuse = |cause: String| InputError::at(&xml.source, root.range().start, cause);
    let is_mediator = is_mediator(root);
    let version = if is_mediator { Version::Two } else { version(root).map_err(refuse)? };
    let Surroundings { home, namespaces, project, profile, conventions } =
        Surroundings::of(root, path, profile, library);
    let definitions = gather(root, &home, project.as_ref(), &conventions, library, &mut lease);
    let (names, is_legacy) = (Names::of(root, version), version != Version::Two);
    let assumptions = assume(profile, is_legacy);
    let leniency = dialects::leniency(root, &namespaces, &assumptions);
    let mut parts = if is_mediator {
        let ends = project.as_ref().map(|project| project.ends(&home.process, library)).unwrap_or_default();
        of_mediator(root, Interfaces { definitions: &definitions, ends })
    } else {
        of_bpel(Reader {
            root,
            version,
            assumptions: &assumptions,
            names: &names,
            definitions: &definitions,
            lease: &mut lease,
            own_fault_namespaces: faults::own_fault_namespaces(root),
            asserted_faults: faults::asserted_faults(root),
            leniency,
            variables: Default::default(),
            borrowed: Default::default(),
            links: Default::default(),
            conversations: Default::default(),
            expressions: Default::default(),
            not_understood: Vec::new(),
            progress: Default::default(),
        })
    };
    if matches!(&parts.root.body, Body::Scope(scope) if scope.body.activities.is_empty()) {
        return Err(refuse("the process has no activity".to_owned()));
    }
    let locator = Locator::new(library, &home, project.as_ref(), conventions.is_oracle);
    if let Some(project) = project.as_ref().filter(|_| !is_mediator) {
        conversations::mark_readdressed(root, &mut parts.channels);
        let policies = Policies::of(project, &locator);
        for link in parts.channels.iter_mut().filter(|it| it.kind == ChannelKind::PartnerLink) {
            link.recoveries = policies.recoveries(project, &home.process, &link.name);
        }
    }
    let sensors = project.as_ref().map(|it| Sensors::of(it, &home.process, &locator)).unwrap_or_default();
    let mapper = Mapper::new(locator, &home, &definitions, &parts.variables, &assumptions, &mut lease);
    let add_calls = || maps::add_calls(&mut parts.root, &parts.expressions, parts.transforms, root, mapper);
    let maps = follows_maps.then(add_calls).unwrap_or_default();
    let mut not_understood = parts.gaps;
    not_understood.extend(definitions.loads.iter().filter_map(|load| gap(load, root)).chain(maps::gaps(&maps)));
    not_understood.arrange();
    not_understood.dedup();
    Ok(Process {
        source: xml.source.clone(),
        xml: xml.clone(),
        names,
        root: parts.root,
        variables: parts.variables,
        links: parts.links,
        channels: parts.channels,
        expressions: parts.expressions,
        definitions,
        maps,
        sensors,
        profile,
        leniency,
        is_legacy,
        is_mediator,
        assumptions,
        not_understood,
        _lease: lease,
    })
}

/// Follows only the imports of a process and of its project.
pub fn read_definitions(
    xml: &Xml,
    path: &Path,
    profile: Option<Profile>,
    library: &Library,
) -> Result<Definitions, InputError> {
    let root = xml.root()?;
    let Surroundings { home, project, conventions, .. } = Surroundings::of(root, path, profile, library);
    Ok(gather(root, &home, project.as_ref(), &conventions, library, &mut Lease::new(xml.weight())))
}

impl<'a> Surroundings<'a> {
    fn of(root: Node<'a>, path: &Path, chosen: Option<Profile>, library: &Library) -> Self {
        let (home, mut namespaces) = (library.loader.home(path), dialects::declared_namespaces(root));
        let project = Project::of(root, &home, library);
        let detected = match is_mediator(root) {
            true => Profile::Oracle,
            false => dialects::detect_profile(root, &namespaces, project.as_ref(), &home, library),
        };
        let is_oracle = detected == Profile::Oracle || chosen == Some(Profile::Oracle);
        let has_libraries =
            detected == Profile::Standard && namespaces.iter().any(|it| vendor_of(it) == Some(Vendor::Ibm));
        let module = (detected == Profile::Standard).then(|| Module::around(&home, library)).flatten();
        namespaces.extend(module.as_ref().map(|_| MODULE_NAMESPACE));
        let conventions = Conventions { is_oracle, has_libraries, module };
        Surroundings { home, namespaces, project, profile: chosen.unwrap_or(detected), conventions }
    }
}

fn of_bpel(mut reader: Reader<'_>) -> Parts {
    reader.conversations.is_detached = oracle::subprocess::is_file(reader.root);
    let root = reader.activity(reader.root);
    reader.record_unread(&root);
    reader.keep_other_expressions();
    let Reader { variables, links, conversations, expressions, not_understood: gaps, .. } = reader;
    let (channels, expressions) = (conversations.channels.all, expressions.all);
    Parts { root, variables: variables.all, links: links.all, channels, expressions, gaps, transforms: Vec::new() }
}

fn of_mediator<'a>(root: Node<'a>, interfaces: Interfaces<'a>) -> Parts {
    let mut mediator = Mediator::new(interfaces);
    let root = mediator.read(root);
    let (Data { variables, expressions, transforms, gaps, .. }, channels) = (mediator.data, mediator.channels);
    Parts { root, variables, links: Vec::new(), channels, expressions, gaps, transforms }
}

fn version(root: Node<'_>) -> Result<Version, String> {
    let version = version_of(root.namespace()).filter(|_| root.local() == "process");
    let Some(version) = version.or(oracle::subprocess::is_file(root).then_some(Version::Two)) else {
        return Err(format!("not a BPEL process: the root element is {}", expanded_name(root)));
    };
    if root.namespace().is_empty() && !root.elements().any(|child| kind_of(child.local()).is_some()) {
        return Err("not a BPEL process: the root element has no namespace and no BPEL activity".to_owned());
    }
    if root.descendants().filter(|node| kind_of(node.local()).is_some()).count() > MAX_ACTIVITIES {
        return Err("the process has more than the limit of 200,000 activities".to_owned());
    }
    Ok(version)
}

/// The gap for an import that failed. A file that the engine supplies is not a gap.
fn gap(load: &Load, root: Node<'_>) -> Option<Gap> {
    let mapping = match &load.outcome {
        Outcome::Unresolved(unresolved) if unresolved.expected_at == Expected::Engine => return None,
        Outcome::Unresolved(unresolved) => unresolved.mapping.clone(),
        _ => None,
    };
    let what = format!("import {}: {}", load.import.location.as_ref()?, load.failure()?);
    Some(Gap { mapping, ..Gap::new(root.document().get_node(load.origin)?.span(), what, Lack::Import) })
}
