//! Small battles, written as what differs from a plain ruleset.

use serde_json::Value;
use skirmish::{Battle, BattleSetup, Engine, Event, EventKind};

/// What each test's rules are laid over.
const PLAIN: &str = r#"(stats: {"max_health": 100}, attack: [Damage(amount: 10)], classes: {"Unit": ()})"#;

/// Two who are teams of their own.
pub(crate) const PAIR: &[&str] = &["A", "B"];
/// `A` and `B` against `X`, `Y` and `Z`.
pub(crate) const TEAMS: &[&str] = &[
    r#"A, team: "us""#,
    r#"B, team: "us""#,
    r#"X, team: "them""#,
    r#"Y, team: "them""#,
    r#"Z, team: "them""#,
];

/// A scenario's text. Each of `cast` is a name and then any other fields; the class is `Unit` unless given.
pub(crate) fn scenario(rules: &str, cast: &[&str], actions: &str) -> String {
    let entry = |entry: &&str| {
        let (name, fields) = entry.split_once(',').unwrap_or((entry, ""));
        let class = if fields.contains("class:") { "" } else { r#"class: "Unit","# };
        format!(r#"(name: "{name}", {class} {fields}),"#)
    };
    let characters: String = cast.iter().map(entry).collect();
    format!("(rules: (extends: {PLAIN}, {rules}),\ncharacters: [{characters}],\nactions: [{actions}])")
}

/// Runs a battle, and asserts that each `Expect` among its actions is reached and holds.
#[track_caller]
pub(crate) fn play(rules: &str, cast: &[&str], actions: &str) -> Played {
    played(&scenario(rules, cast, actions))
}

/// The same, from a scenario's text.
#[track_caller]
pub(crate) fn played(scenario: &str) -> Played {
    let played = Played(crate::support::events(scenario));
    for event in &played.0 {
        let failed = matches!(event.kind, EventKind::Expect { holds: false, .. });
        assert!(!failed, "{:#?}\nin:\n{}", event.explanation, played.lines().join("\n"));
    }
    assert_eq!(played.of("expect").len(), scenario.matches("Expect(").count());
    played
}

/// The first `count` battles of a seed.
pub(crate) fn play_many(count: u64, rules: &str, cast: &[&str], actions: &str) -> Vec<Played> {
    let engine = Engine::new();
    let scenario = engine.parse(&scenario(rules, cast, actions)).unwrap_or_else(|error| panic!("{error}"));
    let one = |number| {
        let mut battle = engine.start(BattleSetup::new(&scenario).number(number)).unwrap();
        battle.run().unwrap();
        Played(battle.take_events())
    };
    (0..count).map(one).collect()
}

/// A battle that has run up to the first decision of its players.
pub(crate) fn prompted(rules: &str, cast: &[&str], players: &[&str]) -> Battle {
    let engine = Engine::new();
    let scenario = engine
        .parse(&scenario(rules, cast, "Fight(max_rounds: 9)"))
        .unwrap_or_else(|error| panic!("{error}"));
    let setup = players.iter().fold(BattleSetup::new(&scenario), |setup, name| setup.player(name));
    let mut battle = engine.start(setup).unwrap();
    battle.run().unwrap();
    battle
}

/// The error that stops a battle.
pub(crate) fn fault(rules: &str, cast: &[&str], actions: &str) -> String {
    let engine = Engine::new();
    let scenario = engine.parse(&scenario(rules, cast, actions)).unwrap_or_else(|error| panic!("{error}"));
    engine.start(BattleSetup::new(&scenario)).unwrap().run().unwrap_err().to_string()
}

/// Asserts that rules do not load, with an error that mentions `cause`.
#[track_caller]
pub(crate) fn assert_refused(rules: &str, cause: &str) {
    let error = Engine::new().parse(&scenario(rules, PAIR, "")).map(drop).unwrap_err().to_string();
    assert!(error.contains(cause), "`{cause}` is not in:\n{error}");
}

/// The events of a battle.
pub(crate) struct Played(pub(crate) Vec<Event>);

impl Played {
    pub(crate) fn lines(&self) -> Vec<&str> {
        crate::support::lines(&self.0)
    }

    fn json(&self) -> impl Iterator<Item = Value> {
        self.0.iter().map(|event| serde_json::to_value(event).unwrap())
    }

    /// The events of one kind, as JSON.
    pub(crate) fn of(&self, kind: &str) -> Vec<Value> {
        self.json().filter(|event| event["event"] == kind).collect()
    }

    /// Some fields of each event of one kind, as in `"B 10, A 5"` for `"who dealt"`.
    pub(crate) fn fields(&self, kind: &str, fields: &str) -> String {
        let word = |value: &Value| match value {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.as_f64().unwrap().to_string(),
            _ => "-".into(),
        };
        let row =
            |event: &Value| fields.split(' ').map(|field| word(&event[field])).collect::<Vec<_>>().join(" ");
        self.of(kind).iter().map(row).collect::<Vec<_>>().join(", ")
    }

    /// Who lost how much health to each hit.
    pub(crate) fn hits(&self) -> String {
        self.fields("damage", "who dealt")
    }

    /// The text of each `Say`.
    pub(crate) fn said(&self) -> String {
        self.fields("say", "text")
    }

    /// Whose turns began, with a `/` between rounds.
    pub(crate) fn turns(&self) -> String {
        let words = self.0.iter().filter_map(|event| match &event.kind {
            EventKind::Turn { who, .. } => Some(&**who),
            EventKind::Round { .. } => Some("/"),
            _ => None,
        });
        words.skip(1).collect::<Vec<_>>().join(" ")
    }

    /// What a character did with each turn or queued action: an ability or item, `attack`, `skip` or why not.
    pub(crate) fn deeds(&self, who: &str) -> String {
        let deed = |event: Value| {
            let field = match event["event"].as_str()? {
                "attack" | "skip" | "pass" => "event",
                "cast" => "ability",
                "use" => "item",
                "refused" => "reason",
                _ => return None,
            };
            event[field].as_str().map(String::from)
        };
        self.json().filter(|event| event["who"] == who).filter_map(deed).collect::<Vec<_>>().join(" ")
    }

    /// How the battle ended, and who won: `"win A"`, `"draw -"`.
    pub(crate) fn outcome(&self) -> String {
        self.fields("end", "outcome winner")
    }
}
