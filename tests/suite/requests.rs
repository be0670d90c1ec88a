//! Every command's question, asked through the library with its files in memory.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use serde_json::{Value, json};
use skirmish::Engine;
use skirmish::lab::*;

use crate::support::Folder;

const RULES: &str = r#"Ruleset(
    stats: {"max_health": 6, "power": 1}, attack: [Damage(amount: "power + d2")],
    abilities: {"Lunge": (cooldown: 1, effects: [Damage(amount: "d6")])},
    items: {"Club": (slot: "hand", modifiers: [(stat: "power", add: 1)]), "Cape": (slot: "back", modifiers: [(stat: "max_health", add: 3)])},
    classes: {"Fencer": (abilities: ["Lunge"])},
    import: [(file: "sheets/foes.csv", into: "classes")],
)"#;
const BATTLE: &str = r#"Scenario(
    rules: "rules.ron",
    characters: [(name: "A", class: "Fencer"), (name: "B", class: "Boar")],
    expect: [WinRate(team: "A", min: 0.3, max: 0.7)],
)"#;
const FILES: [(&str, &str); 4] = [
    ("game/rules.ron", RULES),
    ("game/battle.ron", BATTLE),
    ("game/sheets/foes.csv", "name,max_health,power\nBoar,8,1\nHare,3,0\n"),
    ("rows.csv", "name,characters.B.class\nhard,Boar\neasy,Hare\n"),
];
const FILE: &str = "game/battle.ron";

/// Counts the work, and cancels once there has been so much.
struct Counter {
    thread: ThreadId,
    most: u64,
    done: AtomicU64,
    stages: Mutex<Vec<Stage>>,
    interims: Mutex<Vec<Value>>,
}

impl Monitor for Counter {
    fn begin(&self, stage: Stage) {
        self.stages.lock().unwrap().push(stage);
    }

    fn advance(&self, done: u64) {
        assert_eq!(thread::current().id(), self.thread, "a lab with one thread starts none");
        self.done.fetch_add(done, Ordering::Relaxed);
    }

    fn interim(&self, so_far: &Sim) {
        self.interims.lock().unwrap().push(serde_json::to_value(so_far).unwrap());
    }

    fn is_cancelled(&self) -> bool {
        self.done.load(Ordering::Relaxed) >= self.most
    }
}

fn lab_that_stops_at(most: u64) -> (Lab, Arc<Counter>) {
    let (stages, interims) = Default::default();
    let counter =
        Arc::new(Counter { thread: thread::current().id(), most, done: 0.into(), stages, interims });
    (Lab::new(&Engine::new()).threads(1).files(FILES).monitor(counter.clone()), counter)
}

fn lab() -> Lab {
    lab_that_stops_at(u64::MAX).0
}

fn on_disk() -> Folder {
    let folder = Folder::new();
    FILES.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder
}

type Asked = Result<(String, Verdict), LabError>;
type Asker = fn(&Lab, &Value) -> Asked;

/// Asks a request that is given as JSON, once that has been written and read again.
fn ask<R: Request>(lab: &Lab, request: &Value) -> Asked {
    let request: R = serde_json::from_value(request.clone()).unwrap();
    let again: R = serde_json::from_str(&serde_json::to_string(&request).unwrap()).unwrap();
    lab.ask(&again).map(|answer| (answer.json(), answer.verdict))
}

