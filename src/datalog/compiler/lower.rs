//! Checks the names, types and enum values of one clause, and numbers its variables.

use std::collections::HashMap;

use super::calls::{self, expect};
use super::clause::{Aggregator, Argument, Atom, Clause, Literal, Value};
use super::error::{Checked, RuleError, Span, require};
use super::functions::{Function, Sort};
use super::program::Pattern;
use super::scopes::{Names, Scope};
use super::syntax::{self, Expr, Kind, Name};
use super::types::{Column, Constant, Type};

struct Lowering<'a, 's> {
    names: &'a mut Names<'s>,
    scope: &'a Scope<'s>,
    /// The variables bound so far, each with its number and type.
    variables: HashMap<&'a str, (usize, Type)>,
    count: usize,
    /// Each variable that is bound from an enum column, with the index of that enum's vocabulary.
    words: Vec<(&'a str, usize)>,
    body: Vec<Literal>,
}

pub fn lower<'s>(clause: &syntax::Clause, names: &mut Names<'s>, scope: &Scope<'s>) -> Checked<Clause> {
    let (variables, words, body) = Default::default();
    let mut lowering = Lowering { names, scope, variables, count: 0, words, body };
    lowering.bind_parameters(clause);
    lowering.note_words(clause)?;
    let mut waiting: Vec<_> = clause.body.iter().collect();
    while let Some(first) = waiting.first() {
        let Some(next) = waiting.iter().position(|it| lowering.unbound_input(it).is_none()) else {
            let (name, span) = lowering.unbound_input(first).expect("no literal is ready");
            return Err(unbound(name, span));
        };
        let literal = lowering.literal(waiting.remove(next))?;
        lowering.body.push(literal);
    }
    let heads = clause.heads.iter().map(|head| lowering.head(head)).collect::<Checked<_>>()?;
    Ok(Clause { heads, body: lowering.body, variables: lowering.count, span: clause.heads[0].name.span })
}

fn unbound(name: &str, span: Span) -> RuleError {
    let error = span.error(format!("variable `{name}` is unbound: no positive relation of the body gives it a value"));
    error.help("bind it in one, or write `_`")
}

