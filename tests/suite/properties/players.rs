//! In any small game, each player does as well as it should.

use std::cell::Cell;

use proptest::test_runner::TestCaseError;
use skirmish::Engine;
use skirmish_engine::Extensions;
use skirmish_lab::{Lab, SimOptions};

use super::generate::{SMALL, runner};
use super::lab::is_plausible;
use super::load;

#[test]
fn a_search_lies_between_the_tactics_and_best_play_whose_sample_agrees_with_its_odds() {
    const SEARCHED: u64 = 40;
    const SAMPLED: u64 = 300;
    let [with_room, gain] = [0.0; 2].map(Cell::new);
    let outcome = runner(24).run(&SMALL.scenario(), |text| {
        let (scenario, extensions) = (load(&Engine::new(), &text.0), Extensions::default());
        let lab = Lab { max_states: 2_000, ..Lab::new(&extensions, 1) };
        let played = |how: &str| scenario.with_settings([format!("play.red={how}")]).unwrap();
        let exact = |how: &str| match lab.odds(&played(how), lab.max_states) {
            Err(error) if ["states", "mixed strategies"].iter().any(|it| error.to_string().contains(it)) => {
                Err(TestCaseError::reject("it cannot be solved"))
            }
            odds => Ok(odds.unwrap().teams["red"].win_rate),
        };
        let wins = |how: &str, battles| {
            let options = SimOptions { seed: scenario.seed(), battles, ..SimOptions::default() };
            lab.sim(&played(how), &options).unwrap().report().teams["red"].wins
        };
        let (best, random, tactics) = (exact("best")?, exact("random")?, exact("tactics")?);
        assert!(random <= best + 1e-9, "{random} at random, and {best} at best");
        assert!(is_plausible(wins("best", SAMPLED), SAMPLED, best), "best: {best}");
        assert!(is_plausible(wins("random", SAMPLED), SAMPLED, random), "random: {random}");
        // A tactic can aim where no player may, and so do better than any.
        let (searched, floor) = (wins("search:40", SEARCHED), tactics.min(best));
        let rate = searched as f64 / SEARCHED as f64;
        assert!(rate <= best || is_plausible(searched, SEARCHED, best), "{rate}, above the best of {best}");
        assert!(rate >= floor || is_plausible(searched, SEARCHED, floor), "{rate}, below {floor}");
        if best > tactics + 0.1 {
            with_room.set(with_room.get() + best - tactics);
            gain.set(gain.get() + rate - tactics);
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let [with_room, gain] = [with_room, gain].map(Cell::into_inner);
    assert!(
        with_room > 0.5 && gain > 0.7 * with_room,
        "it gains {gain} of the {with_room} that there is to gain"
    );
}
