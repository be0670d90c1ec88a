//! The search of a round in which several teams that look ahead declare at once, by regret matching.
//!
//! Each declaration has its own regrets: how much better each move would have done than its mix. They are kept under
//! what its team has declared so far, and nothing of the other teams. In turn, each declaration has all its moves played
//! out while the others draw from their mixes, and then mixes in proportion to its positive regrets. The average mix
//! converges to a minimax one (Monte Carlo counterfactual regret minimisation, with external sampling and linear weights).

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::{Intent, Question};
use skirmish_rules::program::{CharacterId, Id, TeamId};

use super::playout::{Playouts, Root, SearchResult};
use super::tree::Record;
use crate::outcome::{Outcome, score};
use crate::{LabError, luck};

/// With too few playouts to try every move this often, a mix would be noise.
const FEWEST_ITERATIONS: usize = 8;
/// The regret with which the tactics' move starts, so that learning starts from the tactics.
const HEAD_START: f64 = 1.0;
/// How often a team's earlier declarations are drawn evenly, so that a later one learns what to do after any of them.
const EXPLORATION: f64 = 0.3;

/// One playout, in which one declaration tries one of its moves.
#[derive(Clone, Copy)]
struct Trial {
    number: u64,
    /// The declaration's place among those of the round, and the move's among its moves.
    seat: usize,
    choice: usize,
    /// Whether the searching team's earlier declarations are its real ones.
    is_real: bool,
}

/// The declaration that a trial has come to at its seat.
struct Tried {
    key: u64,
    /// If it is the decision in hand, the chance that its team's earlier declarations lead to it.
    reach: Option<f64>,
    outcome: Outcome,
    /// 1 if its team won, -1 if another did, and otherwise 0.
    score: f64,
}

struct Learner<'a> {
    /// The decision in hand, before any declaration of its round.
    root: Root<'a>,
    /// What its team has really declared so far.
    declared: Vec<(CharacterId, Intent)>,
    regrets: FxHashMap<u64, Vec<f64>>,
    /// The team and the number of moves of each declaration in the last playout.
    seats: Vec<(TeamId, usize)>,
}

/// Draws a move from the average mix, unless the budget is too small to find one.
pub(super) fn think(playouts: &mut Playouts, root: &Root<'_>) -> Result<Option<SearchResult>, LabError> {
    let mut battle = root.battle.clone();
    let declared = battle.withdraw_plans(root.decision.team);
    let mut learner = Learner {
        root: Root { battle, ..*root },
        declared,
        regrets: FxHashMap::default(),
        seats: Vec::new(),
    };
    learner.play_out(playouts, Trial { number: 0, seat: usize::MAX, choice: 0, is_real: true })?;
    let iterations =
        playouts.budget as usize / learner.seats.iter().map(|(_, moves)| moves).sum::<usize>().max(1);
    if iterations < FEWEST_ITERATIONS || learner.seats.iter().all(|(team, _)| *team == root.decision.team) {
        return Ok(None);
    }
    let (mut mix, mut records) = (vec![0.0; root.moves.len()], vec![Record::default(); root.moves.len()]);
    let (mut iteration, mut number) = (0, 0);
    while playouts.budget > 0 {
        iteration += 1;
        for seat in 0..learner.seats.len().max(1) {
            number += 1;
            let trial = Trial { number, seat, choice: 0, is_real: iteration % 2 == 1 };
            learner.learn(playouts, trial, f64::from(iteration), (&mut mix, &mut records))?;
        }
    }
    // What is left of the first, blind iterations is no part of the answer.
    let least = mix.iter().copied().fold(0.0, f64::max) / f64::from(iteration).sqrt();
    if least == 0.0 {
        mix[root.usual] = 1.0;
    }
    mix.iter_mut().filter(|share| **share < least).for_each(|share| *share = 0.0);
    let total: f64 = mix.iter().sum();
    Ok(Some(SearchResult {
        choice: luck::draw(&mix, luck::seed([root.seed])),
        moves: records.iter().map(|record| (record.playouts, record.mean.value)).collect(),
        mix: Some(mix.iter().map(|share| share / total).collect()),
        actions: playouts.actions,
    }))
}

/// Each move's share, in proportion to its positive regret, or without any, evenly.
fn shares(regrets: &[f64]) -> Vec<f64> {
    let total: f64 = regrets.iter().map(|regret| regret.max(0.0)).sum();
    let share = |regret: &f64| if total > 0.0 { regret.max(0.0) / total } else { 1.0 / regrets.len() as f64 };
    regrets.iter().map(share).collect()
}

