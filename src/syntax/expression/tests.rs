use super::budget::Budget;
use super::grammar;
use super::parse::parse;
use super::tree::{Expr, Kind, Test};

/// The tree in prefix notation, with the namespace of each name that has one.
fn outline(term: &Expr) -> String {
    let head = match &term.kind {
        Kind::Number(number) => number.to_string(),
        Kind::Text(text) => format!("'{text}'"),
        Kind::Variable(name) => format!("${name}"),
        Kind::Local(name) => format!("%{name}"),
        Kind::Operator(word) | Kind::Keyword(word) | Kind::Typed(word, _) => (*word).to_owned(),
        Kind::Binding(keyword, bound) => format!("{keyword}:{}", bound.name),
        Kind::Step(axis, Test::Kind(kind)) => format!("{}::{kind}", axis.name()),
        Kind::Path(start) => format!("{start:?}"),
        Kind::Group => "group".to_owned(),
        Kind::Namespace(..) => "xmlns".to_owned(),
        _ => match term.name().map(|name| (name.namespace.as_deref(), &name.local)) {
            Some((Some(""), local)) => local.to_string(),
            Some((namespace, local)) => format!("{{{}}}{local}", namespace.unwrap_or("?")),
            None => "node".to_owned(),
        },
    };
    let list = |terms: &[Expr], open: &str, close: &str| match terms {
        [] => String::new(),
        _ => format!("{open}{}{close}", terms.iter().map(outline).collect::<Vec<_>>().join(" ")),
    };
    head + &list(&term.operands, "(", ")") + &list(&term.predicates, "[", "]")
}

const XPATH1: [(&str, &str); 8] = [
    ("1 + 2 * 3 - 4", "-(+(1 *(2 3)) 4)"),
    ("$a or $b and -$c < 2 = true()", "or($a and($b =(<(-($c) 2) true)))"),
    ("$in.part/p:a[@b = 'c'][1]//q:d", "Operand($in.part {urn:p}a[=(Context(b) 'c') 1] descendant-or-self::node {?}d)"),
    ("div div div * *", "*(div(Context(div) Context(div)) Context(*))"),
    ("/if/ for /text()", "Root(if for child::text)"),
    ("count(/) | ../.", "|(count(Root) Context(parent::node self::node))"),
    ("($a-b)[2]/ancestor::p:*", "Operand(group($a-b)[2] {urn:p}*)"),
    ("concat(\"it's\", .5)", "concat('it's' 0.5)"),
];

const NEWER: [(&str, &str); 9] = [
    ("for $i at $n in $a, $j in $i return ($i, $n, $k)", "flwor(for:i($a) at:n for:j(%i) return(group(,(%i %n $k))))"),
    ("(some $x in $x satisfies $x eq 1), $x", ",(group(some(some:x($x) satisfies(eq(%x 1)))) $x)"),
    ("if ($a) then 1 to 3 else ()", "if($a to(1 3) group)"),
    ("$a cast as xs:int? + 1 (: so (: nested :) :)", "+(cast as($a) 1)"),
    ("'it''s'", "'it's'"),
    ("$a/*:b/string(.)", "Operand($a b string(Context(self::node)))"),
    (
        r#"<q:a b="x{$v}" xmlns:q="urn:q" xmlns="urn:d">{{<c/>{$v/e/@f}</q:a>"#,
        "{urn:q}a(b('x' $v) xmlns xmlns '{{' {urn:d}c Operand($v {urn:d}e f))",
    ),
    (
        "xquery version '1.0'; declare namespace q = 'urn:q'; declare variable $v as element() external;
         declare function q:f($x as xs:int*) as item() { $x }; let $y := $v where $y order by $y descending return q:f($x)",
        "module(version xmlns external:v {urn:q}f(parameter:x %x) flwor(let:y($v) where(%y) order by(%y) return({urn:q}f($x))))",
    ),
    (
        "typeswitch ($a) case $e as element(b) return element c { $e } default return text { $e }",
        "typeswitch($a case(case:e return(c(%e))) default(return(node($e))))",
    ),
];

#[test]
fn each_language_gives_its_tree_and_tells_what_xpath1_lacks() {
    for (cases, is_newer) in [(&XPATH1[..], false), (&NEWER, true)] {
        for (text, tree) in cases {
            let mut parsed = parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"));
            parsed.tree.bind(&mut |prefix| (prefix == "p").then(|| "urn:p".into()));
            assert_eq!((outline(&parsed.tree).as_str(), parsed.newer.is_some()), (*tree, is_newer), "{text}");
        }
    }
}

