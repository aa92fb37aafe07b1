//! Replaces the read of an argument by reads of the fields that its map names.

use rustc_hash::FxHashSet;

use super::call::MapCall;
use super::run::Listing;
use crate::model::access::{Access, Manner};
use crate::model::ids::FieldId;
use crate::model::place::{Place, Segment, Selector};

/// The proper prefixes of the places that a process writes, without selectors and namespaces.
#[derive(Default)]
pub struct Divided(FxHashSet<Place>);

impl Divided {
    pub fn add(&mut self, written: &Place) {
        let mut place = unselected(written);
        while place.segments.pop().is_some() && self.0.insert(place.clone()) {}
    }

    /// Narrows the reads of a call's arguments, but only as deep as the process writes: a deeper read could tell no two
    /// writes apart.
    pub fn narrow(&self, call: &MapCall, accesses: &mut Vec<Access>) {
        for (id, argument) in (0..).map(FieldId).zip(&call.arguments).filter(|_| call.run.result.is_some()) {
            let (root, Some(place)) = (&call.run.fields[id], &argument.value) else { continue };
            let is_it = |read: &&mut Access| !read.is_write() && read.manner == Manner::Plain && read.place == *place;
            let is_whole = root.is_read || place.segments.last() == Some(&Segment::Any);
            let Some(read) = accesses.iter_mut().find(is_it).filter(|_| !is_whole) else { continue };
            let mut places = Vec::new();
            if self.0.contains(&unselected(place)) {
                self.add_reads(call, id, place, &mut places);
                read.place = place.clone().then(Segment::Itself);
            }
            let mapped: Vec<_> =
                places.into_iter().map(|place| Access { place, manner: Manner::Mapped, ..read.clone() }).collect();
            accesses.splice(..0, mapped);
        }
    }

    fn add_reads(&self, call: &MapCall, parent: FieldId, above: &Place, places: &mut Vec<Place>) {
        for &id in &call.run.fields[parent].children {
            let field = &call.run.fields[id];
            let Some(name) = field.name.filter(|_| !matches!(field.listing, Listing::OtherRoot(_))) else {
                continue;
            };
            let (place, before) = (above.clone().then(Segment::Child(name, Selector::All)), places.len());
            if !field.is_read && self.0.contains(&unselected(&place)) {
                self.add_reads(call, id, &place, places);
            }
            places.extend((places.len() == before && call.run.depends_on(id)).then_some(place));
        }
    }
}

/// The place without selectors and namespaces. Overlap ignores namespaces too.
fn unselected(place: &Place) -> Place {
    let mut place = place.clone();
    for segment in &mut place.segments {
        if let Segment::Child(name, selector) = segment {
            (name.namespace, *selector) = (None, Selector::All);
        }
    }
    place
}
