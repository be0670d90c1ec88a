//! The checks that need the whole program: dangling references, endless `Perform`s, and what is unused.

use skirmish_formula::closest;

use super::Compiler;
use super::place::{Holders, Local, Place};
use super::stats::{Graph, sorted};
use super::symbols::Question;
use crate::Span;
use crate::diagnostic::Problem;
use crate::program::{FeatureId, FeatureKind, Id, Meanings, Word};
use crate::source::Origin;

impl Compiler<'_> {
    /// Answers the questions that compiling left open.
    pub(super) fn audit_references(&mut self) {
        let pending = std::mem::take(&mut self.program.symbols.pending);
        for (word, question, span) in pending.words {
            self.audit_word(word, question, span);
        }
        for (ability, holders, span) in pending.holders {
            let needs = &self.program.symbols.feature_notes[ability].needs;
            if let Some((message, help)) = needs.iter().find_map(|stat| self.lacking(&holders, *stat)) {
                self.error(span, message, help);
            }
        }
        if !pending.performs.is_empty() {
            self.audit_performs(&pending.performs);
        }
    }

    fn audit_word(&mut self, word: Word, question: Question, span: Span) {
        let (noun, fits): (_, fn(&Meanings) -> bool) = match question {
            Question::Anything => {
                ("name or tag", |word| word.class || word.ability || word.item || word.status)
            }
            Question::Feature => {
                ("ability, item, status or tag", |word| word.ability || word.item || word.status)
            }
            Question::Status => ("status", |word| word.status),
            Question::Item => ("item", |word| word.item),
            Question::Damage => ("kind of damage", |word| word.damage),
        };
        let words = &self.program.rules.words;
        if fits(&words[word]) || self.swamped() {
            return;
        }
        let (text, known) =
            (&words[word].text, words.iter().filter(|word| fits(word)).map(|word| &*word.text));
        let problem =
            Problem::error(span, format!("unknown {noun} `{text}`"), self.suggest(text, known.clone()));
        // A ruleset may be ready for a tag or a kind that nothing has yet. A near miss is a slip.
        let built_in = self.program.draft.sources.get(span).origin == Origin::BuiltIn;
        if matches!(question, Question::Status | Question::Item)
            || (!built_in && closest(text, known).is_some())
        {
            self.problems.push(problem);
        } else {
            self.warn(span, format!("nothing has the {noun} `{text}`, so this is never true"), &problem.help);
        }
    }

    fn audit_performs(&mut self, performs: &[(Option<FeatureId>, Option<FeatureId>, Span)]) {
        let rules = &self.program.rules;
        let attack = rules.features.len();
        let mut graph: Graph = vec![Vec::new(); attack + 1];
        for (caller, called, span) in performs {
            graph[caller.map_or(attack, Id::index)].push((called.map_or(attack, Id::index), *span));
        }
        if let Err((cycle, span)) = sorted(&graph) {
            let name = |index: &usize| {
                rules
                    .features
                    .get(*index)
                    .map_or("the basic attack", |feature| &rules.words[feature.name].text)
            };
            let message = format!(
                "these perform each other in a cycle: {}",
                cycle.iter().map(name).collect::<Vec<_>>().join(" -> ")
            );
            self.error(
                span,
                message,
                "use `Repeat`, or a trigger, which does not fire again inside its own chain",
            );
        }
    }

    /// Finds what the ruleset declares and nothing uses.
    pub(super) fn audit_ruleset(&mut self) {
        for index in 0..self.program.symbols.definitions.len() {
            self.audit_definition(index);
        }
        self.program.symbols.pending = Default::default();
        for (name, stat) in self.program.symbols.stats.clone().iter().filter(|(_, stat)| !stat.used) {
            let others = self
                .program
                .symbols
                .stats
                .iter()
                .filter(|(_, other)| other.used || other.in_ruleset)
                .map(|(name, _)| name.as_str());
            let set = self.program.draft.sources.get(stat.span).origin == Origin::Setting;
            // A stat that only a class gives, and that nothing reads, is most likely misspelt.
            if !stat.in_ruleset && !self.swamped() && (set || closest(name, others.clone()).is_some()) {
                self.error(stat.span, format!("unknown stat `{name}`"), self.suggest(name, others));
            } else {
                self.warn(
                    stat.span,
                    format!("no formula or message reads the stat `{name}`"),
                    "use it, or remove it",
                );
            }
        }
        for id in self.program.rules.features.ids() {
            let (feature, notes) =
                (&self.program.rules.features[id], &self.program.symbols.feature_notes[id]);
            let name = &self.program.rules.words[feature.name].text;
            match feature.kind {
                FeatureKind::Ability if !notes.used => self.warn(
                    notes.span,
                    format!("nobody has the ability `{name}`"),
                    "add it to a class's `abilities`, or remove it",
                ),
                FeatureKind::Status if !notes.used => self.warn(
                    notes.span,
                    format!("nothing applies the status `{name}`"),
                    "`Apply` it, or remove it",
                ),
                _ => {}
            }
        }
    }

    /// A formula that nothing uses is still checked, in a place that allows everything.
    fn audit_definition(&mut self, index: usize) {
        let symbols = &self.program.symbols;
        let Some((name, definition)) =
            symbols.definitions.get_index(index).filter(|(_, definition)| !definition.used)
        else {
            return;
        };
        let (name, definition) = (name.clone(), definition.clone());
        if !definition.constant {
            let locals = symbols.local_names.iter().map(|name| (name.clone(), Local::Slot(0))).collect();
            let anywhere = Place::effects("this formula", Holders::Classes([].into()));
            let place = Place {
                amount: true,
                stacks: true,
                dealt: true,
                occasion: true,
                message: true,
                locals,
                ..anywhere
            };
            self.at(place, |compiler| {
                compiler.start_formula(definition.formula.span);
                let _ = compiler.inline(index, &(0..0));
            });
        }
        self.warn(definition.name_span, format!("nothing uses `{name}`"), "use it, or remove it");
    }

    /// Warns, unless it is about a built-in ruleset, which the user cannot mend.
    fn warn(&mut self, span: Span, message: String, help: &str) {
        if self.program.draft.sources.get(span).origin != Origin::BuiltIn {
            self.program.warnings.push(Problem::warning(span, message, help));
        }
    }
}
