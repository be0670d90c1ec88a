//! `bench`

use indexmap::IndexMap;
use skirmish_formula::number::plain;
use skirmish_lab::{Arrangement, BaselineCheck, Bench, Estimate, Speed, SystemTime, VariantKind};

use crate::document::{Axis, Bar, Block, Chart, Color, Document, Mark, Place, Role, Scale, Table, Ticks};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};
use crate::words::{count, fixed, grouped, percent, when};

const MAX_SYSTEMS: usize = 60;
const WHISKERS: &str = "Whiskers span the repeats.";

impl Report for Bench {
    fn document(&self, _: &Provenance) -> Document {
        let Self { speed, batch, .. } = self;
        let [actions, battles] =
            [speed.actions_per_second, speed.battles_per_second].map(|it| grouped(it.round() as u64));
        let rates = format!("{actions} actions and {battles} battles a second, on one thread.");
        let mut document = Document::new("Benchmark", self.baseline.as_ref().map_or(rates.clone(), verdict));
        let (time, range) = (fixed(speed.ns_per_action, 1), spread(speed.range_ns));
        let sample = format!("{} of {}", count(self.repeats as u64, "repeat"), count(self.battles, "battle"));
        document.lead = when(self.baseline.is_some(), rates + " ")
            + &format!(
                "{time} ns an action ({range}): the median of {sample}. The phased schedule has {batch} in a World."
            );
        document.figures([
            ("Battles a second", battles),
            ("Nanoseconds an action", time),
            (
                "Nanoseconds in the baseline",
                self.baseline.as_ref().map_or(String::new(), |it| fixed(it.ns_per_action, 1)),
            ),
            ("Battles timed", format!("{} × {}", self.repeats, grouped(self.battles))),
        ]);
        let schedules = speeds("Schedule", self.schedules.iter().map(|it| (it.schedule.clone(), it.speed)));
        document.section(Place::Body, "Schedules", WHISKERS).add(schedules);
        let arrangements =
            speeds("Arrangement", self.arrangements.iter().map(|it| (it.name.clone(), it.speed)));
        document
            .section(Place::Body, "Arrangements", WHISKERS)
            .add(arrangements)
            .extend(self.arrangements.iter().skip(1).map(comparison));
        document
            .section(Place::Body, "Systems by arrangement", "Nanoseconds an action, with the clocks running.")
            .add(systems_by_arrangement(&self.arrangements));
        let [idle, schedule, clocks] =
            [self.idle_pass_ns, self.schedule_ns, self.timing_overhead_ns].map(|time| fixed(time, 1));
        document.section(Place::Body, "Time by system", WHISKERS).add(systems(self)).add(Block::Note(format!(
            "Those are the systems of the phased schedule, which itself costs {idle} ns a pass, which is {schedule} ns an \
            action. The clocks add {clocks} ns an action to this table, and are absent everywhere else."
        )));
        for kind in [VariantKind::Threads, VariantKind::Batch, VariantKind::Characters] {
            document
                .section(Place::Page, &format!("Scaling with {}", kind_name(kind)), "")
                .extend(scaling(self, kind));
        }
        let variants =
            self.variants.iter().map(|it| (format!("{}: {}", kind_name(it.kind), it.value), it.speed));
        let checked = (!self.variants.is_empty())
            .then(|| Block::Note("Every configuration gave the same results.".into()));
        document
            .section(Place::Body, "Configurations", WHISKERS)
            .add(speeds("Configuration", variants))
            .extend(checked);
        document
    }

    fn csv(&self) -> String {
        let speed = |group: &str, name: &str, it: Speed| {
            row![group, name, time(it.ns_per_action, it.range_ns), "", ""]
        };
        let cost = |group: &str, name: &str, time: f64| row![group, name, time, "", "", "", ""];
        let system = |it: &SystemTime| {
            row![it.phase, it.system, time(it.ns_per_action, it.range_ns), it.share, it.runs as f64]
        };
        let mut rows = vec![speed("total", "", self.speed)];
        rows.extend(self.systems.iter().map(system));
        rows.push(cost("overhead", "schedule", self.schedule_ns));
        rows.push(cost("overhead", "clocks", self.timing_overhead_ns));
        rows.extend(self.variants.iter().map(|it| speed(kind_name(it.kind), &it.value, it.speed)));
        rows.extend(self.arrangements.iter().map(|it| speed("arrangement", &it.name, it.speed)));
        rows.extend(self.schedules.iter().map(|it| speed("schedule", &it.schedule, it.speed)));
        rows.extend(self.baseline.iter().map(|it| cost("baseline", mark(it), it.ns_per_action)));
        csv(false, ["group", "name", "ns_per_action", "fastest", "slowest", "share", "runs"], rows)
    }
}

fn mark(check: &BaselineCheck) -> &'static str {
    if check.passed { "ok" } else { "FAILED" }
}

fn verdict(check: &BaselineCheck) -> String {
    let (size, direction) =
        (fixed(check.slowdown.abs(), 1), if check.slowdown > 0.0 { "more" } else { "less" });
    let (mark, most) = (mark(check), plain(check.max_slowdown));
    format!("{mark}: an action takes {size}% {direction} time than in the baseline; {most}% more is allowed.")
}

fn kind_name(kind: VariantKind) -> &'static str {
    match kind {
        VariantKind::Executor => "executor",
        VariantKind::Batch => "battles per World",
        VariantKind::Threads => "threads",
        VariantKind::Characters => "characters",
    }
}

/// A median time, with the range of the repeats for its interval.
fn time(value: f64, interval: [f64; 2]) -> Estimate {
    Estimate { value, interval }
}

fn spread(range: [f64; 2]) -> String {
    range.map(|end| fixed(end, 1)).join(" to ")
}

