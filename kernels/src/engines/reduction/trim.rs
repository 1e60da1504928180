//! Shrinks a network without changing its capacity.

use crate::model::split::Remaining;
use crate::{Network, Task};

/// Drops twins and unused components, and takes the tasks that some optimum is sure to hold.
/// That leaves nothing of a forest, a hub or a complete network.
pub(crate) fn trim(network: &Network) -> (Vec<Task>, Remaining) {
    let mut remaining = network
        .sides()
        .each_ref()
        .map(|side| side.rows().map(|row| !row.is_empty()).collect::<Vec<_>>());
    let had_twins = drop_twins(network, &mut remaining);
    let has_leaf = network
        .sides()
        .iter()
        .any(|side| side.rows().any(|row| row.len() == 1));
    let taken = if had_twins || has_leaf {
        Trimmer::new(network, &mut remaining).trim()
    } else {
        Vec::new()
    };
    (taken, remaining)
}

/// Keeps one of each set of components with the same neighbours. Two of them could never both be
/// used, as each would reach the other's partner, and any one serves as well as another.
fn drop_twins(network: &Network, remaining: &mut Remaining) -> bool {
    let mut dropped = false;
    let mut keyed = Vec::new();
    for (side, remaining) in network.sides().iter().zip(remaining) {
        // A row's first entries tell nearly all rows apart, without a second visit to memory.
        let key = |row: &[u32]| {
            row.iter().take(8).fold(0u64, |key, &entry| {
                (key ^ u64::from(entry + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            })
        };
        keyed.clear();
        keyed.extend(side.rows().map(key).zip(0..));
        keyed.sort_unstable_by_key(|&(key, _)| key);
        for alike in keyed
            .chunk_by_mut(|a, b| a.0 == b.0)
            .filter(|alike| alike.len() > 1)
        {
            alike.sort_unstable_by_key(|&(_, component)| (side.neighbours(component), component));
            for pair in alike
                .windows(2)
                .filter(|pair| side.neighbours(pair[0].1) == side.neighbours(pair[1].1))
            {
                remaining[pair[1].1] = false;
                dropped = true;
            }
        }
    }
    dropped
}

/// Takes pendant tasks: from a leaf to a *stem*, a component with at most one neighbour that is not
/// a leaf. All that such a task interferes with lies at the stem or that neighbour, and interferes
/// mutually, so an optimum holds at most one of them and can trade it for the pendant task.
struct Trimmer<'a> {
    network: &'a Network,
    remaining: &'a mut Remaining,
    degrees: [Vec<u32>; 2],
    /// How many of each component's neighbours have no other.
    leaf_counts: [Vec<u32>; 2],
    /// The components, with their sides, that may have become stems.
    to_check: Vec<(usize, u32)>,
}

impl<'a> Trimmer<'a> {
    fn new(network: &'a Network, remaining: &'a mut Remaining) -> Self {
        let zeros = || network.sides().each_ref().map(|side| vec![0; side.len()]);
        let mut trimmer = Trimmer {
            network,
            remaining,
            degrees: zeros(),
            leaf_counts: zeros(),
            to_check: Vec::new(),
        };
        for side in 0..2 {
            for component in 0..network.sides()[side].len() {
                if trimmer.remaining[side][component] {
                    trimmer.degrees[side][component] =
                        trimmer.neighbours(side, component).count() as u32;
                    trimmer.note_if_leaf(side, component);
                }
            }
        }
        trimmer
    }

    fn neighbours(&self, side: usize, component: usize) -> impl Iterator<Item = usize> {
        let row = self.network.sides()[side].neighbours(component);
        row.iter()
            .map(|&other| other as usize)
            .filter(move |&other| self.remaining[1 - side][other])
    }

    fn note_if_leaf(&mut self, side: usize, component: usize) {
        if self.degrees[side][component] == 1 {
            let stem = self
                .neighbours(side, component)
                .next()
                .expect("a leaf has a neighbour");
            self.leaf_counts[1 - side][stem] += 1;
            self.to_check.push((1 - side, stem as u32));
        }
    }

    fn trim(mut self) -> Vec<Task> {
        let mut taken = Vec::new();
        while let Some((side, stem)) = self.to_check.pop() {
            let index = stem as usize;
            let (degree, leaf_count) = (self.degrees[side][index], self.leaf_counts[side][index]);
            if !self.remaining[side][index] || leaf_count == 0 || degree > leaf_count + 1 {
                continue;
            }
            let neighbours: Vec<usize> = self.neighbours(side, index).collect();
            let leaf = neighbours
                .iter()
                .find(|&&other| self.degrees[1 - side][other] == 1);
            taken.push(Task::joining(
                side,
                stem,
                *leaf.expect("a stem has a leaf") as u32,
            ));
            self.remaining[side][index] = false;
            neighbours
                .into_iter()
                .for_each(|other| self.remove(1 - side, other));
        }
        taken
    }

    /// Removes a neighbour of a stem that was taken. If it is a leaf, it was that stem's.
    fn remove(&mut self, side: usize, component: usize) {
        self.remaining[side][component] = false;
        for &other in self.network.sides()[side].neighbours(component) {
            let index = other as usize;
            if self.remaining[1 - side][index] {
                self.degrees[1 - side][index] -= 1;
                self.remaining[1 - side][index] = self.degrees[1 - side][index] > 0;
                self.note_if_leaf(1 - side, index);
                self.to_check.push((1 - side, other));
            }
        }
    }
}

/// An optimum of a connected network in which every component has two tasks: every third task
/// around the cycle. `None` for any other network.
pub(crate) fn solve_cycle(piece: &Network) -> Option<Vec<Task>> {
    let sides = piece.sides();
    if sides
        .iter()
        .any(|side| side.rows().any(|row| row.len() != 2))
    {
        return None;
    }
    let (mut here, mut next) = (0, sides[0].neighbours(0)[0]);
    let mut tasks = Vec::with_capacity(piece.task_count() / 3);
    for step in 0..piece.task_count() / 3 * 3 {
        if step % 3 == 0 {
            tasks.push(Task::joining(step % 2, here, next));
        }
        let onward = sides[1 - step % 2].neighbours(next as usize);
        (here, next) = (next, onward[0] ^ onward[1] ^ here);
    }
    Some(tasks)
}
