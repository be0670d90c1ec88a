//! Runs a range of battles, with a `World` for each thread.
//!
//! When a battle ends, its entities are reset from a copy of the opening and take the next number. The
//! fused schedule has one battle in its `World`. The phased one has a batch, since one of its passes costs
//! about the same for one battle as for a hundred.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Finished, ScheduleKind, Snapshot, Tally};
use skirmish_rules::Scenario;

use crate::arenas::opening;
use crate::jobs::in_parallel;
use crate::play::{Decider, Occasion};
use crate::{Lab, LabError, Players};

const NO_FAULT: u64 = u64::MAX;
/// Battles are run in waves, which grow until each thread has this much work in one: so many actions, or about a
/// quarter of a second. Battles that are under way when the lab is stopped get as much again; if they need more, their
/// whole wave is dropped.
const WORK_A_WAVE: u64 = 500_000;
/// What a pass counts as if its battle goes on, and a fused one that has run through all the turns that it may. Both are
/// on the high side, since one turn can roll millions of dice.
const WORK_A_PASS: u64 = 256;
const WORK_A_LONG_PASS: u64 = 65_536;
/// The most battles that a worker takes at once.
const LARGEST_CHUNK: u64 = 64;

/// What a worker makes of the battles that it runs.
pub(crate) trait Collector: Clone + Default + Send {
    /// Takes note of what came of battle `number`.
    fn collect(&mut self, number: u64, result: &Finished<'_>);
}

pub(crate) struct Worker<C> {
    pub(crate) arena: Arena,
    pub(crate) collected: C,
    pub(crate) decider: Option<Decider>,
    /// The number of the battle in each slot, and how many decisions it has stopped at.
    numbers: Vec<Option<u64>>,
    decisions: Vec<u64>,
    /// How much it has done so far, in actions.
    work: u64,
}

/// One wave of battles, and those of them that have yet to be handed out.
struct Wave<'a> {
    lab: &'a Lab<'a>,
    scenario: &'a Scenario,
    players: &'a Players,
    seed: u64,
    opening: &'a Snapshot,
    slots: usize,
    next: AtomicU64,
    end: u64,
    chunk: u64,
    lowest_fault: AtomicU64,
    abandoned: AtomicBool,
}

impl Wave<'_> {
    /// The next number of `own`, which is refilled when it runs out.
    fn take(&self, own: &mut Range<u64>) -> Option<u64> {
        let lowest_fault = self.lowest_fault.load(Ordering::Relaxed);
        if own.is_empty()
            && lowest_fault == NO_FAULT
            && !self.lab.stopped()
            && self.next.load(Ordering::Relaxed) < self.end
        {
            let start = self.next.fetch_add(self.chunk, Ordering::Relaxed).min(self.end);
            *own = start..(start + self.chunk).min(self.end);
            (self.lab.progress)(own.end - own.start);
        }
        own.next().filter(|number| *number < lowest_fault)
    }
}

/// The workers of one scenario.
pub(crate) struct Workers<'a, C> {
    lab: Lab<'a>,
    scenario: &'a Scenario,
    players: Players,
    seed: u64,
    timed: bool,
    opening: Snapshot,
    /// The size of the next wave. The first battles go alone, or a rule that runs into a limit would do so in many at once.
    wave: u64,
    pub(crate) all: Vec<Worker<C>>,
}

impl<'a, C: Collector> Workers<'a, C> {
    pub(crate) fn new(
        lab: &Lab<'a>,
        scenario: &'a Scenario,
        seed: u64,
        timed: bool,
    ) -> Result<Self, LabError> {
        Self::played_by(lab.players_of(scenario)?, lab, scenario, seed, timed)
    }

    pub(crate) fn played_by(
        players: Players,
        lab: &Lab<'a>,
        scenario: &'a Scenario,
        seed: u64,
        timed: bool,
    ) -> Result<Self, LabError> {
        let mut first = Worker::new(lab, scenario, &players, timed)?;
        let opening = opening(&mut first.arena, scenario);
        first.seat(&players);
        Ok(Self { lab: *lab, scenario, players, seed, timed, opening, wave: 1, all: vec![first] })
    }

    /// Runs these battles, and returns how many: all of them, or if the lab is stopped, the first so many.
    pub(crate) fn run(&mut self, battles: Range<u64>) -> Result<u64, LabError> {
        let mut next = battles.start;
        while next < battles.end && !self.lab.stopped() {
            let (before, size) = (self.all[0].work, self.wave.min(battles.end - next));
            next += self.run_wave(next..next + size)?;
            if size == self.wave
                && (self.all[0].work - before < WORK_A_WAVE || size < 8 * self.lab.threads as u64)
            {
                self.wave *= 8;
            }
        }
        Ok(next - battles.start)
    }

