//! What is known of a piece, or of several pieces together.

use crate::UpperMethod;

/// A witness, and an upper bound with its reason.
pub(super) struct Bounds<Witness> {
    pub witness: Witness,
    pub upper: usize,
    pub method: UpperMethod,
    /// About how many more budget nodes would narrow the bounds, if any realistic number would.
    pub nodes_wanted: Option<u64>,
}

impl<Witness> Bounds<Witness> {
    /// What is known of `count` tasks or vertices before any work, with an `empty` witness.
    pub fn trivial(empty: Witness, count: usize) -> Self {
        Bounds {
            witness: empty,
            upper: count,
            method: UpperMethod::Counting,
            nodes_wanted: None,
        }
    }
}

/// The sum of the bounds of a problem's pieces.
pub(super) struct Total<Member> {
    pub bounds: Bounds<Vec<Member>>,
    /// The gap and the upper bound of the piece that gives the sum its method.
    leading: (usize, usize),
}

impl<Member> Total<Member> {
    /// The sum before any piece: the members that reduction took.
    pub fn new(taken: Vec<Member>) -> Self {
        let bounds = Bounds {
            upper: taken.len(),
            witness: taken,
            method: UpperMethod::Reduction,
            nodes_wanted: None,
        };
        Total {
            bounds,
            leading: (0, 0),
        }
    }

    /// Adds a piece. The method is that of the piece with the widest gap, or else of the largest.
    pub fn add<Witness>(
        &mut self,
        piece: Bounds<Witness>,
        name: impl FnOnce(Witness) -> Vec<Member>,
    ) {
        let (sum, witness) = (&mut self.bounds, name(piece.witness));
        let rank = (piece.upper - witness.len(), piece.upper);
        if rank > self.leading {
            (self.leading, sum.method) = (rank, piece.method);
        }
        sum.witness.extend(witness);
        sum.upper += piece.upper;
        if let Some(nodes) = piece.nodes_wanted {
            sum.nodes_wanted = Some(nodes.saturating_add(sum.nodes_wanted.unwrap_or(0)));
        }
    }
}
