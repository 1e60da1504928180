//! The stack of waiting search nodes, in depth-first order.

use crate::engines::two_mask::Node;
use crate::engines::two_mask::batch::{Waiting, parts};

/// The nodes in the bottom part of a split stack.
const SMALLEST_PART: usize = 64;

/// Nodes of `width` bytes each, stored as `width` rows with one byte of every node. The last node
/// is the first to be explored.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Stack {
    width: usize,
    pub(super) len: usize,
    bytes: Vec<u8>,
}

impl Stack {
    /// A stack of one node.
    pub(super) fn single(bytes: Vec<u8>) -> Stack {
        Stack {
            width: bytes.len(),
            len: 1,
            bytes,
        }
    }

    /// The rows from the top of the stack on, each with `room` for at least so many more nodes.
    pub(super) fn above_top(&mut self, room: usize) -> impl Iterator<Item = &mut [u8]> {
        if self.capacity() < self.len + room {
            self.grow(self.len + room);
        }
        let (len, capacity) = (self.len, self.capacity());
        let rows = self.bytes.chunks_exact_mut(capacity);
        rows.map(move |row| &mut row[len..])
    }

    fn capacity(&self) -> usize {
        self.bytes.len() / self.width
    }

    #[cold]
    fn grow(&mut self, least: usize) {
        // An odd number of cache lines, or all rows would compete for the same sets of the cache.
        let capacity = (2 * least).next_multiple_of(128) + 64;
        let mut bytes = vec![0; self.width * capacity];
        for (new, old) in bytes.chunks_exact_mut(capacity).zip(self.rows()) {
            new[..old.len()].copy_from_slice(old);
        }
        self.bytes = bytes;
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks_exact(self.capacity())
    }
}

impl Waiting for Stack {
    fn len(&self) -> usize {
        self.len
    }

    fn split(self) -> Vec<Node> {
        let part = |nodes: std::ops::Range<usize>| Stack {
            width: self.width,
            len: nodes.len(),
            bytes: Vec::from_iter(self.rows().map(|row| &row[nodes.clone()])).concat(),
        };
        let parts = parts(self.len, SMALLEST_PART).into_iter();
        parts.map(part).map(Node::Sliced).collect()
    }
}
