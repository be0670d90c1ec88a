//! Follows a request for the terminal: a progress bar, and Ctrl-C.

use std::sync::RwLock;

use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt;
use crate::lab::{Monitor, Stage, Unit};

/// The bar of the stage in hand, if standard error is a terminal.
#[derive(Default)]
pub(super) struct Progress(RwLock<Option<ProgressBar>>);

const IS_SOUND: &str = "nothing panics while it holds the bar";

impl Monitor for Progress {
    fn begin(&self, stage: Stage) {
        let (bar, layout) = match stage.total {
            Some(total) => (ProgressBar::new(total), "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left"),
            None => (ProgressBar::no_length(), "{spinner} {human_pos} {msg} in {elapsed}"),
        };
        let bar = bar.with_message(if stage.unit == Unit::States { "states" } else { "battles" });
        bar.set_style(ProgressStyle::with_template(layout).expect("the layout is valid"));
        *self.0.write().expect(IS_SOUND) = Some(bar).filter(|bar| !bar.is_hidden());
        interrupt::set_stoppable(stage.has_partial_result);
    }

    fn advance(&self, done: u64) {
        if let Some(bar) = &*self.0.read().expect(IS_SOUND) {
            bar.inc(done);
        }
    }

    fn end(&self) {
        interrupt::set_stoppable(false);
        if let Some(bar) = self.0.write().expect(IS_SOUND).take() {
            bar.finish_and_clear();
        }
    }

    fn is_cancelled(&self) -> bool {
        interrupt::was_pressed()
    }
}
