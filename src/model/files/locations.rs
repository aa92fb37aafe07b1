//! From a location to the file that it stands for, in the checkout.

use std::ffi::{OsStr, OsString};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use super::addresses::{Address, without_servers};
use super::deployable::Deployable;
use super::layout::{as_path, ends_with, folder_of, folders_around, lies_in, steps};
use super::library::Library;
use super::loader::Home;
use super::located::{Expected, Located, Unresolved};
use super::project::{Project, offered_wsdl};

/// A service's WSDL may be given by the address of another service, and so on in a circle.
const MAX_FORWARDS: usize = 8;

pub struct Locator<'l> {
    pub library: &'l Library,
    /// The folders that may be searched.
    area: Vec<PathBuf>,
    /// The folder of the process's project.
    pub project: Option<PathBuf>,
}

type Lookup = Result<Located, Unresolved>;

impl<'l> Locator<'l> {
    pub fn new(library: &'l Library, home: &Home, project: Option<&Project>, is_oracle: bool) -> Self {
        let folder = project.map(|project| project.folder().to_owned());
        let outside = folder.iter().filter(|folder| !home.given.iter().any(|given| folder.starts_with(given)));
        let given = || home.given.iter().chain(outside).cloned().collect();
        let area = home.checkout.clone().map_or_else(given, |root| vec![root]);
        Locator { library, area, project: folder.filter(|_| is_oracle) }
    }

    pub fn locate(&self, importer: &Path, location: &str) -> Lookup {
        // The key has all that the outcome depends on. No path or location holds a NUL.
        let parts = [folder_of(importer), location.as_ref(), self.project_around(importer).unwrap_or("".as_ref())];
        let parts = parts.into_iter().chain(self.area.iter().map(PathBuf::as_path)).map(Path::as_os_str);
        let mut key = OsString::with_capacity(parts.clone().map(|part| part.len() + 1).sum());
        key.extend(parts.flat_map(|part| [part, OsStr::new("\0")]));
        self.library.located.get_or_read(key, || (self.follow(importer, location, MAX_FORWARDS), 0))
    }

    fn project_around(&self, file: &Path) -> Option<&Path> {
        self.project.as_deref().filter(|project| lies_in(file, project))
    }

    fn follow(&self, importer: &Path, location: &str, forwards: usize) -> Lookup {
        let address = Address::of(location);
        let outcome = match (self.library.loader.mapped(location), address) {
            (Some(Ok(file)), _) => return Ok(Located::exactly(file, false)),
            (_, Address::BuiltIn) => Err(Unresolved::new(Expected::Engine, "the server has it")),
            (Some(Err(cause)), _) => return Err(Unresolved::new(Expected::Elsewhere, cause)),
            _ if forwards == 0 => Err(remote("its addresses lead in a circle")),
            (_, Address::Local(path)) => self.local(importer, &path),
            (_, Address::Shared(path)) => self.by_suffix(importer, &path, Some("apps")),
            (_, Address::BusResource(path)) => self.bus_resource(importer, &path),
            (_, Address::InComposite { composite, path }) => {
                self.deployed(importer, Deployable::Composite, &composite, |descriptor| {
                    self.in_project(descriptor, &path)
                })
            }
            (_, Address::Suitcase { process, path: Some(path) }) => {
                self.deployed(importer, Deployable::Suitcase, &process, |descriptor| self.in_project(descriptor, &path))
            }
            (_, Address::Service { composite, service }) => {
                self.deployed(importer, Deployable::Composite, &composite, |it| self.service(it, &service, forwards))
            }
            (_, Address::Suitcase { process, path: None }) => {
                self.deployed(importer, Deployable::Suitcase, &process, |it| self.service(it, "client", forwards))
            }
            (_, Address::Proxy(uri)) => self.deployed(importer, Deployable::Proxy, &uri, |proxy| self.proxied(proxy)),
            (_, Address::Foreign) => Err(Unresolved::new(Expected::Elsewhere, "not a local file")),
        };
        outcome.map_err(|unresolved| match unresolved.expected_at {
            Expected::Elsewhere => Unresolved { mapping: Some(mapping_for(location)), ..unresolved },
            Expected::Local | Expected::Engine => unresolved,
        })
    }

