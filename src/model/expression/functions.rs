//! What is known of functions, by local name: their prefixes vary from file to file.

/// Their first argument is a string that names a variable. A part and a query may follow.
const NAME_A_VARIABLE: [&str; 7] =
    ["getVariableData", "getContainerData", "countNodes", "getNodes", "getElement", "copyList", "getAttachmentContent"];

/// The same arguments give the same result, and nothing else happens.
const PURE: &str = "\
    last position count id local-name namespace-uri name string concat starts-with contains substring-before \
    substring-after substring string-length normalize-space translate boolean not true false lang number sum floor \
    ceiling round abs avg min max compare ends-with upper-case lower-case matches replace tokenize string-join exists \
    empty distinct-values index-of reverse subsequence data format-dateTime format-number format-string dateTime \
    year-from-dateTime month-from-dateTime day-from-dateTime hours-from-dateTime minutes-from-dateTime \
    seconds-from-dateTime add-dayTimeDuration-to-dateTime subtract-dayTimeDuration-from-dateTime left-trim right-trim \
    index-within-string last-index-within-string compare-ignore-case create-delimited-string \
    create-nodeset-from-delimited-string getContentAsString get-content-as-string parseEscapedXML parseXML \
    getVariableProperty getContainerProperty getLinkStatus doXslTransform doXSLTransform doXSLTransformForDoc \
    processXSLT getProcessId getInstanceId getCompositeName getCompositeInstanceId getComponentName \
    getComponentInstanceId getConversationId getECID getFlowId getFaultAsString getFaultAsXML getFaultName \
    getPreference lookupValue";

/// They only look, but may see something else each time.
const VOLATILE: [&str; 11] = [
    "current-dateTime",
    "current-date",
    "current-time",
    "getCurrentDate",
    "getCurrentDateTime",
    "getCurrentTime",
    "generateGUID",
    "generate-guid",
    "random",
    "query-database",
    "lookup-table",
];

pub fn names_a_variable(function: &str) -> bool {
    NAME_A_VARIABLE.contains(&function)
}

/// Whether the argument after the variable's name is a query, and no part.
pub fn is_query(argument: &str) -> bool {
    argument.contains(['/', ':', '['])
}

pub fn reads_a_property(function: &str) -> bool {
    matches!(function, "getVariableProperty" | "getContainerProperty")
}

pub fn is_pure(function: &str) -> bool {
    names_a_variable(function) || PURE.split(' ').any(|pure| pure == function)
}

pub fn is_volatile(function: &str) -> bool {
    VOLATILE.contains(&function)
}
