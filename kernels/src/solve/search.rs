//! The exact searches, behind one interface: does it fit, what will it cost, decide a size.

use super::piece::{Members, Piece};
use super::small::SmallTwoMask;
use crate::driver::{self, Budget, Name, Outcome, Tree};
use crate::fractional;
use crate::general::{self, Order};
use crate::simd::Level;
use crate::two_mask::{self, SmallSearch};
use crate::{Graph, Monitor, UpperMethod, lopsided};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A way to decide whether a piece has an independent set of some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Search {
    TwoMask,
    SmallTwoMask,
    Relaxation,
    ShortSide,
    General(Order),
    GraphRelaxation,
}

impl Search {
    /// The searches that can pause, and whose trees can therefore be sampled.
    pub const SAMPLED: [Search; 6] = [
        Search::Relaxation,
        Search::TwoMask,
        Search::ShortSide,
        Search::GraphRelaxation,
        Search::General(Order::Cliques),
        Search::General(Order::Degree),
    ];

    /// Whether it takes a piece of this kind and size.
    pub fn fits(self, piece: &Piece) -> bool {
        let network = piece.network();
        match self {
            Search::TwoMask => network.is_some_and(two_mask::Question::fits),
            Search::SmallTwoMask => network.is_some_and(SmallSearch::fits),
            Search::Relaxation => network.is_some_and(fractional::network::fits),
            Search::ShortSide => network.is_some_and(lopsided::fits),
            Search::GraphRelaxation => piece.len() <= fractional::graph::MAX_VERTICES,
            Search::General(Order::Degree) => piece.len() <= Graph::MAX_VERTICES,
            Search::General(Order::Cliques) => piece.len() <= general::MAX_CAREFUL,
        }
    }

    /// Whether it works on a graph, and so on what is left of a network that has been shrunk.
    pub fn takes_graphs(self) -> bool {
        matches!(self, Search::GraphRelaxation | Search::General(_))
    }

    /// Whether a set that it finds is a largest one.
    pub fn finds_largest(self) -> bool {
        self == Search::SmallTwoMask
    }

    pub fn method(self) -> UpperMethod {
        match self {
            Search::TwoMask | Search::SmallTwoMask => UpperMethod::TwoMask,
            Search::Relaxation | Search::GraphRelaxation => UpperMethod::Relaxation,
            Search::ShortSide => UpperMethod::ShortSide,
            Search::General(_) => UpperMethod::General,
        }
    }
}

/// One exact search of one piece for one size. It is all that another process needs to build the
/// same tree, with [`Query::with_tree`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Query<'a> {
    pub(super) search: Search,
    pub(super) size: usize,
    /// A proved bound, at which a search for a largest set may stop.
    pub(super) upper: usize,
    /// The most nodes of its own that the search may take, which bounds any step that cannot pause.
    pub(super) limit: u64,
    pub(super) piece: Cow<'a, Piece<'a>>,
}

/// Something to do with a search tree of any type.
pub trait TreeWork {
    /// What it gives.
    type Output;

    /// Does it with `tree`, whose whole lies below `root`.
    fn run<T: Tree<Found: Into<Members>>>(self, tree: &T, root: T::Node) -> Self::Output;
}

