//! Each notation for dice, against counting the ways that the dice can fall.

use std::collections::BTreeMap;

use skirmish::Engine;

use crate::combat::harness::{PAIR, assert_refused, play, scenario};
use crate::support::{number, on};

/// Each value with its probability.
type Odds = BTreeMap<i64, f64>;

/// What comes of each value of `first`.
fn then(first: &Odds, next: impl Fn(i64) -> Odds) -> Odds {
    let mut odds = Odds::new();
    for (value, chance) in first {
        next(*value).into_iter().for_each(|(value, given)| *odds.entry(value).or_default() += chance * given);
    }
    odds
}

fn sure(value: i64) -> Odds {
    [(value, 1.0)].into()
}

fn among(faces: &[i64]) -> Odds {
    let mut odds = Odds::new();
    faces.iter().for_each(|face| *odds.entry(*face).or_default() += 1.0 / faces.len() as f64);
    odds
}

fn d(sides: i64) -> Odds {
    among(&Vec::from_iter(1..=sides))
}

fn rerolling(die: &Odds, matches: fn(i64) -> bool) -> Odds {
    then(die, |face| if matches(face) { die.clone() } else { sure(face) })
}

/// A first throw, and then plain ones while they show `sides`. Those past the 20th are too rare to matter.
fn exploding(first: &Odds, sides: i64) -> Odds {
    let throw = |die: &Odds, more: &Odds| {
        then(die, |face| if face == sides { then(more, |rest| sure(face + rest)) } else { sure(face) })
    };
    throw(first, &(0..20).fold(d(sides), |more, _| throw(&d(sides), &more)))
}

/// A die that is thrown again and added while it `matches`. Throws past the 40th are too rare to matter.
fn exploding_at(die: &Odds, matches: fn(i64) -> bool) -> Odds {
    (0..40).fold(die.clone(), |more, _| {
        then(die, |face| if matches(face) { then(&more, |rest| sure(face + rest)) } else { sure(face) })
    })
}

fn at_least(least: i64, die: &Odds) -> Odds {
    then(die, |value| sure(value.max(least)))
}

/// Every way that `count` dice can fall, each scored from its sorted values.
fn pool(count: usize, die: &Odds, score: fn(&[i64]) -> i64) -> Odds {
    fn add(thrown: Vec<i64>, left: usize, die: &Odds, score: fn(&[i64]) -> i64) -> Odds {
        if left == 0 {
            return sure(score(&thrown));
        }
        then(die, |value| {
            let (lower, higher) = thrown.split_at(thrown.partition_point(|other| *other < value));
            add([lower, &[value], higher].concat(), left - 1, die, score)
        })
    }
    add(Vec::new(), count, die, score)
}

fn sum(dice: &[i64]) -> i64 {
    dice.iter().sum()
}

fn from(least: i64, dice: &[i64]) -> i64 {
    dice.iter().filter(|value| **value >= least).count() as i64
}

