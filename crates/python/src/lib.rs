//! `skirmish._native`: the lab for the Python package, which passes it JSON. `python/skirmish/_native.pyi` has its types.

mod battle;
mod encoder;
mod errors;
mod interrupt;
mod lab;

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;
use serde_json::Value;
use skirmish::front_end::{self, FileKind, REQUESTS, Setting, TEMPLATES};

/// The name of each request, with its fields and their defaults as JSON.
#[pyfunction]
fn requests() -> Vec<(&'static str, String)> {
    REQUESTS.iter().map(|(name, defaults)| (*name, defaults().to_string())).collect()
}

/// The name of each template, with the name and the text of each of its files.
#[pyfunction]
fn templates() -> Vec<(&'static str, Vec<(&'static str, &'static str)>)> {
    TEMPLATES.iter().map(|template| (template.name, template.files.to_vec())).collect()
}

/// The text of a scenario that holds this data.
#[pyfunction]
fn scenario_text(data: &str) -> PyResult<String> {
    Ok(front_end::ron_of_data(FileKind::Scenario, &errors::parsed(data)?))
}

/// A value as a setting of this path spells it.
#[pyfunction]
fn spelt(path: &str, value: &str) -> PyResult<String> {
    let value: Value = errors::parsed(value)?;
    let setting = Setting::of_data(path, &value).map_err(|error| errors::refusal(error.diagnostics()))?;
    // A plain name needs no quotes, and labels a sweep better without. At a list's position it would be taken for a variant.
    let is_plain = |name: &&str| {
        name.starts_with(char::is_uppercase)
            && name.chars().all(char::is_alphabetic)
            && !matches!(*name, "None" | "NaN")
            && !path.ends_with(|c: char| c.is_ascii_digit())
    };
    Ok(value.as_str().filter(is_plain).unwrap_or(setting.value()).into())
}

/// Runs the `skirmish` command, and gives its exit code.
#[pyfunction]
fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| skirmish::cli::run(skirmish::Engine::new(), arguments));
    (0..=u8::MAX).find(|number| ExitCode::from(*number) == code).unwrap_or(2)
}

/// Panics where the lab works, for the test of what then happens.
#[pyfunction]
fn panic_on_purpose(py: Python<'_>) -> PyResult<()> {
    interrupt::Interrupt::default().on_own_thread(py, || panic!("on purpose"))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::battle::Battle;
    #[pymodule_export]
    use super::encoder::Encoder;
    #[pymodule_export]
    use super::lab::{Lab, Reply};
    #[pymodule_export]
    use super::{command_line, panic_on_purpose, requests, scenario_text, spelt, templates};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
