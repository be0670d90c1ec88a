//! A battle's state as compact bytes.
//!
//! They leave out whatever cannot change the future: the dice, entity ids, and each counter that no
//! formula reads. That is what lets states from different rounds merge.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use skirmish_rules::program::{CharacterId, Id, ProfileId, Uses};

use super::pack::{Pack, pack_numbers, refill_numbers};
use crate::battles::{BattleData, Battles};
use crate::character::CharacterData;
use crate::control::{despawn_beyond, spawn_character};
use crate::scene::Scene;
use crate::state::{Agenda, Battle, Dice, Flow, Roster, Rulebook, Seat, Summoned};
use crate::{Extensions, SaveError};

/// How far a battle has come. A snapshot may leave its counters out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// How many actions of the queue have begun.
    pub step: u32,
    /// How many fights have been closed.
    pub fights: u32,
    /// The round of the current fight.
    pub round: u32,
    /// The most rounds that the current fight may take.
    pub max_rounds: Option<u32>,
    /// The actions so far.
    pub actions: u64,
    /// The rounds so far, in all fights.
    pub rounds: u64,
}

/// What is kept of a summon's seat.
type SummonSeat = (ProfileId, Summoned);

pub(crate) struct Snapshots {
    battles: QueryState<BattleData>,
    characters: QueryState<CharacterData>,
    access: SystemState<Battles<'static, 'static>>,
    extensions: Extensions,
    /// Scratch space: the summons of the battle at hand.
    summons: Vec<SummonSeat>,
}

impl Snapshots {
    pub(crate) fn new(world: &mut World, extensions: &Extensions) -> Self {
        Self {
            battles: world.query(),
            characters: world.query(),
            access: SystemState::new(world),
            extensions: extensions.clone(),
            summons: Vec::new(),
        }
    }

    pub(crate) fn take(
        &mut self,
        world: &World,
        battle: Entity,
        out: &mut Vec<u8>,
    ) -> Result<Position, SaveError> {
        let (rulebook, _, Battle { flow, roster, agenda, .. }) =
            self.battles.get(world, battle).map_err(|_| SaveError::NoBattle)?;
        let (program, characters) = (rulebook.scenario.program(), self.characters.query(world));
        out.clear();
        self.summons.clear();
        let summons = roster.seats().iter().skip(program.script.cast.len());
        self.summons.extend(summons.filter_map(|seat| Some((seat.profile, seat.summoned?))));
        self.summons.pack(out);
        pack_flow(flow, &program.uses, out);
        pack_agenda(agenda, out);
        roster.summons.pack(out);
        roster.seats().iter().for_each(|seat| (seat.presence(), (seat.summary, seat.kit)).pack(out));
        pack_numbers(roster.all_readings(), out);
        for seat in roster.seats().iter() {
            let parts = characters.get(seat.handle.entity).map_err(|_| SaveError::NoBattle)?;
            (parts.health.0, parts.mana.0).pack(out);
            (parts.experience.level, parts.experience.xp).pack(out);
            parts.pools.gauges.pack(out);
            parts.stats.grown.pack(out);
            parts.abilities.list.pack(out);
            parts.inventory.list.pack(out);
            parts.statuses.list.pack(out);
        }
        for (index, kind) in self.extensions.components().iter().enumerate() {
            for (who, seat) in roster.seats().ids().zip(roster.seats().iter()) {
                if let Some(text) = (kind.save)(world.entity(seat.handle.entity)) {
                    ((index, who), text.map_err(|cause| kind.unsaveable(cause))?.into_bytes()).pack(out);
                }
            }
        }
        let fights = flow.fight.map_or(flow.fights.len(), Id::index) as u32;
        let max_rounds = flow.fight.map(|fight| program.script.fights[fight].max_rounds);
        Ok(Position {
            step: flow.step,
            fights,
            round: flow.round,
            max_rounds,
            actions: flow.actions,
            rounds: flow.rounds,
        })
    }

    /// Without new `dice`, the battle keeps its own.
    pub(crate) fn restore(
        &mut self,
        world: &mut World,
        battle: Entity,
        mut input: &[u8],
        at: &Position,
        dice: Option<Dice>,
    ) {
        self.summons.refill(&mut input);
        self.match_summons(world, battle);
        self.access.get_mut(world).expect("an arena has all that battles need").one(battle, |scene| {
            if let Some(dice) = dice {
                scene.battle.dice = dice;
            }
            refill(scene, &mut input, at);
            scene.next()
        });
        self.restore_components(world, battle, input);
    }

    /// A program's own components, which are kept as text.
    fn restore_components(&self, world: &mut World, battle: Entity, mut input: &[u8]) {
        while !input.is_empty() {
            let ((index, who), text): ((usize, CharacterId), Vec<u8>) = Pack::unpack(&mut input);
            let Some(entity) = Roster::of(world, battle).map(|roster| roster[who].handle.entity) else {
                return;
            };
            let load = self.extensions.components()[index].load;
            load(&mut world.entity_mut(entity), &String::from_utf8_lossy(&text))
                .expect("a component is read back as soon as it is saved");
        }
    }

