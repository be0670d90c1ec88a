//! Each limit, at its value and one past it.

use super::*;
use crate::support::Folder;

/// Asserts that a size of `limit` works, and that one more is refused with the limit spelled as `named`.
#[track_caller]
fn assert_limit(limit: usize, named: &str, attempt: impl Fn(usize) -> Ran) {
    attempt(limit).ok();
    attempt(limit + 1).refused(&[&format!("limit of {named}"), "help: "]);
}

/// A scenario in which `A` does these effects to itself.
fn doing(rules: &str, effects: &str) -> String {
    duel(rules, &format!(r#"Do(who: "A", effects: [{effects}])"#))
}

fn expecting(rules: &str, formula: &str) -> Ran {
    run(&duel(rules, &format!(r#"Expect(that: "{formula}")"#)))
}

fn spawning(rules: &str, fields: &str) -> String {
    duel(rules, &format!(r#"Spawn(characters: [(class: "Unit", {fields})])"#))
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_file_may_have_64_mib() {
    let scenario = duel("", "") + "//";
    assert_limit(64 << 20, "64 MiB", |bytes| {
        check(&(scenario.clone() + &"x".repeat(bytes - scenario.len())))
    });
    capped(&["run", "/dev/zero"], "").refused(&["limit of 64 MiB"]);
}

#[test]
fn effects_may_nest_64_deep() {
    for (open, close) in [("If(when: 1, then: [", "])"), ("If(when: 1, then: Some([", "]))")] {
        assert_limit(64, "64", |depth| run(&doing("", &nested(open, "Heal(amount: 1)", close, depth))));
    }
}

#[test]
fn brackets_without_end_are_refused() {
    for open in ["[", "(", "{", "Some(", "(a: ", "[Some("] {
        check(&format!("(seed: {}", open.repeat(100_000))).refused(&["limit of 160"]);
    }
}

#[test]
fn a_formula_may_nest_128_deep() {
    for (open, close) in [("(", ")"), ("abs(", ")"), ("-", "")] {
        assert_limit(128, "128", |depth| expecting("", &nested(open, "A.level", close, depth)));
    }
}

#[test]
fn a_formula_may_have_2000_tokens() {
    // `1 + level + …` has an odd number, and a sign adds one.
    let formula =
        |tokens: usize| format!("{}1{}", "+".repeat(1 - tokens % 2), " + level".repeat((tokens - 1) / 2));
    assert_limit(2000, "2,000", |tokens| run(&doing("", &format!(r#"Heal(amount: "{}")"#, formula(tokens)))));
}

#[test]
fn the_deepest_files_load_and_run_on_an_ordinary_thread() {
    let formula = nested("abs(", &format!("1{}", " + level".repeat(800)), ")", 128);
    let effects = nested("If(when: 1, then: Some([", &format!(r#"Say(text: "{{{formula}}}")"#), "]))", 64);
    assert_eq!(crate::support::lines(&crate::support::events(&doing("", &effects))), ["801"]);
    let too_deep = doing("", &nested("If(when: 1, then: Some([", "", "]))", 78));
    assert!(skirmish::Engine::new().parse(&too_deep).is_err());
}

#[test]
fn extends_may_nest_64_deep() {
    let folder = Folder::new();
    folder.write("0.ron", r#"(stats: {"max_health": 1})"#);
    for index in 1..=65 {
        folder.write(&format!("{index}.ron"), format!(r#"(extends: "{}.ron")"#, index - 1));
    }
    assert_limit(64, "64", |depth| {
        capped(&["check", folder.path(&format!("{depth}.ron")).to_str().unwrap()], "")
    });
}

#[test]
fn a_message_may_have_12_decimals() {
    assert_limit(12, "12", |decimals| run(&doing("", &format!(r#"Say(text: "{{level:.{decimals}}}")"#))));
}

#[test]
fn a_roll_may_have_10000_dice_of_1e9_sides() {
    assert_limit(10_000, "10,000", |count| expecting("", &format!("{count}d6")));
    assert_limit(10_000, "10,000", |count| expecting("", &format!("roll({count} * A.level, 6)")));
    assert_limit(1_000_000_000, "1e9", |sides| expecting("", &format!("10000d{sides}")));
    assert_limit(1_000_000_000, "1e9", |sides| expecting("", &format!("roll(1, {sides} * A.level)")));
}

#[test]
fn a_stored_number_may_be_1e12_and_any_other_1e100() {
    assert_limit(1_000_000_000_000, "1e12", |health| {
        run(&duel(&format!(r#"stats: {{"max_health": {health}}}"#), ""))
    });
    assert_limit(1_000_000_000_000, "1e12", |amount| {
        run(&doing("", &format!(r#"Heal(amount: "{amount} * level")"#)))
    });
    assert_limit(100, "1e100", |power| expecting("", &format!("1e{power}")));
    assert_limit(100, "1e100", |power| check(&duel(&format!(r#"constants: {{"big": 1e{power}}}"#), "")));
    expecting("", "1e99 * A.health").refused(&["limit of 1e100"]);
}

#[test]
fn a_battle_may_have_a_million_characters() {
    assert_limit(1_000_000, "1,000,000", |all| {
        check(&spawning("", &format!(r#"name: "C", count: {}"#, all - 2)))
    });
    check(&spawning("", r#"name: "C", count: 5000000000"#)).refused(&["limit of 1,000,000"]);
}

#[test]
fn summons_count_towards_the_million() {
    let summons = r#"Repeat(times: 999999, effects: [Summon(class: "Unit", quiet: true)])"#;
    capped(&["sim", "-", "-n", "1"], &doing("", summons))
        .refused(&["limit of 1,000,000 characters", "battle 0"]);
}

#[test]
fn the_highest_level_is_100000() {
    assert_limit(100_000, "100,000", |level| run(&spawning("", &format!(r#"name: "C", level: {level}"#))));
    let rules = r#"experience: (needed: 1), messages: {"level_up": ""}"#;
    assert_limit(100_000, "level 100,000", |level| {
        run(&doing(rules, &format!("GainXp(amount: {})", level - 1)))
    });
}

#[test]
fn a_fight_may_have_a_million_rounds() {
    assert_limit(1_000_000, "1,000,000", |rounds| {
        run(&duel("attack: [Damage(amount: 100)]", &format!("Fight(max_rounds: {rounds})")))
    });
}

#[test]
fn an_action_may_have_ten_million_effects() {
    let repeat =
        |times| doing("", &format!(r#"Repeat(times: {times}, effects: [Let(name: "x", value: 1)])"#));
    run(&repeat(9_999_000)).ok();
    run(&repeat(10_000_001)).refused(&["limit of 10,000,000 effects"]);
    capped(&["sim", "-", "-n", "2", "--threads", "1"], &repeat(1_000_000_000))
        .refused(&["limit of 10,000,000 effects", "battle 0"]);
}

#[test]
fn a_pick_counts_each_candidate_once_towards_the_limit_on_work() {
    // Counting the defeated counts all 1,000 characters, which is the quickest way to come within 10,000 of the limit.
    let picks = |times: u32| {
        run(&format!(
            r#"(rules: (stats: {{"max_health": 9}}, attack: [], classes: {{"Unit": ()}}),
            characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit", count: 999)],
            actions: [Do(who: "A", effects: [
                Repeat(times: 199990, effects: [Let(name: "x", value: "count(defeated_allies)")]),
                Repeat(times: {times}, effects: [ForEach(of: Lowest(by: "target.health"), effects: [Let(name: "x", value: 1)])]),
            ])])"#
        ))
    };
    picks(10).ok();
    picks(11).refused(&["limit of 200,000,000"]);
}

#[test]
fn only_the_effects_that_run_count_towards_the_ten_million() {
    // Five of these run, as two conditions and three `Let`s. The `Repeat` itself counts once.
    let set = r#"Let(name: "x", value: "level"),"#;
    let effects = format!(
        r#"If(when: "level > 1", then: [{set}], otherwise: [{set}]), If(when: "level > 1", then: [{set}]),
        Let(name: "y", value: "level + xp"), Let(name: "z", value: "y")"#
    );
    let repeat = |times| run(&doing("", &format!("Repeat(times: {times}, effects: [{effects}])")));
    repeat(1_999_999).ok();
    repeat(2_000_000).refused(&["limit of 10,000,000 effects"]);
}

#[test]
fn the_formulas_of_an_action_have_a_limit_on_their_work() {
    let rolls = |times| {
        run(&doing("", &format!(r#"Repeat(times: {times}, effects: [Let(name: "x", value: "10000d6")])"#)))
    };
    rolls(100).ok();
    rolls(20_001).refused(&["limit of 200,000,000"]);
}

#[test]
fn stats_that_read_changing_values_may_nest_32_deep() {
    assert_limit(32, "32", |depth| {
        let chain = list(depth - 1, |index| format!(r#""s{}": "s{index}""#, index + 1));
        expecting(&format!(r#"stats: {{"s0": "health", {chain}}}"#), &format!("A.s{} == 100", depth - 1))
    });
}

#[test]
fn stacks_and_turns_may_be_a_billion() {
    let status = |stacks| format!(r#"statuses: {{"S": (max_stacks: {stacks})}}"#);
    assert_limit(1_000_000_000, "1,000,000,000", |stacks| check(&duel(&status(stacks), "")));
    assert_limit(1_000_000_000, "1,000,000,000", |turns| {
        run(&spawning(&status(1), &format!(r#"name: "C", statuses: [(status: "S", turns: {turns})]"#)))
    });
}

#[test]
fn named_formulas_have_limits_once_written_out() {
    let chain = |depth: usize, uses: &str| {
        let links = list(depth - 1, |index| {
            format!(r#""f{}": "{}""#, index + 1, uses.replace('#', &index.to_string()))
        });
        expecting(&format!(r#"formulas: {{"f0": 1, {links}}}"#), &format!("f{}", depth - 1))
    };
    assert_limit(64, "16,000 bytes or 64 levels", |depth| chain(depth, "f#"));
    chain(60, "f# + f#").refused(&["limit of 16,000 bytes"]);
    // With its quotes, the formula has 8,192 bytes.
    let padded = format!(r#"formulas: {{"f": "1{}"}}"#, " ".repeat(8189));
    assert_limit(2048, "16 MiB", |uses| {
        check(&doing(&padded, &list(uses, |_| r#"Heal(amount: "f")"#.into())))
    });
}

/// A ruleset's `stats`, so that with `max_health` and `max_mana` it has `count`.
fn stats(count: usize) -> String {
    format!("stats: {{{}}}", list(count - 2, |index| format!(r#""s{index}": 1"#)))
}

#[test]
fn a_ruleset_may_have_1000_stats() {
    assert_limit(1000, "1,000 stats", |count| run(&duel(&stats(count), "")));
}

#[test]
fn classes_and_characters_have_limits_on_what_they_copy() {
    let classes = list(10_000, |index| format!(r#""C{index}": ()"#));
    check(&duel(&format!("{}, classes: {{{classes}}}", stats(1000)), "")).refused(&["limit of 10,000,000"]);
    run(&spawning(&stats(1000), r#"name: "C", count: 100000"#)).refused(&["limit of 100,000,000"]);
}

#[test]
fn a_numbered_name_may_have_256_bytes() {
    assert_limit(256, "256 bytes", |bytes| {
        run(&spawning("", &format!(r#"name: "{}", count: 2"#, "x".repeat(bytes))))
    });
    assert_limit(256, "256 bytes", |bytes| {
        run(&doing("", &format!(r#"Summon(class: "Unit", name: "{}")"#, "x".repeat(bytes))))
    });
}

#[test]
fn there_may_be_1000_params_and_let_names_at_a_time() {
    assert_limit(1000, "1,000", |count| {
        run(&doing("", &list(count, |index| format!(r#"Let(name: "x{index}", value: 1)"#))))
    });
    assert_limit(1000, "1,000", |count| {
        let params = list(count, |index| format!(r#""x{index}": 1"#));
        check(&duel(&format!(r#"abilities: {{"Kick": (params: {{{params}}})}}"#), ""))
    });
}

#[test]
fn a_line_of_a_game_may_have_1_mib() {
    let line = |bytes: usize| format!("{}\n", "x".repeat(bytes));
    assert_limit(1 << 20, "1 MiB", |bytes| capped(&["play", "log-line"], &line(bytes)));
}

#[test]
fn odds_stop_at_their_limit_on_states_and_suggest_sim() {
    let fight = |health: &str| {
        duel(&format!(r#"stats: {{"max_health": {health}}}, attack: [Damage(amount: "1d6")]"#), "Fight()")
    };
    capped(&["odds", "-"], &fight("20")).ok();
    capped(&["odds", "-", "--max-states", "100"], &fight("20")).refused(&[
        "limit of 100",
        "sim",
        "--max-states",
    ]);
}

#[test]
fn a_sweep_may_not_have_more_than_100000_points() {
    let sweep = |axes: &[&str]| capped(&[&["sweep", "-", "-n", "1"], axes].concat(), &duel("", ""));
    sweep(&["--vary", "stats.max_health=1..20"]).ok();
    sweep(&["--vary", "stats.max_health=1..100001"]).refused(&["limit of 100,000"]);
    sweep(&["--vary", "stats.max_health=1..1e12:1"]).refused(&["limit of 100,000"]);
    sweep(&["--vary", "stats.max_health=1..1000", "--vary", "characters.A.level=1..101"])
        .refused(&["limit of 100,000"]);
}

#[test]
fn items_and_experience_do_not_stop_counting_in_silence() {
    let gifts = list(5, |_| r#"Give(who: "A", item: "Coin", count: 1e9)"#.into());
    let ran = run(&duel(r#"items: {"Coin": ()}"#, &gifts));
    assert!(
        ran.code == Some(2) && ran.err.contains("limit of 4,294,967,295 of the item `Coin`"),
        "{}",
        ran.err
    );
    let ran = run(&duel("", &list(2, |_| r#"GainXp(who: "A", amount: 1e12)"#.into())));
    assert!(ran.code == Some(2) && ran.err.contains("limit of 1e12 experience"), "{}", ran.err);
}
