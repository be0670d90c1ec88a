//! `--set PATH=VALUE`: changes the values that a path leads to in a scenario's tree.

use indexmap::IndexSet;
use skirmish_formula::did_you_mean;

use super::inherit::adopt;
use super::{Node, Value, read};
use crate::Span;
use crate::choices::Party;
use crate::diagnostic::Problem;
use crate::outline::{
    CHOICE_FIELDS, MAP_FIELDS, NAMED_SECTIONS, QUEUE_FIELDS, SCENARIO_FIELDS, Section, TABLE_FILE_FIELDS,
};
use crate::source::Sources;

struct Segment {
    name: String,
    span: Span,
    /// Whether the segment is a bare `*`, which stands for every entry.
    every: bool,
}

/// Applies the setting written at `span` to a scenario whose ruleset is inline.
pub(crate) fn apply_setting(scenario: &mut Node, sources: &Sources, span: Span) -> Result<(), Problem> {
    let (path, value_span) = split(sources.text(span), span)?;
    let last = &path[path.len() - 1];
    let value = value(sources, value_span, &path)?;
    let in_rules = if path[0].name == "rules" { &path[1..] } else { &path[..] };
    let names_file = |table: &Node| TABLE_FILE_FIELDS.iter().any(|field| table.get(field).is_some());
    let too_late = match in_rules {
        [tables, _, file] if tables.name == "tables" && TABLE_FILE_FIELDS.contains(&file.name.as_str()) => {
            Some(file)
        }
        [tables, table] if tables.name == "tables" && names_file(&value) => Some(table),
        [tables] if tables.name == "tables" && value.pairs().iter().any(|pair| names_file(&pair.1)) => {
            Some(tables)
        }
        _ => in_rules.first().filter(|first| matches!(first.name.as_str(), "extends" | "import" | "version")),
    };
    if let Some(field) = too_late {
        let message = format!("`{}` cannot be set, since the files have been read by now", field.name);
        return Err(Problem::error(
            field.span,
            message,
            "edit the file, or choose other rules with `rules=NAME`",
        ));
    }
    // A map merges with the one that it inherits; a part of anything else needs the whole around it.
    if let [section, name, field, rest @ ..] = in_rules
        && let Some(section) = Section::named(&section.name).filter(|_| !rest.is_empty())
        && let Some(rules) = scenario.get_mut("rules")
    {
        let needs_all = |value: &Node| !matches!(value.value, Value::Map(_)) || rest[0].every;
        adopt(rules, section, |record| name.every || record == name.name, &field.name, needs_all)?;
    }
    let (mut nodes, rest) = start(scenario, &path, span)?;
    for (index, segment) in rest.iter().enumerate() {
        if index + 1 == rest.len() && value.is_none() {
            nodes.retain_mut(|node| !remove(node, last));
        }
        nodes = descend(nodes, segment)?;
        // A table's new row is a map of its columns.
        if path[0].name == "tables" && index == 3 {
            let new_rows = nodes.iter_mut().filter(|row| matches!(row.value, Value::Record(..)));
            new_rows.for_each(|row| row.value = Value::Map(Default::default()));
        }
    }
    nodes.into_iter().for_each(|node| *node = value.clone());
    Ok(())
}

/// Each part of the path of the setting written at `span`, as a text, and then its value.
pub(crate) fn parts_of_setting(sources: &Sources, span: Span) -> Result<Vec<Node>, Problem> {
    let (path, value_span) = split(sources.text(span), span)?;
    let value = value(sources, value_span, &path)?;
    Ok(path
        .into_iter()
        .map(|part| Node::new(part.span, Value::Text(part.name.into())))
        .chain([value])
        .collect())
}

/// The bytes before the `=` of a setting, unless `text` is no setting.
pub(crate) fn path_length(text: &str) -> Option<usize> {
    split(text, Span::START).ok().map(|(_, value)| value.start as usize - 1)
}

/// The parts of a path, unless `text` is no path.
#[cfg(feature = "data")]
pub(crate) fn path_parts(text: &str) -> Option<Vec<String>> {
    let (parts, value) = split(&format!("{text}="), Span::START).ok()?;
    (value.start as usize == text.len() + 1).then(|| parts.into_iter().map(|part| part.name).collect())
}

