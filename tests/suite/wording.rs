//! A result says the same as text and as a page, and no figure or mark in it misleads.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, number, on};

/// A wins with probability `p + q + skill / 100`. The `fumble` dice keep candidates from sharing their luck.
const TOSS: &str = r#"(
    rules: (
        constants: {"p": 0.25, "q": 0, "r": 0},
        stats: {"max_health": 1, "skill": 0, "fumble": 1},
        classes: {"C": (), "Strong": (stats: {"skill": 50})},
        items: {
            "Club": (slot: "hand", value: 10, modifiers: [(stat: "skill", add: 4)]),
            "Sword": (slot: "hand", value: 100, modifiers: [(stat: "skill", add: 20), (stat: "fumble", add: 1)]),
            "Axe": (slot: "hand", value: 100, modifiers: [(stat: "skill", add: 20), (stat: "fumble", add: 2)]),
            "Twig": (slot: "hand", value: 100, modifiers: [(stat: "skill", add: -20), (stat: "fumble", add: 3)]),
        },
    ),
    characters: [(name: "A", class: "C"), (name: "B", class: "C")],
    actions: [Do(who: "A", effects: [
        Repeat(times: "fumble", effects: [Let(name: "ignored", value: "d2")]),
        If(when: "chance(p + q + skill / 100)", then: [Damage(amount: 1, to: Enemy)], otherwise: [Damage(amount: 1, to: Owner)]),
    ])],
    expect: [WinRate(team: "A", min: 0.4, max: 0.6)],
)"#;

/// The words of a text, or of a page's body without its markup.
fn words(output: &str) -> String {
    let body = output.split_once("<body>").map_or(output, |(_, body)| body).replace("<wbr>", "");
    let parts = body.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    Vec::from_iter(parts.flat_map(str::split_whitespace)).join(" ")
}

/// What a command says as text, and as a page.
fn said(command: &str) -> [String; 2] {
    ["", " --html -"].map(|output| words(&on(TOSS, &format!("{command}{output}")).out))
}

#[track_caller]
fn assert_both_say(command: &str, parts: &[&str]) {
    for said in said(command) {
        assert!(parts.iter().all(|part| said.contains(part)), "{parts:?} are not all in:\n{said}");
    }
}

/// The words of each cell of a heat map that has a class.
fn cells(page: &str, class: &str) -> Vec<String> {
    let all = page.split("<td class=\"").skip(1).map(|cell| cell.split_once("</td>").unwrap().0);
    let chosen = all.filter(|cell| cell.split_once('"').unwrap().0.contains(class));
    chosen.map(words).collect()
}

fn sweep_page(flags: &str) -> String {
    on(TOSS, &format!("sweep --exact {flags} --html -")).ok()
}

#[test]
fn a_page_has_the_headline_and_every_figure_of_the_text() {
    for command in [
        "sim -n 200",
        "odds",
        "compare --set constants.p=0.5 -n 200",
        "sweep --vary constants.p=0.25,0.5 --target 0.5 -n 200",
        "tune --vary constants.p=0.0..1.0 --target 0.5 -n 200",
        "tune --vary constants.p=0.0..1.0 --expect -n 200",
        "rank --items A -n 200",
    ] {
        let [text, page] = said(command);
        let headline = text.split_once(". ").unwrap().0;
        assert!(page.contains(headline), "{command}: {headline}");
        for figure in text.split(' ').filter(|word| word.contains(|c: char| c.is_ascii_digit())) {
            assert!(page.contains(figure), "{command}: {figure} is not in {page}");
        }
    }
}

#[test]
fn a_chart_names_its_marks_and_holds_no_colour() {
    let page = sweep_page("--vary constants.p=0.25,0.5,0.75 --target 0.5");
    let svg = page.split_once("<svg").unwrap().1.split_once("</svg>").unwrap().0;
    assert!(["level", "dots", "line", "rings"].iter().all(|it| svg.contains(&format!("data-mark=\"{it}\""))));
    assert!(!svg.contains('#') && !svg.contains("opacity") && !page.contains("[stroke="), "{svg}");
}

