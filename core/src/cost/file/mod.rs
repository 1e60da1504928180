//! Reads a model file, and checks all of it before any work starts.

mod keys;
mod names;

use super::error::{CostError, check_length, check_numbers, invalid};
use super::{Choice, Control, Edge, LinearModel, Pathways, Response, Target};
use crate::fault::{Fault, Faulty};
use crate::kernels::Task;
use crate::labels::Labels;
use crate::text::{self, TextError};
use keys::{ControlKeys, InteractionKeys, Keys, TargetKeys};
use names::{Components, number_dimensions};
use ndarray::Array2;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The most inputs, outputs or targets in a file. Time grows with their cube.
const MAX_SIZE: usize = 2000;

/// A model file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ModelFileError {
    /// It is not TOML with a model's keys.
    #[error(transparent)]
    Text(#[from] TextError),
    /// Its values are wrong, or could not be solved for.
    #[error("{}: {cause}", path.display())]
    Model {
        /// The file.
        path: PathBuf,
        /// The key and the cause.
        cause: CostError,
    },
}

impl Faulty for ModelFileError {
    fn fault(&self) -> Fault {
        match self {
            ModelFileError::Text(error) => error.fault(),
            ModelFileError::Model { cause, .. } => cause.fault(),
        }
    }
}

/// What a model file describes: at least one of two studies.
#[derive(Clone, Debug)]
pub struct ModelFile {
    /// Where it was read from.
    pub path: PathBuf,
    /// The inputs' names.
    pub inputs: Labels,
    /// The outputs' names.
    pub outputs: Labels,
    /// Present if the file has `weights`.
    pub intensity: Option<IntensityStudy>,
    /// Present if the file has `[interaction]`.
    pub interaction: Option<InteractionStudy>,
}

/// A model, its present control, and what is asked of it.
#[derive(Clone, Debug)]
pub struct IntensityStudy {
    /// The model.
    pub model: LinearModel,
    /// The names of its stimulus dimensions.
    pub dimensions: Labels,
    /// The setting at which probabilities and dependence are reported.
    pub control: Control,
    /// Each `[[target]]`'s response, and the probability that it requires, if any.
    pub responses: Vec<(Response, Option<f64>)>,
    /// The gain that costs nothing.
    pub rest_gain: f64,
    /// The (input, output) edges that are not cross edges, if given or plain from the shape.
    pub direct_edges: Option<Vec<(usize, usize)>>,
}

/// Competing pathways, and the responses asked of them together.
#[derive(Clone, Debug)]
pub struct InteractionStudy {
    /// Every edge, active or not.
    pub edges: Vec<Edge>,
    /// The competition among the active ones.
    pub pathways: Pathways,
    /// The joint response.
    pub responses: Vec<Choice>,
}

impl ModelFile {
    /// Reads and checks a TOML file.
    pub fn read(path: &Path) -> Result<ModelFile, ModelFileError> {
        ModelFile::parse(path, &text::read(path)?)
    }

    /// Checks the TOML `text` that came from `path`.
    pub fn parse(path: &Path, text: &str) -> Result<ModelFile, ModelFileError> {
        let blame = |cause| ModelFileError::Model {
            path: path.into(),
            cause,
        };
        check_lists(text).map_err(blame)?;
        ModelFile::from_keys(path, text::parse_toml(path, text)?).map_err(blame)
    }

