//! The command line. One file per command: arguments in, library call, output.
//!
//! The Python package parses its keywords as these commands' `Args`, so the two cannot drift apart.
//! The public methods of each `Args` do the command's work on data in memory, and print nothing.

mod bounds;
mod completions;
pub mod cost;
pub mod extract;
mod failure;
pub mod generate;
mod init;
mod input;
mod layout;
mod merge;
mod plan;
pub mod plot;
pub mod profile;
pub mod progress;
pub mod report;
pub mod rounds;
pub mod simulate;
pub mod solve;
mod solver;
mod status;
mod subjects;
mod submit;
pub mod sweep;

pub use failure::Failure;
pub use input::InputArgs;
pub use subjects::{Origin, SubjectArgs, join_layers};

use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;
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
    Bounds(bounds::Args),
    Plot(plot::Args),
    Generate(generate::Args),
    Solve(solve::Args),
    Profile(profile::Args),
    Rounds(rounds::Args),
    Extract(extract::Args),
    Simulate(Box<simulate::Args>),
    Cost(cost::Args),
    Completions(completions::Args),
}

/// Runs the command that `arguments` name, and gives the exit status. Batch scripts call `program`,
/// or else this process's executable.
pub fn main(arguments: impl IntoIterator<Item = OsString>, program: Option<PathBuf>) -> u8 {
    let cli = Cli::parse_from(arguments);
    start_logging(&cli);
    let outcome = match cli.command {
        Command::Init(args) => init::run(args),
        Command::Sweep(args) => sweep::run(*args),
        Command::Plan(args) => plan::run(*args),
        Command::Submit(args) => submit::run(args, program),
        Command::Status(args) => status::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Report(args) => report::run(args),
        Command::Bounds(args) => bounds::run(args),
        Command::Plot(args) => plot::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Profile(args) => profile::run(args),
        Command::Rounds(args) => rounds::run(args),
        Command::Extract(args) => extract::run(args),
        Command::Simulate(args) => simulate::run(*args),
        Command::Cost(args) => cost::run(args),
        Command::Completions(args) => completions::run(args),
    };
    outcome.map_or_else(Failure::report, |()| 0)
}

/// Every command, with its flags.
pub fn command() -> clap::Command {
    Cli::command()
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
        // After a hang-up the terminal is gone, and the work must still be saved.
        .log_internal_errors(false)
        .init();
}
