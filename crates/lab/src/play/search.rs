//! `search`: Monte Carlo tree search on the real engine.
//!
//! The moves in hand race: all get playouts with the same dice, the worse half drops out, and the rest get
//! more (sequential halving). A playout goes down the [tree](super::tree) of later decisions for as long as
//! it meets known ones, and then the tactics finish the battle.
//!
//! It is handed a copy of the battle, which has no dice in it, and every playout draws anew what other teams
//! have declared.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Chooser, Decision, Ending, Extensions, Finished, Snapshot, Tally};
use skirmish_rules::Scenario;
use skirmish_rules::program::{Id, Program, Score, TeamId, TurnOrder};

use super::tree::{Acquaintance, Outcome, Record, Tree, Yardstick};
use crate::{Lab, LabError};

/// A longer playout counts as several, so that a decision's work has a bound where battles drag on.
const ACTIONS_A_PLAYOUT: u64 = 200;
/// With fewer playouts than this for each move, only some of the moves are tried.
const FEWEST_PLAYOUTS: usize = 2;
/// A move's playouts stop looking for known decisions while they find one less often than one time in this many.
const PATIENCE: u32 = 6;
/// Even then they look once in so many.
const PLAYOUTS_A_LOOK: u32 = 32;

/// What a search has made of a decision.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Thought {
    /// The move to make, as its place among the legal ones.
    pub choice: usize,
    /// For each of those, its playouts and their mean result: the share of wins, or the goal.
    pub moves: Vec<(u32, f64)>,
    /// The actions of all playouts together.
    pub actions: u64,
}

/// One move in the race.
#[derive(Clone, Copy, Default)]
struct Runner {
    choice: usize,
    record: Record,
    /// How many of its playouts have looked for a known decision, and how many found one.
    looks: u32,
    finds: u32,
}

/// The decision in hand.
struct Root<'a> {
    battle: &'a Snapshot,
    decision: Decision,
    seed: u64,
    actions_before: u64,
    /// Who chooses within the tree.
    choosers: Vec<Chooser>,
}

/// A searching player for one scenario, with a battle of its own to try moves in.
pub struct Search {
    scenario: Scenario,
    extensions: Extensions,
    arena: Arena,
    /// Who chooses for each team in the real battle, and past the tree.
    choosers: Vec<Chooser>,
    stand_ins: Vec<Chooser>,
    tree: Tree,
    /// The actions of its playouts for the decision in hand.
    actions: u64,
    /// Scratch space.
    copy: Snapshot,
    key: Vec<u8>,
}

impl Search {
    /// A search for battles in which these choose for the teams.
    pub fn new(lab: &Lab<'_>, scenario: &Scenario, choosers: &[Chooser]) -> Result<Self, LabError> {
        let mut arena = lab.arena(scenario, false)?;
        arena.add(scenario, &Start::default());
        // Nobody reads these totals, but a battle that keeps them is run just as `sim` runs it.
        arena.swap_tally(Tally::new(scenario.program()));
        Ok(Self {
            scenario: scenario.clone(),
            extensions: lab.extensions.clone(),
            arena,
            choosers: choosers.into(),
            stand_ins: choosers.iter().map(|chooser| stand_in(*chooser)).collect(),
            tree: Tree::default(),
            actions: 0,
            copy: Snapshot::default(),
            key: Vec::new(),
        })
    }

    /// Weighs the moves of a battle that has stopped at a decision. The same seed gives the same thought.
    pub fn think(&mut self, battle: &Snapshot, playouts: u32, seed: u64) -> Result<Thought, LabError> {
        let root = self.root(battle, seed)?;
        let mut field = self.field(&root, playouts);
        let (mut racing, mut left, mut number) = (field.len(), u64::from(playouts), 0);
        while racing > 1 && left > 0 {
            let heats_left = u64::from(racing.next_power_of_two().ilog2());
            let until = left - left / heats_left;
            // All get as many playouts, each with the same dice, so that they differ less by luck.
            while number == 0 || (left > until && left >= racing as u64) {
                number += 1;
                for runner in &mut field[..racing] {
                    let actions = self.playout(&root, runner, number)?;
                    left = left.saturating_sub(actions.div_ceil(ACTIONS_A_PLAYOUT).max(1));
                }
            }
            let yardstick = Yardstick::of(field[..racing].iter().map(|runner| &runner.record));
            let merit = |runner: &Runner| yardstick.merit(&runner.record);
            field[..racing].sort_by(|a, b| merit(b).total_cmp(&merit(a)));
            racing = racing.div_ceil(2);
        }
        let goal = self.scenario.program().script.goal;
        let sign = if goal.is_some_and(|goal| goal.minimize) { -1.0 } else { 1.0 };
        let mut moves = vec![(0, 0.0); root.decision.moves];
        field
            .iter()
            .for_each(|it| moves[it.choice] = (it.record.playouts, sign * it.record.mean.value + 0.0));
        Ok(Thought { choice: field[0].choice, moves, actions: self.actions })
    }

