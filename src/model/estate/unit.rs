//! Reads the `deploy.xml` of Apache ODE.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::endpoint::Endpoint;
use super::parts::{Holder, Mention};
use super::reader::Reader;
use crate::model::files::folder_of;
use crate::sorting::Arrange;
use crate::syntax::{Element, QName, Xml};

impl Reader<'_> {
    pub fn read_unit(&mut self, file: &Mention) {
        let mut sources = self.processes_beside(file);
        for process in file.file.root().all("process") {
            let Some(name) = process.qname("name") else { continue };
            let component = self.add_component(&name.local, "bpel", sources.remove(&name), file.at(process));
            for node in process.elements() {
                let (Some(link), is_service) = (node.value("partnerLink"), node.local() == "provide") else {
                    self.add_setting(Holder::Component(component), node, false, file);
                    continue;
                };
                let port = self.add_bare_port(Holder::Component(component), link, is_service, file.at(node));
                let Some(service) = node.child("service") else { continue };
                let name = service.qname("name").map(|it| it.to_string()).unwrap_or_default();
                self.add_binding(
                    port,
                    "service",
                    &name,
                    (!is_service).then(|| Endpoint::Service(name.clone())),
                    file.at(service),
                );
            }
        }
    }

    /// The files of the unit's processes, by their qualified names.
    fn processes_beside(&self, descriptor: &Mention) -> FxHashMap<QName, PathBuf> {
        let loader = &self.library.loader;
        let named = |file: PathBuf| {
            let xml = Xml::new(loader.read(&file).ok()?);
            let root = xml.root().ok()?;
            Some((
                QName::new(root.value("targetNamespace").unwrap_or_default(), root.value("name")?),
                loader.file(&file)?,
            ))
        };
        let mut files = self.library.files_in(folder_of(&descriptor.file.path), "*.bpel");
        // Of two processes with one name, the one in the shallower folder wins.
        files.arrange_by_key(|file| std::cmp::Reverse(file.iter().count()));
        files.into_iter().filter_map(named).collect()
    }
}
