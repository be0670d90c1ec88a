//! The decisions that an arena's battles stop at for whoever drives it. To that driver a move is just its
//! place among those that are offered.

use skirmish_formula::number;
use skirmish_rules::program::{CharacterId, Pile, TeamId};

use super::{Arena, IS_BATTLE};
use crate::chance::Dice;
use crate::character::{ByEntity, Queries, Read};
use crate::combat::Combat;
use crate::observe::{Log, Recording};
use crate::rules::decide;
use crate::state::{BattleState, Chooser};
use crate::world::Prompt;

/// What a battle waits for a [`Chooser::Driver`] to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Who must choose.
    pub who: CharacterId,
    /// Its team.
    pub team: TeamId,
    /// How many legal moves it has: at least one.
    pub moves: usize,
    /// Whether the battle holds actions that another team has declared, and that this one may not know.
    pub has_secrets: bool,
}

type Borrowed<'a, 'w, 's> = Combat<'a, (ByEntity<'a, &'a mut Queries<'w, 's>>, Dice, Recording<'a>)>;

impl Arena {
    /// Says who chooses for each team in a slot. It holds whatever is restored there.
    pub fn set_choosers(&mut self, slot: usize, choosers: &[Chooser]) {
        let mut state = self.world.get_mut::<BattleState>(self.slots[slot]).expect(IS_BATTLE);
        choosers.clone_into(&mut state.choosers);
    }

    /// The decision that the battle in a slot has stopped at, if any.
    #[inline]
    pub fn decision(&self, slot: usize) -> Option<Decision> {
        let state = self.world.get::<BattleState>(self.slots[slot])?;
        (!state.offered.is_empty() && !state.guard.has_failed()).then(|| {
            let who = state.flow.decider();
            let team = state.roster[who].team;
            let has_secrets = state.secret_plans(team).next().is_some();
            Decision { who, team, moves: state.offered.len(), has_secrets }
        })
    }

    /// Settles that decision with one of its moves.
    #[inline]
    pub fn decide(&mut self, slot: usize, choice: usize) {
        let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
        let intent = battle.state.offered[choice];
        battle.state.offered.clear();
        battle.state.flow.decide(intent);
        *battle.next = battle.state.next();
    }

    /// Leaves it, and all later ones, to these choosers.
    pub fn hand_over(&mut self, slot: usize, choosers: &[Chooser]) {
        let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
        choosers.clone_into(&mut battle.state.choosers);
        battle.state.offered.clear();
        *battle.next = battle.state.next();
    }

    /// Its moves, by name.
    pub fn prompt(&mut self, slot: usize) -> Prompt {
        self.with_combat(slot, |combat| Prompt::offering(combat, combat.state.offered.clone()))
    }

    /// What can be seen of each character, a fact at a time: `Orc health 12`, `Orc holds 2 Guard`, `Orc Stunned`.
    pub fn describe(&mut self, slot: usize) -> Vec<String> {
        self.with_combat(slot, |combat| {
            let (rules, mut facts) = (&combat.program.rules, Vec::new());
            for who in combat.state.roster.ids() {
                let name = combat.name(who);
                for pool in rules.pools.ids() {
                    let amount = number::plain(combat.characters.pool(who, pool).current().get());
                    facts.push(format!("{name} {} {amount}", rules.pools[pool].name));
                }
                for known in combat.characters.abilities(who).iter().filter(|it| it.cards[Pile::Hand] > 0) {
                    facts.push(format!(
                        "{name} holds {} {}",
                        known.cards[Pile::Hand],
                        rules.label(known.ability)
                    ));
                }
                let statuses = combat.characters.statuses(who).iter();
                facts.extend(statuses.map(|active| format!("{name} {}", rules.label(active.status.into()))));
            }
            facts
        })
    }

    /// The move that the character's own tactics would make, if that is a legal one. They may draw on the
    /// slot's dice.
    pub fn choice_of_tactics(&mut self, slot: usize) -> Option<usize> {
        self.with_combat(slot, |combat| decide::offered_by_tactics(combat))
    }

    /// Replaces what the other teams have declared with what they might have, drawing on the slot's dice.
    pub fn redraw_secrets(&mut self, slot: usize, from: TeamId) {
        self.with_combat(slot, |combat| decide::declare_anew(combat, from));
    }

    /// Adds lines to the working of the next event, if the battle explains itself.
    pub fn explain(&mut self, slot: usize, lines: impl IntoIterator<Item = String>) {
        if let Some(mut log) = self.world.get_mut::<Log>(self.slots[slot]).filter(|log| log.explaining) {
            let room = Log::MAX_WORKING.saturating_sub(log.working.len());
            log.working.extend(lines.into_iter().take(room));
        }
    }

    fn with_combat<T>(&mut self, slot: usize, work: impl FnOnce(&mut Borrowed<'_, '_, '_>) -> T) -> T {
        let (battles, mut queries) = self.by_entity.get_mut(&mut self.world).expect(IS_BATTLE);
        let mut battle = battles.get_inner(self.slots[slot]).expect(IS_BATTLE);
        work(&mut Combat {
            program: battle.rulebook.scenario.program(),
            state: &mut battle.state,
            characters: ByEntity { entities: &battle.members.0, queries: &mut queries },
            dice: &mut *battle.dice,
            observer: Recording { log: None, tally: None },
        })
    }
}
