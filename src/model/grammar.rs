//! The elements and attributes that some version of BPEL has.

use crate::syntax::{self, Comment, Element, Node};

/// The activity elements, each with the attributes that it takes besides `OF_EVERY_ACTIVITY`.
const ACTIVITIES: [(&str, &str); 22] = [
    ("assign", "validate"),
    ("compensate", "scope"),
    ("compensateScope", "target"),
    ("empty", ""),
    ("exit", ""),
    ("extensionActivity", ""),
    ("flow", ""),
    ("forEach", "counterName parallel"),
    ("if", "condition"),
    ("invoke", "partnerLink partner portType operation inputVariable outputVariable inputContainer outputContainer"),
    ("opaqueActivity", ""),
    ("pick", "createInstance"),
    ("receive", "partnerLink partner portType operation variable container createInstance messageExchange route"),
    ("repeatUntil", "condition"),
    ("reply", "partnerLink partner portType operation variable container faultName messageExchange"),
    ("rethrow", ""),
    ("scope", "isolated exitOnStandardFault variableAccessSerializable containerAccessSerializable atomic"),
    ("sequence", ""),
    ("throw", "faultName faultVariable faultContainer"),
    ("validate", "variables"),
    ("wait", "for until"),
    ("while", "condition"),
];
const OF_EVERY_ACTIVITY: &str = "name suppressJoinFailure joinCondition";

/// The elements that can be siblings of an activity without being one, each with its attributes.
const COMPANIONS: [(&str, &str); 39] = [
    ("case", "condition"),
    ("catch", "faultName faultVariable faultContainer faultMessageType faultElement"),
    ("catchAll", ""),
    ("compensationHandler", ""),
    ("completionCondition", ""),
    ("condition", EXPRESSION),
    ("containers", ""),
    ("correlationSets", ""),
    ("correlations", ""),
    ("documentation", "source"),
    ("else", ""),
    ("elseif", "condition"),
    ("eventHandlers", ""),
    ("extensions", ""),
    ("faultHandlers", ""),
    ("finalCounterValue", EXPRESSION),
    ("for", EXPRESSION),
    ("fromPart", "part toVariable"),
    ("fromParts", ""),
    ("import", "namespace location importType"),
    ("iterator", ""),
    ("joinCondition", EXPRESSION),
    ("links", ""),
    ("messageExchanges", ""),
    ("otherwise", ""),
    ("partnerLinks", ""),
    ("partners", ""),
    ("repeatEvery", EXPRESSION),
    ("source", "linkName transitionCondition"),
    ("sources", ""),
    ("startCounterValue", EXPRESSION),
    ("target", "linkName"),
    ("targets", ""),
    ("terminationHandler", ""),
    ("then", ""),
    ("toPart", "part fromVariable"),
    ("toParts", ""),
    ("until", EXPRESSION),
    ("variables", ""),
];

const OTHERS: [(&str, &str); 22] = [
    ("branches", "expressionLanguage opaque successfulBranchesOnly countCompletedBranchesOnly"),
    ("container", "name messageType"),
    ("copy", "keepSrcElementName ignoreMissingFromData insertMissingToData ignoreUninitializedFromVariable"),
    ("correlation", "set initiate initiation pattern"),
    ("correlationSet", "name properties unique"),
    ("extension", "namespace mustUnderstand"),
    ("extensionAssignOperation", ""),
    ("from", SIDE_OF_COPY),
    ("link", "name"),
    ("literal", ""),
    ("messageExchange", "name"),
    ("onAlarm", "for until repeatEvery"),
    ("onEvent", "partnerLink portType operation variable messageType element messageExchange route"),
    ("onMessage", "partnerLink partner portType operation variable container messageExchange route"),
    ("opaqueFrom", ""),
    ("partner", "name serviceLinkType myRole partnerRole"),
    ("partnerLink", "name partnerLinkType myRole partnerRole initializePartnerRole"),
    (
        "process",
        "name targetNamespace queryLanguage expressionLanguage suppressJoinFailure exitOnStandardFault \
         enableInstanceCompensation abstractProcess abstractProcessProfile variableAccessSerializable \
         containerAccessSerializable",
    ),
    ("query", "queryLanguage"),
    ("to", SIDE_OF_COPY),
    ("transitionCondition", EXPRESSION),
    ("variable", "name messageType element type"),
];
const EXPRESSION: &str = "expressionLanguage opaque";
const SIDE_OF_COPY: &str = "\
    variable container part query property partnerLink partner endpointReference serviceReference expression \
    expressionLanguage queryLanguage opaque header";

/// The name in 2.0 of the activity that has this element name.
pub fn kind_of(element: &str) -> Option<&'static str> {
    match element {
        "switch" => Some("if"),
        "terminate" => Some("exit"),
        _ => entry(&ACTIVITIES, element).map(|(kind, _)| kind),
    }
}

pub fn is_companion(element: &str) -> bool {
    entry(&COMPANIONS, element).is_some()
}

/// Whether the text of such an element is an expression.
pub fn holds_expression(element: &str) -> bool {
    let is_timer = matches!(element, "for" | "until" | "repeatEvery");
    let is_condition = matches!(element, "condition" | "joinCondition" | "transitionCondition" | "branches");
    is_timer || is_condition || matches!(element, "from" | "to" | "query" | "startCounterValue" | "finalCounterValue")
}

/// Whether the content of such an element is a literal, an expression or documentation.
pub fn is_leaf(element: &str) -> bool {
    element == "literal" || holds_expression(element) || is_remark(element)
}

/// Whether the element holds documentation or diagram layout. Tools use these names in any namespace.
pub fn is_remark(element: &str) -> bool {
    matches!(element, "annotation" | "documentation" | "description" | "comment")
}

/// The attributes that the element takes. None if no version of BPEL has the element.
pub fn attributes_of(element: &str) -> Option<impl Iterator<Item = &'static str> + Clone + use<>> {
    let (common, own) = match kind_of(element) {
        Some(kind) => (OF_EVERY_ACTIVITY, entry(&ACTIVITIES, kind)),
        None => ("", entry(&COMPANIONS, element).or_else(|| entry(&OTHERS, element))),
    };
    Some(own?.1.split_ascii_whitespace().chain(common.split_ascii_whitespace()))
}

pub fn element_names() -> impl Iterator<Item = &'static str> {
    ACTIVITIES.iter().chain(&COMPANIONS).chain(&OTHERS).map(|&(name, _)| name).chain(["switch", "terminate"])
}

/// The name in BPEL4WS 1.0 of an element or an attribute, where it had another.
pub fn first_spelling(name: &str) -> Option<&'static str> {
    Some(match name {
        "variables" => "containers",
        "variable" => "container",
        "inputVariable" => "inputContainer",
        "outputVariable" => "outputContainer",
        "faultVariable" => "faultContainer",
        "variableAccessSerializable" => "containerAccessSerializable",
        "partnerLink" => "partner",
        "initiate" => "initiation",
        _ => return None,
    })
}

/// The XML comments that start with `bpel-audit:` or `expect:`.
pub fn directives(root: Node<'_>) -> Vec<Comment> {
    syntax::comments(root, &["bpel-audit:", "expect:"], |element| element.local() == "extensionActivity")
}

fn entry(table: &[(&'static str, &'static str)], element: &str) -> Option<(&'static str, &'static str)> {
    table.iter().copied().find(|&(name, _)| name == element)
}
