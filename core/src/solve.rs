//! Solves a user's network or graph, and gives the answer in the user's own labels.

use crate::data::{BadData, at_least_zero};
use crate::fault::{Fault, Faulty};
use crate::labels::LabelledNetwork;
use crate::structure::{Among, Structure, TooManyTasks, path_of, task_name};
use serde::Serialize;
use serde_json::{Number, Value};
use std::borrow::Cow;
use std::fmt;
use std::time::Instant;
use stroop_kernels::graded::{self, BadProblem};
use stroop_kernels::{
    self as kernels, GENERAL_PRICE, Graph, GraphTooLarge, Kernel, Monitor, Network, Path, Settings,
    Solution, Task,
};

/// What is asked of a network. The default is its capacity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Question {
    /// Tasks whose weight is at most this in size are removed first.
    pub threshold: Option<f64>,
    /// A task may take interference up to this multiple of its own weight. `None` is 0.
    pub tolerance: Option<f64>,
    /// The total weight is maximised, and not the number of tasks.
    pub values: bool,
}

impl Question {
    /// A question for each threshold with each tolerance. Either list may be empty.
    pub fn each(
        thresholds: &[f64],
        tolerances: &[f64],
        values: bool,
    ) -> Result<Vec<Question>, BadData> {
        let (thresholds, tolerances) = (optional(thresholds)?, optional(tolerances)?);
        let with = |threshold| {
            tolerances.iter().map(move |&tolerance| Question {
                threshold,
                tolerance,
                values,
            })
        };
        Ok(thresholds.into_iter().flat_map(with).collect())
    }

    /// The threshold with which to read a network, so that all the `questions` can be asked of it.
    /// Under a tolerance, a matrix without zeros is meaningful as it is.
    pub fn reading_threshold(questions: &[Question]) -> Option<f64> {
        let lowest = |question: &Question| question.threshold.or(question.tolerance.map(|_| 0.0));
        questions.iter().filter_map(lowest).reduce(f64::min)
    }

    /// What to tell a user who asks this of a network without weights, or of tasks without rewards.
    pub fn warning(&self, structure: &Structure, among: Option<&Among>) -> Option<&'static str> {
        let is_unweighted = matches!(structure, Structure::Network(it) if it.weights.is_none());
        let has_tolerance = self.tolerance.is_some_and(|tolerance| tolerance != 0.0);
        match among {
            Some(among) if self.values && !among.has_rewards() => Some(
                "every task of --among has reward 1; rewards are the third column, or the one headed `reward` or `weight`",
            ),
            Some(_) if !has_tolerance => None,
            _ => (self.is_graded() && is_unweighted).then_some(
                "every task has weight 1; in an edge list, weights are the third column or the one headed `weight`",
            ),
        }
    }

    /// Whether the weights matter, beyond the threshold.
    pub fn is_graded(&self) -> bool {
        self.values || self.tolerance.is_some_and(|tolerance| tolerance != 0.0)
    }

    /// What this question is about, if it is within the limits of the searches.
    pub fn subject<'a>(
        &self,
        structure: &'a Structure,
        among: Option<&Among>,
        settings: &Settings,
    ) -> Result<Cow<'a, Structure>, SolveError> {
        let structure = structure.above(self.threshold)?;
        let is_listed = match &*structure {
            Structure::Network(_) => false,
            other if self.is_graded() => return Err(SolveError::NotGraded(other.kind())),
            Structure::Deep(deep) => among.is_some() || !deep.has_every_path(),
            Structure::Undirected(_) | Structure::Graph(_) => true,
        };
        match among.map_or(structure.task_count(), |among| among.0.len()) {
            ..=Graph::MAX_VERTICES => Ok(structure),
            tasks if is_listed => Err(TooManyTasks(tasks, Graph::MAX_VERTICES).into()),
            tasks if settings.kernel == Kernel::Graph => Err(GraphTooLarge(tasks).into()),
            _ => Ok(structure),
        }
    }
}

