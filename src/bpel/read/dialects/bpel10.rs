//! BPEL4WS 1.0, which has containers for variables and partners for partner links.

/// The name in 1.0 of an element or attribute, where it had another.
pub fn spelling(name: &str) -> Option<&'static str> {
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
