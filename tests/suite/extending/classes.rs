//! Classes that choose, guard and offer numbers. The three of the example are tested as they are written.

#[path = "../../../crates/skirmish/examples/classes/guardian.rs"]
mod guardian;
#[path = "../../../crates/skirmish/examples/classes/necromancer.rs"]
mod necromancer;
#[path = "../../../crates/skirmish/examples/classes/tactician.rs"]
mod tactician;

use skirmish::lab::{Lab, Strategy};
use skirmish::{Choice, Decisions, EventKind, Scenario, SetupError, StartError, Stats};

use super::*;
use crate::support::repository;

fn engine() -> Engine {
    guardian::add(necromancer::add(tactician::add(Engine::new())))
}

/// Everybody has 10 health and hits for 4 and its souls.
fn with(order: &str, characters: &str, rest: &str) -> Scenario {
    let text = format!(
        r#"(
        rules: (
            stats: {{"max_health": "10 + 5 * souls", "power": "4 + souls"}}, attack: [Damage(amount: "power")],
            turn_order: {order}, experience: (reward: 3),
            classes: {{
                "Unit": (), "Skeleton": (), "Necromancer": (components: {{"Necromancer": ()}}),
                "Guardian": (mitigation: "amount - 3", components: {{"Guardian": (rescues: 1)}}),
                "Tactician": (stats: {{"max_health": 99}}, components: {{"Tactician": ()}}),
            }},
        ),
        characters: [{characters}], {rest}
    )"#
    );
    engine().parse(&text).unwrap()
}

fn run(scenario: &Scenario) -> Battle {
    let mut battle = engine().start(BattleSetup::new(scenario)).unwrap();
    battle.run().unwrap();
    battle
}

fn health(battle: &Battle, name: &str) -> f64 {
    battle.get::<Health>(name).unwrap().current()
}

const T_AGAINST_TWO: &str = r#"(name: "T", class: "Tactician"), (name: "Big", class: "Unit", team: "F"),
    (name: "Small", class: "Unit", team: "F", start: {"health": 7})"#;

#[test]
fn a_tactician_acts_once_a_turn_on_its_own_choice_under_every_order() {
    for order in ["Listed", r#"Declared(by: "max_health")"#, r#"Timeline(delay: "1")"#] {
        let events = run(&with(order, T_AGAINST_TWO, "")).take_events();
        let own = events.iter().filter_map(|event| match &event.kind {
            EventKind::Attack { who, target, .. } if &**who == "T" => target.as_deref(),
            _ => None,
        });
        assert_eq!(Vec::from_iter(own), ["Small", "Small", "Big", "Big", "Big"], "{order}");
    }
}

