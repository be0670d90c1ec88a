//! `--rows`

use serde_json::{Value, json};

use crate::support::{Folder, Ran, number};

const TOSS: &str = r#"(
    rules: (constants: {"p": 0.5, "q": 0}, stats: {"max_health": 1}, classes: {"C": (), "D": ()}),
    characters: [(name: "A", class: "C"), (name: "B", class: "C")],
    actions: [Do(who: "A", effects: [
        If(when: "chance(p + q * level)", then: [Damage(amount: 1, to: Enemy)], otherwise: [Damage(amount: 1, to: Owner)]),
    ])],
    expect: [WinRate(team: "A", min: 0.4, max: 0.6)],
)"#;
const SHEET: &str = "name,constants.p,expect.0.max,# why\nEasy,0.75,0.8,first\nPlain,,,\nHard,0.25,,\n";

fn with_sheet(sheet: &str, command: &str) -> Ran {
    let folder = Folder::new();
    folder.write("toss.ron", TOSS).write("rows.csv", sheet);
    let ran = folder.skirmish(&format!("{command} toss.ron --rows rows.csv").split(' ').collect::<Vec<_>>());
    assert_eq!(folder.read("rows.csv"), sheet);
    ran
}

fn rates(report: &Value) -> Vec<f64> {
    report["points"].as_array().unwrap().iter().map(|point| number(point, "/teams/A/value")).collect()
}

#[test]
fn each_row_is_run_and_held_to_what_is_expected_of_it() {
    let report = with_sheet(SHEET, "sweep --exact --format json").json_with(1);
    assert_eq!(rates(&report), [0.75, 0.5, 0.25]);
    let easy = &report["points"][0];
    assert_eq!(
        (&easy["name"], &easy["set"]),
        (&json!("Easy"), &json!(["constants.p=0.75", "expect.0.max=0.8"]))
    );
    assert_eq!([0, 1, 2].map(|row| &report["points"][row]["expected"]["passed"]), [true, true, false]);
    for output in ["", " --html -"] {
        assert!(
            with_sheet(SHEET, &format!("sweep -n 500{output}"))
                .unwrapped()
                .contains("Not as expected: Hard (too low).")
        );
    }
    assert!(with_sheet(SHEET, "sweep --exact --format csv").out.ends_with(",0.4,0.6,false\n"));
}

#[test]
fn rows_need_no_names_and_can_be_crossed_with_a_setting() {
    let sweep = "sweep --vary characters.A.level=1,2 --exact --format json";
    let report = with_sheet("constants.q\n0.125\n0.25\n", sweep).json();
    assert_eq!(rates(&report), [0.625, 0.75, 0.75, 1.0]);
    assert_eq!(report["points"][3]["values"], json!(["row 2", "2"]));
}

#[test]
fn a_sheet_as_a_spreadsheet_saves_it_gives_the_same() {
    let saved = "\u{feff}My levels\r\n\r\n Name ;constants.p;;expect.0.max\r\n\"Easy\";0,75;;0,8\r\nPlain;;;\r\n;;;\r\nHard;0,25;;\r\n";
    let [saved, clean] =
        [saved, SHEET].map(|sheet| with_sheet(sheet, "sweep -n 50 --format json").json_with(1));
    assert_eq!(saved, clean);
}

#[test]
fn a_bad_heading_or_cell_is_marked_in_the_sheet_before_any_battle() {
    for (sheet, parts) in [
        ("name,characters.A.levle\nx,2\n", ["rows.csv:1:6", "did you mean `level`"]),
        ("name,Expect.0.min\nx,0.2\n", ["rows.csv:1:6", "did you mean `expect`"]),
        ("name,Notes\nx,fun\n", ["rows.csv:1:6", "starts with `#`"]),
        ("name,characters.A.class\nx,C\ny,E\n", ["rows.csv:3:3", "`E`"]),
        ("name,constants.p\nx,0.5\ny,\"1,200\"\n", ["rows.csv:3:4", "ambiguous"]),
        ("name,characters.A.name\nx,Z\n", ["toss.ron:", "in the row `x`"]),
        ("name\nx\n", ["rows.csv:1:1", "sets anything"]),
    ] {
        with_sheet(sheet, "sweep -n 1e12").refused(&parts);
    }
    with_sheet(SHEET, "sweep --html rows.csv").refused(&["reads it"]);
    with_sheet(SHEET, "tune --expect --vary constants.q=0..1 --html rows.csv").refused(&["reads it"]);
}

