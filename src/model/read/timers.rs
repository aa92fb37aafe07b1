//! Durations and deadlines.

use std::str::FromStr;

use oxsdatatypes::{Date, DateTime, Duration};

use super::reader::Reader;
use crate::model::access::Access;
use crate::model::expression::constant;
use crate::model::namespaces::Version;
use crate::model::process::{Step, Timer};
use crate::syntax::expression::{Expr, Kind, Start};
use crate::syntax::{Element, Node, Written};

impl<'a> Reader<'a> {
    /// One step that evaluates the durations and the deadline of an alarm.
    pub(super) fn timers(&mut self, parent: Node<'a>) -> Step {
        let reads = self.timer_reads(parent);
        self.step(parent.span(), reads)
    }

    pub(super) fn timer_reads(&mut self, parent: Node<'a>) -> Vec<Access> {
        let clauses = ["for", "until", "repeatEvery"].map(|clause| Some((clause, self.written(parent, clause)?)));
        clauses.into_iter().flatten().flat_map(|(clause, written)| self.timer(clause, &written)).collect()
    }

    /// Returns the reads of a duration or a deadline. If it is constant, the next step that is made gets it as a timer.
    pub(super) fn timer(&mut self, clause: &'static str, written: &Written<'a>) -> Vec<Access> {
        let evaluation = self.evaluate(written);
        let value = match evaluation.tree.as_deref() {
            // Without its quotes, `PT5S` is a path that selects nothing. Some engines for 1.1 accept it even so.
            Some(Expr { kind: Kind::Path(Start::Context | Start::Root), .. }) if self.version == Version::Two => {
                Some(String::new())
            }
            tree => tree.and_then(constant).map(|constant| constant.text),
        };
        let written = written.text.trim().to_owned();
        self.expressions.timers.extend(value.map(|value| Timer { clause, written, valid_as: valid_as(value.trim()) }));
        evaluation.reads
    }
}

/// The XML Schema type (`duration`, `dateTime` or `date`), if any, of which the text is a lexical form.
fn valid_as(text: &str) -> Option<&'static str> {
    // The parsers let a bare `T` pass, and a time without seconds.
    let time = text.split_once('T').map(|(_, time)| time);
    let types = [
        ("duration", Duration::from_str(text).is_ok() && time != Some("")),
        ("dateTime", DateTime::from_str(text).is_ok() && time.is_some_and(|time| time.get(5..6) == Some(":"))),
        ("date", Date::from_str(text).is_ok() && time.is_none()),
    ];
    types.into_iter().find(|&(_, is_valid)| is_valid).map(|(name, _)| name)
}
