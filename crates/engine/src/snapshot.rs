//! A copy of a battle between two passes, without its dice and its log.
//!
//! Taking one and putting it back are `clone_from` on each component, so they reuse their memory. Its *key*
//! is the same state as compact bytes, under which exact odds merge equal states. Both are good only within
//! one process; a [`SavedBattle`](crate::SavedBattle) is good for ever.

use std::any::Any;
use std::mem::take;
use std::ops::Range;

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize, Serializer};
use skirmish_formula::Fixed;
use skirmish_rules::Payload;
use skirmish_rules::program::{CharacterId, Program, TeamId};
use smallvec::SmallVec;

use crate::character::{Copied, Pool, Read, Store, StoreMut};
use crate::copy::CopyFrom;
use crate::extend::{Encoded, Extensions};
use crate::saved::SaveError;
use crate::secrets;
use crate::state::{Agenda, BattleState, Counters, Flow, FlowData, Guard, Intent, Offered, Roster, Stage};

/// A copy of a battle.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Snapshot {
    flow: Flow,
    pub(crate) roster: Roster,
    agenda: Agenda,
    characters: Vec<Copied>,
    /// A program's own components, each with the index of its kind and its bearer.
    #[serde(skip)]
    pub(crate) own: Vec<(usize, CharacterId, Payload)>,
}

/// How far a battle has come. A key may leave its counters out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// How many actions of the queue have begun.
    pub step: u32,
    /// How many fights have been closed.
    pub fights: u32,
    /// The round of the current fight.
    pub round: u32,
    /// The most rounds that the current fight may take.
    pub max_rounds: Option<u32>,
    /// The actions so far.
    pub actions: u64,
    /// The rounds so far, in all fights.
    pub rounds: u64,
}

impl Snapshot {
    pub(crate) fn take(&mut self, state: &BattleState, characters: &impl Store) {
        self.flow.clone_from(&state.flow);
        self.roster.copy_from(&state.roster);
        self.agenda.copy_from(&state.agenda);
        self.characters.resize_with(state.roster.all().len(), Copied::default);
        self.characters.iter_mut().zip(state.roster.ids()).for_each(|(copy, who)| copy.take(characters, who));
    }

    pub(crate) fn put_state(&self, state: &mut BattleState) {
        state.flow.clone_from(&self.flow);
        state.roster.copy_from(&self.roster);
        state.agenda.copy_from(&self.agenda);
        (state.guard, state.is_resting) = (Guard::default(), false);
        state.fallen.forget();
        state.offers.clear();
    }

    pub(crate) fn put_characters(&self, characters: &mut impl StoreMut) {
        self.characters.iter().zip(self.roster.ids()).for_each(|(copy, who)| copy.put(characters, who));
    }

    /// How far its battle has come.
    pub fn progress(&self, program: &Program) -> Progress {
        Progress::of(&self.flow, program)
    }

    /// What named choices have offered in the turn or queued action that is under way or has just ended.
    pub fn recent_offers(&self) -> &[Offered] {
        self.flow.recent_offers()
    }

    /// Takes out what a team cannot see, and says whether there was any. The battle then starts by drawing those hands
    /// and declaring those actions anew. So two copies that the team cannot tell apart become equal.
    pub fn conceal(&mut self, program: &Program, team: TeamId) -> bool {
        let Self { flow, roster, agenda, characters, .. } = self;
        let waiting = agenda.tasks().len();
        secrets::withdraw_plans(flow, agenda, |who| roster[who].team != team);
        secrets::return_hands(program, roster, team, characters, agenda);
        agenda.tasks().len() > waiting
    }

    /// Has the members of a team that have declared an action declare again, and returns what they had declared.
    pub fn withdraw_plans(&mut self, team: TeamId) -> Vec<(CharacterId, Intent)> {
        secrets::withdraw_plans(&mut self.flow, &mut self.agenda, |who| self.roster[who].team == team)
    }

    /// Replaces `key` with its own. Equal keys have equal futures, given their progress. It has the counters
    /// that a formula may read, except for the round, which [each path](crate::Path) watches.
    pub fn key(
        &self,
        program: &Program,
        extensions: &Extensions,
        key: &mut Vec<u8>,
    ) -> Result<(), SaveError> {
        let own =
            encode_own(extensions, self.own.iter().map(|(kind, who, copy)| (*kind, *who, &**copy as _)))?;
        let Self { flow, roster, agenda, characters, own: _ } = self;
        let essence = agenda.has_choice().then(|| agenda.essence(program));
        let agenda = essence.as_ref().unwrap_or(agenda);
        write_amounts(characters.iter().flat_map(Copied::pools), key);
        write_rest(program, (flow, roster, agenda), characters, &own, key);
        Ok(())
    }

