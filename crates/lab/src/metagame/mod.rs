//! The metagame: which teams good players bring, if each must choose without knowing the other's.
//!
//! The metagame is a symmetric zero-sum game, whose payoffs are sampled. `stage` puts two teams into a scenario, `pairings`
//! plays them and keeps the counts, and `oracle` finds the equilibrium while playing only the pairings that matter.

mod oracle;
mod pairings;
mod stage;

use indexmap::{IndexMap, IndexSet};
use skirmish_formula::did_you_mean;
use skirmish_formula::number::grouped;
use skirmish_rules::Scenario;
use skirmish_rules::program::{ClassId, Program, Strategy};

use crate::{BestAnswer, Estimate, Lab, LabError, Matchups, TeamShare};
use oracle::Mix;
use pairings::Pairings;
use stage::Stage;

const MAX_TEAMS: usize = 20_000;
const MOST_PRACTISED: u64 = 512;

/// What `matchups` is asked.
#[derive(Clone, Debug)]
pub struct MatchupsOptions<'a> {
    /// Names or tags of classes, or none for all.
    pub classes: &'a [String],
    /// How many classes a team has, unless it is duels.
    pub team_size: Option<usize>,
    /// Everybody's level, if not 1 or that of the member whose place it takes.
    pub level: Option<u32>,
    /// How both sides are played.
    pub player: Strategy,
    /// The seed.
    pub seed: u64,
    /// The battles of a pair, from each side.
    pub battles: u64,
}

impl Lab<'_> {
    /// Plays classes, or teams of them, against each other, and finds their equilibrium.
    pub fn matchups(&self, scenario: &Scenario, options: &MatchupsOptions<'_>) -> Result<Matchups, LabError> {
        let MatchupsOptions { team_size, level, player, seed, battles, .. } = *options;
        let classes = classes_named(scenario.program(), options.classes)?;
        let teams = teams_of(&classes, team_size.unwrap_or(1))?;
        let stage = Stage::new(scenario, team_size, level, player)?;
        self.check_determinism(&stage.cast([&teams[0], &teams[1]])?, seed)?;
        let (duels, squad) = match team_size {
            None => {
                let (duels, squad) =
                    self.duels(scenario, &classes, (stage.level(), player), seed, battles)?;
                (Some(duels), squad)
            }
            Some(_) => {
                let pairs = pairs_to_practise(teams.len()).filter(|_| player.looks_ahead());
                let games = pairs.map(|pair| stage.cast(pair.map(|team| &teams[team][..])));
                (None, self.practise_across(games.collect::<Result<Vec<_>, _>>()?, false)?)
            }
        };
        let mut pairings = Pairings::new(self, &stage, &squad, &teams, seed);
        let (mut matchups, mix) = match duels {
            Some(duels) => {
                let mix = Mix::solving(&Vec::from_iter(0..teams.len()), |own, other| {
                    duel_score(&duels, own, other).value
                });
                (duels, mix)
            }
            None => {
                let mix = oracle::equilibrium(&mut pairings, battles)?;
                let [first_win_rate, no_winner_rate] = pairings.rates();
                let matchups = Matchups {
                    seed,
                    battles,
                    level: stage.level(),
                    team_size,
                    candidates: teams.len(),
                    pairings: pairings.played(),
                    equilibrium: Vec::new(),
                    usage: IndexMap::new(),
                    best_answer: None,
                    classes: IndexMap::new(),
                    first_win_rate,
                    no_winner_rate,
                    practice: squad.practice(scenario),
                };
                (matchups, mix)
            }
        };
        let members = |team: usize| teams[team].iter().map(ToString::to_string).collect();
        let score = |own, other| match team_size {
            None => duel_score(&matchups, own, other),
            Some(_) => pairings.score(own, &[(other, 1.0)]).estimate(crate::statistics::Z),
        };
        let listed = |&(team, share): &(usize, f64)| TeamShare {
            members: members(team),
            share,
            against: mix.shares().iter().map(|(other, _)| score(team, *other)).collect(),
        };
        matchups.equilibrium = mix.shares().iter().map(listed).collect();
        let usage = |class: &String| {
            let with_it = matchups.equilibrium.iter().filter(|team| team.members.contains(class));
            (class.clone(), with_it.fold(0.0, |total: f64, team| total + team.share).min(1.0))
        };
        matchups.usage = classes.iter().map(usage).collect();
        let (best, Estimate { value: gain, interval }) = oracle::best_answer(&pairings, &mix, battles)?;
        matchups.best_answer = Some(BestAnswer { members: members(best), gain, interval });
        Ok(matchups)
    }
}

