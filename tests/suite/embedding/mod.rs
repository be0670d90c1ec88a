//! Driving a battle from code, saving it, and running it in a Bevy `App`.

mod acting;
mod app;
mod assets;
mod habits;
mod host;
mod inspector;
mod looking_ahead;
mod observers;
mod saving;
mod screen;
mod sheets;

use skirmish::{
    Action, Battle, BattleSetup, CharacterBuilder, Choice, ChoiceError, Engine, Event, EventKind, Health,
    Outcome, Scenario, ScenarioBuilder, StartError, Status,
};

use crate::support::{lines, repository};

const TURN_ORDERS: [&str; 5] = [
    "Listed",
    r#"Initiative(by: "1d4")"#,
    r#"EachRound(by: "1d4")"#,
    r#"Declared(by: "1d4")"#,
    r#"Timeline(delay: "1d4")"#,
];

/// A short battle with every kind of state: statuses, summons, cooldowns, limits, items, levels and a spawn.
fn busy(turn_order: &str) -> Scenario {
    let text = r#"(
        rules: (
            stats: {"max_health": 14, "max_mana": 4, "power": 1},
            pools: {"rage": (max: 5, start: 0)},
            growth: {"max_health": "1d3"},
            experience: (needed: 10, reward: 10),
            turn_order: ORDER,
            defeated_can_act: true,
            attack: [Damage(amount: "1d4 + power + rage"), Restore(pool: "rage", amount: 1, to: Owner)],
            triggers: [(on: Damaged, limit: PerFight(times: 1), effects: [Damage(amount: 1)])],
            classes: {
                "Imp": (stats: {"max_health": 3}),
                "Witch": (
                    abilities: ["Call", "Hex"],
                    items: ["Tonic"],
                    tactics: [(use: "Call"), (use: "Tonic", when: "health < 8"), (use: "Hex", target: Random)],
                ),
            },
            abilities: {
                "Call": (cost: {"mana": 3}, targets: Owner, effects: [Summon(class: "Imp")]),
                "Hex": (cooldown: 1, effects: [Apply(status: "Hexed", turns: 2)]),
            },
            statuses: {"Hexed": (
                params: {"sting": 2}, max_stacks: 2, modifiers: [(stat: "power", add: -1)],
                triggers: [(on: TurnStart, effects: [Damage(amount: "sting + source.power", to: Owner)])],
            )},
            items: {"Tonic": (targets: Ally, effects: [Heal(amount: 3)])},
        ),
        characters: [(name: "A", class: "Witch"), (name: "B", class: "Witch")],
        actions: [
            Fight(max_rounds: 9),
            Spawn(characters: [(name: "C", class: "Imp", level: 2)]),
            Cast(who: "A", ability: "Hex", target: "C"), Attack(who: "C", target: "B"), LevelUp(who: "A"), Show(who: "B"),
            Fight(max_rounds: 3),
        ],
        metrics: {"left": "A.health"},
    )"#;
    Engine::new().parse(&text.replace("ORDER", turn_order)).unwrap()
}

/// Every scenario in `assets/scenarios`, with its path from the repository's root.
fn examples() -> Vec<(String, Scenario)> {
    let files = std::fs::read_dir(repository("assets/scenarios")).unwrap();
    let paths = files.map(|file| format!("assets/scenarios/{}", file.unwrap().file_name().display()));
    let scenarios = paths.filter(|path| !path.ends_with("-rules.ron"));
    let examples: Vec<_> =
        scenarios.map(|path| (path.clone(), Engine::new().load(repository(&path)).unwrap())).collect();
    assert!(examples.len() >= 10);
    examples
}

/// Takes one step, or makes a player's last choice. False once the battle is over.
fn advance(battle: &mut Battle) -> bool {
    match battle.prompt().choices().last().cloned() {
        Some(choice) => battle.submit(&choice).map(|()| true).unwrap(),
        None => !matches!(battle.step().unwrap(), Status::Over(_)),
    }
}

fn finish(mut battle: Battle) -> Vec<Event> {
    while advance(&mut battle) {}
    battle.take_events()
}

