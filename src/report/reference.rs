//! The references of rules, relations and functions, in Markdown.

use std::io::{self, Write};

use crate::audit::RuleSet;
use crate::datalog::compiler::functions::SIGNATURES;
use crate::datalog::compiler::program::{Input, Relation};

pub fn write_rules(out: &mut dyn Write, rules: &RuleSet) -> io::Result<()> {
    writeln!(out, "# Rules\n\n<!-- Written by `bpel-audit reference rules`. -->")?;
    for pack in rules.all.chunk_by(|one, other| one.pack == other.pack) {
        writeln!(out, "\n## {}", pack[0].pack)?;
        for rule in pack {
            let path = &rules.program.files[rule.file].path;
            let consequence = rule.consequence.map(|it| format!(" Consequence: {}.", it.clause())).unwrap_or_default();
            write!(out, "\n### {rule}\n\nUp to {}, in `{path}`.{consequence}\n\n{}", rule.severity, rule.docs)?;
        }
    }
    Ok(())
}

pub fn write_relations(out: &mut dyn Write, rules: &RuleSet) -> io::Result<()> {
    writeln!(out, "# Relations\n\n<!-- Written by `bpel-audit reference relations`. -->")?;
    let program = &rules.program;
    for (index, file) in program.files.iter().enumerate().filter(|(_, file)| file.is_schema() || file.is_library()) {
        write!(out, "\n## {}\n\n{}", file.path, file.docs)?;
        if let Some(types) = &file.template {
            let types = if types.is_empty() { String::new() } else { format!("<{}>", types.join(", ")) };
            writeln!(out, "\nIt is a template: `use {}{types} as NAME;`", file.name)?;
        }
        let ids = program.types.iter().filter(|_| index == 0).map(|(name, docs)| [format!("`{name}`"), cell(docs)]);
        write_table(out, &["Type", "Stands for"], ids)?;
        let enums = program.vocabularies.iter().filter(|it| it.public && it.span.file == index).map(|it| {
            let words: Vec<_> = it.words.iter().map(|word| format!("`{word:?}`")).collect();
            [format!("`{}`", it.name), words.join(", "), cell(&it.docs)]
        });
        write_table(out, &["Enum", "Words", "Meaning"], enums)?;
        let own = program.relations_of(index).map(|(_, it)| it).filter(|it| it.span.file == index);
        let offered = own.filter(|relation| relation.public || relation.input.is_some());
        let row = |it: &Relation| [format!("`{}`", program.signature(it)), cell(&it.docs) + &remarks(it)];
        write_table(out, &["Relation", "Holds when"], offered.map(row))?;
    }
    Ok(())
}

pub fn write_functions(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Functions\n\n<!-- Written by `bpel-audit reference functions`. -->\n")?;
    writeln!(out, "[language.md](language.md#expressions) says where they can stand, and what a missing value does.")?;
    let rows = SIGNATURES.iter().map(|it| [cell(&format!("`{it}`")), it.result.name().to_owned(), it.docs.to_owned()]);
    write_table(out, &["Function", "Gives", "Meaning"], rows)
}

fn remarks(relation: &Relation) -> String {
    let remarks = [
        (relation.input == Some(Input::Required), " *You derive this.*"),
        (relation.input == Some(Input::Optional), " *You may derive this.*"),
        (relation.on_demand.is_some(), " *On demand.*"),
        (relation.lattice, " *A lattice.*"),
        (relation.internal, " *Internal.*"),
    ];
    remarks.into_iter().filter(|remark| remark.0).map(|remark| remark.1).collect()
}

/// Writes a Markdown table, or nothing if there are no rows.
fn write_table<const COLUMNS: usize>(
    out: &mut dyn Write,
    head: &[&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> io::Result<()> {
    for (index, row) in rows.enumerate() {
        if index == 0 {
            writeln!(out, "\n| {} |\n{}|", head.join(" | "), "|---".repeat(COLUMNS))?;
        }
        writeln!(out, "| {} |", row.join(" | "))?;
    }
    Ok(())
}

fn cell(docs: &str) -> String {
    docs.replace("\n- ", " <br>").split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
