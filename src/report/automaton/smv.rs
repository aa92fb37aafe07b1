//! The automaton for NuSMV: a variable for each thread, activity, link and so on, and an input that picks a transition.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::words::{Words, events};
use crate::bvm::Questions;
use crate::bvm::automaton::{Atom, Automaton};
use crate::bvm::formula::{Formula, Logic, Quantifier};
use crate::bvm::nusmv::{SIDE_QUESTIONS, STEP, TAG};
use crate::bvm::predicate::{Predicate, TRUE, Var};
use crate::report::wording::printable;
use crate::sorting::Arrange;

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// The model has every variable, and a name for every atom.
    Person,
    /// The model has only the variables that the formulas depend on, and tags that identify NuSMV's answers.
    Checker,
}

struct Smv<'a> {
    words: Words<'a>,
    automaton: &'a Automaton<'a>,
    variables: Vec<Var>,
    atoms: Vec<Atom>,
    atom_names: FxHashMap<Atom, String>,
}

pub fn write(
    out: &mut dyn Write,
    questions: &Questions<'_>,
    automaton: &Automaton<'_>,
    reader: Reader,
) -> io::Result<()> {
    let smv = Smv::new(questions, automaton, reader);
    writeln!(out, "-- A BPEL process as an automaton, with at most {} instances of what repeats.", questions.bound)?;
    writeln!(out, "-- NuSMV checks it fastest with -mono.")?;
    writeln!(out, "MODULE main\n\nIVAR\n  {STEP} : 0..{};\n\nVAR", automaton.transitions.len())?;
    smv.variables.iter().try_for_each(|&var| writeln!(out, "  {} : {};", smv.words.name(var), smv.domain(var)))?;
    smv.write_definitions(out)?;
    smv.write_assignments(out)?;

    let tag = |index: &str| format!("DEFINE {TAG}{index} := FALSE;\n");
    for (index, query) in questions.queries.iter().enumerate() {
        let (keyword, formula) =
            (if query.logic == Logic::Ctl { "CTLSPEC" } else { "LTLSPEC" }, smv.formula(&query.formula));
        writeln!(out, "\n-- {}", printable(&query.text))?;
        match reader {
            Reader::Person => writeln!(out, "{keyword} {formula}")?,
            Reader::Checker => writeln!(out, "{}{keyword} {formula} | {TAG}{index}", tag(&index.to_string()))?,
        }
    }
    for (index, kinds) in SIDE_QUESTIONS.into_iter().filter(|_| reader == Reader::Checker) {
        let steps = automaton.transitions.iter().zip(1..).filter(|(transition, _)| kinds.contains(&transition.bound));
        let enabled: Vec<_> = steps.map(|(_, step)| format!("can_{step}")).collect();
        if !enabled.is_empty() {
            writeln!(out, "{}CTLSPEC (AG !({})) | {TAG}{index}", tag(index), balanced(&enabled))?;
        }
    }
    Ok(())
}

impl<'a> Smv<'a> {
    fn new(questions: &Questions<'_>, automaton: &'a Automaton<'a>, reader: Reader) -> Self {
        let mut atoms = vec![Atom::End];
        questions.queries.iter().for_each(|query| query.formula.visit_atoms(&mut |atom| atoms.push(atom)));
        atoms.extend(automaton.meanings.keys().filter(|_| reader == Reader::Person));
        atoms.arrange();
        atoms.dedup();
        let meanings: Vec<_> = atoms.iter().map(|&atom| automaton.meaning(atom)).collect();
        let is_needed = automaton.cone(&meanings);
        let variables =
            (0..is_needed.len()).filter(|&var| is_needed[var] || reader == Reader::Person).map(Var).collect();

        let mut words = Words::new(automaton);
        let mut name = |atom| match atom {
            Atom::End => "ended".to_owned(),
            Atom::Success => "succeeded".to_owned(),
            Atom::Deadlock => "is_deadlocked".to_owned(),
            Atom::Of(aspect, id) => {
                words.identifier(&format!("is_{}_{}", aspect.name(), questions.names.label(aspect, id)))
            }
        };
        let atom_names = atoms.iter().map(|&atom| (atom, name(atom))).collect();
        Smv { words, automaton, variables, atoms, atom_names }
    }

