//! A thin system for each phase, which takes the battles that wait for it through that phase's step.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish_rules::program::Uses;

use super::around_systems;
use crate::character::{Queries, Store};
use crate::clock::{Maker, maker};
use crate::combat::{BattleData, Hosted};
use crate::extend::Extensions;
use crate::observe::{Defeat, Tally};
use crate::phase::Phase;
use crate::prompt::Prompt;
use crate::rules::decide::Systems;
use crate::rules::{cast, decide, defeat, hit, level, resolve, turn};
use crate::state::{BattleState, Next};
use crate::world::spawn_summons;

/// The engine's systems and a program's own, in order. Those of one group only read, and need none among them.
pub(super) fn systems(extensions: &Extensions, only: Option<&Uses>) -> Vec<(Phase, Vec<Maker>)> {
    let mut groups = Vec::new();
    for &phase in Phase::ALL {
        let (own, mut chain) = (extensions.systems_in(phase), Vec::new());
        chain
            .extend((phase == Phase::BeginTurn && extensions.has_systems()).then(|| maker(forget_last_pass)));
        chain.extend(engine_systems(phase, only, extensions));
        for system in &own {
            chain.push(system.make.clone());
            chain.extend(extensions.changes_numbers(system).then(|| maker(refresh_stats)));
        }
        chain.extend((phase == Phase::Choose && extensions.decides()).then(|| maker(take_answers)));
        chain.extend((!own.is_empty()).then(|| maker(queue_requests)));
        // No pass ends with a summon that has yet to be spawned.
        chain.extend((phase >= Phase::Experience && !own.is_empty()).then(|| maker(spawn_summons)));
        groups.extend(chain.into_iter().map(|system| (phase, vec![system])));
        groups.push((phase, extensions.readers_in(phase).collect()));
    }
    groups.retain(|(_, group)| !group.is_empty());
    groups
}

fn engine_systems(phase: Phase, only: Option<&Uses>, extensions: &Extensions) -> Vec<Maker> {
    let has_own = extensions.has_systems();
    let needs = |needed: fn(&Uses) -> bool| only.is_none_or(needed);
    match phase {
        Phase::BeginTurn => vec![maker(begin_turns)],
        Phase::Choose => vec![maker(choose_actions)],
        Phase::Cast => vec![maker(cast_actions)],
        Phase::Resolve => vec![maker(resolve_effects)],
        Phase::Mitigate if has_own || needs(|uses| uses.mitigation) => vec![maker(mitigate_hits)],
        Phase::Apply => vec![maker(apply_hits)],
        Phase::Defeat => vec![maker(defeat_the_fallen)],
        Phase::React
            if needs(|uses| hit::has_reactions(uses.moments)) || hit::has_reactions(extensions.moments()) =>
        {
            vec![maker(fire_reactions)]
        }
        Phase::Experience if has_own || needs(|uses| uses.summons) => {
            vec![maker(spawn_summons), maker(gain_levels)]
        }
        Phase::Experience => vec![maker(gain_levels)],
        Phase::EndTurn => vec![maker(end_turns)],
        Phase::Outgoing | Phase::Mitigate | Phase::React => Vec::new(),
    }
}

/// Every battle in the `World`, with its characters.
#[derive(SystemParam)]
struct Battles<'w, 's> {
    battles: Query<'w, 's, BattleData>,
    characters: Queries<'w, 's>,
    tally: Option<ResMut<'w, Tally>>,
}

impl<'w, 's> Battles<'w, 's> {
    /// Has each battle that waits for `wanted` take a `step`.
    fn step(
        &mut self,
        wanted: Next,
        mut step: impl for<'a> FnMut(&mut Hosted<'a, &'a mut Queries<'w, 's>>, Entity) -> Next,
    ) {
        self.each(|next, _| next == wanted, |combat, battle, _| step(combat, battle));
    }

