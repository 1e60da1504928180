//! Reduction as an engine: it shrinks a network's interference graph, and has the engines for
//! graphs bound the pieces that are left.

use super::{Lift, Shrinker, Shrunk, WORK_PER_NODE, probe};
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

/// The budget nodes that it takes to build and shrink the graph of so many paths.
fn listing_nodes(paths: usize) -> u64 {
    paths as u64 * (64 + paths as u64 / 32)
}

pub(crate) struct Reduction {
    stage: Stage,
    /// No search of the network itself is allowed, and its whole graph can be searched instead.
    is_only_way: bool,
}

enum Stage {
    Unprobed,
    /// The probes found nothing to shrink, so shrinking waits for its share of the budget.
    Unpromising,
    /// A deep network, whose graph waits in the same way.
    Unlisted,
    Shrunk(Lift, Parts),
    TooLarge,
}

impl Reduction {
    pub fn new(piece: &Piece, run: &Run) -> Reduction {
        let is_off = |search: Search| !run.settings.allows(search.name());
        let is_only_way = match piece.deep() {
            Some(_) => is_off(Search::Deep),
            None => Search::OF_NETWORKS.into_iter().all(is_off),
        };
        let is_only_way = is_only_way && piece.len() <= Graph::MAX_VERTICES;
        // Nothing probes a deep network, and its paths have to be listed.
        let stage = match piece.deep() {
            None => Stage::Unprobed,
            Some(_) if is_only_way || piece.len() <= MAX_REMAINDER => Stage::Unlisted,
            Some(_) => Stage::TooLarge,
        };
        Reduction { stage, is_only_way }
    }

    /// Lists a deep network's paths, and shrinks their graph.
    fn list(&mut self, bounds: &mut Bounds, run: &Run) {
        self.stage = Stage::TooLarge;
        let graph = bounds.piece.graph();
        let shrunk = Shrinker::shrink_graph(graph, run.monitor);
        self.split(
            shrunk.unwrap_or_else(|| Shrunk::whole(graph)),
            Kind::Remainder,
            bounds,
            run,
        );
    }

    fn split(&mut self, shrunk: Shrunk, kind: Kind, bounds: &mut Bounds, run: &Run) {
        let groups = sorted_pieces(&shrunk.graph);
        if let Some(parts) = Parts::new(&shrunk.graph, groups, Role::Remainder(kind), run) {
            self.stage = Stage::Shrunk(shrunk.lift, parts);
            self.report(bounds);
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
        self.split(shrinker.finish(), kind, bounds, run);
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
        if matches!(self.stage, Stage::Unlisted) {
            return Some(Outlook::untried(listing_nodes(tasks)));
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
        if matches!(self.stage, Stage::Unlisted) {
            run.budget.charge(listing_nodes(bounds.piece.len()));
            return self.list(bounds, run);
        }
        let building = BUILDING_NODES * bounds.piece.len() as u64;
        let work = self.shrink(Kind::Remainder, bounds, run);
        run.budget.charge(building + work / WORK_PER_NODE);
    }

    /// The rules are limited to linear time, so a network that they suit is shrunk for free.
    fn spend_effort(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> bool {
        let is_due = || nodes >= PROBING_NODES * bounds.piece.len() as u64;
        if !matches!(self.stage, Stage::Unprobed) || !is_due() {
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
        let parts = self.parts(bounds).filter(|_| bounds.kind != Kind::Random);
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
