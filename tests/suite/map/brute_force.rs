//! Walks and sight on maps made up at random, against a search that tries everything.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use skirmish::Engine;
use skirmish_rules::program::{Id, MapId};

use super::{play, scenario};
use crate::properties::runner;

const SIDE: i32 = 7;
const TERRAIN: &str = r#"terrain: {"2": (cost: 2), "3": (cost: 3)}"#;

/// A row and a column, so that their order is reading order.
type Square = (i32, i32);
/// An x and a y in a drawing.
type Point = (i32, i32);

#[derive(Debug)]
struct Field {
    grid: &'static str,
    ground: BTreeMap<Square, char>,
}

fn fields() -> impl Strategy<Value = Field> {
    let squares = || (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (y, x)));
    (
        select(&["Square", "Diagonal", "Hex"][..]),
        vec(select(&['.', '.', '.', '.', '2', '3', '#', '#'][..]), (SIDE * SIDE) as usize),
    )
        .prop_map(move |(grid, ground)| Field { grid, ground: squares().zip(ground).collect() })
}

impl Field {
    fn text(&self) -> String {
        let row = |y| (0..SIDE).map(|x| self.ground[&(y, x)]).collect::<String>();
        format!("grid: {}, rows: {:?}", self.grid, Vec::from_iter((0..SIDE).map(row)))
    }

    fn touch(&self, (ay, ax): Square, (by, bx): Square) -> bool {
        let (down, across) = ((by - ay).abs(), (bx - ax).abs());
        match self.grid {
            "Square" => down + across == 1,
            "Diagonal" => down.max(across) == 1,
            // In half hexes, of which odd rows are one further right.
            _ => matches!((down, (2 * bx + by % 2 - 2 * ax - ay % 2).abs()), (0, 2) | (1, 1)),
        }
    }

    /// Whether a step leads from one open square to another. A diagonal one needs room on one side.
    fn has_step(&self, a: Square, b: Square) -> bool {
        let is_wall = |square: &Square| self.ground[square] == '#';
        self.touch(a, b) && !(self.grid == "Diagonal" && [(a.0, b.1), (b.0, a.1)].iter().all(is_wall))
    }

    /// A square's centre and its corners in order, stretched so that all are whole numbers.
    fn outline(&self, (y, x): Square) -> (Point, Vec<Point>) {
        let (centre, corners) = match self.grid {
            "Hex" => {
                ((2 * x + y.rem_euclid(2), 3 * y), &[(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)][..])
            }
            _ => ((2 * x, 2 * y), &[(-1, -1), (1, -1), (1, 1), (-1, 1)][..]),
        };
        (centre, corners.iter().map(|(x, y)| (centre.0 + x, centre.1 + y)).collect())
    }

    /// Sight by the manual, from each wall's corners: the line may cross no wall, nor pass between two that touch.
    fn sees(&self, a: Square, b: Square) -> bool {
        let [(from, _), (to, _)] = [a, b].map(|square| self.outline(square));
        let side = |(x, y): Point| ((to.0 - from.0) * (y - from.1) - (to.1 - from.1) * (x - from.0)).signum();
        // What lies beyond the map's edge is as good as wall.
        let all = (-1..=SIDE).flat_map(|y| (-1..=SIDE).map(move |x| (y, x)));
        let walls = all.filter(|it| ![a, b].contains(it) && self.ground.get(it).is_none_or(|it| *it == '#'));
        // The corners on the line of the walls that lie to its left, and of those to its right.
        let mut grazed = [Vec::new(), Vec::new()];
        for (centre, corners) in walls.map(|wall| self.outline(wall)) {
            // Two convex shapes are apart if the line along some edge of either has one on each side.
            let is_beyond = |(index, p): (usize, &Point)| {
                let q = corners[(index + 1) % corners.len()];
                [from, to].iter().all(|(x, y)| (q.0 - p.0) * (y - p.1) - (q.1 - p.1) * (x - p.0) < 0)
            };
            if corners.iter().enumerate().any(is_beyond) {
                continue;
            } else if [-1, 1].iter().all(|wanted| corners.iter().any(|corner| side(*corner) == *wanted)) {
                return false;
            }
            let is_on_line = |p: &&Point| {
                side(**p) == 0 && (p.0 - from.0) * (p.0 - to.0) + (p.1 - from.1) * (p.1 - to.1) < 0
            };
            grazed[usize::from(side(centre) > 0)].extend(corners.iter().filter(is_on_line).copied());
        }
        !grazed[0].iter().any(|corner| grazed[1].contains(corner))
    }

