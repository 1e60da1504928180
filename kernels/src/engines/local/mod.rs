//! Lower bounds, by local search.
//!
//! `walk` anneals a set of independent tasks, which `word` holds for small networks, `planes`
//! for dense ones and `lists` for sparse ones. On a large random network, `beliefs` suggests a
//! better set than annealing finds, and `walk` only improves it. `peel` builds the lattice-like sets
//! that suit banded networks, and that annealing is slow to reach. `swaps` walks on any graph.

mod beliefs;
mod digits;
mod engine;
mod lists;
mod peel;
mod planes;
mod swaps;
mod walk;
mod word;

pub(crate) use engine::{LocalSearch, MOST_EFFORTS, polish};

use crate::random::Stream;
use crate::simd::Level;
use crate::{Monitor, Network, Task};
use beliefs::Abandoned;
use lists::Lists;
use planes::Planes;
use walk::Goal;
use word::Word;

/// The default for [`Settings::effort`](crate::Settings::effort).
pub const DEFAULT_EFFORT: u32 = 1000;

/// The rounds of cold annealing that follow belief propagation, for each of its iterations.
const POLISHING_ROUNDS: u64 = 1;

/// Looks for many independent tasks, for `sweeps` sweeps or until it has `enough`.
///
/// The result depends only on the network, `sweeps` and `enough`, unless it is cancelled.
///
/// ```
/// use stroop_kernels::{Monitor, Network, local};
///
/// let cycle = Network::from_rows(6, (0..6).map(|input| [input, (input + 1) % 6])).unwrap();
/// assert_eq!(local::search(&cycle, 100, usize::MAX, &Monitor::default()).len(), 4);
/// ```
pub fn search(network: &Network, sweeps: u32, enough: usize, monitor: &Monitor) -> Vec<Task> {
    restart(network, 0, sweeps, enough, monitor)
}

/// Like [`search`], on a random stream of its own for each `chain`.
fn restart(
    network: &Network,
    chain: u32,
    sweeps: u32,
    enough: usize,
    monitor: &Monitor,
) -> Vec<Task> {
    // Every level gives the same result, so the highest that the processor has is used.
    search_with(Level::Avx512, network, chain, sweeps, enough, monitor)
}

fn search_with(
    simd: Level,
    network: &Network,
    chain: u32,
    sweeps: u32,
    enough: usize,
    monitor: &Monitor,
) -> Vec<Task> {
    if network.task_count() == 0 {
        return Vec::new();
    }
    let overlap = network.task_count().div_ceil(width(network));
    let mut rounds = u64::from(sweeps) * rounds_per_sweep(width(network), overlap);
    // A large dense network is slow to win back a dropped task. Colder rounds are also quicker.
    let mut coldness = 1;
    if width(network) > 2048 && Planes::suits(network) {
        (rounds, coldness) = (rounds * 3 / 2, 4);
    }
    let walk = |start: &[Task], rounds| {
        let goal = Goal {
            start,
            rounds,
            coldness,
            chain,
            enough,
            monitor,
        };
        anneal(simd, network, goal)
    };
    let mut best = Vec::new();
    let cost = rounds_per_iteration(network);
    let iterations = iterations(network, overlap, rounds / (cost + POLISHING_ROUNDS));
    if iterations > 0 {
        best = walk(&[], 0);
    }
    if iterations > 0 && best.len() < enough {
        let stream = &mut Stream::keyed(&[iterations, u64::from(chain)]);
        let suggested = simd.vectorise(
            #[inline(always)]
            || beliefs::suggest(network, best.len(), iterations, stream, monitor),
        );
        rounds -= match suggested {
            Ok(start) => {
                best = larger(best, walk(&start, iterations * POLISHING_ROUNDS));
                iterations * (cost + POLISHING_ROUNDS)
            }
            Err(Abandoned(iterations)) => iterations * cost,
        };
    }
    // Annealing gets the rest, unless that is only what the division left over.
    if best.is_empty() || best.len() < enough && rounds >= cost + POLISHING_ROUNDS {
        best = larger(best, walk(&[], rounds));
    }
    peel::improve(network, best, sweeps, enough, monitor)
}

fn larger(first: Vec<Task>, second: Vec<Task>) -> Vec<Task> {
    std::cmp::max_by_key(first, second, Vec::len)
}

fn width(network: &Network) -> usize {
    network.inputs().len().max(network.outputs().len())
}

/// Anneals with the state that suits `network`.
fn anneal(simd: Level, network: &Network, goal: Goal) -> Vec<Task> {
    if width(network) <= Word::WIDTH {
        walk::anneal(simd, Word::new(network), goal)
    } else if Planes::suits(network) {
        walk::anneal(simd, Planes::new(network), goal)
    } else if Lists::<u8>::fits(network) {
        walk::anneal(simd, Lists::<u8>::new(network), goal)
    } else {
        walk::anneal(simd, Lists::<u32>::new(network), goal)
    }
}

/// The rounds of annealing that take as long as an iteration of belief propagation.
fn rounds_per_iteration(network: &Network) -> u64 {
    let components = network.inputs().len() + network.outputs().len();
    (2 * network.task_count()).div_ceil(components) as u64 * 4 / 3 + 1
}

/// How many of the `affordable` iterations of belief propagation are worth running.
///
/// Annealing alone does as well on a network that is small, dense or little more than chains, and
/// in a short search. It also goes on gaining for longer, so it keeps most of a very large effort.
fn iterations(network: &Network, overlap: usize, affordable: u64) -> u64 {
    let suits = width(network) > 256 && (3..=128).contains(&overlap) && !Planes::suits(network);
    let iterations = affordable.min(network.task_count() as u64 / 8);
    let is_long = iterations >= 24 + 80 / overlap as u64;
    if suits && is_long { iterations } else { 0 }
}

/// A round moves only the few chosen tasks, so a dense network gets more of them. So do networks
/// whose optimum is within reach, most of all near 64 components: smaller ones need fewer.
fn rounds_per_sweep(width: usize, overlap: usize) -> u64 {
    let sixteenths = (width.min(64).pow(2) / 32).max(16).min(8192 / width);
    let for_optimum = (overlap.min(32) + 12) * sixteenths / 16;
    for_optimum.max(overlap.min(2560) / 10).max(1) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases reach each state of the walk, and belief propagation.
    #[test]
    fn every_instruction_set_finds_the_same_tasks() {
        for (n, p) in [(60, 4), (300, 40), (200, 3), (1000, 6)] {
            let mut stream = Stream::keyed(&[n as u64]);
            let row = |_| Vec::from_iter((0..p).map(|_| stream.below(n) as u32));
            let network = Network::from_rows(n, (0..n).map(row)).unwrap();
            let found = |simd| search_with(simd, &network, 0, 100, usize::MAX, &Monitor::default());
            for simd in Level::available() {
                assert_eq!(found(simd), found(Level::Portable), "{n} {p} {simd:?}");
            }
        }
    }
}
