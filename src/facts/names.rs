//! Declarations, and what each use of a name refers to.

use super::inputs::{Expression, Inputs, Reference};
use crate::model::{self, Absence, Bearer, Resolution, each_reference};
use crate::syntax::is_slip;

impl Inputs<'_, '_> {
    pub fn add_names(&mut self) {
        if !self.wants_any(Self::ALL_NAMES) {
            return;
        }
        let process = self.graph.process;
        for it in &process.names.declarations {
            self.declaration(self.own(it.holder), it.kind, &it.name, self.own(it.element));
        }
        let mut count = 0;
        each_reference(process, &mut |reference| {
            self.add_reference(Reference(count), &reference);
            count += 1;
        });
    }

    fn add_reference(&mut self, id: Reference, reference: &model::Reference<'_>) {
        let model::Reference { kind, spelling, .. } = *reference;
        let (element, owner) = (self.own(reference.element), reference.owner.unwrap_or_default());
        if self.wants(Self::REFERENCE) {
            self.reference(id, element, kind, &reference.expanded.map_or(spelling.to_owned(), |it| it.to_string()));
        }
        match reference.bearer {
            Bearer::Attribute(name) => self.reference_attribute(id, name),
            Bearer::Term(whole, term) => self.reference_term(id, Expression(self.numbering.first_term(whole) + term)),
        }
        match &reference.resolution {
            Resolution::Found(sites) if sites.is_empty() => self.refers_to_built_in(id),
            Resolution::Found(sites) => sites.iter().for_each(|&site| self.refers_to(id, self.element_at(site))),
            Resolution::Unbound => self.refers_to_nothing(id, element, kind, spelling, owner, "unbound"),
            Resolution::Missing { absence, similar, namespace } => {
                let absence = match absence {
                    Absence::Sure => "sure",
                    Absence::Likely => "likely",
                    Absence::Unknown => "unknown",
                };
                self.refers_to_nothing(id, element, kind, spelling, owner, absence);
                let local = spelling.rsplit(':').next().unwrap_or(spelling);
                similar
                    .iter()
                    .for_each(|it| self.reference_hint(id, if is_slip(local, it) { "slip" } else { "name" }, it));
                namespace.iter().for_each(|namespace| self.reference_hint(id, "namespace", namespace));
            }
        }
    }
}
