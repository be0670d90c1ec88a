//! The games that `new --template` writes, against arithmetic.

use serde_json::Value;

use super::{number, of_kind, text};
use crate::support::{piped, skirmish};

/// A scenario under a template's rules. Each of `cast` is a name, a class and any other fields.
fn scenario(template: &str, rules: &str, cast: &[(&str, &str, &str)], rest: &str) -> String {
    let entry =
        |(name, class, more): &(&str, &str, &str)| format!(r#"(name: "{name}", class: "{class}", {more}),"#);
    let cast: String = cast.iter().map(entry).collect();
    format!(
        r#"(rules: (extends: "assets/templates/{template}/rules.ron", {rules}), characters: [{cast}], {rest})"#
    )
}

/// The exact mean of a formula after some actions at the table.
fn at_table(cast: &[(&str, &str, &str)], actions: &str, formula: &str) -> f64 {
    let text = scenario(
        "tabletop",
        "turn_order: Listed",
        cast,
        &format!(r#"actions: [{actions}], metrics: {{"it": "{formula}"}}"#),
    );
    crate::support::number(&piped(&["odds", "-", "--format", "json"], text).json(), "/metrics/it/mean")
}

fn events(log: String) -> Vec<Value> {
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn played(scenario: String) -> Vec<Value> {
    events(piped(&["run", "-", "--format", "json"], scenario).ok())
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual}, not {expected}");
}

const IDLE: &str = r#"tactics: [(use: "pass")], team: "us""#;
const IDLE_FOE: &str = r#"tactics: [(use: "pass")], team: "them""#;

#[test]
fn a_shield_is_raised_only_against_a_roll_that_it_turns() {
    let (cast, attack) = ([("R", "Raider", ""), ("I", "Arcanist", "")], r#"Attack(who: "R", target: "I")"#);
    // At +4 against armor 12, the faces from 8 to 12 are turned, and those from 13 hit.
    assert_close(at_table(&cast, attack, "I.slots"), 5.0 - 5.0 / 20.0);
    assert_close(at_table(&cast, attack, "I.health < 26"), 8.0 / 20.0);
    let with_advantage = format!(r#"Do(who: "I", effects: [Apply(status: "Exposed")]), {attack}"#);
    assert_close(at_table(&cast, &with_advantage, "I.health < 26"), 1.0 - 0.6 * 0.6);
}

#[test]
fn one_reaction_counters_one_spell() {
    let (cast, spell) =
        ([("H", "Hexer", ""), ("I", "Arcanist", "")], r#"Cast(who: "H", ability: "Firestorm"),"#);
    assert_close(at_table(&cast, spell, "(I.health == 26) + (H.slots == 1) + (I.slots == 4)"), 3.0);
    let twice = format!(r#"{spell} Do(who: "H", effects: [Restore(pool: "action", amount: 1)]), {spell}"#);
    assert_close(at_table(&cast, &twice, "I.health < 26"), 1.0);
}

#[test]
fn a_blessing_ends_with_its_casters_concentration() {
    let cast = [("O", "Warden", IDLE), ("T", "Duelist", IDLE), ("R", "Raider", IDLE_FOE)];
    let hurt = |amount| format!(r#"Cast(who: "O", ability: "Bless"), Damage(who: "O", amount: {amount})"#);
    // At +4, a save against 10 takes a 6, and one against 30 / 2 an 11. The blessing's own d4 adds 2.5 faces.
    assert_close(at_table(&cast, &hurt(0), "has(T, 'Blessed')"), 1.0);
    assert_close(at_table(&cast, &hurt(4), "has(T, 'Blessed')"), 17.5 / 20.0);
    assert_close(at_table(&cast, &hurt(30), "has(T, 'Blessed')"), 12.5 / 20.0);
}

#[test]
fn a_blessing_adds_a_d4_to_saves_and_lasts_ten_rounds_at_most() {
    let cast = [("T", "Duelist", IDLE), ("O", "Warden", IDLE), ("H", "Hexer", IDLE_FOE)];
    let after = |actions: &str, formula| {
        at_table(&cast, &format!(r#"Cast(who: "O", ability: "Bless"), {actions}"#), formula)
    };
    // At +2 against 13, half of all saves succeed, and a d4 adds 2.5 faces. The dodged half of 5d6 is rounded down.
    let saves = 12.5 / 20.0;
    let blast = r#"Cast(who: "H", ability: "Firestorm")"#;
    assert_close(after(blast, "44 - T.health"), saves * 8.5 + (1.0 - saves) * 17.5);
    assert_close(after(r#"Fight(until: "not has(T, 'Blessed')")"#, "rounds"), 10.0);
    assert_close(after("Fight(max_rounds: 1)", "has(T, 'Blessed') + has(O, 'Concentrating')"), 0.0);
    assert_close(
        after(r#"Damage(who: "O", amount: 99)"#, "has(T, 'Blessed') + has(O, 'Concentrating')"),
        0.0,
    );
}

#[test]
fn damage_to_the_dying_is_a_failed_death_save() {
    let cast = [
        ("T", "Duelist", IDLE),
        ("O", "Warden", IDLE),
        ("R", "Raider", &*format!(r#"{IDLE_FOE}, abilities: ["Weapon"]"#)),
    ];
    let after = |actions: &str, formula| {
        at_table(&cast, &format!(r#"Damage(who: "T", amount: 99), {actions}"#), formula)
    };
    let hit = |amount| format!(r#"Do(who: "T", effects: [Damage(amount: {amount})]),"#);
    let slipping = "stacks(T, 'Slipping')";
    assert_close(after(&hit(0), slipping), 0.0);
    assert_close(after(&hit(1).repeat(2), slipping), 2.0);
    assert_close(after(&hit(1).repeat(3), "has(T, 'Dead') and not has(T, 'down')"), 1.0);
    // At +4 against armor 17, the faces from 13 to 19 hit, and a 20 counts twice.
    assert_close(after(r#"Cast(who: "R", ability: "Weapon", target: "T")"#, slipping), (7.0 + 2.0) / 20.0);
    let stable = r#"Do(who: "T", effects: [Apply(status: "Holding On", stacks: 3)]),"#;
    assert_close(
        after(&format!("{stable} Fight(max_rounds: 3)"), "has(T, 'Stable') + has(T, 'death save')"),
        1.0,
    );
    assert_close(after(&(stable.to_owned() + &hit(1)), "stacks(T, 'Slipping') - has(T, 'Stable')"), 1.0);
}

#[test]
fn death_saves_kill_as_often_as_their_tree_says() {
    fn dies(held: u32, slipped: u32) -> f64 {
        match (held, slipped) {
            (_, 3..) => 1.0,
            (3, _) => 0.0,
            _ => {
                (dies(held, slipped + 2) + 8.0 * dies(held, slipped + 1) + 10.0 * dies(held + 1, slipped))
                    / 20.0
            }
        }
    }
    let cast = [("T", "Duelist", IDLE), ("O", "Warden", IDLE), ("R", "Raider", IDLE_FOE)];
    assert_close(
        at_table(&cast, r#"Damage(who: "T", amount: 99), Fight(max_rounds: 6)"#, "has(T, 'Dead')"),
        dies(0, 0),
    );
}

#[test]
fn a_breath_recharges_one_turn_in_three_and_a_rest_gives_back_a_rally() {
    let cast =
        [("W", "Wyrm", &*format!(r#"{IDLE_FOE}, without: ["Legendary Action"]"#)), ("T", "Duelist", IDLE)];
    let breath = r#"Cast(who: "W", ability: "Frost Breath"), Fight(max_rounds: 2)"#;
    assert_close(at_table(&cast, breath, "uses(W, 'Frost Breath')"), 1.0 - 4.0 / 9.0);
    let rally = r#"Cast(who: "T", ability: "Rally"),"#;
    assert_close(at_table(&cast, rally, "uses(T, 'Rally')"), 0.0);
    assert_close(
        at_table(
            &cast,
            &format!(r#"{rally} Do(who: "us", effects: [Recharge(ability: "rested")])"#),
            "uses(T, 'Rally')",
        ),
        1.0,
    );
}

#[test]
fn the_wyrm_has_two_legendary_actions_a_round_and_a_duelist_an_action_and_a_bonus() {
    let cast = [
        ("W", "Wyrm", IDLE_FOE),
        ("T", "Duelist", r#"team: "us""#),
        ("O", "Warden", IDLE),
        ("P", "Warden", IDLE),
    ];
    let log = played(scenario("tabletop", "turn_order: Listed", &cast, "actions: [Fight(max_rounds: 2)]"));
    assert_eq!(
        Vec::from_iter(of_kind(&log, "react").map(|react| text(react, "subject"))),
        ["T", "O", "T", "O"]
    );
    let by_duelist = of_kind(&log, "cast").filter(|cast| cast["who"] == "T").take(3);
    assert_eq!(Vec::from_iter(by_duelist.map(|cast| text(cast, "ability"))), ["Feint", "Weapon", "Weapon"]);
}

#[test]
fn three_energy_buy_a_sunder_and_a_cut_and_block_takes_its_share_of_a_blow() {
    let only = |cards| format!(r#"without: [{cards}]"#);
    let hero = only(r#""Brace", "Sidestep", "Flurry", "Second Thought", "Whetstone""#);
    let cast = [("W", "Wanderer", &*hero), ("B", "Briarhulk", &only(r#""Maul", "Take Root""#))];
    let log = played(scenario("cards", "", &cast, "actions: [Fight(max_rounds: 1)]"));
    // The cut lands on one whom the sunder has exposed.
    assert_eq!(
        Vec::from_iter(of_kind(&log, "damage").map(|hit| number(hit, "amount"))),
        [8.0, 6.0 * 1.5, 5.0]
    );
    assert!(log.iter().any(|event| event["text"] == "W gets Splinter x2 (discard)"));
    let hero = only(r#""Cut", "Sunder", "Sidestep", "Flurry", "Second Thought", "Whetstone""#)
        + r#", deck: {"Brace": 2, "Splinter": 1}"#;
    let cast = [("W", "Wanderer", &*hero), ("B", "Briarhulk", &only(r#""Thorn Spray", "Take Root""#))];
    let log = played(scenario("cards", "", &cast, "actions: [Fight(max_rounds: 1)]"));
    assert_eq!(of_kind(&log, "damage").map(|hit| number(hit, "dealt")).sum::<f64>(), 2.0 + 14.0 - 2.0 * 5.0);
}

#[test]
fn the_monster_does_what_it_has_announced_and_never_three_times_running() {
    let cast = [
        ("W", "Wanderer", r#"tactics: [(use: "pass")], stats: {"max_health": 1e9}"#),
        ("B", "Briarhulk", ""),
    ];
    let log = played(scenario("cards", "", &cast, "actions: [Fight(max_rounds: 200)]"));
    let moves = Vec::from_iter(of_kind(&log, "cast").map(|cast| text(cast, "ability")));
    let announced = log.iter().filter_map(|event| text(event, "text").strip_prefix("B readies "));
    assert_eq!(Vec::from_iter(announced.take(200)), moves);
    assert!(moves.windows(2).any(|two| two[0] == two[1]));
    assert!(moves.windows(3).all(|three| three[0] != three[1] || three[1] != three[2]));
}

#[test]
fn thorns_take_an_eighth_from_whoever_comes_in_and_a_swap_goes_first() {
    let cast = [
        ("C", "Cairnback", r#"tactics: [(use: "Scatter Thorns"), (use: "pass")]"#),
        (
            "P",
            "Puddlejaw",
            r#"team: "blue", stats: {"speed": 1}, tactics: [(use: "Swap", when: "round == 2"), (use: "pass")]"#,
        ),
        ("V", "Voltkite", r#"team: "blue", reserve: true"#),
    ];
    let log = played(scenario("monsters", "", &cast, "actions: [Fight(max_rounds: 2)]"));
    assert_eq!(
        Vec::from_iter(of_kind(&log, "damage").map(|hit| (text(hit, "who"), number(hit, "dealt")))),
        [("V", (130 / 8) as f64)]
    );
    assert_eq!(Vec::from_iter(of_kind(&log, "turn").map(|turn| text(turn, "who"))), ["C", "P", "P", "C"]);
}

#[test]
fn a_monster_that_has_used_up_its_moves_thrashes_about() {
    let tough = r#"stats: {"max_health": 1e6}"#;
    let log = played(scenario(
        "monsters",
        "",
        &[("S", "Sleetpin", tough), ("V", "Voltkite", tough)],
        "actions: [Fight(max_rounds: 13)]",
    ));
    let by_sleetpin = |kind| of_kind(&log, kind).filter(|event| event["who"] == "S").count();
    assert_eq!((by_sleetpin("cast"), by_sleetpin("attack")), (4 + 8, 1));
    let whole = events(skirmish(&["run", "assets/templates/monsters/battle.ron", "--format", "json"]).ok());
    assert!(of_kind(&whole, "defeat").count() >= 3);
}

#[test]
fn a_pikeman_strikes_back_only_at_one_beside_it_and_cover_spoils_three_shots_in_ten() {
    let mean = |class, x, formula: &str| {
        let cast = [("A", class, "at: (0, 0)"), ("P", "Pikeman", &format!("at: ({x}, 0)"))];
        let rest = format!(
            r#"map: (rows: ["..T"]), actions: [Attack(who: "A", target: "P")], metrics: {{"it": "{formula}"}}"#
        );
        let odds = piped(&["odds", "-", "--format", "json"], scenario("tactics", "", &cast, &rest)).json();
        crate::support::number(&odds, "/metrics/it/mean")
    };
    assert_close(mean("Rider", 1, "20 - A.health"), 0.9 * (8.0 - 2.0));
    assert_close(mean("Archer", 2, "16 - A.health"), 0.0);
    assert_close(mean("Archer", 2, "24 - P.health"), 0.6 * (8.0 - 4.0));
}

#[test]
fn at_sixty_feet_the_arcanist_spares_its_allies_and_whoever_leaves_a_melee_is_attacked() {
    let (mut storms, mut opportunities) = (0, 0);
    for seed in 0..12 {
        let run = [
            "run",
            "assets/templates/tabletop/on-the-map.ron",
            "--seed",
            &seed.to_string(),
            "--format",
            "json",
        ];
        let log = events(skirmish(&run).ok());
        for hit in of_kind(&log, "damage").filter(|hit| hit["using"] == "Firestorm") {
            assert!(text(hit, "who").starts_with('R'), "{hit}");
            storms += 1;
        }
        opportunities += of_kind(&log, "react").filter(|react| react["using"] == "trigger").count();
    }
    assert!(storms > 0 && opportunities > 0, "{storms}, {opportunities}");
}
