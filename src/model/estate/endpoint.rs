//! Classifies an endpoint's address by its syntax alone.

use crate::model::files::{as_path, steps};

#[derive(Clone, Debug, PartialEq)]
pub enum Endpoint {
    /// A composite's service. If `service` is None, the address is that of some file of the composite.
    Composite {
        name: String,
        service: Option<String>,
    },
    Suitcase(String),
    /// A Service Bus proxy, by the path of its URL, or by `sb:` and a name.
    Proxy(String),
    /// The qualified name of a service of ODE.
    Service(String),
    /// A WSDL in the checkout, which may hold the address.
    File(String),
    Foreign,
}

impl Endpoint {
    /// Classifies the URL of a web service, or the location of its WSDL.
    pub fn of_url(location: &str) -> Self {
        let text = as_path(location.trim());
        let text = text.split('?').next().unwrap_or_default();
        let path = match (text.split_once("://"), text.strip_prefix("${")) {
            (Some((scheme, rest)), _) if scheme.starts_with("http") || scheme.starts_with("${") => after_host(rest),
            (None, Some(rest)) => after_host(rest),
            _ if text.is_empty() || (text.contains(':') && !text.starts_with("oramds:")) => return Endpoint::Foreign,
            _ => return Endpoint::File(location.trim().to_owned()),
        };
        match steps(path)[..] {
            ["soa-infra", "services" | "directWsdl" | "resources", _, name, ref rest @ ..] => {
                let is_file = rest.last().is_some_and(|it| it.ends_with(".wsdl") || it.ends_with(".xsd"));
                Endpoint::composite(name, rest.first().filter(|_| !is_file))
            }
            ["orabpel", "xmllib", ..] | [] => Endpoint::Foreign,
            ["orabpel", _, process, ..] => Endpoint::Suitcase(process.to_owned()),
            ref path => Endpoint::Proxy(path.join("/")),
        }
    }

    /// Classifies the address of a direct binding. With `is_for_bus`, it names a proxy even without `sb:`.
    pub fn of_direct(address: &str, is_for_bus: bool) -> Self {
        let address = address.trim();
        let (scheme, rest) = address.split_once(':').unwrap_or_default();
        let path = match rest.strip_prefix("//").filter(|_| scheme != "soadirect") {
            Some(rest) => after_host(rest),
            None if scheme.is_empty() => address,
            None => rest,
        };
        match steps(path)[..] {
            [] => Endpoint::Foreign,
            ref path if scheme == "sb" || is_for_bus => Endpoint::Proxy(format!("sb:{}", path.join("/"))),
            [.., name, ref service] => Endpoint::composite(name, Some(service)),
            _ => Endpoint::Foreign,
        }
    }

    /// Whether the location is the URL of a deployed composite or 10g process.
    pub fn is_served(location: &str) -> bool {
        matches!(Endpoint::of_url(location), Endpoint::Composite { .. } | Endpoint::Suitcase(_))
    }

    /// The endpoint of a composite, with the revision and the label stripped from its name.
    fn composite(name: &str, service: Option<&&str>) -> Self {
        let name = name.split(['!', '*']).next().unwrap_or(name).to_owned();
        Endpoint::Composite { name, service: service.map(|it| (*it).to_owned()) }
    }
}

fn after_host(rest: &str) -> &str {
    rest.split_once('/').map_or("", |(_, path)| path)
}

#[cfg(test)]
mod tests {
    use super::Endpoint;

    #[test]
    fn each_form_is_told_apart() {
        let stock = r#"Composite { name: "Stock", service: Some("ep") }"#;
        for (endpoint, meaning) in [
            (Endpoint::of_url("http://h:1/soa-infra/services/p/Stock!1.0*soa_1/ep?WSDL"), stock),
            (Endpoint::of_url("${server}/soa-infra/services/p/Stock/ep"), stock),
            (
                Endpoint::of_url("http://h/soa-infra/services/p/Stock/WSDLs/a.wsdl"),
                r#"Composite { name: "Stock", service: None }"#,
            ),
            (Endpoint::of_url("http://h/orabpel/default/Loan/1.0/Loan?wsdl"), r#"Suitcase("Loan")"#),
            (Endpoint::of_url("https://h//bus/credit?wsdl"), r#"Proxy("bus/credit")"#),
            (Endpoint::of_url("WSDLs/a.wsdl"), r#"File("WSDLs/a.wsdl")"#),
            (Endpoint::of_url("jms://h/a/b"), "Foreign"),
            (Endpoint::of_direct("soadirect:/p/Stock!1.0/ep", false), stock),
            (Endpoint::of_direct("t3://h:1/p/Stock/ep", false), stock),
            (Endpoint::of_direct("sb://h:1/Credit", false), r#"Proxy("sb:Credit")"#),
            (Endpoint::of_direct("Credit ", true), r#"Proxy("sb:Credit")"#),
        ] {
            assert_eq!(format!("{endpoint:?}"), meaning);
        }
    }
}
