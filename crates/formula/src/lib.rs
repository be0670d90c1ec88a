//! Text in, a checked and compiled formula out.
//!
//! [`parse`] gives an [`Ast`] with spans. [`lower`] resolves its names through a [`Scope`] and folds
//! its constants into a [`Node`], which becomes [`Code`] that runs against an [`Env`].
//! This crate knows arithmetic and dice; what a name means is the caller's business.

mod assemble;
mod code;
mod comparison;
mod dice;
mod doubt;
mod edition;
mod env;
mod error;
mod eval;
mod lexer;
mod lower;
mod node;
pub mod number;
mod parser;
mod stream;
mod template;

pub use code::Code;
pub use comparison::Comparison;
pub use dice::{Form, Roll};
pub use doubt::{Doubt, Role, Suspect, doubtful_comma};
pub use edition::Edition;
pub use env::Env;
pub use error::{Error, EvalError, Span, closest, did_you_mean};
pub use lower::{Scope, lower};
pub use node::{Bank, Binary, Node, Unary};
pub use number::{Fixed, NumberFormat};
pub use parser::{Ast, AstKind, Name, parse, parse_as};
pub use stream::Stream;
pub use template::{Piece, Template, TextScope};