    /// Resolves a path from the importer's folder, or else, as Oracle does, from the project's folder.
    fn local(&self, importer: &Path, path: &str) -> Lookup {
        let is_absolute = path.starts_with('/') || path.chars().nth(1) == Some(':');
        // Two leading slashes would name a network share on Windows.
        let path = if path.starts_with("//") { format!("/{}", path.trim_start_matches('/')) } else { path.to_owned() };
        let in_project = self.project_around(importer);
        let found =
            self.below(folder_of(importer), &path).or_else(|| self.below(in_project?, path.trim_start_matches('/')));
        found.ok_or_else(|| match is_absolute {
            true => Unresolved::new(Expected::Elsewhere, "not found, as it is a path on another machine"),
            false => Unresolved::new(Expected::Local, "not found"),
        })
    }

    /// Resolves a path from a folder. If no file matches exactly, letter case is ignored, as on Windows.
    fn below(&self, folder: &Path, path: &str) -> Option<Located> {
        let loader = &self.library.loader;
        if let Some(file) = loader.file(&folder.join(path)) {
            return Some(Located::exactly(file, false));
        }
        let (mut reached, mut is_miscased) = (folder.to_owned(), false);
        for step in steps(path).into_iter().filter(|_| !path.starts_with('/')) {
            if step == ".." {
                reached.pop();
                continue;
            }
            let (entries, lower) = (loader.entries(&reached), step.to_lowercase());
            let names = entries.iter().filter_map(|entry| entry.name.to_str());
            let name = names.filter(|name| name.to_lowercase() == lower).min_by_key(|&name| name != step)?;
            is_miscased |= name != step;
            reached.push(name);
        }
        Some(Located::exactly(loader.file(&reached)?, is_miscased))
    }

    /// The nearest file whose path ends in this one. Among equally near ones, one in a folder of the usual name wins.
    pub(super) fn by_suffix(&self, importer: &Path, path: &str, usual_folder: Option<&str>) -> Lookup {
        let names = steps(path);
        let exact = names.join(MAIN_SEPARATOR_STR);
        let is_spelt_alike = |file: &Path| file.as_os_str().as_encoded_bytes().ends_with(exact.as_bytes());
        let rank = |file: &PathBuf| {
            let folder = folders_around(file)
                .nth(names.len().saturating_sub(1))
                .and_then(Path::file_name)
                .and_then(|it| it.to_str());
            (!is_spelt_alike(file), usual_folder.is_some() && folder != usual_folder)
        };
        let mut by_ring = self.rings(importer).map(|ring| self.library.files_ending_in(ring, path));
        let nearest = by_ring.find(|files| !files.is_empty()).unwrap_or_default();
        let ranks: Vec<_> = nearest.iter().map(rank).collect();
        let best = ranks.iter().min();
        let files =
            nearest.iter().zip(&ranks).filter(|it| Some(it.1) == best).filter_map(|it| self.library.loader.file(it.0));
        let located = |file: PathBuf| {
            let is_miscased = !is_spelt_alike(&file) && ends_with(&file, &names);
            Located::exactly(file, is_miscased)
        };
        self.only(files.map(located).collect(), || remote("no folder that was searched has it"))
    }

    /// A file of a library of IBM's, whose folders are laid over those of each module that uses it.
    pub fn in_library(&self, importer: &Path, path: &str) -> Lookup {
        let path = as_path(path);
        let inside = path.trim_start_matches("platform:").strip_prefix("/resource/").unwrap_or(&path);
        let from_the_top = Vec::from_iter(steps(inside).into_iter().skip_while(|it| *it == "..")).join("/");
        let cause = "not found in its module, and no single library that was searched has it";
        let found =
            self.by_suffix(importer, &from_the_top, None).map_err(|_| Unresolved::new(Expected::Elsewhere, cause));
        // The nearest namesake need not be in a library that the module uses.
        found.map(|located| Located { is_exact: false, ..located })
    }

    fn bus_resource(&self, importer: &Path, path: &str) -> Lookup {
        let located = self.by_suffix(importer, path, None)?;
        if path.ends_with(".proxy") { self.proxied(located.file()) } else { Ok(Located { is_exact: false, ..located }) }
    }

