//! State that the threads of one call share. A panic on one of them ends the call, so poisoning adds nothing.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Draw from tasks that threads share. The lock is released before the task is begun.
pub fn next_task<I: Iterator>(tasks: &Mutex<I>) -> Option<I::Item> {
    locked(tasks).next()
}