fn optional(values: &[f64]) -> Result<Vec<Option<f64>>, BadData> {
    match values {
        [] => Ok(vec![None]),
        _ => values
            .iter()
            .map(|&value| at_least_zero(value).map(Some))
            .collect(),
    }
}

/// A question cannot be asked of a network.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SolveError {
    /// The threshold or the tolerance is out of range.
    #[error(transparent)]
    Data(#[from] BadData),
    /// The weights or the tolerance cannot be used.
    #[error(transparent)]
    Graded(#[from] BadProblem),
    /// The interference graph cannot be stored.
    #[error("{0}; leave out --kernel graph")]
    GraphTooLarge(#[from] GraphTooLarge),
    /// The tasks are solved through their interference graph, which cannot be stored.
    #[error(transparent)]
    Tasks(#[from] TooManyTasks),
    /// The question is about weights, and the tasks are not those of a network of one layer.
    #[error("--tolerance and --values take a network of one layer, but this is {0}")]
    NotGraded(&'static str),
}

impl Faulty for SolveError {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// Proved bounds and a witness, with the keys of `stroop solve --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// The threshold, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// The tolerance, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    /// The size of the witness, or its total weight.
    pub lower: Number,
    /// No set of tasks that can run together is larger, or weighs more.
    pub upper: Number,
    /// Whether the bounds meet.
    pub exact: bool,
    /// What proved `upper`.
    pub upper_method: &'static str,
    /// About how large a budget would narrow the bounds, where a realistic one would.
    pub budget_needed: Option<u64>,
    /// The search nodes spent.
    pub nodes: u64,
    /// The time that the solve took.
    pub seconds: f64,
    /// The witness: the labels of each task's components, such as `[input, output]`, or of each vertex.
    pub tasks: Vec<Value>,
    /// For a network with labels, the same tasks by position from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indices: Option<Vec<Path>>,
    /// The solve was stopped early.
    #[serde(skip)]
    pub cancelled: bool,
    #[serde(skip)]
    joint: &'static str,
}

impl Answer {
    /// An answer of 0 that took the time since `start`.
    fn since(start: Instant) -> Answer {
        Answer {
            threshold: None,
            tolerance: None,
            lower: 0.into(),
            upper: 0.into(),
            exact: true,
            upper_method: "",
            budget_needed: None,
            nodes: 0,
            seconds: start.elapsed().as_secs_f64(),
            tasks: Vec::new(),
            indices: None,
            cancelled: false,
            joint: "",
        }
    }

    fn of<Member>(solution: &Solution<Member>, start: Instant) -> Answer {
        let Solution {
            nodes,
            budget_needed,
            cancelled,
            ..
        } = *solution;
        Answer {
            lower: solution.lower().into(),
            upper: solution.upper.into(),
            exact: solution.is_exact(),
            upper_method: solution.upper_method.name(),
            nodes,
            budget_needed,
            cancelled,
            ..Answer::since(start)
        }
    }

    fn of_graded(solution: &graded::Solution, values: bool, start: Instant) -> Answer {
        let total = |total: f64| {
            Number::from_f64(total)
                .filter(|_| values)
                .unwrap_or((total as u64).into())
        };
        Answer {
            lower: total(solution.lower),
            upper: total(solution.upper),
            exact: solution.is_exact,
            upper_method: solution.upper_method,
            budget_needed: solution.budget_needed,
            nodes: solution.nodes,
            cancelled: solution.cancelled,
            ..Answer::since(start)
        }
    }

    /// Each member of the witness as people read it: `color -> speech`, or a vertex's name.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.tasks.iter().map(|task| task_name(task, self.joint))
    }

    /// What would narrow the bounds, if they do not meet.
    pub fn advice(&self) -> Option<String> {
        (!self.exact && !self.cancelled).then(|| advice(self.budget_needed, "raise the lower"))
    }
}

/// What would narrow a bracket, of which local search may `move_one`.
pub(crate) fn advice(budget_needed: Option<u64>, move_one: &str) -> String {
    match budget_needed {
        Some(budget) => format!("--budget {budget:e} should narrow these bounds"),
        None => format!(
            "no realistic --budget would narrow these bounds, though a larger --effort may {move_one} one"
        ),
    }
}

/// Writes a value or a bracket, and opens the parenthesis that follows.
pub(crate) fn write_bounds(
    f: &mut fmt::Formatter<'_>,
    [lower, upper]: [&dyn fmt::Display; 2],
    exact: bool,
    cancelled: bool,
) -> fmt::Result {
    match (exact, cancelled) {
        (true, _) => write!(f, "{lower} (exact; "),
        (false, true) => write!(f, "between {lower} and {upper} (interrupted; "),
        (false, false) => write!(f, "between {lower} and {upper} ("),
    }
}

/// As in `3 (exact; upper bound by counting, 0 nodes, 0.000 s)`.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Answer {
            lower,
            upper,
            upper_method,
            nodes,
            seconds,
            ..
        } = self;
        write_bounds(f, [lower, upper], self.exact, self.cancelled)?;
        write!(
            f,
            "upper bound by {upper_method}, {nodes} nodes, {seconds:.3} s"
        )?;
        match self.advice() {
            Some(advice) => write!(f, "; {advice})"),
            None => write!(f, ")"),
        }
    }
}

