//! In any small game, each player does as well as it should.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use skirmish::{BattleSetup, Engine, Status};
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Extensions, Plan, Policy, Question};
use skirmish_lab::{Lab, SimOptions};

use super::generate::{SMALL, runner};
use super::lab::is_plausible;
use super::{assert_same, for_scenarios, load};

/// What the games that a property is tried on must have between them.
const MECHANISMS: [&str; 4] = ["    map: (", r#"deck: {"Cut""#, "reserve: true", "Declared"];

#[test]
fn every_move_that_tactics_make_is_a_legal_one() {
    let asked = RefCell::new(Vec::new());
    for_scenarios(300, |text| {
        let scenario = load(&Engine::new(), text);
        let mut arena = Arena::new(&Extensions::default(), Plan::default()).unwrap();
        let battle = arena.add(&scenario, &Start { seed: scenario.seed(), ..Start::default() });
        arena.set_policies(0, &[Policy::Driver; 3]);
        arena.settle(battle);
        while let Some(decision) = arena.decision(0) {
            let dice = arena.dice_state(0);
            let moves = arena.moves(0).unwrap();
            assert_eq!(arena.dice_state(0), dice, "listing moves draws no dice");
            let made = arena.move_of_tactics(0, &moves);
            let made = made.unwrap_or_else(|| panic!("not among {:?}", arena.names(0, decision.who, &moves)));
            asked.borrow_mut().push(decision.question);
            arena.apply(0, moves[made]);
            arena.settle(battle);
        }
        assert!(arena.result(0).unwrap().is_some());
    });
    for question in [Question::Action, Question::Declaration, Question::Replacement] {
        assert!(asked.borrow().iter().filter(|asked| **asked == question).count() > 10, "{question:?}");
    }
}

#[test]
#[ignore = "slow"]
fn saving_and_restoring_at_every_decision_changes_nothing() {
    let decisions = Cell::new(0);
    for_scenarios(60, |text| {
        let engine = Engine::new();
        let scenario = load(&engine, text);
        let [plain, restored] = [false, true].map(|restores| {
            let mut battle = engine.start(BattleSetup::new(&scenario)).unwrap();
            for name in ["Ann", "Bob", "Sub", "Sub 1", "Sub 2", "Extra0"] {
                _ = battle.add_player(name);
            }
            let (mut events, mut number) = (Vec::new(), 0);
            while battle.run().unwrap() == Status::Waiting {
                // Once while the decision waits, and once with its answer.
                for answers in [true, false] {
                    events.extend(battle.take_events());
                    if restores {
                        let saved = battle.save().unwrap().to_string().parse().unwrap();
                        battle = engine.start(BattleSetup::restore(&scenario, saved)).unwrap();
                    }
                    if answers {
                        let choices = battle.prompt().choices();
                        battle.submit(&choices[number * 7 % choices.len()].clone()).unwrap();
                    }
                }
                number += 1;
            }
            decisions.set(decisions.get() + number);
            [events, battle.take_events()].concat()
        });
        assert_same(&plain, &restored);
    });
    assert!(decisions.get() > 500, "{decisions:?}");
}

#[test]
fn a_search_lies_between_the_tactics_and_best_play_whose_sample_agrees_with_its_odds() {
    const SEARCHED: u64 = 40;
    const SAMPLED: u64 = 300;
    let ([solved, with_room, gain], seen) = ([0.0; 3].map(Cell::new), RefCell::new(BTreeSet::new()));
    let outcome = runner(120).run(&SMALL.scenario(), |text| {
        let (scenario, extensions) = (load(&Engine::new(), &text.0), Extensions::default());
        let lab = Lab { max_states: 500, ..Lab::new(&extensions, 1) };
        let played = |how: &str| scenario.with_settings([format!("play.red={how}")]).unwrap();
        let exact = |how: &str| match lab.odds(&played(how), lab.max_states) {
            Err(error) if ["states", "no exact answer"].iter().any(|it| error.to_string().contains(it)) => {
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
        seen.borrow_mut().extend(MECHANISMS.into_iter().filter(|mechanism| text.0.contains(mechanism)));
        assert!(
            random.max(tactics) <= best + 1e-9,
            "{random} at random, {tactics} by tactics, {best} at best"
        );
        assert!(is_plausible(wins("best", SAMPLED), SAMPLED, best), "best: {best}");
        assert!(is_plausible(wins("random", SAMPLED), SAMPLED, random), "random: {random}");
        let searched = wins("search:40", SEARCHED);
        let rate = searched as f64 / SEARCHED as f64;
        assert!(rate <= best || is_plausible(searched, SEARCHED, best), "{rate}, above the best of {best}");
        assert!(rate >= tactics || is_plausible(searched, SEARCHED, tactics), "{rate}, below {tactics}");
        if best > tactics + 0.1 {
            with_room.set(with_room.get() + best - tactics);
            gain.set(gain.get() + rate - tactics);
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert_eq!(seen.into_inner(), MECHANISMS.into());
    let [solved, with_room, gain] = [solved, with_room, gain].map(Cell::into_inner);
    assert!(
        solved >= 8.0 && gain >= 0.5 * with_room,
        "in {solved} games it gains {gain} of the {with_room} that there is to gain"
    );
}