    fn run_wave(&mut self, battles: Range<u64>) -> Result<u64, LabError> {
        let count = battles.end - battles.start;
        let threads = (self.lab.threads as u64).clamp(1, count);
        while self.all.len() < threads as usize {
            self.all.push(Worker::new(&self.lab, self.scenario, &self.players, self.timed)?);
        }
        let wave = Wave {
            lab: &self.lab,
            scenario: self.scenario,
            players: &self.players,
            seed: self.seed,
            opening: &self.opening,
            slots: self.lab.slots_for(self.scenario).min(count.div_ceil(threads) as usize),
            next: battles.start.into(),
            end: battles.end,
            chunk: (count / threads / 64).clamp(1, LARGEST_CHUNK),
            lowest_fault: NO_FAULT.into(),
            abandoned: false.into(),
        };
        let workers = &mut self.all[..threads as usize];
        let before: Vec<_> =
            workers.iter().map(|worker| (worker.collected.clone(), worker.arena.tally().cloned())).collect();
        let faults = in_parallel(workers, |worker| worker.run(&wave));
        if wave.abandoned.into_inner() {
            for (worker, (collected, tally)) in workers.iter_mut().zip(before) {
                worker.collected = collected;
                tally.map(|tally| worker.arena.swap_tally(tally));
            }
            return Ok(0);
        }
        match faults.into_iter().flatten().min_by_key(|(number, _)| *number) {
            Some((number, fault)) => Err(fault.in_battle(self.seed, number)),
            None => Ok(wave.next.into_inner().min(battles.end) - battles.start),
        }
    }
}

impl<C: Collector> Worker<C> {
    fn new(lab: &Lab<'_>, scenario: &Scenario, players: &Players, timed: bool) -> Result<Self, LabError> {
        let mut arena = lab.arena(scenario, timed)?;
        arena.swap_tally(Tally::new(scenario.program()));
        let decider = players.decider(lab, scenario)?;
        Ok(Self {
            arena,
            collected: C::default(),
            decider,
            numbers: Vec::new(),
            decisions: Vec::new(),
            work: 0,
        })
    }

    /// Takes over the slot that has just been added.
    fn seat(&mut self, players: &Players) {
        players.seat(&mut self.arena, self.numbers.len());
        self.numbers.push(None);
        self.decisions.push(0);
    }

    /// Settles the decision that a slot's battle has stopped at, if any.
    #[inline]
    fn decide(&mut self, slot: usize, seed: u64) -> Result<(), LabError> {
        let (Some(decider), Some(battle)) = (&mut self.decider, self.numbers[slot]) else { return Ok(()) };
        let Some(decision) = self.arena.decision(slot) else { return Ok(()) };
        let occasion = Occasion { seed, battle, decisions: self.decisions[slot] };
        self.decisions[slot] += 1;
        decider.decide((&mut self.arena, slot), decision, occasion, false)?;
        self.work += std::mem::take(&mut decider.searched_actions);
        Ok(())
    }

    /// Takes what has been counted so far, and counts on from nothing.
    pub(crate) fn take_tally(&mut self, scenario: &Scenario) -> Tally {
        self.arena.swap_tally(Tally::new(scenario.program())).expect("a worker counts from the start")
    }

    /// Runs battles until there are none left. All those before a faulty one are finished, so that
    /// the fault that is reported is the same on any number of threads.
    fn run(&mut self, wave: &Wave<'_>) -> Option<(u64, LabError)> {
        let (mut own, mut fault, mut stopped_at) = (0..0, None, None);
        let is_fused = self.arena.kind() == ScheduleKind::Fused;
        let mut running = (0..wave.slots).take_while(|slot| self.refill(*slot, wave, &mut own)).count();
        while running > 0 {
            self.arena.pass();
            self.work += match is_fused {
                true if self.arena.is_done(0) => 0,
                true if self.arena.decision(0).is_none() => WORK_A_LONG_PASS,
                _ => WORK_A_PASS,
            };
            let abandons =
                wave.lab.stopped() && self.work - *stopped_at.get_or_insert(self.work) > WORK_A_WAVE;
            for slot in 0..self.numbers.len() {
                let decided = if abandons { Ok(()) } else { self.decide(slot, wave.seed) };
                let is_over = |number: &mut u64| {
                    self.arena.is_done(slot)
                        || decided.is_err()
                        || abandons
                        || *number > wave.lowest_fault.load(Ordering::Relaxed)
                };
                let Some(number) = self.numbers[slot].take_if(is_over) else { continue };
                match decided.and_then(|()| Ok(self.arena.result(slot)?)) {
                    Ok(Some(result)) => {
                        self.work += result.actions;
                        self.collected.collect(number, &result);
                    }
                    Err(error) if wave.lowest_fault.fetch_min(number, Ordering::Relaxed) > number => {
                        fault = Some((number, error))
                    }
                    _ => {}
                }
                if abandons || !self.refill(slot, wave, &mut own) {
                    self.arena.park(slot);
                    running -= 1;
                }
            }
            if abandons {
                wave.abandoned.store(true, Ordering::Relaxed);
            }
        }
        fault
    }

    fn refill(&mut self, slot: usize, wave: &Wave<'_>, own: &mut Range<u64>) -> bool {
        let Some(number) = wave.take(own) else { return false };
        if slot == self.numbers.len() {
            self.arena.add(wave.scenario, &Start::default());
            self.seat(wave.players);
        }
        self.arena.restore(slot, wave.opening, Some((wave.seed, number)));
        (self.numbers[slot], self.decisions[slot]) = (Some(number), 0);
        true
    }
}
