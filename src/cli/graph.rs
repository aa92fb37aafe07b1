//! `graph`: shows the extended control flow graph of a process, or who calls whom in an estate.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::choosing::Choosing;
use super::reading::Reading;
use super::status::{Failure, Status};
use super::surveying;
use crate::audit::{data_flow, suppression};
use crate::report::call_graph::CallGraph;
use crate::report::dot;
use crate::report::graph_json::Graph;
use crate::report::picture::Picture;
use crate::syntax::Xml;

const EXAMPLES: &str = "\
Examples:
  bpel-audit graph order.bpel > order.svg                     The process, with its findings
  bpel-audit graph order.bpel --variable quote > quote.svg    Which writes of a variable reach which reads
  bpel-audit graph src > calls.svg                            Who calls whom
  bpel-audit graph src --focus Billing > billing.svg          One composite and its neighbours";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The process, - for standard input, or the folder of an estate
    #[arg(value_name = "PATH")]
    file: PathBuf,
    /// How to write the graph
    #[arg(long, value_enum, default_value_t = Format::Svg)]
    format: Format,
    /// Draw the writes and reads of this variable, and which writes reach which reads
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,
    /// In an estate, draw only this composite, its neighbours and its resources
    #[arg(long, value_name = "COMPOSITE")]
    focus: Option<String>,
    /// How many calls away from the --focus composite its neighbours may be
    #[arg(long, default_value_t = 1, value_name = "N", requires = "focus")]
    depth: usize,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten, next_help_heading = "Findings to mark")]
    choosing: Choosing,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A picture
    Svg,
    /// Every node and edge, for Graphviz
    Dot,
    /// Nodes, edges and links, for programs
    Json,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let Arguments { file, format, variable, focus, reading, choosing, .. } = &arguments;
    match (file.is_dir(), variable, focus) {
        (true, None, _) => return of_estate(&arguments, out),
        (true, Some(_), _) => return Err(Failure::Refused("--variable needs a process, and not a folder".to_owned())),
        (false, _, Some(_)) => return Err(Failure::Refused("--focus needs a folder, and not a process".to_owned())),
        (false, _, None) => {}
    }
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
    let draw = |xml: Xml| {
        let mut audit = auditor.audit(file, &xml, &rules)?;
        suppression::apply(&mut audit, &rules);
        audit.hide_below(choosing.least_severity(&config));
        auditor.with_graph(file, &xml, &rules, |graph| {
            let flow = variable.map(|name| data_flow::of(graph, name, &rules)).transpose()?;
            Ok(Picture::new(graph, &audit.findings, flow.as_ref()))
        })
    };
    auditor.read(file).and_then(draw).map_err(|error| Failure::about(file, &error))
}

fn of_estate(
    Arguments { file, format, focus, depth, reading, choosing, .. }: &Arguments,
    out: &mut dyn Write,
) -> Result<Status, Failure> {
    let config = reading.config(file)?;
    let (atlas, status) =
        surveying::atlas(std::slice::from_ref(file), reading, &config, choosing.loading.relations(&config)?)?;
    let graph = match focus {
        Some(name) => CallGraph::around(&atlas, name, *depth).map_err(Failure::Refused)?,
        None => CallGraph::new(&atlas),
    };
    match format {
        Format::Svg => out.write_all(graph.network().standalone().as_bytes())?,
        Format::Dot => graph.write_dot(out)?,
        Format::Json => graph.write_json(out)?,
    }
    Ok(status)
}
