//! Belief propagation with reinforcement, which suggests a set of independent tasks.
//!
//! Give each set the weight `reward` to the power of its size. On a tree, messages along the tasks
//! yield each component's chance of being chosen, its *belief*; on a random network they come
//! close. Each component is then pushed the way it already leans, until the beliefs describe one
//! set. docs/algorithms/bounds.md derives the messages.
//!
//! Only the four basic operations and the square root are used, in a fixed order. IEEE 754 defines
//! those to the last bit, so the suggestion is the same on every machine.

use crate::model::network::Side;
use crate::random::Stream;
use crate::{Monitor, Network, Task};
use std::cmp::Reverse;

/// The natural logarithm of the reward, at the start and at the end of a run.
const LOG_REWARD: [f32; 2] = [7.8, 7.2];
/// How far the expected size moves in a pass, as a share of itself, for each factor of e between
/// the reward and its goal. At a fixed reward, all beliefs would swing up and down together.
const SIZE_STEP: f32 = 1.0 / 40.0;
/// The indecision to aim for, at the start and at the end of a run.
const INDECISION: [f32; 2] = [0.7, -0.1];
/// The rates at which a bias grows and fades. Both are divided by the root of the run's length.
const GROWTH: f32 = 1.0;
const FADING: f32 = 0.7;
/// The range of the random first biases, which tell apart the components of a regular network.
const FIRST_BIASES: f32 = 0.75;
/// Biases and products are capped, to keep the messages within the normal range of `f32`.
const LARGEST_BIAS: f32 = 6.0;
const LARGEST_PRODUCT: f32 = 1e17;
/// Beliefs that keep changing more than this will not settle: bands and modules make regions swing
/// against each other. It is a sum of squared changes, for each chosen task.
const LARGEST_SWING: f32 = 0.4;
/// The first iterations swing on any irregular network.
const SETTLING: u64 = 4;
/// Sums run in this many lanes on every instruction set, so that they round alike.
const LANES: usize = 16;

/// What a component tells a neighbour, or the total of what it has been told.
#[derive(Clone, Copy)]
struct Message {
    /// One plus the odds that the sender is chosen with another partner. Totals are products.
    blocking: f32,
    /// The weight with which the sender can be the receiver's partner. Totals are sums.
    offer: f32,
}

impl Message {
    const NONE: Message = Message {
        blocking: 1.0,
        offer: 0.0,
    };

    /// Replaces a message to `sender` by its reply, which leaves out what that message said.
    #[inline(always)]
    fn reply(&mut self, sender: Sender, reward: f32, total: &mut Message) {
        let offer = sender.weight * self.blocking;
        let blocking = 1.0 + offer * (reward * (sender.offers - self.offer));
        *self = Message { blocking, offer };
        total.blocking *= blocking;
        total.offer += offer;
    }
}

/// A component that has heard from all its neighbours.
#[derive(Clone, Copy, Default)]
struct Sender {
    /// The exponential of its bias, divided by the product of what blocks it.
    weight: f32,
    offers: f32,
}

impl Sender {
    #[inline(always)]
    fn belief(self, reward: f32) -> f32 {
        1.0 - 1.0 / (1.0 + reward * self.weight * self.offers)
    }
}

/// The components of one side, padded to whole lanes with components that have no tasks.
struct Components {
    totals: Vec<Message>,
    senders: Vec<Sender>,
    biases: Vec<f32>,
    beliefs: Vec<f32>,
    /// The number that have tasks.
    used: f32,
    reward: f32,
}

impl Components {
    fn new(side: &Side, reward: f32, stream: &mut Stream) -> Components {
        let len = side.len().next_multiple_of(LANES);
        let total = |row: &[u32]| Message {
            offer: row.len() as f32,
            ..Message::NONE
        };
        let mut totals = Vec::with_capacity(len);
        totals.extend(side.rows().map(total));
        totals.resize(len, Message::NONE);
        let bias = |_| FIRST_BIASES * (stream.unit() as f32 - 0.5);
        Components {
            totals,
            senders: vec![Sender::default(); len],
            biases: (0..len).map(bias).collect(),
            beliefs: vec![0.0; len],
            used: side.rows().filter(|row| !row.is_empty()).count() as f32,
            reward,
        }
    }

