//! Reads a formula, with NuSMV's precedence.

use super::names::Names;
use super::tree::{Connective, Formula, Logic, Quantifier, Temporal};
use crate::bvm::automaton::{Aspect, Atom};
use crate::datalog::compiler::suggestion;

const MAX_DEPTH: usize = 200;

/// From the loosest to the tightest.
const CONNECTIVES: [Connective; 4] = [Connective::Implies, Connective::Iff, Connective::Or, Connective::And];
const QUANTIFIERS: [Option<Quantifier>; 3] = [Some(Quantifier::All), Some(Quantifier::Some), None];
const TEMPORALS: [Temporal; 3] = [Temporal::Next, Temporal::Eventually, Temporal::Always];

type Parsed = Result<Formula, String>;

struct Parser<'a> {
    rest: &'a str,
    logic: Logic,
    names: &'a Names<'a>,
    depth: usize,
}

pub fn parse(text: &str, logic: Logic, names: &Names<'_>) -> Parsed {
    let mut parser = Parser { rest: text.trim_start(), logic, names, depth: 0 };
    let formula = parser.binary(0)?;
    match parser.word() {
        "U" => Err("CTL writes until as A[p U q] or E[p U q]".to_owned()),
        _ if parser.rest.is_empty() => Ok(formula),
        _ => Err(parser.expected("an operator")),
    }
}

impl<'a> Parser<'a> {
    fn word(&self) -> &'a str {
        self.rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default()
    }

    fn take(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn take_word(&mut self, word: &str) -> bool {
        self.word() == word && self.take(word)
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        if self.take(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at `{}`", rest.chars().take(20).collect::<String>()),
        }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Result<Box<Formula>, String> {
        if self.depth == MAX_DEPTH {
            return Err(format!("it nests deeper than the limit of {MAX_DEPTH} levels"));
        }
        self.depth += 1;
        let formula = parse(self);
        self.depth -= 1;
        formula.map(Box::new)
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(&connective) = CONNECTIVES.get(level) else { return self.until() };
        let mut left = self.binary(level + 1)?;
        while self.take(connective.symbol()) {
            let right_level = if connective == Connective::Implies { level } else { level + 1 };
            left = Formula::Binary(connective, Box::new(left), self.nested(|parser| parser.binary(right_level))?);
        }
        Ok(left)
    }

    fn until(&mut self) -> Parsed {
        let mut left = self.unary()?;
        while self.logic == Logic::Ltl && self.take_word("U") {
            left = Formula::Until(None, Box::new(left), self.nested(Self::unary)?);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        if self.take("!") {
            return Ok(Formula::Not(self.nested(Self::unary)?));
        }
        if self.take("(") {
            let inner = self.nested(|parser| parser.binary(0))?;
            return self.expect(")").map(|()| *inner);
        }
        for quantifier in QUANTIFIERS {
            let letter = Quantifier::symbol(quantifier);
            if let Some(operator) = TEMPORALS.into_iter().find(|it| self.take_word(&format!("{letter}{}", it.symbol())))
            {
                self.check_logic(quantifier, operator.symbol())?;
                return Ok(Formula::Unary(quantifier, operator, self.nested(Self::unary)?));
            }
            if quantifier.is_some() && self.take_word(letter) {
                self.check_logic(quantifier, "")?;
                self.expect("[")?;
                let left = self.nested(|parser| parser.binary(0))?;
                self.expect("U")?;
                let right = self.nested(|parser| parser.binary(0))?;
                return self.expect("]").map(|()| Formula::Until(quantifier, left, right));
            }
        }
        self.atom()
    }

    fn check_logic(&self, quantifier: Option<Quantifier>, operator: &str) -> Result<(), String> {
        match (self.logic, quantifier) {
            (Logic::Ctl, None) => Err(format!("`{operator}` is LTL; write A{operator} or E{operator}, or use --ltl")),
            (Logic::Ltl, Some(_)) => Err(format!("`{}{operator}` is CTL; use --ctl", Quantifier::symbol(quantifier))),
            _ => Ok(()),
        }
    }

    fn atom(&mut self) -> Parsed {
        let plain = [
            ("TRUE", Formula::Constant(true)),
            ("FALSE", Formula::Constant(false)),
            ("end", Formula::Atom(Atom::End)),
            ("success", Formula::Atom(Atom::Success)),
            ("deadlock", Formula::Atom(Atom::Deadlock)),
        ];
        let known: Vec<_> = plain.iter().map(|it| it.0).chain(Aspect::ALL.map(Aspect::name)).collect();
        if let Some((_, formula)) = plain.into_iter().find(|(word, _)| self.take_word(word)) {
            return Ok(formula);
        }
        let Some(aspect) = Aspect::ALL.into_iter().find(|aspect| self.take_word(aspect.name())) else {
            return Err(match self.word() {
                "" => self.expected("a formula"),
                word => format!("`{word}` is no atom or operator{}", suggestion(word, known)),
            });
        };
        self.expect("(")?;
        let (name, rest) = self.rest.split_at(self.rest.find(')').unwrap_or(self.rest.len()));
        self.rest = rest;
        self.expect(")")?;
        Ok(Formula::Atom(Atom::Of(aspect, self.names.find(aspect, name.trim())?)))
    }
}
