//! Tokens to a syntax tree in which every part knows its place in the text.

use crate::dice::NUMBERS;
use crate::dice::notation::{FORMULA, Notation, Number};
use crate::lexer::{Token, tokens};
use crate::{Binary, Comparison, Edition, Error, Form, Roll, Span};

const MAX_NESTING: usize = 128;

/// A name as written.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// The name's text, without quotes.
    pub text: String,
    /// The name's place.
    pub span: Span,
}

/// A formula as written, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Ast {
    /// What the node is.
    pub kind: AstKind,
    /// The node's place.
    pub span: Span,
}

/// The forms that a formula can take.
#[derive(Clone, Debug, PartialEq)]
pub enum AstKind {
    /// `1.5`
    Number(f64),
    /// `2d6`
    Dice(Box<Roll>),
    /// `(level // 2)d6`
    Roll(Box<Form>, Box<[Ast; NUMBERS]>),
    /// `"fire"` or `'fire'`
    Quoted(String),
    /// `strength`, or with a subject, `target.strength`
    Name(Option<Name>, Name),
    /// `max(a, b)`
    Call(Name, Vec<Ast>),
    /// `-a`
    Negate(Box<Ast>),
    /// `not a`
    Not(Box<Ast>),
    /// `a + b`
    Binary(Binary, Box<[Ast; 2]>),
    /// `a < b`
    Compare(Comparison, Box<[Ast; 2]>),
    /// `a and b`
    And(Box<[Ast; 2]>),
    /// `a or b`
    Or(Box<[Ast; 2]>),
}

/// Reads a formula. Of its names it asks only whether one is `defined`, which tells `d%-1` from dice.
pub fn parse(text: &str, defined: impl Fn(&str) -> bool) -> Result<Ast, Error> {
    parse_as(Edition::Current, text, defined)
}

/// Reads a formula as [`parse`] does, in any edition.
pub fn parse_as(edition: Edition, text: &str, defined: impl Fn(&str) -> bool) -> Result<Ast, Error> {
    let mut parser = Parser { text, tokens: tokens(text, edition, &defined)?, next: 0, nesting: 0 };
    let ast = parser.expression(Level::Or)?;
    match parser.peek() {
        Token::End => Ok(ast),
        _ => Err(parser.unexpected("an operator")),
    }
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Not,
    Compare,
    Sum,
    Product,
    Sign,
}

#[derive(Clone, Copy)]
enum Infix {
    Or,
    And,
    Compare(Comparison),
    Binary(Binary),
}

impl Infix {
    /// The operator, its own level, and the level of its right side.
    fn of(token: Token<'_>) -> Option<(Self, Level, Level)> {
        let compare = |how| (Self::Compare(how), Level::Compare, Level::Sum);
        let sum = |how| (Self::Binary(how), Level::Sum, Level::Product);
        let product = |how| (Self::Binary(how), Level::Product, Level::Sign);
        Some(match token {
            Token::Word("or") => (Self::Or, Level::Or, Level::And),
            Token::Word("and") => (Self::And, Level::And, Level::Not),
            Token::Symbol("==") => compare(Comparison::Equal),
            Token::Symbol("!=") => compare(Comparison::Unequal),
            Token::Symbol("<") => compare(Comparison::Less),
            Token::Symbol("<=") => compare(Comparison::AtMost),
            Token::Symbol(">") => compare(Comparison::Greater),
            Token::Symbol(">=") => compare(Comparison::AtLeast),
            Token::Symbol("+") => sum(Binary::Add),
            Token::Symbol("-") => sum(Binary::Subtract),
            Token::Symbol("*") => product(Binary::Multiply),
            Token::Symbol("/") => product(Binary::Divide),
            Token::Symbol("//") => product(Binary::FloorDivide),
            Token::Symbol("%") => product(Binary::Remainder),
            _ => return None,
        })
    }
}

