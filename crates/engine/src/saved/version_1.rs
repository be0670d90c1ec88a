//! Reads a saved battle of format version 1, whose characters are as they are now and whose progress is not.

use indexmap::IndexMap;
use serde::Deserialize;
use skirmish_formula::Fixed;
use skirmish_rules::program::{CharacterId, FightId, GrantId, Id, MapId, Square, TeamId};

use super::format::{SavedGrant, SavedProgress};
use super::names::{Checked, need};
use crate::state::{self, Answer, Counters, Decision, FlowData, MoveId, Place, Question};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Progress {
    stage: Stage,
    step: u32,
    round: u32,
    actions: u64,
    rounds: u64,
    fights: Vec<Ending>,
    failed: Vec<u32>,
    ending: Option<Ending>,
    with_summons: Option<Option<Ending>>,
    /// Each place's holder and time, and whether it has come up. Every id below `lined` has a place.
    line: Vec<(u32, Fixed, bool)>,
    left: u32,
    lined: u32,
    /// The id of the next character to declare.
    cursor: u32,
    now: Fixed,
    actor: Option<u32>,
    /// The move that a player has just chosen, if the stage is `Chosen` or it is a replacement.
    chosen: Intent,
    plans: Vec<Option<Intent>>,
    uses_this_turn: Vec<(usize, String, u32)>,
    uses_this_fight: Vec<(usize, String, u32)>,
    summoned: IndexMap<String, u32>,
    events: [u64; 4],
    opening: Option<Intent>,
    switching: Option<Switching>,
    /// The map, and the movement spent in this turn, which is `u32::MAX` once a walk was cut short.
    map: Option<(u32, u32)>,
}

/// The stages at which a battle could be saved.
#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Stage {
    Setup,
    Script,
    FightStarted,
    RoundStarted,
    Declaring,
    NextTurn,
    Choosing,
    Chosen,
    RoundEnded,
    Over,
}

#[derive(Default, Deserialize)]
struct Switching {
    entrants: u32,
    fallen: Vec<u32>,
    newcomers: Vec<u32>,
    resting: bool,
}

#[derive(Deserialize)]
enum Ending {
    Win(u32),
    Draw,
    Timeout,
    Undecided,
}

#[derive(Deserialize)]
enum Intent {
    Attack(Option<u32>),
    Cast(SavedGrant, Option<u32>),
    Use(SavedGrant, Option<u32>),
    Pass,
    Replace(Option<u32>),
    /// A walk to an x and a y, and what is done there.
    Walk(u8, u8, Option<Box<Intent>>),
}

fn id<I: Id>(number: u32) -> I {
    I::new(number as usize)
}

fn ending(ending: Ending) -> state::Ending {
    match ending {
        Ending::Win(team) => state::Ending::Win(id::<TeamId>(team)),
        Ending::Draw => state::Ending::Draw,
        Ending::Timeout => state::Ending::Timeout,
        Ending::Undecided => state::Ending::Undecided,
    }
}

fn intent(old: Intent, grants: &mut Vec<SavedGrant>) -> state::Intent {
    let mut listed = |grant| {
        grants.push(grant);
        GrantId::new(grants.len() - 1)
    };
    let (action, target) = match old {
        Intent::Attack(target) => (MoveId::Attack, target),
        Intent::Cast(ability, target) => (MoveId::Cast(listed(ability)), target),
        Intent::Use(item, target) => (MoveId::Use(listed(item)), target),
        Intent::Pass => (MoveId::Pass, None),
        Intent::Replace(target) => (MoveId::Replace, target),
        Intent::Walk(x, y, None) => return state::Intent::walk(Square::new(x, y)),
        Intent::Walk(x, y, Some(there)) => return intent(*there, grants).after_walk(Some(Square::new(x, y))),
    };
    state::Intent::new(action, target.map(id))
}

