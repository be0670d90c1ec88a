//! `matchups`: every class against every class, from both sides.

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_formula::did_you_mean;
use skirmish_rules::program::Strategy;
use skirmish_rules::{Action, CharacterBuilder, Scenario};

use crate::statistics::{Z, share};
use crate::trained::{Spread, blocks, by_practice};
use crate::{Estimate, Lab, LabError, Practice, SimOptions};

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
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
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

/// How many of some duels a class has won.
#[derive(Clone, Copy, Default)]
struct Wins {
    wins: u64,
    duels: u64,
    spread: Spread,
}

impl Wins {
    fn add(&mut self, practice: usize, wins: u64, duels: u64) {
        (self.wins, self.duels) = (self.wins + wins, self.duels + duels);
        self.spread.add(practice, share(wins, duels), duels);
    }

    fn rate(&self) -> Estimate {
        self.spread.widen(Estimate::rate(self.wins, self.duels), Z).as_rate()
    }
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
        let pairs = || (0..count).flat_map(|first| (0..count).map(move |second| (first, second)));
        let duel = |(first, second): (usize, usize)| {
            let duellists = [("first", first), ("second", second)];
            let duellists =
                duellists.map(|(name, class)| CharacterBuilder::new(name, classes[class]).level(level));
            let duel = program.recast(&duellists, &[Action::fight()])?;
            match player {
                Strategy::Tactics => Ok(duel),
                _ => duel.program().played(&[("first", player), ("second", player)], None),
            }
        };
        let squad = self.practise_across(pairs().filter(|_| player.looks_ahead()).flat_map(duel), true)?;
        // `wins[a][b]`: those of class a against class b, from either side.
        let (mut wins, mut first_wins, mut decided) = (vec![vec![Wins::default(); count]; count], 0, 0);
        let (mut overall, mut margins) =
            (vec![Wins::default(); count], vec![vec![Margin::default(); count]; count]);
        for (pair, (first, second)) in (0..).zip(pairs()) {
            let practices = by_practice(&squad.assign(&duel((first, second))?));
            // Each pair has its own battle numbers, so that their results are independent, as the intervals assume.
            let numbers = blocks(pair * battles..(pair + 1) * battles, practices.len());
            for (practice, (duel, numbers)) in practices.iter().zip(numbers).enumerate() {
                let sample = self.players_of(duel).and_then(|players| {
                    self.sample(&players, duel, &SimOptions { seed, ..SimOptions::default() }, numbers)
                });
                let report = sample
                    .map_err(|error| {
                        error.during(&format!("{} against {}", classes[first], classes[second]))
                    })?
                    .report();
                // Each side has half of the duels.
                let weight = share(report.battles, battles) / 2.0;
                for (side, own, other) in [(0, first, second), (1, second, first)] {
                    wins[own][other].add(practice, report.teams[side].wins, report.battles);
                    if own != other {
                        overall[own].add(practice, report.teams[side].wins, report.battles);
                    }
                    let team = report
                        .teams
                        .get_index(side)
                        .and_then(|(team, _)| report.fights.first()?.teams.get(team));
                    margins[own][other].health_left += team.map_or(0.0, |team| team.health_left) * weight;
                    margins[own][other].rounds += report.rounds.mean * weight;
                }
                first_wins += report.teams[0].wins;
                decided += report.teams[0].wins + report.teams[1].wins;
            }
        }
        let record = |(own, wins): (usize, &Vec<Wins>)| {
            let names = || classes.iter().map(ToString::to_string);
            let against = names().zip(wins.iter().map(Wins::rate)).collect();
            let margins = names().zip(margins[own].iter().copied()).collect();
            (classes[own].to_string(), ClassRecord { overall: overall[own].rate(), against, margins })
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
            practice: squad.practice(rules),
        })
    }
}
