//! Seeded random processes, which several test crates share.
#![allow(dead_code, reason = "each test crate uses a part of this")]

pub mod generate;
pub mod model;

use model::Process;

/// A folder with one file for each process, in their order.
pub fn saved(processes: &[Process]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (index, process) in processes.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index:08}.bpel")), process.to_bpel()).unwrap();
    }
    folder
}

/// How many processes to try: `PROCESSES` from the environment, or else this quick share.
pub fn count(quick_share: u64) -> u64 {
    std::env::var("PROCESSES").map_or(quick_share, |count| count.parse().unwrap())
}
