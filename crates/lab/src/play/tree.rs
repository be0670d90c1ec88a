//! What a search has learnt of the decisions that follow the one in hand.

use rustc_hash::FxHashMap;

use crate::outcome::Outcome;

/// How far a move's mean may be off after one playout, as a share of the range of results.
const DOUBT: f64 = 0.5;
/// What a lead in health counts for, against a win. It tells moves apart long before their wins do.
const WEIGHT_OF_MARGIN: f64 = 1.5;
/// But it moves a merit by no more than this many standard errors of a difference in wins, and never by half a win.
const SAY_OF_MARGIN: f64 = 1.25;
const MOST_SAY: f64 = 0.45;
/// What an action counts against a move, which is just enough to settle a tie.
const COST_OF_ACTION: f64 = 1e-9;

/// The most decisions that are remembered from one search to the next.
const MAX_KEPT: usize = 100_000;

/// The playouts of one move. Each counts in proportion to its number, since the tree knew less at the earlier ones.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    pub(super) playouts: u32,
    pub(super) mean: Outcome,
}

impl Record {
    pub(super) fn add(&mut self, outcome: Outcome) {
        self.playouts += 1;
        let (mean, share) = (&mut self.mean, 2.0 / f64::from(self.playouts + 1));
        mean.value += share * (outcome.value - mean.value);
        mean.margin += share * (outcome.margin - mean.margin);
        mean.actions += share * (outcome.actions - mean.actions);
    }
}

/// What some moves are measured by against one another.
pub(super) struct Yardstick {
    usual_margin: f64,
    /// The most that a margin counts for.
    say: f64,
}

impl Yardstick {
    pub(super) fn of<'a>(records: impl ExactSizeIterator<Item = &'a Record>) -> Self {
        let count = records.len() as f64;
        let add = |[playouts, wins, margin]: [f64; 3], it: &Record| {
            [playouts + f64::from(it.playouts), wins + it.mean.value, margin + it.mean.margin]
        };
        let [playouts, wins, usual_margin] = records.fold([0.0; 3], add).map(|total| total / count);
        // Where all playouts have ended alike, the next one still may not.
        let variance = (wins * (1.0 - wins)).max(0.0) + 0.25 / playouts;
        Self { usual_margin, say: (SAY_OF_MARGIN * (2.0 * variance / playouts).sqrt()).min(MOST_SAY) }
    }

    /// How good one of them looks.
    pub(super) fn merit(&self, record: &Record) -> f64 {
        let lead = WEIGHT_OF_MARGIN * (record.mean.margin - self.usual_margin);
        record.mean.value + lead * self.say / (self.say.powi(2) + lead.powi(2)).sqrt()
            - COST_OF_ACTION * record.mean.actions
    }
}

struct Node {
    /// 1 if the searching team decides here, and -1 if a rival does, who is taken to want it to lose.
    side: f64,
    visits: u32,
    /// The node's moves are tried in turn from this one on, and each gets a record then.
    first: usize,
    moves: usize,
    records: Vec<Record>,
    /// The record of the move that is most surely good.
    leader: usize,
}

/// The decisions that playouts have come to more than once, by the hashes of what their teams see.
#[derive(Default)]
pub(super) struct Tree {
    places: FxHashMap<u64, Option<usize>>,
    nodes: Vec<Node>,
    /// The nodes and records of the playout in hand.
    path: Vec<(usize, usize)>,
    /// The lowest and the highest value so far.
    range: [f64; 2],
}

/// What the tree knows of a decision.
pub(super) enum Lookup {
    /// No earlier playout has come to it, or the current playout has come back to it.
    Unknown,
    /// One earlier playout has come to it, so it is worth a node.
    VisitedOnce,
    Node(usize),
}

impl Tree {
    /// Gets ready for a decision. If it is empty or too large, it starts afresh with values that span this range.
    pub(super) fn make_room(&mut self, range: [f64; 2]) {
        if self.places.is_empty() || self.places.len() > MAX_KEPT {
            self.clear();
            self.range = range;
        }
    }

    pub(super) fn clear(&mut self) {
        self.places.clear();
        self.nodes.clear();
        self.path.clear();
    }

    pub(super) fn visit(&mut self, state: u64) -> Lookup {
        match self.places.get(&state) {
            Some(&Some(node)) if self.path.iter().any(|step| step.0 == node) => Lookup::Unknown,
            Some(&Some(node)) => Lookup::Node(node),
            Some(None) => Lookup::VisitedOnce,
            None => {
                self.places.insert(state, None);
                Lookup::Unknown
            }
        }
    }

    /// Adds a decision among so many moves, of which `first` is the most promising.
    pub(super) fn add(&mut self, state: u64, is_own: bool, moves: usize, first: usize) -> usize {
        let side = if is_own { 1.0 } else { -1.0 };
        self.nodes.push(Node { side, visits: 0, first, moves, records: Vec::new(), leader: 0 });
        self.places.insert(state, Some(self.nodes.len() - 1));
        self.nodes.len() - 1
    }

    fn doubt(&self) -> f64 {
        DOUBT * (self.range[1] - self.range[0]).max(0.0)
    }

    /// The move to try at a node: a new one now and then, and otherwise the one with the highest upper bound.
    pub(super) fn select(&mut self, place: usize) -> usize {
        let (doubt, node) = (self.doubt(), &mut self.nodes[place]);
        let tried = node.records.len();
        let record = if tried < node.moves && tried * tried <= 2 * node.visits as usize {
            node.records.push(Record::default());
            tried
        } else {
            let reach = doubt * libm::log(f64::from(node.visits + 1)).sqrt();
            node.best_with(reach)
        };
        self.path.push((place, record));
        (node.first + record) % node.moves
    }

    /// Tells the nodes of a playout what came of it, and returns what that means for the move that it began with.
    pub(super) fn back_up(&mut self, mut outcome: Outcome) -> Outcome {
        self.range = [self.range[0].min(outcome.value), self.range[1].max(outcome.value)];
        let doubt = self.doubt();
        for (place, record) in self.path.drain(..).rev() {
            let node = &mut self.nodes[place];
            node.visits += 1;
            node.records[record].add(outcome);
            // An experiment is not how this decision would be made, so it does not count against those before it.
            if record != node.leader {
                outcome = node.records[node.leader].mean;
            }
            node.leader = node.best_with(-doubt);
            // Only a turn's first action is counted as one, but a move that does nothing must not come free.
            outcome.actions += 1.0;
        }
        outcome
    }
}

impl Node {
    /// The first record with the highest merit, once each is moved by `reach` standard errors of a value of 1.
    fn best_with(&self, reach: f64) -> usize {
        let yardstick = Yardstick::of(self.records.iter());
        let bound =
            |record: &Record| self.side * yardstick.merit(record) + reach / f64::from(record.playouts).sqrt();
        let bounds = self.records.iter().map(bound).enumerate();
        bounds.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(0, |best| best.0)
    }
}
