//! Plays pairs of teams on demand, and keeps what came of each.

use std::collections::BTreeMap;

use skirmish_engine::{Ending, Finished};
use skirmish_rules::program::Id;

use super::stage::Stage;
use crate::statistics::share;
use crate::trained::Squad;
use crate::workers::{Collector, Workers};
use crate::{Estimate, Lab, LabError};

/// Each pairing has its own battle numbers, this far apart, so that their results are independent.
const NUMBERS_A_PAIRING: u64 = 1 << 34;

/// The battles of one team on the first side against another on the second.
#[derive(Clone, Copy, Default)]
struct Record {
    battles: u64,
    /// By side.
    wins: [u64; 2],
}

impl Record {
    fn add(&mut self, other: Self) {
        self.battles += other.battles;
        self.wins = [0, 1].map(|side| self.wins[side] + other.wins[side]);
    }
}

impl Collector for Record {
    fn collect(&mut self, _: u64, result: &Finished<'_>) {
        let has_won = |side| u64::from(matches!(result.ending, Ending::Win(team) if team.index() == side));
        self.add(Self { battles: 1, wins: [0, 1].map(has_won) });
    }
}

/// A team's wins against a mix, with half of the battles that neither side wins.
pub(super) struct Score {
    pub(super) mean: f64,
    /// For each opponent, its share, the battles against it, and the squared deviations of their scores.
    parts: Vec<[f64; 3]>,
}

impl Score {
    /// The mean with an interval of `z` standard errors. As for a rate, `z²` imagined wins and losses keep the
    /// interval open where all battles went alike; they are shared out among the opponents.
    pub(super) fn estimate(&self, z: f64) -> Estimate {
        let variance = |&[share, battles, deviations]: &[f64; 3]| {
            let imagined = z * z * share;
            share * share * (deviations + imagined / 4.0) / (battles + imagined) / battles.max(1.0)
        };
        let battles: f64 = self.parts.iter().map(|part| part[1]).sum();
        let centre = 0.5 + (self.mean - 0.5) * battles / (battles + z * z);
        let reach = z * self.parts.iter().map(variance).sum::<f64>().sqrt();
        let interval = [(centre - reach).min(self.mean).max(0.0), (centre + reach).max(self.mean).min(1.0)];
        Estimate { value: self.mean, interval }
    }
}

pub(super) struct Pairings<'a> {
    lab: &'a Lab<'a>,
    stage: &'a Stage<'a>,
    squad: &'a Squad,
    teams: &'a [Vec<&'a str>],
    seed: u64,
    /// By the teams on the first and on the second side.
    records: BTreeMap<[usize; 2], Record>,
}

impl<'a> Pairings<'a> {
    pub(super) fn new(
        lab: &'a Lab<'a>,
        stage: &'a Stage<'a>,
        squad: &'a Squad,
        teams: &'a [Vec<&'a str>],
        seed: u64,
    ) -> Self {
        Self { lab, stage, squad, teams, seed, records: BTreeMap::new() }
    }

    /// These pairings with nothing played yet, on a seed that is `later` by so much.
    pub(super) fn afresh(&self, later: u64) -> Self {
        Self::new(self.lab, self.stage, self.squad, self.teams, self.seed.wrapping_add(later))
    }

    pub(super) fn teams(&self) -> usize {
        self.teams.len()
    }

    /// How many pairs of teams have met.
    pub(super) fn played(&self) -> usize {
        self.records.len() / 2
    }

    /// How often the first side has won, and how often neither has.
    pub(super) fn rates(&self) -> [f64; 2] {
        let mut all = Record::default();
        self.records.values().for_each(|record| all.add(*record));
        [all.wins[0], all.battles - all.wins[0] - all.wins[1]].map(|battles| share(battles, all.battles))
    }

    /// Brings each pair of teams up to so many battles from each side.
    pub(super) fn play(
        &mut self,
        wanted: impl IntoIterator<Item = ([usize; 2], u64)>,
    ) -> Result<(), LabError> {
        let mut due = BTreeMap::<[usize; 2], u64>::new();
        for ([a, b], battles) in wanted.into_iter().filter(|([a, b], _)| a != b) {
            for sides in [[a, b], [b, a]].into_iter().filter(|sides| self.record(*sides).battles < battles) {
                due.entry(sides).and_modify(|most| *most = battles.max(*most)).or_insert(battles);
            }
        }
        let due = Vec::from_iter(due);
        let played = self.lab.each(&due, |lab, &(sides, battles)| {
            let classes = sides.map(|team| &self.teams[team][..]);
            let names = || classes.map(|team| team.join(", ")).join(" against ");
            self.more_battles(lab, sides, battles).map_err(|error| error.during(&names()))
        })?;
        due.iter()
            .zip(played)
            .for_each(|((sides, _), more)| self.records.entry(*sides).or_default().add(more));
        Ok(())
    }

    fn more_battles(&self, lab: &Lab<'_>, sides: [usize; 2], in_all: u64) -> Result<Record, LabError> {
        if lab.stopped() {
            return Err(LabError::new("the matchups were stopped", "they have no partial result; ask again"));
        }
        let scenario = self.squad.assign(&self.stage.cast(sides.map(|team| &self.teams[team][..]))?);
        let mut workers = Workers::<Record>::new(lab, &scenario, self.seed, false)?;
        let first = (sides[0] * self.teams.len() + sides[1]) as u64 * NUMBERS_A_PAIRING;
        workers.run(first + self.record(sides).battles..first + in_all)?;
        let mut record = Record::default();
        workers.all.iter().for_each(|worker| record.add(worker.collected));
        Ok(record)
    }

    fn record(&self, sides: [usize; 2]) -> Record {
        self.records.get(&sides).copied().unwrap_or_default()
    }

    /// What the battles so far say of a team against opponents with these shares. Against itself it scores one half.
    pub(super) fn score(&self, team: usize, opponents: &[(usize, f64)]) -> Score {
        let mut score = Score { mean: 0.5, parts: Vec::new() };
        for &(other, weight) in opponents.iter().filter(|(other, _)| *other != team) {
            let [first, second] = [[team, other], [other, team]].map(|sides| self.record(sides));
            let (wins, losses) = (first.wins[0] + second.wins[1], first.wins[1] + second.wins[0]);
            let battles = (first.battles + second.battles) as f64;
            let gain = (wins as f64 - losses as f64) / 2.0 / battles.max(1.0);
            score.mean += weight * gain;
            score.parts.push([
                weight,
                battles,
                ((wins + losses) as f64 / 4.0 - battles * gain * gain).max(0.0),
            ]);
        }
        score
    }
}
