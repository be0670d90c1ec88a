//! `tactics-exchange.ron`.

use super::{battle, number, of_kind, path, text};
use crate::support::skirmish;

/// Who takes how much, in order, when every blow lands.
fn blows(setting: &str) -> String {
    let events = battle("tactics-exchange", 0, &["formulas.hit_rate=100 + 0 * (accuracy + skill)", setting]);
    let blows =
        of_kind(&events, "damage").map(|hit| format!("{} {}", text(hit, "who"), number(hit, "amount")));
    blows.collect::<Vec<_>>().join(", ")
}

#[test]
fn the_defender_counters_and_whoever_is_four_faster_strikes_twice() {
    // The sword has the edge: 5 + 5 + 1 - 3 against 7 + 8 - 1 - 2.
    assert_eq!(blows("classes.Brigand.stats.speed=8"), "Brom 8, Sela 12, Brom 8");
    assert_eq!(blows("classes.Brigand.stats.speed=9"), "Brom 8, Sela 12");
    assert_eq!(blows("classes.Brigand.stats.speed=16"), "Brom 8, Sela 12, Sela 12");
}

#[test]
fn there_is_no_counter_from_the_fallen_or_from_out_of_reach() {
    assert_eq!(blows("classes.Brigand.stats.max_health=8"), "Brom 8");
    assert_eq!(blows(r#"characters.Sela.equipped=["Bow"]"#), "Brom 6, Brom 6");
}

#[test]
fn the_odds_of_the_exchange_are_those_of_its_hit_rates() {
    // Sela hits at 73 + 18 + 15 - 16 and needs both blows; Brom hits at 73 + 16 - 15 - 24, for 12.
    let odds = skirmish(&["odds", &path("tactics-exchange"), "--format", "json"]).json();
    assert!((number(&odds["teams"]["Sela"], "win_rate") - 0.9 * 0.9).abs() < 1e-9);
    assert!((number(&odds["metrics"]["damage taken"], "mean") - 0.5 * 12.0).abs() < 1e-9);
}
