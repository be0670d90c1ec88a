//! `--html`: the pages as text here, and in a browser by way of `tests/browser`.

use std::process::Command;

use crate::support::{Folder, finish, repository, skirmish};

const MARKUP: &str = "</script><b>x</b>";
const ESCAPED: &str = "&lt;/script&gt;&lt;b&gt;x&lt;/b&gt;";
const PARTY: &str = "assets/scenarios/party.ron";

/// A short duel, in which `NAME` is a character, its team and its class.
const DUEL: &str = r#"Scenario(
    rules: (
        stats: {"max_health": 10, "power": 0},
        attack: [Damage(amount: "1d4 + power")],
        classes: {"NAME": (), "Other": ()},
        items: {"NAME": (value: 10, slot: "hand", modifiers: [(stat: "power", add: 1)]), "Rag": (value: 5)},
    ),
    characters: [(name: "NAME", class: "NAME", stats: {"power": 1}), (name: "B", class: "Other", stats: {"power": 0})],
    expect: [WinRate(team: "NAME", min: 0.4, max: 0.9)],
)"#;

/// Each page, and the command that makes it from `FILE`.
const DUEL_PAGES: [(&str, &str); 12] = [
    ("run", "run FILE"),
    ("sim", "sim FILE -n 100"),
    ("odds", "odds FILE"),
    ("curve", "sweep FILE --vary characters.B.stats.power=0..3 --target 0.5 -n 50"),
    ("map", "sweep FILE --vary characters.B.stats.power=0..3 --vary rules.stats.max_health=5,10 -n 50"),
    ("tune", "tune FILE --vary characters.B.stats.power=0..8 --target 0.5 -n 50"),
    ("fit", "tune FILE --vary characters.B.stats.power=0..8 --expect -n 50"),
    ("rows", "sweep FILE --rows rows.csv -n 50"),
    ("rank", "rank FILE --items B -n 50"),
    ("matchups", "matchups FILE -n 20"),
    ("compare", "compare FILE --set characters.B.stats.power=3 -n 100"),
    ("bench", "bench FILE -n 20 --repeats 1 --crowds 0"),
];

/// A folder with the duel in it, and the path of that. A benchmark names no character, so the path holds the markup too.
fn marked_duel() -> (Folder, String) {
    let (folder, file) = (Folder::new(), format!("{MARKUP}.ron"));
    folder.write(&file, DUEL.replace("NAME", MARKUP));
    folder.write("rows.csv", format!("name,characters.B.stats.power\nEven,1\n{MARKUP},6\n"));
    (folder, file)
}

#[track_caller]
fn page(folder: &Folder, command: &str, file: &str) -> String {
    let words = command.split(' ').map(|word| if word == "FILE" { file } else { word });
    let ran = folder.skirmish(&words.chain(["--html", "page.html"]).collect::<Vec<_>>());
    // The duel's sheet has a row that is not as expected.
    assert_eq!(ran.code, Some(command.contains("--rows").into()), "{}", ran.err);
    folder.read("page.html")
}

#[track_caller]
fn page_of(command: &str, scenario: &str) -> String {
    page(Folder::new().write("battle.ron", scenario), command, "battle.ron")
}

/// What lies between two pieces of a page.
#[track_caller]
fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    page.split_once(start).and_then(|(_, rest)| rest.split_once(end)).expect("the page has both").0
}

/// A page without the marks that keep flags from wrapping.
fn unmarked(page: &str) -> String {
    page.replace("<span class=\"flag\">", "").replace("</span>", "")
}

/// Two sides that take 1 health a turn from each other.
fn slog(health: u32, count: u32) -> String {
    format!(
        r#"Scenario(
            rules: (stats: {{"max_health": {health}}}, attack: [Damage(amount: "1")], classes: {{"C": ()}}),
            characters: [(name: "A", class: "C", team: "a", count: {count}), (name: "B", class: "C", team: "b", count: {count})],
            actions: [Fight(max_rounds: 100000)],
        )"#
    )
}

#[test]
fn a_name_that_is_markup_stays_text_on_every_page() {
    let (folder, file) = marked_duel();
    for (name, command) in DUEL_PAGES {
        let page = page(&folder, command, &file);
        assert!(!page.contains("<b>"), "{name}");
        assert_eq!(page.matches("</script>").count(), usize::from(matches!(name, "run" | "sim")), "{name}");
        let part = if name == "bench" { "footer>" } else { "main>" };
        assert!(between(&page, &format!("<{part}"), &format!("</{part}")).contains(ESCAPED), "{name}");
    }
}

