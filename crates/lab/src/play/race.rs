//! The moves of a decision race: all get playouts with the same dice, the worse half drops out, and the rest get more
//! (sequential halving). The race ends early once more playouts are unlikely to change its winner.
//!
//! A playout goes down the [tree](super::tree) of later decisions for as long as it meets known ones. Then the team's
//! trained player or its tactics go on. The move that those would make is the *usual* move.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use skirmish_engine::Policy;
use skirmish_formula::number::sort_key;
use skirmish_rules::program::{Id, TurnOrder};

use super::playout::{Playouts, Root, SearchResult};
use super::tree::{Lookup, Record, Tree, Yardstick};
use crate::LabError;
use crate::outcome::Outcome;

/// With fewer playouts than this for each move, only some of the moves are tried.
const FEWEST_PLAYOUTS: usize = 2;
/// A move's playouts stop looking for known decisions while they find one less often than one time in this many.
const PATIENCE: u32 = 6;
/// Even then they look once in so many.
const PLAYOUTS_A_LOOK: u32 = 32;
/// The usual move gives way only to one that leads it by this many standard errors. Among moves that are
/// nearly equal, the one that looks best is mostly lucky, and following luck at every decision loses to it.
const SURE_LEAD: f64 = 2.25;
/// From so many playouts of each move on, the field is thinned out now and then. That many looks take a larger lead.
const FIRST_THINNING: u64 = 24;
const DECISIVE_LEAD: f64 = 4.0;
/// What a lead in health counts for in those tests, against a win. In a long fight it shows a better move far sooner.
const WEIGHT_OF_MARGIN: f64 = 3.0;

/// One move in the race.
#[derive(Clone, Default)]
struct Runner {
    choice: usize,
    record: Record,
    /// What came of each of its playouts, by their numbers.
    outcomes: Vec<Outcome>,
    /// How many of the move's playouts have looked for a known decision, and how many found one.
    looks: u32,
    finds: u32,
}

pub(super) fn think(
    playouts: &mut Playouts,
    tree: &mut Tree,
    root: &Root<'_>,
) -> Result<SearchResult, LabError> {
    let (goal, mut policies) = (playouts.scenario.program().script.goal, playouts.policies.clone());
    if let TurnOrder::Declared(_) = playouts.scenario.program().rules.turn_order {
        // In the tree, a rival would learn to answer the one move that this team comes to favour.
        policies.clone_from(&playouts.stand_ins);
        policies[root.decision.team.index()] = Policy::Driver;
    }
    tree.make_room(if goal.is_some() { [f64::MAX, f64::MIN] } else { [0.0, 1.0] });
    let mut field = field(root, playouts.budget as usize);
    let (mut racing, mut number, mut next_thinning) = (field.len(), 0, FIRST_THINNING);
    while racing > 1 && playouts.budget > 0 {
        let heats_left = u64::from(racing.next_power_of_two().ilog2());
        let until = playouts.budget - playouts.budget / heats_left;
        // All get as many playouts, each with the same dice, so that they differ less by luck.
        let heat = racing;
        while number == 0 || (racing > 1 && playouts.budget > until && playouts.budget >= racing as u64) {
            number += 1;
            for runner in &mut field[..racing] {
                runner.play_out(playouts, tree, root, (number, &policies))?;
            }
            if number >= next_thinning {
                next_thinning += (number / 8).max(8);
                racing = thin_out(&mut field[..racing], root.usual, playouts.budget);
            }
        }
        sort(&mut field[..racing]);
        let left = if playouts.budget == 0 { 1 } else { heat.div_ceil(2).min(racing) };
        // The usual move always gets to the final, since an early lead over it may be luck.
        if let Some(usual) = (left..racing).find(|place| field[*place].choice == root.usual)
            && (left > 1 || field[0].lead_over(&field[usual]) <= SURE_LEAD)
        {
            field[left - 1..=usual].rotate_right(1);
        }
        racing = left;
    }
    let sign = if goal.is_some_and(|goal| goal.minimize) { -1.0 } else { 1.0 };
    let mut moves = vec![(0, 0.0); root.moves.len()];
    field.iter().for_each(|it| moves[it.choice] = (it.record.playouts, sign * it.record.mean.value + 0.0));
    Ok(SearchResult { choice: field[0].choice, moves, mix: None, actions: playouts.actions })
}

/// Puts the best first.
fn sort(field: &mut [Runner]) {
    let yardstick = Yardstick::of(field.iter().map(|runner| &runner.record));
    field.sort_by_cached_key(|it| sort_key(-yardstick.merit(&it.record)));
}

