//! The course of practice: steps of some battles each, with a test now and then, and a last check against the tactics.

use skirmish_engine::Input;

use super::adam::Adam;
use super::gradient::Weighting;
use super::network::Network;
use super::result::CurvePoint;
use super::shard::{Manner, SHARDS, Shard};
use super::variants::Variants;
use crate::jobs::in_shares;
use crate::outcome::Outcome;
use crate::statistics::{Paired, Z};
use crate::{Lab, LabError, luck};

/// A step takes battles until each shard has had so many of them, or so many decisions.
const BATTLES_A_SHARD: u64 = 16;
const DECISIONS_A_SHARD: u64 = 64;
/// With a given number of battles, the steps are made small enough for there to be this many.
const FEWEST_STEPS: u64 = 1_000;
/// Otherwise practice has at most so many steps for each input, within these bounds, which ends it early in a small game.
const STEPS_AN_INPUT: u64 = 30;
const MOST_STEPS: [u64; 2] = [500, 5_000];
/// The first score of the tactics' move, so that practice begins from the tactics.
const LEAD_OF_TACTICS: f32 = 1.2;
/// The first learning rate, the weight of the margin against the result, and the entropy bonus. All three fall to 0 as
/// practice goes on. A smaller bonus leaves a team with the first good plan that it finds.
const RATE: f32 = 0.01;
const WEIGHT_OF_MARGIN: f32 = 0.5;
const ENTROPY: f32 = 0.35;
/// The bonus that is left to teams that mix their moves, which keeps them from chasing each other in circles.
const LAST_ENTROPY_OF_MIX: f32 = 0.1;
/// The policy's rate rises over this share of practice or so many steps, while the value is still poor.
const WARM_UP: f32 = 0.02;
const WARM_UP_STEPS: f32 = 100.0;
/// Advantages are divided by their usual size, but by no less than this.
const LEAST_ADVANTAGE: f32 = 0.01;
/// How many tests the learning curve has after its first.
const TESTS: u64 = 8;
/// A test has one in so many of the battles of practice, within these bounds. The last check has more.
const SHARE_OF_TEST: u64 = 80;
const BATTLES_A_TEST: [u64; 2] = [32, 4_000];
const TESTS_A_CHECK: u64 = 8;
/// The battles of a `sim` are numbered from 0, and never get as far as those of practice.
const FIRST_BATTLE: u64 = 1 << 62;

/// What the dice of a battle are for. Each purpose has its own.
#[derive(Clone, Copy)]
enum Purpose {
    Step,
    Test,
    Check,
}

/// Practice ends with whichever of these is used up first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Budget {
    /// In the units that a [`Shard`] counts.
    pub(super) work: u64,
    pub(super) battles: u64,
}

/// What is kept for one team from step to step.
#[derive(Default)]
struct Progress {
    optimisers: [Adam; 2],
    /// The running mean of the squares of advantages.
    squares: f32,
    curve: Vec<CurvePoint>,
    /// The last network that no test has shown to be worse than an earlier one, with its outcomes in that test.
    kept: (Network, Vec<Outcome>),
}

struct Session<'a> {
    lab: &'a Lab<'a>,
    variants: &'a Variants,
    seed: u64,
    budget: Budget,
    shards: Vec<Shard<'a>>,
    /// By trainee.
    networks: Vec<Network>,
    progress: Vec<Progress>,
    steps: u64,
    battles: u64,
    work: u64,
}

/// What practice has made of one team.
pub(super) struct Learned {
    pub(super) network: Network,
    pub(super) battles: u64,
    pub(super) curve: Vec<CurvePoint>,
    /// The outcomes of the check, on the same dice: with that network, and with the tactics.
    pub(super) trained: Vec<Outcome>,
    pub(super) tactics: Vec<Outcome>,
}

/// Practises, and gives what each trainee has learned. If the lab is stopped, that is what it has learned so far.
pub(super) fn practise(
    lab: &Lab<'_>,
    variants: &Variants,
    budget: Budget,
    seed: u64,
) -> Result<Vec<Learned>, LabError> {
    Session::new(lab, variants, budget, seed)?.run().map_err(|error| error.during("in a battle of practice"))
}