    fn cost(&self, square: Square) -> u32 {
        self.ground[&square].to_digit(10).unwrap_or(1)
    }

    /// What it costs to get from each of the `free` squares to `goal`, by trying every step until nothing changes.
    fn costs_to(&self, goal: Square, free: &[Square]) -> BTreeMap<Square, u32> {
        let mut costs = BTreeMap::from([(goal, 0)]);
        loop {
            let via = |from: Square| {
                costs
                    .iter()
                    .filter(|(to, _)| self.has_step(from, **to))
                    .map(|(to, rest)| rest + self.cost(*to))
                    .min()
            };
            let next = BTreeMap::from_iter(
                free.iter().filter_map(|from| Some((*from, via(*from)?))).chain([(goal, 0)]),
            );
            if next == std::mem::replace(&mut costs, next.clone()) {
                return costs;
            }
        }
    }
}

#[test]
fn walks_and_their_ties_agree_with_a_search_that_tries_everything() {
    let walks = std::cell::Cell::new(0);
    let outcome = runner(150).run(&(fields(), vec(0..1000usize, 4)), |(field, picks)| {
        let mut free = Vec::from_iter(
            field.ground.iter().filter(|(_, ground)| **ground != '#').map(|(square, _)| *square),
        );
        let [walker, ally, first, second] = [0, 1, 2, 3].map(|index| free.remove(picks[index] % free.len()));
        free.push(walker);
        let goals =
            free.iter().filter(|square| field.touch(**square, first) || field.touch(**square, second));
        let cheapest =
            goals.filter_map(|goal| Some((*field.costs_to(*goal, &free).get(&walker)?, *goal))).min();
        let (mut expected, mut here) = (Vec::new(), walker);
        if let Some((_, goal)) = cheapest {
            let costs = field.costs_to(goal, &free);
            while here != goal {
                here = *costs
                    .iter()
                    .find(|(next, rest)| {
                        field.has_step(here, **next) && **rest + field.cost(**next) == costs[&here]
                    })
                    .unwrap()
                    .0;
                expected.push(format!("{},{}", here.1, here.0));
            }
        }
        walks.set(walks.get() + u32::from(expected.len() > 1));
        let cast = [("A", "us", walker), ("B", "us", ally), ("X", "them", first), ("Y", "them", second)];
        let cast = cast.map(|(name, team, (y, x))| format!(r#"{name}, team: "{team}", at: ({x}, {y})"#));
        let played = play(
            &field.text(),
            TERRAIN,
            &cast.each_ref().map(String::as_str),
            r#"Do(who: "A", effects: [Walk(toward: Enemies)])"#,
        );
        prop_assert_eq!(played.steps("A"), expected.join(" "));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(walks.get() > 40, "only {} walks had several steps", walks.get());
}

#[test]
fn sight_agrees_with_exact_geometry_and_is_the_same_both_ways() {
    let outcome = runner(60).run(&fields(), |field| {
        let loaded = Engine::new().parse(&scenario(&field.text(), TERRAIN, &[], "")).unwrap();
        let map = &loaded.program().script.maps[MapId::new(0)];
        let square = |(y, x): Square| map.square([x, y]).unwrap();
        for (&a, &b) in field.ground.keys().flat_map(|a| field.ground.keys().map(move |b| (a, b))) {
            let sees = map.can_see(square(a), square(b));
            prop_assert_eq!(sees, map.can_see(square(b), square(a)));
            prop_assert_eq!(field.touch(a, b), map.grid.distance(square(a), square(b)) == 1);
            prop_assert_eq!(sees, a == b || field.sees(a, b), "from {:?} to {:?}", a, b);
            prop_assert!(!map.can_see(square(a), u16::MAX.into()), "a square far off the map");
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
