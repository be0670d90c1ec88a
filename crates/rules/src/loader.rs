//! Finds and reads a scenario's files, and merges the rulesets that they name.

use std::collections::HashSet;

use std::path::{Path, PathBuf};

use skirmish_formula::{closest, did_you_mean};

use crate::diagnostic::Problem;
use crate::draft::Draft;
use crate::file_system::{FileSystem, Files};
use crate::files::Found;
use crate::import::Importer;
use crate::index::Index;
use crate::outline::{FORMAT_VERSION, RULESET_FIELDS, SCENARIO_FIELDS};
use crate::source::{Origin, Sources, read_text};
use crate::tree::{self, EXTENDS_TOO_DEEP, MAX_EXTENDS, Node, Number, Value};
use crate::{FileKind, LoadError, Registry, Scenario, ScenarioBuilder, Span};

const MAX_RULESETS: usize = 1_000;
pub(crate) const DEFAULT_RULES: &str = "standard";

/// A ruleset that is part of the program: its name and its text.
pub type BuiltIn = (&'static str, &'static str);

/// Loads scenarios and rulesets. A ruleset loads as a scenario in which nobody does anything.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// The rulesets that a name without `.ron` can mean.
    pub built_ins: &'static [BuiltIn],
    /// Where files are read. If they are in memory and one names a file that is not there, that is among the error's
    /// [files](LoadError::files).
    pub file_system: FileSystem,
    /// The Rust types that the files may name.
    pub registry: Registry,
    /// Changes to make, each as `PATH=VALUE`.
    pub settings: Vec<String>,
    /// Whether formulas are compiled so that they can show their working.
    pub explain: bool,
}

impl Loader {
    /// Loads a file, or for the path `-`, standard input. It must be of the kind `wanted`, if one is given.
    pub fn file(&self, path: &Path, wanted: Option<FileKind>) -> Result<Scenario, LoadError> {
        if path == Path::new("-") && matches!(self.file_system, FileSystem::Disk) {
            let name = "<standard input>";
            return self.text(name, &read_text(name, std::io::stdin().lock())?, wanted);
        }
        self.load(&path.display().to_string(), Origin::File(path.into()), &self.text_of(path)?, wanted)
    }

    /// The text of any file.
    pub fn text_of(&self, path: &Path) -> Result<String, LoadError> {
        read_text(&path.display().to_string(), self.file_system.open(path)?)
    }

    /// Loads a text. Paths in it start from the working directory.
    pub fn text(&self, name: &str, text: &str, wanted: Option<FileKind>) -> Result<Scenario, LoadError> {
        self.load(name, Origin::Text, text, wanted)
    }

    /// Loads `path` from among `files`, and reads nothing from the disk. If it names a file that is not among
    /// them, that is among the error's [files](LoadError::files).
    pub fn in_memory(
        &self,
        path: &Path,
        files: &Files,
        wanted: Option<FileKind>,
    ) -> Result<Scenario, LoadError> {
        Self { file_system: FileSystem::of(files.clone()), ..self.clone() }.file(path, wanted)
    }

    /// Reads and merges the file at `path` among `files`, and does not compile it.
    pub(crate) fn assembly(&self, path: &Path, files: &Files) -> Result<Assembly, LoadError> {
        let ((mut sources, whole), mut layers) = (open_in_memory(path, files)?, Vec::new());
        let assembled = self.assemble(&mut sources, whole, None, Some(&mut layers));
        let (tree, kind) = assembled.map_err(|problems| sources.error(problems))?;
        Ok(Assembly { sources, whole, tree, kind, layers })
    }

