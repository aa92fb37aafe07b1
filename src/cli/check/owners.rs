//! Matches each input to its entries in a baseline, even after the checkout or the file has been moved or renamed.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::inputs::{Input, Run};
use crate::audit::Audit;
use crate::audit::baseline::{Accepted, Baseline};
use crate::cli::disk;
use crate::sorting::Arrange;
use crate::syntax::InputError;

pub struct Owners {
    /// By input: its path relative to the root. `old_keys` has the path under which the baseline stores its entries.
    keys: HashMap<usize, String>,
    old_keys: HashMap<usize, String>,
    /// The paths in the baseline at which no file exists.
    gone: BTreeSet<String>,
    /// Whether the baseline's root was found. If not, the paths in `gone` may belong to another checkout.
    knows_its_root: bool,
}

/// The candidate roots of the baseline's relative paths, each with the paths that exist under it.
struct Roots<'b> {
    baseline: &'b Baseline,
    existing: HashMap<PathBuf, Vec<&'b str>>,
}

impl Owners {
    pub fn new(
        run: &Run,
        audits: &[Result<Audit, InputError>],
        path: &Path,
        baseline: &Baseline,
        inputs: &[usize],
    ) -> Self {
        let near_folders = [disk::folder_of(path), Path::new(".")].map(disk::identity);
        let mut roots = Roots { baseline, existing: HashMap::new() };
        let keys: HashMap<_, _> =
            inputs.iter().map(|&it| (it, roots.key(&run.inputs[it], &near_folders, run))).collect();
        let mut old_keys = keys.clone();
        old_keys.retain(|_, key| baseline.files.contains_key(key));

        let mut owners =
            Owners { keys, old_keys, gone: roots.missing(), knows_its_root: roots.has_its_root(&near_folders) };
        // The file that standard input stands for need not exist.
        owners.old_keys.values().for_each(|key| _ = owners.gone.remove(key));
        let unmatched: Vec<_> = inputs.iter().copied().filter(|it| !owners.old_keys.contains_key(it)).collect();
        if !owners.gone.is_empty() {
            owners.match_renames(
                [owners.lookalikes(run, audits, baseline, &unmatched), owners.namesakes(run, &unmatched)].concat(),
            );
        }
        owners
    }

    pub fn key(&self, input: usize) -> &str {
        &self.keys[&input]
    }

    pub fn old_key(&self, input: usize) -> Option<&str> {
        self.old_keys.get(&input).map(String::as_str)
    }

    pub fn is_gone(&self, key: &str) -> bool {
        self.knows_its_root && self.gone.contains(key)
    }

    /// Pairs each missing file with the unmatched inputs that have the same file name.
    fn namesakes(&self, run: &Run, unmatched: &[usize]) -> Vec<Successor> {
        let pairs = self.gone.iter().flat_map(|key| unmatched.iter().map(move |&input| (key, input)));
        // All descriptors of a kind share a file name, so two of their parent folders must match too.
        let is_alike = |successor: &Successor| {
            successor.shared_steps > 2 * usize::from(run.inputs[successor.input].is_descriptor())
        };
        pairs.map(|(key, input)| Successor::new(run, input, key, 0)).filter(is_alike).collect()
    }

    /// Pairs each missing file with the unmatched inputs that have most of its findings.
    fn lookalikes(
        &self,
        run: &Run,
        audits: &[Result<Audit, InputError>],
        baseline: &Baseline,
        unmatched: &[usize],
    ) -> Vec<Successor> {
        let gone: Vec<_> = self.gone.iter().map(|key| (key, Accepted::new(key, &baseline.files[key]))).collect();
        let mut successors = Vec::new();
        for (index, audit) in unmatched.iter().filter_map(|&index| Some((index, audits[index].as_ref().ok()?))) {
            let was_checked = |id: &str| audit.has_checked(id, &run.settings[run.inputs[index].settings].rules);
            let likenesses = gone.iter().filter_map(|(key, old)| Some((key, old.likeness(audit, was_checked)?)));
            successors.extend(likenesses.map(|(key, found)| Successor::new(run, index, key, found)));
        }
        successors
    }

    /// Gives each missing file's entries to its best match only, so that the findings of a further copy count as new.
    fn match_renames(&mut self, mut successors: Vec<Successor>) {
        successors.arrange_by_key(|successor| Reverse((successor.shared_steps, successor.shared_findings)));
        for Successor { input, key, .. } in successors {
            if !self.old_keys.contains_key(&input) && self.gone.remove(&key) {
                self.old_keys.insert(input, key);
            }
        }
    }
}

/// An input that may be a moved or renamed version of the missing file `key`.
#[derive(Clone)]
struct Successor {
    input: usize,
    key: String,
    /// The number of trailing path components that the input and `key` share.
    shared_steps: usize,
    shared_findings: usize,
}

impl Successor {
    fn new(run: &Run, input: usize, key: &str, shared_findings: usize) -> Self {
        let steps = run.inputs[input].absolute.iter().rev().zip(key.rsplit('/'));
        Successor {
            input,
            key: key.to_owned(),
            shared_steps: steps.take_while(|(new, old)| new == old).count(),
            shared_findings,
        }
    }
}

impl Roots<'_> {
    /// The input's path relative to its Git checkout. Outside one, the root is the enclosing folder of `near_folders` with
    /// the most baseline files (the nearest on a tie), or else the folder named on the command line.
    fn key(&mut self, input: &Input, near_folders: &[PathBuf; 2], run: &Run) -> String {
        let folder = disk::folder_of(&input.absolute);
        let candidates = disk::repository_of(folder).map(|root| vec![root]).unwrap_or_else(|| {
            let mut around: Vec<_> = near_folders.iter().filter(|near| folder.starts_with(near)).cloned().collect();
            around.arrange_by(|one, other| other.cmp(one));
            let named = || run.arguments.paths.iter().map(|it| disk::identity(it)).find(|it| folder.starts_with(it));
            if around.is_empty() { vec![named().unwrap_or_else(|| folder.to_owned())] } else { around }
        });
        let root =
            candidates.iter().rev().max_by_key(|root| self.existing_under(root).len()).expect("there is one at least");
        let within = input.absolute.strip_prefix(root).unwrap_or(&input.absolute);
        within.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    fn existing_under(&mut self, root: &Path) -> &[&str] {
        let keys = self.baseline.files.keys().map(String::as_str);
        self.existing.entry(root.to_owned()).or_insert_with(|| keys.filter(|key| root.join(key).exists()).collect())
    }

    fn missing(&self) -> BTreeSet<String> {
        let existing: HashSet<_> = self.existing.values().flatten().collect();
        self.baseline.files.keys().filter(|key| !existing.contains(&key.as_str())).cloned().collect()
    }

    fn has_its_root(&self, near_folders: &[PathBuf; 2]) -> bool {
        self.existing
            .iter()
            .any(|(root, existing)| !existing.is_empty() || near_folders.iter().any(|near| near.starts_with(root)))
    }
}
