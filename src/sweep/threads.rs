//! The threads of one process, solving samples from a shared queue.
//!
//! A sample is not a rayon job of its own: a thread that waits inside one search would steal it,
//! and hold up the first sample for as long as the second took. Instead each thread runs one job
//! that pulls samples. When there is none for it, that job ends, and the idle thread steals
//! subtrees from the searches that are still going.

use super::messages::{Batch, Output, Request, Solved, UnfinishedSolves};
use super::queue::Queue;
use super::{Job, Solver, Span, SweepError};
use crate::checkpoints::interval;
use crate::kernels::Monitor;
use crate::kernels::driver::Journal;
use crate::ranks::Ranks;
use crate::results::{Attempt, Cell, Unfinished};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// The guessed seconds that a thread takes from the queue at once: enough to make the lock free.
const SLICE_SECONDS: f64 = 2e-3;
/// A slice that really takes this long was misjudged, and its rest goes back for others to share.
const LONGEST_SLICE: Duration = Duration::from_millis(20);
/// How long cancelled threads get to hand in their slices. Drawing a huge network can take longer.
const GRACE: Duration = Duration::from_millis(100);

pub(super) struct Threads {
    pool: Arc<rayon::ThreadPool>,
    shared: Arc<Shared>,
    start: Instant,
    memory_bytes: u64,
    /// A batch is asked for when fewer guessed seconds than this are queued.
    reserve: f64,
}

struct Shared {
    solver: Solver,
    monitor: Monitor,
    state: Mutex<State>,
    thread_fell_idle: Condvar,
    /// For each thread of the pool: the journal of its solve, and which sample that is.
    solves: Vec<(Journal, Mutex<Option<Solving>>)>,
}

struct State {
    queue: Queue,
    /// Where an earlier run left queued samples.
    unfinished: UnfinishedSolves,
    /// Whether each thread of the pool is pulling samples.
    busy: Vec<bool>,
    /// Jobs spawned and not yet begun.
    starting: usize,
    free_bytes: u64,
    solved: Vec<Solved>,
    failure: Option<SweepError>,
}

#[derive(Clone, Copy)]
struct Solving {
    key: (Cell, u32),
    start: Instant,
    /// The time that earlier runs spent on it.
    earlier_seconds: f64,
    guessed_seconds: f64,
}

impl State {
    fn busy_threads(&self) -> usize {
        self.busy.iter().filter(|&&busy| busy).count()
    }
}

impl Threads {
    /// Starts this rank's threads, which share their searches with the other `ranks`.
    pub fn start(job: &Job, ranks: &mut Ranks, monitor: &Monitor) -> Result<Threads, SweepError> {
        let resources = ranks.resources(job.threads);
        let pool = Arc::new(resources.pool()?);
        ranks.share_searches(&pool, job.solver.settings.simd);
        let state = State {
            queue: Queue::default(),
            unfinished: UnfinishedSolves::new(),
            busy: vec![false; resources.threads],
            starting: 0,
            free_bytes: resources.memory_bytes,
            solved: Vec::new(),
            failure: None,
        };
        let solve = |_| (Journal::new(ranks.count() > 1), Mutex::new(None));
        Ok(Threads {
            pool,
            shared: Arc::new(Shared {
                solver: job.solver,
                monitor: monitor.unobserved(),
                state: Mutex::new(state),
                thread_fell_idle: Condvar::new(),
                solves: (0..resources.threads).map(solve).collect(),
            }),
            start: Instant::now(),
            memory_bytes: resources.memory_bytes,
            reserve: 0.0,
        })
    }

    pub fn count(&self) -> usize {
        self.shared.solves.len()
    }

    /// How many of the largest samples of `spans` fit in memory together. None is an error.
    pub fn room_for(&self, spans: &[Span]) -> Result<u64, SweepError> {
        let needs = spans
            .iter()
            .map(|span| (self.shared.solver.memory_bytes(span.cell), span.cell));
        match (needs.max(), self.memory_bytes) {
            (Some((needed, cell)), available) if needed > available => Err(SweepError::Memory {
                cell,
                needed,
                available,
            }),
            (largest, available) => Ok(available / largest.map_or(1, |(needed, _)| needed)),
        }
    }

