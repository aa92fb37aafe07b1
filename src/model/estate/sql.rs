//! The tables and procedures that a statement of an adapter names.
//!
//! Such a statement is in any dialect, and has parameters such as `#id`, so only its words are read.

use std::sync::LazyLock;

use regex::Regex;

/// After one of these, a comma no longer brings another table.
const CLAUSES: [&str; 15] = [
    "WHERE",
    "GROUP",
    "ORDER",
    "HAVING",
    "UNION",
    "INTERSECT",
    "MINUS",
    "EXCEPT",
    "CONNECT",
    "START",
    "SELECT",
    "SET",
    "VALUES",
    "FOR",
    "RETURNING",
];

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s)'[^']*'|--[^\n]*|/\*.*?\*/|(?:[\w$#@.]|"[^"]*")+|\S"#).expect("it is valid"));

/// What lies between a pair of parentheses, or outside all of them.
#[derive(Default)]
struct Level {
    /// A SELECT or a DELETE has been seen, so a FROM here is a clause and not part of a function such as EXTRACT.
    is_query: bool,
    lists_tables: bool,
}

/// The tables and procedures that a statement names, each as its kind, its name and how it is used.
pub fn names_in(statement: &str) -> Vec<(&'static str, String, &'static str)> {
    let tokens = TOKEN.find_iter(statement).map(|it| it.as_str().to_uppercase());
    let tokens: Vec<_> = tokens.filter(|it| !it.starts_with("--") && !it.starts_with("/*")).collect();
    let token = |index: usize| tokens.get(index).map_or("", String::as_str);
    let is_defined_here =
        |name: &str| (0..tokens.len()).any(|at| [token(at), token(at + 1), token(at + 2)] == [name, "AS", "("]);
    let (mut outer, mut level, mut names) = (Vec::new(), Level::default(), Vec::new());
    for index in 0..tokens.len() {
        let (before, name) = (token(index.wrapping_sub(1)), token(index + 1));
        level.is_query |= matches!(token(index), "SELECT" | "DELETE");
        level.lists_tables &= !CLAUSES.contains(&token(index));
        level.lists_tables |= token(index) == "FROM" && level.is_query;
        let access = match token(index) {
            "(" if before == "TABLE" => "call",
            "FROM" if before == "DELETE" => "write",
            "FROM" | "," if level.lists_tables => "read",
            "JOIN" | "USING" => "read",
            "INTO" if !level.is_query => "write",
            "UPDATE" if !matches!(before, "FOR" | "THEN") => "write",
            "DELETE" if name != "FROM" && before != "THEN" => "write",
            "TABLE" if before == "TRUNCATE" => "write",
            "CALL" | "BEGIN" | "EXEC" if token(index + 2) == "(" => "call",
            _ => "",
        };
        match token(index) {
            "(" => outer.push(std::mem::take(&mut level)),
            ")" => level = outer.pop().unwrap_or_default(),
            _ => {}
        }
        let is_name =
            name.starts_with(|it: char| it.is_alphabetic() || it == '"') && !matches!(name, "TABLE" | "LATERAL");
        let found = match access {
            "" => continue,
            "call" => ("procedure", last_steps(name, 2), access),
            _ => ("table", plain_name(name), access),
        };
        if is_name && found.1 != "DUAL" && !is_defined_here(name) && !names.contains(&found) {
            names.push(found);
        }
    }
    names
}

/// The name in upper case, without its schema, its quotes or a database link.
pub fn plain_name(name: &str) -> String {
    last_steps(name, 1)
}

fn last_steps(name: &str, count: usize) -> String {
    let name = name.split('@').next().unwrap_or(name).replace('"', "").to_uppercase();
    let steps: Vec<_> = name.trim().split('.').collect();
    steps[steps.len().saturating_sub(count)..].join(".")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_statement_gives_its_tables_and_no_other_words() {
        for (statement, expected) in [
            (
                "select a, extract(year from d) from s.t x, (select b, c from u) y, \"V\" where e in (1, 2) order by a, b",
                "read T, read U, read V",
            ),
            (
                "with w as (select 1 from dual) select 'from x' from w join t@far on a = b, u -- from y",
                "read T, read U",
            ),
            ("insert into t (a, b) select a, b from u for update of a", "write T, read U"),
            ("update t set a = #a, b = (select max(c) from u)", "write T, read U"),
            ("delete from t where a = ?", "write T"),
            ("merge into t using u on (a = b) when matched then update set a = 1", "write T, read U"),
            ("select * from table(s.pkg.rows(#a))", "call PKG.ROWS"),
        ] {
            let names: Vec<_> =
                super::names_in(statement).iter().map(|(_, name, how)| format!("{how} {name}")).collect();
            assert_eq!(names.join(", "), expected);
        }
    }
}
