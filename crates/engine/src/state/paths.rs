//! The cheapest ways from one square, by Dijkstra's algorithm.
//!
//! A turn asks several questions from one square: what is in reach, how to get at an enemy, and the way there. So a
//! search goes only as far as it is asked to, and carries on from there for as long as nobody moves.
//!
//! Its memory is never cleared: a mark counts only if it has the current stamp. So a search takes time by the squares
//! that it visits, not by the size of the map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::ops::Range;

use skirmish_rules::program::{BattleMap, MAX_MAP_SIDE, MapId, Square};
use smallvec::SmallVec;

/// What is known of a square. Each part has its own stamp.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    /// The search that has come to it, and what it costs to get here, or [`BLOCKED`].
    search: u32,
    cost: u32,
    /// The way for which it lies on a cheapest path to the goal.
    leads_on: u32,
}

const BLOCKED: u32 = u32::MAX;

/// Somebody who stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Blocks,
    /// The holder can be walked through, but not stopped on.
    LetsPass,
}

/// A square, and what it costs to get there. The lowest is the cheapest, and among equals the first in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reach(u64);

impl Reach {
    /// How many [`bits`](Self::bits) it has. The lowest 16 are the square's index.
    pub(crate) const BITS: u32 = 48;

    fn new(cost: u32, square: Square) -> Self {
        Self(u64::from(cost) << 16 | square.index() as u64)
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    pub(crate) fn square(self) -> Square {
        Square::at(self.0 as usize)
    }

    fn cost(self) -> u32 {
        (self.0 >> 16) as u32
    }
}

/// A square of a way, and what the move to it from the last free square costs. The square of somebody who lets
/// pass has a cost of 0, since it is paid for with the next free one.
pub(crate) type Step = (Square, u32);

#[derive(Debug, Default)]
pub(crate) struct Paths {
    marks: Vec<Mark>,
    /// By square, the last list of holders in which somebody has stood on it.
    held_in: Vec<u32>,
    /// The last stamp that was given out, and those of the current holders and search.
    stamps: u32,
    held: u32,
    search: u32,
    map: Option<MapId>,
    holders: Vec<(Square, Holder)>,
    /// Where the search has started, unless somebody has moved since.
    origin: Option<Square>,
    /// The squares that it is yet to go on from. Those that a step of cost 1 has led to come in the order of their
    /// costs by themselves, so only the others need a heap. `plain` has room for all, and some are `waiting`.
    plain: Vec<Reach>,
    waiting: Range<usize>,
    dear: BinaryHeap<Reverse<Reach>>,
    /// The free squares that it has gone on from, the cheapest first.
    reached: Vec<Reach>,
}

impl Paths {
    /// Says who stands where. If that is as before, the last search still holds.
    #[inline]
    pub(crate) fn set_holders(
        &mut self,
        (id, map): (Option<MapId>, &BattleMap),
        holders: impl Iterator<Item = (Square, Holder)>,
    ) {
        let known = self.holders.len();
        self.holders.extend(holders);
        let (before, now) = self.holders.split_at(known);
        let is_worn_out = self.stamps > u32::MAX / 2;
        if before == now && self.map == id && !is_worn_out {
            return self.holders.truncate(known);
        }
        if is_worn_out {
            (self.marks, self.held_in, self.stamps) = (Vec::new(), Vec::new(), 0);
        }
        self.holders.drain(..known);
        if self.marks.len() < map.rows.len() * MAX_MAP_SIDE {
            self.marks.resize(map.rows.len() * MAX_MAP_SIDE, Mark::default());
            self.held_in.resize(self.marks.len(), 0);
            self.plain.resize(self.marks.len() + 1, Reach(0));
        }
        (self.map, self.held, self.origin) = (id, self.stamp(), None);
        self.holders.iter().for_each(|(square, _)| self.held_in[square.index()] = self.held);
    }

    fn stamp(&mut self) -> u32 {
        self.stamps += 1;
        self.stamps
    }

    /// Adds a holder.
    pub(crate) fn hold(&mut self, square: Square, holder: Holder) {
        self.holders.push((square, holder));
        (self.held_in[square.index()], self.origin) = (self.held, None);
    }

    pub(crate) fn is_free(&self, square: Square) -> bool {
        self.held_in[square.index()] != self.held
    }

