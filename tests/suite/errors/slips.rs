//! Slips of the pen: in RON, in formulas, in messages and in `--set`.

use super::*;

#[test]
fn slips_in_ron_are_named() {
    assert_refuses(
        "run",
        str::to_owned,
        &[
            (r#"Scenario⟦{⟧seed: 1}"#, "expected `(`", "fields go in parentheses"),
            (r#"⟦{⟧seed: 1}"#, "expected `Scenario(`", "parentheses rather than braces"),
            (r#"(characters: [⟦{name: "A", class: "Mage"}⟧])"#, "expected fields", "parentheses, not braces"),
            (r#"(metrics: ⟦(a: 1)⟧)"#, "expected a map", "braces and quotes"),
            ("(\n  seed: 1⟦⟧\n  characters: [],\n)", "a comma is missing", "`,`"),
            (r#"(characters: [(name: "A"⟦⟧ class: "Mage")])"#, "a comma is missing", "`,`"),
            (r#"(characters: [(name: ⟦Ann⟧, class: "Mage")])"#, "the word `Ann`", r#"quotes: "Ann""#),
            (r#"(characters: [(name: Iron ⟦G⟧olem)])"#, "expected `,`", "double quotes"),
            (r#"(characters: [(name: ⟦'Ann'⟧)])"#, "single quotes", "double quotes"),
            (r#"(characters: [("name"⟦:⟧ "Ann")])"#, "found `:`", "without quotes"),
            (r#"(characters: [(name: ⟦“⟧Ann”)])"#, "found `“`", "straight quotes"),
            (r#"(characters: [(name: "Ann⟦”⟧, class: "Mage")])"#, "does not close", "straight quotes"),
            (r#"(characters: [(name: ⟦"⟧Ann, class: "Mage")])"#, "never closed", "end it with"),
            ("(\n  rules: ⟦\"⟧standard,\n  metrics: {\"a\": 1},\n)", "never closed", "end it with"),
            (r#"(metrics: {"a": "has(Ann, "⟦f⟧ire")"})"#, "expected `,`", "a quote inside a text"),
            (r#"(metrics: {"a": ⟦1,5⟧})"#, "a comma inside a number", "`1.5`"),
            (r#"(metrics: {"a": ⟦2d6⟧})"#, "not a number", "double quotes"),
            (r#"(metrics: {"a": 30⟦%⟧})"#, "found `%`", "`0.3`"),
            (r#"(seed ⟦=⟧ 1)"#, "expected `:`", "`name: value`"),
            (r#"(seed: ⟦"1"⟧)"#, "a whole number", "leave out the quotes"),
            (r#"(seed: ⟦-1⟧)"#, "the number -1", "a whole number from 0"),
            ("⟦#⟧ a fight\n(seed: 1)", "found `#`", "`//`"),
            ("⟦seed⟧: 1\ncharacters: []", "nothing around them", "`Scenario("),
            ("⟦(⟧\n  characters: [],\n", "never closed", "`)`"),
            ("(\n  characters: [\n⟦)⟧", "expected `]`", "line 2"),
            ("(seed: 1)⟦)⟧", "the end of the file", "too many"),
            ("(seed: 1) ⟦/*⟧ unused", "never closed", "`*/`"),
            (r#"(rules: "my⟦\g⟧ame.ron")"#, r"unknown escape `\g`", "`/` in a path"),
            (r#"⟦{⟧"characters": [{"name": "A", "team": null}]}"#, "this is JSON", "RON has parentheses"),
            (r#"⟦Ruleset(⟧classes: {})"#, "this is a ruleset", "its `rules`"),
            (r#"⟦(⟧statuses: {})"#, "this is a ruleset", "its `rules`"),
            (r#"(rules: ⟦Scenario(⟧))"#, "this is a scenario", "the classes"),
            (r#"⟦Senario(⟧)"#, "cannot start with", "`Scenario`?"),
            (r#"(version: ⟦2⟧, weather: Rain)"#, "format version 2", "newer skirmish"),
            (r#"(seed: 1, ⟦seed⟧: 2)"#, "`seed` is given twice", "remove one"),
            (r#"(metrics: {"a": 1, ⟦"a"⟧: 2})"#, "`a` is given twice", "remove one"),
            (r#"(⟦charactrs⟧: [])"#, "unknown field", "`characters`?"),
            (r#"(characters: [(name: "A", ⟦clas⟧: "Mage")])"#, "unknown field", "`class`?"),
            (r#"(characters: [⟦(name: "A")⟧])"#, "`class` is missing", "add `class"),
            (r#"(characters: [], ⟦classes⟧: {})"#, "unknown field", "belongs to a ruleset"),
            (r#"(actions: ⟦Fight()⟧)"#, "expected a list", "even if there is only one"),
            (r#"(actions: [⟦Attack("A", "B")⟧])"#, "names of their fields", "who, target"),
            (r#"(actions: [⟦fight()⟧])"#, "unknown action `fight`", "`Fight`?"),
            (r#"(rules: ⟦"standrd"⟧)"#, "no built-in ruleset", "`standard`?"),
            (r#"(rules: ⟦"rule.ron"⟧)"#, "cannot read `rule.ron`", "`rules.ron`?"),
            (r#"⟦⟧()"#, "no characters", "add `characters"),
        ],
    );
}

#[test]
fn slips_in_formulas_are_marked_inside_the_string() {
    assert_refuses(
        "check",
        |formula| ruleset(&format!("mitigation: \"{formula}\"")),
        &[
            ("amount - ⟦strenght⟧", "unknown stat `strenght`", "did you mean `strength`?"),
            ("amount - ⟦Strength⟧", "unknown stat", "`strength`?"),
            ("source.⟦strenght⟧", "unknown stat", "`strength`?"),
            ("⟦sorce⟧.strength", "unknown subject", "`source`?"),
            ("⟦source⟧ + 1", "unknown name", "`source.health`"),
            ("source.⟦hp⟧ / 2", "unknown stat", "`health`?"),
            ("⟦MP⟧ / 2", "unknown name", "`mana`?"),
            ("⟦mhp⟧ / 2", "unknown name", "`max_health`?"),
            ("source.⟦atk⟧", "unknown stat", "`strength`?"),
            ("⟦sp⟧", "unknown name", "expected one of"),
            ("⟦a⟧.atk * 4", "unknown subject", "`source` for who acts"),
            ("⟦Math.max⟧(amount, 1)", "not a function", "`max(…)` alone"),
            ("⟦source.has⟧('fire')", "not a function", "inside the parentheses"),
            ("level > 1 ⟦?⟧ 2 : 1", "unexpected `?`", "`if(condition, a, b)` for `condition ? a : b`"),
            ("level ⟦===⟧ 1", "unexpected `===`", "write `==`"),
            (
                r"kind('\xc3\xa9') + \
                ⟦strenght⟧",
                "unknown stat",
                "`strength`?",
            ),
            ("⟦mx⟧(amount, 1)", "unknown function", "`max`?"),
            ("⟦clamp(amount, 1)⟧", "does not take 2 arguments", "clamp(value, low, high)"),
            ("if(amount ⟦=⟧ 1, 0, 1)", "unexpected `=`", "`==`"),
            ("amount > 1 ⟦&&⟧ level > 1", "unexpected `&&`", "`and`"),
            ("amount ⟦^⟧ 2", "unexpected `^`", "pow("),
            ("1 < amount ⟦<⟧ 3", "do not chain", "and"),
            ("amount * 0⟦,⟧5", "found `,`", "`1.5`"),
            ("amount * 30%⟦⟧", "the end of the formula", "`0.3`"),
            ("2 ⟦amount⟧", "expected an operator", "`2 * level`"),
            ("(amount + 1⟦⟧", "expected `)`", "each `(`"),
            ("kind(⟦‘⟧fire’)", "unexpected", "straight quotes"),
            ("kind(⟦fire⟧)", "a name in quotes", "'fire'"),
            ("kind(⟦'Fire'⟧)", "unknown kind of damage", "`fire`?"),
            ("has(source, ⟦'harmfull'⟧)", "unknown name or tag", "`harmful`?"),
            ("stacks(source, ⟦'Burnin'⟧)", "unknown status", "`Burning`?"),
            ("count(⟦enemys⟧)", "unknown group", "`enemies`?"),
            ("sum(allies, ⟦health⟧)", "the same for every character", "`target.health`"),
            ("⟦amount / 0⟧", "division by zero", "guard the divisor"),
            ("⟦chance(30)⟧", "not a probability", "`chance(0.3)`"),
            ("⟦random(5, 1)⟧", "not a range", "the low one first"),
            ("⟦roll(0.5, 6)⟧", "cannot roll 0.5 dice", "whole number"),
            ("⟦2d6kh3⟧", "impossible number of dice", "at most as many"),
            ("⟦2d6dl2⟧", "impossible number of dice", "at least one"),
            ("⟦2d6r<=2⟧ + 1", "\"once\" to some", "`2d6ro<=2` to reroll once, or `2d6rr<=2`"),
            ("⟦d20r1⟧", "\"until\" to others", "`d20ro1` to reroll once, or `d20rr1`"),
            ("⟦2d6rr<=6⟧", "matches every face", "`ro`"),
            ("⟦8d10cs⟧ >= 7", "lacks a threshold", "without spaces"),
            ("⟦8d10cs>=level⟧", "neither a number nor dice", "`8d10cs>=(level)`"),
            ("⟦3d6!!⟧", "explodes twice", "at most one"),
            ("⟦5d6dl1dh1⟧", "keeps or drops twice", "at most one"),
            ("⟦4d6d1⟧", "neither a number nor dice", "`4d6dl1`"),
            ("max(level, 2)⟦d6⟧", "expected an operator", "`(max(level, 2))d6`"),
            ("amount - ⟦df⟧", "unknown name", "expected one of"),
            (r#"kind(\"fire\") +\t\u{20}\x20⟦strenght⟧"#, "unknown stat", "`strength`?"),
            ("amount\n        - ⟦strenght⟧", "unknown stat", "`strength`?"),
        ],
    );
}

#[test]
fn slips_in_messages_are_marked_inside_the_string() {
    assert_refuses(
        "check",
        |text| ruleset(&format!("messages: {{\"damage\": {text}}}")),
        &[
            (r#""{name} has {⟦helth⟧}""#, "`helth`", "`health`?"),
            (r#""\"Ça\" \u{2014}\n{{ {⟦nme⟧}""#, "unknown name", "`name`?"),
            (r##"r#"\ "{⟦nme⟧}""#"##, "unknown name", "`name`?"),
            (r#""{if(alive, 'ow, {⟦nme⟧}', '')}""#, "unknown name", "`name`?"),
            (r#""takes ⟦{⟧amount""#, "never closed", "`{{`"),
            (r#""takes amount⟦}⟧""#, "closes nothing", "`}}`"),
            (r#""{amount:⟦1f⟧}""#, "unknown format", "`:.1`"),
            (r#""{⟦1d6⟧}""#, "dice and chance", "`Let`"),
        ],
    );
}

#[test]
fn slips_in_a_setting_are_marked_in_the_setting() {
    let folder = folder();
    folder.write("battle.ron", scenario(""));
    let try_case = |(setting, cause, remedy): Case| {
        fault(
            &folder.skirmish(&["run", "battle.ron", "--set", &unmarked(setting)]),
            "--set",
            setting,
            cause,
            remedy,
        )
    };
    let cases = [
        ("⟦seed⟧", "expected PATH=VALUE", "for example"),
        ("classes.⟦Warior⟧.stats.strength=1", "no `Warior` in `classes`", "`Warrior`?"),
        ("classes.Warrior.⟦stat⟧.strength=1", "unknown field", "`stats`?"),
        ("classes.Warrior.stats.⟦strenght⟧=1", "unknown stat", "`strength`?"),
        ("classes.Warrior.stats.⟦luck⟧=1", "unknown stat", "`strength`"),
        ("characters.⟦Ork⟧.level=3", "no character `Ork`", "`Orc`?"),
        ("characters.Orc.level=⟦0⟧", "cannot be 0", "from 1"),
        ("characters.Orc.level=⟦high⟧", "unknown name", "expected one of"),
        ("seed=⟦high⟧", "a whole number", "a plain number"),
        ("stats.strength=1⟦,⟧5", "found `,`", "`1.5`"),
        ("stats.strength=2 * ⟦levl⟧", "`levl`", "`level`?"),
        ("attack.⟦3⟧.amount=1", "no entry `3`", "from 0"),
        ("characters.Ann.items.⟦0⟧=Axe", "no list here", "a whole list"),
        ("attack.0.amount=⟦b⟧.def", "unknown subject", "`target` for `b`"),
        ("abilities.Fireball.cost.⟦mp⟧=1", "unknown pool", "`mana`?"),
        ("attack=[Damage(amount: 1)⟦⟧ Heal(amount: 1)]", "a comma is missing", "`,`"),
        ("⟦extends⟧=heroes", "cannot be set", "`rules=NAME`"),
    ];
    let faults: Vec<String> = cases.into_iter().filter_map(try_case).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_error_in_an_extended_ruleset_names_that_file() {
    let base = RULES.replace("amount: \"strength\"", "amount: \"⟦strenght⟧\"");
    let folder = Folder::new();
    folder.write("lib/base.ron", unmarked(&base)).write("lib/more.ron", r#"(extends: "base.ron")"#);
    folder.write("rules.ron", r#"(extends: "lib/more.ron")"#).write("battle.ron", scenario(""));
    let ran = folder.skirmish(&["run", "battle.ron"]);
    assert_eq!(fault(&ran, "lib/base.ron", &base, "unknown stat", "`strength`?"), None);
}

#[test]
fn a_missing_file_gets_the_name_of_a_similar_one() {
    let folder = folder();
    folder.write("battle.ron", scenario(""));
    for name in ["battle", "batle.ron"] {
        folder.skirmish(&["run", name]).refused(&["cannot read", "did you mean `battle.ron`?"]);
    }
}

#[test]
fn a_file_that_is_not_unicode_is_refused_at_its_first_bad_byte() {
    let folder = folder();
    folder
        .write("latin.ron", b"(\n  rules: \"caf\xe9.ron\")")
        .write("wide.ron", b"(\0)\0")
        .write("empty.ron", "");
    folder.skirmish(&["run", "latin.ron"]).refused(&["latin.ron:2:14", "not UTF-8"]);
    folder.skirmish(&["run", "wide.ron"]).refused(&["wide.ron:1:2", "UTF-16 without a byte-order mark"]);
    folder.skirmish(&["run", "empty.ron"]).refused(&["empty.ron:1:1", "nothing here"]);
}

#[test]
fn colour_codes_copied_from_a_terminal_are_named() {
    let ran = folder().write("green.ron", "\x1b[32m(seed: 1)\x1b[0m").skirmish(&["run", "green.ron"]);
    ran.refused(&["green.ron:1:1", r"found `\u{1b}`", "colour code"]);
}

#[test]
fn a_place_far_into_a_file_counts_lines_and_characters() {
    let text = format!("{}(/* {} */ sed: 1)", "// ßß\n".repeat(999), "é".repeat(5000));
    let ran = folder().write("far.ron", text).skirmish(&["run", "far.ron"]);
    ran.refused(&["far.ron:1000:5009\n", "sed: 1)"]);
    assert!(ran.err.len() < 1000, "{}", ran.err);
}

#[test]
fn a_saved_battles_own_field_is_not_suggested() {
    let ran = crate::support::on("Scenario(characters: [], actedd: [])", "run");
    ran.refused(&["unknown field `actedd`"]);
    assert!(!ran.err.replace("actedd", "").contains("acted"), "{}", ran.err);
}
