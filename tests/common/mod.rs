//! Runs the command as a user would.
#![allow(dead_code, reason = "each test crate uses a part of this")]

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Outcome {
    run_in(Path::new("."), arguments)
}

pub fn run_in<S: AsRef<OsStr>>(folder: &Path, arguments: impl IntoIterator<Item = S>) -> Outcome {
    let output = Command::new(env!("CARGO_BIN_EXE_bpel-audit"))
        .args(arguments)
        .current_dir(folder)
        .env_remove("GITHUB_WORKSPACE")
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A folder of files, in which commands run.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Project(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn copy_of(folder: &str) -> Self {
        let project = Project::with(&[]);
        for file in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file())
        {
            let path = file.path().strip_prefix(folder).unwrap().to_str().unwrap();
            project.write(path, "");
            std::fs::write(project.path(path), std::fs::read(file.path()).unwrap()).unwrap();
        }
        project
    }

    pub fn path(&self, path: &str) -> std::path::PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        run_in(self.0.path(), arguments)
    }

    /// Each as `path:line severity[rule]`.
    pub fn findings(&self, arguments: &[&str]) -> Vec<String> {
        let outcome = self.run(&[&["check", "--format", "short"], arguments].concat());
        assert!(outcome.status < 2, "{}", outcome.stderr);
        let brief = |parts: Vec<&str>| format!("{}:{}{}", parts[0], parts[1], parts[3]);
        outcome.stdout.lines().map(|line| brief(line.split(':').collect())).collect()
    }
}

/// The JSON report on a file or a folder, notes included.
pub fn audit(path: impl AsRef<Path>, options: &[&str]) -> Vec<File> {
    #[derive(Deserialize)]
    struct Report {
        files: Vec<File>,
    }
    let fixed = ["check", "--format", "json", "--min-severity", "note", path.as_ref().to_str().unwrap()];
    let outcome = run(fixed.iter().chain(options));
    serde_json::from_str::<Report>(&outcome.stdout).unwrap_or_else(|error| panic!("{error}: {}", outcome.stderr)).files
}

/// The report on a process that is given as bytes.
pub fn audit_bytes(bytes: impl AsRef<[u8]>, options: &[&str]) -> File {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("process.bpel"), bytes).unwrap();
    audit(folder.path(), options).remove(0)
}

/// A WS-BPEL 2.0 process with simple variables of these names, which runs `body` after its start activity.
pub fn process(variables: &[&str], body: &str) -> String {
    let declare = |name: &&str| format!(r#"<variable name="{name}" type="xsd:int"/>"#);
    let variables: String = ["start"].iter().chain(variables).map(declare).collect();
    format!(
        r#"<process name="P" targetNamespace="urn:p" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
  xmlns:p="urn:p" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
<variables>{variables}</variables>
<sequence>
<receive name="Start" partnerLink="client" operation="start" variable="start" createInstance="yes"/>
{body}
</sequence>
</process>"#
    )
}

/// An activity that reads a variable which nothing writes.
pub fn unset_read(name: &str, variable: &str) -> String {
    format!(r#"<invoke name="{name}" partnerLink="bank" operation="pay" inputVariable="{variable}"/>"#)
}

pub fn faulty() -> String {
    process(&["price"], &unset_read("Pay", "price"))
}

#[derive(Debug, Deserialize)]
pub struct File {
    pub path: String,
    pub status: String,
    pub error: Option<String>,
    pub profile: Option<String>,
    pub properties: serde_json::Value,
    pub not_understood: Vec<Gap>,
    pub not_checked: Vec<NotChecked>,
    pub lost_precision: Option<serde_json::Value>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Deserialize)]
pub struct NotChecked {
    pub rules: Vec<String>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Gap {
    pub what: String,
    pub line: usize,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Finding {
    pub rule: String,
    #[serde(default)]
    pub also: Vec<String>,
    pub severity: String,
    pub message: String,
    pub variable: Option<String>,
    pub fingerprint: String,
    #[serde(flatten)]
    pub place: Place,
    pub related: Vec<Related>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Related {
    pub kind: String,
    pub message: String,
    pub severity: Option<String>,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Place {
    pub path: Option<String>,
    pub activity: Option<String>,
    pub line: usize,
    pub column: usize,
}

impl File {
    pub fn of<'a>(&'a self, rule: &'a str) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(move |finding| finding.rule == rule)
    }
}

impl Finding {
    /// Its own place and those that were folded into it, each with its severity.
    pub fn places(&self) -> impl Iterator<Item = (&Place, &str)> {
        let repeats = self.related.iter().filter(|related| related.kind == "repeat");
        [(&self.place, &*self.severity)]
            .into_iter()
            .chain(repeats.map(|it| (&it.place, it.severity.as_deref().unwrap())))
    }

    pub fn evidence(&self) -> impl Iterator<Item = &Related> {
        self.related.iter().filter(|related| related.kind == "evidence")
    }
}
