//! `party.ron`, and games built on `standard`.

use super::{battle, each, number, of_kind, rolled, text};
use crate::support::{Folder, events, lines};

/// The attack power, intelligence and defense of each character in `party.ron`: class, levels and gear.
fn sheet(name: &str) -> [f64; 3] {
    match name {
        "Brenna" => [13 + 4, 5, 5 + 3],
        "Isolde" | "Morwen" => [23 / 2, 19 + 4, 1],
        "Tam" | "Skarn" => [(15 + 17) / 2 + 4, 10, 2 + 1],
        "Osric" => [12 + 2, 14 + 2 * 2, 4 + 3],
        "Grusk" => [13 + 7, 5, 5 - 1],
        "Vex" => [(10 + 20 + 3) / 2 + 2, 10, 3 + 1],
        _ => panic!("{name} is not in the party fight"),
    }
    .map(f64::from)
}

#[test]
fn a_hit_in_the_party_fight_is_its_formula_less_defense() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..5 {
        let events = battle("party", seed, &[]);
        let round = each(&events, "round").next().unwrap();
        // A blessing changes the sheets.
        for hit in round.iter().take_while(|event| event["status"] != "Blessed") {
            if hit["event"] != "damage" {
                continue;
            }
            let ([power, intelligence, _], [.., defense]) =
                (sheet(text(hit, "source")), sheet(text(hit, "who")));
            let dice = |dice| rolled([hit], dice).unwrap();
            let expected = match text(hit, "using") {
                "Shield Bash" | "Volley" => (power * 6.0 / 10.0).floor() + dice("1d6") - defense,
                "Fireball" => intelligence + dice("4d6") - defense,
                "Venom Blade" => power + dice("1d6") - defense,
                "Backstab" => power + dice("5d6") - defense,
                "Burning" => 5.0,
                "Poisoned" => 4.0,
                other => panic!("{other} is nobody's opening move"),
            };
            assert_eq!(number(hit, "amount"), expected, "{hit}");
            seen.insert(text(hit, "using").to_owned());
        }
        assert_eq!(of_kind(round, "turn").count(), 8);
    }
    assert!(seen.len() >= 6, "{seen:?}");
}

#[test]
fn a_troll_regenerates_unless_it_burns() {
    let log = events(
        r#"(characters: [(name: "Troll", class: "Troll"), (name: "Post", class: "Goblin",
                stats: {"max_health": 1000}, statuses: ["Stunned"])],
            actions: [
                Damage(who: "Troll", amount: 104),
                Do(who: "Troll", effects: [Apply(status: "Burning", turns: 1)]),
                Fight(max_rounds: 2),
            ])"#,
    );
    let changes: Vec<_> = lines(&log).into_iter().filter(|line| line.ends_with("/260)")).collect();
    assert_eq!(
        changes,
        [
            "  Troll takes 100 damage (HP 160/260)",
            "Troll burns for 5 (HP 155/260)",
            "Troll regenerates 12 (HP 167/260)"
        ]
    );
}

#[test]
fn a_ruleset_that_extends_standard_replaces_its_attack_mitigation_gear_and_messages() {
    let rules = r#"Ruleset(
        version: 1,
        extends: "standard",
        constants: {"soak": 0.25},
        stats: {"max_mana": 40, "attack_power": "strength"},
        growth: {"max_health": 8},
        experience: (needed: 60, carry_over: false, reward: "30 * level"),
        attack: [Damage(amount: "attack_power")],
        mitigation: "max(amount - defense * soak, 1)",
        turn_order: Initiative(by: "1d10 + agility"),
        triggers: [(on: LevelUp, effects: [Heal(amount: "max_health", to: Owner)])],
        classes: {
            "Warrior": (stats: {"strength": 10, "attack_power": "strength * 1.5"}, growth: {"strength": 4}),
            "Rogue": (stats: {"defense": 2}),
            "Mage": (
                stats: {"max_mana": 50, "intelligence": 12},
                abilities: ["Fireball"],
                triggers: [(on: AfterAttack, effects: [Restore(pool: "mana", amount: 3, to: Owner)])],
                tactics: [(use: "Fireball", target: Lowest(by: "target.health"))],
            ),
        },
        abilities: {"Fireball": (cost: {"mana": 25}, cooldown: 1, targets: Enemy, effects: [
            Damage(amount: "10 + intelligence * 0.5", kind: "fire"),
            If(when: "chance(0.2)", then: [Apply(status: "Burning", turns: 3)]),
        ])},
        statuses: {
            "Burning": (triggers: [(on: TurnStart, effects: [Damage(amount: 2, to: Owner, mitigated: false)])]),
            "Stunned": (skips_turn: true),
            "Blessed": (max_stacks: 2, modifiers: [(stat: "strength", add: 1)]),
        },
        items: {
            "Iron Sword": (value: 90, slot: "weapon", modifiers: [(stat: "attack_power", add: 20)]),
            "Health Elixir": (value: 40, targets: Ally, effects: [Heal(amount: 30)]),
        },
        messages: {"damage": "{name} loses {amount:.1}"},
    )"#;
    let scenario = r#"Scenario(
        version: 1,
        rules: "game.ron",
        seed: 3,
        characters: [
            (name: "Ulla", class: "Warrior", team: "guard", level: 2, items: ["Iron Sword"]),
            (name: "Sabe", class: "Mage", team: "guard"),
            (name: "Thug", class: "Rogue", team: "gang", count: 2, stats: {"max_health": 70}),
        ],
        actions: [
            Attack(who: "Ulla", target: "Thug 1"),
            Equip(who: "Ulla", item: "Iron Sword"),
            Attack(who: "Ulla", target: "Thug 1"),
            Cast(who: "Sabe", ability: "Fireball", target: "Thug 2"),
            Attack(who: "Sabe", target: "Thug 2"),
            Expect(that: "'Thug 1'.health == 70 - 20.5 - 40.5 and Sabe.mana == 50 - 25 + 3"),
            Fight(max_rounds: 40),
            Show(who: "Ulla"),
        ],
        expect: [WinRate(team: "guard", min: 0.5)],
    )"#;
    let log = Folder::new()
        .write("game.ron", rules)
        .write("fight.ron", scenario)
        .skirmish(&["run", "fight.ron"])
        .ok();
    // (10 + 4) * 1.5, then with the sword's 20, then 10 + 12 / 2; each less 2 * 0.25.
    let hits: Vec<_> = log.lines().filter(|line| line.contains(" loses ")).take(3).collect();
    assert_eq!(hits, ["Thug 1 loses 20.5", "Thug 1 loses 40.5", "Thug 2 loses 15.5"]);
    assert!(!log.contains("FAILED") && log.contains("Ulla the Warrior"), "{log}");
}