    /// The cheapest free square that is a goal and costs at most `budget`; and the squares that were looked at, the
    /// cheapest first. The walker's own square counts as free.
    #[inline]
    pub(crate) fn search(
        &mut self,
        map: &BattleMap,
        from: Square,
        mut budget: u32,
        mut is_goal: impl FnMut(Square) -> bool,
    ) -> (Option<Square>, &[Reach]) {
        if self.origin != Some(from) {
            self.start(from);
        }
        let (mut goal, mut looked) = (None, 0);
        while looked < self.reached.len() || self.reach_further(map, budget) {
            let reach = self.reached[looked];
            if reach.cost() > budget {
                break;
            } else if goal.is_none_or(|goal| reach < goal) && is_goal(reach.square()) {
                (goal, budget) = (Some(reach), reach.cost());
            }
            looked += 1;
        }
        (goal.map(Reach::square), &self.reached[..looked])
    }

    fn start(&mut self, from: Square) {
        (self.search, self.origin, self.waiting) = (self.stamp(), Some(from), 0..1);
        let blocked = self.holders.iter().filter(|(_, holder)| *holder == Holder::Blocks);
        for (square, cost) in blocked.map(|(square, _)| (*square, BLOCKED)).chain([(from, 0)]) {
            let mark = &mut self.marks[square.index()];
            (mark.search, mark.cost) = (self.search, cost);
        }
        self.plain[0] = Reach::new(0, from);
        self.dear.clear();
        self.reached.clear();
    }

    /// Reaches the free squares of the next higher cost, unless that is past the `budget`, and says whether it has.
    #[inline(never)]
    fn reach_further(&mut self, map: &BattleMap, budget: u32) -> bool {
        let Self { marks, held_in, plain, waiting, dear, reached, .. } = self;
        let (marks, plain, known, search) = (&mut marks[..], &mut plain[..], reached.len(), self.search);
        while reached.len() == known {
            // All that wait in `plain` cost the same, since each is one step on from a square of the last cost.
            let cheapest = plain[waiting.clone()].first().or(dear.peek().map(|dear| &dear.0));
            let Some(cost) = cheapest.map(|it| it.cost()).filter(|cost| *cost <= budget) else {
                return false;
            };
            while let Some(&Reverse(reach)) = dear.peek().filter(|dear| dear.0.cost() == cost) {
                (plain[waiting.end], waiting.end) = (reach, waiting.end + 1);
                dear.pop();
            }
            let mut end = waiting.end;
            for place in waiting.clone() {
                let square = plain[place].square();
                if held_in[square.index()] != self.held || cost == 0 {
                    reached.push(plain[place]);
                }
                for next in map.neighbours(square) {
                    // A step costs the same from any side, so the first way to a square is its cheapest. Whether
                    // this is the first cannot be predicted, so the usual case has no branch.
                    let (mark, step) = (&mut marks[next.index()], map.cost(next));
                    let (is_new, reach) = (mark.search != search, Reach::new(cost + step, next));
                    (mark.search, mark.cost) = (search, select_unpredictable(is_new, cost + step, mark.cost));
                    plain[end] = reach;
                    end += usize::from(is_new & (step == 1));
                    if is_new & (step > 1) {
                        dear.push(Reverse(reach));
                    }
                }
            }
            *waiting = waiting.end..end;
        }
        true
    }

    /// The way to a square that the search has reached. Each step is the first in reading order that lies on a
    /// cheapest one.
    pub(crate) fn way(&mut self, map: &BattleMap, from: Square, goal: Square) -> SmallVec<[Step; 8]> {
        let (stamp, search, mut open) =
            (self.stamp(), self.search, SmallVec::<[Square; 16]>::from_slice(&[goal]));
        self.marks[goal.index()].leads_on = stamp;
        while let Some(square) = open.pop() {
            let Some(before) = self.marks[square.index()].cost.checked_sub(map.cost(square)) else {
                continue;
            };
            for earlier in map.neighbours(square) {
                let mark = &mut self.marks[earlier.index()];
                if (mark.cost == before) & (mark.search == search) & (mark.leads_on != stamp) {
                    mark.leads_on = stamp;
                    open.push(earlier);
                }
            }
        }
        let (mut way, mut here, mut paid) = (SmallVec::new(), from, 0);
        while here != goal {
            let cost = self.marks[here.index()].cost;
            let is_next = |next: &Square| {
                let mark = self.marks[next.index()];
                mark.leads_on == stamp && mark.cost == cost + map.cost(*next)
            };
            here = map.neighbours(here).find(is_next).expect("each square on a way leads on to the goal");
            let cost = self.marks[here.index()].cost;
            way.push((here, if self.is_free(here) { cost - std::mem::replace(&mut paid, cost) } else { 0 }));
        }
        way
    }
}