/// Its progress and its scenario, whose formulas keep the meaning that they had.
pub(super) fn migrate(old: Progress, characters: usize, scenario: &str) -> Checked<(SavedProgress, String)> {
    let (mut flow, mut grants) = (FlowData { step: old.step, ..FlowData::default() }, Vec::new());
    flow.stage = match old.stage {
        Stage::Setup => state::Stage::Entering,
        Stage::Script => state::Stage::NextStep,
        Stage::FightStarted | Stage::RoundEnded => state::Stage::NextRound,
        Stage::RoundStarted => state::Stage::LiningUp,
        Stage::Declaring => state::Stage::Declaring,
        Stage::NextTurn => state::Stage::NextTurn,
        Stage::Choosing | Stage::Chosen => state::Stage::Choosing,
        Stage::Over => state::Stage::Over(ending(need(old.ending, "ending")?)),
    };
    flow.fight = (!matches!(old.stage, Stage::Setup | Stage::Script | Stage::Over))
        .then(|| FightId::new(old.fights.len()));
    flow.map = old.map.map(|(map, _)| id::<MapId>(map));
    (flow.results.fights, flow.results.failed) = (old.fights.into_iter().map(ending).collect(), old.failed);
    flow.results.verdict = old.with_summons.map(|verdict| verdict.map(ending));

    let (chosen, walked) = (intent(old.chosen, &mut grants), old.map.map_or(0, |(_, walked)| walked));
    let counted = (old.stage == Stage::Chosen && chosen.square().is_none()).then_some(chosen);
    flow.turn.opening =
        old.opening.map(|opening| intent(opening, &mut grants)).or(counted).map(|it| it.action);
    (flow.turn.actor, flow.turn.walked, flow.turn.is_halted) =
        (old.actor.map(id), walked, walked == u32::MAX);

    let entrants = old.lined.max(old.plans.len() as u32);
    let switching = old.switching.unwrap_or(Switching { entrants, resting: true, ..Switching::default() });
    let (round, place) = (&mut flow.round, |(who, at, came_up)| Place { who: id(who), at, came_up });
    round.entrants = need(Some(switching.entrants).filter(|it| *it as usize <= characters), "progress")?;
    round.line.places = old.line.into_iter().rev().map(place).collect();
    (round.line.left, round.line.rest, round.line.now) = (old.left, old.lined..old.lined, old.now);
    if old.lined > 0 {
        round.line.index_places();
    }
    for (who, plan) in old.plans.into_iter().enumerate() {
        round.plans.extend(plan.map(|plan| (CharacterId::new(who), Some(intent(plan, &mut grants)))));
    }
    round.vacancies = switching.fallen.into_iter().map(id).collect();
    round.newcomers = switching.newcomers.into_iter().map(id).collect();

    let answered = |who, question| Decision { who, question, answer: Answer::Given(chosen) };
    let decisions = match (old.stage, flow.turn.actor, round.vacancies.first()) {
        (Stage::Declaring, ..) => (old.cursor..round.entrants)
            .rev()
            .map(|who| Decision::new(id(who), Question::Declaration))
            .collect(),
        (Stage::Chosen, Some(actor), _) => vec![answered(actor, Question::Action)],
        (_, _, Some(fallen)) if chosen.action == MoveId::Replace => {
            vec![answered(*fallen, Question::Replacement)]
        }
        _ => Vec::new(),
    };
    let is_waiting = matches!(old.stage, Stage::Declaring | Stage::Choosing | Stage::Over);
    let progress = SavedProgress {
        flow,
        counters: Counters { round: old.round, rounds: old.rounds, actions: old.actions },
        resting: !is_waiting && (switching.resting || !decisions.is_empty()),
        decisions,
        agenda: None,
        grants,
        trigger_uses: [old.uses_this_turn, old.uses_this_fight].concat(),
        summoned: old.summoned,
        events: old.events,
    };
    Ok((progress, skirmish_rules::as_first_edition(scenario)))
}
