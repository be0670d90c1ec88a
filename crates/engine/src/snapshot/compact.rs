//! A battle's state as compact bytes.
//!
//! They leave out whatever cannot change the future: the dice, entity ids, and each counter that no
//! formula reads. That is what lets states from different rounds merge.

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, Id, ProfileId, Uses};

use super::pack::Pack;
use crate::character::{Abilities, Experience, Health, Inventory, Mana, Pools, Stats, Statuses};
use crate::control::{despawn_beyond, spawn_character};
use crate::scene::BattleData;
use crate::state::{Agenda, Flow, Next, Presence, Roster, Rulebook, Seat, Summoned};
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

type CharacterData = (
    &'static mut Health,
    &'static mut Mana,
    &'static mut Pools,
    &'static mut Stats,
    &'static mut Experience,
    &'static mut Abilities,
    &'static mut Inventory,
    &'static mut Statuses,
);

/// What is kept of a summon's seat.
type SummonSeat = (ProfileId, Summoned);

pub(crate) struct Snapshots {
    battles: QueryState<BattleData>,
    characters: QueryState<CharacterData>,
    extensions: Extensions,
    /// Scratch space: the entities of the battle being restored, their stats, and its summons.
    entities: Vec<Entity>,
    stats: Vec<f64>,
    summons: Vec<SummonSeat>,
}

impl Snapshots {
    pub(crate) fn new(world: &mut World, extensions: &Extensions) -> Self {
        Self {
            battles: world.query(),
            characters: world.query(),
            extensions: extensions.clone(),
            entities: Vec::new(),
            stats: Vec::new(),
            summons: Vec::new(),
        }
    }

    pub(crate) fn take(
        &mut self,
        world: &World,
        battle: Entity,
        out: &mut Vec<u8>,
    ) -> Result<Position, SaveError> {
        let (_, rulebook, _, flow, roster, agenda, ..) =
            self.battles.get(world, battle).map_err(|_| SaveError::NoBattle)?;
        let program = rulebook.scenario.program();
        out.clear();
        self.summons.clear();
        self.summons.extend(roster.seats().iter().filter_map(|seat| Some((seat.profile, seat.summoned?))));
        self.summons.pack(out);
        pack_flow(flow, &program.uses, out);
        pack_agenda(agenda, out);
        roster.summons.pack(out);
        roster.seats().ids().flat_map(|who| roster.stats(who)).for_each(|value| value.pack(out));
        roster.seats().iter().for_each(|seat| seat.presence().pack(out));
        for seat in roster.seats().iter() {
            let (health, mana, pools, stats, experience, abilities, inventory, statuses) =
                self.characters.get(world, seat.entity).map_err(|_| SaveError::NoBattle)?;
            (health.0, mana.0).pack(out);
            (experience.level, experience.xp).pack(out);
            pools.gauges.pack(out);

            stats.grown.pack(out);
            abilities.list.pack(out);
            inventory.list.pack(out);
            statuses.list.pack(out);
            for (index, kind) in self.extensions.components().iter().enumerate() {
                if let Some(text) = (kind.save)(world.entity(seat.entity)) {
                    Some((index, text.map_err(|cause| kind.unsaveable(cause))?.into_bytes())).pack(out);
                }
            }
            None::<bool>.pack(out);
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

    pub(crate) fn restore(&mut self, world: &mut World, battle: Entity, mut input: &[u8], at: &Position) {
        let input = &mut input;
        self.summons.refill(input);
        self.match_summons(world, battle);
        let Ok((_, rulebook, mut next, mut flow, mut roster, mut agenda, _, mut journal)) =
            self.battles.get_mut(world, battle)
        else {
            return;
        };
        refill_flow(&mut flow, &rulebook.scenario.program().uses, input, at);
        refill_agenda(&mut agenda, input);
        roster.summons.refill(input);
        self.stats.clear();
        for who in roster.seats().ids() {
            roster.stats_mut(who).iter_mut().for_each(|value| value.refill(input));
            self.stats.extend_from_slice(roster.stats(who));
        }
        roster.seats().ids().for_each(|who| roster.set_presence(who, Presence::unpack(input)));
        (journal.fault, journal.effort) = (None, 0);
        *next = Next::of(&flow, &mut agenda, &journal);
        self.entities.clear();
        self.entities.extend(roster.seats().iter().map(|seat| seat.entity));
        let mut values = &self.stats[..];
        for &entity in &self.entities {
            let Ok((
                mut health,
                mut mana,
                mut pools,
                mut stats,
                mut experience,
                mut abilities,
                mut inventory,
                mut statuses,
            )) = self.characters.get_mut(world, entity)
            else {
                return;
            };
            (health.0, mana.0) = Pack::unpack(input);
            (experience.level, experience.xp) = Pack::unpack(input);
            pools.gauges.refill(input);
            let (own, rest) = values.split_at(stats.values.len());
            stats.values.copy_from_slice(own);
            values = rest;
            stats.grown.refill(input);
            abilities.list.refill(input);
            inventory.list.refill(input);
            statuses.list.refill(input);
            while let Some((index, text)) = Option::<(usize, Vec<u8>)>::unpack(input) {
                let loaded = (self.extensions.components()[index].load)(
                    &mut world.entity_mut(entity),
                    &String::from_utf8_lossy(&text),
                );
                loaded.expect("a component is read back as soon as it is saved");
            }
        }
    }

    /// Despawns and spawns summons until the battle has those of the snapshot.
    fn match_summons(&mut self, world: &mut World, battle: Entity) {
        let Ok((_, rulebook, _, _, roster, ..)) = self.battles.get(world, battle) else { return };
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

/// Spawns a summon that a snapshot or a saved battle has.
pub(super) fn spawn_summon(
    world: &mut World,
    battle: Entity,
    profile: ProfileId,
    summoned: Summoned,
) -> Option<CharacterId> {
    let program = world.get::<Rulebook>(battle)?.scenario.program();
    let (team, row) = (
        world.get::<Roster>(battle)?[summoned.by].team,
        program.script.profiles[profile].summon.as_ref()?.row,
    );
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
    flow.line.0.pack(out);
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
    flow.line.0.refill(input);
    // The counters are in the bytes only to tell states apart.
    [uses.round, uses.rounds, uses.actions]
        .into_iter()
        .filter(|read| *read)
        .for_each(|_| _ = u64::unpack(input));
    (flow.round, flow.rounds, flow.actions) = (at.round, at.rounds, at.actions);
    (flow.resting, flow.stepwise) = (false, false);
}
