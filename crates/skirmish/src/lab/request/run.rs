//! `run`: one battle, with its events.

use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use skirmish_report::html::{Page, Provenance, Replay};

use super::{Input, Job, Players, Request, refusal};
use crate::lab::{Answer, Lab, LabError, Practice, Stage, Unit, Verdict};
use crate::{Event, EventKind, Scenario};

/// The most events of one answer. The command line prints them as they come, and has no limit.
const MAX_EVENTS: usize = 1_000_000;

/// Runs one battle, and gives its events.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RunRequest {
    /// The scenario, and changes to it
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
    /// Which battle of a `sim` with this seed to run, from 0
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value_t))]
    pub battle: u64,
    /// Show how each number and each choice came about
    #[cfg_attr(feature = "cli", arg(long))]
    pub explain: bool,
}

impl RunRequest {
    /// The request's scenario, with its players.
    pub(crate) fn scenario(&self, lab: &Lab) -> Result<Scenario, LabError> {
        let scenario = self.players.load(lab, &self.input)?;
        Ok(if self.explain { scenario.program().explained()? } else { scenario })
    }

    pub(crate) fn rerun(&self, lab: &Lab, scenario: Scenario) -> Result<Rerun, LabError> {
        let seed = lab.seed_for(self.seed, &scenario);
        Rerun::new(&self.players.limit(lab)?, scenario, seed)
    }
}

impl Request for RunRequest {
    type Result = Vec<Event>;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Vec<Event>>, LabError> {
        let (scenario, battle) = (self.scenario(lab)?, self.battle);
        Ok(Job::new(scenario.files(), move || {
            let (rerun, mut events) = (self.rerun(lab, scenario)?, Vec::new());
            let stopped = rerun.play(battle, |event| {
                events.push(event);
                if events.len() > MAX_EVENTS || lab.is_cancelled() { Err(()) } else { Ok(()) }
            })?;
            if events.len() > MAX_EVENTS {
                let help = "step through it with a `Battle`, which hands its events over as they come";
                return Err(refusal("this battle is past the limit of 1,000,000 events in one answer", help));
            }
            let has_failed =
                events.iter().any(|event| matches!(event.kind, EventKind::Expect { holds: false, .. }));
            let verdict = Verdict::passed(!has_failed).unless_partial(stopped.is_err());
            Ok(Answer::new(events, verdict).with_page_by(move |_| rerun.page(battle)))
        }))
    }
}

/// What it takes to run any one battle of a seed again.
pub(crate) struct Rerun {
    lab: Lab,
    pub(crate) scenario: Scenario,
    pub(super) players: skirmish_lab::Players,
    seed: u64,
}

impl Rerun {
    /// If a team plays `trained` it practises now, and if one plays `best`, this solves the scenario.
    pub(super) fn new(lab: &Lab, scenario: Scenario, seed: u64) -> Result<Self, LabError> {
        let scenario = lab.practised(&scenario)?;
        // After a practice that was cancelled there are no battles, but its result is still worth telling.
        let is_cancelled = lab.is_cancelled() && !Practice::all_in(scenario.program()).is_empty();
        let stage = Stage { has_partial_result: is_cancelled, ..Stage::whole(Unit::States) };
        let players = lab.stage(stage, |lab| lab.players(&scenario))?;
        Ok(Self { lab: lab.clone(), scenario, players, seed })
    }

    /// Hands each event of a battle to `sink` as it happens. It stops at the sink's first error, which is the inner one.
    pub(crate) fn play<E>(
        &self,
        battle: u64,
        sink: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<Result<(), E>, LabError> {
        self.players.replay(&self.lab.engine.extensions, &self.scenario, self.seed, battle, sink)
    }

    /// A battle for a page, unless it has more events than the `most`.
    pub(super) fn record(&self, battle: u64, most: u64) -> Result<Option<Replay>, LabError> {
        let (explained, mut replay) = (self.scenario.program().explained()?, Replay::new(&self.scenario));
        let sink = |event: Event| (event.id <= most).then(|| replay.push(&event)).ok_or(());
        let played = self.players.replay(&self.lab.engine.extensions, &explained, self.seed, battle, sink)?;
        Ok(played.ok().map(|()| replay))
    }

    /// The page that replays a battle.
    pub(crate) fn page(&self, battle: u64) -> Result<String, LabError> {
        Ok(self.record(battle, u64::MAX)?.expect("no event is past that").html(&self.provenance()))
    }

    pub(super) fn provenance(&self) -> Provenance {
        self.lab.invocation.provenance(from_ref(&self.scenario), &[], Some(self.seed))
    }
}
