//! Tests findings against the automaton, each under its own assumptions.

use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use super::build::{Guessing, Observed, Semantics, build};
use super::check::{Answer, Ctl, Search, check};
use super::monitors::{Watch, watch};
use super::narrowing::narrowed;
use super::predicate::Predicate;
use super::run::{Narrator, Run};
use super::scheduling::switch_only_when_blocked;
use crate::audit::{Claim, Confirmation, Finding, Outcome, Severity, Trace};
use crate::model::Process;

const MAX_QUICK_STATES: usize = 10_000;

/// Gives each error and warning its confirmation.
pub fn confirm(process: &Process, findings: &mut [Finding], bound: u32, search: Search<'_>) {
    let mut automata = FxHashMap::default();
    for finding in findings.iter_mut().filter(|finding| finding.severity > Severity::Note) {
        let confirmation = finding.rule.claim.map_or(Confirmation::plain(Outcome::NotApplicable), |claim| {
            let semantics = assumptions(claim, bound);
            match automata.entry(semantics).or_insert_with(|| build(process, semantics, &Observed::default())) {
                Some(automaton) => test(automaton.clone(), process, finding, claim, search),
                None => Confirmation::plain(Outcome::Unknown),
            }
        });
        finding.confirmation = Some(confirmation);
    }
}

/// The semantics under which to test a claim. Like the rules, it continues past other defects, and a claim that
/// something never happens must also hold under weak assumptions.
fn assumptions(claim: Claim, bound: u32) -> Semantics {
    Semantics {
        bound,
        allows_weak: claim.is_never(),
        survives_unset_reads: true,
        survives_unset_links: !claim.is_never(),
        lets_events_cease: true,
        guessing: Guessing::Freely,
    }
}

fn test<'p>(
    mut automaton: Automaton<'p>,
    process: &'p Process,
    finding: &Finding,
    claim: Claim,
    search: Search<'_>,
) -> Confirmation {
    let watch = watch(&mut automaton, process, finding, claim);
    if claim.is_never() && watch.hits.is_empty() {
        // No transition is the event, so no state need be searched.
        return Confirmation::plain(Outcome::Confirmed);
    }
    // On such an engine, a switch of threads anywhere but at a blocking step needs a weak assumption.
    if process.assumptions.switches_when_blocked && automaton.threads.len() > 1 && !claim.is_never() {
        let pauses = watch.sightings.iter().flat_map(|sighting| sighting.pauses.iter().copied());
        switch_only_when_blocked(&mut automaton, process, pauses.collect());
    }
    let answer = quick_witness(&automaton, &watch, search).unwrap_or_else(|| {
        let never = Ctl::never(Predicate::any(watch.sightings.iter().map(|sighting| sighting.state.clone())));
        check(&automaton, &[never], search).0.remove(0)
    });
    let (Ok(never_happens), rests_on_bound) = (answer.holds, answer.rests_on_bound) else {
        return Confirmation::plain(Outcome::Unknown);
    };
    let outcome = if never_happens == claim.is_never() { Outcome::Confirmed } else { Outcome::Refuted };
    // The defect may need more instances than the search had.
    if outcome == Outcome::Refuted && rests_on_bound {
        return Confirmation { rests_on_bound, ..Confirmation::plain(Outcome::Unknown) };
    }
    let trace =
        story(answer.counterexample, &watch, &automaton, process).expect("the checker takes only enabled steps");
    Confirmation { outcome, rests_on_bound, trace }
}

/// A run to the first sighting, in which only the threads that it needs move. None if no such run is found.
fn quick_witness(automaton: &Automaton<'_>, watch: &Watch<'_>, search: Search<'_>) -> Option<Answer> {
    let sighting = watch.sightings.first()?;
    let narrowed = narrowed(automaton, &Vec::from_iter(sighting.pauses.iter().map(|&(thread, _)| thread)))?;
    let search = Search { reduces: false, max_states: search.max_states.min(MAX_QUICK_STATES), ..search };
    let answer = check(&narrowed, &[Ctl::never(sighting.state.clone())], search).0.remove(0);
    (answer.holds == Ok(false) && !answer.rests_on_bound).then_some(answer)
}

/// The trace of the run, cut off at the monitored event, which is its last entry.
fn story(mut run: Run, watch: &Watch<'_>, automaton: &Automaton<'_>, process: &Process) -> Option<Trace> {
    let hits_of = |step: Option<usize>| watch.hits.iter().filter(move |hit| Some(hit.transition) == step);
    let last = run.steps.pop_if(|step| hits_of(*step).next().is_some()).flatten();
    let mut narrator = Narrator::after(&run, automaton, &process.source)?;
    if let Some(hit) = hits_of(last).find(|hit| narrator.holds(&hit.when)) {
        let transition = &automaton.transitions[hit.transition];
        narrator.follow_in_part(transition, hit.events_before)?;
        hit.event.iter().for_each(|event| narrator.tell(transition.thread, event));
    } else if let Some(sighting) = watch.sightings.iter().find(|sighting| narrator.holds(&sighting.state)) {
        sighting.closing.iter().for_each(|(thread, event)| narrator.tell(*thread, event));
    }
    Some(narrator.trace)
}
