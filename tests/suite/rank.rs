//! `rank`, on a game whose odds are plain: A wins `skill + edge` times in 100.

use serde_json::{Value, json};

use crate::support::{number, on, piped};

/// `fumble` dice are rolled first and ignored, so that candidates with different ones do not share their luck.
fn game(items: &str, class: &str, character: &str) -> String {
    format!(
        r#"(
        rules: (
            constants: {{"a": 0, "b": 0, "c": 0}},
            stats: {{"max_health": 1, "skill": 20, "wit": 10, "edge": "wit / 2", "fumble": 1}},
            classes: {{"Hero": ({class}), "Foe": ()}},
            abilities: {{"Focus": ()}},
            items: {{{items}}},
        ),
        characters: [(name: "B", class: "Hero"), (name: "A", class: "Hero", {character})],
        actions: [Do(who: "A", effects: [
            Repeat(times: "fumble", effects: [Let(name: "ignored", value: "d2")]),
            If(
                when: "chance((skill + edge + 8 * has(owner, 'Focus') + a + b * c) / 100)",
                then: [Damage(amount: 1, to: Enemy)], otherwise: [Damage(amount: 1, to: Owner)],
            ),
        ])],
    )"#
    )
}

fn item(name: &str, slot: &str, price: u32, skill: f64, fumble: u32) -> String {
    let modifiers = format!(r#"[(stat: "skill", add: {skill}), (stat: "fumble", add: {fumble})]"#);
    format!(r#""{name}": (slot: "{slot}", value: {price}, modifiers: {modifiers}),"#)
}

/// Two slots, a trinket that works from the pack, and something that A may not wear.
fn shop(class: &str, character: &str) -> String {
    let items = [
        item("Club", "hand", 10, 4.0, 0),
        item("Sword", "hand", 60, 12.0, 0),
        item("Cap", "head", 20, 2.0, 0),
        item("Helm", "head", 50, 7.0, 0),
        r#""Charm": (value: 30, modifiers: [(stat: "skill", add: 3)]),"#.into(),
        r#""Crown": (slot: "head", requires: "wit > 10", modifiers: [(stat: "skill", add: 50)]),"#.into(),
    ];
    game(&items.concat(), class, character)
}

fn rank(scenario: &str, flags: &str) -> Value {
    on(scenario, &format!("rank {flags} --format json")).json()
}

fn candidates(report: &Value) -> &[Value] {
    report["candidates"].as_array().unwrap()
}

/// Each candidate's name, with a rate in points.
fn table<'a>(report: &'a Value, pointer: &str) -> Vec<(&'a str, f64)> {
    let row = |it: &'a Value| (it["name"].as_str().unwrap(), (number(it, pointer) * 1e8).round() / 1e6);
    candidates(report).iter().map(row).collect()
}

#[test]
fn items_are_ranked_in_all_and_for_their_price() {
    let report = rank(&shop("", ""), "--items A --exact");
    let gains = [("Sword", 12.0), ("Helm", 7.0), ("Club", 4.0), ("Charm", 3.0), ("Cap", 2.0)];
    assert_eq!(table(&report, "/gain/value"), gains);
    let per_price = table(&report, "/worth/per_price/value");
    assert_eq!(per_price.iter().map(|it| it.1).collect::<Vec<_>>(), [0.2, 0.14, 0.4, 0.1, 0.1]);
    assert_eq!([&report["best"]["name"], &report["best_for_price"]["name"]], ["Sword", "Club"]);
    assert_eq!(
        (&report["watched"], &report["left_out"][0]["name"]),
        (&json!({"team": "A"}), &json!("Crown"))
    );
    assert!((number(&report, "/baseline/value") - 0.25).abs() < 1e-12);
    assert_eq!(rank(&shop("", r#"stats: {"wit": 12}"#), "--items A --exact")["best"]["name"], "Crown");
}

#[test]
fn an_item_gains_over_what_it_displaces_and_is_priced_against_an_empty_slot() {
    for (class, own) in
        [(r#"equipped: ["Club"]"#, r#"items: ["Charm"]"#), ("", r#"equipped: ["Club", "Cap"]"#)]
    {
        let report = rank(&shop(class, own), "--items A --exact");
        assert_eq!(table(&report, "/gain/value")[0], ("Sword", 8.0));
        assert_eq!(table(&report, "/worth/total/value")[0], ("Sword", 12.0));
    }
}

#[test]
fn the_settings_of_a_candidate_give_its_result() {
    let scenario =
        shop(r#"equipped: ["Helm"], abilities: ["Focus"]"#, r#"items: ["Charm"], equipped: ["Club"]"#);
    for field in
        ["--items A", "--gear A --budget 60", "--stats A", "--without A", "--vary constants.a=1,2 --team A"]
    {
        for candidate in candidates(&rank(&scenario, &format!("{field} --exact"))) {
            let set =
                candidate["set"].as_array().unwrap().iter().flat_map(|it| ["--set", it.as_str().unwrap()]);
            let odds = piped(
                &["odds", "-", "--format", "json"].into_iter().chain(set).collect::<Vec<_>>(),
                &scenario,
            );
            assert_eq!(odds.json()["teams"]["A"]["win_rate"], candidate["result"]["value"], "{candidate}");
        }
    }
}

#[test]
fn an_item_half_as_strong_again_as_its_price_says_is_first_for_it() {
    let priced = |index: u32| {
        let (price, strength) = (100 + 5 * index, if index == 7 { 1.5 } else { 1.0 });
        item(&format!("I{index}"), "hand", price, strength * f64::from(price) / 10.0, index % 3)
    };
    let report = rank(&game(&(0..30).map(priced).collect::<String>(), "", ""), "--items A -n 10000");
    let best = &report["best_for_price"];
    assert_eq!((&best["name"], &best["worth"]["tied"]), (&json!("I7"), &json!(false)));
    assert!((number(best, "/worth/per_price/value") - 0.0015).abs() < 0.0002, "{best}");
}

#[test]
fn among_equal_items_none_is_a_winner_and_the_first_has_no_luck_in_its_figure() {
    let scenario = game(
        &(1..=12).map(|index| item(&format!("I{index}"), "hand", 10, 10.0, index)).collect::<String>(),
        "",
        "",
    );
    let reports: Vec<Value> =
        (0..20).map(|seed| rank(&scenario, &format!("--items A -n 400 --seed {}", 10 * seed))).collect();
    let all_tied =
        reports.iter().filter(|report| candidates(report).iter().all(|it| it["tied"] == true)).count();
    assert!(all_tied >= 19, "{all_tied} of 20");
    // The mean of 20 has a standard error of 0.5 points. The best of 12 is lucky by 3.9.
    let mean = reports.iter().map(|report| number(report, "/best/result/value")).sum::<f64>() / 20.0;
    assert!((mean - 0.35).abs() < 0.018, "{mean}");
}

#[test]
fn a_race_finds_the_best_of_1000_with_a_fifth_of_the_battles() {
    let vary = "--vary constants.a=0..18:2 --vary constants.b=0..4.5:0.5 --vary constants.c=0..9 --team A";
    let report = rank(&game("", "", ""), &format!("{vary} -n 4000"));
    let best = candidates(&report).iter().find(|it| it["name"] == "a=18, b=4.5, c=9").unwrap();
    assert!(
        candidates(&report).len() == 1000 && (*best == report["candidates"][0] || best["tied"] == true),
        "{best}"
    );
    assert_eq!((&best["set"][1], &best["battles"]), (&json!("constants.b=4.5"), &json!(4000)));
    assert!(number(&report, "/battles") < 1000.0 * 4000.0 / 5.0, "{}", report["battles"]);
    for candidate in candidates(&report) {
        assert!(number(candidate, "/gain/interval/0") < number(candidate, "/gain/interval/1"), "{candidate}");
    }
}

#[test]
fn exact_ties_are_marked_and_a_game_without_chance_is_exact() {
    let vary = "--vary constants.b=1,2 --vary constants.c=-1,-2,-4 --set constants.a=0.1 --team A";
    let tied = |report: &Value| candidates(report).iter().filter(|it| it["tied"] == true).count();
    assert_eq!(tied(&rank(&game("", "", ""), &format!("{vary} --exact"))), 0);
    let report = rank(
        &game("", "", ""),
        "--vary constants.b=1,2 --vary stats.fumble=1..3 --set constants.c=1 --team A --exact",
    );
    assert_eq!((tied(&report), &report["best"]["name"]), (3, &json!("b=2, fumble=1")));
    // With 1 health a blow, B falls in as many rounds as it has health.
    let slog = r#"(rules: (stats: {"max_health": 9}, attack: [Damage(amount: 1)], classes: {"M": ()}),
        characters: [(name: "A", class: "M"), (name: "B", class: "M")])"#;
    let report = rank(slog, "--vary characters.B.stats.max_health=5,3,7 --metric rounds --lowest");
    assert_eq!(
        table(&report, "/gain/value"),
        [("max_health=3", -600.0), ("max_health=5", -400.0), ("max_health=7", -200.0)]
    );
    assert_eq!([&report["exact"], &report["battles"]], [&json!(true), &json!(4)]);
}

#[test]
fn less_is_better_of_what_a_team_minimizes() {
    let slog = r#"(rules: (stats: {"max_health": 9}, attack: [Damage(amount: 1)], classes: {"M": ()}),
        characters: [(name: "A", class: "M"), (name: "B", class: "M")])"#;
    let vary = "--vary characters.B.stats.max_health=5,3,7 --exact --play A=best --minimize rounds";
    for (metric, lowest, best) in [("rounds", true, "max_health=3"), ("actions", false, "max_health=7")] {
        let report = rank(slog, &format!("{vary} --metric {metric}"));
        assert_eq!([&report["lowest"], &report["best"]["name"]], [&json!(lowest), &json!(best)]);
    }
}

#[test]
fn gear_is_every_set_within_the_budget_whatever_was_worn() {
    let report = rank(&shop(r#"equipped: ["Helm"]"#, ""), "--gear A --budget 60 --exact");
    let sets = [
        ("Sword", 37.0),
        ("Club + Helm", 36.0),
        ("Helm", 32.0),
        ("Club + Cap", 31.0),
        ("Club", 29.0),
        ("Cap", 27.0),
        ("nothing", 25.0),
    ];
    assert_eq!(table(&report, "/result/value"), sets);
    assert_eq!(rank(&shop("", ""), "--gear A -n 2000")["best"]["name"], "Sword + Helm");
}

#[test]
fn past_10000_sets_gear_is_searched_locally() {
    // Up to 8 of 14 can be chosen in 12,911 ways. The first guess is not the best.
    let ring =
        |index: u32| item(&format!("R{index}"), &format!("s{index}"), 10, f64::from(index * 5 % 14) / 2.0, 0);
    let scenario = game(&(0..14).map(ring).collect::<String>(), "", "");
    for method in ["--exact", "-n 4000"] {
        let report = rank(&scenario, &format!("--gear A --budget 80 {method}"));
        let best =
            candidates(&report).iter().find(|it| it["name"] == "R2 + R4 + R5 + R7 + R8 + R10 + R11 + R13");
        assert!(
            best.is_some_and(|best| *best == report["candidates"][0] || best["tied"] == true),
            "{}",
            report["best"]
        );
        assert!(report["local"] == true && candidates(&report).iter().all(|it| number(it, "/price") <= 80.0));
    }
}

#[test]
fn a_point_of_each_stat_is_a_centred_difference() {
    let scenario =
        game("", "", r#"stats: {"fumble": 0}"#).replace("skill + edge", "skill * skill / 20 + edge");
    let report = rank(&scenario, "--stats A --exact");
    // (21² - 19²) / 20 / 2 is 2, where a step upwards alone would give 2.05.
    assert_eq!(table(&report, "/gain/value")[..3], [("skill", 2.0), ("edge", 1.0), ("wit", 0.5)]);
    assert_eq!(report["candidates"][1]["set"], json!(["characters.A.stats.edge=(wit / 2) + 1"]));
    // With any less skill, the chance would be below 0.
    let report = rank(&game("", "", r#"stats: {"skill": -5}"#), "--stats A -n 4000");
    let skill = candidates(&report).iter().find(|it| it["name"] == "skill").unwrap();
    assert!(
        skill["steps"] == json!([0.0, 1.0]) && (number(skill, "/gain/value") - 0.01).abs() < 0.012,
        "{skill}"
    );
}

#[test]
fn the_greatest_loss_comes_first() {
    let scenario = shop(r#"abilities: ["Focus"], equipped: ["Sword"]"#, r#"items: ["Charm"]"#);
    let losses = [("Sword", -12.0), ("Focus", -8.0), ("Charm", -3.0)];
    assert_eq!(table(&rank(&scenario, "--without A --exact"), "/gain/value"), losses);
    assert!(on(&scenario, "rank --without A").ok().starts_with("Sword is what A misses most: -1"));
}

#[test]
fn every_format_is_the_same_bytes_on_any_number_of_threads() {
    for format in ["text", "json", "csv"] {
        let run = |threads| {
            on(&shop("", ""), &format!("rank --items A -n 900 --format {format} --threads {threads}")).ok()
        };
        assert!(run(1) == run(2) && run(1) == run(5), "{format}");
    }
    let csv = on(&shop("", ""), "rank --items A --exact --format csv").ok();
    assert!(
        csv.lines().nth(1).unwrap().ends_with(r#",2,false,"characters.A.equipped=[""Sword""]""#),
        "{csv}"
    );
}

#[test]
fn a_question_without_candidates_is_refused() {
    let bare = game("", "", "");
    on(&bare, "rank").refused(&["--items"]);
    on(&bare, "rank --items A --stats A").refused(&["cannot be used with"]);
    on(&bare, "rank --items A --budget 5").refused(&["--budget"]);
    on(&bare, "rank --items Q").refused(&["no character `Q`"]);
    for field in ["--items", "--gear", "--without"] {
        on(&bare, &format!("rank {field} A")).refused(&["nothing to rank"]);
    }
    on(&bare, "rank --vary constants.a=1..400 --vary constants.b=1..400").refused(&["100,000 candidates"]);
    on(&bare, "rank --vary constants.a=0..200:10").refused(&["chance(", "with constants.a=80"]);
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_gives_the_race_as_it_stood() {
    let rank = "rank assets/scenarios/duel.ron --vary stats.bonus=1,2 -n 1e11 --format json";
    let report = crate::support::interrupted(crate::support::program().args(rank.split(' '))).json_with(130);
    assert!(report["partial"] == true && candidates(&report).iter().all(|it| it["tied"] == true), "{report}");
    assert_eq!(candidates(&report).len(), 2);
}

#[test]
fn cards_are_among_what_can_be_done_without_and_pools_without_a_maximum_are_no_stats() {
    // A's whole deck is in its hand. It wins with the Jab, and cannot without it.
    let scenario = r#"(
        rules: (
            stats: {"max_health": 1}, pools: {"block": (start: 0)}, basic_attack: (requires: "false"),
            abilities: {"Jab": (effects: [Damage(amount: 1)]), "Dud": (requires: "false")},
            classes: {
                "Post": (),
                "Player": (deck: {"Dud": 1, "Jab": 2}, triggers: [(on: TurnStart, effects: [Draw(count: 3)])], tactics: [(use: "Jab")]),
            },
        ),
        characters: [(name: "A", class: "Player"), (name: "B", class: "Post")],
        actions: [Fight(max_rounds: 1)],
    )"#;
    let gains = |field: &str| {
        let report = on(scenario, &format!("rank {field} A --exact --format json")).json();
        let each = report["candidates"].as_array().unwrap().iter();
        Value::from_iter(each.map(|it| json!([it["name"], it["gain"]["value"]])))
    };
    assert_eq!(gains("--without"), json!([["Jab", -1.0], ["Dud", 0.0]]));
    assert_eq!(Vec::from_iter(gains("--stats").as_array().unwrap().iter().map(|it| &it[0])), ["max_health"]);
}

fn case(name: &str) -> String {
    std::fs::read_to_string(crate::support::repository(&format!("tests/cases/misreads/{name}.ron"))).unwrap()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn gear_is_only_what_can_be_worn_together() {
    let both_ways = case("gear-requires");
    let one_way = both_ways.replace(r#"requires: "not has(owner, 'offhand')","#, "");
    for scenario in [&both_ways, &one_way] {
        let report = rank(scenario, "--gear Hero --metric damage");
        assert_eq!(names(&report["candidates"]), ["Sword + Dirk", "Greataxe", "Sword", "Dirk", "nothing"]);
        assert_eq!(report["best"]["result"]["value"], 12.0);
        // Nor is an item ranked that would come between the character and what it wears.
        let report =
            rank(scenario, r#"--items Hero --metric damage --set characters.Hero.equipped=["Dirk"]"#);
        assert_eq!(names(&report["left_out"]), ["Greataxe"]);
    }
}

#[test]
fn gear_has_an_item_that_others_make_wearable() {
    let needy = |name: &str, wit: u32, skill: u32| {
        let modifiers = format!(r#"[(stat: "wit", add: 2), (stat: "skill", add: {skill})]"#);
        format!(r#""{name}": (slot: "{name}", value: 10, requires: "wit >= {wit}", modifiers: {modifiers}),"#)
    };
    // Wit is 10. The Crown needs the Cap, and the Orb needs both. The Rod and the Staff would need each other.
    let chain = [
        needy("Orb", 14, 9),
        needy("Crown", 12, 5),
        needy("Cap", 0, 0),
        needy("Rod", 18, 9),
        needy("Staff", 18, 9),
    ];
    let report = rank(&game(&chain.concat(), "", ""), "--gear A --exact");
    assert_eq!(names(&report["candidates"]), ["Orb + Crown + Cap", "Crown + Cap", "Cap", "nothing"]);
    assert_eq!(names(&report["left_out"]), ["Rod", "Staff"]);
    // The same among too many sets to try them all.
    let junk = (0..12).map(|index| item(&format!("J{index}"), &format!("s{index}"), 1, -0.5, 0));
    let report = rank(&game(&(chain.concat() + &junk.collect::<String>()), "", ""), "--gear A --exact");
    assert_eq!([&report["local"], &report["best"]["name"]], [&json!(true), &json!("Orb + Crown + Cap")]);
    assert_eq!(names(&report["left_out"]), ["Rod", "Staff"]);
}

#[test]
fn an_item_that_cannot_be_used_is_left_out_and_one_that_is_not_used_says_so() {
    let scenario = case("unused-potion");
    let potion =
        |report: &Value| candidates(report).iter().find(|it| it["name"] == "Potion").unwrap().clone();
    let report = rank(&scenario, "--items A --exact");
    assert_eq!((names(&report["left_out"]), &report["best"]["name"]), (vec!["Crown"], &json!("Axe")));
    assert_eq!(potion(&report)["unused"], "no tactic of A uses it");
    for output in ["", " --html -"] {
        let said = on(&scenario, &format!("rank --items A --exact{output}")).unwrapped();
        assert!(said.contains("Potion (no tactic of A uses it)") && said.contains("never used"), "{said}");
    }
    let drinking = |when: &str| {
        format!(r#"--items A --exact --set characters.A.tactics=[(use:"Potion",when:"{when}")]"#)
    };
    assert_eq!(potion(&rank(&scenario, &drinking("health>99")))["unused"], "A did not use it in 200 battles");
    // Its `requires` does not hold as the battle begins, but does later.
    let drunk = potion(&rank(&scenario, &(drinking("true") + " --set items.Potion.requires=health<5")));
    assert!(drunk["unused"].is_null() && number(&drunk, "/gain/value") > 0.0, "{drunk}");
}

#[test]
fn what_helps_an_enemy_is_not_said_to_help_the_character() {
    let scenario =
        game(&[item("Curse", "hand", 0, -5.0, 0), item("Club", "hand", 0, 4.0, 0)].concat(), "", "");
    let worn = r#"--set characters.A.equipped=["Curse"] --set characters.A.abilities=["Focus"]"#;
    for (question, headline) in [
        ("--items A --team B", "Curse does most for B when A has it: +5"),
        ("--gear A --team B", "Curse does most for B when A has it: +5"),
        ("--gear A --lowest", "Curse does most against A when A has it: -5"),
        ("--gear A --team B --lowest", "Club does most against B when A has it: -4"),
        ("--stats A --team B --lowest", "max_health is the stat of A that does most against B"),
        (&format!("--without A --team B {worn}"), "Curse does most for B, of all that A has: -5"),
    ] {
        let said = on(&scenario, &format!("rank {question} --exact")).unwrapped();
        assert!(said.starts_with(headline), "{said}");
    }
}
