//! `stroop generate`

use super::Failure;
use crate::ensemble::{self, Ensemble};
use crate::formats;
use crate::kernels::{Graph, GraphTooLarge, Network, interference_graph};
use crate::sweep::{DEFAULT_SEED, parse_count};
use std::io::{BufWriter, Write, stdout};

const EXAMPLES: &str = "\
With a sweep's seed and a sample's number, this is the very network that the sweep solved.

Examples:
  stroop generate --ensemble regular --n 50 --p 6 --sample 3 > network.csv
  stroop generate --n 100000 --p 3 --format edges > edges.csv
  stroop generate --ensemble ring --n 3 --p 2 --format dimacs";

/// Print one network of an ensemble, or its interference graph
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The family of networks: regular, ring, hub, out-regular, bernoulli or power-law:EXPONENT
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
    /// What to print
    #[arg(long, default_value = "matrix", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A CSV matrix of 0 and 1, with a row per input
    Matrix,
    /// A line `input,output` per task, zero-based
    Edges,
    /// The interference graph; vertex v is the task on line v of `edges`
    Dimacs,
}

impl Args {
    /// The network, if it is small enough for the format.
    pub fn network(&self) -> Result<Network, Failure> {
        let Args { n, p, format, .. } = *self;
        ensemble::check_size(n, p)?;
        match format {
            Format::Matrix if n * n > formats::MAX_ENTRIES => {
                return Err(Failure::usage(format!(
                    "a matrix with N = {n} is past the limit of {} entries; use --format edges",
                    formats::MAX_ENTRIES
                )));
            }
            Format::Dimacs if n * p > Graph::MAX_VERTICES => {
                return Err(GraphTooLarge(n * p).into());
            }
            _ => {}
        }
        Ok(ensemble::sample(
            self.ensemble,
            n,
            p,
            self.seed,
            self.sample,
        )?)
    }
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let network = args.network()?;
    let out = &mut BufWriter::with_capacity(1 << 16, stdout().lock());
    match args.format {
        Format::Matrix => formats::write_matrix(out, &network)?,
        Format::Edges => formats::write_edges(out, &network)?,
        Format::Dimacs => formats::write_dimacs(out, &interference_graph(&network)?)?,
    }
    Ok(out.flush()?)
}
