//! Reads the elements of a process into the model.
//!
//! Real files mix the syntax of 1.1 and 2.0 and ignore the schema's order, so every form is accepted wherever it
//! has one meaning.

mod activities;
mod assign;
mod expressions;
mod extensions;
mod links;
mod messages;
mod names;
mod scopes;
mod variables;

use std::path::Path;

use super::wsdl::Definitions;
use super::xml::{self, Element, InputError};
use super::{Body, Gap, Imports, Link, LinkId, Loader, Process, VarId, Variable};
use crate::source::Source;
use names::Names;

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
    match namespace {
        "http://docs.oasis-open.org/wsbpel/2.0/process/executable"
        | "http://docs.oasis-open.org/wsbpel/2.0/process/abstract" => Some(Version::Two),
        "http://schemas.xmlsoap.org/ws/2003/03/business-process/"
        | "http://schemas.xmlsoap.org/ws/2002/07/business-process/" => Some(Version::One),
        "http://schemas.xmlsoap.org/ws/2004/03/business-process/" | "" => Some(Version::Mixed),
        _ => None,
    }
}

struct Reader<'a> {
    root: Node<'a>,
    version: Version,
    definitions: Definitions,
    variables: Vec<Variable>,
    variable_names: Names<VarId>,
    links: Vec<Link>,
    link_names: Names<LinkId>,
    /// The enclosing constructs that are closed to links, each with the depth of `link_names` outside it.
    link_barriers: Vec<links::Barrier>,
    not_understood: Vec<Gap>,
    activity_count: u32,
    start_count: usize,
    suppresses_join_failure: bool,
    exits_on_standard_fault: bool,
}

pub fn read_process(
    source: &Source,
    path: &Path,
    imports: &mut Imports,
    loader: &dyn Loader,
) -> Result<Process, InputError> {
    let document = xml::parse(source)?;
    let root = document.root_element();
    let refuse = |cause: String| InputError::at(source, root.range().start, cause);
    let Some(version) = version_of(root.namespace()).filter(|_| root.local() == "process") else {
        return Err(refuse(format!("not a BPEL process: the root element is {}", expanded_name(root))));
    };
    let (definitions, missing_imports) = imports.gather(root, path, loader);
    let mut reader = Reader {
        root,
        version,
        definitions,
        variables: Vec::new(),
        variable_names: Names::new(),
        links: Vec::new(),
        link_names: Names::new(),
        link_barriers: Vec::new(),
        not_understood: missing_imports,
        activity_count: 0,
        start_count: 0,
        suppresses_join_failure: false,
        exits_on_standard_fault: false,
    };
    if root.namespace().is_empty() && !root.elements().any(|child| activities::kind_of(child.local()).is_some()) {
        return Err(refuse("not a BPEL process: the root element has no namespace and no BPEL activity".to_owned()));
    }
    let process = reader.activity(root);
    if matches!(&process.body, Body::Scope(scope) if scope.body.activities.is_empty()) {
        return Err(refuse("the process has no activity".to_owned()));
    }
    reader.not_understood.sort();
    reader.not_understood.dedup();
    Ok(Process {
        root: process,
        variables: reader.variables,
        links: reader.links,
        not_understood: reader.not_understood,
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
        parent.all(local).filter(|&child| self.is_bpel(child)).collect()
    }

    fn child(&self, parent: Node<'a>, local: &str) -> Option<Node<'a>> {
        parent.all(local).find(|&child| self.is_bpel(child))
    }

    /// The items of a list such as `<links>`, and any that stand without the wrapper as in 1.1.
    fn listed(&self, parent: Node<'a>, wrapper: &str, item: &str) -> Vec<Node<'a>> {
        self.all(parent, wrapper).into_iter().chain([parent]).flat_map(|list| self.all(list, item)).collect()
    }

    fn give_up_on(&mut self, node: Node<'a>, what: String) {
        self.not_understood.push(Gap { span: node.span(), what });
    }
}
