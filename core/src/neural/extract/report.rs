//! `extract` as one call: two layers in, a network and its capacity out.

use super::{Doubt, Extraction, LAYERS, Layer, Similarity, layer};
use crate::kernels::{self, Monitor, Settings};
use crate::labels::{LabelledNetwork, Labels};
use crate::neural::NeuralError;
use crate::neural::error::{check_range, check_running};
use serde::Serialize;

/// How to read and group the layers. The fields are the flags of `stroop extract`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    /// Whether the layers hold correlations between tasks. If not given they hold activity, and a
    /// matrix that looks like correlations is refused.
    pub similarity: Option<bool>,
    /// The number of units behind given correlations.
    pub units: Option<usize>,
    /// Group tasks by correlations above this, as the paper does.
    pub threshold: Option<f64>,
    /// Take the likeliest network even where the grouping is not clear.
    pub guess: bool,
}

/// The tasks of a recording, grouped at both layers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Grouped {
    /// Each task's name.
    pub names: Vec<String>,
    /// The similarities at the hidden and the output layer.
    #[serde(skip)]
    pub layers: [Similarity; 2],
    /// Each task's input and output.
    #[serde(skip)]
    pub extraction: Extraction,
    /// A sentence for each reason why the grouping is not clear.
    #[serde(skip)]
    pub doubts: Vec<String>,
}

/// A network found in a recording. It serialises with the keys of `extract --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Extracted {
    /// Each task's input and output.
    pub tasks: Vec<[u32; 2]>,
    /// The tasks' names, and what a figure needs.
    #[serde(flatten)]
    pub grouped: Grouped,
    /// The capacity, if its bounds meet.
    pub capacity: Option<usize>,
    /// The capacity is at least this.
    pub lower: usize,
    /// The capacity is at most this.
    pub upper: usize,
    /// Rows that can be performed together.
    pub witness: Vec<usize>,
    /// Whether both layers show a clear grouping, and it gives each task a pathway of its own.
    pub clear: bool,
    /// Why the grouping is not clear.
    pub warnings: Vec<String>,
}

impl Extracted {
    /// The network, with inputs `in0`, `in1`, … and outputs `out0`, `out1`, ….
    pub fn network(&self) -> LabelledNetwork {
        let network = self.grouped.extraction.network();
        let [inputs, outputs] = [("in", 0), ("out", 1)].map(|(prefix, side)| {
            let names = (0..network.sides()[side].len()).map(|index| format!("{prefix}{index}"));
            Labels::from(names.collect::<Vec<_>>())
        });
        LabelledNetwork {
            inputs,
            outputs,
            ..network.into()
        }
    }
}

/// Finds the network in the hidden and the output layer, and solves it on the current rayon pool.
pub fn extract(
    layers: &[Layer; 2],
    options: &Options,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Extracted, NeuralError> {
    check_range("threshold", options.threshold.unwrap_or(0.0), -1.0..=1.0)?;
    check_range("units", options.units.unwrap_or(2), 2..=u32::MAX as usize)?;
    if options.units.is_some() && options.similarity != Some(true) {
        let problem = "--units goes with --similarity; activity shows its own number of units";
        return Err(NeuralError::Invalid(problem.into()));
    }
    let (names, similarities) = layer::measure(layers, options, monitor)?;
    check_running(monitor)?;
    let extraction = Extraction::of(&similarities, options.threshold, monitor);
    check_running(monitor)?;
    let sentence = |at: usize| {
        let (source, layer, doubt) = (&layers[at].source, LAYERS[at], extraction.doubts[at]?);
        Some(format!(
            "{source}: no clear grouping at the {layer} layer: {doubt}"
        ))
    };
    let network = extraction.network();
    let unidentified = extraction.shared_pathway().map(|rows| {
        let [first, second] = rows.map(|row| &names[row]);
        let (tasks, pathways) = (names.len(), network.task_count());
        format!(
            "the inputs are not identified, so the capacity may be wrong: tasks `{first}` and `{second}` have the same input and output, and the {tasks} tasks fall on only {pathways} of the network's pathways\n\
             a hidden layer near the output groups tasks by their outputs, so try an earlier one; if rows repeat a task, give them as runs"
        )
    });
    let doubts = (0..LAYERS.len()).filter_map(sentence).chain(unidentified);
    let grouped = Grouped {
        doubts: doubts.collect(),
        names,
        layers: similarities,
        extraction,
    };
    let extraction = &grouped.extraction;
    // No threshold could group uncorrelated tasks otherwise, so there is nothing to ask the user.
    let needs_choice = |&doubt: &Doubt| doubt != Doubt::Uncorrelated;
    if !options.guess && extraction.doubts.iter().flatten().any(needs_choice) {
        return Err(NeuralError::Unclear(Box::new(grouped)));
    }
    let solution = kernels::solve(&network, settings, monitor);
    check_running(monitor)?;
    let row_of = |task| extraction.tasks.iter().position(|row| row == task);
    let mut witness: Vec<usize> = solution.witness.iter().filter_map(row_of).collect();
    witness.sort_unstable();
    Ok(Extracted {
        tasks: (extraction.tasks.iter())
            .map(|task| [task.input, task.output])
            .collect(),
        capacity: solution.is_exact().then_some(solution.upper),
        lower: solution.lower(),
        upper: solution.upper,
        witness,
        clear: extraction.is_clear(),
        warnings: grouped.doubts.clone(),
        grouped,
    })
}
