//! A battle's log.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use skirmish_engine::{Event, EventKind};
use skirmish_rules::{printable, printable_json};

use crate::look::Look;

/// Writes an event's line, and under it any explanation.
pub fn write_text(out: &mut impl Write, event: &Event, look: Look) -> io::Result<()> {
    let own_words;
    let text = match &event.kind {
        EventKind::Expect { holds: true, .. } => return Ok(()),
        EventKind::Expect { that, at, .. } => {
            own_words = format!("FAILED: {} ({})", printable(that), printable(at));
            &own_words
        }
        // Its working would otherwise pass for that of the line before.
        EventKind::Pass { who, .. } if event.text.is_empty() && !event.explanation.is_empty() => {
            own_words = format!("({who} ends the turn)");
            &own_words
        }
        _ => &event.text,
    };
    for line in text.split('\n').filter(|_| !text.is_empty()) {
        let line = line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        writeln!(out, "{}", look.paint(style(&event.kind), &line))?;
    }
    let indent = 4 + text.len() - text.trim_start_matches(' ').len();
    let faint = |line: &String| look.paint(Style::new().dimmed(), &printable(line));
    event.explanation.iter().try_for_each(|line| writeln!(out, "{:indent$}{}", "", faint(line)))
}

/// Writes an event as one line of JSON.
pub fn write_json(out: &mut impl Write, event: &Event) -> io::Result<()> {
    writeln!(out, "{}", printable_json(&serde_json::to_string(event)?))
}

fn style(kind: &EventKind) -> Style {
    match kind {
        EventKind::Damage { .. } => AnsiColor::Red.on_default(),
        EventKind::Defeat { .. } | EventKind::Expect { .. } => AnsiColor::Red.on_default().bold(),
        EventKind::Heal { .. } | EventKind::Revive { .. } => AnsiColor::Green.on_default(),
        EventKind::Cast { .. } | EventKind::Use { .. } | EventKind::Enter { .. } => {
            AnsiColor::Cyan.on_default()
        }
        EventKind::Apply { .. } | EventKind::Skip { .. } => AnsiColor::Magenta.on_default(),
        EventKind::Xp { .. } | EventKind::LevelUp { .. } | EventKind::Give { .. } => {
            AnsiColor::Yellow.on_default()
        }
        EventKind::Round { .. } | EventKind::FightStart { .. } | EventKind::FightEnd { .. } => {
            Style::new().bold()
        }
        EventKind::React { .. } | EventKind::Cancel { .. } | EventKind::Redirect { .. } => {
            AnsiColor::Yellow.on_default()
        }
        EventKind::Switch { .. }
        | EventKind::Shift { .. }
        | EventKind::Cards { .. }
        | EventKind::Upgrade { .. }
        | EventKind::Choose { .. } => AnsiColor::Blue.on_default(),
        EventKind::Expire { .. }
        | EventKind::Pass { .. }
        | EventKind::Remove { .. }
        | EventKind::Pool { .. }
        | EventKind::Refused { .. } => Style::new().dimmed(),
        _ => Style::new(),
    }
}
