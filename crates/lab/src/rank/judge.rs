//! What measures the candidates, and puts them in order.

use skirmish_rules::Scenario;

use super::candidates::Candidate;
use super::standings::Standing;
use crate::{Lab, Method, Watched};

/// Measures candidates, and counts the battles that it takes.
pub(super) struct Judge<'a> {
    pub(super) lab: &'a Lab<'a>,
    pub(super) scenario: &'a Scenario,
    pub(super) watched: &'a Watched,
    pub(super) method: Method,
    /// 1 if the highest score comes first, and -1 if the lowest does.
    pub(super) sign: f64,
    pub(super) battles: u64,
}

impl Judge<'_> {
    /// The candidates of a contest, best first: those that could be the best, then by score, then the cheapest.
    pub(super) fn order(
        &self,
        candidates: &[Candidate],
        standings: &[Standing],
        contest: usize,
    ) -> Vec<usize> {
        let key = |(index, standing): (usize, &Standing)| {
            let (score, contending) = standing.scores[contest]?;
            Some((!contending, -self.sign * score.value, candidates[index].price, index))
        };
        let mut keys: Vec<_> = standings.iter().enumerate().filter_map(key).collect();
        keys.sort_by(|a, b| a.partial_cmp(b).expect("scores and prices are finite"));
        keys.into_iter().map(|(.., index)| index).collect()
    }
}
