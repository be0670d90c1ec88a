//! The lab's requests, by the names of their commands.

use serde::Serialize;
use serde_json::Value;
use skirmish_report::Report;

use crate::Event;
use crate::lab::{self, Answer, Findings, Lab, LabError, Request, Shard, Verdict};

/// Why a request has no reply.
#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    /// There is no request of this name.
    #[error("there is no request `{0}`")]
    Unknown(String),
    /// The request's fields do not fit the request.
    #[error("{0}")]
    Malformed(#[from] serde_json::Error),
    /// The lab has refused it.
    #[error(transparent)]
    Refused(#[from] LabError),
}

/// An answer, whatever its request was. Each form is made when it is asked for.
pub trait Reply: Send + Sync {
    /// How the request has turned out.
    fn verdict(&self) -> Verdict;
    /// What `--format json` prints. The events of `run` are one list.
    fn json(&self) -> String;
    /// What the request's command prints.
    fn text(&self) -> String;
    /// What `--format csv` prints, if its command has that.
    fn csv(&self) -> Option<String>;
    /// What `--html` writes, if its command has that.
    fn page(&self) -> Result<Option<String>, LabError>;
    /// The answers in it that can be written into a file.
    fn applicable(&self) -> Vec<Applicable>;
    /// The file of the player that `train` has made.
    fn player(&self) -> Option<String>;
}

/// Settings that an answer recommends, and the scenario that they are for.
#[derive(Clone, Debug, Serialize)]
pub struct Applicable {
    file: String,
    settings: Vec<String>,
}

/// A verdict as a word.
pub fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Done => "done",
        Verdict::ExpectationFailed => "expectation_failed",
        Verdict::BadInput => "bad_input",
        Verdict::Interrupted => "interrupted",
    }
}

/// How a result is put into words. Most results are reports.
trait Worded: Serialize + Send + Sync + 'static {
    fn words(&self) -> String {
        skirmish_report::json(&self)
    }

    fn table(&self) -> Option<String> {
        None
    }
}

macro_rules! reports {
    ($($result:ident),*) => {$(
        impl Worded for lab::$result {
            fn words(&self) -> String {
                self.text(Default::default())
            }

            fn table(&self) -> Option<String> {
                Some(self.csv())
            }
        }
    )*};
}

reports!(
    Advice,
    Bench,
    Catalogue,
    Comparison,
    Matchups,
    Odds,
    Ranking,
    ScheduleListing,
    Sim,
    Sweep,
    TestRun,
    Training,
    Tuned
);

impl Worded for Shard {}

impl Worded for Findings {
    fn words(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n\n")).collect()
    }
}

impl Worded for Vec<Event> {
    fn words(&self) -> String {
        let mut text = Vec::new();
        self.iter()
            .for_each(|event| _ = skirmish_report::log::write_text(&mut text, event, Default::default()));
        String::from_utf8_lossy(&text).into()
    }
}

impl<T: Worded> Reply for Answer<T> {
    fn verdict(&self) -> Verdict {
        self.verdict
    }

    fn json(&self) -> String {
        Answer::json(self)
    }

    fn text(&self) -> String {
        self.result.words()
    }

    fn csv(&self) -> Option<String> {
        self.result.table()
    }

    fn page(&self) -> Result<Option<String>, LabError> {
        self.html()
    }

    fn applicable(&self) -> Vec<Applicable> {
        let result = serde_json::to_value(&self.result).unwrap_or_default();
        let mistakes = result["mistakes"].as_array().into_iter().flatten();
        let commands = [&result].into_iter().chain(mistakes).filter_map(|it| it["apply"].as_str());
        let words = Vec::from_iter(commands.filter_map(shlex::split));
        let applicable = |command: &[String]| match command {
            [_skirmish, _set, file, settings @ ..] => {
                Some(Applicable { file: file.clone(), settings: settings.into() })
            }
            _ => None,
        };
        words.iter().flat_map(|words| words.split(|word| word == "&&")).filter_map(applicable).collect()
    }

    fn player(&self) -> Option<String> {
        (&self.result as &dyn std::any::Any).downcast_ref::<lab::Training>().map(|it| it.player.to_string())
    }
}

fn answer<R: Request<Result: Worded>>(lab: &Lab, fields: Value) -> Result<Box<dyn Reply>, Unanswered> {
    Ok(Box::new(lab.ask(&serde_json::from_value::<R>(fields)?)?))
}

macro_rules! requests {
    ($($name:literal => $request:ident),* $(,)?) => {
        /// The name of each request, and a function that gives its fields with their defaults.
        pub const REQUESTS: &[(&str, fn() -> Value)] =
            &[$(($name, || serde_json::to_value(lab::$request::default()).unwrap_or_default())),*];

        /// Answers the request with this name and these fields.
        pub fn ask(lab: &Lab, name: &str, fields: Value) -> Result<Box<dyn Reply>, Unanswered> {
            match name {
                $($name => answer::<lab::$request>(lab, fields),)*
                _ => Err(Unanswered::Unknown(name.into())),
            }
        }
    };
}

requests! {
    "advise" => AdviseRequest,
    "bench" => BenchRequest,
    "check" => CheckRequest,
    "compare" => CompareRequest,
    "list" => ListRequest,
    "matchups" => MatchupsRequest,
    "merge" => MergeRequest,
    "odds" => OddsRequest,
    "rank" => RankRequest,
    "run" => RunRequest,
    "schedule" => ScheduleRequest,
    "shard" => ShardRequest,
    "sim" => SimRequest,
    "sweep" => SweepRequest,
    "test" => TestRequest,
    "train" => TrainRequest,
    "tune" => TuneRequest,
}
