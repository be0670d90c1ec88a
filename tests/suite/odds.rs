//! `odds`, against values worked out elsewhere or on paper.

use serde_json::Value;

use crate::support::{Ran, number, on, piped, skirmish};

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

#[test]
fn metrics_have_their_distributions_and_their_means_for_each_winner() {
    let scenario = r#"(
        rules: (stats: {"max_health": 4}, attack: [Damage(amount: "2d2 + 1")], classes: {"Unit": ()}),
        characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit"), (name: "C", class: "Unit", team: "A")],
        actions: [Attack(who: "B", target: "C"), Attack(who: "A", target: "B")],
        metrics: {"left": "B.health + C.health"},
    )"#;
    // Each of the two is left with 1 health one time in four, and A wins just when B has none.
    let report = on(scenario, "odds --format json").json();
    let expected = serde_json::json!([[0.0, 9.0 / 16.0], [1.0, 6.0 / 16.0], [2.0, 1.0 / 16.0]]);
    assert_eq!(report["metrics"]["left"]["distribution"], expected);
    assert_close(&report, "/teams/A/metrics/left/mean", 0.25);
    assert_eq!(report["teams"]["B"]["metrics"]["left"]["mean"], Value::Null);
    let sample = on(scenario, "sim --format json").json();
    assert!((number(&sample, "/teams/A/metrics/left/mean") - 0.25).abs() < 0.02);
    assert_eq!(sample["teams"]["B"]["metrics"]["left"]["mean"], Value::Null);
}

