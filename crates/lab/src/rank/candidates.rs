//! A candidate: some settings, and what its scores are measured against.

use indexmap::IndexSet;
use skirmish_rules::Setting;

use super::result::{LeftOut, Ranked, Worth};
use super::standings::{BY_GAIN, BY_PRICE, Standing};

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub(super) name: String,
    pub(super) set: Vec<Setting>,
    pub(super) price: Option<f64>,
    pub(super) steps: Option<[f64; 2]>,
    pub(super) unused: Option<String>,
    /// The candidate's score in each contest that it is in.
    pub(super) contrasts: [Option<Contrast>; 2],
}

/// A score: a candidate's result, less that with other settings, for each of so many units.
#[derive(Clone, Debug)]
pub(super) struct Contrast {
    pub(super) against: Vec<Setting>,
    pub(super) per: f64,
}

impl Candidate {
    /// A candidate that is scored by its gain over the scenario as it is.
    pub(super) fn new(name: String, set: Vec<Setting>) -> Self {
        let gain = Contrast { against: Vec::new(), per: 1.0 };
        Self { name, set, price: None, steps: None, unused: None, contrasts: [Some(gain), None] }
    }

    pub(super) fn priced(self, price: f64) -> Self {
        Self { price: Some(price), ..self }
    }

    /// The settings that its gain is measured against.
    pub(super) fn baseline(&self) -> &[Setting] {
        &self.contrasts[BY_GAIN].as_ref().expect("every candidate has a gain").against
    }

    /// As it is reported, with whether it is tied in each contest, and its place for its price.
    pub(super) fn ranked(&self, standing: &Standing, tied: [bool; 2], place: usize) -> Ranked {
        let worth = standing.scores[BY_PRICE].zip(self.price).map(|((per_price, _), price)| Worth {
            total: per_price.scaled(price),
            per_price,
            place,
            tied: tied[BY_PRICE],
        });
        Ranked {
            name: self.name.clone(),
            set: self.set.iter().map(Setting::to_string).collect(),
            result: standing.result,
            baseline: standing.baseline,
            confirmed: standing.confirmed,
            gain: standing.scores[BY_GAIN].expect("every candidate has a gain").0,
            battles: standing.battles,
            tied: tied[BY_GAIN],
            price: self.price,
            worth,
            steps: self.steps,
            unused: self.unused.clone(),
        }
    }
}

/// The settings that these candidates' scores are measured against, the baseline's first.
pub(super) fn controls<'a>(candidates: impl IntoIterator<Item = &'a Candidate>) -> IndexSet<&'a [Setting]> {
    let contrasts = candidates.into_iter().flat_map(|candidate| candidate.contrasts.iter().flatten());
    [&[][..]].into_iter().chain(contrasts.map(|contrast| &contrast.against[..])).collect()
}

/// The [`controls`], and then the candidates' own settings.
pub(super) fn variants(candidates: &[Candidate]) -> IndexSet<&[Setting]> {
    controls(candidates).into_iter().chain(candidates.iter().map(|candidate| &candidate.set[..])).collect()
}

#[derive(Default)]
pub(super) struct Entrants {
    pub(super) candidates: Vec<Candidate>,
    pub(super) left_out: Vec<LeftOut>,
    /// Whether they are only those near the best that a search found.
    pub(super) local: bool,
}
