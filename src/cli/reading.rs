//! The options that say how to read a process, which every command shares.

use std::path::{Path, PathBuf};

use super::config::{self, Config};
use super::disk::{self, Disk};
use super::status::Failure;
use crate::audit::{Auditor, RuleSet};
use crate::model::{Process, Profile};
use crate::syntax::InputError;
use crate::xcfg::{self, Xcfg};

#[derive(clap::Args)]
pub struct Reading {
    /// The engine to audit for [default: detected for each process]
    #[arg(long, value_enum)]
    profile: Option<Profile>,
    /// Find the imports that start with PREFIX under DIR, as in oramds:/apps=mds/apps
    #[arg(long, value_name = "PREFIX=DIR", value_parser = mapping)]
    import_map: Vec<(String, PathBuf)>,
    /// Use this in place of the bpel-audit.toml nearest to the input
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no bpel-audit.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl Reading {
    pub fn config_file(&self, folder: &Path) -> Option<PathBuf> {
        self.config.clone().or_else(|| if self.no_config { None } else { config::find(folder) })
    }

    /// The configuration that applies to a file or a folder.
    pub fn config(&self, input: &Path) -> Result<Config, Failure> {
        Config::load(self.config_file(if input.is_dir() { input } else { disk::folder_of(input) }).as_deref())
    }

    /// Outside a Git checkout, the auditor searches the folders in `paths` for the files that a process needs.
    pub fn auditor(&self, config: &Config, paths: &[PathBuf]) -> Auditor {
        self.auditor_at(config, paths, None)
    }

    /// Like `auditor`, but shows the paths of imports relative to `base`, or else to the current folder.
    pub fn auditor_at(&self, config: &Config, paths: &[PathBuf], base: Option<PathBuf>) -> Auditor {
        let mappings = self.import_map.iter().cloned().chain(config.import_map.clone());
        let given = paths.iter().filter(|path| path.is_dir()).map(|path| disk::identity(path)).collect();
        Auditor::new(
            Disk { mappings: mappings.collect(), given, base },
            self.profile.or(config.profile.map(|profile| profile.0)),
        )
    }

    /// Reads one process, builds its graph and passes that to `look`.
    pub fn inspect<T: Send>(
        &self,
        file: &Path,
        rules: &RuleSet,
        look: impl FnOnce(&Xcfg<'_>) -> Result<T, InputError> + Send,
    ) -> Result<T, Failure> {
        self.with_process(file, rules, |process| look(&xcfg::lower(process)))
    }

    pub fn with_process<T: Send>(
        &self,
        file: &Path,
        rules: &RuleSet,
        look: impl FnOnce(&Process) -> Result<T, InputError> + Send,
    ) -> Result<T, Failure> {
        let auditor = self.auditor(&self.config(file)?, &[]);
        let inspected = auditor.read(file).and_then(|xml| auditor.with_process(file, &xml, rules, look));
        inspected.map_err(|error| Failure::about(file, &error))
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
