//! Message templates: text with `{formula}` and `{formula:.1}` placeholders.
//!
//! A quoted text inside a placeholder is a template in turn, so `if` can choose between whole
//! sentences. What a placeholder yields is never read as a template again: `Imp {name}` stays text.

use crate::number::holds;
use crate::{Ast, AstKind, Code, Env, Error, Name, NumberFormat, Scope, lower, parse};

const MAX_DECIMALS: u8 = 12;

/// A [`Scope`] that also has names which stand for text.
pub trait TextScope: Scope {
    /// The caller's kinds of text.
    type Text;
    /// Resolves `name` or `subject.name`, if it stands for text.
    fn text(&mut self, subject: Option<&Name>, name: &Name) -> Result<Option<Self::Text>, Error>;
}

/// A part of a [`Template`].
#[derive(Clone, Debug)]
pub enum Piece<V, T> {
    /// Text as written.
    Literal(String),
    /// A text that the environment supplies.
    Text(T),
    /// A formula's value.
    Number(Code<V>, NumberFormat),
    /// One of two templates.
    If(Code<V>, Box<[Template<V, T>; 2]>),
}

/// A compiled message.
#[derive(Clone, Debug)]
pub struct Template<V, T>(Vec<Piece<V, T>>);

impl<V, T> Template<V, T> {
    /// Compiles a message.
    pub fn compile<S: TextScope<Variable = V, Text = T>>(text: &str, scope: &mut S) -> Result<Self, Error> {
        let mut pieces = Vec::new();
        let mut literal = String::new();
        let mut at = 0;
        while let Some(offset) = text[at..].find(['{', '}']) {
            literal.push_str(&text[at..at + offset]);
            at += offset;
            let rest = &text[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                literal.push_str(&rest[..1]);
                at += 2;
                continue;
            }
            let (formula, format, length) = placeholder(rest).map_err(|error| error.shifted(at))?;
            pieces.push(Piece::Literal(std::mem::take(&mut literal)));
            let inner =
                parse(formula, |name| scope.defines(name)).and_then(|ast| Self::lower(&ast, format, scope));
            pieces.extend(inner.map_err(|error| error.shifted(at + 1))?.0);
            at += length;
        }
        pieces.push(Piece::Literal(literal + &text[at..]));
        Ok(Self(pieces))
    }

    fn lower<S: TextScope<Variable = V, Text = T>>(
        ast: &Ast,
        format: NumberFormat,
        scope: &mut S,
    ) -> Result<Self, Error> {
        let piece = match &ast.kind {
            AstKind::Quoted(text) => {
                return Self::compile(text, scope).map_err(|error| error.shifted(ast.span.start + 1));
            }
            AstKind::Call(name, arguments) if name.text == "if" && arguments.len() == 3 => {
                let condition = lower(&arguments[0], scope)?;
                let sides =
                    [Self::lower(&arguments[1], format, scope)?, Self::lower(&arguments[2], format, scope)?];
                Piece::If(condition.into(), Box::new(sides))
            }
            AstKind::Name(subject, name) => match scope.text(subject.as_ref(), name)? {
                Some(text) => Piece::Text(text),
                None => Piece::Number(lower(ast, scope)?.into(), format),
            },
            _ => Piece::Number(lower(ast, scope)?.into(), format),
        };
        Ok(Self(vec![piece]))
    }

    /// Appends the message to `out`; `text` appends what a name stands for.
    pub fn render<E: Env<V>>(
        &self,
        locals: &[f64],
        env: &mut E,
        text: &impl Fn(&mut E, &T, &mut String),
        out: &mut String,
    ) {
        for piece in &self.0 {
            match piece {
                Piece::Literal(literal) => out.push_str(literal),
                Piece::Text(name) => text(env, name, out),
                Piece::Number(formula, format) => out.push_str(&format.print(formula.value(locals, env))),
                Piece::If(condition, sides) => {
                    sides[usize::from(!holds(condition.value(locals, env)))].render(locals, env, text, out)
                }
            }
        }
    }
}

/// The formula, format and length of the placeholder at the start of `text`.
fn placeholder(text: &str) -> Result<(&str, NumberFormat, usize), Error> {
    if text.starts_with('}') {
        return Err(Error::new(&(0..1), "this `}` closes nothing", "write `}}` for a plain brace"));
    }
    let (mut quote, mut colon) = (None, None);
    for (index, c) in text.char_indices() {
        match (quote, c) {
            (Some(open), _) if open == c => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, ':') => colon = colon.or(Some(index)),
            (None, '}') => {
                let format = match colon {
                    Some(colon) => {
                        number_format(&text[colon + 1..index]).map_err(|error| error.shifted(colon + 1))?
                    }
                    None => NumberFormat::default(),
                };
                return Ok((&text[1..colon.unwrap_or(index)], format, index + 1));
            }
            (None, _) => {}
        }
    }
    Err(Error::new(
        &(0..1),
        "this `{` is never closed",
        "close it and its quotes, or write `{{` for a plain brace",
    ))
}

fn number_format(text: &str) -> Result<NumberFormat, Error> {
    let span = 0..text.len();
    let rest = text.strip_prefix('+');
    let plus = rest.is_some();
    let rest = rest.unwrap_or(text);
    if rest.is_empty() {
        return Ok(NumberFormat { decimals: None, plus });
    }
    match rest.strip_prefix('.').map(str::parse::<u64>) {
        Some(Ok(decimals)) if decimals <= u64::from(MAX_DECIMALS) => {
            Ok(NumberFormat { decimals: Some(decimals as u8), plus })
        }
        Some(Ok(_)) => {
            Err(Error::new(&span, "this is past the limit of 12 decimals", "ask for fewer, as in `:.1`"))
        }
        _ => Err(Error::new(
            &span,
            format!("unknown format `{text}`"),
            "`:.1` gives one decimal, and `:+` a sign",
        )),
    }
}
