//! Two or three processes that keep to a common protocol, until a few random edits break it.

use fastrand::Rng;

use crate::{composite, process, wire};

/// Each operation has a number of its own. A `usize` is a partner.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    Sequence(Vec<Activity>),
    Flow(Vec<Activity>),
    Either(Box<[Activity; 2]>),
    /// A body, and its `catchAll`.
    Guarded(Box<[Activity; 2]>),
    /// Creates the instance of the partner.
    Open(usize),
    Send(usize, u32),
    Call(usize, u32),
    Reply(usize, u32),
    /// With its name, a branch for each operation, and an alarm if it has one.
    Wait(u32, usize, Vec<(u32, Activity)>, Option<Box<Activity>>),
    /// A call of a service outside the estate, which may fault.
    Outside,
    Exit,
    Throw,
}

pub const EMPTY: Activity = Activity::Sequence(Vec::new());

/// Each process with the one that creates it. The first starts by itself.
pub type Estate = Vec<(usize, Activity)>;

struct Generator {
    random: Rng,
    numbers: u32,
}

pub fn estate(seed: u64) -> Estate {
    let mut generator = Generator { random: Rng::with_seed(seed), numbers: 0 };
    let parents = [vec![0, 0], vec![0, 0, 0], vec![0, 0, 1]][generator.random.usize(..3)].clone();
    let mut bodies = vec![Vec::new(); parents.len()];
    (1..parents.len()).for_each(|child| bodies[parents[child]].push(Activity::Open(child)));
    for _ in 0..generator.random.usize(2..5) {
        let child = generator.random.usize(1..parents.len());
        let [near, far] = generator.exchange([parents[child], child], false);
        bodies[parents[child]].extend(near);
        bodies[child].extend(far);
    }
    for _ in 0..generator.random.usize(..4) {
        let victim = generator.random.usize(..parents.len());
        generator.edit(&mut bodies[victim]);
    }
    parents.into_iter().zip(bodies.into_iter().map(Activity::Sequence)).collect()
}

impl Generator {
    fn number(&mut self) -> u32 {
        self.numbers += 1;
        self.numbers
    }

    fn receive(&mut self, from: usize, operation: u32) -> Activity {
        Activity::Wait(self.number(), from, vec![(operation, EMPTY)], None)
    }

    /// What each of the two does.
    fn exchange(&mut self, pair: [usize; 2], is_simple: bool) -> [Vec<Activity>; 2] {
        let is_swapped = self.random.bool();
        let ([from, to], one, other) =
            (if is_swapped { [pair[1], pair[0]] } else { pair }, self.number(), self.number());
        let (send, send_other) = (Activity::Send(to, one), Activity::Send(to, other));
        let mut sides = match self.random.usize(..if is_simple { 4 } else { 9 }) {
            0..=2 => [vec![send], vec![self.receive(from, one)]],
            3 => [vec![send.clone(), send], vec![self.receive(from, one), self.receive(from, one)]],
            4 => [vec![Activity::Call(to, one)], vec![self.receive(from, one), Activity::Reply(from, one)]],
            5 => {
                let crossing = |send: Activity, receive| vec![Activity::Flow(vec![receive, send])];
                [
                    crossing(send, self.receive(to, other)),
                    crossing(Activity::Send(from, other), self.receive(from, one)),
                ]
            }
            6 => {
                [vec![Activity::Flow(vec![send, send_other])], vec![self.receive(from, other), self.receive(from, one)]]
            }
            _ => {
                let [[first, on_first], [second, on_second]] = [(); 2].map(|()| self.exchange([from, to], true));
                let branches = [(send, first), (send_other, second)]
                    .map(|(send, rest)| Activity::Sequence([vec![send], rest].concat()));
                let options = vec![(one, Activity::Sequence(on_first)), (other, Activity::Sequence(on_second))];
                [vec![Activity::Either(Box::new(branches))], vec![Activity::Wait(self.number(), from, options, None)]]
            }
        };
        if is_swapped {
            sides.reverse();
        }
        sides
    }

