//! The walk on a sparse network, with a counter per component, updated along neighbour lists.
//!
//! A large network's rows are not in the cache. The moves of a phase do not wait for each other, so
//! they are made in batches, a step at a time, and a batch's rows are fetched all at once.

use super::walk::{MOVES_PER_TASK, State, from_anywhere, willing};
use crate::random::Stream;
use crate::{Network, Task};
use std::mem::{replace, take};
use std::ops::{AddAssign, SubAssign};

const BATCH: usize = 64;

/// A count of chosen neighbours, plus `CHOSEN` if the component is chosen itself.
pub(super) trait Counter:
    Copy + Ord + From<u8> + AddAssign + SubAssign + TryFrom<usize>
{
    const CHOSEN: Self;
}

/// Bytes keep a million components in the processor's cache.
impl Counter for u8 {
    const CHOSEN: u8 = 1 << 7;
}

impl Counter for u32 {
    const CHOSEN: u32 = 1 << 31;
}

pub(super) struct Lists<'a, C> {
    network: &'a Network,
    /// Padded to whole words of a bitset, with values that no component has.
    counters: [Vec<C>; 2],
    /// The partner of each chosen component.
    partners: [Vec<u32>; 2],
    len: usize,
    listed: Vec<u32>,
}

impl<'a, C: Counter> Lists<'a, C> {
    /// Whether no count can reach `C::CHOSEN`.
    pub fn fits(network: &Network) -> bool {
        let mut rows = network.sides().iter().flat_map(|side| side.rows());
        rows.all(|row| C::try_from(row.len()).is_ok_and(|degree| degree < C::CHOSEN))
    }

    pub fn new(network: &'a Network) -> Self {
        let sides = network.sides().each_ref();
        let counters = sides.map(|side| {
            // A component with no tasks counts as padding, so that it is never listed.
            let start = |row: &[u32]| {
                if row.is_empty() {
                    C::CHOSEN
                } else {
                    C::from(0)
                }
            };
            let mut counters: Vec<C> = side.rows().map(start).collect();
            counters.resize(side.len().next_multiple_of(64), C::CHOSEN);
            counters
        });
        let partners = sides.map(|side| vec![0; side.len()]);
        Lists {
            network,
            counters,
            partners,
            len: 0,
            listed: Vec::new(),
        }
    }

    #[inline(always)]
    fn row(&self, side: usize, component: u32) -> &'a [u32] {
        self.network.sides()[side].neighbours(component as usize)
    }

    fn is_chosen(&self, input: usize) -> bool {
        self.counters[0][input] > C::CHOSEN
    }

    /// Chooses `component` if `change` adds, and unchooses it if `change` subtracts.
    #[inline(always)]
    fn update(&mut self, side: usize, component: u32, change: impl Fn(&mut C, C)) {
        change(&mut self.counters[side][component as usize], C::CHOSEN);
        let row = self.row(side, component);
        let across = &mut self.counters[1 - side][..];
        for &neighbour in row {
            change(&mut across[neighbour as usize], C::from(1));
        }
    }

    /// The unchosen components with `count` chosen neighbours that pass `sieve`, which is asked about
    /// 64 at a time. The caller gives the vector back to `self.listed`.
    #[inline(always)]
    fn list(
        &mut self,
        side: usize,
        count: u8,
        stream: &mut Stream,
        mut sieve: impl FnMut(u64, &mut Stream) -> u64,
    ) -> Vec<u32> {
        let mut listed = take(&mut self.listed);
        listed.clear();
        let words = self.counters[side].as_chunks::<64>().0;
        for at in from_anywhere(words.len(), stream) {
            let hits = words[at].map(|counter| u8::from(counter == C::from(count)));
            // The product gathers the low bits of eight bytes in its top byte.
            let gather =
                |&bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            let octets = hits.as_chunks::<8>().0.iter().map(gather);
            let mut bits = sieve(octets.rfold(0, |bits, octet| bits << 8 | octet), stream);
            // Four at a time, some of them junk that is cut off: most words then take no branch.
            let end = listed.len() + bits.count_ones() as usize;
            loop {
                listed.extend([(); 4].map(|()| {
                    let rest = bits & bits.wrapping_sub(1);
                    64 * at as u32 + replace(&mut bits, rest).trailing_zeros()
                }));
                if bits == 0 {
                    break;
                }
            }
            listed.truncate(end);
        }
        listed
    }

    /// Reads both ends of each row, in a loop so short that the cache misses overlap.
    #[inline(always)]
    fn fetch(&self, side: usize, components: &[u32]) {
        let ends = |&component: &u32| {
            let row = self.row(side, component);
            row[0] ^ row[row.len() - 1]
        };
        std::hint::black_box(components.iter().map(ends).fold(0, |all, ends| all ^ ends));
    }

    #[inline(always)]
    fn chosen_neighbour(&self, side: usize, mover: u32) -> u32 {
        let across = &self.counters[1 - side][..];
        let if_chosen =
            |&neighbour: &u32| neighbour * u32::from(across[neighbour as usize] >= C::CHOSEN);
        self.row(side, mover).iter().map(if_chosen).sum()
    }
}

