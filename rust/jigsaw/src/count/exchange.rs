//! Work shared among threads. A thread that runs out waits here, and a busy one that sees it waiting gives some away,
//! so the threads stay balanced however lopsided the tree is.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use tilewright_control::{Control, Stopped, locked};

struct Queue<T> {
    /// The next to take is the last.
    work: Vec<T>,
    busy: usize,
}

pub struct Exchange<T> {
    queue: Mutex<Queue<T>>,
    changed: Condvar,
    wanted: AtomicBool,
}

/// Marks a thread as busy until it is dropped.
struct Busy<'a, T>(&'a Exchange<T>);

impl<T> Drop for Busy<'_, T> {
    fn drop(&mut self) {
        locked(&self.0.queue).busy -= 1;
        self.0.changed.notify_all();
    }
}

impl<T> Exchange<T> {
    pub fn new(work: Vec<T>) -> Self {
        Self { queue: Mutex::new(Queue { work, busy: 0 }), changed: Condvar::new(), wanted: AtomicBool::new(false) }
    }

    /// Do work until there is none in the queue and no thread could give any.
    pub fn serve(&self, control: &Control, mut task: impl FnMut(T) -> Result<(), Stopped>) -> Result<(), Stopped> {
        loop {
            control.check()?;
            let mut queue = locked(&self.queue);
            if let Some(work) = queue.work.pop() {
                queue.busy += 1;
                drop(queue);
                let _busy = Busy(self);
                task(work)?;
            } else if queue.busy == 0 {
                return Ok(());
            } else {
                self.wanted.store(true, Relaxed);
                drop(self.changed.wait_timeout(queue, Duration::from_millis(20)));
            }
        }
    }

    /// If a thread is waiting, give it what `spare` yields.
    pub fn offer(&self, spare: impl FnOnce() -> Option<T>) {
        if self.wanted.load(Relaxed)
            && let Some(work) = spare()
        {
            let mut queue = locked(&self.queue);
            queue.work.push(work);
            self.wanted.store(false, Relaxed);
            self.changed.notify_all();
        }
    }
}
