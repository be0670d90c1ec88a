//! Searches that think on a thread of their own, so that no frame waits for them.

use std::thread::JoinHandle;

use bevy_ecs::prelude::*;
use skirmish_engine::Intent;
use skirmish_engine::control::{self, DueSearch};

use crate::{Battle, Diagnostic};

/// On a battle: the search for the decision that it waits for.
#[derive(Component)]
struct Thinking {
    about: DueSearch,
    thread: JoinHandle<Result<Intent, Box<Diagnostic>>>,
}

/// Starts the search that a battle waits for. One that is out of date ends first, so that threads cannot pile up.
pub(super) fn begin(world: &mut World, battle: Entity) {
    let Some(due) = control::due_search(world, battle).filter(|_| world.get::<Thinking>(battle).is_none())
    else {
        return;
    };
    let copy = Battle::copy_of(world, battle);
    match std::thread::Builder::new()
        .stack_size(skirmish_lab::STACK_BYTES)
        .spawn(move || Battle::search(copy, due.playouts))
    {
        Ok(thread) => _ = world.entity_mut(battle).insert(Thinking { about: due, thread }),
        // A browser has no threads.
        Err(_) => {
            let answer = Battle::search(Battle::copy_of(world, battle), due.playouts);
            control::answer(world, battle, answer);
            control::hold(world, battle);
        }
    }
}

/// Makes the move of a battle's search, if that has ended and the battle is still as the search found it.
pub(super) fn finish(world: &mut World, battle: Entity) {
    if world.get::<Thinking>(battle).is_some_and(|thinking| thinking.thread.is_finished())
        && let Some(Thinking { about, thread }) = world.entity_mut(battle).take()
        && control::due_search(world, battle) == Some(about)
    {
        let panicked = |_| {
            Err(Diagnostic::plain("the search has panicked", "the panic's own message says where").into())
        };
        control::answer(world, battle, thread.join().unwrap_or_else(panicked));
    }
}
