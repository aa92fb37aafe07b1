//! The nodes that a map constructs.

use super::evaluator::Evaluator;
use super::pieces::{Built, Item, Piece};
use crate::model::maps::reading::MapSort;
use crate::model::maps::run::Influence;
use crate::model::place::Name;
use crate::syntax::Span;
use crate::syntax::expression::{self, Expr};

/// Bounds the height of a constructed tree, which a chain of variables can raise without any nesting in the text.
const MAX_HEIGHT: usize = 1_000;

impl<'m> Evaluator<'m, '_, '_> {
    pub fn construct(
        &mut self,
        sort: &str,
        name: Option<&expression::Name>,
        term: &'m Expr,
        focus: &Piece,
    ) -> Vec<Piece> {
        let (mut content, is_query) = (self.sequence(&term.operands, focus), self.linked.main.1.sort == MapSort::Query);
        content.retain(|piece| !matches!(&piece.item, Item::Atom(Some(text)) if text.trim_ascii().trim().is_empty()));
        let named = |is_attribute: bool| name.map(|it| Name::of_term(it, is_attribute));
        // The span of a direct constructor covers only its name, and not its content.
        let length =
            name.filter(|_| is_query).map(|name| 1 + name.prefix.map_or(0, |it| it.len() + 1) + name.local.len());
        let span = Span::new(
            term.span.start(),
            length.map_or(term.span.end(), |it| term.span.end().min(term.span.start() + it)),
        );
        match sort {
            "element" | "attribute" if name.is_none() => vec![self.unknown(&content)],
            "element" => vec![self.build(named(false), content, span, false)],
            "attribute" => {
                let text = self.joined(&content);
                vec![self.build(named(true), vec![text], span, false)]
            }
            "document" => vec![self.build(None, content, span, false)],
            "text" => vec![self.joined(&content)],
            // A comment or a message is no part of the data.
            _ => {
                self.values(&content, Influence::Passes);
                Vec::new()
            }
        }
    }

    /// XSLT's `copy`.
    pub fn shallow_copy(&mut self, content: &'m [Expr], term: &Expr, focus: &Piece) -> Vec<Piece> {
        let name = self.name_of(focus).cloned();
        if matches!(focus.item, Item::Atom(_)) || name.as_ref().is_some_and(Name::is_attribute) {
            return vec![focus.clone()];
        }
        let mut content = self.sequence(content, focus);
        match (&focus.item, name) {
            (_, Some(name)) => vec![self.build(Some(name), content, term.span, true)],
            (Item::Document(..) | Item::Built(_), _) => content,
            _ => {
                content.push(focus.clone());
                vec![self.unknown(&content)]
            }
        }
    }

    fn joined(&mut self, pieces: &[Piece]) -> Piece {
        self.text_of(pieces, if pieces.len() > 1 { Influence::Computes } else { Influence::Passes }, true)
    }

    fn build(&mut self, name: Option<Name>, pieces: Vec<Piece>, span: Span, is_copy: bool) -> Piece {
        let content = self.as_content(pieces);
        let heights =
            content.iter().filter_map(|it| if let Item::Built(it) = &it.item { Some(it.height) } else { None });
        let height = 1 + heights.max().unwrap_or_default();
        if height > MAX_HEIGHT {
            return self.unknown(&content);
        }
        let is_fragment = name.is_none() && self.linked.main.1.module.is_xslt1;
        Piece::sure(Item::Built(Built { name, place: self.place(span), content, is_copy, is_fragment, height }.into()))
    }

    /// Turns pieces into element content: a document is replaced by its children, and an input node is marked as read.
    pub fn as_content(&mut self, pieces: Vec<Piece>) -> Vec<Piece> {
        let mut content = Vec::with_capacity(pieces.len());
        for piece in pieces {
            match &piece.item {
                Item::Built(built) if built.name.is_none() && self.spend(built.content.len()) => {
                    content.extend(built.content.iter().map(|inner| inner.clone().within(&piece)))
                }
                Item::Input(selected) | Item::Document(selected, _) => {
                    self.fields.all[selected.field].is_read = true;
                    content.push(Piece { item: Item::Input(*selected), ..piece });
                }
                _ => content.push(piece),
            }
        }
        content
    }
}
