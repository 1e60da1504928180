//! The flags that settle how a network's file is read.

use crate::data::at_least_zero;
use crate::formats::{Format, Hints};
use clap::builder::BoolishValueParser;

/// How a network's file is read.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Reading")]
pub struct InputArgs {
    #[command(flatten)]
    layout: LayoutArgs,
    /// Keep only the weights whose size is above R
    #[arg(long, value_name = "R", value_parser = parse_at_least_zero, allow_negative_numbers = true)]
    threshold: Option<f64>,
}

/// The flags without `--threshold`, of which `solve` takes a list.
#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Reading")]
pub struct LayoutArgs {
    /// How the file lists its tasks, where its contents do not tell
    #[arg(long)]
    format: Option<FormatName>,
    /// Whether the first row names the columns, where the contents do not tell
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// Whether the first column of a matrix names the inputs, where the contents do not tell
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    row_labels: Option<bool>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum FormatName {
    /// A row per input and a column per output
    Matrix,
    /// A line per task: input, then output
    Edges,
    /// A whole graph with two sides: a line per task with either end first, or a symmetric matrix
    Undirected,
}

impl InputArgs {
    /// What these flags say about the data.
    pub fn hints(&self) -> Hints {
        self.layout.hints(self.threshold)
    }
}

impl LayoutArgs {
    pub fn hints(&self, threshold: Option<f64>) -> Hints {
        let format = self.format.map(|name| match name {
            FormatName::Matrix => Format::Matrix,
            FormatName::Edges => Format::Edges,
            FormatName::Undirected => Format::Undirected,
        });
        Hints {
            format,
            header: self.header,
            row_labels: self.row_labels,
            threshold,
        }
    }
}

pub fn parse_at_least_zero(text: &str) -> Result<f64, Box<dyn std::error::Error + Send + Sync>> {
    Ok(at_least_zero(text.trim().parse()?)?)
}
