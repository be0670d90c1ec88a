//! The limits that keep time and memory in proportion to the file, where a few words stand for many copies.

use super::compiler::Resolver;
use crate::Span;
use crate::program::{MAX_RESERVES, Profile};
use crate::spec::{self, Name};

const MAX_STATS: usize = 1_000;
const MAX_LOCALS: usize = 1_000;
const MAX_NUMBERED_NAME_BYTES: usize = 256;
const MAX_CLASS_PARTS: usize = 10_000_000;
const MAX_CHARACTER_PARTS: usize = 100_000_000;

/// Each of these reports a limit that is passed, and says whether it is safe to go on.
impl Resolver<'_> {
    /// Every class has a place for every stat, and its own copy of what it takes from the ruleset.
    pub(in crate::compile) fn classes_fit(&mut self, rules: &spec::Ruleset) -> bool {
        let stats = &self.program.symbols.stats;
        if stats.len() > MAX_STATS {
            let last = stats.values().take(MAX_STATS + 1).rfind(|stat| stat.span != Span::default());
            let span = last.map_or(Span::START, |stat| stat.span);
            self.error(
                span,
                "this ruleset is past the limit of 1,000 stats",
                "let classes share their stats",
            );
            return false;
        }
        let spec::BasicAttack { requires, cost, .. } = &rules.basic_attack;
        let amounts = rules.growth.iter().chain(cost.iter().flat_map(|cost| cost.iter()));
        let formulas = amounts.map(|(_, amount)| amount).chain(&rules.mitigation).chain(requires);
        let bytes: u32 = formulas.map(|formula| formula.span.end - formula.span.start).sum();
        let each = stats.len() + rules.triggers.len() + bytes as usize;
        let Some((name, _)) = rules.classes.0.get(MAX_CLASS_PARTS / each) else { return true };
        self.error(
            name.span,
            "these classes are past the limit of 10,000,000 inherited parts",
            "each takes all of the ruleset's stats, triggers, growth and mitigation; use fewer classes",
        );
        false
    }

    /// Every character has its own stats, and its own copy of its class's lists.
    pub(in crate::compile) fn characters_fit(&mut self, profile: &Profile, count: u32, span: Span) -> bool {
        let Profile { stats, tags, abilities, deck, items, statuses, tactics, .. } = profile;
        let each = stats.len()
            + tags.len()
            + abilities.len()
            + deck.len()
            + items.len()
            + statuses.len()
            + tactics.len();
        let parts = &mut self.program.symbols.character_parts;
        let total = parts.saturating_add(each.saturating_mul(count as usize));
        if total <= MAX_CHARACTER_PARTS {
            *parts = total;
            return true;
        }
        let message = "these characters are past the limit of 100,000,000 stats, abilities and items in all";
        self.error(span, message, "lower a `count`");
        false
    }

    /// Each replacement looks through its whole team.
    pub(in crate::compile) fn reserves_fit(&mut self, count: u32, span: Span) -> bool {
        self.program.symbols.reserves += count as usize;
        let fits = self.program.symbols.reserves <= MAX_RESERVES;
        if !fits {
            self.error(
                span,
                "these are past the limit of 1,000 reserves in a battle",
                "lower a `count`, or `Spawn` them in waves",
            );
        }
        fits
    }

    /// The name of a `count` or a summon is copied for each character.
    pub(in crate::compile) fn numbered_name_fits(&mut self, name: &Name) -> bool {
        let fits = name.len() <= MAX_NUMBERED_NAME_BYTES;
        if !fits {
            self.error(name.span, "a name to be numbered is past the limit of 256 bytes", "shorten it");
        }
        fits
    }

    /// Whether one more param or `Let` name can join the `earlier` ones.
    pub(in crate::compile) fn local_fits(&mut self, earlier: usize, name: &Name) -> bool {
        if earlier >= MAX_LOCALS {
            let message = "this is past the limit of 1,000 params and `Let` names at a time";
            self.error(name.span, message, "move some of the effects into an ability, and `Perform` it");
        }
        earlier < MAX_LOCALS
    }
}