/// Answers `question` about all the tasks of `structure`, or those `among` which it may choose, on
/// the current rayon pool.
///
/// ```
/// use stroop_core::kernels::{Monitor, Network, Settings};
/// use stroop_core::{solve::{Question, solve}, structure::Structure};
///
/// let network = Structure::Network(Network::from_rows(2, [vec![0], vec![0, 1], vec![1]])?.into());
/// let answer = solve(&network, &Question::default(), None, &Settings::default(), &Monitor::default())?;
/// assert_eq!(Vec::from_iter(answer.names()), ["0 -> 0", "2 -> 1"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(
    structure: &Structure,
    question: &Question,
    among: Option<&Among>,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Answer, SolveError> {
    let structure = &*question.subject(structure, among, settings)?;
    let (start, among) = (Instant::now(), among.map(|among| among.within(structure)));
    let counted = |solution: Solution<Path>| (Answer::of(&solution, start), solution.witness);
    let weighed = |labelled: &LabelledNetwork, values: Option<&[f64]>| {
        let ones = || vec![1.0; labelled.network.task_count()].into();
        let weights = labelled.weights.as_deref().map_or_else(ones, Cow::Borrowed);
        let tolerance = question.tolerance.unwrap_or(0.0);
        let problem =
            graded::Problem::new(&labelled.network, &weights, tolerance, question.values)?;
        let problem = values.map_or(Ok(problem), |values| problem.with_values(values))?;
        let solution = graded::solve(&problem, settings, monitor);
        let answer = Answer::of_graded(&solution, question.values, start);
        Ok::<_, BadProblem>((answer, solution.witness.into_iter().map(path_of).collect()))
    };
    let (answer, witness) = match (structure, among) {
        (Structure::Network(labelled), None) if question.is_graded() => weighed(labelled, None)?,
        (Structure::Network(labelled), Some(Among(among))) => {
            let near = between_ends(labelled, &among);
            if !question.is_graded() && near.network.task_count() == among.len() {
                counted(kernels::solve(&near.network, settings, monitor).map(path_of))
            } else if question.is_graded() || among.len() > Graph::MAX_VERTICES {
                let value =
                    |task| match among.binary_search_by_key(&&path_of(task), |(task, _)| task) {
                        Ok(at) if question.values => among[at].1,
                        found => f64::from(found.is_ok()),
                    };
                weighed(
                    &near,
                    Some(&Vec::from_iter(near.network.tasks().map(value))),
                )?
            } else {
                let tasks = among.into_iter().map(|(task, _)| task).collect();
                counted(bound_listed(structure, tasks, settings, monitor))
            }
        }
        (_, Some(Among(among))) => {
            let tasks = among.into_iter().map(|(task, _)| task).collect();
            counted(bound_listed(structure, tasks, settings, monitor))
        }
        (_, None) => counted(bound_all(structure, settings, monitor)?),
    };
    let has_indices = match structure {
        Structure::Network(labelled) => labelled.has_labels(),
        Structure::Deep(deep) => deep.levels.iter().any(|level| level.is_given()),
        Structure::Undirected(_) | Structure::Graph(_) => false,
    };
    Ok(Answer {
        threshold: question.threshold,
        tolerance: question.tolerance,
        tasks: witness
            .iter()
            .map(|task| structure.task_json(task))
            .collect(),
        indices: has_indices.then_some(witness),
        joint: structure.joint(),
        ..answer
    })
}

