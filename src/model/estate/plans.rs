//! Oracle's configuration plans, of which any one may be applied at deployment.

use std::path::Path;
use std::sync::Arc;

use super::reader::Reader;
use crate::model::files::{Document, EntryKind, ProjectKind, folder_of, project_root};
use crate::syntax::{Element, Node};

const ROOT: &str = "SOAConfigPlan";

pub struct Plans(pub Vec<Arc<Document>>);

impl Reader<'_> {
    /// The plans in the composite's project, and those in the application's folder that name the composite.
    pub fn plans_for(&mut self, descriptor: &Path, composite: &str) -> Plans {
        let (library, project) = (self.library, project_root(descriptor));
        let read = |file: &Path| {
            let source = library.loader.read(file).ok().filter(|it| it.text().contains(ROOT))?;
            Document::new(file, library.loader.name(file), source).ok().filter(|it| it.root().local() == ROOT)
        };
        let is_candidate = |file: &&std::path::PathBuf| {
            ProjectKind::of(file).is_none() && !file.to_string_lossy().ends_with("-or-mappings.xml")
        };
        let mut plans: Vec<_> =
            library.files_in(project, "*.xml").iter().filter(is_candidate).filter_map(|it| read(it)).collect();
        let application = folder_of(project);
        let home = library.loader.home(descriptor);
        if home.checkout.iter().chain(&home.given).any(|root| application.starts_with(root)) {
            let shared = self.shared_plans.entry(application.to_owned()).or_insert_with(|| {
                let named = |folder: &Path| {
                    let entries = library.loader.entries(folder);
                    let is_wanted =
                        |name: &str| ["plan", "config", "cfg"].iter().any(|it| name.to_lowercase().contains(it));
                    Vec::from_iter(
                        entries
                            .iter()
                            .filter(|it| is_wanted(&it.name.to_string_lossy()))
                            .map(|it| (folder.join(&it.name), it.kind == EntryKind::Folder)),
                    )
                };
                let below = |(path, is_folder): (std::path::PathBuf, bool)| match is_folder {
                    true if library.files_in(&path, ProjectKind::Composite.file_name()).is_empty() => {
                        library.files_in(&path, "*.xml")
                    }
                    true => Vec::new(),
                    false => vec![path],
                };
                named(application).into_iter().flat_map(below).filter_map(|file| read(&file)).collect()
            });
            let names_it = |plan: &&Arc<Document>| plan.root().all("composite").any(|it| fits(it, Some(composite)));
            plans.extend(shared.iter().filter(names_it).cloned());
        }
        Plans(plans)
    }
}

impl Plans {
    /// The new values that plans give a `property` or an `attribute` of an element of the composite.
    pub fn replacements(&self, holder: Node<'_>, sort: &str, name: &str, value: &str) -> Vec<String> {
        let holders = self.0.iter().flat_map(|plan| counterparts(plan.root(), holder));
        let items = holders.flat_map(|it| it.all(sort)).filter(|it| fits(*it, Some(name)));
        items.map(|item| rewritten(item, value)).filter(|it| it != value).collect()
    }

    /// The new locations that plans give an import of the composite.
    pub fn relocations(&self, composite: Node<'_>, location: &str) -> Vec<String> {
        let rules = self.0.iter().flat_map(|plan| counterparts(plan.root(), composite)).flat_map(|it| it.all("import"));
        rules.map(|rules| rewritten(rules, location)).filter(|it| it != location).collect()
    }

    /// Whether any plan changes this property of an adapter.
    pub fn change_adapter(&self, file: &Path, name: &str, value: &str) -> bool {
        let file = file.file_name().unwrap_or_default().to_string_lossy();
        let lists_it = |it: &Node<'_>| it.value("name").is_some_and(|all| all.contains(&*file) || all.contains('*'));
        let rules = self.0.iter().flat_map(|plan| plan.root().all("wsdlAndSchema")).filter(lists_it);
        let mut items = rules.flat_map(|it| it.all("property").filter(|it| fits(*it, Some(name))).chain([it]));
        items.any(|item| rewritten(item, value) != value)
    }
}

/// The elements of a plan that stand for this one of the composite.
fn counterparts<'p>(plan: Node<'p>, node: Node<'_>) -> Vec<Node<'p>> {
    let kind = node.local().split('.').next().unwrap_or_default();
    let around = node.parent_element().map_or_else(|| vec![plan], |parent| counterparts(plan, parent));
    let name = node.value("name").filter(|_| kind != "binding");
    around.into_iter().flat_map(|it| it.all(kind)).filter(|it| fits(*it, name)).collect()
}

/// Whether a plan's element applies to a name. Its own `name` is a list of patterns, in which `*` matches anything.
fn fits(rule: Node<'_>, name: Option<&str>) -> bool {
    let Some((patterns, name)) = rule.value("name").zip(name) else { return true };
    patterns.split('|').map(str::trim).any(|pattern| match (pattern.split_once('*'), pattern.rsplit_once('*')) {
        (Some((start, _)), Some((_, end))) => name.starts_with(start) && name.ends_with(end),
        _ => pattern == name,
    })
}

fn rewritten(rules: Node<'_>, value: &str) -> String {
    let text = |node: Option<Node<'_>>| node.map(|it| it.own_text().trim().to_owned());
    let searches = rules.all("searchReplace").filter_map(|it| text(it.child("search")).zip(text(it.child("replace"))));
    let start = text(rules.child("replace")).unwrap_or_else(|| value.to_owned());
    searches.filter(|(search, _)| !search.is_empty()).fold(start, |text, (search, new)| text.replace(&search, &new))
}
