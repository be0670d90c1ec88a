//! What takes the place of the dice for exact odds.

use std::mem::{swap, take};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use skirmish_formula::Roll;

use super::calculations::{Calculations, Effort, Way};

/// A turn is cut in two where it has come to this many paths, if the next question would make it more than that
/// many. Otherwise it is gone through whole, and leaves no state in its middle.
const CUT_WIDTH: f64 = 8.0;
const WHOLE_WIDTH: f64 = 64.0;

#[derive(Debug)]
struct Question {
    answer: u64,
    of: u64,
    /// If it stands for a whole calculation, each of its results.
    ways: Option<Arc<[Way]>>,
    /// The place at which its path had been told to stop, if any.
    after_stop: Option<u32>,
}

/// The answers along one path, which turn like an odometer.
#[derive(Debug, Default)]
struct Path {
    questions: Vec<Question>,
    position: usize,
    probability: f64,
    /// How many paths there would be, if all branched as this one has so far.
    width: f64,
    /// How many places to stop at it has passed, and its position and width at the last of them.
    stops: u32,
    at_stop: (usize, f64),
    /// The place from which on wide paths stop, once one has met more chance after it.
    cut: Option<u32>,
    /// Where this one was told to stop, and whether that was too late for it to count.
    stopped_at: Option<u32>,
    is_spoiled: bool,
}

impl Path {
    fn rewind(&mut self) {
        (self.position, self.probability, self.width) = (0, 1.0, 1.0);
        (self.stops, self.at_stop, self.stopped_at, self.is_spoiled) = (0, (0, 1.0), None, false);
    }

    /// The next question, which is added if it is new. A spoiled path has none.
    fn ask(&mut self, of: u64, ways: Option<Arc<[Way]>>) -> Option<usize> {
        if self.position == self.questions.len() && !self.is_spoiled {
            let follows_stop = self.width == self.at_stop.1 && self.width >= CUT_WIDTH;
            if follows_stop && of > 1 && self.width * of as f64 > WHOLE_WIDTH && self.stopped_at.is_none() {
                (self.cut, self.stopped_at, self.is_spoiled) = (Some(self.stops), Some(self.stops), true);
                self.questions.truncate(self.at_stop.0);
                self.position = self.at_stop.0;
            } else {
                self.questions.push(Question { answer: 0, of, ways, after_stop: self.stopped_at });
            }
        }
        (!self.is_spoiled).then(|| {
            self.width *= of as f64;
            self.position += 1;
            self.position - 1
        })
    }

    fn choose(&mut self, of: u64, probability: impl FnOnce(u64) -> f64) -> u64 {
        // Only a program's own system that is not deterministic can ask something else on a replay.
        let answer = self.ask(of, None).map_or(0, |asked| self.questions[asked].answer.min(of - 1));
        self.probability *= probability(answer);
        answer
    }
}

/// The answers to one turn's questions of chance. Replaying the turn after each
/// [`advance`](Self::advance) goes down every path once.
#[derive(Debug, Default)]
pub(crate) struct Tape {
    path: Path,
    /// While the paths of a calculation are gone through, the path of the turn. Otherwise a spare.
    other: Path,
    in_calculation: bool,
    distributions: FxHashMap<Roll, Option<Box<[(i64, f64)]>>>,
    pub(crate) calculations: Calculations,
    /// A program's own systems read the round through a shared reference.
    has_read_round: AtomicBool,
}

impl Tape {
    /// Starts again from the first path.
    pub(crate) fn reset(&mut self) {
        self.path.questions.clear();
        self.path.cut = None;
        self.path.rewind();
    }

    /// Goes back to the start of the path in hand, to take it again.
    pub(crate) fn rewind(&mut self) {
        self.path.rewind();
    }

    /// Moves on to the next path. False if there is none.
    pub(crate) fn advance(&mut self) -> bool {
        let again = self.path.is_spoiled;
        self.path.rewind();
        while !again && let Some(last) = self.path.questions.last_mut() {
            if last.answer + 1 < last.of {
                last.answer += 1;
                return true;
            }
            self.path.questions.pop();
        }
        again
    }

    /// The probability of the path just taken. It has none if it should have stopped sooner; the next one then does.
    pub(crate) fn probability(&self) -> Option<f64> {
        (!self.path.is_spoiled).then_some(self.path.probability)
    }

    /// How many paths there would be, if all branched as the one just taken did.
    pub(crate) fn width(&self) -> f64 {
        self.path.width
    }

    /// The calculations that it has gone through since this was last asked.
    pub(crate) fn take_efforts(&mut self) -> Vec<Effort> {
        take(&mut self.calculations.efforts)
    }

    /// Whether any rule has read the round since this was last asked.
    pub(crate) fn take_round_was_read(&mut self) -> bool {
        take(self.has_read_round.get_mut())
    }

    pub(super) fn note_round(&self) {
        self.has_read_round.store(true, Ordering::Relaxed);
    }

    /// Whether to stop at a place where that is possible. A calculation merges its paths wherever it can.
    pub(super) fn breaks_here(&mut self) -> bool {
        let path = &mut self.path;
        if self.in_calculation {
            return path.width > 1.0;
        }
        (path.stops, path.at_stop) = (path.stops.saturating_add(1), (path.position, path.width));
        // A path that has come past here before does as it did then.
        let cut = match path.questions.get(path.position) {
            Some(next) => next.after_stop,
            None => path.cut.filter(|_| path.width >= CUT_WIDTH),
        };
        if cut.is_some_and(|cut| path.stops >= cut) {
            path.stopped_at.get_or_insert(path.stops);
        }
        path.stopped_at.is_some()
    }

    /// Whether the next question has yet to be asked on this path.
    pub(crate) fn is_at_end(&self) -> bool {
        self.path.position == self.path.questions.len()
    }

    pub(super) fn choose(&mut self, of: u64, probability: impl FnOnce(u64) -> f64) -> u64 {
        self.path.choose(of, probability)
    }

    pub(super) fn total(&mut self, roll: &Roll) -> i64 {
        match self.distributions.entry(roll.clone()).or_insert_with(|| roll.distribution().map(Into::into)) {
            Some(totals) if totals.len() > 1 => {
                let answer = self.path.choose(totals.len() as u64, |index| totals[index as usize].1);
                return totals[answer as usize].0;
            }
            Some(_) => {}
            None => self.path.width = f64::INFINITY,
        }
        roll.lowest()
    }

    /// Sets the turn's path aside, and starts on the first path of a calculation.
    pub(crate) fn begin_calculation(&mut self) {
        swap(&mut self.path, &mut self.other);
        self.in_calculation = true;
        self.reset();
    }

    /// Goes back to the turn's path.
    pub(crate) fn end_calculation(&mut self) {
        swap(&mut self.path, &mut self.other);
        self.in_calculation = false;
    }

    /// Answers which way a calculation goes. Its `ways` must be given if that is a new question. Where it has
    /// none, its chance is asked about as it comes.
    pub(crate) fn take_way(&mut self, ways: Option<Arc<[Way]>>) -> Option<&Way> {
        let path = &mut self.path;
        let count = |ways: &Arc<[Way]>| ways.len().max(1) as u64;
        let of = ways.as_ref().map_or_else(|| path.questions[path.position].of, count);
        let asked = path.ask(of, ways)?;
        let Question { answer, ways, .. } = &path.questions[asked];
        let way = ways.as_ref()?.get(*answer as usize)?;
        path.probability *= way.probability;
        Some(way)
    }
}
