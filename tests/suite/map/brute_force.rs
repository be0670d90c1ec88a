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
                    .filter(|(to, _)| self.touch(from, **to))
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
                        field.touch(here, **next) && **rest + field.cost(**next) == costs[&here]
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
fn sight_is_the_same_both_ways_and_only_walls_between_two_block_it() {
    let outcome = runner(60).run(&fields(), |field| {
        let loaded = Engine::new().parse(&scenario(&field.text(), TERRAIN, &[], "")).unwrap();
        let map = &loaded.program().script.maps[MapId::new(0)];
        let square = |(y, x): Square| map.square([x, y]).unwrap();
        for (&a, &b) in field.ground.keys().flat_map(|a| field.ground.keys().map(move |b| (a, b))) {
            let sees = map.can_see(square(a), square(b));
            prop_assert_eq!(sees, map.can_see(square(b), square(a)));
            prop_assert_eq!(field.touch(a, b), map.grid.distance(square(a), square(b)) == 1);
            // Along a row there is only one line.
            if a.0 == b.0 {
                prop_assert_eq!(
                    sees,
                    (a.1.min(b.1) + 1..a.1.max(b.1)).all(|x| field.ground[&(a.0, x)] != '#')
                );
            }
            let is_beside = |wall: Square| {
                (a.0.min(b.0)..=a.0.max(b.0)).contains(&wall.0)
                    && (a.1.min(b.1) - 1..=a.1.max(b.1) + 1).contains(&wall.1)
            };
            prop_assert!(
                sees || field.ground.iter().any(|(wall, ground)| *ground == '#' && is_beside(*wall))
            );
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
