//! Lets the copies of a process share one run of the rules, as where a repository holds several branches.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::finding::Place;
use super::outcome::Verdicts;
use crate::model::{Document, Process, directives};

/// The verdicts of one rule set, by the identity of the process.
#[derive(Default)]
pub struct Reuse(Mutex<FxHashMap<u64, Arc<Original>>>);

struct Original {
    verdicts: Verdicts,
    /// The paths of [`Process::documents`].
    documents: Vec<PathBuf>,
}

impl Reuse {
    pub(super) fn keep(&self, identity: u64, process: &Process, verdicts: &Verdicts) {
        let documents = process.documents().map(|file| file.path.clone()).collect();
        let original = Arc::new(Original { verdicts: verdicts.clone(), documents });
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(identity, original);
    }

    /// The verdicts of an identical process, with their places moved to the files that this one uses.
    pub(super) fn find(&self, identity: u64, process: &Process) -> Option<Verdicts> {
        let original = self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&identity)?.clone();
        let own: FxHashMap<_, _> =
            original.documents.iter().map(|it| it.as_os_str()).zip(process.documents()).collect();
        let mut without_trees = FxHashMap::<_, Arc<Document>>::default();
        let mut relocate = |place: &mut Place| {
            if let Some(file) = place.file.as_ref().map(|file| own[file.path.as_os_str()]) {
                place.file =
                    Some(without_trees.entry(&file.path).or_insert_with(|| file.without_tree(directives)).clone());
            }
        };
        let mut verdicts = original.verdicts.clone();
        verdicts.findings.iter_mut().for_each(|finding| finding.each_place(&mut relocate));
        verdicts.summary.iter_mut().flat_map(|summary| summary.places_mut()).for_each(relocate);
        Some(verdicts)
    }
}
