//! The editor's open documents, laid over the files on the disk; and the protocol's URIs and positions.
//!
//! The loader counts columns in characters, after composing accents. The protocol counts UTF-16 units of the text as the
//! editor has it.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use skirmish_rules::index::{Index, LineColumn, Place};
use skirmish_rules::{FileSystem, Files};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::Engine;
use crate::lab::Lab;

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// How many files around a document are searched for references to it.
const MAX_NEIGHBOURS: usize = 200;
/// One more than the loader takes, so that it refuses a larger file.
const MAX_BYTES_READ: u64 = (64 << 20) + 1;

struct Document {
    uri: String,
    version: Option<i64>,
    text: String,
}

pub(super) struct Workspace {
    engine: Engine,
    stored: FileSystem,
    open: BTreeMap<PathBuf, Document>,
}

/// The files that one answer is worked out from.
pub(super) struct Snapshot<'a> {
    workspace: &'a Workspace,
    files: Files,
    lines: RefCell<HashMap<PathBuf, Rc<[String]>>>,
}

/// The place that a request is about.
pub(super) struct Spot<'a> {
    pub(super) snapshot: Snapshot<'a>,
    pub(super) file: PathBuf,
    pub(super) index: Index,
    pub(super) at: LineColumn,
    pub(super) params: &'a Value,
}

impl Workspace {
    pub(super) fn new(engine: &Engine) -> Self {
        Self { engine: engine.clone(), stored: FileSystem::Disk, open: BTreeMap::new() }
    }

    pub(super) fn set_files(&mut self, files: Files) {
        self.stored = FileSystem::of(files);
    }

    pub(super) fn open(&mut self, uri: &str, version: Option<i64>, text: &str) {
        self.open.insert(path_of(uri), Document { uri: uri.into(), version, text: text.into() });
    }

    pub(super) fn close(&mut self, uri: &str) {
        self.open.remove(&path_of(uri));
    }

    pub(super) fn version(&self, uri: &str) -> Option<i64> {
        self.open.get(&path_of(uri))?.version
    }

    /// The open documents, but for sheets.
    pub(super) fn open_ron_files(&self) -> Vec<PathBuf> {
        self.open.keys().filter(|path| !is_sheet(path)).cloned().collect()
    }

    pub(super) fn snapshot(&self) -> Snapshot<'_> {
        Snapshot { workspace: self, files: Files::new(), lines: RefCell::default() }
    }

    pub(super) fn spot<'a>(&'a self, params: &'a Value) -> Option<Spot<'a>> {
        let (file, mut snapshot) = (path_of(params["textDocument"]["uri"].as_str()?), self.snapshot());
        let index = snapshot.index(&file).filter(|_| !is_sheet(&file))?;
        let [line, units] =
            ["line", "character"].map(|key| params["position"][key].as_u64().unwrap_or(0) as usize);
        let lines = snapshot.lines(&file);
        let before = Vec::from_iter(lines.get(line).map_or("", String::as_str).encode_utf16().take(units));
        let column = String::from_utf16_lossy(&before).nfc().count();
        Some(Spot { snapshot, file, index, at: ((line as u32).saturating_add(1), column as u32 + 1), params })
    }

    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        if let Some(document) = self.open.get(path) {
            return Some(document.text.clone().into());
        }
        // Opening a pipe or a device might never return.
        if matches!(self.stored, FileSystem::Disk) && !path.is_file() {
            return None;
        }
        let mut bytes = Vec::new();
        self.stored.open(path).ok()?.take(MAX_BYTES_READ).read_to_end(&mut bytes).ok().map(|_| bytes)
    }
}

impl<'a> Snapshot<'a> {
    /// A lab that reads the files which have been indexed.
    pub(super) fn lab(&self) -> Lab {
        Lab::new(&self.workspace.engine).threads(1).files(&self.files)
    }

