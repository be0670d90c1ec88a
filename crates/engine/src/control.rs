//! Starts and drives the battles of any `World` that [`build_schedule`](crate::build_schedule) has prepared.

use bevy_ecs::prelude::*;
use skirmish_rules::program::{CharacterId, Id};
use skirmish_rules::{Action, Diagnostic, LoadError, Program, Scenario};

use crate::character::Handle;
pub use crate::snapshot::{restore, save};
use crate::state::{Agenda, Battle, Dice, Flow, Journal, Next, Roster, Rulebook, Seat, Stage, Task};
use crate::{Choice, Event, Extensions, Outcome, Prompt, Statuses, character};

/// How a battle is started.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The seed.
    pub seed: u64,
    /// Which of that seed's battles it is.
    pub number: u64,
    /// Whether it produces events.
    pub record: bool,
    /// Whether it rests after each turn and each queued action.
    pub stepwise: bool,
    /// Whether it rests at the end of its queue, ready for [`append`], rather than ending.
    pub open: bool,
    /// The characters whose actions a player chooses.
    pub players: Vec<CharacterId>,
}

/// Where a battle stands between steps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is ready for its next step.
    Running,
    /// It waits for a player's choice.
    Waiting,
    /// It is over.
    Over(Outcome),
}

/// Why a choice was not accepted. The battle is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChoiceError {
    /// No player is being asked.
    #[error("the battle is not waiting for a choice")]
    NotWaiting,
    /// The character lacks the ability or item, or cannot use it now.
    #[error("that move is not available; the prompt lists those that are")]
    UnavailableMove,
    /// The move is available, but not on that target.
    #[error("that is not a legal target for this move; the prompt lists those that are")]
    IllegalTarget,
}

/// Makes `battle` a battle of `scenario`, and spawns its characters.
pub fn start(world: &mut World, battle: Entity, scenario: &Scenario, start: &Start) {
    let flow = Flow { stepwise: start.stepwise, open: start.open, ..Flow::default() };
    let journal = Journal {
        recording: start.record,
        explaining: start.record && scenario.program().explains(),
        ..Journal::default()
    };
    let dice = Dice::new(start.seed, start.number);
    let state =
        Battle { entity: battle, flow, roster: Roster::default(), agenda: Agenda::default(), dice, journal };
    world.entity_mut(battle).insert((
        Rulebook { scenario: scenario.clone(), names: scenario.clone() },
        state,
        Next::BeginTurn,
        Prompt::default(),
    ));
    spawn_cast(world, battle, scenario, 0);
    if let Some(roster) = Roster::of_mut(world, battle) {
        start.players.iter().for_each(|player| roster.set_controlled(*player, true));
    }
}

fn spawn_cast(world: &mut World, battle: Entity, scenario: &Scenario, from: usize) {
    let program = scenario.program();
    for member in program.script.cast.iter().skip(from) {
        spawn_character(world, battle, Seat::new(program, member.profile, member.team, member.row, None));
    }
}

pub(crate) fn spawn_character(world: &mut World, battle: Entity, mut seat: Seat) -> Option<CharacterId> {
    let rulebook = world.get::<Rulebook>(battle)?.clone();
    let program = rulebook.scenario.program();
    let id = CharacterId::new(Roster::of(world, battle)?.seats().len());
    let components = &program.script.profiles[seat.profile].components;
    let extensions = (!components.is_empty()).then(|| world.resource::<Extensions>().clone());
    let mut entity = world.spawn(character::bundle(&rulebook, battle, id, &seat));
    for (name, payload) in components {
        if let Some(kind) = extensions.as_ref().and_then(|extensions| extensions.component_named(name)) {
            (kind.insert)(&mut entity, payload);
        }
    }
    seat.handle = Handle::of(&entity);
    Some(Roster::of_mut(world, battle)?.add(program, seat))
}

/// Despawns all but the first `keep` characters. What they have applied stays, to their summoners' credit.
pub(crate) fn despawn_beyond(world: &mut World, battle: Entity, keep: usize) {
    let Some(roster) = Roster::of(world, battle).filter(|roster| roster.seats().len() > keep) else {
        return;
    };
    let seats = roster.seats().clone();
    for seat in seats.iter().take(keep) {
        for borne in world
            .get_mut::<Statuses>(seat.handle.entity)
            .into_iter()
            .flat_map(|statuses| &mut statuses.into_inner().list)
        {
            borne.source = seats[borne.source]
                .summoned
                .filter(|_| borne.source.index() >= keep)
                .map_or(borne.source, |summoned| summoned.by);
        }
    }
    while let Some(entity) = Roster::of_mut(world, battle).and_then(|roster| roster.remove_beyond(keep)) {
        // The host may have been quicker.
        let _ = world.try_despawn(entity);
    }
}

