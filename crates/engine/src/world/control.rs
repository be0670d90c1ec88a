//! Starts and drives battles.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use skirmish_rules::program::{CharacterId, Id, TeamId};
use skirmish_rules::{Action, Diagnostic, LoadError, Program, Scenario};

use super::spawn::{despawn_beyond, spawn_roster};
use crate::chance::Dice;
use crate::character::Character;
use crate::extend::Extensions;
use crate::observe::{Event, Log, Outcome};
pub use crate::prompt::ChoiceError;
use crate::prompt::{Choice, Prompt};
use crate::state::{BattleState, Intent, Members, ModelSource, Next, Pace, Rulebook, Task};

/// How a battle is started.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The seed.
    pub seed: u64,
    /// Which of that seed's battles it is.
    pub number: u64,
    /// Whether the battle produces events.
    pub record: bool,
    /// Where the battle stops.
    pub pace: Pace,
    /// If any, the teams that read its log, whose lines then leave out what they cannot see.
    pub audience: Vec<TeamId>,
}

/// Where a battle stands between steps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The battle is ready for its next step.
    Running,
    /// The battle waits for a player's choice.
    Waiting,
    /// The battle is over.
    Over(Outcome),
}

/// Makes `battle` a battle of `scenario`, and spawns its characters.
pub fn start(world: &mut World, battle: Entity, scenario: &Scenario, start: &Start) {
    let (program, mut state) = (scenario.program(), BattleState::default());
    state.pace = start.pace;
    state.roster.enlist(program);
    // The entity may have been a battle before.
    despawn_beyond(world, battle, 0);
    let log = start.record.then(|| Log {
        explaining: program.explains(),
        audience: start.audience.clone(),
        ..Log::default()
    });
    set_up(world, battle, scenario, (state, Dice::new(start.seed, start.number), log));
    spawn_roster(world, battle);
}

/// Gives `battle` the components of a battle that has no characters yet.
pub(crate) fn set_up(
    world: &mut World,
    battle: Entity,
    scenario: &Scenario,
    (mut state, dice, log): (BattleState, Dice, Option<Log>),
) {
    state.moments_of_systems = world.resource::<Extensions>().moments();
    state.moments = scenario.program().uses.moments.union(state.moments_of_systems);
    state.revision = world.get::<BattleState>(battle).map_or(0, |before| before.revision + 1);
    let (rulebook, mut entity) =
        (Rulebook { scenario: scenario.clone(), names: scenario.clone() }, world.entity_mut(battle));
    entity.insert((rulebook, state.next(), state, Members::default(), dice, Prompt::default()));
    if let Some(log) = log {
        entity.insert(log);
    }
}

/// Changes a battle from outside the schedule. A player who was being asked is asked afresh.
pub(crate) fn steer(world: &mut DeferredWorld, battle: Entity, change: impl FnOnce(&mut BattleState)) {
    let Some(mut state) = world.get_mut::<BattleState>(battle) else { return };
    state.agenda.ask_again();
    state.revision += 1;
    change(&mut state);
    let next = state.next();
    if let Some(mut slot) = world.get_mut::<Next>(battle) {
        *slot = next;
    }
    if let Some(mut prompt) = world.get_mut::<Prompt>(battle).filter(|prompt| prompt.who().is_some()) {
        *prompt = Prompt::default();
    }
}

/// Steers a battle with a change that must not move it on.
pub(super) fn interrupt(world: &mut DeferredWorld, battle: Entity, change: impl FnOnce(&mut BattleState)) {
    steer(world, battle, |state| {
        state.is_resting = state.is_between_steps();
        change(state);
    });
}

/// Gives a battle the dice of battle `number` of a seed.
pub fn reseed(world: &mut World, battle: Entity, seed: u64, number: u64) {
    if let Some(mut dice) = world.get_mut::<Dice>(battle) {
        *dice = Dice::new(seed, number);
    }
}

/// Has a battle stop for a character's decisions from now on.
pub fn add_player(world: &mut World, battle: Entity, who: CharacterId) {
    let state = world.get_mut::<BattleState>(battle);
    if let Some(mut state) = state {
        state.roster.set_controlled(who, true);
    }
}

/// Has its battle stop for the decisions of the character that an entity is. False if it is none.
pub fn add_player_entity(world: &mut World, character: Entity) -> bool {
    let found = world.get::<Character>(character).map(|it| (it.battle, it.id));
    found.map(|(battle, who)| add_player(world, battle, who)).is_some()
}

/// Has a battle's log leave out what none of these teams can see.
pub fn set_audience(world: &mut World, battle: Entity, teams: &[TeamId]) {
    if let Some(mut log) = world.get_mut::<Log>(battle) {
        log.audience = teams.into();
    }
}

/// Has a battle stop for a search of so many playouts at the decisions of a team, apart from a player's.
pub fn add_search(world: &mut World, battle: Entity, team: TeamId, playouts: u32) {
    if let Some(mut state) = world.get_mut::<BattleState>(battle) {
        state.searched.insert(0, (team, playouts));
    }
}

/// A decision that waits for a search. Two are equal only if nothing has changed the battle in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DueSearch {
    /// The most playouts.
    pub playouts: u32,
    revision: u64,
}

