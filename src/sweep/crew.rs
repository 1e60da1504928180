//! The threads of one process, solving samples from a shared queue.
//!
//! A sample is not a rayon job of its own: a thread that waits inside one search would steal it,
//! and hold up the first sample for as long as the second took. Instead each thread runs one job
//! that pulls samples. When there is none for it, that job ends, and the idle thread steals
//! subtrees from the searches that are still going.

use super::queue::Queue;
use super::{Solver, Span, SweepError};
use crate::kernels::Monitor;
use crate::resources::Resources;
use crate::results::{Cell, Sample};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// The modelled seconds that a thread takes from the queue at once: enough to make the lock free.
const SLICE_SECONDS: f64 = 2e-3;
/// A slice that really takes this long was misjudged, and its rest goes back for others to share.
const LONGEST_SLICE_SECONDS: f32 = 2e-2;
/// How long cancelled threads get to hand in their slices. Drawing a huge network can take longer.
const GRACE: Duration = Duration::from_millis(100);

/// Solved samples, in runs that share a cell.
pub(super) type Harvest = Vec<(Cell, Vec<Sample>)>;

pub(super) struct Crew {
    pool: rayon::ThreadPool,
    shared: Arc<Shared>,
}

struct Shared {
    solver: Solver,
    monitor: Monitor,
    state: Mutex<State>,
    thread_fell_idle: Condvar,
}

struct State {
    queue: Queue,
    /// Whether each thread of the pool is pulling samples.
    busy: Vec<bool>,
    /// Jobs spawned and not yet begun.
    recruits: usize,
    free_bytes: u64,
    harvest: Harvest,
    failure: Option<SweepError>,
}

impl State {
    fn busy_threads(&self) -> usize {
        self.busy.iter().filter(|&&busy| busy).count()
    }
}

/// What a crew has in hand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    pub threads: usize,
    pub busy_threads: usize,
    pub queue_is_empty: bool,
    pub queued_seconds: f64,
}

impl Load {
    pub fn is_idle(&self) -> bool {
        self.queue_is_empty && self.busy_threads == 0
    }
}

impl Crew {
    /// Starts threads for samples that need no more memory than those of `hungriest`.
    pub fn new(
        solver: Solver,
        resources: Resources,
        hungriest: Cell,
        monitor: &Monitor,
    ) -> Result<Crew, SweepError> {
        let (needed, available) = (solver.memory_bytes(hungriest), resources.memory_bytes);
        if needed > available {
            return Err(SweepError::Memory {
                cell: hungriest,
                needed,
                available,
            });
        } else if available / needed < resources.threads as u64 {
            tracing::info!(
                "memory allows only {} of the largest samples at once",
                available / needed
            );
        }
        let state = State {
            queue: Queue::default(),
            busy: vec![false; resources.threads],
            recruits: 0,
            free_bytes: available,
            harvest: Harvest::new(),
            failure: None,
        };
        Ok(Crew {
            pool: resources.pool()?,
            shared: Arc::new(Shared {
                solver,
                monitor: monitor.clone(),
                state: Mutex::new(state),
                thread_fell_idle: Condvar::new(),
            }),
        })
    }

    pub fn give(&self, spans: Vec<Span>) {
        let mut state = self.shared.state();
        state.queue.extend(spans, &self.shared.solver);
        self.recruit(&mut state);
    }

    pub fn load(&self) -> Load {
        let state = self.shared.state();
        Load {
            threads: state.busy.len(),
            busy_threads: state.busy_threads(),
            queue_is_empty: state.queue.next_cell().is_none(),
            queued_seconds: state.queue.seconds(),
        }
    }

    /// Sets idle threads to work if there is any, and sleeps until one falls idle or `limit` is up.
    pub fn tend(&self, limit: Duration) {
        let mut state = self.shared.state();
        self.recruit(&mut state);
        drop(self.shared.thread_fell_idle.wait_timeout(state, limit));
    }

    /// The samples solved since the last call.
    pub fn harvest(&self) -> Harvest {
        std::mem::take(&mut self.shared.state().harvest)
    }

    /// Once the crew is idle or cancelled: its last samples, and what went wrong, if anything.
    pub fn finish(self) -> (Harvest, Option<SweepError>) {
        let start = Instant::now();
        while self.load().busy_threads > 0 && start.elapsed() < GRACE {
            self.tend(GRACE / 10);
        }
        let failure = self.shared.state().failure.take();
        (self.harvest(), failure)
    }

    fn recruit(&self, state: &mut State) {
        if self.shared.next_fitting(state).is_some() {
            while state.recruits + state.busy_threads() < state.busy.len() {
                state.recruits += 1;
                let shared = self.shared.clone();
                self.pool.spawn(move || shared.pull_samples());
            }
        }
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state
            .lock()
            .expect("no panic while the queue is locked")
    }

    /// The memory of the next sample, if it may start now.
    fn next_fitting(&self, state: &State) -> Option<u64> {
        let bytes = self.solver.memory_bytes(state.queue.next_cell()?);
        (bytes <= state.free_bytes && !self.monitor.is_cancelled()).then_some(bytes)
    }

    fn pull_samples(&self) {
        let thread = rayon::current_thread_index().expect("this runs in the pool");
        let mut state = self.state();
        state.recruits -= 1;
        if std::mem::replace(&mut state.busy[thread], true) {
            // Stolen by a thread that is waiting inside a sample. `tend` will recruit again.
            return;
        }
        while let Some(bytes) = self.next_fitting(&state) {
            let (slice, _) = state
                .queue
                .take(SLICE_SECONDS, 1)
                .expect("there is a next sample");
            state.free_bytes -= bytes;
            drop(state);
            let (samples, failure) = self.solve(slice);
            state = self.state();
            state.free_bytes += bytes;
            if let Some(rest) = slice.after(samples.len() as u32) {
                state.queue.put_back(rest, &self.solver);
            }
            if !samples.is_empty() {
                state.harvest.push((slice.cell, samples));
            }
            if failure.is_some() {
                state.failure = failure;
                self.monitor.cancel();
            }
        }
        state.busy[thread] = false;
        self.thread_fell_idle.notify_all();
    }

    /// Solves the first samples of `slice`; usually all.
    fn solve(&self, slice: Span) -> (Vec<Sample>, Option<SweepError>) {
        let Span { cell, count, .. } = slice;
        let mut samples = Vec::with_capacity(count as usize);
        let mut seconds = 0.0;
        for index in slice.indices() {
            match catch_unwind(AssertUnwindSafe(|| {
                self.solver.solve(cell, index, &self.monitor)
            })) {
                Ok(Some(sample)) => {
                    seconds += sample.seconds;
                    samples.push(sample);
                }
                Ok(None) => break,
                Err(_) => return (samples, Some(SweepError::Panicked { cell, index })),
            }
            if seconds > LONGEST_SLICE_SECONDS {
                samples.shrink_to_fit();
                break;
            }
        }
        (samples, None)
    }
}
