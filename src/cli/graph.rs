//! `graph`: shows the extended control flow graph.

use std::io::Write;
use std::path::PathBuf;

use super::reading::Reading;
use super::{Failure, Status};
use crate::report::dot;
use crate::report::graph_json::Graph;

#[derive(clap::Args)]
pub struct Arguments {
    /// The process
    file: PathBuf,
    /// How to write the graph
    #[arg(long, value_enum, default_value_t = Format::Dot)]
    format: Format,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For Graphviz
    Dot,
    /// Nodes, edges and links, for programs
    Json,
}

pub fn run(Arguments { file, format, reading }: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let drawn = reading.inspect(&file, |source, graph| {
        let (graph, mut text) = (Graph::new(graph, source), Vec::new());
        let written = match format {
            Format::Dot => dot::write(&mut text, &graph),
            Format::Json => graph.write(&mut text),
        };
        Ok(written.map(|()| text))
    });
    out.write_all(&drawn??)?;
    Ok(Status::Clean)
}
