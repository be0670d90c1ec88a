//! Where a battle stands, to its saved form and back.

use skirmish_rules::program::{CharacterId, FeatureKind, GrantId, Id, Program, Step, TurnOrder};

use super::agenda::{self, SavedAgenda};
use super::format::{RestoreError, SavedProgress};
use super::names::{Checked, Names, need};
use crate::observe::Log;
use crate::state::{
    Answer, BattleState, Decision, Ending, FlowData, Intent, MoveId, Pace, Roster, Stage, Task,
};

/// Visits the ability or item of each move in a flow and in its decisions.
fn visit_grants(
    flow: &mut FlowData,
    decisions: &mut [Decision],
    mut visit: impl FnMut(FeatureKind, &mut GrantId),
) {
    let mut visit = |intent: &mut Intent| match &mut intent.action {
        MoveId::Cast(ability) => visit(FeatureKind::Ability, ability),
        MoveId::Use(item) => visit(FeatureKind::Item, item),
        _ => {}
    };
    flow.visit_intents(&mut visit);
    for decision in decisions {
        if let Answer::Given(intent) = &mut decision.answer {
            visit(intent);
        }
    }
}

pub(super) fn save(names: Names<'_>, state: &BattleState, log: Option<&Log>) -> SavedProgress {
    let (Program { rules, script, .. }, uses) = (names.program, state.agenda.uses());
    let decision = |task: &Task| if let Task::Decide(decision) = task { Some(*decision) } else { None };
    let context = || agenda::context(names.program, names.count, state.flow.step);
    let agenda = state.agenda.has_choice().then(|| SavedAgenda::of(&state.agenda, context()));
    let mut decisions =
        Vec::from_iter(state.agenda.tasks().iter().filter(|_| agenda.is_none()).filter_map(decision));
    let (mut flow, mut grants) = (FlowData::clone(&state.flow), Vec::new());
    visit_grants(&mut flow, &mut decisions, |_, grant| {
        grants.push(names.save_grant(std::mem::replace(grant, GrantId::new(grants.len()))));
    });
    let trigger_uses = uses.this_turn.iter().chain(&uses.this_fight).filter(|_| agenda.is_none());
    let summons = script.profiles.iter().filter_map(|profile| profile.summon.as_ref());
    SavedProgress {
        counters: flow.counters,
        flow,
        decisions,
        grants,
        resting: state.is_between_steps(),
        trigger_uses: trigger_uses
            .map(|&((who, id), times)| (who.index(), rules.triggers[id].path.clone(), times))
            .collect(),
        summoned: summons
            .filter_map(|summon| Some((summon.name.to_string(), *state.roster.summoned.get(summon.counter)?)))
            .collect(),
        events: log.map_or([0; 4], |log| [log.last, log.fight, log.round, log.turn]),
        agenda,
    }
}

pub(super) fn restore(names: Names<'_>, roster: Roster, saved: &SavedProgress) -> Checked<BattleState> {
    let (mut flow, mut decisions) =
        (FlowData { counters: saved.counters, ..saved.flow.clone() }, saved.decisions.clone());
    let mut is_sound = is_sound(names, saved);
    visit_grants(&mut flow, &mut decisions, |kind, grant| {
        let found = saved.grants.get(grant.index()).and_then(|saved| names.grant(kind, saved).ok());
        (is_sound, *grant) = (is_sound && found.is_some(), found.unwrap_or_default());
    });
    // Only the agenda that a choice is in can hold an answer to it.
    flow.visit_intents(|intent| is_sound &= !intent.action.answers_choice());
    is_sound &= !decisions
        .iter()
        .any(|it| matches!(it.answer, Answer::Given(given) if given.action.answers_choice()));
    let mut check = |who: &mut CharacterId| is_sound &= who.index() < names.count;
    flow.visit_ids(&mut check);
    decisions.iter_mut().flat_map(Decision::ids_mut).for_each(check);
    need(is_sound.then_some(()), "progress")?;
    let mut state = BattleState { flow: flow.into(), roster, ..BattleState::default() };
    (state.pace, state.is_resting) = (Pace::Steps, saved.resting);
    if let Some(agenda) = &saved.agenda {
        let context = agenda::context(names.program, names.count, saved.flow.step);
        state.agenda = agenda.restore(&context).map_err(RestoreError::Invalid)?;
        state.agenda.ask_again();
    }
    for decision in decisions {
        state.agenda.push(Task::Decide(decision));
        state.agenda.ask_again();
    }
    let Program { rules, script, .. } = names.program;
    for (who, path, times) in &saved.trigger_uses {
        let id = need(rules.triggers.find(|trigger| trigger.path == *path), "trigger")?;
        let limit = need(rules.triggers[id].limit, "trigger")?;
        state.agenda.uses_mut().add(limit, (names.who(*who)?, id), *times);
    }
    for summon in script.profiles.iter().filter_map(|profile| profile.summon.as_ref()) {
        *state.roster.summoned_as(summon) =
            saved.summoned.get(&*summon.name).copied().unwrap_or(0).min(u32::MAX / 2);
    }
    Ok(state)
}

/// Whether a battle of this scenario can stand so, as far as the rules rely on it.
fn is_sound(names: Names<'_>, saved: &SavedProgress) -> bool {
    let SavedProgress { flow, counters, decisions, events, .. } = saved;
    let (Program { script, rules, .. }, line) = (names.program, &flow.round.line);
    let current = flow.step.checked_sub(1).and_then(|step| script.steps.get(step as usize));
    let fight = if let Some((Step::Fight(fight), _)) = current { Some(*fight) } else { None };
    let (in_fight, in_turn, ending) = match flow.stage {
        Stage::Entering | Stage::Joining | Stage::NextStep => (false, false, None),
        Stage::Over(ending) => (false, false, Some(ending)),
        Stage::NextRound | Stage::LiningUp | Stage::Declaring | Stage::NextTurn | Stage::FightEnded => {
            (true, false, None)
        }
        // An action of the queue has stopped for a choice.
        Stage::Closing if fight.is_none() && saved.agenda.is_some() => {
            (false, flow.turn.actor.is_some(), None)
        }
        Stage::Choosing | Stage::Chosen(_) | Stage::Acted | Stage::CountingDown | Stage::Closing => {
            (true, true, None)
        }
    };
    let mut endings = flow.results.fights.iter().copied().chain(ending).chain(flow.results.verdict.flatten());
    let to_come = line.places.iter().filter(|place| !place.came_up).count();
    flow.step as usize <= script.steps.len()
        && flow.fight == fight.filter(|_| in_fight)
        && if in_fight { fight.is_some() } else { decisions.is_empty() }
        && decisions.iter().all(|decision| decision.question.choice().is_none() && saved.agenda.is_none())
        && in_turn == flow.turn.actor.is_some()
        && (flow.stage != Stage::FightEnded || !flow.results.fights.is_empty())
        && flow.run.iter().flat_map(|run| &run.route).all(|fight| fight.index() < script.fights.len())
        && flow.map.is_none_or(|map| map.index() < script.maps.len())
        && endings.all(|ending| !matches!(ending, Ending::Win(team) if team.index() >= script.teams.len()))
        && flow.round.entrants.max(line.rest.end) as usize <= names.count
        && line.left as usize <= line.places.len()
        && (line.left as usize == to_come || !matches!(rules.turn_order, TurnOrder::Timeline(_)))
        && counters.actions.max(counters.rounds).max(events[0]) < 1 << 62
}
