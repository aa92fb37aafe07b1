//! Random processes with every construct that the automaton knows, and with many faults in parallel branches.

use fastrand::Rng;

use crate::common;

pub fn process(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), activities: 0, links: 0 };
    let size = generator.random.usize(6..18);
    let body = generator.activity(size, Place::default(), Vec::new());
    let prepare = r#"<assign name="Prepare"><copy><from>1</from><to variable="v0"/></copy></assign>"#;
    common::process(&["v0", "v1", "v2"], &format!("{prepare}\n{body}"))
}

struct Generator {
    random: Rng,
    activities: usize,
    links: usize,
}

#[derive(Clone, Copy, Default)]
struct Place {
    can_compensate: bool,
    in_catch: bool,
    in_isolation: bool,
}

/// The source or the target of a link, which an activity takes or hands to one inside it.
type End = (bool, usize);

impl Generator {
    fn activity(&mut self, size: usize, place: Place, ends: Vec<End>) -> String {
        let name = format!("a{}", self.activities);
        self.activities += 1;
        let kind = if size <= 1 { 99 } else { self.random.u8(0..22) };
        let (own, inner): (Vec<_>, Vec<_>) = ends.into_iter().partition(|_| kind >= 17 || self.random.bool());
        let (tag, attributes, content) = match kind {
            0..4 => ("sequence", String::new(), self.children(size - 1, place, inner, false)),
            4..10 => ("flow", String::new(), self.children(size - 1, place, inner, true)),
            10..15 => self.scope(size - 1, place, inner),
            15 => {
                let first = self.random.usize(1..size);
                let then = self.condition("condition") + &self.activity(first, place, inner);
                ("if", String::new(), then + &self.optional("else", size - 1 - first, place))
            }
            16 => {
                let message = format!(r#"<onMessage partnerLink="client" operation="{name}" variable="v1">"#);
                let first = self.activity(size / 2, place, inner);
                (
                    "pick",
                    String::new(),
                    format!("{message}{first}</onMessage>{}", self.optional("onAlarm", (size - 1) / 2, place)),
                )
            }
            17 | 18 => {
                ("while", String::new(), self.condition("condition") + &self.activity(size - 1, place, Vec::new()))
            }
            19 => (
                "repeatUntil",
                String::new(),
                self.activity(size - 1, place, Vec::new()) + &self.condition("condition"),
            ),
            20 | 21 => self.for_each(size - 1, place),
            _ => self.basic(place),
        };
        let (suppresses, links) = (self.pick(&["yes", "yes", "no"]), self.links(&own));
        format!("<{tag} name=\"{name}\" suppressJoinFailure=\"{suppresses}\"{attributes}>{links}{content}</{tag}>\n")
    }

    fn basic(&mut self, place: Place) -> (&'static str, String, String) {
        let (read, written) = (self.pick(&["v0", "v0", "v0", "v1", "v2"]), self.pick(&["v0", "v1", "v2"]));
        match self.random.u8(0..20) {
            0..6 if place.can_compensate => ("compensate", String::new(), String::new()),
            6..8 if place.in_catch => ("rethrow", String::new(), String::new()),
            8..10 => ("throw", format!(r#" faultName="p:f{}""#, self.random.u8(0..2)), String::new()),
            10 if self.random.bool() => ("exit", String::new(), String::new()),
            11..14 => ("invoke", format!(r#" inputVariable="{read}" outputVariable="{written}""#), String::new()),
            14 => ("invoke", String::new(), "<compensationHandler><empty/></compensationHandler>".to_owned()),
            15..17 => ("empty", String::new(), String::new()),
            _ => {
                ("assign", String::new(), format!(r#"<copy><from>${read} + 1</from><to variable="{written}"/></copy>"#))
            }
        }
    }

    fn children(&mut self, size: usize, place: Place, ends: Vec<End>, is_flow: bool) -> String {
        let count = self.random.usize(2..=3).min(size);
        let mut children = vec![(1, Vec::new()); count];
        (count..size).for_each(|_| children[self.random.usize(..count)].0 += 1);
        ends.into_iter().for_each(|end| children[self.random.usize(..count)].1.push(end));
        let mut declared = String::new();
        for _ in 0..if is_flow && count > 1 { self.random.usize(0..3) } else { 0 } {
            let source = self.random.usize(..count - 1);
            children[source].1.push((true, self.links));
            children[self.random.usize(source + 1..count)].1.push((false, self.links));
            declared += &format!(r#"<link name="l{}"/>"#, self.links);
            self.links += 1;
        }
        let children: String = children.into_iter().map(|(size, ends)| self.activity(size, place, ends)).collect();
        wrapped("links", declared) + &children
    }

    fn scope(&mut self, mut size: usize, outside: Place, ends: Vec<End>) -> (&'static str, String, String) {
        let is_isolated = !outside.in_isolation && self.random.u8(0..5) == 0;
        let place = Place { in_isolation: outside.in_isolation || is_isolated, ..Place::default() };
        let mut handler = |tag: &str, odds: u8, can_compensate| {
            let share = if size > 1 && self.random.u8(0..odds) == 0 { self.random.usize(1..size.min(4)) } else { 0 };
            size -= share;
            self.optional(tag, share, Place { can_compensate, in_catch: tag.starts_with("catch"), ..place })
        };
        let catches = handler(r#"catch faultName="p:f0""#, 5, true) + &handler("catchAll", 3, true);
        let others = handler("compensationHandler", 2, true) + &handler("terminationHandler", 4, true);
        let events =
            handler(r#"onEvent partnerLink="client" operation="poke""#, 10, false) + &handler("onAlarm", 10, false);
        let local = if self.random.u8(0..5) == 0 { r#"<variable name="v2" type="xsd:int"/>"# } else { "" };
        let head = [
            wrapped("variables", local.to_owned()),
            wrapped("faultHandlers", catches),
            others,
            wrapped("eventHandlers", events),
        ];
        let isolation = if is_isolated { r#" isolated="yes""# } else { "" };
        ("scope", isolation.to_owned(), head.concat() + &self.activity(size, place, ends))
    }

    fn for_each(&mut self, size: usize, place: Place) -> (&'static str, String, String) {
        let (parallel, last) = (self.pick(&["yes", "no"]), self.pick(&["2", "3", "$v0"]));
        let completion = self.pick(&["", "", "<completionCondition><branches>1</branches></completionCondition>"]);
        let bounds = format!("<startCounterValue>1</startCounterValue><finalCounterValue>{last}</finalCounterValue>");
        let pass = wrapped("scope", self.activity(size.min(5), place, Vec::new()));
        ("forEach", format!(r#" counterName="i" parallel="{parallel}""#), format!("{bounds}{completion}{pass}"))
    }

    fn links(&mut self, ends: &[End]) -> String {
        let (mut sources, mut targets) = (String::new(), String::new());
        for &(is_source, link) in ends {
            if is_source {
                let condition = if self.random.bool() { self.condition("transitionCondition") } else { String::new() };
                sources += &format!(r#"<source linkName="l{link}">{condition}</source>"#);
            } else {
                targets += &format!(r#"<target linkName="l{link}"/>"#);
            }
        }
        wrapped("targets", targets) + &wrapped("sources", sources)
    }

    fn condition(&mut self, tag: &str) -> String {
        let unique = format!("$start > {}", self.random.u32(..));
        let tests = [&unique, &unique, "$v0 = 1", "$v0 != 1", "$v0 = 1 and $start = 2", "$v1 = 1", "true()"];
        wrapped(tag, self.pick(&tests).to_owned())
    }

    fn optional(&mut self, tag: &str, size: usize, place: Place) -> String {
        if size == 0 { String::new() } else { wrapped(tag, self.activity(size, place, Vec::new())) }
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }
}

fn wrapped(tag: &str, content: String) -> String {
    let name = tag.split(' ').next().unwrap();
    if content.is_empty() { content } else { format!("<{tag}>{content}</{name}>\n") }
}
