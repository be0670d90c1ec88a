//! `list`

use skirmish_formula::number::plain;
use skirmish_lab::Catalogue;

use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, csv};
use crate::table::{Align, Cell, Table, heading, wrap};

impl Report for Catalogue {
    fn text(&self, look: Look) -> String {
        let mut parts = Vec::new();
        for (name, class) in &self.classes {
            let levels: Vec<String> = class.levels.iter().map(|at| format!("level {}", at.level)).collect();
            let mut table = Table::new(
                [(name.as_str(), Align::Left)]
                    .into_iter()
                    .chain(levels.iter().map(|level| (level.as_str(), Align::Right))),
            );
            for stat in class.levels.iter().take(1).flat_map(|first| first.stats.keys()) {
                table.row(
                    [format!("  {stat}").into()]
                        .into_iter()
                        .chain(class.levels.iter().map(|at| Cell::from(plain(at.stats[stat])))),
                );
            }
            let deck = Vec::from_iter(class.deck.iter().map(|(card, copies)| format!("{card} x{copies}")));
            let lists = [("abilities", &class.abilities), ("deck", &deck), ("items", &class.items)]
                .into_iter()
                .filter(|(_, names)| !names.is_empty());
            parts.push(
                table.render(look)
                    + &lists
                        .map(|(what, names)| wrap(&format!("  {what}: {}", names.join(", ")), 4, look))
                        .collect::<String>(),
            );
        }
        if self.sampled_growth {
            parts.push(wrap("Growth rolls dice, so these stats are one sample.", 0, look));
        }
        for (title, features) in
            [("Abilities", &self.abilities), ("Statuses", &self.statuses), ("Items", &self.items)]
        {
            let entries = features.iter().map(|(name, fields)| {
                let fields: Vec<String> = fields
                    .iter()
                    .filter(|(field, _)| *field != "messages")
                    .map(|(field, value)| format!("{field}: {value}"))
                    .collect();
                wrap(&format!("  {name} ({})", fields.join(", ")), 6, look)
            });
            parts.extend((!features.is_empty()).then(|| heading(title, look) + &entries.collect::<String>()));
        }
        parts.push(
            heading("Rules", look)
                + &self
                    .rules
                    .iter()
                    .map(|(field, value)| wrap(&format!("  {field}: {value}"), 6, look))
                    .collect::<String>(),
        );
        parts.join("\n")
    }

    fn csv(&self) -> String {
        let at_levels =
            self.classes.iter().flat_map(|(name, class)| class.levels.iter().map(move |at| (name, at)));
        let rows = at_levels.flat_map(|(class, at)| {
            at.stats.iter().map(move |(stat, value)| {
                vec![
                    Field::from(class.as_str()),
                    f64::from(at.level).into(),
                    stat.as_str().into(),
                    (*value).into(),
                ]
            })
        });
        csv(["class", "level", "stat", "value"], rows)
    }
}
