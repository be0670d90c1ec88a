//! `search`: Monte Carlo tree search on the real engine.
//!
//! It is handed a copy of the battle, which has no dice in it, and takes out what its team cannot see. Every playout
//! then draws the hidden hands, and has the other teams declare, anew. Its moves [race](super::race), unless another
//! team that looks ahead chooses at the same time: then it needs a mix, from [regret matching](super::regret).

use skirmish_engine::{Intent, Policy, Question, Snapshot};
use skirmish_rules::Scenario;

use super::playout::{Playouts, Root, SearchResult};
use super::tree::Tree;
use super::{race, regret};
use crate::{Lab, LabError};

/// A searching player for one scenario, with a battle of its own to try moves in.
pub struct Search {
    playouts: Playouts,
}

impl Search {
    /// A search for battles whose teams have these policies.
    pub fn new(lab: &Lab<'_>, scenario: &Scenario, policies: &[Policy]) -> Result<Self, LabError> {
        Ok(Self { playouts: Playouts::new(lab, scenario, policies)? })
    }

    /// Weighs some legal moves of a battle that has stopped at a decision. The same seed gives the same result.
    pub fn think(
        &mut self,
        battle: &Snapshot,
        moves: &[Intent],
        playouts: u32,
        seed: u64,
    ) -> Result<SearchResult, LabError> {
        self.think_on(&mut Tree::default(), battle, moves, (playouts, seed))
    }

    /// Searches for a move, starting from what the team's earlier searches in this battle have learnt.
    pub(super) fn think_on(
        &mut self,
        tree: &mut Tree,
        battle: &Snapshot,
        moves: &[Intent],
        (playouts, seed): (u32, u64),
    ) -> Result<SearchResult, LabError> {
        let usual = self.usual_move(battle, moves, seed).unwrap_or(0);
        let decision = self.playouts.arena.decision(0).ok_or_else(|| {
            LabError::new("this battle waits for no decision", "run it until it offers some moves")
        })?;
        let mut root = Root { battle: battle.clone(), decision, moves, usual, seed };
        root.battle.conceal(self.playouts.scenario.program(), decision.team);
        (self.playouts.budget, self.playouts.actions) = (playouts.into(), 0);
        let drivers = self.playouts.policies.iter().filter(|policy| **policy == Policy::Driver).count();
        if decision.question == Question::Declaration
            && drivers > 1
            && moves.len() > 1
            && let Some(result) = regret::think(&mut self.playouts, &root)?
        {
            return Ok(result);
        }
        race::think(&mut self.playouts, tree, &root)
    }

    /// The place among these moves of the one that the team would make without a search. Asking leaves the battle's dice alone.
    pub(super) fn usual_move(&mut self, battle: &Snapshot, moves: &[Intent], seed: u64) -> Option<usize> {
        self.playouts.arena.restore(0, battle, Some((seed, 0)));
        self.playouts.arena.usual_move(0, moves)
    }
}
