//! How a system's parameter reaches battles, and the bearers of its component.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemAccess, SystemMeta, SystemParam, SystemParamValidationError};
use bevy_ecs::world::unsafe_world_cell::UnsafeWorldCell;
use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, Id, Program};

use super::columns::Column;
use super::context::Context;
use super::numbers::Numbers;
use crate::chance::{AnyDice, Chance};
use crate::character::{AnyStore, ReadQueries, Store};
use crate::combat::{BattleData, Combat};
use crate::observe::Recording;
use crate::state::BattleState;

const MEND_THE_PANIC: &str = "mend the system; the panic's own message says where it is";

/// The one battle of the fused schedule, lent to a system.
pub struct Loan<'w> {
    pub(crate) program: &'w Program,
    pub(crate) state: &'w mut BattleState,
    pub(crate) characters: AnyStore<'w>,
    pub(crate) dice: AnyDice<'w>,
    pub(crate) column: Option<&'w mut dyn Column>,
    pub(crate) numbers: &'w Numbers,
}

/// A place for a [`Loan`] in a system parameter. Bevy always leaves it empty.
struct Lent<'w>(Option<Loan<'w>>);

// Through Bevy's queries a class costs over twice as much as in RON, and only this trait lets a parameter hold a loan.
// SAFETY: It registers no access, and `get_param` does not touch the `World`.
#[expect(unsafe_code, reason = "`SystemParam` is an unsafe trait")]
unsafe impl SystemParam for Lent<'_> {
    type State = ();
    type Item<'w, 's> = Lent<'w>;

    fn init_state(_: &mut World) {}

    fn init_access((): &(), _: &mut SystemMeta, _: &mut SystemAccess, _: &mut World) {}

    unsafe fn get_param<'w>(
        (): &mut (),
        _: &SystemMeta,
        _: UnsafeWorldCell<'w>,
        _: Tick,
    ) -> Result<Lent<'w>, SystemParamValidationError> {
        Ok(Lent(None))
    }
}

/// Every battle of a `World`.
#[derive(SystemParam)]
struct Queried<'w, 's, T: Component<Mutability = Mutable>> {
    battles: Query<'w, 's, BattleData>,
    characters: ReadQueries<'w, 's>,
    bearers: Query<'w, 's, &'static mut T>,
    numbers: Res<'w, Numbers>,
}

impl<T: Component<Mutability = Mutable>> Drop for Queried<'_, '_, T> {
    /// A system that panics outside its closure may have missed something in any battle that has a bearer.
    fn drop(&mut self) {
        for mut battle in self.battles.iter_mut().take_while(|_| std::thread::panicking()) {
            let has_bearer = battle.members.0.iter().flatten().any(|member| self.bearers.contains(*member));
            if has_bearer && battle.state.flow.is_running() {
                battle.state.guard.fail_plainly("a Rust system has panicked".into(), MEND_THE_PANIC);
            }
        }
    }
}

/// Either all battles, by Bevy's queries, or the one that has been lent.
#[derive(SystemParam)]
pub(super) struct Access<'w, 's, T: Component<Mutability = Mutable>> {
    queried: Option<Queried<'w, 's, T>>,
    lent: Lent<'w>,
}

