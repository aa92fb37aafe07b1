//! From a file to a process, with its project and its definitions.

use std::path::Path;

use super::dialects::{self, oracle};
use super::faults;
use super::reader::{Reader, expanded_name};
use crate::limits::Lease;
use crate::model::assumptions::Assume;
use crate::model::definitions::{Load, Outcome, gather};
use crate::model::files::{Library, Project, Whither};
use crate::model::grammar::kind_of;
use crate::model::names::Names;
use crate::model::namespaces::{Version, version_of};
use crate::model::process::{Body, Gap, Lack, Process};
use crate::model::profile::Profile;
use crate::syntax::{Element, InputError, Node, Xml};

const MAX_ACTIVITIES: usize = 200_000;

/// Without a profile, it is detected.
pub fn read_process(
    xml: &Xml,
    path: &Path,
    profile: Option<Profile>,
    library: &Library,
    assume: Assume<'_>,
) -> Result<Process, InputError> {
    let mut lease = Lease::new(xml.weight());
    let root = xml.root()?;
    let refuse = |cause: String| InputError::at(&xml.source, root.range().start, cause);
    let version = version(root).map_err(refuse)?;

    let (home, namespaces) = (library.loader.home(path), dialects::declared_namespaces(root));
    let project = Project::of(root, &home, library);
    let detected = dialects::detect_profile(root, &namespaces, project.as_ref(), &home, library);
    let is_oracle = detected == Profile::Oracle || profile == Some(Profile::Oracle);
    let definitions = gather(root, &home, project.as_ref(), is_oracle, library, &mut lease);
    let (names, profile, is_legacy) = (Names::of(root, version), profile.unwrap_or(detected), version != Version::Two);
    let assumptions = assume(profile, is_legacy);
    let mut reader = Reader {
        root,
        version,
        assumptions: &assumptions,
        names: &names,
        definitions: &definitions,
        lease: &mut lease,
        own_fault_namespaces: faults::own_fault_namespaces(root),
        asserted_faults: faults::asserted_faults(root),
        creates_paths: dialects::may_create_paths(root, &namespaces, &assumptions),
        variables: Default::default(),
        borrowed: Default::default(),
        links: Default::default(),
        conversations: Default::default(),
        expressions: Default::default(),
        not_understood: definitions.loads.iter().filter_map(|load| gap(load, root)).collect(),
        progress: Default::default(),
    };
    reader.conversations.is_detached = oracle::subprocess::is_file(root);
    let process = reader.activity(root);
    if matches!(&process.body, Body::Scope(scope) if scope.body.activities.is_empty()) {
        return Err(refuse("the process has no activity".to_owned()));
    }
    reader.record_unread(&process);
    reader.keep_other_expressions();
    let Reader { variables, links, conversations, expressions, mut not_understood, .. } = reader;
    not_understood.sort();
    not_understood.dedup();
    let channels = conversations.channels.all;
    Ok(Process {
        source: xml.source.clone(),
        xml: xml.clone(),
        names,
        root: process,
        variables: variables.all,
        links: links.all,
        channels,
        expressions: expressions.all,
        definitions,
        profile,
        is_legacy,
        assumptions,
        not_understood,
        _lease: lease,
    })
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

/// What the engine supplies is never missing.
fn gap(load: &Load, root: Node<'_>) -> Option<Gap> {
    let mapping = match &load.outcome {
        Outcome::Unresolved(unresolved) if unresolved.whither == Whither::Engine => return None,
        Outcome::Unresolved(unresolved) => unresolved.mapping.clone(),
        _ => None,
    };
    let what = format!("import {}: {}", load.import.location.as_ref()?, load.failure()?);
    Some(Gap { mapping, ..Gap::new(root.document().get_node(load.origin)?.span(), what, Lack::Import) })
}
