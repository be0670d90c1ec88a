//! Scenarios with rules made up at random. Each is valid, and has no formula that can fail.
//!
//! If `SKIRMISH_RELEASED_LANGUAGE` is set, they use only what the first release can read, so that a build
//! can be held against that one. Whatever is newer goes through [`newer`] or [`with_newer`].

/// Text with each `{}` filled in from a strategy.
macro_rules! text {
    // Tuples are strategies only up to a length, so these nest.
    (@nest $last:tt) => { $last };
    (@nest $first:tt $($rest:tt)+) => { ($first, text!(@nest $($rest)+)) };
    ($format:literal, $($name:ident in $strategy:expr),+ $(,)?) => {
        text!(@nest $({ $strategy.boxed() })+).prop_map(|text!(@nest $($name)+)| format!($format)).boxed()
    };
}

mod newer;

use std::fmt::Debug;
use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Select, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

type Text = BoxedStrategy<String>;

/// Whether the language that has been added since the first release may be used.
fn uses_newer() -> bool {
    std::env::var_os("SKIRMISH_RELEASED_LANGUAGE").is_none()
}

/// Text that the first release cannot read, or else nothing.
fn newer(text: &'static str) -> &'static str {
    if uses_newer() { text } else { "" }
}

/// One of some texts that the first release cannot read, or else nothing.
fn any_newer(texts: &[&'static str]) -> Select<&'static str> {
    with_newer(&[""], texts)
}

/// One of some choices, of which the first release can read only the `released` ones.
fn with_newer<T: Clone + Debug + 'static>(released: &[T], newer: &[T]) -> Select<T> {
    select([released, if uses_newer() { newer } else { &[] }].concat())
}

/// How much goes on in a scenario.
#[derive(Clone)]
pub(super) struct Size {
    amounts: &'static [&'static str],
    newer_amounts: &'static [&'static str],
    health: RangeInclusive<u32>,
    /// Besides the two that every scenario has.
    extras: usize,
    rounds: RangeInclusive<u32>,
    triggers: usize,
    /// Nobody is summoned once this many, standing or not, have joined.
    crowd: u32,
    /// How many actions may follow the first fight.
    sequel: usize,
}

pub(super) const LARGE: Size = Size {
    amounts: &[
        "0",
        "3",
        "1d8",
        "2d4kh1",
        "power",
        "power / 3",
        "random(0, 9)",
        "level + rage",
        "health * 0.4",
        "edge + stacks(owner, 'Hexed') + carries(owner, 'Charm')",
        "roll(level, 2) + sum(allies, target.level) // 2",
    ],
    newer_amounts: &[
        "lookup('steps', level + rage)",
        "4d6ro1dl1 // 2",
        "2d4rr<2!kl",
        "5d10cs>=(level + 5)",
        "(level // 2)d6 + d% // 50",
        "abs(4dF)",
    ],
    health: 5..=40,
    extras: 3,
    rounds: 1..=8,
    triggers: 4,
    crowd: 8,
    sequel: 4,
};

/// Few enough states for exact odds.
pub(super) const SMALL: Size = Size {
    amounts: &["1", "2", "1d2", "3 * chance(0.3)"],
    newer_amounts: &["3d2rr1dh - 2d2ro1kh", "2d2!cs>=3", "(level)dFcs>=0"],
    health: 2..=5,
    extras: 0,
    rounds: 2..=3,
    triggers: 1,
    crowd: 3,
    sequel: 0,
};

/// As few states, with dice that are wide enough for exact odds to cut turns, and amounts that read pools.
pub(super) const WIDE_DICE: Size = Size {
    amounts: &["d10 - 1", "d12 // 2", "d9 + health // 2", "d10 - rage"],
    newer_amounts: &["d10 - d2"],
    health: 6..=12,
    rounds: 1..=2,
    ..SMALL
};

