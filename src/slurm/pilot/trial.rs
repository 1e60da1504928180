//! What one sample costs: timed if it is quick, and otherwise forecast by the solver.

use crate::kernels::{self, Monitor};
use crate::resources::thread_seconds;
use crate::sweep::{Solver, Span, Timing};
use std::time::Instant;

/// Quick samples are timed one after another for this long.
const BATCH_SECONDS: f64 = 0.002;

/// Tries one or more of the first samples of `span`.
pub fn run(solver: &Solver, span: Span) -> Vec<Timing> {
    let start = thread_seconds();
    let indices = (span.indices())
        .take_while(|&index| index == span.first || thread_seconds() - start < BATCH_SECONDS);
    indices
        .map(|index| try_sample(solver, span, index))
        .collect()
}

fn try_sample(solver: &Solver, span: Span, index: u32) -> Timing {
    let (start, never) = (thread_seconds(), &Monitor::default());
    let mut timing = Timing {
        guessed_seconds: solver.guess_seconds(&span),
        ..Timing::default()
    };
    if span.effective {
        solver.effective(span.cell, index, never);
    }
    if span.capacity && Solver::follows_from_theorem(span.cell) {
        solver.solve(span.cell, index, never);
    } else if span.capacity {
        let network = solver.network(span.cell, index);
        let (wall, before) = (Instant::now(), thread_seconds());
        let forecast = kernels::forecast_deep(&network, &solver.settings, never);
        // The forecast goes by the wall clock, which a busy login node inflates.
        let (wall, spent) = (wall.elapsed().as_secs_f64(), thread_seconds() - before);
        let share_of_core = (spent / wall).min(1.0);
        timing.seconds = (forecast.seconds - wall).max(0.0) * share_of_core;
        timing.search_seconds = forecast.search_seconds * share_of_core;
        timing.risk = match forecast.exact {
            false => 1.0,
            true if forecast.nodes > solver.settings.budget / 3 => 0.5,
            true => 0.0,
        };
    }
    timing.seconds += thread_seconds() - start;
    timing
}
