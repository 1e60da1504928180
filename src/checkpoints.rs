//! Saves work from time to time, on a thread of its own, so that no rank waits for a disk.

use crate::kernels::Monitor;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
/// Keeps saving under 2% of the run.
pub(crate) const RUN_TIME_PER_SAVING_TIME: u32 = 100;
/// The solves that are under way are asked for this long before a save.
const NOTICE: Duration = Duration::from_millis(300);

/// A save that fails is tried again for as long as the run had lasted, within these limits. The
/// longer one outlasts the failover of a cluster's file system.
const LEAST_PATIENCE: Duration = Duration::from_secs(2);
const MOST_PATIENCE: Duration = Duration::from_secs(900);

/// A file, and the work that is on its way there.
pub(crate) trait Saver: Send + 'static {
    type News: Send + 'static;
    type Error: Display + Send + 'static;

    /// The longest that failing saves may hold up a run which has ended.
    const LAST_PATIENCE: Duration = MOST_PATIENCE;

    fn keep(&mut self, news: Self::News);

    /// Saves whatever is not yet saved. After an error, that is still to be saved.
    fn save(&mut self) -> Result<(), Self::Error>;

    /// Whether the system caused the error, so that another try may succeed.
    fn may_pass(error: &Self::Error) -> bool;

    /// The processor time of the last save. A busy machine or a stalled disk must not put off the next.
    fn saving_time(&self) -> Duration;

    /// How much longer than usual the next save should wait.
    fn delay(&self) -> Duration {
        Duration::ZERO
    }
}

enum Request<News> {
    Keep(News),
    SaveNow,
}

#[derive(Default)]
struct Flags {
    save_is_near: AtomicBool,
    run_has_ended: AtomicBool,
}

pub(crate) struct Checkpoints<S: Saver> {
    requests: Sender<Request<S::News>>,
    flags: Arc<Flags>,
    thread: JoinHandle<Result<S, S::Error>>,
}

impl<S: Saver> Checkpoints<S> {
    /// Saves that keep failing cancel the `monitor`: work that cannot be kept is not worth doing.
    /// Each checkpoint also costs the ranks their `recall_time`.
    pub fn start(saver: S, recall_time: Duration, monitor: &Monitor) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (monitor, flags) = (monitor.clone(), Arc::new(Flags::default()));
        let shared = flags.clone();
        let work =
            move || keep(saver, recall_time, inbox, &shared).inspect_err(|_| monitor.cancel());
        Checkpoints {
            requests,
            flags,
            thread: std::thread::spawn(work),
        }
    }

    pub fn keep(&self, news: S::News) {
        // If the thread has failed, `finish` says why.
        let _ = self.requests.send(Request::Keep(news));
    }

    /// True once before each save, when it is time to hand in the solves that are under way.
    pub fn take_notice(&self) -> bool {
        self.flags.save_is_near.swap(false, Ordering::Relaxed)
    }

    pub fn save_now(&self) {
        let _ = self.requests.send(Request::SaveNow);
    }

    /// Saves what is left.
    pub fn finish(self) -> Result<S, S::Error> {
        drop(self.requests);
        self.flags.run_has_ended.store(true, Ordering::Relaxed);
        self.thread.thread().unpark();
        (self.thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// A crash loses at most a tenth of the run or a minute, unless the file is very slow to build.
pub(crate) fn interval(run_time: Duration, saving_time: Duration) -> Duration {
    let usual = (run_time / 10).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
    usual.max(saving_time * RUN_TIME_PER_SAVING_TIME)
}

fn keep<S: Saver>(
    mut saver: S,
    recall_time: Duration,
    inbox: Receiver<Request<S::News>>,
    flags: &Flags,
) -> Result<S, S::Error> {
    let start = Instant::now();
    let mut due = start + interval(Duration::ZERO, saver.saving_time() + recall_time);
    let mut noticed = None;
    loop {
        let (is_urgent, is_last) = match inbox.recv_timeout(SHORTEST_INTERVAL / 10) {
            Ok(Request::Keep(news)) => {
                saver.keep(news);
                (false, false)
            }
            Ok(Request::SaveNow) => (true, false),
            Err(RecvTimeoutError::Timeout) => (false, false),
            Err(RecvTimeoutError::Disconnected) => (true, true),
        };
        let now = Instant::now();
        if noticed.is_none() && now + NOTICE >= due + saver.delay() {
            flags.save_is_near.store(true, Ordering::Relaxed);
            noticed = Some(now);
        }
        if is_urgent || noticed.is_some_and(|noticed| now >= noticed + NOTICE) {
            let patience = start.elapsed().clamp(LEAST_PATIENCE, MOST_PATIENCE);
            save_patiently(&mut saver, patience, flags)?;
            due = Instant::now() + interval(start.elapsed(), saver.saving_time() + recall_time);
            noticed = None;
        }
        if is_last {
            return Ok(saver);
        }
    }
}

/// The work goes on meanwhile, and waits in the inbox.
fn save_patiently<S: Saver>(
    saver: &mut S,
    mut patience: Duration,
    flags: &Flags,
) -> Result<(), S::Error> {
    let mut waited = Duration::ZERO;
    loop {
        if flags.run_has_ended.load(Ordering::Relaxed) {
            patience = patience.min(S::LAST_PATIENCE);
        }
        match saver.save() {
            Err(error) if S::may_pass(&error) && waited < patience => {
                if waited.is_zero() {
                    let seconds = patience.as_secs();
                    tracing::warn!("{error}; trying again for {seconds} seconds");
                }
                let pause = (waited / 2).clamp(NOTICE, LONGEST_INTERVAL / 4);
                let start = Instant::now();
                std::thread::park_timeout(pause);
                waited += start.elapsed();
            }
            outcome => return outcome,
        }
    }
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
    }

    /// A disk whose every save waits to be told whether it succeeds.
    struct Disk {
        verdicts: Receiver<Result<(), &'static str>>,
        unsaved: Vec<u32>,
        saved: Vec<u32>,
    }

    impl Saver for Disk {
        type News = u32;
        type Error = &'static str;

        fn keep(&mut self, news: u32) {
            self.unsaved.push(news);
        }

        fn save(&mut self) -> Result<(), &'static str> {
            self.verdicts.recv().unwrap_or(Ok(()))?;
            self.saved.append(&mut self.unsaved);
            Ok(())
        }

        fn may_pass(error: &&str) -> bool {
            *error == "busy"
        }

        fn saving_time(&self) -> Duration {
            Duration::ZERO
        }
    }

    #[test]
    fn a_stalled_disk_holds_nobody_up_and_only_a_lasting_error_ends_the_run() {
        for (errors, expected) in [
            (vec!["busy"; 2], Ok(vec![1, 2])),
            (vec!["busy"; 100], Err("busy")),
            (vec!["foreign"], Err("foreign")),
        ] {
            let ((verdict, verdicts), monitor) = (mpsc::channel(), Monitor::default());
            let disk = Disk {
                verdicts,
                unsaved: Vec::new(),
                saved: Vec::new(),
            };
            let checkpoints = Checkpoints::start(disk, Duration::ZERO, &monitor);
            // These return although the first save has no verdict yet.
            checkpoints.keep(1);
            checkpoints.save_now();
            checkpoints.keep(2);
            errors
                .into_iter()
                .for_each(|error| _ = verdict.send(Err(error)));
            drop(verdict);
            assert_eq!(checkpoints.finish().map(|disk| disk.saved), expected);
            assert_eq!(monitor.is_cancelled(), expected.is_err());
        }
    }
}
