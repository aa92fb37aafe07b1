//! Paths and predicates.

use super::evaluator::Evaluator;
use super::pieces::{Built, Item, Piece, Selected, Sureness};
use crate::model::definitions::Occurs;
use crate::model::ids::FieldId;
use crate::model::maps::reading::{MapFlaw, MapSort};
use crate::model::maps::run::{Influence, Listing, Location};
use crate::model::place::Name;
use crate::syntax::Symbol;
use crate::syntax::expression::{Axis, Expr, Kind, Start, Test};

impl<'m> Evaluator<'m, '_, '_> {
    pub fn path(&mut self, start: Start, path: &'m Expr, focus: &Piece) -> Vec<Piece> {
        let (mut pieces, steps) = match (start, &path.operands[..]) {
            (Start::Operand, [first, steps @ ..]) => (self.evaluate(first, focus), steps),
            (Start::Root, steps @ [first, ..]) if self.leaves_for_source(focus, first) => {
                let cause =
                    "this path from `/` is meant for the source, and XSLT keeps it inside a parameter".to_owned();
                self.run.flaws.push((self.frame.file, MapFlaw { kind: "source-root", span: first.span, cause }));
                (vec![self.source.clone()], steps)
            }
            (Start::Root, steps) => (self.roots_around(focus), steps),
            (_, steps) => (vec![focus.clone()], steps),
        };
        for step in steps {
            if !self.spend(pieces.len()) {
                break;
            }
            pieces = match &step.kind {
                Kind::Step(axis, test) => {
                    let next = self.step_from_all(pieces, *axis, test, self.place(step.span));
                    self.filter(next, &step.predicates)
                }
                _ => self.each(pieces, self.place(step.span), |this, item| this.evaluate(step, &item)),
            };
        }
        let place = self.place(path.span);
        for piece in &mut pieces {
            if let Item::Input(selected) | Item::Document(selected, _) = &mut piece.item {
                selected.place = place;
            }
        }
        pieces
    }

    fn step_from_all(&mut self, mut pieces: Vec<Piece>, axis: Axis, test: &Test, place: Location) -> Vec<Piece> {
        // Nearly every step leads from one field to a child by its name, and then needs no new list.
        if let ([only], Axis::CHILD, Some(name)) = (&mut pieces[..], axis, tested_name(axis, test))
            && let Item::Input(parent) = only.item
        {
            *only = self.named_child(parent, &name, place).within(only);
            return pieces;
        }
        let mut next = Vec::new();
        for piece in &pieces {
            next.extend(self.step(piece, axis, test, place).into_iter().map(|it| it.within(piece)));
        }
        next.dedup_by(|one, other| one.repeats(other));
        next
    }

    pub fn filter(&mut self, mut pieces: Vec<Piece>, predicates: &'m [Expr]) -> Vec<Piece> {
        for predicate in predicates {
            for piece in &mut pieces {
                let mut item = Piece { sureness: Sureness::Sure, ..piece.clone() };
                if let (Item::Input(selected), Item::Input(own)) = (&mut piece.item, &mut item.item) {
                    (selected.is_filtered, selected.bypassed) = (true, None);
                    selected.may_repeat &= predicate.number().is_none();
                    *own = Selected { is_filtered: true, ..Selected::new(own.field, own.place) };
                    item.sources.clear();
                }
                piece.sources.extend(self.test(predicate, &item));
                piece.sureness = if predicate.number() == Some(1.0) { piece.sureness } else { Sureness::Maybe };
            }
        }
        pieces
    }

    /// Whether an absolute path with this first step goes from inside a parameter to the source.
    fn leaves_for_source(&self, focus: &Piece, first: &Expr) -> bool {
        let (Item::Input(inner) | Item::Document(inner, _), Item::Document(source, _), Kind::Step(Axis::CHILD, test)) =
            (&focus.item, &self.source.item, &first.kind)
        else {
            return false;
        };
        let is_named = |root: FieldId| {
            self.fields.all[root].name.zip(tested_name(Axis::CHILD, test)).is_some_and(|(own, name)| own.matches(&name))
        };
        self.assumptions.starts_paths_at_source
            && self.linked.main.1.sort == MapSort::Stylesheet
            && is_named(source.field)
            && !self.fields.ancestors(inner.field).last().is_some_and(is_named)
    }

    /// Where an absolute path starts. In a loop over values, Oracle starts it at the source.
    fn roots_around(&mut self, focus: &Piece) -> Vec<Piece> {
        match (&focus.item, self.source.item.clone()) {
            (Item::Atom(_), _) => vec![self.source.clone()],
            (Item::Unknown, Item::Document(source, _)) => {
                vec![Piece::maybe(Item::Document(source, true), Vec::new()), self.root_of(focus)]
            }
            _ => vec![self.root_of(focus)],
        }
    }

