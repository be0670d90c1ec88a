//! A ruleset's `tables`, and what `lookup` finds in one.

use rustc_hash::FxHashMap;
use skirmish_formula::{Comparison, number};
use smallvec::SmallVec;

use super::{Meanings, Word};

/// A key, worked out.
#[derive(Clone, Debug)]
pub enum KeyValue {
    /// The only column of its table.
    Only,
    /// A word, or the kind of a hit that has none.
    Word(Option<Word>),
    /// The key finds the last entry that is not above it.
    Number(f64),
    /// A character's class and tags. The entries of those that are keys are multiplied, each once.
    Words(SmallVec<[Word; 8]>),
}

/// The keys of a table's rows, or of its columns. Numbers come first, in ascending order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Axis {
    pub(crate) numbers: Vec<f64>,
    /// The index of the key that each word is.
    pub(crate) words: FxHashMap<Word, u32>,
    /// For each key, its entries with their indices on the other axis, in the order of those.
    pub(crate) entries: Vec<Vec<(u32, f64)>>,
}

/// Where a key leads on an axis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Nowhere,
    At(u32),
    /// The last number up to this one that has an entry.
    UpTo(u32),
}

impl Axis {
    /// Gives `found` one position, or for a character possibly several, in order. Returning them, or collecting
    /// them, takes longer than finding them.
    #[inline(always)]
    fn locate(&self, key: &KeyValue, found: &mut SmallVec<[Position; 4]>) {
        let words = match key {
            KeyValue::Only => return found.push(Position::At(0)),
            KeyValue::Number(value) => {
                let reached = self.numbers.partition_point(|key| Comparison::AtMost.holds(*key, *value));
                return found.push((reached as u32).checked_sub(1).map_or(Position::Nowhere, Position::UpTo));
            }
            KeyValue::Word(word) => word.as_slice(),
            KeyValue::Words(words) => words,
        };
        for word in words {
            if let Some(index) = self.words.get(word) {
                found.push(Position::At(*index));
            }
        }
        match found.len() {
            0 => found.push(Position::Nowhere),
            1 => {}
            _ => {
                found.sort_unstable();
                found.dedup();
            }
        }
    }

    #[inline]
    fn entry(&self, key: u32, across: Position) -> Option<(u32, f64)> {
        let (Position::At(wanted) | Position::UpTo(wanted)) = across else { return None };
        let entries = &self.entries[key as usize];
        let (index, value) = *entries[..entries.partition_point(|(index, _)| *index <= wanted)].last()?;
        (index == wanted || across == Position::UpTo(wanted)).then_some((index, value))
    }

    /// `row Moss`, or `no row for Rat`. The only column of a table has no name.
    fn describe(&self, noun: &str, key: &KeyValue, position: Position, words: &[Meanings]) -> Option<String> {
        let text = |word: &Word| &*words[super::Id::index(*word)].text;
        let given = match (key, position) {
            (KeyValue::Only, _) => return None,
            (KeyValue::Number(value), Position::Nowhere) => {
                return Some(format!("no {noun} for {}", number::plain(*value)));
            }
            (KeyValue::Number(value), Position::At(index) | Position::UpTo(index)) => {
                let [found, value] = [self.numbers[index as usize], *value].map(number::plain);
                return Some(if found == value {
                    format!("{noun} {found}")
                } else {
                    format!("{noun} {found} for {value}")
                });
            }
            (KeyValue::Word(None), _) => return Some(format!("no {noun} without a kind")),
            (KeyValue::Word(word), _) => word.as_slice(),
            (KeyValue::Words(words), _) => words,
        };
        Some(
            match given
                .iter()
                .find(|word| self.words.get(word).map(|index| Position::At(*index)) == Some(position))
            {
                Some(word) => format!("{noun} {}", text(word)),
                None => format!("no {noun} for {}", Vec::from_iter(given.iter().map(text)).join(" or ")),
            },
        )
    }
}

/// One of a ruleset's `tables`.
#[derive(Clone, Debug, Default)]
pub struct LookupTable {
    pub(crate) name: String,
    /// The table's rows, and its columns.
    pub(crate) axes: [Axis; 2],
    pub(crate) default: Option<f64>,
}

/// Why a lookup has no value.
#[derive(Debug)]
pub struct LookupError {
    /// The cause.
    pub message: String,
    /// The remedy.
    pub help: &'static str,
}

