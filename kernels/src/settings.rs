//! What a solve is asked to do, and what it returns.

use crate::UpperMethod;
use crate::simd::Level;

/// Rises whenever the bounds reached within a budget may change, so that sweeps retry inexact samples.
pub const SOLVER_VERSION: u32 = 3;

/// Which exact search solves a network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernel {
    /// Whichever is faster for the network.
    #[default]
    Auto,
    /// The two-mask search over inputs and outputs.
    Network,
    /// The general search over the interference graph.
    Graph,
}

/// How hard to try. The bounds depend on `budget`, `effort` and `kernel`, and on nothing else here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The most search nodes to spend on one network.
    pub budget: u64,
    /// Sweeps of local search over a network that is not proved sooner.
    pub effort: u32,
    /// Which exact search to use.
    pub kernel: Kernel,
    /// The highest instruction set to use, if the processor has it.
    pub simd: Level,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            budget: 1_000_000_000,
            effort: crate::local::DEFAULT_EFFORT,
            kernel: Kernel::Auto,
            simd: Level::Avx512,
        }
    }
}

/// Proved bounds on a capacity: `lower() ≤ capacity ≤ upper`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution<Member> {
    /// The largest independent set found, checked and sorted.
    pub witness: Vec<Member>,
    /// No independent set is larger than this.
    pub upper: usize,
    /// What proved `upper`. Of several pieces, that with the widest gap decides, or else the largest.
    pub upper_method: UpperMethod,
    /// The search nodes charged to the budget.
    pub nodes: u64,
    /// About how large a budget would close the bounds, or halve their gap. `None` if they meet,
    /// or if no realistic budget would help.
    pub budget_needed: Option<u64>,
    /// The solve was stopped early. Its bounds hold, but another run may not repeat them.
    pub cancelled: bool,
}

impl<Member> Solution<Member> {
    /// The size of the witness.
    pub fn lower(&self) -> usize {
        self.witness.len()
    }

    /// Whether the bounds meet.
    pub fn is_exact(&self) -> bool {
        self.lower() == self.upper
    }
}