impl<'a> Lowering<'a, '_> {
    /// Binds each parameter that the clause uses, as a variable joined with the parameter's one-tuple relation.
    fn bind_parameters(&mut self, clause: &'a syntax::Clause) {
        let in_heads = clause.heads.iter().flat_map(syntax::Atom::variables);
        for (name, span) in clause.body.iter().flat_map(syntax::Literal::variables).chain(in_heads) {
            if let Some(relation) =
                self.names.parameter(name, self.scope).filter(|_| !self.variables.contains_key(name))
            {
                let Column { kind, vocabulary, .. } = self.names.program.relations[relation].columns[0].clone();
                self.words.extend(vocabulary.map(|it| (name, it)));
                let arguments = vec![Argument::Variable(self.bind(name, kind))];
                self.body.push(Literal::Holds(Atom { relation, arguments, span }));
            }
        }
    }

    fn note_words(&mut self, clause: &'a syntax::Clause) -> Checked<()> {
        for literal in &clause.body {
            let syntax::Literal::Holds(atom) = literal else { continue };
            for (argument, column) in atom.arguments.iter().zip(self.resolve(atom)?.1) {
                if let (Kind::Variable(name), Some(vocabulary)) = (&argument.kind, column.vocabulary) {
                    self.words.push((name, vocabulary));
                }
            }
        }
        Ok(())
    }

    fn unbound_input(&self, literal: &'a syntax::Literal) -> Option<(&'a str, Span)> {
        let is_positive = matches!(literal, syntax::Literal::Holds(_));
        literal.variables().into_iter().find(|(name, _)| !is_positive && !self.variables.contains_key(name))
    }

    fn literal(&mut self, literal: &'a syntax::Literal) -> Checked<Literal> {
        Ok(match literal {
            syntax::Literal::Holds(atom) => Literal::Holds(self.atom(atom)?),
            syntax::Literal::Not(atom) => Literal::Not(self.atom(atom)?),
            syntax::Literal::If(condition) => {
                let (value, found) = self.value(condition)?;
                expect(condition, &found, &Type::Truth).map(|()| Literal::If(value))?
            }
            syntax::Literal::Let(name, expression) => {
                let (value, found) = self.value(expression)?;
                Literal::Let(self.bind_new(name, found)?, value)
            }
            syntax::Literal::For(name, set) => match self.value(set)? {
                (value, Type::Set(Some(element))) => Literal::For(self.bind_new(name, *element)?, value),
                (_, other) => return Err(set.span.error(format!("`for` needs a set of elements, found {other}"))),
            },
            syntax::Literal::Aggregate { result, function, over, atom } => {
                self.aggregate(result, function, over, atom)?
            }
        })
    }

    fn aggregate(
        &mut self,
        result: &'a Name,
        name: &Name,
        over: &'a Option<Name>,
        atom: &'a syntax::Atom,
    ) -> Checked<Literal> {
        let unknown =
            || name.span.error(format!("unknown aggregator `{}`", name.text)).help("use count, min, max or union");
        let (_, function) = Aggregator::ALL.into_iter().find(|it| it.0 == name.text).ok_or_else(unknown)?;
        require(
            (function == Aggregator::Count) == over.is_none(),
            name.span,
            "`count` takes no variable, and the others one",
        )?;
        let Some(Name { text: local, span }) = over else {
            let atom = self.atom(atom)?;
            return Ok(Literal::Aggregate { result: self.bind_new(result, Type::Number)?, function, over: None, atom });
        };
        let outer = self.variables.remove(local.as_str());
        let atom = self.atom(atom)?;
        let (over, found) = self.variables.remove(local.as_str()).ok_or_else(|| unbound(local, *span))?;
        self.variables.extend(outer.map(|outer| (local.as_str(), outer)));
        match function {
            Aggregator::Union => require(matches!(found, Type::Set(_)), *span, "`union` takes a set")?,
            _ => calls::expect_order(&found, *span)?,
        }
        Ok(Literal::Aggregate { result: self.bind_new(result, found)?, function, over: Some(over), atom })
    }

    fn resolve(&self, atom: &syntax::Atom) -> Checked<(usize, Vec<Column>)> {
        let (index, program) = (self.names.relation(&atom.name, self.scope)?, &self.names.program);
        let relation = &program.relations[index];
        let (wanted, given) = (relation.columns.len(), atom.arguments.len());
        if wanted != given {
            let error =
                atom.name.span.error(format!("`{}` has {wanted} columns, but {given} are given", atom.name.text));
            return Err(error.help(format!("it is {}", program.signature(relation))));
        }
        Ok((index, relation.columns.clone()))
    }

    fn atom(&mut self, atom: &'a syntax::Atom) -> Checked<Atom> {
        let (relation, columns) = self.resolve(atom)?;
        let argument = |(argument, column): (&'a Expr, Column)| match &argument.kind {
            Kind::Wildcard => Ok(Argument::Any),
            Kind::Variable(name) if !self.variables.contains_key(name.as_str()) => {
                Ok(Argument::Variable(self.bind(name, column.kind)))
            }
            Kind::Call(..) => {
                let error = argument.span.error("an argument in a body is a variable, a constant or `_`");
                Err(error.help("give this a name first, with `let NAME = ...`"))
            }
            _ => self.argument(argument, &column),
        };
        let arguments = atom.arguments.iter().zip(columns).map(argument).collect::<Checked<_>>()?;
        Ok(Atom { relation, arguments, span: atom.name.span })
    }

    fn head(&mut self, atom: &'a syntax::Atom) -> Checked<Atom> {
        let (relation, columns) = self.resolve(atom)?;
        let mut arguments = Vec::new();
        for (argument, column) in atom.arguments.iter().zip(&columns) {
            arguments.push(self.argument(argument, column)?);
            // An enum column may only get words of its enum, since no rule could match any other text there.
            let Some(wanted) = column.vocabulary.map(|it| &self.names.program.vocabularies[it]) else { continue };
            let fits = |it: usize| self.names.program.vocabularies[it].words.iter().all(|it| wanted.words.contains(it));
            if !matches!(argument.kind, Kind::Text(_)) && !self.vocabularies_of(argument).any(fits) {
                let error = argument.span.error(format!("this may be a text that is not a word of `{}`", wanted.name));
                return Err(error.help("take it from a column of that type, or declare this column as `Text`"));
            }
        }
        Ok(Atom { relation, arguments, span: atom.name.span })
    }

    /// Lowers an argument. A call becomes a fresh variable, bound by a `let` in the body.
    fn argument(&mut self, argument: &'a Expr, column: &Column) -> Checked<Argument> {
        let (value, found) = self.value(argument)?;
        expect(argument, &found, &column.kind)?;
        column.vocabulary.map_or(Ok(()), |vocabulary| self.check_word(argument, vocabulary))?;
        Ok(match value {
            Value::Constant(constant) => Argument::Constant(constant),
            Value::Variable(variable) => Argument::Variable(variable),
            call => {
                self.body.push(Literal::Let(self.count, call));
                self.count += 1;
                Argument::Variable(self.count - 1)
            }
        })
    }

    fn value(&mut self, expression: &'a Expr) -> Checked<(Value, Type)> {
        let mut constant = |constant, kind| Ok((Value::Constant(self.names.program.constants.add(constant)), kind));
        match &expression.kind {
            Kind::Wildcard => Err(expression.span.error("`_` has no value here").help("use a variable")),
            Kind::Number(number) => constant(Constant::Number(*number), Type::Number),
            Kind::Text(text) => constant(Constant::Text(text.clone()), Type::Text),
            Kind::Variable(name) => {
                let (number, kind) = self.variables.get(name.as_str()).ok_or_else(|| unbound(name, expression.span))?;
                Ok((Value::Variable(*number), kind.clone()))
            }
            Kind::Call(name, arguments) => self.call(name, arguments),
        }
    }

    fn call(&mut self, name: &Name, arguments: &'a [Expr]) -> Checked<(Value, Type)> {
        let lowered =
            arguments.iter().map(|argument| self.value(argument).map(|(value, kind)| (value, (argument, kind))));
        let (mut values, typed): (Vec<_>, Vec<_>) = lowered.collect::<Checked<_>>()?;
        let (signature, result) = calls::resolve(name, &typed)?;
        for (_, argument) in signature.parameters.iter().zip(arguments).filter(|(it, _)| it.1 == Sort::Pattern) {
            self.note_pattern(argument)?;
        }
        if let (Function::Equal | Function::Unequal, [one, other]) = (signature.function, arguments) {
            self.vocabularies_of(one).try_for_each(|vocabulary| self.check_word(other, vocabulary))?;
            self.vocabularies_of(other).try_for_each(|vocabulary| self.check_word(one, vocabulary))?;
        }
        let more = values.split_off(signature.parameters.len());
        let mut apply = |mut operands: Vec<Value>, is_first: bool| {
            // Values of different types can have the same cell, so a key also holds their types.
            if signature.function == Function::Key {
                let kinds = typed.iter().filter(|_| is_first).map(|it| format!("{},", it.1)).collect();
                operands.push(Value::Constant(self.names.program.constants.add(Constant::Text(kinds))));
            }
            Value::Apply(signature.function, operands)
        };
        let first = apply(values, true);
        Ok((more.into_iter().fold(first, |so_far, next| apply(vec![so_far, next], false)), result))
    }

    fn note_pattern(&mut self, pattern: &Expr) -> Checked<()> {
        let known = match &pattern.kind {
            Kind::Text(text) => Some(Pattern::Written(text.clone())),
            Kind::Variable(name) => self.names.parameter(name, self.scope).map(Pattern::Parameter),
            _ => None,
        };
        let known = known.ok_or_else(|| pattern.span.error("a regular expression is a string or a parameter"))?;
        self.names.program.patterns.push((known, pattern.span));
        Ok(())
    }

    fn vocabularies_of(&self, expression: &Expr) -> impl Iterator<Item = usize> {
        let is_it = move |it: &&(&str, usize)| matches!(&expression.kind, Kind::Variable(name) if name == it.0);
        self.words.iter().filter(is_it).map(|it| it.1)
    }

    fn check_word(&self, expression: &Expr, vocabulary: usize) -> Checked<()> {
        let Kind::Text(word) = &expression.kind else { return Ok(()) };
        self.names.program.vocabularies[vocabulary].check(word, expression.span)
    }

    fn bind(&mut self, name: &'a str, kind: Type) -> usize {
        self.variables.insert(name, (self.count, kind));
        self.count += 1;
        self.count - 1
    }

    fn bind_new(&mut self, Name { text, span }: &'a Name, kind: Type) -> Checked<usize> {
        require(!self.variables.contains_key(text.as_str()), *span, &format!("variable `{text}` already has a value"))?;
        Ok(self.bind(text, kind))
    }
}
