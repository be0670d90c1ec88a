//! `list`

use skirmish_formula::number::plain;
use skirmish_lab::Catalogue;

use crate::document::{Block, Document, Place, Table};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};

impl Report for Catalogue {
    fn document(&self, _: &Provenance) -> Document {
        let mut document = Document::new("Rules", String::new());
        for (name, class) in &self.classes {
            let stats = class.levels.iter().take(1).flat_map(|first| first.stats.keys());
            let mut table = Table::of(stats).name(name, |stat| format!("  {stat}"));
            for at in &class.levels {
                table = table.number(&format!("level {}", at.level), |stat| plain(at.stats[stat]));
            }
            let deck = Vec::from_iter(class.deck.iter().map(|(card, copies)| format!("{card} x{copies}")));
            let lists = [("abilities", &class.abilities), ("deck", &deck), ("items", &class.items)];
            let lists = lists.iter().filter(|(_, names)| !names.is_empty());
            let lists = lists.map(|(what, names)| Block::Note(format!("{what}: {}", names.join(", "))));
            let notes = class.text.iter().cloned().map(Block::Note).chain(lists);
            document
                .section(Place::Body, name, "")
                .add(table)
                .add(Block::List(String::new(), notes.collect()));
        }
        let growth = Block::Note("Growth rolls dice, so these stats are one sample.".into());
        document.section(Place::Body, "", "").extend(self.sampled_growth.then_some(growth));
        let mut list = |title: &str, entries: Vec<String>| {
            let entries = Vec::from_iter(entries.into_iter().map(Block::Note));
            document
                .section(Place::Body, "", "")
                .extend((!entries.is_empty()).then(|| Block::List(title.into(), entries)));
        };
        for (title, features) in
            [("Abilities", &self.abilities), ("Statuses", &self.statuses), ("Items", &self.items)]
        {
            let entries = features.iter().map(|(name, fields)| {
                let text = fields.get("text").map_or(String::new(), |text| format!(": {text}"));
                let fields =
                    fields.iter().filter(|(field, _)| !matches!(field.as_str(), "messages" | "text"));
                format!(
                    "{name}{text} ({})",
                    Vec::from_iter(fields.map(|(field, value)| format!("{field}: {value}"))).join(", ")
                )
            });
            list(title, entries.collect());
        }
        list("Rules", self.rules.iter().map(|(field, value)| format!("{field}: {value}")).collect());
        document
    }

    fn csv(&self) -> String {
        let levels =
            self.classes.iter().flat_map(|(name, class)| class.levels.iter().map(move |at| (name, at)));
        let rows = levels.flat_map(|(class, at)| {
            at.stats.iter().map(|(stat, value)| row![*class, f64::from(at.level), *stat, *value])
        });
        csv(false, ["class", "level", "stat", "value"], rows)
    }
}
