//! The steps of each path, and which paths overlap.

use rustc_hash::FxHashMap;

use super::inputs::{Inputs, Path};
use super::namesakes::Namesakes;
use super::paths::{Paths, part_of};
use crate::model::{Content, Overlap, Place, Segment, Selector};

impl Inputs<'_, '_> {
    pub fn add_paths(&mut self, paths: &Paths) {
        let mut by_trail: FxHashMap<_, Namesakes<'_>> = FxHashMap::default();
        for (id, place) in paths.all() {
            by_trail.entry((place.variable, paths.trail(place))).or_default().add(id, place);
            self.path_variable(id, place.variable);
            paths.parent(id).into_iter().for_each(|parent| self.path_parent(id, parent));
            match place.segments.last() {
                Some(Segment::Child(name, _)) if name.is_attribute() => {
                    self.path_attribute(id);
                    self.path_attribute_name(id, name.bare(), name.namespace.as_deref().unwrap_or("*"));
                }
                Some(Segment::Child(name, _)) => {
                    self.path_element(id, &name.local, name.namespace.as_deref().unwrap_or("*"))
                }
                _ => {}
            }
            self.add_last_step(id, place);
            match place.part() {
                Some(part) => self.in_part(id, paths.id(&part_of(place.variable, part))),
                None if place.segments.is_empty() => self.whole(id, place.variable),
                None => {}
            }
        }
        for relation in [Self::OVERLAPS, Self::SURELY_OVERLAPS, Self::KILLS] {
            self.database.expect_no_duplicates(relation, 2);
        }
        for (id, place) in paths.all() {
            let mut key = (place.variable, paths.trail(place));
            let length = key.1.len();
            loop {
                for &(other_id, other) in by_trail.get(&key).into_iter().flat_map(|all| all.near(place)) {
                    self.relate((id, place), (other_id, other));
                    // A place with the same trail finds this one in its own turn.
                    if key.1.len() < length {
                        self.relate((other_id, other), (id, place));
                    }
                }
                if key.1.pop().is_none() {
                    break;
                }
            }
        }
    }

    fn add_last_step(&mut self, path: Path, place: &Place) {
        place.segments.last().and_then(Segment::name).into_iter().for_each(|name| self.path_step(path, name));
        let Some(Segment::Child(_, selector)) = place.segments.last() else { return };
        if *selector != Selector::All {
            self.path_indexed(path);
        }
        match selector {
            Selector::Position(position) => self.path_position(path, *position),
            Selector::Computed => self.path_computed(path),
            Selector::All | Selector::Key(..) => {}
        }
    }

    fn relate(&mut self, (id, place): (Path, &Place), (other_id, other): (Path, &Place)) {
        let overlap = place.overlap(other);
        if overlap == Overlap::Never {
            return;
        }
        self.overlaps(id, other_id);
        if overlap == Overlap::Surely {
            self.surely_overlaps(id, other_id)
        } else {
            self.perhaps_overlaps(id, other_id)
        }
        let is_the_message = match (&self.graph.process.variable(place.variable).content, &place.segments[..]) {
            (Content::Message { parts: Some(parts), .. }, [Segment::Part(part)]) => parts == std::slice::from_ref(part),
            _ => false,
        };
        if place.replaces(other) || (is_the_message && other.segments.is_empty()) {
            self.kills(id, other_id);
        }
    }
}
