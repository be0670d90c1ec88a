//! Works out where a move leads, just once for all the states that agree on what it touches.
//!
//! A *step* is found by replaying a move with every answer that the dice can give. Where the engine has cut a turn
//! because its chance multiplies, *folding* puts the rest of the turn in place of each cut, so that the graph
//! needs no state there.
//!
//! Each result is the same whatever has been remembered, which is why threads can each have their own memory.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::mem::take;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use skirmish_engine::control::Start;
use skirmish_engine::{Arena, Effort, Intent, Path, Policy, Progress, Snapshot};
use skirmish_rules::Scenario;
use skirmish_rules::program::PoolSet;

use super::memo::{Memo, Occasion, Shapes};
use super::step::{Advance, Amount, Amounts, Merger, Outcome, ShapeId, Step};
use super::{Graph, Kind, State};
use crate::{Lab, LabError};

/// Past this many bytes, a thread forgets all that it has worked out.
const MAX_REMEMBERED: usize = 64 << 20;
/// A turn keeps its cuts if it has more outcomes than this, more cuts on one path, or more replays without merging.
const MAX_FOLDED_OUTCOMES: usize = 192;
const MAX_FOLDED_CUTS: usize = 16;
const MAX_FOLDED_REPLAYS: usize = 1 << 22;
/// About this many paths through a calculation take as long as one replay.
pub(super) const PATHS_A_REPLAY: usize = 4;

/// Why a state could not be explored.
pub(super) enum Obstacle {
    /// A rule has read the round, which the graph's states leave out.
    ReadsRound,
    TooManyStates,
    TooManyPaths,
    Error(LabError),
}

impl<E: Into<LabError>> From<E> for Obstacle {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// The graph that steps are for, and how large one may be.
pub(super) struct Bounds<'a> {
    pub(super) graph: &'a Graph,
    pub(super) max_states: usize,
    pub(super) max_paths: f64,
}

/// A state that moves are made from.
pub(super) struct Source {
    shape: ShapeId,
    amounts: Vec<Amount>,
    pools_each: usize,
    pub(super) progress: Progress,
    pub(super) is_cut: bool,
    /// Reading a key is slow, and needless where the moves are known.
    battle: OnceCell<Snapshot>,
}

impl Source {
    fn amounts(&self) -> Amounts<'_> {
        Amounts { all: &self.amounts, pools_each: self.pools_each }
    }

    fn occasion(&self, answer: Option<Intent>) -> Occasion {
        let Progress { round, max_rounds, .. } = self.progress;
        let is_last = max_rounds.is_some_and(|most| round >= most);
        // Rounds begin only between turns.
        Occasion {
            shape: self.shape,
            answer,
            round: if self.is_cut { (0, false) } else { (round.min(2), is_last) },
        }
    }
}

/// What has come of folding a step. A failure has the pools that were touched up to there.
#[derive(Clone)]
enum Fold {
    Whole(Arc<Step>),
    /// The turn must keep its cuts.
    Refused(PoolSet),
    /// It has too many cuts to be folded into what comes before it.
    TooDeep(PoolSet),
}

/// The work that has been done, in a form that adds up the same on any number of threads.
#[derive(Default)]
pub(super) struct Work {
    /// Each calculation whose results can be kept.
    pub(super) calculations: Vec<Effort>,
    /// Each step from a cut: what tells it from others, and its replays.
    pub(super) cuts: Vec<(u64, usize)>,
}

pub(super) struct Stepper {
    pub(super) arena: Arena,
    shapes: Shapes,
    steps: Memo<Arc<Step>>,
    folds: Memo<Fold>,
    work: Work,
    /// Scratch space.
    mergers: Vec<Merger>,
    key: Vec<u8>,
    amounts: Vec<Amount>,
}

impl Stepper {
    pub(super) fn new(lab: &Lab<'_>, scenario: &Scenario, policies: &[Policy]) -> Result<Self, LabError> {
        let mut arena = lab.arena(scenario, false)?;
        arena.add(scenario, &Start::default());
        arena.set_policies(0, policies);
        arena.use_tape();
        let (shapes, steps, folds, work, mergers, key, amounts) = Default::default();
        Ok(Self { arena, shapes, steps, folds, work, mergers, key, amounts })
    }

    /// Starts on the state with this key. Earlier sources and steps must not be used after this.
    pub(super) fn begin(&mut self, graph: &Graph, key: &[u8], state: &State, round: u32) -> Source {
        if self.shapes.bytes + self.steps.bytes + self.folds.bytes > MAX_REMEMBERED {
            (self.shapes, self.steps, self.folds) = Default::default();
        }
        let (shape, amounts) = self.shapes.split(key, || State::new(state.progress, state.kind.clone()));
        Source {
            shape,
            amounts: amounts.to_vec(),
            pools_each: graph.scenario.program().rules.pools.len(),
            progress: Progress { round, ..state.progress },
            is_cut: matches!(state.kind, Kind::Cut),
            battle: OnceCell::new(),
        }
    }

