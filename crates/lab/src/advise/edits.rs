//! Changes to one character's tactics that are worth trying: a line less, or a line more for a move that good
//! play makes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use skirmish_rules::program::{CharacterId, Id, Member, TeamId};
use skirmish_rules::{Program, Scenario, Setting};

use crate::play::{MoveCount, MoveCounts};

/// The most of a move's targets that are tried by name.
const NAMED_TARGETS: usize = 4;

/// A change to one list of tactics.
#[derive(Clone)]
pub(super) struct Edit {
    /// The row of the character, or of the first of a `count`.
    pub(super) who: String,
    /// The place in its list.
    pub(super) position: usize,
    /// The line that is put there, or without a `habit`, that is taken out.
    pub(super) tactic: String,
    pub(super) habit: Option<Habit>,
    /// The path of the character's entry.
    pub(super) entry: String,
    /// The whole list with this change, each line as RON.
    pub(super) lines: Vec<String>,
    /// The path of the list that it changes, if that is not the character's own.
    pub(super) inherited_from: Option<String>,
}

impl Edit {
    /// The setting that makes the change. It has every line, since a character's list replaces its class's.
    pub(super) fn setting(&self) -> Setting {
        Setting::written(&format!("{}.tactics", self.entry), format_args!("[{}]", self.lines.join(", ")))
    }
}

/// A move, and when or at whom it is made.
#[derive(Clone)]
pub(super) struct Habit {
    pub(super) action: String,
    /// Completes the move's name: `on Vex`.
    pub(super) manner: String,
    /// A tactic's other fields.
    fields: String,
}

/// The edits worth trying for the tactics of each of the team's characters who are there from the start.
pub(super) fn suggest(scenario: &Scenario, team: TeamId, counts: &MoveCounts) -> Vec<Edit> {
    let (program, mut edits, mut first) = (scenario.program(), Vec::new(), 0);
    let opening = &(*program.script.cast)[..program.script.opening_cast];
    for (index, members) in opening.chunk_by(|a, b| a.profile == b.profile).enumerate() {
        let own = counts.range((first, String::new())..(first + members.len(), String::new()));
        first += members.len();
        let mut moves = BTreeMap::<&str, MoveCount>::new();
        own.for_each(|((_, action), count)| moves.entry(action).or_default().merge(count.clone()));
        if members[0].team == team {
            let habits = moves.iter().flat_map(|(action, count)| habits(program, action, count));
            edits.extend(of_entry(program, index, members, &Vec::from_iter(habits)));
        }
    }
    edits
}

fn habits(program: &Program, action: &str, count: &MoveCount) -> Vec<Habit> {
    let habit = |manner: &str, fields: &str| Habit {
        action: action.into(),
        manner: manner.into(),
        fields: fields.into(),
    };
    let mut targets: Vec<(&Arc<str>, u64)> =
        count.made.iter().filter_map(|(target, times)| Some((target.as_ref()?, *times))).collect();
    let mut habits =
        vec![habit("", ""), habit("when below half health", r#", when: "health < max_health / 2""#)];
    if count.aimed > 0 {
        habits.extend([
            habit("on whoever has the least health", r#", target: Lowest(by: "target.health")"#),
            habit("on whoever has the most health", r#", target: Highest(by: "target.health")"#),
            habit(
                "on the weakest below half health",
                r#", when: "target.health < target.max_health / 2", target: Lowest(by: "target.health")"#,
            ),
        ]);
        targets.retain(|(name, _)| {
            program.character(name).is_some_and(|id: CharacterId| id.index() < program.script.opening_cast)
        });
        targets.sort_by_key(|(_, times)| Reverse(*times));
        for (name, _) in targets.into_iter().take(NAMED_TARGETS) {
            let word = if name.chars().all(|c| c.is_ascii_alphabetic()) {
                name.to_string()
            } else {
                format!("'{name}'")
            };
            habits
                .push(habit(&format!("on {name}"), &format!(", when: {:?}", format!("is(target, {word})"))));
        }
    }
    habits
}

/// Each line taken out, and each habit put at each place.
fn of_entry(program: &Program, index: usize, members: &[Member], habits: &[Habit]) -> Vec<Edit> {
    let by_name = Setting::path_of(&["characters", &members[0].name]);
    let entry = if program.written_at(&by_name).is_ok() { by_name } else { format!("characters.{index}") };
    let class = program.class_name(program.script.profiles[members[0].profile].class);
    let (own, of_class) = (format!("{entry}.tactics"), Setting::path_of(&["classes", class, "tactics"]));
    let is_written = |list: &&String| program.written_at(list).is_ok_and(|lists| lists[0].is_some());
    let list = [&own, &of_class].into_iter().find(is_written);
    // A written line is compiled once for each ability that its tag stands for, so the lines come from their list.
    let lines = list.and_then(|list| program.written_at(&format!("{list}.*")).ok()).unwrap_or_default();
    let lines = Vec::from_iter(lines.into_iter().flatten());
    let inherited_from = list.filter(|list| **list != own).cloned();
    let edit = |position: usize, habit: Option<&Habit>| {
        let mut lines = lines.clone();
        let tactic = match habit {
            Some(Habit { action, fields, .. }) => {
                lines.insert(position, format!("(use: {action:?}{fields})"));
                lines[position].clone()
            }
            None => lines.remove(position),
        };
        Edit {
            who: program.script.rows[members[0].row as usize].clone(),
            position,
            tactic,
            habit: habit.cloned(),
            entry: entry.clone(),
            lines,
            inherited_from: inherited_from.clone(),
        }
    };
    let added =
        habits.iter().flat_map(|habit| (0..=lines.len()).map(move |position| (position, Some(habit))));
    let removed = (0..lines.len()).map(|position| (position, None));
    removed.chain(added).map(|(position, habit)| edit(position, habit)).collect()
}
