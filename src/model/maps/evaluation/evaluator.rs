//! The state of one run: its variables, where it is, and how much work is left.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::fields::Fields;
use super::pieces::{Item, Piece, Selected};
use crate::limits;
use crate::model::assumptions::Assumptions;
use crate::model::ids::{FieldId, MapId};
use crate::model::maps::linking::Linked;
use crate::model::maps::run::{Influence, Location, Run, Source};
use crate::syntax::Span;
use crate::syntax::expression::{Expanded, Expr, Name, is_atomic};

/// Inlining can take exponential time. The largest real maps take a fiftieth of this.
const MAX_WORK: usize = 3_000_000;
/// Bounds the nesting of terms, across calls. Each level takes a few stack frames.
const MAX_DEPTH: usize = 1_200;

pub struct Evaluator<'m, 's, 'd> {
    pub linked: &'m Linked<'m>,
    pub assumptions: &'m Assumptions,
    pub fields: Fields<'s, 'd>,
    pub run: Run,
    /// The number of arguments, which are the first fields.
    pub arguments: u32,
    /// The source document: the context of global variables, and the default root of an absolute path.
    pub source: Piece,
    /// The values of the global variables. None while one is being evaluated, which cuts a circular definition.
    pub globals: FxHashMap<Expanded, Option<Rc<[Piece]>>>,
    pub frame: Frame,
    /// The enclosing loops, as indices into `Run::loops`. `guards` has the fields that enclosing conditions test.
    pub loops: Vec<usize>,
    pub guards: Vec<FieldId>,
    /// The call stack: the body of each open template or function, with the field that it was applied to.
    pub active: Vec<(&'m Expr, Option<FieldId>)>,
    /// The templates that have been applied to an unknown node.
    pub explored: FxHashSet<*const Expr>,
    pub depth: usize,
    pub work: usize,
}

/// The local state of one call of a template or a function.
pub struct Frame {
    pub file: MapId,
    pub locals: Vec<(Expanded, Rc<[Piece]>)>,
    /// What `current()` gives.
    pub current: Piece,
}

impl<'m> Evaluator<'m, '_, '_> {
    /// Charges work to the budget. Returns false once that is used up, after which nothing is evaluated.
    pub fn spend(&mut self, work: usize) -> bool {
        limits::count_steps(work);
        self.work += work;
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK
    }

    pub fn deeper(&mut self, term: &Expr, work: impl FnOnce(&mut Self) -> Vec<Piece>) -> Vec<Piece> {
        if self.depth == MAX_DEPTH {
            return self.give_up(term, "calls that nest deeper than the limit of 1,200 terms");
        }
        self.depth += 1;
        let pieces = if self.spend(1) { work(self) } else { Vec::new() };
        self.depth -= 1;
        let size: usize = pieces.iter().map(|piece| 1 + piece.sources.len()).sum();
        if self.spend(size) { pieces } else { Vec::new() }
    }

    pub fn place(&self, span: Span) -> Location {
        Location { map: Some(self.frame.file), span }
    }

    pub fn give_up(&mut self, term: &Expr, what: &'static str) -> Vec<Piece> {
        self.run.gaps.push((self.place(term.span), what));
        self.anything(term.span)
    }

    /// A value that may depend on all of every argument.
    pub fn anything(&mut self, span: Span) -> Vec<Piece> {
        let argument = |field| Piece::sure(Item::Input(Selected::new(FieldId(field), self.place(span))));
        let arguments: Vec<_> = (0..self.arguments).map(argument).collect();
        vec![self.unknown(&arguments)]
    }

    /// An unknown value that depends on these pieces.
    pub fn unknown(&mut self, pieces: &[Piece]) -> Piece {
        Piece::maybe(Item::Unknown, self.values(pieces, Influence::Computes))
    }

    pub fn variable(&mut self, name: &'m Name, is_local: bool, term: &Expr) -> Vec<Piece> {
        let behind = self.frame.locals.iter().rev().position(|it| is_local && it.0 == name.expanded());
        self.spend(if is_local { behind.unwrap_or_default() / 8 } else { 0 });
        let local = behind.map(|behind| self.frame.locals[self.frame.locals.len() - 1 - behind].1.clone());
        let Some(value) = local.or_else(|| self.global(name.expanded())) else { return vec![self.unknown(&[])] };
        let (mut pieces, place) = (value.to_vec(), self.place(term.span));
        for piece in &mut pieces {
            if let Item::Input(selected) | Item::Document(selected, _) = &mut piece.item {
                selected.place = place;
            }
        }
        pieces
    }

