//! Areas that are aimed at a square.

use skirmish::{BattleSetup, Choice, ChoiceError, Engine, Move};

use super::{play, scenario};
use crate::combat::harness::Played;
use crate::play::choices::assert_odds;

/// A mage at one end of a corridor, two enemies with a gap between them, and a boss beyond them.
const CAST: &[&str] = &[
    r#"A, class: "Mage", team: "us", at: (0, 0)"#,
    r#"X, team: "them", at: (2, 0)"#,
    r#"Y, team: "them", at: (4, 0)"#,
    r#"Boss, team: "them", at: (7, 0)"#,
];
const CORRIDOR: &str = "size: (9, 1)";
const ROUND: &str = "Fight(max_rounds: 1)";

fn rules(range: u32, tactic: &str) -> String {
    format!(
        r#"stats: {{"max_health": 2}}, attack: [], abilities: {{
            "Blast": (range: {range}, area: Burst(radius: 1, side: Everyone, aim: Square), effects: [Damage(amount: "d2")]),
        }}, classes: {{"Mage": (abilities: ["Blast"], tactics: [(use: "Blast", {tactic})])}}"#
    )
}

#[test]
fn tactics_aim_where_the_most_enemies_are_caught_unless_they_say_otherwise() {
    let victims = |range, tactic| play(CORRIDOR, &rules(range, tactic), CAST, ROUND).fields("damage", "who");
    assert_eq!(victims(7, ""), "X, Y");
    assert_eq!(victims(7, r#"when: "target.x > 5""#), "Boss");
    assert_eq!(victims(7, r#"target: Highest(by: "target.x")"#), "Boss");
    assert_eq!(victims(7, r#"when: "caught(enemies) > 2""#), "");
    // The only square in range that reaches an enemy also catches the mage, who comes last.
    assert_eq!(victims(1, ""), "X, A");
    assert_eq!(victims(1, r#"when: "caught(allies) == 0""#), "");
}

#[test]
fn a_tactic_walks_to_where_it_catches_more() {
    let played = play(
        "size: (9, 2)",
        &format!("movement: 6, {}", rules(2, "").replace("Everyone", "Enemies")),
        CAST,
        ROUND,
    );
    assert_eq!((played.steps("A").is_empty(), &*played.fields("damage", "who")), (false, "X, Y"));
}

#[test]
fn best_play_aims_at_the_square_that_wins() {
    let fight = |win: &str| {
        scenario(CORRIDOR, &rules(7, ""), CAST, &format!(r#"Fight(max_rounds: 1, win: {{"us": "{win}"}})"#))
    };
    // Each who is caught falls half of the time. Only the empty square between X and Y catches two.
    assert_odds(&fight("count('them') == 1"), "us", &[("tactics", 0.25), ("best", 0.25)]);
    assert_odds(&fight("not Boss.alive"), "us", &[("tactics", 0.0), ("best", 0.5), ("trained:4000", 0.5)]);
}

#[test]
fn a_prompt_lists_each_set_of_victims_once_and_accepts_any_square_in_range() {
    let engine = Engine::new();
    let scenario = engine.parse(&scenario(CORRIDOR, &rules(5, ""), CAST, ROUND)).unwrap();
    let mut battle = engine.start(BattleSetup::new(&scenario).player("A")).unwrap();
    battle.run().unwrap();
    let blast = |x| Choice::cast("Blast", None).aimed_at(x, 0);
    let listed = battle.prompt().choices().iter().filter_map(|choice| choice.aim);
    assert_eq!(Vec::from_iter(listed.map(|[x, _]| x)), [3, 2, 4, 1, 0]);
    assert_eq!(battle.prompt().aims(&Move::Cast("Blast".into())).count(), 6);
    assert_eq!(blast(3).to_string(), "Blast at (3, 0)");
    assert_eq!(battle.submit(&blast(6)), Err(ChoiceError::IllegalTarget));

    battle.submit(&blast(5)).unwrap();
    let mut battle = engine
        .start(BattleSetup::restore(&scenario, battle.save().unwrap().to_string().parse().unwrap()))
        .unwrap();
    battle.run().unwrap();
    let played = Played(battle.take_events());
    assert_eq!(played.fields("damage", "who"), "Y");
    assert_eq!(played.of("reach")[0]["area"].to_string(), "[[4,0],[5,0],[6,0]]");
}

#[test]
fn an_aim_that_can_catch_nobody_is_refused_at_load() {
    for (ability, cause) in [
        ("area: Burst(radius: 1, around: Owner, aim: Square)", "around its owner cannot be aimed"),
        ("area: Burst(radius: 1, side: Allies, aim: Square)", "write `targets: Ally`"),
        ("targets: Random, area: Line(length: 3, aim: Square)", "at random"),
    ] {
        let text = scenario(CORRIDOR, &format!(r#"abilities: {{"Blast": ({ability})}}"#), &["A", "B"], ROUND);
        let error = Engine::new().parse(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
