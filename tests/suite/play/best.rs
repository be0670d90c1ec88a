//! `best` and `random`, against values worked out on paper.

use super::{FENCING, assert_close, assert_wins, json};
use crate::support::{number, on, skirmish};

/// A against a B who does nothing, with these abilities and this fight.
fn solitaire(attack: &str, abilities: &[(&str, &str)], fight: &str) -> String {
    let names: Vec<_> = abilities.iter().map(|(name, _)| name).collect();
    let abilities: String = abilities.iter().map(|(name, fields)| format!("{name:?}: ({fields}),")).collect();
    format!(
        r#"(
        rules: (
            stats: {{"max_health": 4}}, abilities: {{{abilities}}},
            classes: {{"Own": (attack: [{attack}], abilities: {names:?}), "Dummy": (attack: [])}},
        ),
        characters: [(name: "A", class: "Own"), (name: "B", class: "Dummy")],
        actions: [{fight}],
    )"#
    )
}

#[test]
fn each_player_gets_its_exact_odds() {
    // At random the first round leaves B at 0, 1 or 2 with chances of 0.15, 0.3 and 0.55.
    for (how, rate) in [("tactics", 0.36), ("random", 0.15 + 0.3 * 0.45 + 0.55 * 0.15), ("best", 0.51)] {
        assert_close(&json(FENCING, &format!("odds --play A={how}")), "/teams/A/win_rate", rate);
        assert_wins(&json(FENCING, &format!("sim --play A={how}")), "A", rate);
    }
}

#[test]
fn the_opening_has_the_value_of_each_move() {
    let report = json(FENCING, "odds --play A=best");
    assert_eq!(report["opening"].as_array().unwrap().len(), 1);
    assert_close(&report, "/opening/0/probability", 1.0);
    assert_close(&report, "/opening/0/moves/0/value", 0.48);
    assert_close(&report, "/opening/0/moves/1/value", 0.51);
    assert_eq!(report["opening"][0]["moves"][1]["use"], "Lunge");
    assert_eq!(report["opening"][0]["moves"][1]["chosen"], true);
}

