//! A single battle, a sample and the exact odds all tell the same story.

use std::cell::Cell;

use skirmish::{BattleSetup, Engine, EventKind, Outcome};
use skirmish_engine::Extensions;
use skirmish_lab::{Lab, Sim, SimOptions};

use super::generate::{SMALL, WIDE_DICE, runner};
use super::{for_scenarios, load, stepped};

#[test]
fn the_battles_of_a_batch_equal_the_same_battles_alone() {
    const BATTLES: u64 = 8;
    for_scenarios(60, |text| {
        let (engine, extensions) = (Engine::new(), Extensions::default());
        let scenario = load(&engine, text);
        let (mut all_actions, mut health, mut red_wins) = (0, 0.0, 0);
        for number in 0..BATTLES {
            let battle = engine.start(BattleSetup::new(&scenario).number(number)).unwrap();
            let end = stepped(battle, |battle| battle).pop().unwrap();
            let EventKind::End { outcome, actions, metrics, .. } = end.kind else { panic!("{end:?}") };
            all_actions += actions;
            health += metrics["health"];
            red_wins += u64::from(outcome == Outcome::Win("red".into()));
        }
        // Three to a batch, so that most battles take over the entities of an earlier one.
        let lab = Lab { batch: Some(3), ..Lab::new(&extensions, 1) };
        let options = SimOptions { seed: scenario.seed(), battles: BATTLES, ..SimOptions::default() };
        let sim = lab.sim(&scenario, &options).unwrap().report();
        assert_eq!((sim.actions, sim.teams["red"].wins), (all_actions, red_wins));
        assert!((sim.metrics["health"].mean - health / BATTLES as f64).abs() < 1e-6);
    });
}

/// Whether `count` in `trials` is a plausible result for an event of this probability.
pub(super) fn is_plausible(count: u64, trials: u64, probability: f64) -> bool {
    let expected = trials as f64 * probability;
    let deviation = (expected * (1.0 - probability)).max(0.0).sqrt();
    // The counts of rare events have a longer tail than the normal curve.
    let slack = if deviation > 1e-4 { 3.0 } else { 0.5 };
    (count as f64 - expected).abs() < 4.5 * deviation + slack
}

#[test]
fn sim_agrees_with_odds_and_about_95_percent_of_its_intervals_cover_them() {
    const SEEDS: u64 = 12;
    const BATTLES: u64 = 150;
    let [intervals, covering, timing_out] = [0; 3].map(Cell::new);
    let add = |counter: &Cell<u32>, holds: bool| counter.set(counter.get() + u32::from(holds));
    let outcome = runner(130).run(&SMALL.scenario(), |text| {
        let (scenario, extensions) = (load(&Engine::new(), &text.0), Extensions::default());
        let lab = Lab::new(&extensions, 1);
        let odds = match lab.odds(&scenario, 20_000) {
            Err(error) if error.to_string().contains("states") => {
                return Err(proptest::test_runner::TestCaseError::reject("too large"));
            }
            odds => odds.unwrap(),
        };
        let sample = |seed| {
            lab.sim(&scenario, &SimOptions { seed, battles: BATTLES, ..SimOptions::default() })
                .unwrap()
                .report()
        };
        let sims: Vec<Sim> = (scenario.seed()..).take(SEEDS as usize).map(sample).collect();
        let red = odds.teams["red"].win_rate;
        let outcomes: [(fn(&Sim) -> u64, f64); 4] = [
            (|sim| sim.teams["red"].wins, red),
            (|sim| sim.teams["blue"].wins, odds.teams["blue"].win_rate),
            (|sim| sim.draws, odds.draw_rate),
            (|sim| sim.timeouts, odds.timeout_rate),
        ];
        for (count, exact) in outcomes {
            let count = sims.iter().map(count).sum();
            assert!(is_plausible(count, SEEDS * BATTLES, exact), "{count} times, at a chance of {exact}");
        }
        let means: [(fn(&Sim) -> f64, f64); 2] = [
            (|sim| sim.mean_actions, odds.mean_actions),
            (|sim| sim.metrics["health"].mean, odds.metrics["health"].mean),
        ];
        for (mean, exact) in means {
            let overall = sims.iter().map(mean).sum::<f64>() / SEEDS as f64;
            let spread =
                sims.iter().map(|sim| (mean(sim) - overall).powi(2)).sum::<f64>() / (SEEDS - 1) as f64;
            assert!(
                (overall - exact).abs() < 6.0 * (spread / SEEDS as f64).sqrt() + 0.01,
                "{overall}, not {exact}"
            );
        }
        add(&timing_out, (0.05..0.95).contains(&odds.timeout_rate));
        // An interval always covers a certainty, which would say nothing.
        for [low, high] in
            sims.iter().filter(|_| (0.05..0.95).contains(&red)).map(|sim| sim.teams["red"].interval)
        {
            add(&intervals, true);
            add(&covering, (low..=high).contains(&red));
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let [intervals, covering, timing_out] = [intervals, covering, timing_out].map(Cell::into_inner);
    assert!(
        intervals >= 240 && timing_out >= 10,
        "{intervals} intervals, {timing_out} scenarios that may time out"
    );
    // Three standard errors either side of 95%, at 240 intervals.
    let coverage = f64::from(covering) / f64::from(intervals);
    assert!((0.908..0.992).contains(&coverage), "{covering} of {intervals}");
}

/// The phased schedule does not watch which pools a move touches, so under it every state is replayed by itself.
#[test]
fn sharing_moves_between_states_and_folding_turns_change_no_odds() {
    let folded = Cell::new(0);
    let outcome = runner(40).run(&WIDE_DICE.scenario(), |text| {
        let (scenario, extensions) = (load(&Engine::new(), &text.0), Extensions::default());
        let lab = Lab::new(&extensions, 1);
        let Ok(plain) = Lab { batch: Some(1), ..lab }.odds(&scenario, 3_000) else {
            return Err(proptest::test_runner::TestCaseError::reject("too large"));
        };
        // The two count the states within a turn differently, so either may have more.
        let shared = lab.odds(&scenario, 30_000).unwrap();
        folded.set(folded.get() + u32::from(shared.states < plain.states));
        let figures = |odds: &skirmish_lab::Odds| {
            let (red, health) = (odds.teams["red"].win_rate, odds.metrics["health"].mean);
            [red, health, odds.draw_rate, odds.timeout_rate, odds.mean_actions, odds.mean_rounds]
        };
        for (shared, plain) in figures(&shared).into_iter().zip(figures(&plain)) {
            assert!((shared - plain).abs() < 1e-9, "{shared}, not {plain}");
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(folded.get() >= 3, "only {} scenarios had a turn folded", folded.get());
}
