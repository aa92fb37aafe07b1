//! Reads and checks the attributes of a relation.

use super::error::{Checked, Span, require};
use super::program::{Input, OnDemand, Program, Relation};
use super::roles::{Bearing, Consequence, Finding, Level, Message, Piece, Role};
use super::syntax::{Argument, Attribute, Name};
use super::types::{Column, Type};

const ATTRIBUTES: [&str; 9] =
    ["rule", "related", "chain", "step", "underline", "unchecked", "optional", "on_demand", "internal"];

/// Applies one attribute to the relation. `parameters` has the name and index of each parameter of its file.
pub fn apply(
    attribute: &Attribute,
    relation: &mut Relation,
    is_schema: bool,
    parameters: &[(&str, usize)],
) -> Checked<()> {
    let keys = Keys { attribute, columns: &relation.columns, parameters };
    let (nodes, places) = (relation.columns_of("Node").count(), relation.places().count());
    let require = |holds: bool, message: &str| require(holds, attribute.name.span, message);
    let role = match attribute.name.text.as_str() {
        "internal" => return keys.only(&[]).map(|()| relation.internal = true),
        "optional" => {
            require(relation.input.is_some(), "only an `input` of a template can be optional")?;
            return keys.only(&[]).map(|()| relation.input = Some(Input::Optional));
        }
        "on_demand" => {
            require(is_schema && nodes == 2 && keys.columns.len() == 2, "only an input of two nodes can be on demand")?;
            relation.on_demand = Some(if keys.get("lookup").is_some() { OnDemand::Lookup } else { OnDemand::Test });
            return keys.only(&["lookup"]);
        }
        "rule" => {
            require(places > 0, "a finding needs a `Node` column to point at, or an `Element`")?;
            Role::Finding(Box::new(keys.finding()?))
        }
        "related" => {
            let is_cause = keys.get("cause").is_some();
            keys.only(&["of", "message", "repeat", "cause", "label", "help"][..if is_cause { 6 } else { 4 }])?;
            let attached = places > 1 || (places == 1 && relation.columns_of("Var").next().is_some());
            require(attached, "a related place needs a `Node`, after the finding's `Node` or beside its `Var`")?;
            let flags = [("repeat", Bearing::Repeat), ("cause", Bearing::Cause)];
            let mut bearings = flags.into_iter().filter(|flag| keys.get(flag.0).is_some());
            let bearing = bearings.next().map_or(Bearing::Evidence, |flag| flag.1);
            require(bearings.next().is_none(), "a place is a `repeat` or a `cause`, not both")?;
            let (label, help) = (keys.optional("label")?, keys.optional("help")?);
            let message = if is_cause { keys.optional("message")?.unwrap_or_default() } else { keys.message()? };
            Role::Related { of: keys.required("of")?.text.clone(), message, bearing, label, help }
        }
        "chain" => {
            keys.only(&["of", "message"])?;
            require(nodes == 2 && places == 2, "a chain is a relation of two nodes")?;
            Role::Chain { of: keys.required("of")?.text.clone(), message: keys.message()? }
        }
        "step" => {
            keys.only(&["message"])?;
            let has_keys = keys.columns.iter().take_while(|column| column.kind == Type::Key).count() == 2;
            require(has_keys && places > 0, "a step has the two keys that it leads from and to, and then a place")?;
            Role::Step { message: keys.message()? }
        }
        "underline" => {
            keys.only(&["of"])?;
            let is_mark = |last: &Column| last.kind == Type::Text || last.kind.is_id("Expression");
            let form = "an underline has the first columns of its finding, then an `Expression` or an attribute's name";
            require(places > 0 && keys.columns.last().is_some_and(is_mark), form)?;
            Role::Underline { of: keys.required("of")?.text.clone() }
        }
        "unchecked" => Role::Unchecked { message: keys.only(&["message"]).and_then(|()| keys.message())? },
        other => {
            return Err(attribute
                .name
                .span
                .error(format!("unknown attribute `{other}`"))
                .suggesting(other, ATTRIBUTES));
        }
    };
    require(relation.role.replace(role).is_none(), "this relation already has a role in findings")
}

/// Checks that each `of` names a rule of its own file, and that no two files share a rule id, unless a user's rule
/// replaces a built-in one.
pub fn check_rule_ids(program: &Program) -> Checked<()> {
    let rule_of = |relation: &'_ Relation| matches!(relation.role, Some(Role::Finding(_)));
    let with_ids = || program.relations.iter().filter_map(|it| Some((it.role.as_ref()?.rule_id()?, it)));
    let rules: Vec<_> = with_ids().filter(|(_, it)| rule_of(it)).map(|(id, it)| (id, it.file)).collect();
    let is_built_in = |file: usize| program.files[file].is_built_in;
    for (id, relation @ &Relation { file, span, .. }) in with_ids() {
        let is_rival = |it: &&(&str, usize)| it.0 == id && it.1 < file && is_built_in(it.1) == is_built_in(file);
        if let Some(&(_, other)) = rules.iter().find(is_rival).filter(|_| rule_of(relation)) {
            return Err(span.error(format!("rule `{id}` is already in {}", program.files[other].path)));
        }
        if !rules.contains(&(id, file)) {
            let own = rules.iter().filter(|rule| rule.1 == file).map(|rule| rule.0);
            return Err(span.error(format!("this file has no rule `{id}`")).suggesting(id, own));
        }
    }
    Ok(())
}

