//! The double oracle method: solve the game among a few teams, look for any team that beats their mix, add it, and
//! solve again. It goes through this with rough payoffs first, so that only the teams of the last mixes need exact ones.

use skirmish_formula::number::sort_key;

use super::pairings::Pairings;
use crate::play::Matrix;
use crate::statistics::{Z, z_for};
use crate::{Estimate, LabError};

/// Up to this many teams, every pairing is played in full.
const FEW_TEAMS: usize = 16;
/// The search ends once its game has this many teams. The best answer then shows what is left to gain.
const MOST_TEAMS: usize = 200;
/// The battles of a pair in each stage of the search, as fractions of the full number.
const STAGES: [u64; 3] = [16, 4, 1];
/// How many teams join the game at once.
const NEWCOMERS: usize = 3;
/// A team is measured against a mix in up to this many times the battles of a pair.
const BATTLES_AGAINST_MIX: u64 = 4;
/// Each look of a race has four times the battles of the one before, and the first at least this many.
const FIRST_LOOK: u64 = 16;
/// The standard errors by which the search takes a team to be clearly above or below one half.
const CLEARLY: f64 = 2.5;

/// Teams with their shares, none of which is 0, the largest first.
pub(super) struct Mix(Vec<(usize, f64)>);

impl Mix {
    /// The equilibrium among some teams, given the score of each against each.
    pub(super) fn solving(teams: &[usize], score: impl Fn(usize, usize) -> f64) -> Self {
        let payoffs = teams.iter().flat_map(|own| teams.iter().map(|other| score(*own, *other))).collect();
        let [shares, _] = Matrix { payoffs, columns: teams.len() }.solve(|_| 0.0);
        let mut mix = Vec::from_iter(teams.iter().copied().zip(shares).filter(|(_, share)| *share > 1e-9));
        mix.sort_by_cached_key(|it| sort_key(-it.1));
        Self(mix)
    }

    pub(super) fn shares(&self) -> &[(usize, f64)] {
        &self.0
    }

    /// Has some teams play about so many battles from each side against it, more of them against its larger shares.
    fn challenge(&self, pairings: &mut Pairings<'_>, teams: &[usize], battles: u64) -> Result<(), LabError> {
        let against = |team: usize| {
            self.0.iter().map(move |(other, share)| ([team, *other], (share * battles as f64).ceil() as u64))
        };
        pairings.play(teams.iter().copied().flat_map(against))
    }
}

/// The battles by the end of each look of a race.
fn looks(most: u64) -> Vec<u64> {
    let fewer = |battles: &u64| Some(battles / 4).filter(|fewer| *fewer >= FIRST_LOOK);
    Vec::from_iter(std::iter::successors(Some(most), fewer)).into_iter().rev().collect()
}

/// The mix that no team is found to beat. Each pair within it has played `battles` from each side.
pub(super) fn equilibrium(pairings: &mut Pairings<'_>, battles: u64) -> Result<Mix, LabError> {
    if pairings.teams() <= FEW_TEAMS {
        return solve_among(pairings, &Vec::from_iter(0..pairings.teams()), battles);
    }
    let mut mix = Mix(vec![(0, 1.0)]);
    for battles in STAGES.map(|fraction| battles.div_ceil(fraction)) {
        let mut game = Vec::from_iter(mix.0.iter().map(|(team, _)| *team));
        loop {
            mix = solve_among(pairings, &game, battles)?;
            let newcomers = better_answers(pairings, &game, &mix, BATTLES_AGAINST_MIX * battles)?;
            if newcomers.is_empty() || game.len() >= MOST_TEAMS {
                break;
            }
            game.extend(newcomers);
        }
    }
    Ok(mix)
}

fn solve_among(pairings: &mut Pairings<'_>, teams: &[usize], battles: u64) -> Result<Mix, LabError> {
    pairings.play(teams.iter().flat_map(|own| teams.iter().map(move |other| ([*own, *other], battles))))?;
    Ok(Mix::solving(teams, |own, other| pairings.score(own, &[(other, 1.0)]).mean))
}

/// The few teams outside a game that do best against its mix, of those that seem to beat it.
fn better_answers(
    pairings: &mut Pairings<'_>,
    game: &[usize],
    mix: &Mix,
    most: u64,
) -> Result<Vec<usize>, LabError> {
    let mut field = Vec::from_iter((0..pairings.teams()).filter(|team| !game.contains(team)));
    for battles in looks(most) {
        mix.challenge(pairings, &field, battles)?;
        let score = |team: usize, z| pairings.score(team, &mix.0).estimate(z);
        field.retain(|team| score(*team, CLEARLY).interval[1] > 0.5);
        // After the last look, a team that is likely to beat the mix is worth a place too.
        let z = if battles == most { 1.0 } else { CLEARLY };
        let mut ahead = Vec::from_iter(
            field.iter().map(|team| (*team, score(*team, z))).filter(|it| it.1.interval[0] > 0.5),
        );
        if !ahead.is_empty() {
            ahead.sort_by_cached_key(|it| sort_key(-it.1.value));
            return Ok(ahead.into_iter().take(NEWCOMERS).map(|(team, _)| team).collect());
        }
    }
    Ok(Vec::new())
}

/// The team that does best against a mix on a fresh seed, and what it gains on yet another. The interval is that of the
/// best of all teams, which cannot be below 0, since the mix itself gains nothing.
pub(super) fn best_answer(
    searched: &Pairings<'_>,
    mix: &Mix,
    battles: u64,
) -> Result<(usize, Estimate), LabError> {
    let (mut race, most) = (searched.afresh(1), BATTLES_AGAINST_MIX * battles);
    let mut field = Vec::from_iter(0..race.teams());
    let z = z_for((field.len() * looks(most).len()) as u64);
    let (mut best, mut highest) = (mix.0[0].0, 0.5);
    for battles in looks(most) {
        mix.challenge(&mut race, &field, battles)?;
        let scores = Vec::from_iter(field.iter().map(|team| (*team, race.score(*team, &mix.0).estimate(z))));
        best = scores.iter().rev().max_by(|a, b| a.1.value.total_cmp(&b.1.value)).map_or(best, |it| it.0);
        highest = scores.iter().map(|(_, score)| score.interval[1]).fold(0.5, f64::max);
        field =
            scores.into_iter().filter(|(_, score)| score.interval[1] > 0.5).map(|(team, _)| team).collect();
    }
    let mut check = searched.afresh(2);
    mix.challenge(&mut check, &[best], most)?;
    let Estimate { value, interval: [lowest, _] } = check.score(best, &mix.0).estimate(Z);
    let [gain, low, high] = [value, lowest, highest.max(value)].map(|score| (score - 0.5).max(0.0));
    Ok((best, Estimate { value: gain, interval: [low, high] }))
}
