//! The functions that name a variable, by local name: their prefixes vary from file to file.

/// Functions whose first argument is a variable's name, as a string. A part and a query may follow.
const NAME_A_VARIABLE: [&str; 7] =
    ["getVariableData", "getContainerData", "countNodes", "getNodes", "getElement", "copyList", "getAttachmentContent"];

pub fn names_a_variable(function: &str) -> bool {
    NAME_A_VARIABLE.contains(&function)
}

/// Whether the argument after the variable's name is a query rather than the name of a part.
pub fn is_query(argument: &str) -> bool {
    argument.contains(['/', ':', '['])
}

pub fn reads_a_property(function: &str) -> bool {
    matches!(function, "getVariableProperty" | "getContainerProperty")
}
