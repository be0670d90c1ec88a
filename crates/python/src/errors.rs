//! The lab's errors as Python's exceptions.

use std::any::Any;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::{PyErr, PyResult, import_exception};
use serde_json::{Value, json};
use skirmish::Diagnostic;
use skirmish::lab::LabError;

import_exception!(skirmish.errors, InputError);
import_exception!(skirmish.errors, InternalError);

pub(crate) fn refusal(diagnostics: &[Diagnostic]) -> PyErr {
    let text = Vec::from_iter(diagnostics.iter().map(ToString::to_string)).join("\n\n");
    InputError::new_err((text, json!(diagnostics).to_string()))
}

pub(crate) fn of_lab(error: LabError) -> PyErr {
    refusal(error.diagnostics())
}

/// The error for a field that a request does not have, or whose value is of the wrong type or out of range.
pub(crate) fn of_fields(error: serde_json::Error) -> PyErr {
    match error.to_string() {
        text if text.starts_with("invalid type") || text.starts_with("unknown field") => {
            PyTypeError::new_err(text)
        }
        text => PyValueError::new_err(text),
    }
}

pub(crate) fn of_panic(payload: Box<dyn Any + Send>) -> PyErr {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    InternalError::new_err(format!("a fault in Skirmish: {}", text.unwrap_or("it gave no message")))
}

pub(crate) fn parsed(json: &str) -> PyResult<Value> {
    serde_json::from_str(json).map_err(of_fields)
}
