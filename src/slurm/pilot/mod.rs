//! Times a few real samples, so that the cost model can estimate every cell from them.

mod choice;
mod trial;

use crate::resources::{Resources, thread_seconds};
use crate::results::Cell;
use crate::sweep::{Solver, Span, SweepError};
use choice::Pilot;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A pilot often runs on a login node, which others share.
const MOST_THREADS: usize = 4;

/// The part of a job's own time that its pilot may take.
const SHARE: f64 = 0.1;

/// The processor time that each thread gives a short job. With less, a pilot that had met only cheap
/// cells would take the job to be cheap, and stop there.
const LEAST_SECONDS: f64 = 1.5;

/// Whether the samples of a cell will be exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    Exact,
    /// So near the budget that some may pass it.
    Borderline,
    Inexact,
}

/// What each pending sample of a cell is expected to cost, in processor time.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub cell: Cell,
    /// The number of pending samples.
    pub samples: u64,
    /// The part that one thread must do alone.
    pub serial_seconds: f64,
    /// The part that threads and ranks can share, and that can resume.
    pub search_seconds: f64,
    pub outlook: Outlook,
    /// How many samples were tried.
    pub tried: u32,
}

/// Estimates the `pending` samples, which come in order of their guessed cost.
///
/// The pilot takes about `allowance`, or less for a short job. It takes longer only to reach parts
/// of the grid that it has not seen.
pub fn run(
    solver: &Solver,
    pending: Vec<Span>,
    allowance: Duration,
) -> Result<Vec<Estimate>, SweepError> {
    let machine = Resources::of_this_process(None);
    let heaviest = pending
        .iter()
        .map(|span| solver.memory_bytes(span.cell))
        .max();
    let room = machine.memory_bytes / heaviest.unwrap_or(1);
    let threads = machine.threads.min(MOST_THREADS).min(room as usize).max(1);

    let (pilot, start) = (Mutex::new(Pilot::new(solver, pending)), Instant::now());
    let locked = || pilot.lock().expect("no trial runs under the lock");
    let next = || {
        let (mut pilot, spent) = (locked(), start.elapsed().as_secs_f64());
        let job_seconds = pilot.total_seconds() / threads as f64;
        let worthwhile = (SHARE * job_seconds).max((4.0 * job_seconds).clamp(0.25, LEAST_SECONDS));
        let allowance = allowance.as_secs_f64();
        if spent < allowance && thread_seconds() < worthwhile {
            pilot.most_telling()
        } else if spent < 2.0 * allowance {
            pilot.farthest_beyond(1.0)
        } else {
            pilot.farthest_beyond(f64::MAX)
        }
    };
    let work = || {
        while let Some(visit) = next() {
            let trials = trial::run(solver, visit.untried);
            locked().record(&visit, &trials);
        }
    };
    // A pool of one thread each, so that a search's time is all on its own thread's clock.
    let alone = Resources {
        threads: 1,
        ..machine
    };
    let pools: Vec<_> = (0..threads)
        .map(|_| alone.pool())
        .collect::<Result<_, _>>()?;
    std::thread::scope(|scope| {
        for pool in &pools {
            scope.spawn(|| pool.install(work));
        }
    });
    Ok(locked().estimates())
}