#[test]
fn an_error_names_its_cause_and_its_place() {
    for (text, cause, place) in [
        ("$a = 'ERROR''", "a string is not closed", "'"),
        ("concat($a, 'b' ", "a `(` is not closed", "'"),
        ("$a[1", "a `[` is not closed", "1"),
        ("$a ==", "`=` cannot stand here", "="),
        ("$a AND $b", "`AND` cannot stand here", "AND"),
        ("$a && $b", "`&` cannot stand here", "&"),
        ("$a/b/", "it ends too early", "/"),
        ("f(1))", "`)` cannot stand here", ")"),
    ] {
        let error = parse(text).err().unwrap();
        assert_eq!((error.cause.as_str(), &text[error.span.range()]), (cause, place), "{text}");
    }
}

#[test]
fn no_way_to_nest_gets_past_the_limits() {
    let nests =
        ["(", "f(", "a[", "if (", "<a>", "<a b='{", "(:", "-", "1+", "a/", "/(", "text{", "element(", "let $a := "];
    let check = move || {
        for open in nests {
            assert!(parse(&open.repeat(150_000)).is_err_and(|error| error.is_excess), "{open}");
            assert!(parse(&open.repeat(60)).is_err_and(|error| !error.is_excess), "{open}");
        }
    };
    std::thread::Builder::new().stack_size(24 << 20).spawn(check).unwrap().join().unwrap();
}

/// Compares with `xpath_eval` on random sequences of XPath tokens, of which some are valid.
#[test]
fn random_texts_are_xpath1_just_when_another_parser_says_so() {
    let tokens = [
        "a", "p:b", "div", "or", "$v", "$v.p", "1", "2.5", "'s'", "f(", "(", ")", ")", "[", "]", "/", "/", "//", "@",
        "*", "-", "+", "=", "!=", "<=", "|", ",", "text()", "child::", "p:*",
    ];
    let (mut random, mut valid) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..60_000 {
        let text = (0..random.usize(1..8)).map(|_| tokens[random.usize(..tokens.len())]).collect::<Vec<_>>().join(" ");
        let is_ours = parse(&text).is_ok_and(|parsed| parsed.newer.is_none());
        assert_eq!(is_ours, xpath_eval::parse(&text).is_ok(), "{text}");
        valid += usize::from(is_ours);
    }
    assert!(valid > 3_000, "{valid}");
}

#[test]
fn the_shortcuts_of_the_first_pass_change_no_tree() {
    let tokens =
        ["a", "é", "p:b", "q:b", "if", "text", "$", "$v", "/", "/", "/", ":", "[", "]", "f(", ")", ",", "=", " "];
    let (mut random, mut valid) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..60_000 {
        let text: String = (0..random.usize(1..8)).map(|_| tokens[random.usize(..tokens.len())]).collect();
        let [first, second] = [0, 1].map(|earlier_passes| {
            let budget = Budget::new((100, "too many terms"));
            (0..earlier_passes).for_each(|_| budget.start_afresh());
            grammar::whole(&text, &budget).ok().map(|tree| format!("{tree:?}"))
        });
        assert_eq!(first, second, "{text}");
        valid += usize::from(first.is_some());
    }
    assert!(valid > 3_000, "{valid}");
}

#[test]
fn a_mutated_text_gives_spans_that_lie_in_it() {
    let (seeds, mut random) = ([&XPATH1[..], &NEWER].concat(), fastrand::Rng::with_seed(2));
    let noise: Vec<char> = "é(){}[]<>/'\":$@*-, \u{1f4a5}".chars().collect();
    for _ in 0..20_000 {
        let mut characters: Vec<char> = seeds[random.usize(..seeds.len())].0.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..characters.len());
            match random.u8(..3) {
                0 => drop(characters.remove(at)),
                1 => characters.insert(at, noise[random.usize(..noise.len())]),
                _ => characters.swap(at, at / 2),
            }
        }
        let (text, mut spans) = (String::from_iter(characters), Vec::new());
        match parse(&text) {
            Ok(mut parsed) => {
                let count = parsed.tree.bind(&mut |_| None);
                parsed.tree.walk(&mut |term| spans.push(term.span));
                assert_eq!(spans.len(), count as usize);
                spans.extend(parsed.newer.map(|(span, _)| span));
            }
            Err(error) => spans.push(error.span),
        }
        assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{text}");
    }
}