    fn edit(&mut self, body: &mut Vec<Activity>) {
        let (at, maybe) = (self.random.usize(..=body.len()), |it| Activity::Either(Box::new([it, EMPTY])));
        let is_movable = |it: &Activity| !matches!(it, Activity::Reply(..));
        match (self.random.usize(..8), body.get_mut(at)) {
            (0, _) => body.insert(at, maybe(Activity::Exit)),
            (1, _) => body.insert(at, maybe(Activity::Throw)),
            (2, _) => body.insert(at, Activity::Outside),
            (3, Some(Activity::Wait(.., alarm))) => {
                *alarm = Some(Box::new(if self.random.bool() { EMPTY } else { Activity::Exit }))
            }
            (3 | 4, Some(it)) if is_movable(it) => *it = maybe(it.clone()),
            (5, Some(it)) if is_movable(it) => {
                *it = Activity::Guarded(Box::new([Activity::Sequence(vec![Activity::Outside, it.clone()]), EMPTY]));
            }
            _ => {
                let next = (at + 1).min(body.len().saturating_sub(1));
                if at < next && is_movable(&body[at]) && is_movable(&body[next]) {
                    body.swap(at, next);
                }
            }
        }
    }
}

pub fn files(estate: &Estate) -> Vec<(String, String)> {
    let names = &["P0", "P1", "P2"][..estate.len()];
    let wires =
        (1..estate.len()).map(|it| wire(&format!("P{}/P{it}", estate[it].0), &format!("P{it}/P{}", estate[it].0)));
    let mut files = vec![("composite.xml".to_owned(), composite("C", names, &String::from_iter(wires)))];
    for (index, (parent, body)) in estate.iter().enumerate() {
        let link = if index == 0 { "client" } else { names[*parent] };
        let start = format!(r#"<receive partnerLink="{link}" operation="open" createInstance="yes"/>"#);
        files.push((format!("P{index}.bpel"), process(names[index], &format!("{start}\n{}", written(body)))));
    }
    files
}

fn written(activity: &Activity) -> String {
    let all = |activities: &[Activity]| String::from_iter(activities.iter().map(written));
    let message = |partner: &usize, operation: &u32| format!(r#"partnerLink="P{partner}" operation="o{operation}""#);
    let text = match activity {
        Activity::Sequence(inner) => format!("<sequence><empty/>\n{}</sequence>", all(inner)),
        Activity::Flow(inner) => format!("<flow>\n{}</flow>", all(inner)),
        Activity::Either(two) => {
            format!(
                "<if><condition>random() &lt; 0.5</condition>\n{}<else>{}</else></if>",
                written(&two[0]),
                written(&two[1])
            )
        }
        Activity::Guarded(two) => {
            format!(
                "<scope><faultHandlers><catchAll>{}</catchAll></faultHandlers>{}</scope>",
                written(&two[1]),
                written(&two[0])
            )
        }
        Activity::Open(partner) => format!(r#"<invoke partnerLink="P{partner}" operation="open"/>"#),
        Activity::Send(to, it) => format!("<invoke {}/>", message(to, it)),
        Activity::Call(to, it) => format!(r#"<invoke name="call{it}" {} outputVariable="v"/>"#, message(to, it)),
        Activity::Reply(to, it) => format!("<reply {}/>", message(to, it)),
        Activity::Wait(name, from, options, None) if options.len() == 1 => {
            format!(r#"<receive name="wait{name}" {}/>"#, message(from, &options[0].0))
        }
        Activity::Wait(name, from, options, alarm) => {
            let branches = options
                .iter()
                .map(|(it, body)| format!("<onMessage {}>{}</onMessage>", message(from, it), written(body)));
            let alarm = alarm.iter().map(|body| format!("<onAlarm><for>'PT1H'</for>{}</onAlarm>", written(body)));
            format!("<pick name=\"wait{name}\">\n{}</pick>", String::from_iter(branches.chain(alarm)))
        }
        Activity::Outside => r#"<invoke partnerLink="outside" operation="ask" outputVariable="v"/>"#.to_owned(),
        Activity::Exit => "<exit/>".to_owned(),
        Activity::Throw => r#"<throw faultName="f:failed"/>"#.to_owned(),
    };
    text + "\n"
}
