//! Sets the parameters of a program, and checks the regular expressions, which may be among them.

use super::compiler::program::{Pattern, Relation};
use super::compiler::types::Constant;
use super::compiler::{Program, RuleError, suggestion};

impl Program {
    /// The parameters called `name` in any file or, for `FILE.NAME`, in that file.
    pub fn parameters_named(&self, name: &str) -> Vec<usize> {
        let is_named = |it: &Relation| it.name == name || self.full_name(it) == name;
        self.parameters.iter().copied().filter(|&it| is_named(&self.relations[it])).collect()
    }

    fn full_name(&self, parameter: &Relation) -> String {
        format!("{}.{}", self.files[parameter.file].name, parameter.name)
    }

    pub fn set_parameter(&mut self, name: &str, value: &str) -> Result<(), String> {
        let (named, all) = (self.parameters_named(name), self.parameters.iter().map(|&it| &self.relations[it]));
        if named.is_empty() {
            let names: Vec<_> = all.flat_map(|it| [it.name.clone(), self.full_name(it)]).collect();
            return Err(format!("no rule has a parameter `{name}`{}", suggestion(name, names.iter().map(|it| &**it))));
        }
        for relation in named {
            let Relation { parameter, columns, span, .. } = &mut self.relations[relation];
            if let Some(Err(error)) = columns[0].vocabulary.map(|it| self.vocabularies[it].check(value, *span)) {
                return Err(format!("parameter `{name}`: {}; {}", error.message, error.help.unwrap_or_default()));
            }
            let number =
                || value.parse().map_err(|_| format!("parameter `{name}` takes a whole number, not `{value}`"));
            *parameter = Some(match parameter {
                Some(Constant::Number(_)) => Constant::Number(number()?),
                _ => Constant::Text(value.to_owned()),
            });
        }
        Ok(())
    }

    pub fn check_patterns(&self) -> Result<(), RuleError> {
        for (pattern, span) in &self.patterns {
            let text = match pattern {
                Pattern::Written(text) => text,
                Pattern::Parameter(relation) => match &self.relations[*relation].parameter {
                    Some(Constant::Text(text)) => text,
                    _ => unreachable!("the checker wants a text"),
                },
            };
            if let Err(error) = regex::Regex::new(text).map_err(|error| error.to_string()) {
                let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                return Err(self.located(span.error(format!("`{text}` is no regular expression: {cause}"))));
            }
        }
        Ok(())
    }
}
