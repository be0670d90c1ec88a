//! A lab with some files in memory, and its replies.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;
use skirmish::Engine;
use skirmish::front_end::{self, PlayedBattle, Unanswered};

use crate::battle::Battle;
use crate::errors;
use crate::interrupt::Interrupt;

/// A lab for one call.
#[pyclass(frozen, module = "skirmish._native")]
pub(crate) struct Lab {
    lab: skirmish::lab::Lab,
    interrupt: Interrupt,
}

#[pymethods]
impl Lab {
    /// `files` are found before those on the disk.
    #[new]
    fn new(files: HashMap<PathBuf, Vec<u8>>, threads: Option<usize>) -> Self {
        let (lab, interrupt) = (skirmish::lab::Lab::new(&Engine::new()), Interrupt::default());
        let lab = threads.into_iter().fold(lab.monitor(interrupt.monitor()), skirmish::lab::Lab::threads);
        let files = files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        Self { lab: front_end::over_disk(lab, files), interrupt }
    }

    /// Loads a file, and gives its teams and its plain data as JSON.
    fn describe(&self, py: Python<'_>, file: PathBuf, settings: Vec<String>) -> PyResult<String> {
        let lab = self.lab.clone();
        self.interrupt.on_own_thread(py, move || {
            let scenario = front_end::load(&lab, &file, &settings)
                .map_err(|error| errors::refusal(error.diagnostics()))?;
            Ok(json!({ "teams": front_end::teams(&scenario), "data": scenario.to_data() }).to_string())
        })
    }

    fn ask(&self, py: Python<'_>, name: String, fields: &str) -> PyResult<Reply> {
        let (lab, fields) = (self.lab.clone(), errors::parsed(fields)?);
        self.interrupt.on_own_thread(py, move || match front_end::ask(&lab, &name, fields) {
            Ok(reply) => Ok(Reply(reply.into())),
            Err(Unanswered::Refused(error)) => Err(errors::of_lab(error)),
            Err(Unanswered::Malformed(error)) => Err(errors::of_fields(error)),
            Err(unknown) => Err(PyValueError::new_err(unknown.to_string())),
        })
    }

    fn start(&self, py: Python<'_>, fields: &str) -> PyResult<Battle> {
        let (lab, request) =
            (self.lab.clone(), serde_json::from_value(errors::parsed(fields)?).map_err(errors::of_fields)?);
        let begin = move || PlayedBattle::begin(&lab, &request).map_err(errors::of_lab);
        Ok(Battle::new(self.interrupt.on_own_thread(py, begin)?, self.lab.clone(), self.interrupt.clone()))
    }
}

/// The answer to a request, in each of its forms.
#[pyclass(frozen, module = "skirmish._native")]
pub(crate) struct Reply(Arc<dyn front_end::Reply>);

#[pymethods]
impl Reply {
    fn verdict(&self) -> &'static str {
        front_end::verdict_name(self.0.verdict())
    }

    fn json(&self) -> String {
        self.0.json()
    }

    fn text(&self) -> String {
        self.0.text()
    }

    fn csv(&self) -> Option<String> {
        self.0.csv()
    }

    fn player(&self) -> Option<String> {
        self.0.player()
    }

    /// A page may take battles of its own.
    fn page(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let reply = self.0.clone();
        Interrupt::default().on_own_thread(py, move || reply.page().map_err(errors::of_lab))
    }
}
