//! Runs the lab's work so that other Python threads go on, Ctrl-C ends it, and a panic becomes an exception.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use skirmish::front_end::STACK_BYTES;
use skirmish::lab::Monitor;

use crate::errors;

/// How long a signal may wait until Python hears of it.
const PATIENCE: Duration = Duration::from_millis(50);

/// Tells a lab to stop once a signal's handler has raised an exception.
#[derive(Clone, Default)]
pub(crate) struct Interrupt(Arc<State>);

#[derive(Default)]
struct State {
    is_cancelled: AtomicBool,
    has_caller: AtomicBool,
    caller: Mutex<Option<Caller>>,
}

/// A Python thread that does the work itself, and so must look for signals in between.
struct Caller {
    thread: ThreadId,
    looked_at: Instant,
    raised: Option<PyErr>,
}

impl Monitor for State {
    fn is_cancelled(&self) -> bool {
        if self.has_caller.load(Ordering::Relaxed)
            && let Ok(Some(caller)) = self.caller.try_lock().as_deref_mut()
            && caller.looked_at.elapsed() > PATIENCE
            && caller.thread == thread::current().id()
            && caller.raised.is_none()
        {
            (caller.raised, caller.looked_at) =
                (Python::attach(|py| py.check_signals()).err(), Instant::now());
            self.is_cancelled.store(caller.raised.is_some(), Ordering::Relaxed);
        }
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl Interrupt {
    pub(crate) fn monitor(&self) -> Arc<dyn Monitor> {
        self.0.clone()
    }

    /// Does work that may be long. After Ctrl-C it returns at once, and the work winds down on its own.
    pub(crate) fn on_own_thread<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, receiver) = mpsc::channel();
        let work = move || _ = sender.send(catch_unwind(AssertUnwindSafe(work)));
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
        py.detach(move || {
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Ok(result) => return result.map_err(errors::of_panic)?,
                    Err(RecvTimeoutError::Disconnected) => return Err(errors::of_panic(Box::new(()))),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| self.0.is_cancelled.store(true, Ordering::Relaxed))?,
                }
            }
        })
    }

    /// Does work that is usually over before a thread would have started, such as one move of a battle.
    pub(crate) fn on_this_thread<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let swap_caller = |caller: Option<Caller>| {
            self.0.has_caller.store(caller.is_some(), Ordering::Relaxed);
            self.0.is_cancelled.store(false, Ordering::Relaxed);
            self.0.caller.lock().ok().and_then(|mut old| std::mem::replace(&mut *old, caller))
        };
        swap_caller(Some(Caller { thread: thread::current().id(), looked_at: Instant::now(), raised: None }));
        let result = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
        match swap_caller(None).and_then(|caller| caller.raised) {
            Some(raised) => Err(raised),
            None => result.map_err(errors::of_panic)?,
        }
    }
}
