//! `graph`: shows the extended control flow graph.

use std::io::{self, Write};
use std::path::PathBuf;

use super::{Disk, Failure, Status};
use crate::audit::Auditor;
use crate::report::dot;
use crate::report::graph_json::Graph;

#[derive(clap::Args)]
pub struct Arguments {
    /// The process
    file: PathBuf,
    /// How to write the graph
    #[arg(long, value_enum, default_value_t = Format::Dot)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For Graphviz
    Dot,
    /// Nodes, edges and links, for programs
    Json,
}

pub fn run(Arguments { file, format }: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let drawn = Auditor::new(&Disk).inspect(&file, |source, graph| -> io::Result<Vec<u8>> {
        let (graph, mut text) = (Graph::new(graph, source), Vec::new());
        match format {
            Format::Dot => dot::write(&mut text, &graph)?,
            Format::Json => graph.write(&mut text)?,
        }
        Ok(text)
    });
    let (_, text) = drawn.map_err(|error| Failure::Refused(error.about(&file.display().to_string())))?;
    out.write_all(&text?)?;
    Ok(Status::Clean)
}
