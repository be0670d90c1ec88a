//! What `sim` and `odds` say of a run: how far it gets, what ends it, and what is picked on the way.

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_engine::Ending;
use skirmish_rules::program::{FightId, Program, Script, TeamId};

/// How far the runs of a scenario get. Each number is a share of all runs.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RunReport {
    /// The team whose run it is: the first that a `stop_unless` names, or else the first team.
    pub team: String,
    /// The runs in which that team wins no fight, just one, just two, and so on.
    pub fights_won: Vec<f64>,
    /// By the name of a fight, the runs that it ends.
    pub ended_by: IndexMap<String, f64>,
    /// The runs that the team does not win, though it has won its last fight.
    pub ended_elsewhere: f64,
}

/// By the name of a choice, its options by name.
pub type Choices = IndexMap<String, IndexMap<String, OptionReport>>;

/// One option of a named choice.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct OptionReport {
    /// How often it is offered in a run, on average.
    pub offered: f64,
    /// How often it is picked in a run, on average.
    pub picked: f64,
    /// The share of its offers in which it is picked, if there are any.
    pub pick_rate: Option<f64>,
    /// The share that the picking team wins of the runs in which it is picked, if there are any. This flatters an
    /// option that is offered late, since only the survivors see it.
    pub win_rate: Option<f64>,
    /// The 95% interval of that, if it comes from a sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

/// The program's named choices and their options, in the order in which they are written, each with a default.
pub(crate) fn blank_choices<T: Default>(program: &Program) -> IndexMap<String, IndexMap<String, T>> {
    let text = |word: &_| program.rules.words[*word].text.to_string();
    let choices = program.named_choices.iter();
    choices.map(|(name, all)| (text(name), all.iter().map(|it| (text(it), T::default())).collect())).collect()
}

/// How one run has gone. Fights are given by their [rows](Script::fight_rows).
pub(crate) struct Journey {
    pub(crate) fights_won: usize,
    /// The fights that it has reached, each once.
    pub(crate) reached: Vec<usize>,
    pub(crate) end: JourneyEnd,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum JourneyEnd {
    Won,
    InFight(usize),
    Elsewhere,
}

impl Journey {
    /// `endings` has how each fight of the `route` ended, and `ending` is how the whole run did.
    pub(crate) fn of(
        script: &Script,
        runner: TeamId,
        route: &[FightId],
        endings: &[Ending],
        ending: Ending,
    ) -> Self {
        let (won, mut reached) =
            (Ending::Win(runner), Vec::from_iter(route.iter().map(|it| script.fights[*it].row)));
        // Without `stop_unless`, a team that has fallen loses every fight that is left. The first of them ended it.
        let is_lost = |fight: &&Ending| **fight != won && matches!(fight, Ending::Win(_) | Ending::Draw);
        let last_lost = endings.iter().rev().take_while(is_lost).count();
        let end = match endings.last() {
            _ if ending == won => JourneyEnd::Won,
            Some(last) if *last != won => JourneyEnd::InFight(reached[endings.len() - last_lost.max(1)]),
            _ => JourneyEnd::Elsewhere,
        };
        reached.sort_unstable();
        reached.dedup();
        Self { fights_won: endings.iter().filter(|fight| **fight == won).count(), reached, end }
    }
}
