//! A cache of what the prefixes of one file mean. A designer declares dozens, which each look-up would scan.

use rustc_hash::FxHashMap;

use super::element::{Element, Node};
use super::search::contains;
use super::symbol::Symbol;

/// None if an element other than the root may declare a namespace.
pub struct Prefixes(Option<FxHashMap<Symbol, Option<Symbol>>>);

impl Prefixes {
    pub fn of(root: Node<'_>) -> Self {
        let content = &root.document().input_text()[root.span().end()..];
        Prefixes((!contains(content, "xmlns")).then(FxHashMap::default))
    }

    pub fn namespace_at(&mut self, node: Node<'_>, prefix: Symbol) -> Option<Symbol> {
        let look_up = || node.namespace_of(&prefix).map(Symbol::new);
        self.0.as_mut().map_or_else(look_up, |known| *known.entry(prefix).or_insert_with(look_up))
    }
}
