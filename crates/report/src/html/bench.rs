//! The page of `bench`.

use maud::{Markup, html};
use skirmish_lab::{Bench, Speed, VariantKind};

use super::bars::{self, Bar};
use super::chart::{Axis, Chart, Color, Mark, Ticks};
use super::frame::{figures, left_out, section};
use super::page::{Document, Page, Provenance};
use crate::text::bench::verdicts;
use crate::words::{count, grouped, percent, rounded};

const MAX_SYSTEMS: usize = 60;

impl Page for Bench {
    fn html(&self, provenance: &Provenance) -> String {
        let verdict = format!(
            "One thread runs {} actions a second, at {} ns each.",
            grouped(self.speed.actions_per_second.round() as u64),
            rounded(self.speed.ns_per_action)
        );
        let executors = self.variants.iter().filter(|variant| variant.kind == VariantKind::Executor);
        let body = html! {
            (figures(&[
                ("Battles a second", grouped(self.speed.battles_per_second.round() as u64)),
                ("Nanoseconds an action, by repeat", self.speed.range_ns.map(rounded).join(" to ")),
                ("Battles in a phased World", grouped(self.batch as u64)),
                ("Battles timed", format!("{} × {}", self.repeats, grouped(self.battles))),
            ]))
            (alternatives("Schedules", self.schedules.iter().map(|one| (&one.schedule, one.speed))))
            (alternatives("Arrangements", self.arrangements.iter().map(|one| (&one.name, one.speed))))
            @for verdict in verdicts(self) { p { (verdict) } }
            (systems(self))
            (scaling(self, VariantKind::Threads, "Scaling with threads", "Threads"))
            (scaling(self, VariantKind::Batch, "Scaling with batch size", "Battles in a World"))
            (scaling(self, VariantKind::Characters, "Scaling with crowds", "Characters in a battle"))
            (alternatives("Executors", executors.map(|variant| (&variant.value, variant.speed))))
        };
        Document::new("Benchmark", verdict, body).render(provenance)
    }
}

fn systems(bench: &Bench) -> Markup {
    let mut systems: Vec<_> = bench.systems.iter().collect();
    systems.sort_by(|a, b| b.ns_per_action.total_cmp(&a.ns_per_action));
    let bar = |label: &str, time: f64| Bar::new(label, time, format!("{} ns", rounded(time)));
    let timed = systems.iter().take(MAX_SYSTEMS).map(|system| Bar {
        detail: format!("{} · {}", percent(system.share, 1), system.phase),
        interval: Some(system.range_ns),
        ..bar(&system.system, system.ns_per_action)
    });
    let bars: Vec<_> =
        timed.chain([bar("between systems", bench.between_systems_ns).colored(Color::Muted)]).collect();
    let lead = format!(
        "Medians of runs of {} under the phased schedule, with every system timed; whiskers span the repeats. The clocks add about {} ns to an action, and the schedule itself costs {} ns.",
        count(bench.actions, "action"),
        rounded(bench.timing_overhead_ns),
        rounded(bench.schedule_ns)
    );
    let content = html! {
        (bars::amounts("Nanoseconds an action", &bars))
        (left_out(systems.len(), MAX_SYSTEMS, "systems, the fastest"))
    };
    section("Time by system", &lead, content)
}

fn scaling(bench: &Bench, kind: VariantKind, title: &str, varied: &str) -> Markup {
    let variants = bench.variants.iter().filter(|variant| variant.kind == kind);
    let mut sizes: Vec<(u64, Speed)> =
        variants.filter_map(|variant| Some((variant.value.parse().ok()?, variant.speed))).collect();
    if sizes.is_empty() {
        return html! {};
    }
    sizes.sort_by_key(|(size, _)| *size);
    let place = |size: u64| (size.max(1) as f64).log2();
    let thousands = |ns: f64| 1e6 / ns;
    let line: Vec<_> =
        sizes.iter().map(|(size, speed)| (place(*size), thousands(speed.ns_per_action))).collect();
    let band: Vec<_> =
        sizes.iter().map(|(size, speed)| (place(*size), speed.range_ns.map(thousands))).collect();
    let ticks = Ticks::Named(sizes.iter().map(|(size, _)| (place(*size), grouped(*size))).collect());
    let speeds = band.iter().flat_map(|(_, range)| *range).chain([0.0]);
    let chart = Chart {
        x: Axis::over(
            &format!("{varied} (logarithmic)"),
            ticks,
            line.iter().flat_map(|(x, _)| [x - 0.1, x + 0.1]),
        ),
        y: Axis::over("Thousands of actions a second", Ticks::Numbers, speeds).padded(),
        marks: [Mark::Band(band), Mark::Dots(line.clone()), Mark::Line(line)]
            .map(|mark| (Color::default(), mark))
            .into(),
        legend: vec![(Color::default(), "Median, with the range of the repeats".into())],
    };
    section(title, "", chart.render())
}

fn alternatives<'a>(title: &str, speeds: impl Iterator<Item = (&'a String, Speed)>) -> Markup {
    let bar = |(name, speed): (&String, Speed)| Bar {
        interval: Some(speed.range_ns),
        ..Bar::new(name, speed.ns_per_action, format!("{} ns", rounded(speed.ns_per_action)))
    };
    let bars: Vec<_> = speeds.map(bar).collect();
    html! {
        @if !bars.is_empty() {
            (section(title, "Whiskers span the repeats.", bars::amounts("Nanoseconds an action", &bars)))
        }
    }
}
