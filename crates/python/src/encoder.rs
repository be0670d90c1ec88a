//! A battle's decisions as a learner takes them: a vector of fixed length, and numbered actions.
//!
//! Which of the trained player's inputs and which choices a game can have follows from its rules in no simple way. So the
//! encoder learns both from a survey of battles, which is the same every time.

use std::hash::{BuildHasher, Hash};

use indexmap::IndexSet;
use pyo3::prelude::*;
use rustc_hash::FxBuildHasher;
use skirmish::Choice;
use skirmish::front_end::{Input, PlayedBattle};
use skirmish::lab::LabError;

use crate::battle::Battle;

/// The actions that stand for legal choices which the survey has not met, in their order.
const SPARE_ACTIONS: usize = 16;
/// A battle of the survey is left after so many decisions.
const MAX_DECISIONS: u64 = 5_000;

#[pyclass(frozen, module = "skirmish._native")]
#[derive(Default)]
pub(crate) struct Encoder {
    inputs: IndexSet<Input, FxBuildHasher>,
    choices: IndexSet<Choice, FxBuildHasher>,
    #[pyo3(get)]
    feature_names: Vec<String>,
    #[pyo3(get)]
    action_names: Vec<String>,
}

#[pymethods]
impl Encoder {
    /// Surveys so many battles. `battle` is left at the end of the last.
    #[new]
    fn new(py: Python<'_>, battle: &mut Battle, battles: u64) -> PyResult<Self> {
        battle.with(py, |played| {
            let mut encoder = Self::default();
            (0..battles).try_for_each(|seed| encoder.survey(played, seed))?;
            encoder.inputs.sort_by_cached_key(|input| played.input_name(*input));
            encoder.choices.sort_by_cached_key(Choice::to_string);
            encoder.feature_names = encoder.inputs.iter().map(|input| played.input_name(*input)).collect();
            let spares = (1..=SPARE_ACTIONS).map(|number| format!("other choice {number}"));
            encoder.action_names = encoder.choices.iter().map(Choice::to_string).chain(spares).collect();
            Ok(encoder)
        })
    }

    /// The features as native `float32`s, and for each action that is legal, the place of its choice.
    fn encode(&self, battle: &mut Battle) -> (Vec<u8>, Vec<(usize, usize)>) {
        let mut features = vec![0.0; self.inputs.len()];
        for (input, value) in battle.played.state_inputs() {
            if let Some(place) = self.inputs.get_index_of(&input) {
                features[place] += value;
            }
        }
        let mut spares = self.choices.len()..self.action_names.len();
        let action =
            |(place, choice)| Some((self.choices.get_index_of(choice).or_else(|| spares.next())?, place));
        let legal = battle.played.choices().iter().enumerate().filter_map(action).collect();
        (features.into_iter().flat_map(f32::to_ne_bytes).collect(), legal)
    }
}

impl Encoder {
    /// The tactics get far into a game and chance gets wide, so each battle has its own share of random moves.
    fn survey(&mut self, played: &mut PlayedBattle, seed: u64) -> Result<(), LabError> {
        played.restart(seed)?;
        for decision in 0..MAX_DECISIONS {
            let count = played.choices().len() as u64;
            if count == 0 {
                break;
            }
            self.inputs.extend(played.state_inputs().into_iter().map(|(input, _)| input));
            self.choices.extend(played.choices().iter().cloned());
            let usual = played.usual().filter(|_| scrambled((seed, decision, 0)) % 4 >= seed % 5);
            played.choose(usual.unwrap_or((scrambled((seed, decision, 1)) % count) as usize))?;
        }
        Ok(())
    }
}

fn scrambled(key: impl Hash) -> u64 {
    FxBuildHasher.hash_one(FxBuildHasher.hash_one(key)) >> 8
}
