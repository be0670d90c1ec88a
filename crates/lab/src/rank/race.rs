//! Racing: all candidates get a few battles, those clearly behind drop out, and the rest get more.
//!
//! Every look runs the same new battles for all who are left, and sets each against the leader, who was
//! chosen before those battles. Whoever is truly best gains on any leader on average, so a sum of such
//! differences that is clearly below 0 rules a candidate out, however the lead has changed hands. Only
//! sums are kept, so memory does not grow with the battles.
//!
//! The candidates that are left then run a final on a fresh seed. It gives their figures, and goes on telling them apart.

use std::ops::Range;

use skirmish_rules::Setting;

use super::candidates::{Candidate, controls};
use super::judge::Judge;
use super::standings::{BY_GAIN, CONTESTS, Standing, Standings};
use crate::statistics::{Moments, Paired, Z, z_for};
use crate::trained::{Spread, by_practice};
use crate::{Estimate, Lab, LabError, Method, Watched};

/// The battles that choose the first leader. Each later look doubles the battles so far.
const FIRST_LOOK: u64 = 64;
/// The looks of the final.
const FINAL_LOOKS: u64 = 4;
/// Where every candidate's figure matters, none drops out before this share of the final's battles.
const LEAST_SHARE: u64 = 8;
/// A step of a search races to this share of them.
const SEARCH_SHARE: u64 = 8;
/// How many battles' results are held at once.
const CHUNK: u64 = 16_384;
/// What is added to the seed for the final, for the winner's own battles, and for a search.
const FINAL: u64 = 1;
const CONFIRMATION: u64 = 2;
const SEARCH: u64 = 3;

/// What is known of one candidate.
#[derive(Clone, Copy, Default)]
struct Runner {
    /// The battles that its figures come from, and the seed of those.
    figures: Figures,
    /// In each contest that it could still win: its score in all battles, and how that compares with the leader's.
    contending: [Option<(Paired, Differences)>; 2],
}

/// Differences between paired battles, and how they vary from one practice of a trained player to the next.
#[derive(Clone, Copy, Default)]
struct Differences(Paired, Spread);

impl Differences {
    fn add(&mut self, differences: impl ExactSizeIterator<Item = f64> + Clone, practices: usize) {
        differences.clone().for_each(|difference| self.0.add(difference));
        self.1.add_all(differences, practices);
    }
}

/// The running sums of the results of battles, in millionths.
#[derive(Clone, Copy, Default)]
struct Results(Moments, Spread);

impl Results {
    fn add(&mut self, results: &[i64], practices: usize) {
        results.iter().for_each(|result| self.0.add(*result));
        self.1.add_all(results.iter().map(|result| *result as f64 / 1e6), practices);
    }
}

#[derive(Clone, Copy, Default)]
struct Figures {
    seed: u64,
    battles: u64,
    results: Results,
    /// The results of a candidate's baseline in the same battles.
    baseline: Results,
    scores: [Differences; 2],
}

impl Figures {
    /// The figures to add battles of this seed to. Figures from an earlier seed are dropped.
    fn on(&mut self, seed: u64) -> &mut Self {
        if self.seed != seed {
            *self = Self { seed, ..Self::default() };
        }
        self
    }

    fn add(&mut self, results: &[i64], practices: usize) {
        self.battles += results.len() as u64;
        self.results.add(results, practices);
    }
}

struct Race<'r, 'j> {
    judge: &'r mut Judge<'j>,
    candidates: &'r [Candidate],
    runners: Vec<Runner>,
    baseline: Figures,
    leaders: [Option<usize>; 2],
    /// The standard errors by which a candidate must be behind.
    z: f64,
    /// How many independent practices share the battles of each run.
    practices: usize,
}

impl<'j> Judge<'j> {
    /// The seed, and the battles of a final.
    fn sampling(&self) -> (u64, u64) {
        match self.method {
            Method::Sampled { seed, battles } => (seed, battles),
            Method::Exact { .. } => unreachable!("what is exact is not raced"),
        }
    }

    /// Races the candidates, and measures the leaders again. Unless `all_matter`, some may get very few battles.
    pub(super) fn race(&mut self, candidates: &[Candidate], all_matter: bool) -> Result<Standings, LabError> {
        let (seed, battles) = self.sampling();
        let mut race = Race::new(self, candidates, battles);
        let mut whole =
            race.heats(seed, battles.div_ceil(2), if all_matter { battles / LEAST_SHARE } else { 0 })?;
        let (finalists, chosen) = (race.contenders(), CONTESTS.map(|contest| race.is_open(contest)));
        for look in 0..FINAL_LOOKS {
            let part = battles * look / FINAL_LOOKS..battles * (look + 1) / FINAL_LOOKS;
            whole = whole && race.look(&finalists, seed.wrapping_add(FINAL), part, true)?;
        }
        let mut standings =
            Standings { partial: !whole, chosen: chosen.map(|it| it && whole), ..Standings::default() };
        if race.baseline.battles > 0 {
            standings.baseline = Some(race.result(race.baseline.results));
            standings.candidates = (0..candidates.len()).map(|index| race.standing(index)).collect();
        }
        Ok(standings)
    }

