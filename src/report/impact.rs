//! What depends on a target, the nearest first.

use std::io::{self, Write};

use serde_json::json;

use super::json::write_document;
use super::table::{Cell, Format, write_aligned, write_csv};
use super::wording::{counted, printable};
use crate::audit::atlas::impact::Use;
use crate::sorting::distinct;

pub fn write(out: &mut dyn Write, target: &str, uses: &[Use], format: Format) -> io::Result<()> {
    match format {
        Format::Text => write_text(out, &printable(target), uses),
        Format::Json => write_document(out, &json!({"version": 1, "target": target, "uses": uses})),
        Format::Csv => {
            let row = |it: &Use| {
                let [component, operation] =
                    [&it.component, &it.operation].map(|it| it.as_deref().unwrap_or_default().into());
                let (composite, kind, path) =
                    (it.composite.as_str().into(), it.kind.as_str().into(), it.site.path.as_str().into());
                vec![Cell::Number(it.distance), composite, component, kind, operation, path, Cell::Number(it.site.line)]
            };
            write_csv(
                out,
                &["distance", "composite", "component", "kind", "operation", "path", "line"],
                uses.iter().map(row),
            )
        }
    }
}

fn write_text(out: &mut dyn Write, target: &str, uses: &[Use]) -> io::Result<()> {
    if uses.is_empty() {
        return writeln!(out, "Nothing that was analysed depends on {target}.");
    }
    let projects = distinct(uses.iter().map(|it| &it.composite)).len();
    writeln!(out, "{target} has {} in {}.", counted(uses.len(), "use"), counted(projects, "project"))?;
    for group in uses.chunk_by(|one, other| one.distance == other.distance) {
        match group[0].distance {
            0 => writeln!(out, "Directly:")?,
            calls => writeln!(out, "Through {}:", counted(calls, "call"))?,
        }
        let row = |it: &Use| {
            let what = Vec::from_iter([&it.kind].into_iter().chain(&it.operation).map(String::as_str)).join(" ");
            [it.composite.clone(), what, format!("{}:{}", it.site.path, it.site.line)]
        };
        write_aligned(out, group.iter().map(row))?;
    }
    Ok(())
}
