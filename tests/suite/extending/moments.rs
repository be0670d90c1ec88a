//! Systems that answer the moments of triggers, and the ids of summons.

#[path = "../../../crates/skirmish/examples/moments/classes.rs"]
mod example;

use skirmish::lab::Lab;
use skirmish::{Action, CharacterBuilder, CharacterId, Triggers, on};

use super::*;
use crate::combat::harness;

const EXAMPLE: &str = include_str!("../../../crates/skirmish/examples/moments/battle.ron");

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mark {
    #[serde(default)]
    pet: Option<CharacterId>,
}

fn marked() -> Engine {
    Engine::new().component::<Mark>("Mark")
}

fn run(engine: &Engine, rules: &str, actions: &str) -> harness::Played {
    let cast = [r#"A, team: "us", components: {"Mark": ()}"#, r#"B, team: "us""#, "X"];
    let scenario =
        engine.parse(&harness::scenario(rules, &cast, actions)).unwrap_or_else(|error| panic!("{error}"));
    let mut battle = engine.start(BattleSetup::new(&scenario)).unwrap();
    battle.run().unwrap_or_else(|error| panic!("{error}"));
    harness::Played(battle.take_events())
}

#[test]
fn the_three_classes_need_no_trigger_and_every_schedule_agrees_on_them() {
    let (engine, scenario) = (example::engine(), example::engine().parse(EXAMPLE).unwrap());
    assert!(!EXAMPLE.contains("triggers"));
    let mut battle = engine.start(BattleSetup::new(&scenario)).unwrap();
    battle.run().unwrap();
    let played = harness::Played(battle.take_events());
    assert_eq!(played.fields("apply", "who"), "Rurik, Alda, Nym");
    // Alda's flame deals 3, and Nym's spark 2. The wolf takes the ogre's first blow.
    let hits = played.fields("damage", "who source dealt");
    assert!(hits.contains("Ogre Alda 3, Ogre Nym 2") && hits.contains("Wolf 1 Ogre 4"), "{hits}");

    // A reader keeps the lab to the phased schedule.
    let phased = example::engine().reader(Phase::Apply, |_: Query<&Health>| {});
    let [fused, phased] = [engine, phased].map(|engine| {
        let lab = Lab::new(&engine);
        (
            serde_json::to_value(lab.sim(&scenario, 2_000).unwrap()).unwrap(),
            lab.odds(&scenario).unwrap().teams["Heroes"].win_rate,
        )
    });
    assert_eq!(fused.0, phased.0);
    let sampled = fused.0["teams"]["Heroes"]["win_rate"].as_f64().unwrap();
    assert!(
        (fused.1 - phased.1).abs() < 1e-9 && (fused.1 - sampled).abs() < 0.04 && sampled > 0.0,
        "{} {sampled}",
        fused.1
    );
}

#[test]
fn a_system_hears_every_moment_that_a_trigger_does() {
    macro_rules! listening {
        ($($moment:ident)*) => {{
            let mut engine = marked();
            $(engine = engine.system(Phase::Resolve, |mut all: Triggers<Mark, on::$moment>| {
                all.of_everyone(|_, it, battle| {
                    battle.say(format_args!("{:?}", it.moment))
                })
            });)*
            let say = |moment| format!(r#"(on: {moment}, of: Everyone, priority: -99, effects: [Say(text: "{moment}")]),"#);
            (engine, [$(stringify!($moment)),*].map(say).concat())
        }};
    }
    let (engine, triggers) = listening!(
        FightStart FightEnd RoundStart RoundEnd TurnStart TurnEnd AfterAttack AfterCast Hitting BeingHit Dealt Damaged Healed
        Defeated Killed LevelUp Applied Expired Acting Targeted BeingHealed Signal Leaving Entered Moving Moved Drawn Discarded Exhausted
    );
    let mut heard = std::collections::BTreeSet::new();
    let deal =
        "(on: TurnStart, effects: [Draw(count: 5), Discard(count: 1), Discard(count: 1, into: Exhausted)]),";
    for (file, class, own) in [
        ("tabletop/on-the-map.ron", "Duelist", ""),
        ("roguelike/battle.ron", "*", deal),
        ("monsters/battle.ron", "*", ""),
        ("../scenarios/party.ron", "*", ""),
    ] {
        let path = crate::support::repository(&format!("assets/templates/{file}"));
        let said = |engine: &Engine, settings: &[String]| {
            let scenario = engine
                .load(&path)
                .unwrap()
                .with_settings(settings.iter().map(String::as_str))
                .unwrap_or_else(|error| panic!("{error}"));
            let mut battle = engine.start(BattleSetup::new(&scenario)).unwrap();
            battle.run().unwrap();
            let is_ours =
                |line: &&str| triggers.contains(&format!("(on: {},", line.split(' ').next().unwrap()));
            let said = lines(&battle.take_events())
                .into_iter()
                .filter(is_ours)
                .map(|line| line.split(' ').next().unwrap().to_owned())
                .collect::<Vec<_>>();
            // Rust and RON take their turns in another order, so it is how often each moment is heard that must agree.
            said.into_iter().fold(std::collections::BTreeMap::new(), |mut counts, moment| {
                *counts.entry(moment).or_insert(0) += 1;
                counts
            })
        };
        let in_rust = said(
            &engine,
            &[
                format!(r#"classes.{class}.components={{"Mark": ()}}"#),
                format!("classes.{class}.triggers=[{own}]"),
            ],
        );
        let in_ron = said(&marked(), &[format!("classes.{class}.triggers=[{own}{triggers}]")]);
        assert_eq!(in_rust, in_ron, "{file}");
        heard.extend(in_rust.into_keys());
    }
    assert!(heard.len() >= 28, "{heard:?}");
}

#[test]
fn a_system_changes_cancels_and_redirects_what_waits_for_it() {
    let attack = r#"Attack(who: "X", target: "B")"#;
    let halve = |mut hits: Triggers<Mark, on::BeingHit>| hits.of_allies(|_, hit, _| hit.amount /= 2.0);
    assert_eq!(run(&marked().system(Phase::Resolve, halve), "", attack).hits(), "B 5");
    let counter =
        |mut actions: Triggers<Mark, on::Acting>| actions.of_enemies(|_, action, _| action.cancelled = true);
    assert_eq!(run(&marked().system(Phase::Resolve, counter), "", attack).hits(), "");
    let guard = |mut aims: Triggers<Mark, on::Targeted>| {
        aims.of_allies(|_, aim, battle| aim.redirect = Some(battle.me()))
    };
    assert_eq!(run(&marked().system(Phase::Resolve, guard), "", attack).hits(), "A 10");

    let too_late = marked().system(Phase::Resolve, |mut hits: Triggers<Mark, on::Damaged>| {
        hits.own(|_, hit, _| hit.cancelled = true)
    });
    let scenario =
        too_late.parse(&harness::scenario("", &[r#"A, components: {"Mark": ()}"#, "X"], "Fight()")).unwrap();
    let error = too_late.start(BattleSetup::new(&scenario)).unwrap().run().unwrap_err();
    assert!(error.message.contains("`Damaged` cannot"), "{error}");
}

#[test]
fn using_agrees_with_the_formula_in_a_custom_effect() {
    #[derive(Deserialize)]
    struct Ask {}
    let ask = |mut asked: CustomEffects<Ask>| {
        asked.each(|_, _, battle| {
            let is_fire = battle.using("fire");
            battle.say(u8::from(is_fire));
        })
    };
    let rules = r#"abilities: {"Flame": (tags: ["fire"], effects: [Damage(amount: 1)]), "Frost": (effects: [Damage(amount: 1)])},
        classes: {"Unit": (abilities: ["Flame", "Frost"], triggers: [(on: AfterCast, effects: [Say(text: "{using('fire')}"), Custom(name: "Ask")])])}"#;
    let engine = marked().effect::<Ask>("Ask").system(Phase::Resolve, ask);
    let casts = r#"Cast(who: "A", ability: "Flame"), Cast(who: "A", ability: "Frost")"#;
    assert_eq!(run(&engine, rules, casts).said(), "1, 1, 0, 0");
}

#[test]
fn the_id_of_a_summon_means_that_summon_or_nobody() {
    fn keep(mut turns: Triggers<Mark, on::TurnStart>) {
        turns.own(|mark, _, battle| {
            let first = *mark.pet.get_or_insert_with(|| battle.summon("Unit", 1));
            battle.say(format_args!("[{}]", battle.name(first)));
            if !battle.is_alive(first) && battle.name(first).is_empty() {
                battle.summon("Unit", 1);
            }
        });
    }
    let engine = marked().system(Phase::Resolve, keep);
    let text = harness::scenario(
        "",
        &[r#"A, components: {"Mark": ()}"#, "X"],
        "Fight(max_rounds: 2), Fight(max_rounds: 2)",
    );
    let mut battle = engine.start(BattleSetup::new(&engine.parse(&text).unwrap())).unwrap();
    (0..2).for_each(|_| _ = battle.step().unwrap());
    let id = battle.get::<skirmish::Character>("Unit 1").unwrap().id();
    battle.act(&Action::spawn([CharacterBuilder::new("Late", "Unit").team("X")])).unwrap();
    assert_eq!(
        (battle.get("A"), battle.get::<skirmish::Character>("Unit 1").unwrap().id()),
        (Some(&Mark { pet: Some(id) }), id)
    );
    let before = harness::Played(battle.take_events()).said();
    let saved = battle.save().unwrap();
    let mut battle = engine.start(BattleSetup::restore(&engine.scenario_of(&saved).unwrap(), saved)).unwrap();
    battle.run().unwrap();
    // In the second fight other summons have taken its place.
    assert_eq!((&*before, &*harness::Played(battle.take_events()).said()), ("[Unit 1]", "[Unit 1], [], []"));
}
