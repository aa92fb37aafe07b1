//! An index of places whose steps have the same names. It avoids comparing two places with different constant
//! selectors, which cannot overlap.

use rustc_hash::FxHashMap;

use super::inputs::Path;
use crate::model::{Place, Segment, Selector};

/// The depth of a step with a constant selector, and the key that the selector tests (None for a position).
type Axis<'p> = (usize, Option<&'p str>);
type Group<'p> = Vec<(Path, &'p Place)>;

#[derive(Default)]
pub struct Namesakes<'p> {
    /// The places that have a constant selector, grouped by their last one.
    selected: FxHashMap<Axis<'p>, FxHashMap<&'p Selector, Group<'p>>>,
    others: Group<'p>,
}

impl<'p> Namesakes<'p> {
    pub fn add(&mut self, path: Path, place: &'p Place) {
        match (0..place.segments.len()).rev().find_map(|depth| constant_at(place, depth)) {
            Some((axis, selector)) => self.selected.entry(axis).or_default().entry(selector).or_default(),
            None => &mut self.others,
        }
        .push((path, place));
    }

    /// A superset of the places that can overlap `place`.
    pub fn near(&self, place: &'p Place) -> impl Iterator<Item = &(Path, &'p Place)> {
        let groups = self.selected.iter().flat_map(move |(&axis, groups)| {
            let own = constant_at(place, axis.0).filter(|(own, _)| *own == axis).map(|(_, selector)| selector);
            own.and_then(|own| groups.get(own)).into_iter().chain(groups.values().take_while(move |_| own.is_none()))
        });
        groups.flatten().chain(&self.others)
    }
}

fn constant_at(place: &Place, depth: usize) -> Option<(Axis<'_>, &Selector)> {
    match place.segments.get(depth)? {
        Segment::Child(_, selector @ Selector::Position(_)) => Some(((depth, None), selector)),
        Segment::Child(_, selector @ Selector::Key(key, _)) => Some(((depth, Some(key)), selector)),
        _ => None,
    }
}