    /// Checks a model in memory, which has the keys of a file. Messages call it `model`.
    pub fn from_values<'de>(values: impl serde::Deserializer<'de>) -> Result<ModelFile, CostError> {
        let keys = serde::Deserialize::deserialize(values)
            .map_err(|cause| invalid("model", format!("cannot be read: {cause}")))?;
        ModelFile::from_keys(Path::new("model"), keys)
    }

    /// Says that `cause` is about this file.
    pub fn blame(&self, cause: CostError) -> ModelFileError {
        ModelFileError::Model {
            path: self.path.clone(),
            cause,
        }
    }

    fn from_keys(path: &Path, mut keys: Keys) -> Result<ModelFile, CostError> {
        let weights = keys
            .weights
            .take()
            .map(|rows| matrix("weights", rows))
            .transpose()?;
        let inputs = Components::new(
            "inputs",
            keys.inputs.take(),
            weights.as_ref().map(Array2::nrows),
        )?;
        let outputs = Components::new(
            "outputs",
            keys.outputs.take(),
            weights.as_ref().map(Array2::ncols),
        )?;
        let interaction = keys
            .interaction
            .take()
            .map(|keys| InteractionStudy::new(keys, &inputs, &outputs));
        let needs_weights = keys.mean.is_some()
            || keys.covariance.is_some()
            || keys.control.is_some()
            || !keys.target.is_empty();
        if weights.is_none() && (needs_weights || interaction.is_none()) {
            return Err(invalid(
                "weights",
                "is missing: a model has `weights`, `mean` and `covariance`, or only an [interaction] table",
            ));
        }
        let intensity =
            weights.map(|weights| IntensityStudy::new(weights, keys, &inputs, &outputs));
        let (mut intensity, inputs) = (intensity.transpose()?, inputs.into_labels());
        if let Some(study) = &mut intensity
            && study
                .model
                .dimensions
                .iter()
                .copied()
                .eq(0..study.model.input_count())
            && !study.dimensions.is_given()
        {
            study.dimensions = inputs.clone();
        }
        Ok(ModelFile {
            path: path.into(),
            inputs,
            outputs: outputs.into_labels(),
            intensity,
            interaction: interaction.transpose()?,
        })
    }
}

impl IntensityStudy {
    fn new(
        weights: Array2<f64>,
        keys: Keys,
        inputs: &Components,
        outputs: &Components,
    ) -> Result<IntensityStudy, CostError> {
        let mean = keys.mean.ok_or_else(|| invalid("mean", "is missing"))?;
        let covariance = keys
            .covariance
            .ok_or_else(|| invalid("covariance", "is missing"))?;
        let mut model = LinearModel::new(weights, mean.into(), matrix("covariance", covariance)?)?;
        let mut dimensions = Labels::default();
        if let Some(given) = keys.dimensions {
            let numbers;
            (numbers, dimensions) = number_dimensions(&given)?;
            model = model.with_dimensions(numbers)?;
        }
        check_size("target", keys.target.len())?;
        let responses = keys.target.iter().enumerate().map(|(index, keys)| {
            let response = response(index, keys, outputs)?;
            response.check(index, model.output_count())?;
            Ok((response, keys.probability))
        });
        let direct_edges = keys.direct_edges.map(|edges| {
            let find = |side: &Components, name| {
                side.find("direct_edges", name).map(|place| place as usize)
            };
            edges
                .iter()
                .map(|(input, output)| Ok((find(inputs, input)?, find(outputs, output)?)))
                .collect::<Result<_, CostError>>()
        });
        let study = IntensityStudy {
            control: control(&model, keys.control.unwrap_or_default())?,
            responses: responses.collect::<Result<_, CostError>>()?,
            rest_gain: keys.rest_gain.unwrap_or(0.0),
            direct_edges: direct_edges
                .transpose()?
                .or_else(|| evident_direct_edges(&model)),
            dimensions,
            model,
        };
        check_numbers("rest_gain", [&study.rest_gain])?;
        Target::check_all(&study.targets(), study.model.output_count())?;
        Ok(study)
    }

    /// The responses that require a probability, each with its place in `responses`.
    pub fn targets(&self) -> Vec<(usize, Target)> {
        let target = |(index, &(response, required)): (usize, &(Response, Option<f64>))| {
            required.map(|probability| {
                (
                    index,
                    Target {
                        response,
                        probability,
                    },
                )
            })
        };
        self.responses
            .iter()
            .enumerate()
            .filter_map(target)
            .collect()
    }
}