fn cases() -> Vec<(&'static str, Odds)> {
    let fudge = among(&[-1, 0, 1]);
    vec![
        ("4d6dl1", pool(4, &d(6), |dice| sum(&dice[1..]))),
        ("4d6dl", pool(4, &d(6), |dice| sum(&dice[1..]))),
        ("4d6dh1", pool(4, &d(6), |dice| sum(&dice[..3]))),
        ("4d6k3", pool(4, &d(6), |dice| sum(&dice[1..]))),
        ("2d20kh", pool(2, &d(20), |dice| dice[1])),
        ("2D20KL", pool(2, &d(20), |dice| dice[0])),
        ("2d6ro<=2", pool(2, &rerolling(&d(6), |face| face <= 2), sum)),
        ("d20ro1", rerolling(&d(20), |face| face == 1)),
        ("d6ro>4", rerolling(&d(6), |face| face > 4)),
        ("2d6rr1", pool(2, &among(&[2, 3, 4, 5, 6]), sum)),
        ("d6rr=3", among(&[1, 2, 4, 5, 6])),
        ("2d6!", pool(2, &exploding(&d(6), 6), sum)),
        ("d4!", exploding(&d(4), 4)),
        ("d1!", sure(101)),
        ("8d10cs>=7", pool(8, &[(1, 0.6), (7, 0.4)].into(), |dice| from(7, dice))),
        ("3d6cs6", pool(3, &d(6), |dice| from(6, dice))),
        ("3d6cs<3", pool(3, &d(6), |dice| 3 - from(3, dice))),
        ("4dF", pool(4, &fudge, sum)),
        ("dF", fudge.clone()),
        ("3dFrr=-1", pool(3, &among(&[0, 1]), sum)),
        ("3dFkh2cs>=0", pool(3, &fudge, |dice| from(0, &dice[1..]))),
        ("d%", d(100)),
        ("(level // 2)d6", pool(2, &d(6), sum)),
        ("(d2)d(level)", then(&d(2), |count| pool(count as usize, &d(5), sum))),
        ("(level - 5)d6kh", sure(0)),
        ("(level - 3)d6kh3", pool(2, &d(6), sum)),
        ("4d6ro1kh3", pool(4, &rerolling(&d(6), |face| face == 1), |dice| sum(&dice[1..]))),
        ("4d6kh3ro1", pool(4, &rerolling(&d(6), |face| face == 1), |dice| sum(&dice[1..]))),
        ("2d3ro1!kl", pool(2, &exploding(&rerolling(&d(3), |face| face == 1), 3), |dice| dice[0])),
        ("3d2!dlcs>=5", pool(3, &exploding(&d(2), 2), |dice| from(5, &dice[1..]))),
        (
            "(level - 2)d6rr<(level - 2)k(2)cs>=(level)",
            pool(3, &among(&[3, 4, 5, 6]), |dice| from(5, &dice[1..])),
        ),
        ("2d6!>4", pool(2, &exploding_at(&d(6), |face| face > 4), sum)),
        ("d6!>=(level)", exploding_at(&d(6), |face| face >= 5)),
        ("2d4!<2kh", pool(2, &exploding_at(&d(4), |face| face < 2), |dice| dice[1])),
        ("d4!2", exploding_at(&d(4), |face| face == 2)),
        ("d4!-1", then(&exploding(&d(4), 4), |value| sure(value - 1))),
        ("if(d4! > 4, 1, 0)", [(0, 0.75), (1, 0.25)].into()),
        ("2d6min3", pool(2, &at_least(3, &d(6)), sum)),
        ("d6mi3-1", then(&at_least(3, &d(6)), |value| sure(value - 1))),
        ("3d6dl1MIN(level - 1)", pool(3, &at_least(4, &d(6)), |dice| sum(&dice[1..]))),
        ("d4min6!", at_least(6, &exploding(&d(4), 4))),
        ("2d6ro1min2", pool(2, &at_least(2, &rerolling(&d(6), |face| face == 1)), sum)),
        ("2dFmin0", pool(2, &among(&[0, 0, 1]), sum)),
        ("d{1,1,2,5}", among(&[1, 1, 2, 5])),
        ("3d{ 40, -3, 0 }", pool(3, &among(&[40, -3, 0]), sum)),
        ("(level - 2)d{0,1,1,3}kh2", pool(3, &among(&[0, 1, 1, 3]), |dice| sum(&dice[1..]))),
        ("2d{0,0,2,4}rr0", pool(2, &among(&[2, 4]), sum)),
        (
            "3d{0,2,2,4}ro<2cs>=2",
            pool(3, &rerolling(&among(&[0, 2, 2, 4]), |face| face < 2), |dice| from(2, dice)),
        ),
        ("d{3,0,1,1,0,3}!", exploding_at(&among(&[0, 1, 3]), |face| face == 3)),
        ("1d6!=3", [(0, 1.0 / 6.0), (1, 5.0 / 6.0)].into()),
        ("d6!=3", [(0, 1.0 / 6.0), (1, 5.0 / 6.0)].into()),
        ("if(2d6>=7, 1, 0)", pool(2, &d(6), |dice| (sum(dice) >= 7).into())),
        ("2d6%2", among(&[0, 1])),
    ]
}

