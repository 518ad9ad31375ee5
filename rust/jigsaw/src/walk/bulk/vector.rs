//! The SIMD expander, written once over `Lanes32`: a board to a lane, in 32-bit words, a column for each word.
//!
//! ```text
//! word 0      | board 0 | board 1 | board 2 | ...
//! word 1      | board 0 | board 1 | board 2 | ...
//! candidates  | board 0 | board 1 | board 2 | ...
//! ```
//!
//! Gathers are slow, so the tables are indexed by a kind's bit and are small enough for registers. A lane holds a byte
//! for each of the kind's four tiles. Comparing the tiles' keys with the board's finds the tile that fits:
//!
//! ```text
//! keys[bit]   | 3B | 1C | 2A | 0D |
//! the key     | 2A | 2A | 2A | 2A |
//! opens[bit]  | 11 | 25 | 07 | 32 |  ->  07
//! ```

use tilewright_control::Kernel;
use tilewright_vector::compress::{Lanes32, Lanes32Job, dispatch_32};

use super::packing::{Bank, Packing};
use super::{CAPACITY, Expander, LOAD, Stack};
use crate::walk::route::Route;

pub fn compile(route: &Route, kernel: Kernel) -> Option<(Packing, Box<dyn Expander>)> {
    let packing = kernel.has_avx2().then(|| Packing::new(route, 32, &[2, 3, 4, 5, 6, 8, 12]))??;
    let expander: Box<dyn Expander> = match packing.words {
        2 => Box::new(Vector::<2>::new(&packing, kernel)),
        3 => Box::new(Vector::<3>::new(&packing, kernel)),
        4 => Box::new(Vector::<4>::new(&packing, kernel)),
        5 => Box::new(Vector::<5>::new(&packing, kernel)),
        6 => Box::new(Vector::<6>::new(&packing, kernel)),
        8 => Box::new(Vector::<8>::new(&packing, kernel)),
        _ => Box::new(Vector::<12>::new(&packing, kernel)),
    };
    Some((packing, expander))
}

/// A slot on the move: rotated, then masked into each of the child's words.
struct Shift<const W: usize> {
    rotation: u32,
    masks: [u32; W],
}

impl<const W: usize> Shift<W> {
    fn new(from: u32, width: u32, word: usize, to: u32) -> Self {
        let mut masks = [0; W];
        masks[word] = (((1u64 << width) - 1) << to) as u32;
        Self { rotation: (32 + to - from) % 32, masks }
    }
}

#[repr(C, align(64))]
struct Tables<const W: usize> {
    // These three are indexed by the leading zeros before a kind's bit. Keys and opens have a low byte and a high one.
    keys: [[u32; 32]; 2],
    opens: [[u32; 32]; 2],
    takes: [u32; 32],
    /// By key, repeated up to at least 32 entries.
    fits: Vec<u32>,
    key_mask: u32,
    /// The high bytes are in use.
    wide: bool,
    /// All ones for the word with this bank's kinds.
    is_own: [u32; W],
    keep: [u32; W],
    open_shifts: [Shift<W>; 2],
    /// The word that each slot comes from, and its way into the key.
    recalls: [(usize, Shift<1>); 2],
    next: std::ops::Range<usize>,
}