    /// Despawns and spawns summons until the battle has those of the snapshot.
    fn match_summons(&mut self, world: &mut World, battle: Entity) {
        let Ok((rulebook, _, Battle { roster, .. })) = self.battles.get(world, battle) else { return };
        let cast = rulebook.scenario.program().script.cast.len();
        if roster.seats().len() == cast && self.summons.is_empty() {
            return;
        }
        let present = roster.seats().iter().skip(cast);
        let kept = present
            .zip(&self.summons)
            .take_while(|(seat, wanted)| (seat.profile, seat.summoned) == (wanted.0, Some(wanted.1)))
            .count();
        despawn_beyond(world, battle, cast + kept);
        for &(profile, summoned) in &self.summons[kept..] {
            spawn_summon(world, battle, profile, summoned);
        }
    }
}

#[inline(always)]
fn refill(scene: &mut Scene<'_, '_>, input: &mut &[u8], at: &Position) {
    let (program, Battle { flow, roster, agenda, journal, .. }) = (scene.program, &mut *scene.battle);
    refill_flow(flow, &program.uses, input, at);
    refill_agenda(agenda, input);
    (journal.fault, journal.effort) = (None, 0);
    roster.summons.refill(input);
    for who in roster.seats().ids() {
        let (presence, (summary, kit)) = Pack::unpack(input);
        *roster.kit_mut(who) = kit;
        roster.set_presence(who, presence);
        roster.set_summary(who, summary);
    }
    refill_numbers(roster.all_readings_mut(), input);
    for (who, seat) in roster.seats().ids().zip(roster.seats().iter()) {
        let Some(parts) = scene.characters.parts_mut(seat.handle) else { return };
        (parts.health.0, parts.mana.0) = Pack::unpack(input);
        (parts.experience.level, parts.experience.xp) = Pack::unpack(input);
        parts.pools.gauges.refill(input);
        parts.stats.values.copy_from_slice(&roster.readings(who)[program.rules.level_reading() + 1..]);
        parts.stats.grown.refill(input);
        parts.abilities.list.refill(input);
        parts.inventory.list.refill(input);
        parts.statuses.list.refill(input);
    }
}

/// Spawns a summon that a snapshot or a saved battle has.
pub(super) fn spawn_summon(
    world: &mut World,
    battle: Entity,
    profile: ProfileId,
    summoned: Summoned,
) -> Option<CharacterId> {
    let program = world.get::<Rulebook>(battle)?.scenario.program();
    let (team, row) =
        (Roster::of(world, battle)?[summoned.by].team, program.script.profiles[profile].summon.as_ref()?.row);
    spawn_character(world, battle, Seat::new(program, profile, team, row, Some(summoned)))
}

/// Lists the fields that are packed as they are, and has the compiler check that the rest are accounted for.
macro_rules! packed_fields {
    ($pack:ident, $refill:ident, $type:ident { $($field:ident),* } but { $($other:ident),* }) => {
        fn $pack(value: &$type, out: &mut Vec<u8>) {
            let $type { $($field,)* $($other: _,)* } = value;
            $($field.pack(out);)*
        }

        fn $refill(value: &mut $type, input: &mut &[u8]) {
            $(value.$field.refill(input);)*
        }
    };
}

packed_fields!(pack_progress, refill_progress, Flow {
    stage, step, fight, left, cursor, lined, now, actor, intent, plans, fights, failed, with_summons, ending, metrics
} but { line, round, actions, rounds, stepwise, open, resting });

packed_fields!(pack_agenda, refill_tasks, Agenda {
    tasks, locals, picked, chain, uses_this_turn, uses_this_fight
} but { effects, turns_this_round, pass });

fn refill_agenda(agenda: &mut Agenda, input: &mut &[u8]) {
    refill_tasks(agenda, input);
    (agenda.effects, agenda.turns_this_round) = (0, 0);
}

fn pack_flow(flow: &Flow, uses: &Uses, out: &mut Vec<u8>) {
    pack_progress(flow, out);
    flow.line.pack(out);
    for (read, counter) in
        [(uses.round, flow.round.into()), (uses.rounds, flow.rounds), (uses.actions, flow.actions)]
    {
        if read {
            counter.pack(out);
        }
    }
}

fn refill_flow(flow: &mut Flow, uses: &Uses, input: &mut &[u8], at: &Position) {
    refill_progress(flow, input);
    flow.line.refill(input);
    // The counters are in the bytes only to tell states apart.
    [uses.round, uses.rounds, uses.actions]
        .into_iter()
        .filter(|read| *read)
        .for_each(|_| _ = u64::unpack(input));
    (flow.round, flow.rounds, flow.actions) = (at.round, at.rounds, at.actions);
    (flow.resting, flow.stepwise) = (false, false);
}
