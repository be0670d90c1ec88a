//! What a trained player wins after its default practice, and what its battles cost.

use serde_json::Value;

use crate::{program, ratio};

const GAMES: [(&str, &str); 5] = [
    ("assets/scenarios/party.ron", "wardens"),
    ("assets/templates/cards/battle.ron", "Wanderer"),
    ("assets/templates/monsters/battle.ron", "red"),
    ("assets/templates/tabletop/battle.ron", "party"),
    ("assets/templates/tactics/battle.ron", "west"),
];

pub(crate) fn wins_and_costs() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let player = folder.path().join("player.json").display().to_string();
    for (file, team) in GAMES {
        let practice = program(&format!("train {file} --team {team} --save {player} --threads 2")).0;
        let sim = |how: &str| program(&format!("sim {file} --play {team}={how} --threads 1 --format json"));
        let [trained, tactics] = [&player, "tactics"].map(|how| {
            let report: Value = serde_json::from_slice(&sim(how).1).expect("the output is JSON");
            100.0 * report["teams"][team]["win_rate"].as_f64().expect("it has a win rate")
        });
        let title = format!(
            "{file} with {team} trained for {practice:.1} s, which wins {trained:.1}%, against its tactics, which win {tactics:.1}%"
        );
        ratio(&title, "s", 3, || sim(&player).0, || sim("tactics").0);
    }
}
