//! Shows the working of formulas: `damage = attack_power[18] + 1d6[4] = 22`.

use std::ops::Range;

use skirmish_formula::number::plain;
use skirmish_formula::{Code, NumberFormat};
use skirmish_rules::program::*;

use super::formula::{Eval, Nesting};
use super::mode::Access;
use crate::observe::{Log, Observer};
use crate::state::Parties;

/// Stats that read stats are shown down to this depth.
const DEEPEST: u8 = 4;

impl<A: Access> Eval<'_, A> {
    /// The log, if this evaluation's working goes into it.
    fn shown_in(&mut self) -> Option<&mut Log> {
        self.observer.log().filter(|log| !self.nesting.muted && log.working.len() < Log::MAX_WORKING)
    }

    #[cold]
    pub(super) fn traced(&mut self, place: &Range<usize>, code: &Code<Variable>, locals: &[f64]) -> f64 {
        let value = code.value(locals, self);
        let Some(log) = self.shown_in() else { return value };
        log.marks.push((place.clone(), value));
        let explaining = log.explaining;
        let stat = match (code.variable(), code.slot().map(|(bank, slot)| (bank, Reading::in_slot(slot)))) {
            (Some(&Variable::Of(subject, Attribute::Stat(stat))), _) => Some((self.who(subject), stat)),
            (_, Some((bank, Reading::Stat(stat)))) => Some((self.parties[bank as usize], stat)),
            _ => None,
        };
        if let Some((who, stat)) = stat.filter(|_| explaining && self.nesting.indent < DEEPEST) {
            self.nested(Parties::only(who), &[]).explain_stat(stat, value);
        }
        value
    }

    #[cold]
    pub(super) fn explained(&mut self, formula: &Explained, locals: &[f64]) -> f64 {
        let start = self.shown_in().map(|log| (log.working.len(), log.marks.len()));
        let indent = self.nesting.indent;
        self.nesting.indent += u8::from(start.is_some());
        let value = formula.code.value(locals, self);
        self.nesting.indent = indent;
        if let Some(((line, first_mark), log)) = start.zip(self.observer.log()) {
            let text = with_values(formula, log.marks.split_off(first_mark), value);
            log.working.insert(line, "  ".repeat(indent.into()) + &text);
        }
        value
    }

    /// Adds some lines under the formula that is being explained, if one is.
    #[inline(always)]
    pub(super) fn explain_parts<I: Iterator<Item = String>>(&mut self, lines: impl FnOnce() -> I) {
        let indent = usize::from(self.nesting.indent);
        if let Some(log) = self.shown_in().filter(|log| log.explaining && indent > 0) {
            let room = Log::MAX_WORKING - log.working.len();
            log.working.extend(lines().take(room).map(|line| "  ".repeat(indent) + &line));
        }
    }

    /// Shows where one of the owner's stats comes from, unless it is a plain number.
    fn explain_stat(&mut self, stat: StatId, value: f64) {
        let (program, line, nesting) = (self.program, self.observer.working(), self.nesting);
        let (base, grown) = self.base(stat);
        let signed = |value| NumberFormat { decimals: None, plus: true }.print(value);
        let mut parts = Vec::from_iter((grown != 0.0).then(|| format!("{} from levels", signed(grown))));
        self.nesting = Nesting { muted: true, ..nesting };
        self.each_modifier(stat, |eval, active| {
            let amount = eval.modifier_amount(&active);
            let change = match active.modifier.operation {
                Operation::Add => signed(amount),
                Operation::Percent => signed(amount) + "%",
                Operation::Multiply => format!("x{}", plain(amount)),
            };
            let stacks =
                if active.stacks > 1.0 { format!(" ({} stacks)", active.stacks) } else { String::new() };
            parts.push(format!("{change} from {}{stacks}", program.rules.label(active.from)));
        });
        self.nesting = nesting;
        let (name, stat) = (self.roster.name(program, self.owner()), &program.rules.stats[stat]);
        let Some(log) = self.observer.log() else { return };
        if !parts.is_empty() {
            let (indent, value, base) =
                ("  ".repeat(nesting.indent.into()), plain(value), plain(base - grown));
            let parts = parts.join(", ");
            log.head_working(line, format!("{indent}{name}'s {stat} is {value}: base {base}, {parts}"));
        }
        // A formula that reads a stat twice explains it once.
        let (earlier, new) = log.working.split_at(line);
        if !new.is_empty() && earlier.windows(new.len()).any(|lines| lines == new) {
            log.working.truncate(line);
        }
    }
}

/// A formula's text with the values that were met in it, and its result.
fn with_values(formula: &Explained, mut marks: Vec<(Range<usize>, f64)>, value: f64) -> String {
    marks.sort_by_key(|(place, _)| place.end);
    let (mut text, mut written) = (String::new(), 0);
    for (place, value) in marks {
        text += &format!("{}[{}]", &formula.text[written..place.end], plain(value));
        written = place.end;
    }
    let text = (text + &formula.text[written..]).split_whitespace().collect::<Vec<_>>().join(" ");
    match formula.label.as_str() {
        label @ ("if" | "when" | "until" | "win" | "requires" | "expected") => {
            format!("{label} {text}: {}", if value == 0.0 { "no" } else { "yes" })
        }
        label => format!("{label} = {text} = {}", plain(value)),
    }
}
