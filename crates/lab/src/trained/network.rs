//! A trained player's two neural networks, and their forward pass.
//!
//! Each has one hidden layer, and a row of weights for every input that practice has met. A part of an observation is
//! the weighted sum of its inputs' rows. The *policy* scores a move by the sum of the state and the move's own parts.
//! The *value* network estimates the battle's outcome from the state alone.
//!
//! Only sums, products and square roots in a fixed order are used, and `libm`, so every machine gives the same bits.
//! The crates for tensors choose their order of adding by the processor and the threads, so none is used.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use skirmish_engine::{Input, Observation};
use skirmish_rules::Program;

use crate::luck;

/// The units of a hidden layer.
pub(super) const WIDTH: usize = 32;
/// The first units are linear, so that an input can add to a score directly. The others are rectified.
const LINEAR_UNITS: usize = 2;
const FLOORS: Row = {
    let mut floors = [0.0; WIDTH];
    (floors[0], floors[1]) = (f32::MIN, f32::MIN);
    floors
};
/// The most inputs that a network has rows for. Later ones are ignored.
pub(super) const MAX_INPUTS: usize = 50_000;
/// The rows of the output layers come first, under these names. The policy uses only the first.
pub(super) const OUTPUTS: [&str; 2] = ["(output)", "(second output)"];
/// The size of an input's first weights, and of those of the output layers.
const FIRST_WEIGHT: f32 = 0.15;
const POLICY_OUTPUT: f32 = 0.2;
const VALUE_OUTPUT: f32 = 0.05;

pub(super) type Row = [f32; WIDTH];

/// A row's place, and the value of its input.
pub(super) type Term = (u32, f32);

#[derive(Clone, Debug, Default)]
pub(super) struct Network {
    /// The name of each row's input.
    pub(super) names: IndexSet<Box<str>, FxBuildHasher>,
    pub(super) policy: Vec<Row>,
    /// A stored player has none.
    pub(super) value: Vec<Row>,
    /// What is taken off the result and the margin, and what the rest is divided by, for the value's two outputs to
    /// be of a size near 1.
    pub(super) scales: [(f64, f64); 2],
}

impl Network {
    /// A network that knows no input yet. Its first weights follow from the `seed`.
    pub(super) fn new(seed: u64) -> Self {
        let mut network = Self::default();
        for (output, name) in OUTPUTS.into_iter().enumerate() {
            network.add(name, seed);
            for (row, size) in
                [(&mut network.policy[output], POLICY_OUTPUT), (&mut network.value[output], VALUE_OUTPUT)]
            {
                *row = std::array::from_fn(|unit| if (unit >> output) % 2 == 0 { size } else { -size });
                row[..LINEAR_UNITS].fill(0.0);
            }
            network.value[output][output] = 2.0 * VALUE_OUTPUT;
        }
        network.policy[0][0] = 1.0;
        network
    }

    /// Takes on the policy of an earlier copy of itself. The inputs that it has met since then count for nothing.
    pub(super) fn go_back_to(&mut self, earlier: &Self) {
        self.policy.clone_from(&earlier.policy);
        self.policy.resize(self.names.len(), [0.0; WIDTH]);
    }

    /// Gives an input small random weights, unless it has some or there is no room. Returns its place.
    pub(super) fn add(&mut self, name: &str, seed: u64) -> Option<usize> {
        if self.names.len() < MAX_INPUTS && self.names.insert(name.into()) {
            let seed = luck::seed(name.bytes().map(u64::from).chain([seed]));
            for (rows, layer) in [(&mut self.policy, 0), (&mut self.value, 1)] {
                let weight =
                    |unit: usize| 2.0 * luck::uniform(luck::seed([seed, layer, unit as u64])) as f32 - 1.0;
                rows.push(std::array::from_fn(|unit| {
                    if unit < LINEAR_UNITS { 0.0 } else { FIRST_WEIGHT * weight(unit) }
                }));
            }
        }
        self.names.get_index_of(name)
    }
}

/// `sum += factor × row`
#[inline]
pub(super) fn add_scaled(sum: &mut Row, factor: f32, row: &Row) {
    for unit in 0..WIDTH {
        sum[unit] += factor * row[unit];
    }
}

