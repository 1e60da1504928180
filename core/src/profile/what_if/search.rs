//! Bounds what each change does to the capacity c of a connected network.
//!
//! After either change to task (i, j), an independent set without its task at output j is
//! independent in the old network. So the gain is at most 1, and comes from an old set of c tasks:
//! - A copy gains if some such set leaves j unused, and fed by no chosen input but i.
//! - A removal gains if, besides, some input of j feeds none of the chosen outputs.
//!
//! So each largest set that turns up settles many changes, and only the rest need a search.

use super::{Edit, Stage};
use rayon::prelude::*;
use std::cmp::Reverse;
use stroop_kernels::{Network, Settings, Solution, Task, solve};

const COPY: usize = Edit::CopyInput as usize;
const REMOVE: usize = Edit::Remove as usize;

/// The searches that run side by side before their results are shared.
const BATCH: usize = 16;

/// Preparing a search takes about as long as this many nodes for each task.
const NODES_PER_TASK: u64 = 50;

/// Lower and upper bounds on the gain of each [`Edit`] of a task.
pub(super) type Gains = [[i8; 2]; 2];

/// A smaller network whose capacity tells what some changes gain.
#[derive(Clone, Copy)]
enum Question {
    /// Without an output and its inputs. Unless that costs exactly 1, it settles all their copies.
    Output(u32),
    /// Without the task's output, and that output's other inputs.
    Copy(Task),
    /// Without the task.
    Remove(Task),
}

struct Search<'a> {
    network: &'a Network,
    capacity: usize,
    gains: Vec<Gains>,
}

/// The gains of each task, or `None` if cancelled. While `nodes_left` lasts, it settles first the
/// changes that free the most pairs.
pub(super) fn gains(
    network: &Network,
    freed: &[[u64; 2]],
    settings: &Settings,
    nodes_left: &mut u64,
    stage: &Stage,
) -> Option<Vec<Gains>> {
    let monitor = &stage.monitor.unobserved();
    let at_most = |freed: u64| i8::from(freed > 0);
    let loose = |freed: &[u64; 2]| [[0, at_most(freed[COPY])], [-1, at_most(freed[REMOVE])]];
    let whole = solve(network, settings, monitor);
    let mut search = Search {
        network,
        capacity: whole.lower(),
        gains: freed.iter().map(loose).collect(),
    };
    if !whole.is_exact() {
        // No gain can be proved over a capacity that is not itself known.
        return stage.advance(2 * freed.len()).map(|()| search.gains);
    }
    search.learn_from(&whole.witness);

    let mut tasks: Vec<_> = network.tasks().zip(freed).collect();
    tasks.sort_by_key(|(_, freed)| Reverse(freed[COPY]));
    let mut is_asked = vec![false; network.outputs().len()];
    let outputs = tasks.iter().map(|(task, _)| task.output);
    let outputs =
        outputs.filter(|&output| !std::mem::replace(&mut is_asked[output as usize], true));
    let rounds: [Vec<Question>; 3] = [
        outputs.map(Question::Output).collect(),
        tasks
            .iter()
            .map(|&(task, _)| Question::Copy(task))
            .collect(),
        tasks
            .iter()
            .map(|&(task, _)| Question::Remove(task))
            .collect(),
    ];
    for round in &rounds {
        let mut waiting = round.iter().copied();
        while waiting.len() > 0 && *nodes_left > 0 {
            let before = waiting.len();
            let open = waiting
                .by_ref()
                .filter(|&question| search.is_open(question));
            let batch: Vec<Question> = open.take(BATCH).collect();
            let answer =
                |&question: &Question| solve(&search.network_for(question), settings, monitor);
            let answers: Vec<_> = batch.par_iter().map(answer).collect();
            for (&question, answer) in batch.iter().zip(answers) {
                let nodes = answer.nodes + NODES_PER_TASK * freed.len() as u64;
                *nodes_left = nodes_left.saturating_sub(nodes);
                search.record(question, answer);
            }
            let is_about_tasks = !matches!(round[0], Question::Output(_));
            stage.advance(usize::from(is_about_tasks) * (before - waiting.len()))?;
        }
    }
    stage.advance(0).map(|()| search.gains)
}

