//! `stroop bounds`

use super::Failure;
use crate::report::write_bounds;
use crate::sweep::{Ensembles, List, Overlaps, Shapes};
use std::collections::BTreeSet;

const EXAMPLES: &str = "\
Both bounds are proved, and are about the mean over all networks of a cell. One that is unknown is empty.

Examples:
  stroop bounds --ensemble bernoulli,regular --n 1000:1000000000:x10 --density 0.1
  stroop bounds --n 1e6 --p 3,10,100";

/// Print bounds on an ensemble's mean capacity, at any size and without drawing a network
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The families of networks: bernoulli has both bounds, and regular, out-regular and deep:LAYERS an upper one
    #[arg(long, value_name = "E,..", default_value = "regular")]
    ensemble: Ensembles,
    /// The sizes, up to 1e12: 10,20 or 10:50 or 10:100:10 or 10:1000:x2
    #[arg(long, value_name = "LIST")]
    n: List<u64>,
    /// The overlaps, or `all` [default: all, unless densities are given]
    #[arg(long, value_name = "LIST")]
    p: Option<Overlaps<u64>>,
    /// The overlaps as fractions of N
    #[arg(long, value_name = "LIST")]
    density: Option<List<f64>>,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let Ensembles(ensembles) = &args.ensemble;
    let shapes = Shapes::new(
        ensembles.len(),
        &args.n,
        args.p.as_ref(),
        args.density.as_ref(),
    )
    .map_err(Failure::usage)?;
    let at = |n| shapes.at(n).map(move |(p, _)| (n as usize, p as usize));
    let shapes: BTreeSet<_> = shapes.sizes().flat_map(at).collect();
    let cells_of = |&ensemble| shapes.iter().map(move |&(n, p)| (ensemble, n, p));
    let cells: Vec<_> = ensembles.iter().flat_map(cells_of).collect();
    Ok(write_bounds(&cells, std::io::stdout().lock())?)
}
