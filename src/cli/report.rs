//! `stroop report`

use super::Failure;
use crate::report::{self, Measure, Report, Selection, Summary};
use crate::results::{self, Results};
use crate::sweep::{Ensembles, List};
use std::io::{self, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop report scaling.h5
  stroop report figure3.h5 --ensemble regular --p 4,8 --density 0.25
  stroop report scaling.h5 --methods
  stroop report scaling.h5 --csv > cells.csv
  stroop report scaling.h5 --csv --fits > fits.csv";

/// Say whether capacity is constant, logarithmic or proportional to N
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to report on.
    #[command(flatten)]
    pub cells: Cells,
    /// Print a tidy table with a line for each cell
    #[arg(long)]
    pub csv: bool,
    /// With --csv, print a line for the growth of each curve instead
    #[arg(long, requires = "csv")]
    fits: bool,
    /// Print a paragraph for a paper's methods section
    #[arg(long, conflicts_with = "csv")]
    pub methods: bool,
    /// Print one JSON object
    #[arg(long, conflicts_with_all = ["csv", "methods"])]
    json: bool,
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
    /// Use only this measure [default: all that were swept]
    #[arg(long, value_enum, ignore_case = true, help_heading = "Selection")]
    measure: Option<Measure>,
}

impl Cells {
    pub(super) fn read(&self) -> Result<Results, Failure> {
        Ok(results::read(&self.results)?)
    }

    /// The cells of `results` that the flags choose.
    pub fn select<'a>(&self, results: &'a Results) -> Result<Summary<'a>, Failure> {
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
            measure: self.measure,
        };
        Summary::of(results, &selection)
            .map_err(|cause| Failure::usage(format!("{}: {cause}", self.results.display())))
    }
}

impl Args {
    /// Writes what the flags ask for.
    pub fn write(&self, summary: &Summary, mut out: impl Write) -> Result<(), Failure> {
        if self.csv && !self.fits {
            return Ok(report::write_cells(summary, out)?);
        }
        let report = Report::of(summary);
        if self.fits {
            report::write_fits(&report, out)?;
        } else if self.methods {
            writeln!(out, "{}", report.methods)?;
        } else if self.json {
            writeln!(out, "{}", serde_json::json!(report))?;
        } else {
            write!(out, "{report}")?;
        }
        Ok(())
    }
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let results = args.cells.read()?;
    args.write(&args.cells.select(&results)?, io::stdout().lock())
}
