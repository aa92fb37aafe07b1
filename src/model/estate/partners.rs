//! Which components a component may exchange messages with, whatever the operation.

use petgraph::Direction;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashSet;

use super::parts::{Destination, Estate, Holder};

impl Estate {
    /// The components that the `wanted` ports call or are called by. A port is given as its component and its name, and
    /// an empty name stands for the component's events.
    pub fn partners(&self, wanted: &FxHashSet<(usize, String)>) -> Vec<usize> {
        let mut graph: DiGraphMap<usize, ()> = self.forwards.iter().map(|it| (it.from, it.to)).collect();
        graph.extend(self.wires.iter().filter_map(|it| Some((*it.ends[0].as_ref().ok()?, *it.ends[1].as_ref().ok()?))));
        for binding in &self.bindings {
            if let Destination::Ports(targets) = &binding.destination {
                graph.extend(targets.iter().map(|&target| (binding.port, target)));
            }
        }
        let component = |port: usize| if let Holder::Component(it) = self.ports[port].holder { Some(it) } else { None };
        let is_wanted =
            |port: usize| component(port).is_some_and(|it| wanted.contains(&(it, self.ports[port].name.clone())));
        let way =
            |port: usize| (port, if self.ports[port].is_service { Direction::Incoming } else { Direction::Outgoing });
        let starts = graph.nodes().filter(|&port| is_wanted(port)).map(way);
        let onward = |&(port, direction): &(usize, Direction)| {
            graph.neighbors_directed(port, direction).map(move |it| (it, direction))
        };
        let mut partners = Vec::new();
        for start in starts {
            partners.extend(pathfinding::prelude::bfs_reach(start, onward).filter_map(|(port, _)| component(port)));
        }
        let has_events = |component: usize| wanted.contains(&(component, String::new()));
        let events = self.deliveries.iter().filter(|(from, _, to)| has_events(*from) || has_events(*to));
        partners.extend(events.flat_map(|&(from, _, to)| [from, to]));
        partners
    }
}
