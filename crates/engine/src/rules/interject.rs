//! Actions from outside, in the middle of a battle. They take no turn, and the battle then goes on from where it was.

use skirmish_rules::program::{CharacterId, Id, Step};

use super::{cast, level, plans, script};
use crate::combat::Combat;
use crate::eval::Mode;
use crate::state::Intent;

/// Begins a step that is no part of the queue. The battle must be at rest.
pub(crate) fn step(combat: &mut Combat<impl Mode>, step: &Step) {
    combat.state.guard.new_action();
    match step {
        Step::Act(..) => out_of_turn(combat, |combat| script::carry_out(combat, step)),
        Step::DoTeam(team, body) => {
            let roster = &combat.state.roster;
            let members = Vec::from_iter(roster.members(*team).filter(|who| roster[*who].is_alive()));
            members.into_iter().rev().for_each(|who| script::carry_out(combat, &Step::Do(who, *body)));
        }
        Step::Spawn(arrivals) => {
            arrivals.clone().for_each(|who| level::enter(combat, CharacterId::new(who), None));
            script::carry_out(combat, step);
        }
        _ => script::carry_out(combat, step),
    }
}

/// Begins one of a character's legal moves.
pub(crate) fn act(combat: &mut Combat<impl Mode>, who: CharacterId, intent: Intent) {
    out_of_turn(combat, |combat| {
        let intent = plans::aim_by_chance(combat, who, intent);
        combat.state.flow.begin_order(who);
        combat.state.flow.choose(intent);
    });
}

/// Pays for and begins the action that `choose` settles on, if any, and leaves the flow as it was.
fn out_of_turn<'a, M: Mode>(combat: &mut Combat<'a, M>, choose: impl FnOnce(&mut Combat<'a, M>)) {
    let suspended = combat.state.flow.suspend();
    choose(combat);
    cast::cast(combat);
    combat.state.flow.resume(suspended);
}
