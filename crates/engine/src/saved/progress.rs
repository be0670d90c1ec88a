//! Where a battle stands, to its saved form and back.

use skirmish_rules::program::{
    CharacterId, FeatureKind, Id, Program, Square, State, Step, TeamId, TurnOrder,
};

use super::format::{SavedEnding, SavedIntent, SavedProgress, SavedSwitching};
use super::names::{Checked, Names, need};
use crate::observe::Log;
use crate::state::{
    BattleState, Counters, Ending, Flow, Intent, Line, MoveId, Pacing, Place, Roster, Stage, TriggerUses,
};

pub(super) fn save(
    names: Names<'_>,
    BattleState { flow, roster, agenda, .. }: &BattleState,
    log: Option<&Log>,
) -> SavedProgress {
    let Program { rules, script, .. } = names.program;
    let numbers = |ids: &[CharacterId]| ids.iter().map(|id| id.index()).collect();
    let uses = |uses: &TriggerUses| {
        uses.iter().map(|((who, id), times)| (who.index(), rules.triggers[id].path.clone(), times)).collect()
    };
    let summons = script.profiles.iter().filter_map(|profile| profile.summon.as_ref());
    // The saved line also has a place for each of those who follow the places.
    let line = &flow.line;
    let followers = roster
        .ids()
        .take(line.rest.end as usize)
        .filter(|who| roster[*who].is(State::Any) && !line.has_place(*who));
    let followers: Vec<Place> = followers.map(|who| Place { who, ..Place::default() }).collect();
    let to_come = followers.iter().filter(|place| line.rest.contains(&(place.who.index() as u32))).count();
    let mut plans =
        vec![
            None;
            if matches!(rules.turn_order, TurnOrder::Declared(_)) { flow.entrants as usize } else { 0 }
        ];
    flow.plans.iter().for_each(|(who, plan)| plans[who.index()] = plan.map(|plan| save_intent(names, plan)));
    SavedProgress {
        stage: flow.stage,
        step: flow.step,
        round: flow.counters.round,
        actions: flow.counters.actions,
        rounds: flow.counters.rounds,
        fights: flow.fights.iter().copied().map(save_ending).collect(),
        failed: flow.failed.clone(),
        ending: flow.ending.map(save_ending),
        with_summons: flow.settled.map(|decided| decided.map(save_ending)),
        line: line
            .places
            .iter()
            .rev()
            .chain(&followers)
            .map(|place| (place.who.index(), place.at, place.came_up))
            .collect(),
        left: line.left + to_come as u32,
        lined: line.rest.end,
        cursor: flow.cursor,
        now: line.now,
        actor: flow.actor.map(Id::index),
        chosen: save_intent(names, flow.intent),
        plans,
        uses_this_turn: uses(&agenda.uses_this_turn),
        uses_this_fight: uses(&agenda.uses_this_fight),
        summoned: summons
            .filter_map(|summon| Some((summon.name.to_string(), *roster.summoned.get(summon.counter)?)))
            .collect(),
        events: log.map_or([0; 4], |log| [log.last, log.fight, log.round, log.turn]),
        opening: flow
            .opening
            .filter(|_| names.program.uses.many_actions)
            .map(|action| save_intent(names, Intent::new(action, None))),
        map: flow.map.map(|map| (map.index(), flow.walked)),
        switching: names.program.uses.formation.then(|| SavedSwitching {
            entrants: flow.entrants,
            fallen: numbers(&flow.fallen),
            newcomers: numbers(&flow.newcomers),
            resting: flow.pacing.resting,
        }),
    }
}

pub(super) fn restore(names: Names<'_>, roster: Roster, saved: &SavedProgress) -> Checked<BattleState> {
    let mut state = BattleState { flow: flow(names, saved)?, roster, ..BattleState::default() };
    let lists = [
        (&mut state.agenda.uses_this_turn, &saved.uses_this_turn),
        (&mut state.agenda.uses_this_fight, &saved.uses_this_fight),
    ];
    for (uses, saved) in lists {
        for (who, path, times) in saved {
            uses.add(
                (
                    names.who(*who)?,
                    need(names.program.rules.triggers.find(|trigger| trigger.path == *path), "trigger")?,
                ),
                *times,
            );
        }
    }
    for summon in names.program.script.profiles.iter().filter_map(|profile| profile.summon.as_ref()) {
        *state.roster.summoned_as(summon) =
            saved.summoned.get(&*summon.name).copied().unwrap_or(0).min(u32::MAX / 2);
    }
    Ok(state)
}

