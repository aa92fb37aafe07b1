//! The options that say how to read a process, which every command shares.

use std::path::{Path, PathBuf};

use super::{Disk, Failure};
use crate::audit::Auditor;
use crate::bpel::{InputError, Process, Profile};
use crate::source::Source;
use crate::xcfg::{self, Xcfg};

#[derive(clap::Args)]
pub struct Reading {
    /// The engine to audit for [default: detected for each process]
    #[arg(long, value_enum)]
    profile: Option<Profile>,
    /// Find the imports that start with PREFIX under DIR, as in oramds:/apps=mds/apps
    #[arg(long, value_name = "PREFIX=DIR", value_parser = mapping)]
    import_map: Vec<(String, PathBuf)>,
}

impl Reading {
    pub fn disk(&self) -> Disk {
        Disk::new(self.import_map.clone())
    }

    pub fn auditor<'a>(&self, disk: &'a Disk) -> Auditor<'a> {
        Auditor::new(disk, self.profile)
    }

    /// Looks at the graph of one process.
    pub fn inspect<T: Send>(
        &self,
        file: &Path,
        look: impl FnOnce(&Source, &Xcfg<'_>) -> Result<T, InputError> + Send,
    ) -> Result<T, Failure> {
        self.with_process(file, |source, process| look(source, &xcfg::lower(process)))
    }

    pub fn with_process<T: Send>(
        &self,
        file: &Path,
        look: impl FnOnce(&Source, &Process) -> Result<T, InputError> + Send,
    ) -> Result<T, Failure> {
        let disk = self.disk();
        let mut auditor = self.auditor(&disk);
        let inspected =
            auditor.read(file).and_then(|source| auditor.with_process(file, &source, |process| look(&source, process)));
        inspected.map_err(|error| Failure::Refused(error.about(&file.display().to_string())))
    }
}

/// The prefix may be a URL with a query, so the last `=` ends it.
fn mapping(text: &str) -> Result<(String, PathBuf), String> {
    match text.rsplit_once('=') {
        Some((prefix, target)) if Path::new(target).exists() => Ok((prefix.to_owned(), target.into())),
        Some((_, target)) => Err(format!("there is no file or folder `{target}`")),
        None => Err("expected PREFIX=DIR".to_owned()),
    }
}
