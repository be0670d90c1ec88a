//! Who settles what a team's characters do, unless a player controls them.

/// How a team's decisions are made. Whichever it is, a status's tactics come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Chooser {
    /// By its characters' tactics.
    #[default]
    Tactics,
    /// Evenly among the legal moves.
    Chance,
    /// The battle stops and offers the legal moves to whoever drives its [`Arena`](crate::Arena).
    Driver,
}
