//! The candidates of each kind of field.

use indexmap::IndexSet;
use skirmish_formula::did_you_mean;
use skirmish_formula::number::plain;
use skirmish_rules::program::{FeatureKind, Program, Word};
use skirmish_rules::{Scenario, Setting};

use super::candidates::{Candidate, Contrast, Entrants};
use super::character::{Character, Item};
use super::judge::Judge;
use super::result::{FieldKind, LeftOut};
use super::standings::BY_PRICE;
use super::{gear, requirements};
use crate::rows::SEED_IS_FIXED;
use crate::sweep::combinations;
use crate::{Axis, LabError};

/// The battles that show whether a stat may be changed at all.
const TRIAL_BATTLES: u64 = 32;

/// What is ranked. A name is that of a character, but for `Options`.
#[derive(Clone, Debug)]
pub enum Field {
    /// Every combination of these settings' values.
    Vary(Vec<Axis>),
    /// Each item of the ruleset.
    Items(String),
    /// Each set of at most one item a slot, within a budget if there is one.
    Gear(String, Option<f64>),
    /// A point of each stat.
    Stats(String),
    /// The lack of each ability and item.
    Without(String),
    /// Each option of the choice with this name: taking it wherever it is offered, against never taking it.
    Options(String),
}

impl Field {
    pub(super) fn kind_and_character(&self) -> (FieldKind, Option<&str>) {
        match self {
            Self::Vary(_) => (FieldKind::Vary, None),
            Self::Items(name) => (FieldKind::Items, Some(name)),
            Self::Gear(name, _) => (FieldKind::Gear, Some(name)),
            Self::Stats(name) => (FieldKind::Stats, Some(name)),
            Self::Without(name) => (FieldKind::Without, Some(name)),
            Self::Options(_) => (FieldKind::Options, None),
        }
    }

    /// The team of its character, if it has one.
    pub fn team(&self, scenario: &Scenario) -> Result<Option<String>, LabError> {
        let character = self.kind_and_character().1.map(|name| Character::find(scenario, name));
        Ok(character.transpose()?.map(|character| character.team().into()))
    }
}

pub(super) fn entrants(judge: &mut Judge<'_>, field: &Field) -> Result<Entrants, LabError> {
    let scenario = judge.scenario;
    let (entrants, lack) = match field {
        Field::Vary(axes) => (varied(scenario, axes)?, "value to try"),
        Field::Items(name) => (items(judge, &Character::find(scenario, name)?)?, "item that it can have"),
        Field::Gear(name, budget) => (
            gear::sets(judge, &Character::find(scenario, name)?, budget.unwrap_or(f64::INFINITY))?,
            "item with a `slot` that it can equip and afford",
        ),
        Field::Stats(name) => (stats(judge, &Character::find(scenario, name)?)?, "stat that can be changed"),
        Field::Options(name) => return options(scenario, name),
        Field::Without(name) => {
            (lacks(&Character::find(scenario, name)?), "ability, card or item that it has")
        }
    };
    if entrants.candidates.is_empty() {
        let help = "choose another character or question; `skirmish list` shows what a ruleset has";
        return Err(LabError::new(format!("there is nothing to rank for this character: no {lack}"), help));
    }
    Ok(entrants)
}

