//! Saves solved samples from time to time, on a thread of its own, so that no rank waits for a disk.

use super::crew::Harvest;
use crate::kernels::Monitor;
use crate::results::{ResultsError, Store};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
/// Keeps saving under 2% of the run.
const RUN_TIME_PER_SAVING_TIME: u32 = 100;
const SAVING_SECONDS_PER_SAMPLE: f64 = 2e-7;
const LONGEST_DELAY: Duration = Duration::from_secs(600);

enum Request {
    Keep(Harvest),
    SaveNow,
}

pub(super) struct Checkpoints {
    requests: Sender<Request>,
    thread: JoinHandle<Result<Store, ResultsError>>,
}

impl Checkpoints {
    /// A save that fails cancels the `monitor`: work that cannot be kept is not worth doing.
    pub fn start(store: Store, monitor: &Monitor) -> Checkpoints {
        let (requests, inbox) = mpsc::channel();
        let monitor = monitor.clone();
        let thread =
            std::thread::spawn(move || keep(store, inbox).inspect_err(|_| monitor.cancel()));
        Checkpoints { requests, thread }
    }

    pub fn keep(&self, harvest: Harvest) {
        // If the thread has failed, `finish` says why.
        let _ = self.requests.send(Request::Keep(harvest));
    }

    pub fn save_now(&self) {
        let _ = self.requests.send(Request::SaveNow);
    }

    /// Saves the samples that are left.
    pub fn finish(self) -> Result<Store, ResultsError> {
        drop(self.requests);
        (self.thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// A crash loses at most a tenth of the run or a minute, unless the file is very slow to save.
fn interval(run_time: Duration, saving_time: Duration) -> Duration {
    let usual = (run_time / 10).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
    usual.max(saving_time * RUN_TIME_PER_SAVING_TIME)
}

/// Tiny samples take nearly as long to save as to solve, so a flood of them puts the next save off.
fn delay(unsaved_samples: usize) -> Duration {
    let saving_time = Duration::from_secs_f64(SAVING_SECONDS_PER_SAMPLE * unsaved_samples as f64);
    (saving_time * RUN_TIME_PER_SAVING_TIME).min(LONGEST_DELAY)
}

fn keep(mut store: Store, inbox: Receiver<Request>) -> Result<Store, ResultsError> {
    let start = Instant::now();
    let mut due = start + interval(Duration::ZERO, store.last_transfer());
    let mut unsaved = Harvest::new();
    // Not counted before the first save, which comes early to show that saving works.
    let mut new_samples = None;
    loop {
        let (urgent, last) = match inbox.recv_timeout(SHORTEST_INTERVAL / 10) {
            Ok(Request::Keep(harvest)) => {
                let count: usize = harvest.iter().map(|(_, run)| run.len()).sum();
                new_samples = new_samples.map(|earlier| earlier + count);
                unsaved.extend(harvest);
                (false, false)
            }
            Ok(Request::SaveNow) => (true, false),
            Err(RecvTimeoutError::Timeout) => (false, false),
            Err(RecvTimeoutError::Disconnected) => (true, true),
        };
        let is_due = Instant::now() >= due + delay(new_samples.unwrap_or(0));
        if !unsaved.is_empty() && (urgent || is_due) {
            add(&mut store, std::mem::take(&mut unsaved))?;
            store.save()?;
            tracing::debug!("saved in {:.3} s", store.last_transfer().as_secs_f64());
            due = Instant::now() + interval(start.elapsed(), store.last_transfer());
            new_samples = Some(0);
        }
        if last {
            return Ok(store);
        }
    }
}

/// Each cell is added to once, and in order, whichever threads and ranks its samples came from.
fn add(store: &mut Store, mut harvest: Harvest) -> Result<(), ResultsError> {
    harvest.sort_by_key(|(cell, samples)| (*cell, samples.first().map(|sample| sample.index)));
    for runs in harvest.chunk_by_mut(|a, b| a.0 == b.0) {
        let mut samples = Vec::with_capacity(runs.iter().map(|(_, run)| run.len()).sum());
        runs.iter_mut()
            .for_each(|(_, run)| samples.extend(std::mem::take(run)));
        store.add(runs[0].0, samples)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saves_thin_out_as_the_run_or_the_file_grows() {
        let seconds = |run, saving| {
            interval(Duration::from_secs(run), Duration::from_millis(saving)).as_secs()
        };
        assert_eq!(
            [seconds(0, 1), seconds(100, 1), seconds(86_400, 1)],
            [1, 10, 60]
        );
        assert_eq!(seconds(100, 3000), 300);
        assert!(delay(1000) < SHORTEST_INTERVAL && delay(1_000_000) > 10 * SHORTEST_INTERVAL);
        assert_eq!(delay(200_000_000), LONGEST_DELAY);
    }
}
