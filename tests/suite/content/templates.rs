//! `new --template`, and what the templates say of themselves.

use std::collections::BTreeMap;
use std::path::Path;

use super::*;
use crate::support::repository;

fn contents(folder: &Path) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
    let files = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name(), std::fs::read(file.path()).unwrap())).collect()
}

#[test]
fn every_template_is_written_whole_and_meets_its_expectations() {
    let folder = Folder::new();
    for template in std::fs::read_dir(repository("assets/templates")).unwrap().map(Result::unwrap) {
        let name = template.file_name().into_string().unwrap();
        folder.skirmish(&["new", &name, "--template", &name]).ok();
        assert_eq!(contents(&folder.path(&name)), contents(&template.path()), "{name}");
        assert!(folder.skirmish(&["check", &name]).ok().contains("0 errors, 0 warnings"), "{name}");
        folder.skirmish(&["test", &name, "-n", "400"]).ok();
    }
    folder.skirmish(&["new", "mat", "--template", "tabletop-map"]).ok();
    assert_eq!(folder.read("mat/battle.ron"), folder.read("tabletop/on-the-map.ron"));
    folder.skirmish(&["run", "mat/battle.ron"]).ok();
    folder.skirmish(&["new", "plain"]).ok();
    assert_eq!(contents(&folder.path("plain")), contents(&repository("assets/starter")));
}

#[test]
fn a_template_overwrites_nothing_and_an_unknown_one_is_refused() {
    let folder = folder(&[("game/items.csv", "mine")]);
    folder.skirmish(&["new", "game", "--template", "campaign"]).refused(&["items.csv", "already there"]);
    assert_eq!(contents(&folder.path("game")).len(), 1);
    folder.skirmish(&["new", "other", "--template", "campain"]).refused(&["campaign", "starter"]);
}
