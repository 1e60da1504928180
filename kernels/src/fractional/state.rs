//! What a search node remembers, in a lane or saved on a stack.

use super::cliques::Cliques;
use super::vector::{Vector, ZERO, all};

/// In place of a share: the task is in no solution below this node.
pub(super) const CLOSED: i16 = i16::MIN;

/// The status of a component. Any status from `CHOSEN` up is the bonus of a chosen component.
pub(super) const DROPPED: i16 = -2;
pub(super) const UNDECIDED: i16 = -1;
pub(super) const CHOSEN: i16 = 0;

/// A node in each lane.
pub(super) struct States {
    values: Vec<Vector>,
    task_count: usize,
}

/// The fields of [`States`].
pub(super) struct Parts<'a> {
    /// Whether the node is having its second round.
    pub repeated: &'a mut Vector,
    pub shares: &'a mut [Vector],
    pub prices: &'a mut [Vector],
    pub status: &'a mut [Vector],
}

impl States {
    /// The root in every lane.
    pub fn new(cliques: &Cliques) -> States {
        let task_count = cliques.ends.len();
        let values = vec![ZERO; 1 + 2 * task_count + cliques.component_count];
        let mut states = States { values, task_count };
        let Parts { shares, status, .. } = states.parts();
        status.fill(all(UNDECIDED));
        shares.fill(all(CLOSED));
        cliques.open.iter().for_each(|task| shares[task] = ZERO);
        states
    }

    #[inline(always)]
    pub fn parts(&mut self) -> Parts<'_> {
        let (repeated, rest) = self.values.split_at_mut(1);
        let (shares, rest) = rest.split_at_mut(self.task_count);
        let (prices, status) = rest.split_at_mut(self.task_count);
        Parts {
            repeated: &mut repeated[0],
            shares,
            prices,
            status,
        }
    }

    /// A copy of the node in one lane.
    pub fn save(&self, lane: usize) -> Vec<i16> {
        self.values.iter().map(|value| value.0[lane]).collect()
    }

    /// Puts a saved node in a lane.
    pub fn load(&mut self, lane: usize, saved: &[i16]) {
        for (value, &saved) in self.values.iter_mut().zip(saved) {
            value.0[lane] = saved;
        }
    }
}
