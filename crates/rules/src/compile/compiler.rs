//! The state of a compilation. The other files here each add the methods for one subject.

use skirmish_formula::number::grouped;
use skirmish_formula::{Error, Node, Suspect};

use super::place::Place;
use crate::diagnostic::Problem;
use crate::program::symbols::Whose;
use crate::program::{Program, StatId, Variable, Word};
use crate::spec::Spanned;
use crate::{LoadError, Span};

/// What a name or a call in a formula comes to.
pub(super) type Resolved = Result<Node<Variable>, Error>;

pub(super) struct Compiler<'p> {
    pub(super) program: &'p mut Program,
    pub(super) problems: Vec<Problem>,
    /// What the formulas being compiled may mention.
    pub(super) place: Place,
    /// What they have mentioned so far.
    pub(super) reads: Reads,
    /// The size of all the named formulas that have been written out where they are used.
    pub(super) inlined_bytes: usize,
    /// The cards that the tactic being compiled looks for in the hands of other teams.
    pub(super) watched_cards: Vec<Word>,
    /// Whether the effects being compiled have read `paid`.
    pub(super) reads_paid: bool,
    /// The lap of the innermost `Repeat` action around what is being compiled, and whether a formula has read it.
    pub(super) lap: Option<u32>,
    pub(super) has_read_lap: bool,
}

/// What the formula being compiled has mentioned.
#[derive(Default)]
pub(super) struct Reads {
    pub(super) stats: Vec<(StatId, Whose)>,
    pub(super) volatile: bool,
    pub(super) target: bool,
    pub(super) owner: bool,
    pub(super) chance: bool,
    /// What is suspect about its value as a whole.
    pub(super) suspect: Option<Suspect>,
    /// Whether its parts are wrapped to show their values, and whether any was.
    pub(super) tracing: bool,
    pub(super) traced: bool,
    /// The text being compiled.
    pub(super) span: Span,
    /// The named formulas being inlined, the innermost last.
    pub(super) inlining: Vec<usize>,
    pub(super) inlined_bytes: usize,
}

pub(super) fn run(program: &mut Program, work: impl FnOnce(&mut Compiler<'_>)) -> Result<(), LoadError> {
    let mut compiler = Compiler {
        program,
        problems: Vec::new(),
        place: Place::constant(),
        reads: Default::default(),
        inlined_bytes: 0,
        watched_cards: Vec::new(),
        reads_paid: false,
        lap: None,
        has_read_lap: false,
    };
    crate::stack::with_room(|| work(&mut compiler));
    let problems = compiler.problems;
    if problems.is_empty() { Ok(()) } else { Err(program.draft.sources.error(problems)) }
}

impl Compiler<'_> {
    pub(super) fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        // Far more than are shown; the rest would only take memory.
        if self.problems.len() < 10_000 {
            self.problems.push(Problem::error(span, message, help));
        }
    }

    /// Whether so many errors are known that looking for the nearest name is no longer worth its time.
    pub(super) fn swamped(&self) -> bool {
        self.problems.len() > 200
    }

    /// Does `work` with another [`Place`].
    pub(super) fn at<T>(&mut self, place: Place, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place, place);
        let result = work(self);
        self.place = outer;
        result
    }

    /// A whole number that must be from 1 to `most`.
    pub(super) fn bounded(&mut self, number: Option<&Spanned<u64>>, what: &str, most: u32) -> Option<u32> {
        let number = number?;
        if number.value == 0 {
            self.error(number.span, format!("`{what}` cannot be 0"), "give a whole number from 1");
        } else if number.value > most.into() {
            let most = grouped(most.into());
            self.error(
                number.span,
                format!("`{what}` is past the limit of {most}"),
                format!("give a whole number from 1 to {most}"),
            );
        } else {
            return Some(number.value as u32);
        }
        Some(1)
    }
}
