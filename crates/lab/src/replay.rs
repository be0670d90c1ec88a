//! One battle, with its events.

use skirmish_engine::control::{self, Start};
use skirmish_engine::{Arena, Event, Extensions, Plan};
use skirmish_rules::Scenario;

use crate::LabError;

/// Runs battle `number` of a seed, handing each event to `sink` as it happens. It stops at the
/// sink's first error, which is the inner one.
pub fn replay<E>(
    extensions: &Extensions,
    scenario: &Scenario,
    seed: u64,
    number: u64,
    mut sink: impl FnMut(Event) -> Result<(), E>,
) -> Result<Result<(), E>, LabError> {
    let mut arena = Arena::new(extensions, Plan { only: Some(&scenario.program().uses), ..Plan::default() })?;
    let battle = arena.add(scenario, &Start { seed, number, record: true, ..Start::default() });
    while control::is_active(&arena.world, battle) {
        arena.pass();
        if let Err(error) =
            control::take_events(&mut arena.world, battle).into_iter().try_for_each(|(_, event)| sink(event))
        {
            return Ok(Err(error));
        }
    }
    control::status(&arena.world, battle).map_err(|fault| LabError::in_battle(*fault, seed, number))?;
    Ok(Ok(()))
}
