//! The things that can wait on a battle's agenda.

use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;
use skirmish_rules::program::{
    Address, CardRoute, CharacterId, FeatureId, GrantId, Id, Moment, Party, Pile, Square, TriggerId, Word,
};

use super::decision::Decision;

/// The id of an event, or 0 for none.
pub(crate) type EventId = u64;

/// The four characters that a rule is about, by [`Party`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Parties {
    pub(crate) owner: CharacterId,
    pub(crate) target: CharacterId,
    pub(crate) source: CharacterId,
    pub(crate) subject: CharacterId,
}

impl Parties {
    pub(crate) fn only(who: CharacterId) -> Self {
        Self { owner: who, target: who, source: who, subject: who }
    }

    /// `owner` acts on `target`.
    pub(crate) fn acting(owner: CharacterId, target: CharacterId) -> Self {
        Self { owner, target, source: owner, subject: owner }
    }

    /// The parties of an action, whose subject is the character that it is aimed at: its area stays there while `target`
    /// goes through the characters in the area.
    pub(crate) fn aiming(owner: CharacterId, target: CharacterId) -> Self {
        Self { subject: target, ..Self::acting(owner, target) }
    }

    /// `owner` is acted on by `source`.
    pub(crate) fn affected(owner: CharacterId, source: CharacterId) -> Self {
        Self { owner, target: owner, source, subject: owner }
    }

    /// `owner` answers what `other` has done.
    pub(crate) fn answering(owner: CharacterId, other: CharacterId) -> Self {
        Self { owner, target: other, source: other, subject: owner }
    }

    /// In the order of [`Party`].
    pub(crate) fn to_array(self) -> [CharacterId; 4] {
        [self.owner, self.target, self.source, self.subject]
    }

    pub(crate) fn get(self, party: Party) -> CharacterId {
        self.to_array()[party as usize]
    }
}

/// What an effect is part of, for the log and for breakdowns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    #[default]
    Attack,
    /// A trigger of the ruleset or of a class.
    Trigger,
    /// An action of the scenario.
    Script,
    /// A program's own system.
    Code,
    Feature(GrantId),
}

impl Origin {
    pub(crate) fn grant(self) -> Option<GrantId> {
        if let Self::Feature(grant) = self { Some(grant) } else { None }
    }
}

/// What `kind`, `using` and `destination` ask about.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Occasion {
    pub(crate) kind: Option<Word>,
    pub(crate) using: Option<GrantId>,
    /// Where a step leads, or where an action's area is aimed.
    pub(crate) square: Option<Square>,
    /// The pile that `using` is in, if that is a card which effects can take.
    pub(crate) pile: Option<Pile>,
}

impl Occasion {
    pub(crate) fn of(kind: Option<Word>, using: Option<GrantId>) -> Self {
        Self { kind, using, square: None, pile: None }
    }
}

/// A moment, with what its triggers are told.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Cue {
    pub(crate) on: Moment,
    pub(crate) parties: Parties,
    pub(crate) occasion: Occasion,
    pub(crate) amount: Fixed,
    pub(crate) dealt: Fixed,
    /// The place on the agenda of what waits for them, which they can change.
    pub(crate) intercepts: Option<u32>,
    pub(crate) cause: EventId,
}

impl Cue {
    pub(crate) fn new(on: Moment, parties: Parties, cause: EventId) -> Self {
        let occasion = Occasion::default();
        Self { on, parties, occasion, amount: Fixed::ZERO, dealt: Fixed::ZERO, intercepts: None, cause }
    }

    pub(crate) fn using(self, using: Option<GrantId>) -> Self {
        Self { occasion: Occasion::of(None, using), ..self }
    }
}

/// A list of effects that is being run, or is waiting to start.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub(crate) address: Address,
    /// Where its parts of the agenda's `locals` and `picked` start.
    pub(crate) locals: u32,
    pub(crate) picked: u32,
    pub(crate) parties: Parties,
    pub(crate) origin: Origin,
    pub(crate) occasion: Occasion,
    pub(crate) trigger: Option<TriggerId>,
    /// The moment that it answers. A pending list with a moment and no trigger stands for a program's own systems.
    pub(crate) moment: Option<Moment>,
    /// The place on the agenda of what waits for it, which it can change.
    pub(crate) intercepts: Option<u32>,
    /// Whether the list is a trigger that has yet to check that it fires.
    pub(crate) pending: bool,
    pub(crate) finished: bool,
    /// Whether each was defeated or in reserve when it was chosen. Effects that need a standing character reach
    /// such characters too, but not characters who have fallen since.
    pub(crate) target_was_down: bool,
    pub(crate) owner_was_down: bool,
    pub(crate) subject_was_down: bool,
    /// Whether the list is an action whose `AfterAttack` or `AfterCast` waits just under it.
    pub(crate) has_sequel: bool,
    /// Whether the list is a trigger of a status.
    pub(crate) of_status: bool,
    pub(crate) cause: EventId,
}

