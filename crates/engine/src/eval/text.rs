//! Renders messages.

use std::sync::Arc;

use skirmish_rules::printable;
use skirmish_rules::program::{Message, Text};

use super::{Eval, Sight};
use crate::character::Read;

/// What a line's own names stand for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Words<'a> {
    pub(crate) topic: &'a str,
    pub(crate) detail: &'a str,
    pub(crate) area: bool,
}

impl<'a, C: Read> Eval<'a, C> {
    pub(crate) fn render(mut self, message: &'a Message, words: Words<'_>) -> String {
        (self.blame, self.mode.muted, self.mode.area) = (&message.span, true, words.area);
        let Sight { program, roster, .. } = self.sight;
        let text = |eval: &mut Self, text: &Text, out: &mut String| {
            let name: Arc<str> = match *text {
                Text::Name(subject) => roster[eval.who(subject)].name(program, eval.who(subject)),
                Text::Class(subject) => program.class_name(roster[eval.who(subject)].class).clone(),
                Text::Team(subject) => program.script.teams[roster[eval.who(subject)].team].clone(),
                Text::Topic => words.topic.into(),
                Text::Detail => words.detail.into(),
            };
            // A message may break its line; a name may not.
            out.push_str(&printable(&name));
        };
        // Writing the log must not bring a battle closer to a limit.
        let effort = std::mem::take(&mut self.journal.effort);
        let mut out = String::new();
        message.template.render(self.locals, &mut self, &text, &mut out);
        self.journal.effort = effort;
        out
    }
}
