//! Times a few real samples, and estimates the cost of every cell from them.

mod survey;
mod trial;

pub use survey::Estimate;
pub use trial::Outlook;

use crate::resources::{Resources, thread_seconds};
use crate::results::Cell;
use crate::sweep::{Solver, SweepError};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use survey::Survey;

/// A pilot often runs on a login node, which others share.
const MOST_THREADS: usize = 4;

/// The part of a job's own time that its pilot may take.
const SHARE: f64 = 0.1;

/// The processor time that each thread gives a short job. With less, a pilot that had met only cheap
/// cells would take the job to be cheap, and stop there.
const LEAST_SECONDS: f64 = 1.5;

/// Estimates each of the `pending` cells, given with the number of samples that it lacks.
///
/// The pilot takes about `allowance`, or less for a short job. It takes longer only to reach parts
/// of the grid that it has not seen.
pub fn run(
    solver: &Solver,
    pending: impl IntoIterator<Item = (Cell, u64)>,
    allowance: Duration,
) -> Result<Vec<Estimate>, SweepError> {
    let survey = Survey::new(pending);
    let machine = Resources::of_this_process(None);
    let heaviest = survey.cells().map(|cell| solver.memory_bytes(cell)).max();
    let room = machine.memory_bytes / heaviest.unwrap_or(1);
    let threads = machine.threads.min(MOST_THREADS).min(room as usize).max(1);

    let (survey, start) = (Mutex::new(survey), Instant::now());
    let locked = || survey.lock().expect("no trial runs under the lock");
    let next = || {
        let (mut survey, spent) = (locked(), start.elapsed().as_secs_f64());
        let job_seconds = survey.total_seconds() / threads as f64;
        let worthwhile = (SHARE * job_seconds).max((4.0 * job_seconds).clamp(0.25, LEAST_SECONDS));
        let allowance = allowance.as_secs_f64();
        if spent < allowance && thread_seconds() < worthwhile {
            survey.most_telling()
        } else if spent < 2.0 * allowance {
            survey.farthest_beyond(1.0)
        } else {
            survey.farthest_beyond(f64::MAX)
        }
    };
    let work = || {
        while let Some(visit) = next() {
            let trials = trial::run(solver, visit.cell, visit.indices.clone());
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
