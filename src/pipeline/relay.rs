//! Work side by side, with the outcome of work in turn.

use std::mem;
use std::sync::{Mutex, mpsc};

/// Prepares the jobs on up to `threads` threads, and finishes them one at a time, in their order.
///
/// A job stays on one thread from start to end. So its data is still in that core's cache when it
/// is finished, and there are never more jobs in memory than threads.
pub(super) fn run<Job: Send, Prepared>(
    jobs: impl Iterator<Item = Job> + Send,
    threads: usize,
    prepare: impl Fn(&Job) -> Prepared + Sync,
    mut finish: impl FnMut(Job, Prepared) + Send,
) {
    // `finish` is the baton: each job gets it from the one before, and hands it to the next.
    let (start, mut latest) = mpsc::channel();
    start.send(&mut finish).expect("its receiver is at hand");
    let queue = Mutex::new(jobs.map(move |job| {
        let (to_next, next) = mpsc::channel();
        (job, mem::replace(&mut latest, next), to_next)
    }));
    let take = || queue.lock().ok()?.next();
    let work = || {
        while let Some((job, from_previous, to_next)) = take() {
            let prepared = prepare(&job);
            // Only a panic drops the baton.
            let Ok(finish) = from_previous.recv() else {
                return;
            };
            finish(job, prepared);
            _ = to_next.send(finish);
        }
    };
    if threads < 2 {
        return work();
    }
    rayon_core::in_place_scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|_| work());
        }
        work();
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    #[test]
    fn jobs_are_prepared_side_by_side_and_finished_in_their_order() {
        // No job gets past this until another is being prepared too.
        let both = Barrier::new(2);
        let prepare = |job: &usize| {
            both.wait();
            job * 2
        };
        let mut finished = Vec::new();
        super::run(0..100, 2, prepare, |job, doubled| {
            finished.push((job, doubled))
        });
        assert_eq!(finished, Vec::from_iter((0..100).map(|it| (it, it * 2))));
    }
}