/// The odds of one attack by A on B, who has 1,000 health, with the damage as a metric.
fn attack(effects: &str) -> Ran {
    let rules = format!(r#"(stats: {{"max_health": 1000}}, attack: [{effects}], classes: {{"Unit": ()}})"#);
    let rest = r#"actions: [Attack(who: "A", target: "B")], metrics: {"dealt": "1000 - B.health"}"#;
    let characters = r#"[(name: "A", class: "Unit"), (name: "B", class: "Unit")]"#;
    on(&format!("(rules: {rules}, characters: {characters}, {rest})"), "odds --format json")
}

#[test]
fn twenty_hits_and_twenty_names_are_merged_on_the_way() {
    let names: String =
        (1..=20).map(|n| format!(r#"Let(name: "n{n}", value: "n{} + d6"),"#, n - 1)).collect();
    let sum = format!(r#"Let(name: "n0", value: 0), {names} Damage(amount: "n20")"#);
    for (effects, most_states) in
        [(r#"Repeat(times: 20, effects: [Damage(amount: "d6")])"#, 1_000.0), (&sum, 250.0)]
    {
        let report = attack(effects).json();
        assert_close(&report, "/metrics/dealt/mean", 70.0);
        // The middle coefficient of (x + … + x^6)^20, over 6^20.
        assert_close(&report, "/metrics/dealt/distribution/50/1", 189_456_975_899_496.0 / 6_f64.powi(20));
        assert!(number(&report, "/states") < most_states, "{}", report["states"]);
    }
}

#[test]
fn a_name_is_kept_for_as_long_as_a_loop_or_a_later_effect_reads_it() {
    let effects = r#"Let(name: "n", value: "d20"), Repeat(times: 3, effects: [Damage(amount: "n + d20")]),
        Damage(amount: "d20"), Spend(pool: "health", amount: "dealt * d4")"#;
    assert_close(&attack(effects).json(), "/metrics/dealt/mean", 3.0 * 21.0 + 10.5 + 10.5 * 2.5);
}

#[test]
fn a_calculation_follows_all_that_it_reads_of_the_battle() {
    // The second hit takes 1d2 if the first took 2, and otherwise nothing, however it finds that out.
    for reading in ["target.health", "sum(enemies, target.health)", "sum(enemies, target.health + zero)"] {
        let hit =
            format!(r#"Let(name: "zero", value: "d1 - 1"), Damage(amount: "if({reading} == 999, 0, d2)")"#);
        let report = attack(&format!("Repeat(times: 2, effects: [{hit}])")).json();
        assert_close(&report, "/metrics/dealt/mean", 1.5 + 0.5 * 1.5);
    }
}

#[test]
fn a_branch_that_is_not_taken_raises_no_error() {
    let unless =
        |die: u8| format!(r#"If(when: "d6 > {die}", then: [Damage(amount: "1 / (health - 1000)")])"#);
    assert_close(&attack(&unless(6)).json(), "/metrics/dealt/mean", 0.0);
    attack(&unless(5)).refused(&["division by zero"]);
}

#[test]
fn a_dice_war_has_a_state_for_each_situation() {
    let war = r#"(
        rules: (stats: {"max_health": 10}, classes: {"Holder": (attack: []), "Invader": (attack: [
            Let(name: "a", value: "d6"), Let(name: "b", value: "if(health > 1, d6, 0)"), Let(name: "c", value: "if(health > 2, d6, 0)"),
            Let(name: "m", value: "d6"), Let(name: "n", value: "if(target.health > 1, d6, 0)"),
            Let(name: "stake", value: "min(2, health, target.health)"),
            Let(name: "second", value: "max(min(a, b), min(b, c), min(a, c))"),
            Let(name: "won", value: "(max(a, b, c) > max(m, n)) + (stake > 1 and second > min(m, n))"),
            Damage(amount: "won"), Damage(amount: "stake - won", to: Owner),
        ])}),
        characters: [(name: "A", class: "Invader"), (name: "B", class: "Holder")],
    )"#;
    let report = on(war, "odds --format json").json();
    // Ten armies against ten in Risk, by its Markov chain.
    assert_close(&report, "/teams/A/win_rate", 0.567_592_872_135);
    assert!(number(&report, "/states") < 300.0, "{}", report["states"]);
}

#[test]
fn signals_performs_and_reactions_leave_no_states_within_a_turn() {
    // There are two orders and 59 by 34 healths. Each has two turns, and in the Ogre's the shield may be up.
    let situations = 2.0 * 59.0 * 34.0;
    for (file, rate, states_each) in
        [("ogre", 0.675_767_976_056, 2.0), ("ogre-with-shield", 0.887_395_632_024, 3.0)]
    {
        let file = format!("tests/cases/answers/{file}.ron");
        let [one, three] = ["1", "3"]
            .map(|threads| skirmish(&["odds", &file, "--format", "json", "--threads", threads]).json());
        assert_close(&one, "/teams/Ogre/win_rate", rate);
        assert!(number(&one, "/states") < situations * states_each, "{}", one["states"]);
        assert_eq!(one, three);
    }
}

#[test]
fn a_turn_is_shared_only_by_states_that_agree_on_each_pool_that_any_of_its_paths_reads() {
    // A loses a d4 of a pool of 10. Then, past a cut, only a natural 20 reads what is left, 7.5 on average.
    for pool in ["health", "mana", "focus"] {
        let scenario = format!(
            r#"(
                rules: (
                    stats: {{"max_health": 10, "max_mana": 10}}, pools: {{"focus": (max: 10)}},
                    abilities: {{"Tire": (targets: Owner, effects: [Spend(pool: "{pool}", amount: "d4")])}},
                    attack: [
                        Let(name: "die", value: "d20"), Signal(name: "roll", amount: "die"),
                        If(when: "signalled == 20", then: [Damage(amount: "{pool} + d6")], otherwise: [Damage(amount: "d6")]),
                    ],
                    classes: {{"Unit": (abilities: ["Tire"]), "Wall": (stats: {{"max_health": 100}})}},
                ),
                characters: [(name: "A", class: "Unit"), (name: "B", class: "Wall")],
                actions: [Cast(who: "A", ability: "Tire"), Attack(who: "A", target: "B")],
                metrics: {{"dealt": "100 - B.health", "product": "(100 - B.health) * A.{pool}"}},
            )"#
        );
        let report = on(&scenario, "odds --format json").json();
        assert_close(&report, "/metrics/dealt/mean", 3.5 + 7.5 / 20.0);
        // The mean of the squares of 6 to 9 is 57.5.
        assert_close(&report, "/metrics/product/mean", 3.5 * 7.5 + 57.5 / 20.0);
    }
}

#[test]
fn a_turn_whose_chance_can_repeat_for_ever_keeps_its_cuts() {
    // A attacks until it hits, and then deals 1 damage half the time.
    let scenario = r#"(
        rules: (stats: {"max_health": 10}, turn: ManyActions, classes: {"Unit": (), "Post": (attack: [EndTurn()])}, attack: [
            Let(name: "die", value: "d20"), Signal(name: "roll", amount: "die"),
            If(when: "signalled + d4 > 12", then: [Damage(amount: "d2 - 1"), EndTurn()]),
        ]),
        characters: [(name: "A", class: "Unit"), (name: "B", class: "Post")],
        actions: [Fight(max_rounds: 2)],
        metrics: {"dealt": "10 - B.health"},
    )"#;
    assert_close(&on(scenario, "odds --format json").json(), "/metrics/dealt/mean", 2.0 * 0.5);
}

#[test]
fn too_many_states_within_turns_are_found_by_sampling() {
    skirmish(&["odds", "assets/templates/cards/battle.ron"]).refused(&["sampling shows", "`sim`"]);
}
