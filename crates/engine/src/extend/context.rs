//! One battle, as a program's own system sees it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use skirmish_formula::{Env, Fixed, Roll, did_you_mean};
use skirmish_rules::program::{
    Attribute, CharacterId, FeatureId, FeatureKind, Id, MapQuestion, Pile, PoolId, Side, Spot, State,
    Variable, Who, Word,
};

use crate::chance::Chance;
use crate::character::{CharacterHandle, Health, Mana, Read, Store};
use crate::combat::Borrowed;
use crate::observe::{EventKind, Observer};
use crate::prompt::Prompt;
use crate::state::{Decision, EventId, Occasion, Presence};

/// Reads a battle, rolls its dice, and queues effects and log lines in it.
///
/// Queued effects are the doing of [`me`](Self::me). They happen in the order asked, as soon as any
/// hit in flight has landed. A name that the ruleset lacks, or a number that makes no sense, stops
/// the battle with an error, just as it would in a formula.
///
/// A component may keep a character's id. That of a summon who has left reads as nobody: not alive, and with nothing.
pub struct Context<'a> {
    pub(super) combat: Borrowed<'a>,
    pub(super) me: CharacterId,
    /// What `using` asks about.
    pub(super) occasion: Occasion,
    pub(super) cause: EventId,
}

impl<'a> Context<'a> {
    pub(super) fn new(mut combat: Borrowed<'a>) -> Self {
        let occasion = combat.state.pass.hit.map(|hit| hit.occasion()).unwrap_or_default();
        Self { me: CharacterId::default(), occasion, cause: combat.observer.event(|log| log.turn), combat }
    }

    pub(super) fn handle(&self, who: CharacterId) -> CharacterHandle {
        CharacterHandle::of(self.combat.program, &self.combat.state.roster, who)
    }

    pub(super) fn place(&self, who: CharacterHandle) -> CharacterId {
        who.place(self.combat.program, &self.combat.state.roster)
    }

    /// The character whose component this call is about.
    pub fn me(&self) -> CharacterHandle {
        self.handle(self.me)
    }

    /// The round of the current fight, from 1; outside a fight, 0.
    pub fn round(&self) -> u32 {
        self.combat.dice.noting_round(self.combat.state.flow.counters.round)
    }

    /// A character's entity, for a `Query`.
    pub fn entity(&self, who: CharacterHandle) -> Entity {
        let who = self.place(who);
        self.combat.characters.entity(who).unwrap_or(Entity::PLACEHOLDER)
    }

    /// A character's name.
    pub fn name(&self, who: CharacterHandle) -> Arc<str> {
        let who = self.place(who);
        if self.exists(who) { self.combat.name(who) } else { Arc::default() }
    }

    /// The character with this name, such as the target of a [`Choice`](crate::Choice).
    pub fn find(&self, name: &str) -> Option<CharacterHandle> {
        self.combat.state.roster.find(self.combat.program, name).map(|who| self.handle(who))
    }

    pub(super) fn prompt(&mut self, decision: Decision) -> Prompt {
        Prompt::of(&mut self.combat, decision)
    }

    fn is_waiting(&self, who: CharacterId) -> bool {
        self.exists(who) && self.combat.state.roster[who].presence() == Presence::Waiting
    }

    pub(super) fn exists(&self, who: CharacterId) -> bool {
        who.index() < self.combat.state.roster.all().len()
    }

    /// Whether a character stands. One in reserve does not, though in a formula it is `alive`.
    pub fn is_alive(&self, who: CharacterHandle) -> bool {
        let who = self.place(who);
        self.exists(who) && self.combat.state.roster.stands(who)
    }

    /// Whether a character is on my team.
    pub fn is_ally(&self, who: CharacterHandle) -> bool {
        let who = self.place(who);
        self.exists(who) && self.combat.state.roster[who].team == self.combat.state.roster[self.me].team
    }

    /// The living members of my team, me included, in the order listed.
    pub fn allies(&self) -> Vec<CharacterHandle> {
        self.on_side(Side::Allies, State::Living)
    }

    /// The living members of other teams, in the order listed.
    pub fn enemies(&self) -> Vec<CharacterHandle> {
        self.on_side(Side::Enemies, State::Living)
    }

    /// The defeated of all teams, in the order listed.
    pub fn defeated(&self) -> Vec<CharacterHandle> {
        self.on_side(Side::Everyone, State::Defeated)
    }

    /// The members of my team who are in reserve, in the order listed.
    pub fn reserve_allies(&self) -> Vec<CharacterHandle> {
        self.on_side(Side::Allies, State::Reserve)
    }

    fn on_side(&self, side: Side, state: State) -> Vec<CharacterHandle> {
        let roster = &self.combat.state.roster;
        roster.on_side(side, roster[self.me].team, state).map(|who| self.handle(who)).collect()
    }

    /// A character's health.
    pub fn health(&self, who: CharacterHandle) -> Health {
        let who = self.place(who);
        Health(self.combat.characters.pool(who, PoolId::HEALTH))
    }

    /// A character's mana.
    pub fn mana(&self, who: CharacterHandle) -> Mana {
        let who = self.place(who);
        Mana(self.combat.characters.pool(who, PoolId::MANA))
    }

    /// A character's level.
    pub fn level(&self, who: CharacterHandle) -> u32 {
        let who = self.place(who);
        self.combat.characters.experience(who).level()
    }

    /// A character's stat with its modifiers, or the content of its pool, by name.
    pub fn stat(&mut self, who: CharacterHandle, name: &str) -> f64 {
        let who = self.place(who);
        let program = self.combat.program;
        let found =
            program.stat(name).map(Attribute::Stat).or_else(|| program.pool(name).map(Attribute::Pool));
        let known = program.rules.stats.iter().map(|stat| &**stat);
        self.known(found, "stat", name, known).map_or(0.0, |attribute| self.read(who, attribute))
    }

