//! Standings without a race: from `odds`, or from one battle each where there is no chance.

use indexmap::IndexSet;
use skirmish_rules::Setting;

use super::candidates::{Candidate, variants};
use super::judge::Judge;
use super::standings::{CONTESTS, Standing, Standings};
use crate::{Estimate, Lab, LabError, Method};

/// Scores within this share of the results' size are tied; the rest is rounding.
const TIE: f64 = 1e-12;

impl Judge<'_> {
    /// The exact standings, unless they must be sampled.
    pub(super) fn exactly(&mut self, candidates: &[Candidate]) -> Result<Option<Standings>, LabError> {
        let all = variants(candidates);
        let method = match self.method {
            Method::Sampled { seed, .. } if self.have_no_chance(&all, seed)? => {
                Method::Sampled { seed, battles: 1 }
            }
            Method::Sampled { .. } => return Ok(None),
            exact => exact,
        };
        let measure = |lab: &Lab<'_>, settings: &&[Setting]| {
            if lab.stopped() {
                return Ok(None);
            }
            let reading = lab.measure(self.scenario, settings, method, Some(self.watched))?;
            Ok(reading.map(|reading| reading.of(self.watched).value))
        };
        let results = self.lab.each(&Vec::from_iter(all.iter().copied()), measure)?;
        let battles = u64::from(matches!(method, Method::Sampled { .. }));
        self.battles += battles * results.iter().flatten().count() as u64;
        let result = |settings: &[Setting]| results[all.get_index_of(settings)?];
        let standing = |candidate: &Candidate| {
            let (own, mut scores) = (result(&candidate.set)?, [None; 2]);
            for (score, contrast) in scores.iter_mut().zip(&candidate.contrasts) {
                if let Some(contrast) = contrast {
                    *score =
                        Some((Estimate::exact((own - result(&contrast.against)?) / contrast.per), false));
                }
            }
            let baseline = Estimate::exact(result(candidate.baseline())?);
            Some(Standing { result: Estimate::exact(own), baseline, battles, confirmed: false, scores })
        };
        let mut standings: Vec<Standing> = candidates.iter().map_while(standing).collect();
        let size = results.iter().flatten().fold(1.0, |size: f64, result| size.max(result.abs()));
        for contest in CONTESTS {
            let merit = |score: &Estimate| self.sign * score.value;
            let scores = standings.iter().filter_map(|standing| standing.scores[contest]);
            let best = scores.map(|(score, _)| score).max_by(|a, b| merit(a).total_cmp(&merit(b)));
            for (score, contending) in standings.iter_mut().filter_map(|it| it.scores[contest].as_mut()) {
                // Made equal, so that the order of tied candidates is not that of their rounding.
                if let Some(best) = best.filter(|best| merit(best) - merit(score) <= TIE * size) {
                    (*score, *contending) = (best, true);
                }
            }
        }
        Ok(Some(Standings {
            baseline: results[0].map(Estimate::exact),
            partial: standings.len() < candidates.len(),
            candidates: standings,
            chosen: [false; 2],
            exact: true,
        }))
    }

    fn have_no_chance(&self, all: &IndexSet<&[Setting]>, seed: u64) -> Result<bool, LabError> {
        for settings in all {
            let scenario = self.scenario.variant(settings);
            let scenario = scenario.map_err(|error| LabError::from(error).with(settings))?;
            if self.lab.stopped() || !self.lab.has_no_chance(&scenario, seed)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
