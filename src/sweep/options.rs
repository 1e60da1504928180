//! A job as it is written, in a file or in flags, before defaults and checks.

use super::list::{Item, List, parts};
use super::{kernel_name, parse_count, parse_kernel, parse_threads};
use crate::ensemble::Ensemble;
use crate::kernels::Kernel;
use crate::results::Shard;
use serde::de::{Deserialize, Deserializer, Error};
use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use toml::Value;

/// The overlaps asked for by name.
#[derive(Clone, Debug, PartialEq)]
pub enum Overlaps<T = u32> {
    /// Every P from 1 to N.
    All,
    /// These, where they are at most N.
    Listed(List<T>),
}

impl<T: Item> FromStr for Overlaps<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Overlaps<T>, String> {
        if text.trim().eq_ignore_ascii_case("all") {
            return Ok(Overlaps::All);
        }
        text.parse().map(Overlaps::Listed)
    }
}

impl fmt::Display for Overlaps {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Overlaps::All => formatter.write_str("all"),
            Overlaps::Listed(list) => list.fmt(formatter),
        }
    }
}

/// One or more ensembles.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensembles(pub BTreeSet<Ensemble>);

impl FromStr for Ensembles {
    type Err = String;

    fn from_str(text: &str) -> Result<Ensembles, String> {
        let named: Result<BTreeSet<Ensemble>, _> = parts(text).map(str::parse).collect();
        match named {
            Ok(set) if set.is_empty() => Err("the list of ensembles is empty".into()),
            named => named.map(Ensembles).map_err(|cause| cause.to_string()),
        }
    }
}

/// What to measure in each sample. Its capacity is always among them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measures {
    /// Whether its effective capacity is too.
    pub effective: bool,
}

impl FromStr for Measures {
    type Err = String;

    fn from_str(text: &str) -> Result<Measures, String> {
        let is_effective = |name: &str| match &*name.to_lowercase() {
            "capacity" => Ok(false),
            "effective" => Ok(true),
            _ => Err(format!(
                "`{name}` is not a measure; choose capacity, effective or both"
            )),
        };
        let named: Vec<bool> = parts(text).map(is_effective).collect::<Result<_, _>>()?;
        let effective = named
            .into_iter()
            .max()
            .ok_or("the list of measures is empty")?;
        Ok(Measures { effective })
    }
}

impl fmt::Display for Measures {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.effective {
            "capacity,effective"
        } else {
            "capacity"
        })
    }
}

/// The keys of a job file, which are the names of `stroop sweep`'s flags.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The families of networks.
    #[serde(deserialize_with = "parsed")]
    pub ensemble: Option<Ensembles>,
    /// The sizes.
    #[serde(deserialize_with = "parsed")]
    pub n: Option<List<u32>>,
    /// The overlaps.
    #[serde(deserialize_with = "parsed")]
    pub p: Option<Overlaps>,
    /// The overlaps as fractions of N.
    #[serde(deserialize_with = "parsed")]
    pub density: Option<List<f64>>,
    /// The samples in each cell of a random ensemble.
    #[serde(deserialize_with = "count")]
    pub samples: Option<u64>,
    /// The seed of every network.
    #[serde(deserialize_with = "count")]
    pub seed: Option<u64>,
    /// What to measure in each sample.
    #[serde(deserialize_with = "parsed")]
    pub measure: Option<Measures>,
    /// The most search nodes for one sample.
    #[serde(deserialize_with = "count")]
    pub budget: Option<u64>,
    /// The sweeps of local search.
    #[serde(deserialize_with = "count")]
    pub effort: Option<u32>,
    /// The exact search.
    #[serde(deserialize_with = "kernel")]
    pub kernel: Option<Kernel>,
    /// The threads of each process.
    #[serde(deserialize_with = "threads")]
    pub threads: Option<usize>,
    /// The part to run.
    #[serde(deserialize_with = "parsed")]
    pub shard: Option<Shard>,
    /// The whole sweep's results file.
    pub output: Option<PathBuf>,
    /// What `stroop submit` asks of SLURM.
    pub slurm: Option<toml::Table>,
}

impl Options {
    /// These options, with `defaults` wherever they are silent. `p` and `density` both choose the
    /// overlaps, so naming either replaces both.
    pub fn or(self, defaults: Options) -> Options {
        let (p, density) = match (self.p, self.density) {
            (None, None) => (defaults.p, defaults.density),
            named => named,
        };
        Options {
            ensemble: self.ensemble.or(defaults.ensemble),
            n: self.n.or(defaults.n),
            p,
            density,
            samples: self.samples.or(defaults.samples),
            seed: self.seed.or(defaults.seed),
            measure: self.measure.or(defaults.measure),
            budget: self.budget.or(defaults.budget),
            effort: self.effort.or(defaults.effort),
            kernel: self.kernel.or(defaults.kernel),
            threads: self.threads.or(defaults.threads),
            shard: self.shard.or(defaults.shard),
            output: self.output.or(defaults.output),
            slurm: self.slurm.or(defaults.slurm),
        }
    }

    /// The options that can change the results, as a job file.
    pub(super) fn scientific_text(&self) -> String {
        fn quoted(value: impl fmt::Display) -> String {
            format!("\"{value}\"")
        }
        let names =
            |Ensembles(set): &Ensembles| set.iter().map(quoted).collect::<Vec<_>>().join(", ");
        let keys = [
            (
                "ensemble",
                self.ensemble
                    .as_ref()
                    .map(|set| format!("[{}]", names(set))),
            ),
            ("n", self.n.as_ref().map(quoted)),
            ("p", self.p.as_ref().map(quoted)),
            ("density", self.density.as_ref().map(quoted)),
            ("samples", self.samples.map(|count| count.to_string())),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("measure", self.measure.map(quoted)),
            ("budget", self.budget.map(|nodes| nodes.to_string())),
            ("effort", self.effort.map(|sweeps| sweeps.to_string())),
            ("kernel", self.kernel.map(kernel_name).map(quoted)),
        ];
        let line = |(key, value): (&str, Option<String>)| Some(format!("{key} = {}\n", value?));
        keys.into_iter().filter_map(line).collect()
    }
}

/// Reads a key with its flag's parser: a number is spelt out, and an array is joined by commas.
fn as_flag<'de, D: Deserializer<'de>, T>(
    key: D,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    #[derive(serde::Deserialize)]
    #[serde(untagged)]
    enum Written {
        // Seeds and budgets go beyond the integers of a TOML value.
        Unsigned(u64),
        Other(Value),
    }
    fn spelt(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(spelt).collect::<Vec<_>>().join(","),
            other => other.to_string(),
        }
    }
    let text = match Written::deserialize(key)? {
        Written::Unsigned(number) => number.to_string(),
        Written::Other(value) => spelt(&value),
    };
    parse(&text).map(Some).map_err(D::Error::custom)
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    key: D,
) -> Result<Option<T>, D::Error> {
    as_flag(key, str::parse)
}

fn count<'de, D: Deserializer<'de>, T: TryFrom<u64>>(key: D) -> Result<Option<T>, D::Error> {
    as_flag(key, parse_count)
}

fn kernel<'de, D: Deserializer<'de>>(key: D) -> Result<Option<Kernel>, D::Error> {
    as_flag(key, parse_kernel)
}

fn threads<'de, D: Deserializer<'de>>(key: D) -> Result<Option<usize>, D::Error> {
    as_flag(key, parse_threads)
}
