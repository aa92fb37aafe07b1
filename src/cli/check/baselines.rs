//! The baseline files of a run: reading them, and updating one.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::inputs::{Input, Run};
use super::owners::Owners;
use super::review::Update;
use crate::audit::Audit;
use crate::audit::baseline::{Accepted, Baseline, Changes};
use crate::cli::disk;
use crate::cli::status::{Failure, tell};
use crate::report::{counted, json, printable};
use crate::sorting::grouped;
use crate::syntax::InputError;

pub struct Baselines {
    /// The baseline to write, or else the baselines to read.
    files: Vec<Opened>,
}

struct Opened {
    path: PathBuf,
    baseline: Baseline,
    owners: Owners,
}

/// A baseline with its path, and the inputs that it is for.
pub type Stored = (PathBuf, Baseline, Vec<usize>);

impl Baselines {
    pub fn read(run: &Run) -> Result<Vec<Stored>, Failure> {
        if let Some(path) = &run.arguments.write_baseline {
            // Refuse to overwrite a file that is not a baseline, such as a process named by mistake.
            let is_occupied = fs::metadata(path).is_ok_and(|file| file.len() > 0);
            let old = is_occupied.then(|| read(path)).transpose();
            let old = old.map_err(|refusal| Failure::Refused(format!("{refusal}; remove it, or name another file")))?;
            return Ok(vec![(path.clone(), old.unwrap_or_default(), (0..run.inputs.len()).collect())]);
        }
        let inputs = run.inputs.iter().enumerate();
        let users =
            grouped(inputs.filter_map(|(index, it)| Some((run.settings[it.settings].baseline.as_deref()?, index))));
        users.into_iter().map(|(path, inputs)| Ok((path.to_owned(), read(path)?, inputs))).collect()
    }

    pub fn new(stored: Vec<Stored>, run: &Run, audits: &[Result<Audit, InputError>]) -> Self {
        let open = |(path, baseline, inputs): Stored| Opened {
            owners: Owners::new(run, audits, &path, &baseline, &inputs),
            path,
            baseline,
        };
        Baselines { files: stored.into_iter().map(open).collect() }
    }

    pub fn accepted(&self, input: usize) -> Accepted<'_> {
        let found = self.files.iter().find_map(|file| file.baseline.files.get_key_value(file.owners.old_key(input)?));
        found.map(|(key, entries)| Accepted::new(key, entries)).unwrap_or_default()
    }

    /// Replaces the entries of the inputs that have an update, and drops those of files that are gone.
    pub fn write(mut self, run: &Run, mut updates: HashMap<usize, Update>) -> Result<(), Failure> {
        let Opened { path, baseline, owners } = self.files.remove(0);
        let name = path.display().to_string();
        let is_bad = |(index, input): (usize, &Input)| input.is_named && !updates.contains_key(&index);
        if run.inputs.iter().enumerate().any(is_bad) {
            tell(&format!("Left {} as it was, since a path that you gave could not be analysed.", printable(&name)));
            return Ok(());
        }
        let (mut files, mut changes) = (BTreeMap::<_, Vec<_>>::new(), Changes::default());
        let mut untouched = baseline.files;
        for input in 0..run.inputs.len() {
            let old = owners.old_key(input).and_then(|key| untouched.remove(key)).unwrap_or_default();
            let unchanged = || (old.clone(), Changes { kept: old.len(), ..Changes::default() });
            let (entries, more) = updates.remove(&input).unwrap_or_else(unchanged);
            files.entry(owners.key(input).to_owned()).or_default().extend(entries);
            changes += more;
        }
        for (key, entries) in untouched {
            if owners.is_gone(&key) {
                changes.dropped += entries.len();
            } else {
                changes.kept += entries.len();
                files.entry(key).or_default().extend(entries);
            }
        }
        replace(&path, &Baseline::new(files))
            .map_err(|error| Failure::Refused(format!("cannot write {name}: {}", error.kind())))?;
        let Changes { added, kept, dropped } = changes;
        let total = counted(added + kept, "finding");
        tell(&format!("Wrote {total} to {}: {added} added, {kept} kept, {dropped} dropped.", printable(&name)));
        Ok(())
    }
}

fn read(path: &Path) -> Result<Baseline, Failure> {
    let source = disk::read_text(path).map_err(|error| Failure::about(path, &error))?;
    Baseline::parse(source.text()).map_err(|cause| Failure::Refused(format!("{}: {cause}", path.display())))
}

/// Replaces the file atomically, so that a reader never sees a partial baseline.
fn replace(path: &Path, baseline: &Baseline) -> io::Result<()> {
    let path = disk::identity(path);
    let open = |path: &Path| fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(disk::folder_of(&path), open)?;
    let mut text = Vec::new();
    json::write_document(&mut text, baseline)?;
    draft.write_all(&text)?;
    fs::metadata(&path).iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}
