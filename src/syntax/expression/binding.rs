//! Numbers the terms of a tree, and resolves its prefixes and the variables that it binds itself.

use rustc_hash::FxHashMap;

use super::tree::{Axis, Expr, Kind, Name, Test};
use crate::syntax::symbol::Symbol;

impl Expr {
    /// Numbers the terms and resolves their names. `outer` looks up the prefixes that are in scope around the
    /// expression. Returns the number of terms.
    pub fn bind(&mut self, outer: &mut dyn FnMut(Symbol) -> Option<Symbol>) -> u32 {
        let (prefixes, latest, locals) = Default::default();
        let mut binder = Binder { outer, prefixes, latest, locals, count: 0 };
        binder.visit(self);
        binder.count
    }
}

/// The prefix and the local name of a variable.
type Spelling = (Option<Symbol>, Symbol);

struct Binder<'o> {
    outer: &'o mut dyn FnMut(Symbol) -> Option<Symbol>,
    /// The namespaces of each prefix, the innermost last.
    prefixes: FxHashMap<Symbol, Vec<Symbol>>,
    /// The last prefix that `outer` was asked for, with its answer. The steps of a path mostly have the same one.
    latest: Option<(Symbol, Option<Symbol>)>,
    /// How many bindings of each variable name are in scope.
    locals: FxHashMap<Spelling, usize>,
    count: u32,
}

impl Binder<'_> {
    fn visit(&mut self, term: &mut Expr) {
        term.number = self.count;
        self.count += 1;
        for (prefix, uri) in term.operands.iter().filter_map(declared_prefix) {
            self.prefixes.entry(prefix).or_default().push(uri);
        }
        self.resolve(&mut term.kind);
        for operand in &mut term.operands {
            self.visit(operand);
            bound_name(operand).into_iter().for_each(|name| *self.locals.entry(name).or_default() += 1);
        }
        for name in term.operands.iter().filter_map(bound_name) {
            self.locals.entry(name).and_modify(|count| *count -= 1);
        }
        for (prefix, _) in term.operands.iter().filter_map(declared_prefix) {
            self.prefixes.get_mut(&prefix).and_then(Vec::pop);
        }
        term.predicates.iter_mut().for_each(|predicate| self.visit(predicate));
    }

    fn resolve(&mut self, kind: &mut Kind) {
        let is_local = |name: &Name| self.locals.get(&(name.prefix, name.local)) > Some(&0);
        if let Kind::Variable(name) = kind
            && is_local(name)
        {
            *kind = Kind::Local(*name);
        }
        let (name, is_element) = match kind {
            Kind::Step(axis, Test::Name(name) | Test::Wildcard(name)) => (name, *axis != Axis::ATTRIBUTE),
            Kind::Constructor(kind, Some(name)) => (name, *kind == "element"),
            Kind::Variable(name) | Kind::Local(name) | Kind::Call(name) | Kind::Function(name) => (name, false),
            Kind::Binding(_, bound) => (&mut bound.name, false),
            _ => return,
        };
        let own = |prefix: Symbol| self.prefixes.get(&prefix)?.last().copied();
        name.namespace = match name.prefix {
            Some(prefix) => own(prefix).or_else(|| self.outer_namespace(prefix)),
            None => Some(is_element.then(|| own(Symbol::default())).flatten().unwrap_or_default()),
        };
    }

    fn outer_namespace(&mut self, prefix: Symbol) -> Option<Symbol> {
        self.latest.take_if(|(latest, _)| *latest != prefix);
        self.latest.get_or_insert_with(|| (prefix, (self.outer)(prefix))).1
    }
}

fn declared_prefix(term: &Expr) -> Option<(Symbol, Symbol)> {
    if let Kind::Namespace(prefix, uri) = term.kind { Some((prefix, uri)) } else { None }
}

fn bound_name(term: &Expr) -> Option<Spelling> {
    match &term.kind {
        Kind::Binding(keyword, bound) if *keyword != "external" => Some((bound.name.prefix, bound.name.local)),
        _ => None,
    }
}
