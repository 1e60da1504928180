//! Whether a given set of tasks can run together, and if not, why.

use crate::labels::LabelledNetwork;
use crate::structure::{Finder, NoSuchTask, Structure};
use serde::{Serialize, Serializer};
use serde_json::json;
use std::fmt;
use stroop_kernels::{Interference, Network, Path, Task};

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
/// use stroop_core::kernels::{Network, Task};
/// use stroop_core::profile::conflicts;
///
/// let stroop = Network::from_rows(2, [vec![0, 1], vec![0]])?;
/// let tasks = [Task { input: 0, output: 1 }, Task { input: 1, output: 0 }];
/// assert_eq!(conflicts(&stroop, &tasks).next().unwrap().kind(), "indirect");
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
    structure: &'a Structure,
    /// The tasks, each once.
    pub tasks: Vec<Path>,
    /// The pairs that interfere.
    pub clashes: Vec<Clash>,
}

/// Two of a verdict's tasks that interfere.
pub struct Clash {
    /// Their places among the tasks.
    pub places: [usize; 2],
    /// In a network, the first layer in which they do, from 0, and how their edges there do.
    pub cause: Option<(usize, Conflict)>,
}

/// Checks the tasks that [`Finder::find`] finds under these names.
pub fn check<'a>(structure: &'a Structure, names: &[String]) -> Result<Verdict<'a>, NoSuchTask> {
    let (finder, mut tasks) = (Finder::new(structure), Vec::new());
    for name in names {
        let task = finder.find(name)?;
        if !tasks.contains(&task) {
            tasks.push(task);
        }
    }
    let pathways = structure.pathways(tasks.iter());
    let clash = |places @ [a, b]: [usize; 2]| {
        let interfere = match (structure, &pathways) {
            (Structure::Graph(it), _) => it
                .graph
                .has_edge(tasks[a][0] as usize, tasks[b][0] as usize),
            (_, pathways) => pathways
                .as_ref()
                .is_some_and(|all| !all.are_independent(&places)),
        };
        let cause = structure
            .layers()
            .iter()
            .enumerate()
            .find_map(|(level, layer)| {
                let edges = places.map(|place| Task {
                    input: tasks[place][level],
                    output: tasks[place][level + 1],
                });
                Some((level, conflicts(layer, &edges).next()?))
            });
        interfere.then_some(Clash { places, cause })
    };
    let pairs = (0..tasks.len()).flat_map(|a| (a + 1..tasks.len()).map(move |b| [a, b]));
    Ok(Verdict {
        structure,
        clashes: pairs.filter_map(clash).collect(),
        tasks,
    })
}

impl Serialize for Verdict<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let levels = self.structure.levels();
        let tasks = Vec::from_iter(self.tasks.iter().map(|task| self.structure.task_json(task)));
        let describe = |&Clash { places, cause }: &Clash| {
            let mut described = json!({"tasks": places.map(|place| &tasks[place])});
            if let Some((layer, conflict)) = cause {
                let label = |level: usize, at: u32| levels[level].0.json(at as usize);
                let ends = |link: Task| [label(layer, link.input), label(layer + 1, link.output)];
                described["kind"] = conflict.kind().into();
                described["through"] = json!(conflict.link().map(ends));
                if levels.len() > 2 {
                    described["layer"] = (layer + 1).into();
                }
            }
            described
        };
        let conflicts = Vec::from_iter(self.clashes.iter().map(describe));
        json!({"tasks": tasks, "independent": conflicts.is_empty(), "conflicts": conflicts})
            .serialize(out)
    }
}
