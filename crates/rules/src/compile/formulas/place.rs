//! What a formula may mention, by where it stands.

use skirmish_formula::Suspect;

use crate::program::symbols::Holders;
use crate::program::{Area, Cost, FeatureId, GrantId, Moment, PARAMS, Party, PoolId, Word};

#[derive(Clone, Copy)]
pub(in crate::compile) enum Local {
    Slot(u32),
    Constant(f64),
}

#[derive(Clone, Default)]
pub(in crate::compile) struct Place {
    /// Completes "… cannot be used in".
    pub(in crate::compile) what: &'static str,
    pub(in crate::compile) owner: Option<Holders>,
    pub(in crate::compile) target: bool,
    /// Whether `target` is known to be on the owner's team.
    pub(in crate::compile) target_is_ally: bool,
    pub(in crate::compile) source: bool,
    pub(in crate::compile) amount: bool,
    pub(in crate::compile) stacks: bool,
    pub(in crate::compile) dealt: bool,
    pub(in crate::compile) area: bool,
    /// Whether there is a hit or an action for `kind` and `using` to ask about.
    pub(in crate::compile) occasion: bool,
    /// Whether there is an ability or item for `param` and `cost` to ask about.
    pub(in crate::compile) has_card: bool,
    /// The card that `param` asks about, if that is known before the battle.
    pub(in crate::compile) known_card: Option<GrantId>,
    /// Whether it is among the effects of a `ForCards`.
    pub(in crate::compile) in_card_loop: bool,
    /// The ability, item or status that it belongs to.
    pub(in crate::compile) feature: Option<FeatureId>,
    /// In effects that have a cost: its pools, each with the slot of what was paid.
    pub(in crate::compile) paid: Vec<(PoolId, u32)>,
    /// In a trigger, its moment.
    pub(in crate::compile) moment: Option<Moment>,
    /// The slot of `signalled` in a list that has a `Signal`, and whether one has come yet.
    pub(in crate::compile) signalled: Option<(u32, bool)>,
    /// In a tactic, the area of its action.
    pub(in crate::compile) aimed_area: Option<Area>,
    pub(in crate::compile) chance: bool,
    /// Whether it is evaluated during a battle at all.
    pub(in crate::compile) battle: bool,
    /// Whether it belongs to a scenario, and so can name characters and teams.
    pub(in crate::compile) scenario: bool,
    /// Whether it helps to define a stat or `xp_needed`.
    pub(in crate::compile) defining: bool,
    /// Whether it belongs to an instruction of a list of effects.
    pub(in crate::compile) in_list: bool,
    /// Whether it is only evaluated for the log.
    pub(in crate::compile) message: bool,
    /// Whether built-in names hide the ruleset's, as they must in the default messages.
    pub(in crate::compile) built_ins_first: bool,
    /// Whether it shows its working even when the program as a whole does not.
    pub(in crate::compile) always_explained: bool,
    /// The ability, or with `Some(None)` the basic attack, that these effects belong to.
    pub(in crate::compile) performing: Option<Option<FeatureId>>,
    /// In an ability or the basic attack: its `kind`, if it has one.
    pub(in crate::compile) kind: Option<Option<Word>>,
    pub(in crate::compile) words: [&'static str; 2],
    /// Params and `Let` names, the innermost last.
    pub(in crate::compile) locals: Vec<(String, Local)>,
    /// The slots of those whose value would be a mistake as an amount, or as a condition.
    pub(in crate::compile) suspects: Vec<(u32, Suspect)>,
    pub(in crate::compile) next_slot: u32,
    pub(in crate::compile) slots_needed: u32,
    pub(in crate::compile) nesting: usize,
}

impl Place {
    /// Where the formulas of a cost, a requirement or `targets` stand.
    pub(in crate::compile) fn of_terms(owner: Holders) -> Self {
        Self::about("a cost, a requirement or `targets`", owner)
    }

    /// Where the formulas of a tactic stand.
    pub(in crate::compile) fn of_tactic(owner: Holders) -> Self {
        Self::about("a tactic", owner)
    }

    pub(in crate::compile) fn constant() -> Self {
        Self {
            what: "a value that must be known before the battle",
            next_slot: PARAMS as u32,
            ..Self::default()
        }
    }

    /// A formula about one character, without chance.
    pub(in crate::compile) fn about(what: &'static str, owner: Holders) -> Self {
        Self { what, owner: Some(owner), battle: true, ..Self::constant() }
    }

    pub(in crate::compile) fn stat(owner: Holders) -> Self {
        Self { defining: true, ..Self::about("a stat", owner) }
    }

    pub(in crate::compile) fn effects(what: &'static str, owner: Holders) -> Self {
        Self { target: true, source: true, chance: true, ..Self::about(what, owner) }
    }

    /// A formula of the scenario, which has no owner.
    pub(in crate::compile) fn scenario(what: &'static str) -> Self {
        Self { what, battle: true, scenario: true, chance: true, ..Self::constant() }
    }

    /// Whether its effects have a card in a pile to act on: that of a `ForCards`, or of a card's moment.
    pub(in crate::compile) fn has_card_in_pile(&self) -> bool {
        self.in_card_loop || self.moment.is_some_and(Moment::is_of_card)
    }

    /// Whose card `cost` and the effects on a card are about.
    pub(in crate::compile) fn card_holder(&self) -> Party {
        if self.in_card_loop { Party::Owner } else { Party::Subject }
    }

    pub(in crate::compile) fn with_chance(self) -> Self {
        Self { chance: true, ..self }
    }

    pub(in crate::compile) fn with_params(mut self, params: &[String]) -> Self {
        for param in params {
            self.bind(param);
        }
        self
    }

    /// Gives each pool of a cost a slot for what was paid, and returns the first.
    pub(in crate::compile) fn reserve_paid(&mut self, cost: &Cost) -> u32 {
        let first = self.reserve(cost.len() as u32);
        self.paid = cost.iter().map(|(pool, _)| *pool).zip(first..).collect();
        first
    }

    /// Takes slots that stay taken to the end of the current list.
    pub(in crate::compile) fn reserve(&mut self, count: u32) -> u32 {
        self.next_slot += count;
        self.slots_needed = self.slots_needed.max(self.next_slot);
        self.next_slot - count
    }

    pub(in crate::compile) fn bind(&mut self, name: &str) -> u32 {
        let slot = self.reserve(1);
        self.suspects.retain(|(earlier, _)| *earlier < slot);
        self.locals.push((name.into(), Local::Slot(slot)));
        slot
    }
}
