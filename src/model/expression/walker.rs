//! Walks an expression for the places that it touches.

use super::environment::Environment;
use super::{functions, lexical};
use crate::model::access::{Access, Certainty, Manner, Purpose};
use crate::model::definitions::Alias;
use crate::model::ids::VarId;
use crate::model::place::{Name, Place, Segment, Selector};
use crate::syntax::Symbol;
use crate::syntax::expression::{Axis, Expr, Kind, Name as Callee, Start, Test, parse};

pub struct Walker<'a> {
    environment: &'a mut dyn Environment,
    pub reads: Vec<Access>,
    /// The place that each term selects, by its number.
    pub selections: Vec<(u32, Place)>,
    /// Whether it calls a function that is unknown, and so may have a side effect.
    pub calls_out: bool,
    /// Whether it calls a function whose result changes by itself.
    pub volatile: bool,
    pub certainty: Certainty,
    /// The variables that the expression binds itself, the innermost last.
    locals: Vec<(Symbol, Option<Place>)>,
}

/// An argument after the variable's name in `getVariableData`, if it is a plain string: its text and its tree.
pub type Argument<'e> = Option<(&'e str, Option<&'e Expr>)>;

impl<'a> Walker<'a> {
    pub fn new(environment: &'a mut dyn Environment) -> Self {
        let (reads, selections, locals) = Default::default();
        Walker { environment, reads, selections, calls_out: false, volatile: false, certainty: Certainty::Sure, locals }
    }

    /// Records all that evaluating the expression reads. Relative paths start at `context`.
    pub fn read(&mut self, expression: &Expr, context: Option<&Place>) {
        self.read_as(expression, context, Manner::Plain);
    }

    /// Like `read`, with the manner in which the selected place is used. Returns that place, if there is one.
    pub fn read_as(&mut self, expression: &Expr, context: Option<&Place>, manner: Manner) -> Option<Place> {
        match (manner, expression.binary(), expression.core_call()) {
            (Manner::Truth, Some((left, "or" | "and", right)), _) => self.short_circuit(left, right, context, manner),
            (Manner::Truth, _, Some(("not" | "boolean", [inner]))) => _ = self.read_as(inner, context, manner),
            _ => {
                let place = self.select(expression, context)?;
                // The start of a relative path has already been read, so this read cannot be the one that faults.
                let purpose = if is_relative(expression) { Purpose::Inspect } else { Purpose::Evaluate };
                self.reads.push(Access { manner, ..Access::new(place.clone(), purpose).at_most(self.certainty) });
                return Some(place);
            }
        }
        None
    }

    fn short_circuit(&mut self, left: &Expr, right: &Expr, context: Option<&Place>, manner: Manner) {
        self.read_as(left, context, manner);
        let outer = std::mem::replace(&mut self.certainty, Certainty::Conditional);
        self.read_as(right, context, manner);
        self.certainty = outer;
    }

    /// The place that the expression selects, if it is one. Records what is read on the way there.
    pub fn select(&mut self, term: &Expr, context: Option<&Place>) -> Option<Place> {
        let mut place = match (&term.kind, &term.operands[..]) {
            (Kind::Path(Start::Operand), [first, steps @ ..]) => {
                let start = self.select(first, context);
                self.follow(start, steps)
            }
            (Kind::Path(Start::Root), steps) => self.follow(context.cloned().map(anywhere_in_part), steps),
            (Kind::Path(_), steps) => self.follow(context.cloned(), steps),
            (Kind::Variable(name), _) if name.prefix.is_none() => Some(self.environment.reference(&name.local)),
            // A name with a prefix is the engine's own, such as `$ode:pid`.
            (Kind::Variable(_), _) => {
                self.volatile = true;
                None
            }
            (Kind::Local(name), _) => {
                self.locals.iter().rfind(|(it, _)| *it == name.local).and_then(|(_, it)| it.clone())
            }
            (Kind::Group, [inner]) => self.select(inner, context),
            (Kind::Call(name), arguments) => self.function(name, arguments, term.number, context),
            (Kind::Operator("or" | "and"), [left, right]) => {
                self.short_circuit(left, right, context, Manner::Plain);
                None
            }
            (Kind::Text(_), _) => None,
            (_, operands) => {
                self.read_in_turn(operands, context);
                None
            }
        };
        self.predicates(&term.predicates, place.as_ref());
        if let Some(place) = place.as_mut().filter(|_| !term.predicates.is_empty()) {
            let unfiltered = place.clone();
            if let Some(Segment::Child(_, selector)) = place.segments.last_mut() {
                *selector = Selector::Computed;
            }
            let own = self.selections.iter_mut().filter(|(number, it)| *number > term.number && *it == unfiltered);
            own.for_each(|(_, it)| *it = place.clone());
        }
        self.note(term, place)
    }

