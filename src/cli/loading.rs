//! Finds and loads a user's rule files, overrides and parameters.

use std::path::PathBuf;

use super::config::Config;
use super::status::Failure;
use super::{discovery, disk};
use crate::audit::RuleSet;
use crate::audit::sources::{self, Additions, library_file};
use crate::datalog::compiler::{Program, RuleError, exports_anything};
use crate::report::{printable, rule_error};
use crate::syntax::Source;

#[derive(Clone, Default, clap::Args)]
pub struct Overriding {
    /// Use this file, or each in this folder, in place of the library's file of the same name
    #[arg(long = "override", value_name = "FILE_OR_DIR")]
    pub overrides: Vec<PathBuf>,
    /// Set a parameter of the rules
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = setting)]
    pub parameters: Vec<(String, String)>,
}

#[derive(clap::Args)]
pub struct Loading {
    /// Also load the rules in this .dl file or folder
    #[arg(id = "rules", long = "rules", value_name = "FILE_OR_DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    overriding: Overriding,
}

/// The text of a rule file, with its path as the user gave it.
#[derive(Clone)]
pub struct RuleText {
    pub path: String,
    pub source: Source,
}

impl Loading {
    /// Loads the rules for a command that reports findings. It fails if the user's files define no rule.
    pub fn rules(&self, config: &Config) -> Result<RuleSet, Failure> {
        let paths = [&config.rules[..], &self.paths].concat();
        with_some_rule(self.relations(config)?, &paths)
    }

    pub fn relations(&self, config: &Config) -> Result<RuleSet, Failure> {
        self.overriding.load(&read_rules(&[&config.rules[..], &self.paths].concat())?, config)
    }
}

impl Overriding {
    /// The built-in rules and these files, with the overrides and parameters of the flags and of the configuration.
    pub fn load(&self, files: &[RuleText], config: &Config) -> Result<RuleSet, Failure> {
        let overrides = read(&[&config.overrides[..], &self.overrides].concat())?;
        let [loaded, replacing] = [files, &overrides]
            .map(|all| all.iter().map(|it| (it.path.as_str(), it.source.text())).collect::<Vec<_>>());
        let shown = |error: RuleError| match files.iter().chain(&overrides).find(|it| it.path == error.path) {
            Some(file) => Failure::Shown(rule_error::render(&error, &file.source)),
            None => Failure::Refused(error.to_string()),
        };
        let mut program = sources::program(Additions { files: &loaded, overrides: &replacing }).map_err(shown)?;
        for (name, value) in &config.parameters {
            program.set_parameter(name, &value.to_string()).map_err(|cause| config.refusal(cause))?;
        }
        self.parameters
            .iter()
            .try_for_each(|(name, value)| program.set_parameter(name, value))
            .map_err(Failure::Refused)?;
        note_library_copies(&program);
        RuleSet::of(program, !overrides.is_empty()).map_err(shown)
    }
}

impl RuleText {
    /// Whether the file must be an override: it is named like a library file, and exports relations outside `lib`.
    pub fn is_override(&self) -> bool {
        let is_in_library = self.path.rsplit(['/', '\\']).nth(1) == Some("lib");
        !is_in_library && library_file(&self.path).is_some() && exports_anything(self.source.text())
    }
}

/// Fails if `paths` were given but define no rule, since that mistake would look like a clean audit.
pub fn with_some_rule(rules: RuleSet, paths: &[PathBuf]) -> Result<RuleSet, Failure> {
    match paths.last().filter(|_| !rules.all.iter().any(|rule| rule.is_loaded)) {
        Some(path) => {
            let fix = r#"put #[rule(id = "...", severity = "warning", message = "...")] before a relation"#;
            Err(Failure::Refused(format!("{}: there is no rule here; {fix}", path.display())))
        }
        None => Ok(rules),
    }
}

/// Reads rule files. An override among them is skipped with a note, or refused if it was named or is all there is.
pub fn read_rules(paths: &[PathBuf]) -> Result<Vec<RuleText>, Failure> {
    let (overrides, files): (Vec<_>, Vec<_>) = read(paths)?.into_iter().partition(RuleText::is_override);
    for RuleText { path, .. } in overrides {
        let advice = format!("{path} replaces a file of the library, and can be loaded only with --override");
        if files.is_empty() || paths.iter().any(|named| named.as_os_str() == path.as_str()) {
            return Err(Failure::Refused(advice));
        }
        anstream::eprintln!("note: {}, so it is left out", printable(&advice));
    }
    Ok(files)
}

pub fn read(paths: &[PathBuf]) -> Result<Vec<RuleText>, Failure> {
    let found = discovery::files(paths, &["dl"]).announced().into_iter().map(|(path, problem)| {
        let source = problem.map_or_else(|| disk::read_text(&path), Err).map_err(|it| Failure::about(&path, &it))?;
        Ok(RuleText { path: path.display().to_string(), source })
    });
    found.collect()
}

/// Warns about a library file loaded with `--rules`, since only `--override` changes what the built-in rules see.
fn note_library_copies(program: &Program) {
    for (index, file) in program.files.iter().enumerate().filter(|(_, file)| !file.is_built_in) {
        let exported = program.relations_of(index).filter(|(_, it)| it.public).map(|(_, it)| &it.name);
        let home = |name: &&String| program.exported(name).map(|it| program.relations[it].file);
        if let Some(name) = { exported }.find(|name| home(name).is_some() && home(name) == library_file(&file.path)) {
            let path = printable(&file.path);
            anstream::eprintln!(
                "note: only loaded rules see the `{name}` of {path}; --override changes it for all rules"
            );
        }
    }
}

fn setting(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("expected NAME=VALUE".to_owned())
}
