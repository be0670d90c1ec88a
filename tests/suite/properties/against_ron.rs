//! Holds the reader to `ron`: what that accepts, this accepts, and with the same meaning.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use skirmish::Diagnostic;
use unicode_normalization::UnicodeNormalization;

use super::runner;

fn one_of(choices: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    select(choices).prop_map(String::from)
}

fn space() -> impl Strategy<Value = String> + Clone {
    one_of(&["", "", "", " ", "\n\t", "\u{85}", "\u{200e}", "\u{2028}", "// ] \" )\n", "/* ] /* \" */ , */"])
}

fn number() -> impl Strategy<Value = String> + Clone {
    let sign = || one_of(&["", "", "-", "+"]);
    let whole = (
        sign(),
        one_of(&["0", "7", "007", "1_000", "0x1F", "0xf32", "0b1_01", "0o17", "18446744073709551615"]),
        one_of(&["", "", "u8", "i16", "u32", "i64", "u64", "i128", "u128"]),
    );
    let fraction = (
        sign(),
        one_of(&["1.", ".5", "0.1", "2.50", "1e3", "1E-3", "1_0.0_1e+1_0", "3", "inf", "NaN"]),
        one_of(&["", "", "f32", "f64"]),
    );
    let joined = |(sign, digits, suffix): (String, String, String)| sign + &digits + &suffix;
    prop_oneof![4 => whole.prop_map(joined), 4 => fraction.prop_map(joined), 1 => one_of(&["b'a'", r"b'\xff'", r"b'\''"])]
}

fn word() -> impl Strategy<Value = String> + Clone {
    one_of(&["a", "r", "b", "br", "_x1", "Größe", "info", "Something", "r#a-b", "r#1.5+", "r#true", "r#type"])
}

fn literal() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "a",
        "é",
        " ",
        "'",
        "//",
        "/*",
        ")",
        "\n",
        r"\n",
        r"\t",
        r"\r",
        r"\0",
        r"\\",
        r#"\""#,
        r"\'",
        r"\x41",
        r"\xc3\xa9",
        r"\xe2\x82\xac",
        r"\xf0\x9f\x90\x89",
        r"\u{e9}",
        r"\u{01F409}",
        "\\\n  \t",
    ];
    let inside = || prop::collection::vec(one_of(PIECES), 0..4).prop_map(|pieces| pieces.concat());
    prop_oneof![
        3 => number(),
        3 => inside().prop_map(|text| format!("\"{text}\"")),
        1 => inside().prop_map(|text| format!("r##\"{text}\"#\"##")),
        1 => inside().prop_map(|text| format!("b\"{text}\"")),
        1 => (number(), one_of(&["..", "..="]), number()).prop_map(|(start, dots, end)| start + &dots + &end),
        1 => one_of(&["true", "false", "None", "()", "'a'", "'\"'", r"'\''", r"'\u{e9}'", "r\"\\\"", "br#\"\"\"#", "1..", "..2"]),
        1 => word(),
    ]
}

/// The entries between two brackets, with any spacing and with or without a last comma.
fn enclosed(
    open: &'static str,
    entry: impl Strategy<Value = String>,
    close: &'static str,
) -> impl Strategy<Value = String> {
    let entry = (space(), entry, space()).prop_map(|(before, entry, after)| before + &entry + &after);
    (prop::collection::vec(entry, 0..4), any::<bool>()).prop_map(move |(entries, comma)| {
        format!("{open}{}{}{close}", entries.join(","), if comma && !entries.is_empty() { "," } else { "" })
    })
}

