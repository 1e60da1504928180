//! Lower bounds, by local search on the network itself.
//!
//! `walk` anneals a set of independent tasks, which `word` holds for small networks, `planes`
//! for dense ones and `lists` for sparse ones. `peel` builds the lattice-like sets that suit
//! banded networks, and that annealing is slow to reach.

mod digits;
mod lists;
mod peel;
mod planes;
mod walk;
mod word;

use crate::{Monitor, Network, Task};
use lists::Lists;
use planes::Planes;
use walk::anneal;
use word::Word;

/// The default for [`Settings::effort`](crate::Settings::effort).
pub const DEFAULT_EFFORT: u32 = 1000;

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
pub(crate) fn restart(
    network: &Network,
    chain: u32,
    sweeps: u32,
    enough: usize,
    monitor: &Monitor,
) -> Vec<Task> {
    if network.task_count() == 0 {
        return Vec::new();
    }
    let width = network.inputs().len().max(network.outputs().len());
    let overlap = network.task_count().div_ceil(width);
    let goal = walk::Goal {
        rounds: u64::from(sweeps) * rounds_per_sweep(width, overlap),
        chain,
        enough,
        monitor,
    };
    let annealed = if width <= Word::WIDTH {
        anneal(Word::new(network), goal)
    } else if Planes::suits(network) {
        anneal(Planes::new(network), goal)
    } else if Lists::<u8>::fits(network) {
        anneal(Lists::<u8>::new(network), goal)
    } else {
        anneal(Lists::<u32>::new(network), goal)
    };
    peel::improve(network, annealed, sweeps, enough, monitor)
}

/// A round moves only the few chosen tasks, so a dense network gets more of them. So do networks
/// whose optimum is within reach, most of all near 64 components: smaller ones need fewer.
fn rounds_per_sweep(width: usize, overlap: usize) -> u64 {
    let sixteenths = (width.min(64).pow(2) / 32).max(16).min(8192 / width);
    let for_optimum = (overlap.min(32) + 12) * sixteenths / 16;
    for_optimum.max(overlap.min(2560) / 10).max(1) as u64
}
