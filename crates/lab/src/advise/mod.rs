//! `advise`: what would a good player do?
//!
//! A ladder of players shows how much there is to gain, the best of them shows which moves matter (`moves`),
//! and its habits suggest changes to the tactics, which are then tried (`mistakes`).

mod edits;
mod effort;
mod mistakes;
mod moves;
mod ties;

use serde::Serialize;
use skirmish_rules::program::{Id, Strategy, TeamId};
use skirmish_rules::{Aim, Scenario};

use effort::Effort;
pub use mistakes::Mistake;
pub use moves::{Mark, MoveAdvice};

use crate::play::MoveCounts;
use crate::sim::Counts;
use crate::workers::Workers;
use crate::{
    DEFAULT_MAX_STATES, Estimate, Lab, LabError, Lineup, Players, Practice, Sample, Sim, SimOptions,
    TrainedPlayer, Watched,
};

/// The playouts of the searches on the ladder.
const SEARCHES: [u32; 3] = [25, 100, 400];
/// A rung gets about this much [work](effort), playouts included, within the bounds for its kind.
const WORK_A_RUNG: f64 = 1.2e7;
const SEARCHED_BATTLES: [u64; 2] = [20, 400];
const PLAIN_BATTLES: [u64; 2] = [20, 20_000];
/// Past this win rate, no search could show that it is better.
const NEAR_CERTAIN: f64 = 0.99;
/// At the default limit on states, `best` gets this share of it: it is not worth a long wait here.
const SHARE_OF_STATES: usize = 10;
/// The battles of practice where `best` is on the ladder, and so shows what good play is.
const BRIEF_PRACTICE: u64 = 5_000;

/// What to advise on.
#[derive(Clone, Copy, Debug, Default)]
pub struct AdviceOptions<'a> {
    /// The team; by default the first.
    pub team: Option<&'a str>,
    /// What the team plays for, if not for winning or for the scenario's own goal.
    pub goal: Option<Aim<'a>>,
    /// The seed of the ladder. Mistakes are looked for and measured on the next two.
    pub seed: u64,
    /// The battles of each search; by default as many as the length of a battle allows, and none if that is too few.
    pub battles: Option<u64>,
}

/// The result of `advise`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The team that is advised.
    pub team: String,
    /// The number that it plays for.
    pub watched: Watched,
    /// Whether less of that is better.
    pub lowest: bool,
    /// The seed of the ladder.
    pub seed: u64,
    /// Whether it was stopped before it was done.
    pub partial: bool,
    /// Its result as one player after another plays it, from `random` up.
    pub ladder: Vec<Rung>,
    /// Which of those stands for good play: `best`, or else `trained` unless a search is clearly better.
    pub good_play: Option<String>,
    /// Why `best` is not on the ladder, if it is not.
    pub without_best: Option<String>,
    /// How often good play makes each move, against the tactics.
    pub moves: Vec<MoveAdvice>,
    /// The decisions in which the tactics lose most, the worst first.
    pub mistakes: Vec<Mistake>,
    /// How many changes to the tactics were tried to find those.
    pub changes_tried: usize,
    /// How the practice of each trained player has turned out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub practice: Vec<Practice>,
}

/// The team's result with one player.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rung {
    /// The player, as for `--play`.
    pub play: String,
    /// The result.
    pub result: Estimate,
    /// The battles that it comes from, unless it is exact.
    pub battles: Option<u64>,
}

impl Advice {
    /// The rung of the tactics.
    pub fn tactics(&self) -> Option<&Rung> {
        self.ladder.iter().find(|rung| rung.play == Strategy::Tactics.to_string())
    }

    /// The rung that stands for good play.
    pub fn good_play(&self) -> Option<&Rung> {
        self.ladder.iter().find(|rung| Some(&rung.play) == self.good_play.as_ref())
    }
}

/// The team in its scenario.
struct AdvisedTeam<'a> {
    lab: Lab<'a>,
    /// In this the team looks ahead, so that it has its goal.
    scenario: Scenario,
    team: TeamId,
    watched: Watched,
    /// 1 if more of that is better, and otherwise -1.
    sign: f64,
    options: AdviceOptions<'a>,
    /// How the team was asked to play, if that was `trained`; and its player, if that came from a file.
    trained: Option<Strategy>,
    saved: Option<TrainedPlayer>,
}

/// The battles of one rung.
struct Played {
    result: Estimate,
    sim: Sim,
    counts: MoveCounts,
}

