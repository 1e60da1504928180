//! What the scheduler asks of an engine, and the share of the time that each gets.

use super::run::Run;
use crate::EngineName;

/// A method that narrows the bounds `B` of one piece, a step at a time.
pub(crate) trait Engine<B> {
    fn name(&self) -> EngineName;

    /// What it expects of its next steps, or `None` if it has none to take.
    fn outlook(&mut self, _bounds: &B) -> Option<Outlook> {
        None
    }

    /// Goes on for about `nodes`, and charges them to the budget. The budget may end the step
    /// early, but must not change it in any other way.
    fn step(&mut self, _bounds: &mut B, _nodes: u64, _run: &mut Run) {}

    /// Does the work that the budget does not pay for, as far as `nodes` of time cover it. Returns
    /// whether it did any. Given all the time, it must reach a result that rests on no step.
    fn spend_effort(&mut self, _bounds: &mut B, _nodes: u64, _run: &mut Run) -> bool {
        false
    }

    /// About how many more nodes would let it settle the piece, if it can tell.
    fn advice(&mut self, bounds: &B) -> Option<u64> {
        let outlook = self.outlook(bounds).filter(|outlook| outlook.is_reliable);
        outlook.map(|outlook| outlook.expected)
    }

    /// Whether it can [`narrow`](Engine::narrow). This must not rest on any step either.
    fn can_narrow(&self, _bounds: &B) -> bool {
        false
    }

    /// Lowers the upper bound of a piece that stays inexact, within `nodes`. Returns the nodes that
    /// would lower it further, if it can tell.
    fn narrow(&mut self, _bounds: &mut B, _nodes: u64, _run: &mut Run) -> Option<u64> {
        None
    }
}

/// The bounds of one piece, as the scheduler sees them.
pub(crate) trait Bracket {
    fn is_settled(&self) -> bool;

    fn kind(&self) -> Kind;
}

/// What an engine expects, in budget nodes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    /// Its shortest step.
    pub step: u64,
    /// What it will probably take to settle the piece. The engine that expects least is the favourite.
    pub expected: u64,
    /// If not, it has to earn its turns: the more it has spent, the more it is expected to need.
    pub is_reliable: bool,
    /// What it will take at the very least. A solve stops when its favourites cannot afford this.
    pub fewest: u64,
}

impl Outlook {
    /// For an engine that only helps the others, with steps of at least `step`.
    pub fn helping(step: u64) -> Outlook {
        Outlook {
            step,
            expected: u64::MAX,
            is_reliable: true,
            fewest: 0,
        }
    }

    /// For an engine that learns nothing of its chances until it has taken a `step`.
    pub fn untried(step: u64) -> Outlook {
        Outlook {
            step,
            expected: step,
            is_reliable: false,
            fewest: step,
        }
    }
}

/// The columns of the table of shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A network in which nothing tells one part from another, so that guesses from its shape hold.
    Random,
    /// A network with clusters, dominated tasks or weights.
    Irregular,
    /// What reduction left of a network's interference graph.
    Remainder,
    /// The same of a network with clusters, whose graph is likely to be narrow.
    Narrow,
    /// Any other graph, if a greedy cover by cliques is less than twice a greedy independent set.
    Sparse,
    /// A graph whose greedy bounds are further apart, which only the general search does well on.
    Dense,
    /// A deep network.
    Deep,
    /// The tasks that are to be put into rounds.
    Colouring,
}

/// An engine that is not the favourite gets one part in this many of the time.
pub(super) fn parts(engine: EngineName, kind: Kind) -> u64 {
    // In the order of `Kind`. A 1 stands where the engine does not apply.
    let shares = match engine {
        EngineName::Local => [12, 24, 12, 24, 24, 24, 8, 2],
        EngineName::Upper => [64, 16, 1, 1, 1, 1, 1, 1],
        EngineName::Reduction => [128, 16, 1, 1, 1, 1, 32, 1],
        EngineName::Elimination => [128, 16, 64, 8, 32, 256, 1, 1],
        EngineName::Partition => [1, 1, 256, 128, 32, 512, 1, 1],
        EngineName::TwoMask | EngineName::SmallTwoMask => [128, 16, 1, 1, 1, 1, 1, 1],
        EngineName::Relaxation => [128, 128, 1, 1, 1, 1, 1, 1],
        EngineName::GraphRelaxation => [1, 1, 8, 8, 8, 256, 1, 1],
        EngineName::ShortSide => [128, 32, 1, 1, 1, 1, 1, 1],
        EngineName::General => [1, 1, 128, 128, 16, 8, 1, 1],
        EngineName::Graded => [1, 16, 1, 1, 1, 1, 1, 1],
        EngineName::Layers => [1, 1, 1, 1, 1, 1, 2, 1],
        EngineName::Deep | EngineName::Colouring => [1, 1, 1, 1, 1, 1, 8, 8],
    };
    shares[kind as usize]
}
