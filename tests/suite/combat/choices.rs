//! Choices inside an action: `Choose`, `Chosen` and `optional`.

use skirmish::{Action, Battle, BattleSetup, Choice, Engine, Health, SavedBattle, Status};

use super::harness::{PAIR, TEAMS, assert_refused, fault, play, play_many, prompted};

const ATTACK: &str = r#"Attack(who: "A", target: "B"),"#;

const STANCE: &str = r#"attack: [Let(name: "power", value: 7), Choose(name: "stance", options: [
        (name: "Tap", text: "Deal 1, not {power}.", effects: [Damage(amount: 1)]),
        (name: "Lunge", prefer: "target.health - 95", effects: [Damage(amount: "power")]),
        (name: "Finish", requires: "target.health < 95", prefer: 9, effects: [Damage(amount: 50)]),
    ]), Say(text: "done")]"#;

const PARRY: &str = r#"stats: {"max_mana": 5}, abilities: {"Parry": (text: "Stop a hit.", triggers: [
    (on: BeingHit, optional: true, cost: {"mana": 2}, limit: PerFight(times: 1), effects: [Cancel()]),
])}, classes: {"Unit": (abilities: ["Parry"])}"#;

pub(super) fn answer(battle: &mut Battle, choice: Choice) {
    battle.submit(&choice).unwrap();
    battle.run().unwrap();
}

fn health(battle: &Battle, who: &str) -> f64 {
    battle.get::<Health>(who).unwrap().current()
}

pub(super) fn restored(battle: &Battle) -> Battle {
    let (engine, saved) = (Engine::new(), battle.save().unwrap().to_string().parse::<SavedBattle>().unwrap());
    engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap()
}