const MOMENTS: &[&str] = &[
    "FightStart",
    "FightEnd",
    "RoundStart",
    "RoundEnd",
    "TurnStart",
    "TurnEnd",
    "AfterAttack",
    "AfterCast",
    "Hitting",
    "BeingHit",
    "Dealt",
    "Damaged",
    "Healed",
    "Defeated",
    "Killed",
    "LevelUp",
    "Applied",
    "Expired",
];
const STATUSES: &[&str] = &["Hexed", "Marked", "Stunned"];
const PARTIES: &[&str] = &["Target", "Target", "Owner", "Source"];
const SELECTORS: &[&str] = &[
    "Enemy",
    "Ally",
    "Enemies",
    "Allies",
    "Everyone",
    "Random",
    r#"Lowest(by: "target.health")"#,
    "Select(side: Everyone, pick: Random, count: 2)",
    "Select(side: Allies, state: Defeated, pick: First)",
    r#"Select(side: Everyone, state: Any, pick: Highest(by: "target.power"))"#,
    r#"Select(side: Everyone, pick: Lowest(by: "target.mana"), count: 2)"#,
];
/// Selectors with a condition.
const FILTERS: &[&str] = &[
    r#"Select(side: Allies, when: "target.health < target.max_health", pick: Lowest(by: "target.health"))"#,
    r#"Select(when: "not has(target, 'curse')", pick: Random)"#,
    r#"Select(side: Everyone, when: "not is(target, owner) and target.level > 1")"#,
];
const CONDITIONS: &[&str] = &[
    "true",
    "chance(0.5)",
    "health < max_health",
    "round % 2 == 1",
    "has(target, 'Hexed')",
    "count(enemies) > 1",
    "has(owner, 'Hero') or allied(owner, target)",
];
const NEWER_CONDITIONS: &[&str] = &[
    "rank == 1 and count(reserve_allies) > 0",
    "cards(owner, 'hand') > cards(target, 'discard', 'card')",
    "turns(target, 'curse') > 1 or uses(owner, 'Jab') == 1",
];
const TURN_ORDERS: &[&str] = &[
    "Listed",
    r#"Initiative(by: "1d2 + power")"#,
    r#"EachRound(by: "1d2")"#,
    r#"Declared(by: "haste * 10 + power")"#,
    r#"Timeline(delay: "clamp(6 - power - haste, 2, 5)")"#,
];

/// A runner that tries the same `cases` every time, and writes no files.
pub(crate) fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 300, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// A scenario's text, which a failure prints ready to be saved and run.
pub(super) struct Generated(pub(super) String);

impl Debug for Generated {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

fn list(entry: Text, length: RangeInclusive<usize>) -> Text {
    vec(entry, length).prop_map(|entries| format!("[{}]", entries.join(", "))).boxed()
}

fn to() -> impl Strategy<Value = &'static str> {
    prop_oneof![12 => select(PARTIES), 4 => select(SELECTORS), 1 => with_newer(FILTERS, &["Select(side: Everyone, state: Reserve)"])]
}

