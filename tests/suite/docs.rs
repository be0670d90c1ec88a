//! Runs the examples in the README and the manual.
//!
//! Each page has a folder of its own, with a copy of `assets`. In the order of the page:
//!
//! - a `ron` block whose first line is `// NAME.ron` is saved under that name, and must pass `check`;
//! - any other `ron` block is a whole scenario or ruleset, and must pass `test`;
//! - a `csv` block is saved under the name in its first line, which a sheet may have as its title;
//! - each `$ ` line of a `console` block is run by `sh`, and must print the lines under it, where a
//!   line of `...` stands for any number of lines.
//!
//! `rust` blocks are doctests. `sh` and `text` blocks are not run.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Folder, finish, repository};

/// The language and the text of each fenced block.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap_or((block, "")))
        .collect()
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"...", rest)) => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        Some((line, rest)) => {
            actual.first().map(|first| first.trim_end()) == Some(line.trim_end())
                && matches(rest, &actual[1..])
        }
    }
}

fn run_session(folder: &Folder, session: &str, page: &Path) {
    let binary = Path::new(env!("CARGO_BIN_EXE_skirmish")).parent().unwrap();
    let search = std::env::var_os("PATH").unwrap_or_default();
    let search =
        std::env::join_paths([binary.into()].into_iter().chain(std::env::split_paths(&search))).unwrap();
    for entry in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, expected) = entry.split_once('\n').unwrap_or((entry, ""));
        let script = format!("exec 2>&1; {}", command.replace("cargo run --release --", "skirmish"));
        let ran = finish(
            Command::new("sh")
                .args(["-c", &script])
                .current_dir(folder.path(""))
                .env("PATH", &search)
                .env("NO_COLOR", "1"),
            b"",
        );
        let [expected, actual] = [expected, &ran.out].map(|text| text.trim_end().lines().collect::<Vec<_>>());
        assert!(matches(&expected, &actual), "{}: `{command}` printed:\n{}", page.display(), ran.out);
        assert!(
            ran.code != Some(2) || expected.iter().any(|line| line.contains("error")),
            "{}: `{command}` failed:\n{}",
            page.display(),
            ran.out
        );
    }
}

fn run_page(page: &Path) {
    let folder = Folder::new();
    for kind in ["assets/rulesets", "assets/scenarios"] {
        for file in std::fs::read_dir(repository(kind)).unwrap().map(Result::unwrap) {
            folder.write(
                &format!("{kind}/{}", file.file_name().display()),
                std::fs::read(file.path()).unwrap(),
            );
        }
    }
    for (language, text) in blocks(&std::fs::read_to_string(page).unwrap()) {
        let name = text
            .lines()
            .next()
            .and_then(|first| first.strip_prefix("// "))
            .filter(|name| name.ends_with(".ron") && !name.contains(' '));
        match language {
            "ron" => {
                let (command, name) = name.map_or(("test", "example.ron"), |name| ("check", name));
                let ran = folder.write(name, text).skirmish(&[command, name]);
                assert_eq!(ran.code, Some(0), "{}:\n{text}\n{}{}", page.display(), ran.out, ran.err);
            }
            "csv" => _ = folder.write(text.lines().next().unwrap(), text),
            "console" => run_session(&folder, text, page),
            _ => {}
        }
    }
}

/// The README, the changelog and each page of the manual.
fn pages() -> Vec<PathBuf> {
    let manual = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let manual = manual.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    manual.chain(["README.md", "CHANGELOG.md"].map(repository)).collect()
}

#[test]
#[cfg(unix)]
fn every_example_in_the_docs_runs_as_shown() {
    std::thread::scope(|scope| {
        for page in pages() {
            scope.spawn(move || run_page(&page));
        }
    });
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&std::fs::read_to_string(&file).unwrap()).contains(&anchor.into());
            if !file.exists() || (!anchor.is_empty() && !has_anchor()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
