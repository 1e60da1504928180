//! The command line. One file per command: arguments in, library call, output.

mod completions;
mod cost;
mod extract;
mod failure;
mod generate;
mod init;
mod input;
mod layout;
mod merge;
mod plan;
mod plot;
mod profile;
mod progress;
mod report;
mod simulate;
mod solve;
mod solver;
mod status;
mod submit;
mod sweep;

use clap::{Parser, Subcommand};
use failure::Failure;
use std::io::IsTerminal;
use std::process::ExitCode;
use tracing::Level;

const EXAMPLES: &str = "\
Examples:
  stroop init figure3 && stroop sweep figure3.toml && stroop plot figure3.h5 -o figure3.png
  stroop solve my-network.csv
  stroop help sweep

Exit status: 0 done, 1 failed, 2 bad usage or input, 75 stopped early and resumable.
STROOP_SIMD=avx512|avx2|portable caps the instruction set.";

/// How many tasks can a network perform at once?
#[derive(Parser)]
#[command(name = "stroop", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log more detail
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    verbose: bool,
    /// Log only warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Sweep(Box<sweep::Args>),
    Plan(Box<plan::Args>),
    Submit(submit::Args),
    Status(status::Args),
    Merge(merge::Args),
    Report(report::Args),
    Plot(plot::Args),
    Generate(generate::Args),
    Solve(solve::Args),
    Profile(profile::Args),
    Extract(extract::Args),
    Simulate(Box<simulate::Args>),
    Cost(cost::Args),
    Completions(completions::Args),
}

/// Runs the command named by the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    start_logging(&cli);
    let outcome = match cli.command {
        Command::Init(args) => init::run(args),
        Command::Sweep(args) => sweep::run(*args),
        Command::Plan(args) => plan::run(*args),
        Command::Submit(args) => submit::run(args),
        Command::Status(args) => status::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Report(args) => report::run(args),
        Command::Plot(args) => plot::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Profile(args) => profile::run(args),
        Command::Extract(args) => extract::run(args),
        Command::Simulate(args) => simulate::run(*args),
        Command::Cost(args) => cost::run(args),
        Command::Completions(args) => completions::run(args),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn start_logging(cli: &Cli) {
    let level = match (cli.verbose, cli.quiet) {
        (true, _) => Level::DEBUG,
        (_, true) => Level::WARN,
        _ => Level::INFO,
    };
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_max_level(level)
        .with_target(false)
        .without_time()
        .init();
}
