//! The two-mask search for small trees, as a tree of one slice. It finds a largest set.

use crate::driver::{Budget, Slice, Tree};
use crate::simd::Level;
use crate::two_mask::SmallSearch;
use crate::{Network, Task};
use std::ops::RangeInclusive;

/// The two-mask search, one node at a time.
pub(super) struct SmallTwoMask<'a> {
    pub network: &'a Network,
    /// From the least size that is wanted to the largest that is possible.
    pub sizes: RangeInclusive<usize>,
    pub simd: Level,
}

impl Tree for SmallTwoMask<'_> {
    type Node = ();
    type Found = Vec<Task>;

    fn slice_nodes(&self) -> u64 {
        u64::MAX
    }

    fn explore(&self, (): (), limit: u64) -> Slice<(), Vec<Task>> {
        // The search reads only the length of the witness that it is to beat.
        let mut witness = vec![Task::joining(0, 0, 0); self.sizes.start() - 1];
        let mut budget = Budget::new(limit);
        let search = SmallSearch {
            network: self.network,
            witness: &mut witness,
            upper: *self.sizes.end(),
            budget: &mut budget,
        };
        if !search.run(self.simd) {
            return Slice::abandoned();
        }
        Slice {
            nodes: budget.spent(),
            found: self.sizes.contains(&witness.len()).then_some(witness),
            rest: Vec::new(),
        }
    }
}
