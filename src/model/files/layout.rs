//! How tools lay a project out on disk, and how its files spell a path.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub const COMPOSITE: &str = "composite.xml";
pub const SUITCASE: &str = "bpel.xml";
pub const UNIT: &str = "deploy.xml";
pub const NETBEANS_PROJECT: &str = "nbproject/project.xml";

/// The nearest folder around the file that has a project's descriptor.
pub fn project_folder(file: &Path, has_file: impl Fn(&Path) -> bool) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| [COMPOSITE, SUITCASE, UNIT].iter().any(|name| has_file(&folder.join(name))))
}

/// The folder that JDeveloper shows as the project. From 12c on, that is the parent of `SOA`.
pub fn project_root(descriptor: &Path) -> &Path {
    let folder = folder_of(descriptor);
    if folder.ends_with("SOA") { folder_of(folder) } else { folder }
}

/// Whether a build or a designer fills the folder with copies of the sources. `has_file` says whether a file exists.
pub fn is_build_folder(folder: &Path, has_file: impl Fn(&Path) -> bool) -> bool {
    let has_beside = |files: &[&str]| files.iter().any(|file| has_file(&folder.with_file_name(file)));
    match folder.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
        "SCA-INF" | ".designer" | ".data" | ".adf" => true,
        "deploy" | "classes" | "testsuites" => has_beside(&[COMPOSITE, "SOA/composite.xml"]),
        "output" => has_beside(&["bpel/bpel.xml"]),
        "build" | "dist" => has_beside(&[NETBEANS_PROJECT]),
        "target" => has_beside(&["pom.xml"]),
        _ => false,
    }
}

/// The location with its percent escapes decoded, and with forward slashes.
pub fn as_path(location: &str) -> String {
    percent_encoding::percent_decode_str(location).decode_utf8_lossy().replace('\\', "/")
}

/// The segments of a path, with `.` dropped and each `..` cancelling the segment before it.
pub fn steps(path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." && steps.last().is_some_and(|last| *last != "..") { _ = steps.pop() } else { steps.push(step) }
    }
    steps
}

/// Like `Path::join`, with one allocation.
pub fn joined(folder: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.extend([folder.as_os_str(), name]);
    path
}

pub fn folder_of(file: &Path) -> &Path {
    folders_around(file).next().unwrap_or(file)
}

/// The ancestors of a path without the path itself. `Path::parent` takes ten times as long as a search for a slash.
pub fn folders_around(path: &Path) -> impl Iterator<Item = &Path> {
    let is_plain = |(folder, name): &(&str, &str)| {
        cfg!(unix) && !matches!(*name, "" | ".") && !matches!(folder.as_bytes().last(), None | Some(b'/' | b'.'))
    };
    let (mut path, mut text) = (path, path.to_str());
    std::iter::from_fn(move || {
        text = text.and_then(|text| text.rsplit_once('/')).filter(is_plain).map(|(folder, _)| folder);
        path = text.map(Path::new).or_else(|| path.parent())?;
        Some(path)
    })
}

/// Whether the path ends in these names, in any letter case.
pub fn ends_with(path: &Path, names: &[&str]) -> bool {
    let is_alike = |own: &OsStr, name: &str| own == name || own.to_string_lossy().to_lowercase() == name.to_lowercase();
    let mut own = path.iter().rev();
    names.iter().rev().all(|name| own.next().is_some_and(|own| is_alike(own, name)))
}

/// Like `starts_with` for two canonical paths, but far quicker.
pub fn lies_in(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (path.as_os_str().as_encoded_bytes(), folder.as_os_str().as_encoded_bytes());
    let is_separator = |byte: &u8| std::path::is_separator(char::from(*byte));
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.first().is_none_or(is_separator) || folder.last().is_none_or(is_separator))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn the_folders_around_a_path_are_its_ancestors_however_it_is_written() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let text: String = (0..random.usize(..8)).map(|_| ["/", ".", "a", "é"][random.usize(..4)]).collect();
            let path = Path::new(&text);
            let [ours, expected] = [super::folders_around(path).collect(), Vec::from_iter(path.ancestors().skip(1))]
                .map(|folders| Vec::from_iter(folders.into_iter().map(Path::as_os_str)));
            assert_eq!(ours, expected, "{text}");
        }
    }
}
