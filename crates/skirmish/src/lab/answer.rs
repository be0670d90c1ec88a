//! The answer to a request: its result, its verdict, and the forms in which it can be shown.

use serde::Serialize;
use skirmish_report::html::{Page, Provenance};
use skirmish_report::{Look, Report};

use super::LabError;

/// How a request has turned out. Each has its own exit code on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The request is answered, and whatever was expected holds.
    Done,
    /// An expectation has failed, or a target was not reached.
    ExpectationFailed,
    /// Errors in the input are part of the result.
    BadInput,
    /// The request was cancelled, so the result covers only the work that was done by then.
    Interrupted,
}

impl Verdict {
    pub(crate) fn passed(passed: bool) -> Self {
        if passed { Self::Done } else { Self::ExpectationFailed }
    }

    pub(crate) fn unless_partial(self, partial: bool) -> Self {
        if partial { Self::Interrupted } else { self }
    }
}

/// Makes a result's page. That may take battles of its own, so it waits until the page is wanted.
type PageMaker<T> = Box<dyn Fn(&T) -> Result<String, LabError> + Send + Sync>;

/// What [`Lab::ask`](super::Lab::ask) gives.
#[non_exhaustive]
pub struct Answer<T> {
    /// The result, which serialises as its command's JSON.
    pub result: T,
    /// How the request has turned out.
    pub verdict: Verdict,
    page: Option<PageMaker<T>>,
}

impl<T> Answer<T> {
    /// An answer without a page.
    pub(super) fn new(result: T, verdict: Verdict) -> Self {
        Self { result, verdict, page: None }
    }

    pub(super) fn with_page_by(
        self,
        make: impl Fn(&T) -> Result<String, LabError> + Send + Sync + 'static,
    ) -> Self {
        Self { page: Some(Box::new(make)), ..self }
    }

    pub(super) fn with_page(self, provenance: Provenance) -> Self
    where
        T: Page,
    {
        self.with_page_by(move |result| Ok(result.html(&provenance)))
    }

    /// The self-contained page that `--html` writes, if its command has one.
    pub fn html(&self) -> Result<Option<String>, LabError> {
        self.page.as_ref().map(|make| make(&self.result)).transpose()
    }

    /// What `--format json` prints.
    pub fn json(&self) -> String
    where
        T: Serialize,
    {
        skirmish_report::json(&self.result)
    }

    /// What the request's command prints into a pipe.
    pub fn text(&self) -> String
    where
        T: Report,
    {
        self.result.text(Look::default())
    }

    /// What `--format csv` prints.
    pub fn csv(&self) -> String
    where
        T: Report,
    {
        self.result.csv()
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Answer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Answer")
            .field("result", &self.result)
            .field("verdict", &self.verdict)
            .finish_non_exhaustive()
    }
}