    /// Reads the operands in order. A binding is in scope for the operands after it.
    fn read_in_turn(&mut self, operands: &[Expr], context: Option<&Place>) {
        let outer = self.locals.len();
        for operand in operands {
            match &operand.kind {
                Kind::Binding(_, bound) => {
                    let place = operand.operands.first().and_then(|it| self.read_as(it, context, Manner::Plain));
                    self.locals.push((bound.name.local, place));
                }
                _ => self.read(operand, context),
            }
        }
        self.locals.truncate(outer);
    }

    /// The place that a query selects inside `base`. An absolute path starts with the name of `base` itself.
    pub fn query(&mut self, base: Place, query: &Expr) -> Place {
        let selected = match (&query.kind, &query.operands[..]) {
            (Kind::Path(Start::Root), steps) => {
                // A first step that is not the root can only be meant for a child of it.
                let is_other = |step| {
                    name_in(step).is_some_and(|name| match self.environment.root_name(&base) {
                        Some(root) => name.local != root,
                        None => self.environment.has_child(&base, &name),
                    })
                };
                let root = steps.first().filter(|&it| matches!(it.kind, Kind::Step(Axis::CHILD, _)) && !is_other(it));
                root.into_iter().for_each(|root| _ = self.note(root, Some(base.clone())));
                let place = self.follow(Some(base.clone()), &steps[usize::from(root.is_some())..]);
                self.note(query, place)
            }
            _ => self.select(query, Some(&base)),
        };
        selected.unwrap_or_else(|| base.then(Segment::Any))
    }

    /// The place at which a variable holds a property, or anywhere in it if no alias says.
    pub fn property(&mut self, variable: &str, property: &str) -> Place {
        let whole = self.environment.place(variable, None);
        match self.environment.alias(whole.variable, property) {
            Some(alias) => self.aliased(variable, alias),
            None => whole.then(Segment::Any),
        }
    }

    pub fn aliased(&mut self, variable: &str, Alias { part, query }: Alias) -> Place {
        let whole = self.environment.place(variable, None);
        let base = self.environment.place(variable, part.as_deref());
        match query.map(|query| parse(&query)) {
            None => base,
            // An alias is not in the process, so its query cannot see variables.
            Some(Ok(mut query)) => {
                query.tree.bind(&mut |_| None);
                Walker::new(&mut NoVariables(whole)).query(base, &query.tree)
            }
            Some(Err(_)) => base.then(Segment::Any),
        }
    }

    fn note(&mut self, term: &Expr, place: Option<Place>) -> Option<Place> {
        self.selections.extend(place.clone().map(|place| (term.number, place)));
        place
    }

    fn follow(&mut self, mut place: Option<Place>, steps: &[Expr]) -> Option<Place> {
        for step in steps {
            let Kind::Step(axis, test) = &step.kind else {
                self.read(step, place.as_ref());
                place = place.map(|place| place.then(Segment::Any));
                continue;
            };
            let is_loose = *axis != Axis::ATTRIBUTE && self.environment.matches_bare_steps();
            let namespace = |name: Name| name.namespace.filter(|it| !(is_loose && it.is_empty()));
            let name = name_in(step).map(|name| Name { namespace: namespace(name), ..name });
            let child = |selector| name.map_or(Segment::Any, |name| Segment::Child(name, selector));
            let advance = |place: Place, selector| match (*axis, test) {
                (Axis::SELF, _) | (Axis::CHILD, Test::Kind("text")) => place,
                (Axis::CHILD | Axis::ATTRIBUTE | Axis::DESCENDANT | Axis::DESCENDANT_OR_SELF, _) => {
                    place.then(child(selector))
                }
                _ => anywhere_in_part(place),
            };
            if !step.predicates.is_empty() {
                let candidates = place.clone().map(|place| advance(place, Selector::All));
                self.predicates(&step.predicates, candidates.as_ref());
            }
            place = place.map(|place| advance(place, selector(&step.predicates)));
            if place.as_ref().is_some_and(|place| place.segments.last() != Some(&Segment::Any)) {
                place = self.note(step, place);
            }
        }
        place
    }

    fn predicates(&mut self, predicates: &[Expr], candidates: Option<&Place>) {
        predicates.iter().for_each(|predicate| self.read(predicate, candidates));
    }

