//! `odds`, against values worked out elsewhere or on paper.

use serde_json::Value;

use crate::support::{piped, skirmish};

#[track_caller]
fn assert_close(report: &Value, pointer: &str, expected: f64) {
    let actual = report.pointer(pointer).and_then(Value::as_f64).unwrap();
    assert!((actual - expected).abs() < 1e-9, "{pointer} is {actual}, not {expected}");
}

/// Twins with 1 health who hit half the time.
fn twins(rest: &str) -> Value {
    let rules = r#"(stats: {"max_health": 1}, attack: [If(when: "chance(0.5)", then: [Damage(amount: 1)])], classes: {"Unit": ()})"#;
    piped(&["odds", "-", "--format", "json"], format!(r#"(rules: {rules}, characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit")], {rest})"#)).json()
}

#[test]
fn the_reference_duel_is_exact() {
    let report = skirmish(&["odds", "assets/scenarios/duel.ron", "--format", "json"]).json();
    assert_close(&report, "/teams/A/win_rate", 0.613_166_280_324);
    assert_close(&report, "/mean_actions", 39.262_978_455);
}

#[test]
fn averaged_rolls_hit_as_their_triangle_says() {
    for (shown, rate) in [(1, 0.0003), (10, 0.021), (30, 0.183), (50, 0.505), (70, 0.823), (90, 0.981)] {
        let setting = format!("characters.A.stats.shown={shown}");
        assert_close(
            &skirmish(&["odds", "assets/scenarios/true-hit.ron", "--set", &setting, "--format", "json"])
                .json(),
            "/teams/A/win_rate",
            rate,
        );
    }
}

#[test]
fn timeouts_lengths_and_metrics_are_exact() {
    // A round passes without a hit one time in four.
    let report = twins(r#"actions: [Fight(max_rounds: 3)], metrics: {"left": "A.health + B.health"}"#);
    assert_close(&report, "/timeout_rate", 1.0 / 64.0);
    assert_close(&report, "/teams/A/win_rate", 0.5 * (1.0 + 0.25 + 0.0625));
    assert_close(&report, "/mean_rounds", 1.0 + 0.25 + 0.0625);
    assert_close(&report, "/mean_actions", 1.5 * (1.0 + 0.25 + 0.0625));
    assert_close(&report, "/metrics/left/mean", 1.0 + 1.0 / 64.0);
    assert_close(&report, "/fights/0/rounds/1/1", 0.25 * 0.75);
}

#[test]
fn a_counter_that_a_formula_reads_keeps_states_apart() {
    let report = twins(r#"metrics: {"squared": "actions * actions", "rounds": "rounds"}"#);
    // The number of actions is geometric with p = 1/2, and that of rounds with p = 3/4.
    assert_close(&report, "/metrics/squared/mean", 6.0);
    assert_close(&report, "/metrics/rounds/mean", 4.0 / 3.0);
    assert_close(&twins(r#"actions: [Fight(until: "round == 2")]"#), "/undecided_rate", 0.25);
}

#[test]
fn each_fight_of_several_has_its_own_odds() {
    let report = twins(
        r#"actions: [Fight(stop_unless: "A"), Spawn(characters: [(name: "C", class: "Unit")]), Fight()]"#,
    );
    assert_close(&report, "/fights/1/reached", 2.0 / 3.0);
    assert_close(&report, "/fights/1/teams/A/win_rate", 2.0 / 3.0);
    assert_close(&report, "/teams/C/win_rate", 2.0 / 9.0);
    assert_close(&report, "/mean_rounds", 4.0 / 3.0 * (1.0 + 2.0 / 3.0));
}

#[test]
fn the_answer_is_the_same_bytes_on_any_number_of_threads() {
    let small = ["--set", "characters.A.stats.max_health=40", "--set", "characters.B.stats.max_health=40"];
    let [one, seven] = ["1", "7"].map(|threads| {
        skirmish(
            &[&["odds", "assets/scenarios/duel.ron", "--format", "json", "--threads", threads], &small[..]]
                .concat(),
        )
        .ok()
    });
    assert_eq!(one, seven);
}

#[test]
fn too_many_states_are_refused_with_a_pointer_to_sim() {
    skirmish(&["odds", "assets/scenarios/party.ron"]).refused(&["limit", "`sim`"]);
    skirmish(&["odds", "assets/scenarios/duel.ron", "--max-states", "500"])
        .refused(&["limit of 500", "`sim`"]);
}

#[test]
fn too_many_states_that_are_each_rare_are_found_by_sampling_long_before_memory_fills() {
    skirmish(&["odds", "assets/scenarios/timeline-boss.ron"]).refused(&["sampling shows", "`sim`"]);
}

#[test]
fn a_card_fight_is_exact() {
    let report = skirmish(&["odds", "tests/cases/answers/cards.ron", "--format", "json"]).json();
    assert_close(&report, "/teams/Hero/win_rate", 5.0 / 32.0);
}