/// The values that the setting written at `span` would replace. Where it would add one, there is `None`.
pub(crate) fn replaced_by(
    mut scenario: Node,
    sources: &Sources,
    span: Span,
) -> Result<Vec<Option<Node>>, Problem> {
    let (path, _) = split(sources.text(span), span)?;
    let (nodes, rest) = start(&mut scenario, &path, span)?;
    let written =
        |node: &mut Node| (node.span.source != span.source && !node.is_none()).then(|| node.clone());
    Ok(rest.iter().try_fold(nodes, descend)?.into_iter().map(written).collect())
}

/// The nodes that the beginning of a path names, and the rest of it.
fn start<'a, 'p>(
    scenario: &'a mut Node,
    path: &'p [Segment],
    span: Span,
) -> Result<(Vec<&'a mut Node>, &'p [Segment]), Problem> {
    match path {
        [first, ..] if first.every => {
            let help = "name the section first, as in `characters.*.level`";
            return Err(Problem::error(first.span, "a path cannot start with `*`", help));
        }
        [first, team, rest @ ..] if first.name == "teams" && !rest.is_empty() => {
            return Ok((members(scenario, team)?, rest));
        }
        [first, ..] if first.name == "teams" => {
            let help = "name a team and a field of its characters, as in `teams.heroes.level`";
            return Err(Problem::error(first.span, "a team has no value of its own", help));
        }
        [first, name, rest @ ..] if first.name == "characters" && name.every => {
            return Ok((at_least_one(characters(scenario), name)?, rest));
        }
        _ => {}
    }
    let lower = path[0].name.to_lowercase();
    if lower != path[0].name && SCENARIO_FIELDS.contains(&lower.as_str()) {
        let message = format!("unknown field `{}`", path[0].name);
        return Err(Problem::error(path[0].span, message, format!("did you mean `{lower}`?")));
    }
    let root = if SCENARIO_FIELDS.contains(&path[0].name.as_str()) {
        Some(scenario)
    } else {
        scenario.get_mut("rules")
    };
    let node =
        root.ok_or_else(|| Problem::error(span, "there is no ruleset to change", "set `rules` first"))?;
    if let [first, name, rest @ ..] = path
        && first.name == "characters"
        && (name.name.parse::<usize>().is_err() || character_names(node).contains(&name.name))
    {
        return Ok((vec![character(node, name)?], rest));
    } else if let [section, name, ..] = path
        && NAMED_SECTIONS.contains(&section.name.as_str())
        && !name.every
    {
        // A new name here would be a slip, and would change nothing.
        let known =
            node.get(&section.name).map_or(&[][..], Node::pairs).iter().filter_map(|pair| pair.0.text());
        if !known.clone().any(|key| key == name.name) {
            let message = format!("there is no `{}` in `{}`", name.name, section.name);
            return Err(Problem::error(name.span, message, did_you_mean(&name.name, known)));
        }
    }
    Ok((vec![node], path))
}

/// The parts of `nodes` that `segment` names.
fn descend<'a>(nodes: Vec<&'a mut Node>, segment: &Segment) -> Result<Vec<&'a mut Node>, Problem> {
    if !segment.every || nodes.is_empty() {
        return nodes.into_iter().map(|node| part(node, &segment.name, segment.span)).collect();
    }
    let mut entries = Vec::new();
    for node in nodes {
        match &mut node.value {
            Value::List(items) | Value::Tuple(_, items) => entries.extend(items),
            Value::Map(pairs) | Value::Record(_, pairs) => {
                entries.extend(pairs.iter_mut().map(|pair| &mut pair.1))
            }
            _ => {}
        }
    }
    at_least_one(entries, segment)
}

/// A `*` that stood for nothing would change nothing.
fn at_least_one<'a>(entries: Vec<&'a mut Node>, star: &Segment) -> Result<Vec<&'a mut Node>, Problem> {
    if entries.is_empty() {
        let help = "`*` stands for the entries that are written; name the one to add";
        return Err(Problem::error(star.span, "there is no entry here for `*` to stand for", help));
    }
    Ok(entries)
}

/// Removes what `segment` names from a map or a record, and says whether there was any.
fn remove(node: &mut Node, segment: &Segment) -> bool {
    match segment.every {
        true => node.pairs_mut().is_some_and(|pairs| !std::mem::take(pairs).is_empty()),
        false => node.take(&segment.name).is_some(),
    }
}

/// A name as it is written in a path.
pub fn path_part(name: &str) -> String {
    match name.contains(['.', '=']) || name == "*" || name.starts_with(['"', '\'']) || name.trim() != name {
        true if name.contains('"') => format!("'{name}'"),
        true => format!("\"{name}\""),
        false => name.into(),
    }
}

