//! From the files that were given to the estate around them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::messages::{Call, Messages};
use super::parts::{Component, Composite, Estate, Mention};
use super::reader::Reader;
use crate::model::files::formats::is_one_of;
use crate::model::files::{Document, Library, ProjectKind};
use crate::sorting::Arrange;
use crate::syntax::Span;

/// What an estate is read from.
#[derive(Default)]
pub struct Roots {
    /// The given descriptors of projects, and files of Service Bus.
    pub files: Vec<PathBuf>,
    /// The descriptors of the given processes.
    pub projects: Vec<PathBuf>,
    /// The given processes, each with its name and its root's span. One that no descriptor names is its own project.
    pub processes: Vec<(Arc<Document>, String, Span)>,
}

/// The descriptors in these folders, or in the file's checkout if none is given, except those of other branches.
pub fn descriptors_around(file: &Path, folders: &[PathBuf], library: &Library) -> Vec<PathBuf> {
    let home = library.loader.home(file);
    let folders = folders.iter().chain(home.checkout.iter().filter(|_| folders.is_empty()));
    let all = folders.flat_map(|folder| ProjectKind::ALL.map(|kind| library.files_in(folder, kind.file_name())));
    all.flatten().filter(|it| !library.lie_in_rival_branches(&home.process, it)).collect()
}

/// Reads all that the roots lead to.
pub fn survey(roots: Roots, library: &Library) -> Estate {
    let mut reader = Reader::new(library, None);
    read_roots(&mut reader, &roots);
    finish(reader, roots)
}

/// Reads what the given files lead to directly, and what the calls of their processes can come to. `calls_of` is asked
/// once about each process that is needed, and gives the calls of each.
pub fn survey_for_calls<E>(
    roots: Roots,
    library: &Library,
    mut calls_of: impl FnMut(&[PathBuf]) -> Result<Vec<Vec<Call>>, E>,
) -> Result<Estate, E> {
    let mut reader = Reader::new(library, Some(roots.files.iter().cloned().collect()));
    read_roots(&mut reader, &roots);
    let (mut wave, mut messages, mut seen) =
        (first_callers(&reader, &roots), Messages::default(), FxHashSet::default());
    while !wave.is_empty() {
        let source = |it: usize| Some((it, reader.estate.components[it].source.clone()?));
        let (callers, sources): (Vec<_>, Vec<_>) =
            wave.drain(..).filter(|&it| seen.insert(it)).filter_map(source).unzip();
        for (caller, calls) in callers.into_iter().zip(calls_of(&sources)?) {
            wave.extend(messages.follow(&mut reader, caller, calls));
        }
    }
    Ok(finish(reader, roots))
}

/// The given processes, and all of a project that is given or whose fault policies concern a given one.
fn first_callers(reader: &Reader<'_>, roots: &Roots) -> Vec<usize> {
    let (estate, given) = (&reader.estate, FxHashSet::from_iter(roots.processes.iter().map(|(file, ..)| &file.path)));
    let projects = roots.projects.iter().filter_map(|it| *reader.composites.get(it)?);
    let with_policies: FxHashSet<_> =
        projects.filter(|&it| !estate.composites[it].policies.definitions.is_empty()).collect();
    let is_first = |component: &Component| {
        component.source.as_ref().is_some_and(|source| given.contains(source))
            || component
                .composite
                .is_some_and(|it| with_policies.contains(&it) || reader.follows_all_from(&component.place))
    };
    (0..estate.components.len()).filter(|&it| is_first(&estate.components[it])).collect()
}

fn read_roots(reader: &mut Reader<'_>, roots: &Roots) {
    let mut files = Vec::from_iter(roots.files.iter().chain(&roots.projects));
    files.arrange_by_key(|&file| (ProjectKind::of(file).is_none(), file));
    for file in files {
        _ = if ProjectKind::of(file).is_some() { reader.composite(file) } else { reader.bus_port(file, None) };
        reader.follow_all();
    }
}

fn finish(mut reader: Reader<'_>, Roots { processes, .. }: Roots) -> Estate {
    reader.unlink_mirrors();
    reader.join_queues();
    let deployed: FxHashSet<_> = reader.estate.components.iter().filter_map(|it| it.source.clone()).collect();
    for (file, name, span) in processes.into_iter().filter(|(file, ..)| !deployed.contains(&file.path)) {
        let (source, place) = (file.path.clone(), Mention { file, span, owner: Some(reader.estate.composites.len()) });
        let (files, policies, imports) = Default::default();
        reader.estate.composites.push(Composite {
            name: name.clone(),
            kind: None,
            place: place.clone(),
            files,
            policies,
            imports,
        });
        let kind = match () {
            _ if is_one_of(&source, &["mplan"]) => "mediator",
            _ if is_one_of(&source, &["sbpel"]) => "sbpel",
            _ => "bpel",
        };
        reader.add_component(&name, kind, Some(source), place);
    }
    reader.estate
}
