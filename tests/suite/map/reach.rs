//! Ranges, sight and areas.

use super::{play, scenario};
use crate::support::{number, piped};

const IDLE: &str = r#"team: "them", tactics: [(use: "pass")]"#;
const ROUND: &str = "Fight(max_rounds: 1)";

fn idle(name: &str, x: u32, y: u32) -> String {
    format!("{name}, at: ({x}, {y}), {IDLE}")
}

#[test]
fn formulas_read_distance_on_each_grid_sight_and_the_ground() {
    let (rules, cast) = (
        r#"terrain: {"~": (tags: ["water"]), "T": (blocks_sight: true)}"#,
        ["A, at: (0, 0)", "B, at: (3, 2)", "C, at: (0, 2)"],
    );
    for (grid, distance) in [("Square", 5), ("Diagonal", 3), ("Hex", 4)] {
        let map = format!(r#"grid: {grid}, rows: ["~...", "T...", "...."]"#);
        play(
            &map,
            rules,
            &cast,
            &format!(
                r#"Expect(that: "distance(A, B) == {distance} and standing_on(A, 'water') and not standing_on(B, 'water')")"#
            ),
        );
    }
    play(
        r#"rows: ["....", "T...", "...."]"#,
        rules,
        &cast,
        r#"Expect(that: "not can_see(A, C) and can_see(B, C)")"#,
    );
}

#[test]
fn a_range_has_two_ends_and_needs_sight_but_a_performed_action_has_none() {
    let attack = |map, x| {
        let actions =
            r#"Attack(who: "A", target: "B"), Do(who: "A", effects: [Perform(to: Enemy, quiet: true)])"#;
        let played = play(
            map,
            "basic_attack: (range: (min: 2, max: 3))",
            &["A, at: (0, 0)", &idle("B", x, 0)],
            actions,
        );
        (played.deeds("A"), played.of("damage").len())
    };
    let (refused, hit) = (("out_of_range attack".to_owned(), 1), ("attack attack".to_owned(), 2));
    assert_eq!(
        [1, 2, 3, 4].map(|x| attack("size: (5, 1)", x)),
        [refused.clone(), hit.clone(), hit, refused.clone()]
    );
    assert_eq!(attack(r#"rows: [".#."]"#, 2), refused);
}

#[test]
fn a_tactic_picks_among_those_that_it_can_get_in_range_of() {
    let rules = r#"movement: 2, basic_attack: (range: (1, 1)), tactics: [(target: Highest(by: "target.x"))]"#;
    let played = play(
        "size: (9, 2)",
        rules,
        &["A, at: (0, 0)", &idle("X", 0, 1), &idle("Y", 3, 0), &idle("Z", 8, 0)],
        ROUND,
    );
    assert_eq!((&*played.steps("A"), &*played.hits()), ("1,0 2,0", "Y 10"));
    let nearest = play(
        "size: (9, 1)",
        "tactics: [(target: Nearest)]",
        &["A, at: (5, 0)", &idle("X", 0, 0), &idle("Y", 8, 0)],
        ROUND,
    );
    assert_eq!(nearest.hits(), "Y 10");
}

#[test]
fn an_archer_steps_back_into_range_and_can_keep_its_distance() {
    let steps = |tactics: &str| {
        let rules = format!("movement: 5, basic_attack: (range: (min: 2, max: 4)), tactics: [{tactics}]");
        play("size: (12, 1)", &rules, &["A, at: (7, 0)", &idle("X", 8, 0)], ROUND).steps("A")
    };
    assert_eq!(steps(""), "6,0");
    assert_eq!(steps("(keep_distance: 3)"), "6,0 5,0");
    assert_eq!(steps("(keep_distance: 9)"), "6,0 5,0 4,0");
    assert_eq!(steps(r#"(use: "pass", keep_distance: 9)"#), "6,0 5,0 4,0 3,0 2,0");
}

#[test]
fn an_action_on_a_whole_side_is_taken_on_the_spot_if_it_reaches_anybody() {
    let rules = "movement: 5, basic_attack: (targets: Enemies, range: 2)";
    let played = play("size: (9, 1)", rules, &["A, at: (2, 0)", &idle("X", 6, 0), &idle("Y", 0, 0)], ROUND);
    assert_eq!((&*played.steps("A"), &*played.hits()), ("", "Y 10"));
}

#[test]
fn a_declared_attack_goes_after_a_target_that_has_moved() {
    let rules = r#"movement: 3, basic_attack: (range: 1), turn_order: Declared(by: "x"), classes: {"Coward": (tactics: [(use: "pass", keep_distance: 4)])}"#;
    let played = play("size: (4, 1)", rules, &["A, at: (0, 0)", r#"B, at: (1, 0), class: "Coward""#], ROUND);
    assert_eq!((&*played.steps("B"), &*played.steps("A"), &*played.hits()), ("2,0 3,0", "1,0 2,0", "B 10"));
}

/// Draws who is hit when `A`, in the middle of seven by seven, aims at the one two squares to its right.
fn covered(grid: &str, terms: &str) -> Vec<String> {
    let squares = (0..7).flat_map(|y| (0..7).map(move |x| (x, y))).filter(|square| *square != (3, 3));
    let mut cast = Vec::from_iter(squares.map(|(x, y)| idle(&format!("{x}{y}"), x, y)));
    cast.push(r#"A, at: (3, 3), abilities: ["Spell"]"#.into());
    let rules = format!(r#"abilities: {{"Spell": ({terms}, effects: [Damage(amount: 1)])}}"#);
    let cast = Vec::from_iter(cast.iter().map(String::as_str));
    let hit = play(
        &format!("size: (7, 7), grid: {grid}"),
        &rules,
        &cast,
        r#"Cast(who: "A", ability: "Spell", target: "53")"#,
    )
    .fields("damage", "who");
    let is_hit = |x, y| hit.contains(&if (x, y) == (3, 3) { "A".into() } else { format!("{x}{y}") });
    Vec::from_iter((1..6).map(|y| (0..7).map(|x| if is_hit(x, y) { 'o' } else { '.' }).collect()))
}

#[test]
fn areas_cover_their_shapes() {
    assert_eq!(
        covered("Square", "area: Burst(radius: 2, side: Everyone)"),
        [".....o.", "....ooo", "...oooo", "....ooo", ".....o."]
    );
    assert_eq!(
        covered("Diagonal", "range: 2, area: Burst(radius: 1, around: Owner)"),
        [".......", "..ooo..", "..o.o..", "..ooo..", "......."]
    );
    assert_eq!(
        covered("Square", "area: Line(length: 3)"),
        [".......", ".......", "....ooo", ".......", "......."]
    );
    assert_eq!(
        covered("Diagonal", "area: Cone(length: 2)"),
        [".....o.", "....oo.", "....oo.", "....oo.", ".....o."]
    );
    assert_eq!(
        covered("Hex", "area: Cone(length: 2)"),
        [".......", ".....o.", "....oo.", ".....o.", "......."]
    );
    assert_eq!(
        covered("Square", "targets: Enemies, range: (min: 2, max: 2)"),
        ["...o...", "..o.o..", ".o...o.", "..o.o..", "...o..."]
    );
}

#[test]
fn a_tactic_can_count_whom_an_area_would_catch() {
    let rules =
        r#"abilities: {"Blast": (area: Burst(radius: 1, side: Everyone), effects: [Damage(amount: 1)])}"#;
    let caster = r#"A, team: "us", at: (0, 0), abilities: ["Blast"], tactics: [(use: "Blast", when: "caught(allies) == 0", target: Highest(by: "caught(enemies)"))]"#;
    let cast = [
        caster,
        r#"B, team: "us", at: (3, 0), tactics: [(use: "pass")]"#,
        &idle("V", 2, 0),
        &idle("W", 4, 0),
        &idle("X", 6, 0),
        &idle("Y", 8, 0),
        &idle("Z", 9, 0),
    ];
    assert_eq!(play("size: (10, 1)", rules, &cast, ROUND).hits(), "Y 1, Z 1");
}

#[test]
fn in_a_corridor_an_archer_gets_a_shot_for_every_three_squares_that_a_knight_must_walk() {
    let rules = r#"stats: {"max_health": 1}, classes: {
        "Archer": (basic_attack: (range: (min: 2, max: 20)), attack: [If(when: "chance(0.5)", then: [Damage(amount: 1)])]),
        "Knight": (movement: 3, basic_attack: (range: 1))}"#;
    let duel = scenario(
        "size: (12, 1)",
        rules,
        &[r#"A, class: "Archer", at: (0, 0)"#, r#"K, class: "Knight", at: (8, 0)"#],
        "Fight()",
    );
    // To stand next to the archer it must walk 7 squares, which takes three turns.
    assert_eq!(
        number(&piped(&["odds", "-", "--format", "json"], &duel).json(), "/teams/A/win_rate"),
        1.0 - 0.125
    );
    let sweep =
        ["sweep", "-", "--vary", "characters.K.at.0=1..11", "--team", "A", "--exact", "--format", "json"];
    let swept = piped(&sweep, &duel).json();
    for (x, row) in (1u32..=11).zip(swept["points"].as_array().unwrap()) {
        assert_eq!(number(row, "/teams/A/value"), 1.0 - 0.5f64.powi((x - 1).div_ceil(3) as i32), "{x}");
    }
}
