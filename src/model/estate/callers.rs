//! Which projects send their calls through a file of Service Bus.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::parts::{Destination, Estate, Holder};

impl Estate {
    /// The descriptors of the projects whose calls can come to the file with no other project in between.
    pub fn callers_through(&self, file: &Path) -> Vec<PathBuf> {
        let mut earlier: FxHashMap<_, Vec<_>> = FxHashMap::default();
        self.forwards.iter().for_each(|it| earlier.entry(it.to).or_default().push(it.from));
        for binding in &self.bindings {
            let Destination::Ports(targets) = &binding.destination else { continue };
            targets.iter().for_each(|&target| earlier.entry(target).or_default().push(binding.port));
        }
        let own = self.bus_files.iter().filter(|(path, _)| path == file);
        let (mut ports, mut callers) = (IndexSet::<_>::from_iter(own.map(|&(_, port)| port)), IndexSet::new());
        for next in 0.. {
            let Some(&port) = ports.get_index(next) else { break };
            match self.composite_of(Holder::Port(port)) {
                Some(composite) => _ = callers.insert(self.composites[composite].place.file.path.clone()),
                None => ports.extend(earlier.get(&port).into_iter().flatten()),
            }
        }
        callers.into_iter().collect()
    }
}
