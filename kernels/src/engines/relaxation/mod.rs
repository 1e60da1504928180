//! The relaxation search: branch and bound on a linear relaxation by cliques.
//!
//! Its nodes cost tens of times those of the other searches, but in sparse problems it needs
//! hundreds of times fewer. One relaxation is built on a network's components, and the other on any
//! graph. `docs/algorithms/relaxation.md` explains them and why they are sound.

pub(crate) mod graph;
pub(crate) mod network;
pub(crate) mod primal_dual;
mod vector;

use crate::driver::{Slice, Tree};
use crate::simd::Level;
use serde::{Serialize, de::DeserializeOwned};
pub(crate) use vector::LANES;
use vector::Vector;

/// A share of 1, and a price of 1. Both leave room in 16 bits for the sums that matter.
const SHARE: i16 = 2048;
const PRICE: i16 = 8192;

/// In place of a share: the task or vertex is in no solution below this node.
const CLOSED: i16 = i16::MIN;

/// Primal-dual iterations in a round.
const ITERATIONS: usize = 18;

/// Shares move this many times faster than the balanced step, and prices as many times slower.
const PACE: u32 = 5;
/// The steps times the size of a row or column, in units of 2⁻¹⁶. Their product is the largest for
/// which the iteration converges.
const SHARE_STEP: u32 = (PACE << 16) / (PRICE / SHARE) as u32;
const PRICE_STEP: u16 = ((((PRICE / SHARE) as u32) << 16) / PACE) as u16;

/// A node whose bound is within this of pruning it gets a second round before it branches.
const NEAR: i16 = PRICE / 4;

/// The step size of a share that is in this many cliques.
fn share_step(cliques: usize) -> i16 {
    (SHARE_STEP / cliques.max(1) as u32).min(i16::MAX as u32) as i16
}

/// What a round concludes about a node.
#[derive(Clone, Copy)]
pub(crate) enum Verdict {
    /// It holds no solution.
    Pruned,
    /// Its bound is worth another round.
    Near,
    /// Nothing is left to branch on, so what it has kept is independent.
    Decided,
    /// It should branch at this component or vertex, unless rounding its shares gives a solution.
    Branch { at: usize, may_round: bool },
}

impl Verdict {
    /// The verdict of each lane. `repeated` is true where a node has just had its second round,
    /// and `branch` is negative where nothing is left to branch on.
    #[inline(always)]
    fn of_lanes(
        slack: Vector,
        branch: Vector,
        may_round: Vector,
        repeated: &mut Vector,
    ) -> [Verdict; LANES] {
        *repeated = vector::all(NEAR).above(slack) & !*repeated;
        std::array::from_fn(|lane| match usize::try_from(branch.0[lane]) {
            _ if slack.0[lane] < 0 => Verdict::Pruned,
            _ if repeated.0[lane] != 0 => Verdict::Near,
            Ok(at) => Verdict::Branch {
                at,
                may_round: may_round.0[lane] != 0,
            },
            Err(_) => Verdict::Decided,
        })
    }
}

/// A linear relaxation that bounds a node in each lane. A node is one lane of `values`.
pub(crate) trait Relaxation: Sync {
    /// A task or a vertex.
    type Member: 'static + Clone + Send + Serialize + DeserializeOwned;
    /// The arrays that a round works in.
    type Workspace;

    fn root(&self) -> Vec<i16>;

    fn workspace(&self) -> Self::Workspace;

    /// A fingerprint of the cliques, which a node's prices refer to.
    fn layout(&self) -> u128;

    /// The tasks of a network on which a round would take as long.
    fn size(&self) -> usize;

    /// Asks in each lane whether the node can hold `need` members.
    fn round(
        &self,
        values: &mut [Vector],
        workspace: &mut Self::Workspace,
        need: usize,
    ) -> [Verdict; LANES];

