//! The `text` of a class, an ability, an item or a status.

use std::sync::Arc;

use skirmish_formula::{Bank, Env, EvalError, Roll};

use super::{ClassId, GrantId, Message, Rules, STACKS, Variable};

/// What a class or a feature tells players about itself.
#[derive(Clone, Debug)]
pub struct Description {
    /// The text, to be rendered for a character who has the class or the feature.
    pub message: Message,
    /// The text as written, if it reads the battle and so cannot be rendered without one.
    pub(crate) written: Option<Arc<str>>,
}

impl Description {
    /// The text outside any battle, with these params.
    fn plain(&self, locals: &[f64]) -> String {
        let mut text = String::new();
        match &self.written {
            Some(written) => text.push_str(written),
            None => self.message.template.render(locals, &mut NoBattle, &|_, _, _| {}, &mut text),
        }
        text
    }
}

impl Rules {
    /// The text of an ability, item or status, with its params filled in. One that reads the battle is as written.
    pub fn text(&self, grant: GrantId) -> Option<String> {
        let (text, mut locals) = (self.feature(grant).text.as_ref()?, self.grants[grant].locals.clone());
        locals[STACKS] = 1.0;
        Some(text.plain(&locals))
    }

    /// The text of a class. One that reads the battle is as written.
    pub fn class_text(&self, class: ClassId) -> Option<String> {
        Some(self.classes[class].text.as_ref()?.plain(&[]))
    }
}

/// The environment of a message that reads nothing but params and constants.
struct NoBattle;

impl Env<Variable> for NoBattle {
    fn slot(&mut self, _: Bank, _: u32) -> f64 {
        0.0
    }

    fn read(&mut self, _: &Variable, _: &[f64]) -> f64 {
        0.0
    }

    fn roll(&mut self, roll: &Roll) -> i64 {
        roll.lowest()
    }

    fn below(&mut self, _: u64) -> u64 {
        0
    }

    fn chance(&mut self, _: f64) -> bool {
        false
    }

    fn fail(&mut self, _: EvalError) {}
}
