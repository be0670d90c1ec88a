//! Each method of the context does what its effect does in RON.

use serde::Deserialize;
use skirmish::{CharacterId, Context, EventKind, Pile};

use super::*;

/// The index of a case.
#[derive(Deserialize)]
struct Case {
    index: usize,
}

type Call = fn(&mut Context<'_>, CharacterId);

const CASES: &[(&str, Call)] = &[
    (r#"Summon(class: "Unit", level: 3)"#, |battle, _| _ = battle.summon("Unit", 3)),
    ("GainXp(amount: 12)", |battle, target| battle.gain_xp(target, 12.0)),
    (r#"Give(item: "Rope", count: 2)"#, |battle, target| battle.give(target, "Rope", 2)),
    (r#"Apply(status: "Hot", stacks: 3, turns: 2), Remove(status: "Hot", stacks: 1)"#, |battle, target| {
        battle.apply_stacks(target, "Hot", Some(2), 3);
        battle.remove_stacks(target, "Hot", 1);
    }),
    (r#"Recharge(ability: "Jab", to: Owner)"#, |battle, _| battle.recharge(battle.me(), Some("Jab"), None)),
    (r#"Signal(name: "boo", amount: 4)"#, |battle, target| battle.signal(target, "boo", 4.0)),
    ("Switch(to: Select(side: Allies, state: Reserve, pick: First))", |battle, _| {
        battle.switch(battle.reserve_allies()[0])
    }),
    ("Shift(by: 1)", |battle, target| battle.shift(target, 1)),
    ("Walk(toward: Target, steps: 2)", |battle, target| battle.walk_toward(target, 1, Some(2))),
    ("Walk(away: Target, steps: 1)", |battle, target| battle.walk_away(target, 1)),
    ("Push(steps: 2)", |battle, target| battle.push(target, 2)),
    ("Draw(count: 2), Discard(count: 1)", |battle, _| {
        battle.draw(battle.me(), 2);
        battle.discard(battle.me(), None, Some(1), Pile::Hand, Pile::Discard);
    }),
    (r#"AddCard(card: "Card", pile: Hand, count: 2)"#, |battle, _| {
        battle.add_card(battle.me(), "Card", Pile::Hand, 2)
    }),
];

fn call(mut effects: CustomEffects<Case>) {
    effects.each(|case, target, battle| CASES[case.index].1(battle, target));
}

fn events(effects: &str) -> Vec<EventKind> {
    let text = format!(
        r#"(
        rules: (
            stats: {{"max_health": 9}}, experience: (needed: 10), items: {{"Rope": ()}}, statuses: {{"Hot": (max_stacks: 5)}},
            abilities: {{"Jab": (uses: 1, effects: [Say(text: "jab")]), "Card": (effects: [Signal(name: "boo")])}},
            triggers: [(on: Signal, when: "signal('boo')", effects: [SetAmount(value: "amount + 2"), Say(text: "boo"), GainXp(amount: "amount", to: Owner)])],
            attack: [{effects}], classes: {{"Unit": (abilities: ["Jab"], deck: {{"Card": 3}})}},
        ),
        map: (size: (12, 1)),
        characters: [
            (name: "A", class: "Unit", at: (1, 0)), (name: "R", class: "Unit", team: "A", reserve: true),
            (name: "B", class: "Unit", at: (6, 0)), (name: "C", class: "Unit", team: "B", at: (11, 0)),
        ],
        actions: [Cast(who: "A", ability: "Jab"), Attack(who: "A", target: "B")],
    )"#
    );
    let engine = Engine::new().effect::<Case>("Case").system(Phase::Resolve, call);
    let mut battle = engine.start(BattleSetup::new(&engine.parse(&text).unwrap())).unwrap();
    battle.run().unwrap();
    battle.take_events().into_iter().map(|event| event.kind).collect()
}

#[test]
fn each_method_gives_the_events_of_its_effect() {
    let nothing = events("Repeat(times: 0, effects: [EndTurn()])");
    for (index, (effects, _)) in CASES.iter().enumerate() {
        let expected = events(effects);
        assert_ne!(expected, nothing, "{effects}");
        assert_eq!(
            events(&format!(r#"Custom(name: "Case", with: (index: {index}))"#)),
            expected,
            "{effects}"
        );
    }
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Master {
    pet: CharacterId,
}

#[test]
fn the_fallen_are_listed_and_an_id_of_nobody_reads_as_nothing() {
    fn look(mut defeats: Defeats<Master>) {
        defeats.each(|&mut Master { pet }, _, _, battle| {
            battle.damage(pet, 1.0, None);
            let fallen = Vec::from_iter(battle.defeated().into_iter().map(|who| battle.name(who)));
            let seen =
                (battle.is_alive(pet), battle.is_ally(pet), battle.stat(pet, "luck"), battle.name(pet));
            battle.say(format_args!("{fallen:?} {seen:?}"));
        });
    }
    let engine = bare().component::<Master>("Master").system(Phase::React, look);
    let text = scenario(r#"Damage(who: "C", amount: 99)"#)
        .replace(r#""Grudge": (gain: 1.5)"#, r#""Master": (pet: (77))"#);
    let mut battle = engine.start(BattleSetup::new(&engine.parse(&text).unwrap())).unwrap();
    battle.run().unwrap();
    assert!(lines(&battle.take_events()).contains(&r#"["C"] (false, false, 0.0, "")"#));
}

#[test]
fn a_system_sees_what_a_hit_comes_from_and_the_terrain() {
    #[derive(skirmish::bevy_ecs::component::Component, Clone, PartialEq, serde::Serialize, Deserialize)]
    struct Stormcaller {}

    fn conduct(mut hits: skirmish::Hits<Stormcaller>) {
        hits.dealt(|_, hit, battle| {
            if battle.using("shock") && battle.standing_on(hit.victim, "water") {
                hit.amount *= 10.0;
            }
        });
    }

    let engine = Engine::new().component::<Stormcaller>("Stormcaller").system(Phase::Outgoing, conduct);
    let text = r#"(
        rules: (
            stats: {"max_health": 50}, attack: [Damage(amount: 1)], terrain: {"~": (tags: ["water"])},
            abilities: {"Zap": (tags: ["shock"], effects: [Damage(amount: 2)])}, classes: {"Unit": (abilities: ["Zap"])},
        ),
        map: (rows: [".~."]),
        characters: [
            (name: "A", class: "Unit", at: (0, 0), components: {"Stormcaller": ()}),
            (name: "Wet", class: "Unit", at: (1, 0)), (name: "Dry", class: "Unit", at: (2, 0)),
        ],
        actions: [Attack(who: "A", target: "Wet"), Cast(who: "A", ability: "Zap", target: "Wet"), Cast(who: "A", ability: "Zap", target: "Dry")],
    )"#;
    let mut battle = engine.start(BattleSetup::new(&engine.parse(text).unwrap())).unwrap();
    battle.run().unwrap();
    let health = |name| battle.get::<skirmish::Health>(name).unwrap().current();
    assert_eq!((health("Wet"), health("Dry")), (50.0 - 1.0 - 20.0, 50.0 - 2.0));
}
