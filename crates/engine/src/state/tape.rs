//! What takes the place of the dice for exact odds: it answers each question of chance in turn with
//! every answer that it can have.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use skirmish_formula::Roll;

#[derive(Debug)]
struct Question {
    answer: u64,
    of: u64,
    /// If it stands for a whole calculation, the way to each of its results.
    ways: Vec<Way>,
}

/// The paths through a calculation that have the same result.
#[derive(Debug)]
pub(crate) struct Way {
    /// The answers along one of them, each with how many it was one of.
    answers: Vec<(u64, u64)>,
    pub(crate) probability: f64,
}

/// The answers to one pass's questions of chance. [`advance`](Self::advance) turns it like an odometer,
/// so that replaying the pass each time goes down every path once.
#[derive(Debug, Default)]
pub struct Tape {
    questions: Vec<Question>,
    position: usize,
    /// How many times chance has been drawn on in this pass, and had been when this tape took over.
    draws: usize,
    draws_before: usize,
    probability: f64,
    too_wide: bool,
    distributions: FxHashMap<Roll, Option<Arc<[f64]>>>,
    /// The tape for the paths within a calculation, while it is not lent out.
    pub(crate) inner: Option<Box<Tape>>,
}

impl Tape {
    /// Starts again from the first path.
    pub fn reset(&mut self) {
        self.questions.clear();
        self.rewind();
    }

    fn rewind(&mut self) {
        (self.position, self.draws, self.probability, self.too_wide) = (0, self.draws_before, 1.0, false);
    }

    /// Moves on to the next path. False if there is none.
    pub fn advance(&mut self) -> bool {
        self.rewind();
        while let Some(last) = self.questions.last_mut() {
            if last.answer + 1 < last.of {
                last.answer += 1;
                return true;
            }
            self.questions.pop();
        }
        false
    }

    /// The probability of the path just taken.
    pub fn probability(&self) -> f64 {
        self.probability
    }

    /// How many paths there would be, if all branched as the one just taken did.
    pub fn width(&self) -> f64 {
        if self.too_wide {
            f64::INFINITY
        } else {
            self.questions.iter().map(|question| question.of as f64).product()
        }
    }

    #[inline]
    pub(crate) fn wants_break(&self) -> bool {
        self.draws >= 2
    }

    /// Whether the next question has yet to be asked on this path.
    pub(crate) fn is_at_end(&self) -> bool {
        self.position == self.questions.len()
    }

    #[cold]
    pub(super) fn choose(&mut self, of: u64, probability: impl Fn(u64) -> f64) -> u64 {
        if self.is_at_end() {
            self.questions.push(Question { answer: 0, of, ways: Vec::new() });
        }
        // Only a user's system that is not deterministic can ask something else on a replay.
        let answer = self.questions[self.position].answer.min(of - 1);
        (self.position, self.draws) = (self.position + 1, self.draws + 1);
        self.probability *= probability(answer);
        answer
    }

    #[cold]
    pub(super) fn roll(&mut self, roll: Roll) -> u64 {
        match self.distributions.entry(roll).or_insert_with(|| roll.distribution().map(Into::into)).clone() {
            Some(totals) if totals.len() > 1 => {
                roll.lowest() + self.choose(totals.len() as u64, |total| totals[total as usize])
            }
            totals => {
                self.too_wide |= totals.is_none();
                roll.lowest()
            }
        }
    }

    /// Lends out a tape that goes on from here, at its first path.
    pub(crate) fn lend(&mut self) -> Box<Self> {
        let mut inner = self.inner.take().unwrap_or_default();
        inner.draws_before = self.draws;
        inner.reset();
        inner
    }

    /// The path just taken, as a way that has no probability yet.
    pub(crate) fn way(&self) -> Way {
        Way {
            answers: self.questions.iter().map(|question| (question.answer, question.of)).collect(),
            probability: 0.0,
        }
    }

    /// Adds the question of which way a calculation goes. Without any, its chance is asked about as it comes.
    pub(crate) fn ask_among(&mut self, ways: Vec<Way>) {
        self.questions.push(Question { answer: 0, of: ways.len().max(1) as u64, ways });
    }

    /// Answers such a question: with a tape that goes the chosen way, if there are any to choose from.
    pub(crate) fn take_way(&mut self) -> Option<Box<Self>> {
        self.position += 1;
        let mut inner = self.lend();
        let question = &self.questions[self.position - 1];
        let Some(way) = question.ways.get(question.answer as usize) else {
            self.inner = Some(inner);
            return None;
        };
        inner.questions.extend(way.answers.iter().map(|&(answer, of)| Question {
            answer,
            of,
            ways: Vec::new(),
        }));
        self.draws += way.answers.len();
        self.probability *= way.probability;
        Some(inner)
    }
}