    /// Takes a step in each battle that `is_due`. The step is also told what the battle was waiting for.
    #[inline(always)]
    fn each(
        &mut self,
        is_due: impl Fn(Next, &BattleState) -> bool,
        mut step: impl for<'a> FnMut(&mut Hosted<'a, &'a mut Queries<'w, 's>>, Entity, Next) -> Next,
    ) {
        for mut battle in self.battles.iter_mut().filter(|battle| is_due(*battle.next, &battle.state)) {
            let (entity, next) = (battle.entity, *battle.next);
            *battle.next =
                step(&mut battle.combat(&mut self.characters, self.tally.as_deref_mut()), entity, next);
        }
    }
}

fn begin_turns(mut battles: Battles) {
    battles.step(Next::BeginTurn, |combat, _| turn::begin(combat));
}

fn choose_actions(mut battles: Battles, mut prompts: Query<&mut Prompt>, extensions: Res<Extensions>) {
    let systems = if extensions.decides() { Systems::ToBeAsked } else { Systems::Done };
    battles.step(Next::Choose, |combat, battle| {
        let next = decide::choose(combat, systems);
        if let Some(decision) =
            combat.state.agenda.awaited().filter(|it| combat.state.roster[it.who].controlled)
            && let Ok(mut prompt) = prompts.get_mut(battle)
        {
            *prompt = Prompt::of(combat, decision);
        }
        combat.state.on_to(next)
    });
}

/// Acts on what a program's `Decisions` systems have answered. What they have left open goes to the tactics.
fn take_answers(mut battles: Battles) {
    battles.each(around_systems::has_asked_systems, |combat, _, _| around_systems::take_answer(combat));
}

fn cast_actions(mut battles: Battles) {
    battles.step(Next::Cast, |combat, _| cast::cast(combat));
}

fn resolve_effects(mut battles: Battles) {
    battles.step(Next::Resolve, |combat, _| resolve::resolve(combat));
}

fn mitigate_hits(mut battles: Battles) {
    battles.step(Next::Hit, |combat, _| around_systems::mitigate(combat));
}

fn apply_hits(mut battles: Battles) {
    battles.step(Next::Hit, |combat, _| hit::land(combat));
}

fn defeat_the_fallen(mut battles: Battles, mut defeats: MessageWriter<Defeat>) {
    battles.step(Next::Defeat, |combat, battle| {
        let entity = |who| combat.characters.entity(who);
        let message = |fall: crate::state::Fall| {
            Some(Defeat { battle, character: entity(fall.who)?, by: fall.credited().and_then(entity) })
        };
        defeats.write_batch(combat.state.pass.fall.and_then(message));
        defeat::defeat(combat)
    });
}

fn fire_reactions(mut battles: Battles) {
    battles.step(Next::React, |combat, _| hit::react(combat));
}

fn gain_levels(mut battles: Battles) {
    battles.step(Next::Experience, |combat, _| level::advance(combat));
}

fn end_turns(mut battles: Battles) {
    battles.step(Next::EndTurn, |combat, _| turn::end(combat));
}

fn refresh_stats(mut battles: Battles) {
    battles.each(
        |_, state| !state.pass.numbers.is_empty(),
        |combat, _, next| {
            around_systems::refresh_stats(combat);
            next
        },
    );
}

/// The engine knows by other means what belongs to this pass, so this runs only for a program's own systems.
fn forget_last_pass(mut battles: Query<&mut BattleState>) {
    battles.iter_mut().for_each(|mut battle| battle.pass.begin());
}

fn queue_requests(mut battles: Query<(&mut Next, &mut BattleState, &mut Prompt)>) {
    for (mut next, mut state, mut prompt) in &mut battles {
        if around_systems::has_requests(&state) {
            *next = around_systems::queue_requests(&mut state, *next);
            // A player is asked again once the effects have happened.
            *prompt = Prompt::default();
        }
    }
}
