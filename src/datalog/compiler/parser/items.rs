//! Parses a file, and its declarations.

use super::super::error::{Checked, require};
use super::super::lexer::{Token, tokens};
use super::super::syntax::{Argument, Attribute, Declaration, File, Name, TypeName, Use, Vocabulary};
use super::cursor::Cursor;

/// Bounds the depth of an expression, and of a join.
const MAX_TOKENS_PER_ITEM: usize = 1000;

/// Parses one rule file. `index` is the file index that its spans get.
pub fn parse(text: &str, index: usize) -> Checked<File> {
    let tokens = tokens(text, index)?;
    let code: Vec<_> = tokens.iter().filter(|(token, _)| !matches!(token, Token::Doc(_) | Token::FileDoc(_))).collect();
    if let Some(item) = code.split(|it| it.0 == Token::Symbol(";")).find(|item| item.len() > MAX_TOKENS_PER_ITEM) {
        let error = item[0].1.error(format!("this is longer than the limit of {MAX_TOKENS_PER_ITEM} tokens"));
        return Err(error.help("split it up"));
    }
    let (mut cursor, mut file) = (Cursor { tokens, next: 0 }, File::default());
    let (mut docs, mut attributes) = (String::new(), Vec::new());
    loop {
        match cursor.peek().clone() {
            Token::FileDoc(line) => file.docs += &(cursor.take_as(line).text + "\n"),
            Token::Doc(line) => docs += &(cursor.take_as(line).text + "\n"),
            Token::Symbol("#[") => attributes.push(cursor.attribute()?),
            Token::End if attributes.is_empty() => return Ok(file),
            _ => cursor.item(&mut file, std::mem::take(&mut docs), std::mem::take(&mut attributes))?,
        }
    }
}

impl Cursor {
    fn item(&mut self, file: &mut File, docs: String, attributes: Vec<Attribute>) -> Checked<()> {
        let (public, is_input) = (self.eat("pub"), self.eat_keyword("input"));
        let lattice = self.eat("lattice");
        if lattice || self.eat("relation") {
            let name = self.plain_name()?;
            self.expect("(")?;
            let (columns, parameter) = (self.list(")", Self::column)?, None);
            file.declarations.push(Declaration {
                name,
                docs,
                public,
                is_input,
                lattice,
                columns,
                attributes,
                parameter,
            });
        } else if !attributes.is_empty() || is_input {
            return self.unexpected("a relation");
        } else if self.eat_keyword("enum") {
            let name = self.plain_name()?;
            self.expect("{")?;
            let words = self.list("}", |cursor| Ok(cursor.text()?.text))?;
            file.vocabularies.push(Vocabulary { name, docs, public, words });
            self.eat(";");
            return Ok(());
        } else if public {
            return self.unexpected("a relation or an enum");
        } else {
            self.private_item(file, docs)?;
        }
        self.expect(";")
    }

    fn private_item(&mut self, file: &mut File, docs: String) -> Checked<()> {
        if self.eat("type") {
            file.types.push((self.plain_name()?, docs));
        } else if self.eat_keyword("template") {
            file.template = Some(self.in_angles(Self::plain_name)?);
        } else if self.eat_keyword("use") {
            let (template, types) = (self.name()?, self.in_angles(Self::type_name)?);
            self.expect("as")?;
            file.uses.push(Use { template, types, name: self.plain_name()? });
        } else if self.eat_keyword("param") {
            file.declarations.push(self.parameter(docs)?);
        } else {
            file.clauses.extend(self.clauses()?);
        }
        Ok(())
    }

    fn parameter(&mut self, docs: String) -> Checked<Declaration> {
        let name = self.plain_name()?;
        self.expect(":")?;
        let columns = vec![(None, self.type_name()?)];
        self.expect("=")?;
        let (attributes, parameter) = (Vec::new(), Some(self.expression()?));
        Ok(Declaration { name, docs, public: false, is_input: false, lattice: false, columns, attributes, parameter })
    }

    fn attribute(&mut self) -> Checked<Attribute> {
        self.expect("#[")?;
        let name = self.name()?;
        let arguments = if self.eat("(") { self.list(")", Self::argument)? } else { Vec::new() };
        self.expect("]")?;
        Ok(Attribute { name, arguments })
    }

    fn argument(&mut self) -> Checked<(Name, Argument)> {
        let key = self.name()?;
        let column = |cursor: &mut Self| match cursor.peek().clone() {
            Token::Number(number) => Ok(cursor.take_as(number)),
            _ => cursor.name(),
        };
        let value = match (self.eat("="), self.eat("[")) {
            (false, false) => Argument::Flag,
            (true, false) => Argument::Text(self.text()?),
            (true, true) => Argument::Columns(self.list("]", column)?),
            (false, true) => return Err(key.span.error("expected `=` after this")),
        };
        Ok((key, value))
    }

    fn column(&mut self) -> Checked<(Option<Name>, TypeName)> {
        let first = self.type_name()?;
        if first.element.is_none() && self.eat(":") {
            Ok((Some(first.name), self.type_name()?))
        } else {
            Ok((None, first))
        }
    }

    fn type_name(&mut self) -> Checked<TypeName> {
        let name = self.plain_name()?;
        let mut elements = self.in_angles(Self::plain_name)?;
        require(elements.len() <= usize::from(name.text == "Set"), name.span, "only `Set` takes a type, and just one")?;
        Ok(TypeName { name, element: elements.pop() })
    }

    fn in_angles<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        if self.eat("<") { self.list(">", item) } else { Ok(Vec::new()) }
    }

    fn plain_name(&mut self) -> Checked<Name> {
        let name = self.name()?;
        require(!name.text.contains('.'), name.span, "only the relations of a template's instance have a dot")?;
        Ok(name)
    }
}
