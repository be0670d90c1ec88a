//! Rules and scenarios that are well formed, but cannot work.

use super::*;

#[test]
fn an_unknown_name_in_a_ruleset_gets_the_nearest_known_one() {
    assert_refuses(
        "check",
        ruleset,
        &[
            (r#"growth: {⟦"strenght"⟧: 1}"#, "unknown stat", "`strength`?"),
            (r#"classes: {"Mage": (stats: {⟦"strenght"⟧: 1})}"#, "unknown stat", "`strength`?"),
            (r#"classes: {"Mage": (abilities: [⟦"fireball"⟧])}"#, "unknown ability", "`Fireball`?"),
            (r#"classes: {"Mage": (items: [⟦"Swrod"⟧])}"#, "unknown item", "`Sword`?"),
            (r#"classes: {"Mage": (statuses: [⟦"Burnin"⟧])}"#, "unknown status", "`Burning`?"),
            (r#"classes: {"Mage": (components: {⟦"Rage"⟧: ()})}"#, "not registered", "Engine::component"),
            (r#"classes: {⟦"Mag"⟧: None}"#, "to drop", "`Mage`?"),
            (r#"tactics: [(use: ⟦"Firebal"⟧)]"#, "unknown ability", "`Fireball`?"),
            (r#"attack: [Spend(pool: ⟦"manna"⟧, amount: 1)]"#, "unknown pool", "`mana`?"),
            (r#"attack: [Remove(status: ⟦"burning"⟧)]"#, "unknown status", "`Burning`?"),
            (r#"attack: [Summon(class: ⟦"Dragon"⟧)]"#, "unknown class", "one of `Warrior`, `Mage`"),
            (r#"attack: [Perform(ability: "Fireball", with: {⟦"powr"⟧: 1})]"#, "unknown param", "`power`?"),
            (r#"attack: [⟦Damge(amount: 1)⟧]"#, "unknown effect", "`Damage`?"),
            (r#"attack: [Damage(amount: 1, to: ⟦Enemys⟧)]"#, "unknown selector", "did you mean `Enem"),
            (r#"attack: [Damage(amount: 1, to: ⟦"Owner"⟧)]"#, "expected one of", "leave out the quotes"),
            (r#"triggers: [(on: ⟦TurnStrat⟧, effects: [])]"#, "unknown event", "`TurnStart`?"),
            (r#"turn_order: ⟦Initative(by: 1)⟧"#, "unknown turn order", "`Initiative`?"),
            (r#"messages: {⟦"damge"⟧: ""}"#, "no message", "`damage`?"),
            (r#"⟦characters⟧: []"#, "unknown field", "belongs to a scenario"),
        ],
    );
}

#[test]
fn a_rule_that_cannot_work_is_refused() {
    assert_refuses(
        "check",
        ruleset,
        &[
            (r#"stats: {"a": "b", "b": ⟦"a"⟧}"#, "cycle: a -> b -> a", "a plain number"),
            (
                r#"items: {"Rock": (modifiers: [(stat: "strength", add: ⟦"strength"⟧)])}"#,
                "cycle",
                "`percent`",
            ),
            (r#"constants: {"a": "b", "b": "⟦a⟧"}"#, "cycle: a -> b -> a", "a value of its own"),
            (r#"formulas: {"a": "1 + ⟦a⟧"}"#, "cycle: a -> a", "a value of its own"),
            (r#"attack: [⟦Perform()⟧]"#, "cycle: the basic attack -> the basic attack", "`Repeat`"),
            (r#"stats: {"strength": "3 + ⟦2d6⟧"}"#, "dice and chance cannot be used in a stat", "`growth`"),
            (r#"stats: {"strength": "⟦target⟧.level"}"#, "no `target` in a stat", "reads the owner"),
            (
                r#"turn_order: EachRound(by: "⟦target⟧.level")"#,
                "no `target` in the turn order",
                "reads the owner",
            ),
            (
                r#"formulas: {"edge": 1}, attack: [Heal(amount: "target.⟦edge⟧")]"#,
                "unknown stat",
                "put it in `stats`",
            ),
            (
                r#"constants: {"edge": 1}, attack: [Heal(amount: "target.⟦edge⟧")]"#,
                "unknown stat",
                "a constant",
            ),
            (r#"attack: [Damage(amount: "⟦amount⟧")]"#, "no `amount` in the basic attack", "`mitigation`"),
            (r#"attack: [Heal(amount: "⟦dealt⟧")]"#, "no `dealt`", "after a `Damage`"),
            (r#"attack: [⟦SetAmount(value: 1)⟧]"#, "no hit here", "`BeingHit`"),
            (r#"attack: [⟦Repeat(times: 2, effects: [])⟧]"#, "no effects", "give it some"),
            (
                r#"attack: [If(when: 1, then: [Let(name: "x", value: 1)]), Heal(amount: "⟦x⟧")]"#,
                "`x`",
                "end of its list",
            ),
            (r#"attack: [Apply(status: "Burning", turns: ⟦1.5⟧)]"#, "cannot be 1.5", "whole number"),
            (r#"constants: {"a": "⟦strength⟧"}"#, "needs an owner", "numbers and constants"),
            (r#"constants: {⟦"strength"⟧: 1}"#, "already the name of a stat", "rename"),
            (r#"stats: {⟦"health"⟧: 1}"#, "already the name of a pool", "`max_health`"),
            (r#"stats: {"max_health": ⟦0⟧}"#, "must be above 0", "defeated"),
            (r#"stats: {"max_health": ⟦"100 + mana"⟧}"#, "sets the size of a pool", "a fixed value"),
            (
                r#"classes: {"Mage": (stats: {"wit": 1})}, mitigation: "⟦wit⟧""#,
                "`Warrior`, which has no such",
                "a default",
            ),
            (r#"classes: {⟦" "⟧: ()}"#, "cannot be empty", "write a name"),
            (r#"classes: {"Mage": (equipped: ["Sword", ⟦"Axe"⟧])}"#, "`hand` is already taken", "`items`"),
            (r#"classes: {"Mage": (equipped: [⟦"Rock"⟧])}"#, "cannot be equipped", "`slot`"),
            (r#"items: {"Rock": (modifiers: [(stat: ⟦"strength"⟧)])}"#, "changes nothing", "`add`"),
            (r#"tactics: [(use: ⟦"Rock"⟧)]"#, "cannot be used", "`effects`"),
            (
                r#"tactics: [(target: Lowest(by: ⟦"health"⟧))]"#,
                "the same for every character",
                "`target.health`",
            ),
            (r#"abilities: {"Fireball": (cost: {"mana": "⟦1d4⟧"})}"#, "dice and chance", "an effect"),
            (r#"experience: (needed: ⟦0⟧)"#, "more than 0 experience", "a positive number"),
        ],
    );
}

#[test]
fn a_scenario_that_cannot_work_is_refused() {
    assert_refuses(
        "run",
        scenario,
        &[
            (r#"actions: [Show(who: ⟦"ann"⟧)]"#, "unknown character", "`Ann`?"),
            (r#"actions: [Attack(who: "Ann", target: ⟦"Orc"⟧)]"#, "unknown character", "`Orc 1` to `Orc 2`"),
            (r#"actions: [Show(who: ⟦"red"⟧)]"#, "unknown character", "that is a team"),
            (r#"actions: [Cast(who: "Ann", ability: ⟦"Fire ball"⟧)]"#, "unknown ability", "`Fireball`?"),
            (r#"actions: [Fight(stop_unless: ⟦"Red"⟧)]"#, "unknown team", "`red`?"),
            (r#"actions: [Fight(max_rounds: ⟦0⟧)]"#, "cannot be 0", "from 1"),
            (r#"actions: [Expect(that: "⟦health⟧ > 0")]"#, "needs an owner", "`'Ann'.health`"),
            (r#"actions: [Expect(that: "⟦target⟧.health")]"#, "no `target`", "name a character"),
            (r#"actions: [Expect(that: "Orc ⟦1⟧ .health")]"#, "expected an operator", "`'Orc 1'.health`"),
            (r#"actions: [Expect(that: "⟦Orc⟧.health")]"#, "unknown character", "`Orc 1` to `Orc 2`"),
            (
                r#"actions: [Show(who: ⟦"Bo"⟧), Spawn(characters: [(name: "Bo", class: "Mage")])]"#,
                "not there yet",
                "`Spawn`",
            ),
            (
                r#"actions: [Spawn(characters: [(name: ⟦"Ann"⟧, class: "Mage")])]"#,
                "already a character",
                "`count`",
            ),
            (r#"actions: [Spawn(characters: [(name: "Bo", class: ⟦"mage"⟧)])]"#, "unknown class", "`Mage`?"),
            (
                r#"actions: [Spawn(characters: [(name: "Bo", class: "Mage", stats: {⟦"mana"⟧: 1})])]"#,
                "a pool",
                "`max_mana`",
            ),
            (r#"expect: [⟦WinRate(team: "red", min: 60)⟧]"#, "from 0 to 1", "`0.6`"),
            (r#"expect: [⟦WinRate(team: "red")⟧]"#, "expects nothing", "`min`"),
            (r#"expect: [⟦Mean(of: "rounds", min: 2, max: 1)⟧]"#, "`min` is above `max`", "swap"),
            (
                r#"metrics: {"mana left": 1}, expect: [Mean(of: ⟦"mana lft"⟧, min: 1)]"#,
                "unknown metric",
                "`mana left`?",
            ),
        ],
    );
}

#[test]
fn rulesets_that_extend_each_other_are_refused() {
    let folder = Folder::new();
    folder.write("rules.ron", r#"(extends: "other.ron")"#).write("other.ron", r#"(extends: "rules.ron")"#);
    let ran = folder.write("battle.ron", scenario("")).skirmish(&["run", "battle.ron"]);
    ran.refused(&["other.ron:1:11", "cycle: rules.ron -> other.ron -> rules.ron"]);
}

#[test]
fn a_formula_without_an_answer_in_a_battle_is_marked() {
    let case =
        (r#"actions: [Damage(who: "Ann", amount: ⟦"1 / mana"⟧)]"#, "division by zero", "guard the divisor");
    assert_refuses("run", scenario, &[case]);
}
