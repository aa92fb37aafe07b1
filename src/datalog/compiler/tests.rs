use super::*;

const SCHEMA: &str = r#"type Node; type Var; enum Role { "start", "copy" }
relation edge(Node, Node);
relation def(Node, Var);
relation role(node: Node, role: Role);
#[on_demand] relation before(Node, Node);"#;

const TEMPLATE: &str = "template<T>; input relation stops(T); pub relation goes(Node, T);
input relation starts(Node, T); relation hidden(T); hidden(t) <-- stops(t); goes(n, t) <-- starts(n, t), !hidden(t);";

fn check(files: &[(&str, &str)]) -> Result<Program, RuleError> {
    let all = [&[("rules/schema/all.dl", SCHEMA), ("rules/lib/walk.dl", TEMPLATE)], files].concat();
    compile(&Vec::from_iter(all.into_iter().map(|(path, text)| Source { path, text, built_in: Some(path) })))
}

/// In each case, guillemets mark the token that the error must point at.
#[test]
fn each_mistake_is_reported_at_its_token() {
    let walk = "use walk<Var> as w; w.starts(n, v) <-- def(n, v); r(n) <-- w.goes(n, _);";
    for (marked, message) in [
        ("r(a) <-- «egde»(a, _);", "unknown relation `egde`; did you mean `edge`?"),
        ("r(a) <-- «hidden»(a);", "unknown relation `hidden`"),
        ("r(a) <-- edge(a, a), «edge»(a);", "`edge` has 2 columns, but 1 are given"),
        ("r(«v») <-- def(_, v);", "wrong type for `v`: expected Node, found Var"),
        ("r(a) <-- edge(a, «\"x\"»);", "expected Node, found Text"),
        ("r(a) <-- def(a, v), if a < «v»;", "expected Node, found Var"),
        ("r(«b») <-- edge(a, _);", "variable `b` is unbound"),
        ("r(«a») <-- (edge(a, _) | edge(b, _));", "variable `a` is unbound"),
        ("r(a) <-- edge(a, _), !edge(«b», a);", "variable `b` is unbound"),
        ("r(m) <-- agg m = min(a) in edge(a, «b»);", "variable `b` is unbound"),
        ("r(a) <-- role(a, «\"strat\"»);", "not a word of `Role`; did you mean `start`?"),
        ("r(a) <-- edge(a, _), !role(a, «\"end\"»);", "use one of \"start\", \"copy\""),
        ("r(a) <-- if it in [\"start\", «\"kopy\"»], role(a, it);", "did you mean `copy`?"),
        ("relation s(Role); s(«lower(\"A\")»);", "not a word of `Role`"),
        ("param p: Role = «\"stat\"»;", "did you mean `start`?"),
        ("param p: Number = «\"1\"»;", "a constant of that type"),
        ("r(a) <-- role(a, t), if «start_with»(t, t);", "did you mean `starts_with`?"),
        ("r(a) <-- role(a, t), if «contains»(t);", "write it as contains(text, part)"),
        ("r(a) <-- role(a, t), if matches(t, «t»);", "a string or a parameter"),
        ("r(a) <-- role(a, t), if matches(t, \"«\\»d\");", "r\"...\""),
        ("relation «r»(Node);", "already declared at rules/pack/rule.dl:1"),
        ("relation s(«Nod»);", "unknown type `Nod`; did you mean `Node`?"),
        ("relation s(a: Node, «a»: Var);", "an earlier column"),
        ("r(a) <-- edge(a, _), !«r»(a);", "unstratified"),
        ("relation s(Node); s(a) <-- r(a); r(m) <-- agg m = max(a) in «s»(a);", "unstratified"),
        ("r(a) <-- edge(a, _); relation «idle»(Node);", "no rule derives `idle`"),
        ("«edge»(a, a) <-- r(a);", "no rule here can add to it"),
        ("lattice «s»(Node, Set);", "only for files in a folder named lib"),
        ("r(a) <-- edge(a, _«)»", "expected `;`, found the end of the file"),
        ("#[rule(id = \"x\", severity = «\"fatal\"», message = \"\")] relation s(Node);", "severity `fatal`"),
        ("#[rule(id = \"x\", severity = \"note\", message = «\"{1}\"»)] relation s(Node);", "no column `1`"),
        ("#[rule(id = \"x\", severity = \"note\", message = «\"{cal}\"»)] relation s(call: Node);", "mean `call`?"),
        ("#[chain(of = \"x\", message = \"\")] relation «s»(Node, Node);", "no rule `x`"),
        ("use «wolk»<Var> as w;", "did you mean `walk`?"),
        ("use «walk» as w;", "write `use walk<TYPE> as w;`"),
        (&walk.replace("as w", "as «w»"), "no rule derives `w.stops`"),
        (&format!("{walk} w.stops(v) <-- «w.hidden»(v);"), "unknown relation"),
        (&format!("{walk} «w.goes»(n, v) <-- def(n, v);"), "no rule here can add to it"),
        (&format!("{walk} w.stops(v) <-- «w.goes»(_, v);"), "depends on what this rule gives to a template"),
    ] {
        let text = format!("relation r(Node);\n{marked}");
        let (plain, start) = (text.replace(['«', '»'], ""), text.find('«').unwrap());
        let error = check(&[("rules/pack/rule.dl", &plain)]).unwrap_err();
        let shown = error.to_string();
        assert!(shown.starts_with("rules/pack/rule.dl:2: ") && shown.contains(message), "{marked} gave {shown}");
        assert_eq!(error.span.start..error.span.end, start..text.find('»').unwrap() - '«'.len_utf8(), "{marked}");
    }
}