fn document() -> impl Strategy<Value = String> {
    let value = literal().prop_recursive(4, 16, 3, |value| {
        let pair = |key: BoxedStrategy<String>| {
            (key, space(), space(), value.clone())
                .prop_map(|(key, a, b, value)| format!("{key}{a}:{b}{value}"))
        };
        let parentheses =
            prop_oneof![enclosed("(", value.clone(), ")"), enclosed("(", pair(word().boxed()), ")")];
        prop_oneof![
            1 => enclosed("[", value.clone(), "]"),
            1 => enclosed("{", pair(value.clone()), "}"),
            2 => (prop::option::of(word()), space(), parentheses)
                .prop_map(|(name, space, rest)| name.unwrap_or_default() + &space + &rest),
            1 => (space(), value.clone()).prop_map(|(space, value)| format!("Some{space}({value}{space})")),
        ]
    });
    let header = (
        one_of(&["enable~(~implicit_some~,~unwrap_newtypes~)", "type~=~\"a]\"", "schema~=~r#\"]\"#"]),
        space(),
    )
        .prop_map(|(inside, space)| format!("~#~!~[~{inside}~]~").replace('~', &space));
    (prop::collection::vec(header, 0..3), value, space())
        .prop_map(|(headers, value, end)| headers.concat() + &value + &end)
}

/// A value without what the tree leaves out: `Some`, the type of a number, and how accents are spelt.
fn meaning(value: &ron::Value) -> String {
    use ron::Value::*;
    let list = |mut entries: Vec<std::string::String>, sorted: bool| {
        if sorted {
            entries.sort();
        }
        if entries.is_empty() { "()".into() } else { format!("[{}]", entries.join(", ")) }
    };
    match value {
        Option(Some(inner)) => meaning(inner),
        Number(number) => format!("{}", number.into_f64() as f32 + 0.0),
        String(text) => format!("{:?}", text.nfc().collect::<std::string::String>()),
        Bytes(bytes) => list(bytes.iter().map(u8::to_string).collect(), false),
        Seq(items) => list(items.iter().map(meaning).collect(), false),
        Map(map) => list(
            map.iter().map(|(key, value)| format!("{}: {}", meaning(key), meaning(value))).collect(),
            true,
        ),
        Unit => "()".into(),
        other => format!("{other:?}"),
    }
}

/// Whether `ron` accepts the text; if so, it must be read alike.
fn compare(text: &str) -> bool {
    let Ok(expected) = ron::from_str::<ron::Value>(text) else { return false };
    match skirmish_rules::reprinted(text).map_err(|error| error.diagnostics()[0].clone()) {
        Ok(printed) => {
            let found = ron::from_str(&printed).unwrap_or_else(|error| panic!("{printed}: {error}"));
            assert_eq!(meaning(&found), meaning(&expected), "{printed}");
        }
        // Where `ron` would drop an entry or make a number infinite, the reader refuses on purpose.
        Err(error) if error.message.contains("given twice") => {}
        Err(Diagnostic { location: Some(place), .. })
            if place.text.contains(['e', 'E']) && meaning(&expected).contains("inf") => {}
        Err(error) => panic!("{error}"),
    }
    true
}

/// The share of the texts that `ron` accepts.
fn share_accepted(texts: impl Strategy<Value = String>) -> f64 {
    const CASES: u32 = 3_000;
    let accepted = std::cell::Cell::new(0);
    let outcome = runner(CASES).run(&texts, |text| {
        accepted.set(accepted.get() + u32::from(compare(&text)));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    f64::from(accepted.get()) / f64::from(CASES)
}

#[test]
fn what_the_grammar_allows_is_read_as_ron_reads_it() {
    assert!(share_accepted(document()) > 0.5);
}

#[test]
fn a_text_with_one_character_changed_is_read_if_ron_reads_it() {
    let change = (
        document(),
        any::<Index>(),
        one_of(&["", "", " ", "_", "0", "e", "r", "#", "\"", "'", "\\", ",", ".", "-"]),
    );
    let changed = change.prop_map(|(mut text, place, new)| {
        let start = text.floor_char_boundary(place.index(text.len()));
        text.replace_range(start..text.ceil_char_boundary(start + 1), &new);
        text
    });
    assert!(share_accepted(changed) > 0.1);
}