/// A, of level 5, rolls once. Each likely value has a metric, which is whether it came up.
fn rolling(notation: &str, odds: &Odds) -> (String, Vec<(String, f64)>) {
    let likely = || odds.iter().filter(|(_, chance)| **chance > 1e-7);
    let metrics: String = likely().map(|(value, _)| format!(r#""{value}": "A.score == {value}","#)).collect();
    let text = format!(
        r#"(rules: (stats: {{"max_health": 1}}, pools: {{"score": (min: -9, max: 300, start: 0)}}, classes: {{"C": ()}}),
        characters: [(name: "A", class: "C", level: 5)],
        actions: [Do(who: "A", effects: [
            Let(name: "x", value: "{notation}"),
            Restore(pool: "score", amount: "max(x, 0)", to: Owner), Spend(pool: "score", amount: "max(-x, 0)", to: Owner),
        ])],
        metrics: {{{metrics}}})"#
    );
    (text, likely().map(|(value, chance)| (format!("/metrics/{value}/mean"), *chance)).collect())
}

#[test]
fn odds_give_each_notation_its_exact_distribution() {
    for (notation, odds) in cases() {
        let (scenario, chances) = rolling(notation, &odds);
        let report = on(&scenario, "odds --format json").json();
        for (pointer, chance) in chances {
            assert!(
                (number(&report, &pointer) - chance).abs() < 1e-12,
                "{notation}: {pointer} is not {chance}"
            );
        }
    }
}

#[test]
fn thrown_dice_follow_it() {
    for (notation, odds) in cases() {
        let (scenario, chances) = rolling(notation, &odds);
        let report = on(&scenario, "sim -n 2000 --format json").json();
        for (pointer, chance) in chances {
            let slack = 4.5 * (chance * (1.0 - chance) / 2000.0).sqrt() + 0.001;
            assert!(
                (number(&report, &pointer) - chance).abs() < slack,
                "{notation}: {pointer} is not {chance}"
            );
        }
    }
}

#[test]
fn a_total_that_cannot_come_up_raises_no_error() {
    for divisor in ["d6! - 6", "d6rr3 - 3"] {
        let rules = format!(r#"attack: [Damage(amount: "abs(1 / ({divisor})) > 2")]"#);
        on(&scenario(&rules, PAIR, r#"Attack(who: "A", target: "B")"#), "odds").ok();
    }
}

#[test]
fn a_rulesets_own_names_hide_dice() {
    let rules = r#"stats: {"d": 7, "dF": 2, "d6ro": 3}, constants: {"d8cs": 9}"#;
    let says = "{d%2} {d % 4} {d%-2} {owner.d%5} {dF} {d6ro<=2} {d8cs>=7}";
    let actions = format!(r#"Do(who: "A", effects: [Say(text: "{says}")]), Expect(that: "d6.d%2 == 1")"#);
    assert_eq!(play(rules, &["A", "d6"], &actions).said(), "1 3 -1 2 2 0 1");
}

#[test]
fn an_explanation_has_each_formula_in_a_roll_and_its_total() {
    let rules = r#"attack: [Damage(amount: "(level + 2)d1cs>=(level) + 4d1dl1 + d1!")]"#;
    let log = on(&scenario(rules, PAIR, r#"Attack(who: "A", target: "B")"#), "run --explain").ok();
    assert!(log.contains("damage = (level[1] + 2)d1cs>=(level[1])[3] + 4d1dl1[3] + d1![101] = 107"), "{log}");
}

#[test]
fn a_roll_without_an_answer_is_an_error_at_load_or_else_in_the_battle() {
    for (formula, cause) in [
        ("2d6rr<=(N + 5)", "matches every face"),
        ("2d6!>=(N)", "explode for ever"),
        ("2d6cs>(N / 2)", "compared with 0.5"),
        ("2d6cs>(N * 2e9)", "limit of ±1e9"),
        ("2d6kh(-N)", "keep or drop -1 dice"),
        ("(N / 2)d6!", "0.5 dice"),
        ("(N + 10000)d6!", "limit of 10,000"),
    ] {
        let rules = |number| format!(r#"attack: [Damage(amount: "{}")]"#, formula.replace('N', number));
        assert_refused(&rules("1"), cause);
        on(&scenario(&rules("level"), PAIR, "Fight()"), "run").refused(&[cause, "battle 0"]);
    }
}

#[test]
fn dice_that_are_miswritten_are_refused() {
    for (formula, cause) in [
        ("3d6!>10", "no face of `3d6!>10` explodes"),
        ("3d6!> 4", "lacks a threshold"),
        ("3d6!>=level", "put a space after the `!`"),
        ("2d6min", "neither a number nor dice"),
        ("2d6min2mi3", "two minimums"),
        ("d{}", "list of faces"),
        ("d{1,2.5}", "list of faces"),
        ("d{1,2", "list of faces"),
        (&format!("d{{{}1}}", "1,".repeat(1_000)), "limit is 1,000 faces"),
    ] {
        assert_refused(&format!(r#"attack: [Damage(amount: "{formula}")]"#), cause);
    }
}

fn amount(formula: &str) -> String {
    format!(r#"Damage(amount: "{formula}")"#)
}

fn condition(formula: &str) -> String {
    format!(r#"If(when: "{formula}", then: [Damage(amount: 1)])"#)
}

fn named(formula: &str, then: String) -> String {
    format!(r#"Let(name: "x", value: "{formula}"), {then}"#)
}

#[test]
fn a_test_of_a_total_is_no_amount_and_exploding_dice_are_no_test() {
    let (no_amount, no_test) = (["only 1 or 0", "`8d10cs>=7`"], ["no test", "`d8! >= 4`"]);
    for (effects, parts) in [
        (amount("6d6>=5"), no_amount),
        (amount("2d6>=7"), no_amount),
        (amount("level + 6d6>=5"), no_amount),
        (amount("3 + 2 * (5d10 >= 8)"), no_amount),
        (amount("(level + 4)d10>=8"), no_amount),
        (amount("if(8d10>=7, 5d10>=8, 0)"), no_amount),
        (amount("sum(enemies, 6d6>=5)"), no_amount),
        (named("5d10>=8", amount("x")), no_amount),
        (named("if(level > 1, 5d10>=8, 0)", amount("x")), no_amount),
        (named("2 * (5d10>=8)", amount("x")), no_amount),
        (r#"Repeat(times: "4d6>4", effects: [Damage(amount: 1)])"#.into(), no_amount),
        (condition("d8!>=4"), no_test),
        (condition("level > 0 and 1 + d8!>=(level + 3)"), no_test),
        (amount("if(d8!>=4, 5, 0)"), no_test),
        (amount("count(enemies, d8!>=4)"), no_test),
        (named("d8!>=4", condition("x")), no_test),
    ] {
        for command in ["run", "run --explain"] {
            on(&scenario(&format!("attack: [{effects}]"), PAIR, "Fight()"), command).refused(&parts);
        }
    }
}

#[test]
fn a_test_of_a_total_is_doubted_if_it_can_go_only_one_way() {
    for (effects, doubt) in [
        (condition("8d10>=7"), "always holds"),
        (condition("level > 0 and 1 == 4d6"), "never holds"),
        (named("1 + (5d10>=8)", condition("x > 1")), "only 1 or 0"),
        (condition("2d6min4>=8"), "always holds"),
        (named("5d10>=8", condition("x")), ""),
        (
            format!(
                r#"Repeat(times: 1, effects: [{}]), Let(name: "y", value: "d6"), {}"#,
                named("5d10>=8", condition("x")),
                amount("y")
            ),
            "",
        ),
        (condition("2d6>=7"), ""),
        (condition("2d6 == 7"), ""),
        (condition("d8! >= 4 and 2d6!<2 > 7"), ""),
        (named("3d6!>4", amount("x")), ""),
        (amount("if(2d6 >= 7, 5, 0)"), ""),
        (amount("5 * (d20 >= 11) + 5 * (2d20kh >= 11)"), ""),
        (amount("8d10cs>=7 >= 3"), ""),
    ] {
        let text = scenario(&format!("attack: [{effects}]"), PAIR, "Fight()");
        let warnings = Engine::new().parse(&text).unwrap().warnings();
        assert_eq!(warnings.len(), usize::from(!doubt.is_empty()), "{effects}: {warnings:?}");
        let suggests =
            |it: &skirmish::Diagnostic| it.message.contains(doubt) && it.help.contains("`8d10cs>=7`");
        assert!(warnings.iter().all(suggests), "{effects}: {warnings:?}");
    }
}

#[test]
fn only_a_comma_that_could_be_a_decimal_point_is_doubted() {
    for (formula, is_doubted) in [
        ("max(level * 0,5, 1)", true),
        ("min(3, abs(level) * 1,5)", true),
        ("if(health>1,d4,0)+max(1, 2)", false),
        ("if(health > 1, 2,0)", false),
        ("max(1,2) + min(1, 2)", false),
        ("max(d4,1, 2)", false),
        ("max(0.5,1, 2)", false),
        ("max(1,2d6, 2)", false),
        ("max(d{1,2}, 1, 2)", false),
        ("max(1,2,3)", false),
    ] {
        let text = scenario(&format!("attack: [{}]", amount(formula)), PAIR, "Fight()");
        assert_eq!(
            Engine::new().parse(&text).unwrap().warnings().len(),
            usize::from(is_doubted),
            "{formula}"
        );
    }
}
