//! Reads and checks the attributes of a relation.

use super::error::{Checked, mistake, suggestion};
use super::program::{Bearing, Finding, Level, OnDemand, Program, Relation, Role, template_pieces};
use super::syntax::{Argument, Attribute, Type};

const ATTRIBUTES: [&str; 7] = ["rule", "related", "chain", "underline", "unchecked", "on_demand", "internal"];

pub fn apply(attribute: &Attribute, relation: &mut Relation, is_input: bool) -> Checked<()> {
    let keys = Keys { attribute, arity: relation.columns.len() };
    let (nodes, places) = (relation.columns_of("Node").count(), relation.places().count());
    let require = |holds: bool, message: &str| if holds { Ok(()) } else { mistake(attribute.line, message) };
    let role = match attribute.name.as_str() {
        "internal" => {
            relation.internal = true;
            return keys.only(&[]);
        }
        "on_demand" => {
            require(is_input && nodes == 2 && keys.arity == 2, "only an input of two nodes can be on demand")?;
            relation.on_demand = Some(if keys.get("lookup").is_some() { OnDemand::Lookup } else { OnDemand::Test });
            return keys.only(&["lookup"]);
        }
        "rule" => {
            require(places > 0, "a finding needs a `Node` column to point at, or an `Element`")?;
            Role::Finding(keys.finding()?)
        }
        "related" => {
            keys.only(&["of", "message", "repeat", "cause"])?;
            let attached = places > 1 || (places == 1 && relation.columns_of("Var").next().is_some());
            require(attached, "a related place needs a `Node`, after the finding's `Node` or beside its `Var`")?;
            let bearing = match (keys.get("repeat"), keys.get("cause")) {
                (None, None) => Bearing::Evidence,
                (Some(_), None) => Bearing::Repeat,
                (None, Some(_)) => Bearing::Cause,
                (Some(_), Some(_)) => return mistake(attribute.line, "a place is a `repeat` or a `cause`, not both"),
            };
            Role::Related { of: keys.required("of")?, message: keys.required("message")?, bearing }
        }
        "chain" => {
            keys.only(&["of", "message"])?;
            require(nodes == 2 && places == 2, "a chain is a relation of two nodes")?;
            Role::Chain { of: keys.required("of")?, message: keys.required("message")? }
        }
        "underline" => {
            keys.only(&["of"])?;
            let is_mark = |last: &Type| *last == Type::Text || *last == Type::Id("Expression".to_owned());
            let is_complete = relation.columns.split_last().is_some_and(|(last, _)| places > 0 && is_mark(last));
            require(
                is_complete,
                "an underline has the first columns of its finding, then an `Expression` or the name of an attribute",
            )?;
            Role::Underline { of: keys.required("of")? }
        }
        "unchecked" => {
            keys.only(&["message"])?;
            Role::Unchecked { message: keys.required("message")? }
        }
        other => {
            return mistake(attribute.line, format!("unknown attribute `{other}`{}", suggestion(other, ATTRIBUTES)));
        }
    };
    require(
        relation.role.replace(role).is_none(),
        "a relation takes only one of `rule`, `related`, `chain`, `underline` and `unchecked`",
    )
}

/// Evidence must be for a rule of its own file, and no two files may share a rule id, unless a user's replaces a built-in one.
pub fn check_rule_id(program: &Program, relation: &Relation) -> Checked<()> {
    let mut findings = program.relations.iter().filter_map(|other| match &other.role {
        Some(Role::Finding(finding)) => Some((finding.id.as_str(), other.unit)),
        _ => None,
    });
    let is_built_in = |unit: usize| program.units[unit].is_built_in;
    match &relation.role {
        Some(Role::Finding(Finding { id, .. })) => {
            match findings.find(|&(other, unit)| {
                other == id && unit < relation.unit && is_built_in(unit) == is_built_in(relation.unit)
            }) {
                Some((_, unit)) => {
                    mistake(relation.line, format!("rule `{id}` is already in {}", program.units[unit].path))
                }
                None => Ok(()),
            }
        }
        Some(Role::Related { of, .. } | Role::Chain { of, .. } | Role::Underline { of })
            if !findings.any(|found| found == (of, relation.unit)) =>
        {
            mistake(relation.line, format!("this file has no rule `{of}`"))
        }
        _ => Ok(()),
    }
}

struct Keys<'a> {
    attribute: &'a Attribute,
    arity: usize,
}

impl Keys<'_> {
    fn finding(&self) -> Checked<Finding> {
        self.only(&[
            "id", "severity", "message", "label", "evidence", "help", "fold", "property", "confirm", "restates",
            "obscures",
        ])?;
        let severity = match self.required("severity")?.as_str() {
            "error" => Level::Error,
            "warning" => Level::Warning,
            "note" => Level::Note,
            other => return mistake(self.attribute.line, format!("severity `{other}` is not error, warning or note")),
        };
        let fold = match self.get("fold") {
            None => None,
            Some(Argument::Columns(columns)) => Some(self.existing(columns.clone())?),
            Some(_) => return mistake(self.attribute.line, "`fold` takes a list of columns, such as [1]"),
        };
        let (id, message) = (self.required("id")?, self.required("message")?);
        if id.is_empty() || !id.chars().all(|it| it.is_alphanumeric() || matches!(it, '-' | '_' | '.')) {
            return mistake(self.attribute.line, "an id has only letters, digits, dots, dashes and underscores");
        }
        Ok(Finding {
            id,
            severity,
            message,
            label: self.text("label")?,
            evidence: self.text("evidence")?,
            help: self.text("help")?,
            fold,
            property: self.text("property")?,
            confirm: self.text("confirm")?,
            restates: self.text("restates")?,
            obscures: self.text("obscures")?,
        })
    }

    fn get(&self, key: &str) -> Option<&Argument> {
        self.attribute.arguments.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    fn only(&self, known: &[&str]) -> Checked<()> {
        match self.attribute.arguments.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            Some((key, _)) => {
                mistake(self.attribute.line, format!("unknown key `{key}`{}", suggestion(key, known.iter().copied())))
            }
            None => Ok(()),
        }
    }

    fn text(&self, key: &str) -> Checked<Option<String>> {
        match self.get(key) {
            None => Ok(None),
            Some(Argument::Text(text)) => {
                self.existing(template_pieces(text).filter_map(|(_, column)| column).collect())?;
                Ok(Some(text.clone()))
            }
            Some(_) => mistake(self.attribute.line, format!("`{key}` takes a string")),
        }
    }

    fn required(&self, key: &str) -> Checked<String> {
        self.text(key)?
            .map_or_else(|| mistake(self.attribute.line, format!("`{}` needs `{key}`", self.attribute.name)), Ok)
    }

    fn existing(&self, columns: Vec<usize>) -> Checked<Vec<usize>> {
        match columns.iter().find(|&&column| column >= self.arity) {
            Some(column) => mistake(self.attribute.line, format!("there is no column {column}: columns count from 0")),
            None => Ok(columns),
        }
    }
}
