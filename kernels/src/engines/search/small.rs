//! The two-mask search for small trees. It finds a largest set, but cannot pause, so it has one try.

use super::{Search, Shape};
use crate::engines::two_mask::SmallSearch;
use crate::scheduler::bounds::Bounds;
use crate::scheduler::engine::{Engine, Outlook};
use crate::scheduler::run::Run;
use crate::{EngineName, Members, UpperMethod};

/// A tree with fewer nodes for each task than this is searched faster one node at a time.
const NODES_PER_TASK_TO_FILL_BATCHES: u64 = 7;

/// Its try ends after this many times the nodes for which it is the faster.
const GUESS_ERROR: u64 = 9;

pub(crate) struct SmallTwoMask {
    is_tried: bool,
}

impl SmallTwoMask {
    pub fn new(bounds: &Bounds) -> Option<SmallTwoMask> {
        let fits = bounds.piece.network().is_some_and(SmallSearch::fits);
        fits.then_some(SmallTwoMask { is_tried: false })
    }
}

impl<'a> Engine<Bounds<'a>> for SmallTwoMask {
    fn name(&self) -> EngineName {
        EngineName::SmallTwoMask
    }

    fn outlook(&mut self, bounds: &Bounds) -> Option<Outlook> {
        let shape = Shape::of(bounds.piece.network().filter(|_| !self.is_tried)?);
        let expected = Search::TwoMask.guess(shape, bounds.wanted())?;
        (3 * expected <= NODES_PER_TASK_TO_FILL_BATCHES * shape.tasks as u64).then_some(Outlook {
            step: 1,
            expected,
            is_reliable: true,
            fewest: 0,
        })
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        self.is_tried = true;
        let (Some(network), Members::Tasks(witness)) =
            (bounds.piece.network(), &mut bounds.witness)
        else {
            return;
        };
        let most = GUESS_ERROR * NODES_PER_TASK_TO_FILL_BATCHES * network.task_count() as u64;
        let is_proved = run.budget.lend(nodes.min(most), 1, |budget| {
            let search = SmallSearch {
                network,
                witness,
                upper: bounds.upper,
                budget,
            };
            search.run(run.settings.simd)
        });
        if is_proved {
            bounds.prove_upper(bounds.witness.len(), UpperMethod::TwoMask);
        }
    }
}
