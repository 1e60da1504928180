//! Tasks by their names, and back.

use super::Structure;
use crate::data::excerpt;
use crate::fault::{Fault, Faulty};
use crate::text;
use foldhash::HashMap;
use serde_json::Value;
use std::borrow::Cow;
use stroop_kernels::Path;

/// A task as people read it, from its JSON and what stands between its labels.
pub(crate) fn task_name(task: &Value, joint: &str) -> String {
    match task {
        Value::Array(labels) => {
            Vec::from_iter(labels.iter().map(|label| task_name(label, ""))).join(joint)
        }
        Value::String(label) => label.clone(),
        number => number.to_string(),
    }
}

/// Some labels pick out no single task.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSuchTask {
    /// There are more or fewer labels than a task has.
    #[error("`{name}` is not a task; write it as {form}")]
    Malformed {
        /// What was asked for.
        name: String,
        /// What a task looks like.
        form: String,
    },
    /// One of its components is not in the network.
    #[error("there is no {side} `{label}`{advice}")]
    Component {
        /// The level, such as `input`.
        side: &'static str,
        /// What was asked for.
        label: String,
        /// What may have been meant.
        advice: String,
    },
    /// Its components exist, but they make no task.
    #[error("the network has no task {0}")]
    Absent(String),
    /// Labels that hold the separator let it be split in several ways.
    #[error("`{0}` could be several tasks; separate its ends with `->` or a comma")]
    Ambiguous(String),
}

impl Faulty for NoSuchTask {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// Looks up the tasks of one structure.
pub struct Finder<'a> {
    structure: &'a Structure,
    /// For each level, the place of each name.
    places: Vec<HashMap<Cow<'a, str>, u32>>,
}

impl<'a> Finder<'a> {
    /// Takes time in proportion to the number of components.
    pub fn new(structure: &'a Structure) -> Finder<'a> {
        let places = structure.levels().into_iter().map(|(labels, width)| {
            let name = |at: usize| labels.name(at + Finder::first_number(structure, labels));
            (0..width).map(name).zip(0..).collect()
        });
        Finder {
            structure,
            places: places.collect(),
        }
    }

    /// Without labels, only a graph's vertices count from 1.
    fn first_number(structure: &Structure, labels: &crate::labels::Labels) -> usize {
        usize::from(matches!(structure, Structure::Graph(_)) && !labels.is_given())
    }

    /// What the components of a level are called.
    fn side(&self, level: usize) -> &'static str {
        match self.structure {
            Structure::Graph(_) => "vertex",
            Structure::Undirected(_) => "node",
            _ if level == 0 => "input",
            _ if level + 1 == self.places.len() => "output",
            _ => "hidden component",
        }
    }

    fn malformed(&self, name: &str) -> NoSuchTask {
        let first_word = |level| self.side(level).split(' ').next().unwrap_or_default();
        let form = Vec::from_iter((0..self.places.len()).map(first_word)).join(":");
        NoSuchTask::Malformed {
            name: excerpt(name),
            form: form.to_uppercase(),
        }
    }

    fn component(&self, level: usize, label: &str) -> Result<u32, NoSuchTask> {
        self.places[level].get(label).copied().ok_or_else(|| {
            let (labels, width) = self.structure.levels()[level];
            let advice = if labels.is_given() {
                let names = Vec::from_iter((0..width).map(|at| labels.name(at)));
                let meant = text::closest(label, names.iter().map(AsRef::as_ref));
                meant.map_or_else(String::new, |meant| {
                    format!("; did you mean `{}`?", excerpt(meant))
                })
            } else {
                let first = Finder::first_number(self.structure, labels);
                format!(
                    "; they are numbered from {first} to {}",
                    (first + width).saturating_sub(1)
                )
            };
            NoSuchTask::Component {
                side: self.side(level),
                label: excerpt(label),
                advice,
            }
        })
    }

    /// The components with these `labels`, one for each level. They need not make a task.
    pub(super) fn components(&self, labels: &[impl AsRef<str>]) -> Result<Path, NoSuchTask> {
        let labels = labels.iter().map(AsRef::as_ref);
        if labels.len() != self.places.len() {
            return Err(self.malformed(&Vec::from_iter(labels).join(":")));
        }
        let components = |labels: &mut dyn Iterator<Item = &str>| -> Result<Path, _> {
            (labels
                .enumerate()
                .map(|(level, label)| self.component(level, label)))
            .collect()
        };
        components(&mut labels.clone()).or_else(|fault| match self.structure {
            Structure::Network(labelled) if labelled.inputs.is_either_end => {
                components(&mut labels.rev()).map_err(|_| fault)
            }
            _ => Err(fault),
        })
    }

    /// The task that these components make.
    pub(super) fn task(&self, mut task: Path) -> Result<Path, NoSuchTask> {
        if matches!(self.structure, Structure::Undirected(_)) {
            task.sort_unstable();
        }
        match self.structure.has(&task) {
            true => Ok(task),
            false => Err(NoSuchTask::Absent(self.structure.task_name(&task))),
        }
    }

    /// The task called `input:output`, `input->output` or `input,output`, with any hidden components
    /// between. Only the labels of a task with two ends may hold their separator themselves.
    pub fn find(&self, name: &str) -> Result<Path, NoSuchTask> {
        let splits = |separator| match self.places.len() {
            1 => vec![vec![name]],
            2 => (name.match_indices(separator))
                .map(|(at, _)| vec![&name[..at], &name[at + str::len(separator)..]])
                .collect(),
            _ => vec![name.split(separator).collect()],
        };
        let readings = (["->", "→", "--", ":", ","].into_iter().flat_map(splits))
            .filter(|labels| labels.len() == self.places.len())
            .map(|labels| Vec::from_iter(labels.into_iter().map(str::trim)))
            .map(|labels| self.task(self.components(&labels)?));
        let (mut found, failed): (Vec<_>, Vec<_>) = readings.partition(Result::is_ok);
        found.dedup();
        if found.len() > 1 {
            return Err(NoSuchTask::Ambiguous(name.into()));
        }
        let reading = found.pop().or(failed.into_iter().next());
        reading.unwrap_or_else(|| Err(self.malformed(name)))
    }
}