/// The pairs of teams that trained players practise on: all of them, or so many that are scattered over all.
fn pairs_to_practise(teams: usize) -> impl Iterator<Item = [usize; 2]> {
    // A prime above any number of teams, so that its multiples reach each pair once.
    const STRIDE: u64 = 1_000_003;
    let pairs = (teams * teams) as u64;
    let pair = move |index: u64| (index * STRIDE % pairs) as usize;
    (0..pairs.min(MOST_PRACTISED)).map(pair).map(move |pair| [pair / teams, pair % teams])
}

/// One class's wins against another, with half of the duels that neither wins.
fn duel_score(duels: &Matchups, own: usize, other: usize) -> Estimate {
    let [won, lost] = [duels.classes[own].against[other], duels.classes[other].against[own]];
    let score = |won: f64, lost: f64| (won + 1.0 - lost) / 2.0;
    let interval = [0, 1].map(|end| score(won.interval[end], lost.interval[1 - end]));
    if own == other {
        Estimate::exact(0.5)
    } else {
        Estimate { value: score(won.value, lost.value), interval }
    }
}

/// The classes that have these names or tags, or without any, all of them.
fn classes_named(program: &Program, words: &[String]) -> Result<Vec<String>, LabError> {
    let (all, name) = (|| program.rules.classes.ids(), |class: ClassId| &**program.class_name(class));
    let tags = |class| program.class_profile(class).tags.iter().map(|tag| &*program.rules.words[*tag].text);
    let mut classes = IndexSet::<ClassId>::from_iter(all().filter(|_| words.is_empty()));
    for word in words {
        let tagged = || all().filter(|class| tags(*class).any(|tag| tag == word)).collect();
        let meant: Vec<ClassId> = program.class(word).map_or_else(tagged, |class| vec![class]);
        if meant.is_empty() {
            let help =
                did_you_mean(word, IndexSet::<&str>::from_iter(all().map(name).chain(all().flat_map(tags))));
            return Err(LabError::new(
                format!("the ruleset has no class `{word}`, and none with that tag"),
                help,
            ));
        }
        classes.extend(meant);
    }
    Ok(classes.into_iter().map(|class| name(class).into()).collect())
}

/// Every set of `size` different classes, each in the order of `classes`.
fn teams_of(classes: &[String], size: usize) -> Result<Vec<Vec<&str>>, LabError> {
    if size > 1 && classes.len() <= size {
        let message = format!("{} classes make no two different teams of {size}", classes.len());
        return Err(LabError::new(message, "add classes, or make the teams smaller"));
    } else if classes.len() < 2 {
        return Err(LabError::new(
            "matchups take at least two classes",
            "add a class, or `sim` a duel between two of the one",
        ));
    }
    let mut teams: Vec<Vec<usize>> = vec![Vec::new()];
    for filled in 1..=size {
        // Each leaves enough classes to fill the rest of its places.
        let longer = |team: &Vec<usize>| {
            let (team, first) = (team.clone(), team.last().map_or(0, |last| last + 1));
            (first..classes.len() - (size - filled)).map(move |class| [&team[..], &[class]].concat())
        };
        teams = teams.iter().flat_map(longer).take(MAX_TEAMS + 1).collect();
        if teams.len() > MAX_TEAMS {
            let (count, limit) = (grouped(classes.len() as u64), grouped(MAX_TEAMS as u64));
            let message = format!("teams of {size} from {count} classes are past the limit of {limit} teams");
            return Err(LabError::new(message, "name fewer `--classes`, or make the teams smaller"));
        }
    }
    Ok(teams
        .into_iter()
        .map(|team| team.into_iter().map(|class| classes[class].as_str()).collect())
        .collect())
}
