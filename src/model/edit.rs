//! Adds activities and variables to the XML of a process, in the syntax of its version.

use super::grammar::kind_of;
use crate::sorting::Arrange;
use crate::syntax::{Element, InputError, Node, Xml};

/// Where and how a process can be added to.
pub struct Editor {
    text: String,
    namespace: String,
    is_legacy: bool,
    /// Just inside the process's `<variables>`.
    variables: usize,
    /// Offsets at which to insert an activity: those in the start activity's sequence that every run reaches.
    pub gaps: Vec<usize>,
}

/// An activity to add. A condition that is not given as a constant can go either way, and a wait blocks.
pub enum Fragment {
    Empty(String),
    Wait,
    Write(String, String),
    Read(String, String),
    /// An assign: its name, the source variable and the destination variable.
    Copy(String, String, String),
    Throw,
    Sequence(Vec<Fragment>),
    Flow(Vec<String>, Vec<Fragment>),
    If(Option<bool>, Box<Fragment>, Option<Box<Fragment>>),
    While(Box<Fragment>),
    /// A scope that catches every fault.
    Guarded(Box<Fragment>),
    Isolated(Box<Fragment>),
    Linked {
        activity: Box<Fragment>,
        targets: Vec<String>,
        needs_all: bool,
        sources: Vec<String>,
    },
}

/// An expression whose value cannot be known statically.
const UNKNOWN: &str = "string-length(string(current-dateTime()))";

impl Editor {
    /// None if the process has no variables, or no sequence with its start activity in it.
    pub fn new(xml: &Xml) -> Result<Option<Editor>, InputError> {
        let root = xml.root()?;
        let variables = root.child("variables").and_then(|list| list.first_element_child());
        let start = root.descendants().find(|node| node.is_element() && node.is_set("createInstance"));
        let (Some(variables), Some(gaps)) = (variables, start.and_then(gaps_after)) else { return Ok(None) };
        let (text, namespace) = (xml.source.text().to_owned(), root.namespace().to_owned());
        let is_legacy = namespace.contains("/2003/03/");
        Ok(Some(Editor { text, namespace, is_legacy, variables: variables.range().start, gaps }))
    }

