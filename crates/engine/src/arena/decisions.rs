//! The decisions that an arena's battles stop at for whoever drives it. To that driver a move is just its
//! place among those that are offered.

use std::sync::Arc;

use skirmish_formula::number;
use skirmish_rules::program::{CharacterId, Pile, State, TeamId};

use super::{Arena, IS_BATTLE};
use crate::chance::Dice;
use crate::character::{ByEntity, Position, Queries, Read, Store};
use crate::combat::Combat;
use crate::narrate;
use crate::observe::{Log, Recording, Vitals};
use crate::prompt::{Choice, Prompt};
use crate::rules::decide;
use crate::state::{BattleState, Chooser};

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

impl Decision {
    #[inline]
    pub(super) fn of(state: &BattleState) -> Option<Self> {
        (!state.offered.is_empty() && !state.guard.has_failed()).then(|| {
            let who = state.flow.decider();
            let team = state.roster[who].team;
            Self {
                who,
                team,
                moves: state.offered.len(),
                has_secrets: state.secret_plans(team).next().is_some(),
            }
        })
    }
}

/// A character who is in a battle, as a player sees it.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// Its name.
    pub name: Arc<str>,
    /// Its team's.
    pub team: Arc<str>,
    /// Whether it is in reserve.
    pub in_reserve: bool,
    /// Its state.
    pub vitals: Vitals,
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
        Decision::of(self.world.get(self.slots[slot])?)
    }

    /// Settles that decision with one of its moves.
    #[inline]
    pub fn decide(&mut self, slot: usize, choice: usize) {
        let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
        *battle.next = battle.state.take_offer(choice);
    }

    /// Has the battle in a slot go on as a playout: these choose, and each later turn gets dice of its own, which
    /// follow from those that the slot has now. Playouts that start with the same dice then keep having the same
    /// luck, however many their moves use up.
    pub fn start_playout(&mut self, slot: usize, choosers: &[Chooser]) {
        let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
        choosers.clone_into(&mut battle.state.choosers);
        battle.state.turn_seed = Some(battle.dice.state()[3]);
    }

    /// Leaves a decision, and all later ones, to these choosers.
    pub fn hand_over(&mut self, slot: usize, choosers: &[Chooser]) {
        let mut battle = self.battles.get_mut(&mut self.world, self.slots[slot]).expect(IS_BATTLE);
        choosers.clone_into(&mut battle.state.choosers);
        battle.state.offered.clear();
        *battle.next = battle.state.next();
    }

    /// Makes the decision that a player is being asked for a driver's, with the same moves, and has the
    /// battle stop for no player from now on.
    pub fn take_over_prompt(&mut self, slot: usize) -> Option<Decision> {
        let moves = self.world.get::<Prompt>(self.slots[slot])?.intents.clone();
        let mut state = self.world.get_mut::<BattleState>(self.slots[slot])?;
        state.roster.ids().for_each(|who| state.roster.set_controlled(who, false));
        state.offered = moves;
        self.decision(slot)
    }

    /// Settles a decision with a walk, unless the square is out of reach. A driver is not offered them all.
    pub fn walk(&mut self, slot: usize, [x, y]: [u32; 2]) -> bool {
        let walk = self.with_combat(slot, |combat| {
            let walk = Prompt::of(combat).intent(&Choice::walk(x, y)).ok()?;
            combat.state.offered = vec![walk];
            Some(0)
        });
        walk.map(|walk| self.decide(slot, walk)).is_some()
    }

    /// Its moves, by name.
    pub fn prompt(&mut self, slot: usize) -> Prompt {
        self.with_combat(slot, |combat| {
            Prompt::offering(combat, combat.state.flow.decider(), combat.state.offered.clone())
        })
    }

    /// Those who have joined the battle in a slot, in the order listed.
    pub fn sightings(&mut self, slot: usize) -> Vec<Sighting> {
        self.with_combat(slot, |combat| {
            let (program, roster) = (combat.program, &combat.state.roster);
            let sighting = |who| Sighting {
                name: combat.name(who),
                team: program.script.teams[roster[who].team].clone(),
                in_reserve: roster[who].is(State::Reserve),
                vitals: narrate::vitals(&program.rules, &combat.characters, who),
            };
            roster.ids().filter(|who| roster[*who].is_present()).map(sighting).collect()
        })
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
                let square = combat.characters.get::<Position>(who).and_then(|position| position.0);
                facts.extend(square.map(|square| square.xy()).map(|[x, y]| format!("{name} at ({x}, {y})")));
                let statuses = combat.characters.statuses(who).iter();
                facts.extend(statuses.map(|active| format!("{name} {}", rules.label(active.status.into()))));
            }
            facts
        })
    }

    /// The move that the character's own tactics would make, if that is a legal one. They may draw on the
    /// slot's dice.
    #[expect(clippy::redundant_closure, reason = "the function itself is not general over the lifetimes")]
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

    pub(super) fn with_combat<T>(
        &mut self,
        slot: usize,
        work: impl FnOnce(&mut Borrowed<'_, '_, '_>) -> T,
    ) -> T {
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
