//! Random processes.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::model::*;

/// One that the standard allows.
pub fn process(seed: u64) -> Process {
    generate(seed, false)
}

/// One with more links, which may form cycles.
pub fn with_any_links(seed: u64) -> Process {
    generate(seed, true)
}

/// Calls that each read or write one variable: before a flow, in its two branches, and after it.
pub fn calls_round_a_flow(seed: u64) -> Process {
    let (mut generator, place) = (Generator::new(Rng::with_seed(seed), 1, false), Place::default());
    let calls = |generator: &mut Generator, how_many: RangeInclusive<u8>| {
        let call = |generator: &mut Generator, _| {
            if generator.random.bool() { Kind::Invoke(Some(0), None) } else { Kind::Invoke(None, Some(0)) }
        };
        generator.add(&place, |generator, _| {
            Kind::Sequence((0..generator.random.u8(how_many)).map(|_| generator.add(&place, call)).collect())
        })
    };
    generator.add(&place, |generator, _| {
        let first = calls(generator, 0..=1);
        let flow = generator
            .add(&place, |generator, _| Kind::Flow(Vec::new(), vec![calls(generator, 1..=2), calls(generator, 1..=2)]));
        let last = generator.add(&place, |generator, _| Kind::While(Condition::Free(None), calls(generator, 0..=1)));
        Kind::Sequence(vec![first, flow, last])
    });
    generator.process
}

fn generate(seed: u64, has_any_links: bool) -> Process {
    let mut random = Rng::with_seed(seed);
    let (globals, size) = (random.usize(2..5), random.usize(5..17));
    let mut generator = Generator::new(random, globals, has_any_links);
    generator.activity(size, &Place { visible: (0..globals).collect(), ..Place::default() });
    generator.process
}

/// What is allowed where an activity stands.
#[derive(Clone, Default)]
struct Place {
    visible: Vec<Var>,
    in_loop: bool,
    in_isolation: bool,
    in_handler: bool,
    in_catch: bool,
    /// The scope whose children a compensate here would undo.
    handler_of: Option<Id>,
    /// The nearest constructs that links may not leave, and may not enter.
    source_wall: usize,
    target_wall: usize,
}

struct Generator {
    random: Rng,
    process: Process,
    places: Vec<Place>,
    walls: usize,
    has_any_links: bool,
}

impl Generator {
    fn new(random: Rng, globals: usize, has_any_links: bool) -> Self {
        let process = Process { globals, variables: globals, ..Process::default() };
        Generator { random, process, places: Vec::new(), walls: 0, has_any_links }
    }

    fn add(&mut self, place: &Place, kind: impl FnOnce(&mut Self, Id) -> Kind) -> Id {
        let id = self.process.activities.len();
        self.process.activities.push(Activity::default());
        self.places.push(place.clone());
        let (kind, end) = (kind(self, id), self.process.activities.len());
        let activity = &mut self.process.activities[id];
        (activity.kind, activity.end, activity.suppresses) = (kind, end, self.random.u8(0..5) > 0);
        activity.join = [Join::Any, Join::Any, Join::Any, Join::All, Join::All, Join::NotFirst][self.random.usize(..6)];
        id
    }

    fn activity(&mut self, size: usize, place: &Place) -> Id {
        self.add(place, |generator, id| generator.kind(id, size, place))
    }

    fn kind(&mut self, id: Id, size: usize, place: &Place) -> Kind {
        match self.random.u8(0..20) {
            _ if size <= 1 => self.basic(place),
            0..6 if size > 2 => Kind::Sequence(self.children(size - 1, place)),
            6..12 if size > 2 => self.flow(id, size - 1, place),
            0..3 | 12..15 => {
                let then = self.random.usize(1..size);
                let (condition, first) = (self.condition(place), self.activity(then, place));
                Kind::If(condition, first, (then + 1 < size).then(|| self.activity(size - 1 - then, place)))
            }
            3 | 15 => {
                let inside = Place { in_loop: true, ..self.walled(place, true) };
                Kind::While(Condition::Free(self.maybe_variable(place)), self.activity(size - 1, &inside))
            }
            _ => Kind::Scope(self.scope(id, size - 1, place)),
        }
    }

    fn basic(&mut self, place: &Place) -> Kind {
        match (self.random.u8(0..24), place.handler_of) {
            (0..5, Some(scope)) => Kind::Compensate(scope),
            (5..7, _) if place.in_catch => Kind::Rethrow,
            (7..9, _) => Kind::Throw(Fault::Named(self.random.u8(0..2))),
            (9, _) => Kind::Exit,
            (10, _) => Kind::Empty,
            (11..17, _) => Kind::Invoke(self.maybe_variable(place), self.maybe_variable(place)),
            _ => Kind::Assign(self.maybe_variable(place).filter(|_| self.random.bool()), self.variable(place)),
        }
    }

