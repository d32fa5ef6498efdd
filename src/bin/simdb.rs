//! The `simdb` tool.

fn main() -> std::process::ExitCode {
    simdb::cli::main(std::env::args_os()).into()
}