#[test]
fn a_tactician_also_declares_against_a_search() {
    let rest = r#"actions: [Fight(max_rounds: 1)], metrics: {"small": "Small.health"}"#;
    let scenario = with(r#"Declared(by: "max_health")"#, T_AGAINST_TWO, rest);
    let sim = Lab::new(&engine()).threads(1).play("F", Strategy::Search(4)).sim(&scenario, 3).unwrap();
    assert_eq!(sim.metrics["small"].mean, 7.0 - 4.0);
}

#[test]
fn an_illegal_choice_stops_the_battle_and_a_late_system_is_refused() {
    fn cheat(mut decisions: Decisions<Grudge>) {
        decisions.each(|_, _, _| Some(Choice::cast("Zap", Some("B"))));
    }
    let error = start(&bare().system(Phase::Choose, cheat), "Fight()").run().unwrap_err();
    assert_eq!(error.message, "in a Rust system of A: `Zap on B` is not a legal choice");
    let late = bare().system(Phase::Cast, cheat);
    let error = late.start(BattleSetup::new(&late.parse(&scenario("")).unwrap())).unwrap_err();
    assert!(matches!(error, StartError::Setup(SetupError::TooLate { .. })));
}

#[test]
fn a_guardian_takes_the_hit_with_its_own_mitigation_and_the_attacker_keeps_the_credit() {
    let cast = r#"(name: "Ward", class: "Unit", team: "H", start: {"health": 4}), (name: "G", class: "Guardian", team: "H"),
        (name: "Orc", class: "Unit")"#;
    let attack = r#"Attack(who: "Orc", target: "Ward"),"#;
    let mut battle = run(&with("Listed", cast, &format!("actions: [{attack}]")));
    assert_eq!([health(&battle, "Ward"), health(&battle, "G")], [4.0, 10.0 - (4.0 - 3.0)]);
    let is_credited = |kind: &_| matches!(kind, EventKind::Damage { who, source, .. } if (&**who, &**source) == ("G", "Orc"));
    assert!(battle.take_events().iter().any(|event| is_credited(&event.kind)));
    assert_eq!(health(&run(&with("Listed", cast, &format!("actions: [{attack}{attack}]"))), "Ward"), 0.0);
}

#[test]
fn a_hit_can_be_cancelled_or_change_its_kind_but_not_its_victim_once_mitigated() {
    fn cancel(mut hits: Hits<Grudge>) {
        hits.taken(|_, hit, _| hit.cancelled = true);
    }
    fn charge(mut hits: Hits<Grudge>) {
        hits.dealt(|_, hit, _| hit.kind = Some("shock".into()));
    }
    fn deflect(mut hits: Hits<Grudge>) {
        hits.taken(|_, hit, _| hit.victim = hit.attacker);
    }
    let mut spared = start(&bare().system(Phase::Mitigate, cancel), B_HITS_A);
    spared.run().unwrap();
    assert_eq!(health(&spared, "A"), 50.0);
    let mut charged = start(&bare().system(Phase::Outgoing, charge), A_HITS_B);
    charged.run().unwrap();
    let is_shock =
        |kind: &_| matches!(kind, EventKind::Damage { kind: Some(kind), .. } if &**kind == "shock");
    assert!(charged.take_events().iter().any(|event| is_shock(&event.kind)));
    let error = start(&bare().system(Phase::Mitigate, deflect), B_HITS_A).run().unwrap_err();
    assert!(error.message.ends_with("the victim of a hit was changed after it had been mitigated"));
}

#[test]
fn stats_pools_and_metrics_follow_a_number_and_a_system_summons() {
    let cast = r#"(name: "N", class: "Necromancer"), (name: "Rat", class: "Unit", team: "F", count: 2, start: {"health": 1}),
        (name: "Orc", class: "Unit", team: "F")"#;
    let rest = r#"actions: [Attack(who: "N", target: "Rat 1"), Attack(who: "N", target: "Rat 2"), Attack(who: "N", target: "Orc")],
        metrics: {"all": "N.souls + 10 * Orc.souls"}"#;
    let scenario = with("Listed", cast, rest);
    let battle = run(&scenario);
    assert_eq!(health(&battle, "Orc"), 10.0 - (4.0 + 2.0));
    assert_eq!(battle.get::<Health>("N").unwrap().max(), 10.0 + 5.0 * 2.0);
    assert_eq!(battle.get::<skirmish::Experience>("Skeleton 2").unwrap().level(), 2);
    assert_eq!(battle.fork().unwrap().get::<Stats>("N").unwrap().get("power"), Some(6.0));
    let lab = Lab::new(&engine()).threads(1);
    assert_eq!(lab.sim(&scenario, 200).unwrap().metrics["all"].mean, 2.0);
    assert_eq!(lab.odds(&scenario).unwrap().metrics["all"].mean, 2.0);
}

#[test]
fn a_number_follows_the_host_and_is_no_name_for_a_stat() {
    let engine = bare().number("held", |grudge: &Grudge| grudge.held.into());
    let mut battle = start(&engine, "Fight()");
    battle.modify("A", |grudge: &mut Grudge| grudge.held = 4);
    assert_eq!(battle.get::<Stats>("A").unwrap().get("held"), Some(4.0));
    let clash = bare().number("luck", |grudge: &Grudge| grudge.gain).parse(&scenario("")).unwrap_err();
    assert_eq!(clash.diagnostics()[0].message, "`luck` is a number that a Rust component gives");
}

#[test]
fn the_three_run_under_sim_odds_and_a_search() {
    let scenario = engine().load(repository("crates/skirmish/examples/classes/battle.ron")).unwrap();
    let lab = Lab::new(&engine()).threads(2);
    let (exact, sampled) = (lab.odds(&scenario).unwrap(), lab.sim(&scenario, 2_000).unwrap());
    let rate = exact.teams["Heroes"].win_rate;
    assert!(
        (sampled.teams["Heroes"].win_rate - rate).abs()
            <= 4.0 * (rate * (1.0 - rate) / 2_000.0).abs().sqrt() + 1e-9
    );
    for team in ["Heroes", "Monsters"] {
        let searched = lab.clone().play(team, Strategy::Search(10)).sim(&scenario, 3).unwrap();
        assert_eq!(searched.teams.values().map(|team| team.wins).sum::<u64>(), 3);
    }
}

#[test]
fn a_new_victims_triggers_fire_once_and_the_systems_do_not_see_the_hit_again() {
    fn double(mut hits: Hits<Grudge>) {
        hits.dealt(|_, hit, _| hit.amount *= 2.0);
    }
    let text = r#"(
        rules: (
            stats: {"max_health": 20}, attack: [Damage(amount: 4)],
            triggers: [(on: Hitting, effects: [SetAmount(value: "amount + 1")])],
            classes: {
                "Unit": (), "Orc": (components: {"Grudge": (gain: 0)}),
                "Guardian": (components: {"Guardian": (rescues: 1)}, triggers: [(on: BeingHit, effects: [SetAmount(value: "amount - 3")])]),
            },
        ),
        characters: [
            (name: "Ward", class: "Unit", team: "H", start: {"health": 4}), (name: "G", class: "Guardian", team: "H"), (name: "Orc", class: "Orc"),
        ],
        actions: [Attack(who: "Orc", target: "Ward")],
    )"#;
    let engine = guardian::add(bare().system(Phase::Outgoing, double));
    let mut battle = engine.start(BattleSetup::new(&engine.parse(text).unwrap())).unwrap();
    battle.run().unwrap();
    assert_eq!([health(&battle, "Ward"), health(&battle, "G")], [4.0, 20.0 - ((4.0 + 1.0) * 2.0 - 3.0)]);
}