impl InteractionStudy {
    fn new(
        keys: InteractionKeys,
        inputs: &Components,
        outputs: &Components,
    ) -> Result<InteractionStudy, CostError> {
        let mut edges = Vec::new();
        for (index, edge) in keys.edges.iter().enumerate() {
            let input = inputs.find(&format!("interaction.edges[{index}].input"), &edge.input)?;
            let output =
                outputs.find(&format!("interaction.edges[{index}].output"), &edge.output)?;
            edges.push(Edge {
                task: Task { input, output },
                weight: edge.weight,
            });
        }
        let mut responses = Vec::new();
        for (index, response) in keys.responses.iter().enumerate() {
            let key = |part| format!("interaction.responses[{index}].{part}");
            let input = response
                .input
                .as_ref()
                .map(|name| inputs.find(&key("input"), name))
                .transpose()?;
            responses.push(Choice {
                input,
                output: outputs.find(&key("output"), &response.output)?,
            });
        }
        let active = keys.active.map(|names| {
            names
                .iter()
                .map(|name| inputs.find("interaction.active", name))
                .collect()
        });
        let active: Option<BTreeSet<u32>> = active.transpose()?;
        let is_active = |input| active.as_ref().is_none_or(|active| active.contains(&input));
        let pathways = Pathways::new(&edges, is_active, keys.no_response.unwrap_or(1.0))?;
        Ok(InteractionStudy {
            edges,
            pathways,
            responses,
        })
    }
}

fn check_size(key: &str, size: usize) -> Result<(), CostError> {
    if size <= MAX_SIZE {
        return Ok(());
    }
    Err(invalid(
        key,
        format!("has length {size}, but the limit is {MAX_SIZE}"),
    ))
}

/// Refuses overlong lists of numbers before they are parsed, which takes hundreds of bytes for each.
fn check_lists(text: &str) -> Result<(), CostError> {
    for (start, _) in text.match_indices('[') {
        let is_numeric = |c: char| c.is_ascii_digit() || c.is_whitespace() || "+-.eE,".contains(c);
        let rest = &text[start + 1..];
        let (list, after) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let length = list.trim_end().split_terminator(',').count();
        if length > MAX_SIZE && after.starts_with(']') {
            let before = text[..start]
                .rsplit_once('=')
                .map_or("", |(before, _)| before);
            let key = before.split_whitespace().next_back().unwrap_or_default();
            let problem = format!("has a list of {length} numbers, but the limit is {MAX_SIZE}");
            return Err(invalid(key, problem));
        }
    }
    Ok(())
}

fn matrix(key: &str, rows: Vec<Vec<f64>>) -> Result<Array2<f64>, CostError> {
    let columns = rows.first().map_or(0, Vec::len);
    check_size(key, rows.len())?;
    check_size(&format!("{key}[0]"), columns)?;
    for (index, row) in rows.iter().enumerate() {
        check_length(
            &format!("{key}[{index}]"),
            row.len(),
            columns,
            &format!("values in `{key}[0]`"),
        )?;
    }
    Ok(Array2::from_shape_vec((rows.len(), columns), rows.concat())
        .expect("the rows are equally long"))
}

fn response(index: usize, keys: &TargetKeys, outputs: &Components) -> Result<Response, CostError> {
    let output = outputs.find(&format!("target[{index}].output"), &keys.output)? as usize;
    match (keys.at_least, keys.below) {
        (Some(threshold), None) => Ok(Response::at_least(output, threshold)),
        (None, Some(threshold)) => Ok(Response::below(output, threshold)),
        _ => Err(invalid(
            format!("target[{index}]"),
            "needs exactly one of `at_least` and `below`",
        )),
    }
}

/// What is not given is as in the uncontrolled network.
fn control(model: &LinearModel, keys: ControlKeys) -> Result<Control, CostError> {
    let none = model.uniform_control(1.0);
    let control = Control {
        gain: keys.gain.unwrap_or(none.gain),
        offset: keys.offset.unwrap_or(none.offset),
        bias: keys.bias.unwrap_or(none.bias),
    };
    model.check_control(&control)?;
    Ok(control)
}

/// Input i feeds output i directly, or else the inputs of dimension i do.
fn evident_direct_edges(model: &LinearModel) -> Option<Vec<(usize, usize)>> {
    if model.input_count() == model.output_count() {
        return Some(
            (0..model.input_count())
                .map(|input| (input, input))
                .collect(),
        );
    }
    (model.dimension_count() == model.output_count())
        .then(|| model.dimensions.iter().copied().enumerate().collect())
}
