//! Running totals over all the battles of a `World`, for breakdowns.
//!
//! They are whole numbers (amounts in millionths), so the order of adding makes no difference.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::Resource;
use skirmish_formula::Fixed;
use skirmish_rules::program::{FightId, GrantId, Id, Program, Square, TeamId};

use crate::character::{ActiveStatus, Read};
use crate::state::{BattleState, Combatant, Ending, Origin, PendingHit, Presence, Roster};

const PLAIN_ORIGINS: [&str; 4] = ["attack", "trigger", "scenario", "code"];

/// What happened, in total.
#[derive(Resource, Clone, Debug)]
pub struct Tally {
    /// By row of the script.
    pub rows: Vec<RowTally>,
    /// By fight.
    pub fights: Vec<FightTally>,
    /// How often each tactic was chosen.
    pub tactics: Vec<u64>,
    /// How often each trigger fired.
    pub triggers: Vec<u64>,
}

/// The totals of a character, or of a crowd of them.
#[derive(Clone, Debug, Default)]
pub struct RowTally {
    /// How often one took part in a battle.
    pub appearances: u64,
    /// How often it was down at the end.
    pub deaths: u64,
    /// The turns that it began.
    pub turns: u64,
    /// The turns in which it could have acted, and passed.
    pub passes: u64,
    /// How often it came in from the reserve.
    pub switches: u64,
    /// How often it reacted: a trigger of its fired that has a cost.
    pub reactions: u64,
    /// How often it was summoned, by team.
    pub summoned: Vec<u64>,
    /// The health that it lost to hits.
    pub taken: i128,
    /// What the character did, by origin; see [`Tally::origin_name`].
    pub origins: Vec<OriginTally>,
    /// The turns that it began with each status, by feature.
    pub statuses: Vec<u64>,
}

/// What one character did with one attack, ability, item or status.
#[derive(Clone, Copy, Debug, Default)]
pub struct OriginTally {
    /// How often it was used.
    pub uses: u64,
    /// How often it came into the hand, as a card.
    pub drawn: u64,
    /// How many hits it dealt to others.
    pub hits: u64,
    /// The health that those took.
    pub damage: i128,
    /// What they had left over.
    pub overkill: i128,
    /// The health that it restored.
    pub healing: i128,
}

/// The totals of one fight.
#[derive(Clone, Debug, Default)]
pub struct FightTally {
    /// How often it lasted each number of rounds.
    pub rounds: BTreeMap<u32, u64>,
    /// How often each team won it.
    pub wins: Vec<u64>,
    /// By team: health, its maximum, mana and its maximum when the fight ended, without summons.
    pub left: Vec<[i128; 4]>,
    /// How often members of each team fell on each square.
    pub falls: BTreeMap<(TeamId, Square), u64>,
}

/// The entry at `index`, which is added if need be.
#[inline(always)]
fn entry<T: Default + Clone>(list: &mut Vec<T>, index: usize) -> &mut T {
    #[cold]
    fn add<T: Default + Clone>(list: &mut Vec<T>, index: usize) -> &mut T {
        list.resize(index + 1, T::default());
        &mut list[index]
    }
    if index < list.len() { &mut list[index] } else { add(list, index) }
}

impl Tally {
    /// A tally that counts the battles of `program`.
    pub fn new(program: &Program) -> Self {
        Self {
            rows: vec![RowTally::default(); program.script.rows.len()],
            fights: vec![FightTally::default(); program.script.fights.len()],
            tactics: vec![0; program.rules.tactics.len()],
            triggers: vec![0; program.rules.triggers.len()],
        }
    }

    /// What the origin at `index` of [`RowTally::origins`] is called.
    pub fn origin_name(program: &Program, index: usize) -> Arc<str> {
        match index.checked_sub(PLAIN_ORIGINS.len()) {
            Some(grant) => program.rules.label(GrantId::new(grant)).clone(),
            None => PLAIN_ORIGINS[index].into(),
        }
    }

    pub(crate) fn row(&mut self, of: &Combatant) -> &mut RowTally {
        &mut self.rows[of.row as usize]
    }

    #[inline]
    pub(crate) fn origin(&mut self, of: &Combatant, origin: Origin) -> &mut OriginTally {
        entry(&mut self.rows[of.row as usize].origins, origin.index())
    }

    #[inline(always)]
    pub(crate) fn turn(&mut self, of: &Combatant, statuses: &[ActiveStatus]) {
        let row = self.row(of);
        row.turns += 1;
        for (index, active) in statuses.iter().enumerate() {
            // A status that is `per_source` can be there more than once.
            let is_first = statuses[..index].iter().all(|earlier| earlier.status != active.status);
            *entry(&mut row.statuses, active.status.index()) += u64::from(is_first);
        }
    }

    #[inline(always)]
    pub(crate) fn hit(&mut self, roster: &Roster, hit: &PendingHit, dealt: Fixed) {
        let (attacker, victim) = (hit.delivery.by, hit.delivery.to);
        // Neither amount can be negative.
        let [dealt, amount] = [dealt, hit.amount].map(|amount| amount.millionths() as u64);
        if attacker != victim {
            let tally = self.origin(&roster[attacker], hit.delivery.origin);
            tally.hits += 1;
            tally.damage += i128::from(dealt);
            tally.overkill += i128::from(amount - dealt);
        }
        self.rows[roster[victim].row as usize].taken += i128::from(dealt);
    }

    pub(crate) fn fight(
        &mut self,
        fight: FightId,
        ending: Ending,
        state: &BattleState,
        characters: &impl Read,
    ) {
        let (tally, roster) = (&mut self.fights[fight.index()], &state.roster);
        *tally.rounds.entry(state.flow.counters.round).or_default() += 1;
        if let Ending::Win(team) = ending {
            *entry(&mut tally.wins, team.index()) += 1;
        }
        state.fallen.add_left(roster, characters, &mut tally.left);
    }

    /// Counts characters whose part in a battle is over.
    pub(crate) fn departures(&mut self, combatants: &[Combatant]) {
        // The dismissed were counted as they left.
        let is_uncounted =
            |it: &&Combatant| !matches!(it.presence(), Presence::Waiting | Presence::Dismissed);
        for combatant in combatants.iter().filter(is_uncounted) {
            let row = &mut self.rows[combatant.row as usize];
            row.appearances += 1;
            row.deaths += u64::from(combatant.presence() == Presence::Defeated);
            if combatant.summoned.is_some() {
                *entry(&mut row.summoned, combatant.team.index()) += 1;
            }
        }
    }
}

impl Origin {
    fn index(self) -> usize {
        let plain = match self {
            Self::Attack => 0,
            Self::Trigger => 1,
            Self::Script => 2,
            Self::Code => 3,
            Self::Feature(_) => PLAIN_ORIGINS.len(),
        };
        plain + self.grant().map_or(0, Id::index)
    }

    pub(crate) fn name(self, program: &Program) -> Arc<str> {
        Tally::origin_name(program, self.index())
    }
}
