//! The results of a run as one JSON document.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::left_out::LeftOut;
use crate::audit::{Audit, Coverage, FileKind, Finding, PROPERTIES, Withheld};
use crate::model::ProjectKind;
use crate::syntax::InputError;

#[derive(Serialize)]
pub struct File {
    pub(super) path: String,
    status: &'static str,
    pub(super) error: Option<String>,
    #[serde(serialize_with = "by_name")]
    properties: [Option<bool>; 3],
    #[serde(flatten)]
    pub(super) coverage: Coverage,
    #[serde(flatten)]
    withheld: Withheld,
    pub(super) findings: Vec<Finding>,
    /// Whether the file is a mediator or a descriptor, and not a BPEL process.
    #[serde(skip)]
    is_artifact: bool,
}

impl File {
    pub fn analysed(path: &str, Audit { properties, coverage, findings, withheld, sort, .. }: Audit) -> Self {
        File {
            path: path.to_owned(),
            status: "analysed",
            error: None,
            properties,
            coverage,
            withheld,
            findings,
            is_artifact: sort != FileKind::Process,
        }
    }

    pub fn failed(path: &str, error: &InputError) -> Self {
        let is_artifact = path.to_lowercase().ends_with(".mplan") || ProjectKind::of(path.as_ref()).is_some();
        let (error, path, (coverage, withheld, findings)) =
            (Some(error.about(path)), path.to_owned(), Default::default());
        File { path, status: "failed", error, properties: [None; 3], coverage, withheld, findings, is_artifact }
    }
}

fn by_name<S: Serializer>(verdicts: &[Option<bool>; 3], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(PROPERTIES.iter().map(|property| property.name).zip(verdicts))
}

pub fn write(out: &mut dyn Write, files: &[File], left_out: &[LeftOut]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        version: u32,
        files: Vec<&'a File>,
        artifacts: Vec<&'a File>,
        left_out: &'a [LeftOut],
    }
    let (artifacts, files) = files.iter().partition(|file| file.is_artifact);
    write_document(out, &Document { version: 1, files, artifacts, left_out })
}

pub fn write_document(out: &mut dyn Write, document: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, document)?;
    writeln!(out)
}
