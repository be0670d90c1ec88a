//! Scenarios put together in code. They are written out as RON and loaded like any file, so they get
//! the same checks and the same errors.

use std::fmt;

use indexmap::IndexMap;

use crate::tree::{Node, Value};
use crate::{CharacterSheet, Span};

fn node(value: Value) -> Node {
    Node::new(Span::default(), value)
}

fn text(text: &str) -> Node {
    node(Value::Text(text.into()))
}

fn number(value: f64) -> Node {
    node(Value::Number(value.into()))
}

/// A record under construction.
#[derive(Clone, Debug)]
struct Record(Node);

impl Record {
    fn new(name: Option<&str>) -> Self {
        Self(node(Value::Record(name.map(Into::into), Default::default())))
    }

    fn with(mut self, field: &str, value: Node) -> Self {
        self.0.put(field, Span::default(), value);
        self
    }

    fn with_entry(mut self, field: &str, key: &str, value: Node) -> Self {
        let mut map = self.0.take(field).unwrap_or(node(Value::Map(Default::default())));
        map.put(key, Span::default(), value);
        self.with(field, map)
    }

    fn with_item(mut self, field: &str, item: Node) -> Self {
        match self.0.get_mut(field) {
            Some(Node { value: Value::List(items), .. }) => items.push(item),
            _ => return self.with(field, node(Value::List(vec![item]))),
        }
        self
    }
}

/// A scenario without a file. It prints as the RON that it stands for.
#[derive(Clone, Debug)]
#[must_use]
pub struct ScenarioBuilder(Record);

impl ScenarioBuilder {
    /// A scenario under `rules`: a built-in name, or a path that ends in `.ron`.
    pub fn new(rules: &str) -> Self {
        Self(Record::new(Some("Scenario")).with("rules", text(rules)))
    }

    /// A scenario under the ruleset that this RON text spells out.
    pub fn with_rules_text(ruleset: &str) -> Self {
        Self(Record::new(Some("Scenario")).with("rules", verbatim(ruleset)))
    }

    /// Adds a character.
    pub fn character(self, character: CharacterBuilder) -> Self {
        Self(self.0.with_item("characters", character.0.0))
    }

    /// Adds an action to the queue. Without any, the queue is one fight.
    pub fn action(self, action: Action) -> Self {
        Self(self.0.with_item("actions", action.0.0))
    }
}

/// RON that is printed as it is, and checked when the whole is loaded. The line end closes any comment.
fn verbatim(ron: &str) -> Node {
    node(Value::Word(format!("{ron}\n").into()))
}

impl fmt::Display for ScenarioBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0.0)
    }
}

/// An entry of a scenario's `characters`.
#[derive(Clone, Debug)]
#[must_use]
pub struct CharacterBuilder(Record);

impl CharacterBuilder {
    /// A character of a class, on a team of its own.
    pub fn new(name: &str, class: &str) -> Self {
        Self(Record::new(None).with("name", text(name)).with("class", text(class)))
    }

    /// Puts it on a team.
    pub fn team(self, team: &str) -> Self {
        Self(self.0.with("team", text(team)))
    }

    /// Starts it at a level.
    pub fn level(self, level: u32) -> Self {
        Self(self.0.with("level", number(level.into())))
    }

    /// Makes it that many characters, with numbered names.
    pub fn count(self, count: u32) -> Self {
        Self(self.0.with("count", number(count.into())))
    }

    /// Replaces the class's starting value of a stat.
    pub fn stat(self, stat: &str, value: f64) -> Self {
        Self(self.0.with_entry("stats", stat, number(value)))
    }

    /// Teaches it an ability.
    pub fn ability(self, ability: &str) -> Self {
        Self(self.0.with_item("abilities", text(ability)))
    }

    /// Gives it an item to carry.
    pub fn item(self, item: &str) -> Self {
        Self(self.0.with_item("items", text(item)))
    }

    /// Gives it an item and equips it.
    pub fn equipped(self, item: &str) -> Self {
        Self(self.0.with_item("equipped", text(item)))
    }

    /// Sets any other field to a value written in RON, such as `field("statuses", r#"["Blessed"]"#)`.
    pub fn field(self, field: &str, ron: &str) -> Self {
        Self(self.0.with(field, verbatim(ron)))
    }
}

