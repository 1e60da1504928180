//! Samplers of random networks, and what is known of their mean capacity without sampling.

mod bound;
mod independent;
mod power_law;
mod prediction;
mod regular;
mod rewire;
mod size;
mod structured;
mod trade;

pub use bound::{
    MAX_BOUNDED_N, check_bounded_size, ensemble_lower, ensemble_lower_above, ensemble_upper,
};
pub use power_law::Exponent;
pub use prediction::predicted;
pub use rewire::rewire;
pub use size::{MAX_N, MAX_TASKS, SizeError, check_size, memory_bytes};
pub use structured::ring_solution;

use crate::kernels::random::Stream;
use crate::kernels::{DeepNetwork, Network};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// Rises whenever [`sample`] may give another network for the same arguments, so that results
/// about different networks are never mixed.
pub const SAMPLER_VERSION: u32 = 1;

/// A family of networks with N inputs, N outputs and overlap P.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "String", try_from = "String")]
pub enum Ensemble {
    /// Uniform over networks in which every input and output has P tasks
    #[default]
    Regular,
    /// Input i feeds outputs i to i+P-1, around a circle
    Ring,
    /// Every input feeds the same P-1 outputs and one more: the best case
    Hub,
    /// Input i feeds output i and P-1 others, chosen uniformly
    OutRegular,
    /// Each task is present with probability P/N
    Bernoulli,
    /// Degrees follow a power law with this exponent, and have mean P
    PowerLaw(Exponent),
    /// This many independent regular layers in a row, from 1 to [`DeepNetwork::MAX_LAYERS`]
    Deep(u16),
}

impl Ensemble {
    /// Every ensemble that takes no parameter, in order.
    pub const ALL: [Ensemble; 5] = [
        Ensemble::Regular,
        Ensemble::Ring,
        Ensemble::Hub,
        Ensemble::OutRegular,
        Ensemble::Bernoulli,
    ];

    /// The number that stands for it in the keys of random streams. It never changes.
    pub fn key(self) -> u64 {
        match self {
            Ensemble::Regular => 0,
            Ensemble::Ring => 1,
            Ensemble::Hub => 2,
            Ensemble::OutRegular => 3,
            Ensemble::Bernoulli => 4,
            Ensemble::PowerLaw(exponent) => exponent.get().to_bits(),
            Ensemble::Deep(layers) => 1 << 16 | u64::from(layers),
        }
    }

    /// The number of layers in each of its networks.
    pub fn layers(self) -> usize {
        match self {
            Ensemble::Deep(layers) => layers.into(),
            _ => 1,
        }
    }

    /// The ensemble that each layer is drawn from.
    fn of_layers(self) -> Ensemble {
        match self {
            Ensemble::Deep(_) => Ensemble::Regular,
            other => other,
        }
    }

    /// Checks that its networks of this size can be drawn.
    pub fn check_size(self, n: usize, p: usize) -> Result<(), SizeError> {
        check_size(n, p)?;
        let layers = self.layers();
        (n * p * layers <= MAX_TASKS)
            .then_some(())
            .ok_or(SizeError::TooDeep { n, p, layers })
    }

    /// Whether a cell has more than one network to sample.
    pub fn is_random(self) -> bool {
        !matches!(self, Ensemble::Ring | Ensemble::Hub)
    }
}

/// Its name in flags, job files and results.
impl fmt::Display for Ensemble {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ensemble::Regular => formatter.pad("regular"),
            Ensemble::Ring => formatter.pad("ring"),
            Ensemble::Hub => formatter.pad("hub"),
            Ensemble::OutRegular => formatter.pad("out-regular"),
            Ensemble::Bernoulli => formatter.pad("bernoulli"),
            Ensemble::PowerLaw(exponent) => formatter.pad(&format!("power-law:{}", exponent.get())),
            Ensemble::Deep(layers) => formatter.pad(&format!("deep:{layers}")),
        }
    }
}

impl From<Ensemble> for String {
    fn from(ensemble: Ensemble) -> String {
        ensemble.to_string()
    }
}

/// A word that names no [`Ensemble`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownEnsemble {
    /// There is no such family.
    #[error("unknown ensemble `{0}`, expected one of `{names}`, `power-law:EXPONENT`, `deep:LAYERS`", names = Ensemble::ALL.map(String::from).join("`, `"))]
    Name(String),
    /// The exponent of a power law is missing, or out of range.
    #[error("`{0}` needs an exponent from {min} to {max}, as in `power-law:2.5`", min = Exponent::MIN, max = Exponent::MAX)]
    Exponent(String),
    /// The number of layers is missing, or out of range.
    #[error("`{0}` needs a number of layers from 1 to {max}, as in `deep:3`", max = DeepNetwork::MAX_LAYERS)]
    Layers(String),
}

