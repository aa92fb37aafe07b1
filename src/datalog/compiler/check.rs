//! Declares the relations of all files, and resolves the names in their clauses.

use std::collections::HashMap;

use super::program::{LIBRARY, Program, Relation, SCHEMA, Unit};
use super::syntax::{Atom, Clause, Declaration, File, Literal, Type};
use super::{Checked, RuleError, metadata, mistake, parser, plan, strata, suggestion, types};

/// Checks rule files, given as path and text with the schema first.
pub fn compile(sources: &[(&str, &str)]) -> Result<Program, RuleError> {
    let mut checker = Checker::default();
    let mut clauses = Vec::new();
    for (path, text) in sources {
        let declared = parser::parse(text).and_then(|file| checker.declare_file(path, file));
        clauses.push(declared.map_err(|mistake| mistake.within(path))?);
    }
    for (unit, clauses) in clauses.into_iter().enumerate() {
        checker.define_file(unit, clauses).map_err(|mistake| mistake.within(sources[unit].0))?;
    }
    strata::check(&checker.program)?;
    Ok(checker.program)
}

#[derive(Default)]
struct Checker {
    program: Program,
    id_types: Vec<String>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Checker {
    fn declare_file(&mut self, path: &str, file: File) -> Checked<Vec<Clause>> {
        for (name, line) in file.types {
            if path != SCHEMA {
                return mistake(line, "only the schema declares types");
            }
            if self.id_types.contains(&name) {
                return mistake(line, format!("type `{name}` is declared twice"));
            }
            self.id_types.push(name);
        }
        let first = self.program.relations.len();
        self.program.units.push(Unit {
            path: path.to_owned(),
            docs: file.docs,
            clauses: Vec::new(),
            inputs: Vec::new(),
        });
        for declaration in file.declarations {
            self.declare(path, declaration)?;
        }
        self.program.relations[first..]
            .iter()
            .try_for_each(|relation| metadata::check_rule_id(&self.program, relation))?;
        Ok(file.clauses)
    }

    fn declare(&mut self, path: &str, declaration: Declaration) -> Checked<()> {
        let Declaration { name, line, docs, public, lattice, columns, attributes } = declaration;
        let has_set = columns.iter().any(|column| matches!(column, Type::Set(_)));
        if (public || lattice || (has_set && path != SCHEMA)) && !path.starts_with(LIBRARY) {
            return mistake(line, format!("`pub`, lattices and sets are only for files in {LIBRARY}"));
        }
        if lattice && !matches!(columns.last(), Some(Type::Set(_))) {
            return mistake(line, "the last column of a lattice is a `Set`");
        }
        columns.iter().try_for_each(|column| self.check_type_exists(column, line))?;
        let (unit, public) = (self.program.units.len() - 1, public || path == SCHEMA);
        let mut relation =
            Relation { name, unit, line, docs, columns, public, internal: false, lattice, on_demand: None, role: None };
        attributes.iter().try_for_each(|attribute| metadata::apply(attribute, &mut relation))?;

        // A private relation may hide one of the library, so that a new export breaks no rule file.
        let namesakes = self.by_name.entry(relation.name.clone()).or_default();
        let clashes = |other: &&Relation| other.unit == unit || other.unit == 0 || (other.public && public);
        if let Some(other) = namesakes.iter().map(|&index| &self.program.relations[index]).find(clashes) {
            let place = format!("{}:{}", self.program.units[other.unit].path, other.line);
            return mistake(line, format!("relation `{}` is already declared at {place}", relation.name));
        }
        namesakes.push(self.program.relations.len());
        self.program.relations.push(relation);
        Ok(())
    }

    fn check_type_exists(&self, column: &Type, line: usize) -> Checked<()> {
        match column {
            Type::Set(Some(element)) => self.check_type_exists(element, line),
            Type::Id(name) if !self.id_types.contains(name) => {
                let known = self.id_types.iter().map(String::as_str).chain(["Number", "Text"]);
                mistake(line, format!("unknown type `{name}`{}", suggestion(name, known)))
            }
            _ => Ok(()),
        }
    }

    fn define_file(&mut self, unit: usize, clauses: Vec<Clause>) -> Checked<()> {
        for mut clause in clauses {
            for head in &mut clause.heads {
                self.resolve(head, unit)?;
                if unit == 0 || self.program.relations[head.relation].unit != unit {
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
        Ok(())
    }

    fn resolve(&self, atom: &mut Atom, unit: usize) -> Checked<()> {
        let (relations, name) = (&self.program.relations, &atom.name);
        let namesakes = || self.by_name.get(name).into_iter().flatten().copied();
        let own = namesakes().find(|&index| relations[index].unit == unit);
        let Some(index) = own.or_else(|| namesakes().find(|&index| relations[index].public)) else {
            let visible = relations.iter().filter(|relation| relation.public || relation.unit == unit);
            let hint = suggestion(name, visible.map(|relation| relation.name.as_str()));
            return mistake(atom.line, format!("unknown relation `{name}`{hint}"));
        };
        let (wanted, given) = (relations[index].columns.len(), atom.arguments.len());
        if wanted != given {
            return mistake(atom.line, format!("`{name}` has {wanted} columns, but {given} are given"));
        }
        atom.relation = index;
        Ok(())
    }
}
