//! `stroop plot`

use super::Failure;
use super::report::Cells;
use crate::formats::FigureFormat;
use crate::plot::{self, Kind};
use crate::results::Results;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop plot figure3.h5 -o figure3.png
  stroop plot figure3.h5 -o figure3.html
  stroop plot figure3.h5 -o figure3.pdf --width 89mm --no-caption
  stroop plot figure3.h5 -o slices.svg --kind slices --n 10,20,50
  stroop plot scaling.h5 -o scaling.png";

/// Draw a sweep's capacities
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The figure: .png, .svg, .pdf, or .html for a page that shows values on hover
    #[arg(short, long, value_name = "FIGURE")]
    output: PathBuf,
    /// What to draw [default: scaling, slices or depth if the grid has few overlaps or sizes, else surface]
    #[arg(long, value_enum, ignore_case = true)]
    kind: Option<Kind>,
    #[command(flatten)]
    cells: Cells,
    #[command(flatten)]
    style: plot::Style,
}

impl Args {
    /// Checks, before any work starts, that the figure could be saved.
    pub fn check_output(&self) -> Result<(), Failure> {
        plot::check_target(&self.output)?;
        Ok(crate::atomic::check_not_input(
            [&self.output],
            [&self.cells.results],
        )?)
    }

    fn figure(&self, results: &Results) -> Result<plot::Figure, Failure> {
        let summary = self.cells.select(results)?;
        let kind = self.kind.unwrap_or_else(|| Kind::suiting(&summary));
        Ok(kind.figure(&summary))
    }

    /// Draws `results` in the output file.
    pub fn save(&self, results: &Results) -> Result<(), Failure> {
        Ok(self.figure(results)?.save(&self.output, self.style)?)
    }

    /// Draws `results` as the contents of a file in `format`.
    pub fn render(&self, results: &Results, format: FigureFormat) -> Result<Vec<u8>, Failure> {
        Ok(self.figure(results)?.render(format, self.style, "")?)
    }
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    args.check_output()?;
    args.save(&args.cells.read()?)?;
    tracing::info!("wrote {}", args.output.display());
    Ok(())
}
