//! Compiles one formula, and inlines the ruleset's constants and named formulas.

use skirmish_formula::{self as formula, Edition, Fixed, Node, Role};

use super::compiler::FormulaCompiler;
use super::compiler::Reads;
use super::place::Place;
use crate::Span;
use crate::program::symbols::Definition;
use crate::program::{Explained, Formula, MAX_COUNT, Variable};
use crate::spec::{self, Literal, Spanned};

/// Named formulas that use each other twice over would double in size at each step.
const MAX_INLINED_BYTES: usize = 16_000;
const MAX_INLINED_DEPTH: usize = 64;
const MAX_INLINED_BYTES_IN_ALL: usize = 16 << 20;

/// Takes the place of a formula with an error. It is no constant, so it causes no further errors.
pub(in crate::compile) fn stand_in() -> Node<Variable> {
    Node::Local(0)
}

impl FormulaCompiler<'_> {
    pub(in crate::compile) fn declare_definitions(&mut self, rules: &spec::Ruleset) {
        for (section, constant) in [(&rules.constants, true), (&rules.formulas, false)] {
            for (name, formula) in section.iter() {
                self.check_unused_name(name);
                let definition = Definition {
                    name_span: name.span,
                    formula: formula.clone(),
                    constant,
                    value: None,
                    used: false,
                };
                self.program.symbols.definitions.insert(name.value.clone(), definition);
            }
        }
    }

    /// Works out every constant, so that one that nothing uses is checked too.
    pub(in crate::compile) fn constants(&mut self) {
        for index in 0..self.program.symbols.definitions.len() {
            if self.program.symbols.definitions[index].constant {
                self.start_formula(self.program.symbols.definitions[index].formula.span);
                let _ = self.inline(index, &(0..0));
            }
        }
    }

    /// Stats, pools, constants and named formulas are all bare names, so no two may share one.
    pub(in crate::compile) fn check_unused_name(&mut self, name: &spec::Name) {
        self.check_name(name);
        let symbols = &self.program.symbols;
        let text = name.as_str();
        let taken = [
            ("stat", symbols.stats.contains_key(text)),
            ("pool", symbols.pools.contains_key(text)),
            ("constant", symbols.definitions.contains_key(text)),
        ];
        if let Some((noun, _)) = taken.iter().find(|(_, taken)| *taken) {
            let help = if *noun == "pool" {
                format!("its size is the stat `max_{text}`")
            } else {
                "rename one of the two".into()
            };
            self.error(name.span, format!("`{text}` is already the name of a {noun}"), help);
        }
    }

    /// Forgets what the last formula read, except whether the target was used: effects ask that of a whole list.
    pub(in crate::compile) fn start_formula(&mut self, span: Span) {
        let tracing = (self.program.draft.explain || self.place.always_explained)
            && self.place.battle
            && !self.place.message;
        self.reads = Reads { target: self.reads.target, tracing, span, ..Reads::default() };
    }

    /// Compiles a formula; `label` is what an explanation calls its value.
    pub(in crate::compile) fn formula(&mut self, label: &str, formula: &spec::Formula) -> Formula {
        self.compiled(label, formula, Role::Unknown)
    }

    pub(in crate::compile) fn condition(&mut self, label: &str, formula: &spec::Formula) -> Formula {
        self.compiled(label, formula, Role::Condition)
    }

    pub(in crate::compile) fn compiled(
        &mut self,
        label: &str,
        formula: &spec::Formula,
        role: Role,
    ) -> Formula {
        self.start_formula(formula.span);
        let node = self.node(label, formula, "");
        self.note_inputs(&node);
        if role == Role::Unknown && self.may_be_doubtful() {
            self.reads.suspect = node.suspect(&self.place.suspects);
        }
        self.doubt(&node, role, formula.span);
        Formula::new(node, formula.span, self.reads.volatile)
    }

    fn may_be_doubtful(&self) -> bool {
        self.reads.chance || !self.place.suspects.is_empty()
    }

    /// Refuses or warns of dice that are unlikely to be meant as they are read.
    pub(in crate::compile) fn doubt(&mut self, node: &Node<Variable>, role: Role, span: Span) {
        if self.may_be_doubtful() {
            match node.doubt(role, &self.place.suspects) {
                Some(doubt) if doubt.is_error() => self.refuse_slip(span, doubt.to_string(), doubt.help()),
                Some(doubt) => self.warn(span, doubt.to_string(), doubt.help()),
                None => {}
            }
        }
    }

    /// Refuses what would work, but not as it is meant to. The first release did not, so a battle that it saved goes on.
    pub(in crate::compile) fn refuse_slip(&mut self, span: Span, message: String, help: &str) {
        match self.program.symbols.edition {
            Edition::First => self.warn(span, message, help),
            Edition::Current => self.error(span, message, help),
        }
    }

    pub(in crate::compile) fn optional(
        &mut self,
        label: &str,
        formula: Option<&spec::Formula>,
        role: Role,
    ) -> Option<Formula> {
        formula.map(|formula| self.compiled(label, formula, role))
    }

    /// A formula whose value is stored. If it is known now, it is checked now.
    pub(in crate::compile) fn stored(&mut self, label: &str, formula: &spec::Formula) -> Formula {
        let compiled = self.compiled(label, formula, Role::Amount);
        if let Some(value) = compiled.code.constant() {
            self.fixed(value, formula.span);
        }
        compiled
    }

    /// A formula that counts something. If it is known now, it is checked now.
    pub(in crate::compile) fn counted(&mut self, label: &str, formula: &spec::Formula) -> Formula {
        let compiled = self.compiled(label, formula, Role::Amount);
        if let Some(value) = compiled.code.constant()
            && formula::number::whole(value).is_none_or(|whole| !(0..=MAX_COUNT.into()).contains(&whole))
        {
            self.error(
                formula.span,
                format!("`{label}` cannot be {value}"),
                "give a whole number from 0 to 1e9",
            );
        }
        compiled
    }

    /// A formula for a whole number that may be negative. If it is known now, it is checked now.
    pub(in crate::compile) fn signed(&mut self, label: &str, formula: &spec::Formula) -> Formula {
        let compiled = self.compiled(label, formula, Role::Amount);
        if let Some(value) = compiled.code.constant().filter(|value| formula::number::whole(*value).is_none())
        {
            self.error(formula.span, format!("`{label}` cannot be {value}"), "give a whole number");
        }
        compiled
    }

    pub(in crate::compile) fn fixed(&mut self, value: f64, span: Span) -> Fixed {
        Fixed::new(value).unwrap_or_else(|error| {
            self.error(span, error.to_string(), error.help());
            Fixed::ZERO
        })
    }

    /// The value of a formula that must be known before the battle.
    pub(in crate::compile) fn constant(&mut self, formula: &spec::Formula) -> f64 {
        self.constant_at(Place::constant(), formula)
    }

    pub(in crate::compile) fn constant_at(&mut self, place: Place, formula: &spec::Formula) -> f64 {
        let outer = std::mem::take(&mut self.reads);
        (self.reads.span, self.reads.inlining) = (formula.span, outer.inlining.clone());
        let errors = self.problems.len();
        let value = self.at(place, |compiler| compiler.node("", formula, "").constant());
        self.reads = outer;
        if value.is_none() && errors == self.problems.len() {
            self.error(formula.span, "this has no value", "look for a division by zero");
        }
        value.unwrap_or(1.0)
    }

    fn node(&mut self, label: &str, formula: &spec::Formula, note: &str) -> Node<Variable> {
        let text = match &formula.value {
            Literal::Number(value) => return Node::Constant(*value),
            Literal::Text(text) => text,
        };
        let outer =
            (std::mem::replace(&mut self.reads.span, formula.span), std::mem::take(&mut self.reads.traced));
        let node = formula::parse_as(self.program.symbols.edition, text, |name| self.is_number(name))
            .and_then(|ast| formula::lower(&ast, self));
        let traced = self.reads.traced;
        (self.reads.span, self.reads.traced) = outer;
        if let Some(comma) = formula::doubtful_comma(text) {
            let span = self.program.draft.sources.within(formula.span, &(comma..comma + 1));
            let help = "write a point for decimals, or a space after a comma between arguments";
            self.warn(span, "this comma separates two numbers; it is not a decimal point".into(), help);
        }
        match node {
            Ok(node) if traced => Node::Read(Box::new(Variable::Explained(Explained {
                label: label.into(),
                text: text.clone(),
                code: node.into(),
            }))),
            Ok(node) => node,
            Err(error) => {
                self.report(formula.span, formula::Error { message: error.message + note, ..error });
                stand_in()
            }
        }
    }

    /// Notes an error in the string at `span`.
    pub(in crate::compile) fn report(&mut self, span: Span, error: formula::Error) {
        let span = self.program.draft.sources.within(span, &error.span);
        self.error(span, error.message, error.help);
    }

    /// The constant or named formula at `index`, compiled for the place that uses it at `used_at`.
    pub(in crate::compile) fn inline(
        &mut self,
        index: usize,
        used_at: &formula::Span,
    ) -> Result<Node<Variable>, formula::Error> {
        let definitions = &self.below.program.symbols.definitions;
        let name_of = |index: &usize| definitions.get_index(*index).map_or("", |(name, _)| name);
        if let Some(value) = definitions[index].value {
            return Ok(Node::Constant(value));
        }
        if let Some(first) = self.reads.inlining.iter().position(|open| *open == index) {
            let cycle: Vec<&str> = self.reads.inlining[first..].iter().chain([&index]).map(name_of).collect();
            let message = format!("these read each other in a cycle: {}", cycle.join(" -> "));
            return Err(formula::Error::new(used_at, message, "give one of them a value of its own"));
        }
        let Definition { formula, constant, .. } = &definitions[index];
        let bytes = if *constant { 0 } else { (formula.span.end - formula.span.start) as usize };
        self.reads.inlined_bytes += bytes;
        self.inlined_bytes += bytes;
        let help = "work out shared parts once, in a derived stat or with `Let`";
        if self.inlined_bytes > MAX_INLINED_BYTES_IN_ALL {
            let message =
                "written out wherever they are used, the named formulas are past the limit of 16 MiB";
            return Err(formula::Error::new(used_at, message, help));
        }
        if self.reads.inlined_bytes > MAX_INLINED_BYTES || self.reads.inlining.len() == MAX_INLINED_DEPTH {
            let message =
                "with its named formulas written out, this is past the limit of 16,000 bytes or 64 levels";
            return Err(formula::Error::new(used_at, message, help));
        }
        let (name, formula, constant) = (name_of(&index).to_owned(), formula.clone(), *constant);
        self.reads.inlining.push(index);
        let node = if constant {
            let value = self.constant(&formula);
            self.program.symbols.definitions[index].value = Some(value);
            Node::Constant(value)
        } else {
            // The ruleset cannot know the scenario's characters, so none of them may hide `target`.
            let scenario = std::mem::take(&mut self.place.scenario);
            let node = self.node(&name, &formula, &format!(" (in the formula `{name}`)"));
            self.place.scenario = scenario;
            node
        };
        self.reads.inlining.pop();
        Ok(node)
    }

    /// The value of a formula of constants that must be a whole number from 1 to `most`.
    pub(in crate::compile) fn bounded_formula(
        &mut self,
        formula: Option<&spec::Formula>,
        what: &str,
        most: u32,
    ) -> Option<u32> {
        let (value, span) = (self.constant(formula?), formula?.span);
        // What is too large to be whole is past the limit.
        let whole = formula::number::whole(value.min(f64::from(most) + 1.0));
        let Some(value) = whole.and_then(|whole| u64::try_from(whole).ok()) else {
            self.error(
                span,
                format!("`{what}` cannot be {value}"),
                "give a whole number from 1; `floor` makes one whole",
            );
            return Some(1);
        };
        self.bounded(Some(&Spanned { span, value }), what, most)
    }
}
