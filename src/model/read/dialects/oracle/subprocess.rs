//! Subprocesses, inline or in an `.sbpel` file.
//!
//! Each subprocess is analysed once, independently of its callers. Inside it, shared variables are external. A call may
//! read and write any variable of the process that the subprocess names.

use crate::model::access::{Access, Purpose};
use crate::model::elements;
use crate::model::expression::lexical;
use crate::model::ids::VarId;
use crate::model::names::VARIABLE;
use crate::model::namespaces::BPELX;
use crate::model::process::{Block, Body, Call, Handler, Step};
use crate::model::read::guesses::{all_text, may_read_and_write};
use crate::model::read::reader::Reader;
use crate::model::variable::{Origin, Variable};
use crate::sorting::Arrange;
use crate::syntax::{Element, Node, Written};

pub fn is_file(root: Node<'_>) -> bool {
    root.namespace() == BPELX && root.local() == "subProcess"
}

/// Whether a variable that this scope declares gets its value from a caller, or gives it to one.
pub fn is_parameter(scope: Node<'_>, name: &str) -> bool {
    let passes_it = |call: Node<'_>| call.all("param").any(|parameter| parameter.value("name") == Some(name));
    let calls_it =
        |node: &Node<'_>| node.is_element() && target(*node).is_some_and(|it| Some(it) == scope.value("name"));
    is_file(scope) || (is_inline(scope) && scope.document().descendants().filter(calls_it).any(passes_it))
}

/// The inline subprocesses of a process, once its variables are declared.
pub fn inline<'a>(reader: &mut Reader<'a>, process: Node<'a>) -> Vec<Handler> {
    process.elements().filter(|&child| is_inline(child)).map(|node| routine(reader, node)).collect()
}

fn routine<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Handler {
    let shared = lexical::named_variables(&all_text(node), &reader.at(node));
    let was_detached = std::mem::replace(&mut reader.conversations.is_detached, true);
    let outside = reader.borrowed.clone();
    for variable in shared {
        let Variable { name, content, element, .. } = &reader.variables.all[variable.0 as usize];
        let (name, content, element, origin) = (name.clone(), content.clone(), *element, Origin::External);
        let borrowed =
            reader.add_variable(Variable { name, span: node.span(), element, origin, content, is_borrowed: true });
        reader.borrowed.insert(variable, borrowed);
    }
    let (number, scope) = (reader.take_number(), Body::Scope(Box::new(reader.scope(node))));
    let scope = reader.bare_activity("scope", node, number, scope);
    reader.borrowed = outside;
    reader.conversations.is_detached = was_detached;
    let body = Block { numbers: scope.numbers.clone(), activities: vec![scope] };
    Handler {
        kind: "subProcess",
        extent: node.extent(),
        variables: Vec::new(),
        entry: Step::new(node.span(), Vec::new()),
        body,
    }
}

pub fn call<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Body {
    let (shared, mut accesses) = (may_read_and_write(shared_variables(reader, node)), Vec::new());
    let mut bindings = Vec::new();
    for parameter in node.all("param") {
        let (first, is_returned) = (accesses.len(), parameter.flag("copyByValue") == Some(false));
        if is_returned {
            let text = format!("{} {}", parameter.value("variable").unwrap_or_default(), parameter.own_text());
            accesses.extend(reader.guesses_in(parameter, &text));
        } else if let Some(place) = reader.named_place(parameter, &mut accesses) {
            accesses.push(Access::new(place, Purpose::Evaluate));
        } else if !parameter.own_text().trim().is_empty() {
            accesses.extend(reader.evaluate(&Written::inside(parameter)).reads);
        }
        let place =
            accesses[first..].last().filter(|_| is_returned || accesses.len() == first + 1).map(|it| it.place.clone());
        bindings.extend(parameter.value("name").zip(place).map(|(name, place)| (name.to_owned(), place, is_returned)));
    }
    let mut routines = reader.root.elements().filter(|&it| is_inline(it)).enumerate();
    let (routine, element) = routines.find(|(_, it)| it.value("name") == target(node)).unzip();
    Body::Call(Box::new(Call {
        target: target(node).unwrap_or_default().to_owned(),
        routine,
        bindings,
        step: reader.step(node.span(), [shared, accesses.clone()].concat()),
        arguments: Step::new(node.span(), accesses),
        returns: element.is_none_or(|routine| can_complete(reader, routine)),
    }))
}

/// False if every path through the element plainly ends in an exit or a fault.
fn can_complete<'a>(reader: &Reader<'a>, node: Node<'a>) -> bool {
    let body_can = |holder: Node<'a>| reader.activity_elements(holder).into_iter().all(|it| can_complete(reader, it));
    match node.local() {
        _ if ["skipCondition", "faultHandlers", "targets"].iter().any(|name| node.child(name).is_some()) => true,
        "exit" | "throw" | "rethrow" => false,
        "sequence" | "scope" | "inlineSubProcess" => body_can(node),
        "if" => {
            node.child("else").is_none()
                || [node].into_iter().chain(node.all("elseif")).chain(node.all("else")).any(body_can)
        }
        _ => true,
    }
}

/// The process's variables that an inline target names, or any subprocess that it calls in turn.
fn shared_variables<'a>(reader: &Reader<'a>, call: Node<'a>) -> Vec<VarId> {
    let (mut targets, mut variables, mut next) = (Vec::from_iter(target(call)), Vec::new(), 0);
    while let Some(&name) = targets.get(next) {
        next += 1;
        for routine in reader.root.elements().filter(|&it| is_inline(it) && it.value("name") == Some(name)) {
            let own: Vec<_> =
                elements::listed(routine, "variables", "variable").iter().filter_map(|it| it.value("name")).collect();
            let text = all_text(routine);
            let words = lexical::words(&text).filter(|word| !own.contains(word));
            let outermost = |word| {
                reader.variables.declared.get(&reader.names.find_outermost(call, VARIABLE, word)?.element).copied()
            };
            variables.extend(words.flat_map(|word| [reader.variable_at(call, word), outermost(word)]).flatten());
            for called in routine.descendants().filter(Node::is_element).filter_map(target) {
                targets.extend((!targets.contains(&called)).then_some(called));
            }
        }
    }
    variables.arrange();
    variables.dedup();
    variables
}

fn is_inline(node: Node<'_>) -> bool {
    node.namespace() == BPELX && node.local() == "inlineSubProcess"
}

fn target<'a>(node: Node<'a>) -> Option<&'a str> {
    node.value("target").filter(|_| node.local() == "call").and_then(|name| name.rsplit(':').next())
}
