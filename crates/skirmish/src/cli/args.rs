//! The flags that several commands share. Each command's own flags are with its code.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use skirmish_rules::{FileKind, Loader};

use crate::{Engine, LoadError, Scenario};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum TextOrJson {
    #[default]
    Text,
    Json,
}

#[derive(Args, Clone, Debug, Default)]
pub(super) struct Settings {
    /// Change a value, such as classes.Warrior.stats.strength=17 or characters.Orc.level=3; may be repeated
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub(super) settings: Vec<String>,
}

impl Settings {
    pub(super) fn loader(&self, engine: &Engine) -> Loader {
        Loader { settings: self.settings.clone(), ..engine.loader() }
    }

    pub(super) fn scenario(&self, engine: &Engine, path: &Path) -> Result<Scenario, LoadError> {
        self.loader(engine).file(path, Some(FileKind::Scenario))
    }
}

/// A scenario to load, with changes.
#[derive(Args, Clone, Debug)]
pub(super) struct Input {
    /// The scenario, or - for standard input
    pub(super) file: PathBuf,
    #[command(flatten)]
    pub(super) settings: Settings,
}

impl Input {
    pub(super) fn load(&self, engine: &Engine) -> Result<Scenario, LoadError> {
        self.settings.scenario(engine, &self.file)
    }
}

#[derive(Args, Clone, Copy, Debug)]
pub(super) struct Seed {
    /// The seed, in place of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Seed {
    pub(crate) fn given(&self) -> Option<u64> {
        self.seed
    }

    pub(super) fn of(self, scenario: &Scenario) -> u64 {
        self.seed.unwrap_or(scenario.seed())
    }
}

/// The most battles of one command.
pub(super) const MAX_BATTLES: u64 = 1_000_000_000_000;

/// A number of battles, which may be written `1000000`, `1_000_000` or `1e6`.
pub(super) fn battles(text: &str) -> Result<u64, String> {
    let whole = |number: &f64| number.fract() == 0.0 && (1.0..=MAX_BATTLES as f64).contains(number);
    text.replace('_', "")
        .parse()
        .ok()
        .filter(whole)
        .map(|number| number as u64)
        .ok_or_else(|| "expected a whole number from 1 to 1e12".into())
}

pub(super) fn positive(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or_else(|| "expected a number above 0, such as 0.5".into())
}
