//! `rank`

use std::slice::from_ref;

use serde::{Deserialize, Serialize};
use skirmish_lab::{Field, RankOptions, Watched};

#[cfg(feature = "cli")]
use super::flags;
use super::limits::BUDGET;
use super::measure::varied;
use super::{Input, Job, Measure, Players, Request, refusal, require};
use crate::lab::{Answer, Lab, LabError, Ranking, Stage, Verdict};

/// The battles for each candidate, unless the request says otherwise.
const BATTLES: u64 = 20_000;

/// Sorts combinations, items, sets of gear, stats, abilities or options by what they gain. It needs just one of those.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", command(group = clap::ArgGroup::new("candidates").required(true)))]
pub struct RankRequest {
    /// The scenario, and changes to it
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,
    /// Every combination of these values: LOW..HIGH, LOW..HIGH:STEP or A,B,C; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH=VALUES", value_parser = flags::text_of::<skirmish_lab::Axis>, group = "candidates"))]
    pub vary: Vec<String>,
    /// Each item of the ruleset for this character, in all and for its price
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", group = "candidates"))]
    pub items: Option<String>,
    /// Each set of at most one item a slot for this character
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", group = "candidates"))]
    pub gear: Option<String>,
    /// The most that a set of gear may cost
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = flags::budget, conflicts_with_all = ["vary", "items", "stats", "without", "options"]))]
    pub budget: Option<f64>,
    /// A point of each of this character's stats
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", group = "candidates"))]
    pub stats: Option<String>,
    /// The lack of each of this character's abilities and items
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", group = "candidates"))]
    pub without: Option<String>,
    /// Each option of the choice with this name: always taking it, against never
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", group = "candidates"))]
    pub options: Option<String>,
    /// Less is better, as for --metric rounds; implied by --minimize of that metric
    #[cfg_attr(feature = "cli", arg(long))]
    pub lowest: bool,
    /// What is measured, and how
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub measure: Measure,
    /// Who plays
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub players: Players,
}

impl RankRequest {
    fn field(&self) -> Result<Field, LabError> {
        BUDGET.check("budget", self.budget)?;
        require(self.budget.is_none() || self.gear.is_some(), "a `budget` is for `gear`", "leave it out")?;
        let fields = [
            Some(varied(&self.vary)?).filter(|axes| !axes.is_empty()).map(Field::Vary),
            self.items.clone().map(Field::Items),
            self.gear.clone().map(|name| Field::Gear(name, self.budget)),
            self.stats.clone().map(Field::Stats),
            self.without.clone().map(Field::Without),
            self.options.clone().map(Field::Options),
        ];
        let help = "give one of `vary`, `items`, `gear`, `stats`, `without` and `options`";
        let only = <[Field; 1]>::try_from(Vec::from_iter(fields.into_iter().flatten()));
        only.map(|[field]| field).map_err(|_| refusal("a ranking has one kind of candidate", help))
    }
}

impl Request for RankRequest {
    type Result = Ranking;

    fn prepare<'a>(&'a self, lab: &'a Lab) -> Result<Job<'a, Ranking>, LabError> {
        let (field, measure) = (self.field()?, &self.measure);
        let (scenario, lab) = (self.players.load(lab, &self.input)?, self.players.limit(lab)?);
        let team = measure.team.clone().or(field.team(&scenario)?);
        let watched = Watched::of(&scenario, team.as_deref(), measure.metric.as_deref())?;
        let lowest = self.lowest || watched.is_minimized(&scenario);
        let options =
            RankOptions { watched, method: measure.method(&lab, from_ref(&scenario), BATTLES)?, lowest };
        Ok(Job::new(scenario.files(), move || {
            let ranking =
                lab.stage(Stage::partial(measure.unit(), None), |lab| lab.rank(&scenario, &field, options))?;
            let (verdict, seed) =
                (Verdict::Done.unless_partial(ranking.partial), measure.seed(&lab, &scenario));
            Ok(Answer::new(ranking, verdict).with_page(lab.invocation.provenance(&[scenario], &[], seed)))
        }))
    }
}
