//! The findings that a team has accepted. The serialised fields are the file's format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Audit, Finding, Related, Severity};

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    /// By the path of the process.
    pub files: BTreeMap<String, Vec<Entry>>,
}

/// It has no line, so that the file changes only when the findings do.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Entry {
    rule: String,
    activity: Option<String>,
    variable: Option<String>,
    fingerprint: String,
    severity: Severity,
    /// The fingerprints of its repeats, and those that it has under other rules.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    also: BTreeSet<String>,
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let malformed = |error| format!("not a baseline: {error}");
        match serde_json::from_str::<Versioned>(text).map_err(malformed)?.version {
            VERSION => serde_json::from_str(text).map_err(malformed),
            other => Err(format!("the baseline has version {other}, and this release reads only {VERSION}")),
        }
    }

    pub fn new(mut files: BTreeMap<String, Vec<Entry>>) -> Self {
        files.retain(|_, entries| !entries.is_empty());
        files.values_mut().for_each(|entries| entries.sort());
        Baseline { version: VERSION, files }
    }
}

impl Entry {
    pub fn new(finding: &Finding) -> Self {
        let repeats = finding.related.iter().filter_map(|related| Some(&related.alone.as_ref()?.fingerprint));
        Entry {
            also: repeats.chain(&finding.aliases).cloned().collect(),
            rule: finding.rule.id.clone(),
            activity: finding.place.activity.clone(),
            variable: finding.variable.clone(),
            fingerprint: finding.fingerprint.clone(),
            severity: finding.severity,
        }
    }
}

/// Takes out and counts the findings that these entries accept at every place. Any other moves to its first new place.
/// What has become more severe is new.
pub fn accept(audit: &mut Audit, entries: &[Entry], least: Severity) {
    let places =
        entries.iter().flat_map(|entry| entry.also.iter().chain([&entry.fingerprint]).map(|it| (it, entry.severity)));
    let accepted: BTreeMap<_, _> = places.collect();
    let is_known = |fingerprint: &String, severity| accepted.get(fingerprint).is_some_and(|&most| severity <= most);
    let is_accepted = |finding: &mut Finding| {
        let (severity, is_alias) = (finding.severity, |alias| is_known(alias, finding.severity));
        if severity < least || !is_known(&finding.fingerprint, severity) {
            return severity >= least && finding.aliases.iter().any(is_alias);
        }
        let is_new = |it: &Related| {
            it.alone.as_ref().zip(it.severity).is_some_and(|(alone, own)| !is_known(&alone.fingerprint, own))
        };
        finding.related.retain(is_new);
        !finding.move_to_a_repeat()
    };
    audit.withheld.baselined = audit.findings.extract_if(.., is_accepted).count();
    audit.sort();
}