    /// Makes the node in `lane` the child that uses `at`, and its copy `other` the one that does not.
    fn branch(&self, at: usize, values: &mut [Vector], lane: usize, other: &mut [i16]);

    /// All that a decided node has kept.
    ///
    /// # Panics
    /// If that is not independent, which would be a fault in the search and no refutation.
    fn decided(&self, node: &[i16]) -> Vec<Self::Member>;

    /// An independent set that follows a node's shares, if one is easily had.
    fn rounded(&self, node: &[i16]) -> Option<Vec<Self::Member>>;
}

/// Saved nodes that are explored together, so that the lanes stay full. The last goes first.
type Group = Vec<Vec<i16>>;

/// The tree of "are there `need` independent members?".
pub(crate) struct Question<R> {
    pub relaxation: R,
    pub need: usize,
    pub simd: Level,
}

impl<R: Relaxation> Question<R> {
    pub fn root(&self) -> Group {
        vec![self.relaxation.root()]
    }
}

impl<R: Relaxation> Tree for Question<R> {
    type Node = Group;
    type Found = Vec<R::Member>;

    /// Tens of milliseconds at most: lanes idle while a group runs out, so slices cannot be short.
    fn slice_nodes(&self) -> u64 {
        ((1 << 21) / self.relaxation.size().max(1) as u64).clamp(1, 4096)
    }

    fn layout(&self) -> u128 {
        self.relaxation.layout()
    }

    fn explore(&self, mut stack: Group, limit: u64) -> Slice<Group, Self::Found> {
        let relaxation = &self.relaxation;
        let mut values = vec![vector::ZERO; stack[0].len()];
        let saved = |values: &[Vector], lane: usize| {
            Vec::from_iter(values.iter().map(|value| value.0[lane]))
        };
        let mut workspace = relaxation.workspace();
        let (mut busy, mut nodes) = ([false; LANES], 0);
        while nodes < limit {
            for (lane, busy) in busy.iter_mut().enumerate().filter(|(_, busy)| !**busy) {
                let Some(node) = stack.pop() else { break };
                values
                    .iter_mut()
                    .zip(node)
                    .for_each(|(value, saved)| value.0[lane] = saved);
                *busy = true;
            }
            if !busy.contains(&true) {
                break;
            }
            let verdicts = self.simd.vectorise(
                #[inline(always)]
                || relaxation.round(&mut values, &mut workspace, self.need),
            );
            // An idle lane takes as long as a busy one.
            nodes += LANES as u64;
            for lane in (0..LANES).filter(move |&lane| busy[lane]) {
                busy[lane] = matches!(verdicts[lane], Verdict::Near | Verdict::Branch { .. });
                let found = match verdicts[lane] {
                    Verdict::Near | Verdict::Pruned => None,
                    Verdict::Decided => Some(relaxation.decided(&saved(&values, lane))),
                    Verdict::Branch { at, may_round } => {
                        let mut other = saved(&values, lane);
                        let found = may_round.then(|| relaxation.rounded(&other)).flatten();
                        relaxation.branch(at, &mut values, lane, &mut other);
                        stack.push(other);
                        found
                    }
                };
                if found.as_ref().is_some_and(|found| found.len() >= self.need) {
                    return Slice {
                        nodes,
                        found,
                        rest: Vec::new(),
                    };
                }
            }
        }
        stack.extend(
            (0..LANES)
                .filter(|&lane| busy[lane])
                .map(|lane| saved(&values, lane)),
        );
        Slice {
            nodes,
            found: None,
            rest: halves(stack),
        }
    }
}

/// Splits what is left of a group in two, if that is more than a batch. Nodes go to each half in
/// turn, so that both get large subtrees as well as small ones.
fn halves(stack: Group) -> Vec<Group> {
    let mut halves = vec![Vec::new(); stack.len().div_ceil(LANES).min(2)];
    for (saved, half) in stack.into_iter().zip((0..halves.len()).cycle()) {
        halves[half].push(saved);
    }
    halves
}
