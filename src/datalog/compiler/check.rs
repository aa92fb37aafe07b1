//! Declares the relations of all files, and resolves the names in their clauses.

use std::collections::HashMap;

use super::error::{Checked, RuleError, mistake, suggestion};
use super::program::{Program, Relation, Unit};
use super::syntax::{Atom, Clause, Declaration, File, Literal, Type};
use super::{metadata, parser, plan, strata, types};

/// Checks rule files, given as path and text: the built-in ones with the schema first, and those of a user.
/// Loading more files changes no index of a built-in unit, relation or string.
pub fn compile(built_in: &[(&str, &str)], loaded: &[(&str, &str)]) -> Result<Program, RuleError> {
    let mut checker = Checker::default();
    let mut clauses = Vec::new();
    for (index, (path, text)) in built_in.iter().chain(loaded).enumerate() {
        let declared = parser::parse(text).and_then(|file| checker.declare_file(path, index < built_in.len(), file));
        clauses.push((path, declared.map_err(|mistake| mistake.within(path))?));
    }
    for (unit, (path, clauses)) in clauses.into_iter().enumerate() {
        checker.define_file(unit, clauses).map_err(|mistake| mistake.within(path))?;
    }
    strata::check(&checker.program)?;
    Ok(checker.program)
}

#[derive(Default)]
struct Checker {
    program: Program,
    by_name: HashMap<String, Vec<usize>>,
}

impl Checker {
    fn declare_file(&mut self, path: &str, is_built_in: bool, file: File) -> Checked<Vec<Clause>> {
        for (name, docs, line) in file.types {
            if !self.program.units.is_empty() {
                return mistake(line, "only the schema declares types");
            }
            if self.is_type(&name) {
                return mistake(line, format!("type `{name}` is declared twice"));
            }
            self.program.types.push((name, docs));
        }
        let first = self.program.relations.len();
        self.program.units.push(Unit {
            path: path.to_owned(),
            is_built_in,
            docs: file.docs,
            clauses: Vec::new(),
            inputs: Vec::new(),
        });
        for declaration in file.declarations {
            self.declare(declaration)?;
        }
        self.program.relations[first..]
            .iter()
            .try_for_each(|relation| metadata::check_rule_id(&self.program, relation))?;
        Ok(file.clauses)
    }

    fn declare(&mut self, declaration: Declaration) -> Checked<()> {
        let Declaration { name, line, docs, public, lattice, columns, attributes } = declaration;
        let (unit, units) = (self.program.units.len() - 1, &self.program.units);
        let is_input = units[unit].is_schema();
        let has_set = columns.iter().any(|column| matches!(column, Type::Set(_)));
        if (public || lattice || has_set) && !units[unit].is_library() && !is_input {
            return mistake(line, "`pub`, lattices and sets are only for files in a folder named lib");
        }
        if lattice && !matches!(columns.last(), Some(Type::Set(_))) {
            return mistake(line, "the last column of a lattice is a `Set`");
        }
        columns.iter().try_for_each(|column| self.check_type_exists(column, line))?;
        let public = public || is_input;
        let mut relation =
            Relation { name, unit, line, docs, columns, public, internal: false, lattice, on_demand: None, role: None };
        attributes.iter().try_for_each(|attribute| metadata::apply(attribute, &mut relation, is_input))?;

        // A user's relation may hide any built-in one, so that a new one breaks no rule file.
        let namesakes = self.by_name.entry(relation.name.clone()).or_default();
        let clashes = |other: &&Relation| match other.unit {
            home if units[home].is_schema() => units[unit].is_built_in,
            home => home == unit || (other.public && public && units[home].is_built_in == units[unit].is_built_in),
        };
        if let Some(other) = namesakes.iter().map(|&index| &self.program.relations[index]).find(clashes) {
            let place = format!("{}:{}", self.program.units[other.unit].path, other.line);
            return mistake(line, format!("relation `{}` is already declared at {place}", relation.name));
        }
        namesakes.push(self.program.relations.len());
        self.program.relations.push(relation);
        Ok(())
    }

    fn is_type(&self, name: &str) -> bool {
        self.program.types.iter().any(|(known, _)| known == name)
    }

    fn check_type_exists(&self, column: &Type, line: usize) -> Checked<()> {
        match column {
            Type::Set(Some(element)) => self.check_type_exists(element, line),
            Type::Id(name) if !self.is_type(name) => {
                let known = self.program.types.iter().map(|(name, _)| name.as_str()).chain(["Number", "Text"]);
                mistake(line, format!("unknown type `{name}`{}", suggestion(name, known)))
            }
            _ => Ok(()),
        }
    }

    fn define_file(&mut self, unit: usize, clauses: Vec<Clause>) -> Checked<()> {
        let is_schema = self.program.units[unit].is_schema();
        for mut clause in clauses {
            for head in &mut clause.heads {
                self.resolve(head, unit)?;
                if is_schema || self.program.relations[head.relation].unit != unit {
                    return mistake(head.line, format!("`{}` is an input here, so no rule can add to it", head.name));
                }
            }
            for literal in &mut clause.body {
                if let Literal::Holds(atom) | Literal::Not(atom) | Literal::Aggregate { atom, .. } = literal {
                    self.resolve(atom, unit)?;
                }
            }
            clause.body = plan::order(clause.body, &self.program.relations)?;
            types::check(&clause, &self.program.relations, &mut self.program.texts)?;

            let Program { relations, units, .. } = &mut self.program;
            for atom in clause.body.iter().filter_map(Literal::atom) {
                let relation = &relations[atom.relation];
                if relation.unit != unit && relation.on_demand.is_none() && !units[unit].inputs.contains(&atom.relation)
                {
                    units[unit].inputs.push(atom.relation);
                }
            }
            units[unit].clauses.push(clause);
        }
        // A relation that is always empty would make a mistake look like a clean audit.
        let heads = || self.program.units[unit].clauses.iter().flat_map(|clause| &clause.heads);
        let is_idle = |(index, _): &(usize, &Relation)| !is_schema && heads().all(|head| head.relation != *index);
        match self.program.relations_of(unit).find(is_idle) {
            Some((_, Relation { name, line, .. })) => {
                mistake(*line, format!("no rule derives `{name}`; add one that starts `{name}(`"))
            }
            None => Ok(()),
        }
    }

    fn resolve(&self, atom: &mut Atom, unit: usize) -> Checked<()> {
        let (relations, name) = (&self.program.relations, &atom.name);
        let namesakes = || self.by_name.get(name).into_iter().flatten().copied();
        let (units, here) = (&self.program.units, &self.program.units[unit]);
        let is_visible = |relation: &Relation| {
            let is_offered = !relation.internal || (here.is_built_in && here.is_library());
            relation.unit == unit
                || (relation.public && is_offered && (units[relation.unit].is_built_in || !here.is_built_in))
        };
        let own = namesakes().find(|&index| relations[index].unit == unit);
        let Some(index) = own.or_else(|| namesakes().rfind(|&index| is_visible(&relations[index]))) else {
            let visible = relations.iter().filter(|relation| is_visible(relation));
            let hint = suggestion(name, visible.map(|relation| relation.name.as_str()));
            return mistake(atom.line, format!("unknown relation `{name}`{hint}"));
        };
        let (wanted, given) = (relations[index].columns.len(), atom.arguments.len());
        if wanted != given {
            return mistake(
                atom.line,
                format!(
                    "`{name}` has {wanted} columns, but {given} are given; write it as {}",
                    relations[index].signature()
                ),
            );
        }
        atom.relation = index;
        Ok(())
    }
}
