//! What the log says of an event, and about whom.

use skirmish_engine::{Event, EventKind};
use skirmish_formula::number::plain;

use crate::html::frame::{name, sentence};

const MAX_TEXT_LINES: usize = 20;

/// An event's line, if it has one. A change of health always shows, even if the ruleset keeps it silent.
pub(super) fn line(event: &Event, follows_line: bool) -> Option<String> {
    match &event.kind {
        EventKind::Expect { holds: true, .. } => None,
        EventKind::Expect { that, at, .. } => Some(sentence(&format!("FAILED: {that} ({at})"))),
        EventKind::End { .. } => Some("The battle ends".into()),
        // No line tells of a step that has yet to be taken.
        EventKind::React { who, subject, step: Some(_), .. }
            if who != subject && !event.text.trim().is_empty() && !event.text.contains(&**subject) =>
        {
            Some(sentence(&format!("{}, provoked by {subject}", event.text.trim_end())))
        }
        _ if !event.text.trim().is_empty() => {
            let mut lines =
                event.text.trim_matches('\n').split('\n').map(|line| sentence(&line.replace('\t', "  ")));
            let mut shown: Vec<_> = lines.by_ref().take(MAX_TEXT_LINES).collect();
            shown.extend(lines.next().map(|_| "…".into()));
            Some(shown.join("\n"))
        }
        EventKind::Damage { who, health, .. } | EventKind::Heal { who, health, .. } if !follows_line => {
            Some(format!("({} has {} health)", name(who), plain(*health)))
        }
        _ => None,
    }
}

/// The class of an event's line in `replay.css`.
pub(super) fn tone(kind: &EventKind) -> &'static str {
    use EventKind::*;
    match kind {
        FightStart { .. } | Round { .. } | FightEnd { .. } | End { .. } => "heading",
        Damage { .. } => "harm",
        Defeat { .. } | Expect { .. } => "defeat",
        Heal { .. } | Revive { .. } => "help",
        Apply { .. } | Skip { .. } => "status",
        React { .. } | Cancel { .. } | Redirect { .. } => "reaction",
        Switch { .. } | Shift { .. } | Cards { .. } | Upgrade { .. } | Choose { .. } => "change",
        Expire { .. } | Remove { .. } | Pool { .. } | Refused { .. } | Pass { .. } => "quiet",
        _ => "plain",
    }
}

/// The character that an event is about, and the other one in it.
pub(super) fn parties(kind: &EventKind) -> [Option<&str>; 2] {
    use EventKind::*;
    match kind {
        Enter { who, source: other, .. }
        | Defeat { who, source: other, .. }
        | Attack { who, target: other, .. }
        | Cast { who, target: other, .. }
        | Use { who, target: other, .. }
        | Say { who, other, .. }
        | Switch { who, replaces: other, .. }
        | Walk { who, source: other, .. } => [Some(who), other.as_deref()],
        Damage { who, source, .. }
        | Heal { who, source, .. }
        | Pool { who, source, .. }
        | Revive { who, source, .. }
        | Apply { who, source, .. }
        | Cancel { who, source, .. }
        | Signal { who, source, .. }
        | React { who, subject: source, .. }
        | Redirect { who, target: source, .. } => [Some(who), Some(source)],
        Leave { who, .. }
        | Turn { who, .. }
        | Skip { who, .. }
        | Refused { who, .. }
        | Expire { who, .. }
        | Remove { who, .. }
        | Xp { who, .. }
        | LevelUp { who, .. }
        | Learn { who, .. }
        | Forget { who, .. }
        | Give { who, .. }
        | Equip { who, .. }
        | Unequip { who, .. }
        | Show { who, .. }
        | Item { who, .. }
        | Total { who, .. }
        | Pass { who, .. }
        | Choose { who, .. }
        | Recharge { who, .. }
        | Shift { who, .. }
        | Cards { who, .. }
        | Upgrade { who, .. }
        | Place { who, .. }
        | Reach { who, .. } => [Some(who), None],
        _ => [None, None],
    }
}

/// For a part of a walk that goes on: the same without its path, and with a line that says where it has come to.
pub(super) fn walk_so_far(event: &Event) -> Option<Event> {
    let EventKind::Walk { who, path, next: Some(_), .. } = &event.kind else { return None };
    let ([x, y], mut told) = (path.last()?, event.clone());
    (told.text, told.explanation, told.vitals) =
        (format!("{who} gets as far as ({x}, {y})"), Vec::new(), None);
    if let EventKind::Walk { path, .. } = &mut told.kind {
        path.clear();
    }
    Some(told)
}
