//! `cargo bench`: the figures of `docs/performance.md`.
//!
//! Each is a ratio of two things measured in turns, so that a machine's speed
//! cancels out. Name some to run only those, as in `cargo bench -- duel party`.

mod classes;
mod looking_ahead;
mod plain_loop;
mod trained;
mod variants;

use std::alloc::System;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use skirmish::Engine;
use skirmish_lab::{Lab, SimOptions};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const REPEATS: usize = 11;
const DUEL: &str = "assets/scenarios/duel.ron";
const PARTY: &str = "assets/scenarios/party.ron";

fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The seconds of one whole run of the program, and what it printed.
fn program(arguments: &str) -> (f64, Vec<u8>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skirmish"));
    command.args(arguments.split(' ')).stderr(Stdio::inherit());
    let (time, output) = seconds(|| command.output().expect("the program runs"));
    assert!(output.status.success(), "`skirmish {arguments}` failed");
    (time, output.stdout)
}

/// The nanoseconds of an action in a `sim`, with starting, loading and printing counted in.
fn action(arguments: &str) -> f64 {
    let (time, output) = program(&format!("sim --format json {arguments}"));
    let report: Value = serde_json::from_slice(&output).expect("the output is JSON");
    time * 1e9 / report["actions"].as_f64().expect("it counts actions")
}

fn plain_action() -> f64 {
    let (time, (_, actions)) = seconds(|| plain_loop::duels(500_000));
    time * 1e9 / actions as f64
}

/// The duel with `side` fighters on each side, for about as many actions whatever the size, and for
/// enough battles that spawning them counts for little.
fn mass_action(side: u32, target: &str) -> f64 {
    let crowds = format!(
        "--set characters.A.count={side} --set characters.B.count={side} --set tactics=[(target:{target})]"
    );
    action(&format!("{DUEL} --threads 1 -n {} {crowds}", 1_040_000 / side))
}

fn milliseconds(arguments: &str) -> f64 {
    (0..40).map(|_| program(arguments).0).sum::<f64>() * 1e3 / 40.0
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints the ratio of the fastest of each side's measurements, since other load only ever adds time,
/// and the median ratio of those taken one after the other.
fn ratio(title: &str, unit: &str, repeats: usize, measured: impl Fn() -> f64, against: impl Fn() -> f64) {
    let pairs: Vec<[f64; 2]> = (0..repeats).map(|_| [measured(), against()]).collect();
    let [a, b] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).fold(f64::INFINITY, f64::min));
    let typical = median(pairs.iter().map(|[a, b]| a / b).collect());
    println!("{:6.2} x  (median {typical:.2})  {title} ({a:.2} against {b:.2} {unit})", a / b);
}

/// The allocations that 100,000 more duels add to a `sim`.
fn allocations() {
    let (scenario, extensions) = (Engine::new().load(DUEL).expect("the duel loads"), Default::default());
    let [warm, more] = [100_000, 200_000].map(|battles| {
        let region = Region::new(ALLOCATOR);
        black_box(
            Lab::new(&extensions, 1)
                .sim(&scenario, &SimOptions { battles, ..SimOptions::default() })
                .expect("the duel runs"),
        );
        let change = region.change();
        change.allocations + change.reallocations
    });
    println!("{:6}    allocations in 100,000 more duels (on top of {warm})", more.saturating_sub(warm));
}

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let runs = |name: &str| wanted.is_empty() || wanted.iter().any(|word| word == name);
    let duel = |threads: u32| action(&format!("{DUEL} -n 200000 --threads {threads}"));
    if runs("duel") {
        ratio("an action of the duel, against the plain loop", "ns", REPEATS, || duel(1), plain_action);
    }
    if runs("party") {
        ratio(
            "an action of the party fight, against the duel",
            "ns",
            REPEATS,
            || action(&format!("{PARTY} -n 40000 --threads 1")),
            || duel(1),
        );
    }
    if runs("threads") {
        ratio("an action on one thread, against two", "ns", REPEATS, || duel(1), || duel(2));
    }
    for target in ["First", "Random"].into_iter().filter(|_| runs("mass")) {
        ratio(
            &format!("an action at 10,000 a side, against 100, at {target} targets"),
            "ns",
            5,
            || mass_action(10_000, target),
            || mass_action(100, target),
        );
    }
    if runs("odds") {
        ratio(
            "exact odds of the duel, against 2,000,000 plain duels",
            "s",
            3,
            || program(&format!("odds {DUEL}")).0,
            || seconds(|| plain_loop::duels(2_000_000)).0,
        );
        ratio(
            "exact odds of a tabletop duel with signals and a shield, against those of the duel",
            "s",
            REPEATS,
            || program("odds tests/cases/answers/ogre-with-shield.ron --threads 1").0,
            || program(&format!("odds {DUEL} --threads 1")).0,
        );
    }
    let party = || action(&format!("{PARTY} -n 40000 --threads 1"));
    if runs("copying") {
        let title = "copying the party fight in mid-battle, against one of its actions";
        ratio(title, "ns", REPEATS, || looking_ahead::copy(PARTY), party);
    }
    if runs("search") {
        let title = "an action of the party fight in `sim`, against one in a search's playouts";
        ratio(title, "ns", REPEATS, party, || looking_ahead::playout_action(PARTY));
    }
    if runs("trained") {
        trained::wins_and_costs();
    }
    if runs("classes") {
        classes::costs();
    }
    if runs("cards") {
        let [plain, large] = [0, 300].map(variants::deck_builder);
        let time = |game: &tempfile::TempDir| {
            variants::seconds(game.path(), "sim DIR/battle.ron -n 50000 --threads 1")
        };
        ratio(
            "the `cards` template with 300 unused cards, against none",
            "s",
            REPEATS,
            || time(&large),
            || time(&plain),
        );
    }
    if runs("map") {
        let turn = |file: &str, rest: &str| {
            action(&format!("crates/skirmish/benches/speed/{file} --threads 1 {rest}"))
        };
        let title = "a turn of five against five on 16 by 16, against an action of the party fight";
        ratio(title, "ns", REPEATS, || turn("field.ron", "-n 2000"), party);
        let on = |side: u32| turn("melee.ron", &format!("-n 10000 --set map.size=({side},{side})"));
        ratio("a turn without a walk on 160 by 160, against 16 by 16", "ns", REPEATS, || on(160), || on(16));
    }
    if runs("loading") {
        let version = || milliseconds("--version");
        ratio(
            "running the first battle, against --version",
            "ms",
            REPEATS,
            || milliseconds("run assets/scenarios/first-battle.ron"),
            version,
        );
        ratio(
            "loading the party fight, against --version",
            "ms",
            REPEATS,
            || milliseconds(&format!("check {PARTY}")),
            version,
        );
    }
    if runs("variants") {
        let [small, large] = [100, 1_000].map(variants::game);
        let time = |game: &tempfile::TempDir, command: &str| variants::seconds(game.path(), command);
        let rank = |game| time(game, "rank DIR/battle.ron --items A -n 1000 --threads 1");
        ratio("`rank --items` of 1,000 items, against 100", "s", 5, || rank(&large), || rank(&small));
        let sweep = |battles: u32| {
            time(&large, &format!("sweep DIR/battle.ron --rows DIR/pairs.csv -n {battles} --threads 1"))
        };
        // With one battle each, a sweep is all that it does beside its battles.
        let title = "a sweep of 1,000 pairings with 500 battles each, against one battle each";
        ratio(title, "s", 5, || sweep(500), || sweep(1));
    }
    if runs("allocations") {
        allocations();
    }
}
