//! The order of a program's systems, its readers, and its arrangements under `bench`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use skirmish::{SetupError, StartError};
use skirmish_engine::Extensions;
use skirmish_lab::{BenchOptions, Lab};
use skirmish_report::{Look, Report};

use super::*;

fn double(mut hits: Hits<Grudge>) {
    hits.dealt(|_, hit, _| hit.amount *= 2.0);
}

fn add_one(mut hits: Hits<Grudge>) {
    hits.dealt(|_, hit, _| hit.amount += 1.0);
}

#[test]
fn systems_run_as_they_are_ordered_and_a_circle_is_refused() {
    let both = || bare().system(Phase::Outgoing, double).system(Phase::Outgoing, add_one);
    for (engine, hit) in [(both(), 10.0 * 2.0 + 1.0), (both().order(add_one, double), (10.0 + 1.0) * 2.0)] {
        let mut battle = start(&engine, A_HITS_B);
        battle.run().unwrap();
        assert_eq!(battle.get::<Health>("B").unwrap().current(), 50.0 - (hit - 2.0));
    }
    for engine in [both().order(add_one, double).order(double, add_one), both().order(hold, double)] {
        let error = engine.start(BattleSetup::new(&engine.parse(&scenario("")).unwrap())).unwrap_err();
        assert!(matches!(error, StartError::Setup(SetupError::Order { .. })), "{error}");
    }
}

#[test]
fn two_readers_run_at_the_same_time() {
    if std::thread::available_parallelism().map_or(1, usize::from) < 2 {
        return;
    }
    // On its first run each waits for the other, which in a chain would never come.
    let (begun, met) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let reader = {
        let met = met.clone();
        move |_: Query<&Health>| {
            let (start, is_first_run) = (Instant::now(), begun.fetch_add(1, Ordering::SeqCst) < 2);
            while begun.load(Ordering::SeqCst) < 2 && start.elapsed() < Duration::from_secs(20) {
                std::thread::yield_now();
            }
            met.fetch_add(usize::from(is_first_run && begun.load(Ordering::SeqCst) >= 2), Ordering::SeqCst);
        }
    };
    let engine =
        bare().reader(Phase::Apply, reader.clone()).reader(Phase::Apply, reader).multi_threaded(true);
    assert_eq!(log(engine, A_HITS_B), log(bare(), A_HITS_B));
    assert_eq!(met.load(Ordering::SeqCst), 2);
}

#[test]
fn bench_times_arrangements_that_agree_and_refuses_one_that_does_not() {
    fn reordered<A: 'static, B: 'static>(mut extensions: Extensions, _: A, _: B) -> Extensions {
        extensions.add_order::<A, B>();
        extensions
    }
    let mut usual = Extensions::default();
    usual.add_component::<Grudge>("Grudge");
    usual.add_system(Phase::Outgoing, double);
    usual.add_system(Phase::Outgoing, add_one);
    let mut watched = usual.clone();
    watched.add_reader(Phase::Apply, |_: Query<&Health>| {});
    let swapped = reordered(usual.clone(), add_one, double);
    let scenario = bare().system(Phase::Outgoing, double).parse(&scenario("Fight()")).unwrap();
    let options = BenchOptions {
        seed: 0,
        battles: Some(8),
        repeats: 3,
        executors: false,
        batches: Vec::new(),
        threads: Vec::new(),
        crowds: Vec::new(),
    };
    usual.add_arrangement("watched", watched);
    let bench = Lab::new(&usual, 1).bench(&scenario, &options).unwrap();
    let listed = bench.arrangements.iter().map(|one| (&*one.name, one.interval.is_some()));
    assert_eq!(Vec::from_iter(listed), [("default", false), ("watched", true)]);
    assert!(bench.text(Look::default()).contains("watched gives the same results in "));
    let text = bench.text(Look::default());
    let reader = text.lines().find(|line| line.starts_with("Apply") && line.contains("closure")).unwrap();
    assert!(text.contains("default  watched") && reader.contains(" -  "), "{text}");
    usual.add_arrangement("swapped", swapped);
    let error = Lab::new(&usual, 1).bench(&scenario, &options).unwrap_err();
    assert_eq!(error.diagnostics()[0].message, "the results changed with the arrangement `swapped`");
}
