//! The cheapest ways from one square, by Dijkstra's algorithm.
//!
//! Its memory is kept from one search to the next, and never cleared: a mark counts only if it has the current
//! search's stamp. So a search takes time by the squares that it visits, not by the size of the map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use skirmish_rules::program::{BattleMap, MAX_MAP_SIDE, Square};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    stamp: u32,
    /// What it costs to get here, or [`UNREACHED`].
    cost: u32,
    holder: Option<Holder>,
    /// Whether it lies on a cheapest way to the goal.
    leads_on: bool,
}

const UNREACHED: u32 = u32::MAX;

/// Somebody who stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Blocks,
    /// It can be walked through, but not stopped on.
    LetsPass,
}

/// A square of a way, and what the move to it from the last free square costs. The square of somebody who lets
/// pass has a cost of 0, since it is paid for with the next free one.
pub(crate) type Step = (Square, u32);

#[derive(Debug, Default)]
pub(crate) struct Paths {
    marks: Vec<Mark>,
    stamp: u32,
    queue: BinaryHeap<Reverse<u64>>,
    /// The free squares that the search has come to: the cheapest first, and among equals in reading order.
    pub(crate) reached: Vec<Square>,
}

impl Paths {
    /// Forgets the last search, and who stands where.
    pub(crate) fn clear(&mut self, map: &BattleMap) {
        if self.stamp == u32::MAX {
            *self = Self::default();
        }
        self.marks.resize(self.marks.len().max(map.rows.len() * MAX_MAP_SIDE), Mark::default());
        self.stamp += 1;
        self.queue.clear();
        self.reached.clear();
    }

    #[inline(always)]
    fn mark(&mut self, square: Square) -> &mut Mark {
        let mark = &mut self.marks[square.index()];
        if mark.stamp != self.stamp {
            *mark = Mark { stamp: self.stamp, cost: UNREACHED, holder: None, leads_on: false };
        }
        mark
    }

    pub(crate) fn hold(&mut self, square: Square, holder: Holder) {
        self.mark(square).holder = Some(holder);
    }

    pub(crate) fn is_free(&mut self, square: Square) -> bool {
        self.mark(square).holder.is_none()
    }

    /// Goes through the free squares that cost at most `budget` to reach, and returns the first that is a goal.
    pub(crate) fn search(
        &mut self,
        map: &BattleMap,
        from: Square,
        budget: u32,
        mut is_goal: impl FnMut(Square) -> bool,
    ) -> Option<Square> {
        let mark = self.mark(from);
        (mark.cost, mark.holder) = (0, None);
        self.queue.push(Reverse(from.index() as u64));
        while let Some(Reverse(entry)) = self.queue.pop() {
            let (cost, square) = ((entry >> 16) as u32, Square::at(entry as usize));
            if self.marks[square.index()].holder.is_none() {
                self.reached.push(square);
                if is_goal(square) {
                    return Some(square);
                }
            }
            for next in map.neighbours(square).take_while(|_| cost < budget) {
                // A step costs the same from any side, so the first way to a square is its cheapest.
                let (mark, cost) = (self.mark(next), cost + map.cost(next));
                if mark.cost == UNREACHED && cost <= budget && mark.holder != Some(Holder::Blocks) {
                    mark.cost = cost;
                    self.queue.push(Reverse(u64::from(cost) << 16 | next.index() as u64));
                }
            }
        }
        None
    }

    /// The way to a square that the search has reached. Each step is the first in reading order that lies on a
    /// cheapest one.
    pub(crate) fn way(&mut self, map: &BattleMap, from: Square, goal: Square) -> SmallVec<[Step; 8]> {
        let mut open = SmallVec::<[Square; 16]>::from_slice(&[goal]);
        self.mark(goal).leads_on = true;
        while let Some(square) = open.pop() {
            let Some(before) = self.mark(square).cost.checked_sub(map.cost(square)) else { continue };
            for earlier in map.neighbours(square) {
                let mark = self.mark(earlier);
                if mark.cost == before && !std::mem::replace(&mut mark.leads_on, true) {
                    open.push(earlier);
                }
            }
        }
        let (mut way, mut here, mut paid) = (SmallVec::new(), from, 0);
        while here != goal {
            let cost = self.mark(here).cost;
            let is_next = |next: &Square| {
                let mark = self.mark(*next);
                mark.leads_on && mark.cost == cost + map.cost(*next)
            };
            here = map.neighbours(here).find(is_next).expect("each square on a way leads on to the goal");
            let Mark { cost, holder, .. } = *self.mark(here);
            way.push((here, if holder.is_none() { cost - std::mem::replace(&mut paid, cost) } else { 0 }));
        }
        way
    }
}
