//! Compiles terrain and maps, and where characters start on them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compiler::ScenarioCompiler;
use crate::program::*;
use crate::spec::{self, Action, Map, Name, Pair, Spanned};
use crate::{FileKind, Span};

const MAX_TERRAIN: usize = 256;
const MAX_COST: u32 = 1_000;
/// Each row takes as much memory as the widest can.
const MAX_ROWS_IN_ALL: usize = 100 * MAX_MAP_SIDE;

impl ScenarioCompiler<'_> {
    pub(in crate::compile) fn terrain(&mut self, scenario: &spec::Scenario) {
        let rules = &scenario.rules;
        let actions = scenario.actions.as_deref().unwrap_or_default();
        self.program.symbols.maps.has_coordinates = scenario.map.is_some()
            || rules.movement.is_some()
            || !rules.terrain.0.is_empty()
            || spec::any_action(actions, |action| matches!(action, Action::Fight { map: Some(_), .. }));
        let plain = |symbol, cost| Terrain { symbol, cost, blocks_sight: cost == 0, tags: Vec::new() };
        let mut all = vec![plain('.', 1), plain('#', 0)];
        for (name, written) in rules.terrain.iter() {
            let Ok(symbol) = name.parse::<char>() else {
                self.error(
                    name.span,
                    "a terrain is named by one character",
                    "write what stands for it in `rows`, such as `\"~\"`",
                );
                continue;
            };
            if all.len() == MAX_TERRAIN {
                self.error(
                    name.span,
                    "this ruleset is past the limit of 256 kinds of terrain",
                    "let some share a kind",
                );
                break;
            }
            let index = all.iter().position(|known| known.symbol == symbol).unwrap_or_else(|| {
                all.push(plain(symbol, 1));
                all.len() - 1
            });
            let cost = self.bounded_formula(written.cost.as_ref(), "cost", MAX_COST).unwrap_or(1) as u16;
            let blocks_steps = written.blocks_steps.unwrap_or(all[index].cost == 0);
            let tags = written.tags.iter().map(|tag| self.terrain_word(tag)).collect();
            let blocks_sight = written.blocks_sight.unwrap_or(all[index].blocks_sight);
            all[index] = Terrain { symbol, cost: if blocks_steps { 0 } else { cost }, blocks_sight, tags };
        }
        (self.program.rules.terrain, self.program.rules.allies_pass) = (all, rules.allies_pass);
    }

    fn terrain_word(&mut self, tag: &Name) -> Word {
        self.check_name(tag);
        let word = self.word(tag);
        self.program.rules.words[word].terrain = true;
        word
    }

    pub(in crate::compile) fn map(&mut self, written: &Spanned<spec::BattleMap>) -> Option<MapId> {
        let uses = &mut self.program.uses;
        (uses.map, uses.dead_ends) = (true, true);
        let rows = match (&written.rows, &written.size) {
            (Some(rows), None) => self.rows(rows, written.span)?,
            (None, Some(size)) => {
                let [width, height] = [size.0, size.1].map(|side| usize::try_from(side).unwrap_or(0));
                self.size_fits([width, height], size.span).then(|| vec![vec![0; width]; height])?
            }
            _ => {
                self.error(
                    written.span,
                    "a map has either `rows` or a `size`",
                    "write `rows: [\"..#\", \"...\"]`, or for an open one `size: (30, 1)`",
                );
                return None;
            }
        };
        let map = BattleMap::new(written.grid, &rows, &self.program.rules.terrain);
        Some(self.program.script.maps.push(Arc::new(map)))
    }

    fn size_fits(&mut self, [width, height]: [usize; 2], span: Span) -> bool {
        let total = self.program.symbols.maps.rows_in_all.saturating_add(height);
        if width == 0 || height == 0 {
            self.error(span, "this map has no squares", "make it at least 1 by 1");
        } else if width.max(height) > MAX_MAP_SIDE {
            self.error(
                span,
                format!("a map of {width} by {height} is past the limit of 256 by 256"),
                "let a square stand for more ground",
            );
        } else if total > MAX_ROWS_IN_ALL {
            self.error(
                span,
                "the maps are past the limit of 25,600 rows in all",
                "let fights share the scenario's `map`",
            );
        } else {
            self.program.symbols.maps.rows_in_all = total;
            return true;
        }
        false
    }

    /// Each square's index among the terrain.
    fn rows(&mut self, rows: &[Name], span: Span) -> Option<Vec<Vec<u8>>> {
        let (width, errors) = (rows.first().map_or(0, |row| row.chars().count()), self.problems.len());
        self.size_fits([width, rows.len()], span).then_some(())?;
        let mut kinds = Vec::new();
        for row in rows {
            let (terrain, length) = (&self.program.rules.terrain, row.chars().count());
            let kind = |(at, symbol)| {
                terrain
                    .iter()
                    .position(|known| known.symbol == symbol)
                    .map(|kind| kind as u8)
                    .ok_or((at, symbol))
            };
            match row.char_indices().take(width).map(kind).collect() {
                Err((at, symbol)) => {
                    let span =
                        self.program.draft.sources.within(row.span, &(at..at + char::len_utf8(symbol)));
                    let help = format!(
                        "`.` is open and `#` is wall; declare any other in the ruleset, as in `terrain: {{{:?}: (cost: 2)}}`",
                        symbol.to_string()
                    );
                    self.error(span, format!("unknown terrain `{symbol}`"), help);
                }
                Ok(_) if length != width => self.error(
                    row.span,
                    format!("this row has {length} squares, and the first has {width}"),
                    "make all rows equally long; `#` fills what is no part of the map",
                ),
                Ok(row) => kinds.push(row),
            }
        }
        (self.problems.len() == errors && kinds.len() == rows.len()).then_some(kinds)
    }

    /// Notes a character's `at`, which is on the map of the next fight.
    pub(in crate::compile) fn note_square(&mut self, profile: ProfileId, at: Option<&Pair>) {
        self.program.symbols.maps.unsettled.extend(at.map(|at| (profile, at.clone())));
    }

    /// Puts the characters who have arrived on this map.
    pub(in crate::compile) fn settle_squares(&mut self, map: Option<MapId>) {
        let mut taken = FxHashSet::default();
        for (profile, at) in std::mem::take(&mut self.program.symbols.maps.unsettled) {
            // Late arrivals may be in different branches of the queue.
            let Profile { reserve, late, .. } = &self.program.script.profiles[profile];
            let taken = if *reserve || late.is_some() { &mut FxHashSet::default() } else { &mut taken };
            self.program.script.profiles[profile].at = map.zip(self.square(map, &at, taken));
        }
    }

    /// A fight's `at`, for characters and for teams.
    pub(in crate::compile) fn fight_squares(&mut self, fight: &mut Fight, at: &Map<Pair>) {
        let mut taken = FxHashSet::default();
        for (name, at) in at.iter() {
            let Some(square) = self.square(fight.map, at, &mut taken) else { continue };
            match self.program.team(name).filter(|_| self.program.character(name).is_none()) {
                Some(team) => fight.team_squares.push((team, square)),
                None => fight.character_squares.extend(self.character(name).map(|who| (who, square))),
            }
        }
        fight.character_squares.sort_unstable();
    }

    fn square(&mut self, map: Option<MapId>, at: &Pair, taken: &mut FxHashSet<Square>) -> Option<Square> {
        let Some(map) = map.map(|map| &self.program.script.maps[map]) else {
            // A map that has an error has been reported.
            if !self.program.uses.map || self.problems.is_empty() {
                self.error(at.span, "there is no map for `at` to be on", GIVE_A_MAP);
            }
            return None;
        };
        let ((x, y), [width, height]) = (at.value, map.size());
        let (message, help) =
            match map.square([x, y].map(|coordinate| i32::try_from(coordinate).unwrap_or(-1))) {
                None => (
                    "is off the map",
                    format!("give an x from 0 to {} and a y from 0 to {}", width - 1, height - 1),
                ),
                Some(square) if !map.is_open(square) => (
                    "is a wall, or other ground that nobody can stand on",
                    "choose an open square; (0, 0) is the top left, and x comes first".into(),
                ),
                Some(square) if !taken.insert(square) => (
                    "is already somebody's square",
                    "choose another; those of a `count` spread out by themselves".into(),
                ),
                square => return square,
            };
        self.error(at.span, format!("({x}, {y}) {message}"), help);
        None
    }

    /// Reports a rule that needs a map, if it may be used without one.
    pub(in crate::compile) fn audit_maps(&mut self) {
        self.settle_squares(self.program.script.map);
        let (script, is_scenario) = (&self.program.script, self.program.draft.kind == FileKind::Scenario);
        let acts = || {
            script.steps.iter().any(|(step, _)| {
                matches!(step, Step::Act(..) | Step::Do(..) | Step::DoTeam(..) | Step::Expect(_))
            })
        };
        let lacks_one =
            script.fights.iter().any(|fight| fight.map.is_none()) || (script.maps.is_empty() && acts());
        if let Some((what, span)) = self
            .program
            .symbols
            .maps
            .needed_by
            .filter(|_| is_scenario && lacks_one && self.problems.is_empty())
        {
            let lacker =
                if script.maps.is_empty() { "this scenario has none" } else { "one of the fights has none" };
            self.error(span, format!("{what} needs a map, and {lacker}"), GIVE_A_MAP);
        }
    }
}

const GIVE_A_MAP: &str =
    "give the scenario one: `map: (size: (30, 1))` is plain distance, and `rows` draws one with walls";
