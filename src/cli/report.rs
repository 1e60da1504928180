//! `stroop report`

use super::Failure;
use crate::report::{self, Report, Selection, Table};
use crate::sweep::{Ensembles, List};
use std::io::{self, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop report scaling.h5
  stroop report figure3.h5 --ensemble regular --p 4,8 --density 0.25
  stroop report scaling.h5 --csv > cells.csv
  stroop report scaling.h5 --csv --fits > fits.csv";

/// Say whether capacity is constant, logarithmic or a power of N
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    cells: Cells,
    /// Print a tidy table with a line for each cell
    #[arg(long)]
    csv: bool,
    /// With --csv, print a line for each fit instead
    #[arg(long, requires = "csv")]
    fits: bool,
}

/// The results file and the part of it to use, for `report` and `plot`.
#[derive(clap::Args)]
pub struct Cells {
    /// A results file from `stroop sweep`
    #[arg(value_name = "RESULTS.h5")]
    pub results: PathBuf,
    /// Use only these ensembles
    #[arg(long, value_name = "E,..", help_heading = "Selection")]
    ensemble: Option<Ensembles>,
    /// Use only these sizes: 10,20 or 10:50 or 10:100:10 or 10:1000:x2
    #[arg(long, value_name = "LIST", help_heading = "Selection")]
    n: Option<List<u32>>,
    /// Use only these overlaps, and any given densities
    #[arg(long, value_name = "LIST", help_heading = "Selection")]
    p: Option<List<u32>>,
    /// Use only these values of P/N, and any given overlaps
    #[arg(long, value_name = "LIST", help_heading = "Selection")]
    density: Option<List<f64>>,
}

impl Cells {
    pub fn read(&self) -> Result<Table, Failure> {
        fn values<T: Clone>(list: &Option<List<T>>) -> Vec<T> {
            list.iter().flat_map(List::values).cloned().collect()
        }
        let selection = Selection {
            ensembles: self
                .ensemble
                .iter()
                .flat_map(|names| names.0.clone())
                .collect(),
            n: values(&self.n),
            p: values(&self.p),
            densities: values(&self.density),
        };
        Ok(Table::read(&self.results, &selection)?)
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let table = args.cells.read()?;
    let mut stdout = io::stdout().lock();
    if args.fits {
        report::write_fits(&Report::of(&table), stdout)?;
    } else if args.csv {
        report::write_cells(&table, stdout)?;
    } else {
        let (path, report) = (args.cells.results.display(), Report::of(&table));
        write!(
            stdout,
            "{path}: {}; {}\n\n{report}",
            table.extent(),
            table.census()
        )?;
    }
    Ok(())
}
