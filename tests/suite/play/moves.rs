//! Which moves a player has, and what it makes of them, in small games whose values are known.

use serde_json::Value;

use super::{assert_close, assert_wins, json};
use crate::support::{number, on, piped, repository};

fn case(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("tests/cases/players/{name}.ron"))).unwrap()
}

fn first_moves(report: &Value) -> Vec<String> {
    let name =
        |it: &Value| format!("{} {}", it["use"].as_str().unwrap(), it["target"].as_str().unwrap_or("-"));
    report["opening"][0]["moves"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn every_square_in_reach_is_a_move() {
    for (name, team, rate) in
        [("cover", "Scout", 0.81), ("keeps-distance", "Archer", 0.81), ("lava", "Hero", 1.0)]
    {
        assert_close(
            &json(&case(name), &format!("odds --play {team}=best")),
            &format!("/teams/{team}/win_rate"),
            rate,
        );
        assert_wins(&json(&case(name), &format!("sim -n 40 --play {team}=search")), team, rate);
    }
}

#[test]
fn an_action_can_be_aimed_wherever_the_characters_own_tactics_aim_it() {
    let rate = |how| {
        number(&json(&case("heal-self"), &format!("odds --play Cleric={how}")), "/teams/Cleric/win_rate")
    };
    assert!((rate("tactics") - 0.8209).abs() < 1e-4 && rate("best") >= rate("tactics"));
    let moves = |scenario: &str| first_moves(&json(scenario, "odds --play Cleric=best"));
    assert_eq!(moves(&case("heal-self")), ["attack Orc", "Heal Orc", "Heal Cleric"]);
    assert_eq!(moves(&case("heal-self").replace(", target: Owner", "")), ["attack Orc", "Heal Orc"]);
}

#[test]
fn only_its_own_tactics_let_a_character_pass() {
    let rate = |who: &str| {
        let tactic = format!(r#"characters.{who}.tactics=[(use: "pass", when: "false")]"#);
        let odds =
            piped(&["odds", "-", "--play", "A=best", "--set", &tactic, "--format", "json"], case("passing"));
        number(&odds.json(), "/teams/A/win_rate")
    };
    assert_close(&json(&case("passing"), "odds --play A=best"), "/teams/A/win_rate", 0.0);
    assert_eq!([rate("H"), rate("A")], [0.0, 1.0]);
}

#[test]
fn a_character_whose_tactics_may_find_nothing_to_do_may_pass() {
    let choosy =
        case("random-target").replace(r#"(use: "Wild Bolt")"#, r#"(use: "Wild Bolt", when: "health > 5")"#);
    assert_eq!(first_moves(&json(&choosy, "odds --play Mage=best")), ["Wild Bolt -", "pass -"]);
}

#[test]
fn an_action_that_strikes_at_random_is_one_move() {
    for order in ["Listed", r#"Declared(by: "0")"#] {
        let scenario = case("random-target").replace("rules: (", &format!("rules: (turn_order: {order}, "));
        for how in ["tactics", "random", "best"] {
            assert_close(&json(&scenario, &format!("odds --play Mage={how}")), "/teams/Mage/win_rate", 0.25);
        }
        assert_wins(&json(&scenario, "sim -n 400 --play Mage=search"), "Mage", 0.25);
    }
    let played = piped(&["play", "tests/cases/players/random-target.ron", "--as", "Mage"], "1\n").ok();
    assert!(played.contains("  1. Wild Bolt\n1-1,"), "{played}");
}

#[test]
fn a_hidden_hand_is_guessed_at_and_never_shown() {
    let scenario = case("hidden-hand");
    assert_wins(&json(&scenario, "sim -n 400 --play P=search:40"), "P", 0.5);
    on(&scenario, "odds --play P=best").refused(&["hidden hand", "`search`", "`open_hand: true`"]);
    let played = piped(&["play", "tests/cases/players/hidden-hand.ron", "--as", "P"], "").ok();
    assert!(played.contains("Q holds 1 card"), "{played}");
    let folder = crate::support::Folder::new();
    let told = |team| {
        folder
            .write("a.ron", scenario.replace("quiet: true", ""))
            .skirmish(&["play", "a.ron", "--as", team])
            .ok()
    };
    assert!(told("P").contains("Q draws a card") && !told("Q").contains("a card"), "{}", told("P"));
}

#[test]
fn a_hand_is_open_if_its_class_says_so_or_the_other_teams_tactics_read_it() {
    let tactic = |group| {
        format!(
            r#"(use: "Call Red", when: "sum({group}, cards(target, 'hand', 'Red')) > 0"), (use: "Call Red")"#
        )
    };
    let reading = |group| case("hidden-hand").replace(r#"(use: "Call Red")"#, &tactic(group));
    for scenario in [case("hidden-hand").replace("(deck:", "(open_hand: true, deck:"), reading("enemies")] {
        assert_close(&json(&scenario, "odds --play P=best"), "/teams/P/win_rate", 1.0);
        assert_wins(&json(&scenario, "sim -n 40 --play P=search:40"), "P", 1.0);
    }
    on(&reading("allies"), "odds --play P=best").refused(&["hidden hand"]);
}

#[test]
fn best_plays_on_where_a_hidden_hand_makes_no_difference() {
    // Knowing the card would win as surely as Smite, and the first of two equal moves is the guess.
    let scenario = case("hidden-hand")
        .replace(r#"abilities: {"#, r#"abilities: {"Smite": (effects: [Damage(amount: 1)]), "#)
        .replace(r#""Call Black"]"#, r#""Call Black", "Smite"]"#);
    let report = json(&scenario, "odds --play P=best");
    assert_close(&report, "/teams/P/win_rate", 1.0);
    assert!(
        report["opening"].as_array().unwrap().iter().all(|opening| opening["moves"][2]["chosen"] == true)
    );
}

#[test]
fn two_who_choose_at_once_mix_their_moves() {
    let (scenario, both) = (case("both-at-once"), |how| format!("--play A={how} --play D={how}"));
    let report = json(&scenario, &format!("odds {}", both("best")));
    assert_close(&report, "/teams/A/win_rate", 0.25);
    for (place, who, action) in [(0, "A", "Bolt"), (1, "D", "Stay")] {
        let opening = &report["opening"][place];
        assert!(opening["who"] == who && opening["moves"][0]["use"] == action, "{opening}");
        assert_close(opening, "/moves/0/share", 0.25);
        // Against the other's mix, every move in one's own is as good.
        assert_close(opening, "/moves/0/value", number(opening, "/moves/1/value"));
    }
    assert!(on(&scenario, &format!("odds {}", both("best"))).ok().contains("25.0000% of the time"));
    assert_wins(&json(&scenario, &format!("sim -n 2000 {}", both("best"))), "A", 0.25);
    assert_wins(&json(&scenario, &format!("sim -n 400 {}", both("search"))), "A", 0.25);
}

#[test]
fn a_player_that_cannot_see_a_win_plays_to_get_further() {
    assert_wins(&json(&case("rat-then-boss"), "sim -n 10 --play Hero=search"), "Hero", 1.0);
    // Here no win can be had, and striking itself down would end the battle soonest.
    let hopeless = r#"(
        rules: (
            stats: {"max_health": 2}, attack: [Damage(amount: 1)], abilities: {"Give Up": (effects: [Damage(amount: 9, to: Owner)])},
            classes: {"Hero": (abilities: ["Give Up"], tactics: [(use: "Give Up")]), "Boss": (stats: {"max_health": 99})},
        ),
        characters: [(name: "Hero", class: "Hero"), (name: "Rat", class: "Hero", team: "foes", tactics: [])],
        actions: [Fight(stop_unless: "Hero"), Spawn(characters: [(name: "Boss", class: "Boss", team: "foes")]), Fight()],
    )"#;
    assert_close(&json(hopeless, "odds --play Hero=best"), "/fights/1/reached", 1.0);
    assert_close(&json(hopeless, "sim -n 5 --play Hero=search"), "/fights/1/reached", 1.0);
}
