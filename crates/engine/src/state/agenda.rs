//! What a battle still has to do before its turn goes on: a stack of tasks.
//!
//! Triggers are pushed on top of what set them off, which is what makes them run depth first.

use skirmish_formula::Fixed;
use skirmish_rules::program::{
    Address, CharacterId, FEW_LOCALS, FeatureId, GrantId, Moment, PARAMS, Party, PoolId, ProfileId,
    TriggerId, Word,
};

use super::EventId;

/// The three characters that a rule is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Parties {
    pub(crate) owner: CharacterId,
    pub(crate) target: CharacterId,
    pub(crate) source: CharacterId,
}

impl Parties {
    #[inline]
    pub(crate) fn only(who: CharacterId) -> Self {
        Self { owner: who, target: who, source: who }
    }

    /// `owner` acts on `target`.
    #[inline]
    pub(crate) fn acting(owner: CharacterId, target: CharacterId) -> Self {
        Self { owner, target, source: owner }
    }

    /// `owner` is acted on by `source`.
    #[inline]
    pub(crate) fn affected(owner: CharacterId, source: CharacterId) -> Self {
        Self { owner, target: owner, source }
    }

    #[inline]
    pub(crate) fn by_bank(self) -> [CharacterId; 3] {
        [self.owner, self.target, self.source]
    }

    #[inline]
    pub(crate) fn get(self, party: Party) -> CharacterId {
        self.by_bank()[party as usize]
    }
}

/// What an effect is part of, for the log and for breakdowns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    #[default]
    Attack,
    /// A trigger of the ruleset or of a class.
    Trigger,
    /// An action of the scenario.
    Script,
    /// A user's system.
    Code,
    Feature(GrantId),
}

impl Origin {
    #[inline]
    pub(crate) fn grant(self) -> Option<GrantId> {
        if let Self::Feature(grant) = self { Some(grant) } else { None }
    }
}

/// What `kind` and `using` ask about.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Occasion {
    pub(crate) kind: Option<Word>,
    pub(crate) using: Option<GrantId>,
}

/// A list of effects that is being run, or is waiting to start.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    pub(crate) address: Address,
    /// Where its part of [`Agenda::locals`] starts.
    pub(crate) locals: u32,
    /// Where its part of [`Agenda::picked`] starts.
    pub(crate) picked: u32,
    pub(crate) parties: Parties,
    pub(crate) origin: Origin,
    pub(crate) occasion: Occasion,
    pub(crate) trigger: Option<TriggerId>,
    /// The place on the stack of the hit that it intercepts.
    pub(crate) intercepts: Option<u32>,
    /// Whether it is a trigger that has yet to check that it fires.
    pub(crate) pending: bool,
    pub(crate) finished: bool,
    /// Whether the target was chosen while defeated, and so is meant to be.
    pub(crate) target_was_down: bool,
    pub(crate) owner_was_down: bool,
    /// Whether it is a trigger of a status.
    pub(crate) of_status: bool,
    pub(crate) cause: EventId,
}

/// A hit on its way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Blow {
    pub(crate) attacker: CharacterId,
    pub(crate) victim: CharacterId,
    pub(crate) amount: Fixed,
    pub(crate) kind: Option<Word>,
    pub(crate) origin: Origin,
    /// Where the locals of the list that dealt it start.
    pub(crate) locals: Option<u32>,
    pub(crate) mitigated: bool,
    pub(crate) one_of_several: bool,
    pub(crate) quiet: bool,
    /// The health really lost, once it has landed.
    pub(crate) dealt: Option<Fixed>,
    pub(crate) cause: EventId,
}

impl Blow {
    #[inline]
    pub(crate) fn occasion(&self) -> Occasion {
        Occasion { kind: self.kind, using: self.origin.grant() }
    }
}

/// A character whose health has reached 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fall {
    pub(crate) who: CharacterId,
    /// Who gets the credit; the same one if nobody does.
    pub(crate) by: CharacterId,
    pub(crate) cause: EventId,
}

/// An effect that a user's system has asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Damage { amount: Fixed, kind: Option<Word> },
    Change { pool: PoolId, amount: Fixed },
    Revive { health: Fixed },
    Apply { status: FeatureId, turns: Option<u32> },
    Remove { status: Word },
    Perform { ability: Option<FeatureId> },
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Task {
    Run {
        frame: Frame,
    },
    /// A hit that waits for the triggers that intercept it.
    Hit {
        blow: Blow,
    },
    Fall {
        fall: Fall,
    },
    /// Fires a character's triggers for a moment.
    Raise {
        on: Moment,
        parties: Parties,
        occasion: Occasion,
        cause: EventId,
    },
    /// Does so for each character, from the one numbered `next` up to `end`. Any after that were summoned on the way.
    RaiseForAll {
        on: Moment,
        next: u32,
        end: u32,
        cause: EventId,
    },
    /// Runs the queue's current action for each member of its team, likewise.
    DoForTeam {
        next: u32,
        end: u32,
    },
    /// Ends those of a character's statuses that have no turns left.
    Expire {
        who: CharacterId,
    },
    Requested {
        request: Request,
        parties: Parties,
        cause: EventId,
    },
    Gain {
        who: CharacterId,
        xp: Fixed,
        quiet: bool,
        cause: EventId,
    },
    CheckLevel {
        who: CharacterId,
        cause: EventId,
    },
    LevelUp {
        who: CharacterId,
        cause: EventId,
    },
    /// Brings a new character to its level and fills its pools; one that was summoned `by` another then joins.
    Enter {
        who: CharacterId,
        by: Option<CharacterId>,
        quiet: bool,
        cause: EventId,
    },
    /// Works out a restored character's stats.
    Refresh {
        who: CharacterId,
    },
    Summon {
        profile: ProfileId,
        by: CharacterId,
        quiet: bool,
        cause: EventId,
    },
    /// Despawns the summons.
    Dismiss {},
}

