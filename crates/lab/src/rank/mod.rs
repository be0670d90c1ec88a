//! `rank`: sorts candidates by their paired gain over the scenario as it is.
//!
//! `field`, `character` and `gear` say what is ranked, each of the `candidates` as some settings. A `judge`
//! finds their `standings` by a `race`, or where that can be done, `exact`ly.

mod candidates;
mod character;
mod exact;
mod field;
mod gear;
mod judge;
mod race;
mod requirements;
mod result;
mod standings;

use skirmish_rules::Scenario;

pub use field::Field;
pub use result::{FieldKind, LeftOut, Ranked, Ranking, Worth};

use crate::trained::{Squad, has_trainee};
use crate::{Lab, LabError, Method, Watched};
use candidates::{Entrants, variants};
use judge::Judge;
use result::direction;
use standings::{BY_GAIN, BY_PRICE, CONTESTS, Standing};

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
        self.check_determinism(scenario, 0)?;
        // A trained player practises across the candidates, so the tactics stand in while those are found.
        let untrained = Squad::untrained(scenario).assign(scenario);
        let mut judge =
            Judge { lab: self, scenario: &untrained, watched: &watched, method, sign, battles: 0 };
        let mut entrants = field::entrants(&mut judge, field)?;
        let squad = self.practise_with(scenario, variants(&entrants.candidates), method.is_sampled())?;
        let practised = squad.assign(scenario);
        judge.scenario = &practised;
        if entrants.local && has_trainee(scenario) {
            entrants = field::entrants(&mut judge, field)?;
        }
        let Entrants { candidates, left_out, local } = entrants;
        // Where the question is what each is worth, even the worst needs a figure that can be read.
        let all_matter = !matches!(kind, FieldKind::Vary | FieldKind::Gear);
        let mut standings = match judge.exactly(&candidates)? {
            Some(standings) => standings,
            None => judge.race(&candidates, all_matter)?,
        };
        let winners = CONTESTS.map(|it| judge.order(&candidates, &standings.candidates, it).first().copied());
        for contest in CONTESTS {
            if let Some(winner) = winners[contest].filter(|_| standings.chosen[contest]) {
                judge.confirm(&candidates[winner], &mut standings.candidates[winner])?;
            }
        }
        // A winner stays first whatever its fresh figures are, since choosing by those would make them lucky too.
        let orders = CONTESTS.map(|contest| {
            let mut order = judge.order(&candidates, &standings.candidates, contest);
            order.sort_by_key(|index| Some(*index) != winners[contest]);
            order
        });
        let shared = CONTESTS.map(|contest| {
            let contending = |standing: &&Standing| standing.scores[contest].is_some_and(|score| score.1);
            standings.candidates.iter().filter(contending).count() > 1
        });
        let mut places = vec![0; candidates.len()];
        orders[BY_PRICE].iter().zip(1..).for_each(|(index, place)| places[*index] = place);
        let ranked = |index: usize| {
            let standing = &standings.candidates[index];
            let tied = CONTESTS.map(|it| shared[it] && standing.scores[it].is_some_and(|score| score.1));
            candidates[index].ranked(standing, tied, places[index])
        };
        let [best, best_for_price] = winners.map(|winner| winner.map(ranked));
        let beside_best = best.as_ref().filter(|_| kind.has_one_baseline()).map(|best| best.baseline);
        let partial = standings.partial || self.stopped();
        // The first of `--without` is the greatest loss, and an item that gains nothing is no answer.
        let is_answer = |best: &&Ranked| match kind {
            FieldKind::Without | FieldKind::Options => false,
            FieldKind::Vary | FieldKind::Gear => !partial,
            FieldKind::Items | FieldKind::Stats => !partial && sign * best.gain.value > 0.0,
        };
        let apply =
            best.as_ref().filter(is_answer).and_then(|best| crate::apply::command(scenario, &best.set));
        Ok(Ranking {
            kind,
            character: character.map(String::from),
            team: field.team(scenario)?,
            budget: if let Field::Gear(_, budget) = field { *budget } else { None },
            local,
            lowest,
            exact: standings.exact,
            seed: if let Method::Sampled { seed, .. } = method { Some(seed) } else { None },
            battles: judge.battles,
            partial,
            baseline: beside_best.or(standings.baseline),
            best,
            best_for_price,
            candidates: orders[BY_GAIN].iter().map(|index| ranked(*index)).collect(),
            left_out,
            apply,
            watched,
            practice: squad.practice(scenario),
        })
    }
}