impl Learner<'_> {
    /// Plays out each move of one declaration and adds to its regrets, with a weight that grows by the iteration. For
    /// the decision in hand it also adds to the average `mix` and to the `records`.
    fn learn(
        &mut self,
        playouts: &mut Playouts,
        trial: Trial,
        weight: f64,
        (mix, records): (&mut [f64], &mut [Record]),
    ) -> Result<(), LabError> {
        let Some(first) = self.play_out(playouts, trial)? else { return Ok(()) };
        let (key, reach, shares) = (first.key, first.reach, shares(&self.regrets[&first.key]));
        let mut all = vec![first];
        for choice in 1..shares.len() {
            all.extend(self.play_out(playouts, Trial { choice, ..trial })?);
        }
        // A margin tells moves apart long before their wins do, but must fade for the mix to be that of the wins.
        let payoffs =
            Vec::from_iter(all.iter().map(|tried| tried.score + tried.outcome.margin / weight.sqrt()));
        let expected: f64 = shares.iter().zip(&payoffs).map(|(share, payoff)| share * payoff).sum();
        let regrets = self.regrets.entry(key).or_default();
        regrets.iter_mut().zip(payoffs).for_each(|(regret, payoff)| *regret += weight * (payoff - expected));
        if let Some(reach) = reach {
            mix.iter_mut().zip(shares).for_each(|(total, share)| *total += weight * reach * share);
            records.iter_mut().zip(all).for_each(|(record, tried)| record.add(tried.outcome));
        }
        Ok(())
    }

    fn play_out(&mut self, playouts: &mut Playouts, trial: Trial) -> Result<Option<Tried>, LabError> {
        let (root, policies) = (&self.root, playouts.policies.clone());
        let learning = self.seats.get(trial.seat).map(|(team, _)| *team);
        // By team, a hash of what it has declared. For the searching team, the chance of its real declarations so far.
        let (mut histories, mut reach, mut found) = (vec![0; policies.len()], Some(1.0), None);
        playouts.begin(root, trial.number, Some(&policies));
        self.seats.clear();
        while let Some((decision, moves)) = playouts.next_decision()?
            && (decision.question, decision.rounds) == (Question::Declaration, root.decision.rounds)
        {
            let (seat, history) = (self.seats.len(), &mut histories[decision.team.index()]);
            let key = FxBuildHasher.hash_one((*history, decision.who, &moves, moves.len()));
            let regrets = self.regrets.entry(key).or_insert_with(|| {
                let mut regrets = vec![0.0; moves.len()];
                regrets[playouts.arena.move_of_tactics(0, &moves).unwrap_or(0)] = HEAD_START;
                regrets
            });
            let (shares, is_teammate) =
                (shares(regrets), seat < trial.seat && learning == Some(decision.team));
            let real = self.declared.iter().find(|(who, _)| *who == decision.who);
            let real = real.and_then(|(_, real)| moves.iter().position(|legal| legal == real));
            let explored =
                |share: &f64| if is_teammate { share + EXPLORATION / moves.len() as f64 } else { *share };
            let choice = match real {
                _ if seat == trial.seat => trial.choice,
                Some(real) if is_teammate && trial.is_real => real,
                _ => luck::draw(
                    &Vec::from_iter(shares.iter().map(explored)),
                    luck::seed([root.seed, trial.number, seat as u64]),
                ),
            };
            if seat == trial.seat {
                let is_root = decision.who == root.decision.who;
                found = Some((key, decision.team, reach.filter(|_| is_root), moves.clone()));
            } else if let Some(real) = real {
                reach = reach.filter(|_| choice == real).map(|reach| reach * (shares[real] + 1e-6));
            }
            *history = FxBuildHasher.hash_one((key, choice));
            self.seats.push((decision.team, moves.len()));
            playouts.arena.apply(0, moves[choice % moves.len()]);
        }
        let team = found.as_ref().map_or(root.decision.team, |found| found.1);
        let (outcome, ending) = playouts.finish(root, team)?;
        Ok(found.map(|(key, _, reach, moves)| Tried {
            key,
            reach: reach.filter(|_| moves == root.moves),
            outcome,
            score: score(ending, team),
        }))
    }
}