/// How often a limited trigger has fired for a character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub(crate) who: CharacterId,
    pub(crate) trigger: TriggerId,
    pub(crate) times: u32,
}

/// What has happened in the current pass, for the later phases of that pass. It is no part of the state.
#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Pass {
    pub(crate) turn_started: Option<CharacterId>,
    pub(crate) turn_ended: Option<CharacterId>,
    pub(crate) blow: Option<Blow>,
    pub(crate) fall: Option<Fall>,
    /// The address of a `Custom` effect, whom it is about, and its cause.
    pub(crate) custom: Option<(Address, Parties, EventId)>,
    /// What users' systems have asked for in the current phase, in order.
    pub(crate) requests: Vec<Task>,
}

#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Agenda {
    pub(crate) tasks: Vec<Task>,
    pub(crate) locals: Vec<f64>,
    /// How many effects the current action has run.
    pub(crate) effects: u32,
    pub(crate) turns_this_round: u32,
    /// The targets that loops have yet to visit, the next last, each with whether it was picked while defeated.
    pub(crate) picked: Vec<(CharacterId, bool)>,
    /// Both sorted by character and trigger.
    pub(crate) uses_this_turn: Vec<Use>,
    pub(crate) pass: Pass,
    /// The triggers that are running, none of which may fire again.
    pub(crate) chain: Vec<(CharacterId, TriggerId)>,
    pub(crate) uses_this_fight: Vec<Use>,
}

impl Agenda {
    /// Pushes a list of effects that needs `size` locals, the first of which are `locals`.
    #[inline(always)]
    pub(crate) fn push_frame(&mut self, frame: Frame, locals: &[f64], size: u32) {
        let start = self.locals.len();
        if size as usize <= FEW_LOCALS && locals.len() <= PARAMS {
            // A few fixed stores, where an exact length would take two calls.
            let [amount, stacks, dealt] = locals.first_chunk().copied().unwrap_or_default();
            let few: [f64; FEW_LOCALS] = [amount, stacks, dealt, 0.0, 0.0, 0.0];
            self.locals.extend_from_slice(&few);
        } else {
            self.push_many_locals(locals, size);
        }
        self.tasks.push(Task::Run {
            frame: Frame { locals: start as u32, picked: self.picked.len() as u32, ..frame },
        });
    }

    #[inline(never)]
    fn push_many_locals(&mut self, locals: &[f64], size: u32) {
        let end = self.locals.len() + locals.len().max(size as usize).max(FEW_LOCALS);
        self.locals.extend_from_slice(locals);
        self.locals.resize(end, 0.0);
    }

    /// Whether it is empty, and can [`start`](Self::start) without allocating.
    #[inline(always)]
    pub(crate) fn has_room(&self) -> bool {
        self.tasks.is_empty() && self.tasks.capacity() > 0 && self.locals.capacity() >= FEW_LOCALS
    }

    /// Puts a list with few locals on an agenda that [has room](Self::has_room).
    #[inline(always)]
    pub(crate) fn start(&mut self, frame: Frame, locals: &[f64; FEW_LOCALS]) {
        // Told that they are empty, the compiler leaves out the code that would make room.
        self.tasks.clear();
        self.tasks.push(Task::Run { frame });
        self.locals.clear();
        self.locals.extend_from_slice(locals);
    }

    /// The list that is being run.
    #[inline(always)]
    pub(crate) fn top(&self) -> &Frame {
        let Some(Task::Run { frame }) = self.tasks.last() else { unreachable!("a list is being run") };
        frame
    }

    #[inline(always)]
    pub(crate) fn top_mut(&mut self) -> &mut Frame {
        let Some(Task::Run { frame }) = self.tasks.last_mut() else { unreachable!("a list is being run") };
        frame
    }

    /// Empties the agenda if all that it has is an action's own list, and that has ended.
    #[inline(always)]
    pub(crate) fn drop_sole_list(&mut self) -> bool {
        let has_ended =
            matches!(self.tasks[..], [Task::Run { frame: Frame { finished: true, trigger: None, .. } }]);
        if has_ended {
            self.tasks.clear();
            self.locals.clear();
            self.picked.clear();
        }
        has_ended
    }

    /// Pops the lists on top that have ended or been cancelled.
    #[inline(always)]
    pub(crate) fn drop_finished(&mut self) {
        if self.drop_sole_list() {
            return;
        }
        while let Some(Task::Run { frame }) = self.tasks.last()
            && frame.finished
        {
            self.locals.truncate(frame.locals as usize);
            self.picked.truncate(frame.picked as usize);
            if frame.trigger.is_some() && !frame.pending {
                self.chain.pop();
            }
            self.tasks.pop();
        }
    }
}
