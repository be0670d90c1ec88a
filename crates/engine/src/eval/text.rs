//! Renders messages.

use std::sync::Arc;

use skirmish_rules::printable;
use skirmish_rules::program::{Message, Text};

use super::formula::{Eval, class_of};
use super::mode::Access;

/// What a line's own names stand for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Words<'a> {
    pub(crate) topic: &'a str,
    pub(crate) detail: &'a str,
    pub(crate) area: bool,
}

impl<'a, A: Access> Eval<'a, A> {
    pub(crate) fn render(mut self, message: &'a Message, words: Words<'_>) -> String {
        (self.blame, self.nesting.muted, self.nesting.area) = (&message.span, true, words.area);
        let Self { program, roster, characters, .. } = self;
        let text = |eval: &mut Self, text: &Text, out: &mut String| {
            let name: Arc<str> = match *text {
                Text::Name(subject) => roster.name(program, eval.who(subject)),
                Text::Class(subject) => {
                    program.class_name(class_of(program, roster, characters, eval.who(subject))).clone()
                }
                Text::Team(subject) => program.script.teams[roster[eval.who(subject)].team].clone(),
                Text::Topic => words.topic.into(),
                Text::Detail => words.detail.into(),
            };
            // A message may break its line; a name may not.
            out.push_str(&printable(&name));
        };
        // Writing the log must not bring a battle closer to a limit.
        let work = std::mem::take(&mut self.guard.work);
        let mut out = String::new();
        message.template.render(self.locals, &mut self, &text, &mut out);
        self.guard.work = work;
        out
    }
}
