//! Triggers, and the moments that they wait for.

use super::{Audience, Body, ChoiceId, Cost, FeatureId, Formula, Limit, Moment, Moments, TriggerId};

/// Where to look for the triggers that have one moment and one priority.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "each flag is whether anything of that kind has such a trigger")]
pub struct Tier {
    pub priority: i32,
    pub classes: bool,
    pub abilities: bool,
    pub items: bool,
    pub statuses: bool,
    /// Whether any of them listens for the moments of others.
    pub others: bool,
}

/// The triggers of one class or feature, in order.
#[derive(Clone, Debug, Default)]
pub struct Triggers {
    /// The moments that they wait for.
    pub moments: Moments,
    /// Whether any of them fires for the defeated.
    pub while_defeated: bool,
    /// Each, with its moment.
    pub list: Vec<(Moment, TriggerId)>,
}

/// Effects that run at a moment.
#[derive(Clone, Debug)]
pub struct Trigger {
    /// Where the trigger stands in the ruleset, as a path for `--set`.
    pub path: String,
    /// The trigger's moment.
    pub on: Moment,
    /// Whose.
    pub of: Audience,
    /// The higher, the earlier it fires.
    pub priority: i32,
    /// Whether the trigger also fires for a defeated owner.
    pub while_defeated: bool,
    /// What must hold.
    pub when: Option<Formula>,
    /// What firing takes. One that takes anything is a *reaction*, which the log tells of.
    pub cost: Cost,
    /// The first of its locals that hold what was paid, in the order of the cost, if a formula reads them.
    pub paid: Option<u32>,
    /// The choice that its owner is put to, if it is `optional`.
    pub choice: Option<ChoiceId>,
    /// How often it may fire.
    pub limit: Option<Limit>,
    /// The trigger's effects.
    pub body: Body,
    /// The ability, item or status that it belongs to.
    pub feature: Option<FeatureId>,
}
