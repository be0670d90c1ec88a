//! Whoever looks ahead knows no more than a player would, and is bound by the same rules.

use super::{FENCING, assert_close, assert_wins, json};

#[test]
fn a_coin_that_is_yet_to_be_tossed_is_called_half_of_the_time() {
    let call = |side: u8| {
        format!(
            r#"[If(when: "d2 == {side}", then: [Damage(amount: 1)], otherwise: [Damage(amount: 1, to: Owner)])]"#
        )
    };
    let scenario = format!(
        r#"(
        rules: (
            stats: {{"max_health": 1}}, attack: {}, abilities: {{"Tails": (effects: {})}},
            classes: {{"Caller": (abilities: ["Tails"])}},
        ),
        characters: [(name: "A", class: "Caller"), (name: "B", class: "Caller")],
    )"#,
        call(1),
        call(2)
    );
    // With a playout or two for each side, a look at the real dice would decide every call.
    for how in ["search:2", "search:4", "search:50", "best"] {
        assert_wins(&json(&scenario, &format!("sim -n 1000 --play A={how}")), "A", 0.5);
    }
}

/// One round, in which each shows a sign, and at whose end the loser falls.
fn rock_paper_scissors(rest: &str) -> String {
    let sign = |number: u8| format!(r#"[Restore(pool: "sign", amount: {number}, to: Owner)]"#);
    format!(
        r#"(
        rules: (
            stats: {{"max_health": 1}}, pools: {{"sign": (start: 0)}}, turn_order: Declared(by: "0"),
            attack: {}, abilities: {{"Paper": (effects: {}), "Scissors": (effects: {})}},
            triggers: [(on: RoundEnd, when: "(sign - sum(enemies, target.sign) + 3) % 3 == 1", effects: [Damage(amount: 1, to: Enemy)])],
            classes: {{"Hand": (abilities: ["Paper", "Scissors"], {rest})}},
        ),
        characters: [(name: "A", class: "Hand"), (name: "B", class: "Hand")],
        actions: [Fight(max_rounds: 1)],
    )"#,
        sign(1),
        sign(2),
        sign(3)
    )
}

#[test]
fn what_another_team_has_declared_stays_hidden() {
    let by_chance =
        r#"tactics: [(use: "Paper", when: "chance(1 / 3)"), (use: "Scissors", when: "chance(0.5)")]"#;
    for (team, other) in [("A", "B"), ("B", "A")] {
        for (tactics, opponent) in [("", "random"), (by_chance, "tactics")] {
            let (game, play) =
                (rock_paper_scissors(tactics), format!("--play {other}={opponent} --play {team}"));
            assert_wins(&json(&game, &format!("sim -n 600 {play}=search:12")), team, 1.0 / 3.0);
            assert_close(
                &json(&game, &format!("odds {play}=best")),
                &format!("/teams/{team}/win_rate"),
                1.0 / 3.0,
            );
        }
    }
    // The second to search declares after the first, and must not see that either.
    let both = json(&rock_paper_scissors(by_chance), "sim -n 600 --play A=search:12 --play B=search:12");
    assert_wins(&both, "B", 1.0 / 3.0);
}

#[test]
fn a_habit_that_is_written_down_is_no_secret() {
    let game = rock_paper_scissors("");
    assert_wins(&json(&game, "sim -n 20 --play B=search:12"), "B", 1.0);
    assert_close(&json(&game, "odds --play B=best"), "/teams/B/win_rate", 1.0);
}

#[test]
fn two_who_play_best_show_each_sign_a_third_of_the_time() {
    let report = json(&rock_paper_scissors(""), "odds --play A=best --play B=best");
    for pointer in
        ["/teams/A/win_rate", "/teams/B/win_rate", "/opening/0/moves/2/share", "/opening/1/moves/0/share"]
    {
        assert_close(&report, pointer, 1.0 / 3.0);
    }
}

#[test]
fn a_taunt_binds_every_player() {
    // A has one action before the mage strikes it down, and the guard may have drawn that to itself.
    let scenario = r#"(
        rules: (
            constants: {"taunts": 1}, stats: {"max_health": 1}, attack: [Damage(amount: 1)],
            statuses: {"Taunted": (tactics: [(target: Source)])},
            classes: {
                "Unit": (),
                "Guard": (attack: [If(when: "chance(taunts)", then: [Apply(status: "Taunted", turns: 1)])]),
            },
        ),
        characters: [
            (name: "Guard", class: "Guard", team: "B"), (name: "A", class: "Unit"), (name: "Mage", class: "Unit", team: "B"),
        ],
    )"#;
    for (taunts, free) in [(1.0, 0.0), (0.0, 1.0), (0.25, 0.75)] {
        let set = format!("--set constants.taunts={taunts}");
        assert_wins(&json(scenario, &format!("sim -n 400 --play A=search:8 {set}")), "A", free);
        assert_close(&json(scenario, &format!("odds --play A=best {set}")), "/teams/A/win_rate", free);
        assert_close(
            &json(scenario, &format!("odds --play A=random {set}")),
            "/teams/A/win_rate",
            free / 2.0,
        );
    }
}

#[test]
fn thinking_leaves_the_dice_of_the_battle_alone() {
    // Here the tactics make the best moves, so the battles must be the very same.
    let scenario = FENCING.replace("chance(0.3)", "false");
    let [tactics, search] =
        ["tactics", "search:200"].map(|how| json(&scenario, &format!("sim -n 60 --play A={how}")));
    assert_eq!(tactics["teams"]["A"]["wins"], search["teams"]["A"]["wins"]);
    assert_eq!(tactics["replays"], search["replays"]);
}
