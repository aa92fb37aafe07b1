//! Type-checks one clause whose body is in running order, and collects its string constants.

use std::collections::HashMap;

use super::error::{Checked, mistake, suggestion};
use super::plan::unbound;
use super::program::{Relation, Texts};
use super::syntax::{Atom, Clause, Expr, Literal, Type};

const FUNCTIONS: [&str; 10] =
    ["nothing", "everything", "doubtful", "only", "when", "forget", "anyway", "scenarios", "some", "has"];
const ANY_SET: Type = Type::Set(None);

pub fn check(clause: &Clause, relations: &[Relation], texts: &mut Texts) -> Checked<()> {
    let mut scope = Scope { relations, texts, variables: HashMap::new(), line: 0 };
    clause.body.iter().try_for_each(|literal| scope.literal(literal))?;
    for head in &clause.heads {
        scope.line = head.line;
        for (argument, column) in head.arguments.iter().zip(&relations[head.relation].columns) {
            scope.expect(argument, column)?;
        }
    }
    Ok(())
}

struct Scope<'a> {
    relations: &'a [Relation],
    texts: &'a mut Texts,
    variables: HashMap<&'a str, Type>,
    line: usize,
}

impl<'a> Scope<'a> {
    fn literal(&mut self, literal: &'a Literal) -> Checked<()> {
        self.line = literal.line();
        match literal {
            Literal::Holds(atom) | Literal::Not(atom) => self.atom(atom),
            Literal::If { condition, .. } => self.expect(condition, &Type::Truth).map(drop),
            Literal::For { variable, set, .. } => match self.expression(set)? {
                Type::Set(Some(element)) => self.bind(variable, *element),
                other => mistake(self.line, format!("`for` needs a set of elements, found {other}")),
            },
            Literal::Aggregate { result, function, atom } => {
                let Some(local) = function.variable() else {
                    self.atom(atom)?;
                    return self.bind(result, Type::Number);
                };
                let outer = self.variables.remove(local);
                self.atom(atom)?;
                let Some(found) = self.variables.remove(local) else { return mistake(self.line, unbound(local)) };
                self.variables.extend(outer.map(|outer| (local, outer)));
                self.check_ordered(&found)?;
                self.bind(result, found)
            }
        }
    }

    fn atom(&mut self, atom: &'a Atom) -> Checked<()> {
        for (argument, column) in atom.arguments.iter().zip(&self.relations[atom.relation].columns) {
            match argument {
                Expr::Wildcard => {}
                Expr::Variable(name) if !self.variables.contains_key(name.as_str()) => {
                    self.bind(name, column.clone())?
                }
                Expr::Variable(_) | Expr::Number(_) | Expr::Text(_) => drop(self.expect(argument, column)?),
                _ => return mistake(self.line, "an argument in a body is a variable, a constant or `_`"),
            }
        }
        Ok(())
    }

    fn bind(&mut self, variable: &'a str, found: Type) -> Checked<()> {
        match self.variables.insert(variable, found) {
            Some(_) => mistake(self.line, format!("variable `{variable}` already has a value")),
            None => Ok(()),
        }
    }

    /// The more precise of the wanted type and the expression's own.
    fn expect(&mut self, expression: &Expr, wanted: &Type) -> Checked<Type> {
        match (self.expression(expression)?, wanted) {
            (found @ Type::Set(_), Type::Set(None)) => Ok(found),
            (Type::Set(None), Type::Set(_)) => Ok(wanted.clone()),
            (found, _) if found == *wanted => Ok(found),
            (found, _) => {
                let subject =
                    if let Expr::Variable(name) = expression { format!(" for `{name}`") } else { String::new() };
                mistake(self.line, format!("wrong type{subject}: expected {wanted}, found {found}"))
            }
        }
    }

    fn expression(&mut self, expression: &Expr) -> Checked<Type> {
        match expression {
            Expr::Wildcard => mistake(self.line, "`_` has no value here; use a variable"),
            Expr::Variable(name) => {
                self.variables.get(name.as_str()).cloned().map_or_else(|| mistake(self.line, unbound(name)), Ok)
            }
            Expr::Number(_) => Ok(Type::Number),
            Expr::Text(text) => {
                self.texts.insert(text.clone());
                Ok(Type::Text)
            }
            Expr::Not(inner) => self.expect(inner, &Type::Truth),
            Expr::Binary(operator, left, right) => self.binary(operator, left, right),
            Expr::Call(name, arguments) => self.call(name, arguments),
        }
    }

    fn binary(&mut self, operator: &str, left: &Expr, right: &Expr) -> Checked<Type> {
        let left = match operator {
            "&&" | "||" => self.expect(left, &Type::Truth)?,
            "&" | "|" | "-" => self.expect(left, &ANY_SET)?,
            "+" => self.expect(left, &Type::Number)?,
            _ => self.expression(left)?,
        };
        let both = self.expect(right, &left)?;
        match operator {
            "&" | "|" | "-" | "+" => Ok(both),
            "<" | "<=" | ">" | ">=" => self.check_ordered(&both).map(|()| Type::Truth),
            _ => Ok(Type::Truth),
        }
    }

    fn check_ordered(&self, found: &Type) -> Checked<()> {
        match found {
            Type::Number | Type::Id(_) => Ok(()),
            _ => mistake(self.line, format!("values of type {found} have no order")),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) -> Checked<Type> {
        let decision = Type::Id("Decision".to_owned());
        let set_of = |element| Type::Set(Some(Box::new(element)));
        match (name, arguments) {
            ("nothing" | "everything" | "doubtful", []) => Ok(ANY_SET),
            ("only", [element]) => self.expression(element).map(set_of),
            ("anyway", [set]) => self.expect(set, &ANY_SET),
            ("scenarios", [set]) => self.expect(set, &ANY_SET).map(|_| ANY_SET),
            ("some", [set]) => self.expect(set, &ANY_SET).map(|_| Type::Truth),
            ("when", [subject, outcome]) => {
                self.expect(subject, &decision)?;
                self.expect(outcome, &Type::Number).map(|_| ANY_SET)
            }
            ("forget", [set, decisions]) => {
                self.expect(decisions, &set_of(decision))?;
                self.expect(set, &ANY_SET)
            }
            ("has", [set, element]) => {
                let element = self.expression(element)?;
                self.expect(set, &set_of(element)).map(|_| Type::Truth)
            }
            _ if FUNCTIONS.contains(&name) => mistake(self.line, format!("wrong number of arguments for `{name}`")),
            _ => mistake(self.line, format!("unknown function `{name}`{}", suggestion(name, FUNCTIONS))),
        }
    }
}
