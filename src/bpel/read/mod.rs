//! Reads the elements of a process into the model.
//!
//! Real files mix the syntax of 1.1 and 2.0 and ignore the schema's order, so every form is accepted wherever it
//! has one meaning.

mod activities;
mod assign;
mod conversations;
mod dialects;
mod expressions;
mod extensions;
mod faults;
mod links;
mod messages;
mod names;
mod scopes;
mod timers;
mod unread;
mod variables;

use std::path::Path;

use super::xml::{self, Element, InputError};
use super::{Body, Definitions, Gap, Imports, Lack, Link, LinkId, Loader, Process, Profile, QName, VarId, Variable};
use crate::limits::Lease;
use crate::source::Source;
pub(super) use activities::kind_of;
use conversations::Conversations;
pub(super) use dialects::abstract_process::OPAQUE;
use dialects::{abstract_process, bpel10, oracle};
use names::Names;

/// About what a tag or an attribute takes in the XML tree and in the model.
const BYTES_PER_TAG: usize = 200;
const MAX_ACTIVITIES: usize = 200_000;

type Node<'a> = roxmltree::Node<'a, 'a>;

#[derive(Clone, Copy, PartialEq)]
enum Version {
    /// BPEL4WS 1.0 and 1.1.
    One,
    /// The drafts of 2.0, and files without a namespace.
    Mixed,
    Two,
}

fn version_of(namespace: &str) -> Option<Version> {
    // Some tools leave out the last slash.
    match namespace.trim_end_matches('/') {
        "http://docs.oasis-open.org/wsbpel/2.0/process/executable" | abstract_process::NAMESPACE => Some(Version::Two),
        "http://schemas.xmlsoap.org/ws/2003/03/business-process"
        | "http://schemas.xmlsoap.org/ws/2002/07/business-process" => Some(Version::One),
        "http://schemas.xmlsoap.org/ws/2004/03/business-process" | "" => Some(Version::Mixed),
        _ => None,
    }
}

/// The short name by which rules know a namespace, or else the namespace itself.
pub fn vocabulary(namespace: &str) -> &str {
    match (namespace, version_of(namespace)) {
        ("", _) => "",
        (_, Some(Version::Two)) => "bpel",
        (_, Some(_)) => "bpel4ws",
        ("http://schemas.xmlsoap.org/wsdl/", _) => "wsdl",
        ("http://www.w3.org/2001/XMLSchema", _) => "xsd",
        ("http://docs.oasis-open.org/wsbpel/2.0/plnktype", _) => "plnk",
        ("http://docs.oasis-open.org/wsbpel/2.0/varprop", _) => "vprop",
        _ => dialects::of(namespace).name().unwrap_or(namespace),
    }
}

struct Reader<'a> {
    root: Node<'a>,
    version: Version,
    profile: Profile,
    definitions: Definitions,
    conversations: Conversations<'a>,
    variables: Vec<Variable>,
    variable_names: Names<VarId>,
    links: Vec<Link>,
    link_names: Names<LinkId>,
    /// The enclosing constructs that are closed to links, each with the depth of `link_names` outside it.
    link_barriers: Vec<links::Barrier>,
    own_fault_namespaces: Vec<String>,
    asserted_faults: Vec<QName>,
    not_understood: Vec<Gap>,
    activity_count: u32,
    start_count: usize,
    suppresses_join_failure: bool,
    exits_on_standard_fault: bool,
    /// Every destination gets its path created.
    creates_paths: bool,
    /// Set inside an extension that is not understood, whose links have rules of their own.
    is_in_unknown: bool,
}

