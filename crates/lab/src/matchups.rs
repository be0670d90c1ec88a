//! `matchups`: every class against every class, from both sides.

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_rules::program::Strategy;
use skirmish_rules::{Action, CharacterBuilder, Scenario};

use crate::statistics::{Z, share};
use crate::trained::{Spread, Squad, blocks, by_practice};
use crate::{Estimate, Lab, LabError, Practice, SimOptions};

/// The result of `matchups`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Matchups {
    /// The seed.
    pub seed: u64,
    /// The battles of each pair, from each side.
    pub battles: u64,
    /// The level of both duellists. With a scenario's teams, that of the first member.
    pub level: u32,
    /// How many classes each team has, unless these are duels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_size: Option<usize>,
    /// How many different teams, or duellists, there are.
    pub candidates: usize,
    /// How many pairs of different ones were played.
    pub pairings: usize,
    /// The mix of teams that no team beats, the most often brought first.
    pub equilibrium: Vec<TeamShare>,
    /// By class, how often a team of that mix has it.
    pub usage: IndexMap<String, f64>,
    /// The team that does best against that mix.
    pub best_answer: Option<BestAnswer>,
    /// Each class's record, in duels.
    pub classes: IndexMap<String, ClassRecord>,
    /// How often whoever is listed first wins.
    pub first_win_rate: f64,
    /// How often neither wins.
    pub no_winner_rate: f64,
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
}

/// A team of the equilibrium.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TeamShare {
    /// The team's classes, in the order of their places.
    pub members: Vec<String>,
    /// How often it is brought.
    pub share: f64,
    /// The team's score against each team of the equilibrium, in their order. A battle without a winner counts as half a win.
    pub against: Vec<Estimate>,
}

/// What the best answer to the equilibrium gains. Against a true equilibrium that is 0.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BestAnswer {
    /// The classes of the team that seemed to do best.
    pub members: Vec<String>,
    /// By how much its score is above one half, in battles that had no part in choosing it or the mix.
    pub gain: f64,
    /// The 95% interval of what the truly best answer gains, whichever team that is.
    pub interval: [f64; 2],
}

/// One class's duels.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassRecord {
    /// The class's win rate against all other classes.
    pub overall: Estimate,
    /// The class's win rate against each class, its own included.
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
    /// Duels between classes of the ruleset, without their equilibrium. Both duellists have the same level and player.
    /// The players who have practised for them come too.
    pub(crate) fn duels(
        &self,
        rules: &Scenario,
        classes: &[String],
        (level, player): (u32, Strategy),
        seed: u64,
        battles: u64,
    ) -> Result<(Matchups, Squad), LabError> {
        let program = rules.program();
        let classes = indexmap::IndexSet::<&str>::from_iter(classes.iter().map(String::as_str));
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
            let duel = program.recast(&duellists, Some(&[Action::fight()]))?;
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
        let matchups = Matchups {
            seed,
            battles,
            level,
            team_size: None,
            candidates: count,
            pairings: count * (count - 1) / 2,
            equilibrium: Vec::new(),
            usage: IndexMap::new(),
            best_answer: None,
            classes,
            first_win_rate: share(first_wins, total),
            no_winner_rate: share(total - decided, total),
            practice: squad.practice(rules),
        };
        Ok((matchups, squad))
    }
}
