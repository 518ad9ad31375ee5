//! The vector kernel, written once over `Lanes`: a board to a lane, in 32-bit words, a column for each word.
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

#![allow(unsafe_code)]

use std::marker::PhantomData;

use tilewright_control::Kernel;

use super::layout::{Layout, Pass};
use super::{CAPACITY, Expander, LOAD, Stack, avx2::Avx2, avx512::Avx512};
use crate::walk::route::Route;

/// A vector of 32-bit lanes.
///
/// # Safety
/// Every method needs the implementor's instruction set, and a pointer must be good for a whole vector.
pub trait Lanes: Copy + 'static {
    const LEN: usize;
    /// A flag for each byte.
    type Bytes: Copy;
    /// A choice of lanes, ready to `store_chosen`.
    type Chosen: Copy;

    /// Run `work`, inlined, with the instruction set enabled.
    unsafe fn enabled(work: impl FnOnce());
    unsafe fn splat(value: u32) -> Self;
    unsafe fn load(from: *const u32) -> Self;
    unsafe fn and(self, other: Self) -> Self;
    unsafe fn or(self, other: Self) -> Self;
    unsafe fn sub(self, other: Self) -> Self;
    unsafe fn rotate_left(self, by: u32) -> Self;
    /// The number of leading zeros before one of the set bits, and the other bits. Anything, and 0, for an empty lane.
    unsafe fn pop_bit(self) -> (Self, Self);
    /// `table[lane % table.len()]`, where the length is a power of two and at least 32.
    unsafe fn look_up(self, table: &[u32]) -> Self;
    /// Which bytes equal byte `BYTE` of the same lane of `other`.
    unsafe fn bytes_equal_to<const BYTE: i32>(self, other: Self) -> Self::Bytes;
    unsafe fn both(one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    /// The sum, in each lane, of the flagged bytes.
    unsafe fn sum_bytes(self, flagged: Self::Bytes) -> Self;
    /// The lanes that are not 0 in either vector, and how many they are.
    unsafe fn choose(self, other: Self) -> (Self::Chosen, usize);
    /// Write the chosen lanes first, and anything in the rest of the vector.
    unsafe fn store_chosen(self, chosen: Self::Chosen, to: *mut u32);
}

pub fn compile(route: &Route, kernel: Kernel) -> Option<(Layout, Box<dyn Expander>)> {
    if kernel.has_avx512() {
        compile_for::<Avx512>(route)
    } else if kernel.has_avx2() {
        compile_for::<Avx2>(route)
    } else {
        None
    }
}

fn compile_for<V: Lanes>(route: &Route) -> Option<(Layout, Box<dyn Expander>)> {
    let layout = Layout::new(route, 32, &[2, 3, 4, 5, 6, 8, 12])?;
    let expander: Box<dyn Expander> = match layout.words {
        2 => Box::new(Vector::<V, 2>::new(&layout)),
        3 => Box::new(Vector::<V, 3>::new(&layout)),
        4 => Box::new(Vector::<V, 4>::new(&layout)),
        5 => Box::new(Vector::<V, 5>::new(&layout)),
        6 => Box::new(Vector::<V, 6>::new(&layout)),
        8 => Box::new(Vector::<V, 8>::new(&layout)),
        _ => Box::new(Vector::<V, 12>::new(&layout)),
    };
    Some((layout, expander))
}

/// A field on the move: rotated, then masked into each of the child's words.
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
    /// All ones for the word with this pass's kinds.
    is_own: [u32; W],
    keep: [u32; W],
    open_shifts: [Shift<W>; 2],
    /// The word that each slot comes from, and its way into the key.
    recalls: [(usize, Shift<1>); 2],
    next: std::ops::Range<usize>,
}

impl<const W: usize> Tables<W> {
    fn new(layout: &Layout, pass: &Pass) -> Self {
        let (step, fits) = (&layout.moves[pass.depth], layout.fits(pass));
        let [first, second] = step.opens;
        let (mut keys, mut opens, mut takes) = ([[0; 32]; 2], [[0; 32]; 2], [0; 32]);
        for choice in &pass.choices {
            let (kind, codes) = (31 - choice.bit, choice.opens[0] | choice.opens[1] << first.width);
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
            wide: step.key_bits.max(first.width + second.width) > 8,
            is_own: std::array::from_fn(|word| if word == pass.word { u32::MAX } else { 0 }),
            keep: std::array::from_fn(|word| step.keep[word] as u32),
            open_shifts: [(0, first), (first.width, second)]
                .map(|(from, to)| Shift::new(from, to.width, to.word, to.shift)),
            recalls: step.recalls.map(|(slot, to)| (slot.word, Shift::new(slot.shift, slot.width, 0, to))),
            next: layout.moves.get(pass.depth + 1).map_or(0..0, |next| next.passes.clone()),
        }
    }

