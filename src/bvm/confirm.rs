//! Tests findings against the automaton, each under its own assumptions.

use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use super::build::{Observed, Semantics, build};
use super::check::{Ctl, Search, check};
use super::formula::Names;
use super::monitors::watch;
use super::predicate::Predicate;
use super::run::Narrator;
use crate::audit::{Claim, Confirmation, Finding, Outcome, Severity};
use crate::bpel::Process;

/// Gives each error and warning its confirmation.
pub fn confirm(process: &Process, findings: &mut [Finding], bound: u32, search: Search<'_>) {
    let (names, mut automata) = (Names::new(process), FxHashMap::default());
    for finding in findings.iter_mut().filter(|finding| finding.severity > Severity::Note) {
        let claim = finding.rule.claim.filter(|_| !names.is_in_subprocess(finding.place.span.start));
        let confirmation = claim.map_or(Confirmation::plain(Outcome::NotApplicable), |claim| {
            let semantics = assumptions(claim, bound);
            match automata.entry(semantics).or_insert_with(|| build(process, semantics, &Observed::default())) {
                Some(automaton) => test(automaton.clone(), process, finding, claim, search),
                None => Confirmation::plain(Outcome::Unknown),
            }
        });
        finding.confirmation = Some(confirmation);
    }
}

/// The rules go on past other defects, and a claim that something never happens must hold under weak causes too.
fn assumptions(claim: Claim, bound: u32) -> Semantics {
    Semantics {
        bound,
        allows_weak: claim.is_never(),
        survives_unset_reads: true,
        survives_unset_links: !claim.is_never(),
        lets_events_cease: true,
    }
}

fn test<'p>(
    mut automaton: Automaton<'p>,
    process: &'p Process,
    finding: &Finding,
    claim: Claim,
    search: Search<'_>,
) -> Confirmation {
    let sightings = watch(&mut automaton, process, finding, claim);
    let never = Ctl::never(Predicate::any(sightings.iter().map(|sighting| sighting.state.clone())));
    let answer = check(&automaton, &[never], search).0.remove(0);
    let Ok(never_happens) = answer.holds else { return Confirmation::plain(Outcome::Unknown) };

    let mut narrator =
        Narrator::after(&answer.counterexample, &automaton, &process.source).expect("its steps are enabled");
    if let Some(sighting) = sightings.iter().find(|sighting| narrator.holds(&sighting.state)) {
        sighting.closing.iter().for_each(|event| narrator.tell(event));
    }
    let outcome = if never_happens == claim.is_never() { Outcome::Confirmed } else { Outcome::Refuted };
    Confirmation { outcome, rests_on_bound: answer.rests_on_bound, trace: narrator.trace }
}
