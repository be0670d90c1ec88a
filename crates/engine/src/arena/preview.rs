//! What a choice would do, from trying it out many times with other dice than the battle's.

use std::sync::Arc;

use indexmap::IndexMap;
use skirmish_formula::Fixed;
use skirmish_rules::Diagnostic;
use skirmish_rules::program::{CharacterId, PoolId};

use super::Arena;
use crate::character::{Read, stacks_by_name};
use crate::prompt::{Choice, ChoiceError, Prompt};
use crate::rules::interject;
use crate::saved::SaveError;
use crate::snapshot::Snapshot;
use crate::state::MoveId;
use crate::world::control;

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
    /// Those whose health it changed or whom it gave a status, in any of them.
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

/// A character's health, and the stacks of each of its statuses.
type Condition = (Fixed, IndexMap<Arc<str>, u32>);

impl Arena {
    /// Tries one of the choices that the battle in a slot offers its player. That leaves the battle of no use.
    pub fn preview(&mut self, slot: usize, choice: &Choice, tries: u32) -> Result<Preview, LookAheadError> {
        let (battle, tries, mut start) = (self.slots[slot], tries.max(1), Snapshot::default());
        let intent = self.world.get::<Prompt>(battle).ok_or(ChoiceError::NotWaiting)?.intent(choice)?;
        self.copy(slot, &mut start);
        let (ids, before) = (Vec::from_iter(start.roster.ids()), self.conditions(slot));
        let nothing = Forecast {
            health_change: 0.0,
            health_change_range: [f64::MAX, f64::MIN],
            defeat_rate: 0.0,
            statuses: IndexMap::new(),
        };
        let mut totals = vec![nothing; ids.len()];
        for number in 0..tries {
            // A seed that no game is likely to play with, so that the tries say nothing of the real dice.
            self.restore(slot, &start, Some((0x9E71_E3B0_5EED_0001, number.into())));
            self.with_combat(slot, |combat| {
                if let Some(decision) =
                    combat.state.agenda.awaited().filter(|_| intent.action != MoveId::Replace)
                {
                    combat.state.agenda.ask_again();
                    interject::act(combat, decision.who, intent);
                }
            });
            control::steer(&mut (&mut self.world).into(), battle, |state| state.is_resting = true);
            self.settle(battle);
            control::status(&self.world, battle)?;
            control::take_events(&mut self.world, battle);
            let after = self.conditions(slot);
            for ((total, (had, bore)), (has, bears)) in totals.iter_mut().zip(&before).zip(after) {
                let change = (has - *had).get();
                total.health_change += change;
                total.health_change_range =
                    [total.health_change_range[0].min(change), total.health_change_range[1].max(change)];
                total.defeat_rate += f64::from(has == Fixed::ZERO && *had > Fixed::ZERO);
                for (status, _) in
                    bears.into_iter().filter(|(status, stacks)| Some(stacks) > bore.get(status))
                {
                    *total.statuses.entry(status).or_default() += 1.0;
                }
            }
        }
        let mut preview = Preview::default();
        for (who, mut total) in ids.into_iter().zip(totals) {
            let sums = [&mut total.health_change, &mut total.defeat_rate]
                .into_iter()
                .chain(total.statuses.values_mut());
            sums.for_each(|sum| *sum /= f64::from(tries));
            if total.health_change_range != [0.0; 2] || !total.statuses.is_empty() {
                preview.characters.insert(self.with_combat(slot, |combat| combat.name(who)), total);
            }
        }
        Ok(preview)
    }

    fn conditions(&mut self, slot: usize) -> Vec<Condition> {
        self.with_combat(slot, |combat| {
            let condition = |who: CharacterId| {
                let stacks = stacks_by_name(&combat.program.rules, combat.characters.statuses(who));
                (combat.characters.pool(who, PoolId::HEALTH).current(), stacks)
            };
            combat.state.roster.ids().map(condition).collect()
        })
    }
}
