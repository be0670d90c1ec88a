//! Who practises, on what and for how long; and whether what has been learned is better than the tactics.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use skirmish_rules::program::{Id, Strategy};
use skirmish_rules::{Scenario, Setting};

use super::player::{Repertoire, Skill, Squad, TrainedPlayer};
use super::result::{Practice, Training};
use super::session::{self, Budget, Learned, surely_better};
use super::spread::PRACTICES;
use super::variants::{Variants, trainees};
use crate::jobs::in_shares;
use crate::outcome::goal_name;
use crate::{Lab, LabError};

/// The default budget of one practice. Two cores take about ten seconds over it, whatever the game.
const WORK: u64 = 450_000_000;
/// Each practice across variants gets this share of that, and more where there are more than so many variants.
const SHARE_ACROSS: f64 = 0.5;
const FEW_VARIANTS: f64 = 16.0;
const MOST_GROWTH: f64 = 4.0;
/// A search practises for so many battles for each of its playouts, and for at most half as long as `trained`.
const BATTLES_A_PLAYOUT: f64 = 25.0;
/// Of more variants than this, an even sample is practised on.
const MAX_VARIANTS: usize = 2_048;
/// Practice has its own seed, so that a player is the same whichever battles it is then asked to play.
const SEED: u64 = 0;

/// Whether a team of a scenario plays `trained` or `search`, and has yet to practise.
pub fn has_trainee(scenario: &Scenario) -> bool {
    trainees(scenario.program()).next().is_some()
}

impl Lab<'_> {
    /// The scenario with a player for each team that plays `trained` or `search`. Those that have none yet practise now. If the
    /// lab is stopped, they play with what they have learned so far.
    pub fn practised(&self, scenario: &Scenario) -> Result<Scenario, LabError> {
        Ok(self.practise_across([scenario.clone()], false)?.assign(scenario))
    }

    /// Has a team practise, together with any others that play `trained`, and gives its player.
    pub fn train(&self, scenario: &Scenario, team: &str, seed: Option<u64>) -> Result<Training, LabError> {
        let (variants, seed) = (Variants::new(std::slice::from_ref(scenario)), seed.unwrap_or(SEED));
        let trainee = variants.teams.get_index_of(team).expect("the caller has made the team a trainee");
        let learned = self.practise(&variants, 1, seed)?.swap_remove(trainee);
        let (curve, player) = (learned[0].curve.clone(), judged(&variants, trainee, learned));
        Ok(Training { practice: player.practice().clone(), seed, partial: self.stopped(), curve, player })
    }

    /// Has the trainees practise across the variants that these settings give. One that does not compile is left to
    /// the question, which reports it.
    pub(crate) fn practise_with<'s>(
        &self,
        scenario: &Scenario,
        variants: impl IntoIterator<Item = &'s [Setting]>,
        are_sampled: bool,
    ) -> Result<Squad, LabError> {
        let variants = Vec::from_iter(variants);
        let sets_players =
            variants.iter().copied().flatten().any(|setting| setting.path().starts_with("play"));
        if !has_trainee(scenario) && !sets_players {
            return Ok(Squad::default());
        }
        let variants = self.each(&sample_of(&variants), |_, set| Ok(scenario.variant(set).ok()))?;
        let variants = Vec::from_iter(variants.into_iter().flatten());
        self.practise_across(if variants.is_empty() { vec![scenario.clone()] } else { variants }, are_sampled)
    }

    /// Has the trainees of some scenarios practise across them all. For battles that `are_sampled` to set those
    /// against one another, they do so several times over, so that intervals can allow for the luck of practice.
    pub(crate) fn practise_across(
        &self,
        scenarios: impl IntoIterator<Item = Scenario>,
        are_sampled: bool,
    ) -> Result<Squad, LabError> {
        let scenarios = Vec::from_iter(scenarios.into_iter().filter(has_trainee));
        if scenarios.is_empty() {
            return Ok(Squad::default());
        }
        let variants = Variants::new(&Vec::from_iter(sample_of(&scenarios).into_iter().cloned()));
        let learned = self.practise(&variants, if are_sampled { PRACTICES } else { 1 }, SEED)?;
        Ok(Squad(
            learned.into_iter().enumerate().map(|(trainee, it)| judged(&variants, trainee, it)).collect(),
        ))
    }

    /// For each trainee, what each of so many independent practices has made of it.
    fn practise(
        &self,
        variants: &Variants,
        practices: usize,
        seed: u64,
    ) -> Result<Vec<Vec<Learned>>, LabError> {
        let (budget, shares) =
            (budget(variants, practices), Vec::from_iter((0..practices).map(|_| AtomicU32::new(0))));
        (self.practice_progress)(0.0);
        let sessions = in_shares(self.threads, &mut vec![(); practices], |practice, ()| {
            let progress = |share: f64| {
                shares[practice as usize].store((share * 1e6) as u32, Ordering::Relaxed);
                let all: u32 = shares.iter().map(|share| share.load(Ordering::Relaxed)).sum();
                (self.practice_progress)(f64::from(all) / 1e6 / practices as f64 * 0.999);
            };
            let lab =
                Lab { threads: (self.threads / practices).max(1), practice_progress: &progress, ..*self };
            session::practise(&lab, variants, budget, seed.wrapping_add(practice))
        });
        (self.practice_progress)(1.0);
        let mut by_trainee = Vec::from_iter(variants.teams.iter().map(|_| Vec::new()));
        for session in sessions {
            // A search can do without practice, and reports a fault itself if it comes to one.
            if session.is_err() && variants.strategies().all(|it| matches!(it, Strategy::Search(_))) {
                return Ok(variants.teams.iter().map(|_| Vec::new()).collect());
            }
            by_trainee.iter_mut().zip(session?).for_each(|(all, learned)| all.push(learned));
        }
        Ok(by_trainee)
    }
}

