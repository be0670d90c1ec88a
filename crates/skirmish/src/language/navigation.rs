//! Going to a definition, finding references, and a file's outline.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use skirmish_rules::index::{Index, Mention, NameKind};

use super::completion::noun;
use super::workspace::Spot;

pub(super) fn definitions(spot: &Spot<'_>) -> Option<Value> {
    let found = spot.index.definitions_of(spot.index.mention_at(spot.at)?);
    Some(
        found
            .iter()
            .filter_map(|it| spot.index.place(it.span))
            .map(|it| spot.snapshot.location(&it))
            .collect(),
    )
}

/// The mentions of a name in its file, in the files that this leads to, and in the neighbours that lead to its definition.
pub(super) fn references(spot: &Spot<'_>) -> Option<Value> {
    let wanted = spot.index.mention_at(spot.at)?;
    let definitions = spot.index.definitions_of(wanted);
    let homes = Vec::from_iter(definitions.iter().filter_map(|it| spot.index.place(it.span)));
    let with_definitions = spot.params["context"]["includeDeclaration"].as_bool().unwrap_or(true);
    let is_same = |index: &Index, mention: &Mention| match &homes[..] {
        // It is built in, or not defined at all.
        [] => mention.kinds.iter().any(|kind| wanted.kinds.contains(kind)),
        _ => index
            .definitions_of(mention)
            .iter()
            .filter_map(|it| index.place(it.span))
            .any(|it| homes.contains(&it)),
    };
    let (mut snapshot, mut found) = (spot.snapshot.fresh(), BTreeMap::new());
    for file in snapshot.neighbours(&spot.file) {
        let Some(index) =
            snapshot.index(&file).filter(|it| !homes.is_empty() || it.files().contains(&spot.file))
        else {
            continue;
        };
        let named = index.mentions().iter().filter(|it| it.name == wanted.name);
        let same = named.filter(|it| (with_definitions || it.definition.is_none()) && is_same(&index, it));
        for place in same.filter_map(|it| index.place(it.span)) {
            found.insert((place.file.to_owned(), place.start), snapshot.location(&place));
        }
    }
    Some(found.into_values().collect())
}

pub(super) fn outline(spot: &Spot<'_>) -> Option<Value> {
    let symbol = |mention: &Mention| {
        // The protocol's numbers for the kinds of symbol.
        let icon = match mention.kinds[0] {
            NameKind::Param | NameKind::Tag | NameKind::Team => return None,
            NameKind::Class => 5,
            NameKind::Ability => 6,
            NameKind::Stat | NameKind::Pool => 8,
            NameKind::Formula => 12,
            NameKind::Constant => 14,
            NameKind::Table => 18,
            NameKind::Character | NameKind::Item => 19,
            NameKind::Status => 24,
        };
        let range = |span| {
            let place = spot.index.place(span).filter(|place| place.file == spot.file)?;
            Some(spot.snapshot.range(&spot.file, [place.start, place.end]))
        };
        Some(json!({
            "name": Some(&mention.name).filter(|name| !name.trim().is_empty())?,
            "detail": noun(mention.kinds[0]),
            "kind": icon,
            "range": range(mention.definition?)?,
            "selectionRange": range(mention.span)?,
        }))
    };
    Some(spot.index.mentions().iter().filter_map(symbol).collect())
}