    /// Turns the totals into senders, and clears them for the next messages.
    #[inline(always)]
    fn listen(&mut self) {
        let heard = self.totals.iter_mut().zip(&self.biases);
        for (sender, (total, &bias)) in self.senders.iter_mut().zip(heard) {
            let exponential = (0..5).fold(1.0 + bias / 32.0, |power, _| power * power);
            *sender = Sender {
                weight: exponential / total.blocking.min(LARGEST_PRODUCT),
                offers: total.offer,
            };
            *total = Message::NONE;
        }
    }

    /// Sets the reward, by Newton's method, so that the beliefs add up to nearly `size`, which
    /// gives way a little towards `log_reward`. Returns the *indecision*: 1 if all beliefs are
    /// equal, and 0 if each is 0 or 1.
    #[inline(always)]
    fn balance(&mut self, size: &mut f32, log_reward: f32) -> f32 {
        let give = SIZE_STEP * *size;
        let most_variance = *size * (1.0 - *size / self.used).max(1.0 / 16.0);
        for _ in 0..40 {
            let (mut expected, mut variance) = (Sum::default(), Sum::default());
            for senders in self.senders.as_chunks::<LANES>().0 {
                let mut beliefs = [0.0; LANES];
                for (belief, sender) in beliefs.iter_mut().zip(senders) {
                    *belief = sender.belief(self.reward);
                }
                expected.add(|lane| beliefs[lane]);
                variance.add(|lane| beliefs[lane] * (1.0 - beliefs[lane]));
            }
            let (expected, variance) = (expected.total(), variance.total());
            let wanted = *size + give * (log_reward - rough_log(self.reward)).clamp(-3.0, 3.0);
            let step = ((wanted - expected) / (variance + give)).clamp(-1.0, 1.0);
            self.reward = (self.reward * (2.0 + step) / (2.0 - step)).min(1e9);
            if step.abs() < 0.3 {
                *size = expected + variance * step;
                return variance / most_variance;
            }
        }
        1.0
    }

    /// Moves each bias the way that its belief differs from the mean. Returns the swing.
    #[inline(always)]
    fn reinforce(&mut self, size: f32, growth: f32, fading: f32) -> f32 {
        let mean = size / self.used;
        let (growth, reward) = (growth / mean, self.reward);
        let mut swing = Sum::default();
        let senders = self.senders.as_chunks::<LANES>().0;
        let biases = self.biases.as_chunks_mut::<LANES>().0;
        let beliefs = self.beliefs.as_chunks_mut::<LANES>().0;
        for ((senders, biases), beliefs) in senders.iter().zip(biases).zip(beliefs) {
            let before = *beliefs;
            for lane in 0..LANES {
                beliefs[lane] = senders[lane].belief(reward);
                let bias = biases[lane] * (1.0 - fading) + growth * (beliefs[lane] - mean);
                biases[lane] = bias.min(LARGEST_BIAS);
            }
            swing.add(|lane| (beliefs[lane] - before[lane]) * (beliefs[lane] - before[lane]));
        }
        swing.total() / size
    }
}

#[derive(Default)]
struct Sum([f64; LANES]);

impl Sum {
    #[inline(always)]
    fn add(&mut self, term: impl Fn(usize) -> f32) {
        for (lane, sum) in self.0.iter_mut().enumerate() {
            *sum += f64::from(term(lane));
        }
    }

    #[inline(always)]
    fn total(&self) -> f32 {
        self.0.iter().sum::<f64>() as f32
    }
}

/// The natural logarithm, to within 0.06. Unlike `f32::ln`, it is the same on every machine.
fn rough_log(value: f32) -> f32 {
    (value.to_bits() as f32 / (1 << 23) as f32 - 127.0) * std::f32::consts::LN_2
}

/// The run was cancelled, or its beliefs would not settle, after this many iterations.
pub(super) struct Abandoned(pub u64);