impl Query<'_> {
    /// Builds the tree, which is the same at every `simd` level, and hands it to `work`.
    pub fn with_tree<W: TreeWork>(&self, simd: Level, monitor: &Monitor, work: W) -> W::Output {
        let (piece, size) = (&*self.piece, self.size);
        let network = || piece.network().expect("the search fits the piece");
        match self.search {
            Search::TwoMask => {
                let tree = two_mask::Question::new(network(), size, simd);
                work.run(&tree, tree.root())
            }
            Search::SmallTwoMask => {
                let tree = SmallTwoMask {
                    network: network(),
                    sizes: size..=self.upper,
                    simd,
                };
                work.run(&tree, ())
            }
            Search::Relaxation => {
                let network = network();
                let prepare = || fractional::network::Cliques::new(network, piece.graph(), simd);
                let cliques = piece.network_cliques.get_or_init(prepare);
                let relaxation = fractional::network::Relaxation { network, cliques };
                let tree = fractional::Question {
                    relaxation,
                    need: size,
                    simd,
                };
                work.run(&tree, tree.root())
            }
            Search::ShortSide => {
                let tree = lopsided::Question::new(network(), size);
                work.run(&tree, tree.root())
            }
            Search::General(order) => {
                let ordered = piece.orders.get(piece.graph(), order, simd);
                let tree = general::Question { ordered, simd };
                work.run(&tree, tree.root(size))
            }
            Search::GraphRelaxation => {
                let (graph, cliques) = (piece.graph(), piece.cliques(monitor));
                let relaxation = fractional::graph::Relaxation { graph, cliques };
                let tree = fractional::Question {
                    relaxation,
                    need: size,
                    simd,
                };
                work.run(&tree, tree.root())
            }
        }
    }

    /// What stands for the query in a journal.
    pub(super) fn fingerprint(&self) -> u128 {
        let piece = self.piece.fingerprint();
        driver::fingerprint(&(self.search, self.size, self.upper, self.limit, piece))
    }

    /// Estimates the tree's own nodes from a sample of it, and stops soon after passing the limit.
    pub(super) fn estimate(&self, simd: Level, monitor: &Monitor) -> u64 {
        let cap = self.limit;
        let sample = |width| {
            let work = Sample {
                width,
                cap,
                monitor,
            };
            self.with_tree(simd, monitor, work)
        };
        match (self.search, self.piece.network()) {
            (Search::TwoMask, Some(network)) => {
                two_mask::Question::new(network, self.size, simd).estimate_nodes(cap, monitor)
            }
            // Each of its nodes is a group that fills a batch.
            (Search::Relaxation | Search::GraphRelaxation, _) => sample(4),
            // A narrow sample can be far out, so a long search is worth a wider one.
            _ => match sample(8) {
                nodes if (16_000..cap).contains(&nodes) => sample((nodes / 1000).min(128) as usize),
                nodes => nodes,
            },
        }
    }

    /// Runs the search, which is expected to take `expected` of its own nodes. Without an estimate,
    /// that is 0, and progress is reported against the limit.
    pub(super) fn decide(
        &self,
        expected: u64,
        budget: &mut Budget,
        simd: Level,
        monitor: &Monitor,
    ) -> Outcome<Members> {
        let work = Decide {
            query: self,
            expected: if expected > 0 { expected } else { self.limit },
            budget,
            monitor,
        };
        self.with_tree(simd, monitor, work)
    }
}

struct Sample<'a> {
    width: usize,
    cap: u64,
    monitor: &'a Monitor,
}

impl TreeWork for Sample<'_> {
    type Output = u64;

    fn run<T: Tree>(self, tree: &T, root: T::Node) -> u64 {
        driver::estimate_nodes(tree, root, self.width, self.cap, self.monitor)
    }
}

/// The one place from which every exact search enters the driver.
struct Decide<'a, 'q> {
    query: &'a Query<'q>,
    expected: u64,
    budget: &'a mut Budget,
    monitor: &'a Monitor,
}

impl TreeWork for Decide<'_, '_> {
    type Output = Outcome<Members>;

    fn run<T: Tree<Found: Into<Members>>>(self, tree: &T, root: T::Node) -> Outcome<Members> {
        let name = Name {
            key: &|| self.query.fingerprint(),
            query: Some(self.query),
        };
        match driver::search_as(
            Some(name),
            tree,
            root,
            self.expected,
            self.budget,
            self.monitor,
        ) {
            Outcome::Found(found) => Outcome::Found(found.into()),
            Outcome::Refuted => Outcome::Refuted,
            Outcome::Exhausted => Outcome::Exhausted,
            Outcome::Cancelled => Outcome::Cancelled,
        }
    }
}