    /// Indexes the file at `path` and the files that it leads to, as far as they can be read.
    pub fn index(&self, path: &Path) -> Result<Index, LoadError> {
        let (mut sources, mut layers) = (Sources::default(), Layers::default());
        let whole = sources.add(&path.display().to_string(), Origin::File(path.into()), &self.text_of(path)?);
        sources.file_system = self.file_system.clone();
        // An error only leaves the index without the files that lie beyond it.
        _ = self.gather_all(&mut sources, whole, None, &mut layers);
        let (mut importer, mut sheets) = (Importer::new(&layers.rulesets), Vec::new());
        for ruleset in &layers.rulesets {
            sheets.extend(importer.sheets_of(&mut sources, &mut ruleset.clone()).into_iter().flatten());
        }
        let (main, _) = tree::read_past_mistakes(&sources, whole);
        let kind = document(&sources, main.clone(), None).map_or(FileKind::Scenario, |(_, kind)| kind);
        Ok(Index::new(sources, (&main, kind), layers.rulesets.iter().chain(&sheets)))
    }

    /// Loads a built-in ruleset by name, or else a file of either kind.
    pub fn rules(&self, name_or_path: &Path) -> Result<Scenario, LoadError> {
        let name = name_or_path.to_string_lossy();
        match self.built_ins.iter().find(|(known, _)| *known == name) {
            Some((name, text)) => self.load(&built_in_name(name), Origin::BuiltIn, text, None),
            None if name == "-"
                || name_or_path.extension().is_some()
                || self.file_system.has(name_or_path) =>
            {
                self.file(name_or_path, None)
            }
            None => Err(LoadError::plain(
                format!("there is no built-in ruleset `{name}`"),
                self.suggest_built_in(&name),
            )),
        }
    }

    /// Loads a scenario that was put together in code.
    pub fn built(&self, scenario: &ScenarioBuilder) -> Result<Scenario, LoadError> {
        self.text("<built in code>", &scenario.to_string(), Some(FileKind::Scenario))
    }

    fn load(
        &self,
        name: &str,
        origin: Origin,
        text: &str,
        wanted: Option<FileKind>,
    ) -> Result<Scenario, LoadError> {
        let mut sources = Sources::default();
        let whole = sources.add(name, origin, text);
        sources.file_system = self.file_system.clone();
        let (tree, kind) =
            self.assemble(&mut sources, whole, wanted, None).map_err(|problems| sources.error(problems))?;
        sources.file_system = FileSystem::default();
        // Formulas that show their working hide their dice from the checks, so the plain ones are compiled first.
        let plain = Scenario::compile(Draft {
            sources,
            tree,
            rules_with_heirs: None,
            settings: self.settings.clone(),
            changes: self.settings.iter().flat_map(|setting| setting.parse()).collect(),
            assigned_players: Vec::new(),
            kind,
            registry: self.registry.clone(),
            explain: false,
        })?;
        if self.explain { plain.program().explained() } else { Ok(plain) }
    }

    /// One tree for everything: the scenario, with its merged ruleset inline and the settings applied.
    fn assemble(
        &self,
        sources: &mut Sources,
        whole: Span,
        wanted: Option<FileKind>,
        noted: Option<&mut Vec<Layer>>,
    ) -> Result<(Node, FileKind), Vec<Problem>> {
        let mut layers = Layers::default();
        let gathered = self.gather_all(sources, whole, wanted, &mut layers);
        // Any other error may follow from the entries that a syntax error has cost.
        if !layers.syntax_errors.is_empty() {
            return Err(layers.syntax_errors);
        }
        let (mut scenario, kind, settings) = gathered.map_err(one)?;
        let head = Span { end: scenario.span.start, ..scenario.span };
        if let Some(constants) = scenario.take("constants").filter(|constants| !constants.is_none()) {
            let mut layer = Node::new(
                layers.rulesets[layers.rulesets.len() - 1].span,
                Value::Record(None, Default::default()),
            );
            layer.put("constants", constants.span, constants);
            layers.rulesets.push(layer);
        }
        scenario.put("rules", head, merged(sources, layers.rulesets, noted)?);
        let problems: Vec<_> = settings
            .iter()
            .filter_map(|span| tree::apply_setting(&mut scenario, sources, *span).err())
            .collect();
        if problems.is_empty() { Ok((scenario, kind)) } else { Err(problems) }
    }

