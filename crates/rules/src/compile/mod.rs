//! Spec to [`Program`]: resolves every name, and refuses every rule that cannot work.
//!
//! The compiler goes on after an error, with a stand-in for what was wrong, so that one run reports
//! as much as it can. All names are declared before anything that could refer to them is compiled.
//!
//! The compiler has five layers, each with a folder and a type. A layer can call those below it, and none above.
//!
//! | Layer, from the top | Compiles |
//! | --- | --- |
//! | `ScenarioCompiler` | characters, maps, the queue and the players |
//! | `RulesetCompiler` | stats, classes, abilities, items and statuses |
//! | `EffectCompiler` | effects, selectors, triggers and tactics |
//! | `FormulaCompiler` | formulas, messages and tables |
//! | `Resolver` | nothing: it looks names up, and collects errors |

mod effects;
mod formulas;
mod layer;
mod resolver;
mod ruleset;
mod scenario;

use std::sync::{Arc, PoisonError};

use skirmish_formula::Edition;

use crate::draft::Draft;
use crate::program::reuse::{CompiledRules, Reuse, RulesContext};
use crate::program::symbols::Symbols;
use crate::program::{MapId, Program, Step, Uses};
use crate::spec::{self, Literal, Spanned};
use crate::tree::{self, Node, Value};
use crate::{LoadError, Span};
use effects::compiler::EffectCompiler;
use formulas::compiler::FormulaCompiler;
use resolver::compiler::Resolver;
use ruleset::compiler::RulesetCompiler;
use scenario::compiler::ScenarioCompiler;

pub(crate) fn program(draft: Draft) -> Result<Program, LoadError> {
    let (program, scenario) = blank(draft)?;
    whole(program, &scenario)
}

/// Compiles a draft whose ruleset has been cut down from one that `uses` these mechanisms. It keeps all of them, since
/// some decide whether a player is asked about a move.
pub(crate) fn pruned(draft: Draft, uses: &Uses) -> Result<Program, LoadError> {
    let (mut program, scenario) = blank(draft)?;
    (program.uses, program.symbols.is_pruned) = (uses.clone(), true);
    whole(program, &scenario)
}

/// Compiles a draft whose rules are those of the programs that share `reuse`.
pub(crate) fn with_same_rules(draft: Draft, reuse: &Arc<Reuse>) -> Result<Program, LoadError> {
    let mut without_rules = draft.tree.clone();
    without_rules.take("rules");
    let context = RulesContext::of(&without_rules, draft.explain);
    let latest = || reuse.compiled.lock().unwrap_or_else(PoisonError::into_inner);
    let known = latest().clone().filter(|compiled| compiled.context == context);
    let compiled = match known {
        Some(compiled) => compiled,
        None => {
            let ((mut program, scenario), mut inlined_bytes) = (blank(draft.clone())?, 0);
            run(&mut program, |compiler| {
                compiler.ruleset(&scenario);
                inlined_bytes = compiler.inlined_bytes;
            })?;
            latest().insert(Arc::new(CompiledRules { program, context, inlined_bytes })).clone()
        }
    };
    let mut program = Program { draft, reuse: reuse.clone(), ..compiled.program.clone() };
    let scenario: spec::Scenario = tree::deserialize(&without_rules, &mut program.symbols.raw)
        .map_err(|problems| program.draft.sources.error(problems))?;
    program.seed = scenario.seed;
    run(&mut program, |compiler| {
        compiler.inlined_bytes = compiled.inlined_bytes;
        compiler.scenario(&scenario);
    })?;
    with_acted(program, &scenario)
}

/// A program with nothing compiled yet, and what its draft says.
fn blank(draft: Draft) -> Result<(Program, spec::Scenario), LoadError> {
    let mut symbols = Symbols::default();
    let scenario: spec::Scenario =
        tree::deserialize(&draft.tree, &mut symbols.raw).map_err(|problems| draft.sources.error(problems))?;
    if scenario.first_edition {
        symbols.edition = Edition::First;
    }
    let program = Program {
        rules: Default::default(),
        script: Default::default(),
        code: Vec::new(),
        inputs: Vec::new(),
        choices: Default::default(),
        uses: Default::default(),
        named_choices: Default::default(),
        seed: scenario.seed,
        symbols,
        warnings: Vec::new(),
        draft,
        reuse: Default::default(),
    };
    Ok((program, scenario))
}

fn whole(mut program: Program, scenario: &spec::Scenario) -> Result<Program, LoadError> {
    run(&mut program, |compiler| {
        if compiler.ruleset(scenario) {
            compiler.scenario(scenario);
        }
    })?;
    with_acted(program, scenario)
}

/// Compiles the actions that a host had submitted to a saved battle.
fn with_acted(mut program: Program, scenario: &spec::Scenario) -> Result<Program, LoadError> {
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

/// Does some compiling, and gives the errors that it has met.
fn run(program: &mut Program, work: impl FnOnce(&mut ScenarioCompiler<'_>)) -> Result<(), LoadError> {
    let formulas = FormulaCompiler::new(Resolver { program, problems: Vec::new() });
    let mut compiler =
        ScenarioCompiler { below: RulesetCompiler { below: EffectCompiler { below: formulas } } };
    crate::stack::with_room(|| work(&mut compiler));
    let problems = std::mem::take(&mut compiler.problems);
    if problems.is_empty() { Ok(()) } else { Err(program.draft.sources.error(problems)) }
}

impl ScenarioCompiler<'_> {
    /// Compiles the ruleset, and says whether it is safe to go on. [`RulesContext`] lists what this reads of the rest
    /// of the scenario.
    fn ruleset(&mut self, scenario: &spec::Scenario) -> bool {
        let rules = &scenario.rules;
        self.declare_stats(rules);
        if !self.classes_fit(rules) {
            return false;
        }
        self.declare_definitions(rules);
        self.tables(rules);
        self.constants();
        self.declare_tags(rules);
        self.terrain(scenario);
        self.declare_features(rules);
        self.declare_classes(rules);
        self.declare_namesakes();
        self.pools(rules);
        self.basic_attacks(rules);
        self.features(rules);
        self.classes(rules);
        self.progress_and_order(rules);
        self.settle_param_changes();
        self.close_ruleset();
        true
    }

    /// Compiles all of a scenario but its `rules`, which it does not read, and audits the whole.
    fn scenario(&mut self, scenario: &spec::Scenario) {
        self.script(scenario);
        self.summons_for_systems();
        self.fill_summons();
        self.link_stats();
        self.audit_references();
        self.audit_ruleset();
        let tables = self.program.symbols.tables.notes.values();
        let mut keys = tables.flat_map(|table| table.keys.iter().flat_map(|keys| keys.values()));
        if !self.program.symbols.is_pruned || keys.any(|span| !self.is_audited(*span)) {
            self.audit_tables();
        }
        self.audit_maps();
    }

    /// Adds an action to the queue of a program that is otherwise complete.
    fn late_action(&mut self, action: &Spanned<spec::Action>, map: Option<MapId>) {
        if let Some(plan) = self.plan_for_host(action) {
            self.carry_out_plan(plan);
        }
        self.fill_summons();
        self.audit_references();
        self.settle_squares(map);
    }
}
