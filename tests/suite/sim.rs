//! `sim`: its numbers, its breakdowns, and its shards.

use serde_json::{Value, json};

use crate::support::{Folder, finish, piped, program, repository, skirmish};

const DUEL: &str = "assets/scenarios/duel.ron";
const PARTY: &str = "assets/scenarios/party.ron";

fn sim(file: &str, flags: &str) -> Value {
    skirmish(&[&["sim", file, "--format", "json"], &flags.split(' ').collect::<Vec<_>>()[..]].concat()).json()
}

#[test]
fn the_duel_agrees_with_its_exact_odds() {
    let report = sim(DUEL, "-n 100000");
    // Four standard errors; the length of a duel has a deviation of about 7 actions.
    assert!(
        (report["teams"]["A"]["win_rate"].as_f64().unwrap() - 0.613_166).abs()
            < 4.0 * (0.613 * 0.387 / 1e5_f64).sqrt()
    );
    assert!((report["actions"].as_f64().unwrap() / 1e5 - 39.263).abs() < 4.0 * 7.0 / 1e5_f64.sqrt());
    assert_eq!(
        [&report["battles"], &report["seed"], &report["draws"], &report["timeouts"], &report["undecided"]],
        [100_000, 0, 0, 0, 0]
    );
}

#[test]
fn every_format_is_the_same_bytes_on_any_number_of_threads() {
    for (file, format) in [(DUEL, "json"), (PARTY, "json"), (PARTY, "text"), (PARTY, "csv")] {
        let [one, two, seven] = ["1", "2", "7"].map(|threads| {
            skirmish(&["sim", file, "-n", "700", "--format", format, "--threads", threads]).ok()
        });
        assert!(one == two && one == seven, "{file} as {format}");
    }
}

#[test]
fn run_replays_the_very_battles_of_a_sim() {
    let report =
        skirmish(&["sim", DUEL, "-n", "12", "--seed", "5", "--find", "won('B')", "--format", "json"]).json();
    let end = |number: u64| -> Value {
        let log =
            skirmish(&["run", DUEL, "--seed", "5", "--battle", &number.to_string(), "--format", "json"]).ok();
        serde_json::from_str(log.lines().last().unwrap()).unwrap()
    };
    let ends: Vec<Value> = (0..12).map(end).collect();
    let won_by_b: Vec<usize> = (0..12).filter(|number| ends[*number]["winner"] == "B").collect();
    assert!(!won_by_b.is_empty());
    assert_eq!(report["found"]["battles"], json!(won_by_b));
    assert_eq!(report["actions"], ends.iter().map(|end| end["actions"].as_u64().unwrap()).sum::<u64>());
}

#[test]
fn what_is_left_after_each_fight_follows_changes_to_those_who_fell_before() {
    // A fells one foe a round. Each of them has 10 health and 10 mana.
    let scenario = r#"(
        rules: (stats: {"max_health": 10, "max_mana": 10, "power": 0}, attack: [Damage(amount: "power")], classes: {"Unit": ()}),
        characters: [(name: "A", class: "Unit", stats: {"power": 10}), (name: "B", class: "Unit", team: "foes")],
        actions: [
            Fight(),
            Spawn(characters: [(name: "C", class: "Unit", team: "foes")]),
            Do(who: "C", effects: [Spend(pool: "mana", amount: 10, to: Owner)]),
            Fight(),
            Do(who: "A", effects: [Spend(pool: "mana", amount: 2, to: Select(side: Enemies, state: Defeated, pick: All))]),
            Spawn(characters: [(name: "D", class: "Unit", team: "foes")]),
            Fight(),
            Do(who: "A", effects: [Heal(amount: 6, to: Select(side: Enemies, state: Defeated, pick: All))]),
            Fight(max_rounds: 1),
        ],
    )"#;
    let report = piped(&["sim", "-", "-n", "3", "--format", "json"], scenario).json();
    let expected = [(0.0, 1.0), (0.0, 10.0 / 20.0), (0.0, 18.0 / 30.0), (12.0 / 30.0, 18.0 / 30.0)];
    for (index, (health, mana)) in expected.into_iter().enumerate() {
        let foes = &report["fights"][index]["teams"]["foes"];
        assert_eq!(
            (&foes["health_left"], &foes["mana_left"]),
            (&json!(health), &json!(mana)),
            "fight {index}"
        );
    }
}

