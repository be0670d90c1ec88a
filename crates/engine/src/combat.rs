//! One battle's components, borrowed together: what the rules work on.
//!
//! Nearly every rule evaluates a formula, and a formula can read anything about anyone. So rules take the
//! whole battle, and those changes that need less are methods of the one component that they need.

use std::sync::Arc;

use bevy_ecs::prelude::Entity;
use bevy_ecs::query::QueryData;
use skirmish_formula::{Fixed, Stream};
use skirmish_rules::Span;
use skirmish_rules::program::{
    BattleMap, CharacterId, ChoiceKind, ChoiceRules, ClassRules, GrantId, PoolId, Program, Square, Terms,
};

use crate::chance::{AnyDice, Dice, Tape};
use crate::character::{AnyStore, ByEntity, Columns, Part, Pool, Read, Store, StoreMut, Watched, Write};
use crate::eval::{Access, Eval, Mode, class_of};
use crate::observe::{Log, Recording, Tally, Unobserved};
use crate::state::{BattleState, Frame, Intent, Members, MoveId, Next, Occasion, Parties, Rulebook};

pub(crate) struct Combat<'a, A: Access> {
    pub(crate) program: &'a Program,
    pub(crate) state: &'a mut BattleState,
    pub(crate) characters: A::Characters,
    pub(crate) dice: &'a mut A::Chance,
    pub(crate) observer: A::Observer,
}

/// The components of a battle's entity.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct BattleData {
    pub(crate) entity: Entity,
    pub(crate) rulebook: &'static Rulebook,
    pub(crate) members: &'static Members,
    pub(crate) next: &'static mut Next,
    pub(crate) state: &'static mut BattleState,
    pub(crate) dice: &'static mut Dice,
    pub(crate) log: Option<&'static mut Log>,
}

impl BattleDataItem<'_, '_> {
    /// The battle's components, with its characters as these queries find them.
    pub(crate) fn combat<'a, Q>(&'a mut self, queries: Q, tally: Option<&'a mut Tally>) -> Hosted<'a, Q>
    where
        ByEntity<'a, Q>: Store,
    {
        Combat {
            program: self.rulebook.scenario.program(),
            state: &mut self.state,
            characters: ByEntity { entities: &self.members.0, queries },
            dice: &mut *self.dice,
            observer: Recording { log: self.log.as_deref_mut(), tally },
        }
    }
}

/// The fused schedule's [`Mode`] for a battle with dice. Each mode compiles all the rules once more.
pub(crate) type Sampled<'a> = (Columns<'a>, Stream, Option<&'a mut Tally>);

/// The fused schedule's [`Mode`] for exact odds.
pub(crate) type Enumerated<'a> = (Watched<'a>, Tape, Unobserved);

/// A battle among any other entities, with whichever dice and log it has.
pub(crate) type Hosted<'a, Q> = Combat<'a, (ByEntity<'a, Q>, Dice, Recording<'a>)>;

