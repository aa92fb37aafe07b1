//! Checks that nothing depends on its own absence, and that files can run one after another.

use super::program::Program;
use super::syntax::Literal;
use super::{Mistake, RuleError};

pub fn check(program: &Program) -> Result<(), RuleError> {
    let mut relation_needs = vec![Vec::new(); program.relations.len()];
    for clause in program.units.iter().flat_map(|unit| &unit.clauses) {
        for head in &clause.heads {
            relation_needs[head.relation]
                .extend(clause.body.iter().filter_map(Literal::atom).map(|atom| atom.relation));
        }
    }
    let unit_of = |relation: usize| program.relations[relation].unit;
    let unit_needs: Vec<Vec<usize>> =
        program.units.iter().map(|unit| unit.inputs.iter().map(|&input| unit_of(input)).collect()).collect();

    for (index, unit) in program.units.iter().enumerate() {
        for (clause, literal) in
            unit.clauses.iter().flat_map(|clause| clause.body.iter().map(move |literal| (clause, literal)))
        {
            let Some(atom) = literal.atom() else { continue };
            let is_recursive =
                || clause.heads.iter().any(|head| reaches(&relation_needs, atom.relation, head.relation));
            let home = unit_of(atom.relation);
            let message = if !matches!(literal, Literal::Holds(_)) && is_recursive() {
                format!(
                    "unstratified negation or aggregation: `{}` depends on what this rule derives; negate a relation that does not",
                    atom.name
                )
            } else if home != index && reaches(&unit_needs, home, index) {
                format!("`{}` is in {}, which depends on this file", atom.name, program.units[home].path)
            } else {
                continue;
            };
            return Err(Mistake { line: atom.line, message }.within(&unit.path));
        }
    }
    Ok(())
}

fn reaches(successors: &[Vec<usize>], from: usize, to: usize) -> bool {
    let mut seen = vec![false; successors.len()];
    let mut pending = vec![from];
    while let Some(next) = pending.pop() {
        if !std::mem::replace(&mut seen[next], true) {
            pending.extend(&successors[next]);
        }
    }
    seen[to]
}
