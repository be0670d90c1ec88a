//! The system parameters that yield what has happened in this pass.
//!
//! Systems run once a pass, not once a turn, and a `World` holds many battles. So each of these calls
//! back just for the occurrences of this pass that concern its component, with that battle's [`Context`].

use std::any::{TypeId, type_name};
use std::marker::PhantomData;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish_rules::program::{CharacterId, Effect, Op, Side, State};
use smallvec::SmallVec;

use super::access::{Access, Loan};
use super::context::Context;
use super::hit::Hit;
use super::needs::{BattleParam, Needs};
use crate::character::CharacterHandle;
use crate::phase::Phase;
use crate::prompt::Choice;
use crate::state::{BattleState, PendingHit, Policy};

macro_rules! bearer_params {
    ($($(#[$doc:meta])* $name:ident from $phase:ident for $occurrence:ident;)*) => {$(
        $(#[$doc])*
        #[derive(SystemParam)]
        pub struct $name<'w, 's, T: Component<Mutability = Mutable>> {
            access: Access<'w, 's, T>,
        }

        impl<T: Component<Mutability = Mutable>> BattleParam for $name<'_, '_, T> {
            fn needs(needs: &mut Needs) {
                needs.add::<T>(Phase::$phase);
                needs.bearers::<T>(|state| state.pass.$occurrence.is_some());
            }

            fn borrowing<'w>(loan: &mut Option<Loan<'w>>) -> Option<$name<'w, 'w, T>> {
                Some($name { access: Access::borrowing(loan)? })
            }
        }
    )*};
}

bearer_params! {
    /// The hits of this pass that a character with `T` deals or takes.
    ///
    /// In [`Phase::Outgoing`] a hit has yet to be mitigated; in [`Phase::Mitigate`] it has been; from
    /// [`Phase::Apply`] on it has landed.
    Hits from Resolve for hit;
    /// The turns that characters with `T` begin in this pass. In [`Phase::BeginTurn`], what is queued happens before they choose.
    TurnStarts from BeginTurn for turn_started;
    /// The turns that characters with `T` end in this pass.
    TurnEnds from EndTurn for turn_ended;
    /// The defeats of this pass, in battles that have a character with `T`.
    Defeats from Defeat for fall;
}

impl<T: Component<Mutability = Mutable>> Hits<'_, '_, T> {
    /// Calls `visit` for each hit that a character with `T` deals to another.
    pub fn dealt(&mut self, visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_>)) {
        self.each(|hit, _| Some(hit.delivery.by).filter(|attacker| *attacker != hit.delivery.to), visit);
    }

    /// Calls `visit` for each hit that a character with `T` takes.
    pub fn taken(&mut self, visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_>)) {
        self.each(|hit, _| Some(hit.delivery.to), visit);
    }

    /// For each hit, calls `visit` for every character with `T` who stands on the team of its victim and is not
    /// that one, in the order listed.
    pub fn taken_by_allies(&mut self, visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_>)) {
        self.each(|hit, context| allies_of(hit.delivery.to, context), visit);
    }

    /// Visits each hit once for each `T` on its attacker's team.
    pub fn dealt_by_allies(&mut self, visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_>)) {
        self.each(|hit, context| allies_of(hit.delivery.by, context), visit);
    }

    fn each<I: IntoIterator<Item = CharacterId>>(
        &mut self,
        hearers: fn(&PendingHit, &Context<'_>) -> I,
        mut visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_>),
    ) {
        self.access.each(
            // A hit that comes back from a new victim's triggers has been through the phases before mitigation.
            |BattleState { pass, .. }| {
                pass.hit.filter(|hit| !hit.is_rerouted || pass.has_new_victim || pass.mitigated)
            },
            |pending, bearers, context| {
                for who in hearers(&pending, context) {
                    // Each sees it as those before have left it.
                    let Some(pending) = context.combat.state.pass.hit else { return };
                    bearers.as_bearer(who, context, |state, context| {
                        context.cause = pending.delivery.cause;
                        let mut hit = context.hit(&pending);
                        visit(state, &mut hit, context);
                        context.change_hit(pending, &hit, type_name::<T>());
                    });
                }
            },
        );
    }
}

fn allies_of(who: CharacterId, context: &Context<'_>) -> SmallVec<[CharacterId; 8]> {
    let roster = &context.combat.state.roster;
    roster.on_side(Side::Allies, roster[who].team, State::Living).filter(|ally| *ally != who).collect()
}

/// The decisions that characters with `T` must make in this pass. It belongs in [`Phase::Choose`].
///
/// It takes the place of their tactics. So a player, a status's tactics and `--play` all come before it.
#[derive(SystemParam)]
pub struct Decisions<'w, 's, T: Component<Mutability = Mutable>> {
    access: Access<'w, 's, T>,
}

impl<T: Component<Mutability = Mutable>> BattleParam for Decisions<'_, '_, T> {
    fn needs(needs: &mut Needs) {
        needs.add::<T>(Phase::Choose);
        needs.bearers::<T>(|state| state.agenda.awaited().is_some());
        needs.decides = true;
    }

    fn borrowing<'w>(loan: &mut Option<Loan<'w>>) -> Option<Decisions<'w, 'w, T>> {
        Some(Decisions { access: Access::borrowing(loan)? })
    }
}

