//! The places that two teams of classes take: a scenario's own, or those of one plain fight.

use skirmish_rules::program::{Id, Member, Strategy};
use skirmish_rules::{Action, CharacterBuilder, Scenario};

use crate::LabError;

/// What a class keeps of the character whose place it takes.
struct Place {
    name: String,
    /// 0 or 1.
    side: usize,
    /// Its place among those of its side.
    rank: usize,
    level: u32,
    reserve: bool,
    at: Option<[u32; 2]>,
}

pub(super) struct Stage<'a> {
    scenario: &'a Scenario,
    teams: [String; 2],
    places: Vec<Place>,
    /// None if the queue is the scenario's.
    actions: Option<Vec<Action>>,
    player: Strategy,
}

impl<'a> Stage<'a> {
    /// Duels, which have no `team_size`, take only the rules of a scenario.
    pub(super) fn new(
        scenario: &'a Scenario,
        team_size: Option<usize>,
        level: Option<u32>,
        player: Strategy,
    ) -> Result<Self, LabError> {
        let script = &scenario.program().script;
        let opening = &(*script.cast)[..script.opening_cast];
        let Some(size) = team_size.filter(|_| !opening.is_empty()) else {
            let (teams, size) = (["first", "second"].map(String::from), team_size.unwrap_or(1));
            let place = |index: usize| {
                let (side, rank) = (index / size, index % size);
                let name =
                    if size == 1 { teams[side].clone() } else { format!("{} {}", teams[side], rank + 1) };
                Place { name, side, rank, level: level.unwrap_or(1), reserve: false, at: None }
            };
            let places = (0..2 * size).map(place).collect();
            return Ok(Self { scenario, teams, places, actions: Some(vec![Action::fight()]), player });
        };
        let mut sizes = vec![0; script.teams.len()];
        let mut places = Vec::new();
        for (index, Member { name, team, profile, .. }) in opening.iter().enumerate() {
            // The characters of one entry share a square, from which they spread out.
            let is_first = index == 0 || opening[index - 1].profile != *profile;
            let (profile, rank) = (&script.profiles[*profile], sizes[team.index()]);
            sizes[team.index()] += 1;
            places.push(Place {
                name: name.to_string(),
                side: team.index(),
                rank,
                level: level.unwrap_or(profile.level),
                reserve: profile.reserve,
                at: profile.at.filter(|_| is_first).map(|(_, square)| square.xy()),
            });
        }
        sizes.retain(|size| *size > 0);
        if sizes != [size; 2] {
            let has = Vec::from_iter(
                script.teams.iter().zip(&sizes).take(4).map(|(team, size)| format!("{team} has {size}")),
            );
            let message =
                format!("this scenario does not start with two teams of {size}: {}", has.join(", "));
            let help = "give `--teams` the size of its two teams, or name its ruleset, for one plain fight";
            return Err(LabError::new(message, help));
        }
        let teams = [0, 1].map(|side| (*script.teams)[side].to_string());
        Ok(Self { scenario, teams, places, actions: None, player })
    }

    pub(super) fn level(&self) -> u32 {
        self.places[0].level
    }

    /// The scenario in which these classes are its first and its second team.
    pub(super) fn cast(&self, classes: [&[&str]; 2]) -> Result<Scenario, LabError> {
        let character = |Place { name, side, rank, level, reserve, at }: &Place| {
            let character =
                CharacterBuilder::new(name, classes[*side][*rank]).team(&self.teams[*side]).level(*level);
            let character = if *reserve { character.field("reserve", "true") } else { character };
            at.iter().fold(character, |character, [x, y]| character.field("at", &format!("({x}, {y})")))
        };
        let characters = Vec::from_iter(self.places.iter().map(character));
        let scenario = self.scenario.program().recast(&characters, self.actions.as_deref())?;
        Ok(match self.player {
            Strategy::Tactics => scenario,
            player => {
                scenario.program().played(&self.teams.each_ref().map(|team| (team.as_str(), player)), None)?
            }
        })
    }
}
