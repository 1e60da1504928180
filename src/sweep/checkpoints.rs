//! Saves solved samples from time to time, on a thread of its own, so that no rank waits for a disk.

use super::messages::{Output, Solved};
use crate::kernels::Monitor;
use crate::results::{Conflict, Results, ResultsError, Store};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
/// Keeps saving under 2% of the run.
const RUN_TIME_PER_SAVING_TIME: u32 = 100;
const SAVING_SECONDS_PER_SAMPLE: f64 = 2e-7;
const LONGEST_DELAY: Duration = Duration::from_secs(600);
/// The solves that are under way are asked for this long before a save.
const NOTICE: Duration = Duration::from_millis(300);

enum Request {
    Keep(Output),
    SaveNow,
}

pub(super) struct Checkpoints {
    requests: Sender<Request>,
    save_is_near: Arc<AtomicBool>,
    thread: JoinHandle<Result<Store, ResultsError>>,
}

impl Checkpoints {
    /// A save that fails cancels the `monitor`: work that cannot be kept is not worth doing.
    /// Each checkpoint also costs the ranks their `recall_time`.
    pub fn start(store: Store, recall_time: Duration, monitor: &Monitor) -> Checkpoints {
        let (requests, inbox) = mpsc::channel();
        let (monitor, save_is_near) = (monitor.clone(), Arc::new(AtomicBool::new(false)));
        let notice = save_is_near.clone();
        let work =
            move || keep(store, recall_time, inbox, &notice).inspect_err(|_| monitor.cancel());
        Checkpoints {
            requests,
            save_is_near,
            thread: std::thread::spawn(work),
        }
    }

    pub fn keep(&self, output: Output) {
        // If the thread has failed, `finish` says why.
        let _ = self.requests.send(Request::Keep(output));
    }

    /// True once before each save, when it is time to hand in the solves that are under way.
    pub fn take_notice(&self) -> bool {
        self.save_is_near.swap(false, Ordering::Relaxed)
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
pub(crate) fn interval(run_time: Duration, saving_time: Duration) -> Duration {
    let usual = (run_time / 10).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
    usual.max(saving_time * RUN_TIME_PER_SAVING_TIME)
}

/// Tiny samples take nearly as long to save as to solve, so a flood of them puts the next save off.
fn delay(unsaved_samples: usize) -> Duration {
    let saving_time = Duration::from_secs_f64(SAVING_SECONDS_PER_SAMPLE * unsaved_samples as f64);
    (saving_time * RUN_TIME_PER_SAVING_TIME).min(LONGEST_DELAY)
}

fn keep(
    mut store: Store,
    recall_time: Duration,
    inbox: Receiver<Request>,
    notice: &AtomicBool,
) -> Result<Store, ResultsError> {
    let start = Instant::now();
    let mut due = start + interval(Duration::ZERO, store.last_transfer() + recall_time);
    let mut unsaved = Output::default();
    let mut noticed = None;
    // Not counted before the first save, which comes early to show that saving works.
    let mut new_samples = None;
    loop {
        let (urgent, last) = match inbox.recv_timeout(SHORTEST_INTERVAL / 10) {
            Ok(Request::Keep(output)) => {
                let count: u32 = output.solved.iter().map(|solved| solved.count).sum();
                new_samples = new_samples.map(|earlier| earlier + count as usize);
                unsaved.solved.extend(output.solved);
                unsaved.unfinished.extend(output.unfinished);
                (false, false)
            }
            Ok(Request::SaveNow) => (true, false),
            Err(RecvTimeoutError::Timeout) => (false, false),
            Err(RecvTimeoutError::Disconnected) => (true, true),
        };
        let now = Instant::now();
        if noticed.is_none() && now + NOTICE >= due + delay(new_samples.unwrap_or(0)) {
            notice.store(true, Ordering::Relaxed);
            noticed = Some(now);
        }
        if urgent || noticed.is_some_and(|noticed| now >= noticed + NOTICE) {
            if !unsaved.is_empty() {
                store.change(|results| add(results, std::mem::take(&mut unsaved)))?;
                store.save()?;
                tracing::debug!("saved in {:.3} s", store.last_transfer().as_secs_f64());
                new_samples = Some(0);
            }
            due = Instant::now() + interval(start.elapsed(), store.last_transfer() + recall_time);
            noticed = None;
        }
        if last {
            return Ok(store);
        }
    }
}

/// Each cell is added to once, and in order, whichever threads and ranks its samples came from.
fn add(results: &mut Results, mut output: Output) -> Result<(), Conflict> {
    let first = |solved: &Solved| solved.samples.first().map(|sample| sample.index);
    output
        .solved
        .sort_by_key(|solved| (solved.cell, first(solved)));
    for parts in output.solved.chunk_by_mut(|a, b| a.cell == b.cell) {
        let mut samples = Vec::with_capacity(parts.iter().map(|part| part.samples.len()).sum());
        let mut effective = Vec::new();
        for part in &mut *parts {
            samples.extend(std::mem::take(&mut part.samples));
            effective.extend(std::mem::take(&mut part.effective));
        }
        results.add(parts[0].cell, samples)?;
        results.add_effective(parts[0].cell, effective);
    }
    for (key, solve) in output.unfinished {
        results.add_unfinished(key, solve);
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
