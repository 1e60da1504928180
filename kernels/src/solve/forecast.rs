//! What the exact search of a network would cost, without running it.

use super::bracket::Bracket;
use super::prover::Quote;
use super::{pieces, reduce};
use crate::driver::Budget;
use crate::{Monitor, Network, Settings};
use std::time::Instant;

/// Enough local search to reach the optimum nearly always, where a proof is in reach.
const SWEEPS: u32 = 500;

/// The nodes that are timed to learn this machine's pace.
const TIMED_NODES: u64 = 1 << 19;

/// The expected course of a [`solve`](crate::solve) by any kernel but [`Kernel::Graph`](crate::Kernel::Graph).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The nodes that it would charge.
    pub nodes: u64,
    /// Whether its bounds would meet.
    pub exact: bool,
    /// The time of those nodes on one thread of this machine. A short proof is timed whole; for
    /// a longer one, local search and the bounds that need no search are not included.
    pub seconds: f64,
}

/// Forecasts a solve from samples of its search trees, typically in tens of milliseconds.
pub fn forecast(network: &Network, settings: &Settings, monitor: &Monitor) -> Forecast {
    let settings = Settings {
        effort: settings.effort.min(SWEEPS),
        ..*settings
    };
    let mut budget = Budget::new(settings.budget);
    let (mut exact, mut seconds) = (true, 0.0);
    for piece in pieces::pieces(network, reduce::reduce(network).1) {
        let mut bracket = Bracket::new(&piece.network, &settings, monitor);
        if bracket.is_settled() || bracket.prover.guesses(bracket.upper).is_empty() {
            exact &= bracket.is_settled();
            continue;
        }
        let start = Instant::now();
        bracket.prove_if_short(&mut budget);
        if bracket.is_settled() {
            seconds += start.elapsed().as_secs_f64();
            continue;
        }
        let mut next = match bracket.prepare_proof(&mut budget) {
            Some(proof) => Some((bracket.witness.len() + 1, proof)),
            None => bracket.first_step(&budget),
        };
        while let Some((size, quote)) = next {
            seconds += time(&bracket, size, quote);
            budget.charge(quote.nodes);
            bracket.upper = size - 1;
            next = bracket.later_step(&budget);
        }
        exact &= bracket.witness.len() == bracket.upper;
    }
    Forecast {
        nodes: budget.spent(),
        exact,
        seconds,
    }
}

/// The seconds that a refutation takes, from the pace of its first nodes.
fn time(bracket: &Bracket, size: usize, quote: Quote) -> f64 {
    let (mut budget, start) = (Budget::new(TIMED_NODES), Instant::now());
    bracket
        .prover
        .decide(quote.search, size, u64::MAX, &mut budget);
    start.elapsed().as_secs_f64() * quote.nodes as f64 / budget.spent().max(1) as f64
}
