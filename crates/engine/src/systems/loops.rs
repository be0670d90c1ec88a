//! The loops within a list of effects: so many times, or once for each of some characters.

use skirmish_rules::program::{Address, CharacterId, Formula, Id, Selector};

use crate::scene::Scene;
use crate::state::Battle;

impl Scene<'_, '_> {
    #[inline(never)]
    pub(super) fn start_count(&mut self, slot: u32, times: &Formula) {
        let (times, start) = (self.eval_on_top().count(times), self.battle.agenda.top().locals);
        self.battle.agenda.locals[(start + slot) as usize] = times.into();
    }

    /// Puts the targets of a loop aside, and remembers the present one in the locals from `slot` on.
    #[inline(never)]
    pub(super) fn select(&mut self, slot: u32, selector: &Selector) {
        let picked = self.eval_on_top().pick(selector);
        let Battle { agenda, roster, .. } = self.battle;
        let frame = agenda.top();
        let remembered =
            [frame.parties.target.index() as f64, frame.target_was_down.into(), agenda.picked.len() as f64];
        let start = (frame.locals + slot) as usize;
        agenda.locals[start..start + 3].copy_from_slice(&remembered);
        agenda.picked.extend(picked.iter().rev().map(|who| (*who, !roster.stands(*who))));
    }

    /// Binds a loop's next target, passing over any who have fallen since they were picked. After the last
    /// it binds the one from before the loop, and goes on at `exit`.
    #[inline(always)]
    pub(super) fn next_target(&mut self, slot: u32, exit: Address) {
        let Battle { agenda, roster, .. } = self.battle;
        let remembered = &agenda.locals[(agenda.top().locals + slot) as usize..][..3];
        let mut next = None;
        while next.is_none() && f64::from(agenda.picked.len() as u32) > remembered[2] {
            next = agenda.picked.pop().filter(|(who, was_down)| *was_down || roster.stands(*who));
        }
        let bound = next.unwrap_or_else(|| (CharacterId::new(remembered[0] as usize), remembered[1] != 0.0));
        let frame = agenda.top_mut();
        (frame.parties.target, frame.target_was_down) = bound;
        if next.is_none() {
            frame.address = exit;
        }
    }

    /// Counts off one of the times that a loop has left, or goes on at `exit`.
    #[inline(always)]
    pub(super) fn count_down(&mut self, slot: u32, exit: Address) {
        let agenda = &mut self.battle.agenda;
        let place = (agenda.top().locals + slot) as usize;
        if agenda.locals[place] < 1.0 { agenda.top_mut().address = exit } else { agenda.locals[place] -= 1.0 }
    }
}
