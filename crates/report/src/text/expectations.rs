//! `test`, as text, CSV and JUnit XML.

use std::collections::HashMap;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use skirmish_lab::{Judgement, TestFile, TestRun};
use skirmish_rules::printable;

use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, csv};
use crate::table::{heading, wrap};
use crate::verdict;
use crate::words::count;

/// What was expected, and what was found.
fn finding(judgement: &Judgement) -> String {
    let Some(actual) = judgement.actual else { return judgement.what.clone() };
    let digits = verdict::judgement_digits(judgement);
    let show = |value: f64| digits.show(value);
    let expected = verdict::bounds(judgement, digits);
    let [low, high] = actual.interval;
    let interval = if low == high { String::new() } else { format!(" ({} to {})", show(low), show(high)) };
    let doubt = if judgement.conclusive { "" } else { "; the sample is too small to decide, so raise -n" };
    format!("{}: expected {expected}, actual {}{interval}{doubt}", judgement.what, show(actual.value))
}

pub(super) fn judgement_line(judgement: &Judgement) -> String {
    format!(
        "{}{} {}",
        if judgement.passed { "ok" } else { "FAILED" },
        if judgement.conclusive { "" } else { "?" },
        finding(judgement)
    )
}

/// The place and the working of a failure.
fn details(judgement: &Judgement) -> impl Iterator<Item = String> {
    judgement
        .details
        .iter()
        .cloned()
        .chain(judgement.at.iter().map(|at| format!("at {at}")))
        .filter(|_| !judgement.passed)
}

impl Report for TestRun {
    fn text(&self, look: Look) -> String {
        let mut out = String::new();
        for file in self.files.iter().filter(|file| !file.expectations.is_empty()) {
            out += &heading(&format!("{} ({})", file.file, count(file.battles, "battle")), look);
            for judgement in &file.expectations {
                out += &wrap(&format!("  {}", judgement_line(judgement)), 6, look);
                out.extend(details(judgement).map(|line| format!("      {}\n", printable(&line))));
            }
        }
        let remarks = [(self.inconclusive, "too close to call"), (self.errors, "with errors")];
        let [inconclusive, errors] = remarks
            .map(|(number, what)| if number > 0 { format!(", {number} {what}") } else { String::new() });
        out + &format!(
            "{} passed, {} failed{inconclusive}; {}{errors}\n",
            self.passed,
            self.failed,
            count(self.files.len() as u64, "file")
        )
    }

    fn csv(&self) -> String {
        let rows = self.files.iter().flat_map(|file| {
            file.expectations.iter().map(|judgement| {
                let words = [
                    &*file.file,
                    &judgement.what,
                    &judgement.passed.to_string(),
                    &judgement.conclusive.to_string(),
                ]
                .map(Field::from);
                words
                    .into_iter()
                    .chain(
                        [judgement.min, judgement.max, judgement.actual.map(|actual| actual.value)]
                            .map(Field::from),
                    )
                    .collect()
            })
        });
        csv(["file", "what", "passed", "conclusive", "min", "max", "actual"], rows)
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
