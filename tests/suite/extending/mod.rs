//! Classes and effects in Rust.

mod arranging;
mod classes;
mod effects;
mod lab;
mod mistakes;
mod moments;
mod values;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use skirmish::{
    Battle, BattleSetup, Class, CustomEffects, Defeats, Engine, Health, Hits, Phase, Status, TurnEnds,
    TurnStarts,
};

use crate::support::lines;

/// Each hit that it takes adds `gain` to all of its own.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Grudge {
    gain: f64,
    #[serde(default)]
    held: u32,
}

fn hold(mut hits: Hits<Grudge>) {
    hits.taken(|grudge, _, _| grudge.held += 1);
}

fn repay(mut hits: Hits<Grudge>) {
    hits.dealt(|grudge, hit, _| hit.amount += grudge.gain * f64::from(grudge.held));
}

fn bare() -> Engine {
    Engine::new().component::<Grudge>("Grudge")
}

fn grudging() -> Engine {
    bare().system(Phase::Outgoing, repay).system(Phase::React, hold)
}

/// A has the component, and B and C are its enemies. All have 50 health, hit for 10 and stop 2 of each hit.
fn scenario(actions: &str) -> String {
    format!(
        r#"(
    rules: (
        stats: {{"max_health": 50, "max_mana": 9, "luck": 3}}, attack: [Damage(amount: 10)], mitigation: "amount - 2",
        classes: {{"Unit": (), "Own": (components: {{"Grudge": (gain: 1.5)}})}},
        abilities: {{"Zap": (effects: [Damage(amount: 5, kind: "shock")])}}, statuses: {{"Dazed": (skips_turn: true)}},
    ),
    characters: [(name: "A", class: "Own"), (name: "B", class: "Unit", team: "Foes"), (name: "C", class: "Unit", team: "Foes")],
    actions: [{actions}],
)"#
    )
}

fn start(engine: &Engine, actions: &str) -> Battle {
    engine.start(BattleSetup::new(&engine.parse(&scenario(actions)).unwrap())).unwrap()
}

fn log(engine: Engine, actions: &str) -> Vec<String> {
    let mut battle = start(&engine, actions);
    battle.run().unwrap();
    lines(&battle.take_events()).into_iter().map(Into::into).collect()
}

const A_HITS_B: &str = r#"Attack(who: "A", target: "B"),"#;
const B_HITS_A: &str = r#"Attack(who: "B", target: "A"),"#;

#[test]
fn a_component_keeps_its_state_through_a_battle_and_a_save() {
    let engine = grudging();
    let mut battle = start(&engine, &[B_HITS_A, B_HITS_A, A_HITS_B].concat());
    (0..2).for_each(|_| _ = battle.step().unwrap());
    let saved = battle.save().unwrap().to_string().parse().unwrap();
    let mut battle = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
    assert_eq!(battle.get("A"), Some(&Grudge { gain: 1.5, held: 2 }));
    battle.run().unwrap();
    assert_eq!(battle.get::<Health>("B").unwrap().current(), 50.0 - (10.0 + 2.0 * 1.5 - 2.0));
}