impl Size {
    fn amount(&self) -> impl Strategy<Value = &'static str> + use<> {
        with_newer(self.amounts, self.newer_amounts)
    }

    fn damage(&self) -> Text {
        text!(r#"Damage(amount: "{amount}", {more}to: {to})"#, amount in self.amount(), to in to(),
            more in select(&["", "", "", r#"kind: "fire", "#, "mitigated: false, ", "quiet: true, "][..]))
    }

    /// An effect without nested lists or `Perform`.
    fn plain_effect(&self) -> Text {
        let crowd = self.crowd;
        let summon = format!(
            r#"If(when: "count(everyone) + count(defeated_allies) + count(defeated_enemies) < {crowd}",
                then: [Summon(class: "Beast", name: "Pet", level: 2)])"#
        );
        prop_oneof![
            3 => self.damage(),
            2 => text!(r#"Heal(amount: "{amount}", to: {to})"#, amount in self.amount(), to in to()),
            2 => text!(r#"{how}(pool: "{pool}", amount: "{amount}", to: {to})"#,
                how in select(&["Restore", "Spend"][..]), pool in select(&["health", "mana", "rage"][..]),
                amount in self.amount(), to in to()),
            4 => text!(r#"Apply(status: "{status}", turns: {turns}, to: {to})"#,
                status in select(STATUSES), turns in select(&["1", "2", "None"][..]), to in to()),
            1 => text!(r#"Apply(status: "Hexed", stacks: 2, turns: "level", with: {{"depth": "{amount}"}}, to: {to})"#,
                amount in self.amount(), to in to()),
            1 => text!(r#"Remove(status: "{status}", stacks: {stacks}, to: {to})"#,
                status in select(&["Hexed", "Marked", "Stunned", "curse"][..]), stacks in select(&["1", "None"][..]), to in to()),
            1 => Just(r#"Say(text: "{name} eyes {target.name} at {health:.1}")"#.to_owned()),
            1 => text!("GainXp(amount: 7, to: {to})", to in to()),
            1 => text!(r#"Give(item: "Charm", to: {to})"#, to in to()),
            1 => Just(summon),
            6 => if uses_newer() { self.newer_effect() } else { self.damage() },
        ]
        .boxed()
    }

    fn effects(&self) -> Text {
        let plains = || list(self.plain_effect(), 1..=2);
        let effect = prop_oneof![
            6 => self.plain_effect(),
            1 => text!(r#"If(when: "{when}", then: {then}, otherwise: {otherwise})"#,
                when in with_newer(CONDITIONS, NEWER_CONDITIONS), then in plains(), otherwise in plains()),
            1 => text!("Repeat(times: 2, effects: [{plain}])", plain in self.plain_effect()),
            1 => text!("ForEach(of: {of}, effects: {plains})", of in select(SELECTORS), plains in plains()),
            1 => text!(r#"Perform(ability: "{ability}", by: {by}, to: {to})"#,
                ability in select(&["attack", "Jab"][..]), by in select(PARTIES), to in select(PARTIES)),
            1 => text!(r#"Perform(ability: "Jab", with: {{"haste": "{amount}"}}, to: {to})"#, amount in self.amount(), to in to()),
            1 => text!(r#"Let(name: "rolled", value: "{amount}"), {plain}, Damage(amount: "rolled", to: {to}),
                    Heal(amount: "min(dealt, rolled - 1)", to: Owner)"#,
                amount in self.amount(), plain in self.plain_effect(), to in to()),
        ];
        list(effect.boxed(), 1..=2)
    }

    fn triggers(&self) -> Text {
        let limit = || select(&["PerTurn(times: 1)", "PerTurn(times: 2)", "PerFight(times: 2)"][..]);
        let trigger = prop_oneof![
            8 => text!(r#"(on: {on}, when: "{when}", limit: {limit}, effects: {effects})"#,
                on in with_newer(MOMENTS, newer::MOMENTS), when in with_newer(CONDITIONS, NEWER_CONDITIONS), limit in limit(), effects in self.effects()),
            1 => text!(r#"(on: {on}, effects: [Damage(amount: "{amount}")])"#, on in with_newer(MOMENTS, newer::MOMENTS), amount in self.amount()),
            1 => text!(r#"(on: {on}, effects: [SetAmount(value: "amount + 1 - {amount}")])"#,
                on in select(&["Hitting", "BeingHit"][..]), amount in self.amount()),
            1 => text!("(on: Defeated, limit: {limit}, effects: [Heal(amount: 2, to: Owner)])", limit in limit()),
            1 => text!(r#"(on: {on}, when: "kind('fire') or using('Jab')", effects: [Restore(pool: "rage", amount: "amount")])"#,
                on in select(&["Hitting", "BeingHit", "Dealt", "Damaged", "Healed", "Killed"][..])),
            8 => if uses_newer() { self.reaction() } else { text!("(on: Dealt, limit: {limit}, effects: {effects})", limit in limit(), effects in self.effects()) },
        ];
        list(trigger.boxed(), 0..=self.triggers)
    }

    fn passives(&self) -> Text {
        let modifier = text!(r#"(stat: "{stat}", {change})"#,
            stat in select(&["power", "max_health", "max_mana"][..]),
            change in select(&["add: 2", "add: -0.5", "percent: -40", "multiply: 2", r#"add: "level""#][..]));
        text!("modifiers: {modifiers}, triggers: {triggers}", modifiers in list(modifier, 0..=2), triggers in self.triggers())
    }

    fn tactics(&self) -> Text {
        let tactic = text!(r#"(use: "{action}", when: "{when}", target: {target})"#,
            action in with_newer(&["attack", "Jab", "Spell", "Spell", "Potion"], &["card", "Swap", "pass"]), when in with_newer(CONDITIONS, NEWER_CONDITIONS),
            target in prop_oneof![Just("None"), Just("None"), select(SELECTORS), select(SELECTORS), select(FILTERS)]);
        list(tactic, 0..=3)
    }

    fn class(&self) -> Text {
        text!(r#"(stats: {{"max_health": {health}, "power": {power}}}, abilities: ["Jab", "Spell", {learned}], {newer} items: ["Potion", "Blade"],
                statuses: {statuses}, tactics: {tactics}, triggers: {triggers})"#,
            learned in any_newer(&[r#""Swap""#, r#""Swap", "Dealer""#]), newer in self.newer_class(),
            health in self.health.clone(), power in 1..=4, tactics in self.tactics(), triggers in self.triggers(),
            statuses in select(&["[]", r#"["Marked"]"#, r#"[(status: "Hexed", turns: 2)]"#][..]))
    }

    fn features(&self) -> Text {
        text!(r#"abilities: {{
            {newer}
            "Jab": (params: {{"haste": 1}}, {jab_terms} requires: {requires}, effects: {jab}),
            "Flare": (cost: {{"mana": "level", "rage": 1}}, effects: [Damage(amount: "1d4", kind: "fire")]),
            "Spell": (cost: {{"{pool}": 1, {effort}}}, cooldown: {cooldown}, targets: {targets}, effects: {spell}),
        }},
        items: {{
            "Potion": (targets: Ally, effects: {potion}),
            "Charm": (value: 3, {charm}),
            "Blade": (slot: "hand", requires: "level < 4", modifiers: [(stat: "max_health", add: 3), (stat: "power", percent: 50)]),
        }},
        statuses: {{
            "Hexed": ({ties} max_stacks: 3, tags: ["curse"], params: {{"depth": 1}}, {hexed}),
            "Marked": (tactics: {tactics}, {marked}),
            "Stunned": (skips_turn: true, tags: ["curse"]),
        }}"#,
            newer in self.newer_abilities(), jab_terms in newer::jab_terms(), effort in Just(newer(r#""effort": 1"#)),
            ties in any_newer(&["per_source: true,", r#"ends_with: "Marked","#, r#"per_source: true, ends_with: "Stunned","#]),
            requires in select(&["None", r#""rage >= 0""#, r#""not has(owner, 'Marked')""#][..]),
            jab in list(self.plain_effect(), 1..=2), pool in select(&["health", "mana", "rage"][..]), cooldown in 0..=2,
            targets in select(SELECTORS), spell in self.effects(), potion in self.effects(), charm in self.passives(),
            hexed in self.passives(), tactics in self.tactics(), marked in self.passives())
    }

    fn rules(&self) -> Text {
        text!(r#"(
        stats: {{"max_mana": 4, "edge": "power + rage"}},
        defeated_can_act: {lenient},
        {tables}
        pools: {{"health": (keep_ratio: {ratio}), "rage": (min: -2, max: 3, start: 0{reset}), {effort}}},
        growth: {{"max_health": 1, "power": "{growth}"}},
        experience: (needed: 10, reward: "8 * level", goes_to: {goes_to}, max_level: 4),
        attack: [Damage(amount: "{attack}")],
        mitigation: {mitigation},
        turn_order: {order},
        triggers: {triggers},
        classes: {{
            "Hero": {hero},
            "Beast": {beast},
        }},
        {features},
    )"#,
            tables in Just(newer(r#"tables: {"steps": (rows: {1: 2, 3: 5}, default: 0)},"#)),
            reset in any_newer(&["", ", reset: RoundStart", ", reset: FightStart"]),
            effort in Just(newer(r#""effort": (max: 2, reset: TurnStart)"#)),
            ratio in any::<bool>(), growth in select(&["1", "chance(0.5)"][..]), goes_to in select(&["Killer", "Team"][..]),
            attack in self.amount(), mitigation in select(&["None", "None", r#""amount - (power > source.power)""#][..]),
            order in select(TURN_ORDERS), triggers in self.triggers(), hero in self.class(), beast in self.class(),
            features in self.features(), lenient in select(&[false, false, false, true][..]))
    }

    fn actions(&self) -> Text {
        let ends = &["", "", "", r#", until: "Ann.health < 3""#, r#", stop_unless: "red""#][..];
        let wins = &[
            r#", win: {"blue": "Ann.health < 2", "red": "round > 2 and Ann.alive"}"#,
            ", map: (size: (6, 5))",
        ][..];
        let fight = || text!("Fight(max_rounds: {rounds}{end})", rounds in self.rounds.clone(), end in with_newer(ends, wins));
        let action = prop_oneof![
            2 => fight(),
            2 => text!(r#"Do(who: "{who}", effects: {effects})"#, who in select(&["Ann", "Bob", "red"][..]), effects in self.effects()),
            3 => with_newer(&[
                r#"Equip(who: "Ann", item: "Blade"), Show(who: "Ann"), Inventory(who: "Ann")"#,
                r#"Equip(who: "Bob", item: "Blade"), Heal(who: "Bob", amount: 9), Unequip(who: "Bob", item: "Blade")"#,
                r#"Learn(who: "Ann", ability: "Flare"), Cast(who: "Ann", ability: "Flare"), Forget(who: "Ann", ability: "Jab")"#,
                r#"Damage(who: "Ann", amount: 2), GainXp(who: "Ann", amount: 25), Expect(that: "Ann.alive")"#,
                r#"Attack(who: "Ann", target: "Bob")"#,
                r#"Cast(who: "Bob", ability: "Spell")"#,
                r#"Use(who: "Ann", item: "Potion", target: "Bob")"#,
                r#"LevelUp(who: "Bob")"#,
                r#"Spawn(characters: [(name: "Late", class: "Beast", team: "blue", count: 2)])"#,
            ], newer::RUN_ACTIONS).prop_map(String::from),
        ];
        (fight(), vec(action, 0..=self.sequel))
            .prop_map(|(first, mut rest)| {
                // A name can be given only once.
                let mut spawns = 0..;
                rest.retain(|action| !action.starts_with("Spawn") || spawns.next() == Some(0));
                [vec![first], rest].concat().join(", ")
            })
            .boxed()
    }

    pub(super) fn scenario(&self) -> impl Strategy<Value = Generated> + use<> {
        let extra = (select(&["Hero", "Beast"][..]), select(&["red", "blue", "green"][..]), 1..=3);
        let extras = vec(extra, 0..=self.extras).prop_map(|extras| {
            let entry = |(index, (class, team, level))| {
                format!(r#"(name: "Extra{index}", class: "{class}", team: "{team}", level: {level}), "#)
            };
            extras.into_iter().enumerate().map(entry).collect::<String>()
        });
        text!(r#"Scenario(
    seed: {seed},
    rules: {rules},
    {map}
    characters: [(name: "Ann", class: "Hero", team: "red"), {extras}(name: "Bob", class: "Beast", team: "blue"), {reserves}],
    actions: [{actions}],
    metrics: {{"health": "sum(everyone, target.health)"}},
)"#,
            seed in any::<u32>(), rules in self.rules(), map in newer::map(), extras in extras, reserves in self.reserves(), actions in self.actions())
        .prop_flat_map(newer::on_its_map)
        .prop_map(Generated)
    }
}
