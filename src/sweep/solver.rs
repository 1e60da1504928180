//! From a sample's key to its bounds.

use crate::ensemble::{self, Ensemble};
use crate::kernels::{self, Kernel, Monitor, SOLVER_VERSION, Settings};
use crate::results::{Cell, Sample};
use std::time::Instant;

/// Up to this N the search must find the ring's capacity by itself, which tests the search.
const LARGEST_RING_SEARCHED: u32 = 64;

/// All that decides a sample's bounds, besides its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solver {
    /// The seed of every network.
    pub seed: u64,
    /// How hard to try.
    pub settings: Settings,
}

impl Solver {
    /// Draws sample `index` of `cell` and solves it on the current rayon pool. A cancelled search
    /// gives `None`, since another run might not repeat its bounds.
    pub fn solve(&self, cell: Cell, index: u32, monitor: &Monitor) -> Option<Sample> {
        let start = Instant::now();
        let (n, p) = (cell.n as usize, cell.p as usize);
        let solution = if follows_from_theorem(cell) {
            ensemble::ring_solution(n, p).expect("a job checks its sizes")
        } else {
            let network = ensemble::sample(cell.ensemble, n, p, self.seed, index.into())
                .expect("a job checks its sizes");
            kernels::solve(&network, &self.settings, monitor)
        };
        (!solution.cancelled).then(|| Sample {
            index,
            lower: solution.lower() as u32,
            upper: solution.upper as u32,
            nodes: solution.nodes,
            seconds: start.elapsed().as_secs_f32(),
            budget: self.settings.budget,
            effort: self.settings.effort,
            solver_version: SOLVER_VERSION,
        })
    }

    /// A generous estimate of the memory that one sample of `cell` takes while it is solved.
    pub fn memory_bytes(&self, cell: Cell) -> u64 {
        let tasks = u64::from(cell.n) * u64::from(cell.p);
        // The graph, its reordered copy and the search's own sets, at a bit for each pair of tasks.
        let graphs = match self.settings.kernel {
            Kernel::Graph => 3 * tasks * tasks / 8,
            Kernel::Auto | Kernel::Network => 0,
        };
        ensemble::memory_bytes(cell.n as usize, cell.p as usize) + graphs
    }
}

pub(crate) fn follows_from_theorem(cell: Cell) -> bool {
    cell.ensemble == Ensemble::Ring && cell.n > LARGEST_RING_SEARCHED
}