impl<C: Counter> State for Lists<'_, C> {
    fn len(&self) -> usize {
        self.len
    }

    fn tasks(&self) -> impl Iterator<Item = Task> {
        let inputs = (0..self.partners[0].len()).filter(|&input| self.is_chosen(input));
        inputs.map(|input| Task {
            input: input as u32,
            output: self.partners[0][input],
        })
    }

    fn is_free(&self, side: usize, component: usize) -> bool {
        self.counters[side][component] == C::from(0)
    }

    #[inline(always)]
    fn add(&mut self, Task { input, output }: Task) {
        for (side, end, other) in [(0, input, output), (1, output, input)] {
            self.partners[side][end as usize] = other;
            self.update(side, end, C::add_assign);
        }
        self.len += 1;
    }

    #[inline(always)]
    fn change_partners(&mut self, side: usize, stream: &mut Stream) -> bool {
        let mut any = 0;
        let listed = self.list(side, 1, stream, |movers, stream| {
            any |= movers;
            movers & willing(stream)
        });
        for batch in listed[..listed.len().min(MOVES_PER_TASK * self.len)].chunks(BATCH) {
            let others = &mut [0; BATCH][..batch.len()];
            self.fetch(side, batch);
            for (partner, &new) in others.iter_mut().zip(batch) {
                *partner = self.chosen_neighbour(side, new);
            }
            // Each partner in `others` gives way to the component that it leaves.
            for (other, &new) in others.iter_mut().zip(batch) {
                self.partners[side][new as usize] = *other;
                *other = replace(&mut self.partners[1 - side][*other as usize], new);
            }
            self.fetch(side, others);
            for (&old, &new) in others.iter().zip(batch) {
                self.update(side, old, C::sub_assign);
                self.update(side, new, C::add_assign);
            }
        }
        self.listed = listed;
        any != 0
    }

    #[inline(always)]
    fn fill(&mut self, side: usize, stream: &mut Stream) {
        let listed = self.list(side, 0, stream, |free, _| free);
        for batch in listed.chunks(BATCH) {
            self.fetch(side, batch);
            for &component in batch {
                let (own, across) = (&self.counters[side][..], &self.counters[1 - side][..]);
                let free = |neighbour: &u32| across[*neighbour as usize] == C::from(0);
                let row = self.row(side, component);
                if own[component as usize] != C::from(0) || !row.iter().any(free) {
                    continue;
                }
                let partner = from_anywhere(row.len(), stream)
                    .map(|at| row[at])
                    .find(free);
                let partner = partner.expect("a neighbour is free");
                self.add(Task::joining(side, component, partner));
            }
        }
        self.listed = listed;
    }

    #[inline(always)]
    fn drop_one(&mut self, stream: &mut Stream) {
        let input = loop {
            let input = stream.below(self.partners[0].len());
            if self.is_chosen(input) {
                break input;
            }
        };
        self.update(0, input as u32, C::sub_assign);
        self.update(1, self.partners[0][input], C::sub_assign);
        self.len -= 1;
    }
}