fn bar(time: Estimate) -> Bar {
    Bar::of("Nanoseconds an action", Scale::Amount, time)
}

fn speeds(heading: &str, rows: impl Iterator<Item = (String, Speed)>) -> Block {
    Table::of(&Vec::from_iter(rows))
        .name(heading, |(name, _)| name)
        .value("ns/action", |(_, it)| fixed(it.ns_per_action, 1))
        .column(Role::Interval, "Spread", |(_, it)| spread(it.range_ns))
        .number("Actions/s", |(_, it)| grouped(it.actions_per_second as u64))
        .bars(|(_, it)| bar(time(it.ns_per_action, it.range_ns)))
        .into()
}

/// Each system, under the total of its phase if that has several.
fn systems(bench: &Bench) -> Block {
    let mut rows = Vec::new();
    for phase in bench.systems.chunk_by(|a, b| a.phase == b.phase) {
        let total = |of: fn(&SystemTime) -> f64| phase.iter().map(of).sum();
        let start = if phase.len() > 1 { " ".into() } else { format!("{}:", phase[0].phase) };
        rows.extend(
            (phase.len() > 1)
                .then(|| (phase[0].phase.clone(), None, total(|it| it.ns_per_action), total(|it| it.share))),
        );
        rows.extend(
            phase.iter().map(|it| (format!("{start} {}", it.system), Some(it), it.ns_per_action, it.share)),
        );
    }
    let rest = 1.0 - bench.systems.iter().map(|system| system.share).sum::<f64>();
    rows.push(("between systems".into(), None, bench.between_systems_ns, rest.max(0.0)));
    Table::of(&rows)
        .name("Phase and system", |(name, ..)| name)
        .number("Runs", |(_, own, ..)| own.map_or(String::new(), |it| grouped(it.runs)))
        .value("ns/action", |(.., time, _)| fixed(*time, 1))
        .column(Role::Interval, "Spread", |(_, own, ..)| own.map_or(String::new(), |it| spread(it.range_ns)))
        .number("Share", |(.., share)| percent(*share, 1))
        .bars(|&(_, own, ns, _)| {
            own.map_or(bar(time(ns, [ns; 2])).colored(Color::Muted), |it| bar(time(ns, it.range_ns)))
        })
        .heaviest(MAX_SYSTEMS, "systems, the fastest", |(.., time, _)| *time)
        .into()
}

/// Each system's nanoseconds an action under each arrangement, side by side.
fn systems_by_arrangement(arrangements: &[Arrangement]) -> Block {
    let mut rows = IndexMap::<(&str, &str), Vec<Option<f64>>>::new();
    for (column, arrangement) in arrangements.iter().enumerate() {
        let mut place = 0;
        for system in &arrangement.systems {
            let key = (&*system.phase, &*system.system);
            // A system that only a later arrangement has goes after the one that it follows there.
            if !rows.contains_key(&key) {
                rows.shift_insert(place, key, vec![None; arrangements.len()]);
            }
            place = place.max(rows.get_index_of(&key).map_or(0, |index| index + 1));
            *rows[&key][column].get_or_insert(0.0) += system.ns_per_action;
        }
    }
    let table =
        Table::of(&rows).name("Phase", |((phase, _), _)| *phase).name("System", |((_, system), _)| *system);
    let with_column = |table: Table<_>, (column, arrangement): (usize, &Arrangement)| {
        table.number(&arrangement.name, |(_, times): (_, &Vec<Option<f64>>)| {
            times[column].map_or("-".into(), |ns| fixed(ns, 1))
        })
    };
    let table = arrangements.iter().enumerate().fold(table, with_column);
    table.heaviest(MAX_SYSTEMS, "systems, the fastest", |(_, times)| times.iter().flatten().sum()).into()
}

/// How an arrangement compares with the first.
fn comparison(Arrangement { name, ratio, interval, beyond_noise, .. }: &Arrangement) -> Block {
    let side = if *beyond_noise { "beyond" } else { "within" };
    let noise = match interval.map(|interval| interval.map(|end| fixed(end, 2))) {
        Some([low, high]) => format!("(95%: {low} to {high}), which is {side} the noise"),
        None => "in one repeat, which says nothing of the noise".into(),
    };
    Block::Note(format!(
        "{name} gives the same results in {} times the default's time {noise}.",
        fixed(*ratio, 2)
    ))
}

fn scaling(bench: &Bench, kind: VariantKind) -> Option<Block> {
    let variants = bench.variants.iter().filter(|variant| variant.kind == kind);
    let mut sizes: Vec<(u64, Speed)> =
        variants.filter_map(|it| Some((it.value.parse().ok()?, it.speed))).collect();
    sizes.sort_by_key(|(size, _)| *size);
    let (place, thousands, color) =
        (|size: u64| (size.max(1) as f64).log2(), |ns: f64| 1e6 / ns, Color::default());
    let ticks = Ticks::Named(sizes.iter().map(|(size, _)| (place(*size), grouped(*size))).collect());
    let x = Axis::new(&format!("Number of {} (logarithmic)", kind_name(kind)), ticks, &[]);
    let mut chart = Chart::new(x, Axis::new("Thousands of actions a second", Ticks::Numbers, &[0.0]));
    let line = sizes.iter().map(|(size, speed)| (place(*size), thousands(speed.ns_per_action)));
    chart.band(color, sizes.iter().map(|(size, speed)| (place(*size), speed.range_ns.map(thousands))));
    chart
        .draw(Mark::Dots, color, line.clone())
        .draw(Mark::Line, color, line)
        .key("Median, with the range of the repeats");
    (!sizes.is_empty()).then_some(Block::Chart(chart))
}