fn varied(scenario: &Scenario, axes: &[Axis]) -> Result<Entrants, LabError> {
    if axes.iter().any(|axis| axis.path == "seed") {
        return Err(LabError::new(SEED_IS_FIXED, "`sweep --vary seed=…` shows what seeds do"));
    }
    let labels: Vec<&str> = axes.iter().map(|axis| shortest_ending(&axis.path, axes)).collect();
    let candidate = |(values, set): (Vec<String>, _)| {
        let setting = |(path, value): (&str, &String)| format!("{path}={value}");
        let name: Vec<String> = labels.iter().copied().zip(&values).map(setting).collect();
        Candidate::new(name.join(", "), set)
    };
    Ok(Entrants {
        candidates: combinations(scenario, axes, "candidates")?.map(candidate).collect(),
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
    let (lab, mut worn) = (judge.lab, Vec::new());
    // An item that it wears against its `requires` already stands in no other's way.
    for item in character.worn() {
        worn.extend(requirements::are_met(lab, character, &[], &[item])?.then_some(item));
    }
    let entrants = lab.each(&character.all_items(), |lab, item| {
        let (set, unused) = (character.given(item), character.why_unused(lab, item)?);
        let is_met = |item: &Item<'_>| requirements::are_met(lab, character, &set, &[*item]);
        // The `requires` of a potion may come to hold in the course of a battle.
        let may_hold_later = item.is_usable && item.slot.is_none() && unused.is_none();
        if !may_hold_later && !is_met(item)? {
            return Ok(Err(LeftOut::new(item.name, "its `requires` does not hold")));
        }
        for other in worn.iter().filter(|other| other.slot != item.slot) {
            if !is_met(other)? {
                let reason = format!("the `requires` of {} does not hold with it", other.name);
                return Ok(Err(LeftOut::new(item.name, reason)));
            }
        }
        let mut candidate = Candidate { unused, ..Candidate::new(item.name.into(), set).priced(item.price) };
        // What it displaces was paid for too, so its price is set against an empty slot.
        let against =
            item.slot.and_then(|slot| character.equipped_in(slot)).map(|worn| character.lacking(worn));
        candidate.contrasts[BY_PRICE] =
            (item.price > 0.0).then(|| Contrast { against: against.unwrap_or_default(), per: item.price });
        Ok(Ok(candidate))
    })?;
    let left_out = entrants.iter().filter_map(|entrant| entrant.as_ref().err().cloned()).collect();
    Ok(Entrants { candidates: entrants.into_iter().flatten().collect(), left_out, local: false })
}

fn options(scenario: &Scenario, name: &str) -> Result<Entrants, LabError> {
    let Program { rules, script, named_choices, .. } = scenario.program();
    let text = |word: &Word| &*rules.words[*word].text;
    let Some((choice, options)) = named_choices.iter().find(|(choice, _)| text(choice) == name) else {
        let help = match named_choices.is_empty() {
            true => "give a `name` to a `Choose`, a `OneOf` or a `Reward`".into(),
            false => did_you_mean(name, named_choices.keys().map(text)),
        };
        return Err(LabError::new(format!("the scenario has no choice `{name}`"), help));
    };
    // What the scenario says of the other options stays.
    let habit = |option: &Word, takes: bool| {
        let of =
            |it: &Word| if it == option { Some(takes) } else { script.habits.get(&(*choice, *it)).copied() };
        let was = |wanted| script.habits.get(&(*choice, *option)) == Some(&wanted);
        let lists = [("always", true), ("never", false)].into_iter().filter(|it| it.1 == takes || was(it.1));
        let listed = |wanted| options.iter().filter(move |it| of(it) == Some(wanted)).map(text);
        Vec::from_iter(lists.map(|(field, wanted)| Setting::list(&[field, name], listed(wanted))))
    };
    let candidate = |option: &Word| Candidate {
        contrasts: [Some(Contrast { against: habit(option, false), per: 1.0 }), None],
        ..Candidate::new(text(option).into(), habit(option, true))
    };
    Ok(Entrants { candidates: options.iter().map(candidate).collect(), ..Entrants::default() })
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
            let tried = judge.scenario.variant(&set).map_err(LabError::from).and_then(|scenario| {
                judge.lab.outcomes(&scenario, judge.watched, scenario.seed(), 0..TRIAL_BATTLES)
            });
            judge.battles += if matches!(tried, Ok(Some(_))) { TRIAL_BATTLES } else { 0 };
            tried.is_ok().then_some((change, set))
        };
        let [(down, against), (up, set)] = [-step, step].map(|change| side(change).unwrap_or_default());
        if down == up {
            let reason = format!("the rules fail with {} more and with {0} less", plain(step));
            entrants.left_out.push(LeftOut::new(stat.name, reason));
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
