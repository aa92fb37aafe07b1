//! The places (access paths) that a process touches, and which of them overlap.

use rustc_hash::FxHashMap;

use super::inputs::{Inputs, Path};
use super::namesakes::Namesakes;
use crate::model::{Content, Name, Overlap, Place, Segment, Selector, Tree, VarId};
use crate::syntax::QName;
use crate::xcfg::Xcfg;

/// The interned places, each after its ancestors. The whole variables come first, in the order of `VarId`.
#[derive(Default)]
pub struct Paths {
    places: Vec<Place>,
    ids: FxHashMap<Place, Path>,
    parents: Vec<Option<Path>>,
    children: Vec<Vec<Path>>,
    /// By variable: the parts of its message.
    parts: Vec<Vec<Path>>,
}

impl Paths {
    pub fn new(graph: &Xcfg<'_>) -> Self {
        let (process, mut paths) = (graph.process, Paths::default());
        let variables = (0..process.variables.len() as u32).map(VarId);
        for variable in variables.clone() {
            paths.intern(&Place::whole(variable));
        }

        let mut named_parts: FxHashMap<&QName, Vec<String>> = FxHashMap::default();
        for access in graph.visible().iter().flat_map(|&node| graph.node(node).accesses()) {
            let place = &access.place;
            if let (Some(part), Content::Message { name, parts: None }) =
                (place.part(), &process.variable(place.variable).content)
            {
                let known = named_parts.entry(name).or_default();
                // A name in parentheses is a property, not a part of the message.
                let is_new = !part.starts_with('(') && !known.iter().any(|it| it == part);
                known.extend(is_new.then(|| part.to_owned()));
            }
            paths.intern(place);
        }
        for place in graph.visible().iter().flat_map(|&node| graph.node(node).correlated()) {
            paths.intern(place);
        }
        for variable in variables {
            let names = match &process.variable(variable).content {
                Content::Message { name, parts } => parts.as_ref().or(named_parts.get(name)),
                _ => None,
            };
            let parts = names.into_iter().flatten().map(|name| paths.intern(&part_of(variable, name))).collect();
            paths.parts.push(parts);
        }
        paths
    }

    pub fn place(&self, path: u32) -> &Place {
        &self.places[path as usize]
    }

    pub(super) fn id(&self, place: &Place) -> Path {
        self.ids[place]
    }

    pub(super) fn find(&self, place: &Place) -> Option<Path> {
        self.ids.get(place).copied()
    }

    pub(super) fn parts(&self, variable: VarId) -> &[Path] {
        &self.parts[variable.0 as usize]
    }

    fn intern(&mut self, place: &Place) -> Path {
        self.ids.get(place).copied().unwrap_or_else(|| {
            let above = place
                .segments
                .split_last()
                .map(|(_, above)| Place { variable: place.variable, segments: above.to_vec() });
            let parent = above.map(|above| self.intern(&above));
            let id = Path(self.places.len() as u32);
            parent.into_iter().for_each(|parent| self.children[parent.0 as usize].push(id));
            self.parents.push(parent);
            self.children.push(Vec::new());
            self.places.push(place.clone());
            self.ids.insert(place.clone(), id);
            id
        })
    }

    pub(super) fn parent(&self, path: Path) -> Option<Path> {
        self.parents[path.0 as usize]
    }

    /// The descendants of `path` at which the literal `tree` has a node.
    pub(super) fn within(&self, path: Path, tree: &Tree) -> Vec<Path> {
        let depth = self.place(path.0).segments.len();
        self.below(path).into_iter().filter(|it| tree.has(&self.place(it.0).segments[depth..])).collect()
    }

    /// All the descendants of `path`.
    pub(super) fn below(&self, path: Path) -> Vec<Path> {
        let (mut found, mut next) = (self.children[path.0 as usize].clone(), 0);
        while let Some(&parent) = found.get(next) {
            found.extend(&self.children[parent.0 as usize]);
            next += 1;
        }
        found
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (Path, &Place)> {
        (0..).map(Path).zip(&self.places)
    }

    /// The names of the steps to a place. Two places can overlap only if the names of one are a prefix of the other's.
    fn trail<'a>(&self, place: &'a Place) -> Vec<&'a str> {
        let name = |segment: &'a Segment| match segment {
            Segment::Part(name) => Some(name.as_str()),
            Segment::Child(name, _) => Some(name.local.as_str()),
            Segment::Any => None,
            Segment::Itself => Some("."),
        };
        let skips_its_part = place.part().is_none() && !self.parts(place.variable).is_empty();
        if skips_its_part { Vec::new() } else { place.segments.iter().map_while(name).collect() }
    }
}

fn part_of(variable: VarId, part: &str) -> Place {
    Place::whole(variable).then(Segment::Part(part.to_owned()))
}

impl Inputs<'_, '_> {
    pub fn add_paths(&mut self, paths: &Paths) {
        let mut by_trail: FxHashMap<_, Namesakes<'_>> = FxHashMap::default();
        for (id, place) in paths.all() {
            by_trail.entry((place.variable, paths.trail(place))).or_default().add(id, place);
            self.path_variable(id, place.variable);
            paths.parent(id).into_iter().for_each(|parent| self.path_parent(id, parent));
            match place.segments.last() {
                Some(Segment::Child(name, _)) if name.is_attribute() => {
                    self.path_attribute(id);
                    self.path_attribute_name(id, name.bare(), name.namespace.as_deref().unwrap_or("*"));
                }
                Some(Segment::Child(name, _)) => {
                    self.path_element(id, &name.local, name.namespace.as_deref().unwrap_or("*"))
                }
                _ => {}
            }
            self.add_last_step(id, place);
            match place.part() {
                Some(part) => self.in_part(id, paths.id(&part_of(place.variable, part))),
                None if place.segments.is_empty() => self.whole(id, place.variable),
                None => {}
            }
        }
        for (id, place) in paths.all() {
            let mut key = (place.variable, paths.trail(place));
            loop {
                for &(other_id, other) in by_trail.get(&key).into_iter().flat_map(|all| all.near(place)) {
                    self.relate((id, place), (other_id, other));
                    self.relate((other_id, other), (id, place));
                }
                if key.1.pop().is_none() {
                    break;
                }
            }
        }
    }

    fn add_last_step(&mut self, path: Path, place: &Place) {
        match place.segments.last() {
            Some(Segment::Part(name) | Segment::Child(Name { local: name, .. }, _)) => self.path_step(path, name),
            Some(Segment::Itself) => self.path_step(path, "."),
            Some(Segment::Any) | None => {}
        }
        let Some(Segment::Child(_, selector)) = place.segments.last() else { return };
        if *selector != Selector::All {
            self.path_indexed(path);
        }
        match selector {
            Selector::Position(position) => self.path_position(path, *position),
            Selector::Computed => self.path_computed(path),
            Selector::All | Selector::Key(..) => {}
        }
    }

    fn relate(&mut self, (id, place): (Path, &Place), (other_id, other): (Path, &Place)) {
        let overlap = place.overlap(other);
        if overlap == Overlap::Never {
            return;
        }
        self.overlaps(id, other_id);
        if overlap == Overlap::Surely {
            self.surely_overlaps(id, other_id);
        }
        let is_the_message = match (&self.graph.process.variable(place.variable).content, &place.segments[..]) {
            (Content::Message { parts: Some(parts), .. }, [Segment::Part(part)]) => parts == std::slice::from_ref(part),
            _ => false,
        };
        if place.replaces(other) || (is_the_message && other.segments.is_empty()) {
            self.kills(id, other_id);
        }
    }
}
