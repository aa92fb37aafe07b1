//! Chooses the rules to run.

use super::config::Config;
use super::loading::Loading;
use super::status::Failure;
use super::threshold::Threshold;
use crate::audit::{Preset, RuleSet, Severity};

#[derive(clap::Args)]
pub struct Choosing {
    /// Which packs to run [default: default]
    #[arg(long, value_enum)]
    preset: Option<Preset>,
    /// Run only these rules or packs, in place of the preset
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    select: Vec<String>,
    /// Do not run these rules or packs
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    ignore: Vec<String>,
    /// Hide findings below this severity, but count them [default: warning]
    #[arg(long, value_enum, value_name = "SEVERITY")]
    min_severity: Option<Threshold>,
    #[command(flatten)]
    pub(super) loading: Loading,
}

impl Choosing {
    pub fn rules(&self, config: &Config) -> Result<RuleSet, Failure> {
        let mut rules = self.loading.rules(config)?;
        let mut configured = config.select.iter().chain(&config.ignore).chain(config.severity.keys());
        configured.try_for_each(|name| rules.check_name(name)).map_err(|cause| config.refusal(cause))?;
        rules.severities = config.severity.iter().map(|(name, level)| (name.clone(), level.0.severity())).collect();

        // Flags win: --select replaces the file's `select` and `ignore`, and --preset replaces only its `select`.
        let (only, ignored): (&[String], &[String]) = match (&self.select[..], self.preset) {
            ([], None) => (&config.select, &config.ignore),
            ([], Some(_)) => (&[], &config.ignore),
            (selected, _) => (selected, &[]),
        };
        let preset = self.preset.or(config.preset.map(|preset| preset.0)).unwrap_or(Preset::Default);
        rules.selecting(preset, only, &[ignored, &self.ignore].concat()).map_err(Failure::Refused)
    }

    pub fn least_severity(&self, config: &Config) -> Severity {
        self.min_severity.or(config.min_severity.map(|least| least.0)).map_or(Severity::Warning, Threshold::severity)
    }
}
