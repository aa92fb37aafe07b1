//! Parses the tokens of a rule file.

use super::error::{Checked, mistake};
use super::lexer::{Token, tokens};
use super::syntax::{Aggregator, Argument, Atom, Attribute, Clause, Declaration, Expr, File, Literal, Type};

/// Binary operators, from the loosest to the tightest, as in Rust.
const PRECEDENCE: [&[&str]; 6] = [&["||"], &["&&"], &["==", "!=", "<=", ">=", "<", ">"], &["|"], &["&"], &["+", "-"]];

/// Bounds the depth of an expression, and of a join.
const MAX_TOKENS_PER_ITEM: usize = 1000;

pub fn parse(text: &str) -> Checked<File> {
    let tokens = tokens(text)?;
    let code: Vec<_> = tokens.iter().filter(|(token, _)| !matches!(token, Token::Doc(_) | Token::FileDoc(_))).collect();
    if let Some(item) =
        code.split(|(token, _)| *token == Token::Symbol(";")).find(|item| item.len() > MAX_TOKENS_PER_ITEM)
    {
        return mistake(
            item[0].1,
            format!("this is longer than the limit of {MAX_TOKENS_PER_ITEM} tokens; split it up"),
        );
    }
    Parser { tokens, next: 0 }.file()
}

struct Parser {
    tokens: Vec<(Token, usize)>,
    next: usize,
}

impl Parser {
    fn file(mut self) -> Checked<File> {
        let mut file = File::default();
        let (mut docs, mut attributes) = (String::new(), Vec::new());
        loop {
            let line = self.line();
            match self.peek().clone() {
                Token::FileDoc(text) => self.take_doc(&text, &mut file.docs),
                Token::Doc(text) => self.take_doc(&text, &mut docs),
                Token::Symbol("#[") => attributes.push(self.attribute()?),
                Token::Word(word) if matches!(word.as_str(), "pub" | "relation" | "lattice") => {
                    let declaration = self.declaration(std::mem::take(&mut docs), std::mem::take(&mut attributes));
                    file.declarations.push(declaration?);
                }
                _ if !attributes.is_empty() => return self.unexpected("a relation after the attribute"),
                Token::End => return Ok(file),
                _ => {
                    let docs = std::mem::take(&mut docs);
                    if self.eat_word("type") {
                        file.types.push((self.word()?, docs, line));
                    } else {
                        file.clauses.push(self.clause()?);
                    }
                    self.expect(";")?;
                }
            }
        }
    }

    fn take_doc(&mut self, text: &str, docs: &mut String) {
        self.next += 1;
        docs.push_str(text);
        docs.push('\n');
    }

    fn attribute(&mut self) -> Checked<Attribute> {
        let line = self.line();
        self.expect("#[")?;
        let name = self.word()?;
        let arguments = if self.eat("(") { self.list(")", Self::argument)? } else { Vec::new() };
        self.expect("]")?;
        Ok(Attribute { name, line, arguments })
    }

    fn argument(&mut self) -> Checked<(String, Argument)> {
        let key = self.word()?;
        if !self.eat("=") {
            return Ok((key, Argument::Flag));
        }
        if self.eat("[") {
            let column = |parser: &mut Self| match *parser.peek() {
                Token::Number(column) => Ok(parser.taking(column as usize)),
                _ => parser.unexpected("a column number"),
            };
            return Ok((key, Argument::Columns(self.list("]", column)?)));
        }
        match self.peek().clone() {
            Token::Text(text) => Ok(self.taking((key, Argument::Text(text)))),
            _ => self.unexpected("a string or a list of columns"),
        }
    }

    fn declaration(&mut self, docs: String, attributes: Vec<Attribute>) -> Checked<Declaration> {
        let public = self.eat_word("pub");
        let lattice = self.eat_word("lattice");
        if !lattice {
            self.expect_word("relation")?;
        }
        let (line, name) = (self.line(), self.word()?);
        self.expect("(")?;
        let columns = self.list(")", Self::column)?;
        self.expect(";")?;
        Ok(Declaration { name, line, docs, public, lattice, columns, attributes })
    }

    fn column(&mut self) -> Checked<Type> {
        let name = self.word()?;
        Ok(match name.as_str() {
            "Number" => Type::Number,
            "Text" => Type::Text,
            "Set" if self.eat("<") => {
                let element = self.column()?;
                self.expect(">")?;
                Type::Set(Some(Box::new(element)))
            }
            "Set" => Type::Set(None),
            _ => Type::Id(name),
        })
    }