    fn proxied(&self, proxy: &Path) -> Lookup {
        let wsdl = self.library.proxy(proxy).and_then(|it| it.wsdl).ok_or_else(|| remote("its proxy has no WSDL"))?;
        self.bus_resource(proxy, &format!("{wsdl}.wsdl"))
    }

    fn in_project(&self, descriptor: &Path, path: &str) -> Lookup {
        self.below(folder_of(descriptor), path).ok_or_else(|| remote("the project of that name has no such file"))
    }

    fn service(&self, descriptor: &Path, service: &str, forwards: usize) -> Lookup {
        let document = self.library.descriptor(descriptor).and_then(Result::ok);
        let locations = document.map(|it| offered_wsdl(it.root(), service)).unwrap_or_default();
        let found = locations.iter().find_map(|location| self.follow(descriptor, location, forwards - 1).ok());
        found.ok_or_else(|| remote(&format!("the project of that name has no WSDL for a service `{service}`")))
    }

    /// Resolves a location by calling `inside` on the descriptors of the nearest projects deployed under this name.
    fn deployed(&self, importer: &Path, what: Deployable, name: &str, inside: impl Fn(&Path) -> Lookup) -> Lookup {
        let mut rings = self.rings(importer).map(|ring| self.library.deployed_in(ring, what, name));
        let (mut found, mut failure) = (Vec::new(), None);
        for descriptor in rings.find(|descriptors| !descriptors.is_empty()).unwrap_or_default() {
            match inside(&descriptor) {
                Ok(located) => found.push(Located {
                    is_exact: false,
                    paths: located.paths.iter().cloned().chain([descriptor]).collect(),
                    ..located
                }),
                Err(unresolved) => failure = failure.or(Some(unresolved)),
            }
        }
        let sought = match what {
            Deployable::Service => format!("service `{name}`"),
            Deployable::Composite | Deployable::Subscriber => format!("composite `{name}`"),
            Deployable::Suitcase => format!("process `{name}`"),
            Deployable::Proxy => "proxy with that address".to_owned(),
        };
        self.only(found, || {
            failure.unwrap_or_else(|| remote(&format!("the folders that were searched have no {sought}")))
        })
    }

    /// Picks the one candidate, and fails if several differ. Copies that differ only in server names count as one.
    fn only(&self, mut candidates: Vec<Located>, none: impl FnOnce() -> Unresolved) -> Lookup {
        let Some((first, others)) = candidates.split_first() else { return Err(none()) };
        let text = |located: &Located| {
            let file = located.file();
            self.library.load(file).map(|it| it.source().clone()).or_else(|_| self.library.loader.read(file)).ok()
        };
        let differs = |other: &&Located| {
            let both = text(first).zip(text(other));
            both.is_none_or(|(one, other)| without_servers(one.text()) != without_servers(other.text()))
        };
        match others.iter().filter(|other| other.file() != first.file()).find(differs) {
            Some(other) => {
                let [one, other] = [first, other].map(|it| self.library.loader.name(it.file()));
                Err(remote(&format!("it fits both {one} and {other}, which differ")))
            }
            None => Ok(candidates.swap_remove(0)),
        }
    }

    /// The folders to search, from the nearest: the file's ancestors within the search area, then the other roots.
    pub(super) fn rings<'a>(&'a self, file: &'a Path) -> impl Iterator<Item = &'a Path> {
        let (holding, apart) =
            (self.area.iter().filter(|it| lies_in(file, it)), self.area.iter().filter(|it| !lies_in(file, it)));
        let shortest = holding.map(|root| root.as_os_str().len()).min().unwrap_or(usize::MAX);
        let around = folders_around(file).take_while(move |folder| folder.as_os_str().len() >= shortest);
        around.chain(apart.map(PathBuf::as_path))
    }
}

fn remote(why: &str) -> Unresolved {
    Unresolved::new(Expected::Elsewhere, format!("not a local file, and {why}"))
}

/// Suggests an `--import-map` argument: the shortest prefix of the location that is likely to be one folder.
fn mapping_for(location: &str) -> String {
    let shared = location.find("/apps/").filter(|_| location.starts_with("oramds:")).map(|at| at + "/apps".len());
    match shared.or(location.rfind(['/', '\\']).filter(|_| !location.contains('?'))) {
        Some(end) => format!("{}=DIR", &location[..end]),
        None => format!("{location}=FILE"),
    }
}