    /// The part of a key that says what is in each pool, by character and then by pool, in eight bytes each.
    #[inline]
    pub fn amounts_in(key: &[u8]) -> Range<usize> {
        4..u32::from_le_bytes([key[0], key[1], key[2], key[3]]) as usize
    }

    /// The state that has this key, at this progress.
    pub fn from_key(key: &[u8], extensions: &Extensions, at: &Progress) -> Self {
        const SOUND: &str = "a key is read as it was written";
        let amounts = Self::amounts_in(key);
        let (mut snapshot, own): (Self, OwnKey) = postcard::from_bytes(&key[amounts.end..]).expect(SOUND);
        let pools = snapshot.characters.iter_mut().flat_map(Copied::pools_mut);
        for (pool, amount) in pools.zip(key[amounts].as_chunks().0) {
            pool.set_current(Fixed::from_millionths(i64::from_le_bytes(*amount)));
        }
        let read = |(kind, who, bytes): (usize, _, Encoded)| {
            (kind, who, (extensions.components()[kind].decode)(&bytes).expect(SOUND))
        };
        snapshot.own = own.into_iter().map(read).collect();
        snapshot.flow.set_counters(Counters { round: at.round, rounds: at.rounds, actions: at.actions });
        snapshot
    }
}

impl Progress {
    pub(crate) fn of(flow: &Flow, program: &Program) -> Self {
        let FlowData { step, fight, counters: Counters { round, rounds, actions }, .. } = **flow;
        let fights = (flow.results.fights.len() - usize::from(flow.stage == Stage::FightEnded)) as u32;
        let max_rounds = fight.map(|fight| program.script.fights[fight].max_rounds);
        Self { step, fights, round, max_rounds, actions, rounds }
    }
}

/// A program's own components in a key, each with the index of its kind and its bearer.
pub(crate) type OwnKey = SmallVec<[(usize, CharacterId, Encoded); 4]>;

pub(crate) fn encode_own<'a>(
    extensions: &Extensions,
    own: impl Iterator<Item = (usize, CharacterId, &'a dyn Any)>,
) -> Result<OwnKey, SaveError> {
    own.map(|(index, who, value)| {
        let kind = &extensions.components()[index];
        let encoded =
            (kind.encode)(value).map_err(|cause| SaveError::Component { name: kind.name.clone(), cause })?;
        Ok((index, who, encoded))
    })
    .collect()
}

/// Replaces `key` with that which a copy of a battle would have.
pub(crate) fn key_of(
    program: &Program,
    state: &BattleState,
    characters: &impl Store,
    own: &OwnKey,
    key: &mut Vec<u8>,
) {
    struct Lent<'a, S>(&'a Roster, &'a S);

    impl<S: Store> Serialize for Lent<'_, S> {
        fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
            serializer.collect_seq(self.0.ids().map(|who| Copied::lend(self.1, who).expect("nobody is gone")))
        }
    }

    let BattleState { flow, roster, agenda, .. } = state;
    let pools_of = |who| program.rules.pools.ids().map(move |pool| characters.pool(who, pool));
    write_amounts(roster.ids().flat_map(pools_of), key);
    write_rest(program, (flow, roster, agenda), &Lent(roster, characters), own, key);
}

/// Starts a key with where its amounts end, and then those amounts.
fn write_amounts(pools: impl Iterator<Item = Pool>, key: &mut Vec<u8>) {
    key.resize(4, 0);
    pools.for_each(|pool| key.extend_from_slice(&pool.current().millionths().to_le_bytes()));
    let end = key.len() as u32;
    key[..4].copy_from_slice(&end.to_le_bytes());
}

/// Adds the fields of a [`Snapshot`] in their order, and then the counters that can change the future.
fn write_rest(
    program: &Program,
    state: (&Flow, &Roster, &Agenda),
    characters: &impl Serialize,
    own: &OwnKey,
    key: &mut Vec<u8>,
) {
    let (uses, Counters { rounds, actions, .. }) = (&program.uses, state.0.counters);
    let read = (uses.rounds.then_some(rounds), uses.actions.then_some(actions));
    *key = postcard::serialize_with_flavor(&(state, characters, own, read), KeyWriter(take(key)))
        .expect("a `Vec` takes any state");
}

/// Most fields are a byte or a few, for which a call of `memcpy` takes far longer than the copying.
struct KeyWriter(Vec<u8>);

impl Flavor for KeyWriter {
    type Output = Vec<u8>;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [byte] => self.0.push(byte),
            [a, b, c, d] => self.0.extend_from_slice(&[a, b, c, d]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}
