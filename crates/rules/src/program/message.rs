//! The lines of the log: which there are, what each can mention, and what it says by default.

use skirmish_formula::Template;

use super::{Variable, Who};
use crate::Span;

/// A compiled message, with the place to blame if a placeholder has no answer.
#[derive(Clone, Debug)]
pub struct Message {
    /// What to render.
    pub template: Template<Variable, Text>,
    /// Where the message is written.
    pub span: Span,
}

/// A name in a message that stands for text.
#[derive(Clone, Copy, Debug)]
pub enum Text {
    /// A character's name.
    Name(Who),
    /// A character's class.
    Class(Who),
    /// A character's team.
    Team(Who),
    /// What the line is about: its ability, item, status or fight.
    Topic,
    /// The line's other word: its pool, its kind of damage or the winner.
    Detail,
}

/// The messages of a ruleset, a class or a feature.
#[derive(Clone, Debug, Default)]
pub struct Messages(pub(crate) Vec<(Line, Message)>);

impl Messages {
    /// Its message for a line, if it has one.
    pub fn get(&self, line: Line) -> Option<&Message> {
        self.0.iter().find(|(known, _)| *known == line).map(|(_, message)| message)
    }
}

/// What the message of a line can mention.
pub(crate) struct LineSpec {
    pub(crate) line: Line,
    pub(crate) key: &'static str,
    /// Of `owner`, `target`, `source`, `amount`, `stacks`, `dealt`, `area` and `params`, those that it has.
    pub(crate) has: &'static str,
    /// The names of [`Text::Topic`] and [`Text::Detail`].
    pub(crate) words: [&'static str; 2],
    pub(crate) default: &'static str,
}

macro_rules! lines {
    ($($line:ident $key:literal $has:literal $words:tt $default:literal;)*) => {
        /// A kind of line in the log.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Line {
            $(#[doc = concat!("The message `", $key, "`.")] $line,)*
        }

        pub(crate) const LINES: &[LineSpec] =
            &[$(LineSpec { line: Line::$line, key: $key, has: $has, words: $words, default: $default },)*];
    };
}

lines! {
    Attack "attack" "owner target source" ["", ""] "{name} attacks {target.name}";
    Announce "announce" "owner" ["", ""] "{name} attacks";
    Cast "cast" "owner target source area params" ["ability", ""]
        "{name} casts {ability}{if(area or is(target, owner), '', ' on {target.name}')}";
    Use "use" "owner target source area params" ["item", ""]
        "{name} uses {item}{if(area or is(target, owner), '', ' on {target.name}')}";
    Damage "damage" "owner target source amount dealt params" ["cause", "kind"] "{name} takes {amount} damage (HP {health})";
    Heal "heal" "owner target source amount params" ["cause", ""] "{name} heals {amount} (HP {health})";
    Restore "restore" "owner target source amount params" ["cause", "pool"] "{name} gains {amount} {pool}";
    Spend "spend" "owner target source amount params" ["cause", "pool"] "{name} loses {amount} {pool}";
    Defeat "defeat" "owner target source" ["", ""] "{name} is defeated!";
    Revive "revive" "owner target source" ["", ""] "{name} is back in the fight";
    Xp "xp" "owner amount" ["", ""] "{name} gains {amount} XP";
    LevelUp "level_up" "owner" ["", ""] "{name} reaches level {level}!";
    Apply "apply" "owner target source stacks params" ["status", ""] "{name} is {status}{if(stacks > 1, ' x{stacks}', '')}";
    Expire "expire" "owner target source stacks params" ["status", ""] "{name} is no longer {status}";
    Remove "remove" "owner target source stacks params" ["status", ""]
        "{name} is {if(stacks > 0, '{status} x{stacks}', 'no longer {status}')}";
    Skip "skip" "owner" ["status", ""] "{name} is {status} and loses the turn";
    Pass "pass" "owner" ["", ""] "{name} passes";
    React "react" "owner target source" ["", ""] "{name} reacts";
    ReactWith "react_with" "owner target source params" ["ability", ""] "{name} reacts with {ability}";
    Choose "choose" "owner" ["option", "choice"] "{name} chooses {option}";
    Pick "pick" "owner" ["option", "choice"] "";
    Decline "decline" "owner" ["option", "choice"] "{name} declines {choice}";
    Cancel "cancel" "owner source" ["what", ""] "{source.name} stops the {what}";
    Spare "spare" "owner source" ["what", ""] "{name} is spared the {what}";
    Redirect "redirect" "owner target source" ["what", ""] "The {what} goes to {target.name} instead";
    Signal "signal" "owner source amount" ["signal", ""] "";
    Recharge "recharge" "owner params" ["ability", ""] "{name}'s {ability} is recharged";
    Switch "switch" "owner target" ["", ""] "{name} comes in for {target.name}";
    ComeIn "come_in" "owner" ["", ""] "{name} comes in";
    Shift "shift" "owner" ["", ""] "{name} moves to rank {rank}";
    Walk "walk" "owner amount" ["", ""] "{name} moves to ({x}, {y})";
    Push "push" "owner source amount" ["", ""] "{name} is pushed to ({x}, {y})";
    DrawCards "draw_cards" "owner amount" ["cards", "pile"] "{name} draws {cards}";
    Discard "discard" "owner amount" ["cards", "pile"] "{name} discards {cards}";
    Exhaust "exhaust" "owner amount" ["cards", "pile"] "{name} exhausts {cards}";
    RemoveCards "remove_cards" "owner amount" ["cards", "pile"] "{name} takes {cards} out of the deck";
    GainCards "gain_cards" "owner amount" ["cards", "pile"] "{name} adds {cards} to the deck";
    Shuffle "shuffle" "owner amount" ["cards", "pile"] "{name} shuffles the discard pile";
    Upgrade "upgrade" "owner" ["card", "upgrade"] "{name} upgrades {card} to {upgrade}";
    PutCards "put_cards" "owner amount" ["cards", "pile"] "{name} gets {cards} ({pile})";
    Spawn "spawn" "owner" ["", ""] "{name} joins the battle";
    Summon "summon" "owner source" ["", ""] "{source.name} summons {name}";
    Leave "leave" "owner" ["", ""] "{if(alive, '{name} leaves', '')}";
    Learn "learn" "owner params" ["ability", ""] "{name} learns {ability}";
    Forget "forget" "owner params" ["ability", ""] "{name} forgets {ability}";
    Give "give" "owner amount params" ["item", ""] "{name} receives {item}{if(amount == 1, '', ' x{amount}')}";
    Equip "equip" "owner params" ["item", ""] "{name} equips {item}";
    Unequip "unequip" "owner params" ["item", ""] "{name} puts away {item}";
    Show "show" "owner" ["", ""] "{name} the {class} (level {level}): HP {health}/{max_health}";
    Item "item" "owner amount value params" ["item", ""] "{item}{if(amount == 1, '', ' x{amount}')}: {value} gold";
    Total "total" "owner value" ["", ""] "Total: {value} gold";
    NoAbility "no_ability" "owner" ["ability", ""] "{name} has no ability {ability}";
    NoItem "no_item" "owner" ["item", ""] "{name} has no {item}";
    CannotPay "cannot_pay" "owner params" ["ability", "pool"] "{name} does not have enough {pool} for {ability}";
    OnCooldown "on_cooldown" "owner params" ["ability", ""] "{name} cannot use {ability} again yet";
    NoUses "no_uses" "owner params" ["ability", ""] "{name} has no uses of {ability} left";
    NotInHand "not_in_hand" "owner params" ["ability", ""] "{name} has no {ability} in hand";
    NotAllowed "not_allowed" "owner params" ["ability", ""] "{name} cannot use {ability}";
    NoTarget "no_target" "owner" ["ability", ""] "{name} has no target";
    CannotAct "cannot_act" "owner" ["status", ""] "{name} is {status} and cannot act";
    IsDefeated "is_defeated" "owner" ["", ""] "{name} is already defeated";
    TargetDefeated "target_defeated" "owner target" ["", ""] "{name} cannot attack {target.name}, who is defeated";
    OutOfRange "out_of_range" "owner target" ["", ""] "{if(is(target, owner), '{name} has nobody in range', '{target.name} is out of range of {name}')}";
    InReserve "in_reserve" "owner target" ["", ""] "{target.name} is in reserve";
    FightStart "fight_start" "" ["fight", ""] "";
    Round "round" "" ["fight", ""] "Round {round}";
    Turn "turn" "owner" ["", ""] "";
    Victory "victory" "" ["fight", "winner"] "{winner} wins in round {round}";
    Draw "draw" "" ["fight", ""] "Nobody is left standing";
    Timeout "timeout" "" ["fight", ""] "The fight is still undecided after round {round}";
    Stopped "stopped" "" ["fight", ""] "The fight stops in round {round}";
}
