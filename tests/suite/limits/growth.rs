//! Large files of each shape. At these sizes, work that grew with the square would pass the cap.

use super::*;

#[test]
fn many_characters_may_each_have_a_formula() {
    let cast = list(20_000, |index| {
        format!(r#"(name: "C{index}", class: "Unit", stats: {{"max_health": "level + {index}"}})"#)
    });
    let actions = format!(r#"Spawn(characters: [{cast}]), Expect(that: "C19999.health == 20000")"#);
    run(&duel("", &actions)).ok();
}

#[test]
fn many_expects_may_fail_on_one_long_line() {
    let ran = run(&duel("", &list(30_000, |_| r#"Expect(that: "A.health < 0")"#.into())));
    assert_eq!((ran.code, ran.out.matches("FAILED").count()), (Some(1), 30_000));
}

#[test]
fn many_unknown_names_among_many_known_ones_are_refused() {
    let actions = list(10_000, |index| format!(r#"Show(who: "Nobody {index}")"#));
    let crowd = r#"Spawn(characters: [(name: "Somebody", class: "Unit", count: 100000)])"#;
    check(&duel("", &format!("{crowd}, {actions}"))).refused(&["unknown character `Nobody 0`"]);
}

#[test]
fn a_text_may_be_all_escapes() {
    let text = format!(r#"Do(who: "A", effects: [Say(text: "{}")])"#, r"\\".repeat(300_000));
    assert_eq!(run(&duel("", &text)).ok(), r"\".repeat(300_000) + "\n");
}

#[test]
fn an_enormous_name_gives_a_short_error() {
    let ran = check(&duel("", &format!(r#"Show(who: "{}")"#, "x".repeat(1 << 20))));
    ran.refused(&["unknown character `xxx"]);
    assert!(ran.err.len() < 3000);
}
