//! Parses clauses and their expressions. A body with alternatives becomes one clause for each choice.

use super::super::error::{Checked, require};
use super::super::lexer::Token;
use super::super::syntax::{Atom, Clause, Expr, Kind, Literal, Name};
use super::cursor::Cursor;

/// Binary operators, from the loosest to the tightest, as in Rust.
const PRECEDENCE: [&[&str]; 7] =
    [&["||"], &["&&"], &["==", "!=", "<=", ">=", "<", ">", "in"], &["|"], &["&"], &["+", "-"], &["*", "/", "%"]];
const MAX_CHOICES: usize = 256;

type Bodies = Vec<Vec<Literal>>;

impl Cursor {
    pub fn clauses(&mut self) -> Checked<Vec<Clause>> {
        let heads = self.separated(",", Self::atom)?;
        let bodies = if self.eat("<--") { self.conjunction(false)? } else { vec![Vec::new()] };
        Ok(bodies.into_iter().map(|body| Clause { heads: heads.clone(), body }).collect())
    }

    pub fn expression(&mut self) -> Checked<Expr> {
        self.binary(0, false)
    }

    /// Parses a conjunction into disjunctive normal form. Inside an alternative, a top-level `|` starts the next
    /// alternative, and is not a set union.
    fn conjunction(&mut self, is_alternative: bool) -> Checked<Bodies> {
        let (first, mut bodies) = (self.span(), vec![Vec::new()]);
        for choices in self.separated(",", |cursor| cursor.choices(is_alternative))? {
            require(bodies.len() * choices.len() <= MAX_CHOICES, first, "this has more than the limit of 256 choices")?;
            bodies = bodies.iter().flat_map(|body| choices.iter().map(|more| [&body[..], more].concat())).collect();
        }
        Ok(bodies)
    }

    fn choices(&mut self, is_alternative: bool) -> Checked<Bodies> {
        if !self.eat("(") {
            return Ok(vec![vec![self.literal(is_alternative)?]]);
        }
        let alternatives = self.separated("|", |cursor| cursor.conjunction(true))?;
        self.expect(")")?;
        Ok(alternatives.concat())
    }

    fn literal(&mut self, ends_at_bar: bool) -> Checked<Literal> {
        if self.eat("!") {
            Ok(Literal::Not(self.atom()?))
        } else if self.eat("if") {
            Ok(Literal::If(self.binary(0, ends_at_bar)?))
        } else if self.eat_keyword("let") {
            Ok(Literal::Let(self.name_before("=")?, self.binary(0, ends_at_bar)?))
        } else if self.eat("for") {
            Ok(Literal::For(self.name_before("in")?, self.binary(0, ends_at_bar)?))
        } else if self.eat("agg") {
            let (result, function) = (self.name_before("=")?, self.name_before("(")?);
            let over = if self.eat(")") { None } else { Some(self.name_before(")")?) };
            self.expect("in")?;
            Ok(Literal::Aggregate { result, function, over, atom: self.atom()? })
        } else {
            Ok(Literal::Holds(self.atom()?))
        }
    }

    fn name_before(&mut self, next: &str) -> Checked<Name> {
        let name = self.name()?;
        self.expect(next).map(|()| name)
    }

    fn atom(&mut self) -> Checked<Atom> {
        Ok(Atom { name: self.name_before("(")?, arguments: self.list(")", Self::expression)? })
    }

    fn binary(&mut self, level: usize, ends_at_bar: bool) -> Checked<Expr> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1, ends_at_bar)?;
        while let Some(symbol) = operators.iter().find(|it| self.is_at(it) && !(ends_at_bar && **it == "|")) {
            let operator = self.take_as(symbol);
            left = match *symbol {
                "in" => self.one_of(&left, &operator)?,
                _ => apply(&operator, symbol, vec![left, self.binary(level + 1, ends_at_bar)?]),
            };
        }
        Ok(left)
    }

    /// `x in [a, b]` is `x == a || x == b`.
    fn one_of(&mut self, subject: &Expr, operator: &Name) -> Checked<Expr> {
        require(matches!(subject.kind, Kind::Variable(_)), subject.span, "`in` needs a variable before it")?;
        self.expect("[")?;
        let tests =
            self.list("]", Self::expression)?.into_iter().map(|it| apply(operator, "==", vec![subject.clone(), it]));
        let any = tests.reduce(|one, other| apply(operator, "||", vec![one, other]));
        any.ok_or_else(|| operator.span.error("the list after this is empty"))
    }

    fn operand(&mut self) -> Checked<Expr> {
        let (first, token) = (self.span(), self.peek().clone());
        if !matches!(token, Token::Number(_) | Token::Text(_) | Token::Word(_) | Token::Symbol("!" | "-" | "(")) {
            return self.unexpected("a variable, a constant or `_`");
        }
        self.next += 1;
        let name = |text: &str| Name { text: text.to_owned(), span: first };
        let kind = match token {
            Token::Number(number) => Kind::Number(number),
            Token::Text(text) => Kind::Text(text),
            Token::Word(word) if word == "_" => Kind::Wildcard,
            Token::Word(word) if self.eat("(") => Kind::Call(name(&word), self.list(")", Self::expression)?),
            Token::Word(word) => Kind::Variable(word),
            Token::Symbol("!") => Kind::Call(name("!"), vec![self.operand()?]),
            Token::Symbol("-") => match self.operand()? {
                Expr { kind: Kind::Number(number), .. } => Kind::Number(-number),
                inner => Kind::Call(name("-"), vec![Expr { kind: Kind::Number(0), span: first }, inner]),
            },
            _ => self.expression().and_then(|inner| self.expect(")").map(|()| inner.kind))?,
        };
        Ok(Expr { kind, span: self.since(first) })
    }
}

fn apply(operator: &Name, symbol: &str, operands: Vec<Expr>) -> Expr {
    let span = operands[0].span.to(operands[1].span);
    Expr { kind: Kind::Call(Name { text: symbol.to_owned(), span: operator.span }, operands), span }
}
