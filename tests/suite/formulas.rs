//! What formulas mean, and how numbers behave.

use std::collections::BTreeSet;

use crate::combat::harness::{PAIR, assert_refused, play, scenario};
use crate::support::Folder;

/// Asserts what each placeholder prints. It is tried as written, which is worked out at load, and with each
/// number multiplied by `level`, which is 1 but is only known in the battle.
#[track_caller]
fn assert_prints(cases: &[(&str, &str)]) {
    for (formula, expected) in cases {
        let (value, format) = formula.split_once(':').unwrap_or((formula, ""));
        let is_digit = |c: char| c.is_ascii_digit() || c == '.';
        let pieces = value.as_bytes().chunk_by(|a, b| is_digit(*a as char) == is_digit(*b as char));
        let late: String = pieces
            .map(|piece| std::str::from_utf8(piece).unwrap())
            .map(
                |piece| if piece.starts_with(is_digit) { format!("({piece} * level)") } else { piece.into() },
            )
            .collect();
        let actions =
            format!(r#"Do(who: "A", effects: [Say(text: "{{{value}:{format}}} {{{late}:{format}}}")])"#);
        assert_eq!(play("", PAIR, &actions).said(), format!("{expected} {expected}"), "{formula}");
    }
}

/// The values of 4,000 evaluations.
fn samples(formula: &str) -> Vec<f64> {
    let effects =
        format!(r#"Repeat(times: 4000, effects: [Let(name: "x", value: "{formula}"), Say(text: "{{x}}")])"#);
    let played = play("", PAIR, &format!(r#"Do(who: "A", effects: [{effects}])"#));
    played.lines().iter().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn operators_bind_as_in_arithmetic() {
    assert_prints(&[
        ("2 + 3 * 4", "14"),
        ("(2 + 3) * 4", "20"),
        ("10 - 4 - 3", "3"),
        ("24 / 4 / 2", "3"),
        ("7 / 2", "3.5"),
        ("2 * 7 // 4", "3"),
        ("2 - -3", "5"),
        ("1 + 1 == 2", "1"),
        ("not 1 == 2", "1"),
        ("1 or 1 and 0", "1"),
        ("not 0 and 0", "0"),
    ]);
}

#[test]
fn floor_division_and_remainder_round_towards_minus_infinity() {
    assert_prints(&[
        ("7 // 2", "3"),
        ("-7 // 2", "-4"),
        ("7 % 3", "1"),
        ("-7 % 3", "2"),
        ("7 % -3", "-2"),
        ("5.5 % 2", "1.5"),
    ]);
}

#[test]
fn true_is_1_false_is_0_and_anything_but_0_holds() {
    assert_prints(&[
        ("true + true + false", "2"),
        ("(1 < 2) + (2 <= 2) + (3 > 2) + (2 >= 2) + (1 != 2)", "5"),
        ("(2 < 2) + (3 <= 2) + (2 > 2) + (1 >= 2) + (2 != 2) + (1 == 2)", "0"),
        ("5 and -3", "1"),
        ("0 + if(0.5, 7, 8)", "7"),
    ]);
}

#[test]
fn functions_give_their_textbook_values() {
    assert_prints(&[
        ("min(4, 2, 3)", "2"),
        ("max(4, 2, 9, 3)", "9"),
        ("floor(-1.5)", "-2"),
        ("ceil(-1.5)", "-1"),
        ("ceil(1.01)", "2"),
        ("abs(-3)", "3"),
        ("clamp(9, 1, 5) + clamp(-9, 1, 5) + clamp(3, 1, 5)", "9"),
        ("sqrt(2)", "1.414214"),
        ("pow(2, 10)", "1024"),
        ("pow(-2, 3)", "-8"),
        ("pow(4, -0.5)", "0.5"),
    ]);
}

#[test]
fn only_the_chosen_side_is_evaluated() {
    assert_prints(&[
        ("1 + if(1, 2, 1 / 0)", "3"),
        ("1 + if(0, 1 / 0, 2)", "3"),
        ("0 and 1 / 0", "0"),
        ("1 or 1 / 0", "1"),
    ]);
}

#[test]
fn rounding_and_comparing_forgive_float_error() {
    assert_prints(&[
        ("floor(90 * 0.7)", "63"),
        ("floor(1 / 3 * 3)", "1"),
        ("ceil(1.1 * 100)", "110"),
        ("round(1.005 * 100)", "101"),
        ("0.3 // 0.1", "3"),
        ("0.3 % 0.1", "0"),
        ("0.1 + 0.2 == 0.3", "1"),
        ("0.1 + 0.2 > 0.3", "0"),
        ("not 0.1 + 0.2 - 0.3", "1"),
    ]);
}

#[test]
fn a_millionth_is_not_float_error() {
    assert_prints(&[("floor(62.999999)", "62"), ("1000000.000001 > 1000000", "1"), ("0.000001 == 0", "0")]);
}

#[test]
fn halves_round_away_from_zero_in_round_and_in_print() {
    assert_prints(&[
        ("round(0.5)", "1"),
        ("round(2.5)", "3"),
        ("round(-2.5)", "-3"),
        ("2.5:.0", "3"),
        ("0.25:.1", "0.3"),
        ("-0.25:.1", "-0.3"),
        ("1.005:.2", "1.01"),
    ]);
}

#[test]
fn numbers_print_plainly_and_zero_has_no_minus_sign() {
    assert_prints(&[
        ("2 / 3", "0.666667"),
        ("1000000 * 1000000", "1000000000000"),
        ("3:.2", "3.00"),
        ("3:+", "+3"),
        ("-1 * 0", "0"),
        ("round(-0.4)", "0"),
        ("-0.04:.1", "0.0"),
    ]);
}

#[test]
fn one_health_less_ten_hits_of_a_tenth_is_0_and_defeated() {
    let played = play("attack: [Damage(amount: 0.1)]", &["A", r#"B, stats: {"max_health": 1}"#], "Fight()");
    assert_eq!(played.fields("fight_end", "winner rounds"), "A 10");
}

#[test]
fn what_is_stored_is_whole_millionths_up_to_1e12() {
    let rules = r#"stats: {"third": "1 / 3", "max_health": 1e12}"#;
    let actions = r#"Expect(that: "A.third * 3 == 0.999999"), Damage(who: "A", amount: 0.000001),
        Damage(who: "A", amount: 999999999999), Expect(that: "A.health == 0.999999")"#;
    play(rules, PAIR, actions);
    assert_refused(r#"stats: {"max_health": "1e12 + 1"}"#, "limit of 1e12");
}

#[test]
fn dice_reach_each_total_and_have_the_mean_that_counting_gives() {
    // The formula, its lowest and highest value, its mean and its standard deviation.
    let cases = [
        ("2d6", 2, 12, 7.0, 2.42),
        ("d4", 1, 4, 2.5, 1.12),
        ("roll(level + 1, 3)", 2, 6, 4.0, 1.16),
        ("3d4kh2", 2, 8, 380.0 / 64.0, 1.44),
        ("2d20kh1", 1, 20, 13.825, 4.72),
        ("2d20kl1", 1, 20, 7.175, 4.72),
        ("random(-2, 3)", -2, 3, 0.5, 1.71),
        ("chance(0.3)", 0, 1, 0.3, 0.46),
        ("1d2 - 1d2", -1, 1, 0.0, 0.71),
    ];
    for (formula, lowest, highest, mean, deviation) in cases {
        let values = samples(formula);
        assert_eq!(
            values.iter().map(|value| *value as i32).collect::<BTreeSet<_>>(),
            (lowest..=highest).collect(),
            "{formula}"
        );
        let count = values.len() as f64;
        let measured = values.iter().sum::<f64>() / count;
        assert!((measured - mean).abs() < 4.0 * deviation / count.sqrt(), "{formula}: {measured}");
    }
}

#[test]
fn chance_that_is_certain_has_one_value() {
    for (formula, value) in
        [("chance(0)", 0.0), ("chance(1)", 1.0), ("roll(0, 6)", 0.0), ("random(4, 4)", 4.0)]
    {
        assert!(samples(formula).iter().all(|sample| *sample == value), "{formula}");
    }
}

#[test]
fn a_formula_without_an_answer_is_an_error_that_names_it_and_the_battle() {
    let cases = [
        ("1 / (level - 1)", "division by zero"),
        ("1 % (level - 1)", "division by zero"),
        ("1 // (level * 0.1 + 0.2 - 0.3)", "division by zero"),
        ("chance(30 * level)", "`chance(30)`"),
        ("random(5 * level, 1)", "`random(5, 1)`"),
        ("roll(level / 2, 6)", "0.5 dice"),
        ("roll(1, level * 2.5)", "2.5 sides"),
        ("sqrt(-level)", "`sqrt(-1)`"),
        ("pow(-level, 0.5)", "`pow(-1, 0.5)`"),
        ("clamp(1, 5 * level, 2)", "low end"),
        ("level * 2e12", "limit of 1e12"),
    ];
    let folder = Folder::new();
    for (formula, cause) in cases {
        folder
            .write("a.ron", scenario(&format!(r#"attack: [Damage(amount: "{formula}")]"#), PAIR, "Fight()"));
        let ran = folder.skirmish(&["run", "a.ron", "--battle", "7"]);
        ran.refused(&["a.ron:1:", formula, cause, "battle 7"]);
        assert!(!ran.out.contains("takes"), "{}", ran.out);
    }
}

#[test]
fn a_formula_that_can_never_have_an_answer_is_a_load_error() {
    for (formula, cause) in [
        ("level / 0", "division by zero"),
        ("chance(30)", "not a probability"),
        ("random(5, 1)", "range"),
        ("2d6kh3", "keeps"),
    ] {
        assert_refused(&format!(r#"attack: [Damage(amount: "{formula}")]"#), cause);
    }
}

#[test]
fn a_bare_name_is_a_let_name_before_it_is_a_constant_or_a_stat() {
    let rules = r#"constants: {"bonus": "base * 2", "base": 3}, stats: {"power": 20}, attack: [
        Damage(amount: "power + bonus"), Let(name: "power", value: 1), Let(name: "bonus", value: 2),
        Damage(amount: "power + bonus"), Damage(amount: "owner.power")]"#;
    assert_eq!(play(rules, PAIR, r#"Attack(who: "A", target: "B")"#).hits(), "B 26, B 3, B 20");
}

#[test]
fn a_rulesets_own_names_hide_built_in_ones_but_not_from_the_default_messages() {
    let rules = r#"stats: {"level": 7, "amount": 3, "d6": 40}, constants: {"round": 20}, attack: [Damage(amount: "level + amount + round(0.6) * round + d6")]"#;
    let played = play(rules, PAIR, r#"Fight(max_rounds: 1), LevelUp(who: "A")"#);
    assert_eq!(played.lines()[..3], ["Round 1", "A attacks B", "B takes 70 damage (HP 30)"]);
    assert_eq!(played.lines().last(), Some(&"A reaches level 2!"));
}

#[test]
fn a_name_with_spaces_goes_in_quotes() {
    play(
        r#"stats: {"spell power": 4, "größe": "'spell power' * 2"}"#,
        &["Orc, count: 2"],
        r#"Expect(that: "'Orc 2'.größe + 'Orc 1'.'spell power' == 12")"#,
    );
}

#[test]
fn target_where_there_is_none_is_a_load_error() {
    assert_refused(r#"stats: {"power": "target.level"}"#, "there is no `target` in a stat");
    assert_refused(r#"turn_order: Initiative(by: "source.level")"#, "there is no `source` in the turn order");
}