impl<'a> Session<'a> {
    fn new(lab: &'a Lab<'a>, variants: &'a Variants, budget: Budget, seed: u64) -> Result<Self, LabError> {
        let trainees = variants.teams.len();
        let mut network = Network::new(seed);
        variants.differences.names().for_each(|name| _ = network.add(name, seed));
        if let Some(row) = network.add(&Input::MOVE_OF_TACTICS.name(variants.first()), seed) {
            network.policy[row][0] = LEAD_OF_TACTICS;
        }
        Ok(Self {
            lab,
            variants,
            seed,
            budget,
            shards: (0..SHARDS).map(|place| Shard::new(lab, variants, place)).collect::<Result<_, _>>()?,
            networks: vec![network; trainees],
            progress: (0..trainees).map(|_| Progress::default()).collect(),
            steps: 0,
            battles: 0,
            work: 0,
        })
    }

    fn run(mut self) -> Result<Vec<Learned>, LabError> {
        let test_battles = self.warm_up()?;
        let mut tests = 0;
        while tests <= TESTS && !self.lab.stopped() {
            if self.share_done() * TESTS as f32 >= tests as f32 {
                self.test(test_battles)?;
                tests = 1 + (self.share_done() * TESTS as f32) as u64;
            } else {
                self.step()?;
            }
        }
        let learned = self.check(test_battles * TESTS_A_CHECK)?;
        if !self.lab.stopped() {
            return Ok(learned);
        }
        // Whatever has been learned is worth the moment that a short check takes.
        let (unstoppable, battles) =
            (Lab { stop: &|| false, ..*self.lab }, if self.steps > 0 { test_battles } else { 0 });
        let mut session = Session { lab: &unstoppable, ..self };
        if tests <= TESTS {
            session.test(battles)?;
        }
        session.check(battles)
    }

    fn share_done(&self) -> f32 {
        let share = |done: u64, all: u64| done as f64 / all as f64;
        let Budget { work, battles } = self.budget;
        let inputs = self.networks.iter().map(|network| network.names.len() as u64).sum::<u64>();
        let most_steps = (STEPS_AN_INPUT * inputs).clamp(MOST_STEPS[0], MOST_STEPS[1]);
        let steps = if work < u64::MAX { share(self.steps, most_steps) } else { 0.0 };
        share(self.battles, battles).max(share(self.work, work)).max(steps).min(1.0) as f32
    }

    /// Plays some battles to find the first inputs and the size of outcomes. It returns the battles that a test gets.
    fn warm_up(&mut self) -> Result<u64, LabError> {
        let manners = vec![Manner::Exploring; self.networks.len()];
        let mut outcomes = self.sample(&manners, Purpose::Test, SHARDS as u64)?;
        self.teach_inputs();
        let work_a_battle = self.take_work() / SHARDS as u64;
        let battles = self.budget.battles.min(self.budget.work / work_a_battle.max(1));
        let test_battles = (battles / SHARE_OF_TEST).clamp(BATTLES_A_TEST[0], BATTLES_A_TEST[1]);
        outcomes = if self.lab.stopped() {
            outcomes
        } else {
            self.sample(&manners, Purpose::Test, test_battles.min(256))?
        };
        let has_goal = self.variants.first().script.goal.is_some();
        for ((progress, network), outcomes) in self.progress.iter_mut().zip(&mut self.networks).zip(&outcomes)
        {
            let (result, margin) = (spread(outcomes, |it| it.value), spread(outcomes, |it| it.margin));
            let size = if result.1 > 0.0 { 2.0 * result.1 } else { result.0.abs().max(1.0) };
            network.scales =
                [(result.0, if has_goal { size } else { 1.0 }), (margin.0, (2.0 * margin.1).max(1.0))];
            progress.squares = 0.25;
        }
        self.teach_inputs();
        self.take_work();
        Ok(test_battles)
    }

    fn take_work(&mut self) -> u64 {
        self.shards.iter_mut().map(|shard| std::mem::take(&mut shard.work)).sum()
    }

