//! Processes of any size, in the shapes that are hard for an analysis.

/// The number of variables and the body of a process with about this many activities.
type Shape = fn(usize) -> (usize, String);

/// Each with its name, and the smaller of the two sizes at which it is measured.
pub const SHAPES: [(&str, Shape, usize); 6] = [
    ("sequence", sequence, 2000),
    ("choices", choices, 2000),
    ("wide-flow", wide_flow, 2000),
    ("shared-flow", shared_flow, 2000),
    ("link-chain", link_chain, 1000),
    ("scopes", scopes, 2000),
];

/// A process is summarised for the estate only if it has a project, so each shape is measured in this one.
pub const COMPOSITE: &str = r#"<composite name="Shapes" xmlns="http://xmlns.oracle.com/sca/1.0">
<component name="Generated"><implementation.bpel src="shape.bpel"/></component>
</composite>"#;

/// It receives into `v0`, and replies from it.
pub fn process((variables, body): (usize, String)) -> String {
    let variables = each(0..=variables, |it| format!(r#"<variable name="v{it}" type="xsd:int"/>"#));
    format!(
        r#"<process name="Generated" targetNamespace="urn:shapes" xmlns:xsd="http://www.w3.org/2001/XMLSchema"
    xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
<variables>{variables}</variables>
<sequence>
<receive partnerLink="client" operation="run" variable="v0" createInstance="yes"/>
{body}
<reply partnerLink="client" operation="run" variable="v0"/>
</sequence>
</process>"#
    )
}

pub fn each(numbers: impl IntoIterator<Item = usize>, write: impl Fn(usize) -> String) -> String {
    numbers.into_iter().map(write).collect::<Vec<_>>().join("\n")
}

fn copy(from: usize, to: usize) -> String {
    format!(r#"<assign><copy><from>$v{from} + 1</from><to variable="v{to}"/></copy></assign>"#)
}

fn call(input: usize, output: usize, inside: &str) -> String {
    // Two operations make a conversation, whose order the rules on the estate ask for.
    let call = format!(r#"partnerLink="p" operation="o{}""#, output % 2);
    format!(r#"<invoke {call} inputVariable="v{input}" outputVariable="v{output}">{inside}</invoke>"#)
}

/// One variable for every ten activities.
fn sequence(size: usize) -> (usize, String) {
    let step =
        |at: usize| if at.is_multiple_of(2) { copy(at / 10, at / 10 + 1) } else { call(at / 10 + 1, at / 10, "") };
    (size / 10 + 1, each(0..size, step))
}

/// Every fourth choice repeats the condition of the one before.
fn choices(size: usize) -> (usize, String) {
    let choice = |at: usize| {
        let (bound, own) = (at - usize::from(at % 4 == 3), at / 4 + 1);
        let (then, otherwise) = (copy(0, own), call(own, own, ""));
        format!("<if><condition>$v0 &gt; {bound}</condition>{then}<else>{otherwise}</else></if>")
    };
    (size / 12 + 1, each(0..size / 3, choice))
}

fn wide_flow(size: usize) -> (usize, String) {
    let branch = |own| format!("<sequence>{}{}</sequence>", copy(0, own), call(own, own, ""));
    (size / 3, format!("<flow>{}</flow>", each(1..=size / 3, branch)))
}

fn shared_flow(size: usize) -> (usize, String) {
    let branch = |_| format!("<sequence>{}{}</sequence>", copy(0, 0), call(0, 0, ""));
    (0, format!("<flow>{}</flow>", each(0..size / 3, branch)))
}

fn link_chain(size: usize) -> (usize, String) {
    let member = |at: usize| {
        let target = (at > 0).then(|| format!(r#"<targets><target linkName="l{at}"/></targets>"#));
        let source = (at + 1 < size).then(|| format!(r#"<sources><source linkName="l{}"/></sources>"#, at + 1));
        call(0, 0, &(target.unwrap_or_default() + &source.unwrap_or_default()))
    };
    let links = each(1..size, |at| format!(r#"<link name="l{at}"/>"#));
    (0, format!("<flow><links>{links}</links>{}</flow>", each(0..size, member)))
}

fn scopes(size: usize) -> (usize, String) {
    let scope = |own| {
        let (fallback, undo, work) = (copy(0, own), call(own, own, ""), call(0, own, ""));
        let handlers = format!("<faultHandlers><catchAll>{fallback}</catchAll></faultHandlers>");
        format!("<scope>{handlers}<compensationHandler>{undo}</compensationHandler>{work}</scope>{}", call(own, 0, ""))
    };
    (size / 5, each(1..=size / 5, scope))
}
