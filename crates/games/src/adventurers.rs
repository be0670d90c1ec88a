//! `adventurers`: a JSON array of characters, then one of actions.

use std::collections::HashSet;

use skirmish_engine::Event;
use skirmish_rules::{Action, CharacterBuilder};

use crate::error::Mistake;
use crate::fields::{at_least, listed, name, number, one_of, whole};
use crate::json::{Object, Piece, Scanner};
use crate::referee::{Referee, action, name_taken};
use crate::{Console, PlayError};

const ACTIONS: [&str; 5] = ["attack", "special", "xp", "heal", "status"];

/// How far the input has come.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    BeforeParty,
    Party,
    BeforeActions,
    Actions,
    Done,
}

#[derive(Default)]
struct Reader {
    classes: Vec<String>,
    /// At a terminal, actions may go on coming, with or without brackets.
    typed: bool,
    stage: Stage,
    /// Each member's name and class. They are brought in when their array closes.
    party: Vec<(String, String)>,
    names: HashSet<String>,
}

pub(crate) fn play(referee: &mut Referee, console: &mut Console<'_>) -> Result<(), PlayError> {
    let mut reader =
        Reader { classes: referee.classes(), typed: console.terminal.input, ..Reader::default() };
    console.hint(&format!(
        "Type a JSON array of characters, whose type is {}. Then actions; Ctrl-D ends the game.\n{}",
        listed(&reader.classes),
        r#"  [{"type": "warrior", "name": "Thorin"}, {"type": "mage", "name": "Gandalf"}]
  [{"action": "attack", "attacker": 0, "target": 1}]   or "special"
  [{"action": "heal", "character": 1, "amount": 5}]    or "xp"
  [{"action": "status", "character": 1}]"#
    ));
    let mut scanner = Scanner::default();
    while let Some(line) = console.ask(|line| Ok(line.to_owned()))? {
        let (mut rest, before) = (line.as_str(), (reader.stage, reader.party.len()));
        while let Some(piece) = scanner.next(&mut rest, console.line()).transpose() {
            match piece.and_then(|piece| reader.take(piece, referee)) {
                Ok(events) => console.show(&events)?,
                Err(mistake) => {
                    console.complain(mistake)?;
                    scanner = Scanner::default();
                    reader.forget_line(before);
                    break;
                }
            }
        }
    }
    let unfinished = match (scanner.open_object(), reader.stage) {
        (Some(line), _) => Mistake::new("this object is never closed", "add the missing `}`").on_line(line),
        (_, stage) if stage == Stage::Done || reader.typed => return Ok(()),
        (_, Stage::BeforeParty) => Mistake::new("the input is empty", "expected two JSON arrays of objects"),
        (_, Stage::BeforeActions) => {
            Mistake::new("the input ends here, without the array of actions", "add it, or `[]` for none")
        }
        _ => Mistake::new("the input ends here, inside an array", "add the missing `]`"),
    };
    Err(console.stop(unfinished))
}

impl Reader {
    fn take(&mut self, piece: Piece, referee: &mut Referee) -> Result<Vec<Event>, Mistake> {
        let free = self.typed && self.stage >= Stage::BeforeActions;
        let mut events = Vec::new();
        match (self.stage, piece) {
            (Stage::BeforeParty, Piece::Open) => self.stage = Stage::Party,
            (Stage::Party, Piece::Object(mut object)) => {
                self.join(&mut object).map_err(|mistake| mistake.on_line(object.line))?
            }
            (Stage::Party, Piece::Close) => {
                for (name, class) in &self.party {
                    events.extend(referee.spawn(CharacterBuilder::new(name, class)).map_err(Mistake::fatal)?);
                }
                self.stage = Stage::BeforeActions;
            }
            (stage, Piece::Object(mut object)) if free || stage == Stage::Actions => {
                let done = self.action(&mut object).and_then(|action| referee.act(&action));
                events = done.map_err(|mistake| mistake.on_line(object.line))?;
            }
            _ if free => {}
            (Stage::BeforeActions, Piece::Open) => self.stage = Stage::Actions,
            (Stage::Actions, Piece::Close) => self.stage = Stage::Done,
            (stage, _) => {
                let message = match stage {
                    Stage::BeforeParty => "expected `[`, to begin the characters",
                    Stage::BeforeActions => "expected `[`, to begin the actions",
                    Stage::Party | Stage::Actions => "expected an object or `]`, found `[`",
                    Stage::Done => "expected the end of the input, after the actions",
                };
                return Err(Mistake::new(message, "the input is two JSON arrays of objects"));
            }
        }
        Ok(events)
    }

    /// Forgets the characters of a bad line, so that it can be typed again.
    fn forget_line(&mut self, (stage, members): (Stage, usize)) {
        if self.stage <= Stage::Party {
            self.stage = stage;
            self.party.drain(members..).for_each(|(name, _)| _ = self.names.remove(&name));
        }
    }

    fn join(&mut self, object: &mut Object) -> Result<(), Mistake> {
        let class = one_of("type", &object.take("type")?, &self.classes)?.to_owned();
        let name = name(&object.take("name")?)?;
        object.finish()?;
        if !self.names.insert(name.clone()) {
            return Err(name_taken(&name));
        }
        self.party.push((name, class));
        Ok(())
    }

    fn action(&self, object: &mut Object) -> Result<Action, Mistake> {
        let action = match one_of("action", &object.take("action")?, &ACTIONS)? {
            "attack" => Action::attack(self.member(object, "attacker")?, self.member(object, "target")?),
            "special" => action("Cast", self.member(object, "attacker")?)
                .number("ability", 0.0)
                .text("target", self.member(object, "target")?),
            "xp" => action("GainXp", self.member(object, "character")?).number("amount", amount(object)?),
            "heal" => action("Heal", self.member(object, "character")?).number("amount", amount(object)?),
            _ => action("Show", self.member(object, "character")?),
        };
        object.finish().map(|()| action)
    }

    /// The name of the member whose index is under `key`.
    fn member(&self, object: &mut Object, key: &'static str) -> Result<&str, Mistake> {
        let index = whole(&format!("`{key}`"), &object.take(key)?)?;
        let member = usize::try_from(index as i64).ok().and_then(|index| self.party.get(index));
        member.map(|(name, _)| name.as_str()).ok_or_else(|| {
            let help = match self.party.len() {
                0 => "the party is empty".into(),
                size => format!("expected an index from 0 to {}", size - 1),
            };
            Mistake::new(format!("`{key}` is {index}, which is outside the party"), help)
        })
    }
}

fn amount(object: &mut Object) -> Result<f64, Mistake> {
    at_least(0.0, "`amount`", number("`amount`", &object.take("amount")?)?)
}
