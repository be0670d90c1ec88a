//! `test`, as text, CSV and JUnit XML.

use std::collections::HashMap;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use skirmish_lab::{Judgement, TestFile, TestRun};
use skirmish_rules::printable;

use super::phrases::{finding, judged};
use crate::document::{Block, Document, Place};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{count, when};

/// The place and the working of a failure.
fn details(judgement: &Judgement) -> impl Iterator<Item = String> {
    let place = judgement.at.iter().map(|at| format!("at {at}"));
    judgement.details.iter().cloned().chain(place).filter(|_| !judgement.passed)
}

impl Report for TestRun {
    fn document(&self, _: &Provenance) -> Document {
        let entry =
            |it| [judged(it)].into_iter().chain(details(it).map(|line| Block::Code(String::new(), line)));
        let files = self.files.iter().filter(|file| !file.expectations.is_empty()).map(|file| {
            let title = format!("{} ({})", file.file, count(file.battles, "battle"));
            Block::List(title, file.expectations.iter().flat_map(entry).collect())
        });
        let remarks = [(self.inconclusive, "too close to call"), (self.errors, "with errors")];
        let [close, errors] = remarks.map(|(number, what)| when(number > 0, format!(", {number} {what}")));
        let all = count(self.files.len() as u64, "file");
        let total = format!("{} passed, {} failed{close}; {all}{errors}", self.passed, self.failed);
        let mut document = Document::new("Tests", String::new());
        document.section(Place::Body, "Expectations", "").extend(files).add(Block::Note(total));
        document
    }

    fn csv(&self) -> String {
        let rows = self.files.iter().flat_map(|file| {
            file.expectations.iter().map(|it| {
                let [passed, conclusive] = [it.passed, it.conclusive].map(|flag| flag.to_string());
                row![
                    file.file,
                    it.what,
                    passed,
                    conclusive,
                    it.min,
                    it.max,
                    it.actual.map(|actual| actual.value)
                ]
            })
        });
        csv(false, ["file", "what", "passed", "conclusive", "min", "max", "actual"], rows)
    }
}

/// A test run as JUnit XML: a suite for each file, and a case for each expectation or error.
pub fn junit(run: &TestRun) -> String {
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    let mut taken = HashMap::new();
    let written =
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))).and_then(|()| {
            let totals = totals(run.files.iter());
            let suites = writer
                .create_element("testsuites")
                .with_attributes(totals.iter().map(|(name, total)| (*name, total.as_str())));
            suites
                .write_inner_content(|writer| {
                    run.files.iter().try_for_each(|file| suite(writer, file, &mut taken))
                })
                .map(drop)
        });
    written.expect("memory can be written to");
    String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
}

fn totals<'a>(files: impl Iterator<Item = &'a TestFile> + Clone) -> [(&'static str, String); 3] {
    let (judgements, errors) =
        (files.clone().flat_map(|file| &file.expectations), files.map(|file| file.errors.len()).sum());
    [
        ("tests", judgements.clone().count() + errors),
        ("failures", judgements.filter(|judgement| !judgement.passed).count()),
        ("errors", errors),
    ]
    .map(|(name, total)| (name, total.to_string()))
}

/// `text` with escapes for the two characters that are printable, and yet that XML has no way to hold.
fn legal(text: &str) -> String {
    text.replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

/// How often each case has come up, by its file and name.
type Taken = HashMap<(String, String), usize>;

/// A name that no other case of the file has, since CI servers keep only one case of a name.
fn distinct(file: &str, what: &str, taken: &mut Taken) -> String {
    let times = taken.entry((file.into(), what.into())).or_default();
    *times += 1;
    match *times {
        1 => what.into(),
        times => distinct(file, &format!("{what} ({times})"), taken),
    }
}

fn suite(writer: &mut Writer<Vec<u8>>, file: &TestFile, taken: &mut Taken) -> std::io::Result<()> {
    let (name, totals) = (legal(&printable(&file.file)), totals([file].into_iter()));
    let judged = file.expectations.iter().map(|judgement| {
        let body = [finding(judgement)]
            .into_iter()
            .chain(details(judgement))
            .map(|line| printable(&line).into_owned())
            .collect::<Vec<_>>()
            .join("\n");
        (judgement.what.as_str(), if judgement.passed { "system-out" } else { "failure" }, body)
    });
    let mut cases =
        judged.chain(file.errors.iter().map(|error| (error.message.as_str(), "error", error.to_string())));
    let element = writer
        .create_element("testsuite")
        .with_attribute(("name", &*name))
        .with_attributes(totals.iter().map(|(name, total)| (*name, total.as_str())));
    let mut case = |writer: &mut Writer<Vec<u8>>, (what, tag, body): (&str, &str, String)| {
        let (what, body) = (distinct(&name, &legal(&printable(what)), taken), legal(&body));
        let case =
            writer.create_element("testcase").with_attributes([("classname", &*name), ("name", &*what)]);
        case.write_inner_content(|writer| {
            writer.create_element(tag).write_text_content(BytesText::new(&body)).map(drop)
        })
        .map(drop)
    };
    element.write_inner_content(|writer| cases.try_for_each(|entry| case(writer, entry))).map(drop)
}
