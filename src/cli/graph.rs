//! `graph`: shows the extended control flow graph.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::choosing::Choosing;
use super::reading::Reading;
use super::status::{Failure, Status};
use crate::audit::{Audit, data_flow, suppression};
use crate::report::dot;
use crate::report::graph_json::Graph;
use crate::report::picture::Picture;
use crate::xcfg::Xcfg;

const EXAMPLES: &str = "\
Examples:
  bpel-audit graph order.bpel > order.svg                     The process, with its findings
  bpel-audit graph order.bpel --variable quote > quote.svg    Which writes of a variable reach which reads";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The process, or - for standard input
    file: PathBuf,
    /// How to write the graph
    #[arg(long, value_enum, default_value_t = Format::Svg)]
    format: Format,
    /// Draw the writes and reads of this variable, and which reach which
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten, next_help_heading = "Findings to mark")]
    choosing: Choosing,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A picture, as a designer shows the process
    Svg,
    /// Every node and edge, for Graphviz
    Dot,
    /// Nodes, edges and links, for programs
    Json,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let Arguments { file, format, variable, reading, choosing } = &arguments;
    if *format == Format::Svg {
        out.write_all(picture(file, variable.as_deref(), reading, choosing)?.standalone().as_bytes())?;
        return Ok(Status::Clean);
    }
    if variable.is_some() {
        return Err(Failure::Refused("--variable needs --format svg".to_owned()));
    }
    let drawn = reading.inspect(file, &choosing.loading.relations(&reading.config(file)?)?, |graph| {
        let (graph, mut text) = (Graph::new(graph), Vec::new());
        let written = if *format == Format::Dot { dot::write(&mut text, &graph) } else { graph.write(&mut text) };
        Ok(written.map(|()| text))
    });
    out.write_all(&drawn??)?;
    Ok(Status::Clean)
}

fn picture(file: &Path, variable: Option<&str>, reading: &Reading, choosing: &Choosing) -> Result<Picture, Failure> {
    let config = reading.config(file)?;
    let (auditor, rules) = (reading.auditor(&config, &[]), choosing.rules(&config)?);
    let draw = |mut audit: Audit, graph: &Xcfg<'_>| {
        suppression::apply(&mut audit, &rules);
        audit.hide_below(choosing.least_severity(&config));
        let flow = variable.map(|name| data_flow::of(graph, name, &rules)).transpose()?;
        Ok(Picture::new(graph, &audit.findings, flow.as_ref()))
    };
    let drawn = auditor.read(file).and_then(|xml| auditor.audit_then(file, &xml, &rules, draw));
    drawn.map_err(|error| Failure::about(file, &error))
}
