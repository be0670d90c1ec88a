//! Characters who last from one battle to the next.

#[path = "../../../crates/skirmish/examples/party/game.rs"]
mod game;

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::component::Component;
use skirmish::{CharacterSheet, SaveError, SheetItem, SheetStatus, Stats};

use super::*;
use crate::support::Folder;

/// The wolf has 22 health and hits Ada for 3 after each of her hits that it survives.
#[test]
fn a_party_goes_through_three_battles_by_the_numbers() {
    let history = game::play(&Folder::new().path(""), |_| {}).unwrap();
    let ada = Vec::from_iter(history.iter().map(|party| &party[0]));
    // Blessed and armed she hits for 7, four times. Then for 7, 7, 6 and 6, with 1 from Bo. Then twice for 18.
    let progress = Vec::from_iter(ada.iter().map(|sheet| (sheet.pools["health"], sheet.level, sheet.xp)));
    assert_eq!(progress, [(60.0 - 9.0, 1, 15.0), (51.0 - 9.0, 2, 30.0 - 20.0), (42.0 - 3.0, 2, 25.0)]);
    assert_eq!(ada[0].statuses, [SheetStatus::new("Blessed", Some(6 - 4))]);
    assert!(ada[1].statuses.is_empty() && ada[0].grown.is_empty());
    assert!((1.0..=6.0).contains(&ada[1].grown["max_health"]));
    assert_eq!(ada[2].grown, ada[1].grown);
    let mut sword = SheetItem::new("Sword", 1);
    sword.equipped = true;
    assert!(ada.iter().all(|sheet| sheet.items == [SheetItem::new("Rope", 2), sword.clone()]));
    assert_eq!(history.iter().map(Vec::len).collect::<Vec<_>>(), [1, 2, 2]);
    assert_eq!((&*history[2][1].name, history[2][1].pools["health"]), ("Bo", 60.0));
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Oath {
    kept: u32,
    to: Option<String>,
}

const VETERAN: &str = r#"(
    rules: (
        stats: {"max_health": 30, "power": 1}, growth: {"power": "1d1000"}, pools: {"rage": (max: 9, start: 0)},
        abilities: {"Zap": (params: {"size": 1}, effects: [Damage(amount: "size")]), "Card": (effects: [Damage(amount: 1)])},
        items: {"Ring": (slot: "finger", params: {"gift": 1}, modifiers: [(stat: "max_health", add: "gift")])},
        statuses: {"Hot": (params: {"heat": 1}, max_stacks: 3)},
        classes: {"Unit": (abilities: ["Zap"], items: ["Ring"], deck: {"Card": 2}, components: {"Oath": (kept: 1, to: None)})},
    ),
    characters: [
        (
            name: "A \"the\" First", class: "Unit", team: "H", level: 4, xp: 2.5, stats: {"max_health": "40 + level"}, tags: ["Old"],
            start: {"health": 7.25, "rage": 3}, without: ["Zap"], tactics: [(use: "attack", target: Random)],
            abilities: [(ability: "Zap", name: "Bolt", with: {"size": 6})],
            items: [(item: "Ring", name: "Signet", with: {"gift": 5})], equipped: ["Signet"],
            statuses: [(status: "Hot", turns: 3, stacks: 2, with: {"heat": 4})], components: {"Oath": (to: Some("B"))},
        ),
        (name: "B", class: "Unit"),
    ],
)"#;
const NAME: &str = r#"A "the" First"#;

#[test]
fn a_sheet_comes_back_from_a_battle_as_it_went_in() {
    let engine = Engine::new().component::<Oath>("Oath").number("kept", |oath: &Oath| oath.kept.into());
    let scenario = engine.parse(VETERAN).unwrap();
    let first = engine.start(BattleSetup::new(&scenario)).unwrap();
    let sheet = first.sheet(NAME).unwrap();
    assert_eq!((sheet.abilities.len(), sheet.items.len(), sheet.deck["Card"], sheet.own.len()), (1, 2, 2, 3));
    assert_eq!(sheet.to_string().parse::<CharacterSheet>().unwrap(), sheet);
    assert_eq!(
        serde_json::from_str::<CharacterSheet>(&serde_json::to_string(&sheet).unwrap()).unwrap(),
        sheet
    );
    let second =
        engine.start(BattleSetup::new(&scenario.with_characters([&sheet]).unwrap()).seed(99)).unwrap();
    assert_eq!(second.sheet(NAME).unwrap(), sheet);
    assert_eq!(second.get::<Health>(NAME).unwrap().max(), 40.0 + 4.0 + 5.0);
    assert_eq!(
        second.get::<Stats>(NAME).unwrap().get("power"),
        first.get::<Stats>(NAME).unwrap().get("power")
    );
    assert_eq!(second.get::<skirmish::Character>(NAME).unwrap().team(), "H");
    assert_eq!(second.get(NAME), Some(&Oath { kept: 1, to: Some("B".into()) }));
    assert_eq!(second.sheet("Nobody"), Err(SaveError::NoCharacter));
}

#[test]
fn a_sheet_of_a_later_version_or_with_a_name_that_the_rules_lack_is_refused() {
    let mut sheet = CharacterSheet::new("Ada", "Warrior");
    let later = sheet.to_string().replace("version: 1", "version: 2").parse::<CharacterSheet>();
    assert!(later.unwrap_err().to_string().contains("use a newer skirmish"));
    sheet.items.push(SheetItem::new("Moon", 1));
    let error = Engine::new().build(&ScenarioBuilder::new("heroes").character((&sheet).into())).unwrap_err();
    assert_eq!(error.diagnostics()[0].message, "unknown item `Moon`");
}
