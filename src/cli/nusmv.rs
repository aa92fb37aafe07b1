//! Runs the user's NuSMV.

use std::io::{self, BufWriter, Write};
use std::process::{Command, Output, Stdio};

use crate::bvm::automaton::Automaton;
use crate::bvm::{Questions, Verdicts, nusmv};
use crate::report::automaton::smv::{self, Reader};

const PROGRAMS: [&str; 2] = ["NuSMV", "nuXmv"];

/// Each formula's observer variables multiply the work for the others, so a larger process gets one run per formula.
const MAX_ACTIVITIES_FOR_ONE_RUN: usize = 150;

pub fn verify(questions: &mut Questions<'_>, activities: usize) -> Result<Verdicts, String> {
    if activities <= MAX_ACTIVITIES_FOR_ONE_RUN {
        return run(questions);
    }
    let mut all = Verdicts { states: Some(0), bound: questions.bound, ..Verdicts::default() };
    let mut asked = Vec::new();
    for query in std::mem::take(&mut questions.queries) {
        questions.queries = vec![query];
        let Verdicts { states, results, .. } = run(questions)?;
        asked.append(&mut questions.queries);
        all.states = all.states.zip(states).map(|(earlier, more)| earlier.saturating_add(more));
        all.results.extend(results);
    }
    questions.queries = asked;
    Ok(all)
}

fn run(questions: &Questions<'_>) -> Result<Verdicts, String> {
    let Some(automaton) = questions.automaton(false) else { return Ok(questions.too_large()) };
    let model = saved(questions, &automaton).map_err(|error| format!("cannot save the model for NuSMV: {error}"))?;
    for program in PROGRAMS {
        // One input drives every variable, so -mono is many times faster. With -r it counts the states.
        match Command::new(program).args(["-mono", "-r"]).arg(model.path()).stdin(Stdio::null()).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(format!("cannot run {program}: {error}")),
            Ok(output) => {
                return read(&output, questions, &automaton).map_err(|problem| format!("{program} {problem}"));
            }
        }
    }
    Err("neither NuSMV nor nuXmv is on the PATH; download one from https://nusmv.fbk.eu or https://nuxmv.fbk.eu and \
         add its bin folder to the PATH, or leave out --checker to check CTL without them"
        .to_owned())
}

fn saved(questions: &Questions<'_>, automaton: &Automaton<'_>) -> io::Result<tempfile::NamedTempFile> {
    let file = tempfile::NamedTempFile::with_suffix(".smv")?;
    let mut out = BufWriter::new(file.as_file());
    smv::write(&mut out, questions, automaton, Reader::Checker)?;
    out.flush()?;
    drop(out);
    Ok(file)
}

fn read(output: &Output, questions: &Questions<'_>, automaton: &Automaton<'_>) -> Result<Verdicts, String> {
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let words: Vec<_> = complaint.split_whitespace().take(60).collect();
        return Err(format!("failed ({}): {}", output.status, words.join(" ")));
    }
    nusmv::verdicts(&String::from_utf8_lossy(&output.stdout), questions, automaton)
}