/// The search that a battle waits for, if any.
pub fn due_search(world: &World, battle: Entity) -> Option<DueSearch> {
    let state = world.get::<BattleState>(battle).filter(|state| !state.guard.has_failed())?;
    Some(DueSearch { playouts: state.playouts_for(state.agenda.awaited()?.who)?, revision: state.revision })
}

/// Answers the decision that a battle waits for with one of its legal moves, or stops it with the fault that was met in
/// looking for one.
pub fn answer(world: &mut World, battle: Entity, answer: Result<Intent, Box<Diagnostic>>) {
    steer(&mut world.into(), battle, |state| match answer {
        Ok(intent) => state.agenda.answer(intent),
        Err(fault) => state.guard.fault = Some(fault),
    });
}

/// Has a battle that has been given an answer keep it until it is resumed.
pub fn hold(world: &mut World, battle: Entity) {
    interrupt(&mut world.into(), battle, |_| {});
}

/// Has a model play a team's characters from now on, apart from those that a player controls.
pub fn set_model(world: &mut World, battle: Entity, team: TeamId, source: &Arc<dyn ModelSource>) {
    if let Some((scenario, mut state)) =
        scenario(world, battle).cloned().zip(world.get_mut::<BattleState>(battle))
    {
        state.seat(scenario.program(), team, source);
    }
}

/// The scenario that a battle runs, with whatever a host's actions have added to it.
pub fn scenario(world: &World, battle: Entity) -> Option<&Scenario> {
    world.get::<Rulebook>(battle).map(|rulebook| &rulebook.scenario)
}

/// Whether a battle has finished a step, and waits to be resumed.
pub fn is_resting(world: &World, battle: Entity) -> bool {
    world.get(battle) == Some(&Next::Rest)
}

/// Lets a resting battle go on with the next pass.
pub fn resume(world: &mut World, battle: Entity) {
    if is_resting(world, battle) {
        steer(&mut world.into(), battle, |state| state.is_resting = false);
    }
}

/// Whether another pass would move a battle on.
pub fn is_active(world: &World, battle: Entity) -> bool {
    world.get::<Next>(battle).is_some_and(|next| next.is_active())
}

/// Where a battle stands, or the error that has stopped it.
pub fn status(world: &World, battle: Entity) -> Result<Status, Box<Diagnostic>> {
    let parts = world.get::<Next>(battle).zip(world.get(battle)).zip(world.get::<Rulebook>(battle));
    let Some(((next, BattleState { flow, guard, .. }), rulebook)) = parts else {
        return Ok(Status::Over(Outcome::Undecided));
    };
    match (&guard.fault, flow.ending()) {
        (Some(fault), _) => Err(fault.clone()),
        (_, Some(ending)) => Ok(Status::Over(ending.outcome(rulebook.scenario.program()))),
        _ if *next == Next::Decision && due_search(world, battle).is_none() => Ok(Status::Waiting),
        _ => Ok(Status::Running),
    }
}

/// Takes the events that nobody has read yet, each with the entity of the character that it is about. In the
/// middle of a step the last stays, since it may still gain working.
pub fn take_events(world: &mut World, battle: Entity) -> Vec<(Option<Entity>, Event)> {
    let stays = usize::from(is_active(world, battle));
    let Some(mut log) = world.get_mut::<Log>(battle) else { return Vec::new() };
    let count = log.events.len().saturating_sub(if log.explaining { stays } else { 0 });
    log.events.drain(..count).collect()
}

/// The id and the entity of the character with this name.
pub fn character(world: &World, battle: Entity, name: &str) -> Option<(CharacterId, Entity)> {
    let who = world.get::<BattleState>(battle)?.roster.find(scenario(world, battle)?.program(), name)?;
    Some((who, (*world.get::<Members>(battle)?.0.get(who.index())?)?))
}

/// The move that one of the choices of a battle's [`Prompt`] stands for.
pub fn intent(world: &World, battle: Entity, choice: &Choice) -> Result<Intent, ChoiceError> {
    world.get::<Prompt>(battle).ok_or(ChoiceError::NotWaiting)?.intent(choice)
}

/// Answers a battle's [`Prompt`].
pub fn submit(world: &mut World, battle: Entity, choice: &Choice) -> Result<(), ChoiceError> {
    let intent = intent(world, battle, choice)?;
    answer(world, battle, Ok(intent));
    Ok(())
}

/// Adds an action to the queue of an open battle. Characters that it spawns send any summons away.
///
/// The battle's scenario is changed in place if nothing else holds it, so this takes constant time.
pub fn append(world: &mut World, battle: Entity, action: &Action) -> Result<(), LoadError> {
    let Some(mut rulebook) = world.get_mut::<Rulebook>(battle) else { return Ok(()) };
    let known = rulebook.scenario.program().script.cast.len();
    Program::append(&mut rulebook.scenario, action)?;
    let arrivals = (known..rulebook.scenario.program().script.cast.len()).map(CharacterId::new);
    steer(&mut world.into(), battle, |state| {
        state.is_resting = false;
        let make_room =
            [Task::Dismiss { keep: known as u32 }, Task::Enlist].into_iter().take(2 * arrivals.len());
        state.agenda.push_in_order(make_room.chain(arrivals.map(Task::enter)));
    });
    Ok(())
}
