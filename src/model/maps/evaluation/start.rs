//! Binds the arguments of a call, and runs its map.

use super::evaluator::{Evaluator, Frame};
use super::fields::{Fields, Schemas, Typed};
use super::functions::needs_an_item;
use super::pieces::{Item, Piece, Selected};
use crate::model::assumptions::Assumptions;
use crate::model::ids::{FieldId, MapId};
use crate::model::maps::linking::Linked;
use crate::model::maps::reading::{Global, MapSort};
use crate::model::maps::run::{Location, Parameter, Run};
use crate::sorting::Arrange;
use crate::syntax::Span;
use crate::syntax::expression::{Expanded, Kind};

/// What a caller passes, and where it puts the result.
pub struct Given<'g, 'd> {
    /// The arguments, each with its name, which is empty for the source.
    pub arguments: Vec<(&'g str, Typed<'d>)>,
    /// The source is an inner element, which the map may see in its own document and not as the root of a new one.
    pub has_inner_source: bool,
    /// There may be arguments besides these.
    pub is_open: bool,
    pub destination: Typed<'d>,
}

pub fn evaluate<'m, 'd>(
    linked: &'m Linked<'m>,
    given: Given<'_, 'd>,
    assumptions: &'m Assumptions,
    schemas: &mut Schemas<'d>,
) -> Run {
    let ((file, main), mut fields) = (linked.main, Fields::new(schemas));
    let (names, typed): (Vec<_>, Vec<_>) = given.arguments.into_iter().unzip();
    typed.into_iter().for_each(|typed| _ = fields.root(typed));
    let place = Location { map: Some(file), span: Span::default() };
    let document =
        Item::Document(Selected::new(FieldId(0), place), given.has_inner_source || main.sort == MapSort::Query);
    let source = Piece::sure(if names.first() == Some(&"") { document } else { Item::Unknown });
    let (run, globals, loops, guards, active, explored) = Default::default();
    let frame = Frame { file, locals: Vec::new(), current: source.clone() };
    let arguments = names.len() as u32;
    let mut evaluator = Evaluator {
        linked,
        assumptions,
        fields,
        run,
        arguments,
        source,
        globals,
        frame,
        loops,
        guards,
        active,
        explored,
        depth: 0,
        work: 0,
    };
    let mut globals: Vec<_> = linked.globals.iter().map(|(&name, &global)| (name, global)).collect();
    globals.arrange_by_key(|(_, (file, global))| (*file, global.binding.span));
    for &(name, (file, global)) in
        globals.iter().filter(|it| matches!(it.1.1.binding.kind, Kind::Binding("external", ..)))
    {
        let argument = names.iter().position(|it| *it == name.1).map(|index| FieldId(index as u32));
        evaluator.pass(name, (file, global), argument, given.is_open);
    }
    let source = evaluator.source.clone();
    let result = match &main.module.body {
        Some(body) => evaluator.evaluate(body, &source),
        None if linked.is_incomplete => Vec::new(),
        None => evaluator.apply_templates(vec![source], "", &[], place),
    };
    globals.into_iter().for_each(|(name, _)| _ = evaluator.global(name));
    evaluator.finish(result, given.destination, place)
}

impl<'m, 'd> Evaluator<'m, '_, 'd> {
    fn pass(&mut self, name: Expanded, (file, global): (MapId, &Global), argument: Option<FieldId>, is_open: bool) {
        let (binding, is_query) = (&global.binding, self.linked.main.1.sort == MapSort::Query);
        let place = Location { map: Some(file), span: binding.span };
        let lacks_value = binding.operands.is_empty() && !is_open;
        let field = argument.or_else(|| lacks_value.then(|| self.fields.root(Typed::default())));
        if let (Some(field), Some(element)) = (field, &global.element)
            && self.fields.all[field].name.is_none()
        {
            self.fields.adopt(field, &(*element).into());
        }
        let item = match field.map(|field| Selected::new(field, place)) {
            Some(selected) if is_query => Some(Item::Input(selected)),
            Some(selected) => Some(Item::Document(selected, true)),
            None => is_open.then_some(Item::Unknown),
        };
        let needs_an_item = needs_an_item(binding);
        let piece = |item| if is_query && !needs_an_item { Piece::maybe(item, Vec::new()) } else { Piece::sure(item) };
        let value = item.map(|item| self.converted(binding, vec![piece(item)]));
        self.globals.extend(value.map(|value| (name, Some(value.into()))));
        let (name, element) = (name.1.to_string(), global.element);
        self.run.parameters.push(Parameter { name, place, field, needs_an_item, element });
    }

    fn finish(mut self, result: Vec<Piece>, destination: Typed<'d>, place: Location) -> Run {
        if !self.linked.is_incomplete && !self.linked.hides_result() {
            self.set_result(&result, destination);
        }
        if self.is_exhausted() {
            self.run.gaps.push((place, "a map that takes more than the limit of 3,000,000 steps"));
            (self.run.result, self.run.writes, self.run.feeds) = Default::default();
        }
        if self.run.result.is_none() {
            self.fields.all[..self.arguments as usize].iter_mut().for_each(|argument| argument.is_read = true);
        }
        self.run.has_match |= self.linked.is_incomplete;
        self.run.flaws.extend(self.linked.undefined_names());
        Run { fields: self.fields.all, ..self.run }
    }
}
