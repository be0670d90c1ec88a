//! Shows the working of formulas: `damage = attack_power[18] + 1d6[4] = 22`.

use std::ops::Range;

use skirmish_formula::number::plain;
use skirmish_formula::{Code, NumberFormat};
use skirmish_rules::program::*;

use super::{Eval, Mode};
use crate::character::Read;
use crate::state::{Journal, Parties};

/// Stats that read stats are shown down to this depth.
const DEEPEST: u8 = 4;

impl<C: Read> Eval<'_, C> {
    fn shows_working(&self) -> bool {
        self.journal.recording && !self.mode.muted && self.journal.working.len() < Journal::MAX_WORKING
    }

    pub(super) fn traced(&mut self, place: &Range<usize>, code: &Code<Variable>, locals: &[f64]) -> f64 {
        let value = code.value(locals, self);
        if !self.shows_working() {
            return value;
        }
        self.journal.marks.push((place.clone(), value));
        let stat = match code.variable() {
            Some(&Variable::Of(subject, Attribute::Stat(stat))) => Some((self.who(subject), stat)),
            _ => code.slot().and_then(|(bank, index)| self.stat_in(bank, index)),
        };
        if let Some((who, stat)) = stat.filter(|_| self.journal.explaining && self.mode.indent < DEEPEST) {
            self.nested(Parties::only(who), &[]).explain_stat(stat, value);
        }
        value
    }

    pub(super) fn explained(&mut self, formula: &Explained, locals: &[f64]) -> f64 {
        if !self.shows_working() {
            return formula.code.value(locals, self);
        }
        let (line, first_mark) = (self.journal.working.len(), self.journal.marks.len());
        self.mode.indent += 1;
        let value = formula.code.value(locals, self);
        self.mode.indent -= 1;
        let mut marks = self.journal.marks.split_off(first_mark);
        marks.sort_by_key(|(place, _)| place.end);
        let (mut text, mut written) = (String::new(), 0);
        for (place, value) in marks {
            text += &format!("{}[{}]", &formula.text[written..place.end], plain(value));
            written = place.end;
        }
        let text = (text + &formula.text[written..]).split_whitespace().collect::<Vec<_>>().join(" ");
        let label = &formula.label;
        self.insert_working(
            line,
            match label.as_str() {
                "if" | "when" | "until" | "requires" | "expected" => {
                    format!("{label} {text}: {}", if value == 0.0 { "no" } else { "yes" })
                }
                _ => format!("{label} = {text} = {}", plain(value)),
            },
        );
        value
    }

    /// Says whom the working from `line` on is about.
    #[cold]
    pub(super) fn name_candidate(&mut self, line: usize, who: CharacterId) {
        let prefix = format!("{}: ", self.sight.roster[who].name(self.sight.program, who));
        let outermost = self.journal.working[line..].iter_mut().filter(|text| !text.starts_with(' '));
        outermost.for_each(|text| text.insert_str(0, &prefix));
    }

    fn insert_working(&mut self, line: usize, text: String) {
        let text = format!("{}{text}", "  ".repeat(self.mode.indent.into()));
        self.journal.working.insert(line, text);
    }

    /// Shows where one of the owner's stats comes from, unless it is a plain number.
    fn explain_stat(&mut self, stat: StatId, value: f64) {
        let (sight, who, line) = (self.sight, self.owner(), self.journal.working.len());
        let (base, grown) = self.base(stat);
        let signed = |value| NumberFormat { decimals: None, plus: true }.print(value);
        let mut parts = Vec::from_iter((grown != 0.0).then(|| format!("{} from levels", signed(grown))));
        let mode = self.mode;
        self.mode = Mode { muted: true, ..mode };
        sight.modifiers(who, stat, |active| {
            let amount = self.modifier_amount(&active);
            let change = match active.modifier.operation {
                Operation::Add => signed(amount),
                Operation::Percent => signed(amount) + "%",
                Operation::Multiply => format!("x{}", plain(amount)),
            };
            let stacks =
                if active.stacks > 1.0 { format!(" ({} stacks)", active.stacks) } else { String::new() };
            parts.push(format!("{change} from {}{stacks}", sight.program.rules.label(active.from)));
        });
        self.mode = mode;
        if !parts.is_empty() {
            let (name, stat) = (sight.roster[who].name(sight.program, who), &sight.program.rules.stats[stat]);
            let text = format!(
                "{name}'s {stat} is {}: base {}, {}",
                plain(value),
                plain(base - grown),
                parts.join(", ")
            );
            self.journal.working[line..].iter_mut().for_each(|inner| inner.insert_str(0, "  "));
            self.insert_working(line, text);
        }
        // A formula that reads a stat twice explains it once.
        let (earlier, new) = self.journal.working.split_at(line);
        if !new.is_empty() && earlier.windows(new.len()).any(|lines| lines == new) {
            self.journal.working.truncate(line);
        }
    }
}