impl<T: Component<Mutability = Mutable>> Decisions<'_, '_, T> {
    /// Calls `visit` for each, with the legal choices. It returns one of them, or `None` to leave the decision to
    /// a later system, and in the end to the character's tactics.
    pub fn each(&mut self, mut visit: impl FnMut(&mut T, &[Choice], &mut Context<'_>) -> Option<Choice>) {
        self.access.each(
            |state| state.agenda.awaited().filter(|decision| state.policy(decision.who) == Policy::Tactics),
            |decision, bearers, context| {
                bearers.as_bearer(decision.who, context, |state, context| {
                    let prompt = context.prompt(decision);
                    let choices = Some(prompt.choices()).filter(|choices| *choices != [Choice::pass()]);
                    let Some(choice) = choices.and_then(|choices| visit(state, choices, context)) else {
                        return;
                    };
                    let help = "return one of those that it is given";
                    match prompt.intent(&choice) {
                        Ok(intent) => context.combat.state.agenda.answer(intent),
                        Err(_) => context.fail(format!("`{choice}` is not a legal choice"), help),
                    }
                });
            },
        );
    }
}

impl<T: Component<Mutability = Mutable>> TurnStarts<'_, '_, T> {
    /// Calls `visit` for each.
    pub fn each(&mut self, mut visit: impl FnMut(&mut T, &mut Context<'_>)) {
        self.access.each(
            |state| state.pass.turn_started,
            |who, bearers, context| bearers.as_bearer(who, context, &mut visit),
        );
    }
}

impl<T: Component<Mutability = Mutable>> TurnEnds<'_, '_, T> {
    /// Calls `visit` for each.
    pub fn each(&mut self, mut visit: impl FnMut(&mut T, &mut Context<'_>)) {
        self.access.each(
            |state| state.pass.turn_ended,
            |who, bearers, context| bearers.as_bearer(who, context, &mut visit),
        );
    }
}

impl<T: Component<Mutability = Mutable>> Defeats<'_, '_, T> {
    /// For each defeat, calls `visit` for every character with `T` who stands or has just fallen, in
    /// the order listed, with the fallen character and the character who gets the credit.
    pub fn each(
        &mut self,
        mut visit: impl FnMut(&mut T, CharacterHandle, Option<CharacterHandle>, &mut Context<'_>),
    ) {
        self.access.each(
            |state| state.pass.fall,
            |fall, bearers, context| {
                context.cause = fall.cause;
                let mut witnesses = Vec::from_iter(context.combat.state.roster.standing().chain([fall.who]));
                witnesses.sort_unstable();
                witnesses.dedup();
                for who in witnesses {
                    bearers.as_bearer(who, context, |state, context| {
                        visit(
                            state,
                            context.handle(fall.who),
                            fall.credited().map(|by| context.handle(by)),
                            context,
                        )
                    });
                }
            },
        );
    }
}

/// Stands for no component.
#[derive(Component)]
pub struct Nothing;

/// The `Custom` effects of this pass that name `E`. With a `T`, it also reaches that component of their targets.
#[derive(SystemParam)]
pub struct CustomEffects<'w, 's, E: Send + Sync + 'static, T: Component<Mutability = Mutable> = Nothing> {
    access: Access<'w, 's, T>,
    effect: PhantomData<E>,
}

impl<E: Send + Sync + 'static, T: Component<Mutability = Mutable>> BattleParam
    for CustomEffects<'_, '_, E, T>
{
    fn needs(needs: &mut Needs) {
        needs.add::<E>(Phase::Resolve);
        needs.bearers::<T>(|state| state.pass.custom.is_some());
        if TypeId::of::<T>() != TypeId::of::<Nothing>() {
            needs.add::<T>(Phase::Resolve);
        }
    }

    fn borrowing<'w>(loan: &mut Option<Loan<'w>>) -> Option<CustomEffects<'w, 'w, E, T>> {
        Some(CustomEffects { access: Access::borrowing(loan)?, effect: PhantomData })
    }
}

impl<E: Send + Sync + 'static, T: Component<Mutability = Mutable>> CustomEffects<'_, '_, E, T> {
    /// Calls `visit` with each effect's `with` and its target. [`Context::me`] is its owner.
    pub fn each(&mut self, mut visit: impl FnMut(&E, CharacterHandle, &mut Context<'_>)) {
        self.each_with_component(|effect, target, _, context| visit(effect, target, context));
    }

    /// Visits each use of the effect, with the target's `T` if the target has one.
    pub fn each_with_component(
        &mut self,
        mut visit: impl FnMut(&E, CharacterHandle, Option<&mut T>, &mut Context<'_>),
    ) {
        self.access.each(
            |state| state.pass.custom,
            |(address, parties, occasion, cause), bearers, context| {
                let op = &context.combat.program.code[address as usize];
                if let Op::Do { effect: Effect::Custom(payload), .. } = op
                    && let Some(effect) = payload.downcast_ref()
                {
                    (context.me, context.occasion, context.cause) = (parties.owner, occasion, cause);
                    let target = context.handle(parties.target);
                    bearers.with(parties.target, context, |borne, context| {
                        visit(effect, target, borne, context)
                    });
                }
            },
        );
    }
}
