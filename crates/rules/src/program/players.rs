//! Who plays each team in the lab, and for what.

use std::fmt;
use std::str::FromStr;

use skirmish_formula::did_you_mean;

/// How a team's moves are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// By its tactics, as written.
    #[default]
    Tactics,
    /// Evenly among the legal moves.
    Random,
    /// By Monte Carlo tree search, with so many playouts a decision.
    Search(u32),
    /// By the exactly best move.
    Best,
    /// By a player that first practises: for so many battles, or for a default amount of work.
    Trained(Option<u64>),
}

impl Strategy {
    /// The playouts of a plain `search`.
    #[doc(hidden)]
    pub const DEFAULT_PLAYOUTS: u32 = 1_000;
    const MAX_PLAYOUTS: u32 = 10_000_000;
    const MAX_PRACTICE: u32 = 1_000_000_000;

    /// Whether the player looks ahead or has learned to, and so plays for something.
    #[doc(hidden)]
    pub fn looks_ahead(self) -> bool {
        matches!(self, Self::Search(_) | Self::Best | Self::Trained(_))
    }
}

/// Why a text names no [`Strategy`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}; {help}")]
pub struct StrategyError {
    pub(crate) message: String,
    pub(crate) help: String,
}

impl From<StrategyError> for crate::Diagnostic {
    fn from(error: StrategyError) -> Self {
        Self::plain(error.message, error.help)
    }
}

impl FromStr for Strategy {
    type Err = StrategyError;

    fn from_str(text: &str) -> Result<Self, StrategyError> {
        let count = |text: &str, most: u32| {
            let is_count = |it: &f64| it.fract() == 0.0 && (1.0..=most.into()).contains(it);
            text.trim().replace('_', "").parse().ok().filter(is_count).map(|count| count as u32)
        };
        match (text.trim(), text.trim().split_once(':')) {
            ("tactics", _) => Ok(Self::Tactics),
            ("random", _) => Ok(Self::Random),
            ("search", _) => Ok(Self::Search(Self::DEFAULT_PLAYOUTS)),
            ("best", _) => Ok(Self::Best),
            ("trained", _) => Ok(Self::Trained(None)),
            (_, Some(("search", playouts))) => {
                count(playouts, Self::MAX_PLAYOUTS).map(Self::Search).ok_or_else(|| StrategyError {
                    message: format!("a search cannot make `{playouts}` playouts"),
                    help: "give a whole number from 1 to the limit of 10,000,000, as in `search:500`".into(),
                })
            }
            (_, Some(("trained", battles))) => {
                let trained = count(battles, Self::MAX_PRACTICE).map(|it| Self::Trained(Some(it.into())));
                trained.ok_or_else(|| StrategyError {
                    message: format!("a player cannot practise for `{battles}` battles"),
                    help: "give a whole number from 1 to the limit of 1e9, as in `trained:50000`".into(),
                })
            }
            (other, _) => Err(StrategyError {
                message: format!("`{other}` is no way to play"),
                help: did_you_mean(other, ["tactics", "random", "trained", "search", "search:500", "best"]),
            }),
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tactics => f.write_str("tactics"),
            Self::Random => f.write_str("random"),
            Self::Search(playouts) => write!(f, "search:{playouts}"),
            Self::Best => f.write_str("best"),
            Self::Trained(None) => f.write_str("trained"),
            Self::Trained(Some(battles)) => write!(f, "trained:{battles}"),
        }
    }
}

/// What a team plays for, in place of its chance of winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// The number whose mean it is after.
    pub of: Score,
    /// Whether less is better.
    pub minimize: bool,
}

/// A number that each battle ends with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// A metric, by its index.
    Metric(usize),
    /// How many rounds it took.
    Rounds,
    /// How many actions.
    Actions,
}

/// As text, such as `"search:500"`.
impl serde::Serialize for Strategy {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Strategy {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}