impl Squad {
    /// Players who leave all to the tactics, for a look at a scenario ahead of practice.
    pub(crate) fn untrained(scenario: &Scenario) -> Self {
        let variants = has_trainee(scenario).then(|| Variants::new(std::slice::from_ref(scenario)));
        let players =
            variants.iter().flat_map(|it| (0..it.teams.len()).map(|trainee| judged(it, trainee, Vec::new())));
        Self(players.collect())
    }
}

/// At most [`MAX_VARIANTS`] of them, scattered by the golden ratio so that no axis of a grid is stepped over.
fn sample_of<T>(all: &[T]) -> Vec<&T> {
    let place = |step: usize| match all.len() {
        ..=MAX_VARIANTS => step,
        count => ((step as f64 * 0.618_033_988_749_895).fract() * count as f64) as usize,
    };
    (0..all.len().min(MAX_VARIANTS)).map(|step| &all[place(step)]).collect()
}

/// The battles of a team that has been given a number, and otherwise the largest default.
fn budget(variants: &Variants, practices: usize) -> Budget {
    let growth = (variants.all.len() as f64 / FEW_VARIANTS).sqrt().clamp(1.0, MOST_GROWTH);
    let work = (WORK as f64 * growth * if practices > 1 { SHARE_ACROSS } else { 1.0 }) as u64;
    let each = variants.strategies().map(|strategy| match strategy {
        Strategy::Trained(Some(battles)) => Budget { work: u64::MAX, battles },
        Strategy::Search(playouts) => {
            Budget { work: work / 2, battles: (f64::from(playouts) * BATTLES_A_PLAYOUT * growth) as u64 }
        }
        _ => Budget { work, battles: u64::MAX },
    });
    each.max().expect("a variant has a trainee")
}

/// The player that some practices have made of a trainee. It leaves all to the tactics unless it has beaten them.
fn judged(variants: &Variants, trainee: usize, learned: Vec<Learned>) -> TrainedPlayer {
    let trained = Vec::from_iter(learned.iter().flat_map(|it| it.trained.iter().copied()));
    let tactics = Vec::from_iter(learned.iter().flat_map(|it| it.tactics.iter().copied()));
    // Where neither ever wins, the one that gets further is better.
    let has_goal = variants.first().script.goal.is_some();
    let never_wins = !has_goal && trained.iter().chain(&tactics).all(|outcome| outcome.value < 1.0);
    // A list of tactics is no mix, so a rival who chooses at the same time could learn to beat it.
    let is_better = (variants.mixes && !trained.is_empty())
        || surely_better(&trained, &tactics, |it| if never_wins { it.margin } else { it.value });
    let own = variants.all.iter().find_map(|it| Some((it.scenario.program(), it.teams[trainee]?)));
    let practice = Practice {
        team: variants.teams[trainee].to_string(),
        goal: goal_name(variants.first()),
        practices: learned.len(),
        variants: variants.all.len(),
        battles: learned.iter().map(|it| it.battles).sum(),
        check_battles: trained.len() as u64,
        trained: variants.result(&trained),
        tactics: variants.result(&tactics),
        tactics_play: !is_better,
        saved: false,
        for_search: own
            .is_some_and(|(it, team)| matches!(it.script.players[team.index()], Strategy::Search(_))),
    };
    TrainedPlayer(Arc::new(Skill {
        networks: learned.into_iter().map(|it| Arc::new(it.network)).collect(),
        differences: Arc::new(variants.differences.clone()),
        mixes: variants.mixes,
        repertoire: own.map(|(program, team)| Repertoire::of(program, team)).unwrap_or_default(),
        practice,
    }))
}
