//! The first decisions of best play, with what each move is worth.

use serde::Serialize;
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Decision, Sighting};
use skirmish_formula::number::{plain, sort_key};

use crate::graph::{Course, Flow, Graph, Halt, Pick, StateId};
use crate::play::{RoundValues, Solution};
use crate::{Lab, LabError, MoveValue};

/// A situation in which a battle's first decision can come.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// The chance that it does.
    pub probability: f64,
    /// The round.
    pub round: u32,
    /// Who must choose.
    pub who: String,
    /// The character's team.
    pub team: String,
    /// What sets it apart from the others, such as `Orc health 12`.
    pub situation: Vec<String>,
    /// Each legal move.
    pub moves: Vec<MoveValue>,
}

/// A solution as far as its first decisions.
struct UpToDecisions<'a>(&'a Solution);

impl Course for UpToDecisions<'_> {
    fn graph(&self) -> &Graph {
        &self.0.graph
    }

    fn choice(&self, state: StateId, _: u32) -> Option<Pick<'_>> {
        self.0.graph.decider(state).is_none().then_some(Pick::Pure(0))
    }
}

/// What there is to see, a fact at a time: `Orc health 12`, `Orc holds 2 Guard`, `Orc Stunned`.
fn facts(sightings: &[Sighting]) -> Vec<String> {
    let mut facts = Vec::new();
    for Sighting { name, at, vitals, .. } in sightings {
        facts.extend(
            vitals.pools.iter().map(|(pool, [amount, _])| format!("{name} {pool} {}", plain(*amount))),
        );
        facts
            .extend(vitals.hand.iter().flatten().map(|(card, count)| format!("{name} holds {count} {card}")));
        facts.extend(at.map(|[x, y]| format!("{name} at ({x}, {y})")));
        facts.extend(vitals.statuses.keys().map(|status| format!("{name} {status}")));
    }
    facts
}

/// Each first situation, the most likely first.
pub(super) fn openings(lab: &Lab<'_>, solution: &Solution) -> Result<Vec<Opening>, Halt> {
    let (graph, mut values, mut all) = (&solution.graph, RoundValues::default(), Vec::new());
    let script = &graph.scenario.program().script;
    let teams = Vec::from_iter(script.teams.ids());
    let mut arena = lab.arena(&graph.scenario, false)?;
    arena.add(&graph.scenario, &Start::default());
    // The decisions come round by round, so a round's values are worked out once.
    for ((state, round), probability) in Flow::through(&mut UpToDecisions(solution))?.stayed {
        arena.restore(0, &graph.battle(state, round), None);
        let decision = arena.decision(0).expect("probability stays only at decisions");
        let mut opening = |arena: &mut Arena, decision: Decision, states: &[(StateId, f64)]| {
            let moves = arena.moves(0).map_err(LabError::from)?;
            let (who, choices) = arena.names(0, decision.who, &moves);
            let mut worth = vec![0.0; moves.len()];
            for (state, share) in states.iter().filter(|(_, share)| *share > 0.0) {
                let appraised = solution.appraise(*state, round, &mut values);
                worth.iter_mut().zip(appraised).for_each(|(worth, value)| *worth += share * value);
            }
            Ok::<_, LabError>(Opening {
                probability,
                round,
                who: who.to_string(),
                team: script.teams[decision.team].to_string(),
                situation: facts(&arena.sightings(0, &teams)),
                moves: MoveValue::all(&choices, &worth, solution.choice(states[0].0, round)),
            })
        };
        all.push(opening(&mut arena, decision, &[(state, 1.0)])?);
        // A team that declares at the same time has its first decision too, whatever the other has declared.
        if let replies @ [(first, _), ..] = &solution.replies(state, round)[..] {
            arena.restore(0, &graph.battle(*first, round), None);
            let decision = arena.decision(0).expect("a reply is a decision");
            all.push(opening(&mut arena, decision, replies)?);
        }
    }
    let mut shared = all.first().map_or(Vec::new(), |first| first.situation.clone());
    all.iter().for_each(|opening| shared.retain(|fact| opening.situation.contains(fact)));
    all.iter_mut().for_each(|opening| opening.situation.retain(|fact| !shared.contains(fact)));
    all.sort_by_cached_key(|it| sort_key(-it.probability));
    Ok(all)
}