#[test]
fn a_character_changes_or_drops_its_classs_component_and_settings_reach_both() {
    let engine = grudging();
    let scenario = engine.parse(&scenario("")).unwrap();
    let with = |setting: &str| {
        let battle = engine.start(BattleSetup::new(&scenario.with_settings([setting]).unwrap())).unwrap();
        battle.get::<Grudge>("A").cloned()
    };
    assert_eq!(with("classes.Own.components.Grudge.gain=4"), Some(Grudge { gain: 4.0, held: 0 }));
    assert_eq!(with("characters.A.components.Grudge.held=7"), Some(Grudge { gain: 1.5, held: 7 }));
    assert_eq!(with(r#"characters.A.components={"Grudge": None}"#), None);
}

#[test]
fn systems_run_in_the_order_of_their_phases_and_then_of_their_registration() {
    let double = |mut hits: Hits<Grudge>| hits.dealt(|_, hit, _| hit.amount *= 2.0);
    let add_one = |mut hits: Hits<Grudge>| hits.dealt(|_, hit, _| hit.amount += 1.0);
    let damage =
        |first, second| log(bare().system(first, double).system(second, add_one), A_HITS_B).remove(1);
    assert_eq!(damage(Phase::Outgoing, Phase::Outgoing), "B takes 19 damage (HP 31)");
    assert_eq!(damage(Phase::Mitigate, Phase::Outgoing), "B takes 18 damage (HP 32)");
    assert_eq!(damage(Phase::Mitigate, Phase::Mitigate), "B takes 17 damage (HP 33)");
}

#[test]
fn in_every_phase_a_system_sees_each_turn_once_and_a_query_sees_its_character() {
    fn greet(mut turns: TurnStarts<Grudge>, classes: Query<&Class>) {
        turns.each(|_, battle| {
            let class = classes.get(battle.entity(battle.me())).unwrap();
            battle.say(format_args!("{} in round {}", class.name(), battle.round()));
            battle.heal(battle.me(), 1.0);
        });
    }
    for &phase in Phase::ALL {
        let log = log(bare().system(phase, greet), "Fight(max_rounds: 2)");
        let said: Vec<_> = log.iter().filter(|line| line.starts_with("Own")).collect();
        assert_eq!(said, ["Own in round 1", "Own in round 2"], "{phase:?}");
        assert!(log.contains(&"A takes 8 damage (HP 19)".into()), "{phase:?}: {log:#?}");
        assert!(log.contains(&"B takes 8 damage (HP 34)".into()), "{phase:?}: {log:#?}");
    }
}

#[test]
fn from_its_phase_on_a_system_sees_each_hit_once() {
    for &phase in Phase::ALL.iter().filter(|phase| **phase >= Phase::Resolve) {
        let mut battle = start(&bare().system(phase, hold), "Fight(max_rounds: 2)");
        battle.run().unwrap();
        assert_eq!(battle.get::<Grudge>("A").unwrap().held, 4, "{phase:?}");
    }
}

#[test]
fn queued_effects_happen_in_order_after_the_hit_in_flight() {
    fn answer(mut hits: Hits<Grudge>) {
        hits.taken(|_, hit, battle| {
            let (me, luck) = (battle.me(), battle.stat(hit.attacker, "luck"));
            battle.damage(hit.attacker, luck, Some("shock"));
            battle.heal(me, 1.0);
            battle.restore(me, "mana", -4.0);
            battle.apply(hit.attacker, "Dazed", Some(1));
            battle.remove(hit.attacker, "Dazed");
            battle.attack(battle.enemies()[1]);
            battle.perform("Zap", hit.attacker);
        });
    }
    let expected = [
        "B attacks A",
        "A takes 8 damage (HP 42)",
        "B takes 1 damage (HP 49)",
        "A heals 1 (HP 43)",
        "A loses 4 mana",
        "B is Dazed",
        "B is no longer Dazed",
        "A attacks C",
        "C takes 8 damage (HP 42)",
        "A casts Zap on B",
        "B takes 3 damage (HP 46)",
    ];
    for phase in [Phase::Resolve, Phase::Outgoing, Phase::Apply, Phase::React, Phase::EndTurn] {
        assert_eq!(log(bare().system(phase, answer), B_HITS_A), expected, "{phase:?}");
    }
}

#[test]
fn what_is_queued_at_a_turns_ends_happens_within_that_step_and_before_a_player_is_asked() {
    let open = |mut turns: TurnStarts<Grudge>| {
        turns.each(|_, battle| battle.damage(battle.enemies()[0], 99.0, None))
    };
    let close = |mut turns: TurnEnds<Grudge>| turns.each(|_, battle| battle.damage(battle.me(), 3.0, None));
    let engine = bare().system(Phase::Choose, open).system(Phase::EndTurn, close);
    let mut battle =
        engine.start(BattleSetup::new(&engine.parse(&scenario("Fight()")).unwrap()).player("A")).unwrap();
    assert_eq!(battle.run().unwrap(), Status::Waiting);
    assert_eq!(battle.prompt().choices(), [skirmish::Choice::attack("C")]);
    battle.submit(&skirmish::Choice::attack("C")).unwrap();
    battle.step().unwrap();
    assert_eq!(battle.get::<Health>("A").unwrap().current(), 49.0);
}

#[test]
fn a_defeat_is_seen_by_those_who_stand_and_by_the_one_who_fell() {
    fn witness(mut defeats: Defeats<Grudge>) {
        defeats.each(|grudge, fallen, by, battle| {
            battle.say(format_args!("{} fell to {:?}", battle.name(fallen), by.map(|by| battle.name(by))));
            if fallen == battle.me() && grudge.held == 0 {
                grudge.held = 1;
                battle.revive(fallen, 1.0);
            }
        });
    }
    let fell = |who| format!(r#"Damage(who: "{who}", amount: 99),"#);
    let log =
        log(bare().system(Phase::Defeat, witness), &[&fell("C"), &fell("A"), B_HITS_A, &fell("B")].concat());
    let said: Vec<_> = log.iter().filter(|line| line.contains("fell")).collect();
    assert_eq!(said, ["C fell to None", "A fell to None", "A fell to Some(\"B\")"]);
}

#[derive(Deserialize)]
struct Provoke {
    times: u32,
}

fn provoke(mut effects: CustomEffects<Provoke, Grudge>) {
    effects.each_with_component(|provoke, target, grudge, battle| match grudge {
        Some(grudge) => grudge.held += provoke.times,
        None => battle.say(format_args!("{} ignores {}", battle.name(target), battle.name(battle.me()))),
    });
}

#[test]
fn a_custom_effect_reaches_each_target_before_the_next_effect() {
    let engine = grudging().effect::<Provoke>("Provoke").system(Phase::Resolve, provoke);
    let effects = r#"Do(who: "A", effects: [
        Custom(name: "Provoke", with: (times: 2), to: Everyone), Damage(amount: 10, to: Enemy),
    ])"#;
    assert_eq!(log(engine, effects), ["B ignores A", "C ignores A", "B takes 11 damage (HP 39)"]);
}

#[test]
fn the_guides_first_class_is_the_example() {
    let read = |path: &str| std::fs::read_to_string(crate::support::repository(path)).unwrap();
    for (file, start) in [("berserker.rs", "use serde"), ("berserker.ron", "Scenario(")] {
        let example = read(&format!("crates/skirmish/examples/{file}"));
        assert!(read("docs/extending.md").contains(&example[example.find(start).unwrap()..]), "{file}");
    }
}

#[test]
fn what_a_system_may_use_is_not_called_unused() {
    // No rule mentions the ability `Zap`, the status `Dazed` or the stat `luck`.
    assert_eq!(bare().parse(&scenario("")).unwrap().warnings().len(), 3);
    assert_eq!(grudging().parse(&scenario("")).unwrap().warnings(), []);
}

#[test]
fn a_component_may_be_written_in_any_of_rons_forms() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        #[serde(rename = "a-b")]
        Odd,
        Wrapped(Grudge),
    }
    #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Forms {
        #[serde(rename = "1st")]
        first: u8,
        most: f32,
        span: std::ops::Range<i32>,
        shapes: Vec<Shape>,
    }
    let (header, forms) = (
        "#![enable(unwrap_variant_newtypes)]",
        "(r#1st: b'a', most: inf, span: -1..0x10i32, shapes: [r#a-b, Wrapped(gain: 2f64)])",
    );
    let engine = Engine::new().component::<Forms>("Forms");
    let text = format!(
        r#"{header} (characters: [(name: "A", class: "Mage", components: {{"Forms": {forms}}})], actions: [])"#
    );
    let printed = engine.parse(&text).unwrap().to_ron();
    let mut battle = engine.start(BattleSetup::new(&engine.parse(&printed).unwrap())).unwrap();
    battle.run().unwrap();
    assert_eq!(battle.get::<Forms>("A"), Some(&ron::from_str(&format!("{header}{forms}")).unwrap()));
}
