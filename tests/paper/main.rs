//! The `paper` pack, against worked examples and against a transcription of the paper's pseudocode.

mod algorithms;
#[path = "../common/mod.rs"]
mod common;
mod from_model;
mod graph;
#[path = "../random/mod.rs"]
mod random;

use std::collections::BTreeSet;

use common::{File, Finding};
use random::generate::{calls_round_a_flow, with_any_links};

/// For each file in `examples/`: the lines at which the algorithms stop, and what the default preset says is true.
const EXAMPLES: [(&[u32], &str); 22] = [
    (&[], "uninitialized-read"),
    (&[], "uninitialized-read"),
    (&[], "uninitialized-read"),
    (&[], "read-write-race uninitialized-read"),
    (&[39], ""),
    (&[39], ""),
    (&[39], "uninitialized-read"),
    (&[30], ""),
    (&[30], ""),
    (&[], "uninitialized-read"),
    (&[], "read-write-race write-write-race"),
    (&[39], ""),
    (&[], "uninitialized-read"),
    (&[26, 30], "data-cycle read-write-race uninitialized-read"),
    (&[26, 39], ""),
    (&[], ""),
    (&[], "isolation-deadlock"),
    (&[5], ""),
    (&[12], ""),
    (&[12], "join-failure unreachable-activity"),
    (&[], "unreachable-activity"),
    (&[], "dead-compensation unreachable-activity"),
];

fn stop_line(finding: &Finding) -> u32 {
    finding.message.split_once("line ").unwrap().1.split(':').next().unwrap().parse().unwrap()
}

#[test]
fn the_pack_is_right_and_wrong_where_the_paper_is() {
    let (paper, default) =
        (common::audit("tests/paper/examples", &["--preset", "paper"]), common::audit("tests/paper/examples", &[]));
    assert_eq!(paper.len(), EXAMPLES.len());
    for ((paper, default), (lines, rules)) in paper.iter().zip(&default).zip(EXAMPLES) {
        let stops: BTreeSet<_> = paper.findings.iter().map(stop_line).collect();
        let loud: BTreeSet<_> =
            default.findings.iter().filter(|it| it.severity != "note").map(|it| it.rule.as_str()).collect();
        assert_eq!(
            (Vec::from_iter(stops), Vec::from_iter(loud).join(" ")),
            (lines.to_vec(), rules.to_owned()),
            "{}",
            paper.path
        );
    }
}

#[test]
fn the_pack_stops_where_the_pseudocode_does() {
    let seeds = 0..random::count(300);
    let processes: Vec<_> =
        seeds.clone().map(with_any_links).chain((0..2 * seeds.end).map(calls_round_a_flow)).collect();
    let reports = common::audit(random::saved(&processes).path(), &["--preset", "paper"]);
    let mut lines_seen = BTreeSet::new();
    for (index, (process, report)) in processes.iter().zip(&reports).enumerate() {
        let graph = from_model::graph(process);
        for (rule, verdict) in [
            ("paper-def-use", algorithms::is_define_use_consistent(&graph)),
            ("paper-deadlock", algorithms::is_deadlock_free(&graph)),
            ("paper-reachability", algorithms::is_reachable(&graph)),
        ] {
            let expected =
                Vec::from_iter(verdict.0.first().map(|&(line, node)| (line, graph.nodes[node].name.as_str())));
            assert_eq!(stops(report, rule), expected, "{rule}, process {index}:\n{}", process.to_bpel());
            lines_seen.extend(expected.iter().map(|&(line, _)| line));
        }
    }
    assert_eq!(Vec::from_iter(lines_seen), [5, 10, 12, 19, 25, 26, 28, 30, 39, 45, 49]);
}

fn stops<'a>(report: &'a File, rule: &'a str) -> Vec<(u32, &'a str)> {
    report.of(rule).map(|finding| (stop_line(finding), finding.place.activity.as_deref().unwrap())).collect()
}
