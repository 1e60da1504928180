//! A question to one exact search, and the tree that answers it.

use crate::driver::{self, Name, Outcome, Sample, Tree, Turn, remember};
use crate::engines::general::{self, Order};
use crate::engines::{deep, relaxation, short_side, two_mask};
use crate::scheduler::piece::Piece;
use crate::scheduler::proof::Question;
use crate::scheduler::run::{REALISTIC_NODES, Run};
use crate::simd::Level;
use crate::{EngineName, Graph, Members, Monitor, UpperMethod};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A way to decide whether a piece has an independent set of some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Search {
    TwoMask,
    Relaxation,
    ShortSide,
    General(Order),
    GraphRelaxation,
    Deep,
}

impl Search {
    pub const OF_NETWORKS: [Search; 3] = [Search::TwoMask, Search::Relaxation, Search::ShortSide];

    pub const OF_GRAPHS: [Search; 3] = [
        Search::GraphRelaxation,
        Search::General(Order::Degree),
        Search::General(Order::Cliques),
    ];

    /// Whether it takes a piece of this kind and size.
    pub fn fits(self, piece: &Piece) -> bool {
        let network = piece.network();
        match self {
            Search::TwoMask => network.is_some_and(two_mask::Question::fits),
            Search::Relaxation => network.is_some_and(relaxation::network::fits),
            Search::ShortSide => network.is_some_and(short_side::fits),
            Search::Deep => piece.deep().is_some_and(deep::fits),
            Search::GraphRelaxation => piece.len() <= relaxation::graph::MAX_VERTICES,
            Search::General(Order::Degree) => piece.len() <= Graph::MAX_VERTICES,
            Search::General(Order::Cliques) => piece.len() <= general::MAX_CAREFUL,
        }
    }

    pub fn name(self) -> EngineName {
        match self {
            Search::TwoMask => EngineName::TwoMask,
            Search::Relaxation => EngineName::Relaxation,
            Search::GraphRelaxation => EngineName::GraphRelaxation,
            Search::ShortSide => EngineName::ShortSide,
            Search::General(_) => EngineName::General,
            Search::Deep => EngineName::Deep,
        }
    }

    pub(super) fn method(self) -> UpperMethod {
        match self {
            Search::TwoMask => UpperMethod::TwoMask,
            Search::Relaxation | Search::GraphRelaxation => UpperMethod::Relaxation,
            Search::ShortSide => UpperMethod::ShortSide,
            Search::General(_) => UpperMethod::General,
            Search::Deep => UpperMethod::Deep,
        }
    }
}

/// One exact search of one piece for one size. It is all that another process needs to build the
/// same tree, with [`Query::with_tree`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Query<'a> {
    pub(super) search: Search,
    pub(super) size: usize,
    pub(super) piece: Arc<Piece<'a>>,
    /// The budget nodes for each node of the tree.
    pub(super) price: u64,
}

/// Something to do with a search tree of any type.
pub trait TreeWork {
    /// What it gives.
    type Output;

    /// Does it with `tree`, whose whole lies below `root`.
    fn run<T: Tree<Found: Into<Members>>>(self, tree: &T, root: T::Node) -> Self::Output;
}