    /// Gives the networks rows for the inputs that the shards have met.
    fn teach_inputs(&mut self) {
        for ground in self.shards.iter_mut().flat_map(|shard| &mut shard.grounds) {
            ground
                .lookups
                .iter_mut()
                .zip(&mut self.networks)
                .for_each(|(lookup, it)| lookup.teach(it, self.seed));
        }
    }

    /// One step of gradient ascent.
    fn step(&mut self) -> Result<(), LabError> {
        let (left, mixes) = (1.0 - self.share_done(), self.variants.mixes);
        let weighting = |progress: &Progress| Weighting {
            margin: WEIGHT_OF_MARGIN * left,
            entropy: ENTROPY * left + if mixes { LAST_ENTROPY_OF_MIX } else { 0.0 },
            advantage: progress.squares.sqrt().max(LEAST_ADVANTAGE),
        };
        let weightings = Vec::from_iter(self.progress.iter().map(weighting));
        let most =
            (self.budget.battles / FEWEST_STEPS).max(SHARDS as u64).min(self.budget.battles - self.battles);
        let manners = vec![Manner::Exploring; self.networks.len()];
        let (seed, steps) = (self.seed, self.steps);
        let (lab, networks, variants) = (self.lab, &self.networks, self.variants);
        let played = in_shares(lab.threads, &mut self.shards, |place, shard| {
            let (seed, mut battles) = (luck::seed([seed, Purpose::Step as u64, steps, place]), 0);
            let first = FIRST_BATTLE + seed % (1 << 32);
            shard.decisions = 0;
            while battles < share_of(most, place).min(BATTLES_A_SHARD) && shard.decisions < DECISIONS_A_SHARD
            {
                let outcomes =
                    variants.tolerate(shard.play(lab, networks, &manners, (seed, first + battles)))?;
                for (trainee, outcome) in outcomes.into_iter().enumerate() {
                    let Some(Outcome { value, margin, .. }) = outcome else { continue };
                    let scaled = |(value, (mean, size)): (f64, (f64, f64))| ((value - mean) / size) as f32;
                    let scales = networks[trainee].scales;
                    let outcome = [(value, scales[0]), (margin, scales[1])].map(scaled);
                    let (samples, gradient) = shard.trainees[trainee].lesson();
                    gradient.learn(&networks[trainee], samples, outcome, weightings[trainee]);
                }
                battles += 1;
            }
            Ok(battles)
        });
        let played = played.into_iter().sum::<Result<u64, LabError>>()?;
        (self.steps, self.battles, self.work) =
            (self.steps + 1, self.battles + played, self.work + self.take_work());
        (0..self.networks.len()).for_each(|trainee| self.descend(trainee, left));
        self.teach_inputs();
        (self.lab.practice_progress)(self.share_done().into());
        Ok(())
    }

    /// Adds up the shards' gradients in their order, and moves a trainee's weights. So much of practice is `left`.
    fn descend(&mut self, trainee: usize, left: f32) {
        let (Progress { optimisers: [policy, value], squares, .. }, mut decisions, mut sum) =
            (&mut self.progress[trainee], 0, 0.0);
        for gradient in self.shards.iter_mut().map(|shard| &mut shard.trainees[trainee].gradient) {
            gradient.policy.drain(|row, amounts| policy.gradient.add((row, 1.0), amounts));
            gradient.value.drain(|row, amounts| value.gradient.add((row, 1.0), amounts));
            decisions += std::mem::take(&mut gradient.decisions);
            sum += std::mem::take(&mut gradient.squares);
        }
        if decisions > 0 {
            *squares += 0.1 * (sum / decisions as f32 - *squares);
            let warm = ((1.0 - left) / WARM_UP).max(self.steps as f32 / WARM_UP_STEPS).min(1.0);
            policy.step(&mut self.networks[trainee].policy, RATE * left * warm, decisions);
            value.step(&mut self.networks[trainee].value, RATE * (left + 0.1), decisions);
        }
    }

