//! Matches each input to its entries in a baseline, even after the checkout or the file has been moved or renamed.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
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
    holdings: HashMap<PathBuf, Vec<&'b str>>,
}

impl Owners {
    pub fn new(
        run: &Run,
        audits: &[Result<Audit, InputError>],
        path: &Path,
        baseline: &Baseline,
        inputs: &[usize],
    ) -> Self {
        let homes = [disk::folder_of(path), Path::new(".")].map(disk::identity);
        let mut roots = Roots { baseline, holdings: HashMap::new() };
        let keys: HashMap<_, _> = inputs.iter().map(|&it| (it, roots.key(&run.inputs[it], &homes, run))).collect();
        let mut old_keys = keys.clone();
        old_keys.retain(|_, key| baseline.files.contains_key(key));

        let mut owners = Owners { keys, old_keys, gone: roots.missing(), knows_its_root: roots.has_its_root(&homes) };
        // The file that standard input stands for need not exist.
        owners.old_keys.values().for_each(|key| _ = owners.gone.remove(key));
        let strangers: Vec<_> = inputs.iter().copied().filter(|it| !owners.old_keys.contains_key(it)).collect();
        if !owners.gone.is_empty() {
            owners.hand_over(
                [owners.lookalikes(run, audits, baseline, &strangers), owners.namesakes(run, &strangers)].concat(),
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
    fn namesakes(&self, run: &Run, strangers: &[usize]) -> Vec<Heir> {
        let pairs = self.gone.iter().flat_map(|key| strangers.iter().map(move |&input| (key, input)));
        // All descriptors of a kind share a file name, so two of their parent folders must match too.
        let is_alike = |heir: &Heir| heir.shared_steps > 2 * usize::from(run.inputs[heir.input].is_descriptor());
        pairs.map(|(key, input)| Heir::new(run, input, key, 0)).filter(is_alike).collect()
    }

    /// Pairs each missing file with the unmatched inputs that have most of its findings.
    fn lookalikes(
        &self,
        run: &Run,
        audits: &[Result<Audit, InputError>],
        baseline: &Baseline,
        strangers: &[usize],
    ) -> Vec<Heir> {
        let gone: Vec<_> = self.gone.iter().map(|key| (key, Accepted::new(key, &baseline.files[key]))).collect();
        let mut heirs = Vec::new();
        for (index, audit) in strangers.iter().filter_map(|&index| Some((index, audits[index].as_ref().ok()?))) {
            let was_checked = |id: &str| audit.has_checked(id, &run.settings[run.inputs[index].settings].rules);
            let likenesses = gone.iter().filter_map(|(key, old)| Some((key, old.likeness(audit, was_checked)?)));
            heirs.extend(likenesses.map(|(key, found)| Heir::new(run, index, key, found)));
        }
        heirs
    }

    /// Gives each missing file's entries to its best match only, so that the findings of a further copy count as new.
    fn hand_over(&mut self, mut heirs: Vec<Heir>) {
        heirs.arrange_by_key(|heir| Reverse((heir.shared_steps, heir.shared_findings)));
        for Heir { input, key, .. } in heirs {
            if !self.old_keys.contains_key(&input) && self.gone.remove(&key) {
                self.old_keys.insert(input, key);
            }
        }
    }
}

/// An input that may be a moved or renamed version of the missing file `key`.
#[derive(Clone)]
struct Heir {
    input: usize,
    key: String,
    /// The number of trailing path components that the input and `key` share.
    shared_steps: usize,
    shared_findings: usize,
}

impl Heir {
    fn new(run: &Run, input: usize, key: &str, shared_findings: usize) -> Self {
        let steps = run.inputs[input].absolute.iter().rev().zip(key.rsplit('/'));
        Heir {
            input,
            key: key.to_owned(),
            shared_steps: steps.take_while(|(new, old)| new == old).count(),
            shared_findings,
        }
    }
}

impl Roots<'_> {
    /// The input's path relative to its Git checkout. Outside one, the root is the enclosing folder of `homes` with
    /// the most baseline files (the nearest on a tie), or else the folder named on the command line.
    fn key(&mut self, input: &Input, homes: &[PathBuf; 2], run: &Run) -> String {
        let folder = disk::folder_of(&input.absolute);
        let candidates = disk::repository_of(folder).map(|root| vec![root]).unwrap_or_else(|| {
            let mut around: Vec<_> = homes.iter().filter(|home| folder.starts_with(home)).cloned().collect();
            around.arrange_by(|one, other| other.cmp(one));
            let named = || run.arguments.paths.iter().map(|it| disk::identity(it)).find(|it| folder.starts_with(it));
            if around.is_empty() { vec![named().unwrap_or_else(|| folder.to_owned())] } else { around }
        });
        let root = candidates.iter().rev().max_by_key(|root| self.holding(root).len()).expect("there is one at least");
        let within = input.absolute.strip_prefix(root).unwrap_or(&input.absolute);
        within.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    fn holding(&mut self, root: &Path) -> &[&str] {
        let keys = self.baseline.files.keys().map(String::as_str);
        self.holdings.entry(root.to_owned()).or_insert_with(|| keys.filter(|key| root.join(key).exists()).collect())
    }

    fn missing(&self) -> BTreeSet<String> {
        let held: BTreeSet<_> = self.holdings.values().flatten().collect();
        self.baseline.files.keys().filter(|key| !held.contains(&key.as_str())).cloned().collect()
    }

    fn has_its_root(&self, homes: &[PathBuf; 2]) -> bool {
        self.holdings.iter().any(|(root, held)| !held.is_empty() || homes.iter().any(|home| home.starts_with(root)))
    }
}
