//! Who stands where on a battle's map, as its events tell it.

mod marks;
mod text;

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use skirmish_engine::{Event, EventKind};
use skirmish_lab::Ground;
use skirmish_rules::Program;
use skirmish_rules::program::BattleMap;

use marks::Marks;

/// Follows a battle's events, and [draws](Self::text) its map as it is at the moment.
#[derive(Debug)]
pub struct Board {
    maps: Vec<Arc<BattleMap>>,
    /// As in the ruleset, so that [`BattleMap::terrain`] is an index.
    grounds: Vec<Ground>,
    pub(crate) map: Option<Arc<BattleMap>>,
    pub(crate) pieces: HashMap<Arc<str>, Piece>,
    teams: IndexSet<Arc<str>>,
    marks: Marks,
    entries: usize,
}

/// A character.
#[derive(Debug)]
pub(crate) struct Piece {
    /// How many entered before it.
    pub(crate) number: usize,
    team: usize,
    /// The few letters that stand for it.
    pub(crate) mark: String,
    pub(crate) at: Option<[u32; 2]>,
    pub(crate) stands: bool,
}

impl Board {
    /// For a battle of `program`, before its first event.
    pub fn new(program: &Program) -> Self {
        Self {
            maps: program.script.maps.iter().cloned().collect(),
            grounds: program.rules.terrain.iter().map(|terrain| Ground::new(terrain, program)).collect(),
            map: None,
            pieces: HashMap::new(),
            teams: IndexSet::new(),
            marks: Marks::default(),
            entries: 0,
        }
    }

    /// Takes the next event, and says whether the drawing may have changed.
    pub fn push(&mut self, event: &Event) -> bool {
        if self.maps.is_empty() {
            return false;
        }
        match &event.kind {
            EventKind::Map { grid, rows, .. } => {
                let map = self.maps.iter().find(|map| map.grid == *grid && *map.rows == **rows);
                self.lay(map.cloned());
            }
            EventKind::Enter { who, team, at, .. } => self.enter(who, team, *at),
            EventKind::Leave { who, .. } => {
                if let Some(piece) = self.pieces.remove(who) {
                    self.marks.release(&piece.mark);
                }
            }
            EventKind::Place { who, at, .. } => self.change(who, |piece| piece.at = Some(*at)),
            EventKind::Walk { who, path, .. } => {
                self.change(who, |piece| piece.at = path.last().copied().or(piece.at));
            }
            EventKind::Switch { who, replaces, at, .. } => {
                if let Some(leaver) = replaces {
                    self.change(leaver, |piece| piece.at = None);
                }
                self.change(who, |piece| piece.at = *at);
            }
            EventKind::Defeat { who, .. } => self.change(who, |piece| piece.stands = false),
            EventKind::Revive { who, .. } => self.change(who, |piece| piece.stands = true),
            _ => return false,
        }
        true
    }

    /// Changes to a map on which nobody has a place yet. With [`enter`](Self::enter), it catches up with
    /// a battle whose first events were not seen, such as a restored one.
    pub(crate) fn lay(&mut self, map: Option<Arc<BattleMap>>) {
        self.map = map;
        self.pieces.values_mut().for_each(|piece| piece.at = None);
    }

    /// Adds a character who stands, `at` an x and a y or off the map.
    pub fn enter(&mut self, who: &Arc<str>, team: &Arc<str>, at: Option<[u32; 2]>) {
        let index = self.teams.insert_full(team.clone()).0;
        let mark = self.marks.assign(who, team, index);
        self.pieces.insert(who.clone(), Piece { number: self.entries, team: index, mark, at, stands: true });
        self.entries += 1;
    }

    fn change(&mut self, who: &str, change: impl FnOnce(&mut Piece)) {
        if let Some(piece) = self.pieces.get_mut(who) {
            change(piece);
        }
    }
}
