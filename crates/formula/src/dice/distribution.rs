//! The exact distribution of a roll's total.

use std::ops::Range;

use super::form::Reroll;
use super::roll::{EXPLOSIONS, Procedure, Roll, size};

/// A second or two of work.
const MAX_STEPS: f64 = 2e9;
const MAX_TOTALS: f64 = 1e7;

impl Roll {
    /// Each total that it can have with its probability, from the lowest up, unless working those out would
    /// take more than a second or two.
    pub fn distribution(&self) -> Option<Vec<(i64, f64)>> {
        let procedure = self.procedure();
        let Procedure { form, count, kept, ref faces, ref exploding, .. } = procedure;
        if kept == 0 {
            return Some(vec![(0, 1.0)]);
        }
        let range = values(&procedure);
        let (least, most) = match form.counts() {
            true => (0, 1),
            false => (procedure.score(range.start), procedure.score(range.end - 1)),
        };
        let scores = most - least + 1;
        // A listed die may leave most of its range unused.
        let distinct = if exploding.is_empty() { size(faces).min(size(&range)) } else { size(&range) };
        let totals = kept as f64 * scores as f64;
        let summing = match form.keep {
            None => (count - 1) as f64 * scores.min(distinct) as f64 * totals / 2.0,
            Some(_) => distinct as f64 * kept as f64 * (kept as f64 * totals + count as f64),
        };
        let exploded = size(&shown(&procedure, exploding)) as f64 * f64::from(EXPLOSIONS * EXPLOSIONS / 2);
        let steps = summing + if size(exploding) > 1 { exploded * size(faces) as f64 } else { 0.0 };
        if steps > MAX_STEPS || totals.max(size(&range) as f64) > MAX_TOTALS {
            return None;
        }
        let weights = weights(&procedure, &range);
        let score = |index: usize| (procedure.score(range.start + index as i64) - least) as usize;
        let die = weights.iter().enumerate().map(|(index, weight)| (score(index), *weight));
        let probabilities = match form.keep {
            None => sum_of_all(die, scores as usize, count),
            Some(_) if form.keeps_lowest() => sum_of_last(die.rev(), scores as usize, count, kept),
            Some(_) => sum_of_last(die, scores as usize, count, kept),
        };
        Some((least * kept as i64..).zip(probabilities).filter(|(_, p)| *p > 0.0).collect())
    }
}

/// The range of the numbers on some of a die's faces.
fn shown(procedure: &Procedure<'_>, faces: &Range<i64>) -> Range<i64> {
    let number = |face| procedure.form.faces.shown(face);
    if faces.is_empty() { 0..1 } else { number(faces.start)..number(faces.end - 1) + 1 }
}

/// The range of the values of one die, with its explosions.
fn values(procedure: &Procedure<'_>) -> Range<i64> {
    let [all, exploding] = [&procedure.faces, &procedure.exploding].map(|faces| shown(procedure, faces));
    let times = i64::from(EXPLOSIONS);
    all.start + times * exploding.start.min(0)..all.end + times * (exploding.end - 1).max(0)
}

/// How likely each of the `values` of one die is, where a plain face has 1.
fn weights(procedure: &Procedure<'_>, values: &Range<i64>) -> Vec<f64> {
    let Procedure { form, faces, rerolled, exploding, .. } = procedure;
    let sides = size(faces) as f64;
    let second_throw = match form.reroll {
        Some((Reroll::Once, _)) => size(rerolled) as f64 / sides,
        _ => 0.0,
    };
    let mut weights = vec![0.0; size(values) as usize];
    let added = shown(procedure, exploding);
    // The weight of each sum, from `least` up, of the throws so far, if all of them have exploded.
    let (mut open, mut least) = (vec![1.0], 0);
    for throw in 0..=if exploding.is_empty() { 0 } else { EXPLOSIONS } {
        let mut next = vec![0.0; open.len() + size(&added) as usize - 1];
        for (index, so_far) in open.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            for face in faces.clone() {
                let number = form.faces.shown(face);
                let weight = match throw {
                    0 => f64::from(!rerolled.contains(&face)) + second_throw,
                    _ => so_far / sides,
                };
                if exploding.contains(&face) && throw < EXPLOSIONS {
                    next[index + (number - added.start) as usize] += weight;
                } else {
                    weights[(least + index as i64 + number - values.start) as usize] += weight;
                }
            }
        }
        (open, least) = (next, least + added.start);
    }
    weights
}

/// The probability of each sum of `count` dice. A `die` is its values, each with a score below `scores` and a weight.
fn sum_of_all(die: impl Iterator<Item = (usize, f64)>, scores: usize, count: usize) -> Vec<f64> {
    let mut weights = vec![0.0; scores];
    die.for_each(|(score, weight)| weights[score] += weight);
    let whole: f64 = weights.iter().sum();
    let possible: Vec<usize> = (0..scores).filter(|score| weights[*score] > 0.0).collect();
    // Going through all the weights in a row is several times as fast for each.
    let is_sparse = possible.len() * 4 < scores;
    (0..count).fold(vec![1.0], |before, _| {
        let mut after = vec![0.0; before.len() + scores - 1];
        for (total, probability) in before.iter().enumerate().filter(|(_, p)| **p > 0.0) {
            let share = probability / whole;
            if is_sparse {
                possible.iter().for_each(|score| after[total + score] += share * weights[*score]);
            } else {
                after[total..].iter_mut().zip(&weights).for_each(|(cell, weight)| *cell += share * weight);
            }
        }
        after
    })
}