    /// The children that the kinds in `kind` make, on the boards whose columns begin at `boards`.
    #[inline(always)]
    unsafe fn place<V: Lanes>(&self, boards: *const u32, words: &[V; W], kind: V) -> [V; W] {
        // SAFETY: the caller has the instruction set, and the layout puts every slot in one of the `W` columns.
        unsafe {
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
                let slot = V::load(boards.add(word * CAPACITY)).rotate_left(shift.rotation);
                child[0] = child[0].or(slot.and(V::splat(shift.masks[0])));
            }
            child
        }
    }

    #[inline(always)]
    unsafe fn candidates<V: Lanes>(&self, words: &[V; W]) -> V {
        // SAFETY: the caller has the instruction set.
        unsafe {
            let mut kinds = V::splat(0);
            for (bits, &own) in words.iter().zip(&self.is_own) {
                kinds = kinds.or(bits.and(V::splat(own)));
            }
            words[0].look_up(&self.fits).and(kinds)
        }
    }
}

/// Push the boards that are `live` and have candidates, and return how many they are.
#[inline(always)]
unsafe fn push_open<V: Lanes, const W: usize>(words: &[V; W], candidates: V, live: V, top: *mut u32) -> usize {
    // SAFETY: the caller has the instruction set, and room for a vector in each column from `top`.
    unsafe {
        let (chosen, count) = candidates.choose(live);
        for (word, bits) in words.iter().enumerate() {
            bits.store_chosen(chosen, top.add(word * CAPACITY));
        }
        candidates.store_chosen(chosen, top.add(W * CAPACITY));
        count
    }
}

/// Only `compile` makes one, and only for a kernel that the processor has.
struct Vector<V, const W: usize>(Vec<Tables<W>>, PhantomData<fn() -> V>);

impl<V: Lanes, const W: usize> Vector<V, W> {
    fn new(layout: &Layout) -> Self {
        Self(layout.passes.iter().map(|pass| Tables::new(layout, pass)).collect(), PhantomData)
    }
}

/// The columns of a stack, from its first cache line.
fn columns(memory: *const u64) -> *mut u32 {
    memory.map_addr(|address| address.next_multiple_of(64)).cast_mut().cast()
}

/// Make one placement on each of the top `count` boards.
#[inline(always)]
unsafe fn expand<V: Lanes, const W: usize>(
    tables: &Tables<W>,
    parents: &mut Stack,
    count: usize,
    next: &[Tables<W>],
    children: &mut [Stack],
) {
    let (base, mut kept) = (columns(parents.memory.as_mut_ptr()), parents.len - count);
    // SAFETY: the caller has the instruction set. No stack holds two loads, even with these children, so a vector past
    // the top is within `CAPACITY`. `kept` never passes the boards being read.
    unsafe {
        // The lanes past the top get no candidates, and so make no children.
        base.add(W * CAPACITY + parents.len).write_bytes(0, V::LEN);
        for at in (kept..parents.len).step_by(V::LEN) {
            let boards = base.add(at);
            let mut words = [V::splat(0); W];
            for (word, bits) in words.iter_mut().enumerate() {
                *bits = V::load(boards.add(word * CAPACITY));
            }
            let candidates = V::load(boards.add(W * CAPACITY));
            let (kind, rest) = candidates.pop_bit();
            let child = tables.place(boards, &words, kind);
            kept += push_open(&words, rest, rest, base.add(kept));
            for (next, stack) in next.iter().zip(&mut *children) {
                let top = columns(stack.memory.as_mut_ptr()).add(stack.len);
                stack.len += push_open(&child, next.candidates(&child), candidates, top);
            }
        }
    }
    parents.len = kept;
}

impl<V: Lanes, const W: usize> Expander for Vector<V, W> {
    fn stack_size(&self) -> usize {
        CAPACITY * (W + 1) / 2 + 8
    }

    fn read(&self, stack: &Stack, at: usize, state: &mut [u64]) {
        assert!(at < stack.len);
        for (word, value) in state[..=W].iter_mut().enumerate() {
            // SAFETY: a stack has `W + 1` columns, each of `CAPACITY` boards.
            *value = u64::from(unsafe { *columns(stack.memory.as_ptr()).add(word * CAPACITY + at) });
        }
    }

    fn push(&self, stack: &mut Stack, state: &[u64]) {
        assert!(stack.len < 2 * LOAD);
        for (word, &value) in state[..=W].iter().enumerate() {
            // SAFETY: as in `read`.
            unsafe { *columns(stack.memory.as_mut_ptr()).add(word * CAPACITY + stack.len) = value as u32 };
        }
        stack.len += 1;
    }

    fn expand(&self, pass: usize, parents: &mut Stack, count: usize, children: &mut [Stack]) {
        let (tables, next) = (&self.0[pass], &self.0[self.0[pass].next.clone()]);
        assert!(count <= parents.len.min(LOAD) && children.iter().all(|stack| stack.len < LOAD));
        // SAFETY: `self` exists, so the processor has the instructions, and the stacks' lengths are checked above.
        unsafe {
            V::enabled(
                #[inline(always)]
                || match (next, children) {
                    // The usual case, in which the loop over passes folds away.
                    (next @ [_], children @ [_]) => {
                        expand::<V, W>(tables, parents, count, &next[..1], &mut children[..1])
                    }
                    (next, children) => expand::<V, W>(tables, parents, count, next, children),
                },
            );
        }
    }
}
