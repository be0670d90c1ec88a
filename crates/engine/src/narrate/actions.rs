//! What characters choose, do, say and fail to do.

use std::sync::Arc;

use skirmish_rules::program::*;

use super::entry::{Entry, record};
use crate::combat::Combat;
use crate::eval::{Access, Words};
use crate::observe::{EventKind, Log, Observer};
use crate::state::{About, Delivery, EventId, Frame, Intent, MoveId, Obstacle, Parties, Refusal};

/// An action whose params are as in `locals`.
pub(crate) fn action(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    intent: Intent,
    locals: &[f64],
    quiet: bool,
    cause: EventId,
) -> EventId {
    record(combat, cause, |combat| {
        let rules = &combat.program.rules;
        let (area, parties) = (
            intent.aim.is_some() || combat.terms(who, intent.action).targets.is_area(),
            Parties::acting(who, intent.target.unwrap_or(who)),
        );
        let (who, target) =
            (combat.name(who), intent.target.filter(|_| !area).map(|target| combat.name(target)));
        let (line, kind) = match intent.action {
            MoveId::Attack if target.is_none() => (Line::Announce, EventKind::Attack { who, target }),
            MoveId::Attack => (Line::Attack, EventKind::Attack { who, target }),
            MoveId::Cast(grant) => {
                (Line::Cast, EventKind::Cast { who, ability: rules.label(grant).clone(), target })
            }
            MoveId::Use(grant) => {
                (Line::Use, EventKind::Use { who, item: rules.label(grant).clone(), target })
            }
            _ => (Line::Pass, EventKind::Pass { who }),
        };
        let mut entry =
            Entry::new(line, parties, kind).feature(rules, intent.action.grant(), Some(locals)).quiet(quiet);
        entry.area = area;
        entry
    })
}

pub(crate) fn refusal(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    Obstacle(reason, about): Obstacle,
    cause: EventId,
) {
    record(combat, cause, |combat| {
        let rules = &combat.program.rules;
        let (what, grant, target): (Arc<str>, _, _) = match about {
            About::Nothing => ("".into(), None, who),
            About::Grant(grant) => (rules.label(grant).clone(), Some(grant), who),
            About::Move(action) | About::Cost(action, _) => (action.label(rules).into(), action.grant(), who),
            About::Name(word) => (rules.words[word].text.clone(), None, who),
            About::Index(index) => (index.to_string().into(), None, who),
            About::Character(target) => (combat.name(target), None, target),
        };
        let line = match reason {
            Refusal::NoAbility => Line::NoAbility,
            Refusal::NoItem => Line::NoItem,
            Refusal::CannotPay => Line::CannotPay,
            Refusal::OnCooldown => Line::OnCooldown,
            Refusal::NotAllowed => Line::NotAllowed,
            Refusal::NoTarget => Line::NoTarget,
            Refusal::CannotAct => Line::CannotAct,
            Refusal::IsDefeated => Line::IsDefeated,
            Refusal::TargetDefeated => Line::TargetDefeated,
            Refusal::NoUses => Line::NoUses,
            Refusal::NotInHand => Line::NotInHand,
            Refusal::OutOfRange => Line::OutOfRange,
            Refusal::InReserve => Line::InReserve,
        };
        let kind = EventKind::Refused { who: combat.name(who), reason, what: what.clone() };
        let pool = if let About::Cost(_, pool) = about { Some(rules.pools[pool].name.clone()) } else { None };
        Entry::new(line, Parties::acting(who, target), kind)
            .topic(what)
            .feature(rules, grant, None)
            .detail(pool)
    });
}

/// The answer to a choice among the `offered` moves.
pub(crate) fn answer(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    choice: &ChoiceRules,
    offered: &[Intent],
    intent: Intent,
) {
    let cause = if choice.kind.is_in_list() { combat.state.agenda.asking_list().0.cause } else { 0 };
    record(combat, cause, |combat| {
        let name = |intent: &Intent| combat.name_of_answer(choice, *intent);
        let (option, offered) = (name(&intent), offered.iter().map(name).collect());
        let line = match intent.action {
            MoveId::Choose(_) => Some(Line::Choose),
            MoveId::Decline => Some(Line::Decline),
            // The reaction that follows has the line.
            MoveId::Accept => None,
            _ => Some(Line::Pick),
        };
        let kind = EventKind::Choose {
            who: combat.name(who),
            choice: choice.name.clone(),
            option: option.clone(),
            offered,
        };
        Entry::new(line, Parties::only(who), kind)
            .topic(option)
            .detail(Some(choice.name.clone()))
            .quiet(choice.quiet)
    });
}

