//! The system parameters that yield what has happened in this pass.
//!
//! Systems run once a pass, not once a turn, and a `World` holds many battles. So each of these calls
//! back just for the occurrences of this pass that concern its component, with that battle's [`Context`].

use std::any::{TypeId, type_name};
use std::marker::PhantomData;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{FilteredAccess, QueryData, QueryFilter, ReadOnlyQueryData};
use bevy_ecs::system::SystemParam;
use skirmish_rules::program::{CharacterId, Effect, Op, Side, State};
use smallvec::SmallVec;

use super::context::Context;
use super::hit::Hit;
use crate::character::ReadQueries;
use crate::combat::BattleData;
use crate::observe::Defeat;
use crate::phase::Phase;
use crate::prompt::Choice;
use crate::state::{BattleState, PendingHit, Policy};

/// What a system's parameters require of its registration.
#[derive(Clone, Default)]
pub struct Needs {
    pub(super) types: Vec<(TypeId, &'static str)>,
    pub(super) earliest: Option<Phase>,
    pub(super) decides: bool,
    /// What each of its queries reads and writes.
    queries: Vec<fn(&mut World) -> FilteredAccess>,
}

impl Needs {
    fn add<T: 'static>(&mut self, earliest: Phase) {
        self.types.push((TypeId::of::<T>(), type_name::<T>()));
        self.earliest = self.earliest.max(Some(earliest));
    }

    fn query<D: QueryData, F: QueryFilter>(&mut self) {
        self.queries.push(|world| world.query_filtered::<D, F>().component_access().clone());
    }

    /// For a parameter that changes battles and the bearers of `T`.
    fn bearers<T: Component<Mutability = Mutable>>(&mut self) {
        self.query::<BattleData, ()>();
        self.query::<&mut T, ()>();
    }

    /// Whether one parameter writes what another uses, which Bevy would answer with a panic.
    pub(super) fn conflict(&self) -> bool {
        let mut world = World::new();
        let uses: Vec<_> = self.queries.iter().map(|access| access(&mut world)).collect();
        (0..uses.len()).any(|one| uses[..one].iter().any(|other| !uses[one].is_compatible(other)))
    }
}

/// A system parameter that cannot make a battle depend on anything but its own state and dice.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter of a battle system",
    note = "state in a `Local`, a resource or `Commands` would leak between battles; keep it in a registered component",
    note = "use `Hits`, `Decisions`, `TurnStarts`, `TurnEnds`, `Defeats`, `CustomEffects`, a read-only `Query` or `MessageReader<Defeat>`"
)]
pub trait BattleParam {
    /// `Needs` cannot be named outside this crate, which seals the trait.
    #[doc(hidden)]
    fn needs(needs: &mut Needs);
}

impl<D: ReadOnlyQueryData, F: QueryFilter> BattleParam for Query<'_, '_, D, F> {
    fn needs(needs: &mut Needs) {
        needs.query::<D, F>();
    }
}

impl BattleParam for MessageReader<'_, '_, Defeat> {
    fn needs(_: &mut Needs) {}
}

macro_rules! tuples {
    ($(($($param:ident),*))*) => {$(
        impl<$($param: BattleParam),*> BattleParam for ($($param,)*) {
            fn needs(_needs: &mut Needs) {
                $($param::needs(_needs);)*
            }
        }
    )*};
}

tuples!(()(A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));

#[derive(SystemParam)]
struct Access<'w, 's> {
    battles: Query<'w, 's, BattleData>,
    characters: ReadQueries<'w, 's>,
}

