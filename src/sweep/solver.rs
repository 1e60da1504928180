//! From a sample's key to its measures.

use super::Span;
use crate::ensemble::{self, Ensemble};
use crate::kernels::{self, DeepNetwork, Graph, Kernel, Monitor, Pathways, Settings, Shape};
use crate::profile::{effective_capacity, effective_capacity_of_graph};
use crate::results::{Attempt, Cell, Effective, Sample};
use std::time::Instant;

/// Up to this N the search must find the ring's capacity by itself, which tests the search.
const LARGEST_RING_SEARCHED: u32 = 64;

const DRAWING_SECONDS_PER_TASK: f64 = 5e-8;
const EFFECTIVE_SECONDS_PER_TASK: f64 = 2e-6;

/// A deep network takes about this many times as long as its layers would alone.
const DEEP_TIMES: f64 = 50.0;

const CHECKED: &str = "a job checks its sizes";

/// All that decides a sample's measures, besides its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solver {
    /// The seed of every network.
    pub seed: u64,
    /// How hard to try.
    pub settings: Settings,
}

impl Solver {
    pub(crate) fn network(&self, cell: Cell, index: u32) -> DeepNetwork {
        let (n, p) = (cell.n as usize, cell.p as usize);
        ensemble::sample_deep(cell.ensemble, n, p, self.seed, index.into()).expect(CHECKED)
    }

    /// Draws sample `index` of `cell` and solves it on the current rayon pool. A cancelled search
    /// gives `None`, since another run might not repeat its bounds.
    pub(crate) fn solve(&self, cell: Cell, index: u32, monitor: &Monitor) -> Option<Sample> {
        let start = Instant::now();
        let solution = if Solver::follows_from_theorem(cell) {
            ensemble::ring_solution(cell.n as usize, cell.p as usize)
                .expect(CHECKED)
                .map(drop)
        } else {
            let network = self.network(cell, index);
            match network.layers() {
                [only] => kernels::solve(only, &self.settings, monitor).map(drop),
                _ => kernels::solve_deep(&network, &self.settings, monitor).map(drop),
            }
        };
        let attempt = Attempt::with(&self.settings);
        (!solution.cancelled).then(|| Sample {
            index,
            lower: solution.lower() as u32,
            upper: solution.upper as u32,
            upper_method: solution.upper_method,
            nodes: solution.nodes,
            seconds: start.elapsed().as_secs_f32(),
            budget: attempt.budget,
            effort: attempt.effort,
            solver_version: attempt.solver_version,
        })
    }

    /// The same sample's effective capacity, unless cancelled.
    pub(crate) fn effective(&self, cell: Cell, index: u32, monitor: &Monitor) -> Option<Effective> {
        let (network, simd) = (self.network(cell, index), self.settings.simd);
        let best = match network.layers() {
            [only] => effective_capacity(only, simd, monitor)?,
            layers => {
                let graph = Pathways::through(layers, network.paths()).graph();
                effective_capacity_of_graph(&graph.expect(CHECKED), simd, monitor)?
            }
        };
        Some(Effective {
            index,
            size: best.size as u32,
            value: best.value,
            sem: best.sem,
        })
    }

    /// Roughly the seconds that one sample of `span` takes on one core, from its shape alone.
    pub(crate) fn guess_seconds(&self, span: &Span) -> f64 {
        let (n, cell) = (span.cell.n as usize, span.cell);
        let shape = Shape {
            inputs: n,
            outputs: n,
            tasks: n * cell.p as usize,
        };
        let mut seconds = 1e-6 + DRAWING_SECONDS_PER_TASK * shape.tasks as f64;
        if span.capacity && !Solver::follows_from_theorem(cell) && cell.ensemble != Ensemble::Hub {
            seconds += kernels::guess_seconds(shape, &self.settings);
        }
        if cell.ensemble.layers() > 1 {
            seconds *= DEEP_TIMES * cell.ensemble.layers() as f64;
        }
        if span.effective {
            seconds += EFFECTIVE_SECONDS_PER_TASK * cell.tasks();
        }
        seconds
    }

    /// The same for all the samples of `spans`.
    pub(crate) fn guess_total(&self, spans: &[Span]) -> f64 {
        let total = |span| self.guess_seconds(span) * f64::from(span.count);
        spans.iter().map(total).sum()
    }

    /// A generous estimate of the memory that one sample of `cell` takes while it is solved.
    pub(crate) fn memory_bytes(&self, cell: Cell) -> u64 {
        // No graph is built of more tasks than this.
        let tasks = Some(cell.tasks() as u64).filter(|&tasks| tasks <= Graph::MAX_VERTICES as u64);
        let (tasks, layers) = (tasks.unwrap_or(0), cell.ensemble.layers() as u64);
        // The graph, its reordered copy and the search's own sets, at a bit for each pair of tasks.
        let graphs = match self.settings.kernel {
            Kernel::Graph => 3 * tasks * tasks / 8,
            Kernel::Auto | Kernel::Network if layers > 1 => tasks * tasks / 8,
            Kernel::Auto | Kernel::Network => 0,
        };
        // The bound by layers has a copy of each.
        (2 * layers - 1) * ensemble::memory_bytes(cell.n as usize, cell.p as usize) + graphs
    }

    pub(crate) fn follows_from_theorem(cell: Cell) -> bool {
        cell.ensemble == Ensemble::Ring && cell.n > LARGEST_RING_SEARCHED
    }
}
