//! The sensors that an Oracle project attaches to a process. They publish its variables, as for a log or a monitor.

use std::path::Path;

use super::files::{Locator, Project};
use crate::syntax::Element;

#[derive(Clone, Default, Hash)]
pub struct Sensors {
    /// The names of the variables that some sensor publishes.
    pub variables: Vec<String>,
    /// The descriptor names a file of sensors that is missing or unreadable.
    pub is_incomplete: bool,
}

impl Sensors {
    pub fn of(project: &Project, process: &Path, locator: &Locator<'_>) -> Self {
        let entry = project.document.as_ref().ok().and_then(|it| project.entry(it.root(), process));
        let properties = entry.into_iter().flat_map(|it| it.descendants()).filter(|it| it.local() == "property");
        let mut sensors = Sensors::default();
        for property in properties.filter(|it| it.value("name").is_some_and(|name| name.ends_with("sensorLocation"))) {
            let located = locator.locate(&project.descriptor, property.own_text().trim()).ok();
            let Some(Ok(file)) = located.map(|it| locator.library.load(it.file())) else {
                sensors.is_incomplete = true;
                continue;
            };
            let paths = file.root().descendants().filter_map(|it| it.value("target")?.strip_prefix('$'));
            sensors.variables.extend(paths.filter_map(|path| path.split(['/', '.', '[']).next()).map(str::to_owned));
        }
        sensors
    }
}