impl<'w, T: Component<Mutability = Mutable>> Access<'w, '_, T> {
    pub(super) fn borrowing(loan: &mut Option<Loan<'w>>) -> Option<Self> {
        Some(Self { queried: None, lent: Lent(Some(loan.take()?)) })
    }

    /// Calls `visit` for each battle in which `happened` finds something.
    pub(super) fn each<H>(
        &mut self,
        happened: impl Fn(&BattleState) -> Option<H>,
        mut visit: impl FnMut(H, &mut Bearers<'_, T>, &mut Context<'_>),
    ) {
        let happened = |state: &BattleState| happened(state).filter(|_| !state.guard.has_failed());
        let mut visit = |occurrence, mut bearers: Bearers<'_, T>, mut context: Context<'_>| {
            // A panic stops its own battle, and the others go on.
            if let Err(panic) =
                catch_unwind(AssertUnwindSafe(|| visit(occurrence, &mut bearers, &mut context)))
            {
                let text =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                context.fail(
                    format!("it has panicked: {}", text.unwrap_or("without a message")),
                    MEND_THE_PANIC,
                );
            }
        };
        if let Some(Loan { program, state, characters, dice, column, numbers }) = &mut self.lent.0
            && let Some(occurrence) = happened(state)
        {
            let column =
                column.as_deref_mut().and_then(|column| (column as &mut dyn Any).downcast_mut::<Vec<_>>());
            let components = Components::Column(column.map_or(&mut [], Vec::as_mut_slice));
            let (dice, observer) = (&mut dice.lend(), Recording { log: None, tally: None });
            let combat = Combat { program, state, characters: *characters, dice, observer };
            visit(occurrence, Bearers { components, numbers }, Context::new(combat));
        }
        let Some(Queried { battles, characters, bearers, numbers }) = &mut self.queried else { return };
        for mut battle in battles {
            let Some(occurrence) = happened(&battle.state) else { continue };
            let combat = Combat {
                program: battle.rulebook.scenario.program(),
                state: &mut battle.state,
                characters: AnyStore::Queries(characters, &battle.members.0),
                dice: &mut battle.dice.lend(),
                observer: Recording { log: battle.log.as_deref_mut(), tally: None },
            };
            let components = Components::Query(bearers.reborrow());
            visit(occurrence, Bearers { components, numbers }, Context::new(combat));
        }
    }
}

enum Components<'a, T: Component<Mutability = Mutable>> {
    Query(Query<'a, 'a, &'static mut T>),
    Column(&'a mut [Option<T>]),
}

/// The component `T` of one battle's characters.
pub(super) struct Bearers<'a, T: Component<Mutability = Mutable>> {
    components: Components<'a, T>,
    numbers: &'a Numbers,
}

impl<T: Component<Mutability = Mutable>> Bearers<'_, T> {
    /// Calls `visit` with a character's component, if it has one, and then notes the numbers that this offers.
    pub(super) fn with(
        &mut self,
        who: CharacterId,
        context: &mut Context<'_>,
        visit: impl FnOnce(Option<&mut T>, &mut Context<'_>),
    ) {
        let mut component = match &mut self.components {
            Components::Column(column) => column.get_mut(who.index()).and_then(Option::as_mut),
            Components::Query(query) => context
                .combat
                .characters
                .entity(who)
                .and_then(|entity| query.get_mut(entity).ok())
                .map(Mut::into_inner),
        };
        visit(component.as_deref_mut(), context);
        if let Some(component) = component.filter(|_| !self.numbers.0.is_empty()) {
            note_numbers(self.numbers, who, component, context);
        }
    }

    /// Calls `visit` as `who`, if that character has the component.
    pub(super) fn as_bearer(
        &mut self,
        who: CharacterId,
        context: &mut Context<'_>,
        visit: impl FnOnce(&mut T, &mut Context<'_>),
    ) {
        self.with(who, context, |component, context| {
            if let Some(component) = component {
                context.me = who;
                visit(component, context);
            }
        });
    }
}

fn note_numbers(
    Numbers(numbers): &Numbers,
    who: CharacterId,
    component: &dyn Any,
    context: &mut Context<'_>,
) {
    let combat = &mut context.combat;
    for number in numbers {
        match (number.read)(component).map(Fixed::new) {
            Some(Ok(value)) => combat
                .state
                .pass
                .numbers
                .extend(combat.program.stat(&number.name).map(|stat| (who, stat, value))),
            Some(Err(error)) => {
                let message = format!("in the number `{}` of {}: {error}", number.name, combat.name(who));
                combat.state.guard.fail_plainly(message, error.help());
            }
            None => {}
        }
    }
}
