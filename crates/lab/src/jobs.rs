//! Many small questions at once, a thread for each.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::workers::in_parallel;
use crate::{Lab, LabError};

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
        let mut answers: Vec<_> = answers.into_iter().flatten().collect();
        answers.sort_unstable_by_key(|(index, _)| *index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }
}
