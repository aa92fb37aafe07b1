//! The kinds of defect to plant. Each has a twin: nearly the same edit, but without the defect.

use crate::model::edit::Fragment::{self, *};

pub struct Kind {
    pub name: &'static str,
    /// An index into `PROPERTIES`.
    pub property: usize,
    /// The rule of the default preset that must report the defect.
    pub rule: &'static str,
    /// Whether planting the defect also breaks def-use consistency.
    pub leaves_reads_unset: bool,
    /// Builds the fragments to insert into the host, in order. If the flag is true, it builds the sound twin.
    pub build: fn(&Names, bool) -> Vec<Fragment>,
}

/// Prefixes the names in one planted defect, so that they do not clash with the host's.
/// The defect is at the activities whose names end in `Here`.
pub struct Names {
    pub prefix: String,
}

pub const HERE: &str = "Here";

impl Names {
    fn of(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    fn empty(&self, name: &str) -> Fragment {
        Empty(self.of(name))
    }

    fn write(&self, name: &str, variable: &str) -> Fragment {
        Write(self.of(name), self.of(variable))
    }

    fn read(&self, name: &str, variable: &str) -> Fragment {
        Read(self.of(name), self.of(variable))
    }

    fn flow(&self, links: &str, branches: Vec<Fragment>) -> Fragment {
        Flow(self.list(links), branches)
    }

    fn linked(&self, targets: &str, activity: Fragment, sources: &str) -> Fragment {
        Linked { activity: activity.into(), targets: self.list(targets), needs_all: false, sources: self.list(sources) }
    }

    fn joined(&self, targets: &str, needs_all: bool) -> Fragment {
        Linked { activity: self.empty(HERE).into(), targets: self.list(targets), needs_all, sources: Vec::new() }
    }

    /// A choice whose branches are the sources of the links `a` and `b`.
    fn forking(&self) -> Fragment {
        choice(self.linked("", self.empty("Then"), "a"), Some(self.linked("", self.empty("Else"), "b")))
    }

    fn list(&self, names: &str) -> Vec<String> {
        names.split_whitespace().map(|name| self.of(name)).collect()
    }
}

fn choice(then: Fragment, otherwise: Option<Fragment>) -> Fragment {
    If(None, then.into(), otherwise.map(Box::new))
}

/// Puts a wait before the activity, so that a single-threaded engine can switch branches there.
fn late(activity: Fragment) -> Fragment {
    Sequence(vec![Wait, activity])
}

fn when(is_sound: bool, fragment: Fragment) -> Option<Fragment> {
    is_sound.then_some(fragment)
}

const fn kind(
    name: &'static str,
    property: usize,
    rule: &'static str,
    build: fn(&Names, bool) -> Vec<Fragment>,
) -> Kind {
    Kind { name, property, rule, leaves_reads_unset: false, build }
}

pub const KINDS: [Kind; 17] = [
    kind("never written", 0, "uninitialized-read", |n, sound| {
        when(sound, n.write("Write", "x")).into_iter().chain([n.read(HERE, "x")]).collect()
    }),
    kind("written in one branch", 0, "uninitialized-read", |n, sound| {
        vec![choice(n.write("Then", "x"), when(sound, n.write("Else", "x"))), n.read(HERE, "x")]
    }),
    kind("written only in a loop", 0, "uninitialized-read", |n, sound| {
        when(sound, n.write("Default", "x"))
            .into_iter()
            .chain([While(n.write("Body", "x").into()), n.read(HERE, "x")])
            .collect()
    }),
    kind("never read", 0, "unused-write", |n, sound| {
        [n.write(HERE, "x")].into_iter().chain(when(sound, n.read("Read", "x"))).collect()
    }),
    kind("overwritten", 0, "unused-write", |n, sound| {
        let between = when(sound, n.read("Early", "x"));
        [n.write(HERE, "x")].into_iter().chain(between).chain([n.write("Again", "x"), n.read("Read", "x")]).collect()
    }),
    kind("write-write race", 0, "write-write-race", |n, sound| {
        let guard = |activity: Fragment| if sound { Isolated(late(activity).into()) } else { late(activity) };
        vec![n.flow("", vec![guard(n.write("LeftHere", "x")), guard(n.write("RightHere", "x"))]), n.read("Read", "x")]
    }),
    kind("read-write race", 0, "read-write-race", |n, sound| {
        let link = if sound { "a" } else { "" };
        let branches =
            vec![n.linked(link, late(n.write(HERE, "x")), ""), n.linked("", late(n.read("Peek", "x")), link)];
        vec![n.write("First", "x"), n.flow(link, branches), n.read("Last", "x")]
    }),
    kind("cycle of links", 1, "link-cycle", |n, sound| {
        let (into_first, out_of_first, into_second, out_of_second) =
            if sound { ("", "a b", "a b", "") } else { ("b", "a", "a", "b") };
        let first = n.linked(into_first, n.empty("FirstHere"), out_of_first);
        vec![n.flow("a b", vec![first, n.linked(into_second, n.empty("SecondHere"), out_of_second)])]
    }),
    kind("link against a sequence", 1, "link-cycle", |n, sound| {
        let mut steps = vec![n.linked("a", n.empty("TargetHere"), ""), n.linked("", n.empty("SourceHere"), "a")];
        steps.rotate_left(sound.into());
        vec![n.flow("a", vec![Sequence(steps)])]
    }),
    kind("link held by isolation", 1, "isolation-deadlock", |n, sound| {
        let steps = Sequence(vec![n.linked("", n.empty("Source"), "a"), n.linked("b", n.empty("InsideHere"), "")]);
        vec![n.flow(
            "a b",
            vec![if sound { steps } else { Isolated(steps.into()) }, n.linked("a", n.empty("OutsideHere"), "b")],
        )]
    }),
    Kind {
        leaves_reads_unset: true,
        ..kind("cycle of variables", 1, "data-cycle", |n, sound| {
            let copy = |name, from, to| Copy(n.of(name), n.of(from), n.of(to));
            let first =
                Sequence(when(sound, n.write("Seed", "y")).into_iter().chain([copy("FirstHere", "y", "x")]).collect());
            let link = if sound { "a" } else { "" };
            let branches = vec![n.linked("", first, link), n.linked(link, copy("SecondHere", "x", "y"), "")];
            vec![n.flow(link, branches), n.read("Read", "y")]
        })
    },
    Kind {
        leaves_reads_unset: true,
        ..kind("cycle of a variable and a link", 1, "data-cycle", |n, sound| {
            let (into_reader, into_writer) = if sound { ("a", "") } else { ("", "a") };
            let reader = n.linked(into_reader, n.read("ReadHere", "x"), into_writer);
            vec![
                n.flow("a", vec![reader, n.linked(into_writer, n.write("WriteHere", "x"), into_reader)]),
                n.read("Read", "x"),
            ]
        })
    },
    kind("link between branches", 2, "unreachable-activity", |n, sound| {
        let choice =
            choice(n.linked("", n.empty("Source"), "a"), Some(n.joined(if sound { "a b" } else { "a" }, false)));
        let other = when(sound, n.linked("", n.empty("Other"), "b"));
        vec![n.flow(if sound { "a b" } else { "a" }, [choice].into_iter().chain(other).collect())]
    }),
    kind("and-join of branches", 2, "unreachable-activity", |n, sound| {
        vec![n.flow("a b", vec![n.forking(), n.joined("a b", !sound)])]
    }),
    kind("and-join further down", 2, "unreachable-activity", |n, sound| {
        let between = [n.linked("a", n.empty("AfterThen"), "c"), n.linked("b", n.empty("AfterElse"), "d")];
        vec![n.flow("a b c d", [n.forking()].into_iter().chain(between).chain([n.joined("c d", !sound)]).collect())]
    }),
    kind("after a throw", 2, "unreachable-activity", |n, sound| {
        vec![Guarded(Sequence(vec![if sound { choice(Throw, None) } else { Throw }, n.empty(HERE)]).into())]
    }),
    kind("constant condition", 2, "unreachable-activity", |n, sound| {
        vec![If((!sound).then_some(false), n.empty(HERE).into(), None)]
    }),
];
