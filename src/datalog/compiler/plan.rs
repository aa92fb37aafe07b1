//! The order in which a back end joins a body.

use super::clause::{Argument, Clause, Literal};
use super::program::{OnDemand, Relation};

pub struct Order<'c> {
    pub literals: Vec<&'c Literal>,
    /// The literals from this index on bind no head variable, so one match of them is enough.
    pub witness: usize,
}

/// Orders the body: the literals at the indices in `first`, then the rest as written, except that a filter runs as
/// early as it can, and an atom waits until it shares a variable with an earlier literal.
pub fn order<'c>(clause: &'c Clause, first: &[usize], relations: &[Relation]) -> Order<'c> {
    let wanted: Vec<_> = clause.heads.iter().flat_map(|head| head.variables()).collect();
    let mut waiting: Vec<_> = (0..clause.body.len()).filter(|at| !first.contains(at)).collect();
    let (mut first, mut is_bound) = (first.iter().copied(), vec![false; clause.variables]);
    let mut order = Order { literals: Vec::new(), witness: 0 };
    let mut cheapest = |is_bound: &[bool]| {
        let at = (0..waiting.len()).min_by_key(|&at| cost(&clause.body[waiting[at]], is_bound, relations))?;
        Some(waiting.remove(at))
    };
    while let Some(literal) = first.next().or_else(|| cheapest(&is_bound)).map(|at| &clause.body[at]) {
        order.literals.push(literal);
        for variable in literal.binds() {
            if !std::mem::replace(&mut is_bound[variable], true) && wanted.contains(&variable) {
                order.witness = order.literals.len();
            }
        }
    }
    order
}

fn cost(literal: &Literal, is_bound: &[bool], relations: &[Relation]) -> u8 {
    let Literal::Holds(atom) = literal else {
        return match literal {
            _ if !literal.reads().iter().all(|&it| is_bound[it]) => u8::MAX,
            Literal::Not(_) | Literal::If(_) => 0,
            _ => 1,
        };
    };
    let is_known = |argument| !matches!(argument, Argument::Variable(it) if !is_bound[it]) && argument != Argument::Any;
    match relations[atom.relation].on_demand {
        _ if atom.variables().all(|it| is_bound[it]) => 0,
        None if atom.variables().any(|it| is_bound[it]) => 1,
        Some(OnDemand::Lookup) if is_known(atom.arguments[0]) => 1,
        None => 2,
        Some(_) => 3,
    }
}
