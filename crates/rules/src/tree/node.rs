//! A value with its place, and reaching its parts.

use crate::Span;
use crate::shared::Shared;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) span: Span,
    pub(crate) value: Value,
}

/// A key and its value, in a map or a record.
pub(crate) type Pair = (Node, Node);

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    Number(Number),
    Char(char),
    Text(Box<str>),
    /// A field's name, or a variant without data, `None` among them.
    Word(Box<str>),
    List(Vec<Node>),
    Map(Shared<Vec<Pair>>),
    /// `Name(field: value)`, with or without the name. `()` is one too.
    Record(Option<Box<str>>, Shared<Vec<Pair>>),
    /// `Name(a, b)`, with or without the name.
    Tuple(Option<Box<str>>, Vec<Node>),
}

/// `100` and `100.0` are the same whole number.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Natural(u64),
    Negative(i64),
    Fraction(f64),
    /// A whole number past 64 bits: whether it is negative, and the high and low halves of its size.
    Wide(bool, [u64; 2]),
}

impl Number {
    /// A number in any of RON's spellings. A suffix such as `f32` only says in what range it lies.
    pub(super) fn read(written: &str) -> Option<Self> {
        if let Ok(natural) = written.parse() {
            return Some(Self::Natural(natural));
        }
        let ron::Value::Number(number) = ron::from_str(written).ok()? else { return None };
        let wide = |is_negative, size: u128| Self::Wide(is_negative, [(size >> 64) as u64, size as u64]);
        let exact = match ron::Value::Number(number).into_rust::<i128>() {
            Ok(whole) => {
                let narrow =
                    u64::try_from(whole).map(Self::Natural).or(i64::try_from(whole).map(Self::Negative));
                Some(narrow.unwrap_or(wide(whole < 0, whole.unsigned_abs())))
            }
            Err(_) => ron::Value::Number(number).into_rust().ok().map(|size| wide(false, size)),
        };
        // `0.1f32` means 0.1, not the nearest that 32 bits can hold.
        let value = written.strip_suffix("f32").and_then(|digits| ron::from_str(digits).ok());
        let value = value.unwrap_or(number.into_f64());
        // Only what says so is infinite.
        let fits = value.is_finite() || written.contains("inf") || value.is_nan();
        exact.or(fits.then(|| value.into()))
    }

    /// The size of a wide number.
    pub(super) fn joined([high, low]: [u64; 2]) -> u128 {
        u128::from(high) << 64 | u128::from(low)
    }
}

/// Whether a word may have this character if it is written with `r#`.
pub(super) fn is_raw_word_part(c: char) -> bool {
    unicode_ident::is_xid_continue(c) || matches!(c, '.' | '+' | '-')
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        match value {
            _ if value.fract() != 0.0 || value.abs() > 1e15 => Self::Fraction(value),
            _ if value < 0.0 => Self::Negative(value as i64),
            _ => Self::Natural(value as u64),
        }
    }
}

impl Node {
    pub(crate) fn new(span: Span, value: Value) -> Self {
        Self { span, value }
    }

    /// The text of a string or a word.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Word(text) => Some(text),
            _ => None,
        }
    }

    /// Whether it is `None`, or `Some(None)`, which only a program's own types tell apart.
    pub(crate) fn is_none(&self) -> bool {
        matches!(&self.value, Value::Word(word) if &**word == "None") || self.inside_some().is_some()
    }

    /// The value inside a `Some` that the reader has kept.
    pub(super) fn inside_some(&self) -> Option<&Self> {
        match &self.value {
            Value::Tuple(Some(name), inner) if &**name == "Some" && inner.len() == 1 => inner.first(),
            _ => None,
        }
    }

    pub(crate) fn pairs(&self) -> &[Pair] {
        match &self.value {
            Value::Map(pairs) | Value::Record(_, pairs) => pairs,
            _ => &[],
        }
    }

    /// The items of a list or a tuple.
    pub(crate) fn items(&self) -> &[Node] {
        if let Value::List(items) | Value::Tuple(_, items) = &self.value { items } else { &[] }
    }

    /// Whether the two are clones of one map or record, and neither has changed since.
    pub(crate) fn shares_pairs_with(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Map(a), Value::Map(b)) | (Value::Record(_, a), Value::Record(_, b)) => a.is_same(b),
            _ => false,
        }
    }

    pub(crate) fn pairs_mut(&mut self) -> Option<&mut Vec<Pair>> {
        match &mut self.value {
            Value::Map(pairs) | Value::Record(_, pairs) => Some(pairs),
            _ => None,
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.pairs().iter().find(|pair| pair.0.text() == Some(key)).map(|pair| &pair.1)
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.pairs_mut()?.iter_mut().find(|pair| pair.0.text() == Some(key)).map(|pair| &mut pair.1)
    }

    pub(crate) fn take(&mut self, key: &str) -> Option<Node> {
        let pairs = self.pairs_mut()?;
        let index = pairs.iter().position(|pair| pair.0.text() == Some(key))?;
        Some(pairs.remove(index).1)
    }

    /// Sets a field of a record or an entry of a map. The key is said to stand at `key_span`.
    pub(crate) fn put(&mut self, key: &str, key_span: Span, value: Node) {
        if let Some(existing) = self.get_mut(key) {
            *existing = value;
            return;
        }
        let key = if matches!(self.value, Value::Map(_)) {
            Value::Text(key.into())
        } else {
            Value::Word(key.into())
        };
        if let Some(pairs) = self.pairs_mut() {
            pairs.push((Node::new(key_span, key), value));
        }
    }

    /// Moves this value and all its parts to the places that `place` gives for theirs.
    pub(crate) fn relocate(&mut self, place: &impl Fn(Span) -> Span) {
        self.span = place(self.span);
        if let Value::List(items) | Value::Tuple(_, items) = &mut self.value {
            items.iter_mut().for_each(|item| item.relocate(place));
        }
        for (key, value) in self.pairs_mut().into_iter().flatten() {
            key.relocate(place);
            value.relocate(place);
        }
    }

    /// What this is, for "expected …, found …".
    pub(crate) fn describe(&self) -> String {
        match &self.value {
            Value::Bool(value) => format!("`{value}`"),
            Value::Number(_) => format!("the number {self}"),
            Value::Char(_) | Value::Text(_) => "quoted text".into(),
            Value::Word(word) => format!("the word `{word}`"),
            Value::List(_) => "a list in `[ ]`".into(),
            Value::Map(_) => "a map in `{ }`".into(),
            Value::Record(Some(name), _) | Value::Tuple(Some(name), _) => format!("`{name}(…)`"),
            Value::Record(None, _) => "fields in `( )`".into(),
            Value::Tuple(None, _) => "values without field names".into(),
        }
    }
}
