//! The map: places, ranges, walks and areas.

mod brute_force;
mod drawing;
mod mistakes;
mod pages;
mod placements;
mod reach;
mod walks;

use crate::combat::harness::{self, Played};
use crate::support::repository;

/// A scenario's text on a map. The rest is as for [`harness::scenario`].
fn scenario(map: &str, rules: &str, cast: &[&str], actions: &str) -> String {
    harness::scenario(rules, cast, actions).replacen("characters:", &format!("map: ({map}), characters:"), 1)
}

/// Runs a battle on a map, and asserts that each `Expect` among its actions holds.
#[track_caller]
fn play(map: &str, rules: &str, cast: &[&str], actions: &str) -> Played {
    harness::played(&scenario(map, rules, cast, actions))
}

/// Runs a scenario of `tests/cases/misreads`, and asserts that each `Expect` among its actions holds.
#[track_caller]
fn play_case(name: &str) -> Played {
    harness::played(
        &std::fs::read_to_string(repository(&format!("tests/cases/misreads/{name}.ron"))).unwrap(),
    )
}

impl Played {
    /// Every square that a character has stepped or been pushed on, as in `"1,0 2,0"`.
    fn steps(&self, who: &str) -> String {
        let walks = self.of("walk").into_iter().filter(|walk| walk["who"] == who);
        let squares = walks.flat_map(|walk| walk["path"].as_array().unwrap().clone());
        Vec::from_iter(squares.map(|square| format!("{},{}", square[0], square[1]))).join(" ")
    }
}