    /// Replaces a winner's figures with those of yet another seed, unless the lab is stopped first. Whether it
    /// could be the best stays as the race found it.
    pub(super) fn confirm(&mut self, winner: &Candidate, standing: &mut Standing) -> Result<(), LabError> {
        let (seed, battles) = self.sampling();
        let mut race = Race::new(self, std::slice::from_ref(winner), battles);
        if !standing.confirmed && race.look(&[0], seed.wrapping_add(CONFIRMATION), 0..battles, false)? {
            let fresh = race.standing(0);
            let scores = CONTESTS.map(|it| Some((fresh.scores[it]?.0, standing.scores[it]?.1)));
            *standing = Standing { confirmed: true, scores, ..fresh };
        }
        Ok(())
    }

    /// The candidate that a short race finds best, unless the lab is stopped first.
    pub(super) fn leader(&mut self, candidates: &[Candidate]) -> Result<Option<usize>, LabError> {
        if let Some(standings) = self.exactly(candidates)? {
            let order = self.order(candidates, &standings.candidates, BY_GAIN);
            return Ok(order.first().copied().filter(|_| !standings.partial));
        }
        let (seed, battles) = self.sampling();
        let mut race = Race::new(self, candidates, battles);
        let whole = race.heats(seed.wrapping_add(SEARCH), battles.div_ceil(SEARCH_SHARE), 0)?;
        Ok(race.leaders[BY_GAIN].filter(|_| whole))
    }
}

/// The battles run by the end of each look of the heats.
fn looks(battles: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_LOOK.min(battles)), move |done| {
        (*done < battles).then(|| (2 * done).min(battles))
    })
}

impl<'r, 'j> Race<'r, 'j> {
    fn new(judge: &'r mut Judge<'j>, candidates: &'r [Candidate], battles: u64) -> Self {
        let runner = |candidate: &Candidate| Runner {
            contending: candidate.contrasts.each_ref().map(|it| it.as_ref().map(|_| Default::default())),
            ..Runner::default()
        };
        Self {
            z: z_for(candidates.len() as u64 * (looks(battles).count() as u64 + FINAL_LOOKS)),
            runners: candidates.iter().map(runner).collect(),
            baseline: Figures::default(),
            leaders: [None; 2],
            practices: by_practice(judge.scenario).len(),
            judge,
            candidates,
        }
    }

    /// The candidates that could still win some contest.
    fn contenders(&self) -> Vec<usize> {
        let contends = |index: &usize| self.runners[*index].contending.iter().any(Option::is_some);
        (0..self.runners.len()).filter(contends).collect()
    }

    /// Whether several could still win this contest.
    fn is_open(&self, contest: usize) -> bool {
        self.runners.iter().filter(|runner| runner.contending[contest].is_some()).count() > 1
    }

    /// Races until all is decided, or up to `most` battles each. It returns whether it was left to finish.
    fn heats(&mut self, seed: u64, most: u64, least: u64) -> Result<bool, LabError> {
        let mut done = 0;
        for end in looks(most) {
            if !self.look(&self.contenders(), seed, done..end, end >= least)? {
                return Ok(false);
            }
            if !CONTESTS.into_iter().any(|contest| self.is_open(contest)) && end >= least {
                break;
            }
            done = end;
        }
        Ok(true)
    }

