//! Maps on pages, and where `sim` says that characters fall. `tests/browser` tries how they are drawn.

use serde_json::json;

use super::scenario;
use crate::support::{Folder, on};

/// A walks up to the two of `them` and fells each with a blow, where they stand.
fn rout() -> String {
    let rules = r#"movement: 9, basic_attack: (range: 1), attack: [Damage(amount: 1000)], terrain: {"<": (tags: ["<b>"])},
        classes: {"Post": (movement: 0, basic_attack: (requires: "false"))}"#;
    let cast = [
        "A, at: (0, 0)",
        r#"X, class: "Post", team: "them", at: (3, 0)"#,
        r#"Y, class: "Post", team: "them", at: (1, 1)"#,
    ];
    scenario(r#"rows: ["..<.", "...."]"#, rules, &cast, "Fight()")
}

#[test]
fn sim_counts_falls_by_square_and_merged_shards_give_the_same_map() {
    let falls =
        json!([{"team": "them", "at": [3, 0], "mean": 1.0}, {"team": "them", "at": [1, 1], "mean": 1.0}]);
    assert_eq!(on(&rout(), "sim -n 3 --format json").json()["fights"][0]["falls"], falls);

    let folder = Folder::new();
    for part in 1..=2 {
        folder.write(&format!("{part}.json"), on(&rout(), &format!("sim -n 3 --shard {part}/2")).ok());
    }
    let map = |page: String| {
        page.split("Where they fall</h2>").nth(1).unwrap().split("</section>").next().unwrap().to_owned()
    };
    let merged = map(folder.skirmish(&["merge", "1.json", "2.json", "--html", "-"]).ok());
    assert_eq!(merged, map(on(&rout(), "sim -n 3 --html -").ok()));
    assert!(merged.contains("translate(3.5 0.5)") && merged.contains("them: 2 a fight"), "{merged}");
    assert!(merged.contains("&lt;b&gt;") && !merged.contains("<b>"));
}

#[test]
fn the_largest_map_makes_a_small_replay() {
    // A wall on every eighth square of every row.
    let rows = vec![format!("{:?}", ".......#".repeat(32)); 256].join(",");
    for grid in ["Square", "Hex"] {
        let map = format!("rows: [{rows}], grid: {grid}");
        let cast = ["A, at: (0, 0)", "B, at: (0, 255)"];
        let page = on(
            &scenario(&map, "movement: 20, basic_attack: (range: 9)", &cast, "Fight(max_rounds: 8)"),
            "run --html -",
        )
        .ok();
        assert!(page.contains("id=\"field\"") && !page.contains("Left out"), "{grid}");
        assert!(page.len() < 300_000, "{grid}: {}", page.len());
    }
}
