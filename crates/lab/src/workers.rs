//! Runs a range of battles: many in each `World`, and a `World` for each thread.
//!
//! A schedule costs the same for one battle as for a hundred, so each pass moves a whole batch on.
//! When a battle ends, its entities are reset from a snapshot and take the next number.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use skirmish_engine::control::{self, Start};
use skirmish_engine::{Arena, Finished, Plan, Position};
use skirmish_rules::{Diagnostic, Scenario};

use crate::{Lab, LabError};

/// Formulas are evaluated by recursion, up to their limits on nesting.
const STACK_BYTES: usize = 64 << 20;
const NO_FAULT: u64 = u64::MAX;

/// How many battles of this scenario share a `World` best.
pub(crate) fn batch_for(scenario: &Scenario) -> usize {
    let characters = scenario.program().script.cast.len().max(1);
    // Enough to spread the cost of a pass and few enough to stay in cache, but never a great deal of memory.
    (512 / characters).clamp(16, 128).min(320_000 / characters).max(1)
}

/// Runs `work` on each of `workers`, the first on this thread.
pub(crate) fn in_parallel<W: Send, T: Send>(workers: &mut [W], work: impl Fn(&mut W) -> T + Sync) -> Vec<T> {
    let Some((first, others)) = workers.split_first_mut() else { return Vec::new() };
    std::thread::scope(|scope| {
        // Work is handed out on demand, so a thread that cannot be started is merely missed.
        let spawn = |worker| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(worker)).ok()
        };
        let threads: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [work(first)].into_iter().chain(joined).collect()
    })
}

/// The state in which every battle of a scenario starts.
#[derive(Clone, Default)]
pub(crate) struct Opening {
    pub(crate) bytes: Vec<u8>,
    pub(crate) position: Position,
}

impl Opening {
    /// Characters are brought to their levels just once, unless that takes chance or fails.
    pub(crate) fn of(arena: &mut Arena, scenario: &Scenario) -> Result<Self, LabError> {
        let battle = arena.add(scenario, &Start { stepwise: true, ..Start::default() });
        let mut opening = Self::default();
        opening.position = arena.snapshot(0, &mut opening.bytes)?;
        let dice = arena.dice_state(0);
        arena.settle(battle);
        if arena.dice_state(0) == dice && control::status(&arena.world, battle).is_ok() {
            opening.position = arena.snapshot(0, &mut opening.bytes)?;
        }
        arena.park(0);
        Ok(opening)
    }
}

/// What a worker makes of the battles that it runs.
pub(crate) trait Collector: Default + Send {
    /// Takes note of what came of battle `number`.
    fn collect(&mut self, number: u64, result: &Finished<'_>);
}

pub(crate) struct Worker<C> {
    pub(crate) arena: Arena,
    pub(crate) collected: C,
    /// The number of the battle in each slot.
    numbers: Vec<Option<u64>>,
    finished: Vec<usize>,
}

/// The battles that have yet to be handed out.
struct Queue<'a> {
    next: AtomicU64,
    end: u64,
    chunk: u64,
    lowest_fault: AtomicU64,
    lab: &'a Lab<'a>,
}

impl Queue<'_> {
    /// The next number of `own`, which is refilled from the queue when it runs out.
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
    seed: u64,
    batch: usize,
    timed: bool,
    opening: Opening,
    /// How many battles have been run.
    started: u64,
    pub(crate) all: Vec<Worker<C>>,
}

impl<'a, C: Collector> Workers<'a, C> {
    pub(crate) fn new(
        lab: &Lab<'a>,
        scenario: &'a Scenario,
        seed: u64,
        timed: bool,
    ) -> Result<Self, LabError> {
        let batch = lab.batch.unwrap_or_else(|| batch_for(scenario)).max(1);
        let mut workers = Self {
            lab: *lab,
            scenario,
            seed,
            batch,
            timed,
            opening: Opening::default(),
            started: 0,
            all: Vec::new(),
        };
        workers.hire()?;
        let first = &mut workers.all[0];
        workers.opening = Opening::of(&mut first.arena, scenario)?;
        first.numbers.push(None);
        Ok(workers)
    }

