//! Compiles the lines of the log.

use skirmish_formula::Template;

use super::compiler::FormulaCompiler;
use super::place::{Local, Place};
use crate::program::symbols::Holders;
use crate::program::{DEALT, Description, LINES, LineSpec, Message, Messages};
use crate::spec::{Map, Name};

impl FormulaCompiler<'_> {
    /// A message that may mention what `place` has.
    pub(in crate::compile) fn message(&mut self, place: Place, text: &Name) -> Option<Message> {
        let place = Place { what: "this message", chance: false, message: true, ..place };
        self.at(place, |compiler| {
            compiler.start_formula(text.span);
            let template =
                Template::compile(text, compiler).map_err(|error| compiler.report(text.span, error));
            template.ok().map(|template| Message { template, span: text.span })
        })
    }

    /// The `text` of a class or a feature. Nobody reads that of a pruned program.
    pub(in crate::compile) fn description(&mut self, place: Place, text: &Name) -> Option<Description> {
        if self.is_audited(text.span) {
            return None;
        }
        let message = self.message(place, text)?;
        let written = (self.reads.owner || self.reads.volatile).then(|| text.as_str().into());
        Some(Description { message, written })
    }

    /// The messages of a ruleset, or of a class, or of a feature with these `params`.
    pub(in crate::compile) fn messages(
        &mut self,
        messages: &Map<Name>,
        owner: &Holders,
        params: Option<&[String]>,
    ) -> Messages {
        let usable = |spec: &&LineSpec| params.is_none() || spec.has.contains("params");
        let mut compiled = Vec::new();
        for (key, text) in messages.iter() {
            let Some(spec) = LINES.iter().filter(usable).find(|spec| spec.key == key.value) else {
                let help = self.suggest(key, LINES.iter().filter(usable).map(|spec| spec.key));
                self.error(key.span, format!("there is no message `{}` here", key.value), help);
                continue;
            };
            let message = self.message(place_of(spec, owner, params.unwrap_or_default()), text);
            compiled.extend(message.map(|message| (spec.line, message)));
        }
        Messages(compiled)
    }

    /// The ruleset's messages, with a default for each that it lacks.
    pub(in crate::compile) fn ruleset_messages(&mut self, given: &Map<Name>) -> Messages {
        let mut messages = self.messages(given, &Holders::Anyone, None);
        // Nobody reads the log of a pruned program, and the defaults would be half of its compiling.
        if self.program.symbols.is_pruned {
            return messages;
        }
        for spec in LINES.iter().filter(|spec| given.get(spec.key).is_none()) {
            let place = Place { built_ins_first: true, ..place_of(spec, &Holders::Anyone, &[]) };
            let text = Name { span: Default::default(), value: spec.default.into() };
            messages.0.extend(self.message(place, &text).map(|message| (spec.line, message)));
        }
        messages
    }
}

fn place_of(spec: &LineSpec, owner: &Holders, params: &[String]) -> Place {
    let has = |name| spec.has.split(' ').any(|word| word == name);
    let mut place = Place {
        owner: has("owner").then(|| owner.clone()),
        target: has("target"),
        source: has("source"),
        amount: has("amount"),
        stacks: has("stacks"),
        dealt: has("dealt"),
        occasion: has("dealt"),
        area: has("area"),
        battle: true,
        words: spec.words,
        ..Place::constant()
    };
    if has("value") {
        // No line has both a hit and a price, so they share a slot.
        place.locals.push(("value".into(), Local::Slot(DEALT as u32)));
    }
    place.with_params(params)
}
