//! The value of each kind of term.

use super::evaluator::Evaluator;
use super::pieces::{Item, Piece, Sureness};
use crate::model::maps::run::Influence;
use crate::syntax::expression::{Expr, Kind};

impl<'m> Evaluator<'m, '_, '_> {
    /// `focus` is the context item.
    pub fn evaluate(&mut self, term: &'m Expr, focus: &Piece) -> Vec<Piece> {
        self.deeper(term, |this| {
            let pieces = this.unfiltered(term, focus);
            this.filter(pieces, &term.predicates)
        })
    }

    /// Evaluates the terms in order, and concatenates their values. A binding is in scope for the terms after it.
    pub fn sequence(&mut self, terms: &'m [Expr], focus: &Piece) -> Vec<Piece> {
        let (outer, mut pieces) = (self.frame.locals.len(), Vec::new());
        for term in terms {
            if matches!(term.kind, Kind::Binding(..)) {
                let value = self.bound_value(term, focus);
                self.bind(term, value);
            } else if pieces.is_empty() {
                pieces = self.evaluate(term, focus);
            } else {
                pieces.extend(self.evaluate(term, focus));
            }
        }
        self.frame.locals.truncate(outer);
        pieces
    }

    fn unfiltered(&mut self, term: &'m Expr, focus: &Piece) -> Vec<Piece> {
        let operands = &term.operands[..];
        match &term.kind {
            Kind::Number(_) => vec![Piece::sure(Item::Atom(None))],
            Kind::Text(text) => vec![Piece::sure(Item::Atom(Some(text.as_str().into())))],
            Kind::Variable(name) => self.variable(name, false, term),
            Kind::Local(name) => self.variable(name, true, term),
            Kind::Call(name) => self.call(name, term, focus),
            Kind::Path(start) => self.path(*start, term, focus),
            Kind::Constructor(sort, name) => self.construct(sort, name.as_ref(), term, focus),
            Kind::Keyword(keyword) => self.keyword(keyword, term, focus),
            Kind::Group | Kind::Operator("," | "|" | "union") | Kind::Typed("treat as", _) => {
                self.sequence(operands, focus)
            }
            Kind::Operator(operator) => self.operation(operator, operands, focus),
            Kind::Typed("call-template", name) => self.call_template(name, term, focus),
            Kind::Typed("apply-templates", mode) => self.application(mode, term, focus),
            Kind::Typed(operator, _) => {
                let pieces = self.sequence(operands, focus);
                let influence = if *operator == "cast as" { Influence::Passes } else { Influence::Computes };
                vec![self.text_of(&pieces, influence, true)]
            }
            Kind::Namespace(..) => Vec::new(),
            // The syntax error is already recorded as a flaw, so this adds no gap.
            Kind::Malformed => self.anything(term.span),
            Kind::Step(..) | Kind::Binding(..) | Kind::Function(_) => self.give_up(term, "a term that stands alone"),
        }
    }

    fn keyword(&mut self, keyword: &str, term: &'m Expr, focus: &Piece) -> Vec<Piece> {
        match (keyword, &term.operands[..]) {
            ("if", operands) => self.branches(operands, focus),
            ("flwor", clauses) => self.clauses(clauses, focus),
            ("some" | "every", clauses) => {
                let pieces = self.clauses(clauses, focus);
                vec![Piece::maybe(Item::Atom(None), self.presences(&pieces, Influence::Computes))]
            }
            ("typeswitch", [subject, cases @ ..]) => self.typeswitch(subject, cases, focus),
            ("for-each", [list, keys, body]) => self.for_each(list, keys, body, focus),
            ("value-of", operands) => {
                let pieces = self.sequence(operands, focus);
                vec![self.text_of(&pieces, Influence::Passes, true)]
            }
            ("copy", content) => self.shallow_copy(content, term, focus),
            ("update", operands) => self.update(operands, focus),
            ("unknown", _) => self.give_up(term, "an instruction"),
            (_, operands) => self.sequence(operands, focus),
        }
    }

    /// An XQuery Update expression. Its result is unknown, since updated nodes need not keep to their schema.
    fn update(&mut self, operands: &'m [Expr], focus: &Piece) -> Vec<Piece> {
        let (outer, mut pieces) = (self.frame.locals.len(), Vec::new());
        for operand in operands {
            let is_copy = matches!(operand.kind, Kind::Binding(..));
            let value = if is_copy { self.bound_value(operand, focus) } else { self.evaluate(operand, focus) };
            pieces.push(self.unknown(&value));
            if is_copy {
                self.bind(operand, pieces[pieces.len() - 1..].to_vec());
            }
        }
        self.frame.locals.truncate(outer);
        vec![self.unknown(&pieces)]
    }

    fn operation(&mut self, operator: &str, operands: &'m [Expr], focus: &Piece) -> Vec<Piece> {
        match (operator, operands) {
            ("intersect" | "except", [left, right]) => {
                let (mut pieces, others) = (self.evaluate(left, focus), self.evaluate(right, focus));
                let tests = self.presences(&others, Influence::Tests);
                for piece in &mut pieces {
                    piece.sureness = Sureness::Maybe;
                    piece.sources.extend(&tests);
                }
                pieces
            }
            ("and" | "or", [left, right]) => {
                let (first, outer) = (self.test(left, focus), self.guards.len());
                self.guards.extend(first.iter().map(|source| source.field));
                let second = self.test(right, focus);
                self.guards.truncate(outer);
                vec![Piece::maybe(Item::Atom(None), [first, second].concat())]
            }
            _ => {
                // A comparison of lists looks at every item.
                let is_arithmetic = matches!(operator, "+" | "-" | "*" | "div" | "idiv" | "mod");
                let pieces = self.sequence(operands, focus);
                vec![self.text_of(&pieces, Influence::Computes, is_arithmetic)]
            }
        }
    }
}
