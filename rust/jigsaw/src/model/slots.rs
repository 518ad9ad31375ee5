//! Where a partial board keeps its frontier. A joint holds a *slot* from when one of its cells is filled until the
//! other is, and the slot is then used again. So a board is short, and cheap to copy and to compare.

use crate::model::network::Network;

/// Some bits of one word of a board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub word: usize,
    pub mask: u64,
}

impl Slot {
    pub fn shift(self) -> u32 {
        self.mask.trailing_zeros() % 64
    }

    pub fn width(self) -> u32 {
        self.mask.count_ones()
    }
}

/// The bits that tell so many values apart.
pub fn bits_for(values: usize) -> u32 {
    values.next_power_of_two().ilog2()
}

/// The free bits of a board's words.
pub struct Space {
    free: Vec<u64>,
    /// A slot's bits need not be neighbours, which suits labels that are only compared and added whole.
    scatters: bool,
}

impl Space {
    /// Its slots are runs of bits, which can be shifted.
    pub fn new(words: usize, word_bits: u32) -> Self {
        Self { free: vec![u64::MAX >> (64 - word_bits); words], scatters: false }
    }

    /// Its slots take the lowest free bits, so that none is wasted.
    pub fn scattered(words: usize) -> Self {
        Self { free: vec![u64::MAX; words], scatters: true }
    }

    pub fn words(&self) -> usize {
        self.free.len()
    }

    pub fn room(&self, word: usize) -> u32 {
        self.free[word].count_ones()
    }

    pub fn claim_in(&mut self, word: usize, width: u32) -> Option<Slot> {
        let free = self.free[word];
        let mask = if self.scatters {
            free ^ (0..width).try_fold(free, |rest, _| Some(rest & rest.checked_sub(1)?))?
        } else {
            let run = !u64::MAX.unbounded_shl(width);
            (0..=64u32.checked_sub(width.max(1))?).map(|shift| run << shift).find(|mask| mask & !free == 0)?
        };
        self.free[word] ^= mask;
        Some(Slot { word, mask })
    }

    pub fn claim(&mut self, width: u32) -> Option<Slot> {
        (0..self.words()).find_map(|word| self.claim_in(word, width))
    }
}

impl Network {
    /// By depth and side, a slot of `width(depth, side)` bits for each joint, the same at both its ends. `None` if they
    /// do not fit. A search that reads each joint `lead` steps early frees its slot then, and needs none for a joint
    /// that is read as soon as it is made.
    pub fn slots(&self, space: &mut Space, lead: usize, width: impl Fn(usize, usize) -> u32) -> Option<Vec<[Slot; 4]>> {
        let mut slots = vec![[Slot::default(); 4]; self.steps.len()];
        for (depth, step) in self.steps.iter().enumerate() {
            for side in self.steps.get(depth + lead).into_iter().flat_map(|reader| reader.known.iter()) {
                let read = slots[depth + lead][side];
                space.free[read.word] |= read.mask;
            }
            for side in step.open.iter().filter(|&side| step.across(side).0 > depth + lead) {
                let (slot, (later, theirs)) = (space.claim(width(depth, side))?, step.across(side));
                (slots[depth][side], slots[later][theirs]) = (slot, slot);
            }
        }
        Some(slots)
    }

    /// For a board that is a row of numbers: by depth and side, each joint's place in it; and how many places there
    /// are.
    pub fn numbered_slots(&self) -> (Vec<[Option<usize>; 4]>, usize) {
        let mut space = Space::scattered(self.steps.len().div_ceil(32));
        let slots = self.slots(&mut space, 0, |_, _| 1).expect("a cell has at most two joints of its own");
        let number = |slot: Slot| (slot.mask != 0).then(|| 64 * slot.word + slot.shift() as usize);
        let numbers: Vec<_> = slots.into_iter().map(|sides| sides.map(number)).collect();
        let count = numbers.iter().flatten().flatten().max().map_or(0, |last| last + 1);
        (numbers, count)
    }
}