    pub fn root_of(&mut self, piece: &Piece) -> Piece {
        match &piece.item {
            Item::Input(Selected { field, place, .. }) => {
                let root = self.fields.ancestors(*field).last().unwrap_or(*field);
                let is_source = matches!(&self.source.item, Item::Document(source, _) if source.field == root);
                if is_source {
                    self.source.clone()
                } else {
                    Piece::sure(Item::Document(Selected::new(root, *place), true))
                }
            }
            Item::Document(..) => piece.clone(),
            Item::Built(built) if built.name.is_none() => piece.clone(),
            // A node of which nothing is known may lie in any argument, or in none.
            _ => self.anything(Default::default()).remove(0),
        }
    }

    /// What one step selects from one piece.
    pub fn step(&mut self, from: &Piece, axis: Axis, test: &Test, place: Location) -> Vec<Piece> {
        let is_downward = matches!(axis, Axis::CHILD | Axis::ATTRIBUTE);
        match &from.item {
            _ if axis == Axis::SELF => {
                let is_possible = self.name_of(from).is_none_or(|name| passes(name, name_axis(name), test));
                let sureness = if *test == Test::Kind("node") { Sureness::Sure } else { Sureness::Maybe };
                Vec::from_iter(is_possible.then(|| Piece { sureness, ..Piece::sure(from.item.clone()) }))
            }
            Item::Input(selected) if is_downward => self.children(*selected, axis, test, place),
            Item::Input(selected) if axis == Axis::PARENT => vec![self.parent(from, *selected, test)],
            Item::Document(root, is_lenient) if is_downward => self.root_step(*root, *is_lenient, axis, test, place),
            Item::Built(built) if is_downward => self.built_children(built, axis, test, place),
            Item::Atom(_) if is_downward => Vec::new(),
            _ if matches!(axis, Axis::DESCENDANT | Axis::DESCENDANT_OR_SELF) || is_downward => {
                vec![self.unknown(std::slice::from_ref(from))]
            }
            _ => {
                let root = self.root_of(from);
                vec![self.unknown(&[root])]
            }
        }
    }

    fn parent(&mut self, from: &Piece, selected: Selected, test: &Test) -> Piece {
        match self.fields.all[selected.field].parent {
            Some(field) => {
                let parent = Item::Input(Selected { field, bypassed: None, optional: None, ..selected });
                if *test == Test::Kind("node") { Piece::sure(parent) } else { Piece::maybe(parent, Vec::new()) }
            }
            None => self.root_of(from),
        }
    }

    fn children(&mut self, parent: Selected, axis: Axis, test: &Test, place: Location) -> Vec<Piece> {
        if let Some(name) = tested_name(axis, test) {
            return vec![self.named_child(parent, &name, place)];
        }
        let (names, is_closed) = self.fields.members(parent.field);
        let (mut pieces, whole) = (Vec::new(), [Piece::sure(Item::Input(parent))]);
        let has_elements = names.iter().any(|name| !name.is_attribute());
        self.spend(names.len() * (1 + names.len() / 8));
        for name in names.iter().filter(|name| passes(name, axis, test)) {
            let child = self.fields.child(parent.field, name);
            pieces.push(self.descend(parent, child));
        }
        if axis == Axis::CHILD && matches!(test, Test::Kind("text" | "node")) {
            // Between elements there is only white space, unless the content is mixed.
            let is_text = !has_elements || *test == Test::Kind("text");
            pieces.push(self.text_of(if is_text { &whole } else { &[] }, Influence::Passes, true));
        }
        if !is_closed && !matches!(test, Test::Kind("text" | "comment" | "processing-instruction")) {
            pieces.push(self.unknown(&whole));
        }
        pieces
    }

    fn named_child(&mut self, parent: Selected, name: &Name, place: Location) -> Piece {
        self.spend(self.fields.all[parent.field].children.len() / 8);
        let child = self.fields.child(parent.field, name);
        self.run.steps.push((child, place));
        self.descend(parent, child)
    }

