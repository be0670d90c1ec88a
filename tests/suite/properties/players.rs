//! In any small game, each player does as well as it should.

use std::cell::Cell;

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
    let [solved, with_room, gain] = [0.0; 3].map(Cell::new);
    let outcome = runner(60).run(&SMALL.scenario(), |text| {
        let (scenario, extensions) = (load(&Engine::new(), &text.0), Extensions::default());
        let lab = Lab { max_states: 500, ..Lab::new(&extensions, 1) };
        let played = |how: &str| scenario.with_settings([format!("play.red={how}")]).unwrap();
        let exact = |how: &str| match lab.odds(&played(how), lab.max_states) {
            Err(error) if ["states", "mixed strategies"].iter().any(|it| error.to_string().contains(it)) => {
                None
            }
            odds => Some(odds.unwrap().teams["red"].win_rate),
        };
        let wins = |how: &str, battles| {
            let options = SimOptions { seed: scenario.seed(), battles, ..SimOptions::default() };
            lab.sim(&played(how), &options).unwrap().report().teams["red"].wins
        };
        let all = || Some((exact("best")?, exact("random")?, exact("tactics")?));
        let Some((best, random, tactics)) = all() else { return Ok(()) };
        solved.set(solved.get() + 1.0);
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
    let [solved, with_room, gain] = [solved, with_room, gain].map(Cell::into_inner);
    assert!(
        solved >= 8.0 && gain >= 0.5 * with_room,
        "in {solved} games it gains {gain} of the {with_room} that there is to gain"
    );
}
