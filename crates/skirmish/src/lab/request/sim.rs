//! `sim`, a shard of one, and `merge`.

use std::path::PathBuf;
use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use skirmish_lab::{Shard, SimOptions};
use skirmish_report::html::{Page, Provenance, Replays, battles_to_watch};
use skirmish_report::words::grouped;

#[cfg(feature = "cli")]
use super::flags;
use super::limits::{MAX_BATTLES, POSITIVE, count_or};
use super::parts::{USUAL_BATTLES, battles};
use super::run::Rerun;
use super::{Input, Job, Players, Request, require};
use crate::Scenario;
use crate::lab::{Answer, Lab, LabError, Sim, Stage, Unit, Verdict};

/// A longer battle is not replayed for the page, so that the page does not hold up the result.
const MAX_REPLAY_EVENTS: u64 = 100_000;

/// Runs many battles: win rates with intervals, and what led to them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SimRequest {
    /// The scenario, and changes to it
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,
    /// How many battles, or with --precision, how many at most [default: 10000, or 200 with a search]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
    /// The seed, in place of the scenario's
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
    /// Stop once each win rate's interval is within this many percentage points of it
    #[cfg_attr(feature = "cli", arg(long, value_name = "POINTS", value_parser = flags::positive))]
    pub precision: Option<f64>,
    /// List the battles at whose end this formula holds, for `run --battle`
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMULA", allow_hyphen_values = true))]
    pub find: Option<String>,
}

impl SimRequest {
    fn load(&self, lab: &Lab) -> Result<(Lab, Scenario, SimOptions), LabError> {
        POSITIVE.check("precision", self.precision)?;
        let scenario = self.players.load(lab, &self.input)?;
        let battles = match self.precision {
            Some(_) => count_or("battles", self.battles, MAX_BATTLES)?,
            None => battles(self.battles, from_ref(&scenario), USUAL_BATTLES)?,
        };
        let (seed, find) = (lab.seed_for(self.seed, &scenario), self.find.clone());
        Ok((
            self.players.limit(lab)?,
            scenario,
            SimOptions { seed, battles, precision: self.precision, find },
        ))
    }
}

impl Request for SimRequest {
    type Result = Sim;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Sim>, LabError> {
        let (lab, scenario, options) = self.load(lab)?;
        Ok(Job::new(scenario.files(), move || {
            let rerun = Rerun::new(&lab, scenario, options.seed)?;
            let sim = lab.sample(&rerun.players, &rerun.scenario, &options)?;
            let flags = [vec!["--seed".into(), options.seed.to_string()], self.players.arguments(&lab, true)];
            let provenance = Provenance {
                replay: Some(self.input.replay_command(&lab, &flags.concat())),
                ..rerun.provenance()
            };
            Ok(answer(sim).with_page_by(move |sim| {
                Ok(sim.html(&Provenance { replays: replays(&rerun, sim), ..provenance.clone() }))
            }))
        }))
    }
}

fn answer(sim: Sim) -> Answer<Sim> {
    let verdict =
        Verdict::passed(sim.checks.iter().all(|check| check.failures == 0)).unless_partial(sim.partial);
    Answer::new(sim, verdict)
}

/// The battles for a page, or why one cannot be there. A fault in a message shows only now, and must not cost the result.
fn replays(rerun: &Rerun, sim: &Sim) -> Replays {
    let record = |battle| match rerun.record(battle, MAX_REPLAY_EVENTS) {
        Ok(Some(replay)) => Ok(replay.into()),
        Ok(None) => Err(format!(
            "It has over {} events; add --html FILE to this command.",
            grouped(MAX_REPLAY_EVENTS)
        )),
        Err(_) => Err("It stops at an error, which this command shows.".to_owned()),
    };
    let mut replays = Replays::new();
    for (_, battle) in battles_to_watch(sim) {
        replays.entry(battle).or_insert_with(|| record(battle));
    }
    replays
}

/// Runs one part of a `sim`, for a [`MergeRequest`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ShardRequest {
    /// The whole `sim`, which cannot have a `precision`.
    pub sim: SimRequest,
    /// Which part, from 1.
    pub part: u64,
    /// How many parts there are.
    pub parts: u64,
}

impl Request for ShardRequest {
    type Result = Shard;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Shard>, LabError> {
        let Self { ref sim, part, parts } = *self;
        require((1..=parts).contains(&part), "there is no such part", "give a `part` from 1 to `parts`")?;
        require(sim.precision.is_none(), "a part cannot know the precision of the whole", "give `battles`")?;
        let (lab, scenario, options) = sim.load(lab)?;
        Ok(Job::new(scenario.files(), move || {
            let own = Shard::battles_of(options.battles, part, parts);
            let stage = Stage::partial(Unit::Battles, Some(own.end - own.start));
            let shard = lab.stage(stage, |lab| lab.shard(&scenario, &options, part, parts))?;
            let verdict = Verdict::Done.unless_partial(shard.is_partial());
            Ok(Answer::new(shard, verdict))
        }))
    }
}

/// Puts the parts of a `sim` together, into exactly what one `sim` would have given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MergeRequest {
    /// The output of each part
    #[cfg_attr(feature = "cli", arg(required = true, value_name = "FILE"))]
    pub files: Vec<PathBuf>,
}

impl Request for MergeRequest {
    type Result = Sim;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Sim>, LabError> {
        Ok(Job::new(self.files.clone(), move || {
            let read = |path: &PathBuf| {
                let name = path.display().to_string();
                let shard = Shard::parse(&name, &lab.loader(&[]).text_of(path)?)?;
                Ok((name, shard))
            };
            let sim = Shard::merge(self.files.iter().map(read).collect::<Result<_, LabError>>()?)?.report();
            let provenance = lab.invocation.provenance(&[], &self.files, Some(sim.seed));
            Ok(answer(sim).with_page(provenance))
        }))
    }
}