    fn domain(&self, var: Var) -> String {
        let variable = &self.automaton.variables[var.0];
        match variable.values {
            [] if self.words.is_boolean(var) => "boolean".to_owned(),
            [] => format!("0..{}", variable.size - 1),
            values => format!("{{{}}}", values.join(", ")),
        }
    }

    fn write_definitions(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\nDEFINE")?;
        for &atom in &self.atoms {
            writeln!(out, "  {} := {};", self.atom_names[&atom], self.words.predicate(&self.automaton.meaning(atom)))?;
        }
        for (transition, step) in self.automaton.transitions.iter().zip(1..) {
            let is_enabled = self.words.predicate(&self.automaton.is_ready(transition).and(transition.guard.clone()));
            let story = printable(&events(transition).collect::<Vec<_>>().join("; "));
            writeln!(out, "  can_{step} := {is_enabled};{}{story}", if story.is_empty() { "" } else { " -- " })?;
        }
        let steps = 1..=self.automaton.transitions.len();
        writeln!(out, "\n-- A state in which no transition is enabled repeats for ever.\nTRANS case")?;
        steps.clone().try_for_each(|step| writeln!(out, "  {STEP} = {step} : can_{step};"))?;
        let enabled: Vec<_> = steps.map(|step| format!("can_{step}")).collect();
        writeln!(out, "  TRUE : !({});\nesac", balanced(&enabled))
    }

    fn write_assignments(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut cases: Vec<Vec<(usize, &Predicate, u32)>> = vec![Vec::new(); self.automaton.variables.len()];
        let (always, is_running) = (TRUE, !self.automaton.meaning(Atom::End));
        cases[self.automaton.deadlock.0].push((0, &is_running, 1));
        for (transition, step) in self.automaton.transitions.iter().zip(1..) {
            cases[self.automaton.threads[transition.thread].at.0].push((step, &always, transition.to));
            transition.assignments.iter().rev().for_each(|it| cases[it.var.0].push((step, &it.when, it.value)));
        }
        writeln!(out, "\nASSIGN")?;
        for &var in &self.variables {
            let name = self.words.name(var);
            writeln!(out, "  init({name}) := {};", self.words.value(var, self.automaton.initial_value(var)))?;
            writeln!(out, "  next({name}) := case")?;
            for &(step, when, value) in &cases[var.0] {
                let when = if *when == TRUE { String::new() } else { format!(" & ({})", self.words.predicate(when)) };
                writeln!(out, "    {STEP} = {step}{when} : {};", self.words.value(var, value))?;
            }
            writeln!(out, "    TRUE : {name};\n  esac;")?;
        }
        Ok(())
    }

    fn formula(&self, formula: &Formula) -> String {
        match formula {
            Formula::Constant(value) => self.words.predicate(&Predicate::constant(*value)),
            Formula::Atom(atom) => self.atom_names[atom].clone(),
            Formula::Not(inner) => format!("(!{})", self.formula(inner)),
            Formula::Binary(connective, left, right) => {
                format!("({} {} {})", self.formula(left), connective.symbol(), self.formula(right))
            }
            Formula::Unary(quantifier, operator, inner) => {
                format!("({}{} {})", Quantifier::symbol(*quantifier), operator.symbol(), self.formula(inner))
            }
            Formula::Until(None, left, right) => format!("({} U {})", self.formula(left), self.formula(right)),
            Formula::Until(quantifier, left, right) => {
                format!("({} [ {} U {} ])", Quantifier::symbol(*quantifier), self.formula(left), self.formula(right))
            }
        }
    }
}

/// A disjunction as a shallow tree, since NuSMV recurses over it.
fn balanced(operands: &[String]) -> String {
    if operands.len() <= 12 {
        return operands.join(" | ");
    }
    let (left, right) = operands.split_at(operands.len() / 2);
    format!("({}) |\n    ({})", balanced(left), balanced(right))
}