/// The character that a sheet describes, on a team of its own.
impl From<&CharacterSheet> for CharacterBuilder {
    fn from(sheet: &CharacterSheet) -> Self {
        let map = |pairs: Vec<(&String, Node)>| {
            node(Value::Map(pairs.into_iter().map(|(key, value)| (text(key), value)).collect()))
        };
        let numbers =
            |all: &IndexMap<String, f64>| map(all.iter().map(|(key, it)| (key, number(*it))).collect());
        let entry = |field, feature: &str, name: Option<&String>, with| {
            let entry = Record::new(None).with(field, text(feature)).with("with", numbers(with));
            name.into_iter().fold(entry, |entry, name| entry.with("name", text(name)))
        };
        let mut all = Self::new(&sheet.name, &sheet.class)
            .level(sheet.level)
            .0
            .with("bare", node(Value::Bool(true)))
            .with("xp", number(sheet.xp))
            .with("grown", numbers(&sheet.grown))
            .with("start", numbers(&sheet.pools))
            .with("deck", map(sheet.deck.iter().map(|(card, it)| (card, number((*it).into()))).collect()))
            .with(
                "components",
                map(sheet.components.iter().map(|(name, it)| (name, verbatim(it))).collect()),
            );
        for known in &sheet.abilities {
            all = all
                .with_item("abilities", entry("ability", &known.ability, known.name.as_ref(), &known.with).0);
        }
        for carried in &sheet.items {
            let item = entry("item", &carried.item, carried.name.as_ref(), &carried.with);
            all = all.with_item("items", item.with("count", number(carried.count.into())).0);
            if carried.equipped && carried.count > 0 {
                all = all.with_item("equipped", text(carried.name.as_ref().unwrap_or(&carried.item)));
            }
        }
        for borne in &sheet.statuses {
            let status =
                entry("status", &borne.status, None, &borne.with).with("stacks", number(borne.stacks.into()));
            let status =
                borne.turns.into_iter().fold(status, |it, turns| it.with("turns", number(turns.into())));
            all = all.with_item("statuses", status.0);
        }
        Self(sheet.own.iter().fold(all, |all, (field, ron)| all.with(field, verbatim(ron))))
    }
}

impl fmt::Display for CharacterBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.0)
    }
}

/// An entry of a scenario's `actions`. It prints as the RON that it stands for.
#[derive(Clone, Debug)]
#[must_use]
pub struct Action(Record);

impl Action {
    /// The action called `name` in RON, such as `Fight` or `Attack`, with no field set yet.
    pub fn new(name: &str) -> Self {
        Self(Record::new(Some(name)))
    }

    /// `Fight()`
    pub fn fight() -> Self {
        Self::new("Fight")
    }

    /// `Attack(who, target)`
    pub fn attack(who: &str, target: &str) -> Self {
        Self::new("Attack").text("who", who).text("target", target)
    }

    /// `Cast(who, ability, target)`
    pub fn cast(who: &str, ability: &str, target: &str) -> Self {
        Self::new("Cast").text("who", who).text("ability", ability).text("target", target)
    }

    /// `Heal(who, amount)`
    pub fn heal(who: &str, amount: f64) -> Self {
        Self::new("Heal").text("who", who).number("amount", amount)
    }

    /// `Spawn(characters)`
    pub fn spawn(characters: impl IntoIterator<Item = CharacterBuilder>) -> Self {
        Self(Self::new("Spawn").0.with(
            "characters",
            node(Value::List(characters.into_iter().map(|character| character.0.0).collect())),
        ))
    }

    /// Sets a field to a name or a formula.
    pub fn text(self, field: &str, value: &str) -> Self {
        Self(self.0.with(field, text(value)))
    }

    /// Sets a field to a number.
    pub fn number(self, field: &str, value: f64) -> Self {
        Self(self.0.with(field, number(value)))
    }

    /// Sets one of the params in `with`.
    pub fn param(self, param: &str, value: f64) -> Self {
        Self(self.0.with_entry("with", param, number(value)))
    }

    /// Sets any other field to a value written in RON.
    pub fn field(self, field: &str, ron: &str) -> Self {
        Self(self.0.with(field, verbatim(ron)))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.0)
    }
}
