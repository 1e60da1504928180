//! The capacity within a few tasks: the most of them that can run together.

/// The capacity within the first 1, 2 and so on of at most 64 tasks. Bit b of `conflicts[a]` says
/// that tasks a and b interfere.
///
/// A sample needs thousands of these tiny searches, so they skip the set-up of the general kernel.
pub fn capacity_of_prefixes(conflicts: &[u64], mut visit: impl FnMut(usize)) {
    let mut largest = 0u64;
    for (task, near) in conflicts.iter().enumerate() {
        // A larger set must hold the new task.
        let others = if largest & near == 0 {
            Some(largest)
        } else {
            find(conflicts, ((1 << task) - 1) & !near, largest.count_ones())
        };
        if let Some(others) = others {
            largest = others | 1 << task;
        }
        visit(largest.count_ones() as usize);
    }
}

/// An independent set of `size` among the `open` tasks.
fn find(conflicts: &[u64], mut open: u64, size: u32) -> Option<u64> {
    if size == 0 {
        return Some(0);
    }
    // Cliques hold one task each, so the set has a task outside any `size` − 1 of them.
    let mut uncovered = open;
    for _ in 1..size {
        let mut joinable = uncovered;
        while joinable != 0 {
            let task = joinable.trailing_zeros() as usize;
            uncovered ^= 1 << task;
            joinable &= conflicts[task];
        }
    }
    while uncovered != 0 {
        let task = uncovered.ilog2() as usize;
        (uncovered, open) = (uncovered ^ 1 << task, open ^ 1 << task);
        if let Some(others) = find(conflicts, open & !conflicts[task], size - 1) {
            return Some(others | 1 << task);
        }
    }
    None
}

/// For each size from 0, the capacity within a subset of that size, summed over all such subsets.
/// It takes a byte for every subset.
pub fn capacity_of_subsets(conflicts: &[u64]) -> Vec<u64> {
    let mut capacities = vec![0u8; 1 << conflicts.len()];
    let mut sums = vec![0; conflicts.len() + 1];
    for (task, &near) in conflicts.iter().enumerate() {
        for others in 0..1usize << task {
            let capacity = capacities[others].max(1 + capacities[others & !near as usize]);
            capacities[others | 1 << task] = capacity;
            sums[others.count_ones() as usize + 1] += u64::from(capacity);
        }
    }
    sums
}