/// Changes a battle's flow from outside the schedule.
pub(crate) fn steer(world: &mut World, battle: Entity, change: impl FnOnce(&mut Flow, &mut Agenda)) {
    let Ok(mut entity) = world.get_entity_mut(battle) else { return };
    if let Ok((mut next, state)) = entity.get_components_mut::<(&mut Next, &mut Battle)>() {
        let state = state.into_inner();
        change(&mut state.flow, &mut state.agenda);
        *next = Next::of(state);
    }
}

/// Lets a resting battle go on with the next pass.
pub fn resume(world: &mut World, battle: Entity) {
    if world.get::<Next>(battle) == Some(&Next::Rest) {
        steer(world, battle, |flow, _| flow.resting = false);
    }
}

/// Whether another pass would move a battle on.
pub fn is_active(world: &World, battle: Entity) -> bool {
    world.get::<Next>(battle).is_some_and(|next| next.is_active())
}

/// Where a battle stands, or the error that has stopped it.
pub fn status(world: &World, battle: Entity) -> Result<Status, Box<Diagnostic>> {
    let parts = world
        .get_entity(battle)
        .ok()
        .and_then(|entity| entity.get_components::<(&Next, &Battle, &Rulebook)>().ok());
    let Some((next, Battle { flow, journal, .. }, rulebook)) = parts else {
        return Ok(Status::Over(Outcome::Undecided));
    };
    match (&journal.fault, flow.ending) {
        (Some(fault), _) => Err(fault.clone()),
        (_, Some(ending)) => Ok(Status::Over(ending.outcome(rulebook.scenario.program()))),
        _ if *next == Next::Prompt => Ok(Status::Waiting),
        _ => Ok(Status::Running),
    }
}

/// Takes the events that nobody has read yet, each with the entity of the character that it is about.
pub fn take_events(world: &mut World, battle: Entity) -> Vec<(Option<Entity>, Event)> {
    world
        .get_mut::<Battle>(battle)
        .map(|mut state| std::mem::take(&mut state.journal.events))
        .unwrap_or_default()
}

/// The entity of the character with this name.
pub fn character(world: &World, battle: Entity, name: &str) -> Option<Entity> {
    let roster = Roster::of(world, battle)?;
    roster.find(world.get::<Rulebook>(battle)?.scenario.program(), name).map(|id| roster[id].handle.entity)
}

/// Answers a battle's [`Prompt`].
pub fn submit(world: &mut World, battle: Entity, choice: &Choice) -> Result<(), ChoiceError> {
    let mut prompt = world
        .get_mut::<Prompt>(battle)
        .filter(|prompt| prompt.who().is_some())
        .ok_or(ChoiceError::NotWaiting)?;
    let Some(index) = prompt.choices().iter().position(|legal| legal == choice) else {
        let available = prompt.choices().iter().any(|legal| legal.action == choice.action);
        return Err(if available { ChoiceError::IllegalTarget } else { ChoiceError::UnavailableMove });
    };
    let intent = prompt.intents[index];
    prompt.clear();
    steer(world, battle, |flow, _| {
        if flow.stage == Stage::Declaring {
            flow.plans[flow.cursor as usize] = Some(intent);
            flow.cursor += 1;
        } else {
            (flow.intent, flow.stage, flow.actions) = (intent, Stage::Chosen, flow.actions + 1);
        }
    });
    Ok(())
}

/// Adds an action to the queue of an open battle. Characters that it spawns send any summons away.
///
/// The battle's scenario is changed in place if nothing else holds it, so this takes constant time.
pub fn append(world: &mut World, battle: Entity, action: &Action) -> Result<(), LoadError> {
    let Some(mut rulebook) = world.get_mut::<Rulebook>(battle) else { return Ok(()) };
    let known = rulebook.scenario.program().script.cast.len();
    Program::append(&mut rulebook.scenario, action)?;
    let scenario = rulebook.scenario.clone();
    let arrivals = known..scenario.program().script.cast.len();
    if !arrivals.is_empty() {
        despawn_beyond(world, battle, known);
        spawn_cast(world, battle, &scenario, known);
    }
    steer(world, battle, |flow, agenda| {
        flow.resting = false;
        agenda.tasks.extend(arrivals.rev().map(|who| Task::Enter {
            who: CharacterId::new(who),
            by: None,
            quiet: true,
            cause: 0,
        }));
    });
    Ok(())
}