    pub fn give(&mut self, batch: Batch) -> Result<(), SweepError> {
        self.room_for(&batch.spans)?;
        // After an empty batch, only an idle thread asks again.
        self.reserve = self.shared.solver.guess_total(&batch.spans) / 2.0;
        let mut state = self.shared.state();
        state.queue.extend(batch.spans, &self.shared.solver);
        state.unfinished.extend(batch.unfinished);
        self.start_idle_threads(&mut state);
        Ok(())
    }

    /// The request for a batch, if it is time: early enough that no thread waits for the answer.
    pub fn request(&self) -> Option<Request> {
        let state = self.shared.state();
        let idle_threads = match state.queue.first() {
            None => self.count() - state.busy_threads(),
            Some(_) => 0,
        };
        (idle_threads > 0 || state.queue.seconds() < self.reserve).then_some(Request {
            threads: self.count() as u32,
            idle_threads: idle_threads as u32,
        })
    }

    pub fn queue_is_empty(&self) -> bool {
        self.shared.state().queue.first().is_none()
    }

    /// The journals of the threads that are solving.
    pub fn journals(&self) -> Vec<Journal> {
        let state = self.shared.state();
        let solves = self.shared.solves.iter().zip(&state.busy);
        (solves
            .filter(|(_, busy)| **busy)
            .map(|((journal, _), _)| journal.clone()))
        .collect()
    }

    /// The part of the solves under way that is done, in guessed seconds.
    pub fn partly_solved_seconds(&self) -> f64 {
        let done = |(journal, solving): &(Journal, Mutex<Option<Solving>>)| {
            Some(locked(solving).as_ref()?.guessed_seconds * journal.fraction())
        };
        self.shared.solves.iter().filter_map(done).sum()
    }

    /// Sets idle threads to work if there is any, and sleeps until one falls idle or `limit` is up.
    pub fn wait(&self, limit: Duration) {
        let mut state = self.shared.state();
        self.start_idle_threads(&mut state);
        drop(self.shared.thread_fell_idle.wait_timeout(state, limit));
    }

    /// The samples solved since the last call.
    pub fn take_solved(&self) -> Output {
        Output {
            solved: std::mem::take(&mut self.shared.state().solved),
            ..Output::default()
        }
    }

    /// The same, with the solves that have come further and are long enough to be worth saving.
    pub fn checkpoint(&self) -> Output {
        let shortest = interval(self.start.elapsed(), Duration::ZERO) / 10;
        let unfinished = |(journal, solving): &(Journal, Mutex<Option<Solving>>)| {
            // While it is locked, the journal cannot pass to another sample.
            let solving = locked(solving);
            let Solving {
                key,
                start,
                earlier_seconds,
                ..
            } = (*solving)?;
            let seconds = earlier_seconds + start.elapsed().as_secs_f64();
            let bytes = (seconds >= shortest.as_secs_f64()).then(|| journal.take_news())??;
            let solve = Unfinished {
                seconds,
                nodes: journal.nodes(),
                fraction: journal.fraction(),
                attempt: Attempt::with(&self.shared.solver.settings),
                journal: bytes,
            };
            Some((key, solve))
        };
        Output {
            unfinished: self.shared.solves.iter().filter_map(unfinished).collect(),
            ..self.take_solved()
        }
    }

    /// Once the threads are idle or cancelled: waits briefly for them, and returns any error.
    pub fn finish(&self) -> Option<SweepError> {
        let start = Instant::now();
        while self.shared.state().busy_threads() > 0 && start.elapsed() < GRACE {
            self.wait(GRACE / 10);
        }
        self.shared.state().failure.take()
    }

