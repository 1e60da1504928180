//! A graph that is being rewritten: dominance, and the choice of the next struction.

use super::set::{SparseSet, Union, bit_in};
use super::struction::Struction;
use crate::Monitor;
use crate::mask::Mask;
use crate::support::bits::Bits;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// By how many vertices a struction would grow the graph. Most are far from the least, so it is
/// worked out only as far as is needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Growth {
    least: i64,
    may_be_more: bool,
}

const UNKNOWN: Growth = Growth {
    least: i64::MIN,
    may_be_more: true,
};

pub(super) struct Rewriter {
    /// Each vertex and its neighbours. A row may still hold vertices that are gone.
    pub rows: Vec<SparseSet>,
    pub alive: Bits,
    pub len: usize,
    pub structions: Vec<Struction>,
    pub work: u64,
    /// The work after which no rule is applied.
    pub limit: u64,
    monitor: Monitor,
    /// The vertices whose neighbours have changed since dominance was tried from them.
    changed: Union,
    /// Those that are being tried, with their degrees. The next is the last.
    trying: Vec<(usize, usize)>,
    growths: Vec<Growth>,
    /// An entry counts only while it agrees with `growths`.
    queue: BinaryHeap<Reverse<(Growth, usize)>>,
    /// Empty between calls.
    pub union: Union,
    pub scratch: SparseSet,
}

impl Rewriter {
    pub fn new(rows: Vec<SparseSet>, monitor: Monitor) -> Self {
        let count = rows.len();
        let mut rewriter = Rewriter {
            rows,
            alive: Bits(Vec::new()),
            len: 0,
            structions: Vec::new(),
            work: 0,
            limit: 0,
            monitor,
            changed: Union::default(),
            trying: Vec::new(),
            growths: Vec::new(),
            queue: BinaryHeap::new(),
            union: Union::default(),
            scratch: SparseSet::default(),
        };
        rewriter.admit(0..count);
        rewriter
    }

    /// Drops what is dominated, then makes the struction that adds the fewest vertices, if that is
    /// at most `most`. Returns whether it made one.
    pub fn step(&mut self, most: i64) -> bool {
        self.drop_dominated();
        let centre = self.best_centre(most);
        centre.map(|centre| self.struction(centre)).is_some()
    }

    fn may_go_on(&self) -> bool {
        self.work < self.limit && !self.monitor.is_cancelled()
    }

    /// Brings to life the vertices whose rows were pushed last.
    pub fn admit(&mut self, vertices: Range<usize>) {
        self.alive.0.resize(vertices.end.div_ceil(64), 0);
        self.growths.resize(
            vertices.end,
            Growth {
                least: 0,
                may_be_more: false,
            },
        );
        self.changed.reserve(vertices.end);
        self.union.reserve(vertices.end);
        self.len += vertices.len();
        self.changed.add(&SparseSet::of(vertices.clone()));
        vertices.for_each(|vertex| self.alive.insert(vertex));
    }

    pub fn remove(&mut self, vertex: usize) {
        self.alive.remove(vertex);
        self.len -= 1;
        let row = std::mem::take(&mut self.rows[vertex]);
        self.work += 16 + row.0.len() as u64;
        self.changed.add(&row);
    }

    /// Clears a row of the vertices that are gone, and returns how many are left in it.
    pub fn tidy(&mut self, vertex: usize) -> usize {
        let row = &mut self.rows[vertex];
        self.work += 16 + 2 * row.0.len() as u64;
        row.keep(|place| self.alive.0[place]);
        row.count_in(&self.alive.0)
    }

    pub fn drop_dominated(&mut self) {
        while self.may_go_on() {
            if let Some((_, vertex)) = self.trying.pop() {
                if self.alive.contains(vertex) {
                    self.drop_dominated_by(vertex);
                    if std::mem::replace(&mut self.growths[vertex], UNKNOWN) != UNKNOWN {
                        self.queue.push(Reverse((UNKNOWN, vertex)));
                    }
                }
                continue;
            }
            let mut changed = self.changed.take();
            changed.keep(|place| self.alive.0[place]);
            if changed.0.is_empty() {
                return;
            }
            // A vertex with few neighbours is cheap to try, and likely to dominate.
            self.trying = Vec::from_iter(changed.iter().map(|vertex| (self.tidy(vertex), vertex)));
            self.trying.sort_unstable_by_key(|&entry| Reverse(entry));
        }
    }

    /// Removes each neighbour that is joined to all the other neighbours of `vertex`: an
    /// independent set can always trade it for `vertex`.
    fn drop_dominated_by(&mut self, vertex: usize) {
        let mut dominated = std::mem::take(&mut self.scratch);
        let row = &self.rows[vertex];
        dominated.0.clone_from(&row.0);
        dominated.keep(|place| self.alive.0[place] & !bit_in(vertex, place));
        // Neighbours in one word are alike, so the first of each word rules out the most.
        'test: for is_first_pass in [true, false] {
            for &(place, bits) in &row.0 {
                let bits = bits & self.alive.0[place];
                let later = bits & bits.wrapping_sub(1);
                for bit in Mask([if is_first_pass { bits ^ later } else { later }]) {
                    let other = &self.rows[64 * place + bit];
                    self.work += 4 + other.0.len() as u64;
                    dominated.intersect(other);
                    if dominated.0.is_empty() {
                        break 'test;
                    }
                }
            }
        }
        dominated.iter().for_each(|gone| self.remove(gone));
        self.scratch = dominated;
    }

    /// The growth at `centre`, exact if it is at most `most`. A struction takes away the centre and
    /// its neighbours, and adds a vertex for each gap between two of them.
    fn growth(&mut self, centre: usize, most: i64) -> Growth {
        let size = self.tidy(centre) as i64;
        self.union.add(&self.rows[centre]);
        let mut gap_ends = 0;
        let may_be_more = self.rows[centre].iter().any(|neighbour| {
            let row = &self.rows[neighbour];
            self.work += 4 + row.0.len() as u64;
            gap_ends += size - row.count_in(&self.union.words) as i64;
            gap_ends > 2 * (most + size)
        });
        self.union.clear();
        Growth {
            least: (gap_ends + 1) / 2 - size,
            may_be_more,
        }
    }

    /// A vertex whose struction adds no vertices, or else the fewest, if that is at most `most`.
    fn best_centre(&mut self, most: i64) -> Option<usize> {
        while let Some(&Reverse((growth, vertex))) = self.queue.peek()
            && growth.least <= most
            && self.may_go_on()
        {
            self.queue.pop();
            if !self.alive.contains(vertex) || self.growths[vertex] != growth {
                continue;
            }
            if !growth.may_be_more {
                return Some(vertex);
            }
            let growth = self.growth(vertex, 4 * growth.least.max(0));
            if growth.least <= 0 {
                return Some(vertex);
            }
            self.growths[vertex] = growth;
            self.queue.push(Reverse((growth, vertex)));
        }
        None
    }
}
