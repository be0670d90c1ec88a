//! One battle, as a program's own system sees it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use skirmish_formula::{Fixed, Roll, did_you_mean};
use skirmish_rules::program::{Attribute, CharacterId, FeatureId, FeatureKind, PoolId, Side, State};

use crate::chance::{Chance, Dice};
use crate::character::{ByEntity, Health, Mana, Read, ReadQueries, Store};
use crate::combat::Combat;
use crate::observe::{EventKind, Observer, Recording};
use crate::state::{EventId, Origin, Parties, PendingHit, Request, Task};

/// A hit, as a system sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Who gets the credit for it.
    pub attacker: CharacterId,
    /// Who takes it.
    pub victim: CharacterId,
    /// Its amount, which can be changed until it lands.
    pub amount: f64,
    /// Its kind of damage.
    pub kind: Option<Arc<str>>,
    /// The health really lost, once it has landed.
    pub dealt: Option<f64>,
    /// Whether a system queued it. One that answers hits with hits should not answer these.
    pub queued: bool,
}

/// A battle whose characters can only be read.
type ReadOnly<'a, 'w, 's> = Combat<'a, (ByEntity<'a, &'a ReadQueries<'w, 's>>, Dice, Recording<'a>)>;

/// Reads a battle, rolls its dice, and queues effects and log lines in it.
///
/// Queued effects are the doing of [`me`](Self::me). They happen in the order asked, as soon as any
/// hit in flight has landed. A name that the ruleset lacks, or a number that makes no sense, stops
/// the battle with an error, just as it would in a formula.
pub struct Context<'a, 'w, 's> {
    pub(super) combat: ReadOnly<'a, 'w, 's>,
    pub(super) me: CharacterId,
    pub(super) cause: EventId,
}

impl<'a, 'w, 's> Context<'a, 'w, 's> {
    pub(super) fn new(mut combat: ReadOnly<'a, 'w, 's>) -> Self {
        Self { me: CharacterId::default(), cause: combat.observer.event(|log| log.turn), combat }
    }

    /// The character whose component this call is about.
    pub fn me(&self) -> CharacterId {
        self.me
    }

    /// The round of the current fight, from 1; outside a fight, 0.
    pub fn round(&self) -> u32 {
        self.combat.dice.noting_round(self.combat.state.flow.counters.round)
    }

    /// A character's entity, for a `Query`.
    pub fn entity(&self, who: CharacterId) -> Entity {
        self.combat.characters.entity(who).unwrap_or(Entity::PLACEHOLDER)
    }

    /// A character's name.
    pub fn name(&self, who: CharacterId) -> Arc<str> {
        self.combat.name(who)
    }

    /// Whether a character stands.
    pub fn is_alive(&self, who: CharacterId) -> bool {
        self.combat.state.roster.stands(who)
    }

    /// Whether a character is on my team.
    pub fn is_ally(&self, who: CharacterId) -> bool {
        self.combat.state.roster[who].team == self.combat.state.roster[self.me].team
    }

    /// The living members of my team, me included, in the order listed.
    pub fn allies(&self) -> Vec<CharacterId> {
        self.living(Side::Allies)
    }

    /// The living members of other teams, in the order listed.
    pub fn enemies(&self) -> Vec<CharacterId> {
        self.living(Side::Enemies)
    }

    fn living(&self, side: Side) -> Vec<CharacterId> {
        self.combat
            .state
            .roster
            .on_side(side, self.combat.state.roster[self.me].team, State::Living)
            .collect()
    }

    /// A character's health.
    pub fn health(&self, who: CharacterId) -> Health {
        Health(self.combat.characters.pool(who, PoolId::HEALTH))
    }

    /// A character's mana.
    pub fn mana(&self, who: CharacterId) -> Mana {
        Mana(self.combat.characters.pool(who, PoolId::MANA))
    }

    /// A character's level.
    pub fn level(&self, who: CharacterId) -> u32 {
        self.combat.characters.experience(who).level()
    }

    /// A character's stat with its modifiers, or the content of its pool, by name.
    pub fn stat(&mut self, who: CharacterId, name: &str) -> f64 {
        let found = self
            .combat
            .program
            .stat(name)
            .map(Attribute::Stat)
            .or_else(|| self.combat.program.pool(name).map(Attribute::Pool));
        let known = self.combat.program.rules.stats.iter().map(|stat| &**stat);
        self.known(found, "stat", name, known).map_or(0.0, |attribute| self.read(who, attribute))
    }

    /// Whether a character has this class, tag, status, item or ability, as `has` in a formula.
    pub fn has(&mut self, who: CharacterId, name: &str) -> bool {
        let known = self.combat.program.rules.words.iter().map(|word| &*word.text);
        let word =
            self.known(self.combat.program.word(name), "class, tag, status, item or ability", name, known);
        word.is_some_and(|word| self.read(who, Attribute::Has(word)) != 0.0)
    }

