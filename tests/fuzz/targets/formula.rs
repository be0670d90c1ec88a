//! Any text is a located error, or a formula with a finite value or a reported failure.
#![no_main]

use skirmish_formula::{Code, Scope, lower, parse};
use skirmish_fuzz::{Evaluation, World, assert_useful};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match parse(text, |name| World.defines(name)).and_then(|ast| lower(&ast, &mut World)) {
        Ok(formula) => {
            let mut evaluation = Evaluation::default();
            let value = Code::from(formula).value(&[], &mut evaluation);
            assert!(evaluation.failed || value.is_finite(), "{value}");
        }
        Err(error) => assert_useful(&error, text),
    }
});
