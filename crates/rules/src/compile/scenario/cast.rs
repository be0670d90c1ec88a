//! Declares a scenario's characters, and gives each its name and its row in reports.
//!
//! A run spawns the same entry again and again, each time as new characters. Those who are there together must differ
//! in name, so a late arrival gets the next number, unless the earlier bearers of its name are sure to be out by then.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::compiler::ScenarioCompiler;
use crate::program::*;
use crate::spec::{self, Action, Literal};

/// A `count` above this is one row of a breakdown, rather than a row for each.
const LARGEST_LISTED_GROUP: u32 = 8;

/// Where a list of characters stands.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::compile) enum Site {
    /// In the opening cast, or in a host's action. Neither may roll dice.
    Fixed,
    /// In a `Spawn` that is in no other action.
    Queue,
    Nested,
}

/// An entry of a list of characters, as one lap has it.
pub(in crate::compile) struct Entry<'a> {
    written: &'a spec::Character,
    profile: ProfileId,
    ids: Range<usize>,
    /// Whether the entry is one character, which actions call by the entry's name whatever its number.
    is_single: bool,
    pub(in crate::compile) is_late: bool,
}

/// By the name of an entry, the highest number that a living character may have at one point of the queue, and the
/// team of all those characters if they share one. A name without a number counts as 1.
#[derive(Clone, Default)]
pub(in crate::compile) struct Taken<'a>(FxHashMap<&'a str, (u32, Option<&'a str>)>);

impl<'a> Taken<'a> {
    fn add(&mut self, name: &'a str, (number, team): (u32, Option<&'a str>)) {
        let known = self.0.entry(name).or_insert((number, team));
        *known = (known.0.max(number), known.1.filter(|_| known.1 == team));
    }

    /// Takes in what another branch of the queue has taken.
    pub(in crate::compile) fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(name, taken)| self.add(name, taken));
    }
}

#[derive(Default)]
pub(in crate::compile) struct Naming<'a> {
    pub(in crate::compile) taken: Taken<'a>,
    /// By the name of an entry, the last single character that it has given, and the `time` then.
    singles: FxHashMap<&'a str, (CharacterId, u32)>,
    /// It goes up wherever somebody may have left. A name that is given twice at one time is a slip.
    time: u32,
}

impl Naming<'_> {
    pub(in crate::compile) fn pass_time(&mut self) {
        self.time += 1;
    }

    /// Frees the names of the characters who are sure to be out after an action.
    pub(in crate::compile) fn follow(&mut self, action: &Action) {
        match action {
            Action::Fight { stop_unless: Some(winner), win: None, .. } => {
                self.taken.0.retain(|_, (_, team)| team.is_none_or(|team| team == winner.as_str()))
            }
            Action::Dismiss { who } if self.singles.contains_key(who.as_str()) => {
                self.taken.0.retain(|name, (number, _)| (*name, *number) != (who.as_str(), 1))
            }
            Action::Dismiss { who } => self.taken.0.retain(|_, (_, team)| *team != Some(who.as_str())),
            Action::Fight { .. } => {}
            _ => return,
        }
        self.pass_time();
    }
}

