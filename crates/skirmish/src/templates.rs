//! The games that `skirmish new` writes, and the studio's gallery shows.

/// A game to start from. Each has a `battle.ron`.
#[derive(Clone, Debug)]
pub struct Template {
    /// What `skirmish new --template` calls it.
    pub name: &'static str,
    /// What the template has, in a line.
    pub about: &'static str,
    /// The name and the text of each file.
    pub files: &'static [(&'static str, &'static str)],
}

/// A template from these files of a folder under `assets`. One may be written under another name.
macro_rules! template {
    ($name:literal, $about:literal, $folder:literal, [$($file:literal $(= $source:literal)?),+]) => {
        Template { name: $name, about: $about, files: &[$(($file, template!(@text $folder, $($source,)? $file))),+] }
    };
    (@text $folder:literal, $source:literal $(, $file:literal)?) => {
        include_str!(concat!("../../../assets/", $folder, "/", $source))
    };
}

/// The templates, the simplest first.
#[rustfmt::skip]
pub const TEMPLATES: &[Template] = &[
    template!("starter", "A small ruleset and one fight", "starter", ["rules.ron", "battle.ron"]),
    template!("campaign", "40 monsters, 30 items and 20 levels, in spreadsheets", "templates/campaign", ["rules.ron", "battle.ron", "monsters.csv", "items.csv", "levels.csv"]),
    template!("tabletop", "A d20 party: actions, reactions, concentration and death saves", "templates/tabletop", ["rules.ron", "battle.ron", "on-the-map.ron"]),
    template!("tabletop-map", "The same on a map: a cone, a burst and attacks of opportunity", "templates/tabletop", ["rules.ron", "battle.ron" = "on-the-map.ron"]),
    template!("tactics", "A grid with terrain, a bridge, archers and counter-attacks", "templates/tactics", ["rules.ron", "battle.ron"]),
    template!("cards", "A deck-builder: energy, block, curses and a monster's intent", "templates/cards", ["rules.ron", "battle.ron"]),
    template!("roguelike", "A whole run of a deck-builder: rewards, relics, forks, a shop and a boss", "templates/roguelike", ["rules.ron", "battle.ron", "cards.csv"]),
    template!("monsters", "A monster battler: teams of three, and a type chart in a spreadsheet", "templates/monsters", ["rules.ron", "battle.ron", "chart.csv"]),
];
