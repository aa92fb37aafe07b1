//! A typed method for each input relation.

use super::super::compiler::Program;
use super::super::compiler::program::RuleFile;
use super::super::compiler::types::{Column, Type};

/// Generates `impl Inputs` for the wanted schema files: a method and an index constant per relation, and an `ALL_*`
/// range per file. The including module must define `Inputs` and the id types.
pub fn inputs(program: &Program, is_wanted: impl Fn(&RuleFile) -> bool) -> String {
    let mut items = String::new();
    for (index, file) in program.files.iter().enumerate().filter(|(_, file)| file.is_schema() && is_wanted(file)) {
        let first = program.relations_of(index).next().map_or(0, |(index, _)| index);
        let (topic, end) = (file.name.to_uppercase(), first + program.relations_of(index).count());
        items += &format!("pub const ALL_{topic}: std::ops::Range<usize> = {first}..{end};\n");
        for (index, relation) in program.relations_of(index) {
            items += &format!("pub const {}: usize = {index};\n", relation.name.to_uppercase());
            if relation.on_demand.is_none() {
                items += &method(&relation.name, index, &relation.columns, program);
            }
        }
    }
    format!("impl Inputs<'_, '_> {{\n{items}}}\n")
}

fn method(name: &str, index: usize, columns: &[Column], program: &Program) -> String {
    let (mut parameters, mut checks, mut cells) = (String::new(), String::new(), String::new());
    for (at, column) in columns.iter().enumerate() {
        let (kind, cell) = match &column.kind {
            Type::Text => ("&str", text_cell(at, column, program)),
            Type::Number => ("impl Into<i64> + Copy", format!("self.database.symbols.of_number(c{at}.into())")),
            Type::Id(name) if name == "Node" => ("Node", format!("self.rank(c{at})")),
            Type::Id(name) => (name.as_str(), format!("c{at}.0")),
            _ => ("Set", format!("c{at}.0")),
        };
        (parameters, cells) = (format!("{parameters}, c{at}: {kind}"), format!("{cells}{cell}, "));
        if let Some(words) = column.vocabulary.map(|it| &program.vocabularies[it].words) {
            checks += &format!("debug_assert!({words:?}.contains(&c{at}), \"`{name}` has no word `{{c{at}}}`\");");
        }
    }
    let insert = format!("let row = [{cells}]; self.database.insert_array({index}, &row);");
    format!("pub fn {name}(&mut self{parameters}) {{ {checks} if self.wants({index}) {{ {insert} }} }}\n")
}

/// The code for the cell of a text. The words of an enum need no look-up.
fn text_cell(at: usize, column: &Column, program: &Program) -> String {
    let words = column.vocabulary.iter().flat_map(|&it| &program.vocabularies[it].words);
    let arm = |word: &String| Some(format!("{word:?} => {}, ", program.constants.texts.get_index_of(word)?));
    match String::from_iter(words.filter_map(arm)) {
        arms if arms.is_empty() => format!("self.database.symbols.of_text(c{at})"),
        arms => format!("match c{at} {{ {arms}other => self.database.symbols.of_text(other) }}"),
    }
}
