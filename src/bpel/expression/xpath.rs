//! Walks an XPath expression for the places that it touches.

use xpath_eval::{
    Axis, EqualityOp, Expr, FilterExpr, FunctionCall, LocationPath, NodeTest, PathExpr, PrimaryExpr, Step,
};

use super::{Environment, call, functions, lexical, literal, parse, primary, unwrapped};
use crate::bpel::{Access, Certainty, Manner, Name, Place, Purpose, Segment, Selector};

pub struct Walker<'a> {
    environment: &'a mut dyn Environment,
    pub reads: Vec<Access>,
    /// Whether it calls a function that is unknown, and so may have a side effect.
    pub calls_out: bool,
    /// Whether it calls a function whose result changes by itself.
    pub volatile: bool,
    certainty: Certainty,
}

impl<'a> Walker<'a> {
    pub fn new(environment: &'a mut dyn Environment) -> Self {
        Walker { environment, reads: Vec::new(), calls_out: false, volatile: false, certainty: Certainty::Sure }
    }

    /// Records all that evaluating the expression reads. Relative paths start at `context`.
    pub fn read(&mut self, expression: &Expr, context: Option<&Place>) {
        self.read_as(expression, context, Manner::Plain);
    }

    /// The same, where the expression is used in this manner if it is a path.
    pub fn read_as(&mut self, expression: &Expr, context: Option<&Place>, manner: Manner) {
        match (manner, unwrapped(expression), call(expression)) {
            (Manner::Truth, Expr::Or(left, right) | Expr::And(left, right), _) => {
                self.short_circuit(left, right, context, manner)
            }
            (Manner::Truth, _, Some(("not" | "boolean", [inner]))) => self.read_as(inner, context, manner),
            (_, bare, _) => {
                let Some(place) = self.select(expression, context) else { return };
                // The context was read on the way here, so a relative path cannot be the read that faults.
                let purpose = if matches!(bare, Expr::Path(PathExpr::Location(_))) {
                    Purpose::Inspect
                } else {
                    Purpose::Evaluate
                };
                self.reads.push(Access { manner, ..Access::new(place, purpose).at_most(self.certainty) });
            }
        }
    }

    fn short_circuit(&mut self, left: &Expr, right: &Expr, context: Option<&Place>, manner: Manner) {
        self.read_as(left, context, manner);
        let outer = std::mem::replace(&mut self.certainty, Certainty::Conditional);
        self.read_as(right, context, manner);
        self.certainty = outer;
    }

    /// The place that the expression selects, if it is one. Records what is read on the way there.
    pub fn select(&mut self, expression: &Expr, context: Option<&Place>) -> Option<Place> {
        match expression {
            Expr::Path(PathExpr::Location(path)) => return self.follow_from(context.cloned(), path),
            Expr::Path(PathExpr::Filter(filter)) => return self.filter(filter, context),
            Expr::Path(PathExpr::FilterLocation(filter, path)) => {
                let start = self.filter(filter, context);
                return self.follow(start, &path.steps);
            }
            Expr::Negate(inner) => self.read(inner, context),
            Expr::Or(left, right) | Expr::And(left, right) => self.short_circuit(left, right, context, Manner::Plain),
            Expr::Equality(left, _, right)
            | Expr::Relational(left, _, right)
            | Expr::Additive(left, _, right)
            | Expr::Multiplicative(left, _, right)
            | Expr::Union(left, right) => {
                self.read(left, context);
                self.read(right, context);
            }
        }
        None
    }

    /// The place that a query selects inside `base`. An absolute path starts with the name of `base` itself.
    pub fn query(&mut self, base: Place, query: &Expr) -> Place {
        match query {
            Expr::Path(PathExpr::Location(path)) if path.is_absolute => {
                // A first step that is not the root can only be meant for a child of it.
                let is_other = |step: &Step| {
                    self.name_in(step).zip(self.environment.root_name(&base)).is_some_and(|(it, root)| it.local != root)
                };
                let names_root = path.steps.first().is_none_or(|root| root.axis == Axis::Child && !is_other(root));
                let steps = if names_root { path.steps.get(1..).unwrap_or_default() } else { &path.steps };
                self.follow(Some(base.clone()), steps)
            }
            _ => self.select(query, Some(&base)),
        }
        .unwrap_or_else(|| base.then(Segment::Any))
    }

