//! `skirmish new`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use skirmish_rules::printable;

use crate::cli::failure::{Ended, Failure};

use crate::cli::output;
use crate::lab::{Lab, Verdict};

/// A game to start from. Each has a `battle.ron`.
#[derive(Clone)]
struct Template {
    name: &'static str,
    about: &'static str,
    /// The name and the text of each file.
    files: &'static [(&'static str, &'static str)],
}

/// A template from these files of a folder under `assets`. One may be written under another name.
macro_rules! template {
    ($name:literal, $about:literal, $folder:literal, [$($file:literal $(= $source:literal)?),+]) => {
        Template { name: $name, about: $about, files: &[$(($file, template!(@text $folder, $($source,)? $file))),+] }
    };
    (@text $folder:literal, $source:literal $(, $file:literal)?) => {
        include_str!(concat!("../../../../../assets/", $folder, "/", $source))
    };
}

#[rustfmt::skip]
const TEMPLATES: &[Template] = &[
    template!("starter", "A small ruleset and one fight", "starter", ["rules.ron", "battle.ron"]),
    template!("campaign", "40 monsters, 30 items and 20 levels, in spreadsheets", "templates/campaign", ["rules.ron", "battle.ron", "monsters.csv", "items.csv", "levels.csv"]),
    template!("tabletop", "A d20 party: actions, reactions, concentration and death saves", "templates/tabletop", ["rules.ron", "battle.ron", "on-the-map.ron"]),
    template!("tabletop-map", "The same on a map: a cone, a burst and attacks of opportunity", "templates/tabletop", ["rules.ron", "battle.ron" = "on-the-map.ron"]),
    template!("tactics", "A grid with terrain, a bridge, archers and counter-attacks", "templates/tactics", ["rules.ron", "battle.ron"]),
    template!("cards", "A deck-builder: energy, block, curses and a monster's intent", "templates/cards", ["rules.ron", "battle.ron"]),
    template!("roguelike", "A whole run of a deck-builder: rewards, relics, forks, a shop and a boss", "templates/roguelike", ["rules.ron", "battle.ron", "cards.csv"]),
    template!("monsters", "A monster battler: teams of three, and a type chart in a spreadsheet", "templates/monsters", ["rules.ron", "battle.ron", "chart.csv"]),
];

impl ValueEnum for Template {
    fn value_variants<'a>() -> &'a [Self] {
        TEMPLATES
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.about))
    }
}

/// Write a ruleset and a scenario to start from
#[derive(Args)]
#[command(after_help = "Examples:\n  skirmish new my-game\n  skirmish new my-game --template campaign")]
pub(crate) struct New {
    /// The folder; it is made if need be, and nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game to write
    #[arg(long, value_enum, value_name = "NAME", default_value = "starter")]
    template: Template,
}

impl New {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let files = self.template.files;
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| self.folder.join(name)).collect();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Failure::new(
                format!("`{}` is already there", taken.display()),
                "choose another folder; nothing was written",
            ));
        }
        let unwritable = |path: &Path, error| {
            Failure::new(
                format!("cannot write `{}`: {error}", path.display()),
                "choose a folder that you may write to",
            )
        };
        std::fs::create_dir_all(&self.folder).map_err(|error| unwritable(&self.folder, error))?;
        for (path, (_, text)) in paths.iter().zip(files) {
            std::fs::File::create_new(path)
                .and_then(|mut file| file.write_all(text.as_bytes()))
                .map_err(|error| unwritable(path, error))?;
        }
        let shown = |path: &PathBuf| printable(&path.to_string_lossy()).into_owned();
        let mut names: Vec<String> = paths.iter().map(shown).collect();
        let (last, battle) = (names.pop().unwrap_or_default(), shown(&self.folder.join("battle.ron")));
        let [run, sim] = ["run", "sim"].map(|command| lab.invocation.command([command, &battle]));
        output::print(&format!("Wrote {} and {last}. Try:\n  {run}\n  {sim}\n", names.join(", ")))?;
        Ok(Verdict::Done)
    }
}