impl LookupTable {
    /// A key for each row (axis 0) or column (axis 1) that `key` finds, in the order of a character's words.
    pub fn singly(&self, axis: usize, key: &KeyValue) -> SmallVec<[KeyValue; 4]> {
        let (mut keys, mut found) = (SmallVec::new(), SmallVec::<[u32; 4]>::new());
        if let KeyValue::Words(words) = key {
            for word in words {
                if let Some(index) = self.axes[axis].words.get(word).filter(|index| !found.contains(index)) {
                    found.push(*index);
                    keys.push(KeyValue::Word(Some(*word)));
                }
            }
        }
        if keys.is_empty() {
            keys.push(key.clone());
        }
        keys
    }

    /// The value for a row and a column. `words` are the program's, for the error.
    #[inline]
    pub fn look_up(&self, keys: [&KeyValue; 2], words: &[Meanings]) -> Result<f64, LookupError> {
        let (mut rows, mut columns, mut product) = (SmallVec::new(), SmallVec::new(), 1.0);
        self.axes[0].locate(keys[0], &mut rows);
        self.axes[1].locate(keys[1], &mut columns);
        for &row in &rows {
            for &column in &columns {
                product *= self.entry(row, column).ok_or_else(|| self.missing(keys, words))?;
                if product.abs() > 1e100 {
                    let message =
                        format!("the product of the entries in `{}` is past the limit of 1e100", self.name);
                    return Err(LookupError { message, help: "use smaller numbers" });
                }
            }
        }
        Ok(product)
    }

    /// A line for each entry that [`look_up`](Self::look_up) multiplies: `chart, row Moss, column Tide: 2`.
    pub fn factors<'a>(
        &'a self,
        keys: [&'a KeyValue; 2],
        words: &'a [Meanings],
    ) -> impl Iterator<Item = String> {
        let [rows, columns] = [0, 1].map(|axis| {
            let mut found = SmallVec::new();
            self.axes[axis].locate(keys[axis], &mut found);
            found
        });
        let pairs =
            rows.into_iter().flat_map(move |row| columns.clone().into_iter().map(move |it| [row, it]));
        pairs.filter_map(move |[row, column]| {
            let (own, value) = (self.own_entry(row, column), self.entry(row, column)?);
            let mut line = self.name.clone();
            for (axis, position) in [row, column].into_iter().enumerate() {
                // A number finds the last key that has an entry, which may be an earlier one than it reaches.
                let position = own.map_or(position, |(found, _)| Position::At(found[axis]));
                let key = self.axes[axis].describe(["row", "column"][axis], keys[axis], position, words);
                line.extend(key.map(|key| format!(", {key}")));
            }
            Some(format!(
                "{line}: {}{}",
                number::plain(value),
                if own.is_none() { " by default" } else { "" }
            ))
        })
    }

    #[inline]
    fn entry(&self, row: Position, column: Position) -> Option<f64> {
        self.own_entry(row, column).map(|(_, value)| value).or(self.default)
    }

    /// The entry that two positions find, with the indices of its row and its column.
    #[inline]
    fn own_entry(&self, row: Position, column: Position) -> Option<([u32; 2], f64)> {
        match (row, column) {
            (Position::Nowhere, _) => None,
            (Position::UpTo(_), Position::At(column)) => {
                self.axes[1].entry(column, row).map(|(row, value)| ([row, column], value))
            }
            (Position::At(row) | Position::UpTo(row), _) => {
                self.axes[0].entry(row, column).map(|(column, value)| ([row, column], value))
            }
        }
    }

    #[cold]
    fn missing(&self, keys: [&KeyValue; 2], words: &[Meanings]) -> LookupError {
        let text = |word: &Word| &*words[super::Id::index(*word)].text;
        let describe = |key: &KeyValue| match key {
            KeyValue::Only => None,
            KeyValue::Word(None) => Some("no kind".into()),
            KeyValue::Word(Some(word)) => Some(format!("`{}`", text(word))),
            KeyValue::Number(value) => Some(number::plain(*value)),
            KeyValue::Words(words) => {
                Some(format!("`{}`", words.iter().map(text).collect::<Vec<_>>().join(", ")))
            }
        };
        let keys: Vec<String> = keys.into_iter().filter_map(describe).collect();
        let message = format!("the table `{}` has no entry for {}", self.name, keys.join(" and "));
        LookupError { message, help: "add the entry, or give the table a `default`" }
    }
}