    /// Reads the main file, and adds the rulesets that it leads to to `layers`. Gives the scenario without its rules, the
    /// file's kind, and the places of the settings that have yet to be applied.
    fn gather_all(
        &self,
        sources: &mut Sources,
        whole: Span,
        wanted: Option<FileKind>,
        layers: &mut Layers,
    ) -> Result<(Node, FileKind, Vec<Span>), Problem> {
        let (node, kind) = document(sources, layers.read(sources, whole), wanted)?;
        let head = Span { end: node.span.start, ..node.span };
        let (mut scenario, mut rules) = (node, None);
        if kind == FileKind::Ruleset {
            rules = Some(std::mem::replace(
                &mut scenario,
                Node::new(head, Value::Record(None, Default::default())),
            ));
            scenario.put("actions", head, Node::new(head, Value::List(Vec::new())));
        }
        let settings =
            self.settings.iter().map(|setting| (setting, sources.add("--set", Origin::Setting, setting)));
        let (choosing_rules, others): (Vec<_>, Vec<_>) =
            settings.partition(|(setting, _)| setting.starts_with("rules="));
        for (_, span) in choosing_rules {
            tree::apply_setting(&mut scenario, sources, span)?;
        }
        let rules = scenario.take("rules").filter(|rules| !rules.is_none()).or(rules);
        let rules = rules.unwrap_or_else(|| Node::new(head, Value::Text(DEFAULT_RULES.into())));
        self.gather(sources, rules, 0, layers)?;
        Ok((scenario, kind, others.into_iter().map(|(_, span)| span).collect()))
    }

    /// Adds the ruleset that `reference` names or spells out to `layers`, after all that it extends.
    /// `depth` is how many `extends` have led to it.
    fn gather(
        &self,
        sources: &mut Sources,
        reference: Node,
        depth: usize,
        layers: &mut Layers,
    ) -> Result<(), Problem> {
        let (span, open) = (reference.span, layers.open.len());
        let node = match &reference.value {
            Value::Text(name) => match self.fetch(sources, name, span, layers)? {
                Some(whole) => layers.read(sources, whole),
                None => return Ok(()),
            },
            Value::Record(..) => reference,
            _ => {
                let message =
                    format!("expected a ruleset's name or path in quotes, found {}", reference.describe());
                return Err(Problem::error(span, message, "write \"standard\" or \"my-rules.ron\""));
            }
        };
        let (mut ruleset, _) = document(sources, node, Some(FileKind::Ruleset))?;
        let bases = match ruleset.take("extends").filter(|base| !base.is_none()) {
            Some(Node { value: Value::List(bases), .. }) => bases,
            base => Vec::from_iter(base),
        };
        for base in bases {
            if depth == MAX_EXTENDS {
                return Err(Problem::error(base.span, EXTENDS_TOO_DEEP, "merge some of the files"));
            }
            self.gather(sources, base, depth + 1, layers)?;
        }
        if layers.rulesets.len() == MAX_RULESETS {
            let message = "these rules are past the limit of 1,000 rulesets";
            return Err(Problem::error(span, message, "merge some of the files"));
        }
        layers.open.truncate(open);
        layers.rulesets.push(ruleset);
        Ok(())
    }

