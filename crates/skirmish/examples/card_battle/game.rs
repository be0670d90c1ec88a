//! Plays the battle by lines: a number makes that move, `? NUMBER` previews it, and `undo` takes the last one back.

use std::error::Error;
use std::io::{BufRead, Write};

use skirmish::{BattleSetup, Engine, Status};

use super::screen;

pub(crate) fn play(input: impl BufRead, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let engine = Engine::new();
    let scenario = engine.parse(include_str!("battle.ron"))?;
    let mut battle = engine.start(BattleSetup::new(&scenario).player("Mage"))?;
    let (mut history, mut lines, mut previewed) = (Vec::new(), input.lines(), None);
    loop {
        let status = battle.run()?;
        for event in battle.take_events().iter().filter(|event| !event.text.is_empty()) {
            writeln!(out, "{}", event.text)?;
        }
        if status != Status::Waiting {
            return Ok(());
        }
        writeln!(out, "\n{}", screen::board(&battle, previewed.take().as_ref()).unwrap_or_default())?;
        writeln!(out, "{}", screen::hand(&battle).join("\n"))?;
        let choices = battle.prompt().choices().to_vec();
        for (choice, number) in choices.iter().zip(1..) {
            writeln!(out, "{number:3}. {choice}")?;
        }
        let Some(line) = lines.next().transpose()? else { return Ok(()) };
        let words = line.trim_start_matches('?').trim();
        let numbered = words.parse::<usize>().ok().and_then(|number| choices.get(number.checked_sub(1)?));
        match numbered.or_else(|| choices.iter().find(|choice| choice.to_string() == words)) {
            Some(choice) if line.starts_with('?') => previewed = Some(choice.clone()),
            Some(choice) => {
                history.push(battle.save()?);
                battle.submit(choice)?;
            }
            None if words == "undo"
                && let Some(saved) = history.pop() =>
            {
                battle.load(BattleSetup::restore(&scenario, saved))?
            }
            None => writeln!(out, "Type a number, `? NUMBER` or `undo`.")?,
        }
    }
}
