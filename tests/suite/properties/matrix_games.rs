//! Where two teams declare at once, good players get the value of the matrix game.

use proptest::collection::vec;
use skirmish::lab::{Lab, Strategy};
use skirmish::{Engine, Scenario};

use super::{load, runner};

/// One round in which each character of `red` and `blue` shows a number below `signs`. A team's numbers are the digits
/// of its row or its column, and `red` then wins with the chance in that cell, in tenths. Otherwise `blue` does.
fn game(engine: &Engine, tenths: &[Vec<u32>], signs: usize, teams: [usize; 2]) -> Scenario {
    let cell = |(row, column, chance): (usize, usize, &u32)| {
        format!("(sum(red, target.sign) == {row}) * (sum(blue, target.sign) == {column}) * {chance}")
    };
    let cells = tenths
        .iter()
        .enumerate()
        .flat_map(|(row, all)| all.iter().enumerate().map(move |(column, it)| (row, column, it)));
    let chance = Vec::from_iter(cells.map(cell)).join(" + ");
    let abilities: String = (1..signs)
        .map(|sign| format!(r#""Show {sign}": (targets: Owner, effects: [Restore(pool: "sign", amount: "{sign} * digit")]),"#))
        .collect();
    let known = Vec::from_iter((1..signs).map(|sign| format!("Show {sign}")));
    let members = |(team, count): (&'static str, usize)| {
        (0..count).map(move |place| {
            format!(
                r#"(name: "{team}{place}", class: "Hand", team: "{team}", stats: {{"digit": {}}}),"#,
                signs.pow(place as u32)
            )
        })
    };
    let characters: String = ["red", "blue"].into_iter().zip(teams).flat_map(members).collect();
    let text = format!(
        r#"(
        rules: (
            stats: {{"max_health": 1, "digit": 1}}, pools: {{"sign": (start: 0), "tenths": (start: 0)}}, turn_order: Declared(by: "0"),
            basic_attack: (targets: Owner), abilities: {{{abilities}}}, classes: {{"Hand": (abilities: {known:?})}},
        ),
        characters: [{characters}],
        actions: [
            Fight(max_rounds: 1),
            Do(who: "red0", effects: [Restore(pool: "tenths", amount: "{chance}"), If(when: "chance(tenths / 10)", then: [Damage(amount: 1, to: Enemies)], otherwise: [Damage(amount: 1, to: Select(side: Allies, when: "not is(target, owner)")), Damage(amount: 1)])]),
        ],
        metrics: {{"chance": "red0.tenths / 10"}},
    )"#
    );
    load(engine, &text)
}

/// The value of a game with two rows. What a mix of them secures is highest at an end, or where two columns cross.
fn value(tenths: &[Vec<u32>]) -> f64 {
    let lines = Vec::from_iter(
        tenths[0].iter().zip(&tenths[1]).map(|(a, b)| (f64::from(*a), f64::from(*b) - f64::from(*a))),
    );
    let secured =
        |share: f64| lines.iter().map(|(start, slope)| start + share * slope).fold(f64::MAX, f64::min);
    let crossings = lines.iter().flat_map(|a| lines.iter().map(move |b| (a.0 - b.0) / (b.1 - a.1)));
    crossings.filter(|share| (0.0..=1.0).contains(share)).chain([0.0, 1.0]).map(secured).fold(0.0, f64::max)
        / 10.0
}

fn both(engine: &Engine, strategy: Strategy) -> Lab {
    Lab::new(engine).play("red", strategy).play("blue", strategy)
}

#[test]
fn two_who_play_best_get_the_value_of_the_game() {
    let engine = Engine::new();
    // The two characters of one team have four ways to declare between them. Each team in turn is that one.
    let outcome = runner(60).run(&vec(vec(0..=10u32, 4), 2), |tenths| {
        let swapped =
            Vec::from_iter((0..4).map(|column| vec![10 - tenths[0][column], 10 - tenths[1][column]]));
        for (tenths_of_red, teams, winner) in [(&tenths, [1, 2], "red"), (&swapped, [2, 1], "blue")] {
            let odds = both(&engine, Strategy::Best)
                .threads(1)
                .odds(&game(&engine, tenths_of_red, 2, teams))
                .unwrap();
            assert!((odds.teams[winner].win_rate - value(&tenths)).abs() < 1e-9, "{odds:?}");
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
#[ignore = "slow"]
fn two_default_searches_come_within_five_points_of_the_value_of_the_game() {
    // With this many battles, five points are two standard errors or more. Red's mean chance varies less than its wins.
    const BATTLES: u64 = 400;
    let engine = Engine::new();
    let games = [
        // A lopsided game of matching pennies, and one in which a team must have its two characters agree at random.
        (vec![vec![9, 1], vec![2, 4]], 2, [1, 1], 0.34),
        (vec![vec![0, 10, 10, 10], vec![10, 10, 10, 0]], 2, [1, 2], 0.5),
        // Rock, paper and scissors, where a tie is red's and rock beats scissors only half of the time. Red's mix of
        // 2/5, 1/5 and 2/5 gets 3/5 against each.
        (vec![vec![10, 0, 5], vec![10, 10, 0], vec![0, 10, 10]], 3, [1, 1], 0.6),
    ];
    for (tenths, signs, teams, value) in games {
        let scenario = game(&engine, &tenths, signs, teams);
        let exact = both(&engine, Strategy::Best).odds(&scenario).unwrap().teams["red"].win_rate;
        let searched =
            both(&engine, "search".parse().unwrap()).sim(&scenario, BATTLES).unwrap().metrics["chance"].mean;
        assert!(
            (exact - value).abs() < 1e-9 && (searched - value).abs() < 0.05,
            "{tenths:?}: {exact}, {searched}"
        );
    }
}
