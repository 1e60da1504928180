//! Where the nodes of a batch come from.
//!
//! Fetching rows of the stack would take as long as the bound. So children that are next in turn
//! stay in the batch's own rows, and the stack only takes a surplus or makes up a shortfall.

use super::PARENTS;
use super::rows::EdgeAt;
use super::stack::Above;
use crate::simd::{ByteLanes, HalfRow, NO_LANE, Row};

/// The nodes of a batch: first some from the stack, then some children of the last batch.
pub(super) struct Parents<'a, B: ByteLanes> {
    pub stack: Above<'a>,
    joining: B::Joining,
}

/// Lists the first lanes of `lanes` after `skipped` places, as many as fit, and takes them out.
#[inline(always)]
pub(super) fn take_lanes(lanes: &mut u64, skipped: usize, count: usize) -> HalfRow {
    let mut order = [NO_LANE; PARENTS];
    for lane in &mut order[skipped..skipped + count] {
        *lane = lanes.trailing_zeros() as u8;
        *lanes &= lanes.wrapping_sub(1);
    }
    order
}

impl<'a, B: ByteLanes> Parents<'a, B> {
    /// The `popped` nodes that lie just above the top of the `stack`, and the children that `stay`.
    #[inline(always)]
    pub fn new(stack: Above<'a>, popped: usize, mut stay: u64) -> Self {
        let count = stay.count_ones() as usize;
        let joining = B::joining(take_lanes(&mut stay, popped, count));
        Parents { stack, joining }
    }

    /// One `field` of each node, in both its children's lanes. The last batch had it in `row`.
    #[inline(always)]
    pub fn get(&mut self, field: usize, row: &Row) -> B {
        let saved = *self.stack.at(field);
        self.join(saved, row)
    }

    /// The same for a component's field, which must be left 0 above the top of the stack.
    #[inline(always)]
    pub fn take(&mut self, field: usize, row: &Row) -> B {
        let saved = std::mem::take(self.stack.at(field));
        self.join(saved, row)
    }

    /// The same for the field of an `edge`, among those that start at `first`.
    ///
    /// # Safety
    /// The stack must have that field.
    #[inline(always)]
    pub unsafe fn of_edge(&mut self, first: usize, edge: EdgeAt, row: &Row) -> B {
        // SAFETY: the caller vouches for the field.
        let saved = *unsafe { self.stack.of_edge(first, edge) };
        self.join(saved, row)
    }

    #[inline(always)]
    fn join(&self, saved: HalfRow, row: &Row) -> B {
        B::joined(row, &saved, &self.joining)
    }
}