#[test]
fn the_same_command_writes_the_same_page() {
    let (folder, file) = marked_duel();
    for (name, command) in DUEL_PAGES.into_iter().filter(|(name, _)| *name != "bench") {
        assert!(page(&folder, command, &file) == page(&folder, command, &file), "{name}");
    }
}

#[test]
fn a_page_says_what_made_it() {
    let page = unmarked(&page_of("sim FILE -n 10 --seed 77", &slog(3, 1)));
    let footer = between(&page, "<footer>", "</footer>");
    let command = "skirmish sim battle.ron -n 10 --seed 77 --html page.html";
    for part in [command, "<div>battle.ron</div>", "<dd>77</dd>", env!("CARGO_PKG_VERSION")] {
        assert!(footer.contains(part), "`{part}` is not in {footer}");
    }
}

#[test]
fn the_upset_on_a_sim_page_replays_a_win_of_the_weaker_side() {
    let folder = Folder::new();
    folder.write("battle.ron", DUEL.replace("NAME", "A"));
    let sim = unmarked(&page(&folder, "sim FILE -n 500 --seed 5", "battle.ron"));
    assert!(between(&sim, "<h1>", "</h1>").starts_with("A wins"));
    let upset = between(between(&sim, "An upset</dt>", "</dd>"), "<code>skirmish ", "</code>");
    assert!(between(&page(&folder, upset, ""), "<h1>", "</h1>").starts_with("Victory for B"));
}

