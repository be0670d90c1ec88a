//! Multiplies a scenario's characters, for benchmarks.

use crate::tree::{Node, Number, Value};
use crate::{LoadError, Program, Scenario};

impl Program {
    /// One fight of the opening characters, with `factor` times as many of each.
    pub fn crowded(&self, factor: u32) -> Result<Scenario, LoadError> {
        let mut draft = self.draft.clone();
        if let Some(Node { value: Value::List(characters), .. }) = draft.tree.get_mut("characters") {
            for character in characters {
                let count = match character.get("count").map(|count| &count.value) {
                    Some(Value::Number(Number::Natural(count))) => {
                        Value::Number(Number::Natural(count * u64::from(factor)))
                    }
                    Some(Value::Text(formula)) => Value::Text(format!("({formula}) * {factor}").into()),
                    _ => Value::Number(Number::Natural(factor.into())),
                };
                let count = Node::new(character.span, count);
                character.put("count", character.span, count);
            }
        }
        self.recompile(draft, ["actions=[Fight()]", "metrics={}", "expect=[]"])
    }
}