impl Lab<'_> {
    /// Advises one team. The others play as the scenario says.
    pub fn advise(&self, scenario: &Scenario, options: AdviceOptions<'_>) -> Result<Advice, LabError> {
        let name = Watched::team_of(scenario, options.team)?;
        let (program, team) = (scenario.program(), scenario.program().team(&name).unwrap_or_default());
        let own =
            program.script.players.get(team.index()).copied().filter(|it| matches!(it, Strategy::Trained(_)));
        let saved = TrainedPlayer::of(program, team);
        let scenario = program.played(&[(&name, Strategy::Search(1))], options.goal)?;
        self.check_determinism(&scenario, options.seed)?;
        let scenario = self.practised(&scenario)?;
        let Lineup { maximize, minimize, .. } = Lineup::of(scenario.program()).expect("a team is played");
        let lowest = minimize.is_some();
        let watched = maximize.or(minimize).map_or(Watched::Team(name.clone()), Watched::Metric);
        let mut advice = Advice {
            team: name,
            watched: watched.clone(),
            lowest,
            seed: options.seed,
            partial: true,
            ladder: Vec::new(),
            good_play: None,
            without_best: None,
            moves: Vec::new(),
            mistakes: Vec::new(),
            changes_tried: 0,
            practice: Practice::all_in(scenario.program()),
        };
        let sign = if lowest { -1.0 } else { 1.0 };
        let advised = AdvisedTeam { lab: *self, scenario, team, watched, sign, options, trained: own, saved };
        advice.partial = advised.fill(&mut advice)?.is_none();
        Ok(advice)
    }
}

