//! The partners of chosen components, which the search leaves undecided until it needs no more tasks.

use crate::{Network, Task};
use serde::{Deserialize, Serialize};

/// The neighbours that a pairing visits in the time of one node of the main search.
const ENTRIES_PER_NODE: u64 = 32;

/// The question whether each chosen component can have a partner of its own, with no edge between
/// two partners.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pairing {
    /// The chosen inputs and the chosen outputs.
    chosen: [Vec<u32>; 2],
    /// The tasks that an earlier slice gave to some of them.
    tasks: Vec<Task>,
}

/// How far a pairing came.
#[derive(Default)]
pub(super) struct Paired {
    pub nodes: u64,
    pub found: Option<Vec<Task>>,
    /// What is left to try, if it paused.
    pub rest: Vec<Pairing>,
}

impl Pairing {
    /// Takes the side and number of each chosen component.
    pub(super) fn of(components: impl Iterator<Item = (usize, usize)>) -> Pairing {
        let (mut chosen, tasks) = ([Vec::new(), Vec::new()], Vec::new());
        components.for_each(|(side, component)| chosen[side].push(component as u32));
        Pairing { chosen, tasks }
    }

    /// Tries every way, most constrained component first, and pauses soon after `limit` nodes.
    pub(super) fn explore(self, network: &Network, limit: u64) -> Paired {
        let sides = network.sides();
        let mut blocks = sides.each_ref().map(|side| vec![0; side.len()]);
        let mut unpaired = Vec::new();
        for side in 0..2 {
            let rows = self.chosen[side]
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
        let mut search = Search {
            network,
            pairing: self,
            unpaired,
            blocks,
            limit,
            paired: Paired::default(),
        };
        for task in search.pairing.tasks.clone() {
            let ends = [task.input, task.output];
            let is_chosen_end = |&(side, component, _): &(usize, u32, _)| ends[side] == component;
            let index = search.unpaired.iter().position(is_chosen_end);
            let (side, ..) = search
                .unpaired
                .swap_remove(index.expect("one end is chosen"));
            search.block(side, ends[1 - side], 1);
        }
        if search.pair_rest() {
            search.paired.found = Some(search.pairing.tasks);
        }
        search.paired
    }
}

struct Search<'a> {
    network: &'a Network,
    pairing: Pairing,
    /// Each chosen component's side and number, and the neighbours that it has to itself.
    unpaired: Vec<(usize, u32, Vec<u32>)>,
    /// For each side and component, how many partners taken so far it is adjacent to.
    blocks: [Vec<i32>; 2],
    limit: u64,
    paired: Paired,
}

impl Search<'_> {
    /// Charges for a step that visits `entries` neighbours.
    fn spend(&mut self, entries: usize) {
        self.paired.nodes += 1 + entries as u64 / ENTRIES_PER_NODE;
    }

    /// Adds `change` to the blocks on the neighbours of `partner`, which are on `side`.
    fn block(&mut self, side: usize, partner: u32, change: i32) {
        let adjacent = self.network.sides()[1 - side].neighbours(partner as usize);
        self.spend(adjacent.len());
        for &other in adjacent {
            self.blocks[side][other as usize] += change;
        }
    }

    /// Pairs the component with the fewest free partners, then the others.
    fn pair_rest(&mut self) -> bool {
        let free_count = |index: &usize| {
            let (side, _, partners) = &self.unpaired[*index];
            partners
                .iter()
                .filter(|&&partner| self.blocks[1 - side][partner as usize] == 0)
                .count()
        };
        let Some(index) = (0..self.unpaired.len()).min_by_key(free_count) else {
            return true;
        };
        let entries = self.unpaired.iter().map(|(.., partners)| partners.len());
        self.spend(entries.sum());
        let (side, component, partners) = self.unpaired.swap_remove(index);
        for &partner in &partners {
            if self.blocks[1 - side][partner as usize] > 0 {
                continue;
            }
            (self.pairing.tasks).push(Task::joining(side, component, partner));
            if self.paired.nodes >= self.limit {
                self.paired.rest.push(self.pairing.clone());
            } else {
                self.block(side, partner, 1);
                if self.pair_rest() {
                    return true;
                }
                self.block(side, partner, -1);
            }
            self.pairing.tasks.pop();
        }
        self.unpaired.push((side, component, partners));
        false
    }
}
