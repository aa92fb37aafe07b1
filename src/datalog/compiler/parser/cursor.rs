//! Walks along the tokens of a file.

use super::super::error::{Checked, Span};
use super::super::lexer::Token;
use super::super::syntax::Name;

pub struct Cursor {
    pub tokens: Vec<(Token, Span)>,
    pub next: usize,
}

impl Cursor {
    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    pub fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    /// From the start of this span to the end of the last token that was taken.
    pub fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.next - 1].1)
    }

    /// Takes the next token, and gives it this text.
    pub fn take_as(&mut self, text: impl ToString) -> Name {
        self.next += 1;
        Name { text: text.to_string(), span: self.tokens[self.next - 1].1 }
    }

    pub fn name(&mut self) -> Checked<Name> {
        match self.peek().clone() {
            Token::Word(word) => Ok(self.take_as(word)),
            _ => self.unexpected("a name"),
        }
    }

    pub fn text(&mut self) -> Checked<Name> {
        match self.peek().clone() {
            Token::Text(text) => Ok(self.take_as(text)),
            _ => self.unexpected("a string"),
        }
    }

    pub fn is_at(&self, wanted: &str) -> bool {
        matches!(self.peek(), Token::Symbol(found) if *found == wanted)
            || matches!(self.peek(), Token::Word(found) if found == wanted)
    }

    /// Takes this symbol or word, if it comes next.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let is_there = self.is_at(wanted);
        self.next += usize::from(is_there);
        is_there
    }

    /// Like `eat`, for a keyword that can also name a relation. It is not a keyword if `(` follows.
    pub fn eat_keyword(&mut self, wanted: &str) -> bool {
        self.is_at(wanted) && self.tokens[self.next + 1].0 != Token::Symbol("(") && self.eat(wanted)
    }

    pub fn expect(&mut self, wanted: &str) -> Checked<()> {
        if self.eat(wanted) { Ok(()) } else { self.unexpected(&format!("`{wanted}`")) }
    }

    /// Items up to a closing symbol, with an optional comma after the last.
    pub fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    pub fn separated<T>(&mut self, by: &str, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(by) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Checked<T> {
        let found = match self.peek() {
            Token::Word(word) => format!("`{word}`"),
            Token::Number(number) => format!("`{number}`"),
            Token::Text(text) => format!("{text:?}"),
            Token::Symbol(symbol) => format!("`{symbol}`"),
            Token::Doc(_) | Token::FileDoc(_) => "a doc comment".to_owned(),
            Token::End => "the end of the file".to_owned(),
        };
        Err(self.span().error(format!("expected {wanted}, found {found}")))
    }
}
