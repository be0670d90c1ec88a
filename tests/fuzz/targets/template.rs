//! Any text is a located error, or a message that prints. Text without braces prints as it is.
#![no_main]

use skirmish_formula::Template;
use skirmish_fuzz::{Evaluation, World, assert_useful};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Template::compile(text, &mut World) {
        Ok(template) => {
            let mut line = String::new();
            template.render(
                &[],
                &mut Evaluation::default(),
                &|_, (), out| out.push_str("Imp {name}"),
                &mut line,
            );
            assert!(text.contains(['{', '}']) || line == text);
        }
        Err(error) => assert_useful(&error, text),
    }
});
