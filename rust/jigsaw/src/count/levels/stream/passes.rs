//! The passes of a streamed count. Each stores its part of one end, and sends its part of the other to meet that.
//!
//! A list has no room for weights. So the boards of a level go through in runs of equal weight, which are few wherever
//! merging has stopped paying.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use tilewright_control::{Control, Stopped};

use crate::count::levels::layout::Layout;
use crate::count::levels::level::Level;
use crate::count::levels::stream::bloom::BUNCH;
use crate::count::levels::stream::lists::{Lists, Outlet};
use crate::count::levels::stream::roots::{Root, Roots};
use crate::count::levels::stream::seam::{self, Block, Seam, Store};
use crate::count::levels::stream::shelf::Shelf;
use crate::count::levels::stream::wiring::Wiring;
use crate::tuning::{LIST_LOADS, NODES_TO_A_SWEPT_BOARD, STORE_BLOCK_BOARDS};

/// Told of pictures as they are found, and of none now and then. It may end the count.
pub type Found<'a> = &'a (dyn Fn(BigUint) -> Result<(), Stopped> + Sync);

/// How to stream, as the forecast chose it.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    /// The end to store, how far it goes, and the boards expected there in each pass.
    pub stored_end: usize,
    pub stored_depth: usize,
    pub stored_boards: f64,
    pub passes: usize,
    /// The parts that the roots of a pass are shared out in.
    pub tasks: usize,
    pub room: Room,
}

#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub threads: usize,
    /// The bytes for the lists of each thread, and for the stored boards and all that goes with them.
    pub lists: usize,
    pub store: usize,
}

pub fn stream(
    layout: &Layout,
    growth: &[Vec<f64>; 2],
    ends: [Level; 2],
    course: Course,
    found: Found,
    control: &Control,
) -> Result<(), Stopped> {
    let shelf = &Shelf::default();
    match layout.words() {
        1 => Streaming::<1> { layout, growth, course, shelf, found, control }.run(ends),
        2 => Streaming::<2> { layout, growth, course, shelf, found, control }.run(ends),
        3 => Streaming::<3> { layout, growth, course, shelf, found, control }.run(ends),
        _ => unreachable!("the forecast streams no larger board"),
    }
}

pub const MOST_WORDS: usize = 3;
const _: () = assert!(*LIST_LOADS.end() <= BUNCH, "the seam takes a whole load at once");

/// A wiring, and the words of memory for each thread's lists.
type Wired<'a, const W: usize> = (&'a Wiring<W>, usize);

struct Streaming<'a, const W: usize> {
    layout: &'a Layout,
    growth: &'a [Vec<f64>; 2],
    course: Course,
    shelf: &'a Shelf,
    found: Found<'a>,
    control: &'a Control<'a>,
}