impl Access<'_, '_> {
    /// Calls `visit` for each battle in which `happened` finds something.
    fn each<H>(
        &mut self,
        happened: impl Fn(&BattleState) -> Option<H>,
        mut visit: impl FnMut(H, &mut Context<'_, '_, '_>),
    ) {
        for mut battle in &mut self.battles {
            if let Some(occurrence) = happened(&battle.state).filter(|_| !battle.state.guard.has_failed()) {
                visit(occurrence, &mut Context::new(battle.combat(&self.characters, None)));
            }
        }
    }
}

macro_rules! bearer_params {
    ($($(#[$doc:meta])* $name:ident from $phase:ident;)*) => {$(
        $(#[$doc])*
        #[derive(SystemParam)]
        pub struct $name<'w, 's, T: Component<Mutability = Mutable>> {
            access: Access<'w, 's>,
            bearers: Query<'w, 's, &'static mut T>,
        }

        impl<T: Component<Mutability = Mutable>> BattleParam for $name<'_, '_, T> {
            fn needs(needs: &mut Needs) {
                needs.add::<T>(Phase::$phase);
                needs.bearers::<T>();
            }
        }
    )*};
}

bearer_params! {
    /// The hits of this pass that a character with `T` deals or takes.
    ///
    /// In [`Phase::Outgoing`] a hit has yet to be mitigated; in [`Phase::Mitigate`] it has been; from
    /// [`Phase::Apply`] on it has landed.
    Hits from Resolve;
    /// The turns that characters with `T` begin in this pass. In [`Phase::BeginTurn`], what is queued happens before they choose.
    TurnStarts from BeginTurn;
    /// The turns that characters with `T` end in this pass.
    TurnEnds from EndTurn;
    /// The defeats of this pass, in battles that have a character with `T`.
    Defeats from Defeat;
}

/// Calls `visit` if `who` has the component.
fn as_bearer<T: Component<Mutability = Mutable>>(
    bearers: &mut Query<'_, '_, &mut T>,
    who: CharacterId,
    context: &mut Context<'_, '_, '_>,
    visit: impl FnOnce(&mut T, &mut Context<'_, '_, '_>),
) {
    if let Ok(mut state) = bearers.get_mut(context.entity(who)) {
        context.me = who;
        visit(&mut state, context);
    }
}

impl<T: Component<Mutability = Mutable>> Hits<'_, '_, T> {
    /// Calls `visit` for each hit that a character with `T` deals to another.
    pub fn dealt(&mut self, visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_, '_, '_>)) {
        self.each(|hit, _| Some(hit.delivery.by).filter(|attacker| *attacker != hit.delivery.to), visit);
    }

    /// Calls `visit` for each hit that a character with `T` takes.
    pub fn taken(&mut self, visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_, '_, '_>)) {
        self.each(|hit, _| Some(hit.delivery.to), visit);
    }

    /// For each hit, calls `visit` for every character with `T` who stands on the team of its victim and is not
    /// that one, in the order listed.
    pub fn taken_by_allies(&mut self, visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_, '_, '_>)) {
        self.each(|hit, context| allies_of(hit.delivery.to, context), visit);
    }

    /// The same for those on the team of its attacker.
    pub fn dealt_by_allies(&mut self, visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_, '_, '_>)) {
        self.each(|hit, context| allies_of(hit.delivery.by, context), visit);
    }

