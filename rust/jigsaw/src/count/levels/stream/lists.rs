//! Boards flowing through lists that are sorted by frontier, so that a tile is placed on hundreds of them at once.
//!
//! A list is drained when it holds a *load* of boards, and the lists that this fills are drained before it goes on. So
//! none ever holds two loads, and all stay in the processor's cache however wide the level is.

use tilewright_control::{Kernel, Stopped};
use tilewright_vector::compress::dispatch_64;

use crate::count::levels::stream::filter::{self, Filter, LANES, Top};
use crate::count::levels::stream::shelf::{Buffer, Shelf};
use crate::count::levels::stream::wiring::{Action, Sorter, Wiring};
use crate::tuning::COUNT_SLICE;

/// Where boards go when they have made every step.
pub trait Outlet<const W: usize> {
    /// At most a load of boards of one weight, as a column for each word.
    fn take(&mut self, boards: [&[u64]; W], weight: u64) -> Result<(), Stopped>;
    /// Told the placements since its last call, every millisecond or so. It may end the work.
    fn pause(&mut self, nodes: u64) -> Result<(), Stopped>;
}

/// One thread's lists. Each is a column for each word, and they lie in the order of their numbers.
pub struct Lists<'a, const W: usize, O> {
    wiring: &'a Wiring<W>,
    kernel: Kernel,
    memory: Buffer,
    /// The numbers in a column.
    column: usize,
    tops: Vec<Top>,
    /// Lists that sorting has filled, and that are still to drain.
    full: Vec<usize>,
    /// Since the last pause: the placements, and the boards drained, which may make none.
    nodes: u64,
    drained: u64,
    pauses: usize,
    /// The weight of every board in the lists.
    weight: u64,
    outlet: O,
}

impl<'a, const W: usize, O: Outlet<W>> Lists<'a, W, O> {
    /// `memory` has at least the wiring's bytes, and may hold anything.
    pub fn new(wiring: &'a Wiring<W>, memory: Buffer, kernel: Kernel, outlet: O) -> Self {
        let (column, mut last) = (2 * wiring.load + LANES, 0);
        let top = |action: &Action| {
            let keeps = usize::from(!matches!(action, Action::Drop));
            last += keeps * W * column;
            Top { next: (keeps * last) as u32, full_at: (keeps * last + wiring.load) as u32 }
        };
        let tops = wiring.actions.iter().map(top).collect();
        Self {
            wiring,
            kernel,
            memory,
            column,
            tops,
            full: Vec::new(),
            nodes: 0,
            drained: 0,
            pauses: 0,
            weight: 0,
            outlet,
        }
    }

    pub fn shelve(self, shelf: &Shelf) -> O {
        shelf.put(self.memory);
        self.outlet
    }

    fn len(&self, list: usize) -> usize {
        self.tops[list].next as usize + self.wiring.load - self.tops[list].full_at as usize
    }

    fn push(&mut self, board: [u64; W]) -> Result<(), Stopped> {
        let entry = self.tops.len() - 1;
        (0..W).for_each(|word| self.memory[self.tops[entry].next as usize + word * self.column] = board[word]);
        self.tops[entry].next += 1;
        if self.len(entry) == self.wiring.load { self.drain(entry) } else { Ok(()) }
    }

    /// Take these boards all the way to the outlet.
    pub fn flow(&mut self, mut boards: impl Iterator<Item = [u64; W]>, weight: u64) -> Result<(), Stopped> {
        self.weight = weight;
        boards.try_for_each(|board| self.push(board))?;
        self.empty_below(self.tops.len())?;
        self.outlet.pause(std::mem::take(&mut self.nodes))
    }

    fn empty_below(&mut self, end: usize) -> Result<(), Stopped> {
        for list in (0..end).rev() {
            while self.len(list) > 0 {
                self.drain(list)?;
            }
        }
        Ok(())
    }

    /// Pass on the top load of a list, or what it has.
    fn drain(&mut self, list: usize) -> Result<(), Stopped> {
        let (wiring, column, count) = (self.wiring, self.column, self.len(list).min(self.wiring.load));
        self.tops[list].next -= count as u32;
        let from = self.tops[list].next as usize;
        match &wiring.actions[list] {
            Action::Drop => {}
            Action::Exit => self
                .outlet
                .take(std::array::from_fn(|word| &self.memory[from + word * column..][..count]), self.weight)?,
            Action::Sort(sorter) => self.sort(wiring.sorters[*sorter as usize], from, count)?,
            Action::Place(changes) => {
                if !count.is_multiple_of(LANES) {
                    (0..W).for_each(|word| self.memory[from + word * column + count..][..LANES].fill(0));
                }
                let mut changes = &wiring.changes[changes.start as usize..changes.end as usize];
                while !changes.is_empty() {
                    let ((memory, from), tops) = (self.memory.split_at_mut(from), &mut self.tops);
                    let (done, made) = dispatch_64(self.kernel, Filter { changes, from, count, tops, memory, column });
                    let last = changes[done - 1].1;
                    (changes, self.nodes) = (&changes[done..], self.nodes + made as u64);
                    if self.tops[last].is_full() {
                        self.drain(last)?;
                    }
                }
            }
        }
        self.drained += count as u64;
        if self.nodes.max(self.drained) > COUNT_SLICE { self.pause(list) } else { Ok(()) }
    }

    fn sort(&mut self, sorter: Sorter, from: usize, count: usize) -> Result<(), Stopped> {
        let (waiting, (lower, boards)) = (self.full.len(), self.memory.split_at_mut(from));
        let (tops, column) = (&mut self.tops[sorter.first..][..sorter.len()], self.column);
        let boards: [&[u64]; W] = std::array::from_fn(|word| &boards[word * column..][..count]);
        filter::sort(
            boards,
            move |word| sorter.hash(word),
            tops,
            lower,
            column,
            |hash| self.full.push(sorter.first + hash),
        );
        while self.full.len() > waiting {
            self.full.pop().map_or(Ok(()), |full| self.drain(full))?;
        }
        Ok(())
    }

    #[cold]
    fn pause(&mut self, list: usize) -> Result<(), Stopped> {
        (self.pauses, self.drained) = (self.pauses + 1, 0);
        self.outlet.pause(std::mem::take(&mut self.nodes))?;
        // The last lists may take for ever to fill, and they hold the solutions that a limit is waiting for.
        if self.pauses.is_multiple_of(self.tops.len().div_ceil(64)) && self.full.iter().all(|&full| full > list) {
            self.empty_below(list)?;
        }
        Ok(())
    }
}
