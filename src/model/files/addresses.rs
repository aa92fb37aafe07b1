//! Classifies an import's location by its syntax alone.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::layout::{as_path, steps};

#[derive(Debug, PartialEq)]
pub enum Address {
    /// A file path, absolute or relative to the importer.
    Local(String),
    /// A file that Oracle's server has.
    BuiltIn,
    /// A path below `oramds:/apps`.
    Shared(String),
    /// A file of a deployed composite, by its path inside the composite.
    InComposite {
        composite: String,
        path: String,
    },
    /// The WSDL of a composite's service.
    Service {
        composite: String,
        service: String,
    },
    /// The WSDL that a 10g process offers, or else a file of its suitcase.
    Suitcase {
        process: String,
        path: Option<String>,
    },
    /// The path of a URL that may be a Service Bus proxy's.
    Proxy(String),
    /// A file of Service Bus, by its path from the root of the configuration.
    BusResource(String),
    Foreign,
}

impl Address {
    pub fn of(location: &str) -> Self {
        let text = as_path(location);
        let scheme = text.split_once(':').filter(|(scheme, _)| !scheme.contains(['/', '?']));
        match scheme.map(|(scheme, rest)| (scheme.to_lowercase(), rest)) {
            // A configuration plan or the server fills in the token.
            None if text.starts_with("${") => Address::on_server(text.split_once('}').map_or("", |(_, path)| path)),
            None if text.contains('?') || text.contains("${") => Address::Foreign,
            None => Address::Local(text),
            Some((scheme, rest)) => match scheme.as_str() {
                "file" => Address::Local(rest.to_owned()),
                "oramds" => Address::in_repository(rest),
                _ if scheme.len() == 1 => Address::Local(text.clone()),
                _ if scheme.starts_with("http") || scheme.starts_with("${") => {
                    Address::on_server(rest.trim_start_matches('/').split_once('/').map_or("", |(_, path)| path))
                }
                _ => Address::Foreign,
            },
        }
    }

    fn in_repository(path: &str) -> Self {
        match steps(path)[..] {
            ["soa", "shared", ..] => Address::BuiltIn,
            ["deployed-composites", _, composite, ref rest @ ..] => {
                Address::within(composite.rsplit_once("_rev").map_or(composite, |(name, _)| name), rest)
            }
            ["apps", ref rest @ ..] | ref rest => Address::Shared(rest.join("/")),
        }
    }

    fn on_server(path_and_query: &str) -> Self {
        let (path, query) = path_and_query.split_once('?').unwrap_or((path_and_query, ""));
        let file = query.split_once('=').filter(|(key, _)| ["xsd", "wsdl"].contains(&key.to_lowercase().as_str()));
        let resource = query.split_once('/').map(|(kind, name)| (kind.to_uppercase(), name));
        match (&steps(path)[..], resource) {
            (&["soa-infra", "services" | "directWsdl", _, composite, ref rest @ ..], _) => {
                let composite = composite.split(['!', '*']).next().unwrap_or(composite);
                match (rest, file) {
                    (_, Some((_, file))) => Address::within(composite, &steps(file)),
                    (&[service], None) if !has_extension(service) => {
                        Address::Service { composite: composite.to_owned(), service: service.to_owned() }
                    }
                    _ => Address::within(composite, rest),
                }
            }
            (["orabpel", "xmllib", ..], _) => Address::BuiltIn,
            (&["orabpel", _, process, .., last], _) => {
                Address::Suitcase { process: process.to_owned(), path: has_extension(last).then(|| last.to_owned()) }
            }
            (_, Some((kind, name))) if kind == "SCHEMA" => Address::BusResource(format!("{name}.xsd")),
            (_, Some((kind, name))) if kind == "WSDL" => Address::BusResource(format!("{name}.wsdl")),
            (_, Some((kind, name))) if kind == "PROXY" => Address::BusResource(format!("{name}.proxy")),
            (path, _) if query.eq_ignore_ascii_case("wsdl") => Address::Proxy(path.join("/")),
            _ => Address::Foreign,
        }
    }

    /// The address of a path below a deployed composite, where the server also serves the shared files.
    fn within(composite: &str, path: &[&str]) -> Self {
        match path {
            // The server repeats a location as a WSDL gives it, from that WSDL's own folder.
            ["..", ..] => Address::within(composite, &path[path.iter().take_while(|it| **it == "..").count()..]),
            ["apps", rest @ ..] => Address::Shared(rest.join("/")),
            ["soa", "shared", ..] => Address::BuiltIn,
            _ => Address::InComposite { composite: composite.to_owned(), path: path.join("/") },
        }
    }
}

fn has_extension(name: &str) -> bool {
    [".wsdl", ".xsd"].iter().any(|extension| name.to_lowercase().ends_with(extension))
}

/// The text of a WSDL or a Service Bus file, without the scheme and host of its addresses. No look-up uses those.
pub fn without_servers(text: &str) -> Cow<'_, str> {
    static SERVER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"([lL]ocation="|:value[^<>]*>)\w+://[^/<"]*"#).expect("it is valid"));
    SERVER.replace_all(text, "$1")
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn each_form_is_told_apart() {
        let service = r#"Service { composite: "Stock", service: "ep" }"#;
        let file = r#"InComposite { composite: "Stock", path: "xsd/a.xsd" }"#;
        for (location, meaning) in [
            ("..\\my%20files\\a.xsd", r#"Local("../my files/a.xsd")"#),
            ("oramds:///apps/x/../a.xsd", r#"Shared("a.xsd")"#),
            ("oramds:/soa/shared/common/ws-addressing.xsd", "BuiltIn"),
            ("oramds:/deployed-composites/default/Stock_rev1.0/xsd/a.xsd", file),
            ("http://h:8001/soa-infra/services/default/Stock!1.0*soa_1/ep?WSDL", service),
            ("${protocol}://${host}:${port}/soa-infra/directWsdl/p/Stock/ep", service),
            ("https://h/soa-infra/services/default/Stock/ep?XSD=xsd/a.xsd", file),
            ("https://h/soa-infra/services/default/Stock/ep?XSD=../xsd/a.xsd", file),
            ("http://h/soa-infra/services/default/Stock/apps/a.xsd", r#"Shared("a.xsd")"#),
            ("http://h/orabpel/default/Loan/1.0/Loan?wsdl", r#"Suitcase { process: "Loan", path: None }"#),
            ("http://h/bus/credit?wsdl", r#"Proxy("bus/credit")"#),
            ("http://h/bus/credit?SCHEMA%2FBus%2Fa", r#"BusResource("Bus/a.xsd")"#),
            ("http://www.w3.org/2001/xml.xsd", "Foreign"),
            ("classpath:a.xsd", "Foreign"),
        ] {
            assert_eq!(format!("{:?}", Address::of(location)), meaning);
        }
    }
}
