//! How often good play makes each move, against the tactics.

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_engine::Move;
use skirmish_rules::Program;
use skirmish_rules::program::{CharacterId, Id, TeamId};

use super::Played;
use crate::statistics::share;
use crate::{Sim, wilson};

/// A move is marked if the share of its chances in which it is made is surely above the one, or below the other.
const DOMINANT: f64 = 0.75;
const USELESS: f64 = 0.05;

/// What stands out about a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// Good play makes it nearly whenever it can.
    Dominant,
    /// Good play nearly never does.
    Useless,
}

impl Mark {
    /// A move's mark, from how often it was the only best move (`needed`), one of the best (`good`), and `offered`.
    pub(super) fn of(needed: u64, good: u64, offered: u64) -> Option<Self> {
        let is_useless = wilson(good, offered)[1] < USELESS;
        (wilson(needed, offered)[0] > DOMINANT)
            .then_some(Self::Dominant)
            .or(is_useless.then_some(Self::Useless))
    }
}

/// One character's use of one ability or item, or of its attack.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveAdvice {
    /// The character, or crowd of them.
    pub who: String,
    /// The move.
    #[serde(rename = "use")]
    pub action: String,
    /// How often it makes it in a battle by its tactics.
    pub tactics: f64,
    /// How often under good play.
    pub good_play: f64,
    /// In how many decisions good play had the choice of it and of some other move.
    pub offered: u64,
    /// The share of those in which it made it.
    pub chosen_rate: f64,
    /// What stands out about that.
    pub mark: Option<Mark>,
}

/// How often a character makes a move in a battle.
pub(super) fn uses(sim: &Sim, who: &str, action: &str) -> f64 {
    sim.characters
        .get(who)
        .and_then(|character| character.abilities.get(action))
        .map_or(0.0, |used| used.uses)
}

/// Each move that the team's own characters had the choice of. Those of summons are left out.
pub(super) fn compare(program: &Program, team: TeamId, tactics: &Played, good: &Played) -> Vec<MoveAdvice> {
    let (script, mut counts) = (&program.script, IndexMap::<_, [u64; 2]>::new());
    for ((who, action), count) in good.counts.iter().filter(|((who, _), _)| *who < script.cast.len()) {
        let member = &script.cast[CharacterId::new(*who)];
        // A breakdown has no uses for passing.
        if member.team == team && action != Move::Pass.name() && count.offered > count.forced {
            let [offered, made] = counts.entry((&script.rows[member.row as usize], action)).or_default();
            *offered += count.offered - count.forced;
            *made += count.made.values().sum::<u64>() - count.forced;
        }
    }
    let advice = |((who, action), [offered, made]): ((&String, &String), [u64; 2])| MoveAdvice {
        who: who.clone(),
        action: action.clone(),
        tactics: uses(&tactics.sim, who, action),
        good_play: uses(&good.sim, who, action),
        offered,
        chosen_rate: share(made, offered),
        mark: Mark::of(made, made, offered),
    };
    counts.into_iter().map(advice).collect()
}
