//! Follows the messages of some processes through the estate, and reads only the files that those come to.
//!
//! Service Bus joins nearly everything to everything, while the calls of one process reach few others. This must reach
//! all that `rules/lib/routing.dl` does.

use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::{Destination, Holder};
use super::reader::Reader;

/// A partner link, and the operation that a process calls on it.
pub type Call = (String, String);

/// The port that a message has come to, and its operation.
type Arrival = (usize, String);

#[derive(Default)]
pub struct Messages {
    seen: FxHashSet<Arrival>,
    /// By port: the indices of the wires, bindings and forwards that leave it.
    exits: FxHashMap<usize, [Vec<usize>; 3]>,
    /// How many of each are in `exits`.
    indexed: [usize; 3],
}

impl Messages {
    /// Follows the calls of a component, and returns the components that they newly come to.
    pub fn follow(&mut self, reader: &mut Reader<'_>, component: usize, calls: Vec<Call>) -> Vec<usize> {
        let port = |link: &str| reader.port_named(Holder::Component(component), link, false);
        let mut pending: Vec<_> =
            calls.into_iter().filter_map(|(link, operation)| Some((port(&link)?, operation))).collect();
        let mut reached = Vec::new();
        while let Some(arrival) = pending.pop() {
            if self.seen.insert(arrival.clone()) {
                open_exits(reader, &arrival);
                self.index_new_exits(reader);
                pending.extend(self.next_arrivals(reader, &arrival));
                if let Holder::Component(holder) = reader.estate.ports[arrival.0].holder {
                    reached.push(holder);
                }
            }
        }
        reached
    }

    fn index_new_exits(&mut self, Reader { estate, .. }: &Reader<'_>) {
        let [wires, bindings, forwards] = self.indexed;
        let sources = [
            Vec::from_iter(estate.wires[wires..].iter().map(|it| it.ends[0].as_ref().ok().copied())),
            Vec::from_iter(estate.bindings[bindings..].iter().map(|it| Some(it.port))),
            Vec::from_iter(estate.forwards[forwards..].iter().map(|it| Some(it.from))),
        ];
        for (sort, ports) in sources.into_iter().enumerate() {
            for port in ports {
                port.into_iter().for_each(|port| self.exits.entry(port).or_default()[sort].push(self.indexed[sort]));
                self.indexed[sort] += 1;
            }
        }
    }

    fn next_arrivals(&self, Reader { estate, .. }: &Reader<'_>, (port, operation): &Arrival) -> Vec<Arrival> {
        let Some([wires, bindings, forwards]) = self.exits.get(port) else { return Vec::new() };
        let wired = wires.iter().filter_map(|&it| estate.wires[it].ends[1].as_ref().ok());
        let addressed = bindings.iter().flat_map(|&it| match &estate.bindings[it].destination {
            Destination::Ports(ports) => &ports[..],
            _ => &[],
        });
        let mut arrivals: Vec<_> = wired.chain(addressed).map(|&port| (port, operation.clone())).collect();
        for forward in forwards.iter().map(|&it| &estate.forwards[it]).filter(|it| takes(&it.operation, operation)) {
            arrivals.push((forward.to, forward.sent.as_ref().unwrap_or(operation).clone()));
        }
        arrivals
    }
}

/// Reads what the message can go on to.
fn open_exits(reader: &mut Reader<'_>, (port, operation): &Arrival) {
    for address in reader.unfollowed_addresses.remove(port).unwrap_or_default() {
        reader.follow_address(address);
    }
    let routes = reader.unfollowed_routes.get_mut(port).into_iter();
    let taken = routes.flat_map(|all| all.extract_if(.., |it| it.operations.iter().any(|it| takes(it, operation))));
    Vec::from_iter(taken).into_iter().for_each(|route| reader.follow_route(*port, route));
    reader.follow_all();
}

/// Whether a message may take the branch for an operation. None is for any, and an empty name for the default branch.
fn takes(branch: &Option<String>, operation: &str) -> bool {
    branch.as_deref().is_none_or(|branch| branch.is_empty() || branch == operation)
}
