//! The observer is a parameter of the rules, so what is not wanted is not compiled in.

use super::log::Log;
use super::tally::Tally;
use crate::state::EventId;

pub(crate) trait Observer {
    /// Whether [`log`](Self::log) can give one.
    const MAY_LOG: bool = false;

    fn log(&mut self) -> Option<&mut Log> {
        None
    }

    fn tally(&mut self) -> Option<&mut Tally> {
        None
    }

    /// The log, if it keeps working.
    fn explainer(&mut self) -> Option<&mut Log> {
        self.log().filter(|log| log.explaining)
    }

    /// Adds to the totals, if any are kept.
    fn count(&mut self, add: impl FnOnce(&mut Tally)) {
        if let Some(tally) = self.tally() {
            add(tally);
        }
    }

    /// Changes the log, if there is one.
    fn note(&mut self, change: impl FnOnce(&mut Log)) {
        if let Some(log) = self.log() {
            change(log);
        }
    }

    /// The id of one of the log's events, or 0 without a log.
    fn event(&mut self, which: impl FnOnce(&Log) -> EventId) -> EventId {
        self.log().map_or(0, |log| which(log))
    }

    /// How many lines of working are waiting for the next event.
    fn working(&mut self) -> usize {
        self.log().map_or(0, |log| log.working.len())
    }

    /// Drops those from `line` on, which have led to nothing.
    fn forget_working(&mut self, line: usize) {
        self.note(|log| log.working.truncate(line));
    }
}

pub(crate) struct Unobserved;

impl Observer for Unobserved {}

impl Observer for Option<&mut Tally> {
    fn tally(&mut self) -> Option<&mut Tally> {
        self.as_deref_mut()
    }
}

/// Whatever a battle and its `World` ask for.
pub(crate) struct Recording<'a> {
    pub(crate) log: Option<&'a mut Log>,
    pub(crate) tally: Option<&'a mut Tally>,
}

impl Observer for Recording<'_> {
    const MAY_LOG: bool = true;

    fn log(&mut self) -> Option<&mut Log> {
        self.log.as_deref_mut()
    }

    fn tally(&mut self) -> Option<&mut Tally> {
        self.tally.as_deref_mut()
    }
}
