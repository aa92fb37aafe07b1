//! From the files that were given to the estate around them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::parts::{Composite, Estate, Mention};
use super::reader::Reader;
use crate::model::files::{Document, Library, ProjectKind};
use crate::syntax::Span;

/// What an estate is read from.
#[derive(Default)]
pub struct Roots {
    /// Descriptors of projects, and files of Service Bus.
    pub files: Vec<PathBuf>,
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

pub fn survey(Roots { mut files, processes }: Roots, library: &Library) -> Estate {
    let (estate, composites, bus_ports, ports_of, bindings_of, shared_plans, pending) = Default::default();
    let mut reader = Reader { library, estate, composites, bus_ports, ports_of, bindings_of, shared_plans, pending };
    files.sort_by_key(|file| (ProjectKind::of(file).is_none(), file.clone()));
    for file in files {
        _ = if ProjectKind::of(&file).is_some() { reader.composite(&file) } else { reader.bus_port(&file, None) };
        reader.follow_all();
    }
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
        let kind = match source.extension().and_then(|it| it.to_str()) {
            Some("mplan") => "mediator",
            Some("sbpel") => "sbpel",
            _ => "bpel",
        };
        reader.add_component(&name, kind, Some(source), place);
    }
    reader.estate
}
