//! Who is in a battle, on which team, and whether they stand.
//!
//! Rules refer to characters by their index here, never by `Entity`, whose order is not stable.

use std::iter::{from_fn, successors};
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use educe::Educe;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use skirmish_rules::program::{CharacterId, Id, ProfileId, Program, Side, State, SummonName, TeamId};

use super::ending::Ending;
use super::rank_set::{Counts, RankSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Presence {
    /// Its `Spawn` is yet to come.
    Waiting,
    Standing,
    Defeated,
    /// The host has taken it out.
    Gone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Summoned {
    /// The number in its name.
    pub(crate) number: NonZeroU32,
    /// The scenario's character that it, or its summoner, was summoned by.
    pub(crate) by: CharacterId,
}

/// A character's part in its battle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Combatant {
    /// What it started as, which also has its tags and tactics.
    pub(crate) profile: ProfileId,
    pub(crate) team: TeamId,
    /// Its row in a breakdown.
    pub(crate) row: u32,
    pub(crate) summoned: Option<Summoned>,
    /// Whether the battle stops for its decisions, rather than following its tactics.
    pub(crate) controlled: bool,
    presence: Presence,
    /// Its index among its team's members.
    #[serde(skip)]
    place: u32,
}

impl Combatant {
    /// One who is still waiting.
    pub(crate) fn new(profile: ProfileId, team: TeamId, row: u32, summoned: Option<Summoned>) -> Self {
        Self { profile, team, row, summoned, controlled: false, presence: Presence::Waiting, place: 0 }
    }

    #[inline]
    pub(crate) fn presence(&self) -> Presence {
        self.presence
    }

    #[inline]
    pub(crate) fn is(&self, state: State) -> bool {
        match self.presence {
            Presence::Standing => state != State::Defeated,
            Presence::Defeated => state != State::Living,
            Presence::Waiting | Presence::Gone => false,
        }
    }
}

/// Some characters in the order of their ids, and which of them stand.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
struct Group {
    members: Vec<CharacterId>,
    standing: RankSet,
}

impl Group {
    fn add(&mut self, who: CharacterId) -> u32 {
        self.members.push(who);
        self.standing.reserve(self.members.len());
        self.members.len() as u32 - 1
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Roster {
    combatants: Vec<Combatant>,
    /// How many have been summoned under each name.
    pub(crate) summoned: Vec<u32>,
    // The rest follows from `combatants`, and keeps a turn's time from growing with the battle.
    everyone: Group,
    teams: Vec<Group>,
    standing_by_team: Counts,
    teams_standing: u32,
    /// The first who stands, and the first who stands on another team than that one. Between them they are
    /// everybody's first enemy.
    first: Option<CharacterId>,
    first_of_others: Option<CharacterId>,
}

impl std::ops::Index<CharacterId> for Roster {
    type Output = Combatant;

    #[inline]
    fn index(&self, id: CharacterId) -> &Combatant {
        &self.combatants[id.index()]
    }
}

impl Roster {
    #[inline]
    pub(crate) fn all(&self) -> &[Combatant] {
        &self.combatants
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = CharacterId> + ExactSizeIterator + use<> {
        (0..self.combatants.len()).map(CharacterId::new)
    }

    pub(crate) fn name(&self, program: &Program, who: CharacterId) -> Arc<str> {
        match (self[who].summoned, &program.script.profiles[self[who].profile].summon) {
            (Some(Summoned { number, .. }), Some(summon)) => format!("{} {number}", summon.name).into(),
            _ => program.script.cast[who].name.clone(),
        }
    }

    pub(crate) fn find(&self, program: &Program, name: &str) -> Option<CharacterId> {
        let mut summons = self.ids().skip(program.script.cast.len());
        let found = program.character(name).or_else(|| summons.find(|id| *self.name(program, *id) == *name));
        found.filter(|id| id.index() < self.combatants.len())
    }

    /// Adds those of the scenario's characters that it lacks. It must have no summons.
    pub(crate) fn enlist(&mut self, program: &Program) {
        for member in program.script.cast.iter().skip(self.combatants.len()) {
            self.add(Combatant::new(member.profile, member.team, member.row, None));
        }
    }

    pub(crate) fn add(&mut self, combatant: Combatant) -> CharacterId {
        while self.teams.len() <= combatant.team.index() {
            self.teams.push(Group::default());
            self.standing_by_team.grow();
        }
        let id = CharacterId::new(self.combatants.len());
        self.everyone.add(id);
        let place = self.teams[combatant.team.index()].add(id);
        self.combatants.push(Combatant { place, presence: Presence::Waiting, ..combatant });
        self.set_presence(id, combatant.presence);
        id
    }

    /// Keeps the first `count`.
    pub(crate) fn truncate(&mut self, count: usize) {
        for id in self.ids().skip(count).rev() {
            self.set_presence(id, Presence::Gone);
            self.teams[self.combatants[id.index()].team.index()].members.pop();
        }
        self.everyone.members.truncate(count);
        self.combatants.truncate(count);
    }

    /// How many have been summoned under a name.
    pub(crate) fn summoned_as(&mut self, name: &SummonName) -> &mut u32 {
        self.summoned.resize(self.summoned.len().max(name.counter + 1), 0);
        &mut self.summoned[name.counter]
    }

    pub(crate) fn set_controlled(&mut self, id: CharacterId, controlled: bool) {
        self.combatants[id.index()].controlled = controlled;
    }

    pub(crate) fn set_presence(&mut self, id: CharacterId, presence: Presence) {
        let stood = self.stands(id);
        self.combatants[id.index()].presence = presence;
        let change = i32::from(self.stands(id)) - i32::from(stood);
        if change == 0 {
            return;
        }
        let Combatant { team, place, .. } = self[id];
        let standing = &mut self.teams[team.index()].standing;
        self.teams_standing -= u32::from(standing.len() > 0);
        standing.change(place as usize, change);
        self.teams_standing += u32::from(standing.len() > 0);
        self.everyone.standing.change(id.index(), change);
        self.standing_by_team.add(team.index(), change);
        self.find_firsts(id);
    }

    /// Brings `first` and `first_of_others` up to date after `changed` has risen or fallen.
    fn find_firsts(&mut self, changed: CharacterId) {
        let before = [self.first, self.first_of_others];
        self.first = self.everyone.standing.next(0).map(CharacterId::new);
        let first_team = self.first.map(|first| self[first].team);
        let is_other = |id: &CharacterId| self.stands(*id) && Some(self[*id].team) != first_team;
        // Only a fall can move it on, and the search goes on from where it was: a battle's worth is one sweep.
        let known = before.into_iter().flatten().chain([changed]).filter(is_other).min();
        let later = || self.standing_from(before[1]?.index()).find(is_other);
        self.first_of_others = if self.teams_standing > 1 { known.or_else(later) } else { None };
    }

    #[inline(always)]
    pub(crate) fn stands(&self, id: CharacterId) -> bool {
        self[id].presence == Presence::Standing
    }

    /// A win or a draw, if at most one team stands.
    #[inline(always)]
    pub(crate) fn decided(&self) -> Option<Ending> {
        (self.teams_standing <= 1)
            .then(|| self.first.map_or(Ending::Draw, |first| Ending::Win(self[first].team)))
    }

    #[inline]
    pub(crate) fn first_enemy(&self, team: TeamId) -> Option<CharacterId> {
        if self[self.first?].team == team { self.first_of_others } else { self.first }
    }

    /// The first who stands among these ids.
    #[inline(always)]
    pub(crate) fn first_standing(&self, ids: Range<u32>) -> Option<CharacterId> {
        self.everyone
            .standing
            .next(ids.start as usize)
            .filter(|id| *id < ids.end as usize)
            .map(CharacterId::new)
    }

    /// Those who stand, from an id on.
    #[inline]
    pub(crate) fn standing_from(&self, id: usize) -> impl Iterator<Item = CharacterId> {
        let standing = &self.everyone.standing;
        successors(standing.next(id), |id| standing.next(id + 1)).map(CharacterId::new)
    }

    /// Those on `side` who are in `state`, as seen from `team`, in the order of their ids.
    #[inline(always)]
    pub(crate) fn on_side(
        &self,
        side: Side,
        team: TeamId,
        state: State,
    ) -> impl Iterator<Item = CharacterId> {
        let (group, has_allies) = match (side, &self.teams[..]) {
            (Side::Allies, teams) => (&teams[team.index()], false),
            (Side::Enemies, teams @ [_, _]) => (&teams[1 - team.index()], false),
            _ => (&self.everyone, side == Side::Enemies),
        };
        let mut place = 0;
        from_fn(move || {
            loop {
                let found = if state == State::Living { group.standing.next(place)? } else { place };
                let id = *group.members.get(found)?;
                place = found + 1;
                if (state == State::Living || self[id].is(state)) && !(has_allies && self[id].team == team) {
                    return Some(id);
                }
            }
        })
    }

    #[inline]
    pub(crate) fn all_standing(&self) -> usize {
        self.everyone.standing.len() as usize
    }

    /// How many stand on `side`, as seen from `team`.
    #[inline]
    pub(crate) fn count_standing(&self, side: Side, team: TeamId) -> u32 {
        let allies = self.teams.get(team.index()).map_or(0, |team| team.standing.len());
        match side {
            Side::Allies => allies,
            Side::Enemies => self.standing_by_team.total() - allies,
            _ => self.standing_by_team.total(),
        }
    }

    /// The one numbered `rank` among those who stand on `side`, going team by team.
    #[inline]
    pub(crate) fn nth_standing(&self, side: Side, team: TeamId, rank: u32) -> CharacterId {
        let (team, rank) = match side {
            Side::Allies => (team.index(), rank),
            Side::Enemies if rank >= self.standing_by_team.before(team.index()) => {
                self.standing_by_team.find(rank + self.count_standing(Side::Allies, team))
            }
            _ => self.standing_by_team.find(rank),
        };
        self.teams[team].members[self.teams[team].standing.nth(rank)]
    }
}

impl Serialize for Roster {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.combatants, &self.summoned).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Roster {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (combatants, summoned): (Vec<Combatant>, _) = Deserialize::deserialize(deserializer)?;
        let mut roster = Self { summoned, ..Self::default() };
        combatants.into_iter().for_each(|combatant| _ = roster.add(combatant));
        Ok(roster)
    }
}