/// Without a profile, it is detected.
pub fn read_process(
    source: &Source,
    path: &Path,
    profile: Option<Profile>,
    imports: &Imports,
    loader: &dyn Loader,
) -> Result<Process, InputError> {
    let mut lease = Lease::new(source.text().len() + BYTES_PER_TAG * xml::markup_count(source).min(xml::MAX_MARKUP));
    let document = xml::parse(source)?;
    let root = document.root_element();
    let refuse = |cause: String| InputError::at(source, root.range().start, cause);
    let version = version_of(root.namespace()).filter(|_| root.local() == "process");
    let Some(version) = version.or(oracle::subprocess::is_file(root).then_some(Version::Two)) else {
        return Err(refuse(format!("not a BPEL process: the root element is {}", expanded_name(root))));
    };
    if root.descendants().filter(|node| kind_of(node.tag_name().name()).is_some()).count() > MAX_ACTIVITIES {
        return Err(refuse("the process has more than the limit of 200,000 activities".to_owned()));
    }
    let (definitions, missing_imports) = imports.gather(root, path, loader, &mut lease);
    let namespaces = dialects::declared_namespaces(root);
    let mut reader = Reader {
        root,
        version,
        profile: profile.unwrap_or_else(|| dialects::detect_profile(root, &namespaces, path, loader)),
        definitions,
        conversations: Conversations::default(),
        variables: Vec::new(),
        variable_names: Names::default(),
        links: Vec::new(),
        link_names: Names::default(),
        link_barriers: Vec::new(),
        own_fault_namespaces: faults::own_fault_namespaces(root),
        asserted_faults: faults::asserted_faults(root),
        not_understood: missing_imports,
        activity_count: 0,
        start_count: 0,
        suppresses_join_failure: false,
        exits_on_standard_fault: false,
        creates_paths: dialects::may_create_paths(root, &namespaces),
        is_in_unknown: false,
    };
    reader.conversations.is_detached = oracle::subprocess::is_file(root);
    if root.namespace().is_empty() && !root.elements().any(|child| kind_of(child.local()).is_some()) {
        return Err(refuse("not a BPEL process: the root element has no namespace and no BPEL activity".to_owned()));
    }
    let process = reader.activity(root);
    if matches!(&process.body, Body::Scope(scope) if scope.body.activities.is_empty()) {
        return Err(refuse("the process has no activity".to_owned()));
    }
    reader.record_unread(&process);
    reader.not_understood.sort();
    reader.not_understood.dedup();
    Ok(Process {
        source: source.clone(),
        root: process,
        variables: reader.variables,
        links: reader.links,
        channels: reader.conversations.channels,
        definitions: reader.definitions,
        profile: reader.profile,
        is_legacy: version != Version::Two,
        not_understood: reader.not_understood,
        _lease: lease,
    })
}

fn expanded_name(node: Node<'_>) -> String {
    if node.namespace().is_empty() {
        node.local().to_owned()
    } else {
        format!("{{{}}}{}", node.namespace(), node.local())
    }
}

impl<'a> Reader<'a> {
    fn is_bpel(&self, node: Node<'a>) -> bool {
        version_of(node.namespace()).is_some()
    }

    /// The standard's children of this name.
    fn all(&self, parent: Node<'a>, local: &str) -> Vec<Node<'a>> {
        let old = bpel10::spelling(local).unwrap_or(local);
        parent.elements().filter(|&child| [local, old].contains(&child.local()) && self.is_bpel(child)).collect()
    }

    fn child(&self, parent: Node<'a>, local: &str) -> Option<Node<'a>> {
        parent.all(local).find(|&child| self.is_bpel(child))
    }

    /// The items of a list such as `<links>`, and any that stand without the wrapper as in 1.1.
    fn listed(&self, parent: Node<'a>, wrapper: &str, item: &str) -> Vec<Node<'a>> {
        self.all(parent, wrapper).into_iter().chain([parent]).flat_map(|list| self.all(list, item)).collect()
    }

    /// An attribute by its name in 2.0 or in 1.0.
    fn attribute(&self, node: Node<'a>, name: &str) -> Option<&'a str> {
        node.value(name).or_else(|| node.value(bpel10::spelling(name)?))
    }

    fn give_up_on(&mut self, node: Node<'a>, what: String) {
        self.not_understood.push(Gap { span: node.span(), what, lack: Lack::Data });
    }
}
