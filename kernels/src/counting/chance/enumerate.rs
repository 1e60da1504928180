//! Counts the independent sets of one size, by listing those that are one task smaller.

use super::Sets;
use super::open::Open;
use crate::{Monitor, Task};

impl Sets<'_> {
    /// The number of independent sets of `size` tasks, or `None` if cancelled.
    pub fn count(&self, size: usize, monitor: &Monitor) -> Option<u64> {
        match size {
            0 => Some(1),
            1 => Some(self.tasks.len() as u64),
            _ => self.simd.vectorise(
                #[inline(always)]
                || match self.words {
                    [1, 1] => count(Open::<true>(self), size, monitor),
                    _ => count(Open::<false>(self), size, monitor),
                },
            ),
        }
    }
}

/// A set takes its tasks in the order of their inputs, so an input is closed once it has been tried.
#[inline(always)]
fn count<const NARROW: bool>(open: Open<NARROW>, size: usize, monitor: &Monitor) -> Option<u64> {
    let stride = open.stride();
    let mut stack = open.0.all_open.repeat(size);
    // At each depth, the input being tried and the place in its row of the next output to try.
    let mut cursors = vec![(0, 0)];
    let mut sets = 0;
    while let Some(depth) = cursors.len().checked_sub(1) {
        let (set, larger) = stack[depth * stride..][..2 * stride].split_at_mut(stride);
        if open.choices(set) == 0 {
            cursors.pop();
            continue;
        }
        let (input, place) = cursors[depth];
        let input = open.first_input(set, input);
        let row = open.0.network.inputs().neighbours(input as usize);
        let Some(place) = (place..row.len()).find(|&place| open.is_open(set, 1, row[place])) else {
            if monitor.is_cancelled() {
                return None;
            }
            open.close(set, 0, input);
            cursors[depth] = (input, 0);
            continue;
        };
        cursors[depth] = (input, place + 1);
        larger.copy_from_slice(set);
        let output = row[place];
        open.add(larger, Task { input, output });
        if depth + 2 == size {
            sets += open.choices(larger);
        } else {
            cursors.push((input, 0));
        }
    }
    Some(sets)
}