    fn hire(&mut self) -> Result<(), LabError> {
        let mut arena = Arena::new(
            self.lab.extensions,
            Plan { only: Some(&self.scenario.program().uses), timed: self.timed },
        )?;
        arena.take_tally(self.scenario);
        self.all.push(Worker { arena, collected: C::default(), numbers: Vec::new(), finished: Vec::new() });
        Ok(())
    }

    /// Runs these battles, and returns how many: all of them, or if the lab is stopped, the first so many.
    pub(crate) fn run(&mut self, battles: Range<u64>) -> Result<u64, LabError> {
        let mut next = battles.start;
        while next < battles.end && !self.lab.stopped() {
            // The first few go alone, or a rule that runs into a limit would do so in a whole batch at once.
            let end = match self.started {
                0 => next + 1,
                few @ 1..8 if self.batch > 8 => (next + 8 - few).min(battles.end),
                _ => battles.end,
            };
            let done = self.run_together(next..end)?;
            (next, self.started) = (next + done, self.started + done);
        }
        Ok(next - battles.start)
    }

    fn run_together(&mut self, battles: Range<u64>) -> Result<u64, LabError> {
        let (count, batch) = (battles.end - battles.start, self.batch as u64);
        let threads = (self.lab.threads as u64).clamp(1, count.div_ceil(batch.min(8))) as usize;
        while self.all.len() < threads {
            self.hire()?;
        }
        let slots = batch.min(count.div_ceil(threads as u64));
        let queue = Queue {
            next: battles.start.into(),
            end: battles.end,
            chunk: slots.div_ceil(2),
            lowest_fault: NO_FAULT.into(),
            lab: &self.lab,
        };
        let job = Job {
            scenario: self.scenario,
            seed: self.seed,
            opening: &self.opening,
            slots: slots as usize,
            queue,
        };
        let faults = in_parallel(&mut self.all[..threads], |worker| worker.run(&job));
        match faults.into_iter().flatten().min_by_key(|(number, _)| *number) {
            Some((number, fault)) => Err(LabError::in_battle(*fault, self.seed, number)),
            None => Ok(job.queue.next.into_inner().min(battles.end) - battles.start),
        }
    }
}

struct Job<'a> {
    scenario: &'a Scenario,
    seed: u64,
    opening: &'a Opening,
    slots: usize,
    queue: Queue<'a>,
}

impl<C: Collector> Worker<C> {
    /// Runs battles until there are none left. All those before a faulty one are finished, so that
    /// the fault that is reported is the same on any number of threads.
    fn run(&mut self, job: &Job<'_>) -> Option<(u64, Box<Diagnostic>)> {
        let (mut own, mut fault) = (0..0, None);
        let mut running = (0..job.slots.max(self.numbers.len()))
            .take_while(|slot| self.refill(*slot, job, &mut own))
            .count();
        let mut finished = std::mem::take(&mut self.finished);
        while running > 0 {
            self.arena.pass();
            self.arena.finished_slots(&mut finished);
            let lowest_fault = job.queue.lowest_fault.load(Ordering::Relaxed);
            if lowest_fault != NO_FAULT {
                finished
                    .extend((0..self.numbers.len()).filter(|slot| self.numbers[*slot] > Some(lowest_fault)));
            }
            for slot in finished.drain(..) {
                let Some(number) = self.numbers[slot].take() else { continue };
                match self.arena.result(slot) {
                    Ok(Some(result)) => self.collected.collect(number, &result),
                    Err(error) if job.queue.lowest_fault.fetch_min(number, Ordering::Relaxed) > number => {
                        fault = Some((number, error))
                    }
                    _ => {}
                }
                if !self.refill(slot, job, &mut own) {
                    self.arena.park(slot);
                    running -= 1;
                }
            }
        }
        self.finished = finished;
        fault
    }

    fn refill(&mut self, slot: usize, job: &Job<'_>, own: &mut Range<u64>) -> bool {
        let Some(number) = job.queue.take(own) else { return false };
        if slot == self.numbers.len() {
            self.arena.add(job.scenario, &Start::default());
            self.numbers.push(None);
        }
        self.arena.restart(slot, &job.opening.bytes, &job.opening.position, job.seed, number);
        self.numbers[slot] = Some(number);
        true
    }
}
