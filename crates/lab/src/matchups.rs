//! `matchups`: every class against every class, from both sides.

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_formula::did_you_mean;
use skirmish_rules::program::Strategy;
use skirmish_rules::{Action, CharacterBuilder, Scenario};

use crate::statistics::share;
use crate::{Estimate, Lab, LabError, SimOptions};

/// The result of `matchups`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matchups {
    /// The seed.
    pub seed: u64,
    /// The battles of each pair, from each side.
    pub battles: u64,
    /// The level of both duellists.
    pub level: u32,
    /// Each class's record.
    pub classes: IndexMap<String, ClassRecord>,
    /// How often whoever is listed first wins.
    pub first_win_rate: f64,
    /// How often neither wins.
    pub no_winner_rate: f64,
}

/// One class's duels.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassRecord {
    /// Its win rate against all other classes.
    pub overall: Estimate,
    /// Its win rate against each class, its own included.
    pub against: IndexMap<String, Estimate>,
    /// How its duels with each class go, which tells apart pairs that have the same win rate.
    pub margins: IndexMap<String, Margin>,
}

/// Means over all the duels of one class with another.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Margin {
    /// The share of its health that it has left afterwards.
    pub health_left: f64,
    /// How long they take.
    pub rounds: f64,
}

impl Lab<'_> {
    /// Duels between `classes`, or without any, between all that the ruleset has. Both duellists have the
    /// same level and player.
    pub fn matchups(
        &self,
        rules: &Scenario,
        classes: &[String],
        (level, player): (u32, Strategy),
        seed: u64,
        battles: u64,
    ) -> Result<Matchups, LabError> {
        let program = rules.program();
        let all: Vec<&str> = program.rules.classes.ids().map(|class| &**program.class_name(class)).collect();
        if let Some(unknown) = classes.iter().find(|class| !all.contains(&class.as_str())) {
            return Err(LabError::new(
                format!("the ruleset has no class `{unknown}`"),
                did_you_mean(unknown, all),
            ));
        }
        let classes: indexmap::IndexSet<&str> = if classes.is_empty() {
            all.into_iter().collect()
        } else {
            classes.iter().map(String::as_str).collect()
        };
        let count = classes.len();
        if count < 2 {
            return Err(LabError::new(
                "matchups take at least two classes",
                "add a class, or `sim` a duel between two of the one",
            ));
        }
        // `wins[a][b]`: those of class a against class b, from either side.
        let (mut wins, mut first_wins, mut decided) = (vec![vec![0; count]; count], 0, 0);
        let mut margins = vec![vec![Margin::default(); count]; count];
        for (pair, (first, second)) in
            (0..count).flat_map(|first| (0..count).map(move |second| (first, second))).enumerate()
        {
            let duel = program.recast(
                &[("first", first), ("second", second)]
                    .map(|(name, class)| CharacterBuilder::new(name, classes[class]).level(level)),
                &[Action::fight()],
            )?;
            let duel = match player {
                Strategy::Tactics => duel,
                _ => duel.program().played(&[("first", player), ("second", player)], None)?,
            };
            // Each pair has its own battle numbers, so that their results are independent, as the intervals assume.
            let numbers = pair as u64 * battles..(pair as u64 + 1) * battles;
            let sample = self.players_of(&duel).and_then(|players| {
                self.sample(&players, &duel, &SimOptions { seed, ..SimOptions::default() }, numbers)
            });
            let report = sample
                .map_err(|error| error.during(&format!("{} against {}", classes[first], classes[second])))?
                .report();
            wins[first][second] += report.teams[0].wins;
            wins[second][first] += report.teams[1].wins;
            for (side, own, other) in [(0, first, second), (1, second, first)] {
                let team =
                    report.teams.get_index(side).and_then(|(team, _)| report.fights.first()?.teams.get(team));
                // Each side has half of the duels.
                margins[own][other].health_left += team.map_or(0.0, |team| team.health_left) / 2.0;
                margins[own][other].rounds += report.rounds.mean / 2.0;
            }
            first_wins += report.teams[0].wins;
            decided += report.teams[0].wins + report.teams[1].wins;
        }
        let record = |(own, wins): (usize, &Vec<u64>)| {
            let against = classes
                .iter()
                .zip(wins)
                .map(|(other, wins)| (other.to_string(), Estimate::rate(*wins, 2 * battles)))
                .collect();
            let overall =
                Estimate::rate(wins.iter().sum::<u64>() - wins[own], 2 * battles * (count as u64 - 1));
            let margins = classes.iter().map(ToString::to_string).zip(margins[own].iter().copied()).collect();
            (classes[own].to_string(), ClassRecord { overall, against, margins })
        };
        let total = battles * (count * count) as u64;
        let classes = wins.iter().enumerate().map(record).collect();
        Ok(Matchups {
            seed,
            battles,
            level,
            classes,
            first_win_rate: share(first_wins, total),
            no_winner_rate: share(total - decided, total),
        })
    }
}