    fn function(&mut self, function: &Callee, arguments: &[Expr], term: u32, context: Option<&Place>) -> Option<Place> {
        let name = function.local.as_str();
        let listed = self.environment.assumptions().filter(|it| it.knows_namespace_of(function));
        let volatile = listed.is_some_and(|it| it.volatile.contains(name));
        let unknown = !volatile && listed.is_none_or(|it| !it.pure.contains(name));
        match (arguments.first().and_then(Expr::literal), arguments.get(1).and_then(Expr::literal)) {
            (Some(variable), Some(property)) if functions::reads_a_property(name) => {
                return Some(self.property(variable, property));
            }
            (Some(variable), _) if functions::names_a_variable(name) => {
                let texts: Vec<_> =
                    arguments[1..].iter().map(|it| Some((it.literal()?, it.operands.first()))).collect();
                let place = self.named_place(variable, &texts);
                for computed in arguments[1..].iter().filter(|argument| argument.literal().is_none()) {
                    self.read(computed, context);
                    self.guess_in_strings(computed);
                }
                if name.ends_with("Data") {
                    return Some(place);
                }
                self.calls_out |= unknown;
                self.selections.push((term, place.clone()));
                self.reads.push(Access::new(place, Purpose::Evaluate).at_most(self.certainty));
                return None;
            }
            _ => {}
        }
        self.volatile |= volatile;
        self.calls_out |= unknown;
        for argument in arguments {
            self.read(argument, context);
            if let Some(variable) =
                argument.literal().filter(|_| unknown).and_then(|name| self.environment.declared(name))
            {
                self.reads.push(Access::new(Place::whole(variable), Purpose::Inspect).at_most(Certainty::Guessed));
            }
        }
        None
    }

    /// The place of `getVariableData(variable, part, query)`. A variable without parts takes its query second.
    pub fn named_place(&mut self, variable: &str, rest: &[Argument<'_>]) -> Place {
        let part = rest.first().copied().flatten().map(|(text, _)| text).filter(|part| !functions::is_query(part));
        let base = self.environment.place(variable, part.filter(|part| !part.is_empty()));
        match rest[usize::from(part.is_some())..] {
            [] | [Some(("", _))] => base,
            [Some((_, Some(query)))] if query.kind == Kind::Path(Start::Root) => self.query(base, query),
            [Some((query, _))] => {
                self.guess_in(query);
                base.then(Segment::Any)
            }
            _ => base.then(Segment::Any),
        }
    }

    fn guess_in(&mut self, query: &str) {
        self.reads.extend(lexical::dollar_reads(query, self.environment));
    }

    /// A query that is put together from strings may name variables in them.
    fn guess_in_strings(&mut self, expression: &Expr) {
        match expression.plain() {
            Some((Kind::Text(text), _)) => self.guess_in(text),
            Some((Kind::Call(_), arguments)) => arguments.iter().for_each(|it| self.guess_in_strings(it)),
            _ => {}
        }
    }
}

/// Whether the expression starts from the context, or from a variable that it binds itself.
fn is_relative(expression: &Expr) -> bool {
    match &expression.bare().kind {
        Kind::Path(Start::Operand) => matches!(expression.bare().operands[0].kind, Kind::Local(_)),
        kind => matches!(kind, Kind::Path(_) | Kind::Local(_)),
    }
}

/// The child or attribute that a step names.
fn name_in(step: &Expr) -> Option<Name> {
    match &step.kind {
        Kind::Step(Axis::CHILD, Test::Name(name)) => Some(Name::of_term(name, false)),
        Kind::Step(Axis::ATTRIBUTE, Test::Name(name)) => Some(Name::of_term(name, true)),
        _ => None,
    }
}

/// Widens a place to anywhere in its part or variable, as after a step on an upward or sibling axis.
fn anywhere_in_part(mut place: Place) -> Place {
    place.segments.truncate(usize::from(place.part().is_some()));
    place.then(Segment::Any)
}

fn selector(predicates: &[Expr]) -> Selector {
    let only = match predicates {
        [] => return Selector::All,
        [only] => only,
        _ => return Selector::Computed,
    };
    if let Some((Kind::Number(position), _)) = only.plain() {
        return Selector::Position(*position as u32);
    }
    if let Some((key, "=", value)) = only.binary()
        && let (Kind::Path(Start::Context), [step], Some(value)) = (&key.kind, &key.operands[..], value.literal())
        && let Kind::Step(axis, Test::Name(name)) = &step.kind
    {
        return Selector::Key(Name::of_term(name, *axis == Axis::ATTRIBUTE).local, value.into());
    }
    Selector::Computed
}

/// An environment in which every name means anywhere in one variable.
struct NoVariables(Place);

impl Environment for NoVariables {
    fn declared(&self, _: &str) -> Option<VarId> {
        None
    }

    fn place(&mut self, _: &str, _: Option<&str>) -> Place {
        self.0.clone().then(Segment::Any)
    }

    fn alias(&self, _: VarId, _: &str) -> Option<Alias> {
        None
    }
}
