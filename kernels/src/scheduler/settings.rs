//! What a solve is asked to do, and what it returns.

use crate::engines::search::GENERAL_PRICE;
use crate::simd::Level;
use crate::{EngineName, Engines, UpperMethod};

/// Rises whenever the bounds reached within a budget may change, so that sweeps retry inexact samples.
pub const SOLVER_VERSION: u32 = 4;

/// Which exact searches may work on a network. The other engines serve all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kernel {
    /// Whichever is faster for the network.
    #[default]
    Auto,
    /// The two-mask, short-side and deep searches, over components.
    Network,
    /// The general and relaxation searches, over the interference graph.
    Graph,
}

/// How hard to try. The bounds depend on everything here but `simd`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The most search nodes to spend on one network.
    pub budget: u64,
    /// Sweeps of local search over a network that is not proved sooner.
    pub effort: u32,
    /// Which exact search to use.
    pub kernel: Kernel,
    /// Engines to turn off, so as to measure or test the others.
    pub without: Engines,
    /// The highest instruction set to use, if the processor has it.
    pub simd: Level,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            budget: 1_000_000_000,
            effort: crate::local::DEFAULT_EFFORT,
            kernel: Kernel::Auto,
            without: Engines::default(),
            simd: Level::Avx512,
        }
    }
}

impl Settings {
    pub(crate) fn allows(&self, engine: EngineName) -> bool {
        use EngineName as Name;
        let is_left_out = match engine {
            Name::TwoMask | Name::SmallTwoMask | Name::ShortSide | Name::Deep => {
                self.kernel == Kernel::Graph
            }
            Name::General | Name::GraphRelaxation | Name::Partition => {
                self.kernel == Kernel::Network
            }
            Name::Relaxation => self.kernel != Kernel::Auto,
            Name::Local | Name::Upper | Name::Reduction | Name::Elimination => false,
            Name::Graded | Name::Layers | Name::Colouring => false,
        };
        !is_left_out && !self.without.contains(engine)
    }

    /// The budget nodes in each node of `budget`.
    pub(crate) fn unit(&self) -> u64 {
        match self.kernel {
            Kernel::Graph => GENERAL_PRICE,
            Kernel::Auto | Kernel::Network => 1,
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

    /// The same bounds, with each member of the witness converted.
    pub fn map<Other>(self, convert: impl FnMut(Member) -> Other) -> Solution<Other> {
        Solution {
            witness: self.witness.into_iter().map(convert).collect(),
            upper: self.upper,
            upper_method: self.upper_method,
            nodes: self.nodes,
            budget_needed: self.budget_needed,
            cancelled: self.cancelled,
        }
    }

    /// Whether the bounds meet.
    pub fn is_exact(&self) -> bool {
        self.lower() == self.upper
    }
}
