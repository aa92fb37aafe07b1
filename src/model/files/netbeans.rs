//! A BPEL module of NetBeans, which is what OpenESB runs.

use std::path::Path;
use std::sync::Arc;

use super::document::Document;
use super::layout::{NETBEANS_PROJECT, as_path, folders_around};
use super::library::Library;
use super::loader::Home;
use super::located::Located;
use super::locations::Locator;
use crate::syntax::Element;

/// The namespace of a BPEL module's settings in its project file.
pub const MODULE_NAMESPACE: &str = "http://www.netbeans.org/ns/j2ee-bpelpro/1";

pub struct Module {
    /// It maps locations to the module's own copies of them, and to the files of other modules.
    catalog: Option<Arc<Document>>,
}

impl Module {
    pub fn around(home: &Home, library: &Library) -> Option<Self> {
        let read = |folder: &Path, name| library.descriptor(&folder.join(name))?.ok();
        let folders = folders_around(&home.process).take_while(|it| home.is_in_checkout(it));
        let (folder, project) = { folders }.find_map(|it| Some((it, read(it, NETBEANS_PROJECT)?)))?;
        let is_for_bpel = project.root().descendants().any(|it| it.tag_name().namespace() == Some(MODULE_NAMESPACE));
        is_for_bpel.then(|| Module { catalog: read(folder, "catalog.xml") })
    }

    /// The file that the catalog gives for a location.
    pub fn locate(&self, location: &str, locator: &Locator<'_>) -> Option<Located> {
        let catalog = self.catalog.as_ref()?;
        let uri = catalog.root().all("system").find(|it| it.value("systemId") == Some(location))?.value("uri")?;
        match uri.strip_prefix("nb-uri:") {
            Some(in_other_module) => {
                locator.by_suffix(&catalog.path, &as_path(in_other_module).replace('#', "/"), None).ok()
            }
            None => locator.locate(&catalog.path, uri).ok(),
        }
    }
}