impl<const W: usize> Tables<W> {
    fn new(packing: &Packing, bank: &Bank) -> Self {
        let (step, fits) = (&packing.repackings[bank.depth], packing.fits(bank));
        let [first, second] = step.opens;
        let (mut keys, mut opens, mut takes) = ([[0; 32]; 2], [[0; 32]; 2], [0; 32]);
        for choice in &bank.candidates {
            let (kind, codes) = (31 - choice.bit, choice.opens[0] | choice.opens[1] << first.width());
            takes[kind] = choice.take as u32;
            for byte in 0..2 {
                keys[byte][kind] |= (choice.key as u32 >> (8 * byte) & 255) << (8 * choice.turn);
                opens[byte][kind] |= (codes as u32 >> (8 * byte) & 255) << (8 * choice.turn);
            }
        }
        Self {
            keys,
            opens,
            takes,
            fits: fits.iter().map(|&kinds| kinds as u32).cycle().take(fits.len().max(32)).collect(),
            key_mask: fits.len() as u32 - 1,
            wide: step.key_bits.max(first.width() + second.width()) > 8,
            is_own: std::array::from_fn(|word| if word == bank.word { u32::MAX } else { 0 }),
            keep: std::array::from_fn(|word| step.keep[word] as u32),
            open_shifts: [(0, first), (first.width(), second)]
                .map(|(from, to)| Shift::new(from, to.width(), to.word, to.shift())),
            recalls: step.recalls.map(|(slot, to)| (slot.word, Shift::new(slot.shift(), slot.width(), 0, to))),
            next: packing.repackings.get(bank.depth + 1).map_or(0..0, |next| next.banks.clone()),
        }
    }

    /// The children that the kinds in `kind` make of the boards from `at` on, whose words are `words`.
    #[inline(always)]
    fn place<V: Lanes32>(&self, boards: &[Column; W], at: usize, words: &[V; W], kind: V) -> [V; W] {
        let key = words[0].and(V::splat(self.key_mask));
        let mut tile = kind.look_up(&self.keys[0]).bytes_equal_to::<0>(key);
        let mut opens = V::splat(0);
        if self.wide {
            tile = V::both(tile, kind.look_up(&self.keys[1]).bytes_equal_to::<1>(key));
            opens = kind.look_up(&self.opens[1]).sum_bytes(tile).rotate_left(8);
        }
        let opens = opens.or(kind.look_up(&self.opens[0]).sum_bytes(tile));
        let [first, second] = &self.open_shifts;
        let (one, other) = (opens.rotate_left(first.rotation), opens.rotate_left(second.rotation));
        let take = kind.look_up(&self.takes);
        let mut child = *words;
        for (word, bits) in child.iter_mut().enumerate() {
            let kept = bits.and(V::splat(self.keep[word])).sub(take.and(V::splat(self.is_own[word])));
            *bits = kept.or(one.and(V::splat(first.masks[word]))).or(other.and(V::splat(second.masks[word])));
        }
        for (word, shift) in &self.recalls {
            let slot = V::load(&boards[*word % W], at).rotate_left(shift.rotation);
            child[0] = child[0].or(slot.and(V::splat(shift.masks[0])));
        }
        child
    }

    #[inline(always)]
    fn candidates<V: Lanes32>(&self, words: &[V; W]) -> V {
        let mut kinds = V::splat(0);
        for (bits, &own) in words.iter().zip(&self.is_own) {
            kinds = kinds.or(bits.and(V::splat(own)));
        }
        words[0].look_up(&self.fits).and(kinds)
    }
}

type Column = [u32; CAPACITY];

/// A stack's boards, from the first cache line of its memory.
struct Columns<'a, const W: usize> {
    words: &'a mut [Column; W],
    candidates: &'a mut Column,
    len: usize,
}

impl<'a, const W: usize> Columns<'a, W> {
    #[inline(always)]
    fn of(stack: &'a mut Stack) -> Self {
        let start = stack.memory.as_ptr().addr().wrapping_neg() % 64 / 8;
        let columns = bytemuck::cast_slice_mut(&mut stack.memory[start..]).as_chunks_mut().0;
        let (words, rest) = columns.split_first_chunk_mut().expect("a stack has a column for each word");
        Self { words, candidates: &mut rest[0], len: stack.len }
    }

    /// Push the boards that have candidates.
    #[inline(always)]
    fn push<V: Lanes32>(&mut self, words: &[V; W], candidates: V) {
        // No stack holds two loads. The remainder tells the compiler so, and spares the bounds checks.
        let ((chosen, count), top) = (candidates.choose(), self.len % (2 * LOAD));
        for (bits, column) in words.iter().zip(&mut *self.words) {
            bits.store_chosen(chosen, column, top);
        }
        candidates.store_chosen(chosen, self.candidates, top);
        self.len += count;
    }
}

