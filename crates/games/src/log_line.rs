//! `log-line`: people queue on a log, and the players must remember who is at the front.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use bevy_ecs::prelude::*;

use crate::fields::name;
use crate::{Console, PlayError};

/// The language of `log-line`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the name of a language")]
pub enum Language {
    #[default]
    English,
    German,
}

struct Wording {
    hint: &'static str,
    enter: &'static str,
    ask: &'static str,
    wrong: fn(&str, u64) -> String,
}

const ENGLISH: Wording = Wording {
    hint: "Type one name a line, and remember the order: the names will be hidden. Ctrl-D ends the game.",
    enter: "Enter a name:",
    ask: "Who is at the front?",
    wrong: |front, correct| format!("Wrong! {front} was at the front. Correct guesses: {correct}"),
};

const GERMAN: Wording = Wording {
    hint: "Ein Name pro Zeile. Merk dir die Reihenfolge: Die Namen werden verdeckt. Strg-D beendet das Spiel.",
    enter: "Gib bitte einen Namen ein:",
    ask: "Wer steht vorne?",
    wrong: |front, correct| format!("Falsch! Vorne stand {front}. Richtige Tipps: {correct}"),
};

#[derive(Component)]
struct Person {
    name: String,
}

/// Plays `log-line` with `width` people on the log, to a wrong guess or the end of the input.
pub fn log_line(width: NonZeroU32, language: Language, console: &mut Console<'_>) -> Result<(), PlayError> {
    let wording = match language {
        Language::English => ENGLISH,
        Language::German => GERMAN,
    };
    console.hint(wording.hint);
    let (mut world, mut log) = (World::new(), VecDeque::new());
    let (mut free_places, mut correct) = (width.get(), 0);
    loop {
        for _ in 0..free_places {
            console.say(wording.enter)?;
            let Some(name) = console.ask(name)? else { return Ok(()) };
            log.push_back(world.spawn(Person { name }).id());
        }
        console.clear()?;
        console.say(wording.ask)?;
        let Some(guess) = console.ask(name)? else { return Ok(()) };
        let front = log.pop_front().expect("the log is at least one wide, and full");
        let person = world.get::<Person>(front).expect("only people stand on the log");
        if person.name != guess {
            return console.say(&(wording.wrong)(&person.name, correct));
        }
        world.despawn(front);
        (free_places, correct) = (1, correct + 1);
    }
}
