//! However a battle is run, it ends in the same state.

use skirmish::{Engine, Scenario};
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Extensions, Plan, Progress, ScheduleKind, Snapshot, Tally};

use super::{for_scenarios, load};

/// All of a battle's state: every component of it and of its characters, its counters and its dice.
type WholeState = (Vec<u8>, Progress, [u64; 4]);

fn whole_state(arena: &mut Arena, scenario: &Scenario) -> WholeState {
    let (mut copy, mut key) = (Snapshot::default(), Vec::new());
    arena.copy(0, &mut copy);
    copy.key(scenario.program(), &Extensions::default(), &mut key).unwrap();
    (key, copy.progress(scenario.program()), arena.dice_state(0))
}

fn arena(scenario: &Scenario, kind: ScheduleKind) -> Arena {
    Arena::new(&Extensions::default(), Plan { kind, only: Some(scenario.program()), timed: false }).unwrap()
}

/// The state at the end, and the totals if they are `counted`.
fn end_of(scenario: &Scenario, kind: ScheduleKind, record: bool, counted: bool) -> (WholeState, String) {
    let mut arena = arena(scenario, kind);
    if counted {
        arena.swap_tally(Tally::new(scenario.program()));
    }
    let battle = arena.add(scenario, &Start { seed: scenario.seed(), record, ..Start::default() });
    arena.settle(battle);
    assert!(arena.result(0).unwrap().is_some());
    (whole_state(&mut arena, scenario), format!("{:?}", arena.tally()))
}

#[test]
fn phased_and_fused_and_logged_and_unlogged_battles_end_in_the_same_whole_state() {
    for_scenarios(500, |text| {
        let (scenario, explained) = (load(&Engine::new(), text), load(&Engine::new().explain(true), text));
        let fused = end_of(&scenario, ScheduleKind::Fused, false, true);
        assert_eq!(end_of(&scenario, ScheduleKind::Fused, false, false).0, fused.0, "without totals");
        assert_eq!(end_of(&scenario, ScheduleKind::Phased, false, true), fused, "phased");
        assert_eq!(end_of(&explained, ScheduleKind::Phased, true, true), fused, "logged");
    });
}

#[test]
fn a_battle_that_is_rebuilt_from_its_key_after_every_pass_ends_in_the_same_whole_state() {
    for_scenarios(60, |text| {
        let scenario = load(&Engine::new(), text);
        let mut arena = arena(&scenario, ScheduleKind::Phased);
        arena.add(&scenario, &Start { seed: scenario.seed(), ..Start::default() });
        let mut opening = Snapshot::default();
        arena.copy(0, &mut opening);
        while !arena.is_done(0) {
            arena.pass();
            let (key, progress, _) = whole_state(&mut arena, &scenario);
            // Whatever the key lacked would be left as the opening has it.
            arena.restore(0, &opening, None);
            arena.restore(0, &Snapshot::from_key(&key, &Extensions::default(), &progress), None);
        }
        assert_eq!(whole_state(&mut arena, &scenario), end_of(&scenario, ScheduleKind::Fused, false, true).0);
    });
}