/// One effect on its way to one character: who gets the credit, and what it is part of.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Delivery {
    pub(crate) to: CharacterId,
    pub(crate) by: CharacterId,
    pub(crate) origin: Origin,
    /// Where the locals of its list start.
    pub(crate) locals: Option<u32>,
    /// Whether the effect is meant to reach `to` even if that one is defeated.
    pub(crate) on_purpose: bool,
    pub(crate) quiet: bool,
    pub(crate) cause: EventId,
}

impl Delivery {
    /// What the engine itself does to a character, on behalf of `by`.
    pub(crate) fn by_rule(to: CharacterId, by: CharacterId, quiet: bool, cause: EventId) -> Self {
        Self { to, by, origin: Origin::Trigger, locals: None, on_purpose: true, quiet, cause }
    }

    /// A moment of the one that it is delivered to.
    pub(crate) fn cue(&self, on: Moment, cause: EventId) -> Cue {
        Cue::new(on, Parties::answering(self.to, self.by), cause).using(self.origin.grant())
    }

    /// What a list of effects does to one of its parties.
    #[inline(always)]
    pub(crate) fn of(frame: &Frame, party: Party, quiet: bool) -> Self {
        let Frame { parties: Parties { owner, target, source, subject }, origin, cause, .. } = *frame;
        let to = frame.parties.get(party);
        // What a status does to its bearer is the doing of whoever applied it.
        let by = if frame.of_status && to == owner { source } else { owner };
        let on_purpose = (frame.target_was_down && to == target)
            || (frame.owner_was_down && to == owner)
            || (frame.subject_was_down && to == subject);
        Self { to, by, origin, locals: Some(frame.locals), on_purpose, quiet, cause }
    }
}

/// A hit on its way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PendingHit {
    pub(crate) delivery: Delivery,
    pub(crate) amount: Fixed,
    pub(crate) kind: Option<Word>,
    pub(crate) mitigated: bool,
    /// Whether the hit adds to its list's `dealt`, rather than replacing that.
    pub(crate) one_of_several: bool,
    /// Whether a program's own system has given it another victim, whose triggers it has waited for.
    pub(crate) is_rerouted: bool,
    /// The health really lost, once it has landed.
    pub(crate) dealt: Option<Fixed>,
}

impl PendingHit {
    pub(crate) fn occasion(&self) -> Occasion {
        Occasion::of(self.kind, self.delivery.origin.grant())
    }
}

/// A character whose health has reached 0.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Fall {
    pub(crate) who: CharacterId,
    /// Who struck it down; the same one if nobody did.
    pub(crate) by: CharacterId,
    pub(crate) cause: EventId,
}

impl Fall {
    /// Who gets the credit, if anybody does.
    pub(crate) fn credited(self) -> Option<CharacterId> {
        Some(self.by).filter(|by| *by != self.who)
    }
}

/// A character and the reserve that takes its place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Switch {
    pub(crate) leaver: CharacterId,
    pub(crate) newcomer: CharacterId,
    pub(crate) quiet: bool,
    pub(crate) cause: EventId,
}

/// A walk that is under way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Walk {
    pub(crate) who: CharacterId,
    /// Where the walk has come to, and where it leads.
    pub(crate) at: Square,
    pub(crate) goal: Square,
    /// The most that the rest of it may cost.
    pub(crate) budget: u32,
    /// Whether the walk spends the walker's movement.
    pub(crate) spends: bool,
    /// Whether the walker had lost its turn before it set out, as when fear makes it run.
    pub(crate) began_hindered: bool,
    /// How many steps it has taken.
    pub(crate) steps: u32,
    pub(crate) quiet: bool,
    pub(crate) cause: EventId,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(u8)]
pub(crate) enum Task {
    Run(Frame),
    Decide(Decision),
    /// A hit that waits for the triggers that intercept it.
    Hit(PendingHit),
    /// A healing that does.
    Heal {
        delivery: Delivery,
        amount: Fixed,
    },
    /// A signal that does. Its amount then goes into the `local` with this index.
    Signal {
        amount: Fixed,
        local: u32,
    },
    /// A walk's next step and its cost, unless they have stopped it.
    Step(Walk, Option<(Square, u32)>),
    /// What is left of a hit or a healing that they have stopped.
    Cancelled,
    Fall(Fall),
    /// A character and a reserve change places, once the `Leaving` triggers are done.
    Switch(Switch),
    /// Ends the statuses that end with this one of their `source`, or with any if that has fallen.
    Release {
        source: CharacterId,
        status: Option<FeatureId>,
        cause: EventId,
    },
    /// Moves the rest of the cards that an effect moves, at random or as their holder picks them.
    MoveCards {
        delivery: Delivery,
        route: CardRoute,
        count: u32,
    },
    /// Puts a card away that has been played.
    PutAway {
        who: CharacterId,
        card: GrantId,
        cause: EventId,
    },
    /// Fires the triggers of a moment.
    Raise(Cue),
    /// Does so for each who stands, from the id `next` up to `end`. Any after that were summoned on the way.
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
    Expire(CharacterId),
    /// Does the effect that a program's own system has queued last. Only one that `revives` reaches the defeated.
    Queued {
        parties: Parties,
        revives: bool,
        /// The moment that the system answers, and the place of what waits for it.
        intercepts: Option<(Moment, u32)>,
        cause: EventId,
    },
    /// Experience, whose working may have been `shelved` in the log.
    Gain {
        who: CharacterId,
        xp: Fixed,
        quiet: bool,
        shelved: bool,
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
        /// In place of its profile's.
        level: Option<u32>,
        quiet: bool,
        cause: EventId,
    },
    /// Has those among these ids join the battle who have entered.
    Join {
        first: u32,
        end: u32,
    },
    /// Draws the consequences from components that a host or a saved battle has set.
    Review(CharacterId),
    /// Sends away all but the first `keep` characters.
    Dismiss {
        keep: u32,
    },
    /// Adds the characters that the scenario has gained.
    Enlist,
    /// Waits for entities to be spawned or despawned to match the roster.
    Spawn,
}