    /// Adds the text that `name` stands for to `sources`, unless it is among the layers already: laid
    /// a second time, a base that two rulesets share would undo the first one's changes.
    fn fetch(
        &self,
        sources: &mut Sources,
        name: &str,
        at: Span,
        layers: &mut Layers,
    ) -> Result<Option<Span>, Problem> {
        if !name.to_ascii_lowercase().ends_with(".ron") {
            let Some((_, text)) = self.built_ins.iter().find(|(known, _)| *known == name) else {
                let message = format!("there is no built-in ruleset `{name}`");
                return Err(Problem::error(at, message, self.suggest_built_in(name)));
            };
            let is_new = layers.seen.insert(name.into());
            return Ok(is_new.then(|| sources.add(&built_in_name(name), Origin::BuiltIn, text)));
        }
        let file = Found::new(sources, name, at)?;
        if let Some(first) = layers.open.iter().position(|(earlier, _)| *earlier == file.identity) {
            let names: Vec<&str> = layers.open[first..].iter().map(|(_, name)| name.as_str()).collect();
            let message =
                format!("rulesets extend each other in a cycle: {} -> {}", names.join(" -> "), file.name());
            return Err(Problem::error(at, message, "remove one `extends`"));
        }
        if !layers.seen.insert(file.identity.clone()) {
            return Ok(None);
        }
        layers.open.push((file.identity.clone(), file.name()));
        file.read_text(sources).map(Some)
    }

    fn suggest_built_in(&self, name: &str) -> String {
        format!(
            "{} (the path of a file ends in `.ron`)",
            did_you_mean(name, self.built_ins.iter().map(|(known, _)| *known))
        )
    }
}

fn open_in_memory(path: &Path, files: &Files) -> Result<(Sources, Span), LoadError> {
    let (name, mut sources) = (path.display().to_string(), Sources::default());
    sources.file_system = FileSystem::of(files.clone());
    let text = read_text(&name, sources.file_system.open(path)?)?;
    let whole = sources.add(&name, Origin::File(path.into()), &text);
    Ok((sources, whole))
}

/// A scenario's whole tree, with the texts that it was merged from.
pub(crate) struct Assembly {
    pub(crate) sources: Sources,
    /// All of the main file.
    pub(crate) whole: Span,
    pub(crate) tree: Node,
    pub(crate) kind: FileKind,
    /// The lowest first.
    pub(crate) layers: Vec<Layer>,
}

/// One of the texts that a scenario's rules are merged from.
pub(crate) enum Layer {
    /// The place of a ruleset's record.
    Ruleset(Span),
    /// The rows of a sheet, or of all the sheets of one ruleset's tables.
    Sheet(Node),
}

impl Assembly {
    /// The file at `path` as it is written, without the rules that it names.
    pub(crate) fn of_one_file(path: &Path, files: &Files) -> Result<Self, LoadError> {
        let (sources, whole) = open_in_memory(path, files)?;
        let read = tree::read(&sources, whole).and_then(|node| document(&sources, node, None));
        let (tree, kind) = read.map_err(|problem| sources.error(vec![problem]))?;
        Ok(Self { sources, whole, tree, kind, layers: Vec::new() })
    }
}

/// The rulesets that make up a scenario's rules.
#[derive(Default)]
struct Layers {
    /// Each as it is written, the lowest first.
    rulesets: Vec<Node>,
    /// The files and the built-in names among them.
    seen: HashSet<PathBuf>,
    /// The files whose bases are being gathered, each with what errors call it.
    open: Vec<(PathBuf, String)>,
    /// The mistakes in all the texts that have been read.
    syntax_errors: Vec<Problem>,
}

impl Layers {
    fn read(&mut self, sources: &Sources, whole: Span) -> Node {
        let (node, problems) = tree::read_past_mistakes(sources, whole);
        self.syntax_errors.extend(problems);
        node
    }
}

/// Lays each ruleset over its sheets, and those over the rulesets before it. Each layer is added to `noted`.
fn merged(
    sources: &mut Sources,
    rulesets: Vec<Node>,
    mut noted: Option<&mut Vec<Layer>>,
) -> Result<Node, Vec<Problem>> {
    let (mut importer, mut problems) = (Importer::new(&rulesets), Vec::new());
    let mut whole = Node::new(Span::START, Value::Word("None".into()));
    for mut ruleset in rulesets {
        // Declared words add up, since the rules that ask about them stay.
        if let Some(Node { value: Value::List(own), .. }) = ruleset.get_mut("tags")
            && let Some(Node { value: Value::List(earlier), .. }) = whole.take("tags")
        {
            own.splice(..0, earlier);
        }
        let sheets = importer.sheets_of(sources, &mut ruleset)?;
        // A scenario's `constants` have the place of the ruleset under them, and are no text of their own.
        if let Some(noted) = &mut noted
            && !matches!(noted.last(), Some(Layer::Ruleset(span)) if *span == ruleset.span)
        {
            noted.extend(sheets.iter().cloned().map(Layer::Sheet).chain([Layer::Ruleset(ruleset.span)]));
        }
        for layer in sheets.into_iter().chain([ruleset]) {
            whole.merge(layer, &mut problems);
        }
    }
    if problems.is_empty() { Ok(whole) } else { Err(problems) }
}

