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
    ),
    characters: [(name: "NAME", class: "NAME", stats: {"power": 1}), (name: "B", class: "Other", stats: {"power": 0})],
)"#;

/// Each page, and the command that makes it from `FILE`.
const DUEL_PAGES: [(&str, &str); 9] = [
    ("run", "run FILE"),
    ("sim", "sim FILE -n 100"),
    ("odds", "odds FILE"),
    ("curve", "sweep FILE --vary characters.B.stats.power=0..3 --target 0.5 -n 50"),
    ("map", "sweep FILE --vary characters.B.stats.power=0..3 --vary rules.stats.max_health=5,10 -n 50"),
    ("tune", "tune FILE --vary characters.B.stats.power=0..8 --target 0.5 -n 50"),
    ("matchups", "matchups FILE -n 20"),
    ("compare", "compare FILE --set characters.B.stats.power=3 -n 100"),
    ("bench", "bench FILE -n 20 --repeats 1 --crowds 0"),
];

/// A folder with the duel in it, and the path of that. A benchmark names no character, so the path holds the markup too.
fn marked_duel() -> (Folder, String) {
    let (folder, file) = (Folder::new(), format!("{MARKUP}.ron"));
    folder.write(&file, DUEL.replace("NAME", MARKUP));
    (folder, file)
}

#[track_caller]
fn page(folder: &Folder, command: &str, file: &str) -> String {
    let words = command.split(' ').map(|word| if word == "FILE" { file } else { word });
    folder.skirmish(&words.chain(["--html", "page.html"]).collect::<Vec<_>>()).ok();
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
        assert_eq!(page.matches("</script>").count(), usize::from(name == "run"), "{name}");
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
    let upset = between(&sim, "An upset</dt><dd><code>skirmish ", "</code>");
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
    assert!(between(&page, "shaded marked", "</td>").ends_with(">6"));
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
    folder.write("log.jsonl", skirmish(&["run", PARTY, "--explain", "--format", "json"]).ok());
    let report =
        finish(Command::new("node").arg(repository("tests/browser/drive.js")).arg(folder.path("")), b"").ok();
    assert_eq!(report.lines().count(), DUEL_PAGES.len() + 3, "{report}");
}
