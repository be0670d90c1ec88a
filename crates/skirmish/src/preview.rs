//! What a choice would do, from trying it out many times with other dice than the battle's.

use std::sync::Arc;

use indexmap::IndexMap;
use skirmish_engine::{Arena, Intent, Snapshot, Vitals};

use crate::{ChoiceError, Diagnostic, SaveError};

/// Why a battle could not be looked ahead in.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LookAheadError {
    /// No player is being asked, or the choice is not a legal one.
    #[error(transparent)]
    Choice(#[from] ChoiceError),
    /// The battle cannot be forked.
    #[error(transparent)]
    Fork(#[from] SaveError),
    /// A rule had no answer in one of the tries. The battle itself goes on.
    #[error(transparent)]
    Rule(#[from] Box<Diagnostic>),
}

/// What a choice and the reactions to it did, over many tries.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// The characters whose health the choice changed, or whom it gave a status, in any try.
    pub characters: IndexMap<Arc<str>, Forecast>,
}

/// What a choice did to one character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The mean change of its health, which is negative for damage.
    pub health_change: f64,
    /// The lowest and the highest change that were seen.
    pub health_change_range: [f64; 2],
    /// The share of the tries in which it was defeated.
    pub defeat_rate: f64,
    /// The share in which it gained each status, or more stacks of it.
    pub statuses: IndexMap<Arc<str>, f64>,
}

/// Tries a move of the prompt of an arena's one battle, which is of no use afterwards.
pub(crate) fn preview(arena: &mut Arena, intent: Intent, tries: u32) -> Result<Preview, LookAheadError> {
    let (tries, before, mut start) = (tries.max(1), vitals(arena), Snapshot::default());
    arena.copy(0, &mut start);
    let nothing = Forecast {
        health_change: 0.0,
        health_change_range: [f64::MAX, f64::MIN],
        defeat_rate: 0.0,
        statuses: IndexMap::new(),
    };
    let mut characters = IndexMap::from_iter(before.keys().map(|name| (name.clone(), nothing.clone())));
    for number in 0..tries {
        // A seed that no game is likely to play with, so that the tries say nothing of the real dice.
        arena.restore(0, &start, Some((0x9E71_E3B0_5EED_0001, number.into())));
        arena.try_out(0, intent)?;
        let after = vitals(arena);
        for (name, total) in &mut characters {
            total.add(&before[name], after.get(name).unwrap_or(&before[name]));
        }
    }
    characters.retain(|_, total| total.health_change_range != [0.0; 2] || !total.statuses.is_empty());
    for total in characters.values_mut() {
        let sums =
            [&mut total.health_change, &mut total.defeat_rate].into_iter().chain(total.statuses.values_mut());
        sums.for_each(|sum| *sum /= f64::from(tries));
    }
    Ok(Preview { characters })
}

fn vitals(arena: &mut Arena) -> IndexMap<Arc<str>, Vitals> {
    arena.sightings(0, &[]).into_iter().map(|sighting| (sighting.name, sighting.vitals)).collect()
}

impl Forecast {
    /// Adds one try to the sums.
    fn add(&mut self, before: &Vitals, after: &Vitals) {
        let [had, has] = [before, after].map(|vitals| vitals.pools[0][0]);
        // Health is kept in millionths.
        let (change, [lowest, highest]) = (((has - had) * 1e6).round() / 1e6, self.health_change_range);
        self.health_change += change;
        self.health_change_range = [lowest.min(change), highest.max(change)];
        self.defeat_rate += f64::from(has == 0.0 && had > 0.0);
        for (status, stacks) in &after.statuses {
            if Some(stacks) > before.statuses.get(status) {
                *self.statuses.entry(status.clone()).or_default() += 1.0;
            }
        }
    }
}
