//! The findings that a team has accepted. The serialised fields are the file's format.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::finding::{Alias, Cause, Finding, Related, Severity, Symptom};
use super::fingerprint::Fingerprint;
use super::outcome::Audit;
use crate::sorting::{Arrange, grouped};

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    /// By the path of the process.
    pub files: BTreeMap<String, Vec<Entry>>,
}

/// One accepted finding. It stores no line number, so that the baseline changes only when the findings do.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entry {
    rule: String,
    activity: Option<String>,
    variable: Option<String>,
    fingerprint: String,
    severity: Severity,
    /// The process's name when the entry was written, which is hashed into each fingerprint. An entry without it lists
    /// no causes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    process: Option<String>,
    /// The fingerprints of its repeats and its causes.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    also: BTreeSet<String>,
}

/// How many entries an update has touched.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub added: usize,
    pub kept: usize,
    pub dropped: usize,
}

/// The entries of one process, by fingerprint.
#[derive(Default)]
pub struct Accepted<'b> {
    entries: &'b [Entry],
    by_fingerprint: FxHashMap<&'b str, Vec<usize>>,
    /// The names that the process may have had when the entries were written.
    names: BTreeSet<&'b str>,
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
        files.values_mut().for_each(|entries| entries.arrange());
        Baseline { version: VERSION, files }
    }
}

impl<'b> Accepted<'b> {
    /// `key` is the process's path in the baseline. Its file stem is the process name of entries that store none.
    pub fn new(key: &'b str, entries: &'b [Entry]) -> Self {
        let file = key.rsplit('/').next().unwrap_or(key);
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let mut accepted = Accepted { entries, ..Accepted::default() };
        for (index, entry) in entries.iter().enumerate() {
            accepted.names.insert(entry.process.as_deref().unwrap_or(stem));
            for fingerprint in entry.also.iter().chain([&entry.fingerprint]) {
                accepted.by_fingerprint.entry(fingerprint).or_default().push(index);
            }
        }
        accepted
    }

    /// Removes and counts the findings that are accepted at every place and for every cause. A partly accepted finding
    /// moves to a place that is new. A finding that has become more severe counts as new.
    pub fn take_from(&self, audit: &mut Audit, least: Severity) {
        audit.findings.retain_mut(|finding| {
            let is_accepted = || {
                self.accepts(finding.fingerprint, &finding.aliases, finding.severity) || self.accepts_any_cause(finding)
            };
            if finding.severity < least || !is_accepted() {
                return true;
            }
            audit.withheld.baselined += 1;
            self.leave_what_is_new(finding);
            finding.move_to_a_repeat()
        });
        audit.sort_findings();
    }

    /// New entries for the audit's findings, plus the old entries of rules that were not checked.
    pub fn updated(&self, audit: &Audit, was_checked: impl Fn(&str) -> bool) -> (Vec<Entry>, Changes) {
        let (mut entries, mut changes, found_again) = (Vec::new(), Changes::default(), self.found_again(audit));
        for finding in &audit.findings {
            for (rule, fingerprints) in fingerprints_by_rule(finding) {
                let is_known =
                    fingerprints.iter().any(|&it| self.entries_with(it).any(|at| self.entries[at].rule == rule));
                *if is_known || self.accepts_any_cause(finding) { &mut changes.kept } else { &mut changes.added } += 1;
                entries.push(Entry::new(rule, &fingerprints, finding, &audit.name));
            }
        }
        for (index, old) in self.entries.iter().enumerate() {
            if !was_checked(&old.rule) && !entries.iter().any(|new| new.fingerprint == old.fingerprint) {
                entries.push(old.clone());
                changes.kept += 1;
            } else if !found_again.contains(&index) {
                changes.dropped += 1;
            }
        }
        (entries, changes)
    }

    /// How many entries match a finding of the audit. None unless that is over half of the checked rules' entries.
    pub fn likeness(&self, audit: &Audit, was_checked: impl Fn(&str) -> bool) -> Option<usize> {
        let comparable = self.entries.iter().filter(|entry| was_checked(&entry.rule)).count();
        Some(self.found_again(audit).len()).filter(|found| 2 * found > comparable)
    }

