//! Answers the decisions of the teams that look ahead, and explains or counts what it does.

use std::collections::BTreeMap;
use std::sync::Arc;

use skirmish_engine::{Arena, Choice, Decision, Move, Policy, Snapshot};
use skirmish_formula::NumberFormat;
use skirmish_rules::Scenario;
use skirmish_rules::program::{Id, Strategy, TeamId};

use super::best::RoundValues;
use super::move_value::MoveValue;
use super::players::Players;
use super::search::Search;
use super::tree::Tree;
use crate::graph::Pick;
use crate::{Lab, LabError, luck};

/// How often a character was offered a move, and how often it made it, by target.
#[derive(Clone, Debug, Default)]
pub(crate) struct MoveCount {
    pub(crate) offered: u64,
    pub(crate) made: BTreeMap<Option<Arc<str>>, u64>,
    /// How often it had the choice of several targets for it.
    pub(crate) aimed: u64,
    /// How often it had no other.
    pub(crate) forced: u64,
}

impl MoveCount {
    pub(crate) fn merge(&mut self, other: Self) {
        (self.offered, self.aimed) = (self.offered + other.offered, self.aimed + other.aimed);
        self.forced += other.forced;
        other.made.into_iter().for_each(|(target, times)| *self.made.entry(target).or_default() += times);
    }
}

/// By the index of the character, and the name of the move.
pub(crate) type MoveCounts = BTreeMap<(usize, String), MoveCount>;

/// One decision among all that a seed gives.
#[derive(Clone, Copy)]
pub(crate) struct Occasion {
    pub(crate) seed: u64,
    pub(crate) battle: u64,
    /// How many came before it in its battle.
    pub(crate) decisions: u64,
}

/// Answers decisions for the players of one scenario, on one thread.
pub(crate) struct Decider {
    players: Players,
    scenario: Scenario,
    pub(super) search: Option<Search>,
    /// By slot and team, the tree of a search. It lasts for one battle, so that no battle depends on another.
    trees: BTreeMap<(usize, TeamId), Tree>,
    round_values: RoundValues,
    pub(crate) counts: MoveCounts,
    /// The actions of its playouts since this was last taken.
    pub(crate) searched_actions: u64,
    /// Scratch space.
    copy: Snapshot,
    key: Vec<u8>,
}

impl Players {
    /// What answers their decisions, if their battles stop for any.
    pub(crate) fn decider(&self, lab: &Lab<'_>, scenario: &Scenario) -> Result<Option<Decider>, LabError> {
        let searches = self.players.iter().any(|player| matches!(player, Strategy::Search(_)));
        let search = searches.then(|| Search::new(lab, scenario, &self.policies)).transpose()?;
        Ok(self.policies.contains(&Policy::Driver).then(|| Decider {
            players: self.clone(),
            scenario: scenario.clone(),
            search,
            trees: BTreeMap::new(),
            round_values: RoundValues::default(),
            counts: MoveCounts::new(),
            searched_actions: 0,
            copy: Snapshot::default(),
            key: Vec::new(),
        }))
    }
}

