//! What is left of a network's interference graph, or of any graph, once it has been shrunk.

use super::bounds::{Bounds, Total};
use super::piece::{Members, Piece, Subject};
use super::{Run, schedule};
use crate::Graph;
use crate::bits::Bits;
use crate::shrink::{Lift, Shrunk};
use crate::subgraph::{self, Subgraph};

/// The one piece of a shrunk graph that is still to be solved.
pub(super) struct Remainder {
    pub piece: Piece<'static>,
    /// The number of each of its vertices in the shrunk graph.
    labels: Vec<usize>,
    /// A largest set of the other pieces.
    others: Vec<usize>,
    lift: Lift,
}

/// What comes of solving all but the largest piece of a shrunk graph.
pub(super) enum Rest {
    Open(Box<Remainder>),
    /// There was no piece, or a smaller one was not solved. Then the largest is bounded too.
    Bounded(Bounds<Vec<usize>>),
}

impl Remainder {
    /// How much larger the original's largest set is than this piece's.
    pub fn gain(&self) -> usize {
        self.lift.gain() + self.others.len()
    }

    /// The original's set that corresponds to one of this piece.
    pub fn lift(&self, members: &Members) -> Vec<usize> {
        let own = self
            .piece
            .vertices(members)
            .into_iter()
            .map(|vertex| self.labels[vertex]);
        self.lift.apply(own.chain(self.others.iter().copied()))
    }
}

impl Run<'_> {
    /// Solves the smaller pieces of `shrunk`, and leaves the largest to the caller's own schedule.
    pub(super) fn all_but_largest(&mut self, Shrunk { graph, lift }: Shrunk) -> Rest {
        let mut pieces = pieces(&graph);
        let largest = pieces.pop();
        let mut total = self.bound_pieces(&graph, pieces, Total::new(Vec::new()));
        if total.bounds.witness.len() == total.bounds.upper
            && let Some(members) = &largest
        {
            let Subgraph { graph, labels } = Subgraph::new(&graph, members.clone());
            let (piece, others) = (Piece::new(Subject::Graph(graph)), total.bounds.witness);
            return Rest::Open(Box::new(Remainder {
                piece,
                labels,
                others,
                lift,
            }));
        }
        total = self.bound_pieces(&graph, Vec::from_iter(largest), total);
        Rest::Bounded(lifted(total.bounds, &lift))
    }

    pub(super) fn bound_graph(&mut self, graph: &Graph) -> Bounds<Vec<usize>> {
        self.bound_pieces(graph, pieces(graph), Total::new(Vec::new()))
            .bounds
    }

    fn bound_pieces(
        &mut self,
        graph: &Graph,
        pieces: Vec<Vec<usize>>,
        mut total: Total<usize>,
    ) -> Total<usize> {
        for members in pieces {
            let (size, monitor) = (members.len(), self.monitor);
            let part = self.settings.simd.vectorise(
                #[inline(always)]
                || Subgraph::unless(graph, members, || monitor.is_cancelled()),
            );
            let Some(Subgraph { graph, labels }) = part else {
                total.add(Bounds::trivial(Vec::new(), size), |witness| witness);
                continue;
            };
            let piece = Piece::new(Subject::Graph(graph));
            total.add(schedule::bound(&piece, self), |witness| {
                piece
                    .vertices(&witness)
                    .iter()
                    .map(|&vertex| labels[vertex])
                    .collect()
            });
        }
        total
    }
}

/// The bounds of a graph, from those of what is left of it.
pub(super) fn lifted(bounds: Bounds<Vec<usize>>, lift: &Lift) -> Bounds<Vec<usize>> {
    Bounds {
        witness: lift.apply(bounds.witness),
        upper: bounds.upper + lift.gain(),
        ..bounds
    }
}

/// Smallest first, so that a hard piece cannot take the budget that an easy one needs.
fn pieces(graph: &Graph) -> Vec<Vec<usize>> {
    let mut pieces = subgraph::pieces(graph, &Bits::all(graph));
    pieces.sort_by_key(Vec::len);
    pieces
        .iter_mut()
        .for_each(|members| members.sort_unstable());
    pieces
}