struct Parser<'a> {
    text: &'a str,
    /// Always ends with [`Token::End`], which is never passed.
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn span(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let found = self.peek() == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn finish(&self, start: usize, kind: AstKind) -> Ast {
        Ast { kind, span: start..self.tokens[self.next - 1].1.end }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let before = self.next.checked_sub(1).map(|index| self.tokens[index].0);
        let help = match (before, self.peek()) {
            (Some(Token::Number(_)), Token::Symbol(",")) => "decimals are written with a point: `1.5`",
            (Some(Token::Symbol("%")), _) => "`%` is the remainder; write 30% as `0.3`",
            (_, Token::Word("AND" | "OR" | "And" | "Or")) => "`and`, `or` and `not` are lower case",
            (Some(Token::Word(_) | Token::Symbol(")")), Token::Dice(_)) => {
                "add the operator, or put the count in parentheses of its own, as in `(max(level, 2))d6`"
            }
            (Some(Token::Word(_)), Token::Word(_) | Token::Number(_)) => {
                "add the operator, or quote a name that has spaces: `'Orc 1'.health`"
            }
            (Some(Token::Number(_) | Token::Symbol(")")), Token::Word(_) | Token::Symbol("(")) => {
                "add the operator, as in `2 * level`"
            }
            (None, Token::End) => "write a number or a formula, such as `2d6 + strength`",
            _ => "check that each operator has two sides, and each `(` its `)`",
        };
        let found = match self.peek() {
            Token::End => "the end of the formula".into(),
            _ => format!("`{}`", &self.text[self.span()]),
        };
        Error::new(&self.span(), format!("expected {wanted}, found {found}"), help)
    }

    fn expression(&mut self, loosest: Level) -> Result<Ast, Error> {
        let start = self.span().start;
        let mut left = self.prefix()?;
        let mut compared = false;
        while let Some((infix, level, right)) = Infix::of(self.peek()).filter(|found| found.1 >= loosest) {
            if compared && level == Level::Compare {
                return Err(Error::new(&self.span(), "comparisons do not chain", "write `a < b and b < c`"));
            }
            compared = level == Level::Compare;
            self.next += 1;
            let sides = Box::new([left, self.expression(right)?]);
            let kind = match infix {
                Infix::Or => AstKind::Or(sides),
                Infix::And => AstKind::And(sides),
                Infix::Compare(how) => AstKind::Compare(how, sides),
                Infix::Binary(how) => AstKind::Binary(how, sides),
            };
            left = self.finish(start, kind);
        }
        Ok(left)
    }

    fn nested(&mut self, loosest: Level) -> Result<Ast, Error> {
        if self.nesting == MAX_NESTING {
            let message = "this formula is nested past the limit of 128 levels";
            return Err(Error::new(&self.span(), message, "split it with `Let` or named `formulas`"));
        }
        self.nesting += 1;
        let ast = self.expression(loosest);
        self.nesting -= 1;
        ast
    }

    fn prefix(&mut self) -> Result<Ast, Error> {
        let (token, span) = (self.peek(), self.span());
        let starts_value = match token {
            Token::Symbol(symbol) => matches!(symbol, "(" | "-" | "+"),
            Token::Word("and" | "or") | Token::End => false,
            _ => true,
        };
        if !starts_value {
            return Err(self.unexpected("a number, a name or `(`"));
        }
        self.next += 1;
        let name = |text: &str| Name { text: text.into(), span: span.clone() };
        let kind = match token {
            Token::Number(value) => AstKind::Number(value),
            Token::Dice(text) => self.dice(span.start, text.into(), Vec::new())?,
            Token::Word("not") => AstKind::Not(Box::new(self.nested(Level::Not)?)),
            Token::Symbol("-") => AstKind::Negate(Box::new(self.nested(Level::Sign)?)),
            Token::Symbol("+") => return self.nested(Level::Sign),
            Token::Word(text) | Token::Quoted(text) if self.eat(".") => {
                AstKind::Name(Some(name(text)), self.member()?)
            }
            Token::Word(text) if self.eat("(") => AstKind::Call(name(text), self.arguments()?),
            Token::Word(text) => AstKind::Name(None, name(text)),
            Token::Quoted(text) => AstKind::Quoted(text.into()),
            Token::Symbol(_) | Token::End => {
                let inner = self.parenthesis()?;
                if !matches!(self.touching(), Some(Token::Dice(_))) {
                    return Ok(inner);
                }
                self.dice(span.start, FORMULA.into(), vec![inner])?
            }
        };
        Ok(self.finish(span.start, kind))
    }

    /// What follows a `(`, up to its `)`.
    fn parenthesis(&mut self) -> Result<Ast, Error> {
        let inner = self.nested(Level::Or)?;
        if self.eat(")") { Ok(inner) } else { Err(self.unexpected("`)`")) }
    }

    /// The next token, if no space parts it from the last.
    fn touching(&self) -> Option<Token<'a>> {
        (self.tokens[self.next - 1].1.end == self.span().start).then(|| self.peek())
    }

    /// The rest of some dice, given their `text` and their `formulas` so far.
    #[inline(never)]
    fn dice(&mut self, start: usize, mut text: String, mut formulas: Vec<Ast>) -> Result<AstKind, Error> {
        while let Some(token @ (Token::Dice(_) | Token::Symbol("("))) = self.touching() {
            self.next += 1;
            if let Token::Dice(part) = token {
                text += part;
            } else {
                text += FORMULA;
                formulas.push(self.parenthesis()?);
            }
        }
        let span = start..self.tokens[self.next - 1].1.end;
        let notation = Notation::read(&text).map_err(|slip| slip.at(&text, &span))?;
        if let Some(roll) = notation.roll(&text).map_err(|slip| slip.at(&text, &span))? {
            return Ok(AstKind::Dice(roll.into()));
        }
        let number = |number| match number {
            Number::Written(value) => Ast { kind: AstKind::Number(value), span: span.clone() },
            Number::Formula(index) => formulas[index].clone(),
        };
        Ok(AstKind::Roll(notation.form.into(), Box::new(notation.numbers.map(number))))
    }

    fn member(&mut self) -> Result<Name, Error> {
        let (Token::Word(text) | Token::Quoted(text)) = self.peek() else {
            return Err(self.unexpected("a name after the `.`"));
        };
        let name = Name { text: text.into(), span: self.span() };
        self.next += 1;
        if self.peek() == Token::Symbol("(") {
            let span = self.tokens[self.next - 3].1.start..name.span.end;
            let help = match (self.tokens[self.next - 3].0, text) {
                (Token::Word("Math" | "math" | "Mathf"), "random" | "randomInt") => {
                    "write `random(low, high)` for a whole number, or `chance(0.3)`".into()
                }
                (Token::Word("Math" | "math" | "Mathf"), _) => {
                    format!("write `{}(…)` alone", text.to_lowercase())
                }
                _ => "a character goes inside the parentheses, as in `has(target, 'Burning')`".into(),
            };
            return Err(Error::new(&span, format!("`{}` is not a function", &self.text[span.clone()]), help));
        }
        Ok(name)
    }

    fn arguments(&mut self) -> Result<Vec<Ast>, Error> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            arguments.push(self.nested(Level::Or)?);
            if !self.eat(",") && self.peek() != Token::Symbol(")") {
                return Err(self.unexpected("`,` or `)`"));
            }
        }
        Ok(arguments)
    }
}
