//! Why a target is missed: others want the numbers to go the opposite way, or a range ends.

use super::aim::Cost;
use super::result::Goal;
use super::search::Search;
use super::trials::Point;
use crate::LabError;

/// The share of each range, to each side, over which a target's wishes are measured.
const REACH: f64 = 0.15;
/// Below this, the cosine between two pulls, or one number's part in a pull, may be noise.
const NOTABLE: f64 = 0.15;

pub(super) fn explain(search: &mut Search<'_>, point: &Point, goals: &mut [Goal]) -> Result<(), LabError> {
    let model = search.model(point, REACH, 1)?;
    // For each target that is missed or near its bound, the direction in which it would move the numbers.
    let pull = |index: usize| {
        let (miss, slopes) = (search.aims[index].miss(model.levels[index]), &model.slopes[index]);
        let mut pull = vec![0.0; point.len()];
        if miss.abs() > Cost::CENTRED.ease || !goals[index].judgement.passed {
            let length = slopes.iter().map(|(_, slope)| slope * slope).sum::<f64>().sqrt();
            slopes.iter().for_each(|(dial, slope)| pull[*dial] = -miss.signum() * slope / length);
        }
        pull
    };
    let pulls: Vec<Vec<f64>> = (0..goals.len()).map(pull).collect();
    for (goal, own) in goals.iter_mut().zip(&pulls).filter(|(goal, _)| !goal.judgement.passed) {
        let opposes =
            |other: &usize| own.iter().zip(&pulls[*other]).map(|(a, b)| a * b).sum::<f64>() < -NOTABLE;
        goal.against = (0..pulls.len()).filter(opposes).collect();
        let blocks = |dial: &usize| {
            (point[*dial] == 0 && own[*dial] < -NOTABLE)
                || (point[*dial] == search.lasts[*dial] && own[*dial] > NOTABLE)
        };
        goal.limited_by =
            (0..point.len()).filter(blocks).map(|dial| search.trials.spans[dial].path.clone()).collect();
    }
    Ok(())
}
