//! The stack of waiting priced nodes.

use super::rows::EdgeAt;
use super::{MAX_SIDE, PARENTS};
use crate::engines::two_mask::Node;
use crate::engines::two_mask::batch::{Waiting, parts};
use crate::simd::HalfRow;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The field for the tasks still needed. Before it, each component has one: 0 if it is closed, and
/// otherwise what it carries over to the prices of its edges.
pub(super) const NEED: usize = 2 * MAX_SIDE;
/// The field for the component to branch on.
pub(super) const PICK: usize = NEED + 1;
/// The first of the fields for the edges' prices. Their shares follow, if the search keeps any, and
/// then the chosen components.
pub(super) const PRICES: usize = PICK + 1;

/// A node is a byte for each *field*, and each field has a row with a byte for each node. The
/// fields of components are 0 above the top node. The price of an edge that has a closed end is
/// arbitrary.
pub(in crate::engines::two_mask) struct Stack {
    pub(super) len: usize,
    /// The length of a row.
    stride: usize,
    rows: Vec<u8>,
}

/// Some nodes of a [`Stack`], with no room between the rows.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Saved {
    fields: usize,
    rows: Vec<u8>,
}

/// The bytes of every field that lie just above the top node.
pub(super) struct Above<'a> {
    fields: usize,
    /// The length of a row, over [`EdgeAt::WORDS`].
    step: usize,
    rows: &'a mut [u8],
}

impl<'a> Above<'a> {
    /// Stands in for a stack that is not needed, and spares fetching its rows.
    #[inline(always)]
    pub fn blank(fields: usize, row: &'a mut HalfRow) -> Above<'a> {
        Above {
            fields,
            step: 0,
            rows: row,
        }
    }

    #[inline(always)]
    pub fn at(&mut self, field: usize) -> &mut HalfRow {
        assert!(field <= PICK || field < self.fields);
        // SAFETY: the field exists.
        unsafe { self.of_edge(field, EdgeAt::default()) }
    }

    /// The field of an `edge`, among those that start at `first`.
    ///
    /// # Safety
    /// The stack must have that field.
    #[inline(always)]
    pub unsafe fn of_edge(&mut self, first: usize, edge: EdgeAt) -> &mut HalfRow {
        debug_assert!(first + edge.number() < self.fields);
        // SAFETY: both constructors see to it that each row goes on for half a `Row`.
        unsafe {
            &mut *self
                .rows
                .as_mut_ptr()
                .add(first * EdgeAt::WORDS * self.step)
                .add(edge.words() * self.step)
                .cast()
        }
    }
}

impl Stack {
    /// An empty stack with room for `nodes`, and for a batch above them.
    pub(super) fn new(fields: usize, nodes: usize) -> Stack {
        // An odd number of cache lines spreads the rows over the cache.
        let stride = 64 * ((nodes + PARENTS).div_ceil(64) | 1);
        Stack {
            len: 0,
            stride,
            rows: vec![0; fields * stride],
        }
    }

    /// # Panics
    /// If the stack does not have this many `fields`, or has no room for a batch.
    #[inline(always)]
    pub(super) fn above(&mut self, fields: usize) -> Above<'_> {
        assert!(
            fields > PICK
                && self.rows.len() == fields * self.stride
                && self.len + PARENTS <= self.stride
        );
        Above {
            fields,
            step: self.stride / EdgeAt::WORDS,
            rows: &mut self.rows[self.len..],
        }
    }

    /// Makes room for a batch.
    pub(super) fn reserve(&mut self) {
        if self.len + PARENTS > self.stride {
            *self = Stack::copy(
                &self.rows,
                self.rows.len() / self.stride,
                self.stride,
                self.len,
            );
        }
    }

    fn copy(rows: &[u8], fields: usize, stride: usize, len: usize) -> Stack {
        let mut stack = Stack::new(fields, len + (len / 2).max(4 * PARENTS));
        stack.len = len;
        for (field, row) in stack.rows.chunks_exact_mut(stack.stride).enumerate() {
            row[..len].copy_from_slice(&rows[field * stride..][..len]);
        }
        stack
    }

    pub fn save(&self, nodes: Range<usize>) -> Saved {
        let fields = self.rows.len() / self.stride;
        let mut rows = Vec::with_capacity(fields * nodes.len());
        for row in self.rows.chunks_exact(self.stride) {
            rows.extend_from_slice(&row[nodes.clone()]);
        }
        Saved { fields, rows }
    }
}

impl From<Saved> for Stack {
    fn from(Saved { fields, rows }: Saved) -> Stack {
        let len = rows.len() / fields;
        Stack::copy(&rows, fields, len, len)
    }
}

impl Waiting for Stack {
    fn len(&self) -> usize {
        self.len
    }

    fn split(self) -> Vec<Node> {
        let parts = parts(self.len, PARENTS / 4).into_iter();
        parts.map(|nodes| Node::Priced(self.save(nodes))).collect()
    }
}
