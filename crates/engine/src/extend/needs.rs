//! Which parameters a battle system may have, and what each requires of its registration.

use std::any::{TypeId, type_name};

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{FilteredAccess, QueryData, QueryFilter, ReadOnlyQueryData};
use bevy_ecs::system::SystemParam;
use skirmish_rules::program::Moments;

use super::access::Loan;
use crate::combat::BattleData;
use crate::observe::Defeat;
use crate::phase::Phase;
use crate::state::BattleState;

/// What a system's parameters require of its registration.
#[derive(Clone, Default)]
pub struct Needs {
    /// The registered types that it uses. It has nothing to do in a battle without the first.
    pub(super) types: Vec<(TypeId, &'static str)>,
    pub(super) earliest: Option<Phase>,
    pub(super) decides: bool,
    pub(super) moments: Moments,
    /// Whether the system needs the `World`, for a `Query` or a `MessageReader`.
    pub(super) world: bool,
    /// Whether what it looks at has happened in the current pass.
    pub(crate) is_due: Option<fn(&BattleState) -> bool>,
    /// What each of its queries reads and writes.
    queries: Vec<fn(&mut World) -> FilteredAccess>,
}

impl Needs {
    pub(super) fn add<T: 'static>(&mut self, earliest: Phase) {
        self.types.push((TypeId::of::<T>(), type_name::<T>()));
        self.earliest = self.earliest.max(Some(earliest));
    }

    fn query<D: QueryData, F: QueryFilter>(&mut self) {
        self.queries.push(|world| world.query_filtered::<D, F>().component_access().clone());
    }

    /// For a parameter that changes the battles in which it `is_due`, and the bearers of `T`.
    pub(super) fn bearers<T: Component<Mutability = Mutable>>(&mut self, is_due: fn(&BattleState) -> bool) {
        self.query::<BattleData, ()>();
        self.query::<&mut T, ()>();
        self.is_due = Some(is_due);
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
    note = "use `Triggers`, `Hits`, `Decisions`, `TurnStarts`, `TurnEnds`, `Defeats`, `CustomEffects`, a read-only `Query` or `MessageReader<Defeat>`"
)]
pub trait BattleParam: SystemParam {
    /// `Needs` cannot be named outside this crate, which seals the trait.
    #[doc(hidden)]
    fn needs(needs: &mut Needs);

    /// The parameter for the fused schedule, which takes the loan. One that needs the `World` has none.
    #[doc(hidden)]
    fn borrowing<'w>(_loan: &mut Option<Loan<'w>>) -> Option<Self::Item<'w, 'w>> {
        None
    }
}

impl<D: ReadOnlyQueryData + 'static, F: QueryFilter + 'static> BattleParam for Query<'_, '_, D, F> {
    fn needs(needs: &mut Needs) {
        needs.query::<D, F>();
        needs.world = true;
    }
}

impl BattleParam for MessageReader<'_, '_, Defeat> {
    fn needs(needs: &mut Needs) {
        needs.world = true;
    }
}

macro_rules! tuples {
    ($(($($param:ident),*))*) => {$(
        impl<$($param: BattleParam),*> BattleParam for ($($param,)*) {
            fn needs(_needs: &mut Needs) {
                $($param::needs(_needs);)*
            }

            fn borrowing<'w>(_loan: &mut Option<Loan<'w>>) -> Option<Self::Item<'w, 'w>> {
                Some(($($param::borrowing(_loan)?,)*))
            }
        }
    )*};
}

tuples!(()(A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));
