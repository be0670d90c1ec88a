//! The parts of a generated scenario that the first release cannot read.
//!
//! Whatever can be chosen costs `effort` or uses something up, so that every turn ends.

use proptest::prelude::*;
use proptest::sample::select;

use super::{CONDITIONS, SELECTORS, Size, Text, any_newer, list, to, uses_newer, with_newer};

pub(super) const MOMENTS: &[&str] =
    &["Acting", "Targeted", "BeingHealed", "Signal", "Leaving", "Entered", "Drawn", "Discarded", "Exhausted"];
const AUDIENCES: &[&str] = &["Owner", "Allies", "Enemies", "Everyone"];
const RESERVE: &str = "Select(side: Allies, state: Reserve, pick: Random)";

fn or_nothing(text: Text) -> Text {
    if uses_newer() { text } else { Just(String::new()).boxed() }
}

pub(super) fn jab_terms() -> Text {
    or_nothing(text!(r#"cost: {{"effort": 1}}, {uses}"#, uses in any_newer(&[r#"uses: "level + 1","#])))
}

impl Size {
    pub(super) fn newer_effect(&self) -> Text {
        prop_oneof![
            1 => Just("EndTurn()".to_owned()),
            2 => text!("ForCards({which}, effects: [{effect}])",
                which in select(&["pick: Chosen()", "from: Top", "from: Draw, count: 2, pick: Chosen()", "from: Discard, pick: Random"][..]),
                effect in select(&["MoveCard(into: Top)", "Upgrade()", "Upgrade(), MoveCard()", "CopyCard(pile: Hand)", r#"If(when: "using('Cut')", then: [PlayCard()])"#][..])),
            2 => text!(r#"Choose(name: "way", offer: {offer}, options: [(prefer: "health - 3", effects: [{first}]), (requires: "level < 3", effects: [{second}]), ()])"#,
                offer in select(&["None", "2"][..]), first in self.damage(), second in self.damage()),
            1 => Just(r#"Damage(amount: 1, to: Select(side: Everyone, pick: Chosen(prefer: "target.health")))"#.to_owned()),
            1 => text!("Recharge(uses: {uses}, to: {to})", uses in select(&["1", "None"][..]), to in to()),
            1 => Just(format!("Switch(to: {RESERVE})")),
            1 => text!("Shift(by: {by}, to: {to})", by in select(&["1", "-2", r#""1 - level""#][..]), to in to()),
            2 => text!("Draw(count: {count}, to: {to})", count in 1..=3, to in to()),
            1 => text!("Discard({how}, to: {to})", to in to(),
                how in select(&["count: 1", r#"card: "card", into: Exhausted"#, "count: 2, from: Draw, into: Hand", "pick: Chosen(prefer: \"using('card')\")", "count: 1, from: Deck"][..])),
            1 => text!(r#"AddCard(card: "{card}", pile: {pile}, to: {to})"#,
                card in select(&["Cut", "Bane"][..]), pile in select(&["Hand", "Draw", "Top", "Deck", "None"][..]), to in to()),
            2 => text!(r#"If(when: "true", then: [Signal(name: "cue", amount: "{amount}", to: {to}), Damage(amount: "signalled")])"#,
                amount in self.amount(), to in to()),
        ]
        .boxed()
    }

    /// A trigger that listens to others, costs something, or changes what it answers.
    pub(super) fn reaction(&self) -> Text {
        let intercepts = || select(&["Acting", "Targeted", "Hitting", "BeingHit", "BeingHealed"][..]);
        let answer = prop_oneof![
            3 => text!("on: {on}, effects: [{effect}, Heal(amount: 1, to: Subject)]",
                on in with_newer(super::MOMENTS, MOMENTS), effect in self.plain_effect()),
            2 => text!("on: {on}, effects: [Cancel(), {effect}]", on in intercepts(), effect in self.plain_effect()),
            2 => text!("on: {on}, effects: [Redirect(to: {to}), {effect}]", on in intercepts(), to in to(), effect in self.plain_effect()),
            1 => text!(r#"on: {on}, effects: [SetAmount(value: "amount + subject.level - 2")]"#, on in select(&["Signal", "BeingHealed"][..])),
        ];
        text!(r#"({answer}, of: {of}, when: "{when}", priority: {priority}, limit: PerTurn(times: 1), {more})"#,
            answer in answer, of in select(AUDIENCES), when in select(CONDITIONS), priority in -1..=1,
            more in select(&["", "", r#"cost: {"mana": 1}"#, r#"cost: {"effort": 1}"#, "while_defeated: true", "optional: true", "optional: true"][..]))
    }

    pub(super) fn newer_class(&self) -> Text {
        let turn = prop_oneof![
            3 => Just(String::new()),
            1 => Just(r#"holds_on: "rage < 1 and round < 3","#.to_owned()),
            2 => Just(r#"turn: ManyActions, basic_attack: (cost: {"effort": 1}),"#.to_owned()),
            1 => text!(r#"basic_attack: (requires: "rage >= 0", targets: {targets}),"#, targets in select(SELECTORS)),
        ];
        or_nothing(
            text!("{turn} {deck}", turn in turn, deck in any_newer(&[r#"deck: {"Cut": 2, "Once": 1, "Bane": 1},"#])),
        )
    }

    pub(super) fn newer_abilities(&self) -> Text {
        or_nothing(text!(r#""Swap": (cost: {{"effort": 1}}, targets: {RESERVE}, effects: [Switch()]),
            "Dealer": (triggers: [(on: TurnStart, effects: [Draw(count: 2)]), (on: TurnEnd, effects: [Discard()])]),
            "Cut": (tags: ["card"], upgrade: "Once", params: {{"keen": 0}}, cost: {{"effort": 1}},
                effects: [{cut}, Heal(amount: "keen", to: Owner), SetParam(name: "keen", value: "min(keen + 1, 2)")]),
            "Once": (tags: ["card"], cost: {{"effort": 1}}, exhausts: true, effects: {once}),
            "Bane": (triggers: [(on: TurnEnd, priority: 1, effects: [Damage(amount: 1)])]),"#,
            cut in self.damage(), once in list(self.plain_effect(), 1..=2)))
    }

    pub(super) fn reserves(&self) -> Text {
        let entries = &[
            "",
            r#"(name: "Sub", class: "Hero", team: "red", reserve: true, start: {"health": 2}, xp: 5)"#,
            r#"(name: "Sub", class: "Beast", team: "red", reserve: true, count: 2), (name: "Cub", class: "Beast", team: "blue", reserve: true)"#,
        ];
        any_newer(&entries[..if self.extras > 0 { 3 } else { 2 }]).prop_map(String::from).boxed()
    }
}

/// Actions that make a run of a queue.
pub(super) const RUN_ACTIONS: &[&str] = &[
    r#"Reward(who: "Ann", from: "card", skip: true, prefer: "using('Once') - 0.5"), Fight(max_rounds: 1)"#,
    r#"Choose(who: "Bob", name: "fork", options: [(actions: [Damage(who: "Bob", amount: 1)]), (prefer: "health < 3", actions: [Heal(who: "Bob", amount: 2)])])"#,
    r#"Repeat(times: 2, actions: [OneOf(name: "luck", repeats: false, options: [(weight: 2, actions: [Heal(who: "Ann", amount: "lap")]), (actions: [Fight(max_rounds: 1)])])])"#,
    r#"If(when: "Ann.health > 2", then: [Spawn(characters: [(name: "Stray", class: "Beast", team: "blue", count: "d2")]), Fight(max_rounds: 1)], otherwise: [Dismiss(who: "Bob")])"#,
];

pub(super) fn map() -> Text {
    let drawn = text!(r#"map: (grid: {grid}, rows: ["..~....", ".#.~.#.", "...#...", "~.....T"]),"#, grid in select(&["Square", "Diagonal", "Hex"][..]));
    or_nothing(prop_oneof![2 => Just(String::new()), 1 => drawn].boxed())
}

/// Adds the rules that need a map to a scenario that has one, by extending its ruleset.
pub(super) fn on_its_map(scenario: String) -> Text {
    let Some((before, after)) = scenario.split_once("    map: (") else { return Just(scenario).boxed() };
    let (before, after) = (before.replacen("rules: (", "rules: (extends: (", 1), after.to_owned());
    let effects = &[
        "Push(steps: 2)",
        "Push(steps: -1)",
        "Walk(toward: Nearest, steps: 2)",
        "Walk(away: Enemies, steps: 2)",
        "Damage(amount: \"1 + standing_on(target, 'water')\")",
    ][..];
    let layer = text!(r#"movement: {movement}, allies_pass: {passes}, basic_attack: (range: {range}),
        pools: {{"legs": (max: 3, reset: TurnStart)}},
        terrain: {{"~": (cost: 2, tags: ["water"]), "T": (blocks_sight: true)}},
        tactics: [(use: "Shove", when: "caught(enemies) > 0 and can_see(owner, target)"), (keep_distance: {distance})],
        abilities: {{"Shove": (cost: {{"effort": 1}}, cooldown: 1, range: 3, area: {area}, effects: [{effect}], triggers: [
            (on: Moving, of: Enemies, when: "distance(owner, destination) <= 1", limit: PerTurn(times: 1), effects: [{answer}]),
            (on: Moved, when: "x == y", limit: PerTurn(times: 1), effects: [Damage(amount: 1, to: Owner)]),
        ])}},
        classes: {{"Hero": (deck: {{"Shove": 1}}), "Beast": (abilities: ["Jab", "Spell", "Shove"])}}),"#,
        movement in select(&["2", r#""legs""#, r#""1 + level""#][..]), passes in any::<bool>(), range in select(&["1", "(2, 4)"][..]),
        distance in select(&["None", "3"][..]), effect in select(effects), answer in with_newer(effects, &["Cancel()", "Cancel()"]),
        area in select(&["Burst(radius: 1, side: Everyone)", "Burst(radius: 2, around: Owner)", "Line(length: 4)", "Cone(length: 3)",
            "Burst(radius: 1, side: Everyone, aim: Square)", "Line(length: 3, aim: Square)"][..]));
    layer.prop_map(move |layer| format!("{before}    {layer}\n    map: ({after}")).boxed()
}