impl AdvisedTeam<'_> {
    /// Each team's player, with this one for the advised team.
    fn casting(&self, player: Strategy) -> Vec<Strategy> {
        let mut players = self.scenario.program().script.players.clone();
        players[self.team.index()] = player;
        players
    }

    /// The battles of a rung. A search that would get too few is left out.
    fn battles(&self, player: Strategy, effort: Effort) -> Option<u64> {
        let affordable = (WORK_A_RUNG / effort.of(&self.casting(player))) as u64;
        match (player, SEARCHED_BATTLES, PLAIN_BATTLES) {
            (Strategy::Search(_), [fewest, most], _) => {
                self.options.battles.or((affordable >= fewest).then_some(affordable.min(most)))
            }
            (_, _, [fewest, most]) => Some(affordable.clamp(fewest, most)),
        }
    }

    /// The scenario in which the team has its trained player. Unless that is a saved one, it practises now.
    fn with_trained_player(&self, strategy: Strategy) -> Result<Scenario, LabError> {
        let (program, name) = (self.scenario.program(), &*self.scenario.program().script.teams[self.team]);
        match &self.saved {
            Some(saved) => saved.playing(&self.scenario, name),
            None => self.lab.practised(&program.played(&[(name, strategy)], None)?),
        }
    }

    /// Adds all that there is to say, or gives `None` once the lab is stopped.
    fn fill(&self, advice: &mut Advice) -> Result<Option<()>, LabError> {
        let by_tactics = self.lab.players_as(&self.scenario, self.casting(Strategy::Tactics))?;
        let effort = Effort::measure(&self.lab, &self.scenario);
        let solved = self.exact_lab().players_as(&self.scenario, self.casting(Strategy::Best));
        advice.without_best = solved.as_ref().err().map(|error| error.0[0].message.clone());
        let brief = Strategy::Trained(solved.is_ok().then_some(BRIEF_PRACTICE));
        let ladder = [Strategy::Random, Strategy::Tactics, self.trained.unwrap_or(brief)];
        let ladder = ladder.into_iter().chain(SEARCHES.map(Strategy::Search));
        let (mut rungs, mut good, mut solved) = (Vec::<Played>::new(), None, solved.ok());
        let mut scenario = self.scenario.clone();
        for player in ladder.chain(solved.is_some().then_some(Strategy::Best)) {
            let Some(battles) = self.battles(player, effort) else { continue };
            let has_no_room =
                |good: usize| self.watched.is_rate() && rungs[good].result.interval[0] > NEAR_CERTAIN;
            if matches!(player, Strategy::Search(_))
                && self.options.battles.is_none()
                && good.is_some_and(has_no_room)
            {
                continue;
            }
            // The searches that follow build on this player.
            if let Strategy::Trained(_) = player {
                scenario = self.with_trained_player(player)?;
                advice.practice = Practice::all_in(scenario.program());
            }
            let players = match (player, &solved) {
                (Strategy::Tactics, _) => by_tactics.clone(),
                (Strategy::Best, Some(solved)) => solved.clone(),
                _ => self.lab.players_as(&scenario, self.casting(player))?,
            };
            let Some(played) =
                self.play(&scenario, &players.clone().counting(self.team), self.options.seed, battles)?
            else {
                return Ok(None);
            };
            let exact = if player == Strategy::Best { self.exactly(&players)? } else { None };
            solved.take_if(|_| player == Strategy::Best && exact.is_none());
            let leads = |other: &Played| {
                played.result.gap_to(other.result.value) > 0.0
                    && self.sign * (played.result.value - other.result.value) > 0.0
            };
            if player == Strategy::Best
                || (player.looks_ahead() && good.is_none_or(|good: usize| leads(&rungs[good])))
            {
                (good, advice.good_play) = (Some(rungs.len()), Some(player.to_string()));
            }
            advice.ladder.push(Rung {
                play: player.to_string(),
                result: exact.unwrap_or(played.result),
                battles: exact.is_none().then_some(played.sim.battles),
            });
            rungs.push(played);
        }
        let exact = solved.as_ref().and_then(|_| self.exactly_by_tactics(&self.scenario));
        if let Some(value) = exact {
            (advice.ladder[1].result, advice.ladder[1].battles) = (Estimate::exact(value), None);
        }
        let (tactics, good) = (&rungs[1], &rungs[good.expect("a trained player is on every ladder")]);
        advice.moves = moves::compare(self.scenario.program(), self.team, tactics, good);
        let edits = edits::suggest(&self.scenario, self.team, &good.counts);
        match &solved {
            Some(players) => self.unmark_ties(&mut advice.moves, players)?,
            None => self.unmark_twins(&mut advice.moves, &edits)?,
        }
        let found = self.mistakes(edits, exact, effort.of(&self.casting(Strategy::Tactics)))?;
        Ok(found.map(|found| (advice.mistakes, advice.changes_tried) = found))
    }

    /// The lab, with the limit on states for what is worked out exactly here.
    fn exact_lab(&self) -> Lab<'_> {
        let share = if self.lab.max_states == DEFAULT_MAX_STATES { SHARE_OF_STATES } else { 1 };
        Lab { max_states: self.lab.max_states / share, ..self.lab }
    }

    /// The exact result of the team's tactics in `scenario`, unless it has too many states. No team may search.
    fn exactly_by_tactics(&self, scenario: &Scenario) -> Option<f64> {
        let (lab, casting) = (Lab { progress: &|_| {}, ..self.exact_lab() }, self.casting(Strategy::Tactics));
        let odds = match casting.contains(&Strategy::Best) {
            true => lab.players_as(scenario, casting).ok()?.odds().ok()??,
            false => lab.odds_without_decisions(scenario, &casting).ok()?,
        };
        Some(self.watched.in_odds(scenario, &odds).value)
    }

    /// The exact result of these players, unless one of them searches.
    fn exactly(&self, players: &Players) -> Result<Option<Estimate>, LabError> {
        Ok(players.odds()?.map(|odds| self.watched.in_odds(&self.scenario, &odds)))
    }

    /// Some battles, unless the lab is stopped first.
    fn play(
        &self,
        scenario: &Scenario,
        players: &Players,
        seed: u64,
        battles: u64,
    ) -> Result<Option<Played>, LabError> {
        let scenario = &self.watched.for_sampling(scenario);
        let mut workers = Workers::<Counts>::played_by(players.clone(), &self.lab, scenario, seed, false)?;
        if workers.run(0..battles)? < battles {
            return Ok(None);
        }
        let (mut sample, mut counts) = (Sample::empty(scenario, &SimOptions::default()), MoveCounts::new());
        sample.absorb(&mut workers, scenario);
        for (kind, count) in
            workers.all.into_iter().filter_map(|worker| worker.decider).flat_map(|decider| decider.counts)
        {
            counts.entry(kind).or_default().merge(count);
        }
        let sim = sample.report();
        let result = match &self.watched {
            Watched::Team(team) => {
                Estimate::rate(sim.teams.get(team).map_or(0, |team| team.wins), sim.battles)
            }
            Watched::Metric(name) => {
                Estimate { value: sim.metrics[name].mean, interval: sim.metrics[name].interval }
            }
        };
        Ok(Some(Played { result, sim, counts }))
    }
}
