//! Projects, components and ports, and the wires, bindings and routes between those.

use super::inputs::{Component, Composite, Inputs, Places, Port};
use crate::datalog::Database;
use crate::model::estate::{Binding, Destination, Estate, Holder};
use crate::syntax::without_secrets;

/// Fills the relations for which `wanted` is true, and returns the source locations that they refer to.
pub fn extract(estate: &Estate, wanted: &[bool], database: &mut Database<'_>) -> Places {
    let mut inputs = Inputs { estate, wanted, database, places: Places::default() };
    inputs.add_components();
    inputs.add_ports();
    estate.bindings.iter().for_each(|binding| inputs.add_binding(binding));
    inputs.add_routes();
    inputs.add_settings();
    inputs.add_policies();
    inputs.places
}

impl Inputs<'_, '_> {
    fn add_components(&mut self) {
        for (composite, id) in self.estate.composites.iter().zip((0..).map(Composite)) {
            let place = self.place(&composite.place);
            self.composite(id, composite.kind.map_or("lone", |kind| kind.name()), &composite.name, place);
        }
        for (component, id) in self.estate.components.iter().zip((0..).map(Component)) {
            let place = self.place(&component.place);
            self.implementation(id, &component.kind, &component.name, place);
            component.composite.into_iter().for_each(|it| self.component_in(id, Composite(it as u32)));
            if let Some(file) = component.source.as_deref().filter(|_| component.lacks_source) {
                let project = component.place.file.path.parent().unwrap_or(file);
                self.lacks_source(id, &file.strip_prefix(project).unwrap_or(file).to_string_lossy());
            }
            if component.reshapes {
                self.reshapes(id);
            }
        }
        for lack in &self.estate.missing_files {
            let place = self.place(&lack.place);
            self.lacks_file(place, &without_secrets(&lack.file), &lack.cause);
        }
        for event in &self.estate.events {
            let (add, place) =
                (if event.is_published { Self::publishes } else { Self::subscribes }, self.place(&event.place));
            add(self, Component(event.component as u32), &event.name.to_string(), place);
        }
        for (from, event, to) in &self.estate.deliveries {
            self.event_reaches(Component(*from as u32), &event.to_string(), Component(*to as u32));
        }
    }

    fn add_ports(&mut self) {
        for (port, id) in self.estate.ports.iter().zip((0..).map(Port)) {
            let place = self.place(&port.place);
            self.port(id, if port.is_service { "service" } else { "reference" }, &port.name, place);
            match port.holder {
                Holder::Composite(composite) => self.composite_port(Composite(composite as u32), id),
                Holder::Component(component) => self.component_port(Component(component as u32), id),
                Holder::Port(_) => {}
            }
            port.interface.iter().for_each(|name| self.port_interface(id, &name.to_string()));
            port.callback.iter().for_each(|name| self.port_callback(id, &name.to_string()));
        }
        for wire in &self.estate.wires {
            let place = self.place(&wire.place);
            if let [Ok(source), Ok(target)] = wire.ends {
                self.wire(Port(source as u32), Port(target as u32), place);
                continue;
            }
            for end in &wire.ends {
                match end {
                    Ok(port) => self.loosely_wired(Port(*port as u32)),
                    Err(name) => self.loose_wire(place, name),
                }
            }
        }
    }

    fn add_binding(&mut self, binding: &Binding) {
        let place = self.place(&binding.place);
        self.binding(place, Port(binding.port as u32), &binding.kind, &binding.address);
        if binding.is_replaced {
            self.replaced(place);
        }
        match &binding.destination {
            Destination::Ports(ports) => ports.iter().for_each(|&port| self.addresses(place, Port(port as u32))),
            Destination::Itself => {}
            Destination::Elsewhere => self.unaddressed(place, "elsewhere"),
            Destination::Tie => self.unaddressed(place, "tie"),
            Destination::Replaced => self.unaddressed(place, "replaced"),
            Destination::Unreadable => self.unaddressed(place, "unreadable"),
            Destination::NoService(composite, service) => {
                self.lacks_service(place, Composite(*composite as u32), service)
            }
        }
    }

    fn add_routes(&mut self) {
        for it in &self.estate.forwards {
            let [operation, sent] = [&it.operation, &it.sent].map(|name| name.as_deref().unwrap_or("*"));
            let place = self.place(&it.place);
            self.forwards(Port(it.from as u32), operation, Port(it.to as u32), sent, it.is_new_message, place);
        }
        for it in &self.estate.resources {
            let place = self.place(&it.place);
            self.resource(Port(it.port as u32), &it.operation, it.kind, &it.name, it.access, place);
        }
        self.estate
            .queues
            .iter()
            .for_each(|&(writer, reader)| self.queues_to(Port(writer as u32), Port(reader as u32)));
    }
}