#[test]
fn a_benchmark_has_the_verdict_on_its_baseline_in_every_form() {
    let folder = Folder::new();
    let bench = |flags: &str| -> Ran {
        folder
            .skirmish(&Vec::from_iter(format!("bench duel.ron --quick -n 4 --repeats 1 {flags}").split(' ')))
    };
    folder.write("duel.ron", r#"(characters: [(name: "A", class: "Orc"), (name: "B", class: "Orc")])"#);
    bench("--save base.json").ok();
    let mut baseline: Value = serde_json::from_str(&folder.read("base.json")).unwrap();
    for (nanoseconds, code, mark) in [(1e-6, 1, "FAILED"), (1e15, 0, "ok")] {
        baseline["speed"]["ns_per_action"] = json!(nanoseconds);
        folder.write("base.json", baseline.to_string());
        let (verdict, text) =
            (format!("{mark}: an action takes "), bench("--baseline base.json --html page.html"));
        assert!(text.out.starts_with(&verdict) && text.err.starts_with(&verdict), "{text:?}");
        assert!(folder.read("page.html").contains(&format!("<h1>{verdict}")));
        assert!(bench("--baseline base.json --format csv").out.contains(&format!("\nbaseline,{mark},")));
        let report = bench("--baseline base.json --save next.json --format json").json_with(code);
        let slowdown = (number(&report, "/speed/ns_per_action") / nanoseconds - 1.0) * 100.0;
        assert!((number(&report, "/baseline/slowdown") / slowdown - 1.0).abs() < 1e-9, "{report}");
        assert_eq!(report["baseline"]["passed"], code == 0);
    }
    assert!(!folder.read("next.json").contains("baseline"));
}

#[test]
fn a_winner_has_one_set_of_figures() {
    // The Sword and the Axe are as good as each other, so the winner is measured again.
    for field in ["--items A", "--gear A", "--vary stats.fumble=1..4", "--stats A --set constants.p=0.5"] {
        let report = on(TOSS, &format!("rank {field} -n 400 --format json")).json();
        assert_eq!((&report["best"], &report["best"]["confirmed"]), (&report["candidates"][0], &json!(true)));
        let for_price = report["candidates"].as_array().unwrap().iter().find(|it| it["worth"]["place"] == 1);
        assert_eq!(for_price.unwrap_or(&Value::Null), &report["best_for_price"]);
        let gain = format!("{:+.2}", number(&report, "/best/gain/value") * 100.0);
        for said in said(&format!("rank {field} -n 400")) {
            assert!(said.matches(gain.trim_start_matches('+')).count() >= 2, "{gain}: {said}");
            assert!(said.contains("Measured again after winning"), "{said}");
        }
    }
}

#[test]
fn a_result_less_its_baseline_is_the_gain() {
    for field in ["--items A", "--gear A", "--stats A", "--stats A --exact", "--items A --exact"] {
        let sample = if field.contains("exact") { "" } else { " -n 2000" };
        let report = on(TOSS, &format!("rank {field}{sample} --format json")).json();
        for it in report["candidates"].as_array().unwrap() {
            let step = it.get("steps").map_or(1.0, |steps| number(steps, "/1") - number(steps, "/0"));
            let difference = number(it, "/result/value") - number(it, "/baseline/value");
            assert!((difference - number(it, "/gain/value") * step).abs() < 1e-9, "{field}: {it}");
        }
        assert!(field.contains("stats") || report["baseline"] == report["best"]["baseline"], "{report}");
    }
    let text = on(TOSS, "rank --items A -n 2000").ok();
    let twig = text.lines().find(|line| line.starts_with("Twig")).unwrap().split_whitespace();
    let row = Vec::from_iter(twig.skip(2).take(3).map(|it| it.trim_end_matches('%').parse::<f64>().unwrap()));
    assert!((row[1] - row[0] - row[2]).abs() < 0.11, "{text}");
}

#[test]
fn a_ranking_names_its_winner_and_says_what_is_against_an_empty_slot() {
    let rank = r#"rank --items A --exact --set characters.A.equipped=["Twig"]"#;
    // The Club gains 24 points over the Twig, and 4 over nothing, for a price of 10.
    let parts = ["+24.00", "+40.00 points per 100 over an empty slot", "its worth is over an empty slot"];
    assert_both_say(rank, &parts);
    assert_both_say(rank, &["To try Sword"]);
    let [_, page] = said(rank);
    assert!(page.contains("With Sword") && page.contains("Green is Club") && !page.contains("the first"));
}

#[test]
fn numbers_are_shown_in_order_and_only_true_crossings_are_outlined() {
    // In the order given, 10% and 90% would be neighbours.
    let flags = "--vary constants.p=0.2,0.9,0.45,0.1,0.7 --vary constants.r=6,1,3 --target 0.5";
    let page = sweep_page(flags);
    assert_eq!(cells(&page, "marked"), ["45%", "45%", "45% closest"]);
    assert_both_say(&format!("sweep --exact {flags}"), &["1 3 6 0.1 10"]);
    let report = on(TOSS, &format!("sweep --exact {flags} --format json")).json();
    assert_eq!(report["points"][3]["values"], json!(["0.9", "6"]));
    // Nothing lies between two classes.
    let page = sweep_page("--vary characters.A.class=C,Strong --vary constants.r=1,2 --target 0.5");
    assert!(cells(&page, "shaded").len() == 4 && cells(&page, "marked").is_empty());
}

#[test]
fn nothing_is_closest_where_nothing_is_close() {
    for values in ["0 --vary constants.r=1,2", "0,0.1", "0,1"] {
        for said in said(&format!("sweep --exact --target 0.6 --vary constants.p={values}")) {
            assert!(said.contains("No point is close to the target of 60.0%."), "{said}");
            assert!(!said.to_lowercase().contains("closest"), "{said}");
        }
    }
    assert!(
        cells(&sweep_page("--vary constants.p=0 --vary constants.r=1,2 --target 0.6"), "marked").is_empty()
    );
    let tune = on(TOSS, "tune --exact --vary constants.p=0.0..0.1 --target 0.6");
    assert!(tune.code == Some(1) && !tune.out.contains("<- closest"), "{tune:?}");
}

#[test]
fn a_sweep_answers_its_target_and_names_the_settings() {
    let sweep = "sweep --exact --target 0.6 --vary constants.p=0.25,0.5";
    let answer =
        "Closest to the target of 60.0% is constants.p=0.5 with constants.q=0.125, which gives 62.5%.";
    assert_both_say(&format!("{sweep} --vary constants.q=0,0.125"), &[answer]);
    assert!(
        said(&format!("{sweep} --vary constants.q=0,0.125"))[1].contains("constants.p 0.5 constants.q 0.125")
    );
    assert_both_say(&format!("{sweep},0.59"), &["is constants.p=0.59, which gives 59.0%."]);
}

#[test]
fn a_grid_of_rows_marks_each_cell_that_misses_its_band() {
    let folder = Folder::new();
    folder.write("toss.ron", TOSS).write("rows.csv", "name,constants.p\nHard,0.25\nEven,0.5\n");
    let sweep = "sweep toss.ron --rows rows.csv --vary constants.q=0,0.25 --exact --html page.html";
    let text = words(&folder.skirmish(&Vec::from_iter(sweep.split(' '))).ok());
    assert!(text.contains("Hard !25.0% 50.0% Even 50.0% !75.0%"), "{text}");
    assert!(text.contains("Hard with constants.q=0 (too low), Even with constants.q=0.25 (too high)."));
    assert_eq!(cells(&folder.read("page.html"), "missed"), ["25% too low", "75% too high"]);
}

#[test]
fn both_ways_of_tuning_give_their_answer_alike() {
    // Only a skill of 25 gives 50%.
    for aim in ["--target 0.5", "--expect --set expect.0.min=0.495 --set expect.0.max=0.505"] {
        let tune = format!("tune --exact --vary characters.A.stats.skill=0..50 {aim}");
        assert_both_say(&tune, &["--set characters.A.stats.skill=25", "0 to 50", "win rate of A", "50.0%"]);
    }
}
