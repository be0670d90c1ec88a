//! Generated formulas give what plain integer arithmetic gives, whichever instructions they compile to.

use proptest::prelude::*;
use skirmish::{BattleSetup, Engine};

use super::generate::runner;

/// A formula's text and its value.
type Case = (String, i64);

/// A constant, a `Let` name, a stat of either party, a pool, and something that only a battle can read.
const LEAVES: [(&str, i64); 11] = [
    ("0", 0),
    ("1", 1),
    ("3", 3),
    ("zero", 0),
    ("three", 3),
    ("might", 3),
    ("target.might", -2),
    ("source.might", 3),
    ("mana", 1),
    ("level", 1),
    ("3d1", 3),
];

fn binary((how, (a, x), (b, y)): (usize, Case, Case)) -> Case {
    let infix = |operator: &str, value: i64| (format!("({a} {operator} {b})"), value);
    match how {
        0 => infix("+", x + y),
        1 => infix("-", x - y),
        2 if (x * y).abs() < 1_000 => infix("*", x * y),
        3 if y > 0 => infix("//", x.div_euclid(y)),
        4 => infix("<", (x < y).into()),
        5 => infix("<=", (x <= y).into()),
        6 => infix(">", (x > y).into()),
        7 => infix(">=", (x >= y).into()),
        8 => infix("==", (x == y).into()),
        9 => infix("!=", (x != y).into()),
        10 | 11 => infix("and", (x != 0 && y != 0).into()),
        12 | 13 => infix("or", (x != 0 || y != 0).into()),
        14 if x >= 0 && y == 1 => (format!("roll({a}, {b})"), x),
        14 | 15 => (format!("min({a}, {b})"), x.min(y)),
        _ => (format!("max({a}, {b})"), x.max(y)),
    }
}

fn ternary(((a, x), (b, y), (c, z)): (Case, Case, Case)) -> Case {
    if y < z && x % 2 != 0 {
        (format!("clamp({a}, {b}, {c})"), x.clamp(y, z))
    } else {
        (format!("if({a}, {b}, {c})"), if x != 0 { y } else { z })
    }
}

fn formula() -> impl Strategy<Value = Case> {
    let leaf = prop::sample::select(&LEAVES[..]).prop_map(|(text, value)| (text.to_owned(), value));
    leaf.prop_recursive(7, 200, 2, |part| {
        prop_oneof![
            6 => (0..17_usize, part.clone(), part.clone()).prop_map(binary),
            2 => (part.clone(), part.clone(), part.clone()).prop_map(ternary),
            1 => part.clone().prop_map(|(text, value)| (format!("(not {text})"), (value == 0).into())),
            1 => part.prop_map(|(text, value)| (format!("floor({text} / 2)"), value.div_euclid(2))),
        ]
    })
}

#[test]
fn a_formula_has_the_value_of_its_arithmetic_and_holds_unless_that_is_0() {
    let outcome = runner(40).run(&prop::collection::vec(formula(), 1..60), |cases| {
        let effects: String = cases
            .iter()
            .map(|(text, _)| {
                format!(
                    r#"Let(name: "it", value: "{text}"),
                    If(when: "{text}", then: [Say(text: "{{it}} holds")], otherwise: [Say(text: "{{it}} fails")]),"#
                )
            })
            .map(|effects| format!("Repeat(times: 1, effects: [{effects}]),"))
            .collect();
        let engine = Engine::new();
        let scenario = super::load(
            &engine,
            &format!(
                r#"(rules: (
                    stats: {{"max_health": 9, "max_mana": 1, "might": 3}}, classes: {{"Unit": ()}}, messages: {{"attack": ""}},
                    attack: [Let(name: "zero", value: "level - 1"), Let(name: "three", value: "level * 3"), {effects}],
                ),
                characters: [(name: "A", class: "Unit"), (name: "B", class: "Unit", stats: {{"might": -2}})],
                actions: [Attack(who: "A", target: "B")])"#
            ),
        );
        let mut battle = engine.start(BattleSetup::new(&scenario)).unwrap();
        battle.run().unwrap();
        let said: Vec<_> = battle.take_events().into_iter().filter(|event| !event.text.is_empty()).collect();
        prop_assert_eq!(said.len(), cases.len());
        for (event, (text, value)) in said.iter().zip(&cases) {
            prop_assert_eq!(&event.text, &format!("{value} {}", if *value == 0 { "fails" } else { "holds" }), "{}", text);
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
