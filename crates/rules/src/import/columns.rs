//! What each heading of a sheet stands for.

use rustc_hash::FxHashMap;
use skirmish_formula::did_you_mean;

use super::vocabulary::Vocabulary;
use crate::Span;
use crate::diagnostic::Problem;
use crate::outline::Section;
use crate::sheet::{Sheet, folded};
use crate::spec::{self, Name};
use crate::tree::{self, Shape};

const OPERATIONS: [&str; 3] = ["add", "percent", "multiply"];
const MAX_COLUMNS: usize = 2_000;

/// Where a cell goes in its row's record.
#[derive(Clone)]
pub(super) enum Target {
    Name,
    Path(Vec<String>, Shape),
    Modifier { stat: String, operation: &'static str },
}

#[derive(Default)]
pub(super) struct Column {
    /// The param of this name, which comes first for a row that has it.
    pub(super) param: Option<String>,
    /// With neither, the column is ignored.
    pub(super) target: Option<Target>,
}

pub(super) struct Columns {
    pub(super) section: Section,
    pub(super) all: Vec<Column>,
    /// What a row extends, unless a cell of its own says otherwise.
    pub(super) parent: Option<Name>,
}

/// The index of the column that a ruleset names, in the sheet of `file`.
pub(super) fn place_of(sheet: &Sheet, file: &Name, heading: &Name) -> Result<usize, Problem> {
    sheet.column_called(heading).ok_or_else(|| {
        let help = did_you_mean(heading, sheet.header().iter().map(|heading| heading.text()));
        Problem::error(heading.span, format!("`{}` has no column `{}`", file.value, heading.value), help)
    })
}

impl Columns {
    pub(super) fn new(
        sheet: &Sheet,
        import: &spec::Import,
        section: Section,
        vocabulary: &mut Vocabulary,
    ) -> Result<Self, Vec<Problem>> {
        let header = sheet.header();
        if let Some(surplus) = header.get(MAX_COLUMNS) {
            let message = "an import is past the limit of 2,000 columns";
            return Err(vec![Problem::error(surplus.span, message, "split the sheet into several")]);
        }
        let mut problems = Vec::new();
        let mut meanings: Vec<_> =
            header.iter().map(|heading| Some((heading.text(), heading.span))).collect();
        for (heading, meaning) in import.columns.iter() {
            let place = place_of(sheet, &import.file, heading).map_err(|problem| vec![problem])?;
            meanings[place] = Some((meaning, meaning.span));
        }
        import
            .ignore
            .iter()
            .filter_map(|heading| sheet.column_called(heading))
            .for_each(|place| meanings[place] = None);
        let mut reader = HeadingReader { section, vocabulary };
        let mut taken = FxHashMap::default();
        let mut all = Vec::new();
        for (meaning, heading) in meanings.into_iter().zip(header) {
            let column = meaning.map_or(Ok(Column::default()), |(text, span)| reader.column(text, span));
            let column = column.map_err(|problem| problems.push(problem)).unwrap_or_default();
            // The parts of a name or a list add up, unless their headings are just two spellings of one.
            let adds_up = matches!(column.target, Some(Target::Name | Target::Path(_, Shape::List)));
            if let Some(place) = column.place()
                && let Some(first) = taken.insert(place.clone(), heading.text())
                && (!adds_up || folded(first) == folded(heading.text()))
            {
                let message = format!("the columns `{first}` and `{}` both give `{place}`", heading.text());
                problems.push(Problem::error(heading.span, message, "remove one, or list it in `ignore`"));
            }
            all.push(column);
        }
        if !all.iter().any(|column| matches!(column.target, Some(Target::Name))) {
            let first = header[0].text();
            let help = format!(
                "call the column of names `name`, or say which it is: `columns: {{{first:?}: \"name\"}}`"
            );
            problems = vec![Problem::error(header[0].span, "this header has no column `name`", help)];
        }
        if problems.is_empty() {
            Ok(Self { section, all, parent: import.extends.clone() })
        } else {
            Err(problems)
        }
    }
}

impl Column {
    /// What the column sets, as a path.
    fn place(&self) -> Option<String> {
        match &self.target {
            Some(Target::Name) => Some("name".into()),
            Some(Target::Path(path, _)) => Some(path.join(".")),
            Some(Target::Modifier { stat, operation }) => Some(format!("{operation}.{stat}")),
            None => self.param.as_ref().map(|param| format!("params.{param}")),
        }
    }
}

struct HeadingReader<'a> {
    section: Section,
    vocabulary: &'a mut Vocabulary,
}

