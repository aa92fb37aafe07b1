//! The automaton against what the processes of the betsy conformance suite are written to show.

use crate::verify;

const REPLIES: &str = "AF completed(ReplyToInitialReceive)";
const UNDONE: &str =
    "AF compensated(Scope) & AG (running(ReplyToInitialReceive) -> compensating(Scope) & faulted(Throw))";
const CALL_UNDONE: &str =
    "EF completed(InvokePartner) & AG (end -> (completed(InvokePartner) <-> completed(ReplyToInitialReceive)))";
const IN_ORDER: &str = "AG (running(SetBranch2) -> completed(SetBranch1)) & AF completed(SetBranch2)";
const BY_THE_CATCH: &str = "AG (running(ReplyToInitialReceive) -> completed(AssignReplyData) & link(OutboundLink))";
const TERMINATED: &str = "EF completed(AssignTerminationReplyData)";
const BOTH_OR_NEITHER: &str =
    "AG (running(Third) -> link(FromFirstToThird) & link(FromSecondToThird)) & EF completed(Third)";

/// Time and values are not modelled, so where a test relies on those its outcome need only be possible.
const EXPECTED: [(&str, &[&str]); 20] = [
    ("basic/Invoke-CompensateScope-CompensationHandler", &[CALL_UNDONE]),
    ("basic/Invoke-CompensationHandler", &[CALL_UNDONE]),
    ("scopes/Scope-Compensate", &[REPLIES, UNDONE]),
    ("scopes/Scope-CompensateScope", &[REPLIES, UNDONE]),
    ("scopes/Scope-Compensate-Flow", &[REPLIES, UNDONE]),
    ("scopes/Scope-ComplexCompensation", &[REPLIES, "AF compensated(S3) & !EF compensating(S2)"]),
    (
        "scopes/Scope-RepeatableConstructCompensation",
        &["AG EF end", "EF (compensated(Scope) & EF compensating(Scope))"],
    ),
    ("scopes/Scope-RepeatedCompensation", &[REPLIES, "AG (compensated(Scope) -> AG !compensating(Scope))"]),
    ("scopes/Scope-TerminationHandlers", &[REPLIES, TERMINATED]),
    ("scopes/Scope-TerminationHandlers-FaultNotPropagating", &[REPLIES, TERMINATED]),
    (
        "scopes/Scope-TerminationHandlers-OutboundLink",
        &["AG (link(OutboundLink) -> AF completed(ReplyToInitialReceive))", "EF link(OutboundLink)"],
    ),
    ("scopes/Scope-FaultHandlers-OutboundLink", &[REPLIES, BY_THE_CATCH]),
    ("scopes/Scope-FaultHandlers-OutboundLink-CatchAll", &[REPLIES, BY_THE_CATCH]),
    ("structured/Flow-Links", &[REPLIES, IN_ORDER]),
    ("structured/Flow-BoundaryLinks", &[REPLIES, IN_ORDER]),
    ("structured/Flow-Links-JoinCondition", &[BOTH_OR_NEITHER, "EF faulted(Third)"]),
    ("structured/Flow-Links-JoinFailure", &["AF faulted(Third)", "!EF running(ReplyToInitialReceive)"]),
    ("structured/Flow-Links-SuppressJoinFailure", &[REPLIES, "AF skipped(Third)"]),
    ("structured/Flow-Links-TransitionCondition", &[REPLIES, BOTH_OR_NEITHER, "EF skipped(Third)"]),
    (
        "structured/Flow-Links-ReceiveCreatingInstances",
        &[REPLIES, "AG (running(SetBranch1) -> completed(InitialReceive))"],
    ),
];

#[test]
#[ignore = "needs BETSY to name the folder of betsy's processes"]
fn the_runs_are_those_that_betsy_expects() {
    let folder = std::env::var("BETSY").unwrap();
    for (name, formulas) in EXPECTED {
        for verdict in verify(format!("{folder}/{name}.bpel"), formulas, &["--ctl", "AG !deadlock"]).results {
            assert_eq!(verdict.holds, Some(true), "{name}: {}", verdict.formula);
        }
    }
}
