//! Times systems.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::{Adapt, IntoAdapterSystem, RunSystemError, ScheduleSystem, SystemIn};

/// The time that one system has taken.
#[derive(Clone, Debug, Default)]
pub struct Clock(Arc<[AtomicU64; 2]>);

impl Clock {
    /// The time and the number of runs since this was last called.
    pub fn take(&self) -> (Duration, u64) {
        (Duration::from_nanos(self.0[0].swap(0, Ordering::Relaxed)), self.0[1].swap(0, Ordering::Relaxed))
    }
}

impl<S: System<In = (), Out = ()>> Adapt<S> for Clock {
    type In = ();
    type Out = ();

    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(SystemIn<'_, S>) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        let start = Instant::now();
        let result = run(());
        self.0[0].fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        self.0[1].fetch_add(1, Ordering::Relaxed);
        result
    }
}

/// Makes a system ready to be added to a schedule, with a clock if it is to be timed.
pub(crate) type Maker = Arc<dyn Fn(Option<Clock>) -> ScheduleConfigs<ScheduleSystem> + Send + Sync>;

pub(crate) fn maker<M: 'static>(system: impl IntoSystem<(), (), M> + Clone + Send + Sync + 'static) -> Maker {
    Arc::new(move |clock| {
        let system = IntoSystem::into_system(system.clone());
        match clock {
            Some(clock) => {
                Box::new(IntoSystem::into_system(IntoAdapterSystem::new(clock, system))) as ScheduleSystem
            }
            None => Box::new(system),
        }
        .into_configs()
    })
}
