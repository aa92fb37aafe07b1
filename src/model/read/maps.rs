//! Attaches the calls of maps to the steps of a process, once all its writes are known.

use rustc_hash::FxHashMap;

use crate::model::access::Purpose;
use crate::model::expression::Expression;
use crate::model::ids::ExpressionId;
use crate::model::maps::{Mapper, Maps, Request};
use crate::model::process::{Activity, Gap, Lack};
use crate::syntax::{Element, Node};

/// `transforms` are a mediator's calls, which are in no expression, each with the offset of its step.
pub fn add_calls(
    process: &mut Activity,
    expressions: &[Expression],
    transforms: Vec<(usize, Request)>,
    root: Node<'_>,
    mut mapper: Mapper<'_>,
) -> Maps {
    let element = |expression: &Expression| root.document().get_node(expression.whereabouts.element).unwrap_or(root);
    let all = (0..).map(ExpressionId).zip(expressions);
    let mut requests: Vec<_> =
        all.map(|(id, expression)| Request::all_in(expression, id, element(expression))).collect();
    let mut transforms = FxHashMap::from_iter(transforms);
    if transforms.is_empty() && requests.iter().all(Vec::is_empty) {
        return mapper.maps;
    }
    process.each_step(&mut |step| mapper.note_writes(step));
    process.each_step(&mut |step| {
        transforms.remove(&step.span.start()).into_iter().for_each(|request| mapper.add(step, request, true));
        let is_copy = step.accesses.last().is_some_and(|it| matches!(it.purpose, Purpose::Copy | Purpose::CopyOfCall));
        for id in step.expressions.clone() {
            let expression = &expressions[id.0 as usize];
            let is_source = is_copy && element(expression).local() == "from";
            let whole = Some(expression.tree.bare()).filter(|it| is_source && it.predicates.is_empty());
            for request in std::mem::take(&mut requests[id.0 as usize]) {
                let is_copied = whole.is_some_and(|whole| request.call.term == Some((id, whole.number)));
                mapper.add(step, request, is_copied);
            }
        }
    });
    mapper.maps
}

/// The gaps in the maps, each placed at the process's call of that map.
pub fn gaps(maps: &Maps) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for call in maps.calls.iter().filter(|call| call.caller.is_none()) {
        let mut add = |what: String| gaps.push(Gap::new(call.place.span, what, Lack::Map));
        if call.location.is_none() {
            add("the map of a call that computes its name".to_owned());
        }
        for (place, what) in &call.run.gaps {
            let document = &maps.files[place.map.unwrap_or_default()].document;
            add(format!("{what} at {}:{}", document.name, document.source().line_of(place.span.start())));
        }
    }
    gaps
}
