//! The descriptions of fields, variants and functions. They are read from the tables of the manual, so that the manual and
//! the editor say the same.

use std::sync::LazyLock;

use skirmish_rules::index::Term;

macro_rules! pages {
    ($($page:literal),*) => { [$(($page, include_str!(concat!("../../../../docs/", $page, ".md")))),*] };
}

const PAGES: [(&str, &str); 8] =
    pages!("rulesets", "scenarios", "combat", "turns", "runs", "map", "content", "formulas");

/// One row of one of the manual's tables.
struct Row {
    /// The row's page and the heading above it, as `page#Heading`.
    section: String,
    /// Each cell that is not empty, under its column's heading.
    cells: Vec<(&'static str, &'static str)>,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let mut rows = Vec::new();
    for (page, text) in PAGES {
        let (mut heading, mut columns) = ("", Vec::new());
        for line in text.lines() {
            let cells = line.strip_prefix('|').map(|cells| cells.split('|').map(str::trim));
            match cells {
                None if line.starts_with("##") => heading = line.trim_start_matches(['#', ' ']),
                None => columns.clear(),
                Some(cells) if columns.is_empty() => columns.extend(cells),
                Some(cells) => rows.push(Row {
                    section: format!("{page}#{heading}"),
                    cells: columns.iter().copied().zip(cells).filter(|(_, cell)| !cell.is_empty()).collect(),
                }),
            }
        }
    }
    rows
});

/// The sections whose tables describe the fields of a struct or the variants of an enum, the best first.
fn sections(owner: &str) -> &'static [&'static str] {
    const EFFECTS: &[&str] = &[
        "turns#Several actions",
        "turns#Reactions",
        "turns#Reserves and ranks",
        "turns#Choices",
        "turns#Cards",
        "map#Walking",
        "rulesets#Effects",
    ];
    match owner {
        "Scenario" => &["scenarios#Fields"],
        "Ruleset" => &["rulesets#Fields"],
        "Character" => &["scenarios#Characters"],
        "Class" => &["rulesets#Classes"],
        "Ability" | "BasicAttack" => &["rulesets#Abilities"],
        "Item" => &["rulesets#Items", "rulesets#Abilities"],
        "Status" => &["rulesets#Statuses", "rulesets#Abilities"],
        "Pool" => &["rulesets#Pools"],
        "Experience" => &["rulesets#Experience"],
        "Modifier" => &["rulesets#Modifiers"],
        "Tactic" => &["rulesets#Tactics"],
        "Trigger" => &["rulesets#Triggers"],
        "Select" | "Selector" => &["rulesets#Selectors"],
        "Effect" => EFFECTS,
        "Moment" => &["combat#Moments"],
        "TurnOrder" => &["combat#Turn order"],
        "Action" => &["runs#Actions that branch", "scenarios#Actions"],
        "Fight" => &["scenarios#Fights"],
        "Expectation" => &["scenarios#Metrics and expectations"],
        "Map" | "Terrain" => &["map#Maps and places"],
        "Area" => &["map#Ranges and areas"],
        "Import" => &["content#Importing sheets"],
        "Table" => &["content#Tables"],
        _ => &[],
    }
}

impl Row {
    /// The cells from the one that names what the row is about.
    fn subject_on(&self) -> &[(&'static str, &'static str)] {
        &self.cells[usize::from(self.cells.first().is_some_and(|(column, _)| *column == "Where"))..]
    }

    /// The names that it is about, each with whether brackets follow it.
    fn names(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let subject = self.subject_on().first().map_or("", |(_, cell)| cell);
        let mut brackets = 0;
        subject.split('`').skip(1).step_by(2).filter_map(move |code| {
            let code = code.trim_start_matches("area: ");
            let name = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
            // A signature is cut into several spans of code where it has fields in bold.
            let is_inside = brackets > 0;
            brackets += code.matches('(').count().cast_signed() - code.matches(')').count().cast_signed();
            let is_call = code[name.len()..].starts_with('(');
            (!is_inside && !name.is_empty() && (is_call || name == code)).then_some((name, is_call))
        })
    }

    fn markdown(&self) -> String {
        let [(_, subject), rest @ ..] = self.subject_on() else { return String::new() };
        let is_meaning =
            |column: &str| matches!(column, "Meaning" | "Value" | "Does" | "Gives" | "Order" | "Who");
        let meaning = rest.iter().filter(|(column, _)| is_meaning(column)).map(|(_, cell)| cell.to_string());
        let others = rest
            .iter()
            .filter(|(column, _)| !is_meaning(column))
            .map(|(column, cell)| format!("{column}: {cell}"));
        without_links(
            &Vec::from_iter([subject.to_string()].into_iter().chain(meaning).chain(others)).join("\n\n"),
        )
    }
}

/// A text with each `[label](target)` as its label, since an editor cannot follow the manual's links.
fn without_links(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("](")
        && let (Some(open), Some((_, after))) = (before.rfind('['), after.split_once(')'))
    {
        plain.extend([&before[..open], &before[open + 1..]]);
        rest = after;
    }
    plain + rest
}

fn rows_in(section: &'static str) -> impl Iterator<Item = &'static Row> {
    ROWS.iter().filter(move |row| row.section == section)
}

/// The description of a field or a variant, if it has a row of its own.
pub(super) fn of_term(term: &Term) -> Option<String> {
    let mut rows = sections(&term.owner).iter().flat_map(|section| rows_in(section));
    rows.find(|row| row.names().any(|(name, _)| name == term.name)).map(Row::markdown)
}

/// The functions and names that formulas have built in, each with whether it is a function, and its description.
pub(super) fn formula_words() -> impl Iterator<Item = (&'static str, bool, String)> {
    let is_about_words = |row: &&Row| {
        (row.section.starts_with("formulas#") || row.section.starts_with("map#"))
            && row
                .cells
                .first()
                .is_some_and(|(column, _)| matches!(*column, "Function" | "Formula" | "Name" | "Character"))
    };
    let words = ROWS.iter().filter(is_about_words).flat_map(|row| row.names().map(move |name| (name, row)));
    let words = words.filter(|((name, _), _)| !name.contains(|c: char| c.is_ascii_digit()));
    words.map(|((name, is_function), row)| (name, is_function, row.markdown()))
}

/// The keys of messages, each with its description.
pub(super) fn message_keys() -> impl Iterator<Item = (&'static str, String)> {
    let rows = rows_in("rulesets#Messages")
        .filter(|row| row.cells.first().is_some_and(|(column, _)| *column == "Key"));
    rows.flat_map(|row| row.names().map(move |(key, _)| (key, row.markdown())))
}
