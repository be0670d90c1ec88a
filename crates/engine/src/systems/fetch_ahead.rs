//! Brings the characters that large battles are about to need into the cache. It changes nothing.
//!
//! Among thousands of characters nearly every look-up misses the cache, and the other systems would wait
//! for each miss in turn. This loop is so short that the processor waits for all battles' at once.

use std::hint::black_box;

use skirmish_rules::program::{CharacterId, Id};

use crate::battles::Battles;
use crate::state::{Battle, Next};

pub(crate) fn fetch_ahead(mut battles: Battles<'_, '_>) {
    battles.each(Next::Cast, |scene| {
        let Battle { flow, roster, .. } = &*scene.battle;
        let touch = |who: CharacterId| {
            let readings = roster.readings(who);
            u64::from(roster[who].row) ^ readings[0].to_bits() ^ readings[readings.len() - 1].to_bits()
        };
        let next_in_line = flow.line.before_last((flow.left as usize).wrapping_sub(1));
        let mut touched = next_in_line.map_or(0, |place| touch(place.who));
        if let Some(target) = flow.intent.target {
            // Its seat would say where its health is, but only after a wait of its own.
            let first = roster[CharacterId::new(0)].handle;
            touched ^= touch(target) ^ scene.characters.touch_health(first, target.index());
        }
        black_box(touched);
        Next::Cast
    });
}
