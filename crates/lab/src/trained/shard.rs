//! A fixed share of the battles of practice. Threads take whole shards, so their number changes no sum.

use skirmish_engine::{Arena, Model, Observation, Policy, Preference, Snapshot};
use skirmish_rules::Program;
use skirmish_rules::program::{Id, TeamId};

use super::gradient::{Gradient, Sample};
use super::network::{Lookup, Network, Term, to_shares};
use super::policy::Picker;
use super::variants::{Variant, Variants};
use crate::arenas::opening;
use crate::outcome::{Outcome, score};
use crate::{Lab, LabError, luck};

/// So many threads can share the work of a step.
pub(super) const SHARDS: usize = 8;
/// From so many variants on, each is on just one shard.
const MANY_VARIANTS: usize = 4 * SHARDS;
/// The tactics finish a battle that has had this many decisions, which bounds the memory of practice.
const MAX_DECISIONS: usize = 5_000;
/// The work of a decision and of each legal move, and of an action without and with a map. An input counts as 1.
const WORK_A_DECISION: u64 = 60;
const WORK_A_MOVE: u64 = 6;
const WORK_AN_ACTION: [u64; 2] = [60, 200];

/// How a team that practises plays one battle.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    /// The player draws each move by its share, and remembers its decisions.
    Exploring,
    /// The player plays as it will after practice.
    InEarnest,
    ByTactics,
}

/// What a shard keeps for one of the teams that practise.
#[derive(Default)]
pub(super) struct Trainee {
    /// The first `count` are the decisions of the last battle. The others keep their memory for later ones.
    samples: Vec<Sample>,
    count: usize,
    picker: Picker,
    pub(super) gradient: Gradient,
}

/// One variant's arena.
pub(super) struct Ground<'a> {
    variant: &'a Variant,
    arena: Arena,
    opening: Snapshot,
    /// By trainee.
    pub(super) lookups: Vec<Lookup>,
}

pub(super) struct Shard<'a> {
    pub(super) grounds: Vec<Ground<'a>>,
    pub(super) trainees: Vec<Trainee>,
    mixes: bool,
    seen: Observation,
    /// What it has done since these were last taken.
    pub(super) work: u64,
    pub(super) decisions: u64,
}

/// A trainee in one decision.
struct Turn<'a> {
    network: &'a Network,
    lookup: &'a mut Lookup,
    terms: &'a [Term],
    mixes: bool,
    trainee: &'a mut Trainee,
    manner: Manner,
    seed: u64,
}

impl Model for Turn<'_> {
    fn choose(&mut self, program: &Program, seen: &Observation) -> Preference<'_> {
        let Trainee { samples, count, picker, .. } = self.trainee;
        samples.resize_with(samples.len().max(*count + 1), Sample::default);
        let Sample { pass, moves, chosen } = &mut samples[*count];
        pass.run((self.network, self.lookup), self.terms, program, seen);
        if self.manner != Manner::Exploring {
            return picker.pick(&pass.scores, self.mixes);
        }
        to_shares(&mut pass.scores);
        moves.clone_from(&seen.moves);
        (*chosen, *count) = (luck::draw(&pass.scores, self.seed), *count + 1);
        Preference::Pure(*chosen)
    }

    fn shares(&self) -> Vec<f32> {
        unreachable!("a battle of practice has no log")
    }
}

impl<'a> Shard<'a> {
    pub(super) fn new(lab: &Lab<'_>, variants: &'a Variants, place: usize) -> Result<Self, LabError> {
        let (first, stride) = if variants.all.len() < MANY_VARIANTS { (0, 1) } else { (place, SHARDS) };
        let trainees = variants.teams.len();
        let ground = |variant: &'a Variant| {
            let mut arena = lab.arena(&variant.scenario, false)?;
            let opening = opening(&mut arena, &variant.scenario);
            Ok(Ground { variant, arena, opening, lookups: vec![Lookup::default(); trainees] })
        };
        Ok(Self {
            grounds: variants
                .all
                .iter()
                .skip(first)
                .step_by(stride)
                .map(ground)
                .collect::<Result<_, LabError>>()?,
            trainees: (0..trainees).map(|_| Trainee::default()).collect(),
            mixes: variants.mixes,
            seen: Observation::default(),
            work: 0,
            decisions: 0,
        })
    }

    /// Plays battle `number` of a seed, on one of its variants, which take turns by that number. It gives each trainee's outcome, if that
    /// has a team there, or nothing at all if the lab is stopped first.
    pub(super) fn play(
        &mut self,
        lab: &Lab<'_>,
        networks: &[Network],
        manners: &[Manner],
        (seed, number): (u64, u64),
    ) -> Result<Vec<Option<Outcome>>, LabError> {
        let place = (number % self.grounds.len() as u64) as usize;
        let Ground { variant, arena, opening, lookups } = &mut self.grounds[place];
        let program = variant.scenario.program();
        let mut policies = variant.policies.clone();
        for (team, manner) in variant.teams.iter().zip(manners) {
            if let Some(team) = team.filter(|_| *manner != Manner::ByTactics) {
                policies[team.index()] = Policy::Driver;
            }
        }
        arena.restore(0, opening, Some((seed, number)));
        arena.set_policies(0, &policies);
        self.trainees.iter_mut().for_each(|trainee| trainee.count = 0);
        let mut decisions = 0;
        while !arena.is_done(0) {
            if lab.stopped() {
                return Ok(Vec::new());
            } else if decisions == MAX_DECISIONS {
                arena.set_policies(0, &variant.policies);
            }
            if let Some(decision) = arena.decision(0) {
                let trainee = variant.trainee_of(decision.team);
                let mut turn = Turn {
                    network: &networks[trainee],
                    lookup: &mut lookups[trainee],
                    mixes: self.mixes,
                    terms: &variant.terms,
                    trainee: &mut self.trainees[trainee],
                    manner: manners[trainee],
                    seed: luck::seed([seed, number, decisions as u64]),
                };
                let moves = arena.moves(0)?;
                self.seen.inputs.clear();
                let place = arena.move_of_model(0, &moves, &mut turn, &mut self.seen).unwrap_or(0);
                arena.apply(0, moves[place]);
                self.work +=
                    WORK_A_DECISION + WORK_A_MOVE * moves.len() as u64 + self.seen.inputs.len() as u64;
                decisions += 1;
            }
            arena.pass();
        }
        let end = arena.result(0)?.expect("a battle that is done without a fault is over");
        self.work += (1 + end.actions) * WORK_AN_ACTION[usize::from(program.uses.map)];
        self.decisions += decisions as u64;
        let outcome = |team: TeamId| {
            let outcome = Outcome::of(program, &end, team);
            // A mix is for wins minus losses, so that what one team gains is what the other gives up.
            let is_zero_sum = self.mixes && program.script.goal.is_none();
            if is_zero_sum {
                Outcome { value: (1.0 + score(end.ending, team)) / 2.0, ..outcome }
            } else {
                outcome
            }
        };
        Ok(variant.teams.iter().map(|team| team.map(outcome)).collect())
    }
}

impl Trainee {
    /// The decisions of the last battle, and the gradient that they are to add to.
    pub(super) fn lesson(&mut self) -> (&[Sample], &mut Gradient) {
        (&self.samples[..self.count], &mut self.gradient)
    }
}
