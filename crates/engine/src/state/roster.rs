//! Who is in a battle, on which team, and whether they stand.
//!
//! Rules refer to characters by their index here, never by `Entity`, whose order is not stable.

use std::hint::select_unpredictable;
use std::iter::repeat_n;

use bevy_ecs::prelude::*;
use skirmish_formula::{AtHand, Fixed, Stream};
use skirmish_rules::program::{CharacterId, GrantSet, Id, PoolId, Program, Side, Table, TeamId};
use smallvec::SmallVec;

use super::counts::Counts;
use super::standing::Standing;
use super::{Battle, Ending, Presence, Seat, Summary};

/// The rank of whoever is not in the running. It is so large that adding a reading leaves it as it is.
const OUT: f64 = 1e100;
/// Up to here, stored numbers that differ do so by more than a comparison forgives.
const TOLD_APART: f64 = 1e8;

#[derive(Debug, Default)]
struct Team {
    members: SmallVec<[CharacterId; 8]>,
    standing: Standing,
}

impl Team {
    #[inline]
    fn member(&self, rank: usize) -> CharacterId {
        match self.members[..] {
            // Listed together, as crowds are, they are found without a cache miss.
            [first, .., last] if last.index() - first.index() + 1 == self.members.len() => {
                CharacterId::new(first.index() + rank)
            }
            _ => self.members[rank],
        }
    }
}

#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Roster {
    seats: Table<CharacterId, Seat>,
    /// Seat by seat, a copy of what is in each pool, of the level and of each stored stat, as formulas
    /// read them. They do so all the time, and finding a component costs more than most formulas do.
    readings: Vec<f64>,
    readings_each: usize,
    /// A bit for each of the first 64 who stands. That is asked all the time, and a seat is seldom in the cache.
    early_standing: u64,
    teams_standing: u32,
    team_of_first: TeamId,
    /// The first character who stands, and the first who stands on another team than that one.
    /// Between them they are everybody's first enemy.
    first: Option<CharacterId>,
    first_of_others: Option<CharacterId>,
    teams: Table<TeamId, Team>,
    everyone: Vec<CharacterId>,
    standing_by_team: Counts,
    /// How many have been summoned under each name.
    pub(crate) summons: Vec<u32>,
}

impl std::ops::Index<CharacterId> for Roster {
    type Output = Seat;
    #[inline]
    fn index(&self, id: CharacterId) -> &Seat {
        &self.seats[id]
    }
}

impl Roster {
    pub(crate) fn of(world: &World, battle: Entity) -> Option<&Self> {
        world.get::<Battle>(battle).map(|battle| &battle.roster)
    }

    pub(crate) fn of_mut(world: &mut World, battle: Entity) -> Option<&mut Self> {
        world.get_mut::<Battle>(battle).map(|battle| &mut battle.into_inner().roster)
    }

    pub(crate) fn seats(&self) -> &Table<CharacterId, Seat> {
        &self.seats
    }

    pub(crate) fn holds(&self, id: CharacterId, entity: Entity) -> bool {
        self.seats.get(id.index()).is_some_and(|seat| seat.handle.entity == entity)
    }

    pub(crate) fn find(&self, program: &Program, name: &str) -> Option<CharacterId> {
        let summons = self.seats.ids().skip(program.script.cast.len());
        let found = program
            .character(name)
            .or_else(|| summons.into_iter().find(|id| *self[*id].name(program, *id) == *name));
        found.filter(|id| id.index() < self.seats.len())
    }

    #[inline(always)]
    pub(crate) fn stands(&self, id: CharacterId) -> bool {
        match self.early_standing.checked_shr(id.index() as u32) {
            Some(bits) => bits & 1 == 1,
            None => self.seats[id].presence == Presence::Standing,
        }
    }

    /// Whether a character can act and be acted on, where being defeated is no obstacle if `lenient`.
    #[inline(always)]
    pub(crate) fn is_up(&self, id: CharacterId, lenient: impl FnOnce() -> bool) -> bool {
        self.stands(id) || (lenient() && self.seats[id].presence != Presence::Gone)
    }

