//! What a file is to a process, by its extension and its root element.

use std::path::Path;

use super::loader::Loader;
use crate::syntax::{may_be_damaged_xml, root_name};

/// A process can use these only by importing them.
pub const DEFINITIONS: &[&str] = &["wsdl", "xsd"];
pub const STYLESHEETS: &[&str] = &["xsl", "xslt"];
pub const QUERIES: &[&str] = &["xq", "xqy", "xquery"];
pub const VALUE_MAPS: &[&str] = &["dvm"];
pub const ADAPTERS: &[&str] = &["jca"];
pub const COMPONENT_TYPES: &[&str] = &["componentType"];
/// The services, pipelines and templates of Service Bus.
pub const BUS: &[&str] = &["proxy", "pipeline", "ptx", "bix", "biz"];
/// These belong to a project, but no rule looks into them.
const OTHERS: &[&str] = &["edl", "task", "decs", "wadl"];

const READ: [&[&str]; 7] = [DEFINITIONS, STYLESHEETS, QUERIES, VALUE_MAPS, ADAPTERS, COMPONENT_TYPES, BUS];

/// Whether the file has one of these extensions, in any letter case.
pub fn is_one_of(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Whether the file is a definition, a map or a descriptor. `root` gives the name of its root element.
pub fn is_supporting(file: &Path, root: impl FnOnce() -> Option<String>) -> bool {
    match is_one_of(file, &["xml"]) {
        true => !matches!(root().as_deref(), Some("process" | "subProcess" | "Mediator")),
        false => READ.into_iter().chain([OTHERS]).any(|extensions| is_one_of(file, extensions)),
    }
}

/// Most roots are named like `proxyServiceEntry`. A split-join is a `process`, and 11g has one name for all.
pub fn is_bus_root(local: &str) -> bool {
    local.ends_with("Entry") || matches!(local, "process" | "xml-fragment")
}

/// Whether a file that does not parse is likely to be of Service Bus. Other tools use its extensions too, and many use
/// `.pipeline` and `.flow`.
pub fn may_be_of_bus(file: &Path, loader: &dyn Loader) -> bool {
    let source = loader.read(file).ok();
    match source.as_ref().and_then(root_name) {
        Some(root) => is_bus_root(&root),
        None => !is_one_of(file, &["pipeline", "flow"]) && source.as_ref().is_none_or(may_be_damaged_xml),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hook_for_pre_commit_takes_every_file_that_an_audit_reads() {
        let hook = include_str!("../../../.pre-commit-hooks.yaml");
        let pattern =
            regex::Regex::new(hook.lines().find_map(|it| it.trim().strip_prefix("files: ")).unwrap()).unwrap();
        for extension in super::READ.concat() {
            assert!(pattern.is_match(&format!("a/b.{extension}")), "{extension}");
        }
    }
}