    /// Each trainee's outcomes in so many battles, which are the same for every sample of one purpose.
    fn sample(
        &mut self,
        manners: &[Manner],
        purpose: Purpose,
        battles: u64,
    ) -> Result<Vec<Vec<Outcome>>, LabError> {
        let (lab, networks, variants, seed) = (self.lab, &self.networks, self.variants, self.seed);
        let played = in_shares(lab.threads, &mut self.shards, |place, shard| {
            let seed = luck::seed([seed, purpose as u64, place]);
            let first = FIRST_BATTLE + seed % (1 << 32);
            let play = |number| variants.tolerate(shard.play(lab, networks, manners, (seed, first + number)));
            (0..share_of(battles, place)).map(play).collect::<Result<Vec<_>, _>>()
        });
        let played = played.into_iter().collect::<Result<Vec<_>, _>>()?;
        // A battle with a fault, or without the trainee's team, counts as lost whoever plays it.
        let outcome = |battle: &Vec<Option<Outcome>>, trainee: usize| battle.get(trainee).copied().flatten();
        let of =
            |trainee| played.iter().flatten().map(|it| outcome(it, trainee).unwrap_or_default()).collect();
        Ok((0..self.networks.len()).map(of).collect())
    }

    /// Adds a point to the learning curves, and keeps each network unless it has become worse.
    fn test(&mut self, battles: u64) -> Result<(), LabError> {
        let outcomes = self.sample(&vec![Manner::InEarnest; self.networks.len()], Purpose::Test, battles)?;
        self.take_work();
        if self.lab.stopped() || battles == 0 {
            return Ok(());
        }
        // Against a rival who is learning too, a result that falls does not show that a player has become worse.
        let is_alone = self.networks.len() == 1;
        for ((progress, network), outcomes) in self.progress.iter_mut().zip(&self.networks).zip(outcomes) {
            progress
                .curve
                .push(CurvePoint { battles: self.battles, result: self.variants.result(&outcomes) });
            if !(is_alone && surely_better(&progress.kept.1, &outcomes, |it| it.value)) {
                progress.kept = (network.clone(), outcomes);
            }
        }
        Ok(())
    }

    /// Sets each trainee against its tactics, on the same dice.
    fn check(&mut self, battles: u64) -> Result<Vec<Learned>, LabError> {
        if !self.lab.stopped() {
            for (network, progress) in self.networks.iter_mut().zip(&self.progress) {
                network.go_back_to(&progress.kept.0);
            }
        }
        let (earnest, mut learned) = (vec![Manner::InEarnest; self.networks.len()], Vec::new());
        for (trainee, trained) in self.sample(&earnest, Purpose::Check, battles)?.into_iter().enumerate() {
            let mut manners = earnest.clone();
            manners[trainee] = Manner::ByTactics;
            let tactics = self.sample(&manners, Purpose::Check, battles)?.swap_remove(trainee);
            let (network, curve) = (self.networks[trainee].clone(), self.progress[trainee].curve.clone());
            learned.push(Learned { network, battles: self.battles, curve, trained, tactics });
        }
        Ok(learned)
    }
}

/// How many of some battles fall to the shard at a place.
fn share_of(battles: u64, place: u64) -> u64 {
    battles / SHARDS as u64 + u64::from(place < battles % SHARDS as u64)
}

/// The mean and the standard deviation of one number of some outcomes.
fn spread(outcomes: &[Outcome], number: fn(&Outcome) -> f64) -> (f64, f64) {
    let mean_of = |each: &dyn Fn(f64) -> f64| {
        outcomes.iter().map(number).map(each).sum::<f64>() / outcomes.len().max(1) as f64
    };
    let mean = mean_of(&|value| value);
    (mean, mean_of(&|value| (value - mean) * (value - mean)).sqrt())
}

/// Whether some outcomes are better than others on the same dice, by more than luck.
pub(super) fn surely_better(own: &[Outcome], other: &[Outcome], number: impl Fn(&Outcome) -> f64) -> bool {
    let mut lead = Paired::default();
    own.iter().zip(other).for_each(|(own, other)| lead.add(number(own) - number(other)));
    lead.estimate(Z, 1.0).interval[0] > 0.0
}
