//! Which templates of a stylesheet apply to a node.

use super::evaluator::Evaluator;
use super::paths::passes;
use super::pieces::{Item, Piece, Selected, Sureness};
use crate::model::ids::{FieldId, MapId};
use crate::model::maps::reading::Template;
use crate::model::maps::run::{Influence, Location};
use crate::syntax::expression::{Axis, Expanded, Expr, Kind, Start, Test};

/// The arguments of a template, each with its name.
type Arguments = [(Expanded, Vec<Piece>)];

impl<'m> Evaluator<'m, '_, '_> {
    pub fn call_template(&mut self, name: &str, call: &'m Expr, focus: &Piece) -> Vec<Piece> {
        let arguments = self.template_arguments(&call.operands, focus);
        match self.linked.named.get(name) {
            Some(&template) => self.enter(template, focus, &arguments),
            None => self.anything(call.span),
        }
    }

    pub fn application(&mut self, mode: &str, term: &'m Expr, focus: &Piece) -> Vec<Piece> {
        let [list, keys, arguments @ ..] = &term.operands[..] else { return Vec::new() };
        if mode == "#current" {
            return self.give_up(term, "the mode `#current`");
        }
        let (pieces, arguments) = (self.evaluate(list, focus), self.template_arguments(arguments, focus));
        pieces.iter().filter(|_| !keys.operands.is_empty()).for_each(|piece| _ = self.order(keys, piece));
        self.apply_templates(pieces, mode, &arguments, self.place(list.span))
    }

    pub fn apply_templates(
        &mut self,
        list: Vec<Piece>,
        mode: &str,
        arguments: &Arguments,
        place: Location,
    ) -> Vec<Piece> {
        self.each(list, place, |this, item| {
            let is_endless = matches!(item.item, Item::Input(Selected { field, .. }) if this.fields.recurs(field));
            let item = if is_endless { this.unknown(&[item]) } else { item };
            let (mut alternatives, mut tests, linked) = (Vec::new(), Piece::sure(Item::Unknown), this.linked);
            this.spend(linked.rules.len());
            for &(pattern, template) in
                linked.rules.iter().filter(|it| it.1.1.modes.iter().any(|it| it == mode || it == "#all"))
            {
                let Some(sureness) = this.matches(pattern, &item) else { continue };
                this.run.has_match = true;
                if let Some(last) = pattern.operands.last() {
                    let filtered =
                        this.in_frame(template.0, &item, |this| this.filter(vec![item.clone()], &last.predicates));
                    tests.sources.extend(filtered.into_iter().flat_map(|it| it.sources));
                }
                alternatives.push(Vec::from_iter(
                    this.enter(template, &item, arguments).into_iter().map(|it| it.within(&tests)),
                ));
                if sureness == Sureness::Sure {
                    return this.one_of(alternatives);
                }
            }
            alternatives.push(this.built_in_template(item, mode, arguments, place));
            this.one_of(alternatives)
        })
    }

    /// XSLT's built-in template rule: it applies templates to the children, and copies text.
    fn built_in_template(&mut self, item: Piece, mode: &str, arguments: &Arguments, place: Location) -> Vec<Piece> {
        match &item.item {
            Item::Atom(_) | Item::Unknown => vec![item],
            _ if self.name_of(&item).is_some_and(|name| name.is_attribute()) => {
                vec![self.text_of(&[item], Influence::Passes, true)]
            }
            _ => {
                let children = self.step(&item, Axis::CHILD, &Test::Kind("node"), place);
                let stand_in = Expr::new(Kind::Malformed, Vec::new(), place.span);
                self.deeper(&stand_in, |this| this.apply_templates(children, mode, arguments, place))
            }
        }
    }

    fn template_arguments(&mut self, bindings: &'m [Expr], focus: &Piece) -> Vec<(Expanded, Vec<Piece>)> {
        bindings.iter().filter_map(|it| Some((it.name()?.expanded(), self.bound_value(it, focus)))).collect()
    }

