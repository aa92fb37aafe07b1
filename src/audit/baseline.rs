//! The findings that a team has accepted. The serialised fields are the file's format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Audit, Finding, Severity};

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
        Entry {
            rule: finding.rule.id.clone(),
            activity: finding.place.activity.clone(),
            variable: finding.variable.clone(),
            fingerprint: finding.fingerprint.clone(),
            severity: finding.severity,
        }
    }
}

/// Takes out and counts the findings that these entries accept. One that has become more severe is new.
pub fn accept(audit: &mut Audit, entries: &[Entry], least: Severity) {
    let accepted: BTreeMap<_, _> = entries.iter().map(|entry| (&entry.fingerprint, entry.severity)).collect();
    let is_accepted = |finding: &mut Finding| {
        finding.severity >= least && accepted.get(&finding.fingerprint).is_some_and(|&most| finding.severity <= most)
    };
    audit.withheld.baselined = audit.findings.extract_if(.., is_accepted).count();
}
