//! A sheet as spreadsheets save it is read as a clean one, and a doubtful one is refused at its cell.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skirmish::LoadError;
use skirmish_rules::Sheet;

use crate::support::Folder;

/// Each row as `heading=value` pairs.
pub(super) fn read(content: impl AsRef<[u8]>) -> Result<Vec<String>, LoadError> {
    let folder = Folder::new();
    let sheet = Sheet::read(&Default::default(), &folder.write("sheet.csv", content).path("sheet.csv"))?;
    let pair = |cell: &skirmish_rules::Cell| {
        Ok(format!("{}={}", sheet.header()[cell.column()].text(), sheet.value(cell)?))
    };
    sheet.rows().map(|row| Ok(row.iter().map(pair).collect::<Result<Vec<_>, _>>()?.join("|"))).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_cells() {
    let clean = "name,speed,tags\nRat,1.5,\"a,b\"\nBär,-1.125,\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = ["name=Rat|speed=1.5|tags=a,b", "name=Bär|speed=-1.125"];
    assert_eq!(read(utf16).unwrap(), expected);
    for text in [
        clean,
        &format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        &clean.replace('\n', "\r"),
        clean.trim_end(),
        "name;speed;tags\nRat;1,5;a,b\nBär;-1,125;\n",
        "sep=|\nname|speed|tags\nRat|1,5|a,b\nBär|−1,125|\n",
        "name\tspeed\ttags\nRat\t1.5\ta,b\nBa\u{308}r\t-1.125\t\n",
        "\"name\",\"speed\",\"tags\"\n\"Rat\",\"1,5\",\"a,b\"\n\"Bär\" ,\"-1,125\",\"\"\n",
        " name , speed ,tags\n Rat,\u{a0}+1.5 ,\" a,b \"\nBär,-1.125,\n",
        "name, speed, tags\nRat, 1.5, \"a,b\"\nBär, -1.125, \n",
        "name,speed,tags,\nRat,1.5,\"a,b\"\nBär,-1.125,\n",
        &format!("sep=,\n\u{feff}{clean}"),
        ",,,,\n,name,,speed,tags\n\n,Rat,,1.5,\"a,b\"\n,,,,\n,Bär,,-1.125,\n  \n\n",
        &format!("Bestiary\n{clean}"),
        &format!("```csv\n{clean}```\n"),
        &format!("\"Bestiary, second draft\",,\n,,\n{clean}"),
        &format!("Bestiary\nSaved:,Monday\n\n{clean}"),
        "Bestiary, second draft\nname;speed;tags\nRat;1,5;a,b\nBär;-1,125;\n",
    ] {
        assert_eq!(read(text).unwrap(), expected, "{text}");
    }
    assert_eq!(read("All levels\n\nlevel\n1\n2\n").unwrap(), ["level=1", "level=2"]);
    assert_eq!(read("a,b\n\"say \"\"hi\"\"\",\"two\nlines\"\n").unwrap(), ["a=say \"hi\"|b=two\nlines"]);
}

#[test]
fn what_is_doubtful_is_refused_at_its_cell() {
    for (text, line, column, part) in [
        ("a,b\nx,\"1,200\"\n", 2, 4, "write `1200` or `1.2`"),
        ("a;b\nx;1,200\n", 2, 3, "ambiguous"),
        ("a;b\nx;1.125\n", 2, 3, "write `1125` or `1.1250`"),
        ("a\tb\n0,5\t1.200\n", 2, 5, "ambiguous"),
        ("a;b\n0.5;1,200\n", 2, 5, "ambiguous"),
        ("a,b\nx,1 200\n", 2, 3, "separators between its digits"),
        ("a;b\nx;1.200,5\n", 2, 3, "separators between its digits"),
        ("a,b\nx,2024-01-02\n", 2, 3, "looks like a date"),
        ("a,b\nx,1/2/2024\n", 2, 3, "looks like a date"),
        ("a,b\nx,(5)\n", 2, 3, "write `-5` or `5`"),
        ("a,b\n\"é\nè\",#N/A\n", 3, 4, "a spreadsheet's error"),
        ("a,b\nx,1,200\n", 2, 5, "under no heading"),
        ("a\n1,5\n", 2, 3, "under no heading"),
        ("a,,c\nx,y,z\n", 2, 3, "under no heading"),
        ("a,b,c\nx,1,\ny,1,200,\n", 3, 1, "has 4 cells, and the header has 3"),
        ("a,b,a\n1,2,3\n", 1, 5, "two columns `a`"),
        ("a,b\nx,\"open\ny,2\n", 2, 3, "never closed"),
        ("a,b\nx,\"open\ny,\"2\"\n", 2, 3, "goes on after its closing quote"),
        ("a,b,c\nx,1,2\ny,2\n", 3, 1, "has 2 of the header's 3 cells"),
        ("a,b,c\nx,1\n", 2, 1, "has 2 of the header's 3 cells"),
        ("a,b,c,\nx,1,2,\ny,2,\n", 3, 1, "has 3 of the header's 4 cells"),
        ("a,b\nx,8-12\n", 2, 3, "`random(8, 12)`"),
        ("a,b\nx,8 - 12\n", 2, 3, "`random(8, 12)`"),
        ("a,b\nx,12-8\n", 2, 3, "`random(8, 12)`"),
        ("a,b\nx,8–12\n", 2, 3, "`random(8, 12)`"),
        ("a,b\nx,(8-12) + level\n", 2, 3, "`random(8, 12)`"),
        ("a,b\nx,-2-4\n", 2, 3, "`random(-2, 4)`"),
        ("a;b\nx;0,5-1,5\n", 2, 3, "looks like a range"),
        ("a,b\nx,15%\n", 2, 3, "write `15` or `0.15`"),
        ("a,b.multiply\nx,+15%\n", 2, 3, "a factor is needed"),
        ("sep=,\n\u{feff}a\n", 2, 2, "no rows"),
        ("a,b\nx,1\nTotal,1\n", 3, 1, "totals"),
        ("a,b\n", 1, 1, "no rows"),
        ("\n,,\n", 1, 1, "empty"),
        ("a\0,\0b\0", 1, 2, "UTF-16 without"),
    ] {
        let error = read(text).unwrap_err();
        let place = error.diagnostics()[0].location.as_ref().unwrap();
        assert_eq!((place.line, place.column), (line, column), "{error}");
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn what_is_not_text_is_named() {
    assert!(read(b"PK\x03\x04\x14\0").unwrap_err().to_string().contains("cannot be read as a workbook"));
    assert!(read(b"\xD0\xCF\x11\xE0\0").unwrap_err().to_string().contains("is an .xls workbook"));
    let latin = read(b"a,b\nB\xe4r,1\n").unwrap_err().to_string();
    assert!(latin.contains("not UTF-8") && latin.contains("sheet.csv:2:2"), "{latin}");
}

#[test]
fn a_sheet_may_have_200000_rows() {
    let sheet = |rows| format!("a\n{}", "x\n".repeat(rows));
    assert_eq!(read(sheet(200_000)).unwrap().len(), 200_000);
    assert!(read(sheet(200_001)).unwrap_err().to_string().contains("limit of 200,000 rows"));
}

#[test]
fn a_formula_is_no_range_and_a_percentage_is_read_where_it_is_certain() {
    let formulas = "a,b,c,d,e\n12 - 8,1d4-1,level-1,1-2*level,1e-3\n";
    assert_eq!(read(formulas).unwrap(), ["a=12 - 8|b=1d4-1|c=level-1|d=1-2*level|e=1e-3"]);
    let percentages = "x.percent;x.multiply;expect.0.min\n-12,5 %;107%;57%\n";
    assert_eq!(read(percentages).unwrap(), ["x.percent=-12.5|x.multiply=1.07|expect.0.min=0.57"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    #[test]
    fn quoted_cells_come_back_as_they_were_written(
        rows in prop::collection::vec(prop::collection::vec("x[ ,;\"\né\u{feff}]{0,4}y", 2), 1..4),
        start in "(sep=,\n)?\u{feff}{0,2}",
        space in " ?",
    ) {
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
        let lines = rows.iter().map(|row| format!("{},{space}{}\n", quoted(&row[0]), quoted(&row[1])));
        let expected = Vec::from_iter(rows.iter().map(|row| format!("a={}|b={}", row[0], row[1])));
        prop_assert_eq!(read(format!("{start}a,b\n{}", lines.collect::<String>())).unwrap(), expected);
    }

    #[test]
    fn any_text_gives_rows_or_a_located_error(text in "(sep=[,\"\n ]\n)?[a1,;\"\n\t é%\u{feff}-]{0,24}") {
        match read(text) {
            Ok(rows) => prop_assert!(!rows.is_empty()),
            Err(error) => prop_assert!(error.diagnostics()[0].location.is_some()),
        }
    }
}
