//! The default checks of `verify`, by the built-in checker and by any NuSMV on the PATH.

mod common;

use std::io;
use std::path::Path;
use std::process::Command;

const SECONDS_ALLOWED: &str = "300";

fn main() -> io::Result<()> {
    common::relay_if_asked();
    let wide = tempfile::NamedTempFile::with_suffix(".bpel")?;
    std::fs::write(&wide, wide_flow(20, 5))?;
    for (name, path) in
        [("fibre-provisioning", Path::new("corpus/fibre-provisioning.bpel")), ("20 branches of 5 calls", wide.path())]
    {
        for checker in ["builtin", "nusmv"] {
            let arguments = [SECONDS_ALLOWED, common::BINARY, "verify", "--checker", checker];
            let used = common::run(Command::new("timeout").args(arguments).arg(path)).ok_or(io::ErrorKind::NotFound)?;
            let (seconds, megabytes) = (used.elapsed.as_secs_f64(), used.megabytes);
            println!("{name:<24}{checker:<8}{seconds:>8.2} s{megabytes:>6} MB  {}", used.status);
        }
    }
    Ok(())
}

/// Any call can fault, and so stop all the others.
fn wide_flow(branches: usize, steps: usize) -> String {
    let call =
        |branch| format!(r#"<invoke partnerLink="p" operation="o" inputVariable="in" outputVariable="v{branch}"/>"#);
    let variables: String = (0..branches).map(|branch| format!(r#"<variable name="v{branch}"/>"#)).collect();
    let flow: String =
        (0..branches).map(|branch| format!("<sequence>{}</sequence>", call(branch).repeat(steps))).collect();
    format!(
        r#"<process name="Wide" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
        <variables><variable name="in"/>{variables}</variables>
        <sequence><receive variable="in" createInstance="yes"/><flow>{flow}</flow></sequence></process>"#
    )
}