#[test]
fn a_failed_run_leaves_an_existing_page_whole() {
    let folder = Folder::new();
    folder.write("battle.ron", slog(5, 1));
    let before = page(&folder, "run FILE", "battle.ron");
    // The third round divides by zero.
    folder.write("battle.ron", slog(5, 1).replace(r#"amount: "1""#, r#"amount: "1 + 0 / (3 - round)""#));
    for command in ["run", "sim", "odds"] {
        folder.skirmish(&[command, "battle.ron", "--html", "page.html"]).refused(&["zero"]);
        assert!(folder.read("page.html") == before, "{command}");
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2, "a temporary file was left behind");
}

#[test]
fn a_long_battle_gives_a_bounded_replay_that_still_shows_its_end() {
    let page = page_of("run FILE", &slog(4_000, 1));
    // 4,000 rounds, 7,999 attacks with a hit each, a defeat and a victory are 20,000 lines.
    assert!(page.contains("Left out: 17,000 lines after step 3,000."));
    assert!(page.contains("after 4,000 rounds and 7,999 actions"));
    let last_step = between(&page, "data-changes=\"", "\"").rsplit("{&quot;0&quot;").next().unwrap();
    assert!(last_step.contains(",1.0,4000.0]") && last_step.contains(",0.0,4000.0]"), "{last_step}");
    assert!(page.len() < 2_000_000);
}

#[test]
fn a_crowd_gets_cards_for_twelve_of_each_team() {
    let page = page_of("run FILE", &slog(1, 100));
    assert_eq!(page.matches("class=\"card\"").count(), 24);
    assert!(page.contains("Left out: the cards of 176 characters."));
}

#[test]
fn a_large_sweep_gives_a_bounded_page() {
    let page = page_of("sweep FILE --vary rules.stats.max_health=1..120 -n 1", &slog(1, 1));
    assert_eq!(page.matches("scope=\"row\"").count(), 101);
    assert!(page.contains("Left out: 19 of 120 points"));
}

#[test]
fn a_heat_map_outlines_the_cells_nearest_the_target() {
    let scenario = slog(1, 1).replace("actions:", r#"metrics: {"size": "A.max_health"}, actions:"#);
    let axes = "--vary rules.stats.max_health=2,4,6,8 --vary characters.B.level=1";
    let page = page_of(
        &format!("sweep FILE {axes} --metric size --target 5.5 -n 2"),
        &scenario.replace(", count: 1", ""),
    );
    assert_eq!(page.matches("shaded marked").count(), 1);
    assert!(between(&page, "shaded marked", " <small>").ends_with(">6"));
}

#[test]
fn a_single_point_or_a_battle_without_a_fight_still_gives_a_page() {
    let peace = slog(5, 1).replace("Fight(max_rounds: 100000)", "");
    for command in
        ["run FILE", "sim FILE -n 1", "odds FILE", "sweep FILE --vary rules.stats.max_health=5 -n 1"]
    {
        let page = page_of(command, &peace);
        assert!(page.ends_with("</html>\n") && !page.contains("NaN"), "{command}");
    }
}

#[test]
fn a_battle_too_long_for_a_sim_page_leaves_its_command() {
    // 15,000 rounds of two turns, each with an attack and a hit, are 105,000 events.
    let page = page_of("sim FILE -n 1", &slog(15_000, 1));
    assert!(page.contains("It has over 100,000 events") && !page.contains("<template"));
    assert!(unmarked(&page).contains("--battle 0"));
}

#[test]
fn a_page_of_merged_shards_shows_the_teams_too() {
    let folder = Folder::new();
    folder.write("battle.ron", slog(1, 10));
    folder.write("1.json", folder.skirmish(&["sim", "battle.ron", "-n", "2", "--shard", "1/1"]).ok());
    assert!(page(&folder, "merge FILE", "1.json").contains("B (x10) <small>b</small>"));
    assert_eq!(
        folder.skirmish(&["merge", "1.json", "--format", "json"]).json()["characters"]["B (x10)"]["team"],
        "b"
    );
}

#[test]
fn a_summon_has_its_team_on_the_page_unless_both_sides_call_it() {
    let both = slog(9, 1)
        .replace("100000", "1")
        .replace(r#"Damage(amount: "1")"#, r#"Summon(class: "C", name: "Imp")"#);
    let one = both.replace("Fight(max_rounds: 1)", r#"Attack(who: "B", target: "A")"#);
    let has_team = |scenario| page_of("sim FILE -n 1", scenario).contains("Imp (summoned) <small>b</small>");
    assert!(has_team(&one) && !has_team(&both));
}

#[test]
fn a_comparison_does_not_miss_a_change_of_order_or_of_kind() {
    let (folder, first) = (Folder::new(), slog(3, 1));
    let swapped = first.replace("\"A\"", "\"_\"").replace("\"B\"", "\"A\"").replace("\"_\"", "\"B\"");
    for (second, change) in [
        (swapped, "characters.0.name"),
        (first.replace("Damage", "Heal").replace("100000", "1"), "attack.0</strong>"),
        (first.replace("rules:", "seed: 5, // The same.\n rules:"), "No value differs."),
    ] {
        folder.write("first.ron", &first).write("second.ron", second);
        let page = page(&folder, "compare first.ron second.ron -n 1", "").replace("<wbr>", "");
        assert!(between(&page, "<header>", "</header>").contains(change), "{change}");
    }
}

/// Writes the pages that `tests/browser/cases.js` tries.
fn write_cases(folder: &Folder) {
    const AILMENTS: &str = r#"Scenario(
        rules: (
            extends: "standard",
            abilities: {"Blight": (targets: Enemies, effects: [
                Apply(status: "Burning", turns: 2, to: Enemies),
                Apply(status: "Poisoned", turns: 2, to: Enemies),
            ])},
        ),
        characters: [
            (name: "Witch", class: "Mage", abilities: ["Blight"]),
            (name: "Guard", class: "Goblin", team: "guards", count: 2),
        ],
        actions: [Cast(who: "Witch", ability: "Blight"), Fight(max_rounds: 1)],
    )"#;
    const SILENT: &str = r#"Scenario(
        rules: (
            stats: {"max_health": 4, "speed": 1},
            turn_order: Initiative(by: "speed"),
            attack: [Say(text: "{name} swings"), Damage(amount: "1d1"), Say(text: "{name} swings again"), Damage(amount: 1)],
            classes: {"C": ()},
            messages: {"round": "", "attack": "", "damage": "{name} takes {amount}"},
        ),
        characters: [(name: "A", class: "C", stats: {"speed": 2}, tactics: [()]), (name: "B", class: "C", tactics: [()])],
        actions: [Expect(that: "A.health == 4"), Fight()],
    )"#;
    const SUMMONS: &str = r#"Scenario(
        rules: (stats: {"max_health": 1}, attack: [], classes: {"Imp": (), "Caller": (attack: [
            Damage(amount: 1, to: Select(side: Allies, when: "has(target, 'Imp')")),
            Summon(class: "Imp"),
        ])}),
        characters: [(name: "Caller", class: "Caller"), (name: "Post", class: "Imp")],
        actions: [Fight(max_rounds: 20)],
    )"#;
    const SIZES: &str = r#"Scenario(
        rules: (stats: {"max_health": 1}, attack: [Damage(amount: 1)], classes: {
            "Giant": (stats: {"max_health": 100}), "Knight": (stats: {"max_health": 10}), "Rat": (),
        }),
        characters: [(name: "A", class: "Rat"), (name: "B", class: "Rat")],
        metrics: {"size": "A.max_health"},
    )"#;
    const FIELD: &str = r#"Scenario(
        rules: (
            stats: {"max_health": 10}, terrain: {"<": (tags: ["</script><b>x</b>"])}, classes: {"C": ()},
            abilities: {"Bomb": (range: 2, area: Burst(radius: 1), effects: [Damage(amount: 5)])},
        ),
        map: (rows: [".......", ".......", ".......", "<.....#"]),
        characters: [(name: "Ann", class: "C", at: (0, 1), abilities: ["Bomb"]), (name: "Bob", class: "C", at: (5, 1))],
        actions: [
            Do(who: "Ann", effects: [Walk(toward: Enemies, within: 2)]),
            Cast(who: "Ann", ability: "Bomb", target: "Bob"),
            Damage(who: "Bob", amount: 5),
        ],
    )"#;
    // Ann walks past Bob to get at Cy.
    const AMBUSH: &str = r#"Scenario(
        rules: (
            stats: {"max_health": 10}, movement: 9, basic_attack: (range: 1), attack: [Damage(amount: 3)],
            pools: {"reaction": (max: 1), "concentration": (max: 10), "inspiration": (max: 100)},
            triggers: [(
                on: Moving, of: Enemies, when: "distance(owner, subject) == 1 and distance(owner, destination) > 1",
                cost: {"reaction": 1}, effects: [Perform(to: Subject)],
            )],
            classes: {"Runner": (), "Post": (tactics: [(use: "pass")])},
        ),
        map: (size: (7, 2)),
        characters: [
            (name: "Ann", class: "Runner", at: (0, 0), tactics: [(when: "is(target, Cy)")]),
            (name: "Bob", class: "Post", team: "posts", at: (2, 1)),
            (name: "Cy", class: "Post", team: "posts", at: (6, 0)),
        ],
        actions: [Fight(max_rounds: 1)],
    )"#;
    // Bob strikes back at whoever attacks him, and always misses Ann.
    const COUNTER: &str = r#"Scenario(
        rules: (
            stats: {"max_health": 10},
            attack: [If(when: "has(target, 'Nimble')", then: [Say(text: "It misses")], otherwise: [Damage(amount: 1)])],
            classes: {"Nimble": (), "Plain": (), "Guard": (triggers: [(
                on: AfterAttack, of: Enemies, effects: [Say(text: "{name} strikes back"), Perform(to: Subject, quiet: true)],
            )])},
        ),
        map: (size: (7, 1)),
        characters: [
            (name: "Ann", class: "Nimble", team: "us", at: (0, 0)),
            (name: "Cy", class: "Plain", team: "us", at: (6, 0)),
            (name: "Bob", class: "Guard", at: (3, 0), tactics: [(use: "pass")]),
        ],
        actions: [Fight(max_rounds: 3)],
    )"#;
    const TYPES: &str = r#"Scenario(
        rules: (
            stats: {"max_health": 10}, turn_order: Declared(by: "max_health"),
            tables: {"chart": (rows: {"Ember": {"Moss": 4, "Frost": 3}}, default: 1)},
            abilities: {
                "Scorch": (kind: "Ember", effects: [Damage(amount: "lookup('chart', kind, target)")]),
                "Swap": (targets: Select(side: Allies, state: Reserve), effects: [Switch()], messages: {"cast": ""}),
            },
            classes: {
                "Cub": (abilities: ["Scorch"], tactics: [(use: "Scorch")]),
                "Fern": (tags: ["Moss", "Frost"], abilities: ["Swap"], tactics: [(use: "Swap", when: "round == 1")]),
            },
        ),
        characters: [
            (name: "Ann", class: "Cub"),
            (name: "Bob", class: "Fern", team: "blue", stats: {"max_health": 11}),
            (name: "Cy", class: "Fern", team: "blue", reserve: true),
        ],
        actions: [Fight(max_rounds: 2)],
    )"#;
    let vast = FIELD.replace(r#"rows: [".......", ".......", ".......", "<.....#"]"#, "size: (256, 256)");
    let crowd = slog(1, 20).replacen("count: 20", r#"stats: {"max_health": 1000}"#, 1);
    let duel = DUEL.replace("NAME", "A");
    folder
        .write("dungeon.ron", std::fs::read(repository("assets/scenarios/dungeon.ron")).unwrap())
        .write("ailments.ron", AILMENTS)
        .write("silent.ron", SILENT)
        .write("summons.ron", SUMMONS)
        .write("field.ron", FIELD)
        .write("ambush.ron", AMBUSH)
        .write("counter.ron", COUNTER)
        .write("types.ron", TYPES)
        .write("vast.ron", vast.replace("(0, 1)", "(195, 200)").replace("(5, 1)", "(200, 200)"))
        .write("game.ron", crate::breakdown::GAME)
        .write("sizes.ron", SIZES)
        .write("crowd.ron", crowd.replace("100000", "12"))
        .write("fault.ron", SILENT.replace("takes {amount}", "takes {amount / health}"))
        .write("harder.ron", duel.replace("1d4", "1d6"))
        .write("duel.ron", duel);
    for (name, command) in [
        ("dungeon", "run dungeon.ron --set characters.Skeleton.count=6"),
        ("rooms", "run dungeon.ron"),
        ("ailments", "run ailments.ron"),
        ("silent", "run silent.ron"),
        ("crowd", "run crowd.ron"),
        ("summons", "run summons.ron"),
        ("square", "run field.ron"),
        ("diagonal", "run field.ron --set map.grid=Diagonal"),
        ("hex", "run field.ron --set map.grid=Hex"),
        ("vast", "run vast.ron"),
        (
            "wide",
            "run vast.ron --set map.size=(60,40) --set characters.Ann.at=(40,30) --set characters.Bob.at=(45,30)",
        ),
        ("ambush", "run ambush.ron"),
        ("ambush-fatal", "run ambush.ron --set attack.0.amount=10"),
        ("counter", "run counter.ron"),
        ("types", "run types.ron"),
        ("game", "run game.ron"),
        ("sim-game", "sim game.ron -n 2"),
        ("sim-field", r#"sim field.ron --set actions=[Fight()] --set rules.attack=[Damage(amount:10)] -n 2"#),
        ("sim", "sim dungeon.ron -n 100"),
        ("sim-fault", "sim fault.ron -n 1"),
        (
            "compare-set",
            "compare duel.ron --set characters.B.stats.power=3 --set classes.Other.stats.max_health=12 -n 100",
        ),
        ("compare-spawn", "compare dungeon.ron --set characters.Troll.level=5 -n 10"),
        ("compare-files", "compare duel.ron harder.ron -n 100"),
        (
            "sweep-numbers",
            "sweep sizes.ron --vary rules.stats.max_health=2,4,6,8 --metric size --target 5.5 -n 2",
        ),
        (
            "sweep-names",
            "sweep sizes.ron --vary characters.A.class=Giant,Knight,Rat --metric size --target 20 -n 2",
        ),
        (
            "sweep-wide",
            "sweep duel.ron --vary rules.stats.max_health=4..8 --vary characters.B.stats.power=0..12 -n 20",
        ),
        ("matchups", "matchups sizes.ron -n 10"),
    ] {
        folder.write(&format!("cases/{name}.html"), page(folder, command, ""));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_pages_work_in_a_browser() {
    let (folder, file) = marked_duel();
    for (name, command) in DUEL_PAGES {
        folder.write(&format!("marked/{name}.html"), page(&folder, command, &file));
    }
    for (name, command) in [("run", "run FILE"), ("sim", "sim FILE -n 100")] {
        folder.write(
            &format!("plain/{name}.html"),
            page(&folder, command, repository(PARTY).to_str().unwrap()),
        );
    }
    write_cases(&folder);
    folder.write("log.jsonl", skirmish(&["run", PARTY, "--explain", "--format", "json"]).ok());
    let report =
        finish(Command::new("node").arg(repository("tests/browser/drive.js")).arg(folder.path("")), b"").ok();
    // Every page is laid out, and every case has a check of its own as well.
    for (kind, least) in [("marked", 1), ("plain", 1), ("cases", 2)] {
        for file in std::fs::read_dir(folder.path(kind)).unwrap() {
            let passed = format!("ok {kind}/{}", file.unwrap().file_name().display());
            assert!(report.matches(&passed).count() >= least, "{passed} is not in {report}");
        }
    }
}
