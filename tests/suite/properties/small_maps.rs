//! On a small map, `best` wins as often as a recursion over every square says.

use std::collections::HashMap;

use proptest::collection::vec;
use skirmish::Engine;
use skirmish::lab::{Lab, Strategy};

use super::{load, runner};

const WIDTH: usize = 5;
const HEIGHT: usize = 3;
const TURRET: usize = 9;
const ROUNDS: u32 = 3;

/// A scout shoots at a turret, which never moves and shoots back. The turret hits less often into cover, and less
/// often from an even distance. Pits cannot be entered, and mud takes 2 steps. Nothing blocks sight.
#[derive(Debug)]
struct Game {
    ground: Vec<char>,
    movement: u32,
    range: usize,
}

fn distance(a: usize, b: usize) -> usize {
    (a % WIDTH).abs_diff(b % WIDTH) + (a / WIDTH).abs_diff(b / WIDTH)
}

impl Game {
    fn text(&self) -> String {
        let Self { movement, range, .. } = self;
        let rows = Vec::from_iter(self.ground.chunks(WIDTH).map(String::from_iter));
        format!(
            r#"(
            rules: (
                stats: {{"max_health": 2}},
                terrain: {{"T": (tags: ["cover"]), "O": (blocks_steps: true), "~": (cost: 2)}},
                classes: {{
                    "Scout": (movement: {movement}, basic_attack: (range: {range}), attack: [Damage(amount: "chance(0.75)")]),
                    "Turret": (attack: [Damage(amount: "chance(0.3 + 0.2 * (distance(owner, target) % 2) + 0.4 * (not standing_on(target, 'cover')))")]),
                }},
            ),
            map: (rows: {rows:?}),
            characters: [(name: "Scout", class: "Scout", at: (0, 0)), (name: "Turret", class: "Turret", at: (4, 1))],
            actions: [Fight(max_rounds: {ROUNDS})],
        )"#
        )
    }

    /// Each square that so much movement can end on, some of them more than once.
    fn squares(&self, from: usize, movement: u32) -> Vec<usize> {
        let steps = (0..WIDTH * HEIGHT)
            .filter(|to| distance(from, *to) == 1 && *to != TURRET && self.ground[*to] != 'O');
        let onward =
            |to: usize| Some(self.squares(to, movement.checked_sub(1 + u32::from(self.ground[to] == '~'))?));
        steps.filter_map(onward).flatten().chain([from]).collect()
    }

    /// The scout's best chance, from a square with so much health on each side and so many rounds left.
    fn best(&self, state: (usize, u32, u32, u32), known: &mut HashMap<(usize, u32, u32, u32), f64>) -> f64 {
        let (from, own, other, rounds) = state;
        if own == 0 || rounds == 0 {
            return 0.0;
        } else if let Some(value) = known.get(&state) {
            return *value;
        }
        let mut best = 0.0;
        for at in self.squares(from, self.movement) {
            let hit = 0.3 + 0.2 * (distance(at, TURRET) % 2) as f64 + 0.4 * f64::from(self.ground[at] != 'T');
            let mut after = |other| match other {
                0 => 1.0,
                _ => {
                    hit * self.best((at, own - 1, other, rounds - 1), known)
                        + (1.0 - hit) * self.best((at, own, other, rounds - 1), known)
                }
            };
            best = after(other).max(best);
            if distance(at, TURRET) <= self.range {
                best = (0.75 * after(other - 1) + 0.25 * after(other)).max(best);
            }
        }
        *known.entry(state).or_insert(best)
    }
}

#[test]
fn best_play_on_a_small_map_equals_a_recursion_over_every_square() {
    let (engine, beaten) = (Engine::new(), std::cell::Cell::new(0));
    let ground = vec(proptest::sample::select(&['.', '.', '.', 'T', 'O', '~'][..]), WIDTH * HEIGHT);
    let outcome = runner(40).run(&(ground, 1..=4u32, 1..=4usize), |(mut ground, movement, range)| {
        (ground[0], ground[TURRET]) = ('.', '.');
        let game = Game { ground, movement, range };
        let rate = |strategy| {
            Lab::new(&engine)
                .threads(1)
                .play("Scout", strategy)
                .odds(&load(&engine, &game.text()))
                .unwrap()
                .teams["Scout"]
                .win_rate
        };
        let (best, expected) = (rate(Strategy::Best), game.best((0, 2, 2, ROUNDS), &mut HashMap::new()));
        assert!((best - expected).abs() < 1e-9, "{best}, not {expected}, in {game:?}");
        beaten.set(beaten.get() + u32::from(best > rate(Strategy::Tactics) + 0.01));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(beaten.get() >= 10, "the square made a difference in only {beaten:?} games");
}
