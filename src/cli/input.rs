//! The flags that settle how a network's file is read.

use crate::data::at_least_zero;
use crate::formats::{Format, Hints};

/// How a network's file is read.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reading")]
pub struct InputArgs {
    #[command(flatten)]
    layout: LayoutArgs,
    /// Keep only the weights whose size is above R
    #[arg(long, value_name = "R", value_parser = parse_at_least_zero, allow_negative_numbers = true)]
    threshold: Option<f64>,
}

/// The flags without `--threshold`, of which `solve` takes a list.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reading")]
pub struct LayoutArgs {
    /// How the file lists its tasks, where its contents do not tell
    #[arg(long)]
    format: Option<FormatName>,
    /// The columns of a list of tasks, each by its heading or by its number from 1
    #[arg(long, value_name = "INPUT,OUTPUT[,WEIGHT]", value_delimiter = ',')]
    columns: Vec<String>,
    /// Whether the first row names the columns, or how many rows do
    #[arg(long, value_name = "yes|no|COUNT", value_parser = parse_count)]
    header: Option<usize>,
    /// Whether the first column of a matrix names the inputs, or how many columns do
    #[arg(long, value_name = "yes|no|COUNT", value_parser = parse_count)]
    row_labels: Option<usize>,
    /// What separates the cells of a text: tab, space, or a character such as ;
    #[arg(long, value_name = "WHAT", value_parser = parse_separator)]
    separator: Option<u8>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum FormatName {
    /// A row per input and a column per output
    Matrix,
    /// A line per task: input, then output
    Edges,
    /// A whole graph whose edges are the tasks: a line per edge with either end first, or a symmetric matrix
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
            columns: self.columns.clone(),
            separator: self.separator,
            threshold,
            ..Hints::default()
        }
    }
}

pub fn parse_at_least_zero(text: &str) -> Result<f64, Box<dyn std::error::Error + Send + Sync>> {
    Ok(at_least_zero(text.trim().parse()?)?)
}

fn parse_count(text: &str) -> Result<usize, &'static str> {
    match &text.to_lowercase()[..] {
        "yes" | "y" | "true" | "t" | "on" => Ok(1),
        "no" | "n" | "false" | "f" | "off" => Ok(0),
        count => count
            .parse()
            .map_err(|_| "expected yes, no or a whole number"),
    }
}

fn parse_separator(text: &str) -> Result<u8, &'static str> {
    match text.to_lowercase().as_bytes() {
        b"tab" | b"\t" | br"\t" => Ok(b'\t'),
        b"space" | b" " => Ok(b' '),
        b"comma" => Ok(b','),
        &[byte] if byte.is_ascii_punctuation() && !b"\"#%{".contains(&byte) => Ok(byte),
        _ => Err("expected tab, space, or one character such as , ; or |"),
    }
}