fn flow(names: Names<'_>, saved: &SavedProgress) -> Checked<Flow> {
    let Program { script, rules, .. } = names.program;
    let current =
        saved.step.checked_sub(1).map(|step| need(script.steps.get(step as usize), "step")).transpose()?;
    let in_fight =
        matches!(saved.stage, Stage::NextTurn | Stage::Declaring | Stage::Choosing | Stage::Chosen)
            || (saved.switching.is_some()
                && matches!(saved.stage, Stage::FightStarted | Stage::RoundStarted | Stage::RoundEnded));
    let switching = saved.switching.as_ref();
    let entrants =
        switching.map_or(saved.lined.max(saved.plans.len() as u32), |switching| switching.entrants);
    let ids = |list: fn(&SavedSwitching) -> &Vec<usize>| {
        switching.into_iter().flat_map(list).map(|who| names.who(*who)).collect::<Checked<_>>()
    };
    let chosen = intent(names, &saved.chosen)?;
    let opening = saved.opening.as_ref().map(|opening| intent(names, opening)).transpose()?;
    let fight =
        if let Some((Step::Fight(fight), _)) = current.filter(|_| in_fight) { Some(*fight) } else { None };
    let on_timeline = matches!(rules.turn_order, TurnOrder::Timeline(_));
    let sound = (fight.is_some() || matches!(saved.stage, Stage::Setup | Stage::Script | Stage::Over))
        && (saved.stage == Stage::Over) == saved.ending.is_some()
        && matches!(saved.stage, Stage::Choosing | Stage::Chosen) == saved.actor.is_some()
        && saved.plans.len().max(saved.lined.max(entrants) as usize) <= names.count
        && (chosen.action != MoveId::Replace || saved.actor.is_none())
        && (saved.plans.is_empty() || matches!(rules.turn_order, TurnOrder::Declared(_)))
        && saved.left as usize <= saved.line.len()
        && (!on_timeline || saved.left as usize == saved.line.iter().filter(|place| !place.2).count())
        && saved.actions.max(saved.rounds).max(saved.events[0]) < 1 << 62;
    need(sound.then_some(()), "progress")?;
    let mut line = Line::default();
    for &(who, at, came_up) in saved.line.iter().rev() {
        line.places.push(Place { who: names.who(who)?, at, came_up });
    }
    (line.left, line.rest, line.now) = (saved.left, saved.lined..saved.lined, saved.now);
    if saved.lined > 0 {
        line.index_places();
    }
    let plans = saved
        .plans
        .iter()
        .enumerate()
        .filter_map(|(who, plan)| Some((CharacterId::new(who), plan.as_ref()?)));
    let optional = |saved: Option<SavedEnding>| saved.map(|saved| ending(names, saved)).transpose();
    Ok(Flow {
        stage: saved.stage,
        step: saved.step,
        fight,
        actor: saved.actor.map(|actor| names.who(actor)).transpose()?,
        intent: chosen,
        opening: opening
            .or((saved.stage == Stage::Chosen && chosen.from.is_none()).then_some(chosen))
            .map(|opening| opening.action),
        errand: None,
        walked: saved.map.map_or(0, |(_, walked)| walked),
        map: saved.map.map(|(map, _)| need(script.maps.ids().nth(map), "map")).transpose()?,
        fallen: ids(|switching| &switching.fallen)?,
        newcomers: ids(|switching| &switching.newcomers)?,
        line,
        entrants,
        cursor: saved.cursor,
        plans: plans.map(|(who, plan)| Ok((who, Some(intent(names, plan)?)))).collect::<Checked<_>>()?,
        fights: saved.fights.iter().map(|fight| ending(names, *fight)).collect::<Checked<_>>()?,
        failed: saved.failed.clone(),
        settled: saved.with_summons.map(optional).transpose()?,
        ending: optional(saved.ending)?,
        metrics: Vec::new(),
        counters: Counters { round: saved.round, rounds: saved.rounds, actions: saved.actions },
        pacing: Pacing {
            stepwise: true,
            open: false,
            // One that was waiting for its player goes on to ask again.
            resting: !matches!(saved.stage, Stage::Declaring | Stage::Choosing | Stage::Over)
                && (saved.stage == Stage::Chosen
                    || chosen.action == MoveId::Replace
                    || switching.is_none_or(|switching| switching.resting)),
        },
    })
}

fn save_intent(names: Names<'_>, intent: Intent) -> SavedIntent {
    let target = intent.target.map(Id::index);
    if let Some([x, y]) = intent.from.map(Square::xy) {
        let there =
            (intent.action != MoveId::Walk).then(|| save_intent(names, Intent { from: None, ..intent }));
        return SavedIntent::Walk(x as u8, y as u8, there.map(Box::new));
    }
    match intent.action {
        MoveId::Attack => SavedIntent::Attack(target),
        MoveId::Cast(ability) => SavedIntent::Cast(names.save_grant(ability), target),
        MoveId::Use(item) => SavedIntent::Use(names.save_grant(item), target),
        MoveId::Pass | MoveId::Walk => SavedIntent::Pass,
        MoveId::Replace => SavedIntent::Replace(target),
    }
}

fn intent(names: Names<'_>, saved: &SavedIntent) -> Checked<Intent> {
    let (action, target) = match saved {
        SavedIntent::Attack(target) => (MoveId::Attack, target),
        SavedIntent::Cast(ability, target) => {
            (MoveId::Cast(names.grant(FeatureKind::Ability, ability)?), target)
        }
        SavedIntent::Use(item, target) => (MoveId::Use(names.grant(FeatureKind::Item, item)?), target),
        SavedIntent::Walk(x, y, there) => {
            let walk = Intent::walk(Square::new(*x, *y));
            return there
                .as_ref()
                .map_or(Ok(walk), |there| Ok(Intent { from: walk.from, ..intent(names, there)? }));
        }
        SavedIntent::Pass => (MoveId::Pass, &None),
        SavedIntent::Replace(target) => (MoveId::Replace, target),
    };
    Ok(Intent::new(action, target.map(|target| names.who(target)).transpose()?))
}

fn save_ending(ending: Ending) -> SavedEnding {
    match ending {
        Ending::Win(team) => SavedEnding::Win(team.index()),
        Ending::Draw => SavedEnding::Draw,
        Ending::Timeout => SavedEnding::Timeout,
        Ending::Undecided => SavedEnding::Undecided,
    }
}

fn ending(names: Names<'_>, saved: SavedEnding) -> Checked<Ending> {
    Ok(match saved {
        SavedEnding::Win(team) => {
            Ending::Win(need((team < names.program.script.teams.len()).then(|| TeamId::new(team)), "winner")?)
        }
        SavedEnding::Draw => Ending::Draw,
        SavedEnding::Timeout => Ending::Timeout,
        SavedEnding::Undecided => Ending::Undecided,
    })
}
