//! The two-mask search: does a network have `size` independent tasks?
//!
//! A search node is two masks, the open inputs and the open outputs, and the number of tasks still
//! needed. It branches on a component, not a task: either the component is left out, or it is chosen
//! and all its neighbours close, with its partner among them left undecided.
//!
//! Nodes are expanded in batches, in one of two forms. A `priced` node also carries a price on each
//! edge, which gives a strong bound where few edges are left. A `sliced` node has only its masks,
//! and is several times cheaper where many are.

mod batch;
mod estimate;
mod partners;
mod priced;
mod screen;
mod sliced;
mod small;
#[cfg(test)]
mod tests;

use crate::driver::{Sample, Slice, Tree, fingerprint};
use crate::mask::Mask;
use crate::simd::Level;
use crate::{Monitor, Network, Task};
use batch::{Batch, Waiting};
use partners::Pairing;
use serde::{Deserialize, Serialize};
pub(crate) use small::SmallSearch;
use std::sync::OnceLock;

/// Past this many tasks, one batch would delay a cancellation, and no proof is in reach.
const MAX_TASKS: usize = 1 << 20;

/// With fewer tasks, a tree is too small for rounds to pay.
const ROUNDS_FROM_TASKS: usize = 136;

/// How many sliced nodes take as long as one node of the budget.
pub(crate) const SLICED_NODES_PER_CHARGE: u64 = 3;

/// The search tree for one network and one size.
pub(crate) struct Question<'a> {
    network: &'a Network,
    size: usize,
    level: Level,
    form: Form,
    rows: OnceLock<[Vec<Mask<2>>; 2]>,
}

/// The form of the nodes, and what it prepares from the network.
enum Form {
    Priced(priced::Edges),
    Sliced(sliced::Layout),
}

/// Some subtrees.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Node {
    Priced(priced::Saved),
    Sliced(sliced::Stack),
    Pairing(Pairing),
}

/// Whether priced nodes are quicker than sliced ones. They are below a density of 2/15. Up to a mean
/// degree of 5 they are below 1/5, since the trees that this adds are too small to fill sliced batches.
pub(crate) fn prices_pay(inputs: usize, outputs: usize, tasks: usize) -> bool {
    if inputs.max(outputs) > priced::MAX_SIDE {
        return false;
    }
    let (places, has_low_degrees) = (inputs * outputs, 2 * tasks <= 5 * (inputs + outputs));
    15 * tasks < 2 * places || has_low_degrees && 5 * tasks < places
}

/// The rounds that suit the network's nodes, or `None` if those should be sliced. Rounds pay below
/// a density of 1/11.5, up to a mean degree of 8.
fn rounds(network: &Network, size: usize) -> Option<u32> {
    let [inputs, outputs] = network.sides().each_ref().map(|side| side.len());
    let (tasks, places) = (network.task_count(), inputs * outputs);
    if !priced::fits(network, size) || !prices_pay(inputs, outputs, tasks) {
        None
    } else if 23 * tasks <= 2 * places
        && (ROUNDS_FROM_TASKS..=4 * (inputs + outputs)).contains(&tasks)
    {
        Some(priced::ROUNDS)
    } else {
        Some(0)
    }
}

impl<'a> Question<'a> {
    /// Whether the search takes a network of this size.
    pub fn fits(network: &Network) -> bool {
        network.task_count() <= MAX_TASKS
            && network
                .sides()
                .iter()
                .all(|side| side.len() <= sliced::MAX_SIDE)
    }

    /// The question whether `network`, which must fit, has `size` independent tasks.
    pub fn new(network: &'a Network, size: usize, level: Level) -> Self {
        Question::in_form(network, size, level, rounds(network, size))
    }

    /// With `rounds`, the nodes are priced.
    fn in_form(network: &'a Network, size: usize, level: Level, rounds: Option<u32>) -> Self {
        assert!(Question::fits(network));
        let form = if let Some(rounds) = rounds {
            Form::Priced(priced::Edges::new(network, rounds))
        } else {
            Form::Sliced(sliced::Layout::new(network))
        };
        Question {
            network,
            size,
            level,
            form,
            rows: OnceLock::new(),
        }
    }

    /// Each component's neighbours, by side, if they fit a mask.
    fn rows(&self) -> Option<&[Vec<Mask<2>>; 2]> {
        let sides = self.network.sides().each_ref();
        let mask = |row: &[u32]| row.iter().map(|&neighbour| neighbour as usize).collect();
        let rows = || sides.map(|side| side.rows().map(mask).collect());
        (sides.iter().all(|side| side.len() <= 128)).then(|| self.rows.get_or_init(rows))
    }

    /// The node with every component open.
    pub fn root(&self) -> Node {
        match self.form {
            Form::Priced(_) => {
                let stack = priced::Batch::root(self);
                Node::Priced(stack.save(0..stack.len()))
            }
            Form::Sliced(_) => Node::Sliced(sliced::Batch::root(self)),
        }
    }

    /// Estimates, without bias, the nodes that a refutation takes. The `limits` are those of
    /// [`sample_tree`](crate::driver::sample_tree).
    pub fn sample(&self, limits: [u64; 2], monitor: &Monitor) -> Sample {
        match self.form {
            Form::Priced(_) => estimate::sample::<priced::Batch, _>(self, limits, monitor),
            Form::Sliced(_) => estimate::sample::<sliced::Batch, _>(self, limits, monitor),
        }
    }
}

impl Tree for Question<'_> {
    type Node = Node;
    type Found = Vec<Task>;

    fn slice_nodes(&self) -> u64 {
        1 << 18
    }

    fn layout(&self) -> u128 {
        match &self.form {
            Form::Priced(edges) => edges.fingerprint(),
            Form::Sliced(layout) => fingerprint(&layout.is_complemented()),
        }
    }

    fn explore(&self, node: Node, limit: u64) -> Slice<Node, Vec<Task>> {
        match node {
            Node::Priced(saved) => batch::explore::<priced::Batch, _>(self, saved.into(), limit),
            Node::Sliced(stack) => batch::explore::<sliced::Batch, _>(self, stack, limit),
            Node::Pairing(pairing) => {
                let paired = pairing.explore(self.network, limit);
                Slice {
                    nodes: paired.nodes,
                    found: paired.found,
                    rest: paired.rest.into_iter().map(Node::Pairing).collect(),
                }
            }
        }
    }
}
