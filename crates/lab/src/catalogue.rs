//! What a ruleset holds. Final stats come from spawning each class in the engine and showing it.

use std::convert::Infallible;

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_engine::{EventKind, Extensions};
use skirmish_rules::program::{FeatureKind, GrantId, Program};
use skirmish_rules::{Action, CharacterBuilder, Scenario};

use crate::{LabError, replay};

/// A ruleset's merged content.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Catalogue {
    /// Whether growth rolls dice, so that the stats shown are one sample.
    pub sampled_growth: bool,
    /// The ruleset's classes.
    pub classes: IndexMap<String, ClassSheet>,
    /// The ruleset's abilities.
    pub abilities: IndexMap<String, FeatureSheet>,
    /// The ruleset's statuses.
    pub statuses: IndexMap<String, FeatureSheet>,
    /// The ruleset's items.
    pub items: IndexMap<String, FeatureSheet>,
    /// Everything else, by field, as RON.
    pub rules: IndexMap<String, String>,
}

/// A class.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassSheet {
    /// The class's `text`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// What the class knows.
    pub abilities: Vec<String>,
    /// How many it has of each card.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub deck: IndexMap<String, u16>,
    /// What the class carries.
    pub items: Vec<String>,
    /// The class's stats at each level asked for, with its own equipment and statuses.
    pub levels: Vec<LevelStats>,
}

/// A class's stats at one level.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LevelStats {
    /// The level.
    pub level: u32,
    /// The stats.
    pub stats: IndexMap<String, f64>,
}

/// An ability, status or item: each field, as RON. Its `text` is plain, and has its params filled in.
pub type FeatureSheet = IndexMap<String, String>;

/// Lists the ruleset of `rules`.
pub fn catalogue(extensions: &Extensions, rules: &Scenario, levels: &[u32]) -> Result<Catalogue, LabError> {
    let program = rules.program();
    let mut classes = IndexMap::new();
    let parade = parade(rules, levels)?;
    let sheets = |seed| shown_stats(extensions, &parade, seed);
    let (stats, others) = (sheets(0)?, [sheets(1)?, sheets(2)?, sheets(3)?]);
    let sampled_growth = others.iter().any(|other| *other != stats);
    for (class, stats) in program.rules.classes.ids().zip(stats.chunks(levels.len().max(1))) {
        let profile = program.class_profile(class);
        let label = |grant: GrantId| program.rules.label(grant).to_string();
        let sheet = ClassSheet {
            text: program.rules.class_text(class),
            abilities: profile.abilities.iter().copied().map(label).collect(),
            deck: profile.deck.iter().map(|(card, copies)| (label(*card), *copies)).collect(),
            items: profile.items.iter().map(|entry| label(entry.item)).collect(),
            levels: levels
                .iter()
                .zip(stats)
                .map(|(level, stats)| LevelStats { level: *level, stats: stats.clone() })
                .collect(),
        };
        classes.insert(program.class_name(class).to_string(), sheet);
    }
    let mut rest = program.written(&[]);
    rest.retain(|field, _| !["classes", "abilities", "statuses", "items"].contains(&field.as_str()));
    Ok(Catalogue {
        sampled_growth,
        classes,
        abilities: features(program, FeatureKind::Ability, "abilities"),
        statuses: features(program, FeatureKind::Status, "statuses"),
        items: features(program, FeatureKind::Item, "items"),
        rules: rest,
    })
}

fn features(program: &Program, kind: FeatureKind, section: &str) -> IndexMap<String, FeatureSheet> {
    let mut all = program.written_in(section);
    for (name, fields) in &mut all {
        let text = program.feature(kind, name).and_then(|feature| program.rules.text(feature.into()));
        fields.extend(text.map(|text| ("text".to_owned(), text)));
    }
    all
}

/// A scenario that shows each class at each level.
fn parade(rules: &Scenario, levels: &[u32]) -> Result<Scenario, LabError> {
    // A map might not have room for them all. Taking it away compiles the rules again.
    let rules = match rules.program().script.map {
        Some(_) => rules.program().recast(&[], Some(&[]))?.with_settings(["map=None"])?,
        None => rules.clone(),
    };
    let program = rules.program();
    let (mut characters, mut actions) = (Vec::new(), Vec::new());
    for class in program.rules.classes.ids().map(|class| program.class_name(class)) {
        for level in levels {
            let name = format!("{class} #{}", characters.len() + 1);
            characters.push(CharacterBuilder::new(&name, class).level(*level));
            actions.push(Action::new("Show").text("who", &name));
        }
    }
    Ok(program.recast(&characters, Some(&actions))?)
}

fn shown_stats(
    extensions: &Extensions,
    parade: &Scenario,
    seed: u64,
) -> Result<Vec<IndexMap<String, f64>>, LabError> {
    let mut stats = Vec::new();
    let _: Result<(), Infallible> = replay(extensions, parade, seed, 0, |event| {
        if let EventKind::Show { stats: shown, .. } = event.kind {
            stats.push(shown.into_iter().map(|(name, value)| (name.to_string(), value)).collect());
        }
        Ok(())
    })?;
    Ok(stats)
}
