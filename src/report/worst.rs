//! The few findings of a run to look at first.

use std::cmp::Reverse;
use std::io::{self, Write};

use indexmap::IndexMap;

use super::wording::printable;
use crate::audit::{Consequence, Finding, Severity};
use crate::sorting::Arrange;

const MOST: usize = 5;
/// The most findings to list for one rule, so that one common defect does not fill the list.
const MOST_OF_ONE_RULE: usize = 2;

#[derive(Default)]
pub struct Worst {
    by_rule: IndexMap<String, Vec<(Rank, usize, String)>>,
    seen: usize,
}

/// The sort key of findings: the worst consequence first, then the highest severity, then the most places.
pub type Rank = (Consequence, Reverse<Severity>, Reverse<usize>);

/// A finding with no declared consequence ranks as a fault.
pub fn rank(finding: &Finding) -> Rank {
    (finding.consequence.unwrap_or(Consequence::Fault), Reverse(finding.severity), Reverse(finding.places().count()))
}

impl Worst {
    pub fn add(&mut self, path: &str, finding: &Finding) {
        if finding.severity == Severity::Note {
            return;
        }
        self.seen += 1;
        let about = [finding.rule.id.as_str()].into_iter().chain(finding.consequence.map(Consequence::clause));
        let (place, about) = (&finding.place, Vec::from_iter(about).join(": "));
        let line = format!("{}:{}: {} ({about})", place.path(path), place.line, finding.message);
        let kept = self.by_rule.entry(finding.rule.id.clone()).or_default();
        kept.push((rank(finding), self.seen, line));
        kept.arrange();
        kept.truncate(MOST_OF_ONE_RULE);
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.seen < 2 {
            return Ok(());
        }
        let mut all: Vec<_> = self.by_rule.values().flatten().collect();
        all.arrange();
        writeln!(out, "Look at these first:")?;
        all.into_iter().take(MOST).try_for_each(|(.., line)| writeln!(out, "  {}", printable(line)))
    }
}
