//! The type whose methods the other files of this folder define.

use crate::compile::layer::builds_on;
use crate::compile::ruleset::compiler::RulesetCompiler;

pub(in crate::compile) struct ScenarioCompiler<'p> {
    pub(in crate::compile) below: RulesetCompiler<'p>,
}

builds_on!(ScenarioCompiler, RulesetCompiler);