    /// The place at which a variable holds a property, or anywhere in it if no alias says.
    pub fn property(&mut self, variable: &str, property: &str) -> Place {
        let whole = self.environment.place(variable, None);
        let Some((part, query)) = self.environment.alias(whole.variable, property) else {
            return whole.then(Segment::Any);
        };
        let base = self.environment.place(variable, part.as_deref());
        match query.map(|query| parse(&query)) {
            None => base,
            // An alias is not in the process, so its query cannot see variables.
            Some(Ok(query)) => Walker::new(&mut NoVariables(whole)).query(base, &query),
            Some(Err(_)) => base.then(Segment::Any),
        }
    }

    fn record(&mut self, place: Place, purpose: Purpose) {
        self.reads.push(Access::new(place, purpose).at_most(self.certainty));
    }

    fn filter(&mut self, filter: &FilterExpr, context: Option<&Place>) -> Option<Place> {
        let mut place = match &filter.primary {
            // A name with a prefix is the engine's own, such as `$ode:pid`.
            PrimaryExpr::Variable(name) if name.prefix.is_some() => {
                self.volatile = true;
                None
            }
            PrimaryExpr::Variable(name) => Some(self.environment.reference(&name.local)),
            PrimaryExpr::Parenthesized(inner) => self.select(inner, context),
            PrimaryExpr::Function(function) => self.function(function, context),
            PrimaryExpr::Literal(_) | PrimaryExpr::Number(_) => None,
        };
        self.predicates(&filter.predicates, place.as_ref());
        if let Some(Segment::Child(_, selector)) = place.as_mut().and_then(|place| place.segments.last_mut())
            && !filter.predicates.is_empty()
        {
            *selector = Selector::Computed;
        }
        place
    }

    fn follow_from(&mut self, context: Option<Place>, path: &LocationPath) -> Option<Place> {
        self.follow(context.map(|place| if path.is_absolute { anywhere_in_part(place) } else { place }), &path.steps)
    }

    fn follow(&mut self, mut place: Option<Place>, steps: &[Step]) -> Option<Place> {
        for step in steps {
            let name = self.name_in(step);
            let child = |selector| name.clone().map_or(Segment::Any, |name| Segment::Child(name, selector));
            let advance = |place: Place, selector| match (step.axis, &step.node_test) {
                (Axis::SelfAxis, _) => place,
                (Axis::Child, NodeTest::Text) => place,
                (Axis::Child | Axis::Attribute | Axis::Descendant | Axis::DescendantOrSelf, _) => {
                    place.then(child(selector))
                }
                _ => anywhere_in_part(place),
            };
            if !step.predicates.is_empty() {
                let candidates = place.clone().map(|place| advance(place, Selector::All));
                self.predicates(&step.predicates, candidates.as_ref());
            }
            place = place.map(|place| advance(place, selector(&step.predicates)));
        }
        place
    }

    /// The child or attribute that a step names.
    fn name_in(&self, step: &Step) -> Option<Name> {
        let (marker, name) = match (step.axis, &step.node_test) {
            (Axis::Child, NodeTest::QName(name)) => ("", name),
            (Axis::Attribute, NodeTest::QName(name)) => ("@", name),
            _ => return None,
        };
        let namespace = name.prefix.as_ref().map_or(Some(String::new()), |prefix| self.environment.namespace(prefix));
        Some(Name { local: format!("{marker}{}", name.local), namespace })
    }

    fn predicates(&mut self, predicates: &[Expr], candidates: Option<&Place>) {
        predicates.iter().for_each(|predicate| self.read(predicate, candidates));
    }