/// The network without the pathways of components that none of `tasks` uses, which are never active.
fn between_ends(labelled: &LabelledNetwork, tasks: &[(Path, f64)]) -> LabelledNetwork {
    let sides = labelled.network.sides().each_ref();
    let mut is_end = sides.map(|side| vec![false; side.len()]);
    for (task, _) in tasks {
        (0..2).for_each(|side| is_end[side][task[side] as usize] = true);
    }
    let stays = |task: &Task| is_end[0][task.input as usize] && is_end[1][task.output as usize];
    let kept = labelled.network.tasks().filter(stays);
    let weights = labelled.weights.as_ref().map(|weights| {
        let weighted = labelled.network.tasks().zip(weights);
        weighted
            .filter_map(|(task, &weight)| stays(&task).then_some(weight))
            .collect()
    });
    let network = Network::from_tasks(sides[0].len(), sides[1].len(), kept);
    LabelledNetwork {
        weights,
        ..network.expect("its tasks are the network's").into()
    }
}

/// Bounds the capacity within `tasks`, of which there are no more than a graph has vertices.
fn bound_listed(
    structure: &Structure,
    mut tasks: Vec<Path>,
    settings: &Settings,
    monitor: &Monitor,
) -> Solution<Path> {
    let pathways = structure
        .pathways(tasks.iter())
        .expect("no tasks are chosen from a graph");
    let solution =
        kernels::solve_pathways(&pathways, settings, monitor).expect("they were counted");
    solution.map(|at| std::mem::take(&mut tasks[at]))
}

fn bound_all(
    structure: &Structure,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Solution<Path>, TooManyTasks> {
    Ok(match structure {
        Structure::Network(labelled) => {
            kernels::solve(&labelled.network, settings, monitor).map(path_of)
        }
        Structure::Deep(deep) if deep.has_every_path() => {
            kernels::solve_deep(&deep.network, settings, monitor)
        }
        Structure::Graph(labelled) => kernels::solve_graph(&labelled.graph, settings, monitor)
            .map(|vertex| vec![vertex as u32]),
        _ => bound_listed(
            structure,
            structure.tasks(Graph::MAX_VERTICES)?,
            settings,
            monitor,
        ),
    })
}

/// The lower and upper bound on the capacity, and the nodes that they took. The budget and the nodes
/// are counted as for a network, even in a graph.
pub(crate) fn bracket(
    structure: &Structure,
    settings: &Settings,
    monitor: &Monitor,
) -> ([usize; 2], u64) {
    let unit = match structure {
        Structure::Graph(_) => GENERAL_PRICE,
        _ => 1,
    };
    let budget = settings.budget / unit;
    match bound_all(
        structure,
        &Settings {
            budget,
            ..*settings
        },
        monitor,
    ) {
        Ok(solution) => ([solution.lower(), solution.upper], solution.nodes * unit),
        Err(TooManyTasks(count, _)) => ([1, count], 0),
    }
}