#[test]
fn tactics_take_the_option_with_the_highest_prefer_of_those_whose_requirement_holds() {
    let played = play(STANCE, PAIR, &ATTACK.repeat(2));
    assert_eq!((&*played.hits(), &*played.said()), ("B 7, B 50", "done, done"));
    assert_eq!(played.fields("choose", "who choice option"), "A stance Lunge, A stance Finish");
    assert_eq!(played.of("choose")[0]["offered"], serde_json::json!(["Tap", "Lunge"]));
    assert!(played.lines().contains(&"A chooses Lunge"));
    // Lunge is worth 0 at 95 health, as Tap is, which is listed first.
    assert_eq!(play(STANCE, &["A", r#"B, start: {"health": 95}"#], ATTACK).hits(), "B 1");
}

#[test]
fn a_choice_without_an_option_does_nothing_and_its_list_goes_on() {
    for choice in [
        r#"Choose(options: [(requires: "false", effects: [Damage(amount: 9)])])"#,
        "Choose(offer: 0, options: [(effects: [Damage(amount: 9)])])",
        "Choose(offer: 1, options: [(weight: 0, effects: [Damage(amount: 9)])])",
        "Damage(amount: 9, to: Select(state: Reserve, pick: Chosen()))",
        "Damage(amount: 9, to: Select(side: Everyone, pick: Chosen(), count: 0))",
    ] {
        let played = play(&format!("attack: [{choice}, Damage(amount: 1)]"), PAIR, ATTACK);
        assert_eq!((&*played.hits(), played.of("choose").len()), ("B 1", 0), "{choice}");
    }
}

#[test]
fn an_offer_has_different_options_in_the_order_listed() {
    let rules = r#"attack: [Choose(offer: 2, options: [(), (), (weight: 0), (name: "Last")])]"#;
    let offers =
        play_many(60, rules, PAIR, ATTACK).into_iter().map(|it| it.of("choose")[0]["offered"].to_string());
    assert_eq!(
        Vec::from_iter(std::collections::BTreeSet::from_iter(offers)),
        [r#"["option 1","Last"]"#, r#"["option 1","option 2"]"#, r#"["option 2","Last"]"#]
    );
}

#[test]
fn a_player_is_asked_in_the_middle_of_its_action() {
    let mut battle = prompted(STANCE, PAIR, &["A"]);
    assert_eq!(battle.prompt().topic(), None);
    answer(&mut battle, Choice::attack("B"));
    let prompt = battle.prompt();
    assert_eq!((prompt.who(), prompt.topic()), (Some("A"), Some("stance")));
    assert_eq!(prompt.choices(), [Choice::choose("Tap"), Choice::choose("Lunge")]);
    assert_eq!(prompt.text(&Choice::choose("Tap")), Some("Deal 1, not 7."));
    assert_eq!(battle.preview(&Choice::choose("Lunge"), 3).unwrap().characters["B"].health_change, -7.0);
    assert!(battle.submit(&Choice::choose("Finish")).is_err());
    answer(&mut battle, Choice::choose("Tap"));
    assert_eq!(health(&battle, "B"), 99.0);
    // The tactics answer the choices of an action that is only tried.
    assert_eq!(battle.preview(&Choice::attack("B"), 3).unwrap().characters["B"].health_change, -7.0);
}

#[test]
fn the_owner_picks_count_times_and_is_not_asked_when_it_must_take_all() {
    let rules = |count| {
        format!(
            r#"attack: [Damage(amount: 1, to: Select(pick: Chosen(prefer: "target.rank"), count: {count}))]"#
        )
    };
    let attack = r#"Attack(who: "A", target: "X")"#;
    assert_eq!(play(&rules(2), TEAMS, attack).hits(), "Z 1, Y 1");
    let all = play(&rules(3), TEAMS, attack);
    assert_eq!((&*all.hits(), all.of("choose").len()), ("X 1, Y 1, Z 1", 0));
    let mut battle = prompted(&rules(2), TEAMS, &["A"]);
    answer(&mut battle, Choice::attack("X"));
    assert_eq!(battle.prompt().choices(), ["X", "Y", "Z"].map(Choice::pick));
    answer(&mut battle, Choice::pick("Y"));
    assert_eq!(battle.prompt().choices(), ["X", "Z"].map(Choice::pick));
}

#[test]
fn chosen_is_the_default_aim_of_an_action_and_a_decision_where_it_has_a_count() {
    let rules = r#"abilities: {
        "One": (targets: Chosen(prefer: "target.rank"), effects: [Damage(amount: 1)]),
        "Two": (targets: Select(pick: Chosen(prefer: "target.rank"), count: 2), effects: [Damage(amount: 2)]),
    }, classes: {"Unit": (abilities: ["One", "Two"])}"#;
    let played = play(rules, TEAMS, r#"Cast(who: "A", ability: "One"), Cast(who: "A", ability: "Two")"#);
    assert_eq!(
        (&*played.hits(), &*played.fields("choose", "choice option")),
        ("Z 1, Z 2, Y 2", "Two Z, Two Y")
    );
}

#[test]
fn a_declined_trigger_costs_nothing_and_keeps_its_limit() {
    assert_eq!(
        play(PARRY, PAIR, &[ATTACK, ATTACK, r#"Expect(that: "B.mana == 3")"#].concat()).hits(),
        "B 10"
    );
    let mut battle = prompted(PARRY, PAIR, &["B"]);
    assert_eq!(battle.prompt().choices(), [Choice::accept(), Choice::decline()]);
    assert_eq!(
        (battle.prompt().topic(), battle.prompt().text(&Choice::accept())),
        (Some("Parry"), Some("Stop a hit."))
    );
    answer(&mut battle, Choice::decline());
    assert!(battle.take_events().iter().any(|event| event.text == "B declines Parry"));
    assert_eq!((health(&battle, "B"), battle.get::<skirmish::Mana>("B").unwrap().current()), (90.0, 5.0));
    answer(&mut battle, Choice::attack("A"));
    answer(&mut battle, Choice::accept());
    assert_eq!((health(&battle, "B"), battle.get::<skirmish::Mana>("B").unwrap().current()), (90.0, 3.0));
}

#[test]
fn a_battle_is_saved_under_a_hit_that_waits_and_an_edit_of_that_is_refused() {
    let battle = prompted(PARRY, PAIR, &["B"]);
    for (choice, left) in [(Choice::accept(), 100.0), (Choice::decline(), 90.0)] {
        let mut battle = restored(&battle);
        assert_eq!(battle.status().unwrap(), Status::Waiting);
        answer(&mut battle, choice);
        assert_eq!(health(&battle, "B"), left);
    }
    let (engine, text) = (Engine::new(), battle.save().unwrap().to_string());
    let edited: SavedBattle = text.replacen("address:", "address:9", 1).parse().unwrap();
    let error =
        engine.start(BattleSetup::restore(&engine.scenario_of(&edited).unwrap(), edited)).unwrap_err();
    assert!(error.to_string().contains("in the middle of has been changed"), "{error}");
}

#[test]
fn a_host_can_act_while_a_choice_waits() {
    let mut battle = prompted(PARRY, PAIR, &["B"]);
    battle
        .act(&Action::new("Do").text("who", "B").field("effects", r#"[Spend(pool: "mana", amount: 5)]"#))
        .unwrap();
    let mut battle = restored(&battle);
    answer(&mut battle, Choice::accept());
    assert_eq!(health(&battle, "B"), 90.0, "it can no longer pay");

    let mut battle = prompted(STANCE, PAIR, &["A"]);
    answer(&mut battle, Choice::attack("B"));
    battle.act(&Action::new("Damage").text("who", "A").field("amount", "100")).unwrap();
    assert!(matches!(battle.run().unwrap(), Status::Over(_)));
    assert_eq!(health(&battle, "B"), 100.0, "its action has fallen with it");
}

#[test]
fn a_hosts_action_can_bring_the_first_choice_and_be_saved_at_it() {
    let mut battle = prompted("", PAIR, &["A"]);
    battle.act(&Action::new("Damage").text("who", "B").field("amount", "1")).unwrap();
    let gift = r#"[Choose(options: [(name: "Harm", effects: [Damage(amount: 30)]), (name: "Rest")])]"#;
    battle.act(&Action::new("Do").text("who", "A").field("effects", gift)).unwrap();
    let mut battle = restored(&battle);
    answer(&mut battle, Choice::choose("Harm"));
    assert_eq!((health(&battle, "A"), battle.prompt().choices()), (70.0, &[Choice::attack("B")][..]));
}

#[test]
fn mistakes_in_choices_are_refused() {
    assert_refused("attack: [Choose(options: [])]", "has no options");
    assert_refused(r#"attack: [Choose(options: [(name: "A"), (name: "A")])]"#, "two options are called `A`");
    assert_refused("attack: [Choose(options: [(weight: 2)])]", "give the choice an `offer`");
    assert_refused("attack: [Choose(offer: 1, options: [(weight: -1)])]", "a weight cannot be -1");
    assert_refused(
        r#"attack: [Damage(amount: 1, to: Chosen(prefer: "health"))]"#,
        "the same for every character",
    );
    assert!(
        fault(r#"attack: [Choose(offer: 1, options: [(weight: "-level")])]"#, PAIR, ATTACK)
            .contains("cannot be -1")
    );
}
