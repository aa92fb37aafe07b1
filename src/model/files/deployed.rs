//! Finds the descriptors of what is deployed under a name or at an address.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::deployable::{Deployable, Directory, Proxy, UNREADABLE};
use super::formats::may_be_of_bus;
use super::layout::{COMPOSITE, SUITCASE, UNIT, as_path, project_root};
use super::library::Library;
use crate::jobs;
use crate::sorting::Arrange;
use crate::syntax::{Element, Node};

impl Library {
    /// The descriptors in a folder, at any depth, of what is deployed under this name.
    pub fn deployed_in(&self, folder: &Path, what: Deployable, name: &str) -> Vec<PathBuf> {
        self.directory(folder, what).get(name).cloned().unwrap_or_default()
    }

    pub fn directory(&self, folder: &Path, what: Deployable) -> Arc<Directory> {
        self.directories[what as usize].get(folder.as_os_str(), || {
            let pattern = match what {
                Deployable::Composite | Deployable::Subscriber => COMPOSITE,
                Deployable::Suitcase => SUITCASE,
                Deployable::Proxy => "*.proxy",
                Deployable::Service => UNIT,
            };
            let (files, mut directory) = (self.files_in(folder, pattern), Directory::default());
            for (file, names) in files.iter().zip(jobs::map_small(&files, |file| self.deployed_names(file, what))) {
                names.into_iter().for_each(|name| directory.entry(name).or_default().push(file.clone()));
            }
            Arc::new(directory)
        })
    }

    pub fn proxy(&self, file: &Path) -> Option<Proxy> {
        self.proxies.get(file.as_os_str(), || {
            let document = self.load(file).ok()?;
            let root = document.root();
            let uri = root.child("endpointConfig")?.child("URI")?.child("value")?.own_text();
            let wsdl = root.child("coreEntry").and_then(|core| core.child("binding")?.child("wsdl")?.value("ref"));
            let provider = root.child("endpointConfig")?.child("provider-id").map(Element::own_text);
            let scheme = if provider.is_some_and(|it| it.trim() == "sb") { "sb:" } else { "" };
            let uri = [scheme, as_path(uri.trim()).trim_start_matches("sb:").trim_matches('/')].concat();
            Some(Proxy { uri, wsdl: wsdl.map(str::to_owned) })
        })
    }

    /// The names that a descriptor deploys. An unreadable composite is taken to be named after its project's folder.
    /// Nothing hints at the names in other unreadable files, which get [`UNREADABLE`].
    pub fn deployed_names(&self, file: &Path, what: Deployable) -> Vec<String> {
        if what == Deployable::Proxy {
            let unreadable =
                || (self.load(file).is_err() && may_be_of_bus(file, &*self.loader)).then(|| UNREADABLE.to_owned());
            return Vec::from_iter(self.proxy(file).map(|proxy| proxy.uri).or_else(unreadable));
        }
        let Some(Ok(document)) = self.descriptor(file) else {
            let name = project_root(file).file_name().filter(|_| what == Deployable::Composite);
            return vec![name.map_or(UNREADABLE.to_owned(), |it| it.to_string_lossy().into_owned())];
        };
        let root = document.root();
        let qualified = |node: Node<'_>| Some(node.qname("name")?.to_string());
        let mut names: Vec<_> = match what {
            Deployable::Service => root
                .all("process")
                .flat_map(|it| it.all("provide"))
                .filter_map(|it| qualified(it.child("service")?))
                .collect(),
            Deployable::Subscriber => {
                root.descendants().filter(|it| it.local() == "subscribe").filter_map(qualified).collect()
            }
            Deployable::Suitcase => {
                root.all("BPELProcess").filter_map(|it| it.value("id")).map(str::to_owned).collect()
            }
            _ => Vec::from_iter(root.value("name").map(str::to_owned)),
        };
        names.arrange();
        names.dedup();
        names
    }
}
