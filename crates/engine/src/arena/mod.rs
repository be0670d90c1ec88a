//! A `World` with nothing in it but battles, and their schedule.

mod decisions;
mod paths;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, FightId, Id, TeamId};
use skirmish_rules::{Diagnostic, Scenario};

use crate::chance::Dice;
use crate::character::{ByEntity, ColumnData, Columns, Health, Queries};
use crate::clock::Clock;
use crate::combat::BattleData;
use crate::extend::{Extensions, OwnColumns, SetupError};
use crate::observe::{Defeat, Tally};
use crate::schedule::{Plan, ScheduleKind, build_schedule};
use crate::snapshot::{Progress, Snapshot};
use crate::state::{BattleState, Combatant, Ending, Members, Next, Offered, Pace, Roster};
use crate::world::control::{self, Start};
use crate::world::{despawn_beyond, spawn_roster};

pub use decisions::{Decision, Sighting};
pub use paths::{End, Path};

const IS_BATTLE: &str = "a slot holds a battle";

/// Runs battles without a host. Each has a slot, whose entities can be reset and used again. Under the
/// fused schedule there is just one.
pub struct Arena {
    /// The battles and their characters.
    pub world: World,
    /// Their schedule.
    pub schedule: Schedule,
    /// If it is timed, a clock for each system, in the order in which they run.
    pub clocks: Vec<Clock>,
    kind: ScheduleKind,
    /// Without the systems that its program cannot need.
    extensions: Extensions,
    slots: Vec<Entity>,
    battles: QueryState<BattleData>,
    /// The two ways to reach characters, of which its schedule's is used.
    columns: SystemState<(Query<'static, 'static, BattleData>, Query<'static, 'static, ColumnData>)>,
    by_entity: SystemState<(Query<'static, 'static, BattleData>, Queries<'static, 'static>)>,
    /// Under the fused schedule, a program's own systems and components.
    own: SystemState<paths::FusedParts>,
}

/// What came of a battle.
#[derive(Clone, Copy, Debug)]
pub struct Finished<'a> {
    /// How the battle ended.
    pub ending: Ending,
    /// How many actions it took.
    pub actions: u64,
    /// How many rounds its fights took.
    pub rounds: u64,
    /// How each fight that it reached ended.
    pub fights: &'a [Ending],
    /// Which fights those were, if it is a run.
    pub route: &'a [FightId],
    /// All that named choices have offered in it, if totals are kept.
    pub offers: &'a [Offered],
    /// The battle's scenario.
    pub scenario: &'a Scenario,
    /// The value of each metric.
    pub metrics: &'a [Fixed],
    /// The indices of the `Expect` actions that did not hold.
    pub failed: &'a [u32],
    roster: &'a Roster,
    members: &'a [Option<Entity>],
    world: &'a World,
}

impl Finished<'_> {
    /// The health that a team has left, and the most that it could have, both in millionths.
    pub fn health_left(&self, team: TeamId) -> [i128; 2] {
        let members = self.roster.members(team);
        let healths = members.filter_map(|who| self.world.get::<Health>(self.members[who.index()]?));
        healths.fold([0; 2], |[left, most], Health(health)| {
            [left + i128::from(health.current().millionths()), most + i128::from(health.max().millionths())]
        })
    }
}

/// Evaluates `$work` with a slot's `$battle` and its `$characters`, reached as its arena's schedule reaches them.
macro_rules! borrow {
    ($arena:ident[$slot:ident], |$battle:ident, $characters:ident| $work:expr) => {
        if $arena.kind == ScheduleKind::Fused {
            let (battles, columns) = $arena.columns.get_mut(&mut $arena.world).expect(IS_BATTLE);
            let $battle = battles.get_inner($arena.slots[$slot]).expect(IS_BATTLE);
            let $characters = &mut Columns::of(columns);
            $work
        } else {
            let (battles, mut queries) = $arena.by_entity.get_mut(&mut $arena.world).expect(IS_BATTLE);
            let $battle = battles.get_inner($arena.slots[$slot]).expect(IS_BATTLE);
            let $characters = &mut ByEntity { entities: &$battle.members.0, queries: &mut queries };
            $work
        }
    };
}

impl Arena {
    /// An arena without battles.
    pub fn new(extensions: &Extensions, plan: Plan<'_>) -> Result<Self, SetupError> {
        let mut world = World::new();
        let (schedule, clocks) = build_schedule(&mut world, extensions, plan)?;
        let (battles, columns, by_entity) =
            (world.query(), SystemState::new(&mut world), SystemState::new(&mut world));
        let (kind, extensions) = (plan.kind, world.resource::<Extensions>().clone());
        let own = SystemState::new(&mut world);
        Ok(Self {
            own,
            world,
            schedule,
            clocks,
            kind,
            extensions,
            slots: Vec::new(),
            battles,
            columns,
            by_entity,
        })
    }

    /// The arena's schedule.
    pub fn kind(&self) -> ScheduleKind {
        self.kind
    }

    /// Adds a battle in a new slot, and returns its entity.
    pub fn add(&mut self, scenario: &Scenario, start: &Start) -> Entity {
        let battle = self.add_empty();
        control::start(&mut self.world, battle, scenario, start);
        battle
    }

    /// Adds a slot whose entity is yet to be made a battle.
    pub fn add_empty(&mut self) -> Entity {
        assert!(self.kind == ScheduleKind::Phased || self.slots.is_empty(), "a fused arena has one slot");
        self.slots.push(self.world.spawn_empty().id());
        self.slots[self.slots.len() - 1]
    }

