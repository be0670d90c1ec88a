//! Whatever stops `set` leaves every file as it was.

use std::fs;

use super::{GAME, RULES, folder_with};
use crate::content::workbooks::xlsx;
use crate::support::{Folder, Ran, on};

/// The first setting can be written, in `battle.ron`.
const SET: [&str; 3] = ["set", "battle.ron", "characters.Ann.level=1"];

/// Every file in the folder, with its bytes.
fn contents(folder: &Folder) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().path());
    let mut files = Vec::from_iter(paths.map(|path| (path.display().to_string(), fs::read(path).unwrap())));
    files.sort();
    files
}

#[track_caller]
fn assert_refused(folder: &Folder, run: impl FnOnce() -> Ran, parts: &[&str]) {
    let before = contents(folder);
    run().refused(parts);
    assert_eq!(contents(folder), before);
}

#[track_caller]
fn assert_setting_refused(folder: &Folder, setting: &str, parts: &[&str]) {
    assert_refused(folder, || folder.skirmish(&[&SET[..], &[setting]].concat()), parts);
}

#[test]
fn a_value_that_does_not_load_changes_nothing() {
    let folder = folder_with(&GAME);
    assert_setting_refused(&folder, "characters.Rat.class=Bat", &["unknown class `Bat`"]);
    assert_setting_refused(&folder, "items.Sord.value=1", &["did you mean `Sword`"]);
    assert_setting_refused(&folder, "level", &["expected PATH=VALUE"]);
    on("", "set seed=1").refused(&["error"]);
    folder.skirmish(&["set", "-", "seed=1"]).refused(&["only a file can be edited"]);
}

#[test]
fn a_read_only_file_changes_nothing() {
    let folder = folder_with(&GAME);
    let mut permissions = fs::metadata(folder.path("items.csv")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("items.csv"), permissions).unwrap();
    assert_setting_refused(
        &folder,
        "items.Sword.value=1",
        &["`items.csv`: it is read-only", "no file was changed"],
    );
}

#[test]
fn a_workbook_changes_nothing() {
    let folder = folder_with(&GAME);
    folder.write("rules.ron", RULES.replace("items.csv", "items.xlsx"));
    folder.write("items.xlsx", xlsx(&[("Items", "name|slot|value\nSword|hand|20")]));
    assert_setting_refused(&folder, "items.Sword.value=1", &["is in a workbook", "items.xlsx#Items:2:3"]);
    folder.skirmish(&SET).ok();
}

#[test]
fn a_value_that_others_have_copied_changes_nothing() {
    let folder = folder_with(&GAME);
    let gear = r#"items: {"Gear": (modifiers: [(stat: "speed", add: 1)])}, abilities: {"#;
    let rules = RULES.replace(r#"into: "items""#, r#"into: "items", extends: "Gear""#);
    folder.write("rules.ron", rules.replace("abilities: {", gear));
    // Each row starts its own `modifiers` from this list as the file has it, which `--set` does not reach.
    assert_setting_refused(
        &folder,
        "items.Gear.modifiers.0.add=2",
        &["changes just what it changes with `--set`"],
    );
}

/// A limit on the size of files makes a write fail part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_changes_nothing() {
    let folder = folder_with(&GAME);
    folder.write("rules.ron", format!("{RULES}\n// {}", "long ".repeat(4_000)));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap '' XFSZ; ulimit -f 4; exec "$0" "$@""#, env!("CARGO_BIN_EXE_skirmish")]);
    shell.args(SET).arg("constants.blow=3").current_dir(folder.path(""));
    let run = || crate::support::finish(&mut shell, b"");
    assert_refused(&folder, run, &["cannot edit `rules.ron`", "no file was changed"]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder_with(&GAME);
    fs::rename(folder.path("rules.ron"), folder.path("real.ron")).unwrap();
    symlink("real.ron", folder.path("rules.ron")).unwrap();
    fs::set_permissions(folder.path("real.ron"), fs::Permissions::from_mode(0o640)).unwrap();
    folder.skirmish(&["set", "battle.ron", "constants.blow=3"]).ok();
    assert!(folder.path("rules.ron").is_symlink());
    assert_eq!(folder.read("real.ron"), RULES.replace("2}", "3}"));
    assert_eq!(fs::metadata(folder.path("real.ron")).unwrap().permissions().mode() & 0o777, 0o640);
}