/// Any battle, whose characters can be read but not changed.
pub(crate) type Borrowed<'a> = Combat<'a, (AnyStore<'a>, AnyDice<'a>, Recording<'a>)>;

/// Makes an [`Eval`] of the fields of a [`Combat`] that it needs, which leaves the agenda free.
macro_rules! eval_of {
    ($combat:ident, $parties:expr, $occasion:expr, $locals:expr) => {
        $crate::eval::Eval::<A> {
            parties: $parties.to_array(),
            occasion: $occasion,
            locals: $locals,
            program: $combat.program,
            flow: &$combat.state.flow,
            roster: &$combat.state.roster,
            characters: &$combat.characters,
            dice: &mut *$combat.dice,
            guard: &mut $combat.state.guard,
            observer: &mut $combat.observer,
            blame: &skirmish_rules::Span::START,
            nesting: Default::default(),
        }
    };
}

impl<'a, A: Access> Combat<'a, A> {
    pub(crate) fn eval<'e>(&'e mut self, parties: Parties, locals: &'e [f64]) -> Eval<'e, A> {
        eval_of!(self, parties, Occasion::default(), locals)
    }

    /// For a formula that is about one character.
    pub(crate) fn eval_for(&mut self, who: CharacterId) -> Eval<'_, A> {
        self.eval(Parties::only(who), &[])
    }

    /// For a formula of one of its actions, which has that action's params.
    pub(crate) fn eval_for_action(&mut self, who: CharacterId, action: MoveId) -> Eval<'_, A> {
        self.eval(Parties::only(who), action.locals(&self.program.rules))
    }

    /// For a formula of the scenario, which has no owner.
    pub(crate) fn eval_scenario(&mut self) -> Eval<'_, A> {
        self.eval(Parties::default(), &[])
    }

    /// For a formula in the list of effects that is being run.
    pub(crate) fn eval_in_list(&mut self) -> Eval<'_, A> {
        let (frame, locals) = self.state.agenda.top();
        eval_of!(self, frame.parties, frame.occasion, locals)
    }

    /// For a formula of a choice that a character is being asked.
    pub(crate) fn eval_for_choice(&mut self, who: CharacterId, choice: &ChoiceRules) -> Eval<'_, A> {
        if !choice.kind.is_in_list() {
            return self.eval_for(who);
        }
        let (frame, locals) = self.state.agenda.asking_list();
        eval_of!(self, frame.parties, frame.occasion, locals)
    }

    /// For a formula about one answer to a choice. In a reward or a pick of cards,
    /// `using`, `param` and `cost` ask about `grant`.
    pub(crate) fn eval_for_answer(
        &mut self,
        who: CharacterId,
        choice: &ChoiceRules,
        grant: Option<GrantId>,
    ) -> Eval<'_, A> {
        let mut eval = self.eval_for_choice(who, choice);
        if matches!(choice.kind, ChoiceKind::Reward | ChoiceKind::Card | ChoiceKind::CardLoop) {
            eval.occasion.using = grant;
        }
        eval
    }

    /// An evaluator for the running list of effects, with the list's frame and locals apart, so that they can be changed on the way.
    pub(crate) fn split_list(&mut self) -> (Eval<'_, A>, &mut Frame, &mut [f64]) {
        let (frame, locals) = self.state.agenda.top();
        (eval_of!(self, frame.parties, frame.occasion, &[]), frame, locals)
    }

    #[inline]
    pub(crate) fn class(&self, who: CharacterId) -> &'a ClassRules {
        &self.program.rules.classes[class_of(self.program, &self.state.roster, &self.characters, who)]
    }

    /// The terms of an attack, a cast or a use.
    #[inline(always)]
    pub(crate) fn terms(&self, who: CharacterId, action: MoveId) -> &'a Terms {
        match action.grant() {
            Some(grant) => &self.program.rules.feature(grant).terms,
            None => &self.class(who).basic_attack,
        }
    }

    /// The map and a character's square, if it is on one.
    pub(crate) fn locate(&self, who: CharacterId) -> Option<(&'a BattleMap, Square)> {
        let map = self.state.flow.map(self.program)?;
        Some((map, self.characters.square(map, who)?))
    }

    pub(crate) fn square(&self, who: CharacterId) -> Option<Square> {
        Some(self.locate(who)?.1)
    }

    pub(crate) fn name(&self, who: CharacterId) -> Arc<str> {
        self.state.roster.name(self.program, who)
    }

    /// What a move that answers a choice is called.
    pub(crate) fn name_of_answer(&self, choice: &ChoiceRules, intent: Intent) -> Arc<str> {
        match (intent.action, intent.target) {
            (MoveId::Choose(index), _) => choice.options[index as usize].name.clone(),
            (MoveId::Card(card), _) => self.program.rules.label(card).clone(),
            (_, Some(target)) => self.name(target),
            (action, None) => action.label(&self.program.rules).into(),
        }
    }

    pub(crate) fn stands(&self, who: CharacterId) -> bool {
        self.state.roster.stands(who)
    }

    /// Whether a character can act and be acted on.
    pub(crate) fn is_up(&self, who: CharacterId) -> bool {
        self.state.flow.is_up(self.program, &self.state.roster, who)
    }

    /// Stops the battle with an error.
    pub(crate) fn fail(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.state.guard.fail(self.program, span, message, help);
    }

    /// Stops the battle with an error that no one formula is to blame for, placed at the queue's current action.
    pub(crate) fn fail_in_step(&mut self, message: impl Into<String>, help: &str) {
        self.fail(self.state.flow.step_span(self.program), message, help);
    }
}

impl<M: Mode> Combat<'_, M> {
    /// One of a character's components, for a change.
    pub(crate) fn part_mut<T: Part>(&mut self, who: CharacterId) -> Option<&mut T> {
        self.changing(who).get_mut(who)
    }

    pub(crate) fn pool_mut(&mut self, who: CharacterId, pool: PoolId) -> Option<&mut Pool> {
        self.changing(who).pool_mut(who, pool)
    }

    /// Adds to a pool within its bounds, and returns the real change.
    #[inline]
    pub(crate) fn shift(&mut self, who: CharacterId, pool: PoolId, amount: Fixed) -> Fixed {
        self.pool_mut(who, pool).map_or(Fixed::ZERO, |pool| pool.shift(amount))
    }

    /// Every change that a rule makes to a character comes through here.
    fn changing(&mut self, who: CharacterId) -> &mut M::Characters {
        self.state.fallen.before_change(who);
        &mut self.characters
    }
}
