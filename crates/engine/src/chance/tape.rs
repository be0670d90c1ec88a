//! What takes the place of the dice for exact odds.

use std::mem::{replace, take};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use skirmish_formula::{Fixed, Roll};
use skirmish_rules::program::Address;

/// A pass stops as soon as it can once it has this many paths. A calculation's paths are far cheaper.
const PASS_WIDTH: f64 = 8.0;
const CALCULATION_WIDTH: f64 = 10_000.0;

/// One result of a calculation, which may have many paths to it.
#[derive(Debug)]
pub(crate) struct Way {
    /// Where its list has come to, and how many effects that took.
    pub(crate) address: Address,
    pub(crate) effects: u32,
    /// The amount of the hit there, if there is one.
    pub(crate) hit: Option<Fixed>,
    /// Whether it has stopped for having too many paths.
    pub(crate) breaks: bool,
    pub(crate) locals: Vec<f64>,
    pub(crate) probability: f64,
}

#[derive(Debug)]
struct Question {
    answer: u64,
    of: u64,
    /// If it stands for a whole calculation, each of its results.
    ways: Vec<Way>,
}

/// The answers along one path, which turn like an odometer.
#[derive(Debug, Default)]
struct Path {
    questions: Vec<Question>,
    position: usize,
    probability: f64,
    /// How many paths there would be, if all branched as this one has so far.
    width: f64,
}

impl Path {
    fn rewind(&mut self) {
        (self.position, self.probability, self.width) = (0, 1.0, 1.0);
    }
}

/// The answers to one pass's questions of chance. Replaying the pass after each
/// [`advance`](Self::advance) goes down every path once.
#[derive(Debug, Default)]
pub struct Tape {
    path: Path,
    /// While the paths of a calculation are gone through, the path of the pass. Otherwise a spare.
    other: Path,
    in_calculation: bool,
    steps: usize,
    distributions: FxHashMap<Roll, Option<Arc<[(i64, f64)]>>>,
}

impl Tape {
    /// Starts again from the first path.
    pub fn reset(&mut self) {
        self.path.questions.clear();
        self.path.rewind();
    }

    /// Moves on to the next path. False if there is none.
    pub fn advance(&mut self) -> bool {
        self.steps += 1;
        self.path.rewind();
        while let Some(last) = self.path.questions.last_mut() {
            if last.answer + 1 < last.of {
                last.answer += 1;
                return true;
            }
            self.path.questions.pop();
        }
        false
    }

    /// The probability of the path just taken.
    pub fn probability(&self) -> f64 {
        self.path.probability
    }

    /// How many paths there would be, if all branched as the one just taken did.
    pub fn width(&self) -> f64 {
        self.path.width
    }

    /// How many paths it has gone down since this was last asked, those within calculations included.
    pub fn take_steps(&mut self) -> usize {
        take(&mut self.steps)
    }

    #[inline]
    pub(super) fn is_wide(&self) -> bool {
        self.path.width >= if self.in_calculation { CALCULATION_WIDTH } else { PASS_WIDTH }
    }

    /// Whether the next question has yet to be asked on this path.
    pub(crate) fn is_at_end(&self) -> bool {
        self.path.position == self.path.questions.len()
    }

    #[inline]
    pub(super) fn choose(&mut self, of: u64, probability: impl FnOnce(u64) -> f64) -> u64 {
        if self.is_at_end() {
            self.path.questions.push(Question { answer: 0, of, ways: Vec::new() });
        }
        let Path { questions, position, .. } = &mut self.path;
        // Only a program's own system that is not deterministic can ask something else on a replay.
        let answer = questions[replace(position, *position + 1)].answer.min(of - 1);
        self.path.probability *= probability(answer);
        self.path.width *= of as f64;
        answer
    }

    pub(super) fn total(&mut self, roll: Roll) -> i64 {
        match self.distributions.entry(roll).or_insert_with(|| roll.distribution().map(Into::into)).clone() {
            Some(totals) if totals.len() > 1 => {
                return totals[self.choose(totals.len() as u64, |index| totals[index as usize].1) as usize].0;
            }
            Some(_) => {}
            None => self.path.width = f64::INFINITY,
        }
        roll.lowest()
    }

    /// Sets the pass's path aside, and starts on the first path of a calculation.
    pub(crate) fn begin_calculation(&mut self) {
        std::mem::swap(&mut self.path, &mut self.other);
        self.in_calculation = true;
        self.reset();
    }

    /// Goes back to the pass, and adds the question of which way the calculation goes. Without any
    /// `ways`, its chance is asked about as it comes.
    pub(crate) fn end_calculation(&mut self, ways: Vec<Way>) {
        std::mem::swap(&mut self.path, &mut self.other);
        self.in_calculation = false;
        self.path.questions.push(Question { answer: 0, of: ways.len().max(1) as u64, ways });
    }

    /// Answers that question.
    pub(crate) fn take_way(&mut self) -> Option<&Way> {
        let Path { questions, position, probability, width } = &mut self.path;
        let question = &questions[replace(position, *position + 1)];
        let way = question.ways.get(question.answer as usize)?;
        (*probability, *width) = (*probability * way.probability, *width * question.of as f64);
        Some(way)
    }
}
