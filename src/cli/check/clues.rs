//! A quick test of a process's text: it can call a map only if it holds one of certain words.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::cli::{discovery, disk};
use crate::jobs;
use crate::model::formats::{QUERIES, STYLESHEETS, VALUE_MAPS, is_one_of};

/// One word from the name of a map, and one from that of each map which may include or call it. All are in lower case.
pub struct Clues(Vec<String>);

impl Clues {
    /// None if the file is not a map. `area` is the folder in which other maps may lead to it.
    pub fn of(map: &Path, area: &Path) -> Option<Self> {
        let own = Clues(vec![clue(map)]);
        // A stylesheet can include another, and any map can look up a value map. No map leads to a query.
        match () {
            _ if is_one_of(map, QUERIES) => Some(own),
            _ if is_one_of(map, STYLESHEETS) => Some(own.with_callers(area, STYLESHEETS)),
            _ if is_one_of(map, VALUE_MAPS) => Some(own.with_callers(area, &[STYLESHEETS, QUERIES].concat())),
            _ => None,
        }
    }

    pub fn occur_in(&self, text: &str) -> bool {
        let text = text.to_ascii_lowercase();
        self.0.iter().any(|clue| text.contains(clue))
    }

    /// Adds the clue of each map with one of these extensions that has a clue in its text, until no more are found.
    fn with_callers(self, area: &Path, extensions: &[&str]) -> Self {
        let files =
            discovery::files(&[area.to_owned()], extensions).files.into_iter().filter(|(_, problem)| problem.is_none());
        let mut others: Vec<_> = files.map(|(path, _)| path).collect();
        let (mut all, mut newest) = (IndexSet::<String>::from_iter(self.0.clone()), self);
        while !newest.0.is_empty() {
            let leads_here = |path: &PathBuf| disk::read_text(path).is_ok_and(|it| newest.occur_in(it.text()));
            let mut answers = jobs::map_small(&others, leads_here).into_iter();
            let found = others.extract_if(.., |_| answers.next() == Some(true)).map(|path| clue(&path));
            newest = Clues(found.filter(|clue| all.insert(clue.clone())).collect());
        }
        Clues(all.into_iter().collect())
    }
}

/// The longest word of a file's name, with its dots and in lower case. Every way to write a location keeps it whole.
fn clue(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words = name.split(|it: char| !it.is_ascii_alphanumeric() && !matches!(it, '_' | '.'));
    words.max_by_key(|word| word.len()).unwrap_or_default().to_owned()
}