    fn found_again(&self, audit: &Audit) -> IndexSet<usize> {
        let fingerprints = audit.findings.iter().flat_map(fingerprints_by_rule).flat_map(|(_, all)| all);
        let symptoms = audit.findings.iter().flat_map(|finding| &finding.symptoms).map(|it| it.fingerprint);
        fingerprints.chain(symptoms).flat_map(|fingerprint| self.entries_with(fingerprint)).collect()
    }

    fn leave_what_is_new(&self, finding: &mut Finding) {
        let is_new = |it: &Related| {
            let repeat = it.alone.as_ref().zip(it.severity);
            repeat.is_some_and(|(alone, severity)| !self.accepts(alone.fingerprint, &alone.aliases, severity))
        };
        finding.related.retain(is_new);
        let lists_causes = |at: usize| self.entries[at].process.is_some() && self.entries[at].rule == finding.rule.id;
        if self.entries_with(finding.fingerprint).any(lists_causes) {
            for Cause { severity, place, alone, .. } in std::mem::take(&mut finding.causes) {
                let is_shown = finding.related.iter().any(|repeat| repeat.place == place);
                if !is_shown && !self.accepts(alone.fingerprint, &[], severity) {
                    finding.related.push(Related::repeat(severity, alone.message.clone(), place, alone));
                }
            }
        }
    }

    /// An entry from the first release has no `process`, and lists no causes. It accepts its place whatever the cause.
    fn accepts_any_cause(&self, finding: &Finding) -> bool {
        let is_accepted = |symptom: &Symptom| {
            let mut entries = self.entries_with(symptom.fingerprint).map(|at| &self.entries[at]);
            entries.any(|entry| entry.process.is_none() && symptom.severity <= entry.severity)
        };
        !finding.symptoms.is_empty() && finding.symptoms.iter().all(is_accepted)
    }

    fn accepts(&self, fingerprint: Fingerprint, aliases: &[Alias], severity: Severity) -> bool {
        let fingerprints = aliases.iter().map(|alias| alias.fingerprint).chain([fingerprint]);
        fingerprints.flat_map(|it| self.entries_with(it)).any(|at| severity <= self.entries[at].severity)
    }

    fn entries_with(&self, fingerprint: Fingerprint) -> impl Iterator<Item = usize> {
        let spellings = self.names.iter().map(move |name| fingerprint.under(name)).chain([fingerprint.to_string()]);
        spellings.filter_map(|spelling| self.by_fingerprint.get(spelling.as_str())).flatten().copied()
    }
}

impl PartialEq for Accepted<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.entries, &self.names) == (other.entries, &other.names)
    }
}

impl Eq for Accepted<'_> {}

impl Hash for Accepted<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.entries, &self.names).hash(hasher);
    }
}

impl Entry {
    fn new(rule: &str, fingerprints: &[Fingerprint], finding: &Finding, process: &str) -> Self {
        Entry {
            rule: rule.to_owned(),
            activity: finding.place.activity.clone(),
            variable: finding.variable.clone(),
            fingerprint: fingerprints[0].to_string(),
            severity: finding.severity,
            process: Some(process.to_owned()),
            also: fingerprints[1..].iter().map(ToString::to_string).collect(),
        }
    }
}

impl std::ops::AddAssign for Changes {
    fn add_assign(&mut self, more: Changes) {
        self.added += more.added;
        self.kept += more.kept;
        self.dropped += more.dropped;
    }
}

/// Each rule that finds a defect gets an entry of its own, so that a run without one of them leaves that entry alone.
fn fingerprints_by_rule(finding: &Finding) -> Vec<(&str, Vec<Fingerprint>)> {
    let repeats = || finding.related.iter().filter_map(|related| related.alone.as_ref());
    let others = repeats().chain(finding.causes.iter().map(|cause| &cause.alone)).map(|alone| alone.fingerprint);
    let own = [finding.fingerprint].into_iter().chain(others).map(|it| (finding.rule.id.as_str(), it));
    let aliases = finding.aliases.iter().chain(repeats().flat_map(|alone| &alone.aliases));
    grouped(own.chain(aliases.map(|alias| (&*alias.rule, alias.fingerprint))))
}
