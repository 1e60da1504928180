//! The partners of chosen components, which the search leaves undecided until it needs no more tasks.

use super::scope::Scope;
use crate::simd::{LaneWork, Lanes, Plane};
use crate::{Monitor, Network, Task};

/// The neighbours that a pairing visits in the time of one node of the main search.
const ENTRIES_PER_NODE: u64 = 32;

/// Finds the lanes in which some chosen component has no neighbour to itself, and so no partner.
pub(super) struct Stranded<'a> {
    /// The whole network.
    pub scope: &'a Scope,
    pub chosen: &'a [Plane],
    pub scratch: &'a mut Vec<Plane>,
}

impl LaneWork for Stranded<'_> {
    type Output = Plane;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Plane {
        let Stranded {
            scope,
            chosen,
            scratch: private,
        } = self;
        private.resize(private.len().max(chosen.len()), Plane::NONE);
        for (component, private) in private[..chosen.len()].iter_mut().enumerate() {
            let (one, two): (L, L) = scope.listed(component, chosen).one_and_two();
            *private = one.except(two).store();
        }
        let mut stranded = L::none();
        for (component, chosen) in chosen.iter().enumerate() {
            let chosen = L::load(chosen);
            if chosen.any() {
                stranded = stranded | chosen.except(scope.listed(component, private).any());
            }
        }
        stranded.store()
    }
}

/// Gives every chosen component a partner of its own, with no edge between two partners.
pub(super) struct Pairing<'a> {
    network: &'a Network,
    /// Each chosen component's side and number, and the neighbours that it has to itself.
    unpaired: Vec<(usize, u32, Vec<u32>)>,
    /// For each side and component, how many partners taken so far it is adjacent to.
    blocks: [Vec<u32>; 2],
    tasks: Vec<Task>,
    nodes_left: u64,
    monitor: &'a Monitor,
}

/// The pairing ran out of nodes, or was cancelled.
pub(super) struct Unfinished;

impl Pairing<'_> {
    /// The tasks, if the components that are `chosen` on each side can be paired, and the nodes spent.
    pub fn solve(
        network: &Network,
        chosen: [Vec<u32>; 2],
        node_limit: u64,
        monitor: &Monitor,
    ) -> Result<(Option<Vec<Task>>, u64), Unfinished> {
        let sides = network.sides();
        let mut blocks = sides.each_ref().map(|side| vec![0; side.len()]);
        let mut unpaired = Vec::new();
        for side in 0..2 {
            let rows = chosen[side]
                .iter()
                .map(|&component| (component, sides[side].neighbours(component as usize)));
            let claims = &mut blocks[1 - side];
            rows.clone()
                .flat_map(|(_, row)| row)
                .for_each(|&neighbour| claims[neighbour as usize] += 1);
            for (component, row) in rows {
                let private = row
                    .iter()
                    .copied()
                    .filter(|&neighbour| claims[neighbour as usize] == 1);
                unpaired.push((side, component, private.collect()));
            }
            claims.fill(0);
        }
        let mut pairing = Pairing {
            network,
            unpaired,
            blocks,
            tasks: Vec::new(),
            nodes_left: node_limit,
            monitor,
        };
        let paired = pairing.pair_rest()?;
        Ok((
            paired.then_some(pairing.tasks),
            node_limit - pairing.nodes_left,
        ))
    }

    /// Charges for a step that visits `entries` neighbours.
    fn spend(&mut self, entries: usize) -> Result<(), Unfinished> {
        let left = self
            .nodes_left
            .checked_sub(1 + entries as u64 / ENTRIES_PER_NODE);
        self.nodes_left = left
            .filter(|_| !self.monitor.is_cancelled())
            .ok_or(Unfinished)?;
        Ok(())
    }

    /// Pairs the component with the fewest free partners, then the others.
    fn pair_rest(&mut self) -> Result<bool, Unfinished> {
        let free_count = |index: &usize| {
            let (side, _, partners) = &self.unpaired[*index];
            partners
                .iter()
                .filter(|&&partner| self.blocks[1 - side][partner as usize] == 0)
                .count()
        };
        let Some(index) = (0..self.unpaired.len()).min_by_key(free_count) else {
            return Ok(true);
        };
        self.spend(
            self.unpaired
                .iter()
                .map(|(.., partners)| partners.len())
                .sum(),
        )?;
        let (side, component, partners) = self.unpaired.swap_remove(index);
        for &partner in &partners {
            if self.blocks[1 - side][partner as usize] > 0 {
                continue;
            }
            let adjacent = self.network.sides()[1 - side].neighbours(partner as usize);
            self.spend(2 * adjacent.len())?;
            adjacent
                .iter()
                .for_each(|&other| self.blocks[side][other as usize] += 1);
            if self.pair_rest()? {
                self.tasks.push(Task::joining(side, component, partner));
                return Ok(true);
            }
            adjacent
                .iter()
                .for_each(|&other| self.blocks[side][other as usize] -= 1);
        }
        self.unpaired.push((side, component, partners));
        Ok(false)
    }
}
