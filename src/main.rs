//! The `stroop` command.

fn main() -> std::process::ExitCode {
    stroop::cli::main(std::env::args_os(), None).into()
}