impl FromStr for Ensemble {
    type Err = UnknownEnsemble;

    fn from_str(word: &str) -> Result<Ensemble, UnknownEnsemble> {
        let name = word.trim().to_lowercase().replace('_', "-");
        if let Some(rest) = name.strip_prefix("power-law") {
            let number = rest.trim_start().strip_prefix(':');
            let exponent = number.and_then(|number| Exponent::new(number.trim().parse().ok()?));
            let found = exponent.map(Ensemble::PowerLaw);
            return found.ok_or_else(|| UnknownEnsemble::Exponent(word.into()));
        } else if let Some(rest) = name.strip_prefix("deep") {
            let layers = rest
                .trim_start()
                .strip_prefix(':')
                .and_then(|count| count.trim().parse().ok());
            let found =
                layers.filter(|&count| (1..=DeepNetwork::MAX_LAYERS as u16).contains(&count));
            return found
                .map(Ensemble::Deep)
                .ok_or_else(|| UnknownEnsemble::Layers(word.into()));
        }
        let named = |ensemble: &Ensemble| ensemble.to_string() == name;
        let found = Ensemble::ALL.into_iter().find(named);
        found.ok_or_else(|| UnknownEnsemble::Name(word.into()))
    }
}

impl TryFrom<String> for Ensemble {
    type Error = UnknownEnsemble;

    fn try_from(word: String) -> Result<Ensemble, UnknownEnsemble> {
        word.parse()
    }
}

/// Draws one network, or the first layer of a deep one. It depends on the arguments and
/// [`SAMPLER_VERSION`] alone, on any platform.
///
/// ```
/// use stroop_core::ensemble::{Ensemble, sample};
///
/// let network = sample(Ensemble::Regular, 50, 6, 1, 0)?;
/// assert!(network.outputs().rows().all(|inputs| inputs.len() == 6));
/// assert_eq!(network, sample(Ensemble::Regular, 50, 6, 1, 0)?);
/// # Ok::<(), stroop_core::ensemble::SizeError>(())
/// ```
pub fn sample(
    ensemble: Ensemble,
    n: usize,
    p: usize,
    seed: u64,
    sample: u64,
) -> Result<Network, SizeError> {
    sample_layer(ensemble, n, p, [seed, sample], 0)
}

/// Draws every layer of one network. A deep network begins with the layers of the shallower one that
/// has the same seed and number, down to the `regular` network.
pub fn sample_deep(
    ensemble: Ensemble,
    n: usize,
    p: usize,
    seed: u64,
    sample: u64,
) -> Result<DeepNetwork, SizeError> {
    let layers = (0..ensemble.layers() as u64)
        .map(|layer| sample_layer(ensemble, n, p, [seed, sample], layer));
    Ok(DeepNetwork::new(layers.collect::<Result<_, _>>()?)
        .expect("the layers are square, and few enough"))
}

fn sample_layer(
    ensemble: Ensemble,
    n: usize,
    p: usize,
    [seed, sample]: [u64; 2],
    layer: u64,
) -> Result<Network, SizeError> {
    ensemble.check_size(n, p)?;
    let key = [
        seed,
        ensemble.of_layers().key(),
        n as u64,
        p as u64,
        sample,
        layer,
    ];
    let stream = &mut Stream::keyed(&key[..if layer == 0 { 5 } else { 6 }]);
    Ok(match ensemble {
        Ensemble::Regular | Ensemble::Deep(_) => regular::sample(n, p, stream),
        Ensemble::Ring => structured::ring(n, p),
        Ensemble::Hub => structured::hub(n, p),
        Ensemble::OutRegular => independent::out_regular(n, p, stream),
        Ensemble::Bernoulli => independent::bernoulli(n, p, stream),
        Ensemble::PowerLaw(exponent) => power_law::sample(n, p, exponent, stream),
    })
}

/// A network of `n` inputs and `n` outputs, from rows that a sampler drew.
fn square<Row: IntoIterator<Item = u32>>(n: usize, rows: impl IntoIterator<Item = Row>) -> Network {
    Network::from_rows(n, rows).expect("a sampler draws outputs below N, and N·P was checked")
}