    fn descend(&mut self, parent: Selected, field: FieldId) -> Piece {
        let occurs = if let Listing::Declared(it) = self.fields.all[field].listing { Some(it) } else { None };
        let Occurs(least, most) = occurs.unwrap_or(Occurs(0, u32::MAX));
        let around = self.loops.iter().copied().rfind(|&it| self.run.loops[it].0 == field && !parent.is_filtered);
        let around = around.filter(|_| !self.is_in_loop_without_rows());
        let item = Item::Input(Selected {
            field,
            may_repeat: parent.may_repeat || most > 1,
            optional: (occurs.is_some() && least == 0).then_some(field).or(parent.optional),
            bypassed: around.map(|it| it as u32).or(parent.bypassed),
            ..parent
        });
        if least > 0 { Piece::sure(item) } else { Piece::maybe(item, Vec::new()) }
    }

    fn is_in_loop_without_rows(&self) -> bool {
        let mut fields = self.loops.iter().flat_map(|&it| self.fields.ancestors(self.run.loops[it].0));
        fields.any(|field| self.fields.all[field].is_stray())
    }

    fn root_step(&mut self, root: Selected, is_lenient: bool, axis: Axis, test: &Test, place: Location) -> Vec<Piece> {
        let (own, itself) = (self.fields.all[root.field].name, Piece::sure(Item::Input(root)));
        let Some(name) = tested_name(axis, test) else {
            let is_possible = own.as_ref().map_or(passes_some_element(axis, test), |own| passes(own, axis, test));
            return if is_possible { vec![itself] } else { self.children(root, axis, test, place) };
        };
        let is_listed = name.is_attribute() || self.fields.lists(root.field, &name);
        match own {
            Some(own) if own.matches(&name) => vec![itself],
            _ if is_lenient && is_listed => self.children(root, axis, test, place),
            None => {
                self.fields.adopt(root.field, &name);
                self.fields.all[root.field].is_open = true;
                vec![Piece::maybe(itself.item, Vec::new())]
            }
            // The argument's name was only guessed from an earlier path, or it may lie inside a larger document.
            Some(_) if self.fields.all[root.field].is_open || (is_lenient && self.is_source(root.field)) => {
                vec![self.unknown(&[itself])]
            }
            Some(_) => {
                let field = self.fields.other_root(root.field, &name, is_lenient);
                self.run.steps.push((field, place));
                vec![Piece::maybe(Item::Input(Selected { field, ..root }), Vec::new())]
            }
        }
    }

    fn is_source(&self, field: FieldId) -> bool {
        matches!(&self.source.item, Item::Document(source, _) if source.field == field)
    }

    fn built_children(&mut self, built: &Built, axis: Axis, test: &Test, place: Location) -> Vec<Piece> {
        if built.is_fragment {
            let cause = "XSLT 1.0 has no path into a variable that is built from content".to_owned();
            self.run.flaws.push((self.frame.file, MapFlaw { kind: "fragment", span: place.span, cause }));
        }
        self.spend(built.content.len());
        let is_selected = |piece: &&Piece| match (&piece.item, self.name_of(piece)) {
            (Item::Atom(_), _) => matches!(test, Test::Kind("text" | "node")) && axis == Axis::CHILD,
            (_, name) => name.is_none_or(|name| passes(name, axis, test)),
        };
        let selected = built.content.iter().filter(is_selected);
        // A piece without a name may or may not pass the test.
        let vague = |piece: &Piece| Piece { sureness: Sureness::Maybe, ..piece.clone() };
        selected.map(|piece| if self.name_of(piece).is_some() { piece.clone() } else { vague(piece) }).collect()
    }
}

fn tested_name(axis: Axis, test: &Test) -> Option<Name> {
    let Test::Name(name) = test else { return None };
    Some(Name::of_term(name, axis == Axis::ATTRIBUTE))
}

fn name_axis(name: &Name) -> Axis {
    if name.is_attribute() { Axis::ATTRIBUTE } else { Axis::CHILD }
}

fn passes_some_element(axis: Axis, test: &Test) -> bool {
    axis == Axis::CHILD && !matches!(test, Test::Kind("text" | "comment" | "processing-instruction"))
}

/// Whether an element or an attribute of this name passes the test of a step.
pub fn passes(name: &Name, axis: Axis, test: &Test) -> bool {
    let is_in = |wanted: &Option<Symbol>| wanted.is_none() || name.namespace.is_none() || *wanted == name.namespace;
    axis == name_axis(name)
        && match test {
            Test::Name(wanted) => wanted.local == name.bare() && is_in(&wanted.namespace),
            Test::Wildcard(wanted) if wanted.prefix.is_some() => is_in(&wanted.namespace),
            Test::Wildcard(wanted) => wanted.local == "*" || wanted.local == name.bare(),
            Test::Kind(kind) => !matches!(*kind, "text" | "comment" | "processing-instruction" | "document-node"),
        }
}
