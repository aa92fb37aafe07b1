//! Reads what NuSMV prints about an exported automaton.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Bound};
use super::check::{Answer, Limit};
use super::run::Run;
use super::verify::{Questions, Verdict, Verdicts};

/// The input that picks a transition: its index plus one, or 0 where none is enabled.
pub const STEP: &str = "step";
/// NuSMV reorders and rewrites formulas, so each is tagged with this prefix and its index. No other name has a `#`.
pub const TAG: &str = "formula#";
/// Extra formulas, each with its tag, which state that no run takes a transition with one of these bounds.
pub const SIDE_QUESTIONS: [(&str, &[Bound]); 2] =
    [("bound", &[Bound::Reached, Bound::Exceeded]), ("unknown", &[Bound::Unknown])];

pub fn verdicts(output: &str, questions: &Questions<'_>, automaton: &Automaton<'_>) -> Result<Verdicts, String> {
    let mut reports: FxHashMap<&str, (bool, Run)> = FxHashMap::default();
    for report in output.split("-- specification").skip(1) {
        let (heading, trace) = report.split_once('\n').unwrap_or((report, ""));
        if let Some((_, tagged)) = heading.split_once(TAG) {
            let index = tagged.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
            reports.insert(index, (heading.trim_end().ends_with("is true"), run(trace)));
        }
    }
    let [rests_on_bound, meets_unknown] = SIDE_QUESTIONS.map(|(index, kinds)| {
        let was_asked = automaton.transitions.iter().any(|transition| kinds.contains(&transition.bound));
        was_asked && reports.get(index).is_none_or(|&(holds, _)| !holds)
    });
    let mut results = Vec::new();
    for (index, query) in questions.queries.iter().enumerate() {
        let report = reports.remove(index.to_string().as_str());
        let (holds, counterexample) = report.ok_or_else(|| format!("gave no verdict on `{}`", query.text))?;
        let answer = match meets_unknown {
            true => Answer::unknown(Limit::NotUnderstood),
            false => Answer { holds: Ok(holds), rests_on_bound, counterexample },
        };
        let trace = questions.tell(automaton, &answer).ok_or("gave a trace that is no run of the process")?;
        results.push(Verdict::new(query, &answer, trace));
    }
    let count = output.lines().find_map(|line| line.strip_prefix("reachable states: ")?.split(' ').next());
    let states = count.and_then(|count| count.parse::<f64>().ok()).map(|count| count as u64);
    Ok(Verdicts { states, bound: questions.bound, results, ..Verdicts::default() })
}

/// Parses a NuSMV trace, which lists the inputs before each state but the first, and only the values that change.
fn run(trace: &str) -> Run {
    let (mut run, mut step, mut states, mut starts_loop) = (Run::default(), None, 0, false);
    for line in trace.lines().map(str::trim) {
        match line.split_once(" = ") {
            Some((STEP, value)) => step = value.parse::<usize>().ok().and_then(|step| step.checked_sub(1)),
            _ if line.starts_with("-- Loop starts here") => starts_loop = true,
            _ if line.starts_with("-> State:") => {
                run.steps.extend((states > 0).then_some(step));
                states += 1;
                if std::mem::take(&mut starts_loop) {
                    run.repeats_from.get_or_insert(run.steps.len());
                }
            }
            _ => {}
        }
    }
    run
}
