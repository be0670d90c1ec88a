//! Any bytes, as the one sheet of a workbook, are errors that print safely, or rules that load.
//!
//! The input is the sheet's XML and not the zip, in which nearly every change would only break a checksum.
#![no_main]

use std::io::{Cursor, Write};
use std::path::Path;

use skirmish_fuzz::assert_all_print_safely;
use skirmish_rules::{FileSystem, Loader};

const XLSX: &[(&str, &str)] = &[
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="w" Target="xl/workbook.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
    ("xl/workbook.xml", r#"<workbook><sheets><sheet name="S" sheetId="1" r:id="s"/></sheets></workbook>"#),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="s" Target="worksheets/sheet1.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
];
const ODS: &[(&str, &str)] =
    &[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("META-INF/manifest.xml", "<manifest/>")];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The first byte chooses the format.
    let (name, parts, sheet) = match bytes.first() {
        Some(b'x') => ("book.xlsx", XLSX, "xl/worksheets/sheet1.xml"),
        Some(b'o') => ("book.ods", ODS, "content.xml"),
        _ => return,
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (part, contents) in parts.iter().map(|(part, text)| (*part, text.as_bytes())).chain([(sheet, &bytes[1..])]) {
        zip.start_file(part, stored).unwrap();
        zip.write_all(contents).unwrap();
    }
    let rules = format!(r#"Ruleset(stats: {{"max_health": 9}}, import: [(file: "{name}", into: "classes")])"#);
    let files = [("rules.ron".into(), rules.as_bytes().into()), (name.into(), zip.finish().unwrap().into_inner().into())];
    match (Loader { file_system: FileSystem::of(files), ..Loader::default() }).file(Path::new("rules.ron"), None) {
        Ok(rules) => assert_all_print_safely(&rules.warnings()),
        Err(error) => assert_all_print_safely(error.diagnostics()),
    }
});
