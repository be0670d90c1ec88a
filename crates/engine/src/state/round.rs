//! Who takes part in the current round, in what order, and with what declared action.

use educe::Educe;
use serde::{Deserialize, Serialize};
use skirmish_rules::program::CharacterId;

use super::intent::Intent;
use super::line::Line;

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
#[serde(deny_unknown_fields)]
pub(crate) struct Round {
    pub(crate) line: Line,
    /// How many characters there were as the round began. Whoever is summoned later waits for the next.
    pub(crate) entrants: u32,
    /// What each character has declared, until it does so, in the order of their ids.
    pub(crate) plans: Vec<(CharacterId, Option<Intent>)>,
    /// The fallen characters that a reserve may replace, sorted.
    pub(crate) vacancies: Vec<CharacterId>,
    /// The reserves that have come in during this round and wait for the next, sorted.
    pub(crate) newcomers: Vec<CharacterId>,
}

impl Round {
    pub(super) fn clear(&mut self) {
        self.entrants = 0;
        self.line.clear();
        self.plans.clear();
        self.newcomers.clear();
    }

    pub(crate) fn declare(&mut self, who: CharacterId, plan: Intent) {
        match self.plans.binary_search_by_key(&who, |plan| plan.0) {
            Ok(index) => self.plans[index].1 = Some(plan),
            Err(index) => self.plans.insert(index, (who, Some(plan))),
        }
    }

    /// What a character has declared for this round.
    pub(crate) fn plan(&mut self, who: CharacterId) -> Option<&mut Option<Intent>> {
        let index = self.plans.binary_search_by_key(&who, |plan| plan.0).ok()?;
        Some(&mut self.plans[index].1)
    }

    /// The declared actions that are yet to be taken.
    pub(crate) fn planned(&mut self) -> impl Iterator<Item = &mut Intent> {
        self.plans.iter_mut().filter_map(|(_, plan)| plan.as_mut())
    }

    pub(super) fn ids_mut(&mut self) -> impl Iterator<Item = &mut CharacterId> {
        let planners = self.plans.iter_mut().map(|(who, _)| who);
        self.line.ids_mut().chain(planners).chain(&mut self.vacancies).chain(&mut self.newcomers)
    }
}
