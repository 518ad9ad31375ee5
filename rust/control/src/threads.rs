//! The threads of one call.
//!
//! They are scoped to the call, so a forked child inherits no pool to deadlock on. None of them parks, as a channel or
//! the end of a scope would: on macOS, Rust parks on a libdispatch semaphore, which does not survive `fork`.

use std::panic::resume_unwind;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::control::WATCH_EVERY;
use crate::{Control, Stopped};

/// A panic on one thread ends the call, so poisoning adds nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts a thread as finished when it is dropped, so that one that panics is counted too.
struct Finishing<'a>(&'a Mutex<usize>, &'a Condvar);

impl Drop for Finishing<'_> {
    fn drop(&mut self) {
        *locked(self.0) += 1;
        self.1.notify_one();
    }
}

impl Control<'_> {
    /// The result of each task, in order, on up to `most` threads. The first error or a stop ends it.
    pub fn map<I, T: Send, E: From<Stopped> + Send>(
        &self,
        most: usize,
        tasks: impl IntoIterator<Item = I, IntoIter: Send>,
        work: impl Fn(I) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let numbered = |done: &mut Vec<_>, (number, task)| work(task).map(|result| done.push((number, result)));
        let by_thread = self.fold(most, tasks.into_iter().enumerate(), || Ok(Vec::new()), numbered)?;
        let mut all: Vec<(usize, T)> = by_thread.into_iter().flatten().collect();
        all.sort_unstable_by_key(|each| each.0);
        Ok(all.into_iter().map(|each| each.1).collect())
    }

    /// Like `map`, but each thread works on a state of its own, such as buffers or a sum. This returns the states.
    pub fn fold<I, S: Send, E: From<Stopped> + Send>(
        &self,
        most: usize,
        tasks: impl IntoIterator<Item = I, IntoIter: Send>,
        start: impl Fn() -> Result<S, E> + Sync,
        work: impl Fn(&mut S, I) -> Result<(), E> + Sync,
    ) -> Result<Vec<S>, E> {
        let tasks = tasks.into_iter();
        let most = most.min(tasks.size_hint().1.unwrap_or(usize::MAX));
        let tasks = Mutex::new(Some(tasks));
        let next = || locked(&tasks).as_mut()?.next();
        let drain = || {
            let mut state = start()?;
            while let Some(task) = next() {
                self.check()?;
                work(&mut state, task)?;
            }
            Ok(state)
        };
        self.parallel(most, || drain().inspect_err(|_| *locked(&tasks) = None)).into_iter().collect()
    }

    /// Run `work` on up to `most` threads, this one included, and collect what each returns.
    ///
    /// The system may grant fewer threads than asked, so `work` must draw its tasks from a shared source.
    pub fn parallel<T: Send>(&self, most: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
        let others = self.threads().min(most).saturating_sub(1);
        if others == 0 {
            return vec![work()];
        }
        let (finished, changed) = (Mutex::new(0), Condvar::new());
        let counted = || {
            let _finishing = Finishing(&finished, &changed);
            work()
        };
        thread::scope(|scope| {
            let others: Vec<_> =
                (0..others).map_while(|_| thread::Builder::new().spawn_scoped(scope, counted).ok()).collect();
            let own = work();
            // Only this thread may call the watcher, so it goes on doing so for the others.
            let busy = |finished: &mut usize| *finished < others.len();
            let wait = || changed.wait_timeout_while(locked(&finished), WATCH_EVERY, busy);
            while wait().is_ok_and(|(_, waited)| waited.timed_out()) {
                _ = self.check();
            }
            let joined = others.into_iter().map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)));
            [own].into_iter().chain(joined).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kernel;

    #[test]
    fn a_map_keeps_the_order_of_its_tasks() {
        let squares = Control::new(Kernel::PORTABLE, 3).map(3, 0..1000, |task| Ok::<_, Stopped>(task * task));
        assert_eq!(squares, Ok((0..1000).map(|task| task * task).collect()));
    }

    #[test]
    fn an_error_on_one_thread_ends_endless_tasks_on_all() {
        let work = |(): &mut (), task: u64| if task == 500 { Err(Stopped) } else { Ok(()) };
        assert_eq!(Control::new(Kernel::PORTABLE, 3).fold(3, 0.., || Ok(()), work), Err(Stopped));
    }

    #[test]
    #[should_panic(expected = "on another thread")]
    fn a_panic_reaches_the_caller() {
        let caller = thread::current().id();
        Control::new(Kernel::PORTABLE, 2)
            .parallel(2, || assert!(thread::current().id() == caller, "on another thread"));
    }
}
