//! Durations and deadlines.

use std::str::FromStr;

use oxsdatatypes::{Date, DateTime, Duration};

use super::reader::Reader;
use crate::model::expression::constant;
use crate::model::namespaces::Version;
use crate::model::process::{Step, Timer};
use crate::syntax::expression::{Kind, Start};
use crate::syntax::{Element, Node};

impl<'a> Reader<'a> {
    /// One step that evaluates the durations and the deadline of a wait or an alarm.
    pub(super) fn timers(&mut self, parent: Node<'a>) -> Step {
        let mut step = Step::new(parent.span(), Vec::new());
        for clause in ["for", "until", "repeatEvery"] {
            let Some(written) = self.written(parent, clause) else { continue };
            let evaluation = self.evaluate(&written);
            step.accesses.extend(evaluation.reads);
            let value = match evaluation.tree.as_deref() {
                // Without its quotes, `PT5S` is a path that selects nothing. Some engines for 1.1 accept it even so.
                Some(tree)
                    if matches!(tree.kind, Kind::Path(Start::Context | Start::Root))
                        && self.version == Version::Two =>
                {
                    Some(String::new())
                }
                tree => tree.and_then(constant).map(|constant| constant.text),
            };
            let timer = |value: String| Timer {
                clause,
                written: written.text.trim().to_owned(),
                valid_as: valid_as(value.trim()),
            };
            step.timers.extend(value.map(timer));
        }
        Step { expressions: std::mem::take(&mut self.expressions.pending), ..step }
    }
}

/// The type of XML Schema for time, if any, of which the text is a lexical form.
fn valid_as(text: &str) -> Option<&'static str> {
    let types = [
        ("duration", Duration::from_str(text).is_ok()),
        ("dateTime", DateTime::from_str(text).is_ok()),
        ("date", Date::from_str(text).is_ok()),
    ];
    types.into_iter().find(|&(_, is_valid)| is_valid).map(|(name, _)| name)
}