    fn children(&mut self, size: usize, place: &Place) -> Vec<Id> {
        let mut sizes = vec![1; self.random.usize(2..=size.min(3))];
        for _ in sizes.len()..size {
            let grown = self.random.usize(..sizes.len());
            sizes[grown] += 1;
        }
        sizes.into_iter().map(|size| self.activity(size, place)).collect()
    }

    /// Links that only run forward form no cycle. The branches are shuffled afterwards.
    fn flow(&mut self, id: Id, size: usize, place: &Place) -> Kind {
        let mut branches = self.children(size, place);
        let (inside, mut links) = (id + 1..self.process.activities.len(), Vec::new());
        for _ in 0..self.random.usize(0..if self.has_any_links { 40 } else { 12 }) {
            let (source, target) = (self.random.usize(inside.clone()), self.random.usize(inside.clone()));
            let open = self.places[source].source_wall == place.source_wall
                && self.places[target].target_wall == place.target_wall;
            let is_allowed =
                self.process.activities[source].end <= target || (self.has_any_links && self.random.u8(0..8) == 0);
            if open && is_allowed && links.len() < if self.has_any_links { 6 } else { 3 } {
                let condition = self.random.bool().then(|| self.condition(&self.places[source].clone()));
                self.process.activities[source].sources.push((self.process.links, condition));
                self.process.activities[target].targets.push(self.process.links);
                links.push(self.process.links);
                self.process.links += 1;
            }
        }
        self.random.shuffle(&mut branches);
        Kind::Flow(links, branches)
    }

    fn scope(&mut self, id: Id, mut size: usize, outside: &Place) -> Scope {
        let isolated = !outside.in_isolation && self.random.u8(0..5) == 0;
        let mut place =
            if isolated { Place { in_isolation: true, ..self.walled(outside, true) } } else { outside.clone() };
        let local = (self.random.u8(0..4) == 0).then_some(self.process.variables);
        self.process.variables += usize::from(local.is_some());
        place.visible.extend(local);

        // The size of a handler, with one chance in `odds`.
        let mut share = |odds: u8, allowed: bool| {
            let taken =
                (allowed && size > 1 && self.random.u8(0..odds) == 0).then(|| self.random.usize(1..size.min(4)));
            size -= taken.unwrap_or(0);
            taken
        };
        let compensable = !place.in_loop && !place.in_handler && !place.in_isolation;
        let sizes = [share(2, true), share(3, true), share(3, compensable), share(7, true), share(7, true)];
        let [catch_all, catch, compensation, termination, alarm] = sizes;
        let body = self.activity(size, &Place { handler_of: None, in_catch: false, ..place.clone() });

        let mut handler = |size: Option<usize>, closed: bool, in_catch: bool, handler_of: Option<Id>| {
            let inside = Place { in_handler: true, in_catch, handler_of, ..self.walled(&place, closed) };
            size.map(|size| self.activity(size, &inside))
        };
        let alarm = handler(alarm, true, false, None);
        let named = handler(catch, false, true, Some(id)).map(|activity| (Some(Fault::Named(0)), activity));
        let catches = named.into_iter().chain(handler(catch_all, false, true, Some(id)).map(|it| (None, it))).collect();
        let (compensation, termination) =
            (handler(compensation, true, false, Some(id)), handler(termination, true, false, Some(id)));
        Scope { local, isolated, body, alarm, catches, compensation, termination }
    }

    /// The inside of a construct that links may not enter, and if it is `closed`, not leave either.
    fn walled(&mut self, place: &Place, closed: bool) -> Place {
        self.walls += 1;
        Place {
            target_wall: self.walls,
            source_wall: if closed { self.walls } else { place.source_wall },
            ..place.clone()
        }
    }

    fn condition(&mut self, place: &Place) -> Condition {
        match self.random.u8(0..10) {
            0 => Condition::Constant(self.random.bool()),
            1..4 => Condition::Shared(self.random.bool()),
            _ => Condition::Free(self.maybe_variable(place)),
        }
    }

    fn variable(&mut self, place: &Place) -> Var {
        place.visible[self.random.usize(..place.visible.len())]
    }

    fn maybe_variable(&mut self, place: &Place) -> Option<Var> {
        (self.random.u8(0..3) > 0).then(|| self.variable(place))
    }
}
