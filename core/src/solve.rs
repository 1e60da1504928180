//! Solves a user's network or graph, and gives the answer in the user's own labels.

use crate::data::{BadData, at_least_zero};
use crate::fault::{Fault, Faulty};
use crate::labels::{LabelledGraph, LabelledNetwork};
use serde::Serialize;
use serde_json::{Number, Value};
use std::borrow::Cow;
use std::fmt;
use std::time::Instant;
use stroop_kernels::graded::{self, BadProblem};
use stroop_kernels::{
    self as kernels, Graph, GraphTooLarge, Kernel, Monitor, Settings, Solution, Task,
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

    /// What to tell a user who asks this of a network without weights.
    pub fn warning(&self, labelled: &LabelledNetwork) -> Option<&'static str> {
        let has_use = self.is_graded() && labelled.weights.is_none();
        has_use.then_some("every task has weight 1; in an edge list, weights are the third column or the one headed `weight`")
    }

    /// Whether the weights matter, beyond the threshold.
    pub fn is_graded(&self) -> bool {
        self.values || self.tolerance.is_some_and(|tolerance| tolerance != 0.0)
    }

    /// The network that this question is about, if it is within the limits of the searches.
    pub fn subject<'a>(
        &self,
        labelled: &'a LabelledNetwork,
        settings: &Settings,
    ) -> Result<Cow<'a, LabelledNetwork>, SolveError> {
        let labelled = match self.threshold {
            Some(threshold) => Cow::Owned(labelled.above(threshold)?),
            None => Cow::Borrowed(labelled),
        };
        let tasks = labelled.network.task_count();
        if settings.kernel == Kernel::Graph && tasks > Graph::MAX_VERTICES {
            return Err(GraphTooLarge(tasks).into());
        }
        Ok(labelled)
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
    /// The witness: an `[input, output]` pair of labels for each task, or a label for each vertex.
    pub tasks: Vec<Value>,
    /// For a network with labels, the same tasks by position from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indices: Option<Vec<[u32; 2]>>,
    /// The solve was stopped early.
    #[serde(skip)]
    pub cancelled: bool,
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
        let plain = |label: &Value| {
            label
                .as_str()
                .map_or_else(|| label.to_string(), String::from)
        };
        self.tasks
            .iter()
            .map(move |member| match member.as_array() {
                Some(ends) => format!("{} -> {}", plain(&ends[0]), plain(&ends[1])),
                None => plain(member),
            })
    }

    /// What would narrow the bounds, if they do not meet.
    pub fn advice(&self) -> Option<String> {
        let advice = match self.budget_needed {
            _ if self.exact || self.cancelled => return None,
            Some(budget) => format!("--budget {budget:e} should narrow these bounds"),
            None => "no realistic --budget would narrow these bounds, though a larger --effort may raise the lower one".into(),
        };
        Some(advice)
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
        match (self.exact, self.cancelled) {
            (true, _) => write!(f, "{lower} (exact; ")?,
            (false, true) => write!(f, "between {lower} and {upper} (interrupted; ")?,
            (false, false) => write!(f, "between {lower} and {upper} (")?,
        }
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

/// Answers `question` about a network, on the current rayon pool.
///
/// ```
/// use stroop_core::kernels::{Monitor, Network, Settings};
/// use stroop_core::solve::{Question, solve_network};
///
/// let network = Network::from_rows(2, [vec![0], vec![0, 1], vec![1]])?.into();
/// let answer = solve_network(&network, &Question::default(), &Settings::default(), &Monitor::default())?;
/// assert_eq!(Vec::from_iter(answer.names()), ["0 -> 0", "2 -> 1"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_network(
    labelled: &LabelledNetwork,
    question: &Question,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Answer, SolveError> {
    let labelled = question.subject(labelled, settings)?;
    let start = Instant::now();
    let (answer, witness) = if question.is_graded() {
        let ones = || vec![1.0; labelled.network.task_count()].into();
        let weights = labelled.weights.as_deref().map_or_else(ones, Cow::Borrowed);
        let tolerance = question.tolerance.unwrap_or(0.0);
        let problem =
            graded::Problem::new(&labelled.network, &weights, tolerance, question.values)?;
        let solution = graded::solve(&problem, settings, monitor);
        (
            Answer::of_graded(&solution, question.values, start),
            solution.witness,
        )
    } else {
        let solution = kernels::solve(&labelled.network, settings, monitor);
        (Answer::of(&solution, start), solution.witness)
    };
    let indices = witness.iter().map(|task| [task.input, task.output]);
    let name = |&task: &Task| Value::from(labelled.task_json(task));
    Ok(Answer {
        threshold: question.threshold,
        tolerance: question.tolerance,
        tasks: witness.iter().map(name).collect(),
        indices: labelled.has_labels().then(|| indices.collect()),
        ..answer
    })
}

/// Finds the largest independent set of an interference graph, on the current rayon pool.
pub fn solve_graph(labelled: &LabelledGraph, settings: &Settings, monitor: &Monitor) -> Answer {
    let start = Instant::now();
    let solution = kernels::solve_graph(&labelled.graph, settings, monitor);
    let answer = Answer::of(&solution, start);
    let vertices = solution
        .witness
        .iter()
        .map(|&vertex| labelled.vertex_json(vertex));
    Answer {
        tasks: vertices.collect(),
        ..answer
    }
}
