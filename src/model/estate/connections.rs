//! Which ports and components a message can get to or come from, whatever its operation.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use petgraph::Direction;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashSet;

use super::parts::{Destination, Estate, Holder};

/// An edge leads from a port to each that it passes messages to.
type Ports = DiGraphMap<usize, ()>;

impl Estate {
    /// The components that the `wanted` ports call or are called by. A port is given as its component and its name, and
    /// an empty name stands for the component's events.
    pub fn partners(&self, wanted: &FxHashSet<(usize, String)>) -> Vec<usize> {
        let (graph, mut partners) = (self.port_graph(), Vec::new());
        let is_wanted = |&port: &usize| {
            self.component_of(port).is_some_and(|it| wanted.contains(&(it, self.ports[port].name.clone())))
        };
        for start in graph.nodes().filter(is_wanted) {
            let direction = if self.ports[start].is_service { Direction::Incoming } else { Direction::Outgoing };
            let reached = reachable_from([start], |port| graph.neighbors_directed(port, direction).collect());
            partners.extend(reached.into_iter().filter_map(|port| self.component_of(port)));
        }
        let has_events = |component: usize| wanted.contains(&(component, String::new()));
        let events = self.deliveries.iter().filter(|(from, _, to)| has_events(*from) || has_events(*to));
        partners.extend(events.flat_map(|&(from, _, to)| [from, to]));
        partners
    }

    /// The descriptors of the projects whose calls can come to a file of Service Bus, with no other project in between.
    pub fn callers_through(&self, file: &Path) -> IndexSet<PathBuf> {
        let (graph, project) = (self.port_graph(), |port| self.composite_of(Holder::Port(port)));
        let own = self.bus_files.iter().filter(|(path, _)| path == file).map(|&(_, port)| port);
        let senders = |port| graph.neighbors_directed(port, Direction::Incoming);
        let ports = reachable_from(own, |port| senders(port).take_while(|_| project(port).is_none()).collect());
        ports.into_iter().filter_map(project).map(|it| self.composites[it].place.file.path.clone()).collect()
    }

    /// The files of the processes whose calls can come, even through others, to one that `has_failed`, or to a project
    /// or a file of Service Bus that cannot be read.
    pub fn callers_of_unreadable(&self, has_failed: impl Fn(&Path) -> bool) -> FxHashSet<&Path> {
        let source = |port: usize| self.components[self.component_of(port)?].source.as_deref();
        let dead_ends = self.bindings.iter().filter(|it| matches!(it.destination, Destination::Unreadable));
        let failed =
            (0..self.ports.len()).filter(|&it| self.ports[it].is_service && source(it).is_some_and(&has_failed));
        let starts = Vec::from_iter(dead_ends.map(|it| it.port).chain(failed));
        if starts.is_empty() {
            return FxHashSet::default();
        }
        let (graph, mut services) = (self.port_graph(), vec![Vec::new(); self.components.len()]);
        for port in (0..self.ports.len()).filter(|&it| self.ports[it].is_service) {
            self.component_of(port).into_iter().for_each(|it| services[it].push(port));
        }
        let earlier = |port| {
            let entries = self.component_of(port).into_iter().flat_map(|it| services[it].iter().copied());
            graph.neighbors_directed(port, Direction::Incoming).chain(entries).collect()
        };
        reachable_from(starts, earlier).into_iter().filter_map(source).collect()
    }

    fn component_of(&self, port: usize) -> Option<usize> {
        if let Holder::Component(component) = self.ports[port].holder { Some(component) } else { None }
    }

    fn port_graph(&self) -> Ports {
        let mut graph: Ports = self.forwards.iter().map(|it| (it.from, it.to)).collect();
        graph.extend(self.wires.iter().filter_map(|it| Some((*it.ends[0].as_ref().ok()?, *it.ends[1].as_ref().ok()?))));
        for binding in &self.bindings {
            if let Destination::Ports(targets) = &binding.destination {
                graph.extend(targets.iter().map(|&target| (binding.port, target)));
            }
        }
        graph
    }
}

/// The starts, and all that `next` leads to from them, breadth first.
fn reachable_from(starts: impl IntoIterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> IndexSet<usize> {
    let (mut reached, mut visited) = (IndexSet::from_iter(starts), 0);
    while let Some(&port) = reached.get_index(visited) {
        reached.extend(next(port));
        visited += 1;
    }
    reached
}
