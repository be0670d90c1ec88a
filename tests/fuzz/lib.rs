//! A small world for formulas and messages to be compiled against and evaluated in, and what errors are held to.

use skirmish::Diagnostic;
use skirmish_formula::{Ast, Bank, Env, Error, EvalError, Name, Node, Roll, Scope, Span, TextScope, lower};

/// Each name's value is one that arithmetic tends to trip over.
const NAMES: [(&str, f64); 6] = [
    ("amount", 0.0),
    ("level", 1.0),
    ("health", 0.000_001),
    ("defense", -7.5),
    ("strength", 1e12),
    ("round", 3.0),
];

/// Knows a few numbers, the text `name`, and the function `sum`.
pub struct World;

impl Scope for World {
    type Variable = f64;
    const FUNCTIONS: &'static [&'static str] = &["sum"];

    fn name(&mut self, _: Option<&Name>, name: &Name) -> Result<Option<Node<f64>>, Error> {
        Ok(NAMES.iter().find(|(known, _)| *known == name.text).map(|(_, value)| Node::Read(Box::new(*value))))
    }

    fn defines(&self, name: &str) -> bool {
        NAMES.iter().any(|(known, _)| *known == name)
    }

    fn unknown(&self, name: &Name) -> Error {
        Error::new(
            &name.span,
            "unknown name",
            skirmish_formula::did_you_mean(&name.text, NAMES.map(|name| name.0)),
        )
    }

    fn call(&mut self, name: &Name, arguments: &[Ast]) -> Result<Node<f64>, Error> {
        arguments.last().map_or(Err(self.unknown(name)), |last| lower(last, self))
    }

    fn chance(&mut self, _: &Span) -> Result<(), Error> {
        Ok(())
    }

    fn leaf(&mut self, _: &Span, node: Node<f64>) -> Node<f64> {
        node
    }
}

impl TextScope for World {
    type Text = ();

    fn text(&mut self, _: Option<&Name>, name: &Name) -> Result<Option<()>, Error> {
        Ok((name.text == "name").then_some(()))
    }
}

/// One evaluation, in which chance always gives the same.
#[derive(Default)]
pub struct Evaluation {
    /// Whether a calculation had no answer.
    pub failed: bool,
}

impl Env<f64> for Evaluation {
    fn slot(&mut self, _: Bank, _: u32) -> f64 {
        unreachable!("the world has no slots")
    }

    fn read(&mut self, value: &f64, _: &[f64]) -> f64 {
        *value
    }

    fn roll(&mut self, roll: &Roll) -> i64 {
        roll.lowest()
    }

    fn below(&mut self, bound: u64) -> u64 {
        bound - 1
    }

    fn chance(&mut self, probability: f64) -> bool {
        probability > 0.5
    }

    fn fail(&mut self, _: EvalError) {
        self.failed = true;
    }
}

/// An error must mark a part of the text, and give a cause and a remedy.
pub fn assert_useful(error: &Error, text: &str) {
    assert!(text.get(error.span.clone()).is_some(), "{error:?}");
    assert!(!error.message.is_empty() && !error.help.is_empty(), "{error:?}");
}

/// The first few of them print without anything that could steer a terminal.
pub fn assert_all_print_safely(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().take(3) {
        assert!(!diagnostic.to_string().contains(|c: char| c.is_control() && c != '\n'), "{diagnostic:?}");
    }
}