    /// Moves every battle on by one pass.
    pub fn pass(&mut self) {
        self.schedule.run(&mut self.world);
        // In an `App` the host does these two; without them, memory would grow for ever.
        if self.kind == ScheduleKind::Phased {
            self.world.resource_mut::<Messages<Defeat>>().update();
        }
        self.world.clear_trackers();
    }

    /// Runs passes until `battle` rests, needs a decision or ends.
    pub fn settle(&mut self, battle: Entity) {
        while control::is_active(&self.world, battle) {
            self.pass();
        }
    }

    /// Whether the battle in a slot is over or has failed.
    pub fn is_done(&self, slot: usize) -> bool {
        self.world.get(self.slots[slot]) == Some(&Next::Done)
    }

    /// What came of the battle in a slot, unless it is still going on.
    pub fn result(&mut self, slot: usize) -> Result<Option<Finished<'_>>, Box<Diagnostic>> {
        let battle = self.battles.get(&self.world, self.slots[slot]).expect(IS_BATTLE);
        let BattleState { flow, roster, guard, offers, .. } = battle.state;
        if let Some(fault) = &guard.fault {
            return Err(fault.clone());
        }
        Ok(flow.ending().map(|ending| Finished {
            ending,
            actions: flow.counters.actions,
            rounds: flow.counters.rounds,
            fights: &flow.results.fights,
            route: flow.route(),
            offers,
            scenario: &battle.rulebook.scenario,
            metrics: &flow.results.metrics,
            failed: &flow.results.failed,
            roster,
            members: &battle.members.0,
            world: &self.world,
        }))
    }

    /// How far the battle in a slot has come.
    pub fn progress(&mut self, slot: usize) -> Progress {
        let battle = self.battles.get(&self.world, self.slots[slot]).expect(IS_BATTLE);
        Progress::of(&battle.state.flow, battle.rulebook.scenario.program())
    }

    /// What has been counted so far.
    pub fn tally(&self) -> Option<&Tally> {
        self.world.get_resource()
    }

    /// Counts on from `tally`, and returns what has been counted so far. Until this is first called, nothing is.
    pub fn swap_tally(&mut self, tally: Tally) -> Option<Tally> {
        let counted = self.world.remove_resource();
        self.world.insert_resource(tally);
        counted
    }

    /// Makes `copy` a copy of the battle in a slot.
    pub fn copy(&mut self, slot: usize, copy: &mut Snapshot) {
        borrow!(self[slot], |battle, characters| copy.take(&battle.state, characters));
        copy.own.clear();
        // Without systems a program's components never change, and tell no states apart.
        if !self.extensions.has_systems() {
            return;
        } else if let Some(own) = self.world.get_resource::<OwnColumns>() {
            let cells = own.cells(copy.roster.all().len());
            return copy
                .own
                .extend(cells.filter_map(|(kind, who)| Some((kind, who, own.0[kind].copy(who)?))));
        }
        for (index, kind) in self.extensions.components().iter().enumerate() {
            let members = self.world.get::<Members>(self.slots[slot]).expect(IS_BATTLE).0.iter().enumerate();
            let own = |(who, member): (usize, &Option<Entity>)| {
                Some((index, CharacterId::new(who), (kind.copy)(self.world.entity((*member)?))?))
            };
            copy.own.extend(members.filter_map(own));
        }
    }

    /// Makes the battle in a slot equal to a copy of one of the same scenario. With a `seed` and a battle's
    /// number it gets that battle's dice, and otherwise it keeps its own.
    pub fn restore(&mut self, slot: usize, copy: &Snapshot, seed_and_number: Option<(u64, u64)>) {
        let entity = self.slots[slot];
        let mut battle = self.battles.get_mut(&mut self.world, entity).expect(IS_BATTLE);
        let (has, wants) = (battle.state.roster.all(), copy.roster.all());
        let same = |(a, b): &(&Combatant, &Combatant)| (a.profile, a.summoned) == (b.profile, b.summoned);
        let cast = battle.rulebook.scenario.program().script.cast.len();
        let kept = cast + has[cast..].iter().zip(&wants[cast..]).take_while(same).count();
        let has_other_summons = kept < has.len().max(wants.len());
        copy.put_state(&mut battle.state);
        *battle.next = battle.state.next();
        if let Some((seed, number)) = seed_and_number {
            *battle.dice = Dice::new(seed, number);
        }
        if has_other_summons {
            despawn_beyond(&mut self.world, entity, kept);
            spawn_roster(&mut self.world, entity);
        }
        borrow!(self[slot], |_battle, characters| copy.put_characters(characters));
        if !self.extensions.has_systems() {
            return;
        } else if let Some(mut own) = self.world.get_resource_mut::<OwnColumns>() {
            return own.put(&copy.own);
        }
        for (kind, who, value) in &copy.own {
            if let Some(member) = self.world.get::<Members>(entity).expect(IS_BATTLE).0[who.index()] {
                (self.extensions.components()[*kind].clone_from)(&mut self.world.entity_mut(member), value);
            }
        }
    }

    /// A value that changes whenever a slot's dice are drawn from.
    pub fn dice_state(&self, slot: usize) -> [u64; 4] {
        self.world.get::<Dice>(self.slots[slot]).expect(IS_BATTLE).state()
    }

    /// Says where the battles in a slot stop from now on.
    pub fn set_pace(&mut self, slot: usize, pace: Pace) {
        self.world.get_mut::<BattleState>(self.slots[slot]).expect(IS_BATTLE).pace = pace;
    }

    /// Stops the battle in a slot where it is, until the slot is restored.
    pub fn park(&mut self, slot: usize) {
        *self.world.get_mut::<Next>(self.slots[slot]).expect(IS_BATTLE) = Next::Rest;
    }
}
