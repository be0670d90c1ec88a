//! `--play TEAM=trained`, and `train`.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use skirmish::bevy_ecs::prelude::Component;
use skirmish::lab::{Lab, Strategy, TrainedPlayer};
use skirmish::{BattleSetup, Engine, Phase, StartError, TurnStarts};

use super::{FENCING, assert_close, assert_wins, json};
use crate::support::{Folder, Ran, lines, number, on, repository};

fn file(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

fn in_folder(folder: &Folder, command: &str) -> Ran {
    folder.skirmish(&Vec::from_iter(command.split(' ')))
}

/// The fencer, who has been saved as `A.json`.
fn saved_fencer() -> Folder {
    let folder = Folder::new();
    in_folder(folder.write("duel.ron", FENCING), "train duel.ron -n 4000 --save A.json").ok();
    folder
}

#[test]
fn it_comes_within_a_point_of_best_play() {
    assert_close(&json(FENCING, "odds --play A=trained"), "/teams/A/win_rate", 0.51);
    // The file says where this figure is from.
    let cards = json(&file("tests/cases/answers/cards.ron"), "odds --play Hero=trained:20000");
    assert!(number(&cards, "/teams/Hero/win_rate") > 0.997_550 - 0.01, "{cards}");
}

#[test]
fn it_plays_for_a_goal() {
    // Two lunges take 0.3 × 1 + 0.7 × 2 rounds.
    assert_close(&json(FENCING, "odds --play A=trained --minimize rounds"), "/mean_rounds", 1.7);
}

#[test]
fn it_more_than_doubles_the_wins_of_a_long_run() {
    let run = file("tests/cases/players/ten-fights.ron");
    let wins = |how: &str| {
        number(&json(&run, &format!("sim -n 500 --play Pilgrim={how}")), "/teams/Pilgrim/win_rate")
    };
    let (tactics, trained) = (wins("tactics"), wins("trained:4000"));
    assert!((0.1..0.2).contains(&tactics) && trained > 2.0 * tactics, "{trained} against {tactics}");
}

#[test]
fn tactics_that_it_cannot_better_play_in_its_place() {
    let lunging = FENCING.replace(r#"["Lunge"]"#, r#"["Lunge"], tactics: [(use: "Lunge")]"#);
    let odds = json(&lunging, "odds --play A=trained:8");
    assert_eq!(odds["practice"][0]["tactics_play"], true);
    assert_close(&odds, "/teams/A/win_rate", 0.51);
    for command in [
        "sim",
        "odds",
        "sweep --vary stats.max_health=2,3",
        "compare --set stats.max_health=3",
        "rank --without A",
    ] {
        let said = on(&lunging, &format!("{command} --play A=trained:8")).unwrapped();
        assert!(said.contains("so its tactics play"), "{command}: {said}");
    }
    assert!(on(&lunging, "run --play A=trained:8").err.contains("so its tactics play"));
}

#[test]
fn threads_change_no_byte() {
    let party = "assets/scenarios/party.ron --play wardens=trained:300 -n 300 --format json";
    for command in ["sim", "train", "compare --set characters.Brenna.level=1"] {
        let on = |threads: u8| format!("{command} {party} --threads {threads}");
        let [one, three] = [1, 3].map(|it| crate::support::skirmish(&Vec::from_iter(on(it).split(' '))).ok());
        assert_eq!(one, three, "{command}");
    }
}

#[test]
fn its_exact_odds_agree_with_its_battles() {
    let cards = file("tests/cases/answers/cards.ron");
    let [odds, sim] =
        ["odds", "sim"].map(|command| json(&cards, &format!("{command} --play Hero=trained:300")));
    let rate = number(&odds, "/teams/Hero/win_rate");
    assert!(
        (0.2..0.999).contains(&rate),
        "a brief practice beats the tactics, and leaves some losses: {rate}"
    );
    assert_wins(&sim, "Hero", rate);
}

#[test]
fn it_sees_a_hand_only_if_that_is_open() {
    let guess = file("tests/cases/players/hidden-hand.ron");
    assert_close(&json(&guess, "odds --play P=trained:4000"), "/teams/P/win_rate", 0.5);
    let open = json(&guess, "odds --play P=trained:4000 --set classes.Q.open_hand=true");
    assert_close(&open, "/teams/P/win_rate", 1.0);
}

#[test]
fn two_that_choose_at_once_mix_their_moves() {
    let game = file("tests/cases/players/both-at-once.ron");
    // The minimax value is 25%. Either pure move of A wins 0% against the right answer.
    let rate = number(&json(&game, "odds --play A=trained --play D=trained"), "/teams/A/win_rate");
    assert!((rate - 0.25).abs() < 0.02, "{rate}");
}

#[test]
fn rank_finds_the_worth_of_an_ability_that_the_tactics_never_use() {
    let gain = |flags: &str| json(FENCING, &format!("rank --without A {flags}"))["best"]["gain"].clone();
    let exact = number(&gain("--exact --play A=best"), "/value");
    assert!((exact - (0.36 - 0.51)).abs() < 1e-9);
    assert_eq!(number(&gain("--exact"), "/value"), 0.0);
    assert_close(&gain("--exact --play A=trained"), "/value", exact);
    let sampled = gain("--play A=trained");
    let [low, high] = [0, 1].map(|end| number(&sampled, &format!("/interval/{end}")));
    assert!(low < exact && exact < high && high - low < 0.04, "{sampled}");
}

#[test]
fn one_practice_serves_variants_that_call_for_different_play() {
    // The chance of a lunge shows nowhere in a battle. Two jabs win 0.36, and two lunges 1 − (1 − chance)².
    let fencing =
        FENCING.replace("chance(0.3)", "chance(aim)").replace("stats:", r#"constants: {"aim": 0.3}, stats:"#);
    let sweep = json(&fencing, "sweep --vary constants.aim=0,0.8 --exact --play A=trained");
    assert_close(&sweep, "/points/0/teams/A/value", 0.36);
    assert_close(&sweep, "/points/1/teams/A/value", 0.96);
    let tuned =
        json(&fencing, "tune --vary constants.aim=0.0..1.0 --target 75% -n 8000 --play A=trained:4000");
    assert!((number(&tuned, "/value") - 0.5).abs() < 0.03, "{tuned}");
    assert_eq!([&tuned["practice"][0]["practices"], &tuned["practice"][0]["variants"]], [4, 16]);
}

#[test]
fn both_duellists_of_matchups_practise() {
    // By its tactics the fencer jabs, and never hits. If it lunges, it fells the dummy 0.3 of the time, and the dummy
    // fells it 0.05 of the time. So it wins 0.3 / (1 − 0.7 × 0.95) if it goes first, and otherwise 0.95 of that.
    let attack = r#"attack: [If(when: "chance(0.05)", then: [Damage(amount: 2)])]"#;
    let game = FENCING.replace("chance(0.6)", "false").replace("attack: []", attack);
    let duels = json(&game, "matchups -n 1000 --play trained:2000");
    let rate = number(&duels, "/classes/Fencer/against/Dummy/value");
    assert!((rate - 0.975 * 0.3 / (1.0 - 0.7 * 0.95)).abs() < 0.03, "{duels}");
}

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Omen {
    is_good: bool,
}

fn read_omen(mut turns: TurnStarts<Omen>) {
    turns.each(|omen, battle| omen.is_good = battle.chance(0.5));
}

#[test]
fn it_sees_the_numbers_of_a_rust_component() {
    let engine = Engine::new()
        .component::<Omen>("Omen")
        .number("omen", |omen: &Omen| omen.is_good.into())
        .system(Phase::BeginTurn, read_omen);
    // A jab works under a good omen, and a lunge under a bad one. Without seeing it, both hit 0.25 of the time.
    let text = FENCING
        .replace("chance(0.6)", "omen > 0")
        .replace("chance(0.3)", "omen == 0")
        .replace("amount: 2", "amount: 1");
    let scenario =
        engine.parse(&text.replace(r#"["Lunge"]"#, r#"["Lunge"], components: {"Omen": ()}"#)).unwrap();
    let odds = Lab::new(&engine).play("A", Strategy::Trained(Some(4_000))).odds(&scenario).unwrap();
    assert_eq!(odds.teams["A"].win_rate, 1.0);
}

#[test]
fn a_saved_player_is_the_one_that_practised_and_outlasts_a_change_of_rules() {
    let folder = saved_fencer();
    let log = |how: &str| in_folder(&folder, &format!("run duel.ron --explain --play A={how}")).ok();
    assert_eq!(log("A.json"), log("trained:4000"));
    assert!(log("A.json").contains("Lunge on B: prefers it"), "{}", log("A.json"));
    // A new ability ahead of the lunge moves every id.
    folder.write(
        "duel.ron",
        FENCING.replace(r#"{"Lunge":"#, r#"{"Bow": (effects: []), "Lunge":"#).replace("(0.3)", "(0.5)"),
    );
    let text = folder.read("A.json");
    let reformatted = serde_json::to_string(&serde_json::from_str::<Value>(&text).unwrap()).unwrap();
    for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), reformatted] {
        let odds = in_folder(folder.write("copy", text), "odds duel.ron --play A=copy --format json").json();
        assert_close(&odds, "/teams/A/win_rate", 0.75);
    }
}

#[test]
fn a_player_that_is_damaged_too_new_or_of_another_game_is_refused() {
    let folder = saved_fencer();
    let text = folder.read("A.json");
    let with = |text: &str| in_folder(folder.write("bad.json", text), "sim duel.ron --play A=bad.json");
    with(&text[..text.len() / 2]).refused(&["`bad.json` is damaged", "line", "train it again"]);
    for (old, new) in [(r#""(output)": ["#, r#""(output)": [-"#), (r#""battles":4000"#, r#""battles":4001"#)]
    {
        with(&text.replace(old, new)).refused(&["`bad.json` is damaged", "checksum"]);
    }
    with(&text.replace(r#""trained_player": 1"#, r#""trained_player": 2"#))
        .refused(&["format version 2", "newer"]);
    with(FENCING).refused(&["`bad.json` is not a trained player"]);
    in_folder(&folder, "sim duel.ron --play B=A.json").refused(&[
        "none of the classes of `B`",
        "`Fencer`",
        "A.json",
    ]);
    in_folder(&folder, "sim duel.ron --play A=lost.json").refused(&["lost.json"]);
    in_folder(&folder, "sim duel.ron --play A=traned").refused(&["no way to play", "`trained`"]);
    in_folder(&folder, "train duel.ron --play A=A.json").refused(&["cannot practise any further"]);
}

#[test]
fn save_replaces_only_a_player() {
    let folder = saved_fencer();
    in_folder(&folder, "train duel.ron -n 8 --save A.json --html curve.html").ok();
    assert!(
        folder.read("A.json").contains(r#""battles":8,"#)
            && folder.read("curve.html").contains("Learning curve")
    );
    in_folder(folder.write("sim.json", "{}"), "train duel.ron --save sim.json")
        .refused(&["not a trained player"]);
    assert_eq!(folder.read("sim.json"), "{}");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_what_has_been_learned() {
    let folder = Folder::new();
    folder.write("duel.ron", FENCING);
    let mut train = crate::support::program();
    train.current_dir(folder.path("")).args("train duel.ron -n 2e6 --save A.json --format json".split(' '));
    let training = crate::support::interrupted_after(&mut train, 200).json_with(130);
    assert!(training["partial"] == true && number(&training, "/battles") < 2e6, "{training}");
    let odds = in_folder(&folder, "odds duel.ron --play A=A.json --format json").json();
    assert!(number(&odds, "/teams/A/win_rate") > 0.47, "{odds}");
}

#[test]
fn a_game_has_a_saved_player_play_a_team() {
    let (folder, engine) = (saved_fencer(), Engine::new());
    let (player, scenario) =
        (folder.read("A.json").parse::<TrainedPlayer>().unwrap(), engine.parse(FENCING).unwrap());
    assert_eq!(player.to_string(), folder.read("A.json"));
    let setup = BattleSetup::new(&scenario).seed(3);
    let mut battle = engine.start(setup.clone().trained("A", &player)).unwrap();
    let mut copy = battle.fork().unwrap();
    for battle in [&mut battle, &mut copy] {
        battle.run().unwrap();
        let log = lines(&battle.take_events()).join("\n");
        assert!(
            log.contains("Lunge")
                && in_folder(&folder, "run duel.ron --seed 3 --play A=A.json").ok().contains(&log)
        );
    }
    assert!(matches!(engine.start(setup.clone().trained("B", &player)), Err(StartError::ForeignPlayer(_))));
    assert!(matches!(engine.start(setup.trained("C", &player)), Err(StartError::UnknownTeam(_))));
}

#[test]
fn advice_has_a_trained_player_for_good_play_where_best_is_out_of_reach() {
    let advice = json(FENCING, "advise -n 20 --max-states 1");
    assert_eq!([&advice["ladder"][2]["play"], &advice["good_play"]], ["trained", "trained"]);
    assert!((number(&advice, "/ladder/2/result/value") - 0.51).abs() < 0.02, "{advice}");
}
