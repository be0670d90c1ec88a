//! A scenario, played from standard input.
//!
//! Somebody at a terminal is asked again after a slip. From a pipe that is an error, since every later line would
//! answer the wrong question.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use skirmish_lab::{Match, Menu, Suggestion};
use skirmish_report::words::{percent, rounded};
use skirmish_report::{Board, Glossary, log, menu, standings};
use skirmish_rules::printable;

use super::failure::{Ended, Failure};
use super::output;
use crate::lab::Verdict;
use crate::{Choice, Scenario};

/// No move is longer, and input without line ends must not fill the memory.
const LONGEST_LINE: u64 = 4_096;

/// What a line asks for.
enum Answer {
    Nothing,
    /// The choice at this place.
    Choose(usize),
    Walk([u32; 2]),
    Hint,
    Quit,
}

/// Plays to the end of the battle, or of the input.
pub(super) fn play(mut game: Match, scenario: &Scenario) -> Ended {
    let (mut out, look, mut board) = (output::stdout(), output::look(), Board::new(scenario.program()));
    let mut lines = Lines { is_typed: io::stdin().is_terminal(), count: 0 };
    let mut glossary = Glossary::default();
    loop {
        let prompt = game.advance(|event| {
            board.push(&event);
            log::write_text(&mut out, &event, look)
        });
        out.flush()?;
        let prompt = prompt??;
        let sightings = game.sightings();
        let news = prompt.as_ref().map(|prompt| glossary.news(&sightings, prompt, look));
        for part in [board.text(look), standings(&sightings, look), news.unwrap_or_default()] {
            write!(out, "{}{part}", if part.is_empty() { "" } else { "\n" })?;
        }
        let Some(prompt) = prompt else { return Verdict::Done.after(out.flush()) };
        write!(out, "\n{}", menu(&prompt, look))?;
        if !ask(&mut game, scenario, &prompt, &mut lines, &mut out)? {
            return Verdict::Done
                .after(writeln!(out, "The battle is left unfinished.").and_then(|()| out.flush()));
        }
        writeln!(out)?;
    }
}

/// Reads lines until one makes a move. False if the player has left.
fn ask(
    game: &mut Match,
    scenario: &Scenario,
    menu: &Menu,
    lines: &mut Lines,
    out: &mut impl Write,
) -> Result<bool, Failure> {
    let (program, choices) = (scenario.program(), &menu.listed[..]);
    let walking = if program.uses.map { "walk X Y, " } else { "" };
    loop {
        write!(out, "1-{}, {walking}hint or quit> ", choices.len())?;
        let Some(line) = lines.next(out)? else { return Ok(false) };
        let slip = match understand(&line, choices) {
            Some(Answer::Nothing) => continue,
            Some(Answer::Quit) => return Ok(false),
            Some(Answer::Choose(place)) => {
                game.choose(&choices[place]);
                return Ok(true);
            }
            Some(Answer::Walk([x, y])) if game.choose(&Choice::walk(x, y)) => return Ok(true),
            Some(Answer::Walk([x, y])) => format!("({x}, {y}) cannot be walked to now"),
            Some(Answer::Hint) => {
                writeln!(out, "{}", hint(&game.hint()?, choices, program.script.goal.is_some()))?;
                continue;
            }
            None => match &containing(&line, choices)[..] {
                places @ [_, _, ..] => {
                    let numbers = Vec::from_iter(places.iter().map(|place| (place + 1).to_string()));
                    format!("`{line}` could be any of the moves {}", numbers.join(", "))
                }
                _ => format!("`{line}` is not one of the moves"),
            },
        };
        let help =
            format!("give a number from 1 to {}, or words that only one line of the menu has", choices.len());
        if !lines.is_typed {
            out.flush()?;
            return Err(Failure::new(format!("line {}: {slip}", lines.count), help));
        }
        writeln!(out, "{}; {help}.", printable(&slip))?;
    }
}

fn understand(line: &str, choices: &[Choice]) -> Option<Answer> {
    let line = line.to_lowercase();
    // A move goes by its line in the menu, or by its name if no other has that.
    let only = |text: fn(&Choice) -> String| {
        let mut places = (0..choices.len()).filter(|place| text(&choices[*place]).to_lowercase() == line);
        places.next().filter(|_| places.next().is_none())
    };
    let numbered = line.parse::<usize>().ok().filter(|number| (1..=choices.len()).contains(number));
    let place = numbered.map(|number| number - 1).or_else(|| only(Choice::to_string));
    match (place, &line.split_whitespace().collect::<Vec<_>>()[..]) {
        (Some(place), _) => Some(Answer::Choose(place)),
        (_, []) => Some(Answer::Nothing),
        (_, ["h" | "hint" | "?"]) => Some(Answer::Hint),
        (_, ["q" | "quit"]) => Some(Answer::Quit),
        (_, ["walk", x, y]) => Some(Answer::Walk([x.parse().ok()?, y.parse().ok()?])),
        _ => {
            let by_words = || <[usize; 1]>::try_from(containing(&line, choices)).ok().map(|[place]| place);
            only(|choice| choice.action.name().into()).or_else(by_words).map(Answer::Choose)
        }
    }
}

/// The places of the choices whose line in the menu has these whole words. A bare number is never a word of one.
fn containing(words: &str, choices: &[Choice]) -> Vec<usize> {
    let padded = |text: &str| format!(" {} ", text.to_lowercase());
    let has_them = |place: &usize| padded(&choices[*place].to_string()).contains(&padded(words));
    (0..choices.len()).filter(|place| words.parse::<usize>().is_err() && has_them(place)).collect()
}

fn hint(Suggestion { choice, value, .. }: &Suggestion, choices: &[Choice], has_goal: bool) -> String {
    let number = choices.iter().position(|listed| listed == choice).map(|place| (place + 1).to_string());
    let answer = number.or(choice.at.map(|[x, y]| format!("walk {x} {y}"))).unwrap_or_default();
    let reason = match value {
        None => "is the only move".into(),
        Some(mean) if has_goal => format!("came to a mean of {} in a search", rounded(*mean)),
        Some(rate) => format!("won {} of its playouts in a search", percent(*rate, 0)),
    };
    format!("Hint: {answer}, {}, {reason}.", printable(&choice.to_string()))
}

/// Standard input.
struct Lines {
    is_typed: bool,
    count: u64,
}

impl Lines {
    /// The next line, trimmed. One that no terminal has shown is echoed, so that the output reads the same.
    fn next(&mut self, out: &mut impl Write) -> Result<Option<String>, Failure> {
        out.flush()?;
        let mut bytes = Vec::new();
        io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(|error| {
            Failure::new(format!("cannot read standard input: {error}"), "type the moves, or pipe them in")
        })?;
        self.count += 1;
        if bytes.len() as u64 == LONGEST_LINE {
            let message = format!("line {} is past the limit of 4,096 bytes", self.count);
            return Err(Failure::new(message, "give one move on each line"));
        }
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        if !self.is_typed || bytes.is_empty() {
            writeln!(out, "{}", printable(&line))?;
        }
        Ok((!bytes.is_empty()).then_some(line))
    }
}
