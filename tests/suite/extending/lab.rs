//! A stateful class in many battles at once, and in exact odds.

use skirmish::{Outcome, Scenario};
use skirmish_engine::Extensions;
use skirmish_lab::{DEFAULT_MAX_STATES, Lab, SimOptions};

use super::mistakes::{Leaky, hold_leakily, leaky};
use super::*;

/// Half of the time, a turn begins with a hit of 1 on the first enemy.
fn glare(mut turns: TurnStarts<Grudge>) {
    turns.each(|_, battle| {
        if battle.chance(0.5) {
            battle.damage(battle.enemies()[0], 1.0, None);
        }
    });
}

/// What `grudging` registers, in the form that the lab takes.
fn extensions() -> Extensions {
    let mut extensions = Extensions::default();
    extensions.add_component::<Grudge>("Grudge");
    extensions.add_system(Phase::Outgoing, repay);
    extensions.add_system(Phase::React, hold);
    extensions
}

/// A strikes three times for 2 and its grudge. Between the strikes, B twice has an even chance of a hit
/// for nothing, so only the component tells the states apart. With x and y for those hits, A deals 6 + 2x + y.
fn needling(engine: &Engine, health: u32) -> Scenario {
    let text = r#"(
        rules: (stats: {"max_health": HEALTH}, classes: {
            "Own": (attack: [Damage(amount: 2)], components: {"Grudge": (gain: 1)}),
            "Pest": (attack: [If(when: "chance(0.5)", then: [Damage(amount: 0)])]),
        }),
        characters: [(name: "A", class: "Own"), (name: "B", class: "Pest")],
        actions: [Fight(max_rounds: 3)],
    )"#;
    engine.parse(&text.replace("HEALTH", &health.to_string())).unwrap()
}

fn chance_of_a(extensions: &Extensions, scenario: &Scenario) -> f64 {
    Lab::new(extensions, 2).odds(scenario, DEFAULT_MAX_STATES).unwrap().teams["A"].win_rate
}

#[test]
fn exact_odds_tell_states_apart_by_their_components() {
    for (health, chance) in [(6, 1.0), (7, 0.75), (8, 0.5), (9, 0.25), (10, 0.0)] {
        assert_eq!(chance_of_a(&extensions(), &needling(&bare(), health)), chance, "{health}");
    }
}

#[test]
fn exact_odds_enumerate_the_chance_in_a_system() {
    let mut extensions = extensions();
    extensions.add_system(Phase::BeginTurn, glare);
    // Without a gain, A deals 6 and one for each of three glares.
    for (health, chance) in [(7, 7.0 / 8.0), (8, 0.5), (9, 1.0 / 8.0)] {
        let scenario = needling(&bare(), health).with_settings(["classes.Own.components.Grudge.gain=0"]);
        assert_eq!(chance_of_a(&extensions, &scenario.unwrap()), chance, "{health}");
    }
}

#[test]
fn exact_odds_refuse_a_component_that_hides_its_state() {
    let mut extensions = Extensions::default();
    extensions.add_component::<Leaky>("Grudge");
    extensions.add_system(Phase::React, hold_leakily);
    let error = Lab::new(&extensions, 1).odds(&needling(&leaky(), 7), DEFAULT_MAX_STATES).unwrap_err();
    assert!(error.diagnostics()[0].message.contains("does not survive being saved"), "{error:?}");
}

#[test]
fn batches_and_threads_give_the_same_bytes_and_the_wins_of_battles_run_alone() {
    let (engine, mut extensions) = (grudging().system(Phase::BeginTurn, glare), extensions());
    extensions.add_system(Phase::BeginTurn, glare);
    let scenario = engine.parse(
        r#"(
        rules: (stats: {"max_health": 30}, attack: [Damage(amount: "1d8")], classes: {
            "Own": (components: {"Grudge": (gain: 1)}),
            "Whelp": (stats: {"max_health": 8}, components: {"Grudge": (gain: 2)}),
            "Mother": (
                stats: {"max_health": 40},
                triggers: [(on: Damaged, when: "chance(0.2)", effects: [Summon(class: "Whelp")])],
            ),
        }),
        characters: [(name: "A", class: "Own"), (name: "B", class: "Mother")],
    )"#,
    );
    let (scenario, battles) = (scenario.unwrap(), 600);
    let options = SimOptions { seed: 3, battles, precision: None, find: None };
    let reports = [(1, 1), (256, 1), (1, 2), (256, 2)].map(|(batch, threads)| {
        Lab { batch: Some(batch), ..Lab::new(&extensions, threads) }
            .sim(&scenario, &options)
            .unwrap()
            .report()
    });
    let bytes = reports.each_ref().map(|report| serde_json::to_string(report).unwrap());
    assert!(bytes.iter().all(|other| *other == bytes[0]));

    let won_alone = |number: &u64| {
        let mut battle = engine.start(BattleSetup::new(&scenario).seed(3).number(*number)).unwrap();
        battle.run().unwrap() == Status::Over(Outcome::Win("A".into()))
    };
    let wins = (0..battles).filter(won_alone).count() as u64;
    assert!((30..battles - 30).contains(&wins), "{wins}");
    assert_eq!(reports[0].teams["A"].wins, wins);
}

#[test]
fn exact_odds_set_rounds_apart_for_a_system_that_reads_them() {
    fn strike_late(mut turns: TurnStarts<Grudge>) {
        turns.each(|_, battle| {
            if battle.round() == 3 {
                battle.damage(battle.enemies()[0], 100.0, None);
            }
        });
    }
    let mut extensions = extensions();
    extensions.add_system(Phase::BeginTurn, strike_late);
    let idle = ["classes.Own.attack=[]", "classes.Pest.attack=[]", "actions.0.max_rounds=5"];
    assert_eq!(chance_of_a(&extensions, &needling(&bare(), 50).with_settings(idle).unwrap()), 1.0);
}

#[test]
fn whoever_looks_ahead_plays_by_a_programs_own_rules() {
    // Only the grudge, which no rule in the file shows, makes the pest's hits worth waiting for: with them A
    // deals 6 + 2x + y, as against a sure 8 in all with its other move.
    let other = r#"abilities={"Steady": (effects: [Spend(pool: "health", amount: "if(round == 3, 4, 2)")])}"#;
    for (how, slack) in [("best", 0.0), ("search:30", 0.05)] {
        let settings = [other, r#"classes.Own.abilities=["Steady"]"#, &format!("play.A={how}")];
        let (scenario, extensions) = (needling(&bare(), 9).with_settings(settings).unwrap(), extensions());
        let lab = Lab::new(&extensions, 2);
        let exact = chance_of_a(&extensions, &scenario.with_settings(["play.A=best"]).unwrap());
        let sim = lab.sim(&scenario, &SimOptions { battles: 200, ..SimOptions::default() }).unwrap().report();
        // A first hit of the pest's adds 1 to the second strike, and the last move then takes the rest.
        assert!((exact - 0.5).abs() < 1e-12, "{exact}");
        assert!((sim.teams["A"].win_rate - exact).abs() < 0.11 + slack, "{how}: {:?}", sim.teams);
    }
}