/// Each command with some flags, and the same as a request.
fn questions() -> Vec<(&'static str, Asker, Value)> {
    const POWER: &str = "classes.Fencer.stats.power=0..3";
    vec![
        ("sim game/battle.ron", ask::<SimRequest>, json!({"file": FILE})),
        (
            "sim game/battle.ron -n 20 --seed 4 --play A=search:20 --set characters.B.level=2 --find rounds>2",
            ask::<SimRequest>,
            json!({"file": FILE, "battles": 20, "seed": 4, "play": {"A": "search:20"}, "set": ["characters.B.level=2"], "find": "rounds>2"}),
        ),
        ("sim game/battle.ron --precision 2", ask::<SimRequest>, json!({"file": FILE, "precision": 2.0})),
        (
            "odds game/battle.ron --play A=best",
            ask::<OddsRequest>,
            json!({"file": FILE, "play": {"A": "best"}}),
        ),
        (
            "compare game/battle.ron --set characters.B.class=Hare",
            ask::<CompareRequest>,
            json!({"first": FILE, "set": ["characters.B.class=Hare"]}),
        ),
        (
            "sweep game/battle.ron --rows rows.csv -n 500",
            ask::<SweepRequest>,
            json!({"file": FILE, "rows": "rows.csv", "battles": 500}),
        ),
        (
            "sweep game/battle.ron --vary classes.Fencer.stats.power=0..3 --exact",
            ask::<SweepRequest>,
            json!({"file": FILE, "vary": [POWER], "exact": true}),
        ),
        (
            "tune game/battle.ron --vary classes.Fencer.stats.power=0..3 -n 2000",
            ask::<TuneRequest>,
            json!({"files": [FILE], "vary": [POWER], "battles": 2000}),
        ),
        (
            "tune game --expect --vary classes.Fencer.stats.power=0..3 -n 2000",
            ask::<TuneRequest>,
            json!({"files": ["game"], "expect": true, "vary": [POWER], "battles": 2000}),
        ),
        (
            "rank game/battle.ron --items A -n 1000",
            ask::<RankRequest>,
            json!({"file": FILE, "items": "A", "battles": 1000}),
        ),
        ("advise game/battle.ron -n 5", ask::<AdviseRequest>, json!({"file": FILE, "battles": 5})),
        ("train game/battle.ron -n 100", ask::<TrainRequest>, json!({"file": FILE, "battles": 100})),
        (
            "matchups game/rules.ron -n 100",
            ask::<MatchupsRequest>,
            json!({"rules": "game/rules.ron", "battles": 100}),
        ),
        (
            "test game --rows rows.csv -n 500",
            ask::<TestRequest>,
            json!({"paths": ["game"], "rows": "rows.csv", "battles": 500}),
        ),
        ("check game", ask::<CheckRequest>, json!({"paths": ["game"]})),
        ("list", ask::<ListRequest>, json!({})),
        ("schedule game/battle.ron", ask::<ScheduleRequest>, json!({"file": FILE})),
    ]
}

#[test]
fn each_request_gives_the_json_and_the_verdict_of_its_command() {
    let folder = on_disk();
    for (command, ask, request) in questions() {
        let ran = folder.skirmish(&Vec::from_iter(command.split(' ').chain(["--format", "json"])));
        let (json, verdict) = ask(&lab(), &request).unwrap_or_else(|error| panic!("{command}: {error}"));
        assert_eq!(json, ran.out, "{command}");
        assert_eq!(ran.code, Some(i32::from(verdict != Verdict::Done)), "{command}");
    }
}

