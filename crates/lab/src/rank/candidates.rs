//! The candidates of each kind of field, as settings.

use indexmap::IndexSet;
use skirmish_formula::number::plain;
use skirmish_rules::program::FeatureKind;

use super::character::Character;
use super::{BY_GAIN, BY_PRICE, Field, Judge, LeftOut, Ranked, Standing, Worth, gear};
use crate::sweep::combinations;
use crate::{Axis, Estimate, LabError};

/// The battles that show whether a stat may be changed at all.
const TRIAL_BATTLES: u64 = 32;

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub(super) name: String,
    pub(super) set: Vec<String>,
    pub(super) price: Option<f64>,
    steps: Option<[f64; 2]>,
    /// Its score in each contest that it is in.
    pub(super) contrasts: [Option<Contrast>; 2],
}

/// A score: a candidate's result, less that with other settings, for each of so many units.
#[derive(Clone, Debug)]
pub(super) struct Contrast {
    pub(super) against: Vec<String>,
    pub(super) per: f64,
}

impl Candidate {
    /// One that is scored by its gain over the scenario as it is.
    pub(super) fn new(name: String, set: Vec<String>) -> Self {
        let gain = Contrast { against: Vec::new(), per: 1.0 };
        Self { name, set, price: None, steps: None, contrasts: [Some(gain), None] }
    }

    pub(super) fn priced(self, price: f64) -> Self {
        Self { price: Some(price), ..self }
    }

    /// As it is reported, with whether it is tied in each contest, and its place for its price.
    pub(super) fn ranked(&self, standing: &Standing, tied: [bool; 2], place: usize) -> Ranked {
        let worth = standing.scores[BY_PRICE].zip(self.price).map(|((per_price, _), price)| {
            let total = Estimate {
                value: per_price.value * price,
                interval: per_price.interval.map(|end| end * price),
            };
            Worth { total, per_price, place, tied: tied[BY_PRICE] }
        });
        Ranked {
            name: self.name.clone(),
            set: self.set.clone(),
            result: standing.result,
            gain: standing.scores[BY_GAIN].expect("every candidate has a gain").0,
            battles: standing.battles,
            tied: tied[BY_GAIN],
            price: self.price,
            worth,
            steps: self.steps,
        }
    }
}

/// The settings that these candidates' scores are measured against, the baseline's first.
pub(super) fn controls<'a>(candidates: impl IntoIterator<Item = &'a Candidate>) -> IndexSet<&'a [String]> {
    let contrasts = candidates.into_iter().flat_map(|candidate| candidate.contrasts.iter().flatten());
    [&[][..]].into_iter().chain(contrasts.map(|contrast| &contrast.against[..])).collect()
}

#[derive(Default)]
pub(super) struct Entrants {
    pub(super) candidates: Vec<Candidate>,
    pub(super) left_out: Vec<LeftOut>,
    /// Whether they are only those near the best that a search found.
    pub(super) local: bool,
}

pub(super) fn of(judge: &mut Judge<'_>, field: &Field) -> Result<Entrants, LabError> {
    let scenario = judge.scenario;
    let (entrants, lack) = match field {
        Field::Vary(axes) => (varied(axes)?, "value to try"),
        Field::Items(name) => (items(judge, &Character::find(scenario, name)?)?, "item that it can have"),
        Field::Gear(name, budget) => (
            gear::sets(judge, &Character::find(scenario, name)?, budget.unwrap_or(f64::INFINITY))?,
            "item with a `slot` that it can equip and afford",
        ),
        Field::Stats(name) => (stats(judge, &Character::find(scenario, name)?)?, "stat that can be changed"),
        Field::Without(name) => (lacks(&Character::find(scenario, name)?), "ability or item that it has"),
    };
    if entrants.candidates.is_empty() {
        let help = "choose another character or question; `skirmish list` shows what a ruleset has";
        return Err(LabError::new(format!("there is nothing to rank for this character: no {lack}"), help));
    }
    Ok(entrants)
}

