//! The type whose methods the other files of this folder define.

use crate::compile::effects::compiler::EffectCompiler;
use crate::compile::layer::builds_on;

pub(in crate::compile) struct RulesetCompiler<'p> {
    pub(in crate::compile) below: EffectCompiler<'p>,
}

builds_on!(RulesetCompiler, EffectCompiler);