impl<'a> Query<'a> {
    /// A query without a size yet, of a piece whose sets have about `size` members.
    pub(super) fn new(search: Search, piece: Arc<Piece<'a>>, size: usize) -> Query<'a> {
        Query {
            search,
            size: 0,
            price: search.price(&piece, size),
            piece,
        }
    }

    /// Builds the tree, which is the same at every `simd` level, and hands it to `work`. `None` if
    /// `monitor` cancels the preparation of the tree.
    pub fn with_tree<W: TreeWork>(
        &self,
        simd: Level,
        monitor: &Monitor,
        work: W,
    ) -> Option<W::Output> {
        let (piece, size) = (&*self.piece, self.size);
        let network = || piece.network().expect("the search fits the piece");
        Some(match self.search {
            Search::TwoMask => {
                let tree = two_mask::Question::new(network(), size, simd);
                work.run(&tree, tree.root())
            }
            Search::Relaxation => {
                let (network, cliques) = (network(), piece.network_cliques(network(), simd));
                let relaxation = relaxation::network::Relaxation { network, cliques };
                let tree = relaxation::Question {
                    relaxation,
                    need: size,
                    simd,
                };
                work.run(&tree, tree.root())
            }
            Search::ShortSide => {
                let tree = short_side::Question::new(network(), size);
                work.run(&tree, tree.root())
            }
            Search::Deep => {
                let network = piece.deep().expect("the search fits the piece");
                let tree = deep::Question {
                    network,
                    size,
                    simd,
                };
                work.run(&tree, tree.root())
            }
            Search::General(order) => {
                let ordered = piece.orders().get(piece.graph(), order, simd);
                let tree = general::Question { ordered, simd };
                work.run(&tree, tree.root(size))
            }
            Search::GraphRelaxation => {
                let (graph, cliques) = (piece.graph(), piece.graph_cliques(monitor)?);
                let relaxation = relaxation::graph::Relaxation { graph, cliques };
                let tree = relaxation::Question {
                    relaxation,
                    need: size,
                    simd,
                };
                work.run(&tree, tree.root())
            }
        })
    }

    /// Takes over all that was prepared for `other`, if that has the same piece.
    pub(crate) fn share_piece_with(&mut self, other: &Query<'a>) -> bool {
        let is_same = self.piece.fingerprint() == other.piece.fingerprint();
        if is_same {
            self.piece = other.piece.clone();
        }
        is_same
    }

    /// What stands for the query in a journal.
    fn fingerprint(&self) -> u128 {
        driver::fingerprint(&(self.search, self.size, self.piece.fingerprint()))
    }

    /// The budget nodes of a step that visits one node, or one batch of them.
    pub(super) fn shortest_step(&self) -> u64 {
        self.setup() + self.price() * self.search.batch()
    }

    fn sample_anew(&self, limit: u64, simd: Level, monitor: &Monitor) -> Sample {
        let cap = REALISTIC_NODES / self.price();
        let sample = |width, limit| {
            let work = Sampling {
                width,
                limits: [cap, limit],
                monitor,
            };
            self.with_tree(simd, monitor, work).unwrap_or_default()
        };
        match (self.search, self.piece.network()) {
            (Search::TwoMask, Some(network)) => {
                two_mask::Question::new(network, self.size, simd).sample([cap, limit], monitor)
            }
            // Each of its nodes is a group that fills a batch.
            (Search::Relaxation | Search::GraphRelaxation, _) => sample(4, limit),
            // A narrow sample can be far out, so a long search is worth a wider one.
            _ => match sample(8, limit) {
                narrow if narrow.is_finished && (16_000..cap).contains(&narrow.nodes) => {
                    let width = (narrow.nodes / 1000).min(128) as usize;
                    let wide = sample(width, limit.saturating_sub(narrow.work));
                    let work = narrow.work + wide.work;
                    Sample { work, ..wide }
                }
                narrow => narrow,
            },
        }
    }
}

impl Question for Query<'_> {
    type Found = Members;

    fn price(&self) -> u64 {
        self.price
    }

    fn setup(&self) -> u64 {
        self.search.setup(&self.piece)
    }

    fn sample(&self, limit: u64, run: &Run) -> Sample {
        let inputs = || ("sample", self.fingerprint(), limit);
        let sample = || self.sample_anew(limit, run.settings.simd, run.monitor);
        remember(run.monitor, inputs, sample)
    }

    fn advance(&self, search: &mut driver::Search, turn: Turn, run: &Run) -> Outcome<Members> {
        let work = Advancing {
            query: self,
            search,
            turn,
            monitor: run.monitor,
        };
        (self.with_tree(run.settings.simd, run.monitor, work)).unwrap_or(Outcome::Cancelled)
    }
}

struct Sampling<'a> {
    width: usize,
    limits: [u64; 2],
    monitor: &'a Monitor,
}

impl TreeWork for Sampling<'_> {
    type Output = Sample;

    fn run<T: Tree>(self, tree: &T, root: T::Node) -> Sample {
        driver::sample_tree(tree, root, self.width, self.limits, self.monitor)
    }
}

struct Advancing<'a, 'q> {
    query: &'a Query<'q>,
    search: &'a mut driver::Search,
    turn: Turn<'a>,
    monitor: &'a Monitor,
}

impl TreeWork for Advancing<'_, '_> {
    type Output = Outcome<Members>;

    fn run<T: Tree<Found: Into<Members>>>(self, tree: &T, root: T::Node) -> Outcome<Members> {
        let name = Name {
            key: &|| self.query.fingerprint(),
            query: Some(self.query),
        };
        let outcome = (self.search).advance(name, tree, root, self.turn, self.monitor);
        outcome.map(Into::into)
    }
}