impl HeadingReader<'_> {
    fn column(&mut self, heading: &str, span: Span) -> Result<Column, Problem> {
        if folded(heading) == "name" {
            return Ok(Column { param: None, target: Some(Target::Name) });
        }
        let param = self.vocabulary.params[self.section as usize].find(heading).map(String::from);
        match self.target(heading) {
            Ok(target) => Ok(Column { param, target: Some(target) }),
            Err(_) if param.is_some() => Ok(Column { param, target: None }),
            Err(help) => Err(Problem::error(span, format!("unknown column `{heading}`"), help)),
        }
    }

    /// The error is a remedy.
    fn target(&mut self, heading: &str) -> Result<Target, String> {
        let modifies = matches!(self.section, Section::Items | Section::Statuses);
        match self.vocabulary.stats.find(heading).map(String::from) {
            Some(stat) if modifies => return Ok(Target::Modifier { stat, operation: "add" }),
            Some(stat) if self.section == Section::Classes => {
                return Ok(Target::Path(vec!["stats".into(), stat], Shape::Number));
            }
            _ => {}
        }
        if let Some((first, stat)) = heading.split_once('.').filter(|_| modifies)
            && let Some(operation) = OPERATIONS.into_iter().find(|operation| *operation == folded(first))
        {
            let stats = &self.vocabulary.stats;
            let stat = stats.find(stat.trim()).ok_or_else(|| did_you_mean(stat.trim(), stats.iter()))?;
            return Ok(Target::Modifier { stat: stat.into(), operation });
        }
        let mut path = Vec::new();
        for part in heading.split('.').map(str::trim) {
            let next = match self.shape(&path) {
                _ if path.len() > 100 || part.is_empty() => return Err(self.remedy(heading, &[])),
                Shape::Record(fields) => match fields.iter().find(|field| folded(field) == folded(part)) {
                    Some(field) => field.to_string(),
                    None if path.is_empty() => return Err(self.remedy(heading, fields)),
                    None => return Err(did_you_mean(part, fields.iter().copied())),
                },
                Shape::Map => self.key(&path, part),
                Shape::List | Shape::Choice(_) | Shape::Unknown => part.into(),
                _ => return Err(format!("`{}` has no parts; end the heading there", path.join("."))),
            };
            path.push(next);
        }
        let shape = self.shape(&path);
        Ok(Target::Path(path, shape))
    }

    fn shape(&self, path: &[String]) -> Shape {
        match self.section {
            Section::Classes => tree::shape_at::<spec::Class>(path),
            Section::Abilities => tree::shape_at::<spec::Ability>(path),
            Section::Items => tree::shape_at::<spec::Item>(path),
            Section::Statuses => tree::shape_at::<spec::Status>(path),
        }
    }

    /// The key that `part` spells in the map at `path`. A new stat or param is known from here on.
    fn key(&mut self, path: &[String], part: &str) -> String {
        let Vocabulary { stats, pools, params, .. } = &mut *self.vocabulary;
        let names = match path.last().map_or("", String::as_str) {
            "stats" | "growth" => stats,
            "cost" => pools,
            "params" => &mut params[self.section as usize],
            "messages" => return part.to_lowercase().replace(' ', "_"),
            _ => return part.into(),
        };
        let key = names.find(part).unwrap_or(part).to_owned();
        names.add(&key);
        key
    }

    fn remedy(&self, heading: &str, fields: &[&str]) -> String {
        let Vocabulary { stats, pools, params, .. } = &*self.vocabulary;
        let stats = stats.iter().filter(|_| self.section != Section::Abilities);
        let known = stats.chain(params[self.section as usize].iter()).chain(fields.iter().copied());
        let nearest = match pools.find(heading) {
            Some(pool) if self.section == Section::Abilities => format!("did you mean `cost.{pool}`?"),
            Some(pool) => format!("did you mean `max_{pool}`?"),
            None => did_you_mean(&heading.to_lowercase().replace(' ', "_"), known),
        };
        let stop = if nearest.ends_with('?') { "" } else { "." };
        format!(
            "{nearest}{stop} The import's `columns` can rename a column, and `ignore: [{heading:?}]` leaves it out"
        )
    }
}
