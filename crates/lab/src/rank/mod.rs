//! `rank`: sorts candidates by their paired gain over the scenario as it is.
//!
//! `candidates`, `character` and `gear` say what is ranked, each candidate as some settings. They are
//! measured by a `race`, or where that can be done, `exact`ly.

mod candidates;
mod character;
mod exact;
mod gear;
mod race;

use serde::Serialize;
use skirmish_rules::Scenario;

use crate::{Axis, Estimate, Lab, LabError, Method, Watched};
use candidates::Candidate;
use character::Character;

/// What is ranked. A name is that of a character.
#[derive(Clone, Debug)]
pub enum Field {
    /// Every combination of these settings' values.
    Vary(Vec<Axis>),
    /// Each item of the ruleset.
    Items(String),
    /// Each set of at most one item a slot, within a budget if there is one.
    Gear(String, Option<f64>),
    /// A point of each stat.
    Stats(String),
    /// The lack of each ability and item.
    Without(String),
}

/// The kinds of [`Field`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "named as there")]
pub enum FieldKind {
    Vary,
    Items,
    Gear,
    Stats,
    Without,
}

impl Field {
    fn kind_and_character(&self) -> (FieldKind, Option<&str>) {
        match self {
            Self::Vary(_) => (FieldKind::Vary, None),
            Self::Items(name) => (FieldKind::Items, Some(name)),
            Self::Gear(name, _) => (FieldKind::Gear, Some(name)),
            Self::Stats(name) => (FieldKind::Stats, Some(name)),
            Self::Without(name) => (FieldKind::Without, Some(name)),
        }
    }

    /// The team of its character, if it has one.
    pub fn team(&self, scenario: &Scenario) -> Result<Option<String>, LabError> {
        let character = self.kind_and_character().1.map(|name| Character::find(scenario, name));
        Ok(character.transpose()?.map(|character| character.team().into()))
    }
}

/// What the candidates are measured by, and how.
#[derive(Clone, Debug)]
pub struct RankOptions {
    /// For a sample, its battles are those of each leader's final measurement.
    pub method: Method,
    /// The number that matters.
    pub watched: Watched,
    /// Whether less of it is better.
    pub lowest: bool,
}

/// The result of `rank`.
#[derive(Clone, Debug, Serialize)]
pub struct Ranking {
    /// What was ranked.
    pub kind: FieldKind,
    /// For whom.
    pub character: Option<String>,
    /// The most that a set of gear may cost.
    pub budget: Option<f64>,
    /// Whether there were too many sets, so that only those near the best that a search found were ranked.
    pub local: bool,
    /// The number that matters.
    pub watched: Watched,
    /// Whether less of it is better.
    pub lowest: bool,
    /// Whether the figures are exact: from `odds`, or from a scenario without chance.
    pub exact: bool,
    /// The seed of the race. The leaders are measured on the next, and the winners on the one after.
    pub seed: Option<u64>,
    /// All the battles that were run.
    pub battles: u64,
    /// Whether it was stopped early.
    pub partial: bool,
    /// The scenario as it is, unless it was stopped before that was measured.
    pub baseline: Option<Estimate>,
    /// The first candidate, with figures that had no part in choosing it.
    pub best: Option<Ranked>,
    /// The same for the item that is best for its price.
    pub best_for_price: Option<Ranked>,
    /// The candidates, best first; for `without`, the greatest loss first.
    pub candidates: Vec<Ranked>,
    /// What could not be ranked.
    pub left_out: Vec<LeftOut>,
}

fn direction(kind: FieldKind, lowest: bool) -> f64 {
    if lowest == (kind == FieldKind::Without) { 1.0 } else { -1.0 }
}

impl Ranking {
    /// 1 if the highest gain comes first, and -1 if the lowest does.
    pub fn direction(&self) -> f64 {
        direction(self.kind, self.lowest)
    }

    /// The items that have a price, the best for it first.
    pub fn for_price(&self) -> Vec<(&Ranked, &Worth)> {
        let mut priced: Vec<_> =
            self.candidates.iter().filter_map(|it| Some((it, it.worth.as_ref()?))).collect();
        priced.sort_by_key(|(_, worth)| worth.place);
        priced
    }
}

/// One candidate.
#[derive(Clone, Debug, Serialize)]
pub struct Ranked {
    /// What it is called.
    pub name: String,
    /// The `--set` arguments that give it.
    pub set: Vec<String>,
    /// The watched number with it.
    pub result: Estimate,
    /// That less the baseline, battle by battle; for a stat, the change for each point.
    pub gain: Estimate,
    /// The battles behind these figures.
    pub battles: u64,
    /// Whether it is among several that cannot be told from the best.
    pub tied: bool,
    /// The `value` of an item, or of a set of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<f64>,
    /// What an item gives for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worth: Option<Worth>,
    /// For a stat, the two changes to it that were compared. `set` and `result` are those of the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<[f64; 2]>,
}

