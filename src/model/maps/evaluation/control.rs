//! Choices and loops.

use super::evaluator::Evaluator;
use super::pieces::{Item, Piece, Selected, Sureness};
use crate::model::maps::run::{Influence, Location, Source};
use crate::model::place::Name;
use crate::syntax::expression::{Expr, Kind};

impl<'m> Evaluator<'m, '_, '_> {
    /// What the truth of a condition depends on.
    pub fn test(&mut self, condition: &'m Expr, focus: &Piece) -> Vec<Source> {
        let pieces = self.evaluate(condition, focus);
        self.presences(&pieces, Influence::Tests)
    }

    /// Evaluates an `if` or a `choose`. The operands alternate between test and branch. An odd last one is the `else`.
    pub fn branches(&mut self, operands: &'m [Expr], focus: &Piece) -> Vec<Piece> {
        let (outer, mut tests, mut alternatives) = (self.guards.len(), Vec::new(), Vec::new());
        for branch in operands.chunks(2) {
            if let [condition, _] = branch {
                let sources = self.test(condition, focus);
                self.guards.extend(sources.iter().map(|source| source.field));
                tests.extend(sources);
            }
            let mut pieces = self.evaluate(&branch[branch.len() - 1], focus);
            if self.spend(pieces.len() * tests.len()) {
                pieces.iter_mut().for_each(|piece| piece.sources.extend(&tests));
            }
            alternatives.push(pieces);
        }
        self.guards.truncate(outer);
        alternatives.extend(operands.len().is_multiple_of(2).then(Vec::new));
        self.one_of(alternatives)
    }

    pub fn typeswitch(&mut self, subject: &'m Expr, cases: &'m [Expr], focus: &Piece) -> Vec<Piece> {
        let value = self.evaluate(subject, focus);
        let decision = Piece { sources: self.presences(&value, Influence::Tests), ..Piece::sure(Item::Unknown) };
        let mut alternatives = Vec::new();
        for (result, bindings) in cases.iter().filter_map(|case| case.operands.split_last()) {
            let outer = self.frame.locals.len();
            // The case narrows the type in a way that the subject's schema need not show, so the value is unknown.
            let narrowed = vec![self.unknown(&value)];
            bindings.iter().for_each(|binding| self.bind(binding, narrowed.clone()));
            alternatives.push(self.evaluate(result, focus).into_iter().map(|it| it.within(&decision)).collect());
            self.frame.locals.truncate(outer);
        }
        self.one_of(alternatives)
    }

    /// The join of alternatives, of which each run takes one. A piece is certain only if every alternative has its
    /// name.
    pub fn one_of(&mut self, mut alternatives: Vec<Vec<Piece>>) -> Vec<Piece> {
        if alternatives.len() == 1 {
            return alternatives.remove(0);
        }
        let certain = |pieces: &[Piece]| -> rustc_hash::FxHashSet<Name> {
            pieces
                .iter()
                .filter(|it| it.sureness != Sureness::Maybe)
                .filter_map(|it| self.name_of(it).cloned())
                .collect()
        };
        let may_be_empty = alternatives.iter().any(Vec::is_empty);
        let each = alternatives.iter().filter(|_| !may_be_empty).map(|it| certain(it));
        let everywhere = each.reduce(|one, other| &one & &other).unwrap_or_default();
        let mut alternatives = alternatives.into_iter();
        let mut pieces = alternatives.next().unwrap_or_default();
        alternatives.for_each(|more| pieces.extend(more));
        for piece in &mut pieces {
            let is_certain = self.name_of(piece).is_some_and(|name| everywhere.contains(name));
            piece.sureness = if is_certain { Sureness::ByName } else { Sureness::Maybe };
        }
        pieces
    }

    /// The name of a piece that is an element or an attribute.
    pub fn name_of<'p>(&'p self, piece: &'p Piece) -> Option<&'p Name> {
        match &piece.item {
            Item::Input(selected) => self.fields.all[selected.field].name.as_ref(),
            Item::Built(built) => built.name.as_ref(),
            _ => None,
        }
    }

