//! What `sim` is asked.

/// What the formula of `--find` is called, as a source and as a metric.
pub(super) const FIND: &str = "--find";

/// Which battles to run.
#[derive(Clone, Debug, Default)]
pub struct SimOptions {
    /// The seed.
    pub seed: u64,
    /// How many, or with a `precision`, how many at most.
    pub battles: u64,
    /// Stop once every win rate's interval is within this many percentage points of it.
    pub precision: Option<f64>,
    /// List the battles at whose end this formula holds.
    pub find: Option<String>,
}
