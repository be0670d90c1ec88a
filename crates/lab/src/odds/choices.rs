//! The exact figures of named choices.
//!
//! A state between two turns tells what the last turn has offered, and nothing of earlier ones. So the runs in which
//! an option is picked are found by stopping them there: the wins that go missing are theirs.

use std::collections::BTreeMap;

use skirmish_engine::{Ending, Offered};
use skirmish_rules::program::{TeamId, Word};

use crate::graph::{Course, Flow, Graph, Halt, Pick, StateId};
use crate::runs::blank_choices;
use crate::{Choices, OptionReport};

/// A course on which battles stop at some states, which are sorted.
struct StoppingAt<'a, C>(&'a mut C, &'a [StateId]);

impl<C: Course> Course for StoppingAt<'_, C> {
    fn graph(&self) -> &Graph {
        self.0.graph()
    }

    fn prepare(&mut self, states: &[StateId], round: u32) -> Result<(), Halt> {
        self.0.prepare(states, round)
    }

    fn choice(&self, state: StateId, round: u32) -> Option<Pick<'_>> {
        self.0.choice(state, round).filter(|_| self.1.binary_search(&state).is_err())
    }

    fn depth(&self, state: StateId) -> u32 {
        self.0.depth(state)
    }
}

/// Sums of probability for one option.
#[derive(Default)]
struct Masses {
    offered: f64,
    picked: f64,
    runs: f64,
    wins: f64,
}

/// The choices of a course, whose probability has gone as in `flow`.
pub(super) fn choices(course: &mut impl Course, flow: &Flow) -> Result<Choices, Halt> {
    let scenario = course.graph().scenario.clone();
    let program = scenario.program();
    if program.named_choices.is_empty() {
        return Ok(Choices::new());
    }
    let (graph, mut masses) = (course.graph(), BTreeMap::<(Word, Word), Masses>::new());
    let mut picks = BTreeMap::<Offered, Vec<StateId>>::new();
    for state in (0..graph.len() as StateId).filter(|state| graph.is_between_turns(*state)) {
        let visits = flow.visits(graph, state);
        for offer in (visits > 0.0).then(|| graph.battle(state, 0)).iter().flat_map(|it| it.recent_offers()) {
            let option = masses.entry((offer.choice, offer.option)).or_default();
            option.offered += visits;
            if offer.is_picked {
                option.picked += visits;
                picks.entry(*offer).or_default().push(state);
            }
        }
    }
    let wins = |flow: &Flow, graph: &Graph, team: TeamId| -> f64 {
        flow.ends(graph).filter(|(end, _)| end.ending == Ending::Win(team)).map(|(_, mass)| mass).sum()
    };
    for (Offered { choice, option, team, .. }, states) in picks {
        let others = Flow::through(&mut StoppingAt(course, &states))?;
        let option = masses.entry((choice, option)).or_default();
        option.runs += others.stayed.values().sum::<f64>();
        option.wins += wins(flow, course.graph(), team) - wins(&others, course.graph(), team);
    }
    let (mut choices, text) = (blank_choices(program), |word| &*program.rules.words[word].text);
    for ((choice, option), Masses { offered, picked, runs, wins }) in masses {
        let (pick_rate, win_rate) =
            (Some(picked / offered), (runs > 0.0).then(|| (wins / runs).clamp(0.0, 1.0)));
        choices[text(choice)][text(option)] =
            OptionReport { offered, picked, pick_rate, win_rate, interval: None };
    }
    choices.retain(|_, options| options.values().any(|option: &OptionReport| option.offered > 0.0));
    Ok(choices)
}
