//! The struction of Ebenegger, Hammer and de Werra, which lowers the optimum by exactly one.
//!
//! It replaces a centre and its neighbours by a vertex for each pair of those neighbours that are
//! not joined. A set with two or more of the neighbours pairs its first with each of the others.

use super::rewriter::Rewriter;
use super::set::SparseSet;
use crate::support::bits::Bits;
use std::cmp::Reverse;

/// What it takes to undo one struction.
pub(super) struct Struction {
    centre: usize,
    /// The first of the vertices that it made.
    first: usize,
    /// The two neighbours that each of them stands for.
    pairs: Vec<[usize; 2]>,
}

impl Struction {
    /// One past the last vertex that it made.
    pub fn end(&self) -> usize {
        self.first + self.pairs.len()
    }

    /// Adds to `chosen` the neighbours that its new vertices stand for, or else the centre.
    pub fn undo(&self, chosen: &mut Bits) {
        let mut has_pair = false;
        for (pair, vertex) in self.pairs.iter().zip(self.first..) {
            if chosen.contains(vertex) {
                pair.iter().for_each(|&neighbour| chosen.insert(neighbour));
                has_pair = true;
            }
        }
        if !has_pair {
            chosen.insert(self.centre);
        }
    }
}

impl Rewriter {
    pub fn struction(&mut self, centre: usize) {
        let (first, mut pairs) = (self.rows.len(), Vec::new());
        if self.tidy(centre) == 1 {
            self.remove(centre);
        } else {
            let around = self.rows[centre].clone();
            pairs = self.gaps(&around);
            around.iter().for_each(|vertex| self.alive.remove(vertex));
            self.push_rows(&pairs);
            self.join_outside(&around, &pairs, first);
            around.iter().for_each(|vertex| self.remove(vertex));
            self.admit(first..first + pairs.len());
        }
        self.structions.push(Struction {
            centre,
            first,
            pairs,
        });
    }

    /// The pairs in `around` that are not joined, grouped by the earlier of the two. Any order of
    /// the vertices is sound. On bands, the best joined first leaves the most pairs dominated.
    fn gaps(&mut self, around: &SparseSet) -> Vec<[usize; 2]> {
        let mut members = Vec::from_iter(around.iter());
        self.union.add(around);
        members
            .sort_by_cached_key(|&member| Reverse(self.rows[member].count_in(&self.union.words)));
        self.union.clear();
        let mut pairs = Vec::new();
        for (rank, &earlier) in members.iter().enumerate() {
            self.union.add(&self.rows[earlier]);
            let apart = members[rank..]
                .iter()
                .filter(|&&later| !self.union.contains(later));
            pairs.extend(apart.map(|&later| [earlier, later]));
            self.union.clear();
            self.work += (32 + members.len() + 2 * self.rows[earlier].0.len()) as u64;
        }
        pairs
    }

    /// A pair is joined to the outside neighbours of both its members, and to every other pair but
    /// those with the same first member whose second is not joined to its own.
    fn push_rows(&mut self, pairs: &[[usize; 2]]) {
        let new = SparseSet::of(self.rows.len()..self.rows.len() + pairs.len());
        for group in pairs.chunk_by(|a, b| a[0] == b[0]) {
            let start = self.rows.len();
            for pair in group {
                pair.iter()
                    .for_each(|&member| self.union.add(&self.rows[member]));
                let apart = group
                    .iter()
                    .zip(start..)
                    .filter(|(other, _)| !self.union.contains(other[1]));
                let apart = SparseSet::of(apart.map(|(_, vertex)| vertex));
                let mut row = self.union.take();
                row.keep(|place| self.alive.0[place]);
                for &(place, bits) in &new.0 {
                    let word = apart.0.iter().find(|word| word.0 == place);
                    row.push(place, bits & !word.map_or(0, |word| word.1));
                }
                self.work += (64 + 4 * row.0.len() + group.len()) as u64;
                self.rows.push(row);
            }
        }
    }

    /// Enters the pairs, numbered from `first`, in the rows of their outside neighbours.
    fn join_outside(&mut self, around: &SparseSet, pairs: &[[usize; 2]], first: usize) {
        self.union.reserve(first + pairs.len());
        let members = Vec::from_iter(around.iter());
        let rank = |member| members.partition_point(|&other| other < member);
        let mut pairs_of = vec![SparseSet::default(); members.len()];
        for (pair, vertex) in pairs.iter().zip(first..) {
            pair.iter()
                .for_each(|&member| pairs_of[rank(member)].push_member(vertex));
        }
        members
            .iter()
            .for_each(|&member| self.union.add(&self.rows[member]));
        let mut outside = self.union.take();
        outside.keep(|place| self.alive.0[place]);
        for other in outside.iter() {
            self.scratch.0.clone_from(&around.0);
            self.scratch.intersect(&self.rows[other]);
            for member in self.scratch.iter() {
                let pairs = &pairs_of[rank(member)];
                self.work += 8 + pairs.0.len() as u64;
                self.union.add(pairs);
            }
            self.union.move_to(&mut self.rows[other]);
        }
    }
}
