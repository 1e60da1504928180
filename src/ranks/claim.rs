//! Finds out, without MPI, whether another task of a launch has the same work.
//!
//! Such tasks share their folder. So each leaves an empty file there that names its work, and looks
//! at the others' files.

use super::launcher::Launch;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A launcher starts its tasks within this time of each other. One that is later still finds the
/// claims of those that have gone ahead.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);
/// An older claim was left by a task that was killed.
const LONGEST_START: Duration = Duration::from_secs(300);

/// A task's claim to its work. Dropping it removes the file.
pub(super) struct Claim(PathBuf);

/// Another task has the same work.
pub(super) struct Repeated;

impl Claim {
    /// Claims the work `identity`. Gives `None` where the folder cannot be written.
    pub fn stake(launch: &Launch, identity: u64) -> Result<Option<Claim>, Repeated> {
        let of_launch = format!(".stroop-task-{}-", launch.name);
        let of_work = format!("{of_launch}{identity:x}-");
        let claim = Claim(format!("{of_work}{}", launch.task).into());
        if File::create(&claim.0).is_err() {
            return Ok(None);
        }
        let start = Instant::now();
        loop {
            let names = recent_claims(&of_launch);
            let alike = names.iter().filter(|name| name.starts_with(&of_work));
            if alike.count() > 1 {
                // The others must see this claim too.
                std::thread::sleep(LONGEST_WAIT / 2);
                return Err(Repeated);
            } else if names.len() >= *launch.tasks.start() || start.elapsed() > LONGEST_WAIT {
                return Ok(Some(claim));
            }
            std::thread::sleep(POLL);
        }
    }
}

fn recent_claims(prefix: &str) -> Vec<String> {
    let recent = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let made = name
            .starts_with(prefix)
            .then(|| entry.metadata().ok()?.modified().ok())??;
        (made.elapsed().unwrap_or_default() < LONGEST_START).then_some(name)
    };
    let entries = fs::read_dir(".").into_iter().flatten().flatten();
    entries.filter_map(recent).collect()
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