    /// Indexes a file, and takes in the files that it leads to.
    pub(super) fn index(&mut self, file: &Path) -> Option<Index> {
        self.take_in(vec![file.into()]);
        loop {
            let index = self.lab().loader(&[]).index(file).ok()?;
            if !self.take_in(index.files()) {
                return Some(index);
            }
        }
    }

    /// Reads those of these files that it does not have, and says whether there were any.
    fn take_in(&mut self, mut paths: Vec<PathBuf>) -> bool {
        let before = self.files.len();
        paths.retain(|path| !self.files.contains_key(path));
        self.files.extend(
            paths.into_iter().filter_map(|path| Some((path.clone(), self.workspace.read(&path)?.into()))),
        );
        self.files.len() > before
    }

    /// Another snapshot of the same workspace.
    pub(super) fn fresh(&self) -> Snapshot<'a> {
        self.workspace.snapshot()
    }

    /// The open RON files, and those in the folder of `file` and below it.
    pub(super) fn neighbours(&self, file: &Path) -> Vec<PathBuf> {
        let folder = Vec::from_iter(file.parent().map(PathBuf::from));
        let stored = self.workspace.stored.ron_files(&folder).unwrap_or_default();
        self.workspace.open_ron_files().into_iter().chain(stored).take(MAX_NEIGHBOURS).collect()
    }

    pub(super) fn has(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }

    pub(super) fn uri(&self, file: &Path) -> String {
        if let Some(document) = self.workspace.open.get(file) {
            return document.uri.clone();
        }
        let path = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS))
    }

    pub(super) fn range(&self, file: &Path, ends: [LineColumn; 2]) -> Value {
        let lines = self.lines(file);
        let [start, end] = ends.map(|(line, column)| {
            let line = line.saturating_sub(1) as usize;
            let units =
                utf16_units(lines.get(line).map_or("", String::as_str), column.saturating_sub(1) as usize);
            json!({ "line": line, "character": units })
        });
        json!({ "start": start, "end": end })
    }

    pub(super) fn location(&self, place: &Place<'_>) -> Value {
        json!({ "uri": self.uri(place.file), "range": self.range(place.file, [place.start, place.end]) })
    }

    /// A file's lines as the editor has them. A workbook has none.
    fn lines(&self, file: &Path) -> Rc<[String]> {
        let read = || {
            let text = self.files.get(file).and_then(|bytes| skirmish_rules::read_text("", &bytes[..]).ok());
            text.unwrap_or_default().replace("\r\n", "\n").split(['\n', '\r']).map(String::from).collect()
        };
        self.lines.borrow_mut().entry(file.into()).or_insert_with(read).clone()
    }
}

impl Spot<'_> {
    /// The range of some bytes of its own file.
    pub(super) fn range(&self, bytes: &Range<usize>) -> Value {
        self.snapshot.range(&self.file, self.index.main_range(bytes))
    }
}

/// The length in UTF-16 units of the start of a line that has so many characters once its accents are composed.
fn utf16_units(line: &str, characters: usize) -> usize {
    let (mut rest, mut counted) = (line, 0);
    while counted < characters && !rest.is_empty() {
        // A letter and its accents, or the letters of a Korean syllable, compose on their own.
        let is_joined = |c: char| is_combining_mark(c) || matches!(c, '\u{1160}'..='\u{11ff}');
        let next = rest.char_indices().skip(1).find(|(_, c)| !is_joined(*c)).map_or(rest.len(), |(at, _)| at);
        (counted, rest) = (counted + rest[..next].nfc().count(), &rest[next..]);
    }
    line[..line.len() - rest.len()].encode_utf16().count()
}

fn is_sheet(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv") || it.eq_ignore_ascii_case("tsv"))
}

/// The path of a `file:` URI. Any other URI, such as that of an unsaved document, stands for itself.
fn path_of(uri: &str) -> PathBuf {
    let Some(path) = uri.strip_prefix("file://") else { return uri.into() };
    let path = percent_decode_str(path).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    path[usize::from(has_drive)..].into()
}