#[test]
fn breakdowns_add_up_as_on_paper() {
    // A hexes B for 4 a turn, for two turns, and then hits for 10. B hits for 3.
    // B's 25 health goes 4, 10, 4, and 7 of a last 10 in round 3. B has hit twice.
    let scenario = r#"(
        rules: (
            stats: {"max_health": 25, "max_mana": 8, "power": 3},
            attack: [Damage(amount: "power")],
            classes: {"Unit": (), "Witch": (
                stats: {"power": 10}, abilities: ["Hex"],
                tactics: [(use: "Hex"), (when: "round > 50"), (use: "Salve")],
                triggers: [(on: Killed, effects: [Heal(amount: 2, to: Owner)]), (on: LevelUp, effects: [Heal(amount: 1)])],
            )},
            abilities: {"Hex": (cost: {"mana": 6}, effects: [Apply(status: "Hexed", turns: 2)])},
            statuses: {"Hexed": (triggers: [(on: TurnStart, effects: [Damage(amount: 4)])])},
            items: {"Salve": (targets: Ally, effects: [Heal(amount: 1)])},
        ),
        characters: [(name: "A", class: "Witch"), (name: "B", class: "Unit")],
        metrics: {"left": "A.health"},
    )"#;
    let report = piped(&["sim", "-", "-n", "3", "--format", "json"], scenario).json();
    let expected = [
        ("/characters/A/damage_dealt", json!(25.0)),
        ("/characters/A/damage_taken", json!(6.0)),
        ("/characters/A/overkill", json!(3.0)),
        ("/characters/A/healing", json!(2.0)),
        ("/characters/A/abilities/Hexed/damage", json!(8.0)),
        ("/characters/A/abilities/Hex/uses", json!(1.0)),
        ("/characters/A/abilities/attack/uses", json!(2.0)),
        ("/characters/B/death_rate", json!(1.0)),
        ("/characters/B/status_uptime/Hexed", json!(1.0)),
        ("/fights/0/rounds/p50", json!(3)),
        ("/fights/0/teams/A", json!({"win_rate": 1.0, "health_left": 21.0 / 25.0, "mana_left": 0.25})),
        ("/metrics/left/mean", json!(21.0)),
        (
            "/never_fired",
            json!({
                "tactics": [
                    {"path": "classes.Witch.tactics.1", "use": "attack"},
                    {"path": "classes.Witch.tactics.2", "use": "Salve"},
                ],
                "triggers": [{"path": "classes.Witch.triggers.1", "on": "LevelUp"}],
            }),
        ),
    ];
    for (pointer, value) in expected {
        assert_eq!(report.pointer(pointer), Some(&value), "{pointer}");
    }
    assert!(piped(&["sim", "-", "-n", "3"], scenario).ok().contains("Salve (classes.Witch.tactics.2)"));
}

#[test]
fn the_default_text_fits_one_screen() {
    let text = skirmish(&["sim", PARTY, "-n", "200"]).ok();
    assert!(text.lines().count() <= 32 && text.lines().all(|line| line.chars().count() <= 100), "{text}");
}

#[test]
fn precision_stops_soon_after_it_is_reached_on_any_number_of_threads() {
    let [one, three] = [1, 3].map(|threads| sim(DUEL, &format!("--precision 1 --threads {threads}")));
    assert_eq!(one, three);
    // 1.96² × 0.613 × 0.387 / 0.01² is 9,114.
    assert!((9_000..=10_000).contains(&one["battles"].as_u64().unwrap()), "{}", one["battles"]);
}