    /// The process with these variables and fragments, without an XML declaration, since it is now in UTF-8.
    pub fn edited(&self, variables: &[String], fragments: &[(usize, Fragment)]) -> String {
        let namespace = format!(r#" xmlns="{}""#, self.namespace);
        let declare = |name: &String| {
            (
                self.variables,
                format!(
                    r#"<variable name="{name}" type="xsd:int"{namespace} xmlns:xsd="http://www.w3.org/2001/XMLSchema"/>"#
                ),
            )
        };
        let mut insertions: Vec<_> = variables.iter().map(declare).collect();
        insertions.extend(fragments.iter().map(|(gap, fragment)| (*gap, self.element(fragment, &namespace, ""))));
        insertions.arrange_by_key(|&(offset, _)| offset);

        let mut done = self.text.find("?>").filter(|_| self.text.starts_with("<?xml")).map_or(0, |end| end + 2);
        let mut edited = String::new();
        for (offset, inserted) in insertions {
            edited += &format!("{}\n{inserted}\n", &self.text[std::mem::replace(&mut done, offset)..offset]);
        }
        edited + &self.text[done..]
    }

    /// `attributes` and `links` go into the fragment's outermost element.
    fn element(&self, fragment: &Fragment, attributes: &str, links: &str) -> String {
        let inner = |fragment: &Fragment| self.element(fragment, "", "");
        let all = |fragments: &[Fragment]| fragments.iter().map(inner).collect::<String>();
        let tag = |tag: &str, own: &str, content: &str| format!("<{tag}{own}{attributes}>{links}{content}</{tag}>\n");
        let with = |element: &str, own: &str, clause: &str, expression: &str, content: &str| match self.is_legacy {
            true => tag(element, &format!(r#"{own} {clause}="{expression}""#), content),
            false => tag(element, own, &format!("<{clause}>{expression}</{clause}>{content}")),
        };
        let named = |name: &str| format!(r#" name="{name}""#);
        let either_way = format!("{UNKNOWN} mod 2 = 0");
        match fragment {
            Fragment::Empty(name) => tag("empty", &named(name), ""),
            Fragment::Wait => with("wait", "", "for", "'PT1S'", ""),
            Fragment::Write(name, to) => tag("assign", &named(name), &self.copy(UNKNOWN, to)),
            Fragment::Copy(name, from, to) => tag("assign", &named(name), &self.copy(&self.value(from), to)),
            Fragment::Read(name, from) => {
                with("wait", &named(name), "for", &format!("concat('PT', {}, 'S')", self.value(from)), "")
            }
            Fragment::Throw => tag("throw", r#" faultName="planted:fault" xmlns:planted="urn:planted""#, ""),
            Fragment::Sequence(children) => tag("sequence", "", &all(children)),
            Fragment::Flow(declared, branches) => {
                let declared: String = declared.iter().map(|name| format!("<link{}/>", named(name))).collect();
                let declared = if declared.is_empty() { declared } else { format!("<links>{declared}</links>") };
                tag("flow", r#" suppressJoinFailure="yes""#, &(declared + &all(branches)))
            }
            Fragment::If(constant, then, otherwise) => {
                let condition = constant.map_or(either_way, |truth| format!("{truth}()"));
                let wrapper = if self.is_legacy { "otherwise" } else { "else" };
                let otherwise =
                    otherwise.as_ref().map(|it| format!("<{wrapper}>{}</{wrapper}>", inner(it))).unwrap_or_default();
                match self.is_legacy {
                    true => tag(
                        "switch",
                        "",
                        &format!(r#"<case condition="{condition}">{}</case>{otherwise}"#, inner(then)),
                    ),
                    false => with("if", "", "condition", &condition, &(inner(then) + &otherwise)),
                }
            }
            Fragment::While(body) => with("while", "", "condition", &either_way, &inner(body)),
            Fragment::Guarded(body) => tag(
                "scope",
                "",
                &format!("<faultHandlers><catchAll><empty/></catchAll></faultHandlers>{}", inner(body)),
            ),
            Fragment::Isolated(body) => tag(
                "scope",
                if self.is_legacy { r#" variableAccessSerializable="yes""# } else { r#" isolated="yes""# },
                &inner(body),
            ),
            Fragment::Linked { activity, targets, needs_all, sources } => {
                let (join, ends) = self.link_ends(targets, *needs_all, sources);
                self.element(activity, &format!("{attributes}{join}"), &ends)
            }
        }
    }

    /// The attribute and the children that attach an activity to its links.
    fn link_ends(&self, targets: &[String], needs_all: bool, sources: &[String]) -> (String, String) {
        let ends = |tag: &str, links: &[String]| {
            links.iter().map(|it| format!(r#"<{tag} linkName="{it}"/>"#)).collect::<String>()
        };
        let status = |link: &String| if self.is_legacy { self.call("getLinkStatus", link) } else { format!("${link}") };
        let join = needs_all.then(|| targets.iter().map(status).collect::<Vec<_>>().join(" and "));
        if self.is_legacy {
            return (
                join.map(|it| format!(r#" joinCondition="{it}""#)).unwrap_or_default(),
                ends("target", targets) + &ends("source", sources),
            );
        }
        let join = join.map(|it| format!("<joinCondition>{it}</joinCondition>")).unwrap_or_default();
        let list =
            |tag: &str, content: String| if content.is_empty() { content } else { format!("<{tag}>{content}</{tag}>") };
        (String::new(), list("targets", join + &ends("target", targets)) + &list("sources", ends("source", sources)))
    }

    fn copy(&self, expression: &str, to: &str) -> String {
        let from = if self.is_legacy {
            format!(r#"<from expression="{expression}"/>"#)
        } else {
            format!("<from>{expression}</from>")
        };
        format!(r#"<copy>{from}<to variable="{to}"/></copy>"#)
    }

    fn value(&self, variable: &str) -> String {
        if self.is_legacy { self.call("getVariableData", variable) } else { format!("${variable}") }
    }

    fn call(&self, function: &str, name: &str) -> String {
        format!("{function}('{name}')")
    }
}

/// The offsets after the start activity and each sibling, up to the first one that might not complete normally.
fn gaps_after<'a>(start: Node<'a>) -> Option<Vec<usize>> {
    let sequence = start.parent_element().filter(|parent| parent.local() == "sequence")?;
    let is_plain =
        |node: Node<'a>| matches!(node.local(), "sequence" | "scope" | "process") && node.child("targets").is_none();
    let may_stop = |node: Node<'a>| {
        let stoppers = ["throw", "rethrow", "exit", "terminate", "while", "repeatUntil", "target", "replay"];
        node.descendants().any(|inner| stoppers.contains(&inner.tag_name().name()))
    };
    let activities = start.next_siblings().filter(|node| node.is_element() && kind_of(node.local()).is_some());
    let gaps: Vec<_> = activities.take_while(|&node| !may_stop(node)).map(|node| node.range().end).collect();
    (!gaps.is_empty() && sequence.ancestors().filter(Node::is_element).all(is_plain)).then_some(gaps)
}