    fn enter(&mut self, (file, template): (MapId, &'m Template), focus: &Piece, arguments: &Arguments) -> Vec<Piece> {
        let (body, field) = (&template.body, if let Item::Input(it) = &focus.item { Some(it.field) } else { None });
        self.spend(self.active.len());
        // Any template may apply to an unknown node, so trying each inside each would never end.
        let is_explored =
            matches!(focus.item, Item::Unknown) && !template.patterns.is_empty() && !self.explored.insert(body);
        if is_explored || self.active.iter().any(|&(active, at)| std::ptr::eq(active, body) && at == field) {
            let given = arguments.iter().flat_map(|(_, value)| value).chain(field.is_none().then_some(focus));
            return self.recursion(&Vec::from_iter(given.cloned()));
        }
        self.active.push((body, field));
        let count = body.operands.iter().take_while(|it| matches!(it.kind, Kind::Binding("parameter", ..))).count();
        let result = self.in_frame(file, focus, |this| {
            for parameter in &body.operands[..count] {
                let given = arguments.iter().find(|it| parameter.name().is_some_and(|name| name.expanded() == it.0));
                let value = given.map_or_else(|| this.bound_value(parameter, focus), |it| it.1.clone());
                this.bind(parameter, value);
            }
            this.sequence(&body.operands[count..], focus)
        });
        self.active.pop();
        result
    }

    /// How surely the pattern matches the piece. None if it never does.
    fn matches(&self, pattern: &Expr, piece: &Piece) -> Option<Sureness> {
        let (Kind::Path(start @ (Start::Root | Start::Context)), steps) = (&pattern.kind, &pattern.operands[..]) else {
            return Some(Sureness::Maybe);
        };
        let last = steps.last().map(|step| &step.kind);
        match (&piece.item, last) {
            (Item::Document(..), None | Some(Kind::Step(_, Test::Kind("document-node")))) => Some(Sureness::Sure),
            (Item::Built(built), None) if built.name.is_none() => Some(Sureness::Sure),
            (Item::Document(..), _) | (_, None) => None,
            (Item::Input(selected), _) => self.matches_steps(steps, Some(selected.field), *start == Start::Root),
            (Item::Built(built), Some(Kind::Step(axis, test))) => {
                built.name.as_ref().is_some_and(|name| passes(name, *axis, test)).then_some(Sureness::Maybe)
            }
            (Item::Atom(_), Some(Kind::Step(axis, test))) => {
                let kinds = matches!(test, Test::Kind("text" | "node" | "comment" | "processing-instruction"));
                (kinds && *axis == Axis::CHILD).then_some(Sureness::Maybe)
            }
            _ => Some(Sureness::Maybe),
        }
    }

    /// Matches the steps of a pattern against a field and its ancestors, last step first. `field` is None at the
    /// document node.
    fn matches_steps(&self, steps: &[Expr], mut field: Option<FieldId>, is_absolute: bool) -> Option<Sureness> {
        let mut sureness = Sureness::Sure;
        for (index, step) in steps.iter().enumerate().rev() {
            let Kind::Step(axis @ (Axis::CHILD | Axis::ATTRIBUTE), test) = &step.kind else {
                return Some(if index == 0 && is_absolute { sureness } else { Sureness::Maybe });
            };
            let own = &self.fields.all[field?];
            let is_vague = own.name.is_none() || own.is_open;
            if !is_vague && own.name.as_ref().is_some_and(|name| !passes(name, *axis, test)) {
                return None;
            }
            if is_vague
                || !step.predicates.is_empty()
                || matches!(test, Test::Kind("element" | "attribute" | "schema-element"))
            {
                sureness = Sureness::Maybe;
            }
            field = own.parent;
        }
        (!is_absolute || field.is_none()).then_some(sureness)
    }
}
