//! A battle in which the front end's user plays some teams, and the scenario's players the others.

use serde::Deserialize;
use serde_json::{Value, json};
use skirmish_engine::Input;
use skirmish_lab::{Match, Menu};
use skirmish_rules::program::Id;

use super::teams;
use crate::lab::request::refusal;
use crate::lab::{self, Lab, LabError, Players, Stage, Unit};
use crate::{Choice, Event, Move, Outcome, SavedBattle, Scenario};

/// The most events from one of the user's decisions to the next.
const MAX_EVENTS: usize = 1_000_000;

/// Which battle to play.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayRequest {
    #[serde(flatten)]
    input: lab::Input,
    /// The teams that the user plays; by default, the first.
    teams: Vec<String>,
    #[serde(flatten)]
    players: Players,
    seed: Option<u64>,
}

/// A battle that is over, or waits for the user's choice.
pub struct PlayedBattle {
    lab: Lab,
    scenario: Scenario,
    game: Match,
    menu: Option<Menu>,
    events: Vec<Event>,
}

impl PlayedBattle {
    /// Begins a battle, and plays up to the user's first decision.
    pub fn begin(lab: &Lab, request: &PlayRequest) -> Result<Self, LabError> {
        let scenario = request.players.apply(lab, &lab.scenario(&request.input.file, &request.input.set)?)?;
        let (lab, known) = (request.players.limit(lab)?, teams(&scenario));
        let team = |name: &String| {
            let help = format!("the teams are {}", known.join(", "));
            scenario.program().team(name).ok_or_else(|| refusal(format!("unknown team `{name}`"), help))
        };
        let names = if request.teams.is_empty() { known.get(..1).unwrap_or(&[]) } else { &request.teams };
        let (own, seed) =
            (names.iter().map(team).collect::<Result<Vec<_>, _>>()?, lab.seed_for(request.seed, &scenario));
        let game = lab.stage(Stage::whole(Unit::States), |lab| lab.begin_match(&scenario, &own, seed))?;
        let mut battle = Self { lab, scenario, game, menu: None, events: Vec::new() };
        battle.advance().map(|()| battle)
    }

    /// Begins again, with other dice.
    pub fn restart(&mut self, seed: u64) -> Result<(), LabError> {
        self.game.restart(seed);
        self.advance()
    }

    /// Makes the choice at this place among [`choices`](Self::choices), and plays up to the next decision.
    pub fn choose(&mut self, place: usize) -> Result<(), LabError> {
        let choice = self.choices().get(place).cloned();
        self.game
            .choose(&choice.ok_or_else(|| refusal("there is no such choice", "make one of the choices"))?);
        self.advance()
    }

    fn advance(&mut self) -> Result<(), LabError> {
        (self.menu, self.events) = (None, Vec::new());
        self.menu = self.game.advance(|event| {
            self.events.push(event);
            if self.events.len() > MAX_EVENTS {
                let message =
                    "this battle is past the limit of 1,000,000 events between two of your decisions";
                return Err(refusal(message, "play a team that takes part in it"));
            }
            if self.lab.is_cancelled() {
                Err(refusal("the battle was cancelled", "begin it again"))
            } else {
                Ok(())
            }
        })??;
        Ok(())
    }

    /// An independent copy with the same dice, which `lab` watches over.
    pub fn fork(&self, lab: &Lab) -> Result<Self, LabError> {
        let game = lab.stage(Stage::whole(Unit::States), |lab| lab.copy_match(&self.game))?;
        let (lab, scenario) = (lab.clone(), self.scenario.clone());
        let mut copy = Self { lab, scenario, game, menu: None, events: Vec::new() };
        copy.advance()?;
        Ok(Self { events: self.events.clone(), ..copy })
    }

    /// The text of a saved battle.
    pub fn save(&self) -> Result<String, LabError> {
        Ok(self.game.save()?.to_string())
    }

    /// Goes on from the text of a saved battle.
    pub fn restore(&mut self, text: &str) -> Result<(), LabError> {
        let saved = text.parse::<SavedBattle>();
        self.game
            .restore(&saved.map_err(|error| refusal(error.to_string(), "give what `save` has returned"))?)?;
        self.advance()
    }

    /// The legal moves. There are none once the battle is over.
    pub fn choices(&self) -> &[Choice] {
        if self.menu.is_some() { self.game.choices() } else { &[] }
    }

    /// The character who must choose.
    pub fn who(&self) -> Option<&str> {
        self.menu.as_ref().map(|menu| &*menu.who)
    }

    /// The place of the choice that its tactics would make.
    pub fn usual(&self) -> Option<usize> {
        self.menu.as_ref()?.usual
    }

    /// The place of that character's team among the scenario's.
    pub fn team(&self) -> Option<usize> {
        self.game.deciding_team().map(Id::index)
    }

    /// The place of the choice that a search would make, and the share of its playouts that were won.
    pub fn hint(&mut self) -> Result<Option<(usize, Option<f64>)>, LabError> {
        let Some(hint) = self.menu.is_some().then(|| self.game.hint()).transpose()? else { return Ok(None) };
        Ok(self.choices().iter().position(|choice| *choice == hint.choice).map(|place| (place, hint.value)))
    }

    /// How the battle has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    /// What a trained player would be shown of the state.
    pub fn state_inputs(&mut self) -> Vec<(Input, f32)> {
        if self.menu.is_some() { self.game.state_inputs() } else { Vec::new() }
    }

    /// The name that such an input has in a trained player's file.
    pub fn input_name(&self, input: Input) -> String {
        input.name(self.scenario.program())
    }

    /// All that a screen shows: the events since the last choice, the characters, the map, and the choices.
    pub fn screen(&mut self) -> Value {
        let texts = if self.menu.is_some() { self.game.texts() } else { Vec::new() };
        let (characters, view) = (self.game.sightings(), self.game.view());
        let choice = |(choice, text): (&Choice, Option<String>)| {
            json!({
                "label": choice.to_string(),
                "action": choice.action.name(),
                "is_walk": choice.action == Move::Walk,
                "target": choice.target,
                "square": choice.at.or(choice.aim),
                "text": text,
            })
        };
        json!({
            "events": self.events,
            "characters": characters,
            "map": view.and_then(|view| view.map()),
            "who": self.who(),
            "usual": self.usual(),
            "topic": self.menu.as_ref().and_then(|menu| Some(&menu.topic.as_ref()?.1)),
            "tooltips": view.zip(self.who()).map_or(Vec::new(), |(view, who)| view.tooltips(who)),
            "choices": Value::from_iter(self.choices().iter().zip(texts).map(choice)),
            "outcome": self.outcome(),
        })
    }
}
