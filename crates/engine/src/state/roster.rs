//! Who is in a battle, on which team, and whether they stand.
//!
//! Rules refer to characters by their index here, never by `Entity`, whose order is not stable.
//!
//! Selectors go through characters by *seat*. That is the order of their ids, until members of a team change
//! places.

use std::iter::successors;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use educe::Educe;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use skirmish_rules::program::{CharacterId, Id, ProfileId, Program, Side, State, SummonName, TeamId};

use super::ending::Ending;
use super::rank_set::{Counts, RankSet};
use crate::copy::CopyFrom;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Presence {
    /// The character's `Spawn` is yet to come.
    #[default]
    Waiting,
    Standing,
    Defeated,
    /// The host has taken it out.
    Gone,
    Reserve,
    /// The character has left by a `Dismiss`, or to free its name.
    Dismissed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Summoned {
    /// The number in its name.
    pub(crate) number: NonZeroU32,
    /// The scenario's character that it, or its summoner, was summoned by.
    pub(crate) by: CharacterId,
}

/// A character's part in its battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Combatant {
    /// What the character started as, which also has its tags and tactics.
    pub(crate) profile: ProfileId,
    pub(crate) team: TeamId,
    /// The character's row in a breakdown.
    pub(crate) row: u32,
    pub(crate) summoned: Option<Summoned>,
    /// Whether the battle stops for its decisions, rather than following its tactics.
    pub(crate) controlled: bool,
    /// Whether the character is in reserve, or would be if it were not defeated.
    pub(crate) benched: bool,
    /// Whether the character lay defeated as its team lost a fight. Its `while_defeated` triggers no longer fire.
    pub(crate) left_behind: bool,
    presence: Presence,
    seat: u32,
    /// The character's index among its team's members.
    #[serde(skip)]
    place: u32,
}

impl Combatant {
    /// A combatant who has yet to enter the battle.
    pub(crate) fn new(profile: ProfileId, team: TeamId, row: u32, summoned: Option<Summoned>) -> Self {
        Self { profile, team, row, summoned, ..Self::default() }
    }

    pub(crate) fn presence(&self) -> Presence {
        self.presence
    }

    pub(crate) fn seat(&self) -> usize {
        self.seat as usize
    }

    pub(crate) fn is(&self, state: State) -> bool {
        match self.presence {
            Presence::Standing => matches!(state, State::Living | State::Any),
            Presence::Defeated => matches!(state, State::Defeated | State::Any),
            Presence::Reserve => state == State::Reserve,
            Presence::Waiting | Presence::Gone | Presence::Dismissed => false,
        }
    }

    /// Whether the character stands or is in reserve.
    pub(crate) fn is_alive(&self) -> bool {
        matches!(self.presence, Presence::Standing | Presence::Reserve)
    }

    /// Whether the character has joined the battle, and has not been taken out.
    pub(crate) fn is_present(&self) -> bool {
        !matches!(self.presence, Presence::Waiting | Presence::Gone | Presence::Dismissed)
    }
}

/// Some characters in the order of their seats, and which of them stand.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
struct Group {
    members: Vec<CharacterId>,
    standing: RankSet,
    reserves: u32,
}

impl Group {
    /// Whether any of them stands, and whether any is alive.
    fn flags(&self) -> [u32; 2] {
        [self.standing.len() > 0, self.standing.len() + self.reserves > 0].map(u32::from)
    }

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
    /// How many teams have a member who stands or is in reserve.
    teams_alive: u32,
    /// How many have another seat than their id.
    displaced: u32,
    /// The first who stands, and the first who stands on another team than that one. Between them they are
    /// everybody's first enemy.
    first: Option<CharacterId>,
    first_of_others: Option<CharacterId>,
}

impl std::ops::Index<CharacterId> for Roster {
    type Output = Combatant;

    fn index(&self, id: CharacterId) -> &Combatant {
        &self.combatants[id.index()]
    }
}

