//! Records that extend records, rulesets that extend several, and a scenario's constants.

use super::*;

const RULES: &str = r#"(
    stats: {"max_health": 100, "max_mana": 9, "power": 1},
    classes: {
        "Chief": (extends: "Orc", stats: {"max_health": 60}),
        "Orc": (extends: "Beast", stats: {"max_health": 30}, abilities: ["Blast"]),
        "Beast": (tags: ["wild"], stats: {"max_health": 10, "power": 4}),
    },
    abilities: {
        "Bolt": (params: {"rank": 1}, cost: {"mana": 5, "health": 1}, effects: [Damage(amount: "rank * power")]),
        "Blast": (extends: "Bolt", params: {"rank": 3}, cost: {"mana": None}),
    },
    items: {"Axe": (slot: "hand", value: 5), "Big Axe": (extends: "Axe", value: 8)},
    statuses: {"Dazed": (skips_turn: true), "Asleep": (extends: "Dazed", tags: ["rest"])},
)"#;

const BATTLE: &str = r#"(
    rules: "rules.ron",
    characters: [(name: "A", class: "Chief"), (name: "B", class: "Orc")],
    actions: [Cast(who: "A", ability: "Blast", target: "B")],
)"#;

#[test]
fn a_record_is_laid_over_the_one_that_it_extends() {
    let expect = r#"Expect(that: "B.health == 30 - 3 * 4 and A.health == 60 - 1 and A.mana == 9 and has(A, 'wild') and not has(A, 'Orc')")"#;
    assert_holds(&[("rules.ron", RULES)], &BATTLE.replace(r#""B")]"#, &format!(r#""B"), {expect}]"#)));
    let folder = folder(&[("rules.ron", RULES)]);
    let rules = merged(&folder, &["rules.ron"]);
    assert_has(&rules, r#""Big Axe": (slot: "hand", value: 8)"#);
    assert_has(&rules, r#""Asleep": (skips_turn: true, tags: ["rest"])"#);
    let warnings = folder.write("battle.ron", BATTLE).skirmish(&["check", "battle.ron"]).err;
    assert!(
        warnings.contains("`Asleep`") && !warnings.contains("`Bolt`") && !warnings.contains("`Dazed`"),
        "{warnings}"
    );
}

#[test]
fn a_setting_reaches_the_heirs_and_can_change_one_alone() {
    let folder = folder(&[("rules.ron", RULES), ("battle.ron", BATTLE)]);
    let scenario = skirmish::Engine::new().load(folder.path("battle.ron")).unwrap();
    for (setting, damage) in [
        ("classes.Beast.stats.power=5", 15),
        ("classes.Chief.stats.power=2", 6),
        ("classes.Chief.stats.*=7", 21),
        ("abilities.Bolt.params.rank=9", 12),
        ("abilities.Blast.params.rank=None", 4),
        ("abilities.Bolt.effects.0.amount=2", 2),
        ("abilities.Blast.effects.0.amount=rank", 3),
        ("abilities.Blast.cost.*=1", 12),
    ] {
        let line = format!("B takes {damage} damage");
        assert!(folder.skirmish(&["run", "battle.ron", "--set", setting]).ok().contains(&line), "{setting}");
        let events = crate::support::events(&scenario.with_settings([setting]).unwrap().to_ron());
        assert!(events.iter().any(|event| event.text.contains(&line)), "{setting}");
    }
    let rules = merged(&folder, &["rules.ron", "--set", "abilities.Blast.effects.0.amount=2"]);
    assert_has(&rules, r#"effects: [Damage(amount: "rank * power")]"#);
}

#[test]
fn a_later_ruleset_can_change_a_parent_and_drop_what_is_inherited() {
    let more =
        r#"(extends: "rules.ron", abilities: {"Bolt": (cooldown: 2), "Blast": (cost: {"health": None})})"#;
    let rules = merged(&folder(&[("rules.ron", RULES), ("more.ron", more)]), &["more.ron"]);
    assert_has(
        &rules,
        r#""Blast": (params: {"rank": 3}, cost: {}, effects: [Damage(amount: "rank * power")], cooldown: 2)"#,
    );
}

#[test]
fn a_bad_extends_is_refused() {
    let folder = folder(&[("rules.ron", RULES)]);
    for (setting, parts) in [
        ("classes.Orc.extends=Baest", ["no class `Baest` to extend", "`Beast`?"]),
        ("classes.Beast.extends=Orc", ["cycle: Orc -> Beast -> Orc", "remove one"]),
        ("items.Axe.extends=Axe", ["cycle: Axe -> Axe", "--set:1:19"]),
        ("items.Axe.extends=[\"A\"]", ["expected text in quotes", "--set:1:19"]),
        ("abilities.Blast.cost.helth=None", ["no \"helth\" to drop", "`health`?"]),
    ] {
        folder.skirmish(&["check", "rules.ron", "--set", setting]).refused(&parts);
    }
}

#[test]
fn what_records_inherit_is_limited() {
    let check = |items: String| {
        Folder::new().write("a.ron", format!("(items: {{{items}}})")).skirmish(&["check", "a.ron"])
    };
    let chain = |length| {
        (1..=length)
            .fold(r#""0": ()"#.into(), |all: String, n| format!(r#"{all}, "{n}": (extends: "{}")"#, n - 1))
    };
    check(chain(64)).ok();
    check(chain(65)).refused(&["limit of 64 levels"]);
    let large = format!(r#""big": (slot: "{}")"#, "x".repeat(1 << 20));
    check((0..64).fold(large, |all, n| format!(r#"{all}, "{n}": (extends: "big")"#)))
        .refused(&["limit of 64 MiB"]);
}

#[test]
fn several_rulesets_are_laid_in_order_and_a_shared_base_only_once() {
    let folder = folder(&[
        ("base.ron", r#"(tags: ["one"], constants: {"a": 0, "b": 0, "c": 0, "d": 0})"#),
        ("a.ron", r#"(extends: "base.ron", tags: ["two"], constants: {"a": 1, "b": 1, "c": 1, "e": 1})"#),
        ("b.ron", r#"(extends: "./base.ron", constants: {"b": 2, "c": 2, "e": None})"#),
        ("both.ron", r#"(extends: ["a.ron", "b.ron"], constants: {"c": 3})"#),
        ("loop.ron", r#"(extends: ["a.ron", "loop.ron"])"#),
    ]);
    let rules = merged(&folder, &["both.ron"]);
    assert_has(&rules, r#"constants: {"a": 1, "b": 2, "c": 3, "d": 0}"#);
    assert_has(&rules, r#"tags: ["one", "two"]"#);
    folder.skirmish(&["check", "loop.ron"]).refused(&["cycle: loop.ron -> loop.ron"]);
    let many = |count: usize| format!("(extends: [{}])", "(),".repeat(count - 1));
    folder.write("many.ron", many(1000)).skirmish(&["check", "many.ron"]).ok();
    folder
        .write("many.ron", many(1001))
        .skirmish(&["check", "many.ron"])
        .refused(&["limit of 1,000 rulesets"]);
}

#[test]
fn a_scenarios_constants_set_levels_and_counts() {
    let battle = r#"(
        rules: (constants: {"L": 1, "base": "10 * L"}, stats: {"max_health": "base + level"}, classes: {"Orc": ()}),
        constants: {"L": 4, "extra": 1},
        characters: [(name: "Orc", class: "Orc", level: "L + extra", count: "L // 2")],
        actions: [], metrics: {"health": "sum(Orc, target.health)"},
    )"#;
    let folder = folder(&[("battle.ron", battle)]);
    let odds = |setting| folder.skirmish(&["odds", "battle.ron", "--format", "json", "--set", setting]);
    assert_eq!(odds("seed=1").json()["metrics"]["health"]["mean"], f64::from(2 * (40 + 5)));
    assert_eq!(odds("constants.L=7").json()["metrics"]["health"]["mean"], f64::from(3 * (70 + 8)));
    let crowd = skirmish::Engine::new().parse(battle).unwrap().program().crowded(10).unwrap();
    assert_eq!(crowd.program().script.cast.len(), 2 * 10);
    odds("constants.L=1").refused(&["`count` cannot be 0", "battle.ron:4:"]);
    odds("constants.extra=0.5").refused(&["`level` cannot be 4.5", "`floor`"]);
    odds("constants.extra=-9").refused(&["`level` cannot be -5"]);
    odds("characters.Orc.level=1d6").refused(&["dice and chance"]);
}
