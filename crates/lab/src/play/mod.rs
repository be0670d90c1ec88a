//! Who plays: the teams that follow no list, but look ahead.
//!
//! Their battles stop at each decision. A [`Mind`] settles it, from the solution of `best` or by a `search`,
//! and sees only a copy of the battle. To both, a move is just its place among the legal ones.

mod best;
mod order;
mod search;
mod session;
mod sweep;
mod tree;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_engine::{Arena, Chooser, Decision, Move, Prompt, Snapshot};
use skirmish_formula::NumberFormat;
use skirmish_rules::Scenario;
use skirmish_rules::program::{Goal, Id, Program, Score, Strategy};

pub(crate) use best::{RoundValues, Solution};
pub use search::{Search, Thought};
pub use session::{Match, Suggestion};

use crate::{Lab, LabError};

/// The players of one scenario, ready for any number of its battles. By default all follow their tactics.
#[derive(Clone, Default)]
pub struct Players {
    /// By team, or empty if all follow their tactics.
    players: Vec<Strategy>,
    choosers: Vec<Chooser>,
    best: Option<Arc<Solution>>,
    /// Whether their minds count the moves that they are offered and make.
    pub(crate) keep_count: bool,
}

/// Who chooses for teams that are played so, as the engine sees it. It is empty if all follow their tactics.
pub(crate) fn choosers(players: &[Strategy]) -> Vec<Chooser> {
    let chooser = |player: &Strategy| match player {
        Strategy::Tactics => Chooser::Tactics,
        Strategy::Random => Chooser::Chance,
        _ => Chooser::Driver,
    };
    let are_all_usual = players.iter().all(|player| *player == Strategy::Tactics);
    players.iter().filter(|_| !are_all_usual).map(chooser).collect()
}

impl Lab<'_> {
    /// The players that a scenario asks for. If one is `best`, this solves the scenario, taking any team that
    /// searches to play as well as can be. Those that a stopped lab gives are good for no battle.
    pub fn players(&self, scenario: &Scenario) -> Result<Players, LabError> {
        self.cast(scenario, scenario.program().script.players.clone())
    }

    /// The same with these players for its teams, and without counting states among a command's battles.
    pub(crate) fn players_as(
        &self,
        scenario: &Scenario,
        players: Vec<Strategy>,
    ) -> Result<Players, LabError> {
        Lab { progress: &|_| {}, ..*self }.cast(scenario, players)
    }

    /// Those that a scenario asks for, likewise.
    pub(crate) fn players_of(&self, scenario: &Scenario) -> Result<Players, LabError> {
        self.players_as(scenario, scenario.program().script.players.clone())
    }

    fn cast(&self, scenario: &Scenario, players: Vec<Strategy>) -> Result<Players, LabError> {
        let choosers = choosers(&players);
        let solve = || Solution::new(self, scenario, &choosers, self.max_states).map(Arc::new);
        match players.contains(&Strategy::Best).then(solve).transpose() {
            Err(_) if self.stopped() => Ok(Players::default()),
            best => Ok(Players { players, choosers, best: best?, keep_count: false }),
        }
    }
}

impl Players {
    /// The solution that they all play by, if `best` is the only way in which any looks ahead.
    pub(crate) fn solution(&self) -> Option<&Solution> {
        self.best
            .as_deref()
            .filter(|_| !self.players.iter().any(|player| matches!(player, Strategy::Search(_))))
    }

    /// Has a slot of an arena stop for their decisions.
    pub(crate) fn seat(&self, arena: &mut Arena, slot: usize) {
        arena.set_choosers(slot, &self.choosers);
    }

    /// What settles those decisions, if there are any.
    pub(crate) fn mind(&self, lab: &Lab<'_>, scenario: &Scenario) -> Result<Option<Mind>, LabError> {
        let searches = self.players.iter().any(|player| matches!(player, Strategy::Search(_)));
        let search = searches.then(|| Search::new(lab, scenario, &self.choosers)).transpose()?;
        Ok(self.choosers.contains(&Chooser::Driver).then(|| Mind {
            players: self.clone(),
            scenario: scenario.clone(),
            search,
            round_values: RoundValues::default(),
            counts: MoveCounts::new(),
            copy: Snapshot::default(),
            key: Vec::new(),
        }))
    }
}

/// Who plays in a scenario, for its reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lineup {
    /// How each team is played.
    pub play: IndexMap<String, String>,
    /// What the team that looks ahead plays for, if not for winning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maximize: Option<String>,
    /// The same, where less is better.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minimize: Option<String>,
}

