//! Counts the paths of a diagram: by size, and through each pair of vertices.
//!
//! No number here exceeds the total of all paths, so machine words serve whenever that fits one.

use super::BigUint;
use super::diagram::Diagram;
use crate::Monitor;
use rayon::prelude::*;
use std::ops::AddAssign;

trait Count:
    Clone + Default + Send + Sync + From<u8> + Into<BigUint> + for<'a> AddAssign<&'a Self>
{
    fn times(&self, other: &Self) -> Self;
}

impl Count for u64 {
    fn times(&self, other: &u64) -> u64 {
        self * other
    }
}

impl Count for BigUint {
    fn times(&self, other: &BigUint) -> BigUint {
        self * other
    }
}

/// Sets the count of `state` to the sum of those of two later states. A big number keeps its memory.
#[inline]
fn set_sum<C: Count>(counts: &mut [C], state: usize, [left, taken]: [usize; 2]) {
    let mut sum = std::mem::take(&mut counts[state]);
    sum.clone_from(&counts[left]);
    sum += &counts[taken];
    counts[state] = sum;
}

/// What a pass over the diagram needs to know first.
struct Extent {
    /// The size of the largest set.
    longest: usize,
    /// The total fits a machine word.
    is_small: bool,
}

impl Extent {
    fn of(diagram: &Diagram) -> Extent {
        let mut below = vec![(0u32, 1f32); diagram.len() + 1];
        for state in (0..diagram.len()).rev() {
            let [left, taken] = diagram.next(state).map(|next| below[next]);
            below[state] = (left.0.max(taken.0 + 1), left.1 + taken.1);
        }
        // Rounding over at most `MAX_VERTICES` levels is far less than this margin of 2.
        Extent {
            longest: below[0].0 as usize,
            is_small: below[0].1 < 2f32.powi(63),
        }
    }

    /// Charges `additions` of this diagram's numbers.
    fn charge(&self, additions: usize, additions_left: &mut usize) -> Option<()> {
        let weight = if self.is_small {
            1
        } else {
            8 + self.longest / 64
        };
        *additions_left = additions_left.checked_sub(additions.saturating_mul(weight))?;
        Some(())
    }
}

/// The number of sets of each size.
pub(super) fn by_size(
    diagram: &Diagram,
    additions_left: &mut usize,
    monitor: &Monitor,
) -> Option<Vec<BigUint>> {
    let extent = Extent::of(diagram);
    extent.charge(diagram.len() * extent.longest, additions_left)?;
    let count = if extent.is_small {
        by_size_in::<u64>
    } else {
        by_size_in::<BigUint>
    };
    count(diagram, extent.longest, monitor)
}

/// A pass per size: a state's sets either leave its vertex, or take it with a set one smaller.
fn by_size_in<C: Count>(
    diagram: &Diagram,
    longest: usize,
    monitor: &Monitor,
) -> Option<Vec<BigUint>> {
    let end = diagram.len();
    let (mut smaller, mut counts) = (vec![C::from(1); end + 1], vec![C::default(); end + 1]);
    let mut by_size = vec![BigUint::from(1u8)];
    for _ in 0..longest {
        if monitor.is_cancelled() {
            return None;
        }
        counts[end] = C::default();
        for state in (0..end).rev() {
            let [left, taken] = diagram.next(state);
            let mut sum = std::mem::take(&mut counts[state]);
            sum.clone_from(&counts[left]);
            sum += &smaller[taken];
            counts[state] = sum;
        }
        by_size.push(counts[0].clone().into());
        std::mem::swap(&mut smaller, &mut counts);
    }
    Some(by_size)
}

/// Row `b` holds the sets through both level `b` and each level up to it.
pub(super) enum PairTable {
    Small(Vec<Vec<u64>>),
    Big(Vec<Vec<BigUint>>),
}

impl PairTable {
    pub fn get(&self, a: usize, b: usize) -> BigUint {
        match self {
            PairTable::Small(rows) => rows[a.max(b)][a.min(b)].into(),
            PairTable::Big(rows) => rows[a.max(b)][a.min(b)].clone(),
        }
    }
}

pub(super) fn pairs(
    diagram: &Diagram,
    additions_left: &mut usize,
    monitor: &Monitor,
) -> Option<PairTable> {
    let extent = Extent::of(diagram);
    extent.charge(diagram.starts.iter().sum(), additions_left)?;
    Some(match extent.is_small {
        true => PairTable::Small(pairs_in(diagram, monitor)?),
        false => PairTable::Big(pairs_in(diagram, monitor)?),
    })
}

/// A pass per vertex counts the paths from each state that take it. Those that also take an earlier
/// vertex are the paths down to one of its states, times the counted paths on from there.
fn pairs_in<C: Count>(diagram: &Diagram, monitor: &Monitor) -> Option<Vec<Vec<C>>> {
    let end = diagram.len();
    let mut below = vec![C::from(1); end + 1];
    for state in (0..end).rev() {
        set_sum(&mut below, state, diagram.next(state));
    }
    let mut above = vec![C::default(); end + 1];
    above[0] = C::from(1);
    for state in 0..end {
        let paths = above[state].clone();
        diagram
            .next(state)
            .into_iter()
            .for_each(|next| above[next] += &paths);
    }
    let row = |through: &mut Vec<C>, last: usize| {
        if monitor.is_cancelled() {
            return None;
        }
        // One zero stands for every state that is past the vertex.
        let past = diagram.starts[last + 1];
        through.resize(past + 1, C::default());
        through[past] = C::default();
        let mut row = vec![C::default(); last + 1];
        for state in diagram.level(last) {
            through[state].clone_from(&below[diagram.next(state)[1]]);
            row[last] += &above[state].times(&through[state]);
        }
        for level in (0..last).rev() {
            let mut sum = C::default();
            for state in diagram.level(level).rev() {
                let [left, taken] = diagram.next(state).map(|next| next.min(past));
                sum += &above[state].times(&through[taken]);
                set_sum(through, state, [left, taken]);
            }
            row[level] = sum;
        }
        Some(row)
    };
    (0..diagram.levels())
        .into_par_iter()
        .map_init(Vec::new, row)
        .collect()
}