/// A turn that a status costs its bearer.
pub(crate) fn skip(combat: &mut Combat<impl Access>, who: CharacterId, status: FeatureId) {
    let turn = combat.observer.event(|log| log.turn);
    record(combat, turn, |combat| {
        let status = combat.program.rules.label(status.into()).clone();
        let kind = EventKind::Skip { who: combat.name(who), status: status.clone() };
        Entry::new(Line::Skip, Parties::only(who), kind).topic(status)
    });
}

/// A `Say` in the list that is being run.
pub(crate) fn say(combat: &mut Combat<impl Access>, delivery: &Delivery, message: &Message) {
    record(combat, delivery.cause, |combat| {
        let Frame { parties: Parties { subject, target, .. }, trigger, .. } = *combat.state.agenda.top().0;
        let other = trigger.map(|_| subject).into_iter().chain([target]).find(|other| *other != delivery.to);
        let kind =
            EventKind::Say { who: combat.name(delivery.to), other: other.map(|other| combat.name(other)) };
        let mut entry = Entry::new(None, Parties::only(delivery.to), kind);
        entry.text = combat.eval_in_list().render(message, Words::default());
        entry
    });
}

/// Keeps the working of the action that a character has just declared, for [`declared_action`].
pub(crate) fn declaration(combat: &mut Combat<impl Access>, who: CharacterId) {
    if let Some(log) = combat.observer.explainer() {
        log.declared.insert(who, std::mem::take(&mut log.working));
    }
}

/// Adds to the working why a character declared the action that it is about to take.
pub(crate) fn declared_action(combat: &mut Combat<impl Access>, who: CharacterId) {
    let Some(log) = combat.observer.log() else { return };
    if let Some(working) = log.declared.remove(&who).filter(|working| !working.is_empty()) {
        let (line, name) = (log.working.len(), combat.state.roster.name(combat.program, who));
        log.working.extend(working);
        log.head_working(line, format!("{name} declared this as the round began:"));
    }
}

/// Heads the working from `line` on with what became of a tactic. Without a reason, its `when` does not hold.
pub(crate) fn tactic(
    combat: &mut Combat<impl Access>,
    tactic: &Tactic,
    verdict: Result<(), Option<Refusal>>,
    line: usize,
) {
    let Some(log) = combat.observer.log().filter(|log| log.explaining && line < Log::MAX_WORKING) else {
        return;
    };
    let (rules, path) = (&combat.program.rules, &tactic.path);
    let action =
        if let TacticAction::Use(_, name) = tactic.action { &rules.words[name].text } else { &tactic.label };
    let heading = match verdict {
        // A tag stands for many abilities, of which only those at hand are worth a line.
        Err(Some(Refusal::NoAbility | Refusal::NotInHand)) if *action != tactic.label => return,
        Ok(()) => format!("chose {action} ({path})"),
        Err(Some(Refusal::NoTarget)) if !tactic.target.filters.is_empty() => {
            format!("passed over {action} ({path}): no target meets its `when`")
        }
        Err(Some(reason)) => format!("passed over {action} ({path}): {reason}"),
        Err(None) => format!("passed over {action} ({path}): its `when` does not hold"),
    };
    log.head_working(line, heading);
}

/// The working of a model's choice: the move at `chosen`, and the few others that it liked most.
pub(crate) fn preferences(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    moves: &[Intent],
    shares: &[f32],
    chosen: usize,
) {
    const MOST_MOVES: usize = 5;
    let mut order = Vec::from_iter(0..moves.len());
    order.sort_by(|a, b| (*b == chosen).cmp(&(*a == chosen)).then(shares[*b].total_cmp(&shares[*a])));
    let line = |place: usize| {
        let (intent, mark) = (moves[place], if place == chosen { " (chosen)" } else { "" });
        let target = match (intent.aim.map(Square::xy), intent.target) {
            (Some([x, y]), _) => format!(" at ({x}, {y})"),
            (None, target) => target.map_or(String::new(), |target| format!(" on {}", combat.name(target))),
        };
        let word = if intent.is_walk() { "to" } else { "from" };
        let square =
            intent.square().map(Square::xy).map_or(String::new(), |[x, y]| format!(" {word} ({x}, {y})"));
        let action = intent.action.label(&combat.program.rules);
        format!("  {action}{target}{square}: prefers it {:.0}%{mark}", 100.0 * shares[place])
    };
    let heading = format!("{} plays trained:", combat.name(who));
    let lines = Vec::from_iter([heading].into_iter().chain(order.into_iter().take(MOST_MOVES).map(line)));
    if let Some(log) = combat.observer.explainer().filter(|log| log.working.len() < Log::MAX_WORKING) {
        log.working.extend(lines);
    }
}
