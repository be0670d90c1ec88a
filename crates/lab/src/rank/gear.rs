//! Sets of at most one item a slot: all that a budget allows, or if those are too many, a local search.

use indexmap::{IndexMap, IndexSet};
use skirmish_formula::number::{less, sort_key};

use super::candidates::{Candidate, Entrants};
use super::character::{Character, Item};
use super::judge::Judge;
use super::requirements;
use super::result::LeftOut;
use crate::{Lab, LabError};

/// Past this many sets, only some are tried.
const MAX_SETS: usize = 10_000;
/// The most sets that one step of the search tries.
const MAX_NEIGHBOURS: usize = 1_000;
/// The most steps, for each slot.
const STEPS_PER_SLOT: usize = 3;
const UNMET_IN_ANY_SET: &str = "its `requires` holds in no set";
const UNMET_WITH_ONE: &str = "its `requires` does not hold, alone or with one other item";

/// For each slot, the index of its item, if it has one.
type Set = Vec<Option<usize>>;

struct Shop<'a> {
    character: &'a Character<'a>,
    /// The items of each slot, the cheapest first.
    slots: Vec<Vec<Item<'a>>>,
    budget: f64,
}

pub(super) fn sets<'a>(
    judge: &mut Judge<'_>,
    character: &'a Character<'a>,
    budget: f64,
) -> Result<Entrants, LabError> {
    let mut items = character.all_items();
    items.retain(|item| item.slot.is_some() && !less(budget, item.price));
    let (mut shop, mut left_out) = (Shop::new(character, &items, budget), Vec::new());
    if shop.all_sets().is_none() {
        let names = requirements::out_of_reach(judge.lab, character, &items)?;
        items.retain(|item| !names.contains(&item.name));
        left_out.extend(names.into_iter().map(|name| LeftOut::new(name, UNMET_WITH_ONE)));
        shop = Shop::new(character, &items, budget);
    }
    let (sets, local) = match shop.all_sets() {
        Some(sets) => (shop.wearable(judge.lab, sets)?, false),
        None => (shop.search(judge)?, true),
    };
    let worn: IndexSet<&str> = sets.iter().flat_map(|set| shop.items(set)).map(|item| item.name).collect();
    let unworn = items.iter().filter(|item| !local && !worn.contains(item.name));
    left_out.extend(unworn.map(|item| LeftOut::new(item.name, UNMET_IN_ANY_SET)));
    let candidates = if worn.is_empty() { Vec::new() } else { shop.candidates(&sets) };
    Ok(Entrants { candidates, left_out, local })
}

impl<'a> Shop<'a> {
    fn new(character: &'a Character<'a>, items: &[Item<'a>], budget: f64) -> Self {
        let mut slots = IndexMap::<_, Vec<Item<'_>>>::new();
        items.iter().for_each(|item| slots.entry(item.slot).or_default().push(*item));
        slots.values_mut().for_each(|items| items.sort_by_cached_key(|it| sort_key(it.price)));
        Self { character, slots: slots.into_values().collect(), budget }
    }

    /// The `sets` whose items can be worn together.
    fn wearable(&self, lab: &Lab<'_>, sets: Vec<Set>) -> Result<Vec<Set>, LabError> {
        let verdicts = lab.each(&sets, |lab, set| {
            let items = self.items(set);
            // A lab that has been stopped measures none of them.
            Ok(lab.stopped()
                || requirements::are_met(lab, self.character, &self.character.wearing(&items), &items)?)
        })?;
        Ok(sets
            .into_iter()
            .zip(verdicts)
            .filter_map(|(set, is_wearable)| is_wearable.then_some(set))
            .collect())
    }

    fn items(&self, set: &Set) -> Vec<Item<'a>> {
        set.iter().zip(&self.slots).filter_map(|(index, slot)| Some(slot[(*index)?])).collect()
    }

    fn price(&self, set: &Set) -> f64 {
        self.items(set).iter().fold(0.0, |total, item| total + item.price)
    }

    fn affords(&self, set: &Set) -> bool {
        !less(self.budget, self.price(set))
    }

