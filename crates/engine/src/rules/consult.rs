//! A decision is put to a [`Model`].

use skirmish_rules::program::Id;

use super::{moves, observation};
use crate::chance::Chance;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::narrate;
use crate::observe::Observer;
use crate::state::{Decision, Intent, Model, Observation, Preference};

/// The most characters that may stand. A model looks at each of them for every decision.
const MAX_STANDING: usize = 200;
/// A model has no memory, so it might repeat a move that changes nothing. After so many, the tactics finish its turn.
const MAX_ACTIONS_A_TURN: u32 = 100;

/// The place among the `legal` moves of the one that the team's own model makes, if it has one. The tactics would
/// make `usual`.
pub(crate) fn by_seated_model(
    combat: &mut Combat<impl Mode>,
    decision: Decision,
    (legal, usual): (&[Intent], Intent),
) -> Option<usize> {
    let team = combat.state.roster[decision.who].team.index();
    let mut seat = combat.state.seats.get_mut(team)?.take()?;
    let place = by_model(combat, decision, (legal, usual), &mut *seat.model, &mut seat.seen);
    combat.state.seats[team] = Some(seat);
    Some(place)
}

/// The place among the `legal` moves of the one that a model makes. `seen` is room for what it is shown.
pub(crate) fn by_model(
    combat: &mut Combat<impl Mode>,
    decision: Decision,
    (legal, usual): (&[Intent], Intent),
    model: &mut dyn Model,
    seen: &mut Observation,
) -> usize {
    let usual = moves::place_of(combat, decision, legal, usual).unwrap_or(0);
    if combat.state.roster.all_standing() > MAX_STANDING {
        let message = "this battle is past the limit of 200 standing characters for a trained player";
        combat.fail_in_step(message, "try it with fewer of each, or have the tactics play");
    }
    let guard = &combat.state.guard;
    if legal.len() < 2 || guard.has_failed() || guard.actions_this_turn >= MAX_ACTIONS_A_TURN {
        return usual;
    }
    if observation::shows_round(combat.program, combat.state) {
        combat.dice.noting_round(combat.state.flow.counters.round);
    }
    observation::observe((combat.program, combat.state, &combat.characters), decision, (legal, usual), seen);
    let place = match model.choose(combat.program, seen) {
        Preference::Pure(place) => place,
        Preference::Mixed(places, weights) => places[combat.dice.weighted(weights)],
    };
    if combat.observer.explainer().is_some() {
        narrate::preferences(combat, decision.who, legal, &model.shares(), place);
    }
    place
}