impl ScenarioCompiler<'_> {
    pub(in crate::compile) fn declare<'a>(
        &mut self,
        characters: &'a [spec::Character],
        site: Site,
        naming: &mut Naming<'a>,
    ) -> Vec<Entry<'a>> {
        characters.iter().map_while(|character| self.declare_entry(character, site, naming)).collect()
    }

    /// `None` if it is past a limit.
    fn declare_entry<'a>(
        &mut self,
        written: &'a spec::Character,
        site: Site,
        naming: &mut Naming<'a>,
    ) -> Option<Entry<'a>> {
        let (base, least_count) = (written.name.as_str(), u32::from(site != Site::Nested));
        let mut number = |formula: &Option<spec::Formula>, what, least, most| match formula {
            Some(formula) if site != Site::Fixed => self.rolled(formula, what, [least, most]),
            _ => (self.bounded_formula(formula.as_ref(), what, most).unwrap_or(1), None),
        };
        let (level, rolled_level) = number(&written.level, "level", 1, MAX_LEVEL);
        let (count, rolled_count) = number(&written.count, "count", 0, MAX_CHARACTERS as u32);
        let has_dice = rolled_level.is_some() || rolled_count.is_some();
        if let Some(zero) = written.count.as_ref().filter(|_| count < least_count && !has_dice) {
            self.error(zero.span, "`count` cannot be 0", "give a whole number from 1");
        }
        let is_apart = site == Site::Nested || has_dice;
        let is_single = count == 1
            && written.count.as_ref().is_none_or(|count| match is_apart {
                true => matches!(count.value, Literal::Number(_)),
                false => !self.program.symbols.numbered.contains_key(base),
            });
        let earlier = naming.singles.get(base).copied().filter(|_| is_single);
        let is_late = is_apart || earlier.is_some();
        // A character of an unknown class still takes its name, so that its actions are no errors too.
        let mut profile = self.character_profile(written, level).unwrap_or_default();
        profile.late = is_late.then(|| LateArrival { count: rolled_count, level: rolled_level }.into());
        self.entry_fits(written, &profile, count, !is_single).then_some(())?;
        if profile.reserve {
            let uses = &mut self.program.uses;
            (uses.reserves, uses.formation, uses.dead_ends) = (true, true, true);
        }
        let (team_name, first) =
            (written.team.as_ref().unwrap_or(&written.name), self.program.script.cast.len());
        self.check_name(&written.name);
        self.check_name(team_name);
        let Program { symbols, script, .. } = &mut *self.program;
        let team = *symbols
            .teams
            .entry(team_name.value.clone())
            .or_insert_with(|| script.teams.push(team_name.as_str().into()));
        let (profile, given) =
            (script.profiles.push(profile), symbols.numbered.get(base).copied().unwrap_or(0));
        let before = match (is_late, is_single) {
            (true, _) => naming.taken.0.get(base).map_or(0, |taken| taken.0),
            (false, true) => 0,
            (false, false) => given,
        };
        for number in before + 1..=before + count {
            let is_bare = is_single && number == 1;
            let name: Arc<str> = if is_bare { base.into() } else { format!("{base} {number}").into() };
            let namesake = self.program.character(&name);
            let is_own = if is_bare { earlier.is_some() } else { number <= given };
            if (namesake.is_some() && !is_own) || earlier.is_some_and(|(_, time)| time == naming.time) {
                let message =
                    format!("there is already a character named `{}`", if is_single { base } else { &name });
                self.error(
                    written.name.span,
                    message,
                    "give each its own name, or use `count`, which numbers them",
                );
                continue;
            }
            let row = self.row_of(base, &name, is_late, [number - before, count]);
            let predecessor = earlier.map(|(who, _)| who).or(namesake);
            let Program { symbols, script, .. } = &mut *self.program;
            let class = |profile| script.profiles[profile].class;
            let is_mixed = |other: &Member| other.has_mixed_classes || class(other.profile) != class(profile);
            let has_mixed_classes = predecessor.is_some_and(|who| is_mixed(&script.cast[who]));
            let member =
                Member { name: name.clone(), team, profile, row, namesake, predecessor, has_mixed_classes };
            let id = script.cast.push(member);
            symbols.characters.insert(name, id);
            if is_single {
                naming.singles.insert(base, (id, naming.time));
            }
        }
        if count > 0 {
            naming.taken.add(base, (before + count, Some(team_name.as_str())));
            if !is_single || before > 0 {
                self.program.symbols.numbered.insert(base.into(), given.max(before + count));
            }
        }
        Some(Entry { written, profile, ids: first..self.program.script.cast.len(), is_single, is_late })
    }

    fn entry_fits(
        &mut self,
        written: &spec::Character,
        profile: &Profile,
        count: u32,
        is_numbered: bool,
    ) -> bool {
        let span = written.name.span;
        if self.program.script.cast.len() + count as usize > MAX_CHARACTERS {
            self.error(
                span,
                "these characters are past the limit of 1,000,000 in a battle",
                "lower a `count`",
            );
            return false;
        }
        self.characters_fit(profile, count, span)
            && (!profile.reserve || self.reserves_fit(count, span))
            && (!is_numbered || self.numbered_name_fits(&written.name))
    }

    /// The row of the character at a `place`, from 1, among the `count` of an entry. Late arrivals of one name share a row.
    fn row_of(&mut self, base: &str, name: &str, is_late: bool, [place, count]: [u32; 2]) -> u32 {
        let Program { symbols, script: Script { rows, .. }, .. } = &mut *self.program;
        if is_late {
            return *symbols.late_rows.entry(base.into()).or_insert_with(|| {
                rows.push(base.into());
                rows.len() as u32 - 1
            });
        } else if count <= LARGEST_LISTED_GROUP {
            rows.push(name.into());
        } else if place == 1 {
            rows.push(format!("{base} (x{count})"));
        }
        rows.len().saturating_sub(1) as u32
    }

    /// Has the actions from here on mean these characters by their names, and returns their ids.
    pub(in crate::compile) fn arrive(&mut self, entries: &[Entry<'_>]) -> Range<usize> {
        for Entry { written, profile, ids, is_single, .. } in entries {
            self.character_tactics(*profile, written);
            self.note_square(*profile, written.at.as_ref());
            let Program { symbols, script, .. } = &mut *self.program;
            // Without late arrivals, no name has a second bearer.
            for id in ids.clone().map(CharacterId::new).take_while(|_| !symbols.late_rows.is_empty()) {
                let names =
                    [Some(script.cast[id].name.clone()), is_single.then(|| written.name.as_str().into())];
                symbols.characters.extend(names.into_iter().flatten().map(|name| (name, id)));
            }
            symbols.arrived = ids.end;
        }
        entries.first().zip(entries.last()).map_or(0..0, |(first, last)| first.ids.start..last.ids.end)
    }
}