    fn clause(&mut self) -> Checked<Clause> {
        let heads = self.separated(Self::atom)?;
        let body = if self.eat("<--") { self.separated(Self::literal)? } else { Vec::new() };
        Ok(Clause { heads, body })
    }

    fn literal(&mut self) -> Checked<Literal> {
        let line = self.line();
        if self.eat("!") {
            Ok(Literal::Not(self.atom()?))
        } else if self.eat_word("if") {
            Ok(Literal::If { condition: self.expression()?, line })
        } else if self.eat_word("for") {
            let variable = self.word()?;
            self.expect_word("in")?;
            Ok(Literal::For { variable, set: self.expression()?, line })
        } else if self.eat_word("agg") {
            self.aggregate()
        } else {
            Ok(Literal::Holds(self.atom()?))
        }
    }

    fn aggregate(&mut self) -> Checked<Literal> {
        let result = self.word()?;
        self.expect("=")?;
        let (line, name) = (self.line(), self.word()?);
        self.expect("(")?;
        let function = match name.as_str() {
            "count" => Aggregator::Count,
            "min" => Aggregator::Min(self.word()?),
            "max" => Aggregator::Max(self.word()?),
            _ => return mistake(line, format!("unknown aggregator `{name}`: use count, min or max")),
        };
        self.expect(")")?;
        self.expect_word("in")?;
        Ok(Literal::Aggregate { result, function, atom: self.atom()? })
    }

    fn atom(&mut self) -> Checked<Atom> {
        let (line, name) = (self.line(), self.word()?);
        self.expect("(")?;
        Ok(Atom { name, line, arguments: self.list(")", Self::expression)?, relation: 0 })
    }

    fn expression(&mut self) -> Checked<Expr> {
        self.binary(0)
    }

    fn binary(&mut self, level: usize) -> Checked<Expr> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            left = Expr::Binary(operator, Box::new(left), Box::new(self.binary(level + 1)?));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Checked<Expr> {
        if self.eat("!") {
            return Ok(Expr::Not(Box::new(self.operand()?)));
        }
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(inner);
        }
        match self.peek().clone() {
            Token::Number(number) => Ok(self.taking(Expr::Number(number))),
            Token::Text(text) => Ok(self.taking(Expr::Text(text))),
            Token::Word(word) if word == "_" => Ok(self.taking(Expr::Wildcard)),
            Token::Word(word) => {
                self.next += 1;
                Ok(if self.eat("(") {
                    Expr::Call(word, self.list(")", Self::expression)?)
                } else {
                    Expr::Variable(word)
                })
            }
            _ => self.unexpected("a variable, a constant or `_`"),
        }
    }

    /// Items up to a closing symbol, with an optional comma after the last.
    fn list<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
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

    fn separated<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn line(&self) -> usize {
        self.tokens[self.next].1
    }

    fn taking<T>(&mut self, value: T) -> T {
        self.next += 1;
        value
    }

    fn word(&mut self) -> Checked<String> {
        match self.peek().clone() {
            Token::Word(word) => Ok(self.taking(word)),
            _ => self.unexpected("a name"),
        }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        matches!(self.peek(), Token::Symbol(found) if *found == symbol) && self.taking(true)
    }

    fn eat_word(&mut self, word: &str) -> bool {
        matches!(self.peek(), Token::Word(found) if found == word) && self.taking(true)
    }

    fn expect(&mut self, symbol: &str) -> Checked<()> {
        if self.eat(symbol) { Ok(()) } else { self.unexpected(&format!("`{symbol}`")) }
    }

    fn expect_word(&mut self, word: &str) -> Checked<()> {
        if self.eat_word(word) { Ok(()) } else { self.unexpected(&format!("`{word}`")) }
    }

    fn unexpected<T>(&self, wanted: &str) -> Checked<T> {
        let found = match self.peek() {
            Token::Word(word) => format!("`{word}`"),
            Token::Number(number) => format!("`{number}`"),
            Token::Text(text) => format!("{text:?}"),
            Token::Symbol(symbol) => format!("`{symbol}`"),
            Token::Doc(_) | Token::FileDoc(_) => "a doc comment".to_owned(),
            Token::End => "the end of the file".to_owned(),
        };
        mistake(self.line(), format!("expected {wanted}, found {found}"))
    }
}
