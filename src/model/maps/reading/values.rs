//! Oracle's domain value maps.

use super::module::Module;
use crate::syntax::{Element, Node, Span};

/// Returns the columns of a value map, and a module that is empty apart from any flaw.
pub fn read(root: Node<'_>) -> (Module, Vec<(String, Span)>) {
    if root.local() != "dvm" {
        return (Module::failed("foreign", root.span(), "it is no value map"), Vec::new());
    }
    let columns = root.all("columns").flat_map(|columns| columns.all("column"));
    (Module::default(), columns.filter_map(|it| Some((it.attribute("name")?.to_owned(), it.span()))).collect())
}
