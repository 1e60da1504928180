//! `stroop init`

use super::Failure;
use clap::builder::{PossibleValue, PossibleValuesParser};
use std::fs::{self, File};
use std::io::{ErrorKind, Write, stdout};

struct Shipped {
    name: &'static str,
    text: &'static str,
    /// The command that runs it.
    command: &'static str,
    summary: &'static str,
}

macro_rules! shipped {
    ($($name:literal, $command:literal, $summary:literal;)*) => {
        [$(Shipped {
            name: $name,
            text: include_str!(concat!("../../jobs/", $name, ".toml")),
            command: $command,
            summary: $summary,
        }),*]
    };
}

const JOBS: &[Shipped] = &shipped! {
    "quick", "sweep", "A first sweep, over in a moment";
    "figure3", "sweep", "Figure 3: ring and random networks up to N = 50, all exact";
    "cluster", "plan", "Exact capacities up to N = 64 with many samples, for SLURM";
    "frontier", "plan", "Exact capacities up to N = 100, for SLURM";
    "scaling", "sweep", "Proved brackets at large N, for a laptop";
    "scaling-cluster", "plan", "Proved brackets up to N = 1,000,000, for SLURM";
    "effective", "sweep", "Capacity and effective capacity against density, in three ensembles";
    "depth", "sweep", "How capacity falls with the number of layers";
    "figure7", "simulate", "The trained-network experiment";
    "stroop", "cost", "Cost of control: the Stroop task";
    "case-a", "cost", "Cost of control: two separate pathways";
    "case-b", "cost", "Cost of control: one stimulus feeds both outputs";
    "case-c", "cost", "Cost of control: each stimulus feeds both outputs";
};

/// Write a shipped job file here, to run or to edit
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  stroop init figure3 && stroop sweep figure3.toml",
    arg_required_else_help = true
)]
pub struct Args {
    /// The job; it is written to NAME.toml, and never over an existing file
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(JOBS.iter().map(choice)))]
    name: String,
}

fn choice(job: &Shipped) -> PossibleValue {
    PossibleValue::new(job.name).help(job.summary)
}

pub fn run(args: Args) -> Result<(), Failure> {
    let job = JOBS
        .iter()
        .find(|job| job.name.eq_ignore_ascii_case(&args.name));
    let job = job.expect("the parser allows only shipped names");
    let path = format!("{}.toml", job.name);
    let written = File::create_new(&path).and_then(|mut file| {
        (file.write_all(job.text.as_bytes())).inspect_err(|_| drop(fs::remove_file(&path)))
    });
    let news = match written {
        Ok(()) => "is written",
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
            return Err(Failure::usage(format!("cannot write {path}: {cause}")));
        }
        Err(_) if fs::read(&path).is_ok_and(|text| text == job.text.as_bytes()) => {
            "is here already"
        }
        Err(_) => {
            return Err(Failure::usage(format!(
                "{path} exists already, and differs; move it away to get a fresh copy"
            )));
        }
    };
    Ok(writeln!(
        stdout(),
        "{path} {news}; next: stroop {} {path}",
        job.command
    )?)
}