/// The parts of the path, and the place of the value.
fn split(text: &str, span: Span) -> Result<(Vec<Segment>, Span), Problem> {
    let part = |start: usize, end: usize| Span {
        start: span.start + start as u32,
        end: span.start + end as u32,
        ..span
    };
    let malformed =
        || Problem::error(span, "expected PATH=VALUE", "for example `classes.Warrior.stats.strength=17`");
    let (mut path, mut start) = (Vec::new(), 0);
    loop {
        let rest = &text[start..];
        let quoted =
            rest.chars().next().filter(|c| matches!(c, '"' | '\'')).and_then(|quote| rest[1..].find(quote));
        let skipped = quoted.map_or(0, |length| length + 2);
        let length = skipped + rest[skipped..].find(['.', '=']).ok_or_else(malformed)?;
        let name = quoted.map_or(rest[..length].trim(), |length| &rest[1..=length]);
        if name.is_empty() || path.len() > 100 {
            return Err(malformed());
        }
        let every = name == "*" && quoted.is_none();
        path.push(Segment { name: name.into(), span: part(start, start + length), every });
        start += length + 1;
        if rest[length..].starts_with('=') {
            return Ok((path, part(start, text.len())));
        }
    }
}

/// A value is RON, except that names and formulas need no quotes, which shells make awkward.
fn value(sources: &Sources, span: Span, path: &[Segment]) -> Result<Node, Problem> {
    let field = path[path.len() - 1].name.as_str();
    // A stat or a metric may be called what a field is, and `of` and `into` are text in some records.
    let is_text = matches!(path, [.., map, _] if MAP_FIELDS.iter().chain(NAMED_SECTIONS).any(|name| map.name == *name))
        || matches!(path, [.., list, _, _] if list.name == "expect" || list.name == "import");
    let takes_choice = (CHOICE_FIELDS.contains(&field) && !is_text)
        || field.parse::<usize>().is_ok()
        // A tactic's is a selector, and an action's a name.
        || (field == "target" && path.iter().any(|part| part.name == "tactics"))
        // A `Perform`'s is a party, and any other a formula.
        || (field == "by" && Party::NAMES.contains(&sources.text(span).trim().to_lowercase().as_str()))
        || path.iter().any(|part| part.name == "components");
    let takes_pair =
        path.iter().rev().take(2).any(|part| matches!(part.name.as_str(), "at" | "size" | "range"));
    let written = sources.text(span).trim();
    let is_message = field == "text" || path.iter().rev().skip(1).any(|part| part.name == "messages");
    let as_ron = match read(sources, span) {
        // No formula starts like this.
        Err(problem)
            if written.starts_with(['[', '{']) && !is_message && !matches!(field, "name" | "team") =>
        {
            return Err(problem);
        }
        result => result.ok(),
    };
    let as_ron = as_ron.filter(|node| match &node.value {
        // `7 // 2` is a division, not a number with a comment.
        _ if sources.text(node.span).len() < written.len() && !written.starts_with("Some") => false,
        Value::Tuple(None, pair) if pair.len() == 2 && takes_pair => true,
        Value::Word(_) | Value::Tuple(..) => takes_choice || node.is_none(),
        _ => true,
    });
    Ok(as_ron.unwrap_or_else(|| Node::new(span, Value::Text(sources.text(span).into()))))
}

/// Every list of characters: the scenario's own, and those of its `Spawn` actions.
fn characters(scenario: &mut Node) -> Vec<&mut Node> {
    let mut found = Vec::new();
    for (key, value) in scenario.pairs_mut().into_iter().flatten() {
        match (key.text(), &mut value.value) {
            (Some("characters"), Value::List(items)) => found.extend(items),
            (Some(field), Value::List(nested)) if QUEUE_FIELDS.contains(&field) => {
                found.extend(nested.iter_mut().flat_map(characters))
            }
            _ => {}
        }
    }
    found
}

fn name_of(node: &Node) -> Option<&str> {
    node.get("name")?.text()
}

fn character_names(scenario: &mut Node) -> Vec<String> {
    characters(scenario).iter().filter_map(|node| name_of(node).map(String::from)).collect()
}