/// Moves those to the back for which more playouts would change nothing, and says how many are left. They are far
/// behind the leader, or unlikely ever to beat the `usual` move surely within the `budget` that is left.
fn thin_out(field: &mut [Runner], usual: usize, budget: u64) -> usize {
    sort(field);
    let (leader, standard) = (&field[0], field.iter().find(|runner| runner.choice == usual));
    // A lead of z standard errors now is about z × growth at the end, give or take the root of growth² − 1.
    let growth = (1.0 + budget as f64 / field.len() as f64 / f64::from(leader.record.playouts)).sqrt();
    let least_lead = (SURE_LEAD - (growth * growth - 1.0).sqrt()) / growth;
    let is_hopeless = |runner: &Runner| {
        standard.is_some_and(|it| runner.choice != usual && runner.lead_over(it) < least_lead)
    };
    let contender = field.iter().find(|runner| !is_hopeless(runner)).unwrap_or(leader);
    let is_out = |runner: &Runner| is_hopeless(runner) || contender.lead_over(runner) > DECISIVE_LEAD;
    let out = Vec::from_iter(field.iter().filter(|runner| is_out(runner)).map(|runner| runner.choice));
    field.sort_by_key(|runner| out.contains(&runner.choice));
    field.len() - out.len()
}

/// The moves that will race. The usual one comes first, and so wins a tie. Where there is no room for all, the
/// actions go before the bare walks.
fn field(root: &Root<'_>, playouts: usize) -> Vec<Runner> {
    let mut others = Vec::from_iter((0..root.moves.len()).filter(|choice| *choice != root.usual));
    let room = (playouts / FEWEST_PLAYOUTS).max(2).min(playouts).saturating_sub(1);
    if others.len() > room {
        let lot = |choice: &usize| FxBuildHasher.hash_one((root.seed, choice, root.seed));
        others.sort_by_cached_key(|choice| (root.moves[*choice].is_walk(), lot(choice)));
        others.truncate(room);
    }
    [root.usual].into_iter().chain(others).map(|choice| Runner { choice, ..Runner::default() }).collect()
}

impl Runner {
    /// Plays its move out with the dice of a number. Within the tree, the teams have these policies.
    fn play_out(
        &mut self,
        playouts: &mut Playouts,
        tree: &mut Tree,
        root: &Root<'_>,
        (number, policies): (u64, &[Policy]),
    ) -> Result<(), LabError> {
        let looks = self.looks < PATIENCE * (self.finds + 1) + self.record.playouts / PLAYOUTS_A_LOOK;
        playouts.begin(root, number, looks.then_some(policies));
        playouts.arena.apply(0, root.moves[self.choice]);
        let finds = looks && descend(playouts, tree, root)?;
        (self.looks, self.finds) = (self.looks + u32::from(looks), self.finds + u32::from(finds));
        let outcome = tree.back_up(playouts.appraise(root, root.decision.team)?);
        self.record.add(outcome);
        self.outcomes.push(outcome);
        Ok(())
    }

    /// The move's lead over another runner on the same dice, in standard errors: in its results, or if that is more, in those
    /// together with its margins. Later playouts count for more, as in a [`Record`].
    fn lead_over(&self, other: &Self) -> f64 {
        let [plain, with_margins] = [0.0, WEIGHT_OF_MARGIN].map(|weight| {
            let merit = |outcome: &Outcome| outcome.value + weight * outcome.margin;
            let leads =
                self.outcomes.iter().zip(&other.outcomes).map(|(own, other)| merit(own) - merit(other));
            let total = (leads.len() * (leads.len() + 1) / 2) as f64;
            let weighted = leads.zip(1_u32..).map(|(lead, number)| (lead, f64::from(number) / total));
            let mean = weighted.clone().map(|(lead, share)| share * lead).sum::<f64>();
            let variance =
                weighted.map(|(lead, share)| (share * (lead - mean)) * (share * (lead - mean))).sum::<f64>();
            mean / variance.sqrt().max(f64::MIN_POSITIVE)
        });
        plain.max(with_margins)
    }
}

/// Settles later decisions by the tree for as long as it knows them, and says whether it knew any.
fn descend(playouts: &mut Playouts, tree: &mut Tree, root: &Root<'_>) -> Result<bool, LabError> {
    let mut finds = false;
    while let Some((decision, moves)) = playouts.next_decision()? {
        let mut choice = 0;
        if moves.len() > 1 {
            let view = FxBuildHasher.hash_one((playouts.view(decision.team)?, moves.len()));
            let node = match tree.visit(view) {
                Lookup::Node(node) => node,
                Lookup::VisitedOnce => {
                    let usual = playouts.arena.usual_move(0, &moves).unwrap_or(0);
                    tree.add(view, decision.team == root.decision.team, moves.len(), usual)
                }
                Lookup::Unknown => break,
            };
            // Two views may share a hash, which costs a little strength and nothing else.
            (choice, finds) = (tree.select(node) % moves.len(), true);
        }
        playouts.arena.apply(0, moves[choice]);
    }
    Ok(finds)
}