    /// Runs these battles for the `field`, chooses the leaders anew and, if it is `deciding`, rules out
    /// those that are clearly behind. It returns whether it was left to finish.
    fn look(
        &mut self,
        field: &[usize],
        seed: u64,
        battles: Range<u64>,
        deciding: bool,
    ) -> Result<bool, LabError> {
        for start in battles.clone().step_by(CHUNK as usize) {
            if !self.run(field, seed, start..(start + CHUNK).min(battles.end))? {
                return Ok(false);
            }
        }
        for contest in CONTESTS {
            let merit = |index: &usize| Some((self.runners[*index].contending[contest]?.0.mean(), *index));
            // The first among equals.
            let leader = field.iter().rev().filter_map(merit).max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, leader)) = leader else { continue };
            self.leaders[contest] = Some(leader);
            for index in field.iter().copied().filter(|index| deciding && *index != leader) {
                let Some((_, lead)) = self.runners[index].contending[contest] else { continue };
                let per = self.per(index, contest).min(self.per(leader, contest));
                if self.estimate(index, lead, per, self.z).interval[1] < 0.0 {
                    self.runners[index].contending[contest] = None;
                }
            }
        }
        Ok(true)
    }

    /// Adds some battles to the sums of the whole field, or if the lab is stopped, to none of them.
    fn run(&mut self, field: &[usize], seed: u64, battles: Range<u64>) -> Result<bool, LabError> {
        let (Judge { lab, scenario, watched, sign, .. }, candidates) = (&*self.judge, self.candidates);
        let outcomes = |lab: &Lab<'_>, settings: &&[Setting]| {
            let run = || lab.outcomes(&scenario.variant(settings)?, watched, seed, battles.clone());
            if lab.stopped() { Ok(None) } else { run().map_err(|error: LabError| error.with(settings)) }
        };
        // What others are measured against is run first, and kept.
        let mut shared = controls(field.iter().map(|index| &candidates[*index]));
        shared.extend(self.leaders.iter().flatten().map(|leader| &candidates[*leader].set[..]));
        let kept = lab.each(&Vec::from_iter(shared.iter().copied()), outcomes)?;
        let Some(kept) = kept.into_iter().collect::<Option<Vec<_>>>() else { return Ok(false) };
        let known = |settings: &[Setting]| shared.get_index_of(settings).map(|index| &kept[index]);
        let scores = |candidate: &Candidate, own: &[i64], contest: usize| {
            let contrast = candidate.contrasts[contest].as_ref()?;
            let score = |(own, other): (&i64, &i64)| (own - other) as f64 / 1e6 / contrast.per;
            Some(own.iter().zip(known(&contrast.against)?).map(score).collect::<Vec<f64>>())
        };
        let leading = CONTESTS.map(|contest| {
            let leader = &candidates[self.leaders[contest]?];
            scores(leader, known(&leader.set)?, contest)
        });
        let updated = lab.each(field, |lab, index| {
            let (candidate, mut runner) = (&candidates[*index], self.runners[*index]);
            let own = match known(&candidate.set) {
                Some(known) => Some(known.clone()),
                None => outcomes(lab, &&candidate.set[..])?,
            };
            let Some(own) = own else { return Ok(None) };
            runner.figures.on(seed).add(&own, self.practices);
            runner
                .figures
                .baseline
                .add(known(candidate.baseline()).map_or(&[], Vec::as_slice), self.practices);
            for contest in CONTESTS {
                let Some(scores) = scores(candidate, &own, contest) else { continue };
                runner.figures.scores[contest].add(scores.iter().copied(), self.practices);
                let Some((merit, lead)) = &mut runner.contending[contest] else { continue };
                scores.iter().for_each(|score| merit.add(sign * score));
                let pairs = scores.iter().zip(leading[contest].as_deref().unwrap_or_default());
                lead.add(pairs.map(|(own, leader)| sign * (own - leader)), self.practices);
            }
            Ok(Some(runner))
        })?;
        let Some(updated) = updated.into_iter().collect::<Option<Vec<_>>>() else { return Ok(false) };
        let others = field.iter().filter(|index| known(&candidates[**index].set).is_none()).count();
        self.judge.battles += (kept.len() + others) as u64 * (battles.end - battles.start);
        self.baseline.on(seed).add(&kept[0], self.practices);
        field.iter().zip(updated).for_each(|(index, runner)| self.runners[*index] = runner);
        Ok(true)
    }

    fn per(&self, index: usize, contest: usize) -> f64 {
        self.candidates[index].contrasts[contest].as_ref().map_or(1.0, |contrast| contrast.per)
    }

    /// The mean of some of a candidate's differences, which are for each of `per` units.
    fn estimate(&self, index: usize, Differences(pairs, spread): Differences, per: f64, z: f64) -> Estimate {
        let estimate = match self.judge.watched {
            Watched::Team(_) => pairs.allowing(1.0 / per).estimate(z, 1.0 / per),
            Watched::Metric(_) => pairs.estimate(z, self.runners[index].figures.results.0.step() / per),
        };
        spread.widen(estimate, z)
    }

    fn result(&self, Results(results, spread): Results) -> Estimate {
        match self.judge.watched {
            Watched::Team(_) => spread.widen(results.rate(), Z).as_rate(),
            Watched::Metric(_) => spread.widen(results.estimate(), Z),
        }
    }

    fn standing(&self, index: usize) -> Standing {
        let Runner { figures, contending } = &self.runners[index];
        let score = |contest: usize| {
            let per = self.candidates[index].contrasts[contest].as_ref()?.per;
            let limit =
                if matches!(self.judge.watched, Watched::Team(_)) { 1.0 / per } else { f64::INFINITY };
            let score = self.estimate(index, figures.scores[contest], per, Z).within(limit);
            Some((score, contending[contest].is_some()))
        };
        let [result, baseline] = [figures.results, figures.baseline].map(|results| self.result(results));
        Standing { result, baseline, battles: figures.battles, confirmed: false, scores: CONTESTS.map(score) }
    }
}
