//! The effects that a program's own system can queue. They are RON's own, with constants for their formulas.

use skirmish_formula::Fixed;
use skirmish_rules::program::*;

use super::context::Context;
use crate::character::CharacterHandle;
use crate::rules::summons;
use crate::state::{Delivery, Parties, Task};

fn whole(number: impl Into<i64>) -> Formula {
    Fixed::from_millionths(number.into() * 1_000_000).into()
}

impl Context<'_> {
    /// Queues a hit, which is intercepted and mitigated like any other.
    pub fn damage(&mut self, who: CharacterHandle, amount: f64, kind: Option<&str>) {
        let (kind, amount) = (kind.and_then(|kind| self.kind_of_damage(kind)), self.fixed(amount).into());
        self.queue(who, Effect::Damage { amount, kind, mitigated: true, one_of_several: false });
    }

    /// Queues healing. It does not revive.
    pub fn heal(&mut self, who: CharacterHandle, amount: f64) {
        self.restore(who, "health", if amount < 0.0 { 0.0 } else { amount });
    }

    /// Queues healing that is meant for a defeated character.
    pub fn revive(&mut self, who: CharacterHandle, health: f64) {
        let amount = self.fixed(health).into();
        self.queue_for(who, Effect::Change { pool: PoolId::HEALTH, amount, spend: false }, true, None);
    }

    /// Queues a change to a pool, up or down.
    pub fn restore(&mut self, who: CharacterHandle, pool: &str, amount: f64) {
        let (spend, amount) = (amount < 0.0, self.fixed(amount.abs()).into());
        let pools = self.combat.program.rules.pools.iter().map(|pool| &*pool.name);
        if let Some(pool) = self.known(self.combat.program.pool(pool), "pool", pool, pools) {
            self.queue(who, Effect::Change { pool, amount, spend });
        }
    }

    /// Queues a status, for some turns or until it is removed.
    pub fn apply(&mut self, who: CharacterHandle, status: &str, turns: Option<u32>) {
        self.apply_stacks(who, status, turns, 1);
    }

    /// Applies so many stacks of a status.
    pub fn apply_stacks(&mut self, who: CharacterHandle, status: &str, turns: Option<u32>, stacks: u32) {
        if let Some(status) = self.feature(FeatureKind::Status, status) {
            let (turns, stacks) = (turns.map(whole), Some(whole(stacks)));
            self.queue(who, Effect::Apply { status, turns, stacks, with: Vec::new() });
        }
    }

    /// Queues the removal of a status.
    pub fn remove(&mut self, who: CharacterHandle, status: &str) {
        self.remove_stacks(who, status, u32::MAX);
    }

    /// Removes so many stacks of a status.
    pub fn remove_stacks(&mut self, who: CharacterHandle, status: &str, stacks: u32) {
        if let Some(status) = self.name_of(FeatureKind::Status, status) {
            self.queue(who, Effect::Remove { status, stacks: Some(whole(stacks)) });
        }
    }

    /// Queues my basic attack, free of turn.
    pub fn attack(&mut self, target: CharacterHandle) {
        self.queue(target, Effect::Perform { ability: None, by: Party::Owner, with: Vec::new() });
    }

    /// Queues one of the ruleset's abilities, free of cost and turn.
    pub fn perform(&mut self, ability: &str, target: CharacterHandle) {
        if let ability @ Some(_) = self.feature(FeatureKind::Ability, ability) {
            self.queue(target, Effect::Perform { ability, by: Party::Owner, with: Vec::new() });
        }
    }

    /// Queues a summon of a class, who fights on my team until the fight ends, and returns its id. Effects that are
    /// queued after this one find it there.
    pub fn summon(&mut self, class: &str, level: u32) -> CharacterHandle {
        let (program, profiles) = (self.combat.program, &self.combat.program.script.profiles);
        let known = program.rules.classes.ids().map(|class| &**program.class_name(class));
        let is_plain = |id: &_| {
            let profile = &profiles[*id];
            profile.summon.as_ref().is_some_and(|summon| *summon.name == *class)
                && (Some(profile.class), profile.level) == (program.class(class), 1)
        };
        if !(1..=MAX_LEVEL).contains(&level) {
            self.fail(format!("nobody can be summoned at level {level}"), "give a level from 1 to 100,000");
        } else if let Some(profile) = self.known(profiles.ids().find(is_plain), "class", class, known) {
            let delivery = Delivery::by_rule(self.me, self.me, false, self.cause);
            if let Some((who, tasks)) = summons::enlist(&mut self.combat, &delivery, profile, Some(level)) {
                self.combat.state.pass.requests.extend(tasks);
                return self.handle(who);
            }
        }
        CharacterHandle::NOBODY
    }

    /// Queues experience, with the levels that it brings.
    pub fn gain_xp(&mut self, who: CharacterHandle, amount: f64) {
        let amount = self.fixed(amount).into();
        self.queue(who, Effect::GainXp { amount });
    }

    /// Queues a gift of items.
    pub fn give(&mut self, who: CharacterHandle, item: &str, count: u32) {
        if let Some(item) = self.feature(FeatureKind::Item, item) {
            self.queue(who, Effect::Give { item: item.into(), count: Some(whole(count)) });
        }
    }

    /// Queues the end of a cooldown and the return of some `uses`, or of all. Without an ability, it is for each.
    pub fn recharge(&mut self, who: CharacterHandle, ability: Option<&str>, uses: Option<u32>) {
        let ability = ability.and_then(|name| self.name_of(FeatureKind::Ability, name));
        self.queue(who, Effect::Recharge { ability, uses: uses.map(whole) });
    }

    /// Queues a signal, for a character's `Signal` triggers.
    pub fn signal(&mut self, who: CharacterHandle, name: &str, amount: f64) {
        let (program, amount) = (self.combat.program, self.fixed(amount));
        let known = program.rules.words.iter().filter(|word| word.signal).map(|word| &*word.text);
        if let Some(name) = self.known(program.word(name), "signal", name, known) {
            self.queue(who, Effect::Signal { name, amount: Some(amount.into()), slot: PARAMS as u32 });
        }
    }

    /// Queues the end of the current turn: whoever's it is chooses no further action.
    pub fn end_turn(&mut self) {
        self.queue(self.me(), Effect::EndTurn);
    }

    /// Queues my changing places with a reserve.
    pub fn switch(&mut self, reserve: CharacterHandle) {
        self.queue(reserve, Effect::Switch);
    }

    /// Queues a move back by so many ranks, or forward if that is negative.
    pub fn shift(&mut self, who: CharacterHandle, by: i32) {
        self.queue(who, Effect::Shift { by: whole(by) });
    }

    /// Queues my walk until I am `within` so many steps of a character, or have taken `steps`.
    pub fn walk_toward(&mut self, who: CharacterHandle, within: u32, steps: Option<u32>) {
        let (others, within) = (Selector::target(), Some(whole(within)));
        self.queue_on_map(who, Effect::Walk { others, within, steps: steps.map(whole) });
    }

    /// Queues my retreat from a character.
    pub fn walk_away(&mut self, from: CharacterHandle, steps: u32) {
        let (others, steps) = (Selector::target(), Some(whole(steps)));
        self.queue_on_map(from, Effect::Walk { others, within: None, steps });
    }

    /// Queues a push away from me, or a pull if `steps` is negative.
    pub fn push(&mut self, who: CharacterHandle, steps: i32) {
        self.queue_on_map(who, Effect::Push { steps: whole(steps) });
    }

    /// Queues the drawing of cards.
    pub fn draw(&mut self, who: CharacterHandle, count: u32) {
        let route = CardRoute { reshuffles: true, ..CardRoute::new(Pile::Draw, Pile::Hand) };
        self.queue(who, Effect::MoveCards { route, count: Some(whole(count)) });
    }

    /// Queues a move of so many cards at random, or of all, from one pile into another. `card` limits it to those.
    pub fn discard(
        &mut self,
        who: CharacterHandle,
        card: Option<&str>,
        count: Option<u32>,
        from: Pile,
        into: Pile,
    ) {
        let card = card.and_then(|name| self.name_of(FeatureKind::Ability, name));
        if from != into {
            let route =
                CardRoute { card, ..CardRoute::new(if from == Pile::Top { Pile::Draw } else { from }, into) };
            self.queue(who, Effect::MoveCards { route, count: count.map(whole) });
        }
    }

    /// Queues new cards: for this fight, or in the `Deck`, for the following ones.
    pub fn add_card(&mut self, who: CharacterHandle, card: &str, pile: Pile, count: u32) {
        if !self.combat.program.uses.cards {
            self.fail("this scenario has no cards".into(), "give a class or a character a `deck`");
        } else if let Some(card) = self.feature(FeatureKind::Ability, card) {
            self.queue(who, Effect::AddCard { card: card.into(), pile, count: Some(whole(count)) });
        }
    }

    fn queue_on_map(&mut self, who: CharacterHandle, effect: Effect) {
        if self.combat.program.uses.map {
            self.queue(who, effect);
        } else {
            self.fail("nobody can walk or be pushed without a map".into(), "give the scenario a `map`");
        }
    }

    fn queue(&mut self, who: CharacterHandle, effect: Effect) {
        self.queue_for(who, effect, false, None);
    }

    /// With `intercepts`, the effect can change what waits for a moment at that place on the agenda.
    pub(super) fn queue_for(
        &mut self,
        who: CharacterHandle,
        effect: Effect,
        revives: bool,
        intercepts: Option<(Moment, u32)>,
    ) {
        let who = self.place(who);
        if self.exists(who) {
            let (parties, cause) = (Parties::acting(self.me, who), self.cause);
            self.combat.state.pass.requests.push(Task::Queued { parties, revives, intercepts, cause });
            self.combat.state.pass.effects.push(effect);
        }
    }
}