impl Search<'_> {
    fn place(&self, task: Task) -> usize {
        self.network.task_index(task).expect("it is a task")
    }

    fn tasks_at(&self, output: u32) -> impl Iterator<Item = Task> {
        let inputs = self.network.outputs().neighbours(output as usize);
        inputs.iter().map(move |&input| Task { input, output })
    }

    fn is_open(&self, question: Question) -> bool {
        let is_open = |task, edit: usize| {
            let [lower, upper] = self.gains[self.place(task)][edit];
            lower < upper
        };
        match question {
            Question::Output(output) => {
                self.tasks_at(output)
                    .filter(|&task| is_open(task, COPY))
                    .count()
                    > 2
            }
            Question::Copy(task) => is_open(task, COPY),
            Question::Remove(task) => is_open(task, REMOVE),
        }
    }

    fn network_for(&self, question: Question) -> Network {
        let (output, spared) = match question {
            Question::Output(output) => (output, None),
            Question::Copy(task) | Question::Remove(task) => (task.output, Some(task.input)),
        };
        let rows = self.network.inputs().rows().zip(0..).map(|(row, input)| {
            let is_spared = spared == Some(input);
            let is_kept = is_spared
                || matches!(question, Question::Remove(_))
                || row.binary_search(&output).is_err();
            let row = if is_kept { row } else { &[] };
            row.iter()
                .copied()
                .filter(move |&other| !is_spared || other != output)
        });
        Network::from_rows(self.network.outputs().len(), rows).expect("it is part of a network")
    }

    fn record(&mut self, question: Question, mut answer: Solution<Task>) {
        let capacity = self.capacity;
        let cannot_gain = match question {
            // One more input adds at most one task.
            Question::Output(output) if answer.upper + 1 < capacity => {
                self.tasks_at(output).collect()
            }
            Question::Copy(task) if answer.upper < capacity => vec![task],
            Question::Output(_) | Question::Copy(_) => Vec::new(),
            Question::Remove(task) => {
                let gain = |size: usize| (size as i64 - capacity as i64).clamp(-1, 1) as i8;
                let place = self.place(task);
                let [lower, upper] = &mut self.gains[place][REMOVE];
                (*lower, *upper) = (
                    gain(answer.lower()).max(*lower),
                    gain(answer.upper).min(*upper),
                );
                answer.witness.retain(|chosen| chosen.output != task.output);
                Vec::new()
            }
        };
        for task in cannot_gain {
            let place = self.place(task);
            self.gains[place]
                .iter_mut()
                .for_each(|[_, upper]| *upper = 0.min(*upper));
        }
        if answer.witness.len() == capacity {
            self.learn_from(&answer.witness);
        }
    }

    /// Raises the lower bounds that follow from one largest set of the old network.
    fn learn_from(&mut self, largest: &[Task]) {
        let sides = self.network.sides();
        let mut is_chosen = sides.each_ref().map(|side| vec![false; side.len()]);
        let mut chosen_neighbours = sides.each_ref().map(|side| vec![0u32; side.len()]);
        for task in largest {
            for (side, end) in [task.input, task.output].into_iter().enumerate() {
                is_chosen[side][end as usize] = true;
                for &other in sides[side].neighbours(end as usize) {
                    chosen_neighbours[1 - side][other as usize] += 1;
                }
            }
        }
        let has_free_neighbour = [0, 1].map(|side| {
            let is_free = |&other: &u32| chosen_neighbours[1 - side][other as usize] == 0;
            Vec::from_iter(sides[side].rows().map(|row| row.iter().any(is_free)))
        });
        for (task, gains) in self.network.tasks().zip(&mut self.gains) {
            let ends = [task.input as usize, task.output as usize];
            let chosen = [0, 1].map(|side| is_chosen[side][ends[side]]);
            if chosen == [true, true] {
                continue;
            }
            // Without the task, this end would have no chosen neighbour.
            let is_freed =
                |side: usize| chosen_neighbours[side][ends[side]] == u32::from(chosen[1 - side]);
            let gains_task = |side: usize| {
                chosen[1 - side] && is_freed(side) && has_free_neighbour[side][ends[side]]
            };
            let removal = i8::from(gains_task(0) || gains_task(1));
            gains[REMOVE][0] = gains[REMOVE][0].max(removal);
            gains[COPY][0] = gains[COPY][0]
                .max(removal)
                .max(i8::from(!chosen[1] && is_freed(1)));
        }
    }
}