/// Tasks that are likely to make a large set, the likeliest first. A few of them may interfere.
///
/// `size` is a rough guess at the size of that set, and not 0.
#[inline(always)]
pub(super) fn suggest(
    network: &Network,
    size: usize,
    iterations: u64,
    stream: &mut Stream,
    monitor: &Monitor,
) -> Result<Vec<Task>, Abandoned> {
    let mut size = size as f32;
    let reward = size / network.task_count() as f32;
    let [mut inputs, mut outputs] =
        (network.sides().each_ref()).map(|side| Components::new(side, reward, stream));
    // The sides take turns, so a task holds only the last message that went along it.
    let first = Message {
        offer: 1.0,
        ..Message::NONE
    };
    let mut messages = vec![first; network.task_count()];
    let pace = 1.0 / (iterations as f32).sqrt();
    let mut indecision = 1.0;
    for iteration in 0..iterations {
        let now =
            |[start, end]: [f32; 2]| start + (end - start) * iteration as f32 / iterations as f32;
        // The set is decided while the indecision falls, so that fall is spread over the whole run.
        let growth = GROWTH * pace * (indecision - now(INDECISION)).max(0.0);
        for side in 0..2 {
            let own = if side == 0 { &mut inputs } else { &mut outputs };
            own.listen();
            indecision = own.balance(&mut size, now(LOG_REWARD));
            let swing = own.reinforce(size, growth, FADING * pace);
            let is_calm = iteration < SETTLING || swing <= LARGEST_SWING;
            if !is_calm || monitor.is_cancelled() {
                return Err(Abandoned(iteration + 1));
            }
            if side == 0 {
                to_outputs(network, &mut messages, &inputs, &mut outputs.totals);
            } else {
                to_inputs(network, &mut messages, &outputs, &mut inputs.totals);
            }
        }
    }
    inputs.listen();
    Ok(likeliest_tasks(network, &mut messages, &inputs))
}

/// Each input's outputs, and the messages between it and them.
#[inline(always)]
fn rows<'a>(
    network: &'a Network,
    mut messages: &'a mut [Message],
) -> impl Iterator<Item = impl Iterator<Item = (&'a u32, &'a mut Message)>> {
    network.inputs().rows().map(move |row| {
        let own = messages.split_off_mut(..row.len());
        row.iter().zip(own.expect("each task has a message"))
    })
}

/// Both directions go through the messages in the order of memory.
#[inline(never)]
fn to_outputs(
    network: &Network,
    messages: &mut [Message],
    inputs: &Components,
    totals: &mut [Message],
) {
    for (row, &sender) in rows(network, messages).zip(&inputs.senders) {
        for (&output, message) in row {
            message.reply(sender, inputs.reward, &mut totals[output as usize]);
        }
    }
}

#[inline(never)]
fn to_inputs(
    network: &Network,
    messages: &mut [Message],
    outputs: &Components,
    totals: &mut [Message],
) {
    let (senders, reward) = (&outputs.senders[..], outputs.reward);
    for (row, total) in rows(network, messages).zip(totals) {
        let mut heard = Message::NONE;
        for (&output, message) in row {
            message.reply(senders[output as usize], reward, &mut heard);
        }
        *total = heard;
    }
}

/// Each input's task with the best offer, in order of the input's belief.
fn likeliest_tasks(network: &Network, messages: &mut [Message], inputs: &Components) -> Vec<Task> {
    let rank = |chance: f32| (chance * (1 << 24) as f32) as u32;
    let best_task = |(row, input): (_, u32)| {
        let sender = inputs.senders[input as usize];
        let share = |(_, message): &(_, &mut Message)| rank(message.offer / sender.offers);
        let (&output, _) = Iterator::max_by_key(row, share)?;
        let belief = rank(sender.belief(inputs.reward));
        Some((Reverse(belief), Task { input, output }))
    };
    let mut tasks: Vec<_> = (rows(network, messages).zip(0..).filter_map(best_task)).collect();
    tasks.sort_unstable();
    tasks.into_iter().map(|(_, task)| task).collect()
}
