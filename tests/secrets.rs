//! What an output must not hold.

mod common;

use common::{Project, process};

const EVERY_TEXT: &str = r#"
    #[rule(id = "attribute", severity = "error", message = "{1}")] relation attribute(Element, Text);
    attribute(e, text) <-- xml_attribute(e, _, text);
    #[rule(id = "text", severity = "error", message = "{1}")] relation text(Element, Text);
    text(e, text) <-- xml_text(e, text);"#;

#[test]
fn no_format_prints_a_password_or_a_token() {
    let body = r#"<if><condition>$start/password = 'hunter1' and $users/user[token='hunter2']</condition><empty/></if>
        <assign><copy><from>'hunter3'</from><to>$login/password</to></copy></assign>
        <invoke name="Pay" inputVariable="price" password="hunter4" url="https://host/pay?token=hunter5"><p:property name="db.password" value="hunter6"/>
        </invoke>"#;
    let imports = r#"<import location="http://admin:hunter7@host/a.wsdl"/><import location="a.wsdl"/><variables>"#;
    let wsdl = r#"<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"><property name="apiKey">hunter8</property></definitions>"#;
    let text = process(&["price", "login", "users"], body).replace("<variables>", imports);
    let project = Project::with(&[("a.bpel", &text), ("a.wsdl", wsdl), ("all.dl", EVERY_TEXT)]);
    let check =
        |format| format!("check a.bpel --preset all --rules all.dl --confirm --min-severity note --format {format}");
    let others = [
        "facts a.bpel",
        "why a.bpel attribute --rules all.dl",
        "graph a.bpel --variable users",
        "graph a.bpel --format json",
        "graph a.bpel --format dot",
        "bvm a.bpel",
        "bvm a.bpel --format svg",
        "verify a.bpel",
        "compare a.bpel --left default --right all.dl --format csv",
    ];
    let commands = ["text", "short", "json", "sarif", "github", "html"].map(check);
    for command in commands.iter().map(String::as_str).chain(others) {
        let outcome = project.run(&command.split(' ').collect::<Vec<_>>());
        let printed = outcome.stdout + &outcome.stderr;
        let leaks: Vec<_> = printed.lines().filter(|line| line.contains("hunter")).collect();
        assert!(outcome.status < 2 && printed.contains("*******") && leaks.is_empty(), "{command}: {leaks:?}");
    }
}

#[test]
fn the_page_has_only_the_lines_of_an_import_that_lie_around_a_finding() {
    let far =
        |word: &str| format!(r#"<message name="{word}"/>{}"#, "\n<!-- some twenty bytes of filler -->".repeat(20));
    let wsdl = format!(
        "<definitions xmlns=\"http://schemas.xmlsoap.org/wsdl/\">{}\n<!-- near -->\n<property name=\"untyped\"/>\n{}\n{}</definitions>",
        far("privateAbove"),
        far("next"),
        far("privateBelow"),
    );
    let importing = process(&[], "").replace("<variables>", r#"<import location="../other/a.wsdl"/><variables>"#);
    for (wsdl, has_context) in [(wsdl.clone(), true), (wsdl.replace('\n', ""), false)] {
        let project = Project::with(&[("own/a.bpel", &importing), ("other/a.wsdl", &wsdl)]);
        let page = project.run(&["check", "own", "--select", "sa00019", "--format", "html"]).stdout;
        assert!(page.contains(r#"property name=\"untyped\""#) && !page.contains("private"));
        assert_eq!(page.contains("!-- near"), has_context);
    }
}