    /// One of a character's readings; see [`Rules::reading_of`](skirmish_rules::program::Rules::reading_of).
    #[inline(always)]
    pub(crate) fn reading(&self, id: CharacterId, index: usize) -> f64 {
        self.readings[id.index() * self.readings_each + index]
    }

    #[inline]
    pub(crate) fn readings(&self, id: CharacterId) -> &[f64] {
        &self.readings[id.index() * self.readings_each..][..self.readings_each]
    }

    pub(crate) fn readings_mut(&mut self, id: CharacterId) -> &mut [f64] {
        &mut self.readings[id.index() * self.readings_each..][..self.readings_each]
    }

    /// What a formula about `parties` needs most often, with chance if it has a `stream`.
    #[inline(always)]
    pub(crate) fn at_hand<'a>(
        &'a self,
        parties: [CharacterId; 3],
        stream: Option<&'a mut Stream>,
    ) -> AtHand<'a> {
        let start = |party: usize| parties[party].index() * self.readings_each;
        AtHand { entries: &self.readings, banks: [start(0), start(1), start(2)], stream }
    }

    pub(crate) fn all_readings(&self) -> &[f64] {
        &self.readings
    }

    pub(crate) fn all_readings_mut(&mut self) -> &mut [f64] {
        &mut self.readings
    }

    /// Must follow every change to what is in a pool.
    #[inline(always)]
    pub(crate) fn note_pool(&mut self, id: CharacterId, pool: PoolId, content: Fixed) {
        self.readings[id.index() * self.readings_each + pool.index()] = content.get();
    }

    #[inline]
    pub(crate) fn set_summary(&mut self, id: CharacterId, summary: Summary) {
        self.seats[id].summary = summary;
    }

    #[inline(always)]
    pub(crate) fn kit_mut(&mut self, id: CharacterId) -> &mut GrantSet {
        &mut self.seats[id].kit
    }

    pub(crate) fn set_controlled(&mut self, id: CharacterId, controlled: bool) {
        self.seats[id].controlled = controlled;
    }

    /// Adds a seat for a character who is still waiting.
    pub(crate) fn add(&mut self, program: &Program, mut seat: Seat) -> CharacterId {
        let (others, stats) = (program.rules.level_reading() + 1, program.rules.stats.len());
        self.readings_each = others + stats;
        self.readings.extend(repeat_n(0.0, others).chain(repeat_n(f64::NAN, stats)));
        while self.teams.len() <= seat.team.index() {
            self.teams.push(Team::default());
            self.standing_by_team.grow();
        }
        let team = &mut self.teams[seat.team];
        seat.rank = team.members.len() as u32;
        let id = self.seats.push(seat);
        team.members.push(id);
        team.standing.make_room(team.members.len());
        self.everyone.push(id);
        id
    }

    /// Removes the last seat if there are more than `keep`, and returns its entity.
    pub(crate) fn remove_beyond(&mut self, keep: usize) -> Option<Entity> {
        let id = *self.everyone.last().filter(|id| id.index() >= keep)?;
        self.set_presence(id, Presence::Gone);
        let Seat { handle, team, .. } = self.seats[id];
        self.teams[team].members.pop();
        self.everyone.pop();
        self.seats.truncate(id.index());
        self.readings.truncate(id.index() * self.readings_each);
        Some(handle.entity)
    }

    #[inline(always)]
    pub(crate) fn set_presence(&mut self, id: CharacterId, presence: Presence) {
        let stood = std::mem::replace(&mut self.seats[id].presence, presence) == Presence::Standing;
        match (stood, presence == Presence::Standing) {
            (false, true) => self.rise(id),
            (true, false) => self.fall(id),
            _ => {}
        }
    }

    #[inline(always)]
    fn count(&mut self, id: CharacterId, change: i32) {
        self.early_standing ^= 1_u64.unbounded_shl(id.index() as u32);
        let Seat { team, rank, .. } = self.seats[id];
        let standing = &mut self.teams[team].standing;
        self.teams_standing -= u32::from(standing.total() > 0);
        standing.change(rank as usize, change);
        self.teams_standing += u32::from(standing.total() > 0);
        self.standing_by_team.add(team.index(), change);
    }

    #[inline(never)]
    fn rise(&mut self, id: CharacterId) {
        self.count(id, 1);
        let Some(first) = self.first else { return self.set_first(Some(id)) };
        if self.seats[first].team != self.seats[id].team {
            let later = first.max(id);
            self.first_of_others = Some(
                self.first_of_others.map_or(later, |other| if id < first { first } else { other.min(id) }),
            );
        }
        self.set_first(Some(first.min(id)));
    }

    /// Both searches only ever move forward, so a whole battle's worth takes one sweep.
    #[inline(never)]
    fn fall(&mut self, id: CharacterId) {
        self.count(id, -1);
        let standing_after = |start: CharacterId| {
            self.everyone[start.index() + 1..].iter().copied().filter(|other| self.stands(*other))
        };
        let first = if self.first == Some(id) { standing_after(id).next() } else { self.first };
        let stale = self.first_of_others.filter(|other| *other == id || Some(*other) == first);
        if let (Some(stale), Some(first)) = (stale, first) {
            let others =
                || standing_after(stale).find(|other| self.seats[*other].team != self.seats[first].team);
            self.first_of_others = if self.teams_standing > 1 { others() } else { None };
        }
        self.set_first(first);
    }

    fn set_first(&mut self, first: Option<CharacterId>) {
        (self.first, self.team_of_first) =
            (first, first.map_or(TeamId::default(), |first| self.seats[first].team));
    }

    /// A win or a draw, if at most one team stands.
    #[inline]
    pub(crate) fn decided(&self) -> Option<Ending> {
        (self.teams_standing <= 1)
            .then(|| self.first.map_or(Ending::Draw, |_| Ending::Win(self.team_of_first)))
    }

    #[inline]
    pub(crate) fn first_enemy(&self, team: TeamId) -> Option<CharacterId> {
        *select_unpredictable(team == self.team_of_first, &self.first_of_others, &self.first)
    }

    /// A list, in order, that holds at least everyone on `side` as seen from `team`.
    #[inline]
    pub(crate) fn including(&self, side: Side, team: TeamId) -> &[CharacterId] {
        match side {
            Side::Allies => &self.teams[team].members,
            Side::Enemies if self.teams.len() == 2 => &self.teams[TeamId::new(1 - team.index())].members,
            _ => &self.everyone,
        }
    }

    /// That list, if it holds nobody else. With more than two teams it has allies among the enemies.
    #[inline(always)]
    pub(crate) fn only(&self, side: Side, team: TeamId) -> Option<&[CharacterId]> {
        match (side, &*self.teams) {
            (Side::Enemies, teams @ [_, _]) => Some(&teams[!team.index() % 2].members),
            (Side::Enemies, _) => None,
            _ => Some(self.including(side, team)),
        }
    }

    /// Whoever stands among `candidates`, `qualifies` and has the lowest reading times `sign`, unless that cannot
    /// be told. Who stands and who is lowest are hard to predict, so it does without branches on either.
    #[inline(always)]
    pub(crate) fn lowest(
        &self,
        candidates: &[CharacterId],
        reading: usize,
        sign: f64,
        mut qualifies: impl FnMut(CharacterId) -> Option<bool>,
    ) -> Option<Option<CharacterId>> {
        let (mut best, mut lowest, mut sum) = (CharacterId::default(), OUT, 0.0);
        for &id in candidates {
            let is_in = self.stands(id) & qualifies(id)?;
            let rank = sign * self.reading(id, reading) + const { &[OUT, 0.0] }[usize::from(is_in)];
            best = select_unpredictable(rank < lowest, id, best);
            (lowest, sum) = (if rank < lowest { rank } else { lowest }, sum + rank);
        }
        // A reading that is not stored is NaN.
        let is_sure = !sum.is_nan() && (lowest.abs() < TOLD_APART || lowest == OUT);
        is_sure.then_some((lowest < OUT).then_some(best))
    }

    /// How many stand on `side`, as seen from `team`.
    #[inline]
    pub(crate) fn standing(&self, side: Side, team: TeamId) -> u32 {
        let allies = self.teams.get(team.index()).map_or(0, |team| team.standing.total());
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
                self.standing_by_team.find(rank + self.standing(Side::Allies, team))
            }
            _ => self.standing_by_team.find(rank),
        };
        let team = &self.teams[TeamId::new(team)];
        team.member(team.standing.find(rank))
    }
}
