//! The effects that a program's own system can queue: one for each that RON has.

use skirmish_rules::program::{CardRoute, CharacterId, FeatureKind, MAX_LEVEL, Pile};

use super::context::Context;
use crate::state::{Parties, Request, Task};

/// The most steps of a walk, which is as good as no limit.
const ANY_STEPS: u32 = u32::MAX - 1;

impl Context<'_, '_, '_> {
    /// Queues a hit, which is intercepted and mitigated like any other.
    pub fn damage(&mut self, who: CharacterId, amount: f64, kind: Option<&str>) {
        let (kind, amount) = (kind.and_then(|kind| self.kind_of_damage(kind)), self.fixed(amount));
        self.queue(who, Request::Damage { amount, kind });
    }

    /// Queues healing. It does not revive.
    pub fn heal(&mut self, who: CharacterId, amount: f64) {
        self.restore(who, "health", if amount < 0.0 { 0.0 } else { amount });
    }

    /// Queues healing that is meant for a defeated character.
    pub fn revive(&mut self, who: CharacterId, health: f64) {
        let health = self.fixed(health);
        self.queue(who, Request::Revive { health });
    }

    /// Queues a change to a pool, up or down.
    pub fn restore(&mut self, who: CharacterId, pool: &str, amount: f64) {
        let (amount, pools) =
            (self.fixed(amount), self.combat.program.rules.pools.iter().map(|pool| &*pool.name));
        if let Some(pool) = self.known(self.combat.program.pool(pool), "pool", pool, pools) {
            self.queue(who, Request::Change { pool, amount });
        }
    }

    /// Queues a status, for some turns or until it is removed.
    pub fn apply(&mut self, who: CharacterId, status: &str, turns: Option<u32>) {
        self.apply_stacks(who, status, turns, 1);
    }

    /// The same with so many stacks.
    pub fn apply_stacks(&mut self, who: CharacterId, status: &str, turns: Option<u32>, stacks: u32) {
        if let Some(status) = self.feature(FeatureKind::Status, status) {
            self.queue(who, Request::Apply { status, turns, stacks });
        }
    }

    /// Queues the removal of a status.
    pub fn remove(&mut self, who: CharacterId, status: &str) {
        self.remove_stacks(who, status, u32::MAX);
    }

    /// The same for so many of its stacks.
    pub fn remove_stacks(&mut self, who: CharacterId, status: &str, stacks: u32) {
        if let Some(status) = self.name_of(FeatureKind::Status, status) {
            self.queue(
                who,
                Request::Remove { status, stacks: Some(stacks).filter(|stacks| *stacks < u32::MAX) },
            );
        }
    }

    /// Queues my basic attack, free of turn.
    pub fn attack(&mut self, target: CharacterId) {
        self.queue(target, Request::Perform { ability: None });
    }

    /// Queues one of the ruleset's abilities, free of cost and turn.
    pub fn perform(&mut self, ability: &str, target: CharacterId) {
        if let Some(ability) = self.feature(FeatureKind::Ability, ability) {
            self.queue(target, Request::Perform { ability: Some(ability) });
        }
    }

    /// Queues a summon of a class, who fights on my team until the fight ends.
    pub fn summon(&mut self, class: &str, level: u32) {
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
            self.queue(self.me, Request::Summon { profile, level });
        }
    }

    /// Queues experience, with the levels that it brings.
    pub fn gain_xp(&mut self, who: CharacterId, amount: f64) {
        let xp = self.fixed(amount);
        self.queue(who, Request::GainXp { xp });
    }

    /// Queues a gift of items.
    pub fn give(&mut self, who: CharacterId, item: &str, count: u32) {
        if let Some(item) = self.feature(FeatureKind::Item, item) {
            self.queue(who, Request::Give { item: item.into(), count });
        }
    }

    /// Queues the end of a cooldown and the return of some `uses`, or of all. Without an ability, it is for each.
    pub fn recharge(&mut self, who: CharacterId, ability: Option<&str>, uses: Option<u32>) {
        let ability = ability.and_then(|name| self.name_of(FeatureKind::Ability, name));
        self.queue(who, Request::Recharge { ability, uses });
    }

    /// Queues a signal, for a character's `Signal` triggers.
    pub fn signal(&mut self, who: CharacterId, name: &str, amount: f64) {
        let (program, amount) = (self.combat.program, self.fixed(amount));
        let known = program.rules.words.iter().filter(|word| word.signal).map(|word| &*word.text);
        if let Some(name) = self.known(program.word(name), "signal", name, known) {
            self.queue(who, Request::Signal { name, amount });
        }
    }

    /// Queues the end of the current turn: whoever's it is chooses no further action.
    pub fn end_turn(&mut self) {
        self.queue(self.me, Request::EndTurn);
    }

    /// Queues my changing places with a reserve.
    pub fn switch(&mut self, reserve: CharacterId) {
        self.queue(reserve, Request::Switch);
    }

    /// Queues a move back by so many ranks, or forward if that is negative.
    pub fn shift(&mut self, who: CharacterId, by: i32) {
        self.queue(who, Request::Shift { by });
    }

    /// Queues my walk until I am `within` so many steps of a character, or have taken `steps`.
    pub fn walk_toward(&mut self, who: CharacterId, within: u32, steps: Option<u32>) {
        self.queue_on_map(
            who,
            Request::Walk { within: Some(within), steps: steps.unwrap_or(ANY_STEPS).min(ANY_STEPS) },
        );
    }

    /// Queues my retreat from a character.
    pub fn walk_away(&mut self, from: CharacterId, steps: u32) {
        self.queue_on_map(from, Request::Walk { within: None, steps: steps.min(ANY_STEPS) });
    }

    /// Queues a push away from me, or a pull if `steps` is negative.
    pub fn push(&mut self, who: CharacterId, steps: i32) {
        self.queue_on_map(who, Request::Push { steps });
    }

    /// Queues the drawing of cards.
    pub fn draw(&mut self, who: CharacterId, count: u32) {
        let route = CardRoute { card: None, from: Pile::Draw, into: Pile::Hand, reshuffles: true };
        self.queue(who, Request::MoveCards { route, count });
    }

    /// Queues a move of so many cards at random, or of all, from one pile into another. `card` limits it to those.
    pub fn discard(
        &mut self,
        who: CharacterId,
        card: Option<&str>,
        count: Option<u32>,
        from: Pile,
        into: Pile,
    ) {
        let card = card.and_then(|name| self.name_of(FeatureKind::Ability, name));
        if from != into {
            let route = CardRoute { card, from, into, reshuffles: false };
            self.queue(who, Request::MoveCards { route, count: count.unwrap_or(u32::MAX) });
        }
    }

    /// Queues new cards, for this fight.
    pub fn add_card(&mut self, who: CharacterId, card: &str, pile: Pile, count: u32) {
        if !self.combat.program.uses.cards {
            self.fail("this scenario has no cards".into(), "give a class or a character a `deck`");
        } else if let Some(card) = self.feature(FeatureKind::Ability, card) {
            self.queue(who, Request::AddCard { card: card.into(), pile, count });
        }
    }

    fn queue_on_map(&mut self, who: CharacterId, request: Request) {
        if self.combat.program.uses.map {
            self.queue(who, request);
        } else {
            self.fail("nobody can walk or be pushed without a map".into(), "give the scenario a `map`");
        }
    }

    fn queue(&mut self, who: CharacterId, request: Request) {
        if self.exists(who) {
            let (parties, cause) = (Parties::acting(self.me, who), self.cause);
            self.combat.state.pass.requests.push(Task::Requested { request, parties, cause });
        }
    }
}