/// What an item gives for its price.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Worth {
    /// Its gain over an empty slot, which is its `gain` unless it displaces another.
    pub total: Estimate,
    /// That for each unit of its price.
    pub per_price: Estimate,
    /// Its place by that, from 1.
    pub place: usize,
    /// Whether it is among several that cannot be told from the best for its price.
    pub tied: bool,
}

/// Something that is no candidate.
#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    /// An item or a stat.
    pub name: String,
    /// Why.
    pub reason: String,
}

/// The two orders that candidates compete in: by gain, and items also by worth for their price.
const CONTESTS: [usize; 2] = [BY_GAIN, BY_PRICE];
const BY_GAIN: usize = 0;
const BY_PRICE: usize = 1;

/// How a candidate has done.
#[derive(Clone, Copy, Debug)]
struct Standing {
    result: Estimate,
    battles: u64,
    /// In each contest that it is in: its score, and whether it could still be the best.
    scores: [Option<(Estimate, bool)>; 2],
}

/// How all have done. Without a baseline, it was stopped before anything was known.
#[derive(Default)]
struct Standings {
    baseline: Option<Estimate>,
    candidates: Vec<Standing>,
    /// In each contest, whether the final chose among several, so that its winner may have been lucky.
    chosen: [bool; 2],
    exact: bool,
    partial: bool,
}

/// Measures candidates, and counts the battles that it takes.
struct Judge<'a> {
    lab: &'a Lab<'a>,
    scenario: &'a Scenario,
    watched: &'a Watched,
    method: Method,
    /// 1 if the highest score comes first, and -1 if the lowest does.
    sign: f64,
    battles: u64,
}

impl Judge<'_> {
    /// The candidates of a contest, best first: those that could be the best, then by score, then the cheapest.
    fn order(&self, candidates: &[Candidate], standings: &[Standing], contest: usize) -> Vec<usize> {
        let key = |(index, standing): (usize, &Standing)| {
            let (score, contending) = standing.scores[contest]?;
            Some((!contending, -self.sign * score.value, candidates[index].price, index))
        };
        let mut keys: Vec<_> = standings.iter().enumerate().filter_map(key).collect();
        keys.sort_by(|a, b| a.partial_cmp(b).expect("scores and prices are finite"));
        keys.into_iter().map(|(.., index)| index).collect()
    }
}

impl Lab<'_> {
    /// Ranks a field of candidates. If the lab is stopped, the result is the race as it stood.
    pub fn rank(
        &self,
        scenario: &Scenario,
        field: &Field,
        options: RankOptions,
    ) -> Result<Ranking, LabError> {
        let (RankOptions { method, watched, lowest }, (kind, character)) =
            (options, field.kind_and_character());
        let sign = direction(kind, lowest);
        let mut judge = Judge { lab: self, scenario, watched: &watched, method, sign, battles: 0 };
        self.check_determinism(scenario, 0)?;
        let candidates::Entrants { candidates, left_out, local } = candidates::of(&mut judge, field)?;
        // Where the question is what each is worth, even the worst needs a figure that can be read.
        let all_matter = !matches!(kind, FieldKind::Vary | FieldKind::Gear);
        let standings = match judge.exactly(&candidates)? {
            Some(standings) => standings,
            None => judge.race(&candidates, all_matter)?,
        };
        let orders = CONTESTS.map(|contest| judge.order(&candidates, &standings.candidates, contest));
        let shared = CONTESTS.map(|contest| {
            let contending = |standing: &&Standing| standing.scores[contest].is_some_and(|score| score.1);
            standings.candidates.iter().filter(contending).count() > 1
        });
        let mut places = vec![0; candidates.len()];
        orders[BY_PRICE].iter().zip(1..).for_each(|(index, place)| places[*index] = place);
        let ranked = |index: usize, measured: &Standing| {
            let tied = CONTESTS.map(|contest| {
                shared[contest] && standings.candidates[index].scores[contest].is_some_and(|score| score.1)
            });
            candidates[index].ranked(measured, tied, places[index])
        };
        let mut winners = [None, None];
        for contest in CONTESTS {
            let Some(&first) = orders[contest].first() else { continue };
            let fresh = if standings.chosen[contest] { judge.confirm(&candidates[first])? } else { None };
            winners[contest] = Some(ranked(first, fresh.as_ref().unwrap_or(&standings.candidates[first])));
        }
        let [best, best_for_price] = winners;
        Ok(Ranking {
            kind,
            character: character.map(String::from),
            budget: if let Field::Gear(_, budget) = field { *budget } else { None },
            local,
            lowest,
            exact: standings.exact,
            seed: if let Method::Sampled { seed, .. } = method { Some(seed) } else { None },
            battles: judge.battles,
            partial: standings.partial || self.stopped(),
            baseline: standings.baseline,
            best,
            best_for_price,
            candidates: orders[BY_GAIN]
                .iter()
                .map(|index| ranked(*index, &standings.candidates[*index]))
                .collect(),
            left_out,
            watched,
        })
    }
}
