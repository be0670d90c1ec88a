//! `timeline-boss.ron`.

use super::{battle, each, number, of_kind, rolled, text};

#[test]
fn each_action_delays_the_next_by_its_weight_over_speed() {
    // First turns come at 100 / speed: 6.7, 8.3, 10 and 12.5. Then the Countess at 16.7, and
    // Kestrel, after a Skyfall, at 6.7 + 180 / 15 = 18.7.
    let events = battle("timeline-boss", 0, &[]);
    let order: Vec<_> = of_kind(&events, "turn").take(6).map(|turn| text(turn, "who")).collect();
    assert_eq!(order, ["Kestrel", "Countess", "Yara", "Dorn", "Countess", "Kestrel"]);
}

#[test]
fn a_taunt_draws_two_attacks_away_from_the_weakest() {
    let events = battle("timeline-boss", 0, &[]);
    let drains = of_kind(&events, "cast").filter(|cast| cast["ability"] == "Drain");
    let targets: Vec<_> = drains.take(4).map(|cast| text(cast, "target")).collect();
    assert_eq!(targets, ["Yara", "Dorn", "Dorn", "Yara"]);
}

#[test]
fn a_drain_heals_half_of_what_gets_past_the_shield() {
    let (events, mut shielded) = (battle("timeline-boss", 0, &[]), 0);
    for turn in each(&events, "turn") {
        let Some(heal) = of_kind(turn, "heal").next() else { continue };
        let hit = of_kind(turn, "damage").next().unwrap();
        let absorbed: f64 = of_kind(turn, "pool").map(|change| -number(change, "amount")).sum();
        assert_eq!(number(hit, "amount"), 28.0 + rolled(turn, "1d10").unwrap() - absorbed);
        assert_eq!(number(heal, "amount"), (number(hit, "dealt") / 2.0).floor());
        shielded += u32::from(absorbed > 0.0);
    }
    assert!(shielded > 0);
}

#[test]
fn the_second_phase_starts_once_at_half_health() {
    let events = battle("timeline-boss", 0, &[]);
    let summons: Vec<_> = of_kind(&events, "enter").filter(|enter| enter["source"] == "Countess").collect();
    assert_eq!(summons.iter().map(|bat| text(bat, "who")).collect::<Vec<_>>(), ["Bat 1", "Bat 2"]);
    let before = &events[..events.iter().position(|event| event == summons[0]).unwrap()];
    let wounds = of_kind(before, "damage").filter(|hit| hit["who"] == "Countess");
    let health: Vec<_> = wounds.map(|hit| number(hit, "health")).collect();
    assert_eq!(health.iter().position(|health| *health <= 250.0), Some(health.len() - 1));
}