#[test]
fn each_first_situation_has_its_own_probability() {
    let wounded = FENCING.replace("[Fight", r#"[Damage(who: "B", amount: "chance(0.25)"), Fight"#);
    let report = json(&wounded, "odds --play A=best");
    assert_close(&report, "/opening/1/probability", 0.25);
    assert_eq!(report["opening"][1]["situation"][0], "B health 1");
    assert_close(&report, "/opening/1/moves/0/value", 1.0 - 0.4 * 0.4);
    assert_close(&report, "/teams/A/win_rate", 0.75 * 0.51 + 0.25 * 0.84);
}

#[test]
fn the_best_move_follows_the_rounds_that_are_left() {
    // Four sure hits take four rounds. With fewer left, only the gamble can win.
    let gamble = [(
        "Gamble",
        r#"effects: [If(when: "chance(0.5)", then: [Damage(amount: 4)], otherwise: [Damage(amount: 4, to: Owner)])]"#,
    )];
    for (rounds, rate, actions) in [(3, 0.5, 1.0), (4, 1.0, 7.0), (1_000_000, 1.0, 7.0)] {
        let scenario = solitaire("Damage(amount: 1)", &gamble, &format!("Fight(max_rounds: {rounds})"));
        let report = json(&scenario, "odds --play A=best");
        assert_close(&report, "/teams/A/win_rate", rate);
        assert_close(&report, "/mean_actions", actions);
    }
}

#[test]
fn a_rule_that_reads_the_round_is_played_for() {
    let late = [("Late", r#"effects: [Damage(amount: "if(round == 3, 4, 0)")]"#)];
    let scenario = solitaire("Damage(amount: 1)", &late, "Fight(max_rounds: 3)");
    assert_close(&json(&scenario, "odds --play A=best"), "/teams/A/win_rate", 1.0);
}

#[test]
fn whoever_cannot_win_plays_for_nobody_to() {
    let doomed = solitaire("Damage(amount: 4, to: Owner)", &[("Wait", "effects: []")], "Fight()");
    let report = json(&doomed, "odds --play A=best");
    assert_close(&report, "/timeout_rate", 1.0);
    assert_close(&report, "/mean_rounds", 1000.0);
}

#[test]
fn among_sure_wins_the_shortest_is_taken_and_then_the_first() {
    let kill = "effects: [Damage(amount: 4)]";
    let scenario =
        solitaire("Damage(amount: 1)", &[("Wait", "effects: []"), ("One", kill), ("Two", kill)], "Fight()");
    let report = json(&scenario, "odds --play A=best");
    assert_close(&report, "/mean_actions", 1.0);
    assert_eq!(report["opening"][0]["moves"][2]["chosen"], true);
}

#[test]
fn what_is_saved_in_one_fight_wins_the_next() {
    // The bomb would end the first fight sooner, but only it can take C's 100 health in time.
    let scenario = r#"(
        rules: (
            stats: {"max_health": 4}, attack: [Damage(amount: 1)],
            items: {"Bomb": (effects: [Damage(amount: 100)])},
            classes: {"Own": (tactics: [(use: "Bomb")]), "Dummy": (attack: [])},
        ),
        characters: [(name: "A", class: "Own", items: ["Bomb"]), (name: "B", class: "Dummy")],
        actions: [
            Fight(), Spawn(characters: [(name: "C", class: "Dummy", stats: {"max_health": 100})]), Fight(max_rounds: 5),
        ],
    )"#;
    assert_close(&json(scenario, "odds"), "/teams/A/win_rate", 0.0);
    assert_close(&json(scenario, "odds --play A=best"), "/teams/A/win_rate", 1.0);
    assert_wins(&json(scenario, "sim -n 5 --play A=search:300"), "A", 1.0);
}

#[test]
fn two_teams_play_their_best_against_each_other() {
    // Each takes 1 or 2 from a heap that both have as their mana, and whoever empties it wins. The one to
    // move loses just when the heap is a multiple of 3.
    let nim = r#"(
        rules: (
            constants: {"heap": 1}, stats: {"max_health": 1, "max_mana": "heap"},
            attack: [Spend(pool: "mana", amount: 1, to: Everyone), If(when: "mana == 0", then: [Damage(amount: 1)])],
            abilities: {"Two": (requires: "mana >= 2", effects: [
                Spend(pool: "mana", amount: 2, to: Everyone), If(when: "mana == 0", then: [Damage(amount: 1)]),
            ])},
            classes: {"Player": (abilities: ["Two"])},
        ),
        characters: [(name: "A", class: "Player"), (name: "B", class: "Player")],
    )"#;
    for heap in 5..=9 {
        let (set, rate) = (format!("--set constants.heap={heap}"), f64::from(heap % 3 != 0));
        assert_close(
            &json(nim, &format!("odds --play A=best --play B=best {set}")),
            "/teams/A/win_rate",
            rate,
        );
        assert_wins(&json(nim, &format!("sim -n 5 --play A=search --play B=best {set}")), "A", rate);
    }
}

#[test]
fn a_goal_takes_the_place_of_winning() {
    // A jab deals 0.6 on average, and so does a lunge at full health; at 1 health a lunge deals only 0.3.
    assert_close(&json(FENCING, "odds --play A=best --maximize dealt"), "/metrics/dealt/mean", 1.2);
    assert_close(
        &json(FENCING, "odds --play A=best --minimize dealt"),
        "/metrics/dealt/mean",
        0.6 + 0.7 * 0.6,
    );
    assert_close(&json(FENCING, "odds --play A=best --maximize B.health"), "/opening/0/moves/1/value", 0.98);
    assert_close(&json(FENCING, "odds --play A=best --minimize rounds"), "/mean_rounds", 1.7);
    assert_close(&json(FENCING, "odds --play A=best --maximize actions"), "/mean_rounds", 2.0);
    let searched = json(FENCING, "sim -n 50 --play A=search:100 --maximize rounds");
    assert_close(&searched, "/rounds/mean", 2.0);
}

#[test]
fn too_large_a_game_is_refused_with_a_pointer_to_search() {
    for command in ["odds", "sim", "run"] {
        on(FENCING, &format!("{command} --play A=best --max-states 3")).refused(&["limit of 3", "`search`"]);
    }
}

#[test]
fn a_card_fight_is_nearly_always_won_by_good_play() {
    let cards = |command: &[&str]| {
        skirmish(&[command, &["tests/cases/answers/cards.ron", "--format", "json"]].concat()).json()
    };
    // By a recursion over hands, in fractions.
    let best = cards(&["odds", "--play", "Hero=best"]);
    assert_close(&best, "/teams/Hero/win_rate", 0.997_550_154_321);
    let hands = best["opening"].as_array().unwrap();
    assert!((hands.iter().map(|hand| number(hand, "/probability")).sum::<f64>() - 1.0).abs() < 1e-12);
    assert!(
        number(&cards(&["sim", "-n", "20", "--play", "Hero=search:200"]), "/teams/Hero/win_rate") >= 0.85
    );
}

#[test]
fn pig_has_its_known_odds() {
    // A player rolls on or holds, and a 1 loses what the turn has gathered. The first to the goal wins.
    let pig = r#"(
        rules: (
            stats: {"max_health": 10}, pools: {"pot": (start: 0, reset: TurnStart)}, turn: ManyActions,
            basic_attack: (requires: "pot > 0"), attack: [Damage(amount: "pot"), EndTurn()],
            abilities: {"Roll": (requires: "pot < sum(enemies, target.health)", targets: Owner, effects: [
                Let(name: "face", value: "d6"),
                If(when: "face > 1", then: [Restore(pool: "pot", amount: "face")], otherwise: [EndTurn()]),
            ])},
            classes: {"Player": (abilities: ["Roll"])},
        ),
        characters: [(name: "A", class: "Player"), (name: "B", class: "Player")],
    )"#;
    // By value iteration over the two scores and the pot.
    assert_close(&json(pig, "odds --play A=best --play B=best"), "/teams/A/win_rate", 0.709_424_322_598);
}

