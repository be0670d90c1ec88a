//! `skirmish play`

use std::io::{self, IsTerminal};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use skirmish_games::{Console, Game, Language, PlayError, Terminal, log_line};
use skirmish_rules::FileKind;
use skirmish_rules::program::MAX_CHARACTERS;

use crate::cli::args::Settings;
use crate::cli::failure::{Ended, Failure, Verdict};
use crate::cli::output;
use crate::{Engine, Scenario};

const DEFAULT_WIDTH: NonZeroU32 = NonZeroU32::new(3).unwrap();

/// Play a line game on standard input
#[derive(Args)]
#[command(
    after_help = "Examples:\n  skirmish play heroes\n  skirmish play heroes --rules my-heroes.ron < moves.txt\n  skirmish play log-line --width 4"
)]
pub(crate) struct Play {
    /// Which game
    #[arg(value_enum, ignore_case = true)]
    game: GameName,
    /// An edited copy of the game's ruleset
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// For log-line: how many people stand on the log [default: 3]
    #[arg(long, value_name = "N", value_parser = width, allow_negative_numbers = true)]
    width: Option<NonZeroU32>,
    /// For log-line: its language [default: en]
    #[arg(long, value_enum, ignore_case = true)]
    lang: Option<Lang>,
}

#[derive(Clone, Copy, ValueEnum)]
enum GameName {
    /// Warriors, mages and rogues attack, level up and cast spells
    Heroes,
    /// One character takes hits
    Defenders,
    /// A party and its actions, as JSON
    Adventurers,
    /// Items and their total value
    Inventory,
    /// Remember who is at the front of a queue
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
    pub(super) fn run(&self, engine: &Engine) -> Ended {
        let terminal = Terminal { input: io::stdin().is_terminal(), output: io::stdout().is_terminal() };
        let (mut input, mut out, mut notes) = (io::stdin().lock(), output::stdout(), io::stderr());
        let console = &mut Console::new(&mut input, &mut out, &mut notes, terminal);
        let game = match self.game {
            GameName::Heroes => Game::Heroes,
            GameName::Defenders => Game::Defenders,
            GameName::Adventurers => Game::Adventurers,
            GameName::Inventory => Game::Inventory,
            GameName::LogLine => return self.log_line(console),
        };
        if self.width.is_some() || self.lang.is_some() {
            return Err(Failure::new("`--width` and `--lang` are for `log-line` only", "leave them out"));
        }
        game.play(&self.rules(game, engine)?, &engine.extensions, console)?;
        Ok(Verdict::Done)
    }

    fn log_line(&self, console: &mut Console<'_>) -> Ended {
        if self.rules.is_some() || !self.settings.settings.is_empty() {
            return Err(Failure::new("`log-line` has no ruleset", "leave out `--rules` and `--set`"));
        }
        let language = if self.lang == Some(Lang::De) { Language::German } else { Language::English };
        log_line(self.width.unwrap_or(DEFAULT_WIDTH), language, console)?;
        Ok(Verdict::Done)
    }

    fn rules(&self, game: Game, engine: &Engine) -> Result<Scenario, Failure> {
        let path = self.rules.as_deref().unwrap_or(Path::new(game.ruleset()));
        if path == Path::new("-") {
            return Err(Failure::new("standard input is for the game's lines", "give `--rules` a file"));
        }
        let rules = self.settings.loader(engine).rules(path)?;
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
