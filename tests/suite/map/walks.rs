//! Where characters start, and how they walk and are pushed.

use skirmish::{BattleSetup, Choice, Engine, Move, Position, Status};

use super::{play, play_case, scenario};

const MELEE: &str = "movement: 3, basic_attack: (range: 1)";
const ROUND: &str = "Fight(max_rounds: 1)";

fn does(effects: &str) -> String {
    format!(r#"Do(who: "A", effects: [{effects}]),"#)
}

#[test]
fn crowds_summons_and_the_revived_take_the_nearest_free_squares_in_reading_order() {
    let cast = [r#"G, team: "g", count: 4, at: (1, 1)"#, "A, at: (1, 0)"];
    let actions = r#"Do(who: "A", effects: [Summon(class: "Unit", name: "Pet")]), Damage(who: "G 1", amount: 100),
        Do(who: "G 2", effects: [Walk(toward: Select(side: Allies, state: Defeated), within: 0)]), Do(who: "G 1", effects: [Heal(amount: 1)])"#;
    let played = play("size: (4, 3)", "", &cast, actions);
    let squares =
        |kind| Vec::from_iter(played.of(kind).iter().map(|event| event["at"].to_string())).join(" ");
    assert_eq!(squares("enter"), "[1,1] [0,1] [2,1] [1,2] [1,0] [0,0]");
    assert_eq!((&*played.steps("G 2"), &*squares("place")), ("1,1", "[0,1]"));
}

#[test]
fn without_a_square_two_teams_start_at_opposite_ends() {
    play(
        "size: (30, 1)",
        "",
        &["A", "B"],
        r#"Expect(that: "A.x == 0 and B.x == 29 and distance(A, B) == 29")"#,
    );
}

#[test]
fn a_fight_can_have_its_own_map_and_squares() {
    let actions = r#"Fight(max_rounds: 1), Fight(max_rounds: 1, map: (size: (9, 9)), at: {"A": (4, 4), "them": (8, 8)}),
        Expect(that: "A.x == 4 and X.x + X.y == 16 and Y.y == 7"), Fight(max_rounds: 1), Expect(that: "A.x == 1 and A.y == 0")"#;
    let played = play(
        "size: (5, 1)",
        "",
        &["A, at: (1, 0)", r#"X, team: "them", at: (3, 0)"#, r#"Y, team: "them", at: (4, 0)"#],
        actions,
    );
    assert_eq!(played.of("map").len(), 3);
}

#[test]
fn a_reserve_has_no_square_until_it_takes_one_over() {
    let cast = [r#"A, team: "us", at: (2, 0)"#, r#"B, team: "us", reserve: true"#, "X, at: (4, 0)"];
    let switch = does("Switch(to: Select(side: Allies, state: Reserve))");
    play(
        "size: (5, 1)",
        "",
        &cast,
        &format!(
            r#"Expect(that: "B.x == -1 and not can_see(B, X)"), {switch} Expect(that: "B.x == 2 and A.x == -1")"#
        ),
    );
}

#[test]
fn one_who_cannot_get_in_range_walks_towards_the_nearest_enemy_by_the_cheapest_way() {
    let rules = format!(r#"{MELEE}, terrain: {{"~": (cost: 4)}}"#);
    let played = play(
        r#"rows: [".......", ".~.....", "......."]"#,
        &rules,
        &["A, at: (0, 1)", r#"B, at: (6, 1), tactics: [(use: "pass")]"#],
        "Fight(max_rounds: 3)",
    );
    assert_eq!(played.steps("A"), "0,0 1,0 2,0 3,0 4,0 5,0 6,0");
    assert_eq!((&*played.deeds("A"), &*played.hits()), ("pass pass attack", "B 10"));
    assert!(!played.lines().contains(&"A passes") && played.lines().contains(&"A moves to (2, 0)"));
}

#[test]
fn one_behind_an_ally_comes_up_behind_it_or_passes_through_if_the_ruleset_allows() {
    let cast = [
        r#"A, team: "us", at: (0, 0)"#,
        r#"B, team: "us", at: (2, 0), tactics: [(use: "pass")]"#,
        r#"X, at: (4, 0), tactics: [(use: "pass")]"#,
    ];
    assert_eq!(play("size: (5, 1)", MELEE, &cast, ROUND).steps("A"), "1,0");
    let through = play("size: (5, 1)", &format!("{MELEE}, allies_pass: true"), &cast, ROUND);
    assert_eq!((&*through.steps("A"), &*through.hits()), ("1,0 2,0 3,0", "X 10"));
    // The ally's square is in the path, and counts as a step, also where triggers hear of each step.
    for triggers in ["", r#"triggers: [(on: Moving, effects: [])]"#] {
        let rules = format!("allies_pass: true, {triggers}");
        let walk = |steps| does(&format!("Walk(toward: Enemies, steps: {steps})"));
        let steps = [2, 3].map(|steps| play("size: (5, 1)", &rules, &cast, &walk(steps)).steps("A"));
        assert_eq!(steps, ["1,0", "1,0 2,0 3,0"]);
    }
}

#[test]
fn steps_spend_a_pool_if_movement_names_one() {
    let rules = r#"pools: {"legs": (max: 5)}, movement: "legs", basic_attack: (range: 1), attack: []"#;
    let cast = ["A, at: (0, 0)", "B, at: (29, 0)"];
    play(
        "size: (30, 1)",
        rules,
        &cast,
        r#"Fight(max_rounds: 3), Expect(that: "A.x == 5 and A.legs == 0 and B.x == 24")"#,
    );
}

#[test]
fn a_walk_effect_counts_steps_and_stays_if_it_is_near_or_has_no_way() {
    let cast = ["A, at: (0, 0)", "B, at: (6, 0)"];
    let steps = |map, effect| play(map, r#"terrain: {"~": (cost: 9)}"#, &cast, &does(effect)).steps("A");
    let open = r#"rows: [".~......."]"#;
    assert_eq!(steps(open, "Walk(toward: Enemies, steps: 2)"), "1,0 2,0");
    assert_eq!(steps(open, "Walk(toward: Enemies, within: 3)"), "1,0 2,0 3,0");
    assert_eq!(steps(open, "Walk(toward: Enemies, within: 6)"), "");
    assert_eq!(steps(r#"rows: ["...#..."]"#, "Walk(toward: Enemies)"), "");
    assert_eq!(steps(r#"rows: ["...#..."]"#, "Walk(toward: Enemies, within: 4)"), "1,0 2,0");
    let retreat =
        play("size: (5, 5)", "", &["A, at: (2, 2)", "B, at: (2, 1)"], &does("Walk(away: Enemies, steps: 2)"));
    assert_eq!(retreat.steps("A"), "1,2 0,2");
}

#[test]
fn a_push_goes_straight_until_something_is_in_the_way_and_a_pull_stops_next_to_the_puller() {
    let moved = r#"triggers: [(on: Moving, effects: [Say(text: "moving")]), (on: Moved, effects: [Say(text: "{name} by {target.name}")])]"#;
    let pushed = |map, at, steps| {
        play(
            map,
            moved,
            &["A, at: (0, 0)", &format!("B, at: {at}")],
            &does(&format!("Push(steps: {steps}, to: Enemy)")),
        )
    };
    let against_wall = pushed(r#"rows: ["....#."]"#, "(1, 0)", 9);
    assert_eq!((&*against_wall.steps("B"), &*against_wall.said()), ("2,0 3,0", "B by A"));
    assert_eq!(pushed("size: (6, 1)", "(4, 0)", -9).steps("B"), "3,0 2,0 1,0");
    assert_eq!(pushed("size: (4, 4), grid: Diagonal", "(1, 1)", 9).steps("B"), "2,2 3,3");
    assert_eq!(pushed("size: (4, 4), grid: Hex", "(0, 1)", 9).steps("B"), "1,2 1,3");
}

#[test]
fn a_trigger_hears_each_step_before_it_is_taken_and_can_stop_the_walk() {
    let rules = |effect| {
        format!(
            r#"{MELEE}, triggers: [(on: Moving, of: Enemies, when: "distance(owner, subject) == 1 and distance(owner, destination) > 1", effects: [{effect}]),
                (on: Moved, effects: [Say(text: "at {{x}}")])]"#
        )
    };
    let idle = r#"team: "them", tactics: [(use: "pass")]"#;
    let cast = [
        r#"A, at: (0, 0), tactics: [(when: "target.x == 4")]"#,
        &format!("X, at: (1, 1), {idle}"),
        &format!("Y, at: (4, 0), {idle}"),
    ];
    let struck = play("size: (5, 2)", &rules("Damage(amount: \"subject.x\")"), &cast, ROUND);
    assert_eq!((&*struck.steps("A"), &*struck.hits(), &*struck.said()), ("1,0 2,0 3,0", "A 1, Y 10", "at 3"));
    // Stopped beside another enemy, it chooses again from there.
    let stopped = play("size: (5, 2)", &rules("Cancel()"), &cast, ROUND);
    assert_eq!((&*stopped.steps("A"), &*stopped.hits(), &*stopped.said()), ("1,0", "X 10", "at 1"));
    assert_eq!(play("size: (5, 2)", &rules("Damage(amount: 100)"), &cast, ROUND).steps("A"), "1,0");
}

#[test]
fn two_sides_that_cannot_reach_each_other_time_out_without_searching_the_map() {
    let rows = vec![format!(r#""{0}#{0}""#, ".".repeat(127)); 256].join(",");
    let played = play(&format!("rows: [{rows}]"), MELEE, &["A", "B"], "Fight()");
    assert_eq!((&*played.outcome(), played.of("walk").len()), ("timeout -", 0));
}

#[test]
fn a_player_walks_to_any_square_that_it_can_reach_and_then_acts() {
    let engine = Engine::new();
    let loaded =
        engine.parse(&scenario("size: (5, 1)", MELEE, &["A, at: (1, 0)", "B, at: (4, 0)"], ROUND)).unwrap();
    let mut battle = engine.start(BattleSetup::new(&loaded).player("A")).unwrap();
    battle.run().unwrap();
    assert_eq!(
        battle.prompt().choices(),
        [Choice::walk(0, 0), Choice::walk(2, 0), Choice::walk(3, 0), Choice::pass()]
    );
    for reloads in 0..2 {
        battle = engine
            .start(BattleSetup::restore(&loaded, battle.save().unwrap().to_string().parse().unwrap()))
            .unwrap();
        if reloads == 0 {
            battle.submit(&Choice::walk(3, 0)).unwrap();
        }
    }
    assert_eq!(battle.step().unwrap(), Status::Waiting);
    battle = engine
        .start(BattleSetup::restore(&loaded, battle.save().unwrap().to_string().parse().unwrap()))
        .unwrap();
    assert_eq!(battle.get::<Position>("A").unwrap().get(), Some([3, 0]));
    assert_eq!(battle.prompt().choices(), [Choice::attack("B"), Choice::walk(2, 0), Choice::pass()]);
    assert_eq!(battle.prompt().choices()[1].action, Move::Walk);
}

#[test]
fn one_who_has_acted_from_a_distance_does_not_then_close_in() {
    let scenario = r#"(
        rules: (
            stats: {"max_health": 20}, movement: 4, basic_attack: (requires: "false", range: 1),
            abilities: {"Spark": (range: 4, uses: 1, effects: [Damage(amount: 1)])},
            classes: {
                "Mage": (turn: ManyActions, abilities: ["Spark"], tactics: [(use: "Spark", keep_distance: 4)]),
                "Post": (movement: 0),
            },
        ),
        map: (size: (5, 1)),
        characters: [(name: "Mage", class: "Mage", at: (0, 0)), (name: "Post", class: "Post", at: (4, 0))],
        actions: [
            Fight(max_rounds: 1), Expect(that: "Mage.x == 0 and Post.health == 19"),
            Fight(max_rounds: 1), Expect(that: "Mage.x == 3"),
        ],
    )"#;
    let log = crate::support::on(scenario, "run --explain").ok();
    assert_eq!(log.matches("no tactic is possible, so it walks towards the enemy").count(), 1, "{log}");
}

#[test]
fn nothing_passes_between_walls_that_touch_at_their_corners() {
    play_case("diagonal-wall");
    play_case("sight-clips-wall");
    let cast = ["A, at: (0, 0)", "B, at: (1, 1)"];
    let push = does("Push(steps: 9, to: Enemy)");
    let pushed = |rows| play(&format!("grid: Diagonal, rows: {rows}"), "", &cast, &push).steps("B");
    assert_eq!(pushed(r##"["...", "..#", ".#."]"##), "");
    assert_eq!(pushed(r##"["...", "..#", "..."]"##), "2,2");
}

#[test]
fn without_a_way_to_an_enemy_one_walks_into_range_of_it() {
    play_case("archer-across-chasm");
    let rules = format!(
        r#"{MELEE}, terrain: {{"~": (blocks_steps: true)}}, abilities: {{
            "Bolt": (range: 3, effects: [Damage(amount: 1)]), "Ray": (range: 4, effects: [Damage(amount: 1)]),
            "Mend": (range: 3, targets: Ally, effects: [Heal(amount: 1)]),
        }}"#
    );
    let post = r#"X, at: (9, 0), tactics: [(use: "pass")]"#;
    let steps = |map, cast: &[&str]| play(map, &rules, cast, "Fight(max_rounds: 3)").steps("A");
    let chasm = r#"rows: [".......~~."]"#;
    let caster = r#"A, team: "us", at: (0, 0), abilities: ["Ray", "Bolt"], tactics: [(use: "Bolt")]"#;
    assert_eq!(steps(chasm, &[caster, post]), "1,0 2,0 3,0 4,0 5,0 6,0");
    assert_eq!(steps(chasm, &[r#"A, at: (0, 0), abilities: ["Mend"]"#, post]), "");
    // An ally holds the only bridge, so the caster takes the long way round to the bank.
    let bridge = r#"rows: [".......~~.", ".########.", ".........."]"#;
    let ally = r#"B, team: "us", at: (1, 2), tactics: [(use: "pass")]"#;
    assert_eq!(
        steps(bridge, &[&caster.replace("(0, 0)", "(0, 2)"), ally, post]),
        "0,1 0,0 1,0 2,0 3,0 4,0 5,0 6,0"
    );
}

#[test]
fn an_enemy_behind_a_diagonal_wall_is_approached_around_it() {
    let cast = ["A, at: (0, 1)", r#"X, at: (1, 2), tactics: [(use: "pass")]"#];
    let rules = "movement: 1, basic_attack: (range: 1)";
    let played =
        play(r##"grid: Diagonal, rows: ["...", ".#.", "#.."]"##, rules, &cast, "Fight(max_rounds: 2)");
    assert_eq!((&*played.steps("A"), &*played.hits()), ("1,0 2,1", "X 10"));
}

#[test]
fn one_who_loses_its_turn_on_the_way_stops_there() {
    assert_eq!(play_case("held-keeps-walking").steps("Runner"), "");
    let steps = |trap: &str, actions: &str| {
        let rules = format!(
            r#"{MELEE}, statuses: {{"Held": (skips_turn: true)}}, triggers: [(on: Moving, when: "x == 1", effects: [{trap}])]"#
        );
        play(
            "size: (5, 1)",
            &rules,
            &["A, at: (0, 0)", r#"X, at: (4, 0), tactics: [(use: "pass")]"#],
            actions,
        )
        .steps("A")
    };
    let hold = r#"Apply(status: "Held", to: Owner)"#;
    assert_eq!(steps("EndTurn()", ROUND), "1,0");
    assert_eq!(steps(hold, &does("Walk(toward: Enemies)")), "1,0");
    // An effect can still move a character who is held already.
    assert_eq!(steps(hold, &does(&format!("{hold}, Walk(toward: Enemies)"))), "1,0 2,0 3,0");
}

#[test]
fn an_attack_of_opportunity_tells_whose_step_provoked_it() {
    let rules = format!(
        r#"{MELEE}, pools: {{"reaction": (max: 1)}},
        triggers: [(on: Moving, of: Enemies, when: "subject.x == 1", cost: {{"reaction": 1}}, effects: [Perform(to: Subject)])]"#
    );
    let (cast, walk) = (["A, at: (0, 0)", "X, at: (4, 0)"], does("Walk(toward: Enemies)"));
    let played = play("size: (5, 1)", &rules, &cast, &walk);
    let next = Vec::from_iter(played.of("walk").iter().map(|part| part["next"].to_string()));
    assert_eq!(
        (next.join(" "), played.of("react")[0]["step"].to_string()),
        ("[2,0] [3,0] null".into(), "[2,0]".into())
    );
    let log = crate::support::on(&scenario("size: (5, 1)", &rules, &cast, &walk), "run --explain").ok();
    assert_eq!(log.matches("provoked by A, who steps from (1, 0) to (2, 0)").count(), 1, "{log}");
}
