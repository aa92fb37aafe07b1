//! A small language of processes, and its BPEL.

pub type Id = usize;
pub type Var = usize;
pub type Link = usize;

/// The read in a link's transition condition is known by this number plus the link's.
pub const TRANSITIONS: Id = 1000;

#[derive(Default)]
pub struct Process {
    /// An activity comes before those that it contains. The first is the outermost.
    pub activities: Vec<Activity>,
    pub globals: usize,
    pub variables: usize,
    pub links: usize,
}

#[derive(Default)]
pub struct Activity {
    pub kind: Kind,
    /// One past the last activity that it contains.
    pub end: Id,
    pub targets: Vec<Link>,
    pub join: Join,
    pub suppresses: bool,
    pub sources: Vec<(Link, Option<Condition>)>,
}

#[derive(Default)]
pub enum Kind {
    #[default]
    Empty,
    Assign(Option<Var>, Var),
    Invoke(Option<Var>, Option<Var>),
    Throw(Fault),
    Rethrow,
    Exit,
    /// Compensates the children of this scope.
    Compensate(Id),
    Sequence(Vec<Id>),
    Flow(Vec<Link>, Vec<Id>),
    If(Condition, Id, Option<Id>),
    While(Condition, Id),
    Scope(Scope),
}

#[derive(Default)]
pub struct Scope {
    pub local: Option<Var>,
    pub isolated: bool,
    pub body: Id,
    pub alarm: Option<Id>,
    /// Without a fault, it is a catchAll.
    pub catches: Vec<(Option<Fault>, Id)>,
    pub compensation: Option<Id>,
    pub termination: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fault {
    Named(u8),
    /// Only a catchAll catches it.
    Other,
}

#[derive(Clone, Copy, Default)]
pub enum Join {
    #[default]
    Any,
    All,
    NotFirst,
}

#[derive(Clone, Copy)]
pub enum Condition {
    /// It goes either way each time.
    Free(Option<Var>),
    Constant(bool),
    /// One test of the input, which several places share, or its negation.
    Shared(bool),
}

impl Process {
    pub fn to_bpel(&self) -> String {
        let names: Vec<_> = (0..self.globals).map(|variable| format!("v{variable}")).collect();
        crate::common::process(&names.iter().map(String::as_str).collect::<Vec<_>>(), &self.element(0))
    }

    fn element(&self, id: Id) -> String {
        let activity = &self.activities[id];
        let all = |ids: &[Id]| ids.iter().map(|&id| self.element(id)).collect::<String>();
        let test = |condition| format!("<condition>{}</condition>", expression(condition, id));
        let named = |attribute, variable: Option<Var>| {
            variable.map(|it| format!(r#" {attribute}="v{it}""#)).unwrap_or_default()
        };
        let (tag, attributes, content) = match &activity.kind {
            Kind::Empty => ("empty", String::new(), String::new()),
            Kind::Assign(from, to) => (
                "assign",
                String::new(),
                format!(r#"<copy><from>{} + 1</from><to variable="v{to}"/></copy>"#, value(*from)),
            ),
            Kind::Invoke(input, output) => {
                ("invoke", named("inputVariable", *input) + &named("outputVariable", *output), String::new())
            }
            Kind::Throw(fault) => ("throw", fault_name(*fault), String::new()),
            Kind::Rethrow => ("rethrow", String::new(), String::new()),
            Kind::Exit => ("exit", String::new(), String::new()),
            Kind::Compensate(_) => ("compensate", String::new(), String::new()),
            Kind::Sequence(children) => ("sequence", String::new(), all(children)),
            Kind::Flow(links, branches) => {
                let links = links.iter().map(|link| format!(r#"<link name="l{link}"/>"#)).collect();
                ("flow", String::new(), wrapped("links", links) + &all(branches))
            }
            Kind::If(condition, then, otherwise) => (
                "if",
                String::new(),
                test(*condition) + &self.element(*then) + &wrapped("else", all(otherwise.as_slice())),
            ),
            Kind::While(condition, body) => ("while", String::new(), test(*condition) + &self.element(*body)),
            Kind::Scope(scope) => ("scope", format!(r#" isolated="{}""#, yes_or_no(scope.isolated)), self.scope(scope)),
        };
        let suppresses = yes_or_no(activity.suppresses);
        format!(
            "<{tag} name=\"a{id}\" suppressJoinFailure=\"{suppresses}\"{attributes}>{}{content}</{tag}>\n",
            links(activity)
        )
    }

    fn scope(&self, scope: &Scope) -> String {
        let handler = |tag, activity: Option<Id>| wrapped(tag, activity.map(|id| self.element(id)).unwrap_or_default());
        let catch = |&(fault, id): &(Option<Fault>, Id)| match fault {
            Some(fault) => format!("\n<catch{}>{}</catch>", fault_name(fault), self.element(id)),
            None => handler("catchAll", Some(id)),
        };
        let local = scope.local.map(|variable| format!(r#"<variable name="v{variable}" type="xsd:int"/>"#));
        let alarm = scope.alarm.map(|id| format!("<onAlarm><for>'PT1S'</for>{}</onAlarm>", self.element(id)));
        [
            wrapped("variables", local.unwrap_or_default()),
            wrapped("faultHandlers", scope.catches.iter().map(catch).collect()),
            handler("compensationHandler", scope.compensation),
            handler("terminationHandler", scope.termination),
            wrapped("eventHandlers", alarm.unwrap_or_default()),
            self.element(scope.body),
        ]
        .concat()
    }
}

fn links(activity: &Activity) -> String {
    let statuses: Vec<_> = activity.targets.iter().map(|link| format!("$l{link}")).collect();
    let join = match (activity.join, statuses.first()) {
        (Join::Any, _) | (_, None) => String::new(),
        (Join::All, _) => statuses.join(" and "),
        (Join::NotFirst, Some(first)) => format!("not({first})"),
    };
    let targets: String = activity.targets.iter().map(|link| format!(r#"<target linkName="l{link}"/>"#)).collect();
    let source = |&(link, condition): &(Link, Option<Condition>)| {
        let condition = condition.map(|it| expression(it, TRANSITIONS + link)).unwrap_or_default();
        format!(r#"<source linkName="l{link}">{}</source>"#, wrapped("transitionCondition", condition))
    };
    wrapped("targets", wrapped("joinCondition", join) + &targets)
        + &wrapped("sources", activity.sources.iter().map(source).collect())
}

fn expression(condition: Condition, unique: usize) -> String {
    match condition {
        Condition::Free(variable) => format!("{} > {}", value(variable), unique + 1),
        Condition::Constant(truth) => format!("{truth}()"),
        Condition::Shared(truth) => format!("$start {} 0", if truth { "=" } else { "!=" }),
    }
}

fn value(variable: Option<Var>) -> String {
    variable.map_or("$start".to_owned(), |variable| format!("$v{variable}"))
}

fn fault_name(fault: Fault) -> String {
    match fault {
        Fault::Named(number) => format!(r#" faultName="p:f{number}""#),
        Fault::Other => r#" faultName="p:other""#.to_owned(),
    }
}

fn wrapped(tag: &str, content: String) -> String {
    if content.is_empty() { content } else { format!("\n<{tag}>{content}</{tag}>") }
}

fn yes_or_no(truth: bool) -> &'static str {
    if truth { "yes" } else { "no" }
}
