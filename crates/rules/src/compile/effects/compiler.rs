//! The type whose methods the other files of this folder define.

use crate::compile::formulas::compiler::FormulaCompiler;
use crate::compile::layer::builds_on;

pub(in crate::compile) struct EffectCompiler<'p> {
    pub(in crate::compile) below: FormulaCompiler<'p>,
}

builds_on!(EffectCompiler, FormulaCompiler);
