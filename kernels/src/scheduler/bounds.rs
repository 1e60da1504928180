//! What is known of a piece, or of several pieces together.

use super::engine::{Bracket, Kind};
use super::piece::{Members, Piece};
use crate::UpperMethod;
use crate::engines::reduction::Shrinker;
use std::sync::Arc;

/// What the engines of one piece share.
pub(crate) struct Bounds<'a> {
    pub piece: Arc<Piece<'a>>,
    pub witness: Members,
    pub upper: usize,
    pub method: UpperMethod,
    /// If the piece is part of a larger one: a set of this size would not improve that one's witness.
    pub floor: usize,
    pub kind: Kind,
    /// What reduction left of a network, if that is too large for every engine but elimination.
    pub unsearchable: Option<Box<Shrinker>>,
}

impl<'a> Bounds<'a> {
    /// What is known before any work.
    pub fn new(piece: Piece<'a>) -> Self {
        Bounds {
            witness: Members::Vertices(Vec::new()),
            upper: piece.len(),
            method: UpperMethod::Counting,
            floor: 0,
            kind: Kind::Random,
            unsearchable: None,
            piece: Arc::new(piece),
        }
    }

    /// The size that would raise the lower bound.
    pub fn wanted(&self) -> usize {
        self.witness.len().max(self.floor) + 1
    }

    pub fn prove_upper(&mut self, upper: usize, method: UpperMethod) {
        if upper < self.upper {
            (self.upper, self.method) = (upper, method);
        }
    }

    pub fn raise_lower(&mut self, witness: impl Into<Members>) {
        let witness = witness.into();
        if witness.len() > self.witness.len() {
            self.witness = witness;
        }
    }

    pub fn settle(&mut self, largest: impl Into<Members>, method: UpperMethod) {
        let largest = largest.into();
        self.prove_upper(largest.len(), method);
        self.raise_lower(largest);
    }
}

impl Bracket for Bounds<'_> {
    fn is_settled(&self) -> bool {
        self.upper < self.wanted()
    }

    fn kind(&self) -> Kind {
        self.kind
    }
}

/// The sum of the bounds of a problem's pieces.
pub(crate) struct Total<Member> {
    pub witness: Vec<Member>,
    pub upper: usize,
    pub method: UpperMethod,
    /// The gap and the upper bound of the piece that gives the sum its method.
    leading: (usize, usize),
}

impl<Member> Total<Member> {
    /// The sum before any piece: the members that reduction took.
    pub fn new(taken: Vec<Member>) -> Self {
        Total {
            upper: taken.len(),
            witness: taken,
            method: UpperMethod::Reduction,
            leading: (0, 0),
        }
    }

    /// Adds a piece, whose `witness` is numbered as in the whole. The method is that of the piece
    /// with the widest gap, or else of the largest.
    pub fn add(&mut self, witness: Vec<Member>, upper: usize, method: UpperMethod) {
        let rank = (upper - witness.len(), upper);
        if rank > self.leading {
            (self.leading, self.method) = (rank, method);
        }
        self.witness.extend(witness);
        self.upper += upper;
    }
}

impl Total<usize> {
    pub fn add_graph(&mut self, bounds: &Bounds) {
        let witness = bounds.piece.vertices_in_whole(&bounds.witness);
        self.add(witness, bounds.upper, bounds.method);
    }
}
