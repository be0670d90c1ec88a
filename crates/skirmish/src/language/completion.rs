//! Completion: the fields, variants and names that can stand at the cursor.

use indexmap::IndexMap;
use serde_json::{Value, json};
use skirmish_rules::index::{Expected, NameKind};

use super::reference;
use super::workspace::Spot;

/// The protocol's numbers for the kinds of completion.
#[derive(Clone, Copy)]
enum Icon {
    Function = 3,
    Field = 5,
    Variable = 6,
    Class = 7,
    Keyword = 14,
    Variant = 20,
}

struct Offer {
    /// What is written.
    text: String,
    icon: Icon,
    detail: Option<String>,
    documentation: Option<String>,
}

pub(super) fn complete(spot: &Spot<'_>) -> Option<Value> {
    let cursor = spot.index.cursor(spot.at);
    let after = spot.index.main_text()[cursor.word.end..].trim_start_matches(' ');
    let unless_there = |ending: &'static str| if after.starts_with(ending.trim()) { "" } else { ending };
    let quoted = |name: &str| {
        let escaped = name.replace('\\', "\\\\").replace('"', "\\\"");
        if cursor.text.is_some() { escaped } else { format!("\"{escaped}\"") }
    };
    let mut offers = IndexMap::new();
    let mut offer = |label: &str, text: String, icon, detail, documentation| {
        offers.entry(label.to_owned()).or_insert(Offer { text, icon, detail, documentation });
    };
    // The name that is being typed is not offered as its own completion.
    let typed = spot.index.mention_at(spot.at).map(|mention| mention.span);
    let defined = |kinds: &'static [NameKind]| {
        let all =
            spot.index.mentions().iter().filter(move |it| it.definition.is_some() && Some(it.span) != typed);
        all.filter(|it| kinds.contains(&it.kinds[0])).map(|it| (&*it.name, Some(noun(it.kinds[0]))))
    };
    match &cursor.expected {
        Expected::Field(fields) => {
            for field in fields {
                let text = format!("{}{}", field.name, unless_there(": "));
                offer(&field.name, text, Icon::Field, None, reference::of_term(field));
            }
        }
        Expected::Variant(variants) => {
            for (variant, has_fields) in variants {
                let brackets = if *has_fields && !after.starts_with('(') { "()" } else { "" };
                let text = format!("{}{brackets}", variant.name);
                offer(&variant.name, text, Icon::Variant, None, reference::of_term(variant));
            }
        }
        Expected::Name(kinds) => {
            defined(kinds).for_each(|(name, noun)| offer(name, quoted(name), Icon::Class, noun, None));
            for pool in ["health", "mana"].into_iter().filter(|_| kinds[0] == NameKind::Pool) {
                offer(pool, quoted(pool), Icon::Class, Some(noun(NameKind::Pool)), None);
            }
        }
        Expected::MessageKey => {
            reference::message_keys()
                .for_each(|(key, text)| offer(key, quoted(key), Icon::Field, None, Some(text)));
        }
        Expected::Formula => {
            for (name, noun) in defined(NameKind::IN_FORMULAS).filter(|(name, _)| !name.contains(' ')) {
                offer(name, name.into(), Icon::Variable, noun, None);
            }
            for (word, is_function, text) in reference::formula_words() {
                offer(
                    word,
                    word.into(),
                    if is_function { Icon::Function } else { Icon::Keyword },
                    None,
                    Some(text),
                );
            }
        }
        Expected::Bool => {
            ["true", "false"].into_iter().for_each(|it| offer(it, it.into(), Icon::Keyword, None, None))
        }
        Expected::Anything => {}
    }
    let range = spot.range(&cursor.word);
    let item = |(label, offer): (String, Offer)| {
        let mut item = json!({
            "label": label,
            "kind": offer.icon as u8,
            "textEdit": { "range": range, "newText": offer.text },
        });
        if let Some(detail) = offer.detail {
            item["detail"] = detail.into();
        }
        if let Some(text) = offer.documentation {
            item["documentation"] = json!({ "kind": "markdown", "value": text });
        }
        item
    };
    Some(offers.into_iter().map(item).collect())
}

pub(super) fn noun(kind: NameKind) -> String {
    format!("{kind:?}").to_lowercase()
}
