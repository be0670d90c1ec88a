//! One battle: with its events, or to see whether it has any chance in it.

use skirmish_engine::control::{self, Start};
use skirmish_engine::{Arena, Event, Extensions, Plan};
use skirmish_rules::Scenario;

use crate::play::Occasion;
use crate::trained::by_practice;
use crate::{Lab, LabError, Players};

/// Runs battle `number` of a seed with every team following its tactics, as [`Players::replay`] does.
pub fn replay<E>(
    extensions: &Extensions,
    scenario: &Scenario,
    seed: u64,
    number: u64,
    sink: impl FnMut(Event) -> Result<(), E>,
) -> Result<Result<(), E>, LabError> {
    Players::default().replay(extensions, scenario, seed, number, sink)
}

impl Players {
    /// Runs battle `number` of a seed, handing each event to `sink` as it happens. It stops at the sink's
    /// first error, which is the inner one. The scenario is theirs, explained or not.
    pub fn replay<E>(
        &self,
        extensions: &Extensions,
        scenario: &Scenario,
        seed: u64,
        number: u64,
        mut sink: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<Result<(), E>, LabError> {
        let program = scenario.program();
        let mut arena = Arena::new(extensions, Plan { only: Some(program), ..Plan::default() })?;
        let battle = arena.add(scenario, &Start { seed, number, record: true, ..Start::default() });
        self.seat(&mut arena, 0);
        let mut decider = self.decider(&Lab::new(extensions, 1), scenario)?;
        let mut occasion = Occasion { seed, battle: number, decisions: 0 };
        while control::is_active(&arena.world, battle) {
            arena.pass();
            if let (Some(decider), Some(decision)) = (&mut decider, arena.decision(0)) {
                let decided = decider.decide((&mut arena, 0), decision, occasion, program.explains());
                decided.map_err(|error| error.in_battle(seed, number))?;
                occasion.decisions += 1;
            }
            let mut events = control::take_events(&mut arena.world, battle).into_iter();
            if let Err(error) = events.try_for_each(|(_, event)| sink(event)) {
                return Ok(Err(error));
            }
        }
        control::status(&arena.world, battle)
            .map_err(|fault| LabError::from(fault).in_battle(seed, number))?;
        Ok(Ok(()))
    }
}

impl Lab<'_> {
    /// Whether a battle draws no dice, so that every other is the same. The luck of practice counts as dice.
    pub(crate) fn has_no_chance(&self, scenario: &Scenario, seed: u64) -> Result<bool, LabError> {
        if by_practice(scenario).len() > 1 {
            return Ok(false);
        }
        // Solving takes far longer than finding the dice in a battle by the tactics.
        let by_tactics = self.draws_no_dice(&Players::default(), scenario, seed)?;
        let is_played = !scenario.program().script.players.is_empty();
        Ok(by_tactics && (!is_played || self.draws_no_dice(&self.players_of(scenario)?, scenario, seed)?))
    }

    /// Whether a battle of these players draws no dice, and they have no chance of their own.
    pub(crate) fn draws_no_dice(
        &self,
        players: &Players,
        scenario: &Scenario,
        seed: u64,
    ) -> Result<bool, LabError> {
        if scenario.program().script.has_search() || players.have_luck() || self.stopped() {
            return Ok(false);
        }
        let (mut arena, mut decider) = (self.arena(scenario, false)?, players.decider(self, scenario)?);
        let battle = arena.add(scenario, &Start { seed, ..Start::default() });
        players.seat(&mut arena, 0);
        let dice = arena.dice_state(0);
        while control::is_active(&arena.world, battle) && arena.dice_state(0) == dice {
            arena.pass();
            if let (Some(decider), Some(decision)) = (&mut decider, arena.decision(0)) {
                decider.decide(
                    (&mut arena, 0),
                    decision,
                    Occasion { seed, battle: 0, decisions: 0 },
                    false,
                )?;
            }
        }
        Ok(arena.dice_state(0) == dice)
    }
}
