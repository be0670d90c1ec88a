//! What an editor's cursor is in. It is found from the brackets that are open there, so the text need not be whole.

use std::ops::Range;

use unicode_ident::is_xid_continue;

use super::meaning::{self, Meaning, NameKind};
use crate::outline::{SAVED_FIELDS, written_variants};
use crate::tree::{Shape, Step, Token, named_shape_at, tokens};
use crate::{FileKind, spec};

/// Brackets deeper than this are past the format's limit, and get no help.
const MAX_DEPTH: usize = 200;

/// A place in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cursor {
    /// What can be written there.
    pub expected: Expected,
    /// The bytes of the word or name that it touches, which a completion replaces.
    pub word: Range<usize>,
    /// The bytes between the quotes, if it is in a text.
    pub text: Option<Range<usize>>,
    /// The fields and variants that lead to it, the innermost last.
    pub terms: Vec<Term>,
}

/// A field of a struct, or a variant of an enum, in the file format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// The name of the struct or the enum. For a variant's field, it is the variant's name.
    pub owner: String,
    /// The name of the field or the variant.
    pub name: String,
}

/// What can be written at a [`Cursor`].
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// One of these fields, which the record does not have yet.
    Field(Vec<Term>),
    /// One of these variants, each with whether it takes fields.
    Variant(Vec<(Term, bool)>),
    /// A name of one of these kinds.
    Name(&'static [NameKind]),
    /// The key of a message.
    MessageKey,
    /// A word of a formula.
    Formula,
    /// `true` or `false`.
    Bool,
    /// Nothing that can be offered.
    Anything,
}

/// A bracket that is open.
struct Frame<'a> {
    bracket: char,
    /// The word before the bracket.
    variant: Option<&'a str>,
    /// The key whose value is being written.
    key: Option<&'a str>,
    keys: Vec<&'a str>,
}

pub(super) fn at(text: &str, kind: FileKind, offset: usize) -> Cursor {
    let (mut frames, mut previous) = (Vec::<Frame<'_>>::new(), None);
    let (mut word, mut quoted) = (offset..offset, None);
    for (token, bytes) in tokens(text, 0).take_while(|(_, bytes)| bytes.start <= offset) {
        let written = &text[bytes.clone()];
        let opening = bytes.start + written.find('"').map_or(0, |quote| quote + 1);
        match token {
            Token::Text if (opening..bytes.end).contains(&offset) => {
                quoted = Some(opening..(bytes.start + written.rfind('"').unwrap_or(0)).max(offset));
            }
            Token::UnclosedText if (opening..=bytes.end).contains(&offset) => quoted = Some(opening..offset),
            Token::Word if offset <= bytes.end && written.starts_with(is_xid_continue) => word = bytes,
            _ if bytes.start == offset => break,
            Token::Open(bracket) => {
                frames.push(Frame { bracket, variant: previous, key: None, keys: Vec::new() })
            }
            Token::Close => _ = frames.pop(),
            Token::Comma | Token::Colon if let Some(frame) = frames.last_mut() => {
                frame.key = previous.filter(|_| token == Token::Colon);
                frame.keys.extend(frame.key);
            }
            _ => {}
        }
        previous = matches!(token, Token::Word | Token::Text).then(|| written.trim_matches('"'));
    }
    frames.truncate(MAX_DEPTH);
    let path = Path::through(&frames, kind);
    let expected = match (frames.last(), &quoted) {
        (None, _) => Expected::Anything,
        (Some(frame @ Frame { bracket: '(', key: None, .. }), None) if frame.variant != Some("Some") => {
            path.fields(&frame.keys)
        }
        (Some(Frame { bracket: '{', key: None, .. }), _) => match meaning::of_key(&path.names) {
            Meaning::Use(kinds) => Expected::Name(kinds),
            _ if path.names.last() == Some(&"messages") => Expected::MessageKey,
            _ => Expected::Anything,
        },
        (_, None) => path.values(),
        (_, Some(inside)) => in_text(meaning::of_text(&path.names), &text[inside.start..offset]),
    };
    if let Some(inside) = &quoted {
        let (before, after) = (&text[inside.start..offset], &text[offset..inside.end]);
        word = match expected {
            Expected::Name(NameKind::QUOTED) => {
                let end = after.find(['\'', ')', ',']).unwrap_or(after.len());
                inside.start + before.rfind('\'').map_or(0, |quote| quote + 1)..offset + end
            }
            Expected::Name(_) | Expected::MessageKey => inside.clone(),
            _ => {
                inside.start + before.trim_end_matches(is_xid_continue).len()
                    ..inside.end - after.trim_start_matches(is_xid_continue).len()
            }
        };
    }
    Cursor { expected, word, text: quoted, terms: path.terms }
}

/// What can follow the start of a text.
fn in_text(meaning: Meaning, before: &str) -> Expected {
    let formula = match meaning {
        Meaning::Use(kinds) | Meaning::Definition(kinds @ [NameKind::Tag | NameKind::Team]) => {
            return Expected::Name(kinds);
        }
        Meaning::Formula => before,
        Meaning::Message if before.matches('{').count() > before.matches('}').count() => {
            before.rsplit('{').next().unwrap_or(before)
        }
        _ => return Expected::Anything,
    };
    if formula.matches('\'').count() % 2 == 1 { Expected::Name(NameKind::QUOTED) } else { Expected::Formula }
}

/// The way from the scenario to a cursor, in the three forms that are asked for.
#[derive(Default)]
struct Path<'a> {
    steps: Vec<Step<'a>>,
    /// As `meaning` takes it.
    names: Vec<&'a str>,
    terms: Vec<Term>,
}

