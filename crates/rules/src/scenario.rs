//! The handle that users hold on a loaded scenario.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::draft::{AssignedPlayer, Draft};
use crate::outline::{QUEUE_FIELDS, SAVED_FIELDS};
use crate::program::{FeatureKind, Formula, Id, MapId, Metric, ProfileId, Step, Strategy, TeamId, Variable};
use crate::source::Origin;
use crate::tree::{self, Edit, Node, Value};
use crate::{Action, CharacterBuilder, Diagnostic, FileKind, LoadError, Program, Span, compile};

/// A scenario with its ruleset, checked and ready to run. Cloning it is cheap.
#[derive(Clone)]
pub struct Scenario(pub(crate) Arc<Program>);

impl Scenario {
    pub(crate) fn compile(mut draft: Draft) -> Result<Self, LoadError> {
        draft.inherit()?;
        compile::program(draft).map(|program| Self(Arc::new(program)))
    }

    /// The seed that the file gives, or 0.
    pub fn seed(&self) -> u64 {
        self.0.seed
    }

    /// What is legal but probably not meant, such as a status that nothing applies.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.0.draft.sources.diagnose(self.0.warnings.clone())
    }

    /// The files that it was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.0.draft.sources.files()
    }

    /// A copy with values changed, each setting written as for `--set`: `characters.Orc.level=3`.
    pub fn with_settings<S: AsRef<str>>(
        &self,
        settings: impl IntoIterator<Item = S>,
    ) -> Result<Self, LoadError> {
        let settings = Vec::from_iter(settings.into_iter().map(|setting| setting.as_ref().to_owned()));
        if settings.is_empty() {
            return Ok(self.clone());
        }
        let mut draft = self.0.draft.clone();
        draft.settings.extend_from_slice(&settings);
        self.0.recompile(draft, settings)
    }

    /// A copy with these characters in it, such as a party from its [sheets](crate::CharacterSheet).
    ///
    /// Each takes the place of the entry with its name, and keeps that entry's `team`, `at` and `reserve`
    /// unless it has its own. One with a new name is added at the end.
    pub fn with_characters(
        &self,
        characters: impl IntoIterator<Item = impl Into<CharacterBuilder>>,
    ) -> Result<Self, LoadError> {
        let mut draft = self.0.draft.clone();
        let mut entries = match draft.tree.take("characters") {
            Some(Node { value: Value::List(entries), .. }) => entries,
            _ => Vec::new(),
        };
        for character in characters {
            let mut new = draft.read("<character>", &character.into().to_string())?;
            let name = |entry: &Node| entry.get("name").and_then(Node::text).map(String::from);
            let Some(old) = entries.iter_mut().find(|entry| name(entry) == name(&new)) else {
                entries.push(new);
                continue;
            };
            for field in ["team", "at", "reserve"] {
                if let Some(value) = old.take(field).filter(|_| new.get(field).is_none()) {
                    new.put(field, value.span, value);
                }
            }
            *old = new;
        }
        draft.tree.put("characters", Span::START, Node::new(Span::START, Value::List(entries)));
        self.0.recompile(draft, [""; 0])
    }

    /// The scenario as one RON text with its whole ruleset inline, which loads without any other file.
    pub fn to_ron(&self) -> String {
        format!("Scenario{:#}", versioned(&self.0.draft.tree))
    }

    /// The `text` of a class, if it has one.
    pub fn class_text(&self, class: &str) -> Option<String> {
        self.0.rules.class_text(self.0.class(class)?)
    }

    /// The `text` of an ability or card, with its params filled in. A text that reads its owner is given as it is
    /// written; a battle's prompt has it filled in.
    pub fn ability_text(&self, ability: &str) -> Option<String> {
        self.feature_text(FeatureKind::Ability, ability)
    }

    /// The `text` of an item, as [`ability_text`](Self::ability_text) gives an ability's.
    pub fn item_text(&self, item: &str) -> Option<String> {
        self.feature_text(FeatureKind::Item, item)
    }

    /// The `text` of a status with one stack, as [`ability_text`](Self::ability_text) gives an ability's.
    pub fn status_text(&self, status: &str) -> Option<String> {
        self.feature_text(FeatureKind::Status, status)
    }

    fn feature_text(&self, kind: FeatureKind, name: &str) -> Option<String> {
        self.0.rules.text(self.0.feature(kind, name)?.into())
    }

    #[doc(hidden)]
    #[inline]
    pub fn program(&self) -> &Program {
        &self.0
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scenario").field(&self.0.name()).finish()
    }
}

