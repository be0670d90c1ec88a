//! The `skirmish` program.

fn main() -> std::process::ExitCode {
    skirmish::cli::main(skirmish::Engine::new())
}
