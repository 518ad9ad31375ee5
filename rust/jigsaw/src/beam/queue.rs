//! The inner loop's working space, and its passes that need no vectors.
//!
//! The vectors of tiles that fit some boards wait in a queue. Each round takes one tile from every vector that still has
//! any, and so needs no loop of its own for a board.

use tilewright_vector::{LINE, Vector};

use crate::beam::region::{Filler, Suitable, window};

/// The queue is emptied once it is half full. No board adds more than 64 vectors, as there are at most 8,192 kinds.
pub const QUEUE: usize = 128;

/// A board of the next depth, not yet written out as a row.
#[derive(Clone, Copy, Default)]
pub struct Child {
    pub rank: i32,
    pub parent: u32,
    pub choice: u16,
    pub mismatches: u16,
}

/// A board that is written out, with the cell's promises released.
#[derive(Clone, Copy, Default)]
pub struct Raised {
    pub carriers: [u32; 4],
    pub rank: i32,
    pub mismatches: u16,
}

/// A tile to try on the board at a place in the queue.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    pub rank: i32,
    pub choice: u16,
    pub place: u8,
}

/// One thread's working space.
#[repr(C, align(64))]
pub struct Scratch {
    /// By place in the queue: a vector of tiles, its board, and its group's place in the role.
    pub tiles: [[u8; LINE]; QUEUE],
    pub owners: [(u32, u32); QUEUE],
    /// The places that still have tiles, each with a bit for every lane that has.
    pub waiting: [[u8; 2]; QUEUE],
    pub trials: [Trial; 2 * QUEUE],
    pub kept: [Child; 2 * QUEUE],
    pub raised: Vec<Raised>,
    pub hopeful: Vec<u32>,
    /// The result of the last `Batch`.
    pub children: Vec<Child>,
}

impl Scratch {
    pub fn new() -> Box<Self> {
        let (tiles, owners, waiting) = ([[0; LINE]; QUEUE], [(0, 0); QUEUE], [[0; 2]; QUEUE]);
        let (trials, kept) = ([Trial::default(); 2 * QUEUE], [Child::default(); 2 * QUEUE]);
        Box::new(Self {
            tiles,
            owners,
            waiting,
            trials,
            kept,
            raised: Vec::new(),
            hopeful: Vec::new(),
            children: Vec::new(),
        })
    }

    /// Add a trial of one tile from each vector that is `waiting`, after the first `trials`. Returns how many still are.
    #[inline(always)]
    pub fn take_one_of_each(&mut self, suitable: &[Suitable], waiting: usize, trials: usize) -> usize {
        let mut still_waiting = 0;
        for (at, trial) in self.trials[trials..][..waiting].iter_mut().enumerate() {
            let [place, lanes] = self.waiting[at % QUEUE];
            let (vector, lane) = (&mut self.tiles[usize::from(place) % QUEUE], lanes.trailing_zeros() as usize % 8);
            let word = u64::load(vector, 8 * lane);
            let rest = word & word.wrapping_sub(1);
            rest.store(vector, 8 * lane);
            let lanes = lanes & lanes.wrapping_sub(u8::from(rest == 0));
            self.waiting[still_waiting % QUEUE] = [place, lanes];
            still_waiting += usize::from(lanes != 0);
            let choices = &suitable[self.owners[usize::from(place) % QUEUE].1 as usize].choices;
            (trial.choice, trial.place) = (choices[64 * lane + word.trailing_zeros() as usize % 64], place);
        }
        still_waiting
    }

    /// Rank the first `count` trials, and keep those that reach the floor. Returns how many do, and the greatest gain.
    #[inline(never)]
    pub fn rank<const SMALL: bool>(
        &mut self,
        filler: Filler<SMALL>,
        (rows, bytes): (&[u8], usize),
        count: usize,
        floor: i32,
    ) -> (usize, i32) {
        let (mut passed, mut best_gain, raised) = (0, i32::MIN, &self.raised[..]);
        for at in 0..count.min(2 * QUEUE) {
            let trial = self.trials[at];
            let board = self.owners[usize::from(trial.place) % QUEUE].0 as usize;
            let gain = filler.gain(&rows[board * bytes..board * bytes + window::<SMALL>(bytes)], trial.choice);
            let rank = raised[board].rank + gain;
            self.trials[passed % (2 * QUEUE)] = Trial { rank, ..trial };
            passed += usize::from(rank >= floor);
            best_gain = best_gain.max(gain);
        }
        (passed, best_gain)
    }
}
