//! `stroop generate`

use super::Failure;
use crate::ensemble::{self, Ensemble};
use crate::formats;
use crate::kernels::{DeepNetwork, Graph, GraphTooLarge, Pathways};
use crate::structure::TooManyTasks;
use crate::sweep::{DEFAULT_SEED, parse_count};
use std::io::{BufWriter, Write, stdout};

const EXAMPLES: &str = "\
With a sweep's seed and a sample's number, this is the very network that the sweep solved.

Examples:
  stroop generate --ensemble regular --n 50 --p 6 --sample 3 > network.csv
  stroop generate --n 100000 --p 3 --format edges > edges.csv
  stroop generate --ensemble ring --n 3 --p 2 --format dimacs
  stroop generate --ensemble deep:3 --n 20 --p 3 --layer 2 > second.csv";

/// Print one network of an ensemble, or its interference graph
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The family of networks: regular, ring, hub, out-regular, bernoulli, power-law:EXPONENT or deep:LAYERS
    #[arg(long, value_name = "E", default_value_t)]
    pub ensemble: Ensemble,
    /// The number of inputs, and of outputs
    #[arg(long, value_parser = parse_count::<usize>)]
    pub n: usize,
    /// The pathway overlap
    #[arg(long, value_parser = parse_count::<usize>)]
    pub p: usize,
    /// The sweep's seed
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED, value_parser = parse_count::<u64>)]
    seed: u64,
    /// Which of the cell's samples, from 0
    #[arg(long, value_name = "I", default_value_t = 0, value_parser = parse_count::<u64>)]
    sample: u64,
    /// Print only this layer of a deep network, from 1
    #[arg(long, value_name = "L")]
    layer: Option<usize>,
    /// What to print [default: matrix, or edges for a whole deep network]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A CSV matrix of 0 and 1, with a row per input
    Matrix,
    /// A line `input,output` per task, zero-based, with any hidden components between
    Edges,
    /// The interference graph; vertex v is the task on line v of `edges`
    Dimacs,
}

impl Args {
    /// The layers that are asked for, if they are small enough for the format.
    pub fn network(&self) -> Result<DeepNetwork, Failure> {
        let Args { ensemble, n, p, .. } = *self;
        ensemble.check_size(n, p)?;
        let layers = ensemble.layers();
        if self
            .layer
            .is_some_and(|layer| !(1..=layers).contains(&layer))
        {
            return Err(Failure::usage(format!(
                "--layer is from 1 to {layers} in `{ensemble}`"
            )));
        }
        let tasks = n.saturating_mul(p.saturating_pow(self.depth() as u32));
        match self.format() {
            Format::Matrix if n * n * self.depth() > formats::MAX_ENTRIES => {
                return Err(Failure::usage(format!(
                    "a matrix with N = {n} is past the limit of {} entries; use --format edges",
                    formats::MAX_ENTRIES
                )));
            }
            Format::Dimacs if tasks > Graph::MAX_VERTICES => {
                return Err(GraphTooLarge(tasks).into());
            }
            _ => {}
        }
        let network = ensemble::sample_deep(ensemble, n, p, self.seed, self.sample)?;
        Ok(match self.layer {
            Some(layer) => {
                DeepNetwork::new(network.layers()[layer - 1..layer].into()).expect("it has a layer")
            }
            None => network,
        })
    }

    fn depth(&self) -> usize {
        self.layer.map_or(self.ensemble.layers(), |_| 1)
    }

    fn format(&self) -> Format {
        let usual = if self.depth() > 1 {
            Format::Edges
        } else {
            Format::Matrix
        };
        self.format.unwrap_or(usual)
    }
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let network = args.network()?;
    let out = &mut BufWriter::with_capacity(1 << 16, stdout().lock());
    match (args.format(), network.layers()) {
        (Format::Matrix, [only]) => formats::write_matrix(out, only)?,
        (Format::Matrix, _) => {
            return Err(Failure::usage(
                "a matrix holds one layer; name it with --layer",
            ));
        }
        (Format::Edges, [only]) => formats::write_edges(out, only)?,
        (Format::Edges, _) if network.path_count() > ensemble::MAX_TASKS => {
            let cause = TooManyTasks(network.path_count(), ensemble::MAX_TASKS);
            return Err(Failure::usage(format!(
                "{cause}; ask for one --layer at a time"
            )));
        }
        (Format::Edges, _) => formats::write_paths(out, &network)?,
        (Format::Dimacs, layers) => {
            formats::write_dimacs(out, &Pathways::through(layers, network.paths()).graph()?)?
        }
    }
    Ok(out.flush()?)
}
