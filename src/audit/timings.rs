//! Where the time of an audit goes.

use std::time::{Duration, Instant};

pub struct Timings {
    /// The total time of each stage, in the order in which the stages first ran.
    pub stages: Vec<(String, Duration)>,
    since: Instant,
}

impl Timings {
    pub fn start() -> Self {
        Timings { stages: Vec::new(), since: Instant::now() }
    }

    /// Adds the time since the last lap to `stage`.
    pub fn lap(&mut self, stage: &str) {
        let now = Instant::now();
        self.add(stage, now - self.since);
        self.since = now;
    }

    pub fn add(&mut self, stage: &str, time: Duration) {
        match self.stages.iter_mut().rfind(|(known, _)| known == stage) {
            Some((_, total)) => *total += time,
            None => self.stages.push((stage.to_owned(), time)),
        }
    }
}
