//! The automaton for Graphviz, with a cluster for each thread.

use std::io::{self, Write};

use super::words::{Words, terminations};
use crate::bvm::automaton::{Automaton, FIRST, IDLE};
use crate::report::dot::label;

pub fn write(out: &mut dyn Write, automaton: &Automaton<'_>) -> io::Result<()> {
    let (words, is_needed) = (Words::new(automaton), automaton.cone([]));
    writeln!(out, "digraph bvm {{")?;
    writeln!(out, "  node [shape=circle, fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];")?;
    for (index, thread) in automaton.threads.iter().enumerate() {
        writeln!(out, "  subgraph cluster_{index} {{\n    label={};", label(&[words.name(thread.at).to_owned()]))?;
        for location in 0..thread.locations.len() as u32 {
            let style = match location {
                IDLE => ", shape=doublecircle",
                FIRST => ", style=bold",
                _ => "",
            };
            writeln!(out, "    t{index}_{location} [label={location}{style}];")?;
        }
        for (first, last, to) in terminations(thread) {
            writeln!(
                out,
                "    t{index}_{first} -> t{index}_{to} [style=dashed, label=\"terminated in {first}..{last}\"];"
            )?;
        }
        writeln!(out, "  }}")?;
    }
    for transition in &automaton.transitions {
        let (thread, lines) = (transition.thread, words.label(transition, &is_needed));
        writeln!(out, "  t{thread}_{} -> t{thread}_{} [label={}];", transition.from, transition.to, label(&lines))?;
    }
    writeln!(out, "}}")
}
