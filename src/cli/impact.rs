//! `impact`: shows what depends on a field, a file, a service or a resource.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::disk;
use super::loading::Loading;
use super::reading::Reading;
use super::status::{Failure, Status};
use super::surveying::Surveying;
use crate::audit::BackEnd;
use crate::audit::atlas::impact;
use crate::audit::atlas::target::Target;
use crate::report::{self, table::Format};

const EXAMPLES: &str = "\
Examples:
  bpel-audit impact order/total src                  A field, by its declaration
  bpel-audit impact src/mds/apps/Order.xsd src       A schema, a map, an adapter or any other file
  bpel-audit impact service:Billing/billing_ep src   Who calls it, and who calls those
  bpel-audit impact table:INVOICES src               Also procedure:, queue: and folder:";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// [{NAMESPACE}]ELEMENT/CHILD, a file, service:COMPOSITE[/SERVICE[/OPERATION]], table:NAME, procedure:NAME,
    /// queue:NAME or folder:PATH
    target: String,
    /// Folders of projects, descriptors or processes
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to write the uses
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<Status, Failure> {
    let Arguments { target: name, paths, format, loading, reading } = &arguments;
    let file = Some(Path::new(name)).filter(|it| it.is_file()).map(disk::identity);
    let (target, config) = (Target::parse(name, file).map_err(Failure::Refused)?, &reading.config(&paths[0])?);
    let rules = loading.relations(config)?;
    let relations = impact::relations(&target, &rules)?;
    let rules = &rules.choosing(|_| false).asking(relations);
    let surveying = Surveying { paths, reading, config, rules, back_end: BackEnd::Compiled };
    let (uses, status) =
        surveying.run(&|it| target.ask(it), |analysis, survey, _| impact::uses(&target, analysis, survey))?;
    report::impact::write(out, name, &uses.map_err(Failure::Refused)?, *format)?;
    Ok(status)
}