#[test]
fn a_run_gives_the_events_of_its_command() {
    let log = on_disk().skirmish(&["run", FILE, "--battle", "3", "--explain", "--format", "json"]).ok();
    let (events, _) =
        ask::<RunRequest>(&lab(), &json!({"file": FILE, "battle": 3, "explain": true})).unwrap();
    let lines = Vec::from_iter(log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(serde_json::from_str::<Vec<Value>>(&events).unwrap(), lines);
}

#[test]
fn shards_merge_into_the_whole_and_a_bench_counts_its_actions() {
    let sim = json!({"file": FILE, "battles": 100});
    let shard = |part| ask::<ShardRequest>(&lab(), &json!({"sim": sim, "part": part, "parts": 2})).unwrap().0;
    let parts = lab().files([("1.json", shard(1)), ("2.json", shard(2))]);
    let (whole, _) = ask::<SimRequest>(&lab(), &sim).unwrap();
    assert_eq!(ask::<MergeRequest>(&parts, &json!({"files": ["1.json", "2.json"]})).unwrap().0, whole);
    let (bench, _) =
        ask::<BenchRequest>(&lab(), &json!({"file": FILE, "battles": 100, "quick": true, "repeats": 1}))
            .unwrap();
    let command = on_disk()
        .skirmish(&["bench", FILE, "-n", "100", "--quick", "--repeats", "1", "--format", "json"])
        .json();
    assert_eq!(serde_json::from_str::<Value>(&bench).unwrap()["actions"], command["actions"]);
}

#[test]
fn an_answer_has_the_text_the_table_and_the_page_of_its_command() {
    let (mut request, folder) = (SimRequest::default(), on_disk());
    (request.input.file, request.battles) = (FILE.into(), Some(50));
    let answer = lab().ask(&request).unwrap();
    assert_eq!(answer.text(), folder.skirmish(&["sim", FILE, "-n", "50"]).ok());
    assert_eq!(answer.csv(), folder.skirmish(&["sim", FILE, "-n", "50", "--format", "csv"]).ok());
    let page = answer.html().unwrap().unwrap();
    assert!(page.contains("foes.csv") && page.contains("--battle"));
}

#[test]
fn files_in_memory_hide_the_disk() {
    for file in ["assets/scenarios/duel.ron", "-"] {
        let error = ask::<SimRequest>(&lab(), &json!({"file": file})).unwrap_err();
        assert!(error.to_string().contains(&format!("cannot read `{file}`")), "{error}");
    }
    assert!(
        ask::<CheckRequest>(&lab(), &json!({"paths": ["./game/sheets/../battle.ron"]})).unwrap().1
            == Verdict::Done
    );
}

#[test]
fn a_monitor_hears_of_all_the_work_and_of_results_on_the_way() {
    let (watched, counter) = lab_that_stops_at(u64::MAX);
    ask::<SimRequest>(&watched, &json!({"file": FILE, "battles": 1000})).unwrap();
    let last = *counter.stages.lock().unwrap().last().unwrap();
    assert_eq!(
        (last.unit, last.total, counter.done.load(Ordering::Relaxed)),
        (Unit::Battles, Some(1000), 1000)
    );
    let of = |battles| {
        serde_json::from_str::<Value>(
            &ask::<SimRequest>(&lab(), &json!({"file": FILE, "battles": battles})).unwrap().0,
        )
        .unwrap()
    };
    let teams = Vec::from_iter(counter.interims.lock().unwrap().iter().map(|sim| sim["teams"].clone()));
    assert_eq!(teams, [32, 128, 512].map(|battles| of(battles)["teams"].clone()));
}

#[test]
fn a_cancelled_request_gives_a_partial_result_or_says_that_it_has_none() {
    for (command, ask, request) in questions() {
        let (whole, counter) = lab_that_stops_at(u64::MAX);
        let full = ask(&whole, &request).unwrap();
        let work = counter.done.load(Ordering::Relaxed);
        for most in [0, 1, work / 3].into_iter().filter(|_| work > 0) {
            match ask(&lab_that_stops_at(most).0, &request) {
                Ok((json, Verdict::Interrupted)) => {
                    assert!(json.contains("\"partial\": true"), "{command}: {json}")
                }
                // The last piece of work may have been handed out already.
                Ok(answer) => assert_eq!(answer, full, "{command} at {most}"),
                Err(error) => {
                    assert!(error.to_string().contains("cancelled"), "{command} at {most}: {error}")
                }
            }
        }
    }
    let (json, verdict) =
        ask::<SimRequest>(&lab_that_stops_at(100).0, &json!({"file": FILE, "battles": 1_000_000_000}))
            .unwrap();
    let battles = serde_json::from_str::<Value>(&json).unwrap()["battles"].as_u64().unwrap();
    assert!(verdict == Verdict::Interrupted && (100..200).contains(&battles), "{json}");
}

#[test]
fn a_request_that_makes_no_sense_is_refused() {
    let misspelt = serde_json::from_value::<SweepRequest>(json!({"file": FILE, "battle": 5})).unwrap_err();
    assert!(misspelt.to_string().contains("unknown field `battle`"), "{misspelt}");
    let refusals: [(Asker, Value, &str); 12] = [
        (ask::<SimRequest>, json!({"file": FILE, "battles": 0}), "`battles` cannot be 0"),
        (ask::<SimRequest>, json!({"file": FILE, "precision": -1.0}), "`precision` cannot be -1"),
        (ask::<SimRequest>, json!({"file": FILE, "maximize": "rounds", "minimize": "rounds"}), "one goal"),
        (ask::<ShardRequest>, json!({"sim": {"file": FILE}, "part": 0, "parts": 0}), "no such part"),
        (ask::<SweepRequest>, json!({"file": FILE}), "one or two settings"),
        (ask::<SweepRequest>, json!({"file": FILE, "vary": ["seed"]}), "`seed` cannot be varied"),
        (ask::<TuneRequest>, json!({"files": [FILE], "expect": true}), "no number to tune"),
        (ask::<RankRequest>, json!({"file": FILE, "items": "A", "stats": "A"}), "one kind of candidate"),
        (ask::<MatchupsRequest>, json!({"level": 0}), "`level` cannot be 0"),
        (ask::<ListRequest>, json!({"levels": [1, 200_000]}), "`levels` cannot be 200000"),
        (ask::<BenchRequest>, json!({"file": FILE, "repeats": 0}), "`repeats` cannot be 0"),
        (ask::<MergeRequest>, json!({}), "nothing to merge"),
    ];
    for (ask, request, cause) in refusals {
        let error = ask(&lab(), &request).unwrap_err();
        assert!(error.to_string().contains(cause), "{request}: {error}");
    }
}
