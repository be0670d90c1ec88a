//! Takes a system through the battles that are waiting for it.

use bevy_ecs::entity::Entities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use skirmish_rules::Program;

use crate::Tally;
use crate::character::{Changes, CharacterData, Characters};
use crate::scene::Scene;
use crate::state::{Battle, Next, Places, Rulebook};

/// The components of a battle.
pub(crate) type BattleData = (&'static Rulebook, &'static mut Next, &'static mut Battle);

/// What the battles of a `World` share. It is one resource, since every system has to find each in every pass.
#[derive(Resource)]
pub(crate) struct Surroundings {
    pub(crate) tally: Tally,
    /// Whether all battles are of the same scenario.
    pub(crate) one_scenario: bool,
    /// Only where somebody may be looking for changes.
    pub(crate) changes: Option<Changes>,
}

/// Every battle in the `World`, with its characters.
#[derive(SystemParam)]
pub(crate) struct Battles<'w, 's> {
    battles: Query<'w, 's, BattleData>,
    characters: Query<'w, 's, CharacterData>,
    entities: &'w Entities,
    surroundings: ResMut<'w, Surroundings>,
}

impl Battles<'_, '_> {
    /// Calls `work` for each battle that waits for `wanted`. It returns what the battle needs next.
    #[inline(always)]
    pub(crate) fn each(&mut self, wanted: Next, mut work: impl FnMut(&mut Scene<'_, '_>) -> Next) {
        self.each_group(wanted, |program, battles, nexts, characters, tally, places| {
            visit(program, battles, nexts, characters, tally, places, |scene| Some(work(scene)));
        });
    }

    /// The same, for a step whose usual case takes no call. All battles try that first, in a loop that the
    /// compiler can keep in registers, and those for which it gives `None` are then taken `in_full`.
    #[inline(always)]
    pub(crate) fn each_usually(
        &mut self,
        wanted: Next,
        usual: impl Fn(&mut Scene<'_, '_>) -> Option<Next>,
        mut in_full: impl FnMut(&mut Scene<'_, '_>) -> Next,
    ) {
        self.each_group(wanted, |program, battles, nexts, characters, tally, places| {
            let left = visit(
                program,
                battles,
                nexts,
                characters,
                tally,
                places,
                #[inline(always)]
                |scene| usual(scene),
            );
            if !left.is_empty() {
                visit(program, battles, nexts, characters, tally, left, |scene| Some(in_full(scene)));
            }
        });
    }

    /// Calls `work` for groups of battles with one program, and the places of those that wait for `wanted`.
    #[inline(always)]
    fn each_group(
        &mut self,
        wanted: Next,
        mut work: impl FnMut(&Program, &mut [Battle], &mut [Next], &mut Characters<'_>, &mut Tally, Places),
    ) {
        let Surroundings { tally, one_scenario, changes } = self.surroundings.bypass_change_detection();
        let size = if *one_scenario { Places::MOST } else { 1 };
        let tables = self.battles.contiguous_iter_mut().expect("a battle's components are stored in tables");
        for (rulebooks, mut nexts, mut battles) in tables {
            let (nexts, battles) = (nexts.bypass_change_detection(), battles.bypass_change_detection());
            let mut groups = nexts
                .chunks_mut(size)
                .zip(battles.chunks_mut(size))
                .zip(rulebooks.chunks(size))
                .map(|((nexts, battles), rulebooks)| (wanted.places_among(nexts), nexts, battles, rulebooks))
                .filter(|(places, ..)| !places.is_empty())
                .peekable();
            if groups.peek().is_none() {
                continue;
            }
            let characters =
                &mut Characters::new(self.characters.reborrow(), self.entities, changes.as_mut());
            for (places, nexts, battles, rulebooks) in groups {
                let program = rulebooks[0].scenario.program();
                debug_assert!(rulebooks.iter().all(|other| std::ptr::eq(other.scenario.program(), program)));
                work(program, battles, nexts, characters, tally, places);
            }
        }
        self.mark_changes();
    }

    /// Calls `work` for one battle, whatever it waits for.
    #[inline(always)]
    pub(crate) fn one(&mut self, battle: Entity, work: impl FnOnce(&mut Scene<'_, '_>) -> Next) {
        let Ok((rulebook, mut next, battle)) = self.battles.get_mut(battle) else { return };
        let (program, battle) = (rulebook.scenario.program(), battle.into_inner());
        let Surroundings { tally, changes, .. } = self.surroundings.bypass_change_detection();
        *next = work(&mut Scene {
            program,
            battle,
            characters: &mut Characters::new(self.characters.reborrow(), self.entities, changes.as_mut()),
            tally,
        });
        self.mark_changes();
    }

    #[inline(always)]
    fn mark_changes(&mut self) {
        if let Some(changes) = &mut self.surroundings.bypass_change_detection().changes {
            changes.mark(&mut self.characters);
        }
    }
}

/// Does `work` for the battles at `places`, and returns the places of those that it has left as they wait.
///
/// Only as the arguments of a function of its own are these known not to overlap.
#[inline(never)]
fn visit(
    program: &Program,
    battles: &mut [Battle],
    nexts: &mut [Next],
    characters: &mut Characters<'_>,
    tally: &mut Tally,
    mut places: Places,
    mut work: impl FnMut(&mut Scene<'_, '_>) -> Option<Next>,
) -> Places {
    // Equal lengths let one bounds check serve for both.
    let (battles, mut left) = (&mut battles[..nexts.len()], Places::default());
    while let Some(place) = places.first() {
        match work(&mut Scene { program, battle: &mut battles[place], characters, tally }) {
            Some(next) => nexts[place] = next,
            None => left = left.and_first_of(places),
        }
        places.drop_first();
    }
    left
}