fn duel() -> Battle {
    let rules = r#"(
        stats: {"max_health": 20, "max_mana": 5}, attack: [Damage(amount: 4)], classes: {"Unit": ()},
        abilities: {"Blast": (cost: {"mana": 5}, targets: Enemies, effects: [Damage(amount: 9)])},
        items: {"Tonic": (targets: Ally, effects: [Heal(amount: 3)]), "Rock": ()},
    )"#;
    let builder = ScenarioBuilder::with_rules_text(rules)
        .character(CharacterBuilder::new("Hero", "Unit").ability("Blast").item("Tonic").item("Rock"))
        .character(CharacterBuilder::new("Rat", "Unit").team("Rats").count(2).stat("max_health", 10.0));
    let engine = Engine::new();
    engine.start(BattleSetup::new(&engine.build(&builder).unwrap()).player("Hero")).unwrap()
}

#[test]
fn a_player_is_offered_exactly_the_legal_choices() {
    let mut battle = duel();
    assert_eq!((battle.run().unwrap(), battle.prompt().who()), (Status::Waiting, Some("Hero")));
    let (blast, tonic) = (Choice::cast("Blast", None), Choice::use_item("Tonic", Some("Hero")));
    let attacks = [Choice::attack("Rat 1"), Choice::attack("Rat 2")];
    assert_eq!(battle.prompt().choices(), [&attacks[..], &[blast.clone(), tonic.clone()]].concat());
    for choice in [&blast, &attacks[0]] {
        battle.submit(choice).unwrap();
        battle.run().unwrap();
    }
    assert_eq!(battle.prompt().choices(), [attacks[1].clone(), tonic]);
    // Two bites in the first round and one in the second.
    assert_eq!(battle.get::<Health>("Hero").unwrap().current(), 8.0);
    battle.submit(&attacks[1]).unwrap();
    assert_eq!(battle.run().unwrap(), Status::Over(Outcome::Win("Hero".into())));
    let defeats = battle.take_events().into_iter().filter_map(|event| match event.kind {
        EventKind::Defeat { who, source, .. } => Some(format!("{who} by {}", source?)),
        _ => None,
    });
    assert_eq!(defeats.collect::<Vec<_>>(), ["Rat 1 by Hero", "Rat 2 by Hero"]);
}

#[test]
fn an_illegal_choice_is_a_typed_error_and_changes_nothing() {
    let mut battle = duel();
    assert_eq!(battle.submit(&Choice::attack("Rat 1")), Err(ChoiceError::NotWaiting));
    battle.run().unwrap();
    battle.take_events();
    let before = battle.save().unwrap().to_string();
    assert_eq!(battle.submit(&Choice::attack("Hero")), Err(ChoiceError::IllegalTarget));
    assert_eq!(battle.submit(&Choice::attack("Nobody")), Err(ChoiceError::IllegalTarget));
    assert_eq!(battle.submit(&Choice::use_item("Rock", Some("Hero"))), Err(ChoiceError::UnavailableMove));
    assert_eq!(battle.step().unwrap(), Status::Waiting);
    assert_eq!((battle.save().unwrap().to_string(), battle.take_events()), (before, Vec::new()));
}

#[test]
fn a_step_is_one_queued_action() {
    let builder = ScenarioBuilder::new("adventurers")
        .character(CharacterBuilder::new("A", "Mage"))
        .action(Action::attack("A", "A"))
        .action(Action::cast("A", "Fireball", "A"));
    let engine = Engine::new();
    let mut battle = engine.start(BattleSetup::new(&engine.build(&builder).unwrap())).unwrap();
    for health in [90.0, 55.0] {
        battle.step().unwrap();
        assert_eq!(battle.get::<Health>("A").unwrap().current(), health);
        assert_eq!(lines(&battle.take_events()).len(), 1);
    }
}

#[test]
fn mistakes_in_a_setup_are_errors() {
    let engine = Engine::new();
    let error = engine
        .build(&ScenarioBuilder::new("heroes").character(CharacterBuilder::new("A", "Warior")))
        .unwrap_err();
    assert!(error.to_string().contains("did you mean `Warrior`"), "{error}");
    let unknown = engine.start(BattleSetup::new(&busy("Listed")).player("Z")).unwrap_err();
    assert_eq!(unknown, StartError::UnknownPlayer("Z".into()));
}