impl Decider {
    /// Makes the move of a battle that waits for one. If it is to `explain` that, each move's value goes to the log.
    pub(crate) fn decide(
        &mut self,
        (arena, slot): (&mut Arena, usize),
        decision: Decision,
        occasion: Occasion,
        explain: bool,
    ) -> Result<(), LabError> {
        if occasion.decisions == 0 {
            self.trees.iter_mut().filter(|((own, _), _)| *own == slot).for_each(|(_, tree)| tree.clear());
        }
        let moves = arena.moves(slot)?;
        if moves.len() == 1 && !explain {
            arena.apply(slot, moves[0]);
            return Ok(());
        }
        arena.copy(slot, &mut self.copy);
        let player = self.players.players[decision.team.index()];
        let (choice, mix, values, playouts) = match (player, &mut self.search, &self.players.best) {
            (Strategy::Search(playouts), Some(search), _) => {
                let tree = self.trees.entry((slot, decision.team)).or_default();
                let result = search.think_on(tree, &self.copy, &moves, (playouts, occasion.own_seed()))?;
                self.searched_actions += result.actions;
                let (playouts, values) = result.moves.into_iter().unzip();
                (result.choice, result.mix, values, playouts)
            }
            (Strategy::Trained(_), ..) => {
                (arena.usual_move(slot, &moves).unwrap_or(0), None, Vec::new(), Vec::new())
            }
            (_, _, Some(best)) => {
                let state = best.graph.find(&self.copy, &mut self.key)?.ok_or_else(|| {
                    let help =
                        "a system may use only its registered components and the dice of its `Context`";
                    LabError::new("the battle has come to a state that `best` has not foreseen", help)
                })?;
                let round = self.copy.progress(self.scenario.program()).round;
                let values = explain.then(|| best.appraise(state, round, &mut self.round_values));
                let pick = best.choice(state, round);
                let mix = if let Pick::Mixed(shares) = pick { Some(shares.to_vec()) } else { None };
                (pick.draw(occasion.own_seed()), mix, values.unwrap_or_default(), Vec::new())
            }
            _ => unreachable!("a battle stops only for a team that looks ahead"),
        };
        if explain {
            let (who, choices) = arena.names(slot, decision.who, &moves);
            let mut named =
                MoveValue::all(&choices, &values, mix.as_deref().map_or(Pick::Pure(choice), Pick::Mixed));
            named.iter_mut().enumerate().for_each(|(place, it)| it.chosen = place == choice);
            arena.explain(slot, self.working(&who, player, &named, &playouts));
        } else if self.players.keep_count {
            self.count(&arena.names(slot, decision.who, &moves).1, decision, choice);
        }
        arena.apply(slot, moves[choice]);
        Ok(())
    }

    /// The moves, the chosen one first and then the best. A search's come with their `playouts`.
    fn working(&self, who: &str, player: Strategy, moves: &[MoveValue], playouts: &[u32]) -> Vec<String> {
        let goal = self.scenario.program().script.goal;
        let sign = if goal.is_some_and(|goal| goal.minimize) { -1.0 } else { 1.0 };
        let mut order: Vec<usize> = (0..moves.len()).collect();
        let rank = |index: usize| (moves[index].chosen, playouts.get(index), sign * moves[index].value);
        order.sort_by(|a, b| rank(*b).partial_cmp(&rank(*a)).unwrap_or(std::cmp::Ordering::Equal));
        let decimals = NumberFormat::decimals(if playouts.is_empty() { 4 } else { 1 });
        let line = |index: usize| {
            let value = match goal {
                Some(_) => format!("a mean of {}", decimals.print(moves[index].value)),
                None => format!("wins {}%", decimals.print(100.0 * moves[index].value)),
            };
            let value = match playouts.get(index) {
                None => value,
                Some(0) if moves.len() == 1 => "the only move".into(),
                Some(0) => "not tried".into(),
                Some(playouts) => format!("{value} in {playouts} playouts"),
            };
            let share = moves[index]
                .share
                .map(|share| format!(", made {}% of the time", decimals.print(100.0 * share)));
            let chosen = if moves[index].chosen { " (chosen)" } else { "" };
            format!("  {}: {value}{}{chosen}", moves[index].name(), share.unwrap_or_default())
        };
        [format!("{who} plays {player}:")].into_iter().chain(order.into_iter().map(line)).collect()
    }

    fn count(&mut self, choices: &[Choice], decision: Decision, choice: usize) {
        let (made, kinds) = (&choices[choice], || choices.chunk_by(|a, b| a.action == b.action));
        // No tactic says where to walk, or who comes in.
        let kinds = || kinds().filter(|_| decision.question.choice().is_none());
        for alike in kinds().filter(|alike| !matches!(alike[0].action, Move::Walk | Move::Replace)) {
            let count = self.counts.entry((decision.who.index(), alike[0].action.name().into())).or_default();
            (count.offered, count.aimed) = (count.offered + 1, count.aimed + u64::from(alike.len() > 1));
            // With just one kind of move, only its target is a choice.
            count.forced += u64::from(kinds().count() == 1);
            if alike[0].action == made.action {
                *count.made.entry(made.target.clone()).or_default() += 1;
            }
        }
    }
}

impl Occasion {
    /// The seed of the chance that a player uses for it.
    pub(crate) fn own_seed(self) -> u64 {
        luck::seed([self.seed, self.battle, self.decisions])
    }
}