    /// Evaluates a loop's body once for each piece, which it gets as a single item that is certainly present.
    pub fn each(
        &mut self,
        mut list: Vec<Piece>,
        place: Location,
        mut body: impl FnMut(&mut Self, Piece) -> Vec<Piece>,
    ) -> Vec<Piece> {
        list.dedup_by(|one, other| one.repeats(other));
        let mut results = Vec::new();
        for mut piece in list {
            let (loops, guards, mut item) = (self.loops.len(), self.guards.len(), Piece::sure(piece.item.clone()));
            if let Item::Input(selected) = &mut item.item {
                if selected.may_repeat {
                    self.loops.push(self.run.loops.len());
                    self.run.loops.push((selected.field, place));
                }
                self.guards.push(selected.field);
                if selected.may_repeat || piece.sureness != Sureness::Sure {
                    piece.sources = self.presences(std::slice::from_ref(&piece), Influence::Tests);
                }
                *selected = Selected::new(selected.field, selected.place);
            } else if !matches!(item.item, Item::Built(_) | Item::Document(..)) {
                item.sources.clone_from(&piece.sources);
                piece.sources = self.presences(std::slice::from_ref(&piece), Influence::Tests);
            }
            results.extend(body(self, item).into_iter().map(|it| it.within(&piece)));
            self.loops.truncate(loops);
            self.guards.truncate(guards);
            if !self.spend(1 + piece.sources.len()) {
                break;
            }
        }
        results
    }

    pub fn for_each(&mut self, list: &'m Expr, keys: &'m Expr, body: &'m Expr, focus: &Piece) -> Vec<Piece> {
        let pieces = self.evaluate(list, focus);
        self.each(pieces, self.place(list.span), |this, item| {
            let outer = std::mem::replace(&mut this.frame.current, item.clone());
            let order = this.order(keys, &item);
            let results = this.evaluate(body, &item).into_iter().map(|it| it.within(&order)).collect();
            this.frame.current = outer;
            results
        })
    }

    /// A placeholder piece that only carries the dependencies of the sort keys.
    pub fn order(&mut self, keys: &'m Expr, focus: &Piece) -> Piece {
        let pieces = self.sequence(&keys.operands, focus);
        Piece { sources: self.values(&pieces, Influence::Tests), ..Piece::sure(Item::Unknown) }
    }

    /// The clauses of a FLWOR or of a quantified expression.
    pub fn clauses(&mut self, clauses: &'m [Expr], focus: &Piece) -> Vec<Piece> {
        let (locals, guards, mut around) = (self.frame.locals.len(), self.guards.len(), Piece::sure(Item::Unknown));
        let mut results = Vec::new();
        for (index, clause) in clauses.iter().enumerate() {
            match (&clause.kind, clause.operands.first()) {
                (Kind::Binding("for" | "some" | "every", ..), Some(list)) => {
                    let pieces = self.evaluate(list, focus);
                    results = self.each(pieces, self.place(list.span), |this, item| {
                        this.bind(clause, vec![item]);
                        let results = this.deeper(clause, |this| this.clauses(&clauses[index + 1..], focus));
                        this.frame.locals.pop();
                        results
                    });
                    break;
                }
                (Kind::Binding(..), _) => {
                    let value = self.bound_value(clause, focus);
                    self.bind(clause, value);
                }
                (Kind::Keyword("where"), Some(condition)) => {
                    let tests = self.test(condition, focus);
                    self.guards.extend(tests.iter().map(|source| source.field));
                    around = Piece::maybe(Item::Unknown, tests);
                }
                (Kind::Keyword("order by"), _) => around.sources.extend(self.order(clause, focus).sources),
                _ => results = self.sequence(&clause.operands, focus),
            }
        }
        self.frame.locals.truncate(locals);
        self.guards.truncate(guards);
        results.into_iter().map(|it| it.within(&around)).collect()
    }
}
