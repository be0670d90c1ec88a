//! Compiles selectors, and the tactics that are built on them.

use super::Compiler;
use super::functions::{READ_THE_TARGET, SAME_FOR_ALL};
use super::place::{Holders, Place};
use crate::program::{FeatureKind, Formula, Pick, Selector, Side, State, Tactic, TacticId};
use crate::spec::{self, Spanned};

/// What `use` and `Perform` call the basic attack, unless an ability has that name.
pub(super) const BASIC_ATTACK: &str = "attack";

impl Compiler<'_> {
    /// A selector. A bare pick chooses among the candidates of `base`.
    pub(super) fn selector(&mut self, selector: &spec::Selector, base: Selector) -> Selector {
        use spec::Selector as Written;
        let of = |side, pick| Selector { side, pick, ..Selector::default() };
        // A party is whoever it is, standing or not: an effect decides what it does to the defeated.
        let party = |side| Selector { side, state: State::Any, ..Selector::default() };
        let selector = match selector {
            Written::Target => party(Side::Target),
            Written::Owner => party(Side::Owner),
            Written::Source => of(Side::Source, Pick::First),
            Written::Enemy => of(Side::Enemies, Pick::First),
            Written::Ally => of(Side::Allies, Pick::OwnerFirst),
            Written::Enemies => of(Side::Enemies, Pick::All),
            Written::Allies => of(Side::Allies, Pick::All),
            Written::Everyone => of(Side::Everyone, Pick::All),
            Written::First => Selector { pick: Pick::First, ..base },
            Written::Random => Selector { pick: Pick::Random, ..base },
            Written::Lowest { by } => Selector { pick: Pick::Lowest(self.rank(by)), ..base },
            Written::Highest { by } => Selector { pick: Pick::Highest(self.rank(by)), ..base },
            Written::Select { side, state, when, pick, count } => Selector {
                side: side.unwrap_or(base.side),
                state: state.unwrap_or(base.state),
                filters: when.iter().map(|when| self.of_candidate("when", when).0).collect(),
                pick: match pick {
                    None if count.is_none() => Pick::All,
                    None | Some(spec::Pick::First) => Pick::First,
                    Some(spec::Pick::All) => Pick::All,
                    Some(spec::Pick::Random) => Pick::Random,
                    Some(spec::Pick::Lowest { by }) => Pick::Lowest(self.rank(by)),
                    Some(spec::Pick::Highest { by }) => Pick::Highest(self.rank(by)),
                },
                count: count.as_ref().map(|count| self.counted("count", count)),
            },
        };
        self.reads.target |= selector.side == Side::Target;
        selector
    }

    /// A formula with `target` bound to a candidate, and whether it reads that candidate.
    fn of_candidate(&mut self, label: &str, formula: &spec::Formula) -> (Formula, bool) {
        let outer = (std::mem::replace(&mut self.place.target, true), std::mem::take(&mut self.reads.target));
        let compiled = (self.formula(label, formula), self.reads.target);
        (self.place.target, self.reads.target) = outer;
        compiled
    }

    fn rank(&mut self, by: &spec::Formula) -> Formula {
        let (formula, reads_candidate) = self.of_candidate("by", by);
        if !reads_candidate && self.reads.owner && !self.reads.chance {
            self.error(by.span, SAME_FOR_ALL, READ_THE_TARGET);
        }
        formula
    }

    /// The tactics at `path`. `place` says who owns them, and whether they have a source.
    pub(super) fn tactics(
        &mut self,
        path: &str,
        tactics: &[Spanned<spec::Tactic>],
        place: &Place,
    ) -> Vec<TacticId> {
        let compile = |(index, tactic)| self.tactic(format!("{path}tactics.{index}"), tactic, place.clone());
        tactics.iter().enumerate().filter_map(compile).collect()
    }

    fn tactic(&mut self, path: String, tactic: &Spanned<spec::Tactic>, place: Place) -> Option<TacticId> {
        let symbols = &self.program.symbols;
        let is = |kind: FeatureKind, name: &str| {
            [&symbols.features, &symbols.labels].iter().any(|names| names[kind as usize].contains_key(name))
        };
        let (mut action, mut base, mut params) = (None, Selector::default(), Vec::new());
        if let Some(name) =
            tactic.action.as_ref().filter(|name| name.value != BASIC_ATTACK || is(FeatureKind::Ability, name))
        {
            let is_item = !is(FeatureKind::Ability, name) && is(FeatureKind::Item, name);
            let kind = if is_item { FeatureKind::Item } else { FeatureKind::Ability };
            let (feature, word) = self.feature_or_label(kind, name)?;
            self.check_usable(feature, name);
            let feature = &self.program.rules.features[feature];
            (action, base, params) = (Some((kind, word)), feature.targets.clone(), feature.params.clone());
        }
        let required = base.filters.clone();
        let (gate, target) = self.at(place.with_chance().with_params(&params), |compiler| {
            let mut target = match &tactic.target {
                Some(written) => compiler.tactic_target(written, Selector { filters: Vec::new(), ..base }),
                None => Selector { filters: Vec::new(), ..base },
            };
            target.filters.splice(0..0, required);
            let when = tactic.when.as_ref().map(|when| compiler.of_candidate("when", when));
            match when {
                Some((filter, true)) => target.filters.push(filter),
                Some((gate, false)) => return (Some(gate), target),
                None => {}
            }
            (None, target)
        });
        Some(self.program.rules.tactics.push(Tactic { path, action, gate, target, span: tactic.span }))
    }

    fn tactic_target(&mut self, written: &Spanned<spec::Selector>, base: Selector) -> Selector {
        let selector = self.selector(written, base);
        if selector.side == Side::Target || (selector.side == Side::Source && !self.place.source) {
            let help = "write `Owner`, `Ally`, `Enemy` or a pick; only a status's tactics have a `Source`";
            self.error(written.span, "there is no such party when a tactic chooses its target", help);
        }
        selector
    }

    /// The place of tactics that have no source.
    pub(super) fn tactic_place(owner: Holders) -> Place {
        Place::about("a tactic", owner)
    }
}
