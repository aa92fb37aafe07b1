//! `bpel-audit.toml`. Its paths are relative to its own folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use indexmap::IndexMap;
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::disk;
use super::status::Failure;
use super::threshold::Threshold;
use crate::audit::Preset;
use crate::datalog::compiler::suggestion;
use crate::model::Profile;
use crate::syntax::{InputError, Source};

const FILE_NAME: &str = "bpel-audit.toml";
const KEYS: [&str; 12] = [
    "preset",
    "select",
    "ignore",
    "min-severity",
    "severity",
    "exclude",
    "rules",
    "override",
    "param",
    "profile",
    "import-map",
    "baseline",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Config {
    #[serde(skip)]
    pub path: PathBuf,
    pub preset: Option<Named<Preset>>,
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    pub min_severity: Option<Named<Threshold>>,
    pub severity: BTreeMap<String, Named<Threshold>>,
    exclude: Vec<String>,
    pub rules: Vec<PathBuf>,
    #[serde(rename = "override")]
    pub overrides: Vec<PathBuf>,
    #[serde(rename = "param")]
    pub parameters: BTreeMap<String, Parameter>,
    pub profile: Option<Named<Profile>>,
    pub import_map: BTreeMap<String, PathBuf>,
    pub baseline: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a parameter is a string or a whole number, and a key with a dot needs quotes")]
pub enum Parameter {
    Text(String),
    Number(i64),
}

impl std::fmt::Display for Parameter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Parameter::Text(text) => text.fmt(out),
            Parameter::Number(number) => number.fmt(out),
        }
    }
}

/// A value that is spelt as on the command line.
#[derive(Clone, Copy)]
pub struct Named<T>(pub T);

impl<'de, T: ValueEnum> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        T::from_str(&name, false).map(Named).map_err(|_| {
            let values: Vec<_> = T::value_variants().iter().filter_map(T::to_possible_value).collect();
            let names: Vec<_> = values.iter().map(|value| value.get_name()).collect();
            D::Error::custom(format!("`{name}` is not one of {}{}", names.join(", "), suggestion(&name, names.clone())))
        })
    }
}

/// The nearest configuration file, in this folder or an ancestor.
pub fn find(folder: &Path) -> Option<PathBuf> {
    let folder = disk::canonical(folder)?;
    folder.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| disk::canonical_file(file).is_some())
}

impl Config {
    /// Loads the file, or returns the default configuration if `path` is None.
    pub fn load(path: Option<&Path>) -> Result<Config, Failure> {
        let Some(path) = path else { return Ok(Config::default()) };
        let parsed = disk::read_text(path).and_then(|source| parse(&source));
        let mut config = parsed.map_err(|error| Failure::Refused(error.about(&disk::shown(path))))?;
        config.path = disk::identity(path);
        let folder = disk::folder_of(&config.path).to_owned();
        let paths = config
            .rules
            .iter_mut()
            .chain(&mut config.overrides)
            .chain(config.import_map.values_mut())
            .chain(&mut config.baseline);
        paths.for_each(|path| *path = folder.join(&*path));
        match config.import_map.values().find(|target| !target.exists()) {
            Some(target) => Err(config.refusal(format!("there is no file or folder `{}`", disk::shown(target)))),
            None => Ok(config),
        }
    }

    pub fn exclusions(&self) -> Result<Exclusions, Failure> {
        let mut builder = GitignoreBuilder::new(disk::folder_of(&self.path));
        let anchored = |pattern: &String| pattern.strip_prefix("./").map_or(pattern.clone(), |rest| format!("/{rest}"));
        let added = self.exclude.iter().try_for_each(|pattern| builder.add_line(None, &anchored(pattern)).map(drop));
        added.and_then(|()| builder.build()).map(Exclusions).map_err(|error| self.refusal(error.to_string()))
    }

    pub fn refusal(&self, cause: String) -> Failure {
        Failure::Refused(InputError::new(cause).about(&disk::shown(&self.path)))
    }
}

/// The files that `exclude` matches.
pub struct Exclusions(Gitignore);

impl Exclusions {
    pub fn has(&self, file: &Path) -> bool {
        let within = file.strip_prefix(self.0.path());
        within.is_ok_and(|within| self.0.matched_path_or_any_parents(within, false).is_ignore())
    }
}

fn parse(source: &Source) -> Result<Config, InputError> {
    let malformed =
        |error: toml::de::Error| InputError::at(source, error.span().map_or(0, |span| span.start), error.message());
    let keys: IndexMap<Spanned<String>, IgnoredAny> = toml::from_str(source.text()).map_err(malformed)?;
    if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.get_ref().as_str())) {
        let nearest = Some(suggestion(key.get_ref(), KEYS)).filter(|hint| !hint.is_empty());
        let hint = nearest.unwrap_or_else(|| format!("; the keys are {}", KEYS.join(", ")));
        return Err(InputError::at(source, key.span().start, format!("unknown key `{key}`{hint}")));
    }
    toml::from_str(source.text()).map_err(malformed)
}
