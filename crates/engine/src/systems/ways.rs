//! For exact odds: merges the paths through a calculation that have the same result.
//!
//! Of the 190 ways that a d20 attack can go, only about 20 differ in their result. A calculation
//! changes so little that all can be tried on the spot, and the whole pass replayed only for those.

use rustc_hash::FxHashMap;
use skirmish_formula::Progress;

use super::calculate::Stop;
use crate::scene::Scene;
use crate::state::{Battle, Way};

/// Past this many paths through one calculation, they are not merged.
const MAX_PATHS: usize = 100_000;

impl Scene<'_, '_> {
    /// Calculates effect by effect, and with a tape, along one of the ways that have different results.
    #[cold]
    pub(super) fn calculate_by_ways(&mut self) -> Stop {
        let Some(mut outer) = self.battle.dice.tape.take() else {
            return self.calculate_from(Progress::default());
        };
        if outer.is_at_end() {
            self.battle.dice.tape = Some(outer.lend());
            outer.ask_among(self.find_ways().unwrap_or_default());
            outer.inner = self.battle.dice.tape.take();
        }
        let Some(inner) = outer.take_way() else {
            self.battle.dice.tape = Some(outer);
            return self.calculate_from(Progress::default());
        };
        self.battle.dice.tape = Some(inner);
        let stop = self.calculate_from(Progress::default());
        outer.inner = self.battle.dice.tape.take();
        self.battle.dice.tape = Some(outer);
        stop
    }

    /// Goes down every path of the calculation, unless there are too many, and leaves all as it was.
    fn find_ways(&mut self) -> Option<Vec<Way>> {
        let Battle { agenda, journal, .. } = &*self.battle;
        let (frame, before) = (*agenda.top(), (agenda.pass.blow, agenda.effects, journal.effort));
        let locals = agenda.locals[frame.locals as usize..].to_vec();
        let (mut ways, mut places, mut result) = (Vec::<Way>::new(), FxHashMap::default(), Vec::new());
        for _ in 0..MAX_PATHS {
            let stop = self.calculate_from(Progress::default());
            let Battle { agenda, journal, dice, .. } = self.battle;
            let reached = std::mem::replace(agenda.top_mut(), frame);
            let amount = agenda.pass.blow.filter(|_| stop == Stop::Hit).map(|blow| blow.amount.millionths());
            result.clear();
            result.extend([
                reached.address.into(),
                stop as u64,
                amount.unwrap_or(-1) as u64,
                journal.fault.take().is_some().into(),
            ]);
            let changed = &mut agenda.locals[frame.locals as usize..];
            if !reached.finished || stop == Stop::Other {
                result.extend(changed.iter().map(|local| local.to_bits()));
            }
            changed.copy_from_slice(&locals);
            (agenda.pass.blow, agenda.effects, journal.effort) = before;
            let tape = dice.tape.as_mut().filter(|tape| tape.width() <= MAX_PATHS as f64)?;
            let place = places.get(&result).copied().unwrap_or(ways.len());
            if place == ways.len() {
                places.insert(result.clone(), place);
                ways.push(tape.way());
            }
            ways[place].probability += tape.probability();
            if !tape.advance() {
                return Some(ways);
            }
        }
        None
    }
}
