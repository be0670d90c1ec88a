//! Any text can be indexed, and has a cursor anywhere, whose places lie in the text.
#![no_main]

use std::path::Path;

use skirmish_rules::{FileSystem, Loader};

const CURSORS: u32 = 6;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file_system = FileSystem::of([("input.ron".into(), text.as_bytes().into())]);
    let Ok(index) = Loader { file_system, ..Loader::default() }.index(Path::new("input.ron")) else { return };
    for mention in index.mentions() {
        assert!(index.excerpt(mention.span).0.len() <= index.main_text().len());
    }
    let lines = index.main_text().lines().count() as u32 + 1;
    for step in 1..=CURSORS {
        let at = (lines * step / CURSORS, text.len() as u32 * step % 61);
        let cursor = index.cursor(at);
        assert!(index.main_text().get(cursor.word.clone()).is_some(), "{cursor:?}");
        assert!(cursor.text.iter().all(|inside| index.main_text().get(inside.clone()).is_some()), "{cursor:?}");
        _ = index.mention_at(at).map(|mention| index.definitions_of(mention));
    }
});
