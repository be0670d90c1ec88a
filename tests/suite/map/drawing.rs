//! `run --map`

use super::scenario;
use crate::support::on;

/// The lines of `run --map` that are not those of the log.
#[track_caller]
fn drawn(map: &str, rules: &str, cast: &[&str], actions: &str) -> String {
    let scenario = scenario(map, rules, cast, actions);
    let (with, log) = (on(&scenario, "run --map").ok(), on(&scenario, "run").ok());
    let mut log = log.lines().peekable();
    with.split_inclusive('\n').filter(|line| log.next_if_eq(&line.trim_end()).is_none()).collect()
}

#[test]
fn the_map_is_drawn_as_a_round_begins_and_as_the_fight_ends() {
    let rules = r#"movement: 2, basic_attack: (range: 1), terrain: {"~": (cost: 2, tags: ["water"])}"#;
    let cast = ["Ann, at: (0, 0)", "Bob, at: (5, 0)"];
    let legend = "  Ann: An = Ann\n  Bob: bo = Bob\n  # wall; ~ water, costs 2\n";
    let map = |row| format!("    0  1  2  3  4  5\n  0 {row}\n  1 #  #  ~  #  #  #\n{legend}");
    assert_eq!(
        drawn(r###"rows: ["......", "##~###"]"###, rules, &cast, "Fight(max_rounds: 1)"),
        map("An .  .  .  .  bo") + &map(".  .  An bo .  .")
    );
}

#[test]
fn odd_rows_of_hexes_are_half_a_cell_to_the_right_and_the_fallen_are_not_drawn() {
    let cast = [r#"Imp, team: "imps", count: 3, at: (0, 0)"#, r#"Ivy, team: "us", at: (2, 1)"#];
    let expected = "    0   1   2
  0 I1  .   .
  1   I3  .   iv
  imps: I1 = Imp 1, I3 = Imp 3
  us: iv = Ivy
";
    assert_eq!(
        drawn("size: (3, 2), grid: Hex", "", &cast, r#"Damage(who: "Imp 2", amount: 1000)"#),
        expected
    );
}

#[test]
fn a_large_map_keeps_what_is_near_anybody() {
    let text = drawn("size: (256, 256)", "", &["A, at: (0, 0)", "B, at: (255, 255)"], r#"Show(who: "A")"#);
    let lines = Vec::from_iter(text.lines());
    assert!(lines.len() <= 43 && lines.iter().all(|line| line.chars().count() <= 100), "{text}");
    assert!(lines[0].contains('…') && lines[1].starts_with("    0 A   ."), "{text}");
    assert!(lines.iter().any(|line| line.starts_with("  255 .") && line.ends_with(" b")), "{text}");
}

#[test]
fn names_and_terrain_that_a_terminal_would_obey_stay_text_and_alike_names_get_their_own_marks() {
    let cast = [r#"小龍\u{202e}, team: "a""#, r#"Orc, team: "a""#, r#"Orchid, team: "a""#];
    let text =
        drawn(r#"rows: ["...\u{1b}"]"#, r#"terrain: {"\u{1b}": (cost: 2)}"#, &cast, r#"Show(who: "Orc")"#);
    assert!(
        text.contains(r"A = 小龍\u{202e}, Or = Orc, O1 = Orchid") && text.contains("? costs 2"),
        "{text}"
    );
    assert!(!text.contains(['\x1b', '\u{202e}']));
}

#[test]
fn it_takes_a_map_and_text() {
    on(&crate::combat::harness::scenario("", &["A", "B"], ""), "run --map").refused(&["no map"]);
    on(&scenario("size: (2, 1)", "", &["A", "B"], ""), "run --map --format json").refused(&["--format json"]);
}
