//! Tells the page how a long call is getting on.

use std::sync::Mutex;

use serde_json::{Value, json};
use skirmish::lab::{Monitor, Sim, Stage, Unit};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The worker's script defines it.
    #[wasm_bindgen(js_name = reportNews)]
    fn report_news(json: &str);

    #[wasm_bindgen(js_namespace = Date)]
    fn now() -> f64;
}

const MILLISECONDS_BETWEEN_REPORTS: f64 = 100.0;

/// A panic ends the module without a word, so its message is sent ahead.
pub(crate) fn report_panics() {
    std::panic::set_hook(Box::new(|panic| report_news(&json!({ "panic": panic.to_string() }).to_string())));
}

#[derive(Default)]
pub(crate) struct ToPage(Mutex<Progress>);

#[derive(Default)]
struct Progress {
    stage: Option<Stage>,
    done: u64,
    reported_at: f64,
}

impl ToPage {
    fn update(&self, change: impl FnOnce(&mut Progress) -> Value) {
        let Ok(mut progress) = self.0.lock() else { return };
        let (news, now) = (change(&mut progress), now());
        if now - progress.reported_at >= MILLISECONDS_BETWEEN_REPORTS {
            progress.reported_at = now;
            report_news(&json!({ "progress": news }).to_string());
        }
    }
}

impl Monitor for ToPage {
    fn begin(&self, stage: Stage) {
        if let Ok(mut progress) = self.0.lock() {
            *progress = Progress { stage: Some(stage), done: 0, reported_at: now() };
        }
    }

    fn advance(&self, done: u64) {
        self.update(|progress| {
            progress.done += done;
            let unit =
                if progress.stage.is_some_and(|it| it.unit == Unit::States) { "states" } else { "battles" };
            json!({ "unit": unit, "done": progress.done, "total": progress.stage.and_then(|it| it.total) })
        });
    }

    fn practise(&self, share: f64) {
        self.update(|_| json!({ "unit": "practice", "done": share, "total": 1 }));
    }

    fn interim(&self, so_far: &Sim) {
        report_news(&json!({ "interim": so_far }).to_string());
    }
}