/// A metric or formula for a team to play for.
#[derive(Clone, Copy, Debug)]
pub enum Aim<'a> {
    /// More is better.
    Maximize(&'a str),
    /// Less is better.
    Minimize(&'a str),
}

/// What the other crates need of a scenario beyond its public face.
impl Program {
    /// Compiles a changed clone of its draft, with these settings. Rules that stay as they are compile only once.
    pub(crate) fn recompile<S: AsRef<str>>(
        &self,
        mut draft: Draft,
        settings: impl IntoIterator<Item = S>,
    ) -> Result<Scenario, LoadError> {
        draft.set(settings)?;
        if !draft.share_rules(&self.draft) {
            return Scenario::compile(draft);
        }
        compile::with_same_rules(draft, &self.reuse).map(|program| Scenario(Arc::new(program)))
    }

    /// What the program's first source is called.
    pub fn name(&self) -> &str {
        &self.draft.sources.get(Span::default()).name
    }

    /// The kind of file that it was loaded from.
    pub fn kind(&self) -> FileKind {
        self.draft.kind
    }

    /// Whether the program's formulas can show their working.
    pub fn explains(&self) -> bool {
        self.draft.explain
    }

    /// An error at a place in its sources.
    pub fn diagnose(&self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic { location: Some(self.draft.sources.locate(span)), ..Diagnostic::plain(message, help) }
    }

    /// A place in its sources, as `file:line:column`.
    pub fn place(&self, span: Span) -> String {
        self.draft.sources.locate(span).to_string()
    }

    /// The merged ruleset, as RON.
    pub fn ruleset_text(&self) -> String {
        self.draft.tree.get("rules").map_or(String::new(), |rules| format!("Ruleset{:#}", versioned(rules)))
    }

    /// The fields of the record at `path` in the merged ruleset, each as RON.
    pub fn written(&self, path: &[&str]) -> IndexMap<String, String> {
        let record = ["rules"].iter().chain(path).try_fold(&self.draft.tree, |node, key| node.get(key));
        record.map(fields_as_ron).unwrap_or_default()
    }

    /// The fields of each record in a section of the ruleset, such as `items`, as they are written.
    pub fn written_in(&self, section: &str) -> IndexMap<String, IndexMap<String, String>> {
        let records = self.draft.tree.get("rules").and_then(|rules| rules.get(section));
        let named = |(name, record): &(Node, Node)| Some((name.text()?.into(), fields_as_ron(record)));
        records.into_iter().flat_map(Node::pairs).filter_map(named).collect()
    }

    /// Each value that a path of `--set` leads to, as `--set` would take it, or `None` where nothing is written yet.
    pub fn written_at(&self, path: &str) -> Result<Vec<Option<String>>, LoadError> {
        let mut sources = self.draft.sources.clone();
        let span = sources.add("--set", Origin::Setting, &format!("{path}="));
        let values = tree::replaced_by(self.draft.tree.clone(), &sources, span)
            .map_err(|problem| sources.error(vec![problem]))?;
        let written = |node: Node| node.text().map_or_else(|| node.to_string(), String::from);
        Ok(values.into_iter().map(|value| value.map(written)).collect())
    }

    /// For each path of `--set`, the places of the values that it leads to, or none if it leads nowhere. A place
    /// starts with that of each value around it, so two spellings of a path can be compared.
    pub fn places<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Vec<Vec<Vec<usize>>> {
        let (mut sources, mut scenario) = (self.draft.sources.clone(), self.draft.tree.clone());
        let places = |path| {
            let span = sources.add("--set", Origin::Setting, &format!("{path}="));
            tree::places(&mut scenario, &sources, span).unwrap_or_default()
        };
        paths.into_iter().map(places).collect()
    }

    /// The text of the formula that was compiled from this place.
    pub fn formula_at(&self, span: Span) -> Option<&str> {
        fn find(node: &Node, span: Span) -> Option<&str> {
            match &node.value {
                Value::List(items) | Value::Tuple(_, items) => items.iter().find_map(|item| find(item, span)),
                Value::Map(pairs) | Value::Record(_, pairs) => {
                    pairs.iter().find_map(|pair| find(&pair.1, span))
                }
                _ => node.text().filter(|_| {
                    node.span.source == span.source
                        && node.span.start <= span.start
                        && span.end <= node.span.end
                }),
            }
        }
        find(&self.draft.tree, span)
    }

    /// A scenario with these rules and other characters, with other `actions` if those are given, and with no metrics, expectations
    /// or players.
    pub fn recast(
        &self,
        characters: &[CharacterBuilder],
        actions: Option<&[Action]>,
    ) -> Result<Scenario, LoadError> {
        let characters = Vec::from_iter(characters.iter().map(ToString::to_string)).join(", ");
        let actions =
            actions.map(|actions| Vec::from_iter(actions.iter().map(ToString::to_string)).join(", "));
        let actions = actions.map(|actions| format!("actions=[{actions}]"));
        let mut draft = self.draft.clone();
        ["play", "maximize", "minimize"].iter().for_each(|field| _ = draft.tree.take(field));
        // These two fields name choices that another queue may not have.
        ["always", "never"]
            .iter()
            .take_while(|_| actions.is_some())
            .for_each(|field| _ = draft.tree.take(field));
        draft.assigned_players.clear();
        let settings = [format!("characters=[{characters}]"), "metrics={}".into(), "expect=[]".into()];
        self.recompile(draft, settings.into_iter().chain(actions))
    }

    /// A text that two programs share exactly when their battles are the same. It leaves out layout,
    /// comments, the order of fields, the seed and what is only expected of the results.
    pub fn identity(&self) -> String {
        let fingerprints = self.draft.assigned_players.iter().map(|player| player.fingerprint.as_str());
        Self::identity_of(self.draft.tree.clone()) + &String::from_iter(fingerprints)
    }

    /// The player that a team has been given for when it plays `trained`.
    pub fn assigned_player(&self, team: TeamId) -> Option<&AssignedPlayer> {
        self.draft.assigned_players.iter().find(|player| *player.team == *self.script.teams[team])
    }

    /// A copy whose teams have these players, in place of any that they had.
    pub fn with_assigned_players(&self, players: impl IntoIterator<Item = AssignedPlayer>) -> Scenario {
        let mut program = self.clone();
        for player in players {
            program.draft.assigned_players.retain(|earlier| earlier.team != player.team);
            program.draft.assigned_players.push(player);
        }
        Scenario(Arc::new(program))
    }

    /// The values in which `other` differs, of those that shape a battle.
    pub fn edits(&self, other: &Self) -> Vec<Edit> {
        let [first, second] = [self, other].map(|program| Self::essence(program.draft.tree.clone()));
        tree::edits([&first, &second])
    }

    /// `scenario` with the host's actions and the edition in `text`, which [`Scenario::to_ron`] wrote, provided that the
    /// two have the same [`identity`](Self::identity) otherwise.
    pub fn as_written(scenario: &Scenario, text: &str) -> Option<Scenario> {
        let mut draft = scenario.0.draft.clone();
        let mut written = draft.read("<saved battle>", text).ok()?;
        let [own, saved] =
            [&mut draft.tree, &mut written].map(|tree| SAVED_FIELDS.map(|field| tree.take(field)));
        let texts = |fields: &[Option<Node>; 2]| fields.each_ref().map(|it| it.as_ref().map(Node::to_string));
        if Self::identity_of(written) != Self::identity_of(draft.tree.clone()) {
            return None;
        } else if texts(&own) == texts(&saved) {
            return Some(scenario.clone());
        }
        for (field, value) in SAVED_FIELDS.into_iter().zip(saved) {
            if let Some(value) = value {
                draft.tree.put(field, value.span, value);
            }
        }
        scenario.0.recompile(draft, [""; 0]).ok()
    }

    fn identity_of(tree: Node) -> String {
        Self::essence(tree).to_string()
    }

    /// A scenario without what makes no difference to its battles.
    fn essence(mut tree: Node) -> Node {
        fn sort_fields(node: &mut Node) {
            match &mut node.value {
                Value::Record(_, pairs) => {
                    pairs.sort_by(|a, b| a.0.text().cmp(&b.0.text()));
                    pairs.iter_mut().for_each(|pair| sort_fields(&mut pair.1));
                }
                Value::Map(pairs) => pairs.iter_mut().for_each(|pair| sort_fields(&mut pair.1)),
                Value::List(items) | Value::Tuple(_, items) => items.iter_mut().for_each(sort_fields),
                _ => {}
            }
        }
        for field in ["version", "seed", "expect"] {
            tree.take(field);
        }
        if let Value::Record(name, _) = &mut tree.value {
            *name = None;
        }
        sort_fields(&mut tree);
        tree
    }

    /// This scenario with one more metric, read after all others so that it changes none of them.
    /// Errors in the formula are said to be in a source called `name`.
    pub fn with_probe(&self, name: &str, formula: &str) -> Result<Scenario, LoadError> {
        let mut draft = self.draft.clone();
        let span = draft.sources.add(name, Origin::Setting, formula);
        let formula = draft.sources.text(span).into();
        let mut program = self.clone();
        program.draft = draft;
        compile::probe(&mut program, name, span, formula)?;
        Ok(Scenario(Arc::new(program)))
    }

    /// This scenario with a metric that is a built-in variable, which no name of the ruleset can hide.
    pub fn with_counter(&self, name: &str, counter: Variable) -> Scenario {
        let formula = Formula::new(skirmish_formula::Node::Read(counter.into()), Span::START, true);
        let mut program = self.clone();
        program.script.metrics.push(Metric { name: name.into(), formula });
        Scenario(Arc::new(program))
    }

    /// This scenario with these teams played so, and with a new goal if one is given.
    pub fn played(&self, players: &[(&str, Strategy)], goal: Option<Aim<'_>>) -> Result<Scenario, LoadError> {
        let mut draft = self.draft.clone();
        let mut play = draft.tree.take("play").filter(|play| matches!(play.value, Value::Map(_)));
        for (team, player) in players {
            draft.assigned_players.retain(|assigned| assigned.team != *team);
            let whole = draft.sources.add("--play", Origin::Setting, &format!("{team}={player}"));
            let name = Span { end: whole.start + team.len() as u32, ..whole };
            let play = play.get_or_insert_with(|| Node::new(whole, Value::Map(Default::default())));
            play.put(team, name, Node::new(whole, Value::Text(player.to_string().into())));
        }
        if let Some(play) = play {
            draft.tree.put("play", play.span, play);
        }
        if let Some(goal) = goal {
            let (field, other, formula) = match goal {
                Aim::Maximize(formula) => ("maximize", "minimize", formula),
                Aim::Minimize(formula) => ("minimize", "maximize", formula),
            };
            let span = draft.sources.add(&format!("--{field}"), Origin::Setting, formula);
            draft.tree.take(other);
            draft.tree.put(field, span, Node::new(span, Value::Text(draft.sources.text(span).into())));
        }
        self.recompile(draft, [""; 0])
    }

    /// This scenario, compiled so that its formulas can show their working.
    pub fn explained(&self) -> Result<Scenario, LoadError> {
        Scenario::compile(Draft { explain: true, ..self.draft.clone() })
    }

    /// Adds an action to the end of a scenario's queue. After an error it is as it was, as far as
    /// any battle can tell.
    pub fn append(scenario: &mut Scenario, action: &Action) -> Result<(), LoadError> {
        let program = Arc::make_mut(&mut scenario.0);
        let node = program.draft.read("<action>", &action.to_string())?;
        compile::append(program, &node)
    }

    /// This scenario with all that an action needs, and the action's step, which is no part of the queue.
    /// The battle that it is for is on `map`.
    pub fn acting(&self, action: &Action, map: Option<MapId>) -> Result<(Scenario, Step), LoadError> {
        let mut program = self.clone();
        let node = program.draft.read("<action>", &action.to_string())?;
        let mut step = compile::acted(&mut program, &node, map)?;
        if self.choices.is_empty() && !program.choices.is_empty() {
            // Earlier actions have left instructions behind that a restored battle would lack.
            program = compile::program(Draft { sources: program.draft.sources, ..self.draft.clone() })?;
            step = compile::acted(&mut program, &node, map)?;
        }
        let lasting = |Self { rules, script, uses, code, choices, .. }: &Self| {
            // A battle that has choices can be saved in the middle of any list of effects.
            let instructions = if choices.is_empty() { 0 } else { code.len() };
            let tables = [script.profiles.len(), script.checks.len(), rules.grants.len(), rules.words.len()];
            (tables, instructions, choices.len(), uses.cards, uses.formation)
        };
        // Most leave nothing behind that a saved battle would need.
        if lasting(&program) != lasting(self) {
            let (span, tree) = (node.span, &mut program.draft.tree);
            let mut entry = Node::new(span, Value::Record(None, Default::default()));
            entry.put("action", span, node);
            if let Some(map) = map {
                entry.put("map", span, Node::new(span, Value::Number((map.index() as f64).into())));
            }
            match tree.get_mut("acted") {
                Some(Node { value: Value::List(entries), .. }) => entries.push(entry),
                _ => tree.put("acted", span, Node::new(span, Value::List(vec![entry]))),
            }
        }
        Ok((Scenario(Arc::new(program)), step))
    }

    /// The names of the stats whose values its Rust components give.
    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.draft.registry.numbers.iter().map(String::as_str)
    }

    /// The fields of the scenario's entry for a character, each as RON.
    pub fn entry(&self, profile: ProfileId) -> IndexMap<String, String> {
        fn find(node: &Node, name: Span) -> Option<&Node> {
            match &node.value {
                Value::List(items) => items.iter().find_map(|item| find(item, name)),
                _ if node.get("class").and(node.get("name")).is_some_and(|own| own.span == name) => {
                    Some(node)
                }
                _ => ["characters", "acted", "action"]
                    .into_iter()
                    .chain(QUEUE_FIELDS)
                    .find_map(|field| find(node.get(field)?, name)),
            }
        }
        let entry = self.script.profiles[profile].entry.and_then(|name| find(&self.draft.tree, name));
        entry.map(fields_as_ron).unwrap_or_default()
    }
}

fn fields_as_ron(record: &Node) -> IndexMap<String, String> {
    record.pairs().iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
}

/// A file's record with its format version put first.
fn versioned(record: &Node) -> Node {
    let mut record = record.clone();
    if let Value::Record(_, fields) = &mut record.value {
        let version =
            [Value::Word("version".into()), Value::Number((crate::outline::FORMAT_VERSION as f64).into())];
        fields.insert(0, version.map(|value| Node::new(Span::START, value)).into());
    }
    record
}
