//! A model file as it is written.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    pub inputs: Option<Vec<String>>,
    pub outputs: Option<Vec<String>>,
    pub weights: Option<Vec<Vec<f64>>>,
    pub mean: Option<Vec<f64>>,
    pub covariance: Option<Vec<Vec<f64>>>,
    pub dimensions: Option<Vec<Name>>,
    pub direct_edges: Option<Vec<(Name, Name)>>,
    pub rest_gain: Option<f64>,
    pub control: Option<ControlKeys>,
    #[serde(default)]
    pub target: Vec<TargetKeys>,
    pub interaction: Option<InteractionKeys>,
}

/// A component or a dimension, by its place from 0 or by its name.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(
    untagged,
    expecting = "expected a name in quotes, or a whole number from 0 up"
)]
pub enum Name {
    Index(u32),
    Text(String),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ControlKeys {
    pub gain: Option<Vec<f64>>,
    pub offset: Option<Vec<f64>>,
    pub bias: Option<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TargetKeys {
    pub output: Name,
    pub at_least: Option<f64>,
    pub below: Option<f64>,
    pub probability: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InteractionKeys {
    pub edges: Vec<EdgeKeys>,
    pub active: Option<Vec<Name>>,
    pub no_response: Option<f64>,
    #[serde(default)]
    pub responses: Vec<ResponseKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EdgeKeys {
    pub input: Name,
    pub output: Name,
    pub weight: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResponseKeys {
    pub input: Option<Name>,
    pub output: Name,
}
