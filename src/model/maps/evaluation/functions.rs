//! Calls of functions: the map's own, those of XPath, and an engine's.

use super::evaluator::Evaluator;
use super::pieces::{Built, Item, Piece, Sureness};
use crate::model::ids::MapId;
use crate::model::maps::run::{Influence, Location, Lookup};
use crate::model::namespaces::XSD;
use crate::syntax::expression::{Expr, Name};

impl<'m> Evaluator<'m, '_, '_> {
    pub fn call(&mut self, name: &'m Name, term: &'m Expr, focus: &Piece) -> Vec<Piece> {
        let arguments: Vec<_> = term.operands.iter().map(|operand| self.evaluate(operand, focus)).collect();
        self.run.functions.extend((name.local != "data").then(|| (name.local, self.place(term.span))));
        if let Some(function) = self.linked.function(name, arguments.len()) {
            self.run.functions.push((name.local, Location { map: Some(function.0), span: function.1.span }));
            return self.inline(function, arguments, term);
        }
        if Lookup::is_made_by(&name.local) {
            self.note_lookup(&name.local, &arguments, term);
        }
        match &*name.local {
            _ if name.is_core() => self.core_function(&name.local, arguments, term, focus),
            _ if name.namespace.as_deref() == Some(XSD) => {
                vec![self.text_of(&arguments.concat(), Influence::Passes, true)]
            }
            "node-set" | "nodeset" => arguments.concat().into_iter().map(as_nodes).collect(),
            // An extension function may use every item of a sequence, and not just the first.
            _ => vec![Piece { item: Item::Unknown, ..self.text_of(&arguments.concat(), Influence::Computes, false) }],
        }
    }

    fn core_function(&mut self, name: &str, arguments: Vec<Vec<Piece>>, term: &Expr, focus: &Piece) -> Vec<Piece> {
        let all = if arguments.is_empty() && takes_focus(name) { vec![focus.clone()] } else { arguments.concat() };
        let mut about_presence = |influence| vec![Piece::maybe(Item::Atom(None), self.presences(&all, influence))];
        match name {
            "exists" | "empty" | "not" | "boolean" => about_presence(Influence::Tests),
            "count" | "name" | "local-name" | "namespace-uri" | "node-name" | "generate-id" => {
                about_presence(Influence::Computes)
            }
            "string" | "data" | "number" => vec![self.text_of(&all, Influence::Passes, true)],
            "current" => vec![self.frame.current.clone()],
            "current-group" => vec![Piece { sureness: Sureness::Maybe, ..self.frame.current.clone() }],
            "root" => all.iter().map(|piece| self.root_of(piece).within(piece)).collect(),
            "reverse" | "unordered" | "exactly-one" | "zero-or-one" | "one-or-more" | "insert-before" => all,
            "subsequence" | "remove" | "trace" => {
                let (list, rest) = all.split_at(arguments.first().map_or(0, Vec::len));
                let picking = Piece::maybe(Item::Unknown, self.values(rest, Influence::Tests));
                list.iter().map(|piece| piece.clone().within(&picking)).collect()
            }
            "key" | "id" | "idref" => self.anything(term.span),
            "document" | "doc" | "collection" => vec![self.unknown(&all)],
            "error" => Vec::new(),
            "sum" | "avg" | "min" | "max" | "distinct-values" | "string-join" | "index-of" | "deep-equal" => {
                vec![self.text_of(&all, Influence::Computes, false)]
            }
            _ => vec![self.text_of(&all, Influence::Computes, true)],
        }
    }

    fn inline(&mut self, (file, function): (MapId, &'m Expr), arguments: Vec<Vec<Piece>>, call: &Expr) -> Vec<Piece> {
        let (parameters, body) = function.operands.split_at(arguments.len());
        if body.is_empty() || self.active.iter().any(|(active, _)| std::ptr::eq(*active, function)) {
            return self.recursion(&arguments.concat());
        }
        for ((parameter, value), argument) in parameters.iter().zip(&arguments).zip(&call.operands) {
            self.note_demand(parameter, value, argument);
        }
        self.active.push((function, None));
        let focus = Piece::sure(Item::Unknown);
        let result = self.in_frame(file, &focus, |this| {
            parameters.iter().zip(arguments).for_each(|(parameter, value)| this.bind(parameter, value));
            this.sequence(body, &focus)
        });
        self.active.pop();
        result
    }

    /// The result of a recursive call, which is not inlined: an unknown value that depends on its arguments. The outer
    /// call records whatever else the body reads.
    pub fn recursion(&mut self, given: &[Piece]) -> Vec<Piece> {
        vec![self.unknown(given)]
    }

    fn note_demand(&mut self, parameter: &Expr, value: &[Piece], argument: &Expr) {
        let [Piece { item: Item::Input(selected), .. }] = value else { return };
        let Some((optional, name)) = selected.optional.zip(parameter.name()).filter(|_| needs_an_item(parameter))
        else {
            return;
        };
        self.spend(self.guards.len());
        if !self.guards.iter().any(|&guard| self.fields.ancestors(guard).any(|it| it == optional)) {
            self.run.demands.push((optional, self.place(argument.span), name.local));
        }
    }

    fn note_lookup(&mut self, function: &str, arguments: &[Vec<Piece>], call: &Expr) {
        fn constant(pieces: &[Piece]) -> Option<&str> {
            if let [Piece { item: Item::Atom(text), sureness: Sureness::Sure, .. }] = pieces {
                text.as_deref()
            } else {
                None
            }
        }
        let placed = arguments.iter().zip(&call.operands).map(|(value, term)| (constant(value), self.place(term.span)));
        let lookup = Lookup::new(function, &Vec::from_iter(placed));
        self.run.lookups.extend(lookup);
    }
}

/// Whether the declared type of a variable or a parameter rules out the empty sequence.
pub fn needs_an_item(binding: &Expr) -> bool {
    let Some(declared) = binding.declared_type() else { return false };
    let outside_comments = declared.split(":)").map(|part| part.split("(:").next().unwrap_or_default().trim());
    !String::from_iter(outside_comments).ends_with(['?', '*']) && !declared.starts_with("empty-sequence")
}

fn takes_focus(function: &str) -> bool {
    let names = "string number string-length normalize-space name local-name namespace-uri generate-id root";
    names.split(' ').any(|name| name == function)
}

fn as_nodes(piece: Piece) -> Piece {
    let Item::Built(built) = &piece.item else { return piece };
    let (name, content) = (built.name, built.content.clone());
    Piece { item: Item::Built(Built { name, content, is_fragment: false, ..**built }.into()), ..piece }
}
