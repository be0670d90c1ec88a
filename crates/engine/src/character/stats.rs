//! A character's stats.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;
use skirmish_rules::Scenario;
use skirmish_rules::program::{Id, ProfileId, StatId, StatSet};

use crate::copy::CopyFrom;

/// The stats that a change has put out of date. Whatever changes a level or a modifier returns one.
#[must_use = "give it to `rules::stats::refresh`"]
#[derive(Clone, Copy, Default)]
pub(crate) struct Stale(pub(crate) StatSet);

/// A character's stats, with their growth and modifiers.
#[derive(Component, Clone, Debug)]
pub struct Stats {
    pub(super) numbers: Numbers,
    pub(super) names: Scenario,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Numbers {
    /// The profile that has their bases.
    bases: ProfileId,
    /// What level-ups have added to each base, or for a number that a component gives, that; empty until there is any.
    grown: Vec<Fixed>,
    /// The value of each, or NaN for one that reads something which keeps changing.
    values: Vec<f64>,
}

impl CopyFrom for Numbers {
    fn copy_from(&mut self, Self { bases, grown, values }: &Self) {
        self.bases = *bases;
        self.grown.copy_from(grown);
        self.values.copy_from(values);
    }
}

impl Stats {
    pub(crate) fn new(names: &Scenario, bases: ProfileId) -> Self {
        let values = vec![f64::NAN; names.program().rules.stats.len()];
        Self { numbers: Numbers { bases, grown: Vec::new(), values }, names: names.clone() }
    }

    pub(crate) fn bases(&self) -> ProfileId {
        self.numbers.bases
    }

    pub(crate) fn grown(&self, stat: StatId) -> Fixed {
        self.numbers.grown.get(stat.index()).copied().unwrap_or_default()
    }

    pub(crate) fn grow(&mut self, stat: StatId, gain: Fixed) {
        self.numbers.grown.resize(self.numbers.values.len(), Fixed::ZERO);
        self.numbers.grown[stat.index()] += gain;
    }

    /// What a component's number has to be added to its stat for the two to agree, unless they do.
    pub(crate) fn lag(&self, name: &str, number: Fixed) -> Option<(StatId, Fixed)> {
        let stat = self.names.program().stat(name)?;
        (self.grown(stat) != number).then(|| (stat, number - self.grown(stat)))
    }

    /// The stat at `index`, unless it has to be worked out on each reading.
    pub(crate) fn stored(&self, index: usize) -> Option<f64> {
        self.numbers.values.get(index).copied().filter(|value| !value.is_nan())
    }

    pub(crate) fn store(&mut self, stat: StatId, value: Option<f64>) {
        self.numbers.values[stat.index()] = value.unwrap_or(f64::NAN);
    }

    /// The stat with this name.
    ///
    /// A stat whose formula reads something that keeps changing, such as `health`, is not stored and
    /// gives `None`; [`Context::stat`](crate::Context::stat) works those out too.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.stored(self.names.program().stat(name)?.index())
    }
}
