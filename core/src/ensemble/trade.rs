//! The Curveball trade between two lists (Strona et al. 2014): the entries that only one of them
//! has are dealt out again. Both keep their lengths.

use crate::ensemble::independent::shuffle_front;
use crate::kernels::random::Stream;

pub fn mark(marked: &mut [bool], entries: &[u32], value: bool) {
    for &entry in entries {
        marked[entry as usize] = value;
    }
}

/// Working space for trades.
pub struct Trader {
    /// Between trades nothing is marked.
    marked: Vec<bool>,
    /// Where each entry stands in the first list. It is filled only if the lists share one.
    places: Vec<u32>,
    pool: Vec<u32>,
}

impl Trader {
    /// For lists whose entries are below `limit`.
    pub fn new(limit: usize) -> Trader {
        Trader {
            marked: vec![false; limit],
            places: vec![0; limit],
            pool: Vec::new(),
        }
    }

    pub fn trade(&mut self, first: &mut [u32], second: &mut [u32], stream: &mut Stream) {
        // Gather the shared entries at the front of both lists.
        let mut shared = 0;
        mark(&mut self.marked, first, true);
        for place in 0..second.len() {
            let entry = second[place] as usize;
            if !self.marked[entry] {
                continue;
            }
            if shared == 0 {
                (0..)
                    .zip(&*first)
                    .for_each(|(place, &own)| self.places[own as usize] = place);
            }
            let twin = self.places[entry];
            self.places[first[shared] as usize] = twin;
            first.swap(shared, twin as usize);
            second.swap(shared, place);
            shared += 1;
        }
        mark(&mut self.marked, first, false);

        let (first, second) = (&mut first[shared..], &mut second[shared..]);
        self.pool.clear();
        self.pool.extend_from_slice(first);
        self.pool.extend_from_slice(second);
        shuffle_front(&mut self.pool, first.len(), stream);
        let (dealt, rest) = self.pool.split_at(first.len());
        first.copy_from_slice(dealt);
        second.copy_from_slice(rest);
    }
}
