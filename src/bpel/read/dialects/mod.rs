//! What vendors and older versions add to BPEL, one file each.

pub mod abstract_process;
pub mod bpel10;
pub mod ibm;
pub mod ode;
pub mod open_esb;
pub mod oracle;
mod people;

use std::path::Path;

use super::{Node, Reader};
use crate::bpel::{Access, Body, Loader, Profile};

/// Each method returns None for what the dialect does not know, which is then guessed at.
pub trait Dialect {
    /// By which rules know its namespaces.
    fn name(&self) -> Option<&'static str> {
        None
    }

    fn owns(&self, namespace: &str) -> bool;

    /// Whether the element belongs to the one around it, and so is no activity even where one could stand.
    fn is_companion(&self, _node: Node<'_>) -> bool {
        false
    }

    fn activity<'a>(&self, _reader: &mut Reader<'a>, _node: Node<'a>) -> Option<Body> {
        None
    }

    /// What an operation of an assign does.
    fn operation<'a>(&self, _reader: &mut Reader<'a>, _node: Node<'a>) -> Option<Vec<Access>> {
        None
    }

    /// What a child of a standard element does.
    fn companion<'a>(&self, _reader: &mut Reader<'a>, _node: Node<'a>) -> Option<Vec<Access>> {
        None
    }

    /// What an attribute of a standard element does.
    fn attribute<'a>(
        &self,
        _reader: &mut Reader<'a>,
        _holder: Node<'a>,
        _name: &str,
        _value: &str,
    ) -> Option<Vec<Access>> {
        None
    }
}

struct Unknown;

impl Dialect for Unknown {
    fn owns(&self, _: &str) -> bool {
        false
    }
}

const VENDORS: [&dyn Dialect; 4] = [&oracle::Oracle, &ibm::Ibm, &ode::Ode, &open_esb::OpenEsb];

pub fn of(namespace: &str) -> &'static dyn Dialect {
    let others: [&dyn Dialect; 2] = [&people::People, &abstract_process::Abstract];
    VENDORS.into_iter().chain(others).find(|dialect| dialect.owns(namespace)).unwrap_or(&Unknown)
}

/// Whether an engine raises faults of this namespace on its own.
pub fn is_engine(namespace: &str) -> bool {
    VENDORS.iter().any(|vendor| vendor.owns(namespace))
}

/// The namespaces that a process declares on any element.
pub fn declared_namespaces<'a>(root: Node<'a>) -> Vec<&'a str> {
    // An element that declares none has as many in scope as its parent.
    let declares = |node: &Node<'a>| node.parent().is_none_or(|it| it.namespaces().len() != node.namespaces().len());
    let elements = root.descendants().filter(Node::is_element).filter(declares);
    let mut namespaces: Vec<_> = elements.flat_map(|node| node.namespaces()).map(|it| it.uri().trim()).collect();
    namespaces.sort_unstable();
    namespaces.dedup();
    namespaces
}

pub fn detect_profile(root: Node<'_>, namespaces: &[&str], path: &Path, loader: &dyn Loader) -> Profile {
    if namespaces.contains(&oracle::NAMESPACE) {
        Profile::Oracle
    } else if ode::is_used_by(root, namespaces) || loader.locate(path, ode::DESCRIPTOR).is_ok() {
        Profile::Ode
    } else {
        Profile::Standard
    }
}

/// Whether the process is for an engine, other than those with a profile, that may create the path of a destination.
pub fn may_create_paths(root: Node<'_>, namespaces: &[&str]) -> bool {
    let is_for_such_an_engine = |it: &&str| open_esb::OpenEsb.owns(it) || ibm::Ibm.owns(it) || it.contains("jbpm.org");
    let asks_active_vos = root.attributes().any(|it| it.name() == "createTargetXPath" && it.value() == "yes");
    asks_active_vos || namespaces.iter().any(is_for_such_an_engine)
}