    fn start_idle_threads(&self, state: &mut State) {
        if self.shared.next_fitting(state).is_some() {
            while state.starting + state.busy_threads() < self.count() {
                state.starting += 1;
                let shared = self.shared.clone();
                self.pool.spawn(move || shared.pull_samples());
            }
        }
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }

    /// The memory of the next sample, if it may start now.
    fn next_fitting(&self, state: &State) -> Option<u64> {
        let bytes = self.solver.memory_bytes(state.queue.first()?.cell);
        (bytes <= state.free_bytes && !self.monitor.is_cancelled()).then_some(bytes)
    }

    fn pull_samples(&self) {
        let thread = rayon::current_thread_index().expect("this runs in the pool");
        let monitor = self
            .monitor
            .clone()
            .with_journal(self.solves[thread].0.clone());
        let mut state = self.state();
        state.starting -= 1;
        if std::mem::replace(&mut state.busy[thread], true) {
            // Stolen by a thread that is waiting inside a sample. `wait` will start another.
            return;
        }
        while let Some(bytes) = self.next_fitting(&state) {
            let (slice, cost) =
                (state.queue.take(SLICE_SECONDS, 1)).expect("there is a next sample");
            let may_resume = !state.unfinished.is_empty();
            state.free_bytes -= bytes;
            drop(state);
            let mut solved = Solved {
                cell: slice.cell,
                samples: Vec::with_capacity(slice.count as usize),
                effective: Vec::new(),
                count: 0,
                seconds: 0.0,
                guessed_seconds: 0.0,
            };
            let start = Instant::now();
            let ended = catch_unwind(AssertUnwindSafe(|| {
                for index in slice.indices() {
                    let solving = Solving {
                        key: (slice.cell, index),
                        start: Instant::now(),
                        earlier_seconds: 0.0,
                        guessed_seconds: cost,
                    };
                    if solved.count > 0 && solving.start - start > LONGEST_SLICE {
                        break;
                    }
                    let earlier = may_resume.then(|| self.state().unfinished.remove(&solving.key));
                    if self
                        .measure(slice, solving, earlier.flatten(), &mut solved, &monitor)
                        .is_none()
                    {
                        break;
                    }
                    solved.count += 1;
                }
            }));
            solved.samples.shrink_to_fit();
            solved.seconds = start.elapsed().as_secs_f64();
            solved.guessed_seconds = cost * f64::from(solved.count);
            state = self.state();
            state.free_bytes += bytes;
            if let Some(rest) = slice.after(solved.count) {
                state.queue.put_back(rest, cost);
                if ended.is_err() {
                    let (cell, index) = (rest.cell, rest.first);
                    state.failure = Some(SweepError::Panicked { cell, index });
                    self.monitor.cancel();
                }
            }
            if solved.count > 0 || !solved.samples.is_empty() {
                state.solved.push(solved);
            }
        }
        state.busy[thread] = false;
        self.thread_fell_idle.notify_all();
    }

    /// Adds what one sample of `span` lacks to `solved`. A cancelled solve stays in this thread's
    /// journal, for the last checkpoint.
    fn measure(
        &self,
        span: Span,
        mut solving: Solving,
        earlier: Option<Unfinished>,
        solved: &mut Solved,
        monitor: &Monitor,
    ) -> Option<()> {
        let (cell, index) = solving.key;
        if span.capacity {
            let (journal, current) = &self.solves[rayon::current_thread_index()?];
            let mut lock = locked(current);
            if journal.restart(earlier.as_ref().map(|earlier| &earlier.journal[..])) {
                solving.earlier_seconds = earlier.map_or(0.0, |earlier| earlier.seconds);
            }
            *lock = Some(solving);
            drop(lock);
            let mut sample = self.solver.solve(cell, index, monitor)?;
            *locked(current) = None;
            sample.seconds += solving.earlier_seconds as f32;
            solved.samples.push(sample);
        }
        if span.effective {
            solved
                .effective
                .push(self.solver.effective(cell, index, monitor)?);
        }
        Some(())
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no sample is solved under a lock")
}
