//! Merges the pieces of a result, by name, into one tree of fields.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::evaluator::Evaluator;
use super::fields::{Typed, hint};
use super::pieces::{Item, Piece, Sureness};
use crate::model::definitions::agreed;
use crate::model::ids::FieldId;
use crate::model::maps::run::{Influence, Listing, Source};
use crate::model::place::Name;

/// The children of one name across the instances of a field, and how many instances certainly have one.
#[derive(Default)]
struct Namesakes<'p> {
    pieces: Vec<&'p Piece>,
    certain_in: usize,
    last_certain: Option<usize>,
}

impl<'d> Evaluator<'_, '_, 'd> {
    /// Builds the tree of the result. A BPEL copy keeps the name of its destination, so the destination's type applies
    /// to the root, whatever the map calls it.
    pub fn set_result(&mut self, pieces: &[Piece], destination: Typed<'d>) {
        let pieces = self.as_content(pieces.to_vec());
        let name = agreed(pieces.iter().filter_map(|piece| self.name_of(piece))).cloned();
        let typings = match &name {
            Some(name) if self.fields.schemas.is_untyped(&destination.typings) => self.fields.schemas.of_element(name),
            _ => destination.typings,
        };
        let other = name.as_ref().zip(destination.name.as_ref()).filter(|(made, declared)| !made.matches(declared));
        let listing =
            other.map_or(Listing::Unknown, |(made, declared)| Listing::OtherRoot(hint(made, [declared].into_iter())));
        let root = self.fields.root(Typed { name, typings });
        self.fields.all[root].listing = listing;
        self.run.destination = destination.name;
        // Constant text beside the root, such as white space, is not an instance of the root.
        let is_text = |piece: &&Piece| matches!(piece.item, Item::Atom(_)) && piece.sources.is_empty();
        let mut pending = vec![(root, Vec::from_iter(pieces.iter().filter(|piece| !is_text(piece))))];
        let is_made = pieces.iter().any(|piece| piece.sureness != Sureness::Maybe);
        self.fields.all[root].is_certain = is_made;
        while let Some((field, instances)) = pending.pop().filter(|it| self.spend(it.1.len())) {
            let children = self.merge(field, &instances);
            self.spend(children.len() * (1 + children.len() / 8));
            let first = pending.len();
            for (name, Namesakes { pieces, certain_in, .. }) in children {
                if self.is_exhausted() {
                    break;
                }
                let child = self.fields.child(field, &name);
                self.fields.all[child].is_certain = certain_in == instances.len();
                pending.push((child, pieces));
            }
            pending[first..].reverse();
        }
        self.run.result = Some(root);
    }

    /// Notes what the instances of a field are made of, and returns their children.
    fn merge<'p>(&mut self, field: FieldId, instances: &[&'p Piece]) -> IndexMap<Name, Namesakes<'p>, FxBuildHasher> {
        let mut children: IndexMap<_, Namesakes<'_>, _> = IndexMap::default();
        for (index, &instance) in instances.iter().enumerate() {
            let Item::Built(built) = &instance.item else {
                self.add_unbuilt(field, instance, Influence::Passes);
                continue;
            };
            self.feed(field, &instance.sources, Influence::Tests);
            self.run.writes.push((field, built.place, built.is_copy));
            let texts = built.content.iter().filter(|piece| matches!(piece.item, Item::Atom(_)));
            let is_joined = texts.clone().count() > 1
                && texts.clone().any(|piece| piece.sources.iter().all(|it| it.influence != Influence::Tests));
            self.spend(built.content.len());
            for piece in &built.content {
                let Some(name) = self.name_of(piece) else {
                    self.add_unbuilt(field, piece, if is_joined { Influence::Computes } else { Influence::Passes });
                    continue;
                };
                let namesakes = children.entry(*name).or_default();
                namesakes.pieces.push(piece);
                if piece.sureness != Sureness::Maybe && namesakes.last_certain.replace(index) != Some(index) {
                    namesakes.certain_in += 1;
                }
            }
        }
        children
    }

    /// Adds a piece that the map did not construct to a result field: a text, a copy from the input, or an unknown.
    fn add_unbuilt(&mut self, field: FieldId, piece: &Piece, influence: Influence) {
        self.feed(field, &piece.sources, influence);
        self.fields.all[field].is_open |= !matches!(piece.item, Item::Atom(_));
        if let Item::Input(selected) = &piece.item {
            self.feed(field, &[selected.source(influence)], influence);
            if self.name_of(piece).is_some() {
                self.run.writes.push((field, selected.place, true));
            }
        }
    }

    fn feed(&mut self, field: FieldId, sources: &[Source], influence: Influence) {
        self.spend(sources.len());
        self.run
            .feeds
            .extend(sources.iter().map(|it| (Source { influence: it.influence.max(influence), ..*it }, field)));
    }
}
