//! A map or a value map, read once for all that call it.

use std::path::Path;
use std::sync::Arc;

use super::module::Module;
use super::{query, stylesheet, values};
use crate::model::files::Document;
use crate::model::grammar::directives;
use crate::syntax::{Comment, InputError, Source, Span, Xml, contains};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MapSort {
    Stylesheet,
    Query,
    ValueMap,
}

pub struct MapFile {
    pub document: Arc<Document>,
    pub sort: MapSort,
    pub module: Module,
    /// The columns of a value map.
    pub columns: Vec<(String, Span)>,
}

impl MapFile {
    pub fn read(path: &Path, name: String, source: Source, sort: MapSort) -> Self {
        let (module, columns, directives) = match sort {
            MapSort::Query => {
                let module = query::read(&source);
                let directives = query::directives(&source, &module);
                (module, Vec::new(), directives)
            }
            _ => read_xml(&source, sort),
        };
        MapFile { document: Document::of_text(path, name, source, directives), sort, module, columns }
    }
}

fn read_xml(source: &Source, sort: MapSort) -> (Module, Vec<(String, Span)>, Vec<Comment>) {
    // Oracle's designer may bind a prefix to this reserved namespace, and its parser lets that pass.
    let (reserved, harmless) = ("=\"http://www.w3.org/2000/xmlns/\"", "=\"http://www.w3.org/2000/xmlns#\"");
    let mended = contains(source.text(), reserved).then(|| Source::new(source.text().replace(reserved, harmless)));
    match Xml::with_doctype(mended.unwrap_or_else(|| source.clone())).root() {
        Ok(root) if sort == MapSort::Stylesheet => (stylesheet::read(root), Vec::new(), directives(root)),
        Ok(root) => {
            let (module, columns) = values::read(root);
            (module, columns, directives(root))
        }
        Err(InputError { cause, position }) => {
            let start = position.map_or(0, |position| source.offset(position));
            let span = Span::new(start, source.text().ceil_char_boundary(start + 1));
            let kind = if cause.contains("the limit of") { "limit" } else { "syntax" };
            (Module::failed(kind, span, cause), Vec::new(), Vec::new())
        }
    }
}
