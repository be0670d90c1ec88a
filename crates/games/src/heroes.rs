//! `heroes`: a command, then fields with `|` between them.

use skirmish_rules::{Action, CharacterBuilder};

use crate::error::{Mistake, quoted};
use crate::fields::{at_least, exactly, first_word, listed, name, number, one_of, whole};
use crate::referee::{Referee, action, name_taken};
use crate::{Console, PlayError};

const USAGES: [&str; 6] = [
    "hero CLASS|NAME",
    "attack NAME|TARGET",
    "level NAME",
    "status NAME",
    "learn NAME|ABILITY|COST|DAMAGE",
    "cast NAME|INDEX|TARGET",
];

pub(crate) fn play(referee: &mut Referee, console: &mut Console<'_>) -> Result<(), PlayError> {
    let classes = referee.classes();
    console.hint(&format!(
        "Type one of these on each line; CLASS is {}. Ctrl-D ends the game.\n  {}",
        listed(&classes),
        USAGES.join("\n  ")
    ));
    while let Some(events) = console.ask(|line| referee.act(&read(line, &classes, referee)?))? {
        console.show(&events)?;
    }
    Ok(())
}

fn read(line: &str, classes: &[String], referee: &Referee) -> Result<Action, Mistake> {
    let (word, rest) = first_word(line);
    let fields: Vec<&str> = rest.split('|').map(str::trim).filter(|_| !rest.is_empty()).collect();
    let commands = USAGES.map(|usage| first_word(usage).0);
    let [hero, attack, level, status, learn, cast] = USAGES;
    let known = |text: &str| {
        let name = name(text)?;
        if referee.knows(&name) {
            return Ok(name);
        }
        let help = "expected a name from an earlier `hero` line, in the same letter case";
        Err(Mistake::new(format!("unknown character {}", quoted(&name)), help))
    };
    Ok(match one_of("command", word, &commands)? {
        "hero" => {
            let [class, who] = exactly(hero, &fields)?;
            let (class, who) = (one_of("class", class, classes)?, name(who)?);
            if referee.knows(&who) {
                return Err(name_taken(&who));
            }
            Action::spawn([CharacterBuilder::new(&who, class)])
        }
        "attack" => {
            let [who, target] = exactly(attack, &fields)?;
            Action::attack(&known(who)?, &known(target)?)
        }
        "level" => action("LevelUp", &known(exactly::<1>(level, &fields)?[0])?),
        "status" => action("Show", &known(exactly::<1>(status, &fields)?[0])?),
        "learn" => {
            let [who, ability, cost, damage] = exactly(learn, &fields)?;
            action("Learn", &known(who)?)
                .text("ability", "Spell")
                .text("name", &name(ability)?)
                .param("cost", at_least(0.0, "the cost", number("the cost", cost)?)?)
                .param("damage", number("the damage", damage)?)
        }
        _ => {
            let [who, index, target] = exactly(cast, &fields)?;
            action("Cast", &known(who)?)
                .number("ability", whole("the index", index)?)
                .text("target", &known(target)?)
        }
    })
}