fn character<'a>(scenario: &'a mut Node, name: &Segment) -> Result<&'a mut Node, Problem> {
    let help = did_you_mean(&name.name, character_names(scenario).iter().map(String::as_str));
    let mut matches = characters(scenario).into_iter().filter(|node| name_of(node) == Some(&name.name));
    match (matches.next(), matches.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => Err(Problem::error(name.span, format!("there is no character `{}`", name.name), help)),
        _ => {
            let help = "name one by its position, as in `characters.0` or `actions.2.characters.0`";
            Err(Problem::error(name.span, format!("several entries are named `{}`", name.name), help))
        }
    }
}

/// The characters of a team. One that names no team is a team of its own.
fn members<'a>(scenario: &'a mut Node, team: &Segment) -> Result<Vec<&'a mut Node>, Problem> {
    fn team_of(node: &Node) -> Option<&str> {
        node.get("team").filter(|team| !team.is_none()).map_or_else(|| name_of(node), Node::text)
    }
    let (members, others): (Vec<_>, Vec<_>) =
        characters(scenario).into_iter().partition(|node| team.every || team_of(node) == Some(&team.name));
    if members.is_empty() {
        let teams: IndexSet<&str> = others.iter().filter_map(|node| team_of(node)).collect();
        let message = format!("there is no team `{}`", team.name);
        return Err(Problem::error(team.span, message, did_you_mean(&team.name, teams)));
    }
    Ok(members)
}

/// The part of `node` called `name`, which is written at `span`. A missing field is added, empty.
pub(crate) fn part<'a>(node: &'a mut Node, name: &str, span: Span) -> Result<&'a mut Node, Problem> {
    if let Value::Word(variant) = &node.value {
        node.value = Value::Record(Some(variant.clone()).filter(|_| !node.is_none()), Default::default());
    }
    if matches!(node.value, Value::Record(..)) && name.parse::<usize>().is_ok() {
        let help = "end the path before the position and give a whole list, as in `items=[\"Potion\"]`";
        return Err(Problem::error(span, format!("there is no list here to have an entry `{name}`"), help));
    }
    let is_map = matches!(node.value, Value::Record(..)) && MAP_FIELDS.contains(&name);
    let blank =
        |old: &Node| old.is_none() || matches!(&old.value, Value::Record(None, fields) if fields.is_empty());
    if node.get(name).is_none_or(|old| is_map && blank(old)) {
        let empty =
            if is_map { Value::Map(Default::default()) } else { Value::Record(None, Default::default()) };
        node.put(name, span, Node::new(span, empty));
    }
    let found = node.describe();
    match &mut node.value {
        Value::List(items) | Value::Tuple(_, items) => {
            let help = format!(
                "give a position from 0; this list has {} entries, and to add one, set it whole",
                items.len()
            );
            let index =
                name.parse().ok().or_else(|| items.iter().position(|item| name_of(item) == Some(name)));
            index
                .and_then(|index| items.get_mut(index))
                .ok_or_else(|| Problem::error(span, format!("there is no entry `{name}`"), help))
        }
        Value::Map(pairs) | Value::Record(_, pairs) => {
            let pair = pairs.iter_mut().find(|pair| pair.0.text() == Some(name));
            Ok(&mut pair.expect("a missing field was added above").1)
        }
        _ => Err(Problem::error(
            span,
            format!("{found} has no part `{name}`"),
            "end the path before this part",
        )),
    }
}

/// Where the setting written at `span` leads: for each value, the position of each part on the way from the root.
/// A field that is missing is added, so that other paths to it find the same place.
pub(crate) fn places(scenario: &mut Node, sources: &Sources, span: Span) -> Result<Vec<Vec<usize>>, Problem> {
    fn find(node: &Node, wanted: &IndexSet<*const Node>, way: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
        if wanted.contains(&std::ptr::from_ref(node)) {
            return found.push(way.clone());
        }
        let items =
            if let Value::List(items) | Value::Tuple(_, items) = &node.value { &items[..] } else { &[] };
        for (position, part) in items.iter().chain(node.pairs().iter().map(|pair| &pair.1)).enumerate() {
            way.push(position);
            find(part, wanted, way, found);
            way.pop();
        }
    }
    let (path, _) = split(sources.text(span), span)?;
    let (nodes, rest) = start(scenario, &path, span)?;
    let wanted =
        rest.iter().try_fold(nodes, descend)?.into_iter().map(|node| std::ptr::from_ref(node)).collect();
    let mut found = Vec::new();
    find(scenario, &wanted, &mut Vec::new(), &mut found);
    Ok(found)
}
