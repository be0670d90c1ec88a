//! Spec to [`Program`]: resolves every name, and refuses every rule that cannot work.
//!
//! The compiler goes on after an error, with a stand-in for what was wrong, so that one run reports
//! as much as it can. All names are declared before anything that could refer to them is compiled.

mod audit;
mod cards;
mod classes;
mod compiler;
mod effects;
mod features;
mod formulas;
mod functions;
mod inputs;
mod lists;
mod lookup;
mod maps;
mod messages;
mod names;
mod namesakes;
mod place;
mod players;
mod profiles;
mod reach;
mod script;
mod selectors;
mod size;
mod stats;
mod symbols;
mod table_audit;
mod tables;
mod tactics;
mod terms;
mod triggers;

use skirmish_formula::Edition;

use crate::draft::Draft;
use crate::program::symbols::Symbols;
use crate::program::{MapId, Program, Step};
use crate::spec::{self, Literal, Spanned};
use crate::tree::{self, Node, Value};
use crate::{LoadError, Span};
use compiler::{Compiler, run};

pub(crate) fn program(draft: Draft) -> Result<Program, LoadError> {
    let mut symbols = Symbols::default();
    let scenario: spec::Scenario =
        tree::deserialize(&draft.tree, &mut symbols.raw).map_err(|problems| draft.sources.error(problems))?;
    if scenario.first_edition {
        symbols.edition = Edition::First;
    }
    let mut program = Program {
        rules: Default::default(),
        script: Default::default(),
        code: Vec::new(),
        inputs: Vec::new(),
        uses: Default::default(),
        seed: scenario.seed,
        symbols,
        warnings: Vec::new(),
        draft,
    };
    run(&mut program, |compiler| {
        let rules = &scenario.rules;
        compiler.declare_stats(rules);
        if !compiler.classes_fit(rules) {
            return;
        }
        compiler.declare_definitions(rules);
        compiler.tables(rules);
        compiler.constants();
        compiler.declare_tags(rules);
        compiler.terrain(&scenario);
        compiler.declare_features(rules);
        compiler.declare_classes(rules);
        compiler.declare_namesakes();
        compiler.pools(rules);
        compiler.basic_attacks(rules);
        compiler.features(rules);
        compiler.classes(rules);
        compiler.progress_and_order(rules);
        compiler.close_ruleset();
        compiler.script(&scenario);
        compiler.summons_for_systems();
        compiler.fill_summons();
        compiler.link_stats();
        compiler.audit_references();
        compiler.audit_ruleset();
        compiler.audit_tables();
        compiler.audit_maps();
    })?;
    for spec::Acted { action, map } in &scenario.acted {
        let map = map.and_then(|map| program.script.maps.ids().nth(map));
        outside_queue(&mut program, action, map)?;
    }
    Ok(program)
}

/// Compiles an action that a host submits in the middle of a battle, which is on `map`.
pub(crate) fn acted(program: &mut Program, node: &Node, map: Option<MapId>) -> Result<Step, LoadError> {
    let action = tree::deserialize(node, &mut program.symbols.raw)
        .map_err(|problems| program.draft.sources.error(problems))?;
    outside_queue(program, &action, map)
}

fn outside_queue(
    program: &mut Program,
    action: &Spanned<spec::Action>,
    map: Option<MapId>,
) -> Result<Step, LoadError> {
    run(program, |compiler| match action.value {
        spec::Action::Fight { .. } => {
            let help = "put it in the scenario's `actions`, or start another battle";
            compiler.error(action.span, "a `Fight` cannot begin in the middle of a battle", help)
        }
        _ => compiler.late_action(action, map),
    })?;
    Ok(program.script.steps.pop().expect("an action without errors has a step").0)
}

/// Compiles one more action for the end of the queue.
pub(crate) fn append(program: &mut Program, node: &Node) -> Result<(), LoadError> {
    let action: Spanned<spec::Action> = tree::deserialize(node, &mut program.symbols.raw)
        .map_err(|problems| program.draft.sources.error(problems))?;
    let (steps, cast) = (program.script.steps.len(), program.script.cast.len());
    let compiled = run(program, |compiler| compiler.late_action(&action, compiler.program.script.map));
    if compiled.is_err() {
        for member in program.script.cast.iter().skip(cast) {
            program.symbols.characters.remove(&member.name);
        }
        program.script.steps.truncate(steps);
        program.script.cast.truncate(cast);
    } else if let Some(Node { value: Value::List(actions), .. }) = program.draft.tree.get_mut("actions") {
        actions.push(node.clone());
    }
    compiled
}

/// Compiles one more metric.
pub(crate) fn probe(program: &mut Program, name: &str, span: Span, formula: String) -> Result<(), LoadError> {
    run(program, |compiler| {
        compiler.metric(name, &Spanned { span, value: Literal::Text(formula) });
        compiler.audit_references();
    })
}

impl Compiler<'_> {
    /// Adds an action to the queue of a program that is otherwise complete.
    fn late_action(&mut self, action: &Spanned<spec::Action>, map: Option<MapId>) {
        let cast = self.program.script.cast.len();
        if let spec::Action::Spawn { characters } = &action.value {
            self.declare_characters(characters);
        }
        self.action(action, &mut (cast..));
        self.fill_summons();
        self.audit_references();
        self.settle_squares(map);
    }
}
