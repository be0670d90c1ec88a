//! The checks that need the whole program: dangling references, endless `Perform`s, and what is unused.

use skirmish_formula::closest;

use super::compiler::FormulaCompiler;
use super::place::{Local, Place};
use crate::compile::ruleset::stats::{Graph, sorted};
use crate::diagnostic::Problem;
use crate::outline::Section;
use crate::program::symbols::{Holders, Question};
use crate::program::{
    CardRoute, Effect, FeatureId, FeatureKind, Id, Meanings, Moment, Op, Pile, PoolId, Program, Word,
};
use crate::source::Origin;
use crate::{FileKind, Span};

/// The known name that `name` is a slip for. `tier2` is none for `tier1`.
pub(in crate::compile) fn misspelt<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !c.is_ascii_digit())
    }
    closest(name, known.filter(|other| !letters(other).eq(letters(name))))
}

fn unused_help(meant: Option<&str>) -> String {
    meant.map_or("use it, or remove it".into(), |meant| format!("did you mean `{meant}`?"))
}

impl FormulaCompiler<'_> {
    /// Notes that what follows is the scenario's.
    pub(in crate::compile) fn close_ruleset(&mut self) {
        let Program { symbols, rules, uses, .. } = &mut *self.program;
        symbols.ruleset_uses = uses.clone();
        symbols.pending.ruleset_words = (symbols.pending.words.len(), rules.words.to_vec());
    }

    /// Whether what is written at `span` has passed its audit already, as a part of the whole ruleset.
    pub(in crate::compile) fn is_audited(&self, span: Span) -> bool {
        self.program.symbols.is_pruned && self.program.draft.sources.get(span).origin != Origin::Setting
    }

    /// Answers the questions that compiling left open.
    pub(in crate::compile) fn audit_references(&mut self) {
        let pending = std::mem::take(&mut self.program.symbols.pending);
        let (asked_by_ruleset, ruleset_words) = &pending.ruleset_words;
        for (index, (word, question, span)) in pending.words.into_iter().enumerate() {
            self.audit_word(word, question, span, (index < *asked_by_ruleset).then_some(ruleset_words));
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

    /// If a ruleset asks, only its `own_words` can show a slip: who fights must not stop it from loading.
    fn audit_word(&mut self, word: Word, question: Question, span: Span, own_words: Option<&[Meanings]>) {
        let (noun, fits): (_, fn(&Meanings) -> bool) = match question {
            Question::Anything | Question::OwnKind => {
                ("name or tag", |word| word.class || word.ability || word.item || word.status)
            }
            Question::Feature => {
                ("ability, item, status or tag", |word| word.ability || word.item || word.status)
            }
            Question::Status => ("status", |word| word.status),
            Question::Item => ("item", |word| word.item),
            Question::Ability => ("ability", |word| word.ability),
            Question::Terrain => ("terrain tag", |word| word.terrain),
            Question::Signal => ("signal", |word| word.signal),
            Question::Damage => ("kind of damage", |word| word.damage),
        };
        let words = &self.program.rules.words;
        let must_exist = matches!(question, Question::Status | Question::Item | Question::Ability);
        let is_known = fits(&words[word]) || self.program.symbols.declared_tags.contains(&word);
        if is_known || self.swamped() || (!must_exist && (self.has_many_warnings() || self.is_audited(span)))
        {
            return;
        }
        let fitting = |words| <[Meanings]>::iter(words).filter(|word| fits(word)).map(|word| &*word.text);
        let text = &words[word].text;
        // Most kinds are nobody's tag, so only a near miss is worth a word.
        if let Question::OwnKind = question {
            if let Some(meant) = misspelt(text, fitting(words)) {
                let help = format!("spell it `{meant}`, or declare it with `tags: [{text:?}]`");
                self.warn(span, format!("nothing has the tag `{text}`, which is this ability's kind"), &help);
            }
            return;
        }
        let declare = format!("declare it in the ruleset, with `tags: [{text:?}]`");
        // A ruleset may be ready for a tag or a kind that nothing has yet. A near miss is a slip.
        let built_in = self.program.draft.sources.get(span).origin == Origin::BuiltIn;
        if must_exist || (!built_in && misspelt(text, fitting(own_words.unwrap_or(words))).is_some()) {
            let nearest = self.suggest(text, fitting(own_words.filter(|_| !must_exist).unwrap_or(words)));
            let help =
                if must_exist { nearest } else { format!("{nearest} If it is a word of its own, {declare}") };
            let message = format!("unknown {noun} `{text}`");
            self.error(span, message, help);
        } else {
            let message = format!("nothing has the {noun} `{text}`, so this is never true");
            let help = match misspelt(text, fitting(words)) {
                Some(meant) => format!("did you mean `{meant}`? If it is a word of its own, {declare}"),
                None => format!("correct it, give it to something, or {declare}"),
            };
            self.warn(span, message, &help);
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
    pub(in crate::compile) fn audit_ruleset(&mut self) {
        let locals = self.program.symbols.local_names.iter().map(|name| (name.clone(), Local::Slot(0)));
        // A formula that nothing uses is still checked, in a place that allows everything.
        let anywhere = Place {
            amount: true,
            stacks: true,
            dealt: true,
            occasion: true,
            moment: Some(Moment::Signal),
            signalled: Some((0, true)),
            has_card: true,
            paid: self.program.rules.pools.ids().map(|pool| (pool, 0)).collect(),
            message: true,
            locals: locals.collect(),
            ..Place::effects("this formula", Holders::Classes([].into()))
        };
        self.lap = Some(1);
        self.at(anywhere, |compiler| {
            (0..compiler.program.symbols.definitions.len())
                .for_each(|index| compiler.audit_definition(index));
        });
        (self.program.symbols.pending, self.lap) = Default::default();
        // A Rust system can read any stat, perform any ability and apply any status, unseen from here.
        let sees_all_uses = !self.program.draft.registry.has_systems;
        let unused =
            self.program.symbols.stats.iter().filter(|(_, stat)| !stat.used && !self.is_audited(stat.span));
        for (name, stat) in &Vec::from_iter(unused.map(|(name, stat)| (name.clone(), stat.clone()))) {
            let others = self
                .program
                .symbols
                .stats
                .iter()
                .filter(|(_, other)| other.used || other.in_ruleset)
                .map(|(name, _)| name.as_str());
            let set = self.program.draft.sources.get(stat.span).origin == Origin::Setting;
            // A stat that only a class gives, and that nothing reads, is most likely misspelt.
            let meant = misspelt(name, others.clone());
            if !stat.in_ruleset && (set || meant.is_some()) {
                let help = self.suggest(name, others) + " (a new stat goes in the ruleset's `stats`)";
                self.error(stat.span, format!("unknown stat `{name}`"), help);
            } else if sees_all_uses {
                let help = unused_help(meant);
                self.warn(stat.span, format!("no formula or message reads the stat `{name}`"), &help);
            }
        }
        if self.program.symbols.is_pruned {
            return;
        }
        if sees_all_uses {
            self.audit_decks();
            self.audit_pools();
        }
        self.audit_stacks();
        // A record that others extend is used through them.
        for (kind, section) in
            [(FeatureKind::Ability, Section::Abilities), (FeatureKind::Status, Section::Statuses)]
        {
            let Program { draft, symbols, .. } = &mut *self.program;
            for parent in draft.parents(section).filter_map(|name| symbols.features[kind as usize].get(name))
            {
                symbols.feature_notes[*parent].used = true;
            }
        }
        for id in self.program.rules.features.ids().filter(|_| sees_all_uses) {
            let (feature, notes) =
                (&self.program.rules.features[id], &self.program.symbols.feature_notes[id]);
            let name = &self.program.rules.words[feature.name].text;
            match feature.kind {
                // One with params is a pattern, for scenarios to teach under their own names.
                FeatureKind::Ability
                    if self.program.draft.kind == FileKind::Ruleset && !feature.params.is_empty() => {}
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

    /// Cards start in the draw pile, so without a way into the hand none can be played.
    fn audit_decks(&mut self) {
        let Program { code, script, symbols, rules, .. } = &*self.program;
        let draws = |op: &Op| {
            matches!(
                op,
                Op::Do { effect: Effect::MoveCards { route: CardRoute { into: Pile::Hand, .. }, .. }, .. }
                    | Op::SelectCards(_)
            )
        };
        let card = script.profiles.iter().find_map(|profile| profile.deck.first());
        if let Some((card, _)) = card.filter(|_| !code.iter().any(draws)) {
            let span = symbols.feature_notes[rules.grants[*card].feature].span;
            let help = "draw some, as with `triggers: [(on: TurnStart, effects: [Draw(count: 3)])]`";
            self.warn(span, "this card is in a deck, but nothing draws cards".to_owned(), help);
        }
    }

    /// A pool has no meaning of its own, so a `block` that nothing reads blocks nothing.
    fn audit_pools(&mut self) {
        let Program { code, rules, symbols, .. } = &*self.program;
        let (mut explained, mut unread) = (symbols.read_pools.clone(), Vec::new());
        for op in code {
            if let Op::Do { effect: Effect::Change { pool, amount, .. }, .. } = op
                && *pool > PoolId::MANA
                && explained.insert(*pool)
            {
                unread.push((amount.span, rules.pools[*pool].name.clone()));
            }
        }
        for (span, name) in unread {
            let message = format!("this changes the pool `{name}`, which no cost, formula or message reads");
            let help = "use it in a `cost` or a formula; the cookbook shows how a pool becomes a shield";
            self.warn(span, message, help);
        }
    }

    /// A status has one stack at most unless it says otherwise, so the others would be lost without a word.
    fn audit_stacks(&mut self) {
        let Program { code, rules, .. } = &*self.program;
        let lost = |op: &Op| match op {
            Op::Do { effect: Effect::Apply { status, stacks: Some(stacks), .. }, .. }
                if rules.features[*status].max_stacks == 1
                    && stacks.known_count().is_some_and(|it| it > 1) =>
            {
                Some((stacks.span, rules.words[rules.features[*status].name].text.clone()))
            }
            _ => None,
        };
        for (span, name) in Vec::from_iter(code.iter().filter_map(lost)) {
            let message = format!("`{name}` holds only one stack, so the rest of these are lost");
            self.warn(span, message, "give the status a `max_stacks`");
        }
    }

    fn audit_definition(&mut self, index: usize) {
        let symbols = &self.program.symbols;
        let Some((name, definition)) = symbols
            .definitions
            .get_index(index)
            .filter(|(_, definition)| !definition.used && !self.is_audited(definition.formula.span))
        else {
            return;
        };
        let (name, definition) = (name.clone(), definition.clone());
        let used = symbols.definitions.iter().filter(|(_, other)| other.used).map(|(name, _)| name.as_str());
        let help = unused_help(if self.has_many_warnings() { None } else { misspelt(&name, used) });
        if !definition.constant {
            self.start_formula(definition.formula.span);
            if let Err(error) = self.inline(index, &(0..0)) {
                self.report(definition.formula.span, error);
            }
        }
        self.warn(definition.name_span, format!("nothing uses `{name}`"), &help);
    }

    /// Whether so many warnings are known that looking for the nearest name is no longer worth its time.
    pub(in crate::compile) fn has_many_warnings(&self) -> bool {
        self.program.warnings.len() > 200
    }

    /// Warns, unless it is about a built-in ruleset, which the user cannot mend.
    pub(in crate::compile) fn warn(&mut self, span: Span, message: String, help: &str) {
        if self.program.draft.sources.get(span).origin != Origin::BuiltIn {
            self.program.warnings.push(Problem::warning(span, message, help));
        }
    }
}
