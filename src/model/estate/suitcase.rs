//! Reads the `bpel.xml` of Oracle's release 10g.

use super::endpoint::Endpoint;
use super::parts::{Holder, Mention};
use super::reader::{Reader, source_of, value_of};
use crate::model::files::Locator;
use crate::syntax::{Element, Node};

impl Reader<'_> {
    pub fn read_suitcase(&mut self, file: &Mention, locator: &Locator<'_>) {
        for process in file.file.root().all("BPELProcess") {
            let source = process.value("src").and_then(|it| source_of(&file.file.path, it, locator));
            let component =
                self.add_component(process.value("id").unwrap_or_default(), "bpel", source, file.at(process));
            let lists = process.elements().filter(|it| matches!(it.local(), "preferences" | "configurations"));
            for property in lists.flat_map(|list| list.all("property")) {
                self.add_setting(Holder::Component(component), property, false, file);
            }
            for link in process.all("partnerLinkBindings").flat_map(|list| list.all("partnerLinkBinding")) {
                self.read_partner_link(Holder::Component(component), link, file, locator);
            }
        }
    }

    /// `bpel.xml` does not say which way a partner link is used, so it becomes both a service and a reference.
    fn read_partner_link(&mut self, process: Holder, link: Node<'_>, file: &Mention, locator: &Locator<'_>) {
        let name = link.value("name").unwrap_or_default();
        let [service, reference] = [true, false].map(|it| self.add_bare_port(process, name, it, file.at(link)));
        link.all("property").for_each(|it| self.add_setting(Holder::Port(reference), it, false, file));
        let property = |name: &str| link.all("property").find(|it| it.value("name") == Some(name)).map(value_of);
        let address =
            ["location", "wsdlRuntimeLocation", "wsdlLocation"].into_iter().find_map(property).unwrap_or_default();
        let wsdl = locator.locate(&file.file.path, &address).ok().filter(|it| it.is_exact);
        let has_adapter =
            |it: &std::path::Path| self.library.loader.read(it).is_ok_and(|it| it.text().contains("/pcbpel/wsdl/jca/"));
        let adapter = wsdl.filter(|it| has_adapter(it.file())).and_then(|it| self.open(it.file(), file));
        self.add_binding(service, "ws", "", None, file.clone());
        match adapter {
            Some(adapter) => {
                self.add_binding(reference, "jca", "", None, file.at(link));
                self.read_adapter(reference, &adapter, None);
            }
            None => _ = self.add_binding(reference, "ws", &address, Some(Endpoint::of_url(&address)), file.at(link)),
        }
    }
}