    fn candidates(&self, sets: &[Set]) -> Vec<Candidate> {
        let candidate = |set: &Set| {
            let items = self.items(set);
            let names: Vec<&str> = items.iter().map(|item| item.name).collect();
            let name = if names.is_empty() { "nothing".into() } else { names.join(" + ") };
            Candidate::new(name, self.character.wearing(&items)).priced(self.price(set))
        };
        sets.iter().map(candidate).collect()
    }

    /// `set` with each choice for one slot that the budget allows, from the empty slot up.
    fn refills(&self, set: Set, slot: usize) -> impl Iterator<Item = Set> {
        let choices = [None].into_iter().chain((0..self.slots[slot].len()).map(Some));
        let refilled = choices.map(move |choice| [&set[..slot], &[choice], &set[slot + 1..]].concat());
        refilled.take_while(|set| self.affords(set))
    }

    /// Every set within the budget, unless they are too many.
    fn all_sets(&self) -> Option<Vec<Set>> {
        (0..self.slots.len()).try_fold(vec![vec![None; self.slots.len()]], |sets, slot| {
            let sets: Vec<Set> =
                sets.into_iter().flat_map(|set| self.refills(set, slot)).take(MAX_SETS + 1).collect();
            (sets.len() <= MAX_SETS).then_some(sets)
        })
    }

    /// The dearest wearable items that an even share of the budget buys. Bare, every set nearby might lose alike.
    fn first_guess(&self, lab: &Lab<'_>) -> Result<Set, LabError> {
        let mut set = vec![None; self.slots.len()];
        for (slot, items) in self.slots.iter().enumerate() {
            let share = (self.budget - self.price(&set)) / (self.slots.len() - slot) as f64;
            for index in (0..items.partition_point(|item| item.price <= share)).rev() {
                let filled = [&set[..slot], &[Some(index)], &set[slot + 1..]].concat();
                if let Some(filled) = self.wearable(lab, vec![filled])?.pop() {
                    set = filled;
                    break;
                }
            }
        }
        Ok(set)
    }

    /// `set`, and then those that differ from it in one slot.
    fn neighbours(&self, set: &Set) -> IndexSet<Set> {
        let near = (0..self.slots.len()).flat_map(|slot| self.refills(set.clone(), slot));
        [set.clone()].into_iter().chain(near).collect()
    }

    /// A set's neighbours, and the sets that differ in two slots: any item in one, and in another, one of the two dearest that still fit.
    fn trades(&self, set: &Set) -> IndexSet<Set> {
        let (mut near, slots) = (self.neighbours(set), self.slots.len());
        for (slot, other) in (0..slots).flat_map(|slot| (0..slots).map(move |other| (slot, other))) {
            let mut emptied = set.clone();
            emptied[other] = None;
            for changed in self.refills(emptied, slot).filter(|_| slot != other) {
                let fitting: Vec<Set> = self.refills(changed, other).collect();
                near.extend(fitting.into_iter().rev().take(2));
            }
            if near.len() > MAX_SETS {
                break;
            }
        }
        near
    }

    /// Moves to the best set nearby until none is better, and gives the sets around that.
    fn search(&self, judge: &mut Judge<'_>) -> Result<Vec<Set>, LabError> {
        let (mut set, mut visited, mut trading) = (self.first_guess(judge.lab)?, IndexSet::new(), false);
        for _ in 0..STEPS_PER_SLOT * self.slots.len() {
            visited.insert(set.clone());
            let near = thinned(if trading { self.trades(&set) } else { self.neighbours(&set) });
            let near = self.wearable(judge.lab, near)?;
            match judge.leader(&self.candidates(&near))? {
                Some(leader) if !visited.contains(&near[leader]) => {
                    (set, trading) = (near[leader].clone(), false)
                }
                Some(_) if !trading => trading = true,
                _ => break,
            }
        }
        let mut last = self.neighbours(&set);
        last.extend(thinned(self.trades(&set)).into_iter().chain(visited));
        self.wearable(judge.lab, last.into_iter().collect())
    }
}

/// At most [`MAX_NEIGHBOURS`], evenly spread from the first.
fn thinned(sets: IndexSet<Set>) -> Vec<Set> {
    let stride = sets.len().div_ceil(MAX_NEIGHBOURS);
    sets.into_iter().step_by(stride).collect()
}