    fn read(&mut self, who: CharacterId, attribute: Attribute) -> f64 {
        self.combat.eval_for(who).attribute(who, attribute)
    }

    /// The total of `count` dice with `sides` sides. This and [`chance`](Self::chance) are the only
    /// chance that a system may use: they are what seeds replay and exact odds enumerate.
    pub fn roll(&mut self, count: u32, sides: u32) -> u64 {
        let roll =
            Roll::new(count.into(), sides.into()).map_err(|error| self.fail(error.to_string(), error.help()));
        roll.map_or(0, |roll| self.combat.dice.roll(roll) as u64)
    }

    /// True with this probability, from 0 to 1.
    pub fn chance(&mut self, probability: f64) -> bool {
        if !(0.0..=1.0).contains(&probability) {
            self.fail(format!("`chance({probability})` is not a probability"), "give a number from 0 to 1");
        }
        if probability > 0.0 && probability < 1.0 {
            self.combat.dice.chance(probability)
        } else {
            probability == 1.0
        }
    }

    /// Adds a line to the log, at once. It is formatted only if the battle is being recorded.
    pub fn say(&mut self, text: impl std::fmt::Display) {
        if self.combat.observer.log().is_some() {
            let (entity, kind) =
                (self.combat.characters.entity(self.me), EventKind::Say { who: self.name(self.me) });
            // What follows a fault would show stand-in numbers.
            let log = self.combat.observer.log().filter(|_| !self.combat.state.guard.has_failed());
            log.map(|log| log.record(self.cause, entity, kind, text.to_string(), None));
        }
    }

    /// Queues a hit, which is intercepted and mitigated like any other.
    pub fn damage(&mut self, who: CharacterId, amount: f64, kind: Option<&str>) {
        let words = self.combat.program.rules.words.iter().filter(|word| word.damage).map(|word| &*word.text);
        let kind =
            kind.and_then(|kind| self.known(self.combat.program.word(kind), "kind of damage", kind, words));
        let amount = self.fixed(amount);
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
        if let Some(status) = self.feature(FeatureKind::Status, status) {
            self.queue(who, Request::Apply { status, turns });
        }
    }

    /// Queues the removal of a status.
    pub fn remove(&mut self, who: CharacterId, status: &str) {
        if let Some(status) = self.feature(FeatureKind::Status, status) {
            self.queue(who, Request::Remove { status: self.combat.program.rules.features[status].name });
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

    fn queue(&mut self, who: CharacterId, request: Request) {
        self.combat.state.pass.requests.push(Task::Requested {
            request,
            parties: Parties::acting(self.me, who),
            cause: self.cause,
        });
    }

    fn feature(&mut self, kind: FeatureKind, name: &str) -> Option<FeatureId> {
        let rules = &self.combat.program.rules;
        let known = rules
            .features
            .iter()
            .filter(|feature| feature.kind == kind)
            .map(|feature| &*rules.words[feature.name].text);
        self.known(self.combat.program.feature(kind, name), kind.noun(), name, known)
    }

    fn known<'k, T>(
        &mut self,
        found: Option<T>,
        noun: &str,
        name: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> Option<T> {
        if found.is_none() {
            self.fail(format!("the ruleset has no {noun} `{name}`"), &did_you_mean(name, known));
        }
        found
    }

    fn fixed(&mut self, amount: f64) -> Fixed {
        Fixed::new(amount).map_err(|error| self.fail(error.to_string(), error.help())).unwrap_or_default()
    }

    fn fail(&mut self, message: String, help: &str) {
        let message = format!("in a Rust system of {}: {message}", self.name(self.me));
        self.combat.state.guard.fail_plainly(message, help);
    }

    pub(super) fn hit(&self, hit: &PendingHit) -> Hit {
        Hit {
            attacker: hit.delivery.by,
            victim: hit.delivery.to,
            amount: hit.amount.get(),
            kind: hit.kind.map(|kind| self.combat.program.rules.words[kind].text.clone()),
            dealt: hit.dealt.map(Fixed::get),
            queued: hit.delivery.origin == Origin::Code,
        }
    }

    pub(super) fn change_hit(&mut self, hit: PendingHit, amount: f64, component: &str) {
        if amount == hit.amount.get() {
            return;
        }
        if hit.dealt.is_some() {
            return self.fail(
                "the amount of a hit was changed after it had landed".into(),
                "move the system to `Phase::Outgoing` or `Phase::Mitigate`",
            );
        }
        let amount = self.fixed(amount).max(Fixed::ZERO);
        if let Some(log) = self.combat.observer.log().filter(|log| log.explaining) {
            let name = component.rsplit("::").next().unwrap_or(component);
            log.working.push(format!("{name} changes {} to {amount}", hit.amount));
        }
        self.combat.state.pass.hit = Some(PendingHit { amount, ..hit });
    }
}