fn varied(axes: &[Axis]) -> Result<Entrants, LabError> {
    let labels: Vec<&str> = axes.iter().map(|axis| shortest_ending(&axis.path, axes)).collect();
    let candidate = |(values, set): (Vec<String>, _)| {
        let setting = |(path, value): (&str, &String)| format!("{path}={value}");
        let name: Vec<String> = labels.iter().copied().zip(&values).map(setting).collect();
        Candidate::new(name.join(", "), set)
    };
    Ok(Entrants {
        candidates: combinations(axes, "candidates")?.map(candidate).collect(),
        ..Entrants::default()
    })
}

/// The last parts of a path, as many as tell it from the others and say something by themselves.
fn shortest_ending<'a>(path: &'a str, axes: &[Axis]) -> &'a str {
    let tells = |ending: &&str| {
        let shared = |axis: &Axis| axis.path != path && axis.path.ends_with(&format!(".{ending}"));
        ending.starts_with(char::is_alphabetic) && !ending.contains(['"', '\'']) && !axes.iter().any(shared)
    };
    path.rmatch_indices('.').map(|(dot, _)| &path[dot + 1..]).find(tells).unwrap_or(path)
}

fn items(judge: &Judge<'_>, character: &Character<'_>) -> Result<Entrants, LabError> {
    let (items, left_out) = character.possible_items(judge.lab)?;
    let candidates = items.into_iter().map(|item| {
        let mut candidate = Candidate::new(item.name.into(), character.given(&item)).priced(item.price);
        // What it displaces was paid for too, so its price is set against an empty slot.
        let against =
            item.slot.and_then(|slot| character.equipped_in(slot)).map(|worn| character.lacking(worn));
        candidate.contrasts[BY_PRICE] =
            (item.price > 0.0).then(|| Contrast { against: against.unwrap_or_default(), per: item.price });
        candidate
    });
    Ok(Entrants { candidates: candidates.collect(), left_out, local: false })
}

fn lacks(character: &Character<'_>) -> Entrants {
    let held = [FeatureKind::Ability, FeatureKind::Item].into_iter().flat_map(|kind| character.held(kind));
    let lack = |name: &str| Candidate::new(name.into(), character.lacking(name));
    Entrants {
        candidates: held.collect::<IndexSet<_>>().into_iter().map(lack).collect(),
        ..Entrants::default()
    }
}

/// Each stat a step up against a step down. Where the rules fail on one side, the other is set against the stat as it is.
fn stats(judge: &mut Judge<'_>, character: &Character<'_>) -> Result<Entrants, LabError> {
    let mut entrants = Entrants::default();
    for stat in character.stats() {
        let step = match stat.constant {
            Some(base) if base.fract() != 0.0 && base.abs() < 1.0 => (base.abs() * 1e5).ceil() / 1e6,
            base => (base.unwrap_or(0.0).abs() / 100.0).floor().max(1.0),
        };
        let mut side = |change: f64| {
            let emptied = stat.is_maximum && stat.constant.is_some_and(|base| base + change < 0.0);
            let set = character.changed(&stat, change).filter(|_| !emptied)?;
            let tried = judge.scenario.with_settings(&set).map_err(LabError::from).and_then(|scenario| {
                judge.lab.outcomes(&scenario, judge.watched, scenario.seed(), 0..TRIAL_BATTLES)
            });
            judge.battles += if matches!(tried, Ok(Some(_))) { TRIAL_BATTLES } else { 0 };
            tried.is_ok().then_some((change, set))
        };
        let [(down, against), (up, set)] = [-step, step].map(|change| side(change).unwrap_or_default());
        if down == up {
            let reason = format!("the rules fail with {} more and with {0} less", plain(step));
            entrants.left_out.push(LeftOut { name: stat.name.into(), reason });
            continue;
        }
        entrants.candidates.push(Candidate {
            steps: Some([down, up]),
            contrasts: [Some(Contrast { against, per: up - down }), None],
            ..Candidate::new(stat.name.into(), set)
        });
    }
    if entrants.candidates.is_empty() {
        // Most likely the scenario fails as it is, and that is the error to show.
        judge.lab.outcomes(judge.scenario, judge.watched, judge.scenario.seed(), 0..TRIAL_BATTLES)?;
    }
    Ok(entrants)
}
