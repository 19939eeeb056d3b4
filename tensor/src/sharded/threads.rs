//! A team of threads, which pass copies through mailboxes.

use super::transport::{Transport, timed_out};
use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(super) struct Mailboxes {
    /// For each receiver, a queue for each sender.
    all: Vec<(Mutex<Vec<VecDeque<Vec<u8>>>>, Condvar)>,
    has_failed: AtomicBool,
}

/// What a rank unwinds with when another one has panicked.
pub(super) struct AnotherRankFailed;

impl Mailboxes {
    pub(super) fn new(size: usize) -> Arc<Self> {
        let mailbox = |_| (Mutex::new(vec![VecDeque::new(); size]), Condvar::new());
        Arc::new(Self {
            all: (0..size).map(mailbox).collect(),
            has_failed: AtomicBool::new(false),
        })
    }

    fn lock(&self, rank: usize) -> MutexGuard<'_, Vec<VecDeque<Vec<u8>>>> {
        self.all[rank]
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends the wait of every rank.
    pub(super) fn fail(&self) {
        self.has_failed.store(true, Ordering::SeqCst);
        for rank in 0..self.all.len() {
            // A rank tests the flag under its lock, so it is either before the test or waiting.
            drop(self.lock(rank));
            self.all[rank].1.notify_all();
        }
    }
}

pub(super) struct Thread {
    rank: usize,
    mailboxes: Arc<Mailboxes>,
    timeout: Cell<Option<Duration>>,
}

#[cfg(test)]
thread_local! {
    /// The agreements that this rank has joined, and the messages and the bytes that it has sent.
    pub(super) static TRAFFIC: Cell<[usize; 3]> = const { Cell::new([0; 3]) };
}

impl Thread {
    pub(super) fn new(rank: usize, mailboxes: Arc<Mailboxes>) -> Self {
        Self {
            rank,
            mailboxes,
            timeout: Cell::new(None),
        }
    }

    fn post(&self, peer: usize, bytes: &[u8]) {
        let copy = bytes.to_vec();
        self.mailboxes.lock(peer)[self.rank].push_back(copy);
        self.mailboxes.all[peer].1.notify_all();
    }

    fn send(&self, peer: usize, bytes: &[u8]) {
        #[cfg(test)]
        if peer != self.rank {
            TRAFFIC.set(match TRAFFIC.get() {
                [agreements, messages, sent] => [agreements, messages + 1, sent + bytes.len()],
            });
        }
        self.post(peer, bytes);
    }

    fn receive(&self, peer: usize, into: &mut [u8]) {
        let (start, mut queues) = (Instant::now(), self.mailboxes.lock(self.rank));
        loop {
            if let Some(bytes) = queues[peer].pop_front() {
                drop(queues);
                return into.copy_from_slice(&bytes);
            }
            if self.mailboxes.has_failed.load(Ordering::SeqCst) {
                std::panic::resume_unwind(Box::new(AnotherRankFailed));
            }
            let limit = self.timeout.get().unwrap_or(Duration::MAX);
            let Some(left) = limit.checked_sub(start.elapsed()) else {
                panic!("{}", timed_out(self.rank, limit))
            };
            let woken = self.mailboxes.all[self.rank].1.wait_timeout(queues, left);
            queues = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Transport for Thread {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.mailboxes.all.len()
    }

    /// Each step doubles the number of ranks that this one has heard from.
    fn all_max(&self, mut numbers: [u64; 3]) -> [u64; 3] {
        #[cfg(test)]
        TRAFFIC.set(match TRAFFIC.get() {
            [agreements, messages, sent] => [agreements + 1, messages, sent],
        });
        let (size, mut distance) = (self.size(), 1);
        while distance < size {
            let mut theirs = [[0; 8]; 3];
            self.post(
                (self.rank + distance) % size,
                numbers.map(u64::to_ne_bytes).as_flattened(),
            );
            self.receive(
                (self.rank + size - distance) % size,
                theirs.as_flattened_mut(),
            );
            numbers = std::array::from_fn(|at| numbers[at].max(u64::from_ne_bytes(theirs[at])));
            distance *= 2;
        }
        numbers
    }

    fn all_gather(&self, own: &[u8], all: &mut [u8]) {
        (0..self.size()).for_each(|peer| self.send(peer, own));
        (0..self.size())
            .for_each(|peer| self.receive(peer, &mut all[peer * own.len()..][..own.len()]));
    }

    fn broadcast(&self, root: usize, bytes: &mut [u8]) {
        if self.rank != root {
            return self.receive(root, bytes);
        }
        (0..self.size())
            .filter(|&peer| peer != root)
            .for_each(|peer| self.send(peer, bytes));
    }

    fn all_to_all(
        &self,
        (mut sent, counts): (&[u8], &[usize]),
        (mut received, lengths): (&mut [u8], &[usize]),
    ) {
        for (peer, &len) in counts.iter().enumerate().filter(|(_, len)| **len > 0) {
            self.send(
                peer,
                sent.split_off(..len)
                    .expect("the lengths are those of the parts"),
            );
        }
        for (peer, &len) in lengths.iter().enumerate().filter(|(_, len)| **len > 0) {
            self.receive(
                peer,
                received
                    .split_off_mut(..len)
                    .expect("the lengths are those of the parts"),
            );
        }
    }

    fn set_timeout(&self, limit: Duration) {
        self.timeout.set(Some(limit));
    }
}
