//! `monster-duel.ron`.

use super::{battle, each, number, of_kind, rolled, text};

#[test]
fn a_move_is_scaled_by_stages_and_doubled_by_the_type_chart() {
    let events = battle("monster-duel", 0, &[]);
    let hits: Vec<_> = of_kind(each(&events, "round").nth(1).unwrap(), "damage").collect();
    // Round 1 took Cindercub's attack to 60 * 4 / 2 and its guard to 50 * 2 // 3.
    let expected = [("Puddlejaw", 10.0, 120.0, 60.0), ("Cindercub", 13.0, 50.0, 33.0)];
    assert_eq!(hits.len(), 2);
    for (hit, (victim, power, attack, guard)) in hits.into_iter().zip(expected) {
        let spread = rolled([hit], "random(85, 100)").unwrap();
        assert_eq!(hit["who"], victim);
        assert_eq!(number(hit, "amount"), 2.0 * (power * attack * spread / (guard * 100.0)).floor());
    }
}

#[test]
fn a_move_with_priority_goes_before_a_faster_monster() {
    let moves = |health: u32| {
        let events = battle("monster-duel", 0, &[&format!("characters.Cindercub.stats.max_health={health}")]);
        of_kind(&events, "cast").take(2).map(|cast| text(cast, "ability")).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(moves(17), "Bristle, Soak");
    assert_eq!(moves(16), "Snap, Bristle");
}
