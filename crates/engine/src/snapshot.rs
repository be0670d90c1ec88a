//! A copy of a battle between two passes, without its dice and its log.
//!
//! Taking one and putting it back are `clone_from` on each component, so they reuse their memory. Its *key*
//! is the same state as compact bytes, under which exact odds merge equal states. Both are good only within
//! one process; a [`SavedBattle`](crate::SavedBattle) is good for ever.

use std::mem::take;

use serde::{Deserialize, Serialize};
use skirmish_rules::Payload;
use skirmish_rules::program::{CharacterId, Id, Program};

use crate::character::{Copied, Store, StoreMut};
use crate::extend::Extensions;
use crate::saved::SaveError;
use crate::state::{Agenda, BattleState, Counters, Flow, Frame, Guard, Intent, Pacing, Roster, Task};

/// A copy of a battle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    flow: Flow,
    pub(crate) roster: Roster,
    agenda: Agenda,
    offered: Vec<Intent>,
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
    #[inline]
    pub(crate) fn take(&mut self, state: &BattleState, characters: &impl Store) {
        self.flow.clone_from(&state.flow);
        self.flow.pacing = Pacing::default();
        self.roster.clone_from(&state.roster);
        self.agenda.clone_from(&state.agenda);
        self.offered.clone_from(&state.offered);
        self.characters.resize_with(state.roster.all().len(), Copied::default);
        self.characters.iter_mut().zip(state.roster.ids()).for_each(|(copy, who)| copy.take(characters, who));
    }

    #[inline]
    pub(crate) fn put_state(&self, state: &mut BattleState) {
        state.flow.clone_from(&self.flow);
        state.roster.clone_from(&self.roster);
        state.agenda.clone_from(&self.agenda);
        state.offered.clone_from(&self.offered);
        state.guard = Guard::default();
    }

    #[inline]
    pub(crate) fn put_characters(&self, characters: &mut impl StoreMut) {
        self.characters.iter().zip(self.roster.ids()).for_each(|(copy, who)| copy.put(characters, who));
    }

    /// How far its battle has come.
    pub fn progress(&self, program: &Program) -> Progress {
        let Flow { step, fight, counters: Counters { round, rounds, actions }, .. } = self.flow;
        let fights = fight.map_or(self.flow.fights.len(), Id::index) as u32;
        Progress {
            step,
            fights,
            round,
            max_rounds: fight.map(|fight| program.script.fights[fight].max_rounds),
            actions,
            rounds,
        }
    }

    /// Clears the locals that will not be read again, so that situations which differ only in those are one.
    #[inline]
    pub fn forget_dead_locals(&mut self, program: &Program) {
        for task in &self.agenda.tasks {
            // A trigger's `when` is no instruction of its list.
            if let Task::Run(frame @ Frame { pending: false, finished: false, .. }) = task {
                let locals = &mut self.agenda.locals[frame.locals as usize..];
                program.inputs[frame.address as usize].dead.clear(locals);
            }
        }
    }

    /// Replaces `key` with its own. Equal keys have equal futures, given their progress. It has the counters
    /// that a formula may read, except for the round, which a [`Tape`](crate::Tape) watches.
    pub fn key(
        &self,
        program: &Program,
        extensions: &Extensions,
        key: &mut Vec<u8>,
    ) -> Result<(), SaveError> {
        // A program's components go as RON, the one form that they are known to come back from.
        let text = |(kind, who, copy): &(usize, CharacterId, Payload)| {
            Ok((*kind, *who, extensions.components()[*kind].save(copy)?))
        };
        let own = self.own.iter().map(text).collect::<Result<Vec<_>, _>>()?;
        // A counter that no formula reads cannot change the future.
        let (uses, Counters { rounds, actions, .. }) = (&program.uses, self.flow.counters);
        let read = (uses.rounds.then_some(rounds), uses.actions.then_some(actions));
        key.clear();
        *key = postcard::to_extend(&(self, own, read), take(key)).expect("a `Vec` takes any state");
        Ok(())
    }

    /// The state that has this key, at this progress.
    pub fn from_key(key: &[u8], extensions: &Extensions, at: &Progress) -> Self {
        const SOUND: &str = "a key is read as it was written";
        let (mut snapshot, own): (Self, Vec<(usize, CharacterId, &str)>) =
            postcard::from_bytes(key).expect(SOUND);
        let read = |(kind, who, text): (usize, _, _)| {
            (kind, who, (extensions.components()[kind].read)(text).expect(SOUND))
        };
        snapshot.own = own.into_iter().map(read).collect();
        snapshot.flow.counters = Counters { round: at.round, rounds: at.rounds, actions: at.actions };
        snapshot
    }
}
