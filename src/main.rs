//! The `boardcover` command.

fn main() -> std::process::ExitCode {
    boardcover::cli::main()
}
