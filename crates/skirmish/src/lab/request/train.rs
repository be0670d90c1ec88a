//! `train`

use serde::{Deserialize, Serialize};
use skirmish_lab::Watched;
use skirmish_rules::program::Id;

#[cfg(feature = "cli")]
use super::flags;
use super::limits::COUNT;
use super::{Input, Job, Players, Request, require};
use crate::lab::{Answer, Lab, LabError, Stage, Strategy, Training, Unit, Verdict};

/// Has a team practise, and gives its player and its learning curve.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TrainRequest {
    /// The scenario, and changes to it
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,
    /// The team that practises [default: the first]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub team: Option<String>,
    /// How many battles to practise on [default: what two cores get through in about ten seconds]
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_name = "N", value_parser = flags::count))]
    pub battles: Option<u64>,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
    /// The seed of practice [default: 0, which gives the player of `--play TEAM=trained`]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
}

impl Request for TrainRequest {
    type Result = Training;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Training>, LabError> {
        COUNT.check("battles", self.battles.map(|battles| battles as f64))?;
        let scenario = self.players.seat(lab, &lab.scenario(&self.input.file, &self.input.set)?, None)?;
        let (program, team) = (scenario.program(), Watched::team_of(&scenario, self.team.as_deref())?);
        let is_saved = program.team(&team).is_some_and(|team| program.assigned_player(team).is_some());
        let help =
            "leave its file out of `--play`; for a stronger player, train a new one with a larger `-n`";
        require(!is_saved, "a saved player cannot practise any further", help)?;
        let strategy = match program.team(&team).and_then(|team| program.script.players.get(team.index())) {
            Some(own @ Strategy::Trained(_)) if self.battles.is_none() => *own,
            _ => Strategy::Trained(self.battles),
        };
        let scenario = program.played(&[(&team, strategy)], self.players.goal()?)?;
        Ok(Job::new(scenario.files(), move || {
            let stage = Stage::partial(Unit::Battles, None);
            let training = lab.stage(stage, |lab| lab.train(&scenario, &team, self.seed))?;
            let provenance = lab.invocation.provenance(&[scenario], &[], Some(training.seed));
            let verdict = Verdict::Done.unless_partial(training.partial);
            Ok(Answer::new(training, verdict).with_page(provenance))
        }))
    }
}
