//! The part of a network that a batch still has open.
//!
//! Nodes that are close in depth-first order have closed mostly the same components, so a batch
//! need not visit those, nor their edges.

use super::number::Number;
use crate::Network;
use crate::simd::BitLanes;
use std::ops::Range;

/// A sub-network whose *members* are numbered from 0: inputs first, then outputs. Each member lists
/// its neighbours. A side is sorted by the length of those lists, so that the branches of a loop
/// over a list go the same way for one member after another.
#[derive(Default)]
pub(super) struct Scope {
    /// Each member's number in the whole network, which counts its outputs after its inputs.
    members: Vec<u32>,
    /// Each component's number in the scope, or the number of members if it is outside.
    places: Vec<u32>,
    input_count: usize,
    largest_degree: usize,
    /// Whether each member lists the members of the other side that are not its neighbours.
    lists_gaps: bool,
    runs: [Vec<Run>; 2],
    /// The members' lists, end to end. An entry is a member's number times `plane_bytes`.
    entries: Vec<u32>,
    plane_bytes: usize,
    entry_count: usize,
    /// Room for the length of each component's list.
    lengths: Vec<u32>,
}

/// Members whose lists have the same length.
struct Run {
    members: Range<usize>,
    length: usize,
    first_entry: usize,
}

impl Scope {
    /// An empty scope. One that `lists_gaps` must be fitted to the complement of its network.
    pub fn new(lists_gaps: bool, component_count: usize) -> Scope {
        Scope {
            lists_gaps,
            places: vec![0; component_count.next_multiple_of(8)],
            lengths: vec![0; component_count],
            ..Scope::default()
        }
    }

    /// The scope of a whole network.
    pub fn whole<L: BitLanes>(network: &Network) -> Scope {
        let component_count = network.inputs().len() + network.outputs().len();
        let mut scope = Scope::new(false, component_count);
        scope.fit::<L>(network, &vec![true; component_count]);
        scope
    }

    /// Makes the scope hold every component that `is_open`, and few others.
    #[inline(always)]
    pub fn fit<L: BitLanes>(&mut self, network: &Network, is_open: &[bool]) {
        let len = self.members.len();
        let (mut wanted, mut missing) = (0u32, false);
        for (&is_open, &place) in is_open.iter().zip(&self.places) {
            wanted += u32::from(is_open);
            missing |= is_open & (place == len as u32);
        }
        // A rebuild also costs the branch predictor what it has learnt of the lists' lengths.
        if missing || wanted as usize * 16 + 16 < len * 15 {
            self.plane_bytes = L::BYTES;
            self.sort_members(network, is_open);
            self.write_lists(network, is_open);
        }
    }

    /// Numbers the `wanted` components by side, and then from the longest list to the shortest.
    fn sort_members(&mut self, network: &Network, wanted: &[bool]) {
        let firsts = [0, network.inputs().len()];
        let len = wanted.iter().filter(|&&is_wanted| is_wanted).count();
        self.members.resize(len, 0);
        self.places.fill(len as u32);
        (self.entry_count, self.largest_degree) = (0, 0);
        let (mut next, mut starts) = (0, Vec::new());
        for (index, side) in network.sides().iter().enumerate() {
            let (first, across) = (firsts[index], &wanted[firsts[1 - index]..]);
            let components = || (first..first + side.len()).filter(|&component| wanted[component]);
            starts.clear();
            for component in components() {
                let row = side.neighbours(component - first).iter();
                let length: u32 = row.map(|&other| u32::from(across[other as usize])).sum();
                self.lengths[component] = length;
                starts.resize(starts.len().max(length as usize + 1), 0);
                starts[length as usize] += 1;
            }
            self.runs[index].clear();
            for (length, start) in starts.iter_mut().enumerate().rev() {
                let members = next..next + std::mem::replace(start, next);
                let (first_entry, count) = (self.entry_count, members.len());
                (next, self.entry_count) = (members.end, first_entry + length * count);
                self.runs[index].extend((count > 0).then_some(Run {
                    members,
                    length,
                    first_entry,
                }));
            }
            for component in components() {
                let place = &mut starts[self.lengths[component] as usize];
                (self.members[*place], self.places[component]) = (component as u32, *place as u32);
                *place += 1;
            }
            if index == 0 {
                self.input_count = next;
            }
        }
        for (runs, others) in self
            .runs
            .iter()
            .zip([len - self.input_count, self.input_count])
        {
            let degrees = runs.iter().map(|run| match self.lists_gaps {
                true => others - run.length,
                false => run.length,
            });
            self.largest_degree = degrees.fold(self.largest_degree, usize::max);
        }
    }