struct Keys<'a> {
    attribute: &'a Attribute,
    columns: &'a [Column],
    parameters: &'a [(&'a str, usize)],
}

impl Keys<'_> {
    fn finding(&self) -> Checked<Finding> {
        let known =
            "id severity consequence message label evidence help fold property confirm restates obscures mediators";
        self.only(&Vec::from_iter(known.split(' ')))?;
        let (id, severity) = (self.required("id")?, self.required("severity")?);
        let is_id = !id.text.is_empty() && id.text.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
        require(is_id, id.span, "an id has only letters, digits, dots, dashes and underscores")?;
        let level = [Level::Error, Level::Warning, Level::Note].into_iter().find(|it| it.to_string() == severity.text);
        let unknown = || severity.span.error(format!("severity `{}` is not error, warning or note", severity.text));
        let fold = match self.get("fold") {
            None => None,
            Some((_, Argument::Columns(names))) => {
                Some(names.iter().map(|name| self.column(&name.text, name.span)).collect::<Checked<_>>()?)
            }
            Some((key, _)) => return Err(key.span.error("`fold` takes a list of columns, such as [variable] or [1]")),
        };
        let consequence = |Name { text, span }: &Name| {
            let found = Consequence::NAMES.into_iter().find(|it| it.0 == text).map(|it| it.1);
            let known = Consequence::NAMES.map(|it| it.0).join(", ");
            found.ok_or_else(|| span.error(format!("there is no consequence `{text}`; use one of {known}")))
        };
        let word = |key| self.text(key).map(|text| text.map(|it| it.text.clone()));
        Ok(Finding {
            id: id.text.clone(),
            severity: level.ok_or_else(unknown)?,
            consequence: self.text("consequence")?.map(consequence).transpose()?,
            message: self.message()?,
            label: self.optional("label")?,
            evidence: self.optional("evidence")?,
            help: self.optional("help")?,
            fold,
            property: word("property")?,
            confirm: word("confirm")?,
            restates: word("restates")?,
            obscures: word("obscures")?,
            is_for_mediators: self.get("mediators").is_some(),
        })
    }

    fn get(&self, key: &str) -> Option<&(Name, Argument)> {
        self.attribute.arguments.iter().find(|(name, _)| name.text == key)
    }

    fn only(&self, known: &[&str]) -> Checked<()> {
        match self.attribute.arguments.iter().find(|(key, _)| !known.contains(&key.text.as_str())) {
            Some((key, _)) => {
                Err(key.span.error(format!("unknown key `{}`", key.text)).suggesting(&key.text, known.to_vec()))
            }
            None => Ok(()),
        }
    }

    fn text(&self, key: &str) -> Checked<Option<&Name>> {
        match self.get(key) {
            None => Ok(None),
            Some((_, Argument::Text(text))) => Ok(Some(text)),
            Some((name, _)) => Err(name.span.error(format!("`{key}` takes a string"))),
        }
    }

    fn required(&self, key: &str) -> Checked<&Name> {
        let Name { text, span } = &self.attribute.name;
        self.text(key)?.ok_or_else(|| span.error(format!("`{text}` needs `{key}`")))
    }

    fn message(&self) -> Checked<Message> {
        self.pieces(self.required("message")?)
    }

    fn optional(&self, key: &str) -> Checked<Option<Message>> {
        self.text(key)?.map(|text| self.pieces(text)).transpose()
    }

    /// Splits a message into text and placeholders. An unknown `{word}` is an error, but stays text if the relation has
    /// no named columns and the word is not a number.
    fn pieces(&self, Name { text, span }: &Name) -> Checked<Message> {
        let has_names = self.columns.iter().any(|column| column.name.is_some());
        let mut pieces = Vec::new();
        for part in text.split_inclusive('}') {
            let (before, word) = part.strip_suffix('}').and_then(|open| open.rsplit_once('{')).unwrap_or((part, ""));
            let is_word = !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
            let parameter = self.parameters.iter().find(|it| it.0 == word).map(|it| Piece::Parameter(it.1));
            match self.column(word, *span).map(Piece::Column).or_else(|error| parameter.ok_or(error)) {
                Ok(gap) => pieces.extend([Piece::Text(before.to_owned()), gap]),
                Err(error) if is_word && (has_names || word.parse::<usize>().is_ok()) => return Err(error),
                Err(_) => pieces.push(Piece::Text(part.to_owned())),
            }
        }
        Ok(pieces)
    }

    fn column(&self, word: &str, span: Span) -> Checked<usize> {
        let named = self.columns.iter().position(|column| column.name.as_deref() == Some(word));
        named.or(word.parse().ok().filter(|&at| at < self.columns.len())).ok_or_else(|| {
            let error =
                span.error(format!("there is no column `{word}`")).help("use a column's name, or its number from 0");
            error.suggesting(word, self.columns.iter().filter_map(|column| column.name.as_deref()))
        })
    }
}
