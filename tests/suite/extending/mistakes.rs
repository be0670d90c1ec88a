//! What would go wrong silently is refused.

use skirmish::{SaveError, SetupError, StartError};

use super::*;

#[track_caller]
fn setup_error(engine: Engine) -> SetupError {
    match engine.start(BattleSetup::new(&bare().parse(&scenario("")).unwrap())) {
        Err(StartError::Setup(error)) => error,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_wrong_field_or_name_is_an_error_with_its_place() {
    for (old, new, part) in [
        ("gain: 1.5", "gian: 1.5", "did you mean `gain`"),
        ("gain: 1.5", "gain: 1, hled: 2", "did you mean `held`"),
        ("gain: 1.5", "gain: \"much\"", "number"),
        ("\"Grudge\"", "\"Grduge\"", "did you mean `Grudge`"),
    ] {
        let error = bare().parse(&scenario("").replace(old, new)).unwrap_err().to_string();
        assert!(error.contains("<scenario>:4:") && error.contains(part), "{error}");
    }
    assert!(Engine::new().parse(&scenario("")).unwrap_err().to_string().contains("`Engine::component`"));
}

#[test]
fn mistakes_in_registration_are_errors_before_any_battle() {
    assert_eq!(setup_error(bare().component::<Grudge>("Again")), SetupError::Duplicate("Again".into()));
    assert!(matches!(setup_error(Engine::new().system(Phase::React, hold)), SetupError::Unregistered { .. }));
    let early = setup_error(bare().system(Phase::Choose, hold));
    assert!(matches!(early, SetupError::TooEarly { earliest: Phase::Resolve, .. }));
    assert_eq!(setup_error(bare().effect::<Provoke>("Provoke")), SetupError::IdleEffect("Provoke".into()));
}

#[test]
fn conflicting_parameters_are_an_error_and_not_a_panic() {
    let two = bare().system(Phase::React, |_: Hits<Grudge>, _: TurnStarts<Grudge>| {});
    let queried = bare().system(Phase::React, |_: Hits<Grudge>, _: Query<&Grudge>| {});
    let everything = bare().system(Phase::React, |_: Query<EntityRef>, _: Hits<Grudge>| {});
    for engine in [two, queried, everything] {
        assert!(matches!(setup_error(engine), SetupError::Conflict { .. }));
    }
}

/// Its state is not serialised.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Leaky {
    gain: f64,
    #[serde(skip)]
    held: u32,
}

pub(super) fn hold_leakily(mut hits: Hits<Leaky>) {
    hits.taken(|leaky, _, _| leaky.held += 1);
}

pub(super) fn leaky() -> Engine {
    Engine::new().component::<Leaky>("Grudge").system(Phase::React, hold_leakily)
}

#[test]
fn a_scenario_is_refused_by_an_engine_with_other_types() {
    assert_eq!(setup_error(Engine::new()), SetupError::OtherEngine("Grudge".into()));
    assert_eq!(setup_error(leaky()), SetupError::OtherEngine("Grudge".into()));
    let engine = bare().effect::<Provoke>("Provoke").system(Phase::Resolve, provoke);
    let scenario =
        engine.parse(&scenario(r#"Do(who: "A", effects: [Custom(name: "Provoke", with: (times: 2))])"#));
    let started = bare().start(BattleSetup::new(&scenario.unwrap()));
    assert!(matches!(started, Err(StartError::Setup(SetupError::OtherEngine(_)))));
}

#[test]
fn a_component_that_does_not_survive_saving_is_refused() {
    let mut battle = start(&leaky(), B_HITS_A);
    battle.step().unwrap();
    assert!(matches!(battle.save(), Err(SaveError::Component { name, .. }) if name == "Grudge"));
}

#[test]
fn a_senseless_request_stops_the_battle_with_an_error() {
    macro_rules! fails {
        ($part:literal, |$hit:pat_param, $battle:pat_param| $body:expr) => {
            let system = |mut hits: Hits<Grudge>| hits.dealt(|_, $hit, $battle| _ = $body);
            let error = start(&bare().system(Phase::React, system), A_HITS_B).run().unwrap_err().to_string();
            assert!(error.contains("in a Rust system of A") && error.contains($part), "{error}");
        };
    }
    fails!("after it had landed", |hit, _| std::mem::take(&mut hit.amount));
    fails!("did you mean `Dazed`", |hit, battle| battle.apply(hit.victim, "Dased", None));
    fails!("did you mean `Dazed`", |hit, battle| battle.has(hit.victim, "Dased"));
    fails!("NaN", |hit, battle| battle.damage(hit.victim, f64::NAN, None));
    fails!("not a probability", |_, battle| battle.chance(30.0));
    fails!("side", |_, battle| battle.roll(1, 0));
}
