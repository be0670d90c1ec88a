//! Finds and reads a scenario's files, and merges the rulesets that they name.

use std::fs::File;
use std::path::{Path, PathBuf};

use skirmish_formula::{closest, did_you_mean};
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Problem;
use crate::draft::Draft;
use crate::source::{Origin, Sources, read_text};
use crate::spec::{RULESET_FIELDS, SCENARIO_FIELDS};
use crate::tree::{self, Node, Number, Value};
use crate::{FORMAT_VERSION, LoadError, Registry, Scenario, ScenarioBuilder, Span};

const MAX_EXTENDS: usize = 64;
const DEFAULT_RULES: &str = "standard";

/// A ruleset that is part of the program: its name and its text.
pub type BuiltIn = (&'static str, &'static str);

/// The two kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Who is there, and what happens.
    Scenario,
    /// The game's rules.
    Ruleset,
}

/// Loads scenarios and rulesets. A ruleset loads as a scenario in which nobody does anything.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// The rulesets that a name without `.ron` can mean.
    pub built_ins: &'static [BuiltIn],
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
        if path == Path::new("-") {
            let name = "<standard input>";
            return self.text(name, &read_text(name, std::io::stdin().lock())?, wanted);
        }
        let name = path.display().to_string();
        let text = File::open(path)
            .map_err(|error| match similar_file(path) {
                Some(help) => LoadError::plain(format!("cannot read `{name}`: {error}"), help),
                None => LoadError::unreadable(&name, &error),
            })
            .and_then(|file| read_text(&name, file))?;
        self.load(&name, Origin::File(path.into()), &text, wanted)
    }

    /// Loads a text. Paths in it start from the working directory.
    pub fn text(&self, name: &str, text: &str, wanted: Option<FileKind>) -> Result<Scenario, LoadError> {
        self.load(name, Origin::Text, text, wanted)
    }

    /// Loads a built-in ruleset by name, or else a file of either kind.
    pub fn rules(&self, name_or_path: &Path) -> Result<Scenario, LoadError> {
        let name = name_or_path.to_string_lossy();
        match self.built_ins.iter().find(|(known, _)| *known == name) {
            Some((name, text)) => self.load(&built_in_name(name), Origin::BuiltIn, text, None),
            None if name == "-" || name_or_path.extension().is_some() || name_or_path.exists() => {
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
        let (tree, kind) =
            self.assemble(&mut sources, whole, wanted).map_err(|problems| sources.error(problems))?;
        Draft { sources, tree, kind, registry: self.registry.clone(), explain: self.explain }.compile()
    }

    /// One tree for everything: the scenario, with its merged ruleset inline and the settings applied.
    fn assemble(
        &self,
        sources: &mut Sources,
        whole: Span,
        wanted: Option<FileKind>,
    ) -> Result<(Node, FileKind), Vec<Problem>> {
        let (node, kind) =
            document(sources, tree::read(sources, whole).map_err(one)?, wanted).map_err(one)?;
        let head = Span { end: node.span.start, ..node.span };
        let (mut scenario, mut rules) = (node, None);
        if kind == FileKind::Ruleset {
            rules = Some(std::mem::replace(&mut scenario, Node::new(head, Value::Record(None, Vec::new()))));
            scenario.put("actions", head, Node::new(head, Value::List(Vec::new())));
        }
        let settings =
            self.settings.iter().map(|setting| (setting, sources.add("--set", Origin::Setting, setting)));
        let (choosing_rules, others): (Vec<_>, Vec<_>) =
            settings.partition(|(setting, _)| setting.starts_with("rules="));
        for (_, span) in choosing_rules {
            tree::apply_setting(&mut scenario, sources, span).map_err(one)?;
        }
        let rules = scenario.take("rules").filter(|rules| !rules.is_none()).or(rules);
        let rules = rules.unwrap_or_else(|| Node::new(head, Value::Text(DEFAULT_RULES.into())));
        scenario.put("rules", head, self.merged(sources, rules, 0, &mut Vec::new())?);
        let problems: Vec<_> = others
            .iter()
            .filter_map(|(_, span)| tree::apply_setting(&mut scenario, sources, *span).err())
            .collect();
        if problems.is_empty() { Ok((scenario, kind)) } else { Err(problems) }
    }

    /// The ruleset that `reference` names or spells out, laid over all that it extends. `depth`
    /// is how many `extends` have led to it.
    fn merged(
        &self,
        sources: &mut Sources,
        reference: Node,
        depth: usize,
        chain: &mut Vec<(PathBuf, String)>,
    ) -> Result<Node, Vec<Problem>> {
        let node = match &reference.value {
            Value::Text(name) => {
                let whole = self.fetch(sources, name, reference.span, chain)?;
                tree::read(sources, whole).map_err(one)?
            }
            Value::Record(..) => reference,
            _ => {
                let message =
                    format!("expected a ruleset's name or path in quotes, found {}", reference.describe());
                return Err(one(Problem::error(
                    reference.span,
                    message,
                    "write \"standard\" or \"my-rules.ron\"",
                )));
            }
        };
        let (mut ruleset, _) = document(sources, node, Some(FileKind::Ruleset)).map_err(one)?;
        let Some(base) = ruleset.take("extends").filter(|base| !base.is_none()) else { return Ok(ruleset) };
        if depth == MAX_EXTENDS {
            let message = "`extends` is nested past the limit of 64 levels";
            return Err(one(Problem::error(base.span, message, "merge some of the files")));
        }
        let mut base = self.merged(sources, base, depth + 1, chain)?;
        let mut problems = Vec::new();
        base.merge(ruleset, &mut problems);
        if problems.is_empty() { Ok(base) } else { Err(problems) }
    }

    /// Adds the text that `name` stands for to `sources`.
    fn fetch(
        &self,
        sources: &mut Sources,
        name: &str,
        at: Span,
        chain: &mut Vec<(PathBuf, String)>,
    ) -> Result<Span, Vec<Problem>> {
        let refuse = |message: String, help: &str| one(Problem::error(at, message, help));
        if !name.to_ascii_lowercase().ends_with(".ron") {
            return match self.built_ins.iter().find(|(known, _)| *known == name) {
                Some((_, text)) => Ok(sources.add(&built_in_name(name), Origin::BuiltIn, text)),
                None => Err(refuse(
                    format!("there is no built-in ruleset `{name}`"),
                    &self.suggest_built_in(name),
                )),
            };
        }
        let folder = match &sources.get(at).origin {
            Origin::File(path) => path.parent().unwrap_or(Path::new("")),
            _ => Path::new(""),
        };
        let name = name.replace('\\', "/");
        // Accents in the text have been composed, and those in the file's name may not be.
        let decomposed = Some(folder.join(name.nfd().collect::<String>()));
        let path = folder.join(name);
        let path = decomposed.filter(|other| !path.exists() && other.exists()).unwrap_or(path);
        let shown = path.display().to_string();
        let help = "a path starts from the folder of the file that names it";
        let identity = path.canonicalize().map_err(|error| {
            refuse(format!("cannot read `{shown}`: {error}"), similar_file(&path).as_deref().unwrap_or(help))
        })?;
        if let Some(first) = chain.iter().position(|(earlier, _)| *earlier == identity) {
            let names: Vec<&str> = chain[first..].iter().map(|(_, name)| name.as_str()).collect();
            return Err(refuse(
                format!("rulesets extend each other in a cycle: {} -> {shown}", names.join(" -> ")),
                "remove one `extends`",
            ));
        }
        // Opening a pipe or a device might never return.
        if !identity.is_file() {
            return Err(refuse(format!("`{shown}` is not a file"), help));
        }
        chain.push((identity, shown.clone()));
        let text = File::open(&path)
            .map_err(|error| LoadError::unreadable(&shown, &error))
            .and_then(|file| read_text(&shown, file));
        let text = text.map_err(|error| {
            let cause = &error.diagnostics[0];
            let place = cause.location.as_ref().map_or(String::new(), |place| format!("{place}: "));
            refuse(format!("{place}{}", cause.message), &cause.help)
        })?;
        Ok(sources.add(&shown, Origin::File(path), &text))
    }

    fn suggest_built_in(&self, name: &str) -> String {
        format!(
            "{} (the path of a file ends in `.ron`)",
            did_you_mean(name, self.built_ins.iter().map(|(known, _)| *known))
        )
    }
}

/// Suggests a file beside a missing one, whose name is nearly the same.
fn similar_file(missing: &Path) -> Option<String> {
    let wanted = missing.file_stem().filter(|_| !missing.exists())?.to_str()?;
    let folder = missing.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let names = folder.read_dir().ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut stems: Vec<String> = names.filter_map(|name| Some(name.strip_suffix(".ron")?.into())).collect();
    stems.sort();
    let stems = stems.iter().map(String::as_str);
    let nearest = stems.clone().find(|stem| *stem == wanted).or_else(|| closest(wanted, stems))?;
    Some(format!("did you mean `{nearest}.ron`?"))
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
