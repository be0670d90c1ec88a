//! `skirmish rank`

use clap::{ArgGroup, Args};
use skirmish_lab::{Axis, Field, RankOptions, Watched};

use super::measure::Measure;
use crate::cli::args::Input;
use crate::cli::failure::{Ended, Verdict};
use crate::cli::session::{Outputs, Session};

/// Sort combinations, items, sets of gear, stats or abilities by what they gain
#[derive(Args)]
#[command(
    group = ArgGroup::new("candidates").required(true),
    after_help = "Examples:\n  skirmish rank battle.ron --items Brenna --html items.html\n  \
    skirmish rank battle.ron --gear Brenna --budget 400\n  \
    skirmish rank battle.ron --vary characters.Brenna.class=Warrior,Cleric --vary characters.Tam.class=Archer,Rogue"
)]
pub(crate) struct Rank {
    #[command(flatten)]
    input: Input,
    /// Every combination of these values: LOW..HIGH, LOW..HIGH:STEP or A,B,C; may be repeated
    #[arg(long, value_name = "PATH=VALUES", group = "candidates")]
    vary: Vec<Axis>,
    /// Each item of the ruleset for this character, in all and for its price
    #[arg(long, value_name = "NAME", group = "candidates")]
    items: Option<String>,
    /// Each set of at most one item a slot for this character
    #[arg(long, value_name = "NAME", group = "candidates")]
    gear: Option<String>,
    /// The most that a set of gear may cost
    #[arg(long, value_name = "N", value_parser = budget, conflicts_with_all = ["vary", "items", "stats", "without"])]
    budget: Option<f64>,
    /// A point of each of this character's stats
    #[arg(long, value_name = "NAME", group = "candidates")]
    stats: Option<String>,
    /// The lack of each of this character's abilities and items
    #[arg(long, value_name = "NAME", group = "candidates")]
    without: Option<String>,
    /// Less is better, as for --metric rounds; implied by --minimize of that metric
    #[arg(long)]
    lowest: bool,
    #[command(flatten)]
    measure: Measure,
    #[command(flatten)]
    outputs: Outputs,
}

fn budget(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|sum: &f64| sum.is_finite() && *sum >= 0.0).ok_or("expected a number from 0")
}

impl Rank {
    fn field(&self) -> Field {
        let named = [
            self.items.clone().map(Field::Items),
            self.gear.clone().map(|name| Field::Gear(name, self.budget)),
            self.stats.clone().map(Field::Stats),
            self.without.clone().map(Field::Without),
        ];
        named.into_iter().flatten().next().unwrap_or_else(|| Field::Vary(self.vary.clone()))
    }

    pub(super) fn run(&self, session: &Session) -> Ended {
        let (scenario, measure, field) =
            (self.measure.casting.apply(&self.input.load(&session.engine)?)?, &self.measure, self.field());
        let team = measure.team.clone().or(field.team(&scenario)?);
        let watched = Watched::of(&scenario, team.as_deref(), measure.metric.as_deref())?;
        let lowest = self.lowest || watched.is_minimized(&scenario);
        let options = RankOptions { watched, method: measure.method(&scenario, 20_000), lowest };
        let delivery = self.outputs.claim(&[&scenario])?;
        let ranking =
            measure.in_lab(session, measure.work(true), |lab| lab.rank(&scenario, &field, options))?;
        let provenance = session.provenance(&[&scenario], measure.seed(&scenario));
        delivery.deliver(&ranking, &provenance, Verdict::Done.unless_partial(ranking.partial))
    }
}
