//! From the location of a map to its file, or to what may have been meant.

use std::path::{Path, PathBuf};

use super::call::Unfound;
use super::reading::MapSort;
use crate::model::files::formats::{QUERIES, STYLESHEETS, VALUE_MAPS, is_one_of};
use crate::model::files::{Address, EntryKind, Expected, Home, Locator, ProjectKind, as_path, folder_of};
use crate::syntax::nearest;

pub struct Search<'s> {
    pub locator: Locator<'s>,
    pub home: &'s Home,
}

impl Search<'_> {
    /// Finds the file of a map. `caller` is the file in which the location is written.
    pub fn find(&self, caller: &Path, location: &str, sort: MapSort) -> Result<PathBuf, Unfound> {
        // The path of a value map starts at its composite, wherever the look-up stands.
        let composite = self.locator.project.as_ref().filter(|_| sort == MapSort::ValueMap);
        let base = composite.map_or(caller.to_owned(), |folder| folder.join(ProjectKind::Composite.file_name()));
        let unresolved = match self.locator.locate(&base, location) {
            Ok(located) => return Ok(located.file().clone()),
            Err(unresolved) => unresolved,
        };
        if let Some(located) = (base != caller).then(|| self.locator.locate(caller, location).ok()).flatten() {
            return Ok(located.file().clone());
        }
        let lacks_base = self.home.is_assumed || (sort == MapSort::ValueMap && self.locator.project.is_none());
        let expected_at = if lacks_base && unresolved.expected_at == Expected::Local {
            Expected::Elsewhere
        } else {
            unresolved.expected_at
        };
        Err(Unfound { expected_at: Some(expected_at), cause: unresolved.cause, similar: self.similar(&base, location) })
    }

    /// Suggests a location: a similarly named file in the same folder, or else one of that name elsewhere in the
    /// project.
    fn similar(&self, base: &Path, location: &str) -> Option<String> {
        let (Address::Local(_), path) = (Address::of(location), as_path(location)) else { return None };
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let library = self.locator.library;
        let entries = library.loader.entries(&folder_of(base).join(folder.trim_start_matches('/')));
        let names = || entries.iter().filter(|it| it.kind != EntryKind::Folder).filter_map(|it| it.name.to_str());
        let in_other_format = || names().find(|it| stem(it) == stem(name) && is_map(it));
        if let Some(near) = in_other_format().or_else(|| nearest(name, names())) {
            return Some(format!("{folder}{near}"));
        }
        let project = self.locator.project.as_ref()?;
        let namesake = library.files_in(project, name).into_iter().next()?;
        let upward = folder_of(base).strip_prefix(project).ok()?.iter().map(|_| "../").collect::<String>();
        Some(upward + &as_path(&namesake.strip_prefix(project).ok()?.to_string_lossy()))
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn is_map(name: &str) -> bool {
    [STYLESHEETS, QUERIES, VALUE_MAPS].iter().any(|extensions| is_one_of(name.as_ref(), extensions))
}