fn built_in_name(name: &str) -> String {
    format!("<built-in {name}>")
}

fn one(problem: Problem) -> Vec<Problem> {
    vec![problem]
}

/// Checks a file's kind and version, and strips both from its tree.
fn document(
    sources: &Sources,
    mut node: Node,
    wanted: Option<FileKind>,
) -> Result<(Node, FileKind), Problem> {
    let refuse = |span, message: &str, help: &str| Err(Problem::error(span, message, help));
    let has_any = |fields: &[&str]| fields.iter().any(|field| node.get(field).is_some());
    let (has_scenario_field, has_ruleset_field) = (has_any(SCENARIO_FIELDS), has_any(RULESET_FIELDS));
    let has_misspelt_scenario_field = node
        .pairs()
        .iter()
        .any(|(key, _)| closest(key.text().unwrap_or(""), SCENARIO_FIELDS.iter().copied()).is_some());
    let start = Span {
        end: node.span.start
            + sources.text(node.span).find(['(', '{', '[']).map_or(0, |open| open as u32 + 1),
        ..node.span
    };
    let kind = match &mut node.value {
        Value::Record(name, _) => match name.take().as_deref() {
            Some("Scenario") => FileKind::Scenario,
            Some("Ruleset") => FileKind::Ruleset,
            Some(other) => {
                return refuse(
                    start,
                    &format!("a file cannot start with `{other}`"),
                    &did_you_mean(other, ["Scenario", "Ruleset"]),
                );
            }
            None if has_scenario_field && has_ruleset_field => wanted.unwrap_or(FileKind::Scenario),
            None if has_ruleset_field => FileKind::Ruleset,
            None if has_scenario_field || has_misspelt_scenario_field => FileKind::Scenario,
            None => wanted.unwrap_or(FileKind::Ruleset),
        },
        Value::Map(pairs) if pairs.iter().any(|pair| matches!(pair.0.value, Value::Text(_))) => {
            return refuse(
                start,
                "this is JSON, not RON",
                "RON has parentheses and bare field names: `Scenario(characters: [(name: \"A\", …)])`",
            );
        }
        _ => {
            return refuse(
                start,
                "expected `Scenario(` or `Ruleset(`",
                "a file is one record, in parentheses rather than braces",
            );
        }
    };
    match node.take("version") {
        None | Some(Node { value: Value::Number(Number::Natural(1..=FORMAT_VERSION)), .. }) => {}
        Some(Node { span, value: Value::Number(Number::Natural(newer @ 1..)) }) => {
            let message = format!(
                "this file has format version {newer}, and this program reads up to version {FORMAT_VERSION}"
            );
            return refuse(span, &message, "install a newer skirmish");
        }
        Some(other) => return refuse(other.span, "a version is a whole number from 1", "write `version: 1`"),
    }
    match (kind, wanted) {
        (FileKind::Ruleset, Some(FileKind::Scenario)) => refuse(
            start,
            "this is a ruleset, where a scenario is needed",
            "give a scenario that names this file in its `rules`; `list` shows a ruleset",
        ),
        (FileKind::Scenario, Some(FileKind::Ruleset)) => refuse(
            start,
            "this is a scenario, where a ruleset is needed",
            "name the file that has the classes",
        ),
        _ => Ok((node, kind)),
    }
}
