//! The network: which inputs feed which outputs.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One pathway, from an input to an output. Both are zero-based.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Task {
    /// The row of the network's matrix.
    pub input: u32,
    /// The column of the network's matrix.
    pub output: u32,
}

impl Task {
    /// The task between a component of `side` (0 for inputs) and its partner on the other side.
    pub(crate) fn joining(side: usize, component: u32, partner: u32) -> Task {
        let (input, output) = if side == 0 {
            (component, partner)
        } else {
            (partner, component)
        };
        Task { input, output }
    }
}

/// The tasks given do not make a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadNetwork {
    /// A task names an input that the network lacks.
    #[error("a task names input {0}, but there are {1} inputs, counted from 0")]
    NoSuchInput(u32, usize),
    /// A task names an output that the network lacks.
    #[error("a task names output {0}, but there are {1} outputs, counted from 0")]
    NoSuchOutput(u32, usize),
    /// The tasks or components cannot be numbered in 32 bits.
    #[error("a network must have fewer than 2³² tasks, inputs and outputs")]
    TooLarge,
}

/// One side of a network: each component's neighbours on the other side, in increasing order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Side {
    /// The number of components on this side.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether this side has no components.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The neighbours of one component, in increasing order.
    #[inline]
    pub fn neighbours(&self, component: usize) -> &[u32] {
        &self.neighbours[self.starts[component] as usize..self.starts[component + 1] as usize]
    }

    /// The neighbours of each component in turn.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.len()).map(|component| self.neighbours(component))
    }

    fn transposed(&self, other_len: usize) -> Side {
        // Shifted by one place, so that filling each row leaves its cursor at the next row's start.
        let mut starts = vec![0u32; other_len + 2];
        for &neighbour in &self.neighbours {
            starts[neighbour as usize + 2] += 1;
        }
        for component in 2..starts.len() {
            starts[component] += starts[component - 1];
        }
        let mut neighbours = vec![0; self.neighbours.len()];
        for (component, row) in self.rows().enumerate() {
            for &neighbour in row {
                let cursor = &mut starts[neighbour as usize + 1];
                neighbours[*cursor as usize] = component as u32;
                *cursor += 1;
            }
        }
        starts.pop();
        Side { starts, neighbours }
    }
}

/// A 0/1 matrix with a row per input and a column per output; each 1 is a [`Task`].
///
/// It takes 8 bytes a task, and may be rectangular or have unused components.
///
/// ```
/// use stroop_kernels::Network;
///
/// let network = Network::from_rows(3, [[0, 1], [1, 2], [2, 0]])?;
/// assert_eq!(network.task_count(), 6);
/// assert_eq!(network.outputs().neighbours(0), [0, 2]);
/// # Ok::<(), stroop_kernels::BadNetwork>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    sides: [Side; 2],
}

impl Network {
    /// Builds a network from each input's outputs, in any order. A repeated output counts once.
    pub fn from_rows<Row: IntoIterator<Item = u32>>(
        output_count: usize,
        rows: impl IntoIterator<Item = Row>,
    ) -> Result<Network, BadNetwork> {
        numbered(output_count)?;
        let rows = rows.into_iter();
        let row_count = rows.size_hint().0;
        let mut starts = Vec::with_capacity(row_count + 1);
        starts.push(0);
        let mut neighbours = Vec::new();
        for row in rows {
            let start = neighbours.len();
            neighbours.extend(row);
            if !neighbours[start..].is_sorted_by(|a, b| a < b) {
                let mut unsorted = neighbours.split_off(start);
                unsorted.sort_unstable();
                unsorted.dedup();
                neighbours.append(&mut unsorted);
            }
            if let Some(&last) = neighbours
                .last()
                .filter(|&&last| last as usize >= output_count)
            {
                return Err(BadNetwork::NoSuchOutput(last, output_count));
            }
            starts.push(numbered(neighbours.len())?);
        }
        numbered(starts.len())?;
        let inputs = Side { starts, neighbours };
        let outputs = inputs.transposed(output_count);
        Ok(Network {
            sides: [inputs, outputs],
        })
    }

    /// Builds a network from its tasks, in any order. A repeated task counts once.
    pub fn from_tasks(
        input_count: usize,
        output_count: usize,
        tasks: impl IntoIterator<Item = Task>,
    ) -> Result<Network, BadNetwork> {
        numbered(input_count)?;
        let mut rows = vec![Vec::new(); input_count];
        for task in tasks {
            let missing = BadNetwork::NoSuchInput(task.input, input_count);
            rows.get_mut(task.input as usize)
                .ok_or(missing)?
                .push(task.output);
        }
        Network::from_rows(output_count, rows)
    }

    /// The inputs, with the outputs that each feeds.
    #[inline]
    pub fn inputs(&self) -> &Side {
        &self.sides[0]
    }

    /// The outputs, with the inputs that feed each.
    #[inline]
    pub fn outputs(&self) -> &Side {
        &self.sides[1]
    }

    /// The inputs and the outputs, for code that treats them alike.
    #[inline]
    pub fn sides(&self) -> &[Side; 2] {
        &self.sides
    }

    /// The network that has a task wherever this one has none.
    pub fn complement(&self) -> Network {
        let output_count = self.outputs().len();
        let gaps = self.inputs().rows().map(|row| {
            let (mut gaps, mut start) = (Vec::with_capacity(output_count - row.len()), 0);
            for present in row.iter().copied().chain([output_count as u32]) {
                gaps.extend(start..present);
                start = present + 1;
            }
            gaps
        });
        Network::from_rows(output_count, gaps)
            .expect("a complement is taken only of a small or dense network")
    }

    /// The number of tasks.
    pub fn task_count(&self) -> usize {
        self.inputs().neighbours.len()
    }

    /// Every task, by input and then by output.
    pub fn tasks(&self) -> impl Iterator<Item = Task> + Clone {
        self.inputs()
            .rows()
            .zip(0..)
            .flat_map(|(row, input)| row.iter().map(move |&output| Task { input, output }))
    }

    /// The place of a task in [`Network::tasks`], if the network has it.
    pub fn task_index(&self, task: Task) -> Option<usize> {
        let input = task.input as usize;
        if input >= self.inputs().len() {
            return None;
        }
        let place = self
            .inputs()
            .neighbours(input)
            .binary_search(&task.output)
            .ok()?;
        Some(self.inputs().starts[input] as usize + place)
    }

    /// The task at a place in [`Network::tasks`].
    pub(crate) fn task_at(&self, index: usize) -> Task {
        let Side { starts, neighbours } = self.inputs();
        Task {
            input: starts.partition_point(|&start| start as usize <= index) as u32 - 1,
            output: neighbours[index],
        }
    }

    /// Whether `input` feeds `output`.
    pub fn feeds(&self, input: u32, output: u32) -> bool {
        self.task_index(Task { input, output }).is_some()
    }
}

/// A network is serialised as its number of outputs and its rows, which are checked on reading.
impl Serialize for Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.outputs().len(), Vec::from_iter(self.inputs().rows())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Network, D::Error> {
        let (output_count, rows) = <(usize, Vec<Vec<u32>>)>::deserialize(deserializer)?;
        Network::from_rows(output_count, rows).map_err(serde::de::Error::custom)
    }
}

fn numbered(count: usize) -> Result<u32, BadNetwork> {
    u32::try_from(count).map_err(|_| BadNetwork::TooLarge)
}
