//! A playout takes a copy of a battle to its end, on a battle of the search's own.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Decision, Ending, Extensions, Intent, Policy, Snapshot};
use skirmish_rules::Scenario;
use skirmish_rules::program::{Id, TeamId};
use smallvec::SmallVec;

use crate::outcome::Outcome;
use crate::trained::Appraiser;
use crate::{Lab, LabError};

/// A longer playout counts as several, so that a decision's work has a bound where battles drag on.
const ACTIONS_A_PLAYOUT: u64 = 200;

/// With a trained player, a playout ends at the first decision that is so many rounds on.
const HORIZON: u64 = 2;

/// What a search has made of a decision.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchResult {
    /// The move to make, as its place among those that were searched.
    pub choice: usize,
    /// For each move, its playouts and their mean result: the share of wins, or the goal.
    pub moves: Vec<(u32, f64)>,
    /// Where teams choose at once, the share of each move in the mix that the choice was drawn from.
    pub mix: Option<Vec<f64>>,
    /// The actions of all playouts together.
    pub actions: u64,
}

/// The decision in hand.
pub(super) struct Root<'a> {
    /// The battle, without what the deciding team cannot see.
    pub(super) battle: Snapshot,
    pub(super) decision: Decision,
    pub(super) moves: &'a [Intent],
    /// The place of the move that the team would make without a search.
    pub(super) usual: usize,
    pub(super) seed: u64,
}

/// Runs the playouts of one scenario.
pub(super) struct Playouts {
    pub(super) scenario: Scenario,
    extensions: Extensions,
    pub(super) arena: Arena,
    /// Each team's policy in the real battle.
    pub(super) policies: Vec<Policy>,
    /// The policies that finish a playout, with a trained player or else the tactics in the place of every driver.
    pub(super) stand_ins: Vec<Policy>,
    /// By team, what can tell how a playout is likely to end.
    appraisers: Vec<Option<Appraiser>>,
    /// For the decision in hand: how many playouts it may still have, and the actions of those so far.
    pub(super) budget: u64,
    pub(super) actions: u64,
    /// Scratch space.
    view: Snapshot,
    key: Vec<u8>,
}

impl Playouts {
    pub(super) fn new(lab: &Lab<'_>, scenario: &Scenario, policies: &[Policy]) -> Result<Self, LabError> {
        let mut arena = lab.arena(scenario, false)?;
        arena.add(scenario, &Start::default());
        arena.set_policies(0, policies);
        let stand_in = |policy: &Policy| if *policy == Policy::Driver { Policy::Model } else { *policy };
        Ok(Self {
            scenario: scenario.clone(),
            extensions: lab.extensions.clone(),
            arena,
            policies: policies.into(),
            stand_ins: policies.iter().map(stand_in).collect(),
            appraisers: scenario
                .program()
                .script
                .teams
                .ids()
                .map(|team| Appraiser::of(scenario, team))
                .collect(),
            budget: 0,
            actions: 0,
            view: Snapshot::default(),
            key: Vec::new(),
        })
    }

    /// Starts the playout with this number. It stops at the decisions of the teams whose policy is the driver.
    pub(super) fn begin(&mut self, root: &Root<'_>, number: u64, policies: Option<&[Policy]>) {
        self.arena.set_policies(0, policies.unwrap_or(&self.stand_ins));
        self.arena.restore(0, &root.battle, Some((root.seed, number)));
        self.arena.start_playout(0);
    }

    /// Goes on to the next decision and its moves, or else to the end.
    pub(super) fn next_decision(&mut self) -> Result<Option<(Decision, Vec<Intent>)>, LabError> {
        while !self.arena.is_done(0) {
            if let Some(decision) = self.arena.decision(0) {
                return Ok(Some((decision, self.arena.moves(0).map_err(on_trying)?)));
            }
            self.arena.pass();
        }
        Ok(None)
    }

    /// A hash of what a team sees of the battle.
    pub(super) fn view(&mut self, team: TeamId) -> Result<u64, LabError> {
        self.arena.copy(0, &mut self.view);
        self.view.conceal(self.scenario.program(), team);
        self.view.key(self.scenario.program(), &self.extensions, &mut self.key)?;
        Ok(FxBuildHasher.hash_one(&self.key))
    }

    /// What a playout is likely to come to for a team. With a trained player, that is its estimate once the playout
    /// has come to the horizon; otherwise the playout is finished.
    pub(super) fn appraise(&mut self, root: &Root<'_>, team: TeamId) -> Result<Outcome, LabError> {
        let start = root.battle.progress(self.scenario.program());
        if self.appraisers[team.index()].is_some() {
            let mut policies = SmallVec::<[Policy; 8]>::from_slice(&self.stand_ins);
            policies[team.index()] = Policy::Driver;
            self.arena.set_policies(0, &policies);
            while let Some((_, moves)) = self.next_decision()? {
                let (now, appraiser) = (self.arena.progress(0), self.appraisers[team.index()].as_mut());
                let is_far = now.rounds >= start.rounds + HORIZON;
                if let Some(outcome) =
                    appraiser.filter(|_| is_far).and_then(|it| it.appraise(&mut self.arena, &moves))
                {
                    self.spend(now.actions - start.actions);
                    return Ok(Outcome { actions: now.actions as f64, ..outcome });
                }
                let usual = self.arena.usual_move(0, &moves).unwrap_or(0);
                self.arena.apply(0, moves[usual]);
            }
        }
        Ok(self.finish(root, team)?.0)
    }

    fn spend(&mut self, actions: u64) {
        self.actions += actions;
        self.budget = self.budget.saturating_sub(actions.div_ceil(ACTIONS_A_PLAYOUT).max(1));
    }

    /// Has the stand-ins finish the playout, and says what came of it for a team, and who won.
    pub(super) fn finish(&mut self, root: &Root<'_>, team: TeamId) -> Result<(Outcome, Ending), LabError> {
        self.arena.set_policies(0, &self.stand_ins);
        while !self.arena.is_done(0) {
            self.arena.pass();
        }
        let program = self.scenario.program();
        let end =
            self.arena.result(0).map_err(on_trying)?.expect("a battle that is done without a fault is over");
        let (outcome, ending) = (Outcome::of(program, &end, team), end.ending);
        let actions = end.actions - root.battle.progress(program).actions;
        self.spend(actions);
        Ok((outcome, ending))
    }
}

fn on_trying(fault: Box<skirmish_rules::Diagnostic>) -> LabError {
    LabError::from(fault).during("on trying a move out")
}
