//! A battle in which Python makes the choices of some teams.

use pyo3::prelude::*;
use skirmish::Outcome;
use skirmish::front_end::PlayedBattle;
use skirmish::lab::{Lab, LabError};

use crate::errors;
use crate::interrupt::Interrupt;

#[pyclass(module = "skirmish._native")]
pub(crate) struct Battle {
    pub(crate) played: PlayedBattle,
    lab: Lab,
    interrupt: Interrupt,
}

impl Battle {
    pub(crate) fn new(played: PlayedBattle, lab: Lab, interrupt: Interrupt) -> Self {
        Self { played, lab, interrupt }
    }

    pub(crate) fn with<T: Send>(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce(&mut PlayedBattle) -> Result<T, LabError> + Send,
    ) -> PyResult<T> {
        self.interrupt.on_this_thread(py, || work(&mut self.played).map_err(errors::of_lab))
    }
}

#[pymethods]
impl Battle {
    fn choose(&mut self, py: Python<'_>, place: usize) -> PyResult<()> {
        self.with(py, |played| played.choose(place))
    }

    fn restart(&mut self, py: Python<'_>, seed: u64) -> PyResult<()> {
        self.with(py, |played| played.restart(seed))
    }

    fn restore(&mut self, py: Python<'_>, saved: &str) -> PyResult<()> {
        self.with(py, |played| played.restore(saved))
    }

    fn hint(&mut self, py: Python<'_>) -> PyResult<Option<usize>> {
        Ok(self.with(py, PlayedBattle::hint)?.map(|(place, _)| place))
    }

    fn save(&self) -> PyResult<String> {
        self.played.save().map_err(errors::of_lab)
    }

    fn copy(&mut self, py: Python<'_>) -> PyResult<Self> {
        let interrupt = Interrupt::default();
        let lab = self.lab.clone().monitor(interrupt.monitor());
        Ok(Self::new(self.with(py, |played| played.fork(&lab))?, lab, interrupt))
    }

    /// All that can be seen of it, as JSON.
    fn screen(&mut self) -> String {
        self.played.screen().to_string()
    }

    /// The place of the team that must choose, unless the battle is over.
    fn team(&self) -> Option<usize> {
        self.played.team()
    }

    fn winner(&self) -> Option<String> {
        if let Some(Outcome::Win(team)) = self.played.outcome() { Some(team.to_string()) } else { None }
    }
}
