//! Whether a given set of tasks can run together, and if not, why.

use crate::fault::{Fault, Faulty};
use crate::labels::LabelledNetwork;
use crate::text;
use serde::{Serialize, Serializer};
use serde_json::json;
use std::fmt;
use stroop_kernels::{Interference, Network, Task};

/// A name that picks out no single task.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownTask {
    /// It is not two labels with a separator between.
    #[error("`{0}` is not a task; write it as INPUT:OUTPUT")]
    Malformed(String),
    /// One of its ends is not in the network.
    #[error("there is no {side} `{label}`{advice}")]
    Component {
        /// `input` or `output`.
        side: &'static str,
        /// What was asked for.
        label: String,
        /// What may have been meant.
        advice: String,
    },
    /// Both ends exist, but the input does not feed the output.
    #[error("the network has no task {0}")]
    Absent(String),
    /// Labels that hold the separator let it be split in several ways.
    #[error("`{0}` could be several tasks; separate its ends with `->` or a comma")]
    Ambiguous(String),
}

impl Faulty for UnknownTask {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// The task called `input:output`, `input->output` or `input,output`.
pub fn find_task(labelled: &LabelledNetwork, name: &str) -> Result<Task, UnknownTask> {
    let splits = ["->", "→", ":", ","]
        .into_iter()
        .flat_map(|separator| name.match_indices(separator));
    let readings = splits.map(|(at, separator)| {
        let input = find_component(labelled, 0, name[..at].trim())?;
        let output = find_component(labelled, 1, name[at + separator.len()..].trim())?;
        let task = Task { input, output };
        let absent = || UnknownTask::Absent(labelled.task_name(task));
        labelled
            .network
            .feeds(input, output)
            .then_some(task)
            .ok_or_else(absent)
    });
    let (mut found, failed): (Vec<_>, Vec<_>) = readings.partition(Result::is_ok);
    if found.len() > 1 {
        return Err(UnknownTask::Ambiguous(name.into()));
    }
    let reading = found.pop().or(failed.into_iter().next());
    reading.unwrap_or_else(|| Err(UnknownTask::Malformed(name.into())))
}

fn find_component(
    labelled: &LabelledNetwork,
    side: usize,
    label: &str,
) -> Result<u32, UnknownTask> {
    let labels = [&labelled.inputs, &labelled.outputs][side];
    let count = labelled.network.sides()[side].len();
    let names = (0..count).map(|index| labels.name(index));
    if let Some(index) = names.clone().position(|name| name == label) {
        return Ok(index as u32);
    }
    let names: Vec<_> = names.collect();
    let advice = match text::closest(label, names.iter().map(AsRef::as_ref)) {
        _ if !labels.is_given() => {
            format!("; they are numbered from 0 to {}", count.saturating_sub(1))
        }
        Some(meant) => format!("; did you mean `{meant}`?"),
        None => String::new(),
    };
    Err(UnknownTask::Component {
        side: ["input", "output"][side],
        label: label.into(),
        advice,
    })
}

/// Two tasks that cannot run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The tasks.
    pub tasks: [Task; 2],
    /// How they interfere.
    pub interference: Interference,
}

impl Conflict {
    /// The third task through which the two interfere indirectly.
    pub fn link(&self) -> Option<Task> {
        match self.interference {
            Interference::Indirect(link) => Some(link),
            _ => None,
        }
    }

    /// The paper's word for this kind of interference.
    pub fn kind(&self) -> &'static str {
        match self.interference {
            Interference::Divergent => "divergent",
            Interference::Convergent => "convergent",
            Interference::Indirect(_) => "indirect",
        }
    }
}

/// Every interfering pair among distinct `tasks`. They can run together if there is none.
///
/// ```
/// use stroop_core::kernels::Network;
/// use stroop_core::profile::{conflicts, find_task};
///
/// let stroop = Network::from_rows(2, [vec![0, 1], vec![0]])?.into();
/// let tasks = [find_task(&stroop, "0:1")?, find_task(&stroop, "1:0")?];
/// assert_eq!(conflicts(&stroop.network, &tasks).next().unwrap().kind(), "indirect");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn conflicts(network: &Network, tasks: &[Task]) -> impl Iterator<Item = Conflict> {
    tasks.iter().enumerate().flat_map(move |(place, &a)| {
        tasks[place + 1..].iter().filter_map(move |&b| {
            let interference = Interference::between(network, a, b)?;
            Some(Conflict {
                tasks: [a, b],
                interference,
            })
        })
    })
}

/// A task with its labels. It prints as `color -> speech`, and is `["color", "speech"]` in JSON.
#[derive(Clone, Copy)]
pub struct NamedTask<'a>(pub(super) &'a LabelledNetwork, pub Task);

impl fmt::Display for NamedTask<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.task_name(self.1))
    }
}

impl Serialize for NamedTask<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.task_json(self.1).serialize(out)
    }
}

/// Whether some tasks can run together. It has the keys of `stroop profile --check --json`.
pub struct Verdict<'a> {
    labelled: &'a LabelledNetwork,
    /// The tasks, each once.
    pub tasks: Vec<Task>,
    /// The pairs that interfere.
    pub conflicts: Vec<Conflict>,
}

/// Checks the tasks that [`find_task`] finds under these names.
pub fn check<'a>(
    labelled: &'a LabelledNetwork,
    names: &[String],
) -> Result<Verdict<'a>, UnknownTask> {
    let mut tasks = Vec::new();
    for name in names {
        let task = find_task(labelled, name)?;
        if !tasks.contains(&task) {
            tasks.push(task);
        }
    }
    let conflicts = conflicts(&labelled.network, &tasks).collect();
    Ok(Verdict {
        labelled,
        tasks,
        conflicts,
    })
}

impl Serialize for Verdict<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let named = |task| NamedTask(self.labelled, task);
        let describe = |conflict: &Conflict| {
            let through = conflict.link().map(named);
            json!({"tasks": conflict.tasks.map(named), "kind": conflict.kind(), "through": through})
        };
        let tasks = Vec::from_iter(self.tasks.iter().copied().map(named));
        let conflicts = Vec::from_iter(self.conflicts.iter().map(describe));
        json!({"tasks": tasks, "independent": conflicts.is_empty(), "conflicts": conflicts})
            .serialize(out)
    }
}
