//! Work that is shared out among threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Lab, LabError};

/// A thread's stack. Formulas and files are read and evaluated by recursion, up to their limits on nesting.
pub const STACK_BYTES: usize = 64 << 20;

/// Runs `work` on each of `workers`, the first on this thread.
pub(crate) fn in_parallel<W: Send, T: Send>(workers: &mut [W], work: impl Fn(&mut W) -> T + Sync) -> Vec<T> {
    let Some((first, others)) = workers.split_first_mut() else { return Vec::new() };
    std::thread::scope(|scope| {
        // Work is handed out on demand, so a thread that cannot be started is merely missed.
        let spawn = |worker| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(worker)).ok()
        };
        let threads: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [work(first)].into_iter().chain(joined).collect()
    })
}

/// Runs `work` on each of `jobs` with its place, on up to so many threads, and gives the answers in order.
pub(crate) fn in_shares<J: Send, T: Send>(
    threads: usize,
    jobs: &mut [J],
    work: impl Fn(u64, &mut J) -> T + Sync,
) -> Vec<T> {
    let count = jobs.len();
    let (mut threads, waiting) = (vec![(); threads.min(count)], Mutex::new(jobs.iter_mut().zip(0..)));
    let next = || waiting.lock().expect("taking a job does not panic").next();
    let answers = in_parallel(&mut threads, |()| {
        Vec::from_iter(std::iter::from_fn(next).map(|(job, place)| (place, work(place as u64, job))))
    });
    in_order(answers, count)
}

impl Lab<'_> {
    /// Does `work` for each job, and gives the answers in order, or the error of the first job that has one.
    ///
    /// Compiling a scenario takes one thread, and may take longer than a few battles of it. So many jobs
    /// get a thread each, while few get all the threads in turn.
    pub(crate) fn each<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        work: impl Fn(&Lab<'_>, &J) -> Result<T, LabError> + Sync,
    ) -> Result<Vec<T>, LabError> {
        if jobs.len() < 2 * self.threads {
            return jobs.iter().map(|job| work(self, job)).collect();
        }
        let (next, alone) = (AtomicUsize::new(0), Lab { threads: 1, ..*self });
        let answers = in_parallel(&mut vec![(); self.threads], |()| {
            let mut answers = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(answer) = jobs.get(index).map(|job| work(&alone, job)) else { return answers };
                if answer.is_err() {
                    next.fetch_max(jobs.len(), Ordering::Relaxed);
                }
                answers.push((index, answer));
            }
        });
        in_order(answers, jobs.len()).into_iter().collect()
    }
}

/// The answers that the threads have given to any of `count` jobs, in the order of the jobs.
fn in_order<T>(by_thread: Vec<Vec<(usize, T)>>, count: usize) -> Vec<T> {
    let mut answers = Vec::from_iter((0..count).map(|_| None));
    for (job, answer) in by_thread.into_iter().flatten() {
        answers[job] = Some(answer);
    }
    answers.into_iter().flatten().collect()
}
