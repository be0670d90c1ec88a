//! What the text and the page of `advise` both say.

use skirmish_lab::{Advice, Estimate, Mark, Mistake, MoveAdvice, Rung, Watched};

use crate::verdict::{self, NOTHING_KNOWN, measured, subject};
use crate::words::{Digits, count, grouped};

pub(crate) fn is_rate(advice: &Advice) -> bool {
    matches!(advice.watched, Watched::Team(_))
}

pub(crate) fn headline(advice: &Advice) -> String {
    let Some(tactics) = advice.tactics() else { return NOTHING_KNOWN.into() };
    let result = |rung: &Rung, player: &str| {
        let interval =
            verdict::interval(&advice.watched, &rung.result).map(|interval| format!(" ({interval})"));
        format!("{}{} by {player}", measured(&advice.watched, &rung.result), interval.unwrap_or_default())
    };
    let good = advice.good_play().map(|rung| format!(", and {}", result(rung, &rung.play)));
    let start = match &advice.watched {
        Watched::Team(team) => format!("{team} wins {}", result(tactics, "its tactics")),
        watched => format!("For {}, {} is {}", advice.team, subject(watched), result(tactics, "its tactics")),
    };
    format!("{start}{}{}.", good.unwrap_or_default(), verdict::partial(advice.partial))
}

pub(crate) fn mark(advice: &MoveAdvice) -> &'static str {
    match advice.mark {
        Some(Mark::Dominant) => "dominant",
        Some(Mark::Useless) => "useless",
        None => "",
    }
}

/// `Tam should use Aimed Shot on Vex, not Volley`
pub(crate) fn remedy(mistake: &Mistake) -> String {
    let Mistake { who, instead_of, action, manner, .. } = mistake;
    let better = [action.as_str(), manner].join(" ");
    match (instead_of == action, manner.is_empty()) {
        (true, true) if mistake.remove => format!("{who} is better off without one of its tactics"),
        (true, true) => format!("{who} should use {action} sooner"),
        (true, false) => format!("{who} should use {better}"),
        (false, _) => format!("{who} should use {} rather than {instead_of}", better.trim_end()),
    }
}

/// `5.10 points`, and its interval.
pub(crate) fn cost(advice: &Advice, cost: &Estimate) -> (String, String) {
    let digits = Digits::of_difference(is_rate(advice));
    let digits = digits.telling(if is_exact(cost) { [0.0, cost.value] } else { cost.interval });
    let interval = if is_exact(cost) { "exactly".into() } else { digits.span(cost.interval) };
    (digits.show(cost.value) + if is_rate(advice) { " points" } else { "" }, interval)
}

fn is_exact(cost: &Estimate) -> bool {
    cost.interval[0] == cost.interval[1]
}

/// `Put this in its tactics as line 2`
pub(crate) fn instruction(mistake: &Mistake) -> String {
    match mistake.remove {
        true => format!("Take line {} out of its tactics", mistake.index + 1),
        false => format!("Put this in its tactics as line {}", mistake.index + 1),
    }
}

/// `--seed 2 --battle 7`
pub(crate) fn battle(mistake: &Mistake) -> String {
    format!("--seed {} --battle {}", mistake.seed, mistake.battle)
}

/// How it was measured, and what else a reader should know.
pub(crate) fn notes(advice: &Advice) -> Vec<String> {
    let tried = count(advice.changes_tried as u64, "change");
    let mistakes = match advice.mistakes.first() {
        _ if advice.partial => None,
        None => Some(format!("None of {tried} of one line clearly improves the tactics.")),
        Some(_) if advice.mistakes.iter().all(|mistake| is_exact(&mistake.cost)) => Some(format!(
            "Of {tried} of one line, the best were worked out exactly. Their gains need not add up."
        )),
        Some(first) => Some(format!(
            "Of {tried} of one line, the best were measured again on {} fresh battles each. Their gains need not add up.",
            grouped(first.battles)
        )),
    };
    let without_best = advice.without_best.as_ref().map(|reason| format!("No `best`: {reason}."));
    let lowest = advice.lowest.then(|| "Less is better.".into());
    [lowest, mistakes, without_best].into_iter().flatten().collect()
}
