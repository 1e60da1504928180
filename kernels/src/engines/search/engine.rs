//! An exact search as an engine: it asks for one task more than the witness has.

use super::{Query, Search, Shape};
use crate::EngineName;
use crate::UpperMethod;
use crate::driver::Outcome;
use crate::engines::local;
use crate::scheduler::bounds::Bounds;
use crate::scheduler::engine::{Bracket, Engine, Kind, Outlook};
use crate::scheduler::proof::{Descent, Guess, Proof};
use crate::scheduler::run::{REALISTIC_NODES, Run};

/// Asking for one task fewer makes a tree at least this many times larger.
const GROWTH: u64 = 2;

/// A guess from a network's shape is fitted to random networks. On others it can be this many times
/// too high.
const GUESS_ERROR: u64 = 1 << 16;

pub(crate) struct ExactSearch<'a> {
    /// The size is 0 until there is a proof.
    query: Query<'a>,
    proof: Proof,
    /// The nodes that it must still spend on cliques or an order.
    preparation: u64,
    /// The size that was wanted before any engine's turn.
    first_size: usize,
}

impl<'a> ExactSearch<'a> {
    /// `None` if `search` does not take the piece.
    pub fn new(search: Search, bounds: &Bounds<'a>) -> Option<Self> {
        search.fits(&bounds.piece).then(|| ExactSearch {
            query: Query::new(search, bounds.piece.clone(), bounds.wanted()),
            proof: Proof::default(),
            preparation: search.preparation(&bounds.piece),
            first_size: bounds.wanted(),
        })
    }

    fn guess_from_shape(&self, search: Search, size: usize) -> Option<u64> {
        search.guess(Shape::of(self.query.piece.network()?), size)
    }

    /// Starts a new proof, if another size is wanted by now.
    fn aim(&mut self, bounds: &Bounds) {
        let (size, search) = (bounds.wanted(), self.query.search);
        if size == self.query.size {
            return;
        }
        let times = |steps: usize| GROWTH.saturating_pow(steps as u32);
        let last = self.proof.reliable_estimate();
        let (likely, error) = match last {
            Some(nodes) => (nodes / times(size - self.query.size), GUESS_ERROR),
            // Its root refutes one more than the upper bound.
            _ if search == Search::GraphRelaxation => {
                let steps = (bounds.upper + 1).saturating_sub(size);
                (
                    times(steps)
                        .saturating_mul(self.query.shortest_step())
                        .min(1 << 62),
                    GROWTH,
                )
            }
            _ => (
                self.guess_from_shape(search, size).unwrap_or(0),
                GUESS_ERROR,
            ),
        };
        let guess = Guess {
            likely,
            fewest: likely / error,
            sample: search.shortest_sample(),
            is_reliable: last.is_some(),
        };
        (self.query.size, self.proof) = (size, Proof::new(guess));
    }

    /// The root of a graph's relaxation also gives both bounds.
    fn prepare(&mut self, bounds: &mut Bounds, run: &mut Run) {
        run.budget.charge(std::mem::take(&mut self.preparation));
        let piece = &self.query.piece;
        if self.query.search == Search::GraphRelaxation
            && let Some(cliques) = piece.graph_cliques(run.monitor)
        {
            bounds.prove_upper(cliques.bound(), UpperMethod::CliqueCover);
            local::polish(cliques.rounded(piece.graph()), bounds, run);
            self.query.price = 1 + cliques.size() as u64 / 3;
        }
        self.query.size = 0;
    }

    /// Returns whether either bound moved.
    fn take(&self, outcome: Outcome<crate::Members>, bounds: &mut Bounds) -> bool {
        match outcome {
            Outcome::Found(found) => bounds.raise_lower(found),
            Outcome::Refuted => bounds.prove_upper(self.query.size - 1, self.query.search.method()),
            Outcome::Exhausted | Outcome::Cancelled => return false,
        }
        true
    }
}

impl<'a> Engine<Bounds<'a>> for ExactSearch<'a> {
    fn name(&self) -> EngineName {
        self.query.search.name()
    }

    fn outlook(&mut self, bounds: &Bounds) -> Option<Outlook> {
        if self.preparation > 0 && bounds.piece.network().is_none() {
            return Some(Outlook::untried(self.preparation));
        }
        self.aim(bounds);
        let mut outlook = self.proof.outlook(self.query.shortest_step(), 1);
        match (bounds.kind, self.query.search) {
            (Kind::Random, _) => outlook.is_reliable = true,
            // Its trees are so narrow that a sample can be a thousand times too low.
            (_, Search::Relaxation | Search::GraphRelaxation) => outlook.is_reliable = false,
            // A guess can be far too high here, so it must not put off the sample.
            (Kind::Irregular, _) if self.proof.wants_sample() => outlook.expected = outlook.fewest,
            _ => {}
        }
        Some(match self.preparation {
            0 => outlook,
            step => Outlook { step, ..outlook },
        })
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        if self.preparation > 0 {
            return self.prepare(bounds, run);
        }
        let outcome = self.proof.step(&self.query, nodes, run);
        self.take(outcome, bounds);
    }

    fn advice(&mut self, bounds: &Bounds) -> Option<u64> {
        if self.preparation > 0 && self.query.search == Search::GraphRelaxation {
            return Some(self.preparation);
        }
        self.aim(bounds);
        let outlook = self.proof.outlook(0, 1);
        // The general and deep searches have no guess. On a graph of the user's, a sample is worth advising.
        let is_own_graph = matches!(bounds.kind, Kind::Sparse | Kind::Dense);
        let has_guess = !matches!(self.query.search, Search::General(_) | Search::Deep);
        (has_guess || outlook.is_reliable || is_own_graph).then_some(outlook.expected)
    }

    /// On a network, only if its shape puts a search within reach, and no other is far likelier.
    fn can_narrow(&self, _: &Bounds) -> bool {
        let guess = |search| self.guess_from_shape(search, self.first_size);
        guess(self.query.search).is_none_or(|own| {
            let two_mask =
                guess(Search::TwoMask).filter(|_| Search::TwoMask.fits(&self.query.piece));
            own / GUESS_ERROR <= REALISTIC_NODES && two_mask.is_none_or(|other| own <= other)
        })
    }

    fn narrow(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> Option<u64> {
        let mut descent = Descent::new(nodes);
        if bounds.is_settled() || self.preparation > nodes || run.monitor.is_cancelled() {
            return None;
        } else if self.preparation > 0 {
            descent.spend(run, |run| self.prepare(bounds, run));
        }
        let aim = self.query.size;
        while !bounds.is_settled() {
            self.query.size = bounds.upper;
            let gap = (bounds.upper + 1 - bounds.wanted()) as u64;
            if !self.take(descent.decide(&self.query, gap, run), bounds) {
                break;
            }
        }
        self.query.size = aim;
        descent.wanted
    }
}