    fn root<'a>(&mut self, battle: &'a Snapshot, seed: u64) -> Result<Root<'a>, LabError> {
        let program = self.scenario.program();
        self.arena.restore(0, battle, Some((seed, 0)));
        let decision = self.arena.decision(0).ok_or_else(|| {
            LabError::new("this battle waits for no decision", "run it until it offers some moves")
        })?;
        let mut choosers = self.choosers.clone();
        if let TurnOrder::Declared(_) = program.rules.turn_order {
            // In the tree, a rival would choose knowing what this team has declared.
            choosers.clone_from(&self.stand_ins);
            choosers[decision.team.index()] = Chooser::Driver;
        }
        self.tree.clear(if program.script.goal.is_some() { [f64::MAX, f64::MIN] } else { [0.0, 1.0] });
        self.actions = 0;
        Ok(Root { battle, decision, seed, actions_before: battle.progress(program).actions, choosers })
    }

    /// The moves that will race. That of the tactics comes first, and so wins a tie.
    fn field(&mut self, root: &Root<'_>, playouts: u32) -> Vec<Runner> {
        let (moves, usual) = (root.decision.moves, self.arena.choice_of_tactics(0).unwrap_or(0));
        let mut others: Vec<usize> = (0..moves).filter(|choice| *choice != usual).collect();
        let room = (playouts as usize / FEWEST_PLAYOUTS).max(2).min(playouts as usize) - 1;
        if others.len() > room {
            others.sort_by_cached_key(|choice| FxBuildHasher.hash_one((root.seed, choice, root.seed)));
            others.truncate(room);
        }
        [usual].into_iter().chain(others).map(|choice| Runner { choice, ..Runner::default() }).collect()
    }

    /// Plays a move out, and returns how many actions that took.
    fn playout(&mut self, root: &Root<'_>, runner: &mut Runner, number: u64) -> Result<u64, LabError> {
        let looks = runner.looks < PATIENCE * (runner.finds + 1) + runner.record.playouts / PLAYOUTS_A_LOOK;
        self.arena.restore(0, root.battle, Some((root.seed, number)));
        self.arena.start_playout(0, if looks { &root.choosers } else { &self.stand_ins });
        if root.decision.has_secrets {
            self.arena.redraw_secrets(0, root.decision.team);
        }
        self.arena.decide(0, runner.choice);
        let mut finds = false;
        while !self.arena.is_done(0) {
            match looks.then(|| self.arena.decision(0)).flatten() {
                None => {}
                Some(Decision { moves: 1, .. }) => self.arena.decide(0, 0),
                Some(decision) => finds |= self.descend(root, decision)?,
            }
            self.arena.pass();
        }
        (runner.looks, runner.finds) = (runner.looks + u32::from(looks), runner.finds + u32::from(finds));
        let end =
            self.arena.result(0).map_err(|fault| LabError::from(fault).during("on trying a move out"))?;
        let end = end.expect("a battle that is done without a fault is over");
        let (outcome, actions) = (outcome(self.scenario.program(), &end, root.decision.team), end.actions);
        runner.record.add(self.tree.back_up(outcome));
        self.actions += actions - root.actions_before;
        Ok(actions - root.actions_before)
    }

    /// Settles a later decision by the tree, and says whether it could. If not, the stand-ins take over.
    fn descend(&mut self, root: &Root<'_>, decision: Decision) -> Result<bool, LabError> {
        self.arena.copy(0, &mut self.copy);
        self.copy.key(self.scenario.program(), &self.extensions, &mut self.key)?;
        let state = FxBuildHasher.hash_one((&self.key, decision.moves));
        let node = match self.tree.meet(state) {
            Acquaintance::Node(node) => node,
            Acquaintance::MetOnce => {
                let usual = self.arena.choice_of_tactics(0).unwrap_or(0);
                self.tree.add(state, decision.team == root.decision.team, decision.moves, usual)
            }
            Acquaintance::Stranger => {
                self.arena.hand_over(0, &self.stand_ins);
                return Ok(false);
            }
        };
        // Two states may share a hash, which costs a little strength and nothing else.
        self.arena.decide(0, self.tree.select(node) % decision.moves);
        Ok(true)
    }
}

/// Who chooses in a playout, past the tree.
fn stand_in(chooser: Chooser) -> Chooser {
    if chooser == Chooser::Driver { Chooser::Tactics } else { chooser }
}

fn outcome(program: &Program, end: &Finished<'_>, team: TeamId) -> Outcome {
    let actions = end.actions as f64;
    if let Some(goal) = program.script.goal {
        let value = match goal.of {
            Score::Metric(metric) => end.metrics[metric].get(),
            Score::Rounds => end.rounds as f64,
            Score::Actions => actions,
        };
        return Outcome { value: if goal.minimize { -value } else { value }, margin: 0.0, actions };
    }
    let others =
        program.script.teams.ids().filter(|other| *other != team).map(|other| end.health_left(other));
    let others = others.fold([0; 2], |[left, most], more| [left + more[0], most + more[1]]);
    let share = |[left, most]: [i128; 2]| left as f64 / most.max(1) as f64;
    let margin = share(end.health_left(team)) - share(others);
    Outcome { value: (end.ending == Ending::Win(team)).into(), margin, actions }
}
