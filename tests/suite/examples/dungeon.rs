//! `dungeon.ron`.

use super::{battle, each, number, of_kind, text};

#[test]
fn the_party_shares_experience_and_levels_up_at_fifty() {
    let events = battle("dungeon", 0, &["classes.Goblin.stats.strength=0"]);
    let brenna = events.iter().filter(|event| event["who"] == "Brenna");
    let until_level = brenna.take_while(|event| event["event"] != "level_up");
    let gains: Vec<_> =
        until_level.filter(|event| event["event"] == "xp").map(|xp| number(xp, "amount")).collect();
    // A third of 0.6 of the victim's health: six goblins of 40 make 48, and a skeleton of 55 the rest.
    assert_eq!(gains, [8.0, 8.0, 8.0, 8.0, 8.0, 8.0, 11.0]);
}

#[test]
fn a_rest_gives_back_a_fifth_of_health_and_a_third_of_mana() {
    let events = battle("dungeon", 0, &[]);
    let rest = each(&events, "cast").find(|cast| cast[0]["ability"] == "Rest").unwrap();
    let before = &rest[0]["vitals"]["pools"];
    assert_eq!(rest[0]["who"], "Brenna");
    let missing = 122.0 - before["health"][0].as_f64().unwrap();
    assert_eq!(number(of_kind(rest, "heal").next().unwrap(), "amount"), missing.min(24.0));
    assert_eq!(number(of_kind(rest, "pool").next().unwrap(), "amount"), 10.0);
}

#[test]
fn loot_goes_to_whoever_struck_last() {
    let events = battle("dungeon", 0, &["classes.Goblin.triggers.0.when=1"]);
    let guardroom = each(&events, "fight_start").next().unwrap();
    let goblins = of_kind(guardroom, "defeat").filter(|defeat| text(defeat, "who").starts_with("Goblin"));
    let killers: Vec<_> = goblins.map(|defeat| text(defeat, "source")).collect();
    assert_eq!(killers.len(), 6);
    assert_eq!(of_kind(guardroom, "give").map(|give| text(give, "who")).collect::<Vec<_>>(), killers);
}

#[test]
fn a_lost_room_is_the_last() {
    let rooms = |settings: &[&str]| {
        let events = battle("dungeon", 0, settings);
        of_kind(&events, "fight_start").map(|start| text(start, "fight")).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(rooms(&["classes.Goblin.stats.strength=500"]), "Guardroom");
    assert_eq!(rooms(&["classes.Skeleton.stats.max_health=1"]), "Guardroom, Crypt, Lair");
}
