//! Elimination: the rules of `reduction`, with those that add vertices, until nothing is left.

use super::reduction::{Shrinker, WORK_PER_NODE};
use crate::driver::remember;
use crate::scheduler::bounds::Bounds;
use crate::scheduler::engine::{Engine, Kind, Outlook};
use crate::scheduler::run::Run;
use crate::{EngineName, UpperMethod};
use serde::{Deserialize, Serialize};

/// A thin graph is eliminated in about this many budget nodes for each vertex.
const NODES_PER_VERTEX: u64 = 16;

/// A narrow graph swells before it collapses. So unless a graph is known to be like a random one, a
/// step is credited with removing at least this many vertices.
const LEAST_CREDIT: usize = 512;

/// How far an elimination has come. It depends on the limit on work, and not on the pauses.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub work: u64,
    /// The fewest vertices that the graph has had.
    pub fewest: usize,
    pub has_given_up: bool,
    /// A largest set, once nothing is left.
    pub largest: Option<Vec<usize>>,
}

#[derive(Default)]
pub(crate) struct Elimination {
    shrinker: Option<Box<Shrinker>>,
    progress: Option<Progress>,
    /// The nodes that the rest would take at the pace of the last step.
    expected: u64,
    /// Whether the last step left the graph no smaller than it had been.
    is_stuck: bool,
}

impl Elimination {
    /// The vertices that are left, if there is a graph to eliminate.
    fn size(&self, bounds: &Bounds) -> Option<usize> {
        match (&self.progress, &bounds.unsearchable) {
            (Some(progress), _) => (!progress.has_given_up).then_some(progress.fewest),
            (None, Some(shrinker)) => Some(shrinker.len()),
            (None, None) => bounds.piece.network().is_none().then(|| bounds.piece.len()),
        }
    }
}

impl<'a> Engine<Bounds<'a>> for Elimination {
    fn name(&self) -> EngineName {
        EngineName::Elimination
    }

    fn outlook(&mut self, bounds: &Bounds) -> Option<Outlook> {
        let step = NODES_PER_VERTEX * self.size(bounds)? as u64;
        let expected = self.expected.max(step);
        Some(Outlook {
            step,
            expected,
            is_reliable: false,
            fewest: expected,
        })
    }

    fn advice(&mut self, bounds: &Bounds) -> Option<u64> {
        (self.outlook(bounds).filter(|_| !self.is_stuck)).map(|outlook| outlook.expected)
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        let size = self.size(bounds).unwrap_or(0);
        let done = self.progress.as_ref().map_or(0, |progress| progress.work);
        // Its pace is measured anew whenever its work has doubled.
        let nodes = nodes.min((done / WORK_PER_NODE).max(NODES_PER_VERTEX * size as u64));
        let limit = done + nodes.min(run.budget.left()) * WORK_PER_NODE;
        self.shrinker = self.shrinker.take().or(bounds.unsearchable.take());
        let inputs = || ("elimination", bounds.piece.fingerprint(), limit);
        let mut progress: Progress = remember(run.monitor, inputs, || {
            if self.shrinker.is_none() {
                self.shrinker = Shrinker::of_graph(bounds.piece.graph(), run.monitor).map(Box::new);
            }
            let too_large = || Progress {
                has_given_up: true,
                ..Progress::default()
            };
            (self.shrinker.as_mut()).map_or_else(too_large, |shrinker| shrinker.eliminate(limit))
        });
        let spent = progress.work.saturating_sub(done).div_ceil(WORK_PER_NODE);
        run.budget.charge(spent);
        let credit = match bounds.kind {
            Kind::Narrow | Kind::Sparse | Kind::Irregular => LEAST_CREDIT,
            Kind::Random | Kind::Deep | Kind::Colouring | Kind::Remainder | Kind::Dense => 1,
        };
        self.is_stuck = progress.fewest >= size;
        let removed = size.saturating_sub(progress.fewest).max(credit);
        self.expected = spent.saturating_mul((progress.fewest / removed) as u64);
        if let Some(largest) = progress.largest.take() {
            bounds.settle(largest, UpperMethod::Elimination);
        } else if progress.has_given_up {
            self.shrinker = None;
        }
        self.progress = Some(progress);
    }
}
