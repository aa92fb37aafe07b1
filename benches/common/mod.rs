//! Runs a program, and says what that took.

use std::env;
use std::io::read_to_string;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use wait4::Wait4;

const RELAY: &str = "--relay";

pub const BINARY: &str = env!("CARGO_BIN_EXE_bpel-audit");

#[derive(Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub elapsed: Duration,
    pub megabytes: u64,
    pub status: String,
    pub stderr: String,
}

/// None if the program is not installed.
///
/// A child's peak memory starts at that of its parent, so a fresh copy of this benchmark starts it.
pub fn run(command: &mut Command) -> Option<Usage> {
    let mut relay = Command::new(env::current_exe().ok()?);
    relay.arg(RELAY).arg(command.get_program()).args(command.get_args());
    serde_json::from_slice(&relay.output().ok()?.stdout).ok()?
}

/// To call first in `main`. It does not return in such a copy.
pub fn relay_if_asked() {
    if let [flag, program, arguments @ ..] = &Vec::from_iter(env::args_os().skip(1))[..]
        && flag == RELAY
    {
        println!("{}", serde_json::json!(measure(Command::new(program).args(arguments))));
        std::process::exit(0);
    }
}

fn measure(command: &mut Command) -> Option<Usage> {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()?;
    let (stderr, used) = (read_to_string(child.stderr.take()?).unwrap_or_default(), child.wait4().ok()?);
    let (cpu, megabytes) = (used.rusage.utime + used.rusage.stime, used.rusage.maxrss >> 20);
    Some(Usage { cpu, elapsed: started.elapsed(), megabytes, status: used.status.to_string(), stderr })
}
