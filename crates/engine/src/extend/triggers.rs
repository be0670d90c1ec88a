//! The system parameter that answers the moments of triggers.

use std::marker::PhantomData;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish_rules::program::{Audience, CharacterId, Moment, Side, State};
use smallvec::SmallVec;

use super::access::{Access, Loan};
use super::context::Context;
use super::needs::{BattleParam, Needs};
use super::occurrence::Occurrence;
use super::on::MomentSet;
use crate::phase::Phase;

/// The moments `M` of this pass, for characters with `T`. It belongs in [`Phase::Resolve`].
///
/// `M` is one of the types of [`on`](crate::on), or a tuple of them. A system hears of a moment after all its triggers
/// in RON. The subject hears first and then the others as listed, and each only while they stand, or of their own defeat.
#[derive(SystemParam)]
pub struct Triggers<'w, 's, T: Component<Mutability = Mutable>, M: MomentSet> {
    access: Access<'w, 's, T>,
    moments: PhantomData<M>,
}

impl<T: Component<Mutability = Mutable>, M: MomentSet> BattleParam for Triggers<'_, '_, T, M> {
    fn needs(needs: &mut Needs) {
        needs.add::<T>(Phase::Resolve);
        needs.bearers::<T>(|state| state.pass.moment.is_some());
        needs.moments = M::moments();
    }

    fn borrowing<'w>(loan: &mut Option<Loan<'w>>) -> Option<Triggers<'w, 'w, T, M>> {
        Some(Triggers { access: Access::borrowing(loan)?, moments: PhantomData })
    }
}

impl<T: Component<Mutability = Mutable>, M: MomentSet> Triggers<'_, '_, T, M> {
    /// Calls `visit` for each moment of a character with `T`.
    pub fn own(&mut self, visit: impl FnMut(&mut T, &mut Occurrence, &mut Context<'_>)) {
        self.each(Audience::Owner, visit);
    }

    /// For each moment, calls `visit` for every character with `T` on the subject's team, the subject included.
    pub fn of_allies(&mut self, visit: impl FnMut(&mut T, &mut Occurrence, &mut Context<'_>)) {
        self.each(Audience::Allies, visit);
    }

    /// For each moment, calls `visit` for every character with `T` on another team than the subject's.
    pub fn of_enemies(&mut self, visit: impl FnMut(&mut T, &mut Occurrence, &mut Context<'_>)) {
        self.each(Audience::Enemies, visit);
    }

    /// For each moment, calls `visit` for every character with `T`.
    pub fn of_everyone(&mut self, visit: impl FnMut(&mut T, &mut Occurrence, &mut Context<'_>)) {
        self.each(Audience::Everyone, visit);
    }

    fn each(&mut self, audience: Audience, mut visit: impl FnMut(&mut T, &mut Occurrence, &mut Context<'_>)) {
        self.access.each(
            |state| state.pass.moment.filter(|cue| M::moments().has(cue.on)),
            |cue, bearers, context| {
                (context.occasion, context.cause) = (cue.occasion, cue.cause);
                for who in hearers(audience, cue.on, cue.parties.subject, context) {
                    // Each sees it as those before have left it.
                    let Some(cue) = context.combat.state.pass.moment else { return };
                    bearers.as_bearer(who, context, |component, context| {
                        let mut occurrence = context.occurrence(&cue);
                        visit(component, &mut occurrence, context);
                        context.change_occurrence(cue, &occurrence);
                    });
                }
            },
        );
    }
}

/// The characters who hear of a subject's moment.
fn hearers(
    audience: Audience,
    moment: Moment,
    subject: CharacterId,
    context: &Context<'_>,
) -> SmallVec<[CharacterId; 8]> {
    let roster = &context.combat.state.roster;
    let side = match audience {
        Audience::Owner => None,
        Audience::Allies => Some(Side::Allies),
        Audience::Enemies => Some(Side::Enemies),
        Audience::Everyone => Some(Side::Everyone),
    };
    let hears_itself =
        audience != Audience::Enemies && (context.combat.is_up(subject) || moment == Moment::Defeated);
    let others = side.into_iter().flat_map(|side| roster.on_side(side, roster[subject].team, State::Living));
    hears_itself.then_some(subject).into_iter().chain(others.filter(|other| *other != subject)).collect()
}
