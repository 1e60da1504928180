//! Annealing by changes of partner.
//!
//! Hold the chosen outputs still. An input that feeds just one of them may take over as its
//! partner, whatever the other chosen outputs do. So one *phase* moves such inputs in, with no move
//! to reject; the next does the same for outputs. Every exchange of one task for another is two such
//! moves. A task is added as soon as a phase has freed both its ends, and tasks are dropped at a
//! rate that falls as the run goes on.

use crate::random::Stream;
use crate::simd::Level;
use crate::{Monitor, Task};

/// A set of independent tasks, with each component's count of chosen neighbours.
///
/// A `side` is 0 for inputs and 1 for outputs. An unchosen component is *free* if it has no chosen
/// neighbour, and a *mover* if it has exactly one.
pub(super) trait State {
    /// The number of chosen tasks.
    fn len(&self) -> usize;

    /// The chosen tasks.
    fn tasks(&self) -> impl Iterator<Item = Task>;

    fn is_free(&self, side: usize, component: usize) -> bool;

    /// Adds a task whose ends are free.
    fn add(&mut self, task: Task);

    /// Lets the movers of `side` take over, and says whether there were any. Each hesitates now and
    /// then, or pairs of partners would change places in lockstep.
    fn change_partners(&mut self, side: usize, stream: &mut Stream) -> bool;

    /// Adds tasks between free components until no more fit, going by those of `side`.
    fn fill(&mut self, side: usize, stream: &mut Stream);

    /// Drops a random task. There is at least one.
    fn drop_one(&mut self, stream: &mut Stream);
}

/// A phase stops after this many moves for each chosen task. A dense network can have thousands of
/// movers for a few tasks, and each would only undo the last.
pub(super) const MOVES_PER_TASK: usize = 2;

/// Where to start, and when to stop.
pub(super) struct Goal<'a> {
    /// Tasks to begin with, as far as they fit in this order. Heat would undo them, so a walk that
    /// has any stays cold.
    pub start: &'a [Task],
    /// A round is a phase for each side.
    pub rounds: u64,
    /// Divides every rate of dropping tasks.
    pub coldness: u64,
    /// Tells apart runs of the same length.
    pub chain: u32,
    pub enough: usize,
    pub monitor: &'a Monitor,
}

/// Rates are multiples of 1 / `ONE`.
const ONE: u64 = 1 << 32;
/// The share of the chosen tasks that a phase drops at first. It falls as the fourth power of the
/// time left.
const HOTTEST: u64 = ONE / 300;
/// The fewest drops per phase. A small network has too few movers to do without them.
const FEWEST_DROPS: u64 = ONE / 32;
/// Sets well beyond this size grow steadily to the end of a run, and are slow to copy, so they are
/// kept only after ever larger gains.
const STEADY: usize = 2048;

/// The largest set met while annealing. `state` starts empty, on a network that has tasks.
pub(super) fn anneal(simd: Level, state: impl State, goal: Goal) -> Vec<Task> {
    simd.vectorise(
        #[inline(always)]
        || cool(state, goal),
    )
}

#[inline(always)]
fn cool(mut state: impl State, goal: Goal) -> Vec<Task> {
    let mut stream = Stream::keyed(&[goal.rounds ^ u64::from(goal.chain).reverse_bits()]);
    for &task in goal.start {
        if state.is_free(0, task.input as usize) && state.is_free(1, task.output as usize) {
            state.add(task);
        }
    }
    state.fill(0, &mut stream);
    let hottest = if goal.start.is_empty() { HOTTEST } else { 0 };
    let mut best = Vec::with_capacity(2 * state.len());
    let cooling = ONE * ONE.isqrt() / goal.rounds.max(1);
    for left in (0..goal.rounds).rev() {
        if goal.monitor.is_cancelled() {
            break;
        }
        let heat = left * cooling / ONE.isqrt();
        let rate = (0..4).fold(hottest, |rate, _| rate * heat / ONE);
        let drops = FEWEST_DROPS.max(rate * state.len() as u64) / goal.coldness;
        if phase::<0>(&mut state, &mut best, drops, goal.enough, &mut stream)
            || phase::<1>(&mut state, &mut best, drops, goal.enough, &mut stream)
        {
            break;
        }
    }
    keep_if_larger(&state, &mut best, 0);
    best
}

/// Runs a phase that drops `drops` / `ONE` tasks on average, unless there are already `enough`.
#[inline(always)]
fn phase<const SIDE: usize>(
    state: &mut impl State,
    best: &mut Vec<Task>,
    drops: u64,
    enough: usize,
    stream: &mut Stream,
) -> bool {
    if state.len() >= enough {
        return true;
    }
    let drops = ((drops + stream.bits() % ONE) / ONE) as usize;
    if drops > 0 || !state.change_partners(SIDE, stream) {
        keep_if_larger(state, best, (state.len() / STEADY).pow(2));
        for _ in 0..drops.clamp(1, state.len()) {
            state.drop_one(stream);
        }
        state.change_partners(SIDE, stream);
    }
    state.fill(SIDE, stream);
    false
}

#[inline(always)]
fn keep_if_larger(state: &impl State, best: &mut Vec<Task>, margin: usize) {
    if state.len() > best.len() + margin {
        best.clear();
        best.extend(state.tasks());
    }
}

/// Every index below `count`, from a random one round to the one before it: fair, yet in the order
/// of memory.
#[inline(always)]
pub(super) fn from_anywhere(
    count: usize,
    stream: &mut Stream,
) -> impl Iterator<Item = usize> + use<> {
    let start = stream.below(count);
    (start..start + count).map(move |at| at.min(at.wrapping_sub(count)))
}

/// The components that do not hesitate: each bit is set with chance 15/16.
#[inline(always)]
pub(super) fn willing(stream: &mut Stream) -> u64 {
    let bits = stream.bits();
    let pairs = bits | bits.rotate_left(13);
    pairs | pairs.rotate_left(29)
}
