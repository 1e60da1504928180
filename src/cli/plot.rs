//! `stroop plot`

use super::Failure;
use super::report::Cells;
use crate::plot::{self, Kind};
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
    /// What to draw [default: scaling or slices if the grid has few overlaps or sizes, else surface]
    #[arg(long, value_enum, ignore_case = true)]
    kind: Option<Kind>,
    #[command(flatten)]
    cells: Cells,
    #[command(flatten)]
    style: plot::Style,
}

pub fn run(args: Args) -> Result<(), Failure> {
    plot::check_target(&args.output)?;
    crate::atomic::check_not_input([&args.output], [&args.cells.results])?;
    let results = args.cells.read()?;
    let summary = args.cells.select(&results)?;
    let kind = args.kind.unwrap_or_else(|| Kind::suiting(&summary));
    kind.figure(&summary).save(&args.output, args.style)?;
    tracing::info!("wrote {}", args.output.display());
    Ok(())
}
