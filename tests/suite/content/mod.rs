//! Content in bulk: sheets, imports, tables, and records that extend others.

mod extends;
mod import;
mod sheets;
mod tables;
mod templates;
pub(crate) mod workbooks;

use crate::support::Folder;

/// Runs a scenario beside these files, and asserts that its `Expect`s hold.
#[track_caller]
fn assert_holds(files: &[(&str, &str)], scenario: &str) {
    folder(files).write("battle.ron", scenario).skirmish(&["run", "battle.ron"]).ok();
}

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder
}

/// The merged ruleset of a file, without its layout.
#[track_caller]
fn merged(folder: &Folder, arguments: &[&str]) -> String {
    let printed = folder.skirmish(&[&["list", "--format", "ron"], arguments].concat()).ok();
    printed.split_whitespace().collect::<String>().replace(",)", ")").replace(",]", "]").replace(",}", "}")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    let part: String = part.split_whitespace().collect();
    assert!(text.contains(&part), "`{part}` is not in:\n{text}");
}