#[test]
fn files_and_templates_may_not_depend_on_each_other() {
    let files = [
        ("rules/lib/a.dl", "pub relation a(Node); a(n) <-- b(n);"),
        ("rules/lib/b.dl", "pub relation b(Node); b(n) <-- a(n);"),
    ];
    assert!(check(&files).unwrap_err().to_string().starts_with("rules/lib/a.dl:1: `b` is in rules/lib/b.dl"));
    assert!(check(&[("rules/lib/a.dl", "template; use a as again;")]).unwrap_err().message.contains("in a circle"));
}

#[test]
fn the_words_that_start_declarations_may_still_name_relations() {
    let names = ["input", "use", "param", "enum", "template", "let"];
    let text = names.map(|it| format!("relation {it}(Node); {it}(n) <-- edge(n, _); {it}(n) <-- {it}(n);")).concat();
    assert_eq!(check(&[("rules/pack/rule.dl", &text)]).unwrap().files[2].clauses.len(), 12);
}

#[test]
fn on_demand_relations_and_negation_move_to_where_they_are_bound() {
    let text = "relation r(Node); r(a) <-- before(a, b), !edge(a, _), def(a, v), def(b, v);";
    let program = check(&[("rules/pack/rule.dl", text)]).unwrap();
    let order = plan::order(&program.files[2].clauses[0], &[], &program.relations);
    let names = order.literals.iter().map(|it| program.relations[it.atom().unwrap().relation].name.as_str());
    assert_eq!((Vec::from_iter(names), order.witness), (vec!["def", "edge", "def", "before"], 1));
}

#[test]
fn no_change_of_one_token_makes_the_compiler_panic() {
    let text = r#"use walk<Var> as w; param p: Text = "a"; enum E { "a" } w.stops(v) <-- def(_, v);
        #[rule(id = "x", severity = "note", message = "{n} {p}", fold = [n])] relation r(n: Node, E, Number);
        w.starts(n, v), r(n, "a", -c * 2) <-- (def(n, v) | w.goes(n, v), if matches(p, r"\d")), agg c = count() in edge(n, _);"#;
    check(&[("rules/pack/rule.dl", text)]).unwrap();
    let (spans, mut random) = (lexer::tokens(text, 0).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..3000 {
        let [(_, old), (_, new)] = [(); 2].map(|()| random.choice(&spans).unwrap());
        let changed = format!("{} {} {}", &text[..old.start], &text[new.start..new.end], &text[old.end..]);
        if let Err(error) = check(&[("rules/pack/rule.dl", &changed)]) {
            assert!(error.span.file != 2 || changed.get(error.span.start..error.span.end).is_some(), "{changed}");
        }
    }
}
