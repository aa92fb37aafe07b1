//! Prints a run of the automaton, such as a counterexample, step by step.

use std::io::{self, Write};

use super::wording::printable;
use crate::audit::{Moment, Trace};

pub fn write(out: &mut dyn Write, path: &str, trace: &Trace) -> io::Result<()> {
    for (index, moment) in trace.moments.iter().enumerate() {
        if trace.repeats_from == Some(index) {
            writeln!(out, "  From here it repeats for ever:")?;
        }
        writeln!(out, "  {:>4}. {}:{}: {}", index + 1, printable(path), moment.line, printable(&sentence(moment)))?;
    }
    Ok(())
}

pub fn sentence(Moment { activity, element, instance, event, detail, .. }: &Moment) -> String {
    let name = activity.clone().unwrap_or_else(|| format!("<{element}>"));
    let subject = instance.as_ref().map_or(name.clone(), |instance| format!("{name} ({instance})"));
    phrase(&subject, event, detail.as_deref())
}

pub(super) fn phrase(subject: &str, event: &str, detail: Option<&str>) -> String {
    match (event, detail) {
        ("stuck", _) => format!("{subject} waits for ever"),
        ("terminated" | "skipped" | "compensated", _) => format!("{subject} was {event}"),
        ("compensating", _) => format!("{subject} began its compensation"),
        ("ready", Some(detail)) => format!("{subject} is ready {detail}"),
        ("entered", Some(detail)) => format!("{subject} entered its {detail}"),
        ("tested", Some(detail)) => format!("{subject} found that {detail}"),
        ("faulted", Some(detail)) => format!("{subject} faulted with {detail}"),
        (_, Some(detail)) => format!("{subject} {event} {detail}"),
        (_, None) => format!("{subject} {event}"),
    }
}