/// Making one placement on each of the top `count` boards.
struct Expansion<'a, const W: usize> {
    tables: &'a Tables<W>,
    parents: &'a mut Stack,
    count: usize,
    next: &'a [Tables<W>],
    children: &'a mut [Stack],
}

impl<const W: usize> Lanes32Job for Expansion<'_, W> {
    #[inline(always)]
    fn run<V: Lanes32>(self) {
        let Self { tables, parents, count, next, children } = self;
        if let ([next], [stack]) = (next, &mut *children) {
            // The usual case, in which the one child's stack stays in registers.
            let mut columns = Columns::of(stack);
            expand::<V, W>(
                tables,
                parents,
                count,
                #[inline(always)]
                |child, live| columns.push(child, next.candidates(child).only_where(live)),
            );
            stack.len = columns.len;
        } else {
            expand::<V, W>(
                tables,
                parents,
                count,
                #[inline(always)]
                |child, live| {
                    for (next, stack) in next.iter().zip(&mut *children) {
                        let mut columns = Columns::of(stack);
                        columns.push(child, next.candidates(child).only_where(live));
                        stack.len = columns.len;
                    }
                },
            );
        }
    }
}

/// `born` is given each vector of children, and one that is 0 in the lanes that hold none.
#[inline(always)]
fn expand<V: Lanes32, const W: usize>(
    tables: &Tables<W>,
    stack: &mut Stack,
    count: usize,
    mut born: impl FnMut(&[V; W], V),
) {
    let mut parents = Columns::<W>::of(stack);
    let (mut from, end) = (parents.len - count, parents.len);
    // The lanes past the top get no candidates, and so make no children.
    parents.candidates[end..][..V::LEN].fill(0);
    parents.len = from;
    while from < end {
        let (at, mut words) = (from % (2 * LOAD), [V::splat(0); W]);
        for (bits, column) in words.iter_mut().zip(&*parents.words) {
            *bits = V::load(column, at);
        }
        let candidates = V::load(parents.candidates, at);
        let (kind, rest) = candidates.pop_bit();
        let child = tables.place(parents.words, at, &words, kind);
        parents.push(&words, rest);
        born(&child, candidates);
        from += V::LEN;
    }
    stack.len = parents.len;
}

struct Vector<const W: usize>(Vec<Tables<W>>, Kernel);

impl<const W: usize> Vector<W> {
    fn new(packing: &Packing, kernel: Kernel) -> Self {
        Self(packing.banks.iter().map(|bank| Tables::new(packing, bank)).collect(), kernel)
    }
}

impl<const W: usize> Expander for Vector<W> {
    fn stack_size(&self) -> usize {
        CAPACITY * (W + 1) / 2 + 8
    }

    fn pop(&self, stack: &mut Stack, state: &mut [u64]) {
        stack.len -= 1;
        let Columns::<W> { words, candidates, len } = Columns::of(stack);
        state.iter_mut().zip(words.iter().chain([&*candidates])).for_each(|(word, column)| *word = column[len].into());
    }

    fn push(&self, stack: &mut Stack, state: &[u64]) {
        let Columns::<W> { words, candidates, len } = Columns::of(stack);
        state.iter().zip(words.iter_mut().chain([candidates])).for_each(|(&word, column)| column[len] = word as u32);
        stack.len += 1;
    }

    fn expand(&self, bank: usize, parents: &mut Stack, count: usize, children: &mut [Stack]) {
        let (tables, next) = (&self.0[bank], &self.0[self.0[bank].next.clone()]);
        assert!(count <= parents.len.min(LOAD) && children.iter().all(|stack| stack.len < LOAD));
        dispatch_32(self.1, Expansion { tables, parents, count, next, children });
    }
}
