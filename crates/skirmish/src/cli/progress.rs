//! Follows a request for the terminal: a progress bar, and Ctrl-C.

use std::sync::{Mutex, RwLock};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::interrupt;
use crate::lab::{Monitor, Stage, Unit};

/// The bars of the stage in hand, and of any practice within it, if standard error is a terminal.
#[derive(Default)]
pub(super) struct Progress {
    stage: RwLock<Option<ProgressBar>>,
    practice: Mutex<Option<ProgressBar>>,
}

const IS_SOUND: &str = "nothing panics while it holds the bar";
/// The steps of the bar of practice.
const PRACTICE_STEPS: u64 = 1_000;

fn styled(bar: ProgressBar, layout: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(layout).expect("the layout is valid"))
}

impl Monitor for Progress {
    fn begin(&self, stage: Stage) {
        let bar = match stage.total {
            Some(total) => {
                styled(ProgressBar::new(total), "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left")
            }
            None => styled(ProgressBar::no_length(), "{spinner} {human_pos} {msg} in {elapsed}"),
        };
        let bar = bar.with_message(if stage.unit == Unit::States { "states" } else { "battles" });
        *self.stage.write().expect(IS_SOUND) = Some(bar).filter(|bar| !bar.is_hidden());
        interrupt::set_stoppable(stage.has_partial_result);
    }

    fn advance(&self, done: u64) {
        if let Some(bar) = &*self.stage.read().expect(IS_SOUND) {
            bar.inc(done);
        }
    }

    fn practise(&self, share: f64) {
        let Some(stage) = &*self.stage.read().expect(IS_SOUND) else { return };
        let mut practice = self.practice.lock().expect(IS_SOUND);
        let bar = practice.get_or_insert_with(|| {
            stage.set_draw_target(ProgressDrawTarget::hidden());
            styled(ProgressBar::new(PRACTICE_STEPS), "{wide_bar} {percent}% of practice, {eta} left")
        });
        bar.set_position((share * PRACTICE_STEPS as f64) as u64);
        if let Some(bar) = practice.take_if(|_| share >= 1.0) {
            bar.finish_and_clear();
            stage.reset_eta();
            stage.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn end(&self) {
        interrupt::set_stoppable(false);
        if let Some(bar) = self.stage.write().expect(IS_SOUND).take() {
            bar.finish_and_clear();
        }
    }

    fn is_cancelled(&self) -> bool {
        interrupt::was_pressed()
    }
}
