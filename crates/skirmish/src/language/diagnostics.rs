//! What `skirmish check` finds in the open documents, and the quick fixes that its help spells out.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::workspace::Workspace;
use crate::lab::CheckRequest;
use crate::{Diagnostic, Severity};

/// The diagnostics by URI. Every open document has a list, and so has any other file with a mistake in it.
pub(super) fn of_open_documents(workspace: &Workspace) -> BTreeMap<String, Vec<Value>> {
    let (paths, mut snapshot) = (workspace.open_ron_files(), workspace.snapshot());
    paths.iter().for_each(|path| _ = snapshot.index(path));
    let mut found = BTreeMap::from_iter(paths.iter().map(|path| (snapshot.uri(path), Vec::new())));
    let Ok(answer) = snapshot.lab().ask(&CheckRequest { paths: paths.clone(), set: Vec::new() }) else {
        return found;
    };
    for diagnostic in &answer.result.diagnostics {
        let (file, ends, message) = match &diagnostic.location {
            Some(at) if snapshot.has(Path::new(&at.file)) => {
                let end = at.column + at.text.chars().count();
                (
                    Path::new(&at.file),
                    [at.column, end].map(|column| (at.line as u32, column as u32)),
                    String::new(),
                )
            }
            // A built-in ruleset cannot be shown.
            elsewhere => {
                (&*paths[0], [(1, 1); 2], elsewhere.as_ref().map_or(String::new(), |at| format!("{at}: ")))
            }
        };
        found.entry(snapshot.uri(file)).or_default().push(json!({
            "range": snapshot.range(file, ends),
            "severity": if diagnostic.severity == Severity::Error { 1 } else { 2 },
            "source": "skirmish",
            "message": format!("{message}{}\n{}", diagnostic.message, diagnostic.help),
            "data": { "replacement": replacement(diagnostic).filter(|_| message.is_empty()) },
        }));
    }
    found
}

/// The text that mends the marked place, if the help gives it.
fn replacement(Diagnostic { message, help, location, .. }: &Diagnostic) -> Option<String> {
    let marked = &location.as_ref()?.text;
    if let Some((name, _)) = help.strip_prefix("did you mean `").and_then(|rest| rest.split_once("`?")) {
        // The mark may take in quotes, or the fields of a variant.
        let misspelt = message.split('`').skip(1).step_by(2).find(|word| marked.contains(word))?;
        return Some(marked.replacen(misspelt, name, 1));
    }
    let quoted = help.strip_prefix("put it in quotes: ").or(help.strip_prefix("use double quotes: "));
    match (&**message, &**help) {
        ("a comma is missing here", _) => Some(",".into()),
        (_, "write it in lower case") => Some(marked.to_lowercase()),
        (_, "leave out the quotes") => Some(marked.trim_matches('"').into()),
        (_, "a field is written `name: value`") => Some(":".into()),
        (_, "separate values with commas") => Some(",".into()),
        _ => quoted.map(String::from),
    }
}

/// The code actions for the diagnostics that a request sends back.
pub(super) fn quick_fixes(params: &Value) -> Value {
    let fix = |diagnostic: &Value| {
        let (uri, text) =
            (params["textDocument"]["uri"].as_str()?, diagnostic["data"]["replacement"].as_str()?);
        Some(json!({
            "title": format!("Write {text}"),
            "kind": "quickfix",
            "isPreferred": true,
            "diagnostics": [diagnostic],
            "edit": { "changes": { uri: [{ "range": diagnostic["range"], "newText": text }] } },
        }))
    };
    params["context"]["diagnostics"].as_array().into_iter().flatten().filter_map(fix).collect()
}
