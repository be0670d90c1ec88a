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
    faces.iter().map(|face| (*face, 1.0 / faces.len() as f64)).collect()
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
        ("1d6!=3", [(0, 1.0 / 6.0), (1, 5.0 / 6.0)].into()),
        ("d6!=3", [(0, 1.0 / 6.0), (1, 5.0 / 6.0)].into()),
        ("2d6>=7", pool(2, &d(6), |dice| (sum(dice) >= 7).into())),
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
fn a_comparison_with_a_total_is_doubted_as_an_amount_or_if_it_can_go_only_one_way() {
    let amount = |formula: &str| format!(r#"Damage(amount: "{formula}")"#);
    let condition = |formula: &str| format!(r#"If(when: "{formula}", then: [Damage(amount: 1)])"#);
    let named = |then: String| format!(r#"Let(name: "x", value: "5d10>=8"), {then}"#);
    for (effects, doubt) in [
        (amount("8d10>=7"), "always holds"),
        (condition("8d10>=7"), "always holds"),
        (condition("level > 0 and 1 == 4d6"), "never holds"),
        (amount("2d6>=7"), "only 1 or 0"),
        (amount("3 + 2 * (5d10 >= 8)"), "only 1 or 0"),
        (amount("(level + 4)d10>=8"), "only 1 or 0"),
        (amount("d6!>5"), "only 1 or 0"),
        (named(amount("x")), "only 1 or 0"),
        (named(condition("x")), ""),
        (
            format!(
                r#"Repeat(times: 1, effects: [{}]), Let(name: "y", value: "d6"), {}"#,
                named(condition("x")),
                amount("y")
            ),
            "",
        ),
        (condition("2d6>=7"), ""),
        (condition("2d6 == 7"), ""),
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