    fn function(&mut self, function: &FunctionCall, context: Option<&Place>) -> Option<Place> {
        let (name, arguments) = (function.name.local.as_str(), function.args.as_slice());
        match (arguments.first().and_then(literal), arguments.get(1).and_then(literal)) {
            (Some(variable), Some(property)) if functions::reads_a_property(name) => {
                return Some(self.property(variable, property));
            }
            (Some(variable), _) if functions::names_a_variable(name) => {
                let texts: Vec<_> = arguments[1..].iter().map(literal).collect();
                let place = self.named_place(variable, &texts);
                for computed in arguments[1..].iter().filter(|argument| literal(argument).is_none()) {
                    self.read(computed, context);
                    self.guess_in_strings(computed);
                }
                if name.ends_with("Data") {
                    return Some(place);
                }
                self.record(place, Purpose::Evaluate);
                return None;
            }
            _ => {}
        }
        let volatile = functions::is_volatile(name);
        let unknown = !volatile && !functions::is_pure(name);
        self.volatile |= volatile;
        self.calls_out |= unknown;
        for argument in arguments {
            self.read(argument, context);
            if let Some(variable) =
                literal(argument).filter(|_| unknown).and_then(|name| self.environment.declared(name))
            {
                self.reads.push(Access::new(Place::whole(variable), Purpose::Inspect).at_most(Certainty::Guessed));
            }
        }
        None
    }

    /// The place of `getVariableData(variable, part, query)`, given those arguments that are plain strings.
    /// A variable without parts takes its query second.
    pub fn named_place(&mut self, variable: &str, rest: &[Option<&str>]) -> Place {
        let part = rest.first().copied().flatten().filter(|part| !part.contains(['/', ':', '[']));
        let base = self.environment.place(variable, part.filter(|part| !part.is_empty()));
        match rest[usize::from(part.is_some())..] {
            [] | [Some("")] => base,
            [Some(query)] => match parse(query) {
                Ok(query @ Expr::Path(PathExpr::Location(LocationPath { is_absolute: true, .. }))) => {
                    self.query(base, &query)
                }
                _ => {
                    self.guess_in(query);
                    base.then(Segment::Any)
                }
            },
            _ => base.then(Segment::Any),
        }
    }

    fn guess_in(&mut self, query: &str) {
        let reads = lexical::dollar_reads(query, self.environment);
        self.reads.extend(reads.into_iter().map(|read| read.at_most(Certainty::Guessed)));
    }

    /// A query that is put together from strings may name variables in them.
    fn guess_in_strings(&mut self, expression: &Expr) {
        match primary(expression) {
            Some(PrimaryExpr::Literal(text)) => self.guess_in(text),
            Some(PrimaryExpr::Function(function)) => function.args.iter().for_each(|it| self.guess_in_strings(it)),
            _ => {}
        }
    }
}

/// Where a path may lead once it has gone up or sideways.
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
    if let Some(PrimaryExpr::Number(position)) = primary(only) {
        return Selector::Position(*position as u32);
    }
    if let Expr::Equality(key, EqualityOp::Eq, value) = only
        && let (Expr::Path(PathExpr::Location(path)), Some(value)) = (&**key, literal(value))
        && let [Step { axis, node_test: NodeTest::QName(name), .. }] = path.steps.as_slice()
    {
        let marker = if *axis == Axis::Attribute { "@" } else { "" };
        return Selector::Key(format!("{marker}{}", name.local), value.to_owned());
    }
    Selector::Computed
}

/// An environment in which every name means anywhere in one variable.
struct NoVariables(Place);

impl Environment for NoVariables {
    fn declared(&self, _: &str) -> Option<crate::bpel::VarId> {
        None
    }

    fn place(&mut self, _: &str, _: Option<&str>) -> Place {
        self.0.clone().then(Segment::Any)
    }

    fn alias(&self, _: crate::bpel::VarId, _: &str) -> Option<(Option<String>, Option<String>)> {
        None
    }
}