#[test]
fn tuning_meets_the_targets_of_every_row() {
    // 0.25 + q is in the middle of 0.4 to 0.6 when q is 0.25, and so is 0.5 + q in that of 0.7 to 0.8.
    let sheet = "name,constants.p,expect.0.min,expect.0.max\nHard,0.25,,\nEasy,0.5,0.7,0.8\n";
    let report = with_sheet(sheet, "tune --expect --vary constants.q=0.0..0.5 --exact --format json").json();
    assert!((number(&report, "/dials/0/value") - 0.25).abs() < 0.003, "{report}");
    assert_eq!(report["targets"][1]["file"], "Easy");
}

#[test]
fn a_path_that_is_set_twice_is_refused_however_it_is_spelt() {
    for (sheet, command, other) in [
        ("constants.p\n0.5\n", "tune --expect --vary constants.p=0.0..1.0", "`--vary constants.p`"),
        ("constants.p\n0.5\n", "sweep --vary rules.constants.p=0,1", "`--vary rules.constants.p`"),
        ("characters.A.level\n2\n", "sweep --vary teams.A.level=1,2", "`--vary teams.A.level`"),
        // The answer, as a `--set`, would give way to the column.
        (
            "characters.*.level\n2\n",
            "tune --expect --vary characters.0.level=1..3",
            "`--vary characters.0.level`",
        ),
        ("constants.p\n0.5\n", "sweep --set constants.p=1", "`--set constants.p`"),
        ("characters.A.level,characters.*.level\n2,3\n", "sweep", "the column `characters.*.level`"),
    ] {
        with_sheet(sheet, command).refused(&["rows.csv:1:1", "is set twice", other]);
    }
    for (command, cause) in [
        ("sweep --vary characters.A.level=1,2 --vary characters.0.level=3,4", "varied twice"),
        ("rank --vary characters.A.level=1,2 --vary characters.*.level=3,4", "varied twice"),
        ("tune --expect --vary constants.q=0..1 --vary rules.constants.q=0..1", "varied twice"),
        ("sweep --set constants.p=1 --vary constants.p=0,1", "set twice"),
        ("tune --set constants.p=1 --vary constants.p=0..1", "set twice"),
    ] {
        crate::support::on(TOSS, command).refused(&[cause]);
    }
}

#[test]
fn a_later_path_may_change_a_part_of_an_earlier_one() {
    let sweep = "sweep --set constants.q=0.125 --exact --format json";
    let report =
        with_sheet("characters.*.level\n3\n", &format!("{sweep} --vary characters.A.level=1,2")).json();
    assert_eq!(rates(&report), [0.625, 0.75]);
    // An empty cell leaves the value of `--set`.
    let report = with_sheet("name,constants.q,expect.0.max\nx,0.25,1\ny,,1\n", sweep).json();
    assert_eq!(rates(&report), [0.75, 0.625]);
}

#[test]
fn test_holds_each_row_to_what_is_expected_of_it() {
    let report = with_sheet(SHEET, "test -n 2000 --format json").json_with(1);
    let files = report["files"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(files.map(|file| json!([file["file"], file["expectations"][0]["passed"]]))),
        json!([["toss.ron, Easy", true], ["toss.ron, Plain", true], ["toss.ron, Hard", false]])
    );
    assert!(
        with_sheet(SHEET, "test -n 2000 --junit -")
            .out
            .contains(r#"name="toss.ron, Hard" tests="1" failures="1""#)
    );
    let mended = SHEET.replace("0.25", "0.45");
    for command in ["test -n 2000", "sweep --exact"] {
        with_sheet(&mended, command).ok();
    }
    with_sheet("name,characters.A.class\nx,C\ny,E\n", "test -n 1e12").refused(&["rows.csv:3:3"]);
    with_sheet(SHEET, "test --junit rows.csv").refused(&["rows.csv"]);
}