impl Lineup {
    /// That of a program, unless it says nothing of who plays.
    pub(crate) fn of(program: &Program) -> Option<Self> {
        let script = &program.script;
        let goal = script.goal.filter(|_| script.players.iter().any(|player| player.looks_ahead()));
        let name = |goal: Goal| match goal.of {
            Score::Metric(metric) => script.metrics[metric].name.clone(),
            Score::Rounds => "rounds".into(),
            Score::Actions => "actions".into(),
        };
        (!script.players.is_empty()).then(|| Self {
            play: script
                .teams
                .iter()
                .zip(&script.players)
                .map(|(a, b)| (a.to_string(), b.to_string()))
                .collect(),
            maximize: goal.filter(|goal| !goal.minimize).map(name),
            minimize: goal.filter(|goal| goal.minimize).map(name),
        })
    }
}

/// A legal move, and what it is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// Its ability or item, or else `attack`, `pass`, `walk` or `replace`.
    #[serde(rename = "use")]
    pub action: String,
    /// Its target, unless it covers an area.
    pub target: Option<String>,
    /// On a map, the square that it walks to first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[u32; 2]>,
    /// The team's chance of winning after it, or the mean of its goal.
    pub value: f64,
    /// Whether it is the one that is made.
    pub chosen: bool,
}

impl MoveValue {
    pub(crate) fn all(prompt: &Prompt, values: &[f64], choice: usize) -> Vec<Self> {
        let named = |(index, (it, value)): (usize, (&skirmish_engine::Choice, &f64))| Self {
            action: it.action.name().into(),
            target: it.target.as_deref().map(Into::into),
            at: it.at,
            value: *value,
            chosen: index == choice,
        };
        prompt.choices().iter().zip(values).enumerate().map(named).collect()
    }

    /// `Fireball on Orc`, `attack on Orc from (2, 5)`
    #[doc(hidden)]
    pub fn name(&self) -> String {
        let target = self.target.as_ref().map_or(String::new(), |target| format!(" on {target}"));
        let word = if self.target.is_none() && self.action == Move::Walk.name() { "to" } else { "from" };
        let square = self.at.map_or(String::new(), |[x, y]| format!(" {word} ({x}, {y})"));
        format!("{}{target}{square}", self.action)
    }
}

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

/// Settles decisions for the players of one scenario, on one thread.
pub(crate) struct Mind {
    players: Players,
    scenario: Scenario,
    search: Option<Search>,
    round_values: RoundValues,
    pub(crate) counts: MoveCounts,
    /// Scratch space.
    copy: Snapshot,
    key: Vec<u8>,
}

impl Mind {
    /// Makes the move of a battle that waits for one. If it is to `explain` that, each move's value goes to the log.
    pub(crate) fn decide(
        &mut self,
        (arena, slot): (&mut Arena, usize),
        decision: Decision,
        occasion: Occasion,
        explain: bool,
    ) -> Result<(), LabError> {
        if decision.moves == 1 && !explain {
            arena.decide(slot, 0);
            return Ok(());
        }
        arena.copy(slot, &mut self.copy);
        let player = self.players.players[decision.team.index()];
        let (choice, values, playouts) = match (player, &mut self.search, &self.players.best) {
            (Strategy::Search(playouts), Some(search), _) => {
                let thought = search.think(&self.copy, playouts, occasion.thinking_seed())?;
                let (playouts, values) = thought.moves.into_iter().unzip();
                (thought.choice, values, playouts)
            }
            (_, _, Some(best)) => {
                let state = best.graph.find(&self.copy, &mut self.key)?.ok_or_else(|| {
                    let help =
                        "a system may use only its registered components and the dice of its `Context`";
                    LabError::new("the battle has come to a state that `best` has not foreseen", help)
                })?;
                let round = self.copy.progress(self.scenario.program()).round;
                let values = explain.then(|| best.appraise(state, round, &mut self.round_values));
                (best.choice(state, round), values.unwrap_or_default(), Vec::new())
            }
            _ => unreachable!("a battle stops only for a team that looks ahead"),
        };
        if explain {
            let moves = MoveValue::all(&arena.prompt(slot), &values, choice);
            let who = arena.prompt(slot).who().unwrap_or_default().to_owned();
            arena.explain(slot, self.working(&who, player, &moves, &playouts));
        } else if self.players.keep_count {
            self.count(&arena.prompt(slot), decision, choice);
        }
        arena.decide(slot, choice);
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
            format!(
                "  {}: {value}{}",
                moves[index].name(),
                if moves[index].chosen { " (chosen)" } else { "" }
            )
        };
        [format!("{who} plays {player}:")].into_iter().chain(order.into_iter().map(line)).collect()
    }

    fn count(&mut self, prompt: &Prompt, decision: Decision, choice: usize) {
        let (made, kinds) =
            (&prompt.choices()[choice], || prompt.choices().chunk_by(|a, b| a.action == b.action));
        // No tactic says where to walk, or who comes in.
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
    /// The seed of a search's own dice. It is written out, because a battle must stay what it is.
    fn thinking_seed(self) -> u64 {
        let step = |hash: u64, part: u64| (hash ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(31);
        [self.seed, self.battle, self.decisions].into_iter().fold(0x5EA2_C400_0000_0001, step)
    }
}