    pub(super) fn battle<'s>(&mut self, from: &'s Source, graph: &Graph) -> &'s Snapshot {
        from.battle.get_or_init(|| {
            self.shapes.join(from.shape, &from.amounts, &mut self.key);
            Snapshot::from_key(&self.key, &graph.extensions, &from.progress)
        })
    }

    pub(super) fn is_cut(&self, outcome: &Outcome) -> bool {
        matches!(self.shapes.state(outcome.shape).kind, Kind::Cut)
    }

    /// The key of the state that an outcome of a step leads to.
    #[inline]
    pub(super) fn key_after(&mut self, from: &Source, step: &Step, outcome: &Outcome) -> &[u8] {
        step.amounts_after(outcome, &from.amounts, &mut self.amounts);
        self.shapes.join(outcome.shape, &self.amounts, &mut self.key);
        &self.key
    }

    /// The state that an outcome leads to.
    pub(super) fn state_after(&self, from: &Source, outcome: &Outcome) -> State {
        let first = self.shapes.state(outcome.shape);
        State::new(outcome.advance.apply(&from.progress, &first.progress), first.kind.clone())
    }

    /// The cut that an outcome of a step leads to.
    pub(super) fn cut_after(&self, from: &Source, step: &Step, outcome: &Outcome) -> Source {
        let (mut amounts, progress) = (Vec::new(), self.state_after(from, outcome).progress);
        step.amounts_after(outcome, &from.amounts, &mut amounts);
        Source { shape: outcome.shape, amounts, progress, is_cut: true, battle: OnceCell::new(), ..*from }
    }

    /// Where a move leads, as far as the next states. If the source is a decision, the move is its `answer`.
    pub(super) fn step(
        &mut self,
        from: &Source,
        answer: Option<Intent>,
        bounds: &Bounds<'_>,
    ) -> Result<Arc<Step>, Obstacle> {
        self.find_step(from, answer, bounds, false)
    }

    /// A step that is `wanted_again` is kept even if no other state can share it.
    fn find_step(
        &mut self,
        from: &Source,
        answer: Option<Intent>,
        bounds: &Bounds<'_>,
        wanted_again: bool,
    ) -> Result<Arc<Step>, Obstacle> {
        let (occasion, amounts) = (from.occasion(answer), from.amounts());
        if let Some(step) = self.steps.find(occasion, amounts) {
            return Ok(step);
        }
        let step = Arc::new(self.replay(from, answer, bounds)?);
        if from.is_cut {
            amounts.as_seen(step.touched, &mut self.amounts);
            self.shapes.join(from.shape, &self.amounts, &mut self.key);
            self.work.cuts.push((FxBuildHasher.hash_one((&self.key, step.touched)), step.replays));
        }
        if wanted_again || amounts.can_share(step.touched) {
            self.steps.add(occasion, amounts, step.touched, step.clone(), step.bytes());
        }
        Ok(step)
    }

    fn replay(
        &mut self,
        from: &Source,
        answer: Option<Intent>,
        bounds: &Bounds<'_>,
    ) -> Result<Step, Obstacle> {
        let (battle, mut merger, mut replays) = (self.battle(from, bounds.graph), self.merger(), 0);
        let touched = self.arena.each_path(battle, answer, &mut self.key, |path| {
            if path.has_read_round && !bounds.graph.by_round {
                return Err(Obstacle::ReadsRound);
            } else if path.width > bounds.max_paths {
                return Err(Obstacle::TooManyPaths);
            } else if let Some(fault) = path.fault() {
                return Err(LabError(vec![fault.clone()]).during("in a battle that can happen").into());
            }
            bounds.graph.add_round(path.progress.round, path.key);
            let (shape, amounts) = self.shapes.split(path.key, || State::new(path.progress, kind(&path)));
            merger.add(path.probability, shape, Advance::between(&from.progress, &path.progress), amounts);
            replays += 1;
            if merger.len() > bounds.max_states.max(1_000) { Err(Obstacle::TooManyStates) } else { Ok(()) }
        })?;
        for effort in self.arena.take_efforts() {
            match effort.once_for {
                Some(_) => self.work.calculations.push(effort),
                None => replays += effort.paths / PATHS_A_REPLAY,
            }
        }
        let mut step = merger.finish(from.amounts(), touched);
        step.replays = replays;
        self.mergers.push(merger);
        Ok(step)
    }

    fn merger(&mut self) -> Merger {
        let mut merger = self.mergers.pop().unwrap_or_default();
        merger.clear();
        merger
    }

    /// A step with the rest of its turn in place of each cut, unless the turn must keep its cuts.
    pub(super) fn fold(
        &mut self,
        from: &Source,
        answer: Option<Intent>,
        step: &Arc<Step>,
        bounds: &Bounds<'_>,
    ) -> Result<Option<Arc<Step>>, Obstacle> {
        if step.touched == PoolSet::ALL {
            return Ok(None);
        }
        Ok(match self.fold_at(0, from, answer, step, bounds)? {
            Fold::Whole(whole) => Some(whole),
            Fold::Refused(_) | Fold::TooDeep(_) => None,
        })
    }

    /// Folds a step that comes after `depth` cuts.
    fn fold_at(
        &mut self,
        depth: usize,
        from: &Source,
        answer: Option<Intent>,
        step: &Arc<Step>,
        bounds: &Bounds<'_>,
    ) -> Result<Fold, Obstacle> {
        let (occasion, amounts) = (from.occasion(answer), from.amounts());
        // The graph merges the paths that come to a cut. Folding gains on that only where states share its rest.
        if from.is_cut && !amounts.can_share(step.touched) {
            return Ok(Fold::Refused(step.touched));
        } else if !step.outcomes.iter().any(|outcome| self.is_cut(outcome)) {
            return Ok(Fold::Whole(step.clone()));
        } else if let Some(fold) = self.folds.find(occasion, amounts) {
            return Ok(fold);
        }
        let mut merger = self.merger();
        let fold = self.fold_anew(depth, from, step, &mut merger, bounds)?;
        self.mergers.push(merger);
        let (fold, touched, bytes) = match &fold {
            Fold::TooDeep(_) if depth > 0 => return Ok(fold),
            Fold::TooDeep(touched) | Fold::Refused(touched) => (Fold::Refused(*touched), *touched, 0),
            Fold::Whole(whole) => (fold.clone(), whole.touched, whole.bytes()),
        };
        if depth > 0 || amounts.can_share(touched) {
            self.folds.add(occasion, amounts, touched, fold.clone(), bytes);
        }
        Ok(fold)
    }

    fn fold_anew(
        &mut self,
        depth: usize,
        from: &Source,
        step: &Step,
        merger: &mut Merger,
        bounds: &Bounds<'_>,
    ) -> Result<Fold, Obstacle> {
        let (mut touched, mut replays, mut height) = (step.touched, step.replays, 0);
        for outcome in &step.outcomes {
            if !self.is_cut(outcome) {
                step.amounts_after(outcome, &from.amounts, &mut self.amounts);
                merger.add(outcome.probability, outcome.shape, outcome.advance, &self.amounts);
                continue;
            } else if depth == MAX_FOLDED_CUTS {
                return Ok(Fold::TooDeep(touched));
            }
            let cut = self.cut_after(from, step, outcome);
            let next = self.find_step(&cut, None, bounds, true)?;
            let rest = match self.fold_at(depth + 1, &cut, None, &next, bounds)? {
                Fold::Whole(rest) if depth + rest.height < MAX_FOLDED_CUTS => rest,
                Fold::Whole(rest) => return Ok(Fold::TooDeep(touched.union(rest.touched))),
                Fold::TooDeep(more) => return Ok(Fold::TooDeep(touched.union(more))),
                Fold::Refused(more) => return Ok(Fold::Refused(touched.union(more))),
            };
            for end in &rest.outcomes {
                rest.amounts_after(end, &cut.amounts, &mut self.amounts);
                let (probability, advance) =
                    (outcome.probability * end.probability, outcome.advance.then(end.advance));
                merger.add(probability, end.shape, advance, &self.amounts);
            }
            (touched, replays, height) =
                (touched.union(rest.touched), replays + rest.replays, height.max(rest.height + 1));
            let is_too_large = merger.len() > MAX_FOLDED_OUTCOMES || replays > MAX_FOLDED_REPLAYS;
            if is_too_large || (from.is_cut && !from.amounts().can_share(touched)) {
                return Ok(Fold::Refused(touched));
            }
        }
        let mut whole = merger.finish(from.amounts(), touched);
        (whole.replays, whole.height) = (replays, height);
        Ok(Fold::Whole(Arc::new(whole)))
    }

    pub(super) fn take_work(&mut self) -> Work {
        take(&mut self.work)
    }
}

/// What kind of state a path has led to.
fn kind(path: &Path<'_>) -> Kind {
    match (path.decision(), path.end()) {
        (Some(decision), _) => Kind::Decision(decision.team, decision.question),
        (None, Some(end)) => Kind::End(Box::new(end)),
        (None, None) if path.is_cut => Kind::Cut,
        (None, None) => Kind::Chance,
    }
}