    fn each<I: IntoIterator<Item = CharacterId>>(
        &mut self,
        hearers: fn(&PendingHit, &Context<'_, '_, '_>) -> I,
        mut visit: impl FnMut(&mut T, &mut Hit, &mut Context<'_, '_, '_>),
    ) {
        self.access.each(
            // A hit that comes back from a new victim's triggers has been through the phases before mitigation.
            |BattleState { pass, .. }| {
                pass.hit.filter(|hit| !hit.is_rerouted || pass.has_new_victim || pass.mitigated)
            },
            |pending, context| {
                for who in hearers(&pending, context) {
                    // Each sees it as those before have left it.
                    let Some(pending) = context.combat.state.pass.hit else { return };
                    as_bearer(&mut self.bearers, who, context, |state, context| {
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

fn allies_of(who: CharacterId, context: &Context<'_, '_, '_>) -> SmallVec<[CharacterId; 8]> {
    let roster = &context.combat.state.roster;
    roster.on_side(Side::Allies, roster[who].team, State::Living).filter(|ally| *ally != who).collect()
}

/// The decisions that characters with `T` must make in this pass. It belongs in [`Phase::Choose`].
///
/// It takes the place of their tactics. So a player, a status's tactics and `--play` all come before it.
#[derive(SystemParam)]
pub struct Decisions<'w, 's, T: Component<Mutability = Mutable>> {
    access: Access<'w, 's>,
    bearers: Query<'w, 's, &'static mut T>,
}

impl<T: Component<Mutability = Mutable>> BattleParam for Decisions<'_, '_, T> {
    fn needs(needs: &mut Needs) {
        needs.add::<T>(Phase::Choose);
        needs.bearers::<T>();
        needs.decides = true;
    }
}

impl<T: Component<Mutability = Mutable>> Decisions<'_, '_, T> {
    /// Calls `visit` for each, with the legal choices. It returns one of them, or `None` to leave the decision to
    /// a later system, and in the end to the character's tactics.
    pub fn each(
        &mut self,
        mut visit: impl FnMut(&mut T, &[Choice], &mut Context<'_, '_, '_>) -> Option<Choice>,
    ) {
        self.access.each(
            |state| state.agenda.awaited().filter(|decision| state.policy(decision.who) == Policy::Tactics),
            |decision, context| {
                as_bearer(&mut self.bearers, decision.who, context, |state, context| {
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
    pub fn each(&mut self, mut visit: impl FnMut(&mut T, &mut Context<'_, '_, '_>)) {
        self.access.each(
            |state| state.pass.turn_started,
            |who, context| as_bearer(&mut self.bearers, who, context, &mut visit),
        );
    }
}

impl<T: Component<Mutability = Mutable>> TurnEnds<'_, '_, T> {
    /// Calls `visit` for each.
    pub fn each(&mut self, mut visit: impl FnMut(&mut T, &mut Context<'_, '_, '_>)) {
        self.access.each(
            |state| state.pass.turn_ended,
            |who, context| as_bearer(&mut self.bearers, who, context, &mut visit),
        );
    }
}

impl<T: Component<Mutability = Mutable>> Defeats<'_, '_, T> {
    /// For each defeat, calls `visit` for every character with `T` who stands or has just fallen, in
    /// the order listed, with the one who fell and whoever gets the credit.
    pub fn each(
        &mut self,
        mut visit: impl FnMut(&mut T, CharacterId, Option<CharacterId>, &mut Context<'_, '_, '_>),
    ) {
        self.access.each(
            |state| state.pass.fall,
            |fall, context| {
                context.cause = fall.cause;
                let mut witnesses = Vec::from_iter(context.combat.state.roster.standing().chain([fall.who]));
                witnesses.sort_unstable();
                witnesses.dedup();
                for who in witnesses {
                    as_bearer(&mut self.bearers, who, context, |state, context| {
                        visit(state, fall.who, fall.credited(), context)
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
    access: Access<'w, 's>,
    bearers: Query<'w, 's, &'static mut T>,
    effect: PhantomData<E>,
}

impl<E: Send + Sync, T: Component<Mutability = Mutable>> BattleParam for CustomEffects<'_, '_, E, T> {
    fn needs(needs: &mut Needs) {
        needs.add::<E>(Phase::Resolve);
        needs.bearers::<T>();
        if TypeId::of::<T>() != TypeId::of::<Nothing>() {
            needs.add::<T>(Phase::Resolve);
        }
    }
}

impl<E: Send + Sync, T: Component<Mutability = Mutable>> CustomEffects<'_, '_, E, T> {
    /// Calls `visit` with each effect's `with` and its target. [`Context::me`] is its owner.
    pub fn each(&mut self, mut visit: impl FnMut(&E, CharacterId, &mut Context<'_, '_, '_>)) {
        self.each_with_component(|effect, target, _, context| visit(effect, target, context));
    }

    /// The same, and with the target's `T` if it has one.
    pub fn each_with_component(
        &mut self,
        mut visit: impl FnMut(&E, CharacterId, Option<&mut T>, &mut Context<'_, '_, '_>),
    ) {
        self.access.each(
            |state| state.pass.custom,
            |(address, parties, cause), context| {
                let op = &context.combat.program.code[address as usize];
                if let Op::Do { effect: Effect::Custom(payload), .. } = op
                    && let Some(effect) = payload.downcast_ref()
                {
                    (context.me, context.cause) = (parties.owner, cause);
                    let mut borne = self.bearers.get_mut(context.entity(parties.target)).ok();
                    visit(effect, parties.target, borne.as_deref_mut(), context);
                }
            },
        );
    }
}
