//! The results of a run as one JSON document.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::audit::{Audit, Coverage, Finding, PROPERTIES};
use crate::bpel::InputError;

#[derive(Serialize)]
pub struct File {
    path: String,
    status: &'static str,
    error: Option<String>,
    #[serde(serialize_with = "by_name")]
    properties: [Option<bool>; 3],
    #[serde(flatten)]
    coverage: Coverage,
    /// How many findings lie below the least severity that was asked for.
    hidden: usize,
    findings: Vec<Finding>,
}

impl File {
    pub fn analysed(path: String, audit: Audit, hidden: usize) -> Self {
        let Audit { properties, coverage, findings, .. } = audit;
        File { path, status: "analysed", error: None, properties, coverage, hidden, findings }
    }

    pub fn failed(path: String, error: &InputError) -> Self {
        let (error, coverage) = (Some(error.about(&path)), Coverage::default());
        File { path, status: "failed", error, properties: [None; 3], coverage, hidden: 0, findings: Vec::new() }
    }
}

fn by_name<S: Serializer>(verdicts: &[Option<bool>; 3], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(PROPERTIES.iter().map(|property| property.name).zip(verdicts))
}

pub fn write(out: &mut dyn Write, files: &[File]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        version: u32,
        files: &'a [File],
    }
    write_document(out, &Document { version: 1, files })
}

pub(super) fn write_document(out: &mut dyn Write, document: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, document)?;
    writeln!(out)
}