impl<const W: usize> Streaming<'_, W> {
    fn run(&self, mut ends: [Level; 2]) -> Result<(), Stopped> {
        ends.swap(0, self.course.stored_end);
        let [stored, flowing] = Roots::<W>::divided(self.layout, ends, self.course.passes, self.control)?;
        let wirings = |depth| {
            let wirings = [self.wiring(&stored, depth), self.wiring(&flowing, self.layout.len() - depth)];
            // The two take turns in the same memory.
            (wirings[0].bytes().max(wirings[1].bytes()) / 8, wirings)
        };
        let (mut depth, mut pass) = (self.course.stored_depth, 0);
        let (mut words, [mut to_store, mut to_meet]) = wirings(depth);
        while pass < self.course.passes {
            let Some(seam) = self.store(stored.of_pass(pass), (&to_store, words), depth == stored.depth)? else {
                // The forecast fell short, and the store has no room. So the seam moves back.
                depth -= 1;
                (words, [to_store, to_meet]) = wirings(depth);
                self.shelf.clear();
                continue;
            };
            if seam.boards > 0 {
                let meetings = self.flow(flowing.of_pass(pass), (&to_meet, words), || Meeting::new(self, &seam))?;
                let mut waiting: Vec<_> = meetings.into_iter().map(|each| each.waiting).collect();
                self.pause(0, seam.sweep(&mut waiting, self.course.room.threads, self.control)?)?;
            }
            seam.shelve(self.shelf);
            pass += 1;
        }
        Ok(())
    }

    fn wiring(&self, roots: &Roots<W>, depth: usize) -> Wiring<W> {
        let (steps, growth) = (&self.layout.steps[roots.end], &self.growth[roots.end]);
        Wiring::new(self.layout, &steps[roots.depth..depth], &growth[roots.depth..depth], self.course.room.lists)
    }

    fn pause(&self, nodes: u64, pictures: BigUint) -> Result<(), Stopped> {
        self.control.add_nodes(nodes);
        (self.found)(pictures)?;
        self.control.check()
    }

    /// `None` where there is no room. There is always room where the roots take no step, and so `stay`.
    fn store(&self, roots: &[Root<W>], wiring: Wired<W>, stay: bool) -> Result<Option<Seam<W>>, Stopped> {
        let fitting = self.course.room.store / seam::stored_bytes(W);
        let (most, rows) = (if stay { usize::MAX } else { fitting }, AtomicUsize::new(0));
        let storing = || {
            // The last block of each thread may be nearly empty.
            let block = (self.course.stored_boards as usize).min(fitting / 8) / self.course.room.threads;
            let store = Store::new(self.layout, block.clamp(*STORE_BLOCK_BOARDS.start(), *STORE_BLOCK_BOARDS.end()));
            Ok(Storing { streaming: self, store, rows: &rows, most })
        };
        match self.flow(roots, wiring, storing) {
            Ok(outlets) => Seam::new(outlets.into_iter().map(|each| each.store).collect(), self.control).map(Some),
            Err(Stopped) => self.pause(0, BigUint::ZERO).map(|()| None),
        }
    }

    /// Take the roots through the lists, and return the outlet of each thread.
    fn flow<O: Outlet<W> + Send>(
        &self,
        roots: &[Root<W>],
        (wiring, words): Wired<W>,
        outlet: impl Fn() -> Result<O, Stopped> + Sync,
    ) -> Result<Vec<O>, Stopped> {
        let (threads, tasks) = (self.course.room.threads, self.course.tasks);
        let start = || Ok(Lists::new(wiring, self.shelf.take(words, self.control)?, self.control.kernel, outlet()?));
        // Lists can hold a whole task without placing anything. If a thread did not empty them before it took the next,
        // it could take every task for itself.
        let work = |lists: &mut Lists<W, O>, task: &[Root<W>]| {
            let mut runs = task.chunk_by(|one, other| one.weight == other.weight).rev();
            runs.try_for_each(|run| lists.flow(run.iter().map(|root| root.board), run[0].weight))
        };
        let all = self.control.fold(threads, roots.chunks(roots.len().div_ceil(tasks).max(1)), start, work)?;
        Ok(all.into_iter().map(|lists| lists.shelve(self.shelf)).collect())
    }
}

struct Storing<'a, const W: usize> {
    streaming: &'a Streaming<'a, W>,
    store: Store<W>,
    /// The boards that all threads have made, and how many of them there is room for.
    rows: &'a AtomicUsize,
    most: usize,
}

impl<const W: usize> Outlet<W> for Storing<'_, W> {
    fn take(&mut self, boards: [&[u64]; W], weight: u64) -> Result<(), Stopped> {
        let count = boards[0].len();
        if self.rows.fetch_add(count, Relaxed) + count <= self.most {
            self.store.add(boards, weight, self.streaming.shelf, self.streaming.control)?;
        }
        Ok(())
    }

    fn pause(&mut self, nodes: u64) -> Result<(), Stopped> {
        self.streaming.pause(nodes, BigUint::ZERO)?;
        if self.rows.load(Relaxed) > self.most { Err(Stopped) } else { Ok(()) }
    }
}

struct Meeting<'a, const W: usize> {
    streaming: &'a Streaming<'a, W>,
    seam: &'a Seam<W>,
    waiting: Block<W>,
    /// The placements since the last sweep.
    nodes: u64,
    /// What the sweeps since the last pause have found.
    met: BigUint,
}

impl<'a, const W: usize> Meeting<'a, W> {
    fn new(streaming: &'a Streaming<'a, W>, seam: &'a Seam<W>) -> Result<Self, Stopped> {
        let waiting = seam.waiting_room(streaming.course.room.threads, streaming.control)?;
        Ok(Self { streaming, seam, waiting, nodes: 0, met: BigUint::ZERO })
    }

    fn sweep(&mut self) -> Result<(), Stopped> {
        self.met += self.seam.sweep(std::slice::from_mut(&mut self.waiting), 1, self.streaming.control)?;
        self.nodes = 0;
        Ok(())
    }
}

impl<const W: usize> Outlet<W> for Meeting<'_, W> {
    fn take(&mut self, boards: [&[u64]; W], weight: u64) -> Result<(), Stopped> {
        if self.seam.receive(boards, weight, &mut self.waiting) { self.sweep() } else { Ok(()) }
    }

    fn pause(&mut self, nodes: u64) -> Result<(), Stopped> {
        self.nodes += nodes;
        if self.nodes > NODES_TO_A_SWEPT_BOARD * self.seam.boards as u64 {
            self.sweep()?;
        }
        self.streaming.pause(nodes, std::mem::take(&mut self.met))
    }
}