impl<'a> Path<'a> {
    fn through(frames: &[Frame<'a>], kind: FileKind) -> Self {
        let mut path = Self::default();
        if kind == FileKind::Ruleset {
            (path.steps, path.names) = (vec![Step::Key("rules")], vec!["rules"]);
        }
        for frame in frames {
            if let (Some(variant), (Shape::Choice(_), owner)) = (frame.variant, path.shape(None))
                && variant != "Some"
            {
                path.terms.push(Term { owner: owner.into(), name: variant.into() });
                path.steps.push(Step::Variant(variant));
                path.names.push(variant);
            }
            if let ('(', Some(field)) = (frame.bracket, frame.key) {
                path.terms.push(Term { owner: path.record().1, name: field.into() });
            }
            path.names.extend(frame.key.map(|key| if frame.bracket == '{' { "*" } else { key }));
            path.steps.extend(if frame.bracket == '[' { Some(Step::Item) } else { frame.key.map(Step::Key) });
        }
        path
    }

    fn shape(&self, then: Option<Step<'_>>) -> (Shape, &'static str) {
        named_shape_at::<spec::Scenario>(&Vec::from_iter(self.steps.iter().copied().chain(then)))
    }

    /// The record that it leads to, and that record's name.
    fn record(&self) -> (Shape, String) {
        let (shape, name) = self.shape(Some(Step::Record));
        (shape, if let Some(Step::Variant(variant)) = self.steps.last() { *variant } else { name }.into())
    }

    fn fields(&self, given: &[&str]) -> Expected {
        let (Shape::Record(fields), owner) = self.record() else { return Expected::Anything };
        let free = fields.iter().filter(|field| !given.contains(field) && !SAVED_FIELDS.contains(field));
        Expected::Field(free.map(|field| Term { owner: owner.clone(), name: (*field).into() }).collect())
    }

    fn values(&self) -> Expected {
        match (self.shape(None), meaning::of_text(&self.names)) {
            ((Shape::Choice(variants), owner), _) => {
                let variant = |name: &str| {
                    let has_fields = matches!(self.shape(Some(Step::Variant(name))).0, Shape::Record(_));
                    (Term { owner: owner.into(), name: name.into() }, has_fields)
                };
                Expected::Variant(written_variants(owner, variants).into_iter().map(variant).collect())
            }
            ((Shape::Bool, _), _) => Expected::Bool,
            ((Shape::List | Shape::Map, _), _) => Expected::Anything,
            (_, Meaning::Use(kinds)) => Expected::Name(kinds),
            _ => Expected::Anything,
        }
    }
}