/// The weighted sum of some rows.
#[inline]
pub(super) fn sum_of(rows: &[Row], terms: &[Term]) -> Row {
    let mut sum = [0.0; WIDTH];
    for (row, value) in terms {
        add_scaled(&mut sum, *value, &rows[*row as usize]);
    }
    sum
}

/// The hidden layer for a sum of rows.
#[inline]
pub(super) fn activated(sum: &Row) -> Row {
    std::array::from_fn(|unit| if sum[unit] > FLOORS[unit] { sum[unit] } else { FLOORS[unit] })
}

/// An output layer's weights, with 0 for each unit that this sum leaves off: the output's gradient by the sum.
#[inline]
pub(super) fn slope(sum: &Row, output: &Row) -> Row {
    std::array::from_fn(|unit| if sum[unit] > FLOORS[unit] { output[unit] } else { 0.0 })
}

/// Four sums side by side, which a compiler can make one vector without changing the result.
#[inline]
pub(super) fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        (0..4).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

/// The sum of the state, which is the first of `parts`, and the parts of one move.
#[inline]
pub(super) fn sum_for_move(parts: &[Row], own: [u32; 4]) -> Row {
    let [a, b, c, d] = own.map(|part| &parts[part as usize]);
    std::array::from_fn(|unit| parts[0][unit] + a[unit] + b[unit] + c[unit] + d[unit])
}

/// Turns scores into shares of 1 (softmax).
pub(super) fn to_shares(scores: &mut [f32]) {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = libm::expf((*score - highest).max(-30.0)));
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// Finds a network's rows for the inputs of one scenario. Each input is looked up by name only once.
#[derive(Clone, Default)]
pub(super) struct Lookup {
    rows: FxHashMap<Input, Option<u32>>,
    /// The inputs that the network has no row for, with their names, while it has room for more.
    unknown: Vec<(Input, String)>,
}

impl Lookup {
    #[inline]
    fn row(&mut self, network: &Network, program: &Program, input: Input) -> Option<u32> {
        self.rows.get(&input).copied().unwrap_or_else(|| self.find(network, program, input))
    }

    #[cold]
    fn find(&mut self, network: &Network, program: &Program, input: Input) -> Option<u32> {
        let name = input.name(program);
        let row = network.names.get_index_of(name.as_str()).map(|row| row as u32);
        self.unknown.extend(
            (row.is_none() && network.names.len() + self.unknown.len() < MAX_INPUTS).then_some((input, name)),
        );
        *self.rows.entry(input).or_insert(row)
    }

    /// Gives the network a row for each unknown input.
    pub(super) fn teach(&mut self, network: &mut Network, seed: u64) {
        for (input, name) in self.unknown.drain(..) {
            self.rows.insert(input, network.add(&name, seed).map(|row| row as u32));
        }
    }
}

/// The forward pass of the policy for one decision.
#[derive(Clone, Default)]
pub(super) struct Pass {
    /// The known inputs of all parts, and where each part ends among them.
    pub(super) terms: Vec<Term>,
    pub(super) ends: Vec<usize>,
    /// The sum of each part.
    pub(super) parts: Vec<Row>,
    /// Each move's score.
    pub(super) scores: Vec<f32>,
}

impl Pass {
    /// Scores the moves. The state has the terms of `variant` too.
    pub(super) fn run(
        &mut self,
        (network, lookup): (&Network, &mut Lookup),
        variant: &[Term],
        program: &Program,
        seen: &Observation,
    ) {
        variant.clone_into(&mut self.terms);
        self.ends.clear();
        self.parts.clear();
        let (mut input, mut term) = (0, 0);
        for end in &seen.ends {
            for &(input, value) in &seen.inputs[input..*end as usize] {
                if let Some(row) = lookup.row(network, program, input) {
                    self.terms.push((row, value));
                }
            }
            self.parts.push(sum_of(&network.policy, &self.terms[term..]));
            (input, term) = (*end as usize, self.terms.len());
            self.ends.push(term);
        }
        let score = |own: &[u32; 4]| dot(&activated(&sum_for_move(&self.parts, *own)), &network.policy[0]);
        self.scores.clear();
        self.scores.extend(seen.moves.iter().map(score));
    }

    pub(super) fn terms_of(&self, part: usize) -> &[Term] {
        &self.terms[part.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[part]]
    }
}
