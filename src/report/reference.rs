//! The references of rules and of relations, in Markdown, from the comments of the rule files.

use std::io::{self, Write};

use crate::audit::RuleSet;
use crate::datalog::compiler::program::Relation;

pub fn write_rules(out: &mut dyn Write, rules: &RuleSet) -> io::Result<()> {
    writeln!(out, "# Rules\n\n<!-- Written by `bpel-audit reference rules`. -->")?;
    for pack in rules.all.chunk_by(|one, other| one.pack == other.pack) {
        writeln!(out, "\n## {}", pack[0].pack)?;
        for rule in pack {
            let path = &rules.program.units[rule.unit].path;
            write!(out, "\n### {rule}\n\nUp to {}, in `{path}`.\n\n{}", rule.severity, rule.docs)?;
        }
    }
    Ok(())
}

pub fn write_relations(out: &mut dyn Write, rules: &RuleSet) -> io::Result<()> {
    writeln!(out, "# Relations\n\n<!-- Written by `bpel-audit reference relations`. -->")?;
    let program = &rules.program;
    write!(out, "\n## {}\n\n{}", program.units[0].path, program.units[0].docs)?;
    writeln!(out, "\n| Type | Stands for |\n|---|---|")?;
    program.types.iter().try_for_each(|(name, docs)| writeln!(out, "| `{name}` | {} |", cell(docs)))?;
    let offered: Vec<&Relation> =
        program.relations.iter().filter(|relation| relation.public && !relation.internal).collect();
    for relations in offered.chunk_by(|one, other| one.unit == other.unit) {
        let unit = &program.units[relations[0].unit];
        write!(out, "\n## {}\n\n{}", unit.path, unit.docs)?;
        writeln!(out, "\n| Relation | Holds when |\n|---|---|")?;
        for relation in relations {
            let demand = if relation.on_demand.is_some() { " On demand." } else { "" };
            writeln!(out, "| `{}` | {}{demand} |", relation.signature(), cell(&relation.docs))?;
        }
    }
    Ok(())
}

fn cell(docs: &str) -> String {
    docs.replace("\n- ", " <br>").split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