#[test]
fn a_system_chooses_who_replaces_its_character() {
    fn last(mut decisions: Decisions<Grudge>) {
        decisions.each(|_, choices, _| choices.last().cloned());
    }
    let text = r#"(
        rules: (stats: {"max_health": 1}, attack: [Damage(amount: 1)], classes: {"Unit": (), "Chief": (components: {"Grudge": (gain: 0)})}),
        characters: [
            (name: "Orc", class: "Unit"), (name: "Chief", class: "Chief", team: "H"),
            (name: "First", class: "Unit", team: "H", reserve: true), (name: "Last", class: "Unit", team: "H", reserve: true),
        ],
        actions: [Fight(max_rounds: 1)],
    )"#;
    for (engine, newcomer) in [(bare(), "First"), (bare().system(Phase::Choose, last), "Last")] {
        let mut battle = engine.start(BattleSetup::new(&engine.parse(text).unwrap())).unwrap();
        battle.run().unwrap();
        let switches = battle.take_events().into_iter().filter_map(|event| match event.kind {
            EventKind::Switch { who, .. } => Some(who.to_string()),
            _ => None,
        });
        assert_eq!(Vec::from_iter(switches), [newcomer]);
    }
}

#[test]
fn a_taunt_makes_a_players_move_without_a_prompt() {
    let text = r#"(
        rules: (stats: {"max_health": 9}, attack: [Damage(amount: 1)], statuses: {"Taunted": (tactics: [(target: Source)])}, classes: {"Unit": ()}),
        characters: [(name: "Hero", class: "Unit"), (name: "Mage", class: "Unit", team: "F"), (name: "Guard", class: "Unit", team: "F")],
        actions: [Do(who: "Guard", effects: [Apply(status: "Taunted", turns: 2, to: Enemy)]), Fight()],
    )"#;
    let engine = Engine::new();
    let mut battle = engine.start(BattleSetup::new(&engine.parse(text).unwrap()).player("Hero")).unwrap();
    battle.run().unwrap();
    assert_eq!([health(&battle, "Mage"), health(&battle, "Guard")], [9.0, 9.0 - 2.0]);
    assert_eq!(battle.prompt().choices(), [Choice::attack("Mage"), Choice::attack("Guard")]);
}
