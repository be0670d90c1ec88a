//! What a search spends its time on, in the first battles of a scenario whose first team it plays.

use skirmish::{Engine, Scenario};
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Extensions, Intent, Plan, Policy, ScheduleKind, Snapshot};
use skirmish_lab::{Lab, Search};
use skirmish_rules::program::Strategy;

use crate::seconds;

const POLICIES: [Policy; 2] = [Policy::Driver, Policy::Tactics];
const BATTLES: u64 = 2;

/// The scenario, an arena that has run it, and each decision of those battles.
fn decisions(file: &str) -> (Scenario, Arena, Vec<(Snapshot, Vec<Intent>)>) {
    let scenario = Engine::new().load(file).expect("it loads");
    let plan = Plan { kind: ScheduleKind::Fused, only: Some(scenario.program()), timed: false };
    let mut arena = Arena::new(&Extensions::default(), plan).expect("it needs no extensions");
    let (battle, mut opening, mut all) =
        (arena.add(&scenario, &Start::default()), Snapshot::default(), Vec::new());
    arena.set_policies(0, &POLICIES);
    arena.copy(0, &mut opening);
    for number in 0..BATTLES {
        arena.restore(0, &opening, Some((0, number)));
        arena.settle(battle);
        while arena.decision(0).is_some() {
            let (copy, moves) = all.push_mut((Snapshot::default(), arena.moves(0).expect("it has moves")));
            arena.copy(0, copy);
            let usual = arena.move_of_tactics(0, moves).unwrap_or(0);
            arena.apply(0, moves[usual]);
            arena.settle(battle);
        }
    }
    (scenario, arena, all)
}

/// The nanoseconds of making a battle equal to a copy from another point of it.
pub(crate) fn copy(file: &str) -> f64 {
    const TIMES: usize = 500_000;
    let (_, mut arena, all) = decisions(file);
    let restore = |(copy, _): &(Snapshot, _)| arena.restore(0, std::hint::black_box(copy), None);
    seconds(|| all.iter().cycle().take(TIMES).for_each(restore)).0 * 1e9 / TIMES as f64
}

/// The nanoseconds of an action in a search's playouts, with all else that the search does counted in.
pub(crate) fn playout_action(file: &str) -> f64 {
    let ((scenario, _, all), extensions) = (decisions(file), Extensions::default());
    let mut search = Search::new(&Lab::new(&extensions, 1), &scenario, &POLICIES).expect("it is set up");
    let think = |((battle, moves), seed): (&(Snapshot, Vec<Intent>), _)| {
        search.think(battle, moves, Strategy::DEFAULT_PLAYOUTS, seed).expect("it runs").actions
    };
    let (time, actions) = seconds(|| all.iter().zip(0..).map(think).sum::<u64>());
    time * 1e9 / actions as f64
}
