//! `bench`

use skirmish_lab::{Arrangement, Bench, Speed, SystemTime, Variant, VariantKind};

use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, csv};
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::words::{count, fixed, grouped, percent};

fn kind_name(kind: VariantKind) -> &'static str {
    match kind {
        VariantKind::Executor => "executor",
        VariantKind::Batch => "battles per World",
        VariantKind::Threads => "threads",
        VariantKind::Characters => "characters",
    }
}

fn spread([fastest, slowest]: [f64; 2]) -> String {
    format!("{} to {}", fixed(fastest, 1), fixed(slowest, 1))
}

fn systems(bench: &Bench) -> Table {
    let mut table = Table::new([
        ("Phase and system", Left),
        ("Runs", Right),
        ("ns/action", Right),
        ("Spread", Right),
        ("Share", Right),
        ("", Bar),
    ]);
    let mut row = |name: String, own: Option<&SystemTime>, time: f64, share: f64| {
        let (runs, range) = own.map(|own| (grouped(own.runs), spread(own.range_ns))).unwrap_or_default();
        table.row([
            name.into(),
            runs.into(),
            fixed(time, 1).into(),
            range.into(),
            percent(share, 1).into(),
            Cell::Share(share),
        ]);
    };
    for phase in bench.systems.chunk_by(|a, b| a.phase == b.phase) {
        if let [only] = phase {
            row(format!("{}: {}", only.phase, only.system), Some(only), only.ns_per_action, only.share);
            continue;
        }
        let total = |of: fn(&SystemTime) -> f64| phase.iter().map(of).sum();
        row(phase[0].phase.clone(), None, total(|system| system.ns_per_action), total(|system| system.share));
        phase.iter().for_each(|system| {
            row(format!("  {}", system.system), Some(system), system.ns_per_action, system.share)
        });
    }
    let rest = 1.0 - bench.systems.iter().map(|system| system.share).sum::<f64>();
    row("between systems".into(), None, bench.between_systems_ns, rest.max(0.0));
    table
}

fn speeds(heading: &'static str, rows: Vec<(String, &Speed)>) -> Table {
    let mut table = Table::new([
        (heading, Left),
        ("ns/action", Right),
        ("Spread", Right),
        ("Actions/s", Right),
        ("", Bar),
    ]);
    let fastest = rows.iter().map(|(_, speed)| speed.actions_per_second).fold(0.0, f64::max);
    for (name, &Speed { ns_per_action, range_ns, actions_per_second: rate, .. }) in rows {
        table.row([
            name.into(),
            fixed(ns_per_action, 1).into(),
            spread(range_ns).into(),
            grouped(rate as u64).into(),
            Cell::Share(rate / fastest),
        ]);
    }
    table
}

/// How an arrangement compares with the first, for all but that one.
pub(crate) fn verdicts(bench: &Bench) -> impl Iterator<Item = String> {
    bench.arrangements.iter().skip(1).map(|Arrangement { name, ratio, interval, beyond_noise, .. }| {
        let noise = match interval.map(|interval| interval.map(|end| fixed(end, 2))) {
            Some([low, high]) => {
                format!(
                    "(95%: {low} to {high}), which is {} the noise",
                    if *beyond_noise { "beyond" } else { "within" }
                )
            }
            None => "in one repeat, which says nothing of the noise".into(),
        };
        format!("{name} gives the same results in {} times the default's time {noise}.", fixed(*ratio, 2))
    })
}

impl Report for Bench {
    fn text(&self, look: Look) -> String {
        let Speed { actions_per_second, battles_per_second, ns_per_action, .. } = self.speed;
        let verdict = format!(
            "{} actions and {} battles a second, on one thread.",
            grouped(actions_per_second.round() as u64),
            grouped(battles_per_second.round() as u64)
        );
        let (repeats, battles) = (count(self.repeats as u64, "repeat"), count(self.battles, "battle"));
        let method = format!(
            "{} ns an action ({}): the median of {repeats} of {battles}. The phased schedule has {} in a World.",
            fixed(ns_per_action, 1),
            spread(self.speed.range_ns),
            self.batch
        );
        let [idle, schedule, clocks] =
            [self.idle_pass_ns, self.schedule_ns, self.timing_overhead_ns].map(|time| fixed(time, 1));
        let overhead = format!(
            "Those are the systems of the phased schedule, which itself costs {idle} ns a pass, which is {schedule} ns an action. The clocks add {clocks} ns an action to this table, and are absent everywhere else."
        );
        let schedules =
            speeds("Schedule", self.schedules.iter().map(|one| (one.schedule.clone(), &one.speed)).collect());
        let named = |variant: &Variant| format!("{}: {}", kind_name(variant.kind), variant.value);
        let variants = speeds(
            "Configuration",
            self.variants.iter().map(|variant| (named(variant), &variant.speed)).collect(),
        );
        let checked = if self.variants.is_empty() {
            String::new()
        } else {
            wrap("Every configuration gave the same results.", 0, look)
        };
        let head = heading(&verdict, look) + &wrap(&method, 0, look);
        paragraphs([
            head,
            schedules.render(look),
            speeds(
                "Arrangement",
                self.arrangements.iter().map(|one| (one.name.clone(), &one.speed)).collect(),
            )
            .render(look),
            verdicts(self).map(|verdict| wrap(&skirmish_rules::printable(&verdict), 0, look)).collect(),
            systems(self).render(look),
            wrap(&overhead, 0, look),
            variants.render(look),
            checked,
        ])
    }

    fn csv(&self) -> String {
        let row = |names: [&str; 2], numbers: [Option<f64>; 5]| {
            names.map(Field::from).into_iter().chain(numbers.map(Field::from)).collect::<Vec<_>>()
        };
        let of_speed = |speed: &Speed| {
            [Some(speed.ns_per_action), Some(speed.range_ns[0]), Some(speed.range_ns[1]), None, None]
        };
        let systems = self.systems.iter().map(|time| {
            row(
                [&time.phase, &time.system],
                [time.ns_per_action, time.range_ns[0], time.range_ns[1], time.share, time.runs as f64]
                    .map(Some),
            )
        });
        let costs = [("schedule", self.schedule_ns), ("clocks", self.timing_overhead_ns)]
            .map(|(name, time)| row(["overhead", name], [Some(time), None, None, None, None]));
        let variants = self
            .variants
            .iter()
            .map(|variant| row([kind_name(variant.kind), &variant.value], of_speed(&variant.speed)));
        let rows = [row(["total", ""], of_speed(&self.speed))]
            .into_iter()
            .chain(systems)
            .chain(costs)
            .chain(variants)
            .chain(self.arrangements.iter().map(|one| row(["arrangement", &one.name], of_speed(&one.speed))))
            .chain(self.schedules.iter().map(|one| row(["schedule", &one.schedule], of_speed(&one.speed))));
        csv(["group", "name", "ns_per_action", "fastest", "slowest", "share", "runs"], rows)
    }
}
