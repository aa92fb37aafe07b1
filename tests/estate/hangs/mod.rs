//! The hangs between processes, against an interpreter that runs every interleaving of small random estates.
//!
//! `PROCESSES=2000 cargo test --test estate interleaving -- --nocapture` tries more of them.

mod generate;
mod interpreter;

use std::collections::BTreeSet;

use crate::common::{Project, audit};

#[test]
fn no_hang_of_any_interleaving_is_missed_and_few_that_are_reported_are_false() {
    let count = std::env::var("PROCESSES").map_or(250, |it| it.parse().unwrap());
    let (project, estates): (_, Vec<_>) = (Project::with(&[]), (0..count).map(generate::estate).collect());
    for (seed, estate) in estates.iter().enumerate() {
        generate::files(estate).iter().for_each(|(name, text)| project.write(&format!("{seed}/{name}"), text));
    }
    let files = audit(project.path(""), &["--select", "missing-callback,mutual-wait"]);
    let (mut hanging, mut reported, mut missed, mut false_ones) = (0, 0, Vec::new(), Vec::new());
    for (seed, estate) in estates.iter().enumerate() {
        let (hangs, folder) = (interpreter::hangs(estate), project.path(&seed.to_string()));
        let mut named = BTreeSet::new();
        for finding in
            files.iter().filter(|it| std::path::Path::new(&it.path).starts_with(&folder)).flat_map(|it| &it.findings)
        {
            let others = finding
                .evidence()
                .filter(|it| it.message.contains("timeout") || it.message.contains("while this waits"));
            let places = [&finding.place].into_iter().chain(others.map(|it| &it.place));
            let waits: BTreeSet<_> = places.filter_map(|it| it.activity.clone()).collect();
            false_ones.extend(hangs.iter().all(|hang| hang.is_disjoint(&waits)).then_some((seed, waits.clone())));
            named.extend(waits);
            reported += 1;
        }
        hanging += usize::from(!hangs.is_empty());
        missed.extend(hangs.into_iter().filter(|hang| hang.is_disjoint(&named)).map(|hang| (seed, hang)));
    }
    for (what, wrong) in [("false", &false_ones), ("missed", &missed)] {
        wrong.iter().for_each(|(seed, waits)| println!("{what}: {waits:?} in {seed}: {:?}", estates[*seed]));
    }
    println!(
        "{hanging} of {count} estates hang; {reported} findings, {} false; {} missed",
        false_ones.len(),
        missed.len()
    );
    assert!(hanging * 4 > count as usize && hanging * 4 < 3 * count as usize);
    assert!(missed.is_empty());
    assert!(false_ones.len() * 20 < reported, "{} of {reported} are false", false_ones.len());
}
