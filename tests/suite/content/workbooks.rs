//! `.xlsx` and `.ods` workbooks, put together here from the least XML that makes one.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::sheets::read;
use super::*;

/// The name of each sheet, and its rows with `|` between the cells. A cell is a number if it reads as one, with or
/// without a `%`. `@date` is a date, `^` is merged with the cell above, and `'` keeps a number as text.
type Sheets<'a> = &'a [(&'a str, &'a str)];

fn archive(files: impl IntoIterator<Item = (String, String)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn share(cell: &str) -> Option<f64> {
    Some(cell.strip_suffix('%')?.parse::<f64>().ok()? / 100.0)
}

pub(crate) fn xlsx(sheets: Sheets<'_>) -> Vec<u8> {
    let (mut files, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (index, (name, rows)) in sheets.iter().enumerate() {
        let (mut data, mut merged) = (String::new(), String::new());
        for (row, line) in (1..).zip(rows.lines()) {
            data += &format!(r#"<row r="{row}">"#);
            for (column, cell) in ('A'..).zip(line.split('|')) {
                let rest = match cell {
                    "" => continue,
                    "^" => {
                        merged += &format!(r#"<mergeCell ref="{column}{}:{column}{row}"/>"#, row - 1);
                        continue;
                    }
                    "@date" => r#"s="2"><v>45516</v>"#.into(),
                    "=unworked" => "><f>1+1</f><v></v>".into(),
                    "#N/A" => r#"t="e"><f>NA()</f><v>#N/A</v>"#.into(),
                    _ if cell.parse::<f64>().is_ok() => format!("><v>{cell}</v>"),
                    _ if let Some(share) = share(cell) => format!(r#"s="1"><v>{share}</v>"#),
                    _ => format!(r#"t="inlineStr"><is><t>{}</t></is>"#, cell.trim_start_matches('\'')),
                };
                data += &format!(r#"<c r="{column}{row}" {rest}</c>"#);
            }
            data += "</row>";
        }
        let sheet =
            format!("<worksheet><sheetData>{data}</sheetData><mergeCells>{merged}</mergeCells></worksheet>");
        files.push((format!("xl/worksheets/{index}.xml"), sheet));
        names += &format!(r#"<sheet name="{name}" sheetId="{index}" r:id="s{index}"/>"#);
        links += &format!(
            r#"<Relationship Id="s{index}" Type="{RELATIONS}/worksheet" Target="worksheets/{index}.xml"/>"#
        );
    }
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let styles = r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;
    let root =
        format!(r#"<Relationship Id="w" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#);
    archive(files.into_iter().chain([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]))
}

fn ods(sheets: Sheets<'_>) -> Vec<u8> {
    let mut tables = String::new();
    for (name, rows) in sheets {
        let rows: Vec<Vec<&str>> = rows.lines().map(|line| line.split('|').collect()).collect();
        tables += &format!(r#"<table:table table:name="{name}">"#);
        for (row, cells) in rows.iter().enumerate() {
            tables += "<table:table-row>";
            for (column, cell) in cells.iter().enumerate() {
                let is_merged = rows.get(row + 1).and_then(|below| below.get(column)) == Some(&"^");
                let span = if is_merged { r#"table:number-rows-spanned="2""# } else { "" };
                let rest = match *cell {
                    "" | "^" => ">".into(),
                    "@date" => r#"office:value-type="date" office:date-value="2024-08-12">"#.into(),
                    _ if cell.parse::<f64>().is_ok() => {
                        format!(r#"office:value-type="float" office:value="{cell}">"#)
                    }
                    _ if let Some(share) = share(cell) => {
                        format!(r#"office:value-type="percentage" office:value="{share}">"#)
                    }
                    _ => format!(
                        r#"office:value-type="string"><text:p>{}</text:p>"#,
                        cell.trim_start_matches('\'')
                    ),
                };
                tables += &format!("<table:table-cell {span} {rest}</table:table-cell>");
            }
            tables += r#"<table:table-cell table:number-columns-repeated="1000"/></table:table-row>"#;
        }
        tables += "</table:table>";
    }
    ods_of(&tables)
}

fn ods_of(tables: &str) -> Vec<u8> {
    archive([
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        ("content.xml".into(), format!("<office:document-content>{tables}</office:document-content>")),
    ])
}

const FORMATS: [(&str, fn(Sheets<'_>) -> Vec<u8>); 2] = [("xlsx", xlsx), ("ods", ods)];

#[test]
fn a_workbook_gives_the_cells_that_it_shows() {
    let rows = "\n|Gear\n\n|name|slot|speed|x.percent\n|Axe|hand|1.125|7%\n|Ba\u{308}r|^|0.30000000000000004\n\n|'007||'1,5|12";
    for (_, workbook) in FORMATS {
        assert_eq!(
            read(workbook(&[("Notes", "Read me\nfirst"), ("Gear", rows), ("Sheet3", "")])).unwrap(),
            [
                "name=Axe|slot=hand|speed=1.125|x.percent=7",
                "name=Bär|slot=hand|speed=0.3",
                "name=007|speed=1.5|x.percent=12"
            ],
        );
    }
}

#[test]
fn a_doubtful_cell_is_refused_at_its_row_and_column() {
    for (format, workbook) in FORMATS {
        for (cell, cause) in [
            ("@date", "`2024-08-12` looks like a date"),
            ("85%", "write `85` or `0.85`"),
            ("8-12", "`random(8, 12)`"),
            ("'1.200", "ambiguous"),
            ("#N/A", "a spreadsheet's error"),
            ("=unworked", "without its result"),
        ] {
            if (format, cell) != ("ods", "=unworked") {
                let error = read(workbook(&[("One", &format!("name||power\nRat||1\n\nLong name||{cell}"))]))
                    .unwrap_err();
                assert!(
                    error.to_string().contains("#One:4:3\n") && error.to_string().contains(cause),
                    "{error}"
                );
            }
        }
    }
}

#[test]
fn imports_tables_and_rows_each_take_a_sheet_by_name() {
    let sheets = [
        ("Monsters", "Name|Max Health|Tags\nRat|7|small\nOx|20 + level"),
        ("Type chart", "|small\nfire|2"),
        ("Levels", "name|characters.A.level\nLow|1\nHigh|9"),
    ];
    for (format, workbook) in FORMATS {
        let battle = format!(
            r#"(rules: (import: [(file: "game.{format}", sheet: "monsters", into: "classes")],
                tables: {{"chart": (file: "game.{format}", sheet: "Type chart")}}),
            characters: [(name: "A", class: "Ox"), (name: "B", class: "Rat")], metrics: {{"hp": "A.health"}},
            actions: [Expect(that: "B.health == 7 and lookup('chart', 'fire', B) == 2")])"#
        );
        let folder = Folder::new();
        folder.write(&format!("game.{format}"), workbook(&sheets)).write("a.ron", &battle);
        folder.skirmish(&["run", "a.ron"]).ok();
        let rows = format!("game.{format}#Levels");
        let sweep = folder
            .skirmish(&["sweep", "a.ron", "--rows", &rows, "--metric", "hp", "-n", "1", "--format", "json"]);
        assert_eq!(sweep.json()["points"][1]["metrics"]["hp"]["value"], 29.0);
        for (from, to, parts) in [
            (
                r#"sheet: "monsters","#,
                "",
                ["several sheets: `Monsters`, `Type chart`", r#"`sheet: "Monsters"`"#],
            ),
            ("monsters", "Monstres", ["no sheet `Monstres`", "`Monsters`?"]),
            (&format!("game.{format}"), "a.ron", ["is no workbook", "a.ron:1:"]),
        ] {
            folder.write("a.ron", battle.replace(from, to)).skirmish(&["run", "a.ron"]).refused(&parts);
        }
    }
}

#[test]
fn a_small_file_cannot_stand_for_an_enormous_sheet() {
    let cell = r#"<table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>"#;
    let table = format!(
        r#"<table:table table:name="A"><table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row></table:table>"#
    );
    assert!(read(ods_of(&table)).unwrap_err().to_string().contains("limit of 20,000,000 cells"));
}
