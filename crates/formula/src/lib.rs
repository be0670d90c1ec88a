//! Text in, a checked and compiled formula out.
//!
//! [`parse`] gives an [`Ast`] with spans. [`lower`] resolves its names through a [`Scope`] and folds
//! its constants into a [`Node`], which [`Node::value`] evaluates against an [`Env`]. This crate knows
//! arithmetic and dice; what a name means, and where chance comes from, is the caller's business.

mod dice;
mod error;
mod eval;
mod lexer;
mod lower;
pub mod number;
mod parser;
mod template;

pub use dice::{Keep, Roll};
pub use error::{Error, EvalError, Span, closest, did_you_mean};
pub use eval::{Bank, Binary, Comparison, Env, Node, Unary};
pub use lower::{Scope, lower};
pub use number::{Fixed, NumberFormat};
pub use parser::{Ast, AstKind, Name, parse};
pub use template::{Piece, Template, TextScope};
