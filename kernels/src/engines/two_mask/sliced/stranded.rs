//! The test that every chosen component can still have a partner.

use super::nodes::Nodes;
use super::scope::Scope;
use crate::Network;
use crate::simd::{BitLanes, BitWork, LaneSet, Row, compiled};

/// Finds the lanes in which some chosen component has no neighbour to itself, and so no partner.
pub(super) struct Stranded<'a> {
    pub network: &'a Network,
    /// The scope of the whole network, once it has been needed.
    pub whole: &'a mut Option<Scope>,
    pub nodes: &'a Nodes,
    pub scratch: &'a mut Vec<Row>,
}

impl BitWork for Stranded<'_> {
    type Output = LaneSet;

    fn run<L: BitLanes>(self) -> LaneSet {
        let scope = &*(self.whole).get_or_insert_with(|| Scope::whole::<L>(self.network));
        let len = scope.members().len() + 1;
        (self.scratch).resize(self.scratch.len().max(2 * len), Row::ZERO);
        let (chosen, private) = bytemuck::cast_slice_mut::<_, L>(self.scratch).split_at_mut(len);
        let mut lanes = LaneSet::EMPTY;
        compiled!(L, {
            for part in 0..self.nodes.parts::<L>() {
                for (group, places) in scope.places().iter().enumerate() {
                    let planes = self.nodes.chosen(part, group);
                    for bit in 0..8 {
                        chosen[places[bit] as usize] = planes[bit];
                    }
                }
                let mut stranded = L::none();
                for side in 0..2 {
                    scope.each(
                        1 - side,
                        [chosen],
                        #[inline(always)]
                        |member, listed| private[member] = listed.just_one(),
                    );
                    scope.each(
                        side,
                        [private],
                        #[inline(always)]
                        |member, listed| stranded = stranded | chosen[member].except(listed.any()),
                    );
                }
                stranded.add_to(&mut lanes, part);
            }
        });
        lanes
    }
}
