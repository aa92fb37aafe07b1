//! What `verify` found.

use std::io::{self, Write};

use serde::Serialize;

use super::json::write_document;
use super::trace;
use super::wording::{counted, printable};
use crate::bvm::{Limit, Verdict, Verdicts};

pub fn write_text(out: &mut dyn Write, path: &str, verdicts: &Verdicts) -> io::Result<()> {
    for Verdict { formula, description, holds, limit, rests_on_bound, trace } in &verdicts.results {
        let word = holds.map_or("unknown", |holds| if holds { "true" } else { "false" });
        let question = description.as_ref().map_or(formula.clone(), |words| format!("{words}: {formula}"));
        writeln!(out, "{word:<8}{}", printable(&question))?;
        match limit {
            Some(Limit::States) => writeln!(out, "  It reached the limit on states, which --max-states sets.")?,
            Some(Limit::Memory) => {
                writeln!(out, "  It reached the limit on memory, which --max-memory or the system sets.")?
            }
            Some(Limit::Size) => writeln!(out, "  The automaton is too large to build; try a lower --bound.")?,
            Some(Limit::NotUnderstood) => writeln!(out, "  It depends on code that is not understood.")?,
            None => {}
        }
        if *rests_on_bound {
            let instances = counted(verdicts.bound as usize, "instance");
            writeln!(out, "  This rests on the bound of {instances}, which --bound sets.")?;
        }
        if *holds == Some(false) && trace.moments.is_empty() {
            writeln!(out, "  It is false from the start, so there is no run to show.")?;
        }
        trace::write(out, path, trace)?;
    }
    for gap in &verdicts.not_understood {
        writeln!(out, "Did not understand {} ({}:{}).", printable(&gap.what), printable(path), gap.line)?;
    }
    verdicts.states.map_or(Ok(()), |states| writeln!(out, "Explored {}.", counted(states as usize, "state")))
}

pub fn write_json(out: &mut dyn Write, verdicts: &Verdicts) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<'a> {
        version: u32,
        #[serde(flatten)]
        verdicts: &'a Verdicts,
    }
    write_document(out, &Document { version: 1, verdicts })
}