impl Task {
    /// The entry of one of the scenario's own characters.
    pub(crate) fn enter(who: CharacterId) -> Self {
        Self::Enter { who, by: None, level: None, quiet: true, cause: 0 }
    }

    /// Every character's id in it, for a change that keeps their order.
    pub(crate) fn visit_ids(&mut self, visit: &mut impl FnMut(&mut CharacterId)) {
        match self {
            Self::Run(Frame { parties, .. })
            | Self::Raise(Cue { parties, .. })
            | Self::Queued { parties, .. } => {
                let Parties { owner, target, source, subject } = parties;
                [owner, target, source, subject].into_iter().for_each(visit);
            }
            Self::Decide(decision) => decision.ids_mut().for_each(visit),
            Self::Hit(PendingHit { delivery, .. })
            | Self::Heal { delivery, .. }
            | Self::MoveCards { delivery, .. } => {
                [&mut delivery.to, &mut delivery.by].into_iter().for_each(visit)
            }
            Self::Fall(Fall { who, by: other, .. })
            | Self::Switch(Switch { leaver: who, newcomer: other, .. }) => {
                [who, other].into_iter().for_each(visit)
            }
            Self::Enter { who, by, .. } => [who].into_iter().chain(by).for_each(visit),
            Self::Step(Walk { who, .. }, _)
            | Self::Release { source: who, .. }
            | Self::PutAway { who, .. } => visit(who),
            Self::Gain { who, .. } | Self::CheckLevel { who, .. } | Self::LevelUp { who, .. } => visit(who),
            Self::Expire(who) | Self::Review(who) => visit(who),
            // Each is one past the id of a character.
            Self::RaiseForAll { next, end, .. } | Self::DoForTeam { next, end } => {
                for bound in [next, end].into_iter().filter(|bound| **bound > 0) {
                    let mut last = CharacterId::new(*bound as usize - 1);
                    visit(&mut last);
                    *bound = last.index() as u32 + 1;
                }
            }
            // The scenario's own characters come first, so their ids never change.
            Self::Join { .. } => {}
            Self::Signal { .. } | Self::Cancelled | Self::Dismiss { .. } | Self::Enlist | Self::Spawn => {}
        }
    }

    /// The event that it follows from, which only a log has.
    pub(crate) fn cause_mut(&mut self) -> Option<&mut EventId> {
        match self {
            Self::Hit(PendingHit { delivery, .. })
            | Self::Heal { delivery, .. }
            | Self::MoveCards { delivery, .. } => Some(&mut delivery.cause),
            Self::Run(Frame { cause, .. })
            | Self::Step(Walk { cause, .. }, _)
            | Self::Fall(Fall { cause, .. })
            | Self::Switch(Switch { cause, .. })
            | Self::Raise(Cue { cause, .. })
            | Self::Release { cause, .. }
            | Self::PutAway { cause, .. }
            | Self::RaiseForAll { cause, .. }
            | Self::Queued { cause, .. }
            | Self::Gain { cause, .. }
            | Self::CheckLevel { cause, .. }
            | Self::LevelUp { cause, .. }
            | Self::Enter { cause, .. } => Some(cause),
            Self::Decide(_)
            | Self::Join { .. }
            | Self::Signal { .. }
            | Self::Cancelled
            | Self::DoForTeam { .. }
            | Self::Expire(_) => None,
            Self::Review(_) | Self::Dismiss { .. } | Self::Enlist | Self::Spawn => None,
        }
    }

    /// What `SetAmount` changes, if it is waiting for triggers.
    pub(crate) fn amount(&mut self) -> Option<&mut Fixed> {
        match self {
            Self::Hit(PendingHit { amount, .. })
            | Self::Heal { amount, .. }
            | Self::Signal { amount, .. } => Some(amount),
            _ => None,
        }
    }
}
