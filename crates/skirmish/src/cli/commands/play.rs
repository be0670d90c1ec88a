//! `skirmish play`

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use skirmish_games::{Console, Game, Language, PlayError, Terminal, log_line};

use skirmish_rules::FileKind;
use skirmish_rules::program::MAX_CHARACTERS;

use crate::cli::failure::{Ended, Failure};

use crate::Scenario;
use crate::cli::{interactive, output};
use crate::lab::{Lab, Players, Stage, Unit, Verdict};

const DEFAULT_WIDTH: NonZeroU32 = NonZeroU32::new(3).unwrap();

/// Play a scenario, or a line game, on standard input
#[derive(Args)]
#[command(
    after_help = "The line games:\n  heroes       Warriors, mages and rogues attack, level up and cast spells\n  \
    defenders    One character takes hits\n  adventurers  A party and its actions, as JSON\n  \
    inventory    Items and their total value\n  log-line     Remember who is at the front of a queue\n\n\
    Examples:\n  skirmish play battle.ron --as heroes --play orcs=search\n  skirmish play heroes\n  skirmish play heroes --rules my-heroes.ron < moves.txt\n  skirmish play log-line --width 4"
)]
pub(crate) struct Play {
    /// A scenario, or the name of a line game
    #[arg(value_name = "FILE|GAME")]
    game: PathBuf,
    /// The team of the scenario that you play; may be repeated
    #[arg(long = "as", value_name = "TEAM", conflicts_with_all = ["rules", "width", "lang"])]
    teams: Vec<String>,
    #[command(flatten)]
    players: Players,
    /// The seed, in place of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// An edited copy of the game's ruleset
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Change a value, such as classes.Warrior.stats.strength=17; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// For log-line: how many people stand on the log [default: 3]
    #[arg(long, value_name = "N", value_parser = width, allow_negative_numbers = true)]
    width: Option<NonZeroU32>,
    /// For log-line: its language [default: en]
    #[arg(long, value_enum, ignore_case = true)]
    lang: Option<Lang>,
}

#[derive(Clone, Copy, ValueEnum)]
enum GameName {
    Heroes,
    Defenders,
    Adventurers,
    Inventory,
    LogLine,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Lang {
    En,
    De,
}

fn width(text: &str) -> Result<NonZeroU32, &'static str> {
    let width = text.parse().ok().filter(|width: &NonZeroU32| width.get() as usize <= MAX_CHARACTERS);
    width.ok_or("expected a whole number from 1 to 1,000,000")
}

impl Play {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let name = GameName::from_str(&self.game.to_string_lossy(), true).ok();
        match name.filter(|_| self.teams.is_empty()) {
            Some(name) => self.line_game(name, lab),
            None => self.scenario(lab),
        }
    }

    fn scenario(&self, lab: &Lab) -> Ended {
        if self.game == Path::new("-") {
            return Err(Failure::new("standard input is for your moves", "give the scenario as a file"));
        } else if self.teams.is_empty() && self.game.extension().is_none() && !self.game.is_file() {
            let help = "the line games are heroes, defenders, adventurers, inventory and log-line";
            return Err(Failure::new(
                format!("`{}` is neither a game nor a file", self.game.display()),
                help,
            ));
        }
        let scenario = self.players.apply(lab, &lab.scenario(&self.game, &self.set)?)?;
        let (program, seed) = (scenario.program(), lab.seed_for(self.seed, &scenario));
        let known = Vec::from_iter(program.script.teams.iter().take(20).map(|team| &**team)).join(", ");
        let refuse =
            |message: String| Failure::new(message, format!("give `--as` one of its teams: {known}"));
        if self.teams.is_empty() {
            return Err(refuse("a scenario needs a team for you to play".into()));
        }
        let team = |name: &String| program.team(name).ok_or_else(|| refuse(format!("unknown team `{name}`")));
        let own = self.teams.iter().map(team).collect::<Result<Vec<_>, _>>()?;
        let lab = self.players.limit(lab)?;
        interactive::play(
            lab.stage(Stage::whole(Unit::States), |lab| lab.begin_match(&scenario, &own, seed))?,
            &scenario,
        )
    }

    fn line_game(&self, name: GameName, lab: &Lab) -> Ended {
        if self.seed.is_some() || !self.players.arguments(lab, true).is_empty() {
            return Err(Failure::new("`--seed` and `--play` are for a scenario only", "leave them out"));
        }
        let terminal = Terminal { input: io::stdin().is_terminal(), output: io::stdout().is_terminal() };
        let (mut input, mut out, mut notes) = (io::stdin().lock(), output::stdout(), io::stderr());
        let console = &mut Console::new(&mut input, &mut out, &mut notes, terminal);
        let game = match name {
            GameName::Heroes => Game::Heroes,
            GameName::Defenders => Game::Defenders,
            GameName::Adventurers => Game::Adventurers,
            GameName::Inventory => Game::Inventory,
            GameName::LogLine => return self.log_line(console),
        };
        if self.width.is_some() || self.lang.is_some() {
            return Err(Failure::new("`--width` and `--lang` are for `log-line` only", "leave them out"));
        }
        game.play(&self.rules(game, lab)?, &lab.engine.extensions, console)?;
        Ok(Verdict::Done)
    }

    fn log_line(&self, console: &mut Console<'_>) -> Ended {
        if self.rules.is_some() || !self.set.is_empty() {
            return Err(Failure::new("`log-line` has no ruleset", "leave out `--rules` and `--set`"));
        }
        let language = if self.lang == Some(Lang::De) { Language::German } else { Language::English };
        log_line(self.width.unwrap_or(DEFAULT_WIDTH), language, console)?;
        Ok(Verdict::Done)
    }

    fn rules(&self, game: Game, lab: &Lab) -> Result<Scenario, Failure> {
        let path = self.rules.as_deref().unwrap_or(Path::new(game.ruleset()));
        if path == Path::new("-") {
            return Err(Failure::new("standard input is for the game's lines", "give `--rules` a file"));
        }
        let rules = lab.rules(Some(path), &self.set)?;
        if rules.program().kind() != FileKind::Ruleset {
            let message = format!("`{}` is a scenario, where a ruleset is needed", path.display());
            return Err(Failure::new(message, "give the file that has the classes; `run` plays a scenario"));
        }
        Ok(rules)
    }
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Self {
        match error {
            PlayError::Input(diagnostic) => diagnostic.into(),
            PlayError::Output(error) => error.into(),
        }
    }
}
