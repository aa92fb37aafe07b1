//! The namespaces of BPEL's versions, of the standards that it builds on, and of its vendors.

pub const EXECUTABLE: &str = "http://docs.oasis-open.org/wsbpel/2.0/process/executable";
pub const ABSTRACT: &str = "http://docs.oasis-open.org/wsbpel/2.0/process/abstract";
pub const WSDL: &str = "http://schemas.xmlsoap.org/wsdl/";
pub const XSD: &str = "http://www.w3.org/2001/XMLSchema";
pub const XSI: &str = "http://www.w3.org/2001/XMLSchema-instance";
pub const BPELX: &str = "http://schemas.oracle.com/bpel/extension";
/// In an abstract process, the value of an attribute that is left open.
pub const OPAQUE: &str = "##opaque";

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// BPEL4WS 1.0 and 1.1.
    One,
    /// The drafts of 2.0, and files without a namespace.
    Mixed,
    Two,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Vendor {
    Oracle,
    Ibm,
    /// Apache ODE, and WSO2 BPS which is built on it.
    Ode,
    OpenEsb,
    /// BPEL4People, which several engines have.
    People,
}

pub fn version_of(namespace: &str) -> Option<Version> {
    // Some tools leave out the last slash.
    match namespace.trim_end_matches('/') {
        EXECUTABLE | ABSTRACT => Some(Version::Two),
        "http://schemas.xmlsoap.org/ws/2003/03/business-process"
        | "http://schemas.xmlsoap.org/ws/2002/07/business-process" => Some(Version::One),
        "http://schemas.xmlsoap.org/ws/2004/03/business-process" | "" => Some(Version::Mixed),
        _ => None,
    }
}

pub fn vendor_of(namespace: &str) -> Option<Vendor> {
    const PREFIXES: [(&str, Vendor); 6] = [
        ("http://schemas.oracle.com/", Vendor::Oracle),
        ("http://www.ibm.com/xmlns/", Vendor::Ibm),
        ("http://ode.apache.org/", Vendor::Ode),
        ("http://www.apache.org/ode/", Vendor::Ode),
        ("http://wso2.org/bps/", Vendor::Ode),
        ("http://www.sun.com/wsbpel/", Vendor::OpenEsb),
    ];
    let owner = PREFIXES.into_iter().find(|(prefix, _)| namespace.starts_with(prefix)).map(|(_, vendor)| vendor);
    owner.or_else(|| namespace.to_lowercase().contains("bpel4people").then_some(Vendor::People))
}

/// Whether an engine defines names of this namespace, and raises its faults, on its own.
pub fn is_engines(namespace: &str) -> bool {
    vendor_of(namespace).is_some_and(|vendor| vendor != Vendor::People)
}

/// Whether this is the namespace of XML Schema, or of one of its drafts.
pub fn is_xsd(namespace: &str) -> bool {
    namespace.starts_with("http://www.w3.org/") && namespace.ends_with("/XMLSchema")
}

/// The short name by which rules know a namespace, or else the namespace itself.
pub fn vocabulary(namespace: &str) -> &str {
    match (namespace, version_of(namespace)) {
        ("", _) => "",
        (_, Some(Version::Two)) => "bpel",
        (_, Some(_)) => "bpel4ws",
        (WSDL, _) => "wsdl",
        (XSD, _) => "xsd",
        ("http://docs.oasis-open.org/wsbpel/2.0/plnktype", _) => "plnk",
        ("http://docs.oasis-open.org/wsbpel/2.0/varprop", _) => "vprop",
        _ => match vendor_of(namespace) {
            Some(Vendor::Oracle) => "oracle",
            Some(Vendor::Ibm) => "ibm",
            Some(Vendor::Ode) => "ode",
            Some(Vendor::OpenEsb) => "open-esb",
            Some(Vendor::People) => "people",
            None => namespace,
        },
    }
}