impl Roster {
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
        let has_come = |id: &CharacterId| self[*id].presence != Presence::Waiting;
        let cast =
            self.ids().take(if program.script.runner.is_some() { program.script.cast.len() } else { 0 });
        let bearer = cast.rev().filter(has_come).find(|id| *program.script.cast[*id].name == *name);
        let found = bearer
            .or_else(|| program.character(name))
            .or_else(|| summons.find(|id| *self.name(program, *id) == *name));
        found.filter(|id| id.index() < self.combatants.len())
    }

    /// The character that the scenario means by naming `who`: the last of that name who has been spawned.
    #[inline(never)]
    pub(crate) fn meant(&self, program: &Program, mut who: CharacterId) -> CharacterId {
        while self.combatants.get(who.index()).is_some_and(|it| it.presence == Presence::Waiting)
            && let Some(predecessor) = program.script.cast.get(who.index()).and_then(|it| it.predecessor)
        {
            who = predecessor;
        }
        who
    }

    /// The teams of which anybody has joined the battle.
    pub(crate) fn teams_that_came(&self) -> impl Iterator<Item = TeamId> {
        let has_come = |team: &Group| team.members.iter().any(|who| self[*who].presence != Presence::Waiting);
        self.teams
            .iter()
            .enumerate()
            .filter(move |(_, team)| has_come(team))
            .map(|(index, _)| TeamId::new(index))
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
        let seat = self.everyone.add(id);
        let place = self.teams[combatant.team.index()].add(id);
        self.combatants.push(Combatant { seat, place, presence: Presence::Waiting, ..combatant });
        self.set_presence(id, combatant.presence);
        id
    }

    /// Keeps the first `count`.
    pub(crate) fn truncate(&mut self, count: usize) {
        for id in self.ids().skip(count).rev() {
            self.set_presence(id, Presence::Gone);
            // Its own seat is its team's last. The others keep their order.
            while self[id].seat() != id.index() {
                self.swap_seats(id, self.teams[self[id].team.index()].members[self[id].place as usize + 1]);
            }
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

    pub(crate) fn set_benched(&mut self, id: CharacterId, benched: bool) {
        self.combatants[id.index()].benched = benched;
        if self[id].is_alive() {
            self.set_alive(id);
        }
    }

    pub(crate) fn leave_behind(&mut self, id: CharacterId) {
        self.combatants[id.index()].left_behind = true;
    }

    /// Has it stand, or if it is benched, be in reserve.
    pub(crate) fn set_alive(&mut self, id: CharacterId) {
        self.combatants[id.index()].left_behind = false;
        self.set_presence(id, if self[id].benched { Presence::Reserve } else { Presence::Standing });
    }

    pub(crate) fn set_presence(&mut self, id: CharacterId, presence: Presence) {
        let before = std::mem::replace(&mut self.combatants[id.index()].presence, presence);
        let change = |counted| i32::from(presence == counted) - i32::from(before == counted);
        let Combatant { team, seat, place, .. } = self[id];
        let (group, standing) = (&mut self.teams[team.index()], change(Presence::Standing));
        let [stood, lived] = group.flags();
        group.reserves = group.reserves.wrapping_add_signed(change(Presence::Reserve));
        if standing != 0 {
            group.standing.change(place as usize, standing);
        }
        let [stands, lives] = group.flags();
        (self.teams_standing, self.teams_alive) =
            (self.teams_standing + stands - stood, self.teams_alive + lives - lived);
        if standing != 0 {
            self.everyone.standing.change(seat as usize, standing);
            self.standing_by_team.add(team.index(), standing);
            self.find_firsts(id);
        }
    }

    /// Brings `first` and `first_of_others` up to date after `changed` has risen or fallen.
    fn find_firsts(&mut self, changed: CharacterId) {
        let (before, Group { members, standing, .. }) = ([self.first, self.first_of_others], &self.everyone);
        let first = standing.next(0).map(|seat| members[seat]);
        let first_team = first.map(|first| self[first].team);
        let is_other = |id: &CharacterId| self.stands(*id) && Some(self[*id].team) != first_team;
        // Only a fall can move it on, and the search goes on from where it was: a battle's worth is one sweep.
        let known =
            || before.into_iter().flatten().chain([changed]).filter(is_other).min_by_key(|id| self[*id].seat);
        let later = || {
            let seats = successors(standing.next(self[before[1]?].seat()), |seat| standing.next(seat + 1));
            seats.map(|seat| members[seat]).find(is_other)
        };
        let first_of_others = if self.teams_standing > 1 { known().or_else(later) } else { None };
        (self.first, self.first_of_others) = (first, first_of_others);
    }

    /// Has two members of a team change seats.
    pub(crate) fn swap_seats(&mut self, a: CharacterId, b: CharacterId) {
        let before = [(a, self[a], self[b]), (b, self[b], self[a])];
        before.iter().for_each(|(id, ..)| self.set_presence(*id, Presence::Waiting));
        for (id, own, Combatant { seat, place, .. }) in before {
            self.displaced += u32::from(seat as usize != id.index());
            self.displaced -= u32::from(own.seat() != id.index());
            self.combatants[id.index()] = Combatant { seat, place, presence: Presence::Waiting, ..own };
            self.everyone.members[seat as usize] = id;
            self.teams[own.team.index()].members[place as usize] = id;
        }
        before.iter().for_each(|(id, own, _)| self.set_presence(*id, own.presence));
    }

    /// Gives a character a seat, and whoever has that its old one. False if it is not one of its team's.
    pub(crate) fn take_seat(&mut self, id: CharacterId, seat: usize) -> bool {
        let holder =
            self.everyone.members.get(seat).copied().filter(|holder| self[*holder].team == self[id].team);
        if let Some(holder) = holder.filter(|holder| *holder != id) {
            self.swap_seats(id, holder);
        }
        holder.is_some()
    }

    /// The character's place among those of its team who stand, from 1, or 0 if it does not stand.
    pub(crate) fn rank(&self, id: CharacterId) -> u32 {
        let Combatant { team, place, .. } = self[id];
        if self.stands(id) { self.teams[team.index()].standing.rank(place as usize) + 1 } else { 0 }
    }

    pub(crate) fn stands(&self, id: CharacterId) -> bool {
        self[id].presence == Presence::Standing
    }

    /// A win or a draw, if at most one team has anybody alive.
    #[inline(always)]
    pub(crate) fn decided(&self) -> Option<Ending> {
        let winner = || self.first.map(|first| self[first].team).or_else(|| self.team_with_only_reserves());
        (self.teams_alive <= 1).then(|| winner().map_or(Ending::Draw, Ending::Win))
    }

    #[inline(never)]
    pub(crate) fn team_with_only_reserves(&self) -> Option<TeamId> {
        let teams = if self.teams_alive > self.teams_standing { &self.teams[..] } else { &[] };
        teams.iter().position(|team| team.flags() == [0, 1]).map(TeamId::new)
    }

    pub(crate) fn count_reserves(&self, team: TeamId) -> u32 {
        self.teams.get(team.index()).map_or(0, |team| team.reserves)
    }

    #[inline(always)]
    pub(crate) fn first_enemy(&self, team: TeamId) -> Option<CharacterId> {
        if self[self.first?].team == team { self.first_of_others } else { self.first }
    }

    /// The first who stands among these ids.
    #[inline(always)]
    pub(crate) fn first_standing(&self, ids: Range<u32>) -> Option<CharacterId> {
        if self.displaced > 0 {
            return ids.map(|id| CharacterId::new(id as usize)).find(|id| self.stands(*id));
        }
        let first = self.everyone.standing.next(ids.start as usize);
        first.filter(|id| *id < ids.end as usize).map(CharacterId::new)
    }

    /// All the members of a team that have joined the battle, whatever has become of them.
    pub(crate) fn members(&self, team: TeamId) -> impl Iterator<Item = CharacterId> {
        let members = self.teams.get(team.index()).map_or(&[][..], |team| &team.members);
        members.iter().copied().filter(|id| self[*id].is_present())
    }

    /// The characters on `side` who are in `state`, as seen from `team`, in the order of their seats.
    #[inline(always)]
    pub(crate) fn on_side(&self, side: Side, team: TeamId, state: State) -> OnSide<'_> {
        let (group, has_allies) = match (side, &self.teams[..]) {
            (Side::Allies, teams) => (&teams[team.index()], false),
            (Side::Enemies, teams @ [_, _]) => (&teams[1 - team.index()], false),
            _ => (&self.everyone, side == Side::Enemies),
        };
        let without = has_allies.then_some(team);
        OnSide { roster: self, group, places: 0..group.members.len(), state, without }
    }

    /// All who stand, likewise.
    pub(crate) fn standing(&self) -> OnSide<'_> {
        self.on_side(Side::Everyone, TeamId::default(), State::Living)
    }

    /// One character as a side of its own, which is empty unless the character is in `state`.
    pub(crate) fn just(&self, id: CharacterId, state: State) -> OnSide<'_> {
        let seat = self[id].seat();
        OnSide { roster: self, group: &self.everyone, places: seat..seat + 1, state, without: None }
    }

    pub(crate) fn all_standing(&self) -> usize {
        self.everyone.standing.len() as usize
    }

    /// How many stand on `side`, as seen from `team`.
    pub(crate) fn count_standing(&self, side: Side, team: TeamId) -> u32 {
        let allies = self.teams.get(team.index()).map_or(0, |team| team.standing.len());
        match side {
            Side::Allies => allies,
            Side::Enemies => self.standing_by_team.total() - allies,
            _ => self.standing_by_team.total(),
        }
    }

    /// The character numbered `rank` among the standing members of `side`, going team by team.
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

impl CopyFrom for Roster {
    fn copy_from(&mut self, other: &Self) {
        if self.combatants == other.combatants {
            self.summoned.copy_from(&other.summoned);
        } else {
            self.clone_from(other);
        }
    }
}

/// The members of a group who are in one state.
pub(crate) struct OnSide<'a> {
    roster: &'a Roster,
    group: &'a Group,
    places: Range<usize>,
    state: State,
    without: Option<TeamId>,
}

impl Iterator for OnSide<'_> {
    type Item = CharacterId;

    #[inline(always)]
    fn next(&mut self) -> Option<CharacterId> {
        let Self { roster, group, state, without, .. } = *self;
        loop {
            if state == State::Living {
                self.places.start = group.standing.next(self.places.start)?;
            }
            let id = group.members[self.places.next()?];
            if (state == State::Living || roster[id].is(state))
                && without.is_none_or(|team| roster[id].team != team)
            {
                return Some(id);
            }
        }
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
        combatants.iter().for_each(|combatant| _ = roster.add(*combatant));
        roster.ids().zip(&combatants).for_each(|(id, combatant)| _ = roster.take_seat(id, combatant.seat()));
        Ok(roster)
    }
}