#[test]
fn free_moves_are_repeated_while_they_help_and_never_for_their_own_sake() {
    // Aiming works one time in four and can be tried again at no cost. Only an aimed attack hits.
    let scenario = r#"(
        rules: (
            constants: {"reach": 1}, stats: {"max_health": 1}, pools: {"aim": (max: 1, start: 0)},
            abilities: {
                "Dither": (effects: []),
                "Aim": (effects: [If(when: "chance(0.25)", then: [Restore(pool: "aim", amount: 1, to: Owner)])]),
                "Shoot": (effects: [Damage(amount: "aim * reach"), EndTurn()]),
            },
            classes: {
                "Archer": (turn: ManyActions, basic_attack: (requires: "false"), abilities: ["Dither", "Aim", "Shoot"]),
                "Brute": (attack: [Damage(amount: 1)]),
            },
        ),
        characters: [(name: "A", class: "Archer"), (name: "B", class: "Brute")],
    )"#;
    for (reach, rate) in [(1, 1.0), (0, 0.0)] {
        let set = format!("--set constants.reach={reach}");
        assert_close(&json(scenario, &format!("odds --play A=best {set}")), "/teams/B/win_rate", 1.0 - rate);
        assert_wins(&json(scenario, &format!("sim -n 50 --play A=best {set}")), "A", rate);
        json(scenario, &format!("sim -n 5 --play A=search:50 {set}"));
    }
}