#[test]
fn a_name_that_looks_like_a_formula_stays_text_in_csv() {
    for command in [
        &["sim", "-n", "20"][..],
        &["sweep", "-n", "20", "--vary", "seed=1,2"],
        &["compare", "-n", "20", "-"],
    ] {
        let arguments =
            [&[command[0], DUEL, "--format", "csv", "--set", r#"characters.A.name="=1+1""#], &command[1..]]
                .concat();
        let csv = piped(
            &arguments,
            std::fs::read_to_string(repository(DUEL))
                .unwrap()
                .replace("duel-rules", "assets/scenarios/duel-rules"),
        )
        .ok();
        assert!(csv.contains("'=1+1") && !csv.split([',', '\n']).any(|cell| cell.starts_with('=')), "{csv}");
    }
}

fn shards(folder: &Folder, flags: &[&str]) {
    for part in 1..=3 {
        let shard = skirmish(&[&["sim", PARTY, "--shard", &format!("{part}/3")], flags].concat()).ok();
        folder.write(&format!("{part}.json"), shard);
    }
}

#[test]
fn merged_shards_are_the_bytes_of_the_single_run() {
    for flags in [["-n", "500", "--find", "rounds > 9"], ["-n", "2", "--seed", "3"]] {
        let folder = Folder::new();
        shards(&folder, &flags);
        for format in ["json", "text", "csv"] {
            let whole = skirmish(&[&["sim", PARTY, "--format", format], &flags[..]].concat()).ok();
            assert_eq!(
                folder.skirmish(&["merge", "3.json", "1.json", "2.json", "--format", format]).ok(),
                whole
            );
        }
    }
}

#[test]
fn missing_duplicate_and_mismatched_shards_are_refused() {
    let folder = Folder::new();
    shards(&folder, &["-n", "30"]);
    folder.skirmish(&["merge", "1.json", "3.json"]).refused(&["missing", "2/3"]);
    folder.skirmish(&["merge", "1.json", "2.json", "2.json", "3.json"]).refused(&["shard 2 is given twice"]);
    folder
        .write("cut.json", &folder.read("3.json")[..200])
        .skirmish(&["merge", "1.json", "2.json", "cut.json"])
        .refused(&["cut.json", "not a shard"]);
    for (flags, difference) in [
        ("-n 30 --seed 1", "seed"),
        ("-n 31", "number of battles"),
        ("-n 30 --set characters.Vex.level=2", "scenario or rules"),
    ] {
        let other = skirmish(
            &[&["sim", PARTY, "--shard", "3/3"], &flags.split(' ').collect::<Vec<_>>()[..]].concat(),
        )
        .ok();
        folder
            .write("other.json", other)
            .skirmish(&["merge", "1.json", "2.json", "other.json"])
            .refused(&[difference]);
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_documented_recipe_for_gnu_parallel_gives_the_single_run() {
    let page = std::fs::read_to_string(repository("docs/commands.md")).unwrap();
    let recipe = page
        .split("```sh\n")
        .filter_map(|block| block.split("```").next())
        .find(|block| block.starts_with("parallel"))
        .unwrap();
    let folder = Folder::new();
    folder.write("battle.ron", std::fs::read(repository(PARTY)).unwrap());
    let script = recipe.replace("skirmish", env!("CARGO_BIN_EXE_skirmish")).replace("1e8", "400");
    let merged =
        finish(std::process::Command::new("bash").args(["-ec", &script]).current_dir(folder.path("")), b"")
            .ok();
    assert_eq!(merged, skirmish(&["sim", PARTY, "-n", "400"]).ok());
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_reports_exactly_the_battles_done_so_far() {
    let ran = crate::support::interrupted(program().args(["sim", DUEL, "-n", "1e11", "--format", "json"]));
    let mut partial: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.code, &partial["partial"]), (Some(130), &json!(true)));
    partial["partial"] = json!(false);
    assert_eq!(partial, sim(DUEL, &format!("-n {}", partial["battles"])));
}

#[test]
#[cfg(target_os = "linux")]
fn the_first_ctrl_c_is_answered_within_one_very_long_battle() {
    // Nobody is hurt in a million rounds, and each turn rolls a million dice.
    let endless = r#"(
        rules: (
            stats: {"max_health": 1}, classes: {"C": ()}, messages: {"attack": ""},
            attack: [Repeat(times: 100, effects: [Let(name: "idle", value: "10000d6")])],
        ),
        characters: [(name: "A", class: "C"), (name: "B", class: "C")],
        actions: [Fight(max_rounds: 1000000)],
    )"#;
    let folder = Folder::new();
    folder.write("endless.ron", endless);
    let stop = |command: &str| {
        crate::support::interrupted(program().args(command.split(' ')).arg(folder.path("endless.ron")))
    };
    let report = stop("sim --format json").json_with(130);
    assert_eq!((&report["partial"], &report["battles"]), (&json!(true), &json!(0)));
    assert_eq!(stop("run").code, Some(130));
    assert!(stop("sim --watch").out.contains("partial"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_that_was_started_with_ctrl_c_ignored_goes_on() {
    use std::os::unix::process::ExitStatusExt;

    let script = format!("trap '' INT; exec \"$0\" sim {DUEL} -n 1e11");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_skirmish")]).current_dir(repository(""));
    let output = crate::support::pressing_ctrl_c(&mut shell, 30, 100);
    assert_eq!((output.status.signal(), output.stdout.len()), (Some(9), 0));
}

#[test]
#[ignore = "needs GNU parallel and rsync"]
#[cfg(unix)]
fn the_recipe_for_other_machines_sends_the_game_and_fetches_the_parts() {
    use std::os::unix::fs::PermissionsExt;

    let manual = std::fs::read_to_string(repository("docs/commands.md")).unwrap();
    let mut blocks = manual.split("```sh\n").filter_map(|block| block.split("```").next());
    let recipe = blocks.find(|block| block.starts_with("parallel --sshloginfile")).unwrap();
    // The other machine is a folder, and this script stands in for `ssh`: it drops the login and runs the rest there.
    // Like `sshd` it sets `SHELL`, without which GNU parallel runs no job and says nothing.
    let (here, there) = (Folder::new(), Folder::new());
    let stand_in = format!(
        "#!/bin/sh\nshift\n[ \"$1\" = -- ] && shift\nexport SHELL=/bin/sh HOME='{}'\ncd && exec sh -c \"$*\"\n",
        there.path("").display()
    );
    here.write("login", stand_in).write("machines.txt", format!("2/{} far\n", here.path("login").display()));
    std::fs::set_permissions(here.path("login"), PermissionsExt::from_mode(0o755)).unwrap();
    here.skirmish(&["new", "game", "--template", "monsters"]).ok();
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_skirmish")).parent().unwrap().display();
    let script = format!("PATH='{programs}':$PATH\n{}", recipe.replace("1e8", "40"));
    let mut shell = std::process::Command::new("bash");
    shell.args(["-ec", &script]).current_dir(here.path("")).env("HOME", here.path("")).env_remove("SHELL");
    assert_eq!(finish(&mut shell, b"").ok(), here.skirmish(&["sim", "game/battle.ron", "-n", "40"]).ok());
    assert!(there.path("skirmish-work/game/chart.csv").exists());
}

#[test]
fn a_team_whose_maximum_health_is_gone_counts_however_the_battles_are_shared_out() {
    // B ends with all its mana and no maximum health, or with all its health and no mana.
    let scenario = r#"(
        rules: (
            stats: {"max_health": 5, "max_mana": 4}, classes: {"C": (), "Idle": (tactics: [(use: "Wait")], abilities: ["Wait"])},
            abilities: {"Wait": (effects: [])},
            statuses: {"Gone": (modifiers: [(stat: "max_health", multiply: 0)])},
            attack: [If(when: "1d2 == 1", then: [Apply(status: "Gone", turns: 9)], otherwise: [Spend(pool: "mana", amount: 4, to: Target)])],
        ),
        characters: [(name: "A", class: "C"), (name: "B", class: "Idle")],
        actions: [Fight(max_rounds: 1)],
    )"#;
    let folder = Folder::new();
    folder.write("battle.ron", scenario);
    let run = |words: &str| finish(program().args(words.split(' ')).current_dir(folder.path("")), b"");
    let parts = (1..=8).map(|part| {
        folder.write(&format!("{part}.json"), run(&format!("sim battle.ron -n 8 --shard {part}/8")).ok());
        format!(" {part}.json")
    });
    let merged = run(&format!("merge --format json{}", parts.collect::<String>())).json();
    let gone = merged["teams"]["A"]["win_rate"].as_f64().unwrap();
    assert!(gone > 0.0 && gone < 1.0, "{merged}");
    assert_eq!(merged["fights"][0]["teams"]["B"]["mana_left"], json!(gone));
}
