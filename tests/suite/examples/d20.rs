//! `d20-encounter.ron`.

use serde_json::Value;

use super::{battle, each, number, of_kind, rolled, text};

fn battles() -> impl Iterator<Item = Vec<Value>> {
    (0..6).map(|seed| battle("d20-encounter", seed, &[]))
}

#[test]
fn a_firestorm_is_rolled_once_and_halved_by_each_save_and_by_resistance() {
    let mut saves = [0; 2];
    for events in battles() {
        let storms: Vec<_> = each(&events, "cast").filter(|cast| cast[0]["ability"] == "Firestorm").collect();
        assert!(storms.len() <= 2, "there are two spell slots");
        for storm in storms {
            let blast = rolled(storm, "6d6").unwrap();
            for part in storm.split_inclusive(|event| event["event"] == "damage") {
                let Some(hit) = of_kind(part, "damage").next() else { continue };
                let resists = hit["who"] == "Ash Knight";
                let saved = rolled(part, "1d20").unwrap() + if resists { 0.0 } else { 2.0 } >= 15.0;
                let halvings = i32::from(saved) + i32::from(resists);
                assert_eq!(number(hit, "amount"), (blast / 2f64.powi(halvings)).floor(), "{hit}");
                saves[usize::from(saved)] += 1;
            }
        }
    }
    assert!(saves.iter().all(|count| *count > 0), "{saves:?}");
}

#[test]
fn only_the_first_of_a_thiefs_two_hits_is_a_sneak_attack() {
    let mut second_hits = 0;
    for events in battles() {
        // With nobody beside Pip there is no sneak attack, so stop when an ally falls.
        let fell = |event: &Value| event["event"] == "defeat" && !text(event, "who").starts_with("Ghoul");
        for turn in each(events.split(fell).next().unwrap(), "turn").filter(|turn| turn[0]["who"] == "Pip") {
            let mut hits = 0;
            for swing in each(turn, "cast") {
                let natural = rolled(swing, "1d20").unwrap();
                let armor_class = if swing[0]["target"] == "Ash Knight" { 17.0 } else { 12.0 };
                let hit = of_kind(swing, "damage").next();
                assert_eq!(hit.is_some(), natural + 7.0 >= armor_class);
                let Some(hit) = hit else { continue };
                let weapon = rolled(swing, "weapon_sides[6])").unwrap();
                let sneak = if hits == 0 { rolled(swing, "3d6").unwrap() } else { 0.0 };
                assert_eq!(number(hit, "amount"), weapon + 2.0 + sneak, "{hit}");
                second_hits += hits;
                hits += 1;
            }
        }
    }
    assert!(second_hits > 0);
}

#[test]
fn a_ward_absorbs_ten_before_health_is_lost() {
    // Everything hits for exactly 6, and Quill, who has the least health, is warded before anybody else acts.
    let events = battle(
        "d20-encounter",
        0,
        &[
            "classes.Priest.stats.dexterity=100",
            "abilities.Swing.effects=[Damage(amount: 6)]",
            "classes.Wizard.stats.spell_slots=0",
        ],
    );
    let on_quill = of_kind(&events, "damage").filter(|hit| hit["who"] == "Quill");
    let health: Vec<_> = on_quill.map(|hit| number(hit, "health")).take(3).collect();
    assert_eq!(health, [27.0, 25.0, 19.0]);
}

#[test]
fn a_rally_brings_back_only_the_fallen() {
    let mut rallies = 0;
    for events in battles() {
        for rally in each(&events, "cast").filter(|cast| cast[0]["ability"] == "Rally") {
            let heal = of_kind(rally, "heal").next().unwrap();
            assert_eq!(number(heal, "health"), rolled(rally, "2d8").unwrap() + 4.0);
            assert_eq!(of_kind(rally, "revive").next().unwrap()["who"], heal["who"]);
            rallies += 1;
        }
    }
    assert!(rallies > 0);
}
