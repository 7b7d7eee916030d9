//! A second thread, which marks the splits of the larger rare heaps a few blocks ahead.
//!
//! It has its own copy of the planes, and nobody waits for it: where its marks are late, the first thread makes
//! them itself. So it costs next to nothing on a machine that has no processor to spare.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread;

use grundy_theory::{Budget, Lease};

use super::BLOCK;
use super::planes::{Entry, Planes, Row};

/// How many unsolved blocks lie between the known heaps and the block that the thread marks.
const LEAD: usize = 2;

/// With fewer entries to mark in a block, handing them over costs about as much as it saves.
const LEAST_WORK: usize = 500;

/// How often the idle thread offers its processor to others before it sleeps. Waking it is slow.
const PATIENCE: usize = 300;

/// Once about so many marks in a row have been late, the thread is left asleep for a pause.
const MOST_LATE: usize = 64;

/// The shortest and the longest pause, in blocks.
const PAUSES: (usize, usize) = (512, 16_384);

/// Decides when the thread rests. On a busy machine it would take its processor time from the first thread.
#[derive(Default)]
struct Pause {
    /// How many blocks of the pause are left, and how long it was.
    left: usize,
    length: usize,
    /// How many marks have come in time since the pause.
    timely: usize,
    late: usize,
}

impl Pause {
    fn note(&mut self, in_time: bool) {
        self.timely += usize::from(in_time);
        // Until its first marks are in time, the thread is still catching up.
        self.late = if in_time { self.late.saturating_sub(2) } else { self.late + self.timely.min(1) };
        if self.late > MOST_LATE {
            let factor = if self.timely < 2 * PAUSES.0 { 4 } else { 0 };
            let length = (factor * self.length).clamp(PAUSES.0, PAUSES.1);
            *self = Self { left: length, length, timely: 0, late: 0 };
        }
    }
}

/// The ranks of some new heaps, and the heap after them.
type News = (Vec<u16>, usize);

/// The first heap of a block, and its marks.
type Reply = (usize, Vec<Row>);

/// Dropping it ends the thread.
pub struct Worker {
    /// The entries that the thread leaves out.
    pub rest: Vec<Vec<Entry>>,
    news: Sender<News>,
    replies: Receiver<Reply>,
    /// The last reply, which may be for a block that is yet to come.
    reply: Option<Reply>,
    /// The ranks that the thread has yet to be told.
    unsent: Vec<u16>,
    pause: Pause,
    _lease: Lease,
}

impl Worker {
    /// Starts a thread that marks `marked` planes for blocks of `stride` heaps, if that is worthwhile and possible.
    pub fn start(
        planes: &Planes,
        groups: &[Vec<Entry>],
        marked: usize,
        stride: usize,
        budget: &Budget,
    ) -> Option<Self> {
        let count: usize = groups.iter().map(Vec::len).sum();
        let unsent = PAUSES.1 * BLOCK * size_of::<u16>();
        let bytes = Planes::size(planes.count(), planes.window()) + count * size_of::<Entry>() + unsent;
        if count * marked < LEAST_WORK || bytes > budget.available() / 2 {
            return None;
        }
        let mut lease = budget.lease();
        lease.resize(bytes).ok()?;
        let is_known = |entry: &Entry| planes.distance(*entry) >= (LEAD + 1) * BLOCK;
        let (share, rest): (Vec<Vec<_>>, _) =
            groups.iter().map(|entries| entries.iter().copied().partition(is_known)).unzip();
        let ((news, inbox), (outbox, replies)) = (channel(), channel());
        let mut planes = planes.clone();
        let work = move || {
            while let Some(next) = catch_up(&inbox, &mut planes) {
                let mut rows = vec![[0; BLOCK]; marked];
                planes.mark_groups(&share, LEAD * stride, &mut rows);
                if outbox.send((next + LEAD * stride, rows)).is_err() {
                    return;
                }
            }
        };
        thread::Builder::new().name("rare heaps".into()).spawn(work).ok()?;
        Some(Self {
            rest,
            news,
            replies,
            reply: None,
            unsent: Vec::new(),
            pause: Pause::default(),
            _lease: lease,
        })
    }

    pub fn append(&mut self, ranks: &[u16], next: usize) {
        self.unsent.extend_from_slice(ranks);
        self.pause.left = self.pause.left.saturating_sub(1);
        if self.pause.left == 0 {
            // If the thread is gone, its marks are merely always late.
            let _ = self.news.send((std::mem::take(&mut self.unsent), next));
        }
    }

    /// If the marks of the block at `start` are ready, copies them and returns the entries that they lack.
    pub fn collect(&mut self, start: usize, rows: &mut [Row]) -> Option<&[Vec<Entry>]> {
        let marks = self.marks(start);
        if self.pause.left == 0 {
            self.pause.note(marks.is_some());
        }
        rows.copy_from_slice(&marks?);
        Some(&self.rest)
    }

    fn marks(&mut self, start: usize) -> Option<Vec<Row>> {
        while self.reply.as_ref().is_none_or(|reply| reply.0 < start) {
            self.reply = Some(self.replies.try_recv().ok()?);
        }
        self.reply.take_if(|reply| reply.0 == start).map(|reply| reply.1)
    }
}

/// Waits for news, takes in all there is, and returns the next heap. `None` once no more can come.
fn catch_up(inbox: &Receiver<News>, planes: &mut Planes) -> Option<usize> {
    let append = |(ranks, next): News| {
        ranks.chunks(BLOCK).for_each(|ranks| planes.append(ranks));
        next
    };
    std::iter::once(wait(inbox)?).chain(inbox.try_iter()).map(append).fold(None, |_, next| Some(next))
}

fn wait(inbox: &Receiver<News>) -> Option<News> {
    for _ in 0..PATIENCE {
        match inbox.try_recv() {
            Err(TryRecvError::Empty) => thread::yield_now(),
            other => return other.ok(),
        }
    }
    inbox.recv().ok()
}