    /// The value of a global variable. None if it is undeclared, or defined in terms of itself.
    pub fn global(&mut self, name: Expanded) -> Option<Rc<[Piece]>> {
        if let Some(known) = self.globals.get(&name) {
            return known.clone();
        }
        let &(file, global) = self.linked.globals.get(&name)?;
        self.globals.insert(name, None);
        let outer = (std::mem::take(&mut self.loops), std::mem::take(&mut self.guards));
        let source = self.source.clone();
        let value = self.in_frame(file, &source, |this| this.bound_value(&global.binding, &source));
        let value: Rc<[Piece]> = self.converted(&global.binding, value).into();
        (self.loops, self.guards) = outer;
        self.globals.insert(name, Some(value.clone()));
        Some(value)
    }

    pub fn in_frame<T>(&mut self, file: MapId, current: &Piece, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, Frame { file, locals: Vec::new(), current: current.clone() });
        let result = work(self);
        self.frame = outer;
        result
    }

    /// The value of a binding. A binding without an operand is the empty string.
    pub fn bound_value(&mut self, binding: &'m Expr, focus: &Piece) -> Vec<Piece> {
        match binding.operands.first() {
            Some(value) => self.evaluate(value, focus),
            None => vec![Piece::maybe(Item::Atom(None), Vec::new())],
        }
    }

    pub fn bind(&mut self, binding: &'m Expr, value: Vec<Piece>) {
        let value = self.converted(binding, value);
        self.frame.locals.extend(binding.name().map(|name| (name.expanded(), value.into())));
    }

    /// Atomises a value that is bound with an atomic type, unless it stands for a parameter that was not passed.
    pub fn converted(&mut self, binding: &Expr, value: Vec<Piece>) -> Vec<Piece> {
        let is_unpassed = |piece: &Piece| match &piece.item {
            Item::Input(it) => it.field.0 >= self.arguments && self.fields.all[it.field].parent.is_none(),
            _ => false,
        };
        match binding.declared_type() {
            Some(declared) if is_atomic(declared) && !value.iter().any(is_unpassed) => {
                vec![self.text_of(&value, Influence::Passes, true)]
            }
            _ => value,
        }
    }

    /// The input fields that the text of these pieces depends on, none with a stronger influence than `influence`.
    pub fn values(&mut self, pieces: &[Piece], influence: Influence) -> Vec<Source> {
        let (mut sources, mut pending) = (Vec::with_capacity(pieces.len()), SmallVec::from_buf([pieces]));
        while let Some(pieces) = pending.pop().filter(|pieces| self.spend(pieces.len())) {
            for piece in pieces {
                sources.extend(piece.sources.iter().map(|it| Source { influence: it.influence.max(influence), ..*it }));
                self.spend(piece.sources.len());
                match &piece.item {
                    Item::Input(selected) | Item::Document(selected, _) => {
                        self.fields.all[selected.field].is_read = true;
                        sources.push(selected.source(influence));
                    }
                    Item::Built(built) => pending.push(&built.content[..]),
                    Item::Atom(_) | Item::Unknown => {}
                }
            }
        }
        sources
    }

    /// The input fields that decide whether these pieces exist, or are true.
    pub fn presences(&mut self, pieces: &[Piece], influence: Influence) -> Vec<Source> {
        let mut sources = Vec::with_capacity(pieces.len());
        for piece in pieces {
            sources.extend(piece.sources.iter().map(|it| Source { influence: it.influence.max(influence), ..*it }));
            if let Item::Input(selected) | Item::Document(selected, _) = &piece.item {
                self.fields.all[selected.field].is_tested = true;
                sources.push(Source { bypassed: None, ..selected.source(influence) });
            }
        }
        sources
    }

    /// The string value of these pieces, as one atom. `is_first` says that only the first item of a sequence is used.
    pub fn text_of(&mut self, pieces: &[Piece], influence: Influence, is_first: bool) -> Piece {
        if let ([only @ Piece { item: Item::Atom(_), .. }], Influence::Passes) = (pieces, influence) {
            return only.clone();
        }
        let mut sources = self.values(pieces, influence);
        sources.iter_mut().filter(|_| !is_first).for_each(|source| source.bypassed = None);
        Piece::maybe(Item::Atom(None), sources)
    }
}
