//! What a file is to a process, by its extension.

use std::path::Path;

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
