//! Numbers the places (access paths) that a process touches.

use rustc_hash::FxHashMap;

use super::inputs::Path;
use crate::model::{Content, Place, Segment, Tree, VarId};
use crate::syntax::{QName, Symbol};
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

        let mut named_parts: FxHashMap<&QName, Vec<Symbol>> = FxHashMap::default();
        for access in graph.visible().iter().flat_map(|&node| graph.node(node).accesses()) {
            let place = &access.place;
            if let (Some(part), Content::Message { name, parts: None }) =
                (place.part(), &process.variable(place.variable).content)
            {
                let known = named_parts.entry(name).or_default();
                // A name in parentheses is a property, not a part of the message.
                let is_new = !part.starts_with('(') && !known.iter().any(|it| *it == part);
                known.extend(is_new.then(|| Symbol::new(part)));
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
    pub(super) fn trail<'a>(&self, place: &'a Place) -> Vec<&'a str> {
        let skips_its_part = place.part().is_none() && !self.parts(place.variable).is_empty();
        if skips_its_part { Vec::new() } else { place.segments.iter().map_while(Segment::name).collect() }
    }
}

pub(super) fn part_of(variable: VarId, part: &str) -> Place {
    Place::whole(variable).then(Segment::Part(Symbol::new(part)))
}
