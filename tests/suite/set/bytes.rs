//! However the files were saved, an edit changes the bytes of its values and no others.
//!
//! A game is written out twice, with its old values and with its new ones. Editing the first must give the second.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use skirmish_lab::{Lab, SimOptions};
use skirmish_rules::{Files, Loader};

/// `~` stands for space and comments, `|` for a sheet's separator, and `#N` for value N. The accents are decomposed.
const GAME: [(&str, &str); 4] = [
    (
        "game/battle.ron",
        "~Scenario~(~rules: \"../rules.ron\",~characters:~[(name: \"Zoe\u{308}\",~class: \"Fe\u{301}e\", stats: \
         {\"power\"~:~#0~}, equipped: [\"E\u{301}pe\u{301}e\"]),~(name: \"B\", class: \"Rat\")~],~)~",
    ),
    (
        "rules.ron",
        "~Ruleset(import: [(file: \"classes.csv\", into: \"classes\"), (file: \"items.csv\", into: \"items\")],~\
         stats: {\"max_health\": 1, \"power\":~Some(~#1~)~},~attack: [~Damage(amount: \"1d6 + power\"),~\
         Damage(~amount:~#2~,~)],~)~",
    ),
    ("classes.csv", "name|max_health\nFe\u{301}e|#3\n\nRat| #4 \n"),
    ("items.csv", "Gear of the fe\u{301}es\n\nname|slot|value|power\n\"E\u{301}pe\u{301}e\"|hand|0|\"#5\""),
];
const PATHS: [&str; 6] = [
    "characters.Zoë.stats.power",
    "stats.power",
    "attack.1.amount",
    "classes.Fée.stats.max_health",
    "classes.Rat.stats.max_health",
    "items.Épée.modifiers.0.add",
];
const GAPS: [&str; 7] = [
    "",
    " ",
    "\n\t",
    " // 12, \"cafe\u{301}\" )\n",
    "/* 7 /* ] */\n */",
    "\n\n    ",
    "/*한\u{1100}\u{1161}*/",
];

#[derive(Clone, Debug)]
struct Saving {
    gaps: Vec<&'static str>,
    line_end: &'static str,
    separator: &'static str,
    encoding: &'static str,
}

#[derive(Clone, Copy, Debug)]
enum Amount {
    Whole(u8),
    AndAHalf(u8),
    Formula(u8),
}

impl Amount {
    fn text(self) -> String {
        match self {
            Self::Whole(number) => number.to_string(),
            Self::AndAHalf(number) => format!("{number}.5"),
            Self::Formula(number) => format!("{number} + level"),
        }
    }
}

impl Saving {
    fn files(&self, amounts: &[Amount]) -> Files {
        let file = |(name, template): &(&str, &str)| {
            let mut gaps = self.gaps.iter().cycle();
            let mut text: String =
                template.split('~').flat_map(|part| [part, gaps.next().unwrap()]).collect();
            if name.ends_with(".csv") {
                text = template.replace('|', self.separator);
            }
            for (index, amount) in amounts.iter().enumerate() {
                let written = match amount {
                    Amount::Formula(_) if name.ends_with(".ron") => format!("\"{}\"", amount.text()),
                    _ if name.ends_with(".csv") && self.separator == ";" => amount.text().replace('.', ","),
                    _ => amount.text(),
                };
                text = text.replace(&format!("#{index}"), &written);
            }
            (name.into(), self.encoded(&text.replace('\n', self.line_end)).into())
        };
        GAME.iter().map(file).collect()
    }

    fn encoded(&self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        match self.encoding {
            "UTF-8" => text.into(),
            "UTF-8 with a mark" => marked.into(),
            "UTF-16LE" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn saving() -> impl Strategy<Value = Saving> {
    let encodings = select(&["UTF-8", "UTF-8 with a mark", "UTF-16LE", "UTF-16BE"][..]);
    let gaps = prop::collection::vec(select(&GAPS[..]), 13);
    (gaps, select(&["\n", "\r\n", "\r"][..]), select(&[",", ";", "\t"][..]), encodings)
        .prop_map(|(gaps, line_end, separator, encoding)| Saving { gaps, line_end, separator, encoding })
}

fn amount() -> impl Strategy<Value = Amount> {
    (1..120_u8, 0..3_usize)
        .prop_map(|(number, kind)| [Amount::Whole, Amount::AndAHalf, Amount::Formula][kind](number))
}

fn results(loader: &Loader, files: &Files) -> String {
    let scenario =
        loader.in_memory(Path::new(GAME[0].0), files, None).unwrap_or_else(|error| panic!("{error}"));
    let options = SimOptions { battles: 10, ..SimOptions::default() };
    serde_json::to_string(&Lab::new(&Default::default(), 1).sim(&scenario, &options).unwrap().report())
        .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(150) })]

    #[test]
    fn an_edit_changes_only_its_values_and_gives_the_results_of_the_settings(
        saving in saving(),
        old in prop::collection::vec(amount(), PATHS.len()),
        changes in prop::collection::vec((0..PATHS.len(), amount()), 1..4),
    ) {
        let (mut files, mut new) = (saving.files(&old), old);
        changes.iter().for_each(|(index, amount)| new[*index] = *amount);
        let settings = changes.iter().map(|(index, amount)| format!("{}={}", PATHS[*index], amount.text()));
        let loader = Loader { settings: settings.collect(), ..Loader::default() };
        let wanted = results(&loader, &files);
        for file in loader.edit(Path::new(GAME[0].0), &files).unwrap_or_else(|error| panic!("{error}")) {
            files.insert(file.path, file.bytes.into());
        }
        prop_assert_eq!(&files, &saving.files(&new));
        prop_assert_eq!(results(&Loader::default(), &files), wanted);
    }
}
