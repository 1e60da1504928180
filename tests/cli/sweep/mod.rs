//! `sweep`, `merge` and `init`.

mod crashes;
mod files;
mod jobs;
mod long;
mod measures;
#[cfg(feature = "mpi")]
mod ranks;
mod resuming;
mod shards;

use crate::support::{STROOP, Scratch};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};
use stroop::results::{self, Cell, Results};

/// Every ensemble, in cells that take from microseconds to milliseconds.
const MIXED: &str =
    "--ensemble regular,ring,hub,out-regular,bernoulli --n 6,22,34 --p 1,2,3,6 --samples 4";
/// Under this budget, some of its samples stay inexact.
const STARVED: &str = "--n 20,44 --p 3,5,8 --samples 4 --budget 3000 --effort 3";
/// Quick samples, far more of them than a test waits for.
const ENDLESS: &str = "--n 24 --p 5 --samples 1e8";

/// The lower bound, upper bound and nodes of each sample.
type Bounds = BTreeMap<(Cell, u32), (u32, u32, u64)>;

fn read(scratch: &Scratch, name: &str) -> Results {
    results::read(&scratch.path(name)).unwrap()
}

fn bounds(scratch: &Scratch, name: &str) -> Bounds {
    (read(scratch, name).samples())
        .map(|(cell, sample)| {
            (
                (cell, sample.index),
                (sample.lower, sample.upper, sample.nodes),
            )
        })
        .collect()
}

/// The bounds from an undisturbed run on one thread.
fn clean(job: &str) -> Bounds {
    let scratch = Scratch::new();
    scratch.succeeds(&format!("sweep {job} --threads 1"));
    bounds(&scratch, "sweep.h5")
}

/// Checks that a cut-short run of [`ENDLESS`] kept sound samples, and that resuming it is as good
/// as a clean run.
fn assert_resumes(scratch: &Scratch) {
    let saved = bounds(scratch, "sweep.h5");
    let ((_, last), _) = saved.last_key_value().unwrap();
    let job = ENDLESS.replace("1e8", &(last + 10).to_string());
    let summary = scratch.succeeds(&format!("sweep {job}"));
    let lacking = *last as usize + 10 - saved.len();
    assert!(
        summary.contains(&format!("({lacking} solved now")),
        "{summary}"
    );
    assert_eq!(bounds(scratch, "sweep.h5"), clean(&job));
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "gave up waiting"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn signal(name: &str, process: &str) {
    let sent = Command::new("sh")
        .args(["-c", &format!("kill -{name} {process}")])
        .status();
    assert!(sent.unwrap().success());
}

/// A sweep in the background, which does not outlive its test.
struct Running {
    child: Child,
    log: BufReader<ChildStderr>,
}

impl Running {
    fn sweep(scratch: &Scratch, job: &str) -> Running {
        Running::start(scratch.command(STROOP, &format!("sweep {job}")))
    }

    /// Returns once the sweep has begun to solve.
    fn start(mut command: Command) -> Running {
        let piped = command.stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        assert!(
            (&mut log)
                .lines()
                .any(|line| line.unwrap().contains("solving"))
        );
        Running { child, log }
    }

    fn signal(&self, name: &str) {
        signal(name, &self.child.id().to_string());
    }

    /// The exit status, and the rest of standard error.
    fn end(mut self) -> (Option<i32>, String) {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        let mut log = String::new();
        self.log.read_to_string(&mut log).unwrap();
        (self.child.wait().unwrap().code(), log)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            self.signal("TERM");
            self.child.wait().unwrap();
        }
    }
}
