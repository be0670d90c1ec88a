//! The inputs that tell the variants of one practice apart.
//!
//! A changed constant shows nowhere in a battle's state. So each setting in which the variants differ is an input too,
//! and a player can use an ability where it is strong and leave it where it is weak.

use indexmap::{IndexMap, IndexSet};
use skirmish_rules::{Program, Scenario};

use super::network::{OUTPUTS, Term};

/// A setting with more numbers than this is an input at so many knots, between which a player interpolates.
const KNOTS: usize = 5;

/// The settings in which some variants differ.
#[derive(Clone, Debug, Default)]
pub(super) struct Differences {
    /// The paths that are given many numbers, with the lowest and the highest.
    ranges: IndexMap<String, [f64; 2]>,
    /// The name of each input. In a network their rows follow those of the outputs, in this order.
    names: IndexSet<String>,
}

/// Each path that has been set, with its last value. Where a scenario comes from counts as one too.
fn settings_of(program: &Program) -> IndexMap<&str, &str> {
    let settings = program.changes().iter().map(|setting| (setting.path(), setting.value()));
    [("(file)", program.name())].into_iter().chain(settings).collect()
}

impl Differences {
    pub(super) fn among(scenarios: &[Scenario]) -> Self {
        let mut paths = IndexMap::<&str, (usize, IndexSet<&str>)>::new();
        for (path, value) in scenarios.iter().flat_map(|scenario| settings_of(scenario.program())) {
            let (count, values) = paths.entry(path).or_default();
            *count += 1;
            values.insert(value);
        }
        paths.retain(|path, (count, values)| {
            *path != "seed" && (*count < scenarios.len() || values.len() > 1)
        });
        let mut differences = Self::default();
        for (path, (_, values)) in paths {
            let numbers: Option<Vec<f64>> = values.iter().map(|value| number(value)).collect();
            if let Some(numbers) = numbers.filter(|numbers| numbers.len() > KNOTS) {
                let range = [f64::min, f64::max].map(|end| numbers.iter().copied().fold(numbers[0], end));
                differences.ranges.insert(path.into(), range);
                differences.names.extend((0..KNOTS).map(|knot| format!("{path} at knot {knot}")));
            } else {
                differences.names.extend(values.iter().map(|value| format!("{path}={value}")));
            }
        }
        differences
    }

    /// The inputs that a new network must be given first.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// The inputs of one variant, which need not have been practised on.
    pub(super) fn terms(&self, program: &Program) -> Vec<Term> {
        let mut inputs = Vec::new();
        for (path, value) in settings_of(program) {
            let Some((&[low, high], value)) = self.ranges.get(path).zip(number(value)) else {
                inputs.push((format!("{path}={value}"), 1.0));
                continue;
            };
            let at =
                ((value - low) / (high - low).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) * (KNOTS - 1) as f64;
            let share =
                |knot: usize| (format!("{path} at knot {knot}"), 1.0 - (at - knot as f64).abs() as f32);
            inputs.extend((0..KNOTS).map(share).filter(|(_, share)| *share > 0.0));
        }
        let term = |(name, value): (String, f32)| {
            Some(((OUTPUTS.len() + self.names.get_index_of(&name)?) as u32, value))
        };
        inputs.into_iter().filter_map(term).collect()
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
