//! The part of a network that a batch still has open.
//!
//! Nodes that are close in depth-first order have closed mostly the same components, so a batch
//! need not visit those, nor their edges.

use super::number::Number;
use crate::Network;
use crate::simd::{Lanes, Plane};
use std::ops::Range;

/// A sub-network whose components are numbered from 0: inputs first, then outputs.
#[derive(Default)]
pub(super) struct Scope {
    /// Each member's number in the whole network, which counts its outputs after its inputs.
    members: Vec<u32>,
    /// Each component's number in the scope, or `OUTSIDE`.
    places: Vec<u32>,
    input_count: usize,
    largest_degree: usize,
    /// Whether each member lists the members of the other side that are not its neighbours.
    lists_gaps: bool,
    starts: Vec<u32>,
    /// Every entry up to the last start is below `members.len()`.
    neighbours: Vec<u32>,
}

const OUTSIDE: u32 = u32::MAX;

impl Scope {
    /// An empty scope. One that `lists_gaps` must be fitted to the complement of its network.
    pub fn new(lists_gaps: bool) -> Scope {
        Scope {
            lists_gaps,
            ..Scope::default()
        }
    }

    /// Makes the scope hold every component that is `open` in some lane, and few others.
    #[inline(always)]
    pub fn fit<L: Lanes>(&mut self, network: &Network, open: &[Plane]) {
        let (mut wanted, mut missing) = (0, self.places.is_empty());
        for (plane, &place) in open.iter().zip(&self.places) {
            let is_open = L::load(plane).any();
            wanted += usize::from(is_open);
            missing |= is_open & (place == OUTSIDE);
        }
        // A rebuild also costs the branch predictor what it has learnt of the rows' lengths.
        if missing || wanted * 8 + 32 < self.members.len() * 7 {
            self.rebuild(network, |component| open[component].any());
        }
    }

    /// The scope of a whole network.
    pub fn whole(network: &Network) -> Scope {
        let mut scope = Scope::default();
        scope.rebuild(network, |_| true);
        scope
    }

    fn rebuild(&mut self, network: &Network, wanted: impl Fn(usize) -> bool) {
        let first_output = network.inputs().len();
        let component_count = first_output + network.outputs().len();
        self.places.resize(component_count, OUTSIDE);
        self.members.resize(component_count, 0);
        let mut len = 0;
        for (component, place) in self.places.iter_mut().enumerate() {
            let is_wanted = wanted(component);
            *place = if is_wanted { len as u32 } else { OUTSIDE };
            self.members[len] = component as u32;
            len += usize::from(is_wanted);
        }
        self.members.truncate(len);
        self.input_count = self
            .members
            .partition_point(|&member| (member as usize) < first_output);

        self.neighbours.resize(2 * network.task_count() + 1, 0);
        self.starts.resize(len + 1, 0);
        self.largest_degree = 0;
        let (input_places, output_places) = self.places.split_at(first_output);
        let mut end = 0;
        for (index, &member) in self.members.iter().enumerate() {
            let (row, places) = match (member as usize).checked_sub(first_output) {
                None => (network.inputs().neighbours(member as usize), output_places),
                Some(output) => (network.outputs().neighbours(output), input_places),
            };
            let start = end;
            for &neighbour in row {
                let place = places[neighbour as usize];
                self.neighbours[end] = place;
                end += usize::from(place != OUTSIDE);
            }
            self.starts[index + 1] = end as u32;
            let others = if index < self.input_count {
                len - self.input_count
            } else {
                self.input_count
            };
            let degree = if self.lists_gaps {
                others - (end - start)
            } else {
                end - start
            };
            self.largest_degree = self.largest_degree.max(degree);
        }
    }

    /// Each member's number in the whole network.
    pub fn members(&self) -> &[u32] {
        &self.members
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
        self.starts[self.members.len()] as usize / 2
    }

    /// `items`, which has an item for each member, as seen through one member's list.
    #[inline(always)]
    pub fn listed<'a, Item>(&'a self, member: usize, items: &'a [Item]) -> Listed<'a, Item> {
        assert!(items.len() >= self.members.len());
        let row = &self.neighbours[self.starts[member] as usize..self.starts[member + 1] as usize];
        Listed { row, items }
    }
}

/// The items of the members in one list. Every entry of `row` is an index into `items`.
pub(super) struct Listed<'a, Item> {
    row: &'a [u32],
    items: &'a [Item],
}

impl<Item> Listed<'_, Item> {
    /// # Safety
    /// `index` must be below the length of `row`.
    #[inline(always)]
    unsafe fn item(&self, index: usize) -> &Item {
        // SAFETY: the caller bounds `index`, and `Scope::listed` checked that `items` covers the scope.
        unsafe {
            self.items
                .get_unchecked(*self.row.get_unchecked(index) as usize)
        }
    }
}

impl<const KINDS: usize> Listed<'_, [Plane; KINDS]> {
    /// How many are set, in each lane, for each kind of plane.
    #[inline(always)]
    pub fn count_each<L: Lanes, const BITS: usize>(self) -> [Number<L, BITS>; KINDS] {
        Number::count_each(
            self.row.len(),
            #[inline(always)]
            |index, kind| {
                // SAFETY: `Number::count_each` asks only for indices below the length it is given.
                L::load(unsafe { &self.item(index)[kind] })
            },
        )
    }
}

impl Listed<'_, Plane> {
    /// The lanes in which at least one is set, and those in which at least two are.
    #[inline(always)]
    pub fn one_and_two<L: Lanes>(self) -> (L, L) {
        let (mut one, mut two) = (L::none(), L::none());
        for index in 0..self.row.len() {
            // SAFETY: the loop bounds `index`.
            let plane = L::load(unsafe { self.item(index) });
            (one, two) = (one | plane, two | (one & plane));
        }
        (one, two)
    }

    /// The lanes in which any is set.
    #[inline(always)]
    pub fn any<L: Lanes>(self) -> L {
        self.one_and_two().0
    }
}
