//! A component loads as it would with `ron` itself, and comes back whole from a sheet, a save and a state's key.

use std::collections::BTreeMap;

use skirmish::lab::Lab;

use super::*;
use crate::combat::harness;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Stance {
    None,
    Guard(u32),
    Aim { at: u32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Weapon {
    Bow { stance: Stance, string: Option<u32> },
    Fist,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Inner {
    depth: u32,
    stance: Stance,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flat {
    name: String,
    #[serde(flatten)]
    inner: Inner,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Kit {
    feather: Option<u32>,
    nested: Option<Option<u32>>,
    stance: Stance,
    count: u32,
    huge: u128,
    debt: i128,
    weapon: Weapon,
    slots: BTreeMap<String, Option<u32>>,
}

impl Default for Kit {
    fn default() -> Self {
        let (stance, weapon, slots) = (Stance::Guard(1), Weapon::Fist, BTreeMap::new());
        Self { feather: Some(10), nested: None, stance, count: 3, huge: 0, debt: 0, weapon, slots }
    }
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Mood {
    None,
    Glad,
}

/// Asserts that a component written as `text` is `expected`, there and in the next battle.
#[track_caller]
fn assert_kept<
    T: Component + Clone + PartialEq + std::fmt::Debug + Serialize + serde::de::DeserializeOwned,
>(
    text: &str,
    expected: &T,
) {
    // A system makes the component part of each state's key.
    let engine = Engine::new()
        .component::<T>("It")
        .system(Phase::React, |_: Hits<Grudge>| {})
        .component::<Grudge>("Grudge");
    let a = format!(r#"A, components: {{"It": {text}, "Grudge": (gain: 1)}}"#);
    let scenario =
        engine.parse(&harness::scenario("", &[&a, "B"], "Fight()")).unwrap_or_else(|error| panic!("{error}"));
    let battle = engine.start(BattleSetup::new(&scenario)).unwrap();
    assert_eq!(battle.get("A"), Some(expected));
    let sheet: skirmish::CharacterSheet = battle.sheet("A").unwrap().to_string().parse().unwrap();
    let next = scenario.with_characters([&sheet]).unwrap_or_else(|error| panic!("{error}"));
    let saved = engine.start(BattleSetup::new(&next)).unwrap().save().unwrap();
    let reloaded = engine.scenario_of(&saved).unwrap();
    for setup in
        [BattleSetup::new(&next), BattleSetup::new(&reloaded), BattleSetup::restore(&reloaded, saved)]
    {
        assert_eq!(engine.start(setup).unwrap().get("A"), Some(expected));
    }
    assert_eq!(Lab::new(&engine).odds(&next).unwrap().teams["A"].win_rate, 1.0);
}

#[test]
fn none_is_a_value_wherever_the_type_has_one() {
    let text = r#"(feather: None, nested: Some(None), stance: None, slots: {"left": None})"#;
    assert_kept(text, &ron::from_str::<Kit>(text).unwrap());
    assert_kept("(count: None)", &Kit::default());
    assert_kept("r#None", &Mood::None);
}

#[test]
fn wide_numbers_tagged_enums_and_flattened_structs_load_as_with_ron() {
    for text in [
        "(huge: 340282366920938463463374607431768211455, debt: -170141183460469231731687303715884105728)",
        r#"(huge: 5, weapon: (type: "Fist"))"#,
        r#"(weapon: (type: "Bow", stance: Guard(2), string: None))"#,
        r#"(weapon: (type: "Bow", stance: Aim(at: 4), string: Some(1)))"#,
    ] {
        assert_kept(text, &ron::from_str::<Kit>(text).unwrap());
    }
    let flat = Flat { name: "x".into(), inner: Inner { depth: 2, stance: Stance::Guard(3) } };
    assert_kept(&ron::to_string(&flat).unwrap(), &flat);
    assert_kept(r#"(name: "x", depth: 2, stance: Guard(3))"#, &flat);
}
