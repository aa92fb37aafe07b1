use super::syntax::Literal;
use super::*;

const SCHEMA: &str = "type Node; type Var;
relation edge(Node, Node);
relation def(Node, Var);
#[on_demand] relation before(Node, Node);";

fn check(library: &str, rule: &str) -> Result<Program, RuleError> {
    compile(&[("rules/schema/all.dl", SCHEMA), ("rules/lib/shared.dl", library), ("rules/pack/rule.dl", rule)], &[])
}

#[test]
fn each_mistake_is_reported_with_its_file_and_line() {
    for (second_line, message) in [
        ("r(a) <-- egde(a, _);", "unknown relation `egde`; did you mean `edge`?"),
        ("r(a) <-- hidden(a);", "unknown relation `hidden`"),
        ("r(a) <-- edge(a);", "`edge` has 2 columns, but 1 are given"),
        ("r(v) <-- def(_, v);", "wrong type for `v`: expected Node, found Var"),
        ("r(a) <-- edge(a, \"x\");", "expected Node, found Text"),
        ("r(a) <-- def(a, v), if a < v;", "expected Node, found Var"),
        ("r(b) <-- edge(a, _);", "variable `b` is unbound"),
        ("r(a) <-- edge(a, _), !edge(b, a);", "variable `b` is unbound"),
        ("r(a) <-- edge(a, _), if a != b;", "variable `b` is unbound"),
        ("r(m) <-- agg m = min(a) in edge(a, b);", "variable `b` is unbound"),
        ("relation r(Node);", "already declared at rules/pack/rule.dl:1"),
        ("relation edge(Node, Node);", "already declared at rules/schema/all.dl:2"),
        ("relation s(Nod);", "unknown type `Nod`; did you mean `Node`?"),
        ("r(a) <-- edge(a, _), !r(a);", "unstratified"),
        ("relation s(Node); s(a) <-- r(a); r(m) <-- agg m = max(a) in s(a);", "unstratified"),
        ("r(a) <-- edge(a, _); relation idle(Node);", "no rule derives `idle`"),
        ("edge(a, a) <-- r(a);", "is an input here"),
        ("lattice s(Node, Set);", "only for files in a folder named lib"),
        ("r(a) <-- edge(a, _)", "expected `;`, found the end of the file"),
        ("#[rule(id = \"x\", severity = \"fatal\", message = \"\")] relation s(Node);", "severity `fatal`"),
        ("#[rule(id = \"x\", severity = \"note\", message = \"{1}\")] relation s(Node);", "no column 1"),
        ("#[chain(of = \"x\", message = \"\")] relation s(Node, Node);", "no rule `x`"),
    ] {
        let error =
            check("relation hidden(Node); hidden(n) <-- edge(n, _);", &format!("relation r(Node);\n{second_line}"))
                .unwrap_err()
                .to_string();
        assert!(error.starts_with("rules/pack/rule.dl:2: ") && error.contains(message), "{second_line} gave {error}");
    }
}

#[test]
fn files_may_not_depend_on_each_other() {
    let sources = [
        ("rules/schema/all.dl", SCHEMA),
        ("rules/lib/a.dl", "pub relation a(Node); a(n) <-- b(n);"),
        ("rules/lib/b.dl", "pub relation b(Node); b(n) <-- a(n);"),
    ];
    assert!(compile(&sources, &[]).unwrap_err().to_string().starts_with("rules/lib/a.dl:1: `b` is in rules/lib/b.dl"));
}

#[test]
fn on_demand_relations_and_negation_move_to_where_they_are_bound() {
    let program = check("", "relation r(Node); r(a) <-- before(a, b), !edge(a, _), def(a, v), def(b, v);").unwrap();
    let body = &program.units[2].clauses[0].body;
    let names: Vec<_> = body.iter().filter_map(Literal::atom).map(|atom| atom.name.as_str()).collect();
    assert_eq!(names, ["def", "edge", "def", "before"]);
}