/// The distribution of the sum of the `kept` dice whose values come last. It goes through the values from the end, deciding
/// how many of the dice left show each.
fn sum_of_last(
    die: impl Iterator<Item = (usize, f64)>,
    scores: usize,
    count: usize,
    kept: usize,
) -> Vec<f64> {
    // Each value's chance, given that a die has none of those after it.
    let given = |so_far: &mut f64, (score, weight): (usize, f64)| {
        *so_far += weight;
        Some((score, weight / *so_far))
    };
    let values: Vec<(usize, f64)> = die.filter(|(_, weight)| *weight > 0.0).scan(0.0, given).collect();
    let totals = kept * (scores - 1) + 1;
    let mut result = vec![0.0; totals];
    // `open[n][t]`: exactly n dice, fewer than are kept, have later values than this, and total t.
    let mut open = vec![vec![0.0; totals]; kept];
    open[0][0] = 1.0;
    for (score, chance) in values.into_iter().rev() {
        let mut next = vec![vec![0.0; totals]; kept];
        for (placed, row) in open.iter().enumerate() {
            let wanted = kept - placed;
            let showing = binomial(count - placed, chance);
            let enough: f64 = showing[wanted..].iter().sum();
            for (total, &probability) in row.iter().enumerate().filter(|(_, p)| **p > 0.0) {
                for (dice, share) in showing[..wanted].iter().enumerate() {
                    next[placed + dice][total + dice * score] += probability * share;
                }
                result[total + wanted * score] += probability * enough;
            }
        }
        open = next;
    }
    result
}

/// The probability of each number of successes, through logarithms so that many trials do not underflow.
fn binomial(trials: usize, p: f64) -> Vec<f64> {
    let mut log = trials as f64 * libm::log1p(-p);
    (0..=trials)
        .map(|successes| {
            if p == 1.0 {
                return f64::from(successes == trials);
            }
            let probability = libm::exp(log);
            log += libm::log((trials - successes) as f64 / (successes + 1) as f64 * p / (1.0 - p));
            probability
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use crate::Roll;
    use crate::dice::notation::Notation;

    fn roll(text: &str) -> Roll {
        Notation::read(text).unwrap().roll(text).unwrap().unwrap()
    }

    /// Throws a roll in every way that has at least this chance, each answer turning like an odometer.
    fn every_throw(roll: Roll, least: f64) -> BTreeMap<i64, f64> {
        let (mut totals, mut answers) = (BTreeMap::new(), Vec::<(u64, u64)>::new());
        loop {
            let (mut asked, mut chance) = (0, 1.0);
            let total = roll.throw(|of| {
                if asked == answers.len() && chance >= least {
                    answers.push((0, of));
                }
                (asked, chance) = (asked + 1, chance / of as f64);
                answers.get(asked - 1).map_or(0, |(answer, _)| *answer)
            });
            *totals.entry(total).or_default() += chance;
            while answers.pop_if(|(answer, of)| *answer + 1 == *of).is_some() {}
            let Some((answer, _)) = answers.last_mut() else { return totals };
            *answer += 1;
        }
    }

    #[test]
    fn a_distribution_equals_throwing_in_every_way() {
        for dice in ["4d3", "2d4", "2dF", "2d1", "2d{-2,0,0,3}"] {
            for reroll in ["", "ro1", "ro<=2", "ro>0", "ro9", "rr<1", "rr2", "rr>1", "rr=0"] {
                for keep in ["", "kh", "kl2", "dl", "dh"] {
                    for (explode, count) in [
                        ("", ""),
                        ("", "cs<=1"),
                        ("", "min2"),
                        ("", "mi1cs1"),
                        ("!", ""),
                        ("!", "cs>3"),
                        ("!", "cs2"),
                    ] {
                        let text = format!("{dice}{reroll}{explode}{keep}{count}");
                        if dice == "4d3" && explode == "!" {
                            continue;
                        }
                        let mut thrown = every_throw(roll(&text), 1e-14);
                        for (total, probability) in roll(&text).distribution().unwrap() {
                            let seen = thrown.remove(&total);
                            assert!(seen.is_some() || explode == "!", "{text} cannot give {total}");
                            assert!((seen.unwrap_or(0.0) - probability).abs() < 1e-10, "{text}: {total}");
                        }
                        assert!(thrown.is_empty(), "{text} can also give {thrown:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn dice_that_explode_at_a_threshold_have_the_mean_of_their_series() {
        for (text, plain_mean, exploding_share) in [
            ("3d6!>4", 10.5, 2.0 / 6.0),
            ("2d10!>=8", 11.0, 0.3),
            ("d6!<3", 3.5, 2.0 / 6.0),
            ("d6!2", 3.5, 1.0 / 6.0),
            ("4dF!<0", 0.0, 1.0 / 3.0),
            ("2d{-3,-1,2,2,10}!<0", 4.0, 0.4),
            ("d{1,4,4,1}!", 2.5, 0.5),
        ] {
            let totals = roll(text).distribution().unwrap();
            let mean: f64 = totals.iter().map(|(total, probability)| *total as f64 * probability).sum();
            assert!((mean - plain_mean / (1.0 - exploding_share)).abs() < 1e-9, "{text}: {mean}");
        }
    }

    #[test]
    fn faces_far_apart_make_few_sums() {
        assert_eq!(roll("4d{0,1000,100000}").distribution().unwrap().len(), 15);
    }

    #[test]
    fn a_die_explodes_100_times_at_most() {
        assert_eq!(roll("2d1!").distribution().unwrap(), [(202, 1.0)]);
        let last = 0.5_f64.powi(101);
        assert!(roll("d2!").distribution().unwrap().ends_with(&[
            (199, 2.0 * last),
            (201, last),
            (202, last)
        ]));
        assert_eq!(roll("d2!").throw(|_| 1), 202);
    }

    #[test]
    fn twenty_d6_are_101_sums() {
        assert_eq!(roll("20d6").distribution().unwrap().len(), 101);
    }
}
