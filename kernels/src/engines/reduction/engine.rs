//! Reduction as an engine: it shrinks a network's interference graph, and has the engines for
//! graphs bound the pieces that are left.

use super::{Lift, Shrinker, WORK_PER_NODE, probe};
use crate::engines::search::Search;
use crate::model::subgraph::sorted_pieces;
use crate::scheduler::bounds::Bounds;
use crate::scheduler::engine::{Engine, Kind, Outlook};
use crate::scheduler::parts::Parts;
use crate::scheduler::piece::Piece;
use crate::scheduler::run::Run;
use crate::scheduler::solve::Role;
use crate::{EngineName, Graph};

/// A larger remainder is beyond every search, so only elimination gets it.
const MAX_REMAINDER: usize = 1 << 14;

/// Probing a network, and building its graph, take about this many budget nodes for each task.
const PROBING_NODES: u64 = 2;
const BUILDING_NODES: u64 = 8;

pub(crate) struct Reduction {
    stage: Stage,
    /// No search of the network itself is allowed, and its whole graph can be searched instead.
    is_only_way: bool,
}

enum Stage {
    Unprobed,
    /// The probes found nothing to shrink, so shrinking waits for its share of the budget.
    Unpromising,
    Shrunk(Lift, Parts),
    TooLarge,
}

impl Reduction {
    pub fn new(piece: &Piece, run: &Run) -> Reduction {
        let is_off = |search: Search| !run.settings.allows(search.name());
        Reduction {
            stage: Stage::Unprobed,
            is_only_way: Search::OF_NETWORKS.into_iter().all(is_off)
                && piece.len() <= Graph::MAX_VERTICES,
        }
    }

    /// Leaves a graph of this `kind`, and returns the work that it took.
    fn shrink(&mut self, kind: Kind, bounds: &mut Bounds, run: &Run) -> u64 {
        self.stage = Stage::TooLarge;
        let network = bounds.piece.network().expect("the piece is a network");
        let Some(mut shrinker) = Shrinker::of_network(network, run.monitor) else {
            return 0;
        };
        let work = shrinker.shrink();
        if shrinker.len() > MAX_REMAINDER && !self.is_only_way {
            bounds.unsearchable = Some(Box::new(shrinker));
            return work;
        }
        let shrunk = shrinker.finish();
        let groups = sorted_pieces(&shrunk.graph);
        if let Some(parts) = Parts::new(&shrunk.graph, groups, Role::Remainder(kind), run) {
            self.stage = Stage::Shrunk(shrunk.lift, parts);
            self.report(bounds);
        }
        work
    }

    /// The pieces that are left, and the total that they must exceed to improve the witness.
    fn parts(&mut self, bounds: &Bounds) -> Option<(&mut Parts, usize)> {
        match &mut self.stage {
            Stage::Shrunk(lift, parts) => Some((parts, bounds.witness.len() - lift.gain())),
            _ => None,
        }
    }

    fn report(&self, bounds: &mut Bounds) {
        if let Stage::Shrunk(lift, parts) = &self.stage {
            let total = parts.total();
            bounds.prove_upper(lift.gain() + total.upper, total.method);
            if lift.gain() + total.witness.len() > bounds.witness.len() {
                bounds.raise_lower(lift.apply(total.witness));
            }
        }
    }
}

impl<'a> Engine<Bounds<'a>> for Reduction {
    fn name(&self) -> EngineName {
        EngineName::Reduction
    }

    fn outlook(&mut self, bounds: &Bounds) -> Option<Outlook> {
        let tasks = bounds.piece.len();
        if matches!(self.stage, Stage::Unpromising) && tasks <= MAX_REMAINDER {
            return Some(Outlook::helping(BUILDING_NODES * tasks as u64));
        }
        let (parts, floor) = self.parts(bounds)?;
        let outlook = parts.outlook(floor)?;
        // On a random network, guesses from the shape beat a sample of a relaxation's narrow tree.
        Some(match bounds.kind {
            Kind::Random => Outlook::helping(outlook.step),
            _ => outlook,
        })
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        if let Some((parts, floor)) = self.parts(bounds) {
            parts.step(floor, nodes, run);
            return self.report(bounds);
        }
        let building = BUILDING_NODES * bounds.piece.len() as u64;
        let work = self.shrink(Kind::Remainder, bounds, run);
        run.budget.charge(building + work / WORK_PER_NODE);
    }

    /// The rules are limited to linear time, so a network that they suit is shrunk for free.
    fn spend_effort(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> bool {
        let is_due = nodes >= PROBING_NODES * bounds.piece.len() as u64;
        if !is_due || !matches!(self.stage, Stage::Unprobed) {
            return false;
        }
        self.stage = Stage::Unpromising;
        let network = bounds.piece.network().expect("the piece is a network");
        let kind = match probe::is_clustered(network) {
            true => Kind::Narrow,
            false if self.is_only_way || probe::is_reducible(network) => Kind::Remainder,
            false => return true,
        };
        bounds.kind = Kind::Irregular;
        self.shrink(kind, bounds, run);
        true
    }

    fn advice(&mut self, bounds: &Bounds) -> Option<u64> {
        let parts = self
            .parts(bounds)
            .filter(|_| bounds.kind == Kind::Irregular);
        parts?.0.advice()
    }

    fn can_narrow(&self, bounds: &Bounds) -> bool {
        bounds.kind == Kind::Irregular && matches!(self.stage, Stage::Shrunk(..))
    }

    fn narrow(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> Option<u64> {
        let (parts, floor) = self.parts(bounds)?;
        let wanted = parts.narrow(floor, nodes, run);
        self.report(bounds);
        wanted
    }
}
