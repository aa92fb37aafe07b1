//! Reads and writes baseline files, and finds the entries of each process wherever the checkout lies.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Arguments;
use super::inputs::{Input, Project};
use crate::audit::baseline::{Baseline, Entry};
use crate::cli::{Failure, discovery, disk, tell};
use crate::report::{counted, json, printable};

#[derive(Default)]
pub struct Baselines {
    /// By input.
    accepted: HashMap<usize, Vec<Entry>>,
    /// The file to write, with the key of each input in it.
    target: Option<(PathBuf, Vec<String>)>,
}

impl Baselines {
    pub fn open(arguments: &Arguments, projects: &[Project], inputs: &[Input]) -> Result<Self, Failure> {
        let mut baselines = Baselines::default();
        if let Some(path) = &arguments.write_baseline {
            // A slip of the hand must not replace a process.
            let is_occupied = fs::metadata(path).is_ok_and(|file| file.len() > 0);
            let old = is_occupied.then(|| read(path)).transpose();
            let old = old.map_err(|refusal| Failure::Refused(format!("{refusal}; remove it, or name another file")))?;
            baselines.accepted =
                old.map(|old| assign(old, path, arguments, inputs.iter().enumerate())).unwrap_or_default();
            baselines.target = Some((path.clone(), inputs.iter().map(|it| locate(it, path, arguments).1).collect()));
            return Ok(baselines);
        }
        let mut users: BTreeMap<&Path, Vec<(usize, &Input)>> = BTreeMap::new();
        for (index, input) in inputs.iter().enumerate() {
            projects[input.project]
                .baseline
                .iter()
                .for_each(|path| users.entry(path).or_default().push((index, input)));
        }
        for (path, inputs) in users {
            baselines.accepted.extend(assign(read(path)?, path, arguments, inputs.into_iter()));
        }
        Ok(baselines)
    }

    pub fn accepted(&self, input: usize) -> &[Entry] {
        self.accepted.get(&input).map_or(&[], Vec::as_slice)
    }

    /// An input that could not be analysed has no entries here, and keeps its old ones.
    pub fn write(&mut self, found: Vec<(usize, Option<Vec<Entry>>)>) -> Result<(), Failure> {
        let Some((path, keys)) = &self.target else { return Ok(()) };
        let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (input, entries) in found {
            files
                .entry(keys[input].clone())
                .or_default()
                .extend(entries.or_else(|| self.accepted.remove(&input)).into_iter().flatten());
        }
        let (count, name) = (files.values().map(Vec::len).sum(), path.display().to_string());
        replace(path, &Baseline::new(files))
            .map_err(|error| Failure::Refused(format!("cannot write {name}: {}", error.kind())))?;
        tell(&format!("Wrote {} to {}.", counted(count, "finding"), printable(&name)));
        Ok(())
    }
}

fn read(path: &Path) -> Result<Baseline, Failure> {
    let source = disk::read_text(path).map_err(|error| Failure::about(path, &error))?;
    Baseline::parse(source.text()).map_err(|cause| Failure::Refused(format!("{}: {cause}", path.display())))
}

/// A reader sees the old file or the new one, never a part.
fn replace(path: &Path, baseline: &Baseline) -> io::Result<()> {
    let path = discovery::identity(path);
    let open = |path: &Path| fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(disk::folder_of(&path), open)?;
    let mut text = Vec::new();
    json::write_document(&mut text, baseline)?;
    draft.write_all(&text)?;
    fs::metadata(&path).iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}

/// The folder that stands for the checkout, and the input's path from there.
fn locate(input: &Input, baseline: &Path, arguments: &Arguments) -> (PathBuf, String) {
    let folder = disk::folder_of(&input.absolute);
    let around = |path: &Path| Some(discovery::identity(path)).filter(|root| folder.starts_with(root));
    let root = discovery::repository_of(folder)
        .or_else(|| around(disk::folder_of(baseline)).max(around(Path::new("."))))
        .or_else(|| arguments.paths.iter().find_map(|path| around(path)))
        .unwrap_or_else(|| folder.to_owned());
    let within = input.absolute.strip_prefix(&root).unwrap_or(&input.absolute);
    let key = within.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    (root, key)
}

/// Gives each input the entries under its own path. Those of a file that is gone go to one of the same name that has
/// none, since it has been moved.
fn assign<'a>(
    mut baseline: Baseline,
    path: &Path,
    arguments: &Arguments,
    inputs: impl Iterator<Item = (usize, &'a Input)>,
) -> HashMap<usize, Vec<Entry>> {
    let (mut accepted, mut strangers) = (HashMap::new(), Vec::new());
    for (index, input) in inputs {
        let (root, key) = locate(input, path, arguments);
        match baseline.files.remove(&key) {
            Some(entries) => drop(accepted.insert(index, entries)),
            None => strangers.push((index, root, &input.absolute)),
        }
    }
    for (key, entries) in baseline.files {
        let shared = |file: &Path| file.iter().rev().zip(key.rsplit('/')).take_while(|(part, old)| part == old).count();
        let heirs = strangers.iter().filter(|(index, root, file)| {
            shared(file) > 0 && !accepted.contains_key(index) && !root.join(&key).exists()
        });
        if let Some((index, ..)) = heirs.rev().max_by_key(|(_, _, file)| shared(file)) {
            accepted.insert(*index, entries);
        }
    }
    accepted
}