    fn write_lists(&mut self, network: &Network, wanted: &[bool]) {
        self.entries.resize(2 * network.task_count() + 1, 0);
        let firsts = [0, network.inputs().len()];
        let (sides, mut end) = (self.sides(), 0);
        for (index, side) in network.sides().iter().enumerate() {
            let places = &self.places[firsts[1 - index]..wanted.len()];
            for &member in &self.members[sides[index].clone()] {
                for &other in side.neighbours(member as usize - firsts[index]) {
                    // Without a branch, which would be unpredictable.
                    let place = places[other as usize] as usize;
                    self.entries[end] = (place * self.plane_bytes) as u32;
                    end += usize::from(place < self.members.len());
                }
            }
        }
        assert_eq!(end, self.entry_count);
    }

    /// Each member's number in the whole network.
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    /// Each component's number in the scope, or the number of members, in groups of eight.
    pub fn places(&self) -> &[[u32; 8]] {
        self.places.as_chunks().0
    }

    /// The members that are inputs, and those that are outputs.
    pub fn sides(&self) -> [Range<usize>; 2] {
        [0..self.input_count, self.input_count..self.members.len()]
    }

    pub fn largest_degree(&self) -> usize {
        self.largest_degree
    }

    pub fn lists_gaps(&self) -> bool {
        self.lists_gaps
    }

    /// The edges, or the gaps, that are listed.
    pub fn listed_count(&self) -> usize {
        self.entry_count / 2
    }

    /// Visits the members of `side` in order, each with the `planes` of those that it lists.
    #[inline(always)]
    pub fn each<L: BitLanes, const KINDS: usize>(
        &self,
        side: usize,
        planes: [&[L]; KINDS],
        mut visit: impl FnMut(usize, Listed<L, KINDS>),
    ) {
        assert!(self.members.is_empty() || self.plane_bytes == L::BYTES);
        for planes in planes {
            assert!(planes.len() >= self.members.len());
        }
        for run in &self.runs[side] {
            let mut entries = &self.entries[run.first_entry..];
            for member in run.members.clone() {
                let list;
                (list, entries) = entries.split_at(run.length);
                visit(member, Listed { list, planes });
            }
        }
    }
}

/// The planes of the members in one list. Each of `planes` has a plane for every member.
pub(super) struct Listed<'a, L, const KINDS: usize> {
    list: &'a [u32],
    planes: [&'a [L]; KINDS],
}

impl<L: BitLanes, const KINDS: usize> Listed<'_, L, KINDS> {
    /// # Safety
    /// `index` must be below the length of the list.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "an adaptor might not inline")]
    unsafe fn item(&self, index: usize) -> [L; KINDS] {
        let mut item = [L::none(); KINDS];
        for kind in 0..KINDS {
            // SAFETY: the caller bounds `index`, the entry names a member, and `Scope::each` checked
            // the size of a plane and that `planes` cover the members.
            item[kind] = unsafe {
                let entry = *self.list.get_unchecked(index) as usize;
                *self.planes[kind].as_ptr().byte_add(entry)
            };
        }
        item
    }

    /// How many are set, in each lane, for each kind of plane.
    #[inline(always)]
    pub fn count_each<const BITS: usize>(self) -> [Number<L, BITS>; KINDS] {
        Number::count_each(
            self.list.len(),
            // SAFETY: `Number::count_each` asks only for indices below the length it is given.
            #[inline(always)]
            |index| unsafe { self.item(index) },
        )
    }
}

impl<L: BitLanes> Listed<'_, L, 1> {
    /// The lanes in which at least one is set, and those in which at least two are.
    #[inline(always)]
    fn one_and_two(self) -> (L, L) {
        let (len, mut one, mut two) = (self.list.len(), L::none(), L::none());
        if len % 2 == 1 {
            // SAFETY: the list is not empty.
            [one] = unsafe { self.item(len - 1) };
        }
        for pair in 0..len / 2 {
            // SAFETY: the loop bounds both indices.
            let ([a], [b]) = unsafe { (self.item(2 * pair), self.item(2 * pair + 1)) };
            (one, two) = (one | a | b, two | (one & (a | b)) | (a & b));
        }
        (one, two)
    }

    /// The lanes in which any is set.
    #[inline(always)]
    pub fn any(self) -> L {
        self.one_and_two().0
    }

    /// The lanes in which exactly one is set.
    #[inline(always)]
    pub fn just_one(self) -> L {
        let (one, two) = self.one_and_two();
        one.except(two)
    }
}
