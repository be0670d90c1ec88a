//! A `World` with nothing in it but battles, and their schedule.

use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;
use skirmish_rules::program::{State, TeamId};
use skirmish_rules::{Diagnostic, Scenario};

use crate::battles::Surroundings;
use crate::control::{self, Start};
use crate::snapshot::Snapshots;
use crate::state::{Battle, Dice, Flow, Next, Places, Roster};
use crate::{
    Clock, Defeat, Ending, Extensions, Health, Plan, Position, SaveError, SetupError, Tally, Tape,
    build_schedule,
};

/// Runs battles without a host. Each has a slot, whose entities can be reset and used again.
pub struct Arena {
    /// The battles and their characters.
    pub world: World,
    /// Their schedule.
    pub schedule: Schedule,
    /// If it is timed, a clock for each system, in the order in which they run.
    pub clocks: Vec<Clock>,
    slots: Vec<Entity>,
    snapshots: Snapshots,
    nexts: QueryState<(Entity, &'static Next)>,
    results: QueryState<&'static Battle>,
}

/// What came of a battle.
#[derive(Clone, Copy, Debug)]
pub struct Finished<'a> {
    /// How it ended.
    pub ending: Ending,
    /// How many actions it took.
    pub actions: u64,
    /// How many rounds its fights took.
    pub rounds: u64,
    /// How each fight that it reached ended.
    pub fights: &'a [Ending],
    /// The value of each metric.
    pub metrics: &'a [Fixed],
    /// The indices of the `Expect` actions that did not hold.
    pub failed: &'a [u32],
    roster: &'a Roster,
    world: &'a World,
}

impl Finished<'_> {
    /// The health that a team has left, and the most that it could have, both in millionths.
    pub fn health_left(&self, team: TeamId) -> [i128; 2] {
        let healths = self
            .roster
            .seats()
            .iter()
            .filter(|seat| seat.team == team && seat.is(State::Any))
            .filter_map(|seat| self.world.get::<Health>(seat.handle.entity));
        healths.fold([0; 2], |[left, most], health| {
            [left + i128::from(health.0.current.millionths()), most + i128::from(health.0.max.millionths())]
        })
    }
}

impl Arena {
    /// An arena without battles.
    pub fn new(extensions: &Extensions, plan: Plan<'_>) -> Result<Self, SetupError> {
        let mut world = World::new();
        let (schedule, clocks) = build_schedule(&mut world, extensions, plan)?;
        let (snapshots, nexts, results) =
            (Snapshots::new(&mut world, extensions), world.query(), world.query());
        Ok(Self { world, schedule, clocks, slots: Vec::new(), snapshots, nexts, results })
    }

    /// Adds a battle in a new slot, and returns its entity.
    pub fn add(&mut self, scenario: &Scenario, start: &Start) -> Entity {
        let battle = self.add_empty();
        control::start(&mut self.world, battle, scenario, start);
        battle
    }

    /// Adds a slot whose entity is yet to be made a battle.
    pub fn add_empty(&mut self) -> Entity {
        self.slots.push(self.world.spawn_empty().id());
        self.slots[self.slots.len() - 1]
    }

    /// Moves every battle on by one pass.
    #[inline]
    pub fn pass(&mut self) {
        self.schedule.run(&mut self.world);
        // In an `App` the host does these two; without them, memory would grow for ever.
        self.world.resource_mut::<Messages<Defeat>>().update();
        self.world.clear_trackers();
    }

    /// Runs passes until `battle` rests, asks its player or ends.
    pub fn settle(&mut self, battle: Entity) {
        while control::is_active(&self.world, battle) {
            self.pass();
        }
    }

    /// Adds to `slots` those whose battles are over or have failed.
    pub fn finished_slots(&mut self, slots: &mut Vec<usize>) {
        // Battles are never despawned here and share one table, so they come in the order of their slots.
        for (entities, nexts) in self.nexts.contiguous_iter(&self.world).into_iter().flatten() {
            debug_assert_eq!(entities, self.slots);
            for (start, nexts) in (0..).step_by(Places::MOST).zip(nexts.chunks(Places::MOST)) {
                slots.extend(Next::Done.places_among(nexts).map(|place| start + place));
            }
        }
    }

    /// What came of the battle in a slot, unless it is still going on.
    pub fn result(&mut self, slot: usize) -> Result<Option<Finished<'_>>, Box<Diagnostic>> {
        let Battle { flow, roster, journal, .. } =
            self.results.get(&self.world, self.slots[slot]).expect("a slot holds a battle");
        if let Some(fault) = &journal.fault {
            return Err(fault.clone());
        }
        let Flow { actions, rounds, fights, metrics, failed, .. } = flow;
        Ok(flow.ending.map(|ending| Finished {
            ending,
            actions: *actions,
            rounds: *rounds,
            fights,
            metrics,
            failed,
            roster,
            world: &self.world,
        }))
    }

    /// Takes what has been counted so far, and counts on from nothing.
    pub fn take_tally(&mut self, scenario: &Scenario) -> Tally {
        std::mem::replace(
            &mut self.world.resource_mut::<Surroundings>().tally,
            Tally::new(scenario.program()),
        )
    }

    /// Replaces `bytes` with the state of the battle in a slot. Equal bytes have equal futures, given the position.
    pub fn snapshot(&mut self, slot: usize, bytes: &mut Vec<u8>) -> Result<Position, SaveError> {
        self.snapshots.take(&self.world, self.slots[slot], bytes)
    }

    /// Puts a snapshot of the same scenario, with its counters, into a slot. Its dice stay as they are.
    pub fn restore(&mut self, slot: usize, bytes: &[u8], at: &Position) {
        self.snapshots.restore(&mut self.world, self.slots[slot], bytes, at, None);
    }

    /// The same, with the dice of battle `number` of a seed.
    pub fn restart(&mut self, slot: usize, bytes: &[u8], at: &Position, seed: u64, number: u64) {
        self.snapshots.restore(&mut self.world, self.slots[slot], bytes, at, Some(Dice::new(seed, number)));
    }

    /// A value that changes whenever a slot's dice are drawn from.
    pub fn dice_state(&mut self, slot: usize) -> [u64; 4] {
        self.dice(slot).state()
    }

    /// The tape of a slot, which from now on takes the place of its dice.
    pub fn tape(&mut self, slot: usize) -> &mut Tape {
        self.dice(slot).tape.get_or_insert_default()
    }

    fn dice(&mut self, slot: usize) -> &mut Dice {
        &mut self.world.get_mut::<Battle>(self.slots[slot]).expect("a slot holds a battle").into_inner().dice
    }

    /// Stops the battle in a slot where it is, until the slot is restored.
    pub fn park(&mut self, slot: usize) {
        if let Some(mut next) = self.world.get_mut::<Next>(self.slots[slot]) {
            *next = Next::Rest;
        }
    }
}