    /// Whether a character has this class, tag, status, item or ability, as `has` in a formula.
    pub fn has(&mut self, who: CharacterHandle, name: &str) -> bool {
        let who = self.place(who);
        let known = self.combat.program.rules.words.iter().map(|word| &*word.text);
        let word =
            self.known(self.combat.program.word(name), "class, tag, status, item or ability", name, known);
        word.is_some_and(|word| self.read(who, Attribute::Has(word)) != 0.0)
    }

    /// How many stacks of a status a character has.
    pub fn stacks(&mut self, who: CharacterHandle, status: &str) -> u32 {
        let who = self.place(who);
        self.name_of(FeatureKind::Status, status)
            .map_or(0, |word| self.read(who, Attribute::Stacks(word)) as u32)
    }

    /// How many cards a character has in a pile.
    pub fn cards(&mut self, who: CharacterHandle, pile: Pile) -> u32 {
        let who = self.place(who);
        self.read(who, Attribute::Cards(pile, None)) as u32
    }

    /// A character's `x` and `y`, if it is on a map.
    pub fn position(&self, who: CharacterHandle) -> Option<[u32; 2]> {
        let who = self.place(who);
        self.combat.square(who).map(|square| square.xy())
    }

    /// The steps between two characters if nothing were in the way, provided that both are on the map.
    pub fn distance(&self, a: CharacterHandle, b: CharacterHandle) -> Option<u32> {
        let a = self.place(a);
        let b = self.place(b);
        self.combat.locate(a).zip(self.combat.locate(b)).map(|((map, a), (_, b))| map.grid.distance(a, b))
    }

    /// Whether the terrain under a character has this tag.
    pub fn standing_on(&mut self, who: CharacterHandle, tag: &str) -> bool {
        let who = self.place(who);
        let (program, rules) = (self.combat.program, &self.combat.program.rules);
        let tags = rules.terrain.iter().flat_map(|terrain| &terrain.tags).map(|tag| &*rules.words[*tag].text);
        let tag = self.known(program.word(tag), "terrain with the tag", tag, tags);
        let question = |tag| Variable::Map(MapQuestion::StandingOn(Spot::Of(Who::Named(who)), tag).into());
        tag.is_some_and(|tag| self.holds(&question(tag)))
    }

    /// Whether the hit, moment or effect in hand comes from an ability, card, item or status with this name or tag, as `using` in a formula.
    pub fn using(&mut self, name: &str) -> bool {
        let (program, rules) = (self.combat.program, &self.combat.program.rules);
        let known = rules.words.iter().map(|word| &*word.text);
        let word = self.known(program.word(name), "ability, item, status or tag", name, known);
        word.is_some_and(|word| self.holds(&Variable::Using(word)))
    }

    /// What a formula about the hit, moment or effect in hand would answer.
    fn holds(&mut self, variable: &Variable) -> bool {
        self.combat.eval_for(self.me).on(self.occasion).read(variable, &[]) != 0.0
    }

    fn read(&mut self, who: CharacterId, attribute: Attribute) -> f64 {
        // A summon that has only just been asked for has no components yet.
        let is_spawned = self.combat.characters.entity(who).is_some() || !self.is_waiting(who);
        if self.exists(who) && is_spawned { self.combat.eval_for(who).attribute(who, attribute) } else { 0.0 }
    }

    /// The total of `count` dice with `sides` sides. This and [`chance`](Self::chance) are the only
    /// chance that a system may use: they are what seeds replay and exact odds enumerate.
    pub fn roll(&mut self, count: u32, sides: u32) -> u64 {
        let roll =
            Roll::new(count.into(), sides.into()).map_err(|error| self.fail(error.to_string(), error.help()));
        roll.map_or(0, |roll| self.combat.dice.roll(&roll) as u64)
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
            let entity = self.combat.characters.entity(self.me);
            let kind = EventKind::Say { who: self.combat.name(self.me), other: None };
            // What follows a fault would show stand-in numbers.
            let log = self.combat.observer.log().filter(|_| !self.combat.state.guard.has_failed());
            log.map(|log| log.record(self.cause, entity, kind, text.to_string(), None));
        }
    }

    pub(super) fn feature(&mut self, kind: FeatureKind, name: &str) -> Option<FeatureId> {
        let rules = &self.combat.program.rules;
        let of_kind = rules.features.iter().filter(|feature| feature.kind == kind);
        let known = of_kind.map(|feature| &*rules.words[feature.name].text);
        self.known(self.combat.program.feature(kind, name), kind.noun(), name, known)
    }

    pub(super) fn name_of(&mut self, kind: FeatureKind, name: &str) -> Option<Word> {
        self.feature(kind, name).map(|feature| self.combat.program.rules.features[feature].name)
    }

    pub(super) fn kind_of_damage(&mut self, kind: &str) -> Option<Word> {
        let words = self.combat.program.rules.words.iter().filter(|word| word.damage).map(|word| &*word.text);
        self.known(self.combat.program.word(kind), "kind of damage", kind, words)
    }

    pub(super) fn known<'k, T>(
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

    pub(super) fn fixed(&mut self, amount: f64) -> Fixed {
        Fixed::new(amount).map_err(|error| self.fail(error.to_string(), error.help())).unwrap_or_default()
    }

    pub(super) fn fail(&mut self, message: String, help: &str) {
        let message = format!("in a Rust system of {}: {message}", self.name(self.me()));
        self.combat.state.guard.fail_plainly(message, help);
    }
}
