//! Finds the processes of a run that would get the same audit, so that people read it once.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::ops::ControlFlow;

use super::baselines::Baselines;
use super::inputs::{Run, Settings};
use super::parallel;
use crate::cli::status::Failure;

/// The indices of the inputs, in order, with each group of identical ones at the place of its first.
pub fn groups(run: &Run, baselines: &Baselines) -> Result<Vec<Vec<usize>>, Failure> {
    let mut groups: Vec<_> = (0..run.inputs.len()).map(|index| vec![index]).collect();
    if !run.arguments.format.is_for_people() || run.arguments.write_baseline.is_some() {
        return Ok(groups);
    }
    let hasher = RandomState::new();
    let settings = |index: usize| &run.settings[run.inputs[index].settings];
    let read = |index: usize| settings(index).auditor.read(&run.inputs[index].path).ok();
    let size = |index: usize| Some(std::fs::metadata(&run.inputs[index].path).ok()?.len());
    let text = |index| Some(hasher.hash_one(read(index)?.source.text()));
    let everything = |index: usize| {
        let (input, Settings { auditor, rules, .. }) = (&run.inputs[index], settings(index));
        let context = (input.settings, baselines.accepted(index));
        let hash = |process: &crate::model::Process| Ok(hasher.hash_one((process.identity(), &context)));
        auditor.with_process(&input.path, &read(index)?, rules, hash).ok()
    };
    // Each comparison costs more than the one before, and sees only what that has left.
    let is_a_file = |&index: &usize| !run.inputs[index].is_piped && run.inputs[index].problem.is_none();
    let same_size = alike(run, &Vec::from_iter((0..run.inputs.len()).filter(is_a_file)), size)?;
    let same_text = alike(run, &same_size.concat(), text)?;
    for mut group in alike(run, &same_text.concat(), everything)? {
        group.sort_unstable();
        group.iter().for_each(|&index| groups[index].clear());
        let first = group[0];
        groups[first] = group;
    }
    groups.retain(|group| !group.is_empty());
    Ok(groups)
}

/// The groups of two or more candidates that have one key.
fn alike<Key: Hash + Eq + Send>(
    run: &Run,
    candidates: &[usize],
    key: impl Fn(usize) -> Option<Key> + Sync,
) -> Result<Vec<Vec<usize>>, Failure> {
    let mut groups: HashMap<Key, Vec<usize>> = HashMap::new();
    if candidates.len() > 1 {
        parallel::in_order(
            candidates,
            run.arguments.jobs,
            |(_, &index)| key(index),
            |(_, &index), key| {
                key.into_iter().for_each(|key| groups.entry(key).or_default().push(index));
                ControlFlow::Continue(())
            },
        )?;
    }
    Ok(groups.into_values().filter(|group| group.len() > 1).collect())
}
