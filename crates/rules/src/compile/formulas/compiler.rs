//! What the formulas that are being compiled may mention, and what they have mentioned.

use skirmish_formula::{Error, Node, Suspect};

use super::place::Place;
use crate::Span;
use crate::compile::layer::builds_on;
use crate::compile::resolver::compiler::Resolver;
use crate::program::symbols::Whose;
use crate::program::{StatId, Variable, Word};

/// What a name or a call in a formula comes to.
pub(in crate::compile) type Resolved = Result<Node<Variable>, Error>;

pub(in crate::compile) struct FormulaCompiler<'p> {
    pub(super) below: Resolver<'p>,
    /// What the formulas being compiled may mention.
    pub(in crate::compile) place: Place,
    /// What they have mentioned so far.
    pub(in crate::compile) reads: Reads,
    /// The size of all the named formulas that have been written out where they are used.
    pub(in crate::compile) inlined_bytes: usize,
    /// The cards that the tactic being compiled looks for in the hands of other teams.
    pub(in crate::compile) watched_cards: Vec<Word>,
    /// Whether the effects being compiled have read `paid`.
    pub(in crate::compile) reads_paid: bool,
    /// The lap of the innermost `Repeat` action around what is being compiled, and whether a formula has read it.
    pub(in crate::compile) lap: Option<u32>,
    pub(in crate::compile) has_read_lap: bool,
}

/// What the formula being compiled has mentioned.
#[derive(Default)]
pub(in crate::compile) struct Reads {
    pub(in crate::compile) stats: Vec<(StatId, Whose)>,
    pub(in crate::compile) volatile: bool,
    pub(in crate::compile) target: bool,
    pub(in crate::compile) owner: bool,
    pub(in crate::compile) chance: bool,
    /// What is suspect about its value as a whole.
    pub(in crate::compile) suspect: Option<Suspect>,
    /// Whether the formula's parts are wrapped to show their values, and whether any was.
    pub(in crate::compile) tracing: bool,
    pub(in crate::compile) traced: bool,
    /// The text being compiled.
    pub(in crate::compile) span: Span,
    /// The named formulas being inlined, the innermost last.
    pub(in crate::compile) inlining: Vec<usize>,
    pub(in crate::compile) inlined_bytes: usize,
}

builds_on!(FormulaCompiler, Resolver);

impl<'p> FormulaCompiler<'p> {
    pub(in crate::compile) fn new(below: Resolver<'p>) -> Self {
        Self {
            below,
            place: Place::constant(),
            reads: Reads::default(),
            inlined_bytes: 0,
            watched_cards: Vec::new(),
            reads_paid: false,
            lap: None,
            has_read_lap: false,
        }
    }
}
